"""The cells that are still possible, with a trail to undo changes, and row propagation."""

# mypy: allow-untyped-decorators, no-warn-return-any

from __future__ import annotations

from array import array
from collections.abc import Callable
from typing import Any

import cython

if cython.compiled:
    from cython.cimports.numbermind_cp.runtime.kernel import Kernel
else:
    from ..runtime.kernel import Kernel

from ..runtime.kernel import zeros


@cython.cclass
class Domains(Kernel):
    """What is left of a Model after some cells were taken and others banned.

    A group has `remaining` positions to fill from its `size` live cells, and is open while
    that is above 0. A row still needs between `low` and `high` true cells, and can get at most
    `reach`. A step of the trail is `cell` for a take and `~cell` for a ban.
    """

    def __init__(self, model: Any, poll: Callable[[], None]) -> None:
        Kernel.__init__(self, poll)
        self.groups = model.groups
        self.cells = model.cells
        self.rows = model.rows
        self.entries = len(model.row_cells)
        self.group_start = self.view(model.group_start)
        self.row_start = self.view(model.row_start)
        self.row_cells = self.view(model.row_cells)
        self.group_of = self.ints(self.cells)
        self.column_start = self.ints(self.cells + 2)
        self.column_rows = self.ints(self.entries)
        self.live = self.ints(self.cells)
        self.size = self.ints(self.groups)
        self.remaining = self.view(model.copies[:])
        self.low = self.view(model.low[:])
        self.high = self.view(model.high[:])
        self.reach = self.ints(self.rows)
        self.open_groups = self.groups
        self.trail = self.ints(self.cells + sum(model.copies))
        self.mark = 0
        with cython.nogil:
            _open_groups(self)
            _index_columns(self)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def is_slack(self, row: cython.int) -> cython.int:
        """Whether the row holds whatever the open positions take."""
        return self.low[row] <= 0 and self.reach[row] <= self.high[row]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def ban(self, cell: cython.int) -> cython.int:
        """No further position of its group gets this live cell."""
        self.trail[self.mark] = ~cell
        self.mark += 1
        _count_live(self, cell, -1)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def take(self, cell: cython.int) -> cython.int:
        """One more position of its group gets this live cell."""
        group: cython.int = self.group_of[cell]
        other: cython.int
        if self.remaining[group] == 1:
            for other in range(self.group_start[group], self.group_start[group + 1]):
                if self.live[other] and other != cell:
                    self.ban(other)
        self.trail[self.mark] = cell
        self.mark += 1
        _count_remaining(self, cell, -1)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def replay(self, step: cython.int) -> cython.int:
        """Repeat a step of another trail of the same Model."""
        if step >= 0:
            return self.take(step)
        return self.ban(~step)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def undo(self, mark: cython.int) -> cython.int:
        while self.mark > mark:
            self.mark -= 1
            step: cython.int = self.trail[self.mark]
            if step >= 0:
                _count_remaining(self, step, 1)
            else:
                _count_live(self, ~step, 1)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def propagate(self) -> cython.int:
        """Apply what single groups and rows imply until nothing changes; 0 on a contradiction."""
        group: cython.int
        row: cython.int
        while True:
            for group in range(self.groups):
                if self.size[group] <= 1 and self.remaining[group]:
                    if self.size[group] == 0:
                        return 0
                    _take_survivor(self, group)
                    self.spend(0)
            before: cython.int = self.mark
            for row in range(self.rows):
                if self.high[row] <= 0 or self.reach[row] <= self.low[row]:
                    if self.high[row] < 0 or self.reach[row] < self.low[row]:
                        return 0
                    if self.reach[row]:
                        _saturate(self, row)
                        self.spend(0)
            self.spend(self.groups + self.rows)
            if self.mark == before:
                return 1

    def steps(self, mark: cython.int) -> array[int]:
        """A copy of the trail up to `mark`."""
        steps = zeros("i", mark)
        index: cython.int
        for index in range(mark):
            steps[index] = self.trail[index]
        return steps

    def assignment(self) -> tuple[int, ...]:
        """The cells taken, in order; one that several positions took is repeated."""
        taken = [self.trail[index] for index in range(self.mark) if self.trail[index] >= 0]
        taken.sort()
        return tuple(taken)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _open_groups(state: Domains) -> cython.void:
    group: cython.int
    cell: cython.int
    for group in range(state.groups):
        state.size[group] = state.group_start[group + 1] - state.group_start[group]
        for cell in range(state.group_start[group], state.group_start[group + 1]):
            state.group_of[cell] = group
            state.live[cell] = 1


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _index_columns(state: Domains) -> cython.int:
    """List the rows of each cell, by a counting sort, and find each row's reach."""
    start: cython.p_int = state.column_start
    row_cells: cython.p_int = state.row_cells
    entry: cython.Py_ssize_t
    cell: cython.Py_ssize_t
    row: cython.int
    for entry in range(state.entries):
        start[row_cells[entry] + 2] += 1
    for cell in range(state.cells):
        start[cell + 2] += start[cell + 1]
    for row in range(state.rows):
        reach: cython.int = 0
        for entry in range(state.row_start[row], state.row_start[row + 1]):
            cell = row_cells[entry]
            state.column_rows[start[cell + 1]] = row
            start[cell + 1] += 1
            reach += state.remaining[state.group_of[cell]]
        state.reach[row] = reach
        state.spend(4 * (state.row_start[row + 1] - state.row_start[row]))
    return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _add_reach(state: Domains, cell: cython.int, change: cython.int) -> cython.void:
    entry: cython.Py_ssize_t
    for entry in range(state.column_start[cell], state.column_start[cell + 1]):
        state.reach[state.column_rows[entry]] += change
    state.work += 4 + state.column_start[cell + 1] - state.column_start[cell]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _count_live(state: Domains, cell: cython.int, change: cython.int) -> cython.void:
    group: cython.int = state.group_of[cell]
    state.live[cell] += change
    state.size[group] += change
    _add_reach(state, cell, change * state.remaining[group])


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _count_remaining(state: Domains, cell: cython.int, change: cython.int) -> cython.void:
    """Take a cell (-1) or give it back (+1). A group that is full has no live cell."""
    group: cython.int = state.group_of[cell]
    entry: cython.Py_ssize_t
    other: cython.int
    for entry in range(state.column_start[cell], state.column_start[cell + 1]):
        row: cython.Py_ssize_t = state.column_rows[entry]
        state.low[row] += change
        state.high[row] += change
        state.reach[row] += change
    state.work += 2 * (state.column_start[cell + 1] - state.column_start[cell])
    before: cython.int = state.remaining[group]
    state.remaining[group] = before + change
    if before == 0 or before + change == 0:
        state.live[cell] += change
        state.size[group] += change
        state.open_groups += change
        return
    for other in range(state.group_start[group], state.group_start[group + 1]):
        if state.live[other] and other != cell:
            _add_reach(state, other, change)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _take_survivor(state: Domains, group: cython.int) -> cython.void:
    cell: cython.int = state.group_start[group]
    while not state.live[cell]:
        cell += 1
    while state.live[cell]:
        state.take(cell)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _saturate(state: Domains, row: cython.int) -> cython.void:
    """Ban the live cells of a row that is full, or take those of one that needs them all."""
    full: cython.bint = state.high[row] == 0
    entry: cython.int
    for entry in range(state.row_start[row], state.row_start[row + 1]):
        cell: cython.int = state.row_cells[entry]
        while state.live[cell]:
            state.replay(~cell if full else cell)
    state.work += state.row_start[row + 1] - state.row_start[row]
