"""The Model: groups of cells that exclude each other, and rows that count true cells."""

from array import array
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..budget import Budget
from ..kernels.rows import guess_rows
from ..puzzle import Puzzle

# The true cells in rising order; a cell that several positions take is repeated.
Assignment = tuple[int, ...]


class Row(NamedTuple):
    """`low <= number of true cells <= high`. The cells are all different."""

    cells: Sequence[int]
    low: int
    high: int


class Model(NamedTuple):
    """Group g owns the cells from `group_start[g]`, and row r the entries from `row_start[r]`.

    Each of a group's `copies` positions takes one of its cells. As built from a Puzzle, a group
    is one position, cell `position * len(alphabet) + symbol` is x[position, symbol], and row
    t is clue t + 1, with the rules' rows after the clues. Only presolve makes other shapes.

    `words`, when set, lists the only assignments allowed: each character's code is the
    index of a symbol. The arrays are shared between derived Models, so never change one.
    """

    group_start: "array[int]"
    copies: "array[int]"
    row_start: "array[int]"
    row_cells: "array[int]"
    low: "array[int]"
    high: "array[int]"
    words: Sequence[str] | None = None

    @property
    def groups(self) -> int:
        return len(self.copies)

    @property
    def cells(self) -> int:
        return self.group_start[-1]

    @property
    def rows(self) -> int:
        return len(self.low)

    def group(self, group: int) -> range:
        return range(self.group_start[group], self.group_start[group + 1])

    def row(self, row: int) -> Row:
        cells = self.row_cells[self.row_start[row] : self.row_start[row + 1]]
        return Row(cells, self.low[row], self.high[row])

    def cell_copies(self) -> list[int]:
        """For each cell, how many positions could take it."""
        return [copies for group, copies in enumerate(self.copies) for _ in self.group(group)]

    def word_cells(self, word: str) -> Assignment:
        return tuple(map(int.__add__, self.group_start, map(ord, word)))

    def with_rows(self, rows: Iterable[Row]) -> "Model":
        """This Model with more rows after its own."""
        row_start, row_cells = self.row_start[:], self.row_cells[:]
        low, high = self.low[:], self.high[:]
        for row in rows:
            row_cells.extend(row.cells)
            row_start.append(len(row_cells))
            low.append(row.low)
            high.append(row.high)
        return self._replace(row_start=row_start, row_cells=row_cells, low=low, high=high)

    def keeping(self, rows: Iterable[int]) -> "Model":
        """This Model with only the given rows, in the given order."""
        bare = Model(
            self.group_start, self.copies, array("i", [0]), array("i"), array("i"), array("i")
        )
        return bare._replace(words=self.words).with_rows(map(self.row, rows))


def build_model(puzzle: Puzzle, budget: Budget, alphabet: str | None = None) -> Model:
    """Compile a puzzle, over its own alphabet or over a wider one."""
    alphabet = alphabet or puzzle.alphabet
    symbols, length = len(alphabet), puzzle.length
    guesses = [clue.guess for clue in puzzle.clues]
    matches = array("i", [clue.matches for clue in puzzle.clues])
    model = Model(
        array("i", range(0, symbols * length + 1, symbols)),
        array("i", [1]) * length,
        *guess_rows(guesses, alphabet, length, budget.check),
        matches,
        matches,
        None if puzzle.candidates is None else _coded(puzzle.candidates, alphabet, budget),
    )
    if puzzle.distinct:
        # With no symbol to spare, each is used: the tighter row propagates much better.
        least = int(symbols <= length)
        cells = symbols * length
        return model.with_rows(Row(range(at, cells, symbols), least, 1) for at in range(symbols))
    return model


def spell(assignment: Assignment, alphabet: str) -> str:
    """The secret that an assignment of an unreduced Model stands for."""
    symbols = len(alphabet)
    return "".join([alphabet[cell % symbols] for cell in assignment])


def cells_of(secret: str, alphabet: str) -> Assignment:
    """The reverse of `spell`."""
    symbols = len(alphabet)
    return tuple(at * symbols + alphabet.index(symbol) for at, symbol in enumerate(secret))


def blocking_row(assignment: Assignment) -> Row:
    """The row that excludes one assignment of an unreduced Model, and no other."""
    return Row(assignment, 0, len(assignment) - 1)


def _coded(words: Sequence[str], alphabet: str, budget: Budget) -> list[str]:
    codes = {ord(symbol): index for index, symbol in enumerate(alphabet)}
    coded: list[str] = []
    for start in range(0, len(words), 10_000):
        budget.check()
        coded += [word.translate(codes) for word in words[start : start + 10_000]]
    return coded
