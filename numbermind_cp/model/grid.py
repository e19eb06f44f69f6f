"""The numbering of a puzzle's cells: position by position, and symbol by symbol within each."""

# mypy: no-warn-return-any

from __future__ import annotations

from array import array
from bisect import bisect_left
from collections.abc import Sequence

import cython

if cython.compiled:
    from cython.cimports.numbermind_cp.runtime.kernel import Kernel
else:
    from ..runtime.kernel import Kernel

from ..puzzle import Code, Puzzle, Secret
from ..runtime.kernel import text_of, zeros
from .model import Assignment


class Grid:
    """Position p owns the cells from `start[p]`. A Model's auxiliary cells follow the last.

    Where every position may hold every symbol, `symbol_of` is None, and cell
    `position * symbols + symbol` is x[position, symbol].
    """

    def __init__(self, puzzle: Puzzle) -> None:
        self._puzzle = puzzle
        self.symbols = symbols = len(puzzle.alphabet)
        self.symbol_of: array[int] | None = None
        if puzzle.choices is None:
            self.start = _evenly(puzzle.length, symbols)
        else:
            self.start, self.symbol_of = _end_to_end(puzzle.choices)
        self.cells = self.start[puzzle.length]

    def cell(self, position: int, symbol: int) -> int | None:
        """None if the position cannot hold the symbol."""
        if self.symbol_of is None:
            return self.start[position] + symbol if symbol < self.symbols else None
        end = self.start[position + 1]
        cell = bisect_left(self.symbol_of, symbol, self.start[position], end)
        return cell if cell < end and self.symbol_of[cell] == symbol else None

    def cells_of(self, code: Code) -> Assignment:
        """The cells of a secret or a guess. A blank, or a symbol with no cell, is left out."""
        cells = map(self.cell, range(len(code)), map(ord, code))
        return tuple([cell for cell in cells if cell is not None])

    def code(self, assignment: Assignment) -> Code:
        """The secret that an assignment of the unreduced Model stands for."""
        symbols: cython.int = self.symbols
        even: cython.bint = self.symbol_of is None
        cells: cython.uint = self.cells
        points = zeros("i", min(len(assignment), len(self.start) - 1))
        kernel: Kernel = Kernel(lambda: None)
        code: cython.p_int = kernel.view(points)
        symbol_of: cython.p_int = kernel.view(self.symbol_of or points)
        position: cython.Py_ssize_t
        for position in range(len(points)):
            cell: cython.uint = assignment[position]
            if cell >= cells:
                raise IndexError(cell)
            code[position] = cell % symbols if even else symbol_of[cell]
        return text_of(points)

    def spell(self, assignment: Assignment) -> Secret:
        return self._puzzle.spell(self.code(assignment))


def _evenly(length: cython.int, symbols: cython.int) -> array[int]:
    kernel: Kernel = Kernel(lambda: None)
    starts = zeros("i", length + 1)
    start: cython.p_int = kernel.view(starts)
    position: cython.int
    for position in range(length + 1):
        start[position] = position * symbols
    return starts


def _end_to_end(choices: Sequence[Sequence[int]]) -> tuple[array[int], array[int]]:
    """Where each position's symbols start, and all of them in one array."""
    kernel: Kernel = Kernel(lambda: None)
    starts, symbols = zeros("i", len(choices) + 1), zeros("i", sum(map(len, choices)))
    start: cython.p_int = kernel.view(starts)
    symbol_of: cython.p_int = kernel.view(symbols)
    position: cython.int = 0
    cell: cython.int = 0
    for allowed in choices:
        for symbol in allowed:
            symbol_of[cell] = symbol
            cell += 1
        position += 1  # noqa: SIM113
        start[position] = cell
    return starts, symbols
