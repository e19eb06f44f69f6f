"""The cells that are still possible, with a trail to undo changes, and row propagation."""

# mypy: allow-untyped-decorators, no-warn-return-any

from __future__ import annotations

from array import array
from collections.abc import Callable, Sequence

import cython

if cython.compiled:
    from cython.cimports.numbermind_cp.runtime.kernel import Kernel
else:
    from ..runtime.kernel import Kernel

from ..runtime.kernel import zeros
from .columns import transposed
from .model import Model


@cython.cclass
class Domains(Kernel):
    """What is left of a Model after some cells were taken and others banned.

    A group has `remaining` positions to fill from its `size` live cells, and is open while
    that is above 0. A row still needs a sum between `low` and `high`. Its `reach` is what its
    live cells would give if each filled its group. A step of the trail is `cell` for a take and
    `~cell` for a ban.

    The coefficients may be read only if the Model is `weighted`. Loops test a local copy of that
    flag, so the C compiler makes a version of each without them. A row is `crowded` if it may
    hold several cells of one group; its reach is then only an upper bound, and `span` is exact.
    """

    def __init__(self, model: Model, poll: Callable[[], None]) -> None:
        Kernel.__init__(self, poll)
        self.groups = model.groups
        self.cells = model.cells
        self.rows = model.rows
        self.entries = len(model.row_cells)
        self.group_start = self.view(model.group_start)
        self.row_start = self.view(model.row_start)
        self.row_cells = self.view(model.row_cells)
        self.group_of = self.ints(self.cells)
        columns = transposed(model, poll)
        self.column_start = self.view(columns.start)
        self.column_rows = self.view(columns.rows)
        self.weighted = model.coefficients is not None
        if self.weighted:
            self.row_coefficients = self.view(model.coefficients)
            self.column_coefficients = self.view(columns.coefficients)
        self.largest = self.ints(self.rows)
        self.crowded = self.ints(self.rows)
        self.live = self.ints(self.cells)
        self.size = self.ints(self.groups)
        self.remaining = self.view(model.copies[:])
        self.low = self.view(model.low[:])
        self.high = self.view(model.high[:])
        self.reach = self.ints(self.rows)
        self.open_groups = self.groups
        self.trail = self.ints(self.cells + sum(model.copies))
        self.mark = self.floor = self.ceiling = self.widest = self.touched = 0
        self.any_crowded = False
        with cython.nogil:
            _open_groups(self)
            _survey_rows(self)
        if self.any_crowded:
            self.touched_groups = self.ints(self.groups)
            self.group_count = self.ints(self.groups)
            self.group_floor = self.ints(self.groups)
            self.group_ceiling = self.ints(self.groups)
            self.coefficient_of = self.ints(self.cells)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def is_slack(self, row: cython.int) -> cython.int:
        """Whether the row holds whatever the open positions take."""
        return self.low[row] <= 0 and self.reach[row] <= self.high[row]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def span(self, row: cython.int) -> cython.int:
        """Set `floor` and `ceiling` to the least and the most that the row can still get."""
        self.floor, self.ceiling = 0, self.reach[row]
        if self.crowded[row]:
            _span_groups(self, row)
        return 0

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
                largest: cython.int = self.largest[row]
                if self.high[row] < largest or self.reach[row] - largest < self.low[row]:
                    if self.high[row] < 0 or self.reach[row] < self.low[row]:
                        return 0
                    if self.reach[row]:
                        _saturate(self, row)
                        self.spend(0)
            self.spend(self.groups + self.rows)
            if self.mark == before and self.any_crowded:
                for row in range(self.rows):
                    if self.crowded[row] and self.reach[row] and not _narrow(self, row):
                        return 0
            if self.mark == before:
                return 1

    def restrict(self, live: Sequence[int]) -> None:
        """Start afresh with only these cells live. Nothing is taken or propagated."""
        cell: cython.int
        self.undo(0)
        for cell in range(self.cells):
            if not live[cell]:
                self.ban(cell)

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
def _survey_rows(state: Domains) -> cython.int:
    """Find each row's reach and largest coefficient, and whether it is crowded."""
    weighted: cython.bint = state.weighted
    entry: cython.Py_ssize_t
    row: cython.int
    for row in range(state.rows):
        reach: cython.int = 0
        largest: cython.int = 1
        crowded: cython.int = 0
        previous: cython.int = -1
        for entry in range(state.row_start[row], state.row_start[row + 1]):
            group: cython.int = state.group_of[state.row_cells[entry]]
            coefficient: cython.int = state.row_coefficients[entry] if weighted else 1
            reach += coefficient * state.remaining[group]
            largest = max(largest, coefficient)
            crowded |= group <= previous
            previous = group
        state.reach[row], state.largest[row], state.crowded[row] = reach, largest, crowded
        state.any_crowded |= crowded != 0
        state.spend(5 * (state.row_start[row + 1] - state.row_start[row]))
    return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _add_reach(state: Domains, cell: cython.int, change: cython.int) -> cython.void:
    weighted: cython.bint = state.weighted
    entry: cython.Py_ssize_t
    for entry in range(state.column_start[cell], state.column_start[cell + 1]):
        coefficient: cython.int = state.column_coefficients[entry] if weighted else 1
        state.reach[state.column_rows[entry]] += coefficient * change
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
    weighted: cython.bint = state.weighted
    for entry in range(state.column_start[cell], state.column_start[cell + 1]):
        row: cython.Py_ssize_t = state.column_rows[entry]
        amount: cython.int = state.column_coefficients[entry] * change if weighted else change
        state.low[row] += amount
        state.high[row] += amount
        state.reach[row] += amount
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
    """Ban the live cells that would overfill a row, and take those that it cannot do without."""
    entry: cython.int
    for entry in range(state.row_start[row], state.row_start[row + 1]):
        cell: cython.int = state.row_cells[entry]
        coefficient: cython.int = state.row_coefficients[entry] if state.weighted else 1
        while state.live[cell]:
            if coefficient > state.high[row]:
                state.ban(cell)
            elif state.reach[row] - coefficient < state.low[row]:
                state.take(cell)
            else:
                break
    state.work += state.row_start[row + 1] - state.row_start[row]


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _span_groups(state: Domains, row: cython.int) -> cython.void:
    """Add up each group's least and largest coefficient; `widest` is the largest difference."""
    entry: cython.int
    index: cython.int
    group: cython.int
    state.floor = state.ceiling = state.widest = state.touched = 0
    for entry in range(state.row_start[row], state.row_start[row + 1]):
        if state.live[state.row_cells[entry]]:
            group = state.group_of[state.row_cells[entry]]
            coefficient: cython.int = state.row_coefficients[entry] if state.weighted else 1
            if not state.group_count[group]:
                state.touched_groups[state.touched] = group
                state.touched += 1
                state.group_floor[group] = state.group_ceiling[group] = coefficient
            state.group_count[group] += 1
            state.group_floor[group] = min(state.group_floor[group], coefficient)
            state.group_ceiling[group] = max(state.group_ceiling[group], coefficient)
    for index in range(state.touched):
        group = state.touched_groups[index]
        if state.group_count[group] < state.size[group]:
            state.group_floor[group] = 0
        state.group_count[group] = 0
        state.floor += state.remaining[group] * state.group_floor[group]
        state.ceiling += state.remaining[group] * state.group_ceiling[group]
        state.widest = max(state.widest, state.group_ceiling[group] - state.group_floor[group])
    state.work += 3 * (state.row_start[row + 1] - state.row_start[row])


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _narrow(state: Domains, row: cython.int) -> cython.int:
    """Ban the cells, in a crowded row or beside it, that break its span; 0 on a contradiction."""
    _span_groups(state, row)
    state.spend(0)
    room_above: cython.int = state.high[row] - state.floor
    room_below: cython.int = state.ceiling - state.low[row]
    room: cython.int = min(room_above, room_below)
    if room < 0 or room >= state.widest:
        return room >= 0
    entry: cython.int
    index: cython.int
    cell: cython.int
    for entry in range(state.row_start[row], state.row_start[row + 1]):
        coefficient: cython.int = state.row_coefficients[entry] if state.weighted else 1
        state.coefficient_of[state.row_cells[entry]] = coefficient
    for index in range(state.touched):
        group: cython.int = state.touched_groups[index]
        most: cython.int = state.group_floor[group] + room_above
        least: cython.int = state.group_ceiling[group] - room_below
        for cell in range(state.group_start[group], state.group_start[group + 1]):
            if state.live[cell] and not least <= state.coefficient_of[cell] <= most:
                state.ban(cell)
    for entry in range(state.row_start[row], state.row_start[row + 1]):
        state.coefficient_of[state.row_cells[entry]] = 0
    return 1
