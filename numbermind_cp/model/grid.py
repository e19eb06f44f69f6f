"""The numbering of a puzzle's cells: position by position, and symbol by symbol within each."""

from array import array
from bisect import bisect_left
from itertools import accumulate, chain

from ..puzzle import Code, Puzzle, Secret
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
            self.start = array("i", range(0, symbols * puzzle.length + 1, symbols))
        else:
            self.start = array("i", accumulate(map(len, puzzle.choices), initial=0))
            self.symbol_of = array("i", chain(*puzzle.choices))
        self.cells = self.start[-1]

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
        cells, symbols = assignment[: self._puzzle.length], self.symbols
        if self.symbol_of is None:
            return "".join([chr(cell % symbols) for cell in cells])
        return "".join(map(chr, map(self.symbol_of.__getitem__, cells)))

    def spell(self, assignment: Assignment) -> Secret:
        return self._puzzle.spell(self.code(assignment))
