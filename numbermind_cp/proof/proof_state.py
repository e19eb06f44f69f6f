"""The live cells as a certificate's checker will see them, for the prover to keep in step."""

# mypy: allow-untyped-decorators, no-warn-return-any

from __future__ import annotations

from array import array
from collections.abc import Callable, Sequence

import cython

if cython.compiled:
    from cython.cimports.numbermind_cp.runtime.kernel import Kernel
else:
    from ..runtime.kernel import Kernel

from ..model.model import Model


@cython.cclass
class ProofState(Kernel):
    """Each group takes one cell, and each row's cells rise. `mark` counts the bans so far.

    A cell is open while it and another of its group live. `multipliers` holds those of the step
    being made.
    """

    rows: cython.int
    groups: cython.int
    weighted: cython.bint
    group_start: cython.p_int
    group_of: cython.p_int
    row_start: cython.p_int
    row_cells: cython.p_int
    coefficients: cython.p_int
    low: cython.p_int
    high: cython.p_int
    is_live: cython.p_int
    size: cython.p_int
    is_open_row: cython.p_int
    trail: cython.p_int
    multipliers: cython.p_longlong
    shortfall: cython.p_longlong
    live = cython.declare(object, visibility="readonly")
    mark = cython.declare(cython.int, visibility="readonly")
    open_cells = cython.declare(cython.int, visibility="readonly")

    def __init__(self, model: Model, poll: Callable[[], None]) -> None:
        Kernel.__init__(self, poll)
        self.rows = model.rows
        self.groups = model.groups
        self.weighted = model.coefficients is not None
        self.group_start = self.view(model.group_start)
        self.row_start = self.view(model.row_start)
        self.row_cells = self.view(model.row_cells)
        self.coefficients = self.view(model.coefficients or model.row_cells)
        self.low = self.view(model.low)
        self.high = self.view(model.high)
        self.live = array("i", [1]) * model.cells
        self.is_live = self.view(self.live)
        self.group_of = self.ints(model.cells)
        self.size = self.ints(self.groups)
        self.is_open_row = self.ints(self.rows)
        self.trail = self.ints(model.cells)
        self.multipliers = self.longs(self.rows)
        self.shortfall = self.longs(model.cells)
        self.mark = 0
        self.open_cells = 0
        group: cython.int
        cell: cython.int
        for group in range(self.groups):
            for cell in range(self.group_start[group], self.group_start[group + 1]):
                self.group_of[cell] = group
                self.size[group] += 1

    def ban(self, cell: cython.int) -> None:
        _ban(self, cell)

    def take(self, cell: cython.int) -> None:
        group: cython.int = self.group_of[cell]
        other: cython.int
        for other in range(self.group_start[group], self.group_start[group + 1]):
            if other != cell:
                _ban(self, other)

    def undo(self, mark: cython.int) -> None:
        while self.mark > mark:
            self.mark -= 1
            self.is_live[self.trail[self.mark]] = 1
            self.size[self.group_of[self.trail[self.mark]]] += 1

    def use_tight_rows(self) -> bool:
        """Take the rows that rule out a cell by themselves, if any, each times 1 or -1.

        A row that cannot hold goes alone. Those with no slack go together, as one step does the
        work of them all. Slacks would add up, so a row with some waits until it can go alone.
        """
        row: cython.int
        group: cython.int
        together: cython.bint = False
        alone: cython.int = -1
        sign: cython.int = 0
        self.open_cells = 0
        for group in range(self.groups):
            self.open_cells += self.size[group] if self.size[group] > 1 else 0
        for row in range(self.rows):
            slack: cython.int = _survey(self, row)
            if slack < 0 or (self.multipliers[row] and slack > 0 and alone < 0):
                alone, sign = row, self.multipliers[row]
            if slack < 0:
                together = False
                break
            self.multipliers[row] *= slack == 0
            together = together or self.multipliers[row] != 0
        if not together and alone >= 0:
            for row in range(self.rows):
                self.multipliers[row] = sign if row == alone else 0
        return together or alone >= 0

    def use(self, multipliers: Sequence[int], divisor: cython.longlong) -> None:
        """Take these multipliers, rounded, for the rows that were open when last surveyed."""
        row: cython.int
        for row in range(self.rows):
            multiplier: cython.longlong = multipliers[row] if self.is_open_row[row] else 0
            size: cython.longlong = (abs(multiplier) + divisor // 2) // divisor
            self.multipliers[row] = size if multiplier > 0 else -size

    def apply(self) -> int:
        """Ban the cells that the multipliers rule out and count them; -1 is a refutation."""
        cell: cython.int
        before: cython.int = self.mark
        _weigh_cells(self)
        slack: cython.longlong = _slack(self)
        if slack < 0:
            return -1
        for cell in range(self.group_start[self.groups]):
            if self.shortfall[cell] > slack:
                _ban(self, cell)
        return self.mark - before

    def step(self, numbers: Sequence[int]) -> str:
        """The bound as a certificate writes it, given the checker's index of each row."""
        row: cython.int
        words = ["bound"]
        for row in range(self.rows):
            if self.multipliers[row]:
                words.append(f"{numbers[row] + 1}:{self.multipliers[row]}")
        return " ".join(words)

    def shortfall_of(self, cell: cython.int) -> int:
        """How much less a cell weighed, in the last `apply`, than the heaviest of its group."""
        return self.shortfall[cell]


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _ban(state: ProofState, cell: cython.int) -> cython.void:
    if state.is_live[cell]:
        state.is_live[cell] = 0
        state.size[state.group_of[cell]] -= 1
        state.trail[state.mark] = cell
        state.mark += 1


@cython.cfunc
@cython.exceptval(-2, check=False)
def _survey(state: ProofState, row: cython.int) -> cython.int:
    """The slack at the row's nearer end, or -1. Sets its multiplier if it rules anything out."""
    least: cython.int = 0
    most: cython.int = 0
    # The most by which one group's choice can move the sum.
    swing: cython.int = 0
    entry: cython.int = state.row_start[row]
    end: cython.int = state.row_start[row + 1]
    state.spend(4 * (end - entry) + 4)
    while entry < end:
        group: cython.int = state.group_of[state.row_cells[entry]]
        outside: cython.int = state.size[group]
        lowest: cython.int = 2**31 - 1
        highest: cython.int = 0
        while entry < end and state.row_cells[entry] < state.group_start[group + 1]:
            if state.is_live[state.row_cells[entry]]:
                coefficient: cython.int = state.coefficients[entry] if state.weighted else 1
                lowest, highest = min(lowest, coefficient), max(highest, coefficient)
                outside -= 1
            entry += 1
        lowest = 0 if outside else lowest
        least += lowest
        most += highest
        swing = max(swing, highest - lowest)
    slack: cython.int = min(most - state.low[row], state.high[row] - least)
    state.is_open_row[row] = swing > 0
    state.multipliers[row] = 0
    if slack < swing:
        state.multipliers[row] = 1 if slack == most - state.low[row] else -1
    return max(slack, -1)


@cython.cfunc
@cython.exceptval(-1, check=False)
def _weigh_cells(state: ProofState) -> cython.int:
    """Leave each cell's weight in `shortfall`. The bound's scale keeps all sums within 63 bits."""
    row: cython.int
    entry: cython.int
    cell: cython.int
    for cell in range(state.group_start[state.groups]):
        state.shortfall[cell] = 0
    for row in range(state.rows):
        multiplier: cython.longlong = state.multipliers[row]
        if multiplier:
            for entry in range(state.row_start[row], state.row_start[row + 1]):
                coefficient: cython.int = state.coefficients[entry] if state.weighted else 1
                state.shortfall[state.row_cells[entry]] += multiplier * coefficient
            state.spend(state.row_start[row + 1] - state.row_start[row])
    return 0


@cython.cfunc
@cython.exceptval(check=False)
def _slack(state: ProofState) -> cython.longlong:
    """Also turns each cell's weight into its shortfall."""
    row: cython.int
    group: cython.int
    cell: cython.int
    slack: cython.longlong = 0
    for row in range(state.rows):
        multiplier: cython.longlong = state.multipliers[row]
        slack -= multiplier * (state.low[row] if multiplier > 0 else state.high[row])
    for group in range(state.groups):
        top: cython.longlong = -(2**62)
        for cell in range(state.group_start[group], state.group_start[group + 1]):
            if state.is_live[cell]:
                top = max(top, state.shortfall[cell])
        for cell in range(state.group_start[group], state.group_start[group + 1]):
            state.shortfall[cell] = top - state.shortfall[cell]
        slack += top
    return slack
