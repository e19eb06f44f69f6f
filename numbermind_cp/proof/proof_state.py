"""The live cells as a certificate's checker will see them, for the prover to keep in step."""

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
class ProofState(Kernel):
    """Works on an unreduced Model. A cell is open while it and another at its position live.

    `weights` holds the row weights of the step being made, and `slack` what they leave.
    """

    rows: cython.int
    positions: cython.int
    symbols: cython.int
    row_start: cython.p_int
    row_cells: cython.p_int
    low: cython.p_int
    high: cython.p_int
    is_live: cython.p_int
    is_open: cython.p_int
    open_in_row: cython.p_int
    trail: cython.p_int
    weights: cython.p_int
    shortfall: cython.p_longlong
    live = cython.declare(object, visibility="readonly")
    mark = cython.declare(cython.int, visibility="readonly")
    open_cells = cython.declare(cython.int, visibility="readonly")
    slack = cython.declare(cython.longlong, visibility="readonly")

    def __init__(self, model: Any, poll: Callable[[], None]) -> None:
        Kernel.__init__(self, poll)
        self.rows = model.rows
        self.positions = model.groups
        self.symbols = model.cells // model.groups
        self.row_start = self.view(model.row_start)
        self.row_cells = self.view(model.row_cells)
        self.low = self.view(model.low)
        self.high = self.view(model.high)
        self.live = array("i", [1]) * model.cells
        self.is_live = self.view(self.live)
        self.is_open = self.ints(model.cells)
        self.open_in_row = self.ints(self.rows)
        self.trail = self.ints(model.cells)
        self.weights = self.ints(self.rows)
        self.shortfall = self.longs(model.cells)
        self.mark = 0
        self.open_cells = 0
        self.slack = 0

    def ban(self, cell: cython.int) -> None:
        _ban(self, cell)

    def take(self, cell: cython.int) -> None:
        first: cython.int = cell - cell % self.symbols
        other: cython.int
        for other in range(first, first + self.symbols):
            if other != cell:
                _ban(self, other)

    def undo(self, mark: cython.int) -> None:
        while self.mark > mark:
            self.mark -= 1
            self.is_live[self.trail[self.mark]] = 1

    def weigh_tight_rows(self) -> bool:
        """Weigh -1 each row that is full and +1 each that needs all its open cells, if any.

        Each has a slack of 0 or less, so one step does the work of them all.
        """
        row: cython.int
        entry: cython.int
        tight: cython.bint = False
        _find_open_cells(self)
        for row in range(self.rows):
            reach: cython.int = 0
            undecided: cython.int = 0
            for entry in range(self.row_start[row], self.row_start[row + 1]):
                reach += self.is_live[self.row_cells[entry]]
                undecided += self.is_open[self.row_cells[entry]]
            self.open_in_row[row] = undecided
            self.weights[row] = 0
            if reach - undecided + (undecided > 0) > self.high[row]:
                self.weights[row] = -1
            elif reach - (undecided > 0) < self.low[row]:
                self.weights[row] = 1
            tight = tight or self.weights[row] != 0
            self.spend(2 * (self.row_start[row + 1] - self.row_start[row]) + 4)
        return tight

    def weigh(self, weights: Any, divisor: cython.int) -> None:
        """Take these weights, rounded, for the rows that had an open cell when last counted."""
        row: cython.int
        for row in range(self.rows):
            weight: cython.int = weights[row] if self.open_in_row[row] else 0
            size: cython.int = (abs(weight) + divisor // 2) // divisor
            self.weights[row] = size if weight > 0 else -size

    def apply(self) -> int:
        """Ban the cells that the weights rule out and count them, or give -1 for a refutation."""
        cell: cython.int
        before: cython.int = self.mark
        _find_slack(self)
        if self.slack < 0:
            return -1
        for cell in range(self.positions * self.symbols):
            if self.shortfall[cell] > self.slack:
                _ban(self, cell)
        return self.mark - before

    def terms(self) -> str:
        """The weights as a certificate writes them."""
        row: cython.int
        terms = []
        for row in range(self.rows):
            if self.weights[row]:
                terms.append(f" {row + 1}:{self.weights[row]}")
        return "".join(terms)

    def shortfall_of(self, cell: cython.int) -> int:
        """How much less a cell weighed, in the last `apply`, than the heaviest at its position."""
        return self.shortfall[cell]

    def columns(self) -> list[bytes]:
        """For each cell, the rows that it is in, as the bytes of an array of ints."""
        cells: cython.int = self.positions * self.symbols
        entries: cython.int = self.row_start[self.rows]
        column_rows = zeros("i", entries)
        rows_at: cython.p_int = self.view(column_rows)
        start: cython.p_int = self.ints(cells + 2)
        entry: cython.int
        cell: cython.int
        row: cython.int
        for entry in range(entries):
            start[self.row_cells[entry] + 2] += 1
        for cell in range(cells):
            start[cell + 2] += start[cell + 1]
        for row in range(self.rows):
            for entry in range(self.row_start[row], self.row_start[row + 1]):
                rows_at[start[self.row_cells[entry] + 1]] = row
                start[self.row_cells[entry] + 1] += 1
            self.spend(4 * (self.row_start[row + 1] - self.row_start[row]))
        return [column_rows[start[cell] : start[cell + 1]].tobytes() for cell in range(cells)]


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _ban(ledger: ProofState, cell: cython.int) -> cython.void:
    if ledger.is_live[cell]:
        ledger.is_live[cell] = 0
        ledger.trail[ledger.mark] = cell
        ledger.mark += 1


@cython.cfunc
@cython.exceptval(check=False)
def _find_open_cells(ledger: ProofState) -> cython.void:
    position: cython.int
    cell: cython.int
    ledger.open_cells = 0
    for position in range(ledger.positions):
        first: cython.int = position * ledger.symbols
        size: cython.int = 0
        for cell in range(first, first + ledger.symbols):
            size += ledger.is_live[cell]
        for cell in range(first, first + ledger.symbols):
            ledger.is_open[cell] = ledger.is_live[cell] if size > 1 else 0
        ledger.open_cells += size if size > 1 else 0


@cython.cfunc
@cython.exceptval(-1, check=False)
def _find_slack(ledger: ProofState) -> cython.int:
    """32-bit weights on at most 2^25 entries cannot overflow these 64-bit sums."""
    row: cython.int
    entry: cython.int
    cell: cython.int
    position: cython.int
    weight_of: cython.p_longlong = ledger.shortfall
    ledger.slack = 0
    for cell in range(ledger.positions * ledger.symbols):
        weight_of[cell] = 0
    for row in range(ledger.rows):
        weight: cython.longlong = ledger.weights[row]
        if weight:
            ledger.slack -= weight * (ledger.low[row] if weight > 0 else ledger.high[row])
            for entry in range(ledger.row_start[row], ledger.row_start[row + 1]):
                weight_of[ledger.row_cells[entry]] += weight
            ledger.spend(ledger.row_start[row + 1] - ledger.row_start[row])
    for position in range(ledger.positions):
        first: cython.int = position * ledger.symbols
        top: cython.longlong = -(2**62)
        for cell in range(first, first + ledger.symbols):
            if ledger.is_live[cell]:
                top = max(top, weight_of[cell])
        for cell in range(first, first + ledger.symbols):
            ledger.shortfall[cell] = top - weight_of[cell]
        ledger.slack += top
    return 0
