"""The Model: groups of cells that exclude each other, and rows that add up true cells."""

from array import array
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import repeat
from typing import NamedTuple

from ..puzzle.limits import MAX_ROW_TOTAL
from ..runtime.errors import InputError
from ..runtime.kernel import int_array

# The true cells in rising order; a cell that several positions take is repeated.
Assignment = tuple[int, ...]


class Row(NamedTuple):
    """`low <= sum of coefficient * cell <= high`. The cells all differ; None means all ones."""

    cells: Sequence[int]
    low: int
    high: int
    coefficients: Sequence[int] | None = None

    def terms(self) -> Iterable[tuple[int, int]]:
        """Each cell with its coefficient."""
        return zip(self.cells, self.coefficients or repeat(1), strict=False)


NEVER_HOLDS = Row((), 1, 1)
ONE = array("i", [1])


class Model(NamedTuple):
    """Group g owns the cells from `group_start[g]`, and row r the entries from `row_start[r]`.

    Each of a group's `copies` positions takes one of its cells. As lowered from a Puzzle, a group
    is one position; only presolve makes other shapes. The last `auxiliary` groups are no part of
    the secret. The rows fix their values once the secret is known, so they change no count.

    `coefficients` runs beside `row_cells`, and is None where all are 1. They are all positive,
    a row's add up to at most MAX_ROW_TOTAL, and `low <= high`: `with_rows` sees to that.

    `words`, when set, lists the only assignments allowed: each character's number is a cell,
    counted from the first of its group. Derived Models share arrays, so never change one.
    """

    group_start: "array[int]"
    copies: "array[int]"
    row_start: "array[int]"
    row_cells: "array[int]"
    low: "array[int]"
    high: "array[int]"
    words: Sequence[str] | None = None
    coefficients: "array[int] | None" = None
    auxiliary: int = 0

    @property
    def groups(self) -> int:
        return len(self.copies)

    @property
    def cells(self) -> int:
        return self.group_start[-1]

    @property
    def secret_cells(self) -> int:
        """How many cells come before the auxiliary ones."""
        return self.group_start[self.groups - self.auxiliary]

    @property
    def rows(self) -> int:
        return len(self.low)

    def group(self, group: int) -> range:
        return range(self.group_start[group], self.group_start[group + 1])

    def row(self, row: int) -> Row:
        entries = slice(self.row_start[row], self.row_start[row + 1])
        coefficients = None if self.coefficients is None else self.coefficients[entries]
        return Row(self.row_cells[entries], self.low[row], self.high[row], coefficients)

    def cell_copies(self) -> list[int]:
        """For each cell, how many positions could take it."""
        return [copies for group, copies in enumerate(self.copies) for _ in self.group(group)]

    def word_cells(self, word: str) -> Assignment:
        return tuple(map(int.__add__, self.group_start, map(ord, word)))

    def with_rows(self, rows: Iterable[Row]) -> "Model":
        """This Model with more rows after its own. Their coefficients may have either sign."""
        return self.with_plain_rows(map(self._positive, rows))

    def with_plain_rows(self, rows: Iterable[Row]) -> "Model":
        """The same, for rows that are known to keep the limits on coefficients and bounds."""
        if not (rows := list(rows)):
            return self
        row_start, row_cells = self.row_start[:], self.row_cells[:]
        low, high = self.low[:], self.high[:]
        coefficients = None if self.coefficients is None else self.coefficients[:]
        for cells, least, most, values in rows:
            if coefficients is None and values and max(values) > 1:
                coefficients = ONE * len(row_cells)
            if coefficients is not None:
                coefficients += int_array(values) if values else ONE * len(cells)
            row_cells += int_array(cells)
            row_start.append(len(row_cells))
            low.append(least)
            high.append(most)
        arrays = row_start, row_cells, low, high
        return Model(
            self.group_start, self.copies, *arrays, self.words, coefficients, self.auxiliary
        )

    def keeping(self, rows: Iterable[int]) -> "Model":
        """This Model with only the given rows, in the given order."""
        bare = bare_model(self.group_start, self.copies)
        kept = bare._replace(words=self.words, auxiliary=self.auxiliary)
        return kept.with_plain_rows(map(self.row, rows))

    def _positive(self, row: Row) -> Row:
        """The same row with positive coefficients, and bounds that fit 32 bits.

        A group's cells add up to its copies, so adding a constant to all their coefficients
        only moves the bounds.
        """
        cells, low, high, coefficients = row
        if coefficients and min(coefficients) <= 0:
            terms = dict(row.terms())
            lowest: dict[int, int] = {}
            for cell, value in terms.items():
                group = bisect_right(self.group_start, cell) - 1
                lowest[group] = min(value, lowest.get(group, 0))
            for group, value in lowest.items():
                if value < 0:
                    terms.update({cell: terms.get(cell, 0) - value for cell in self.group(group)})
                    low, high = low - value * self.copies[group], high - value * self.copies[group]
            cells = sorted(cell for cell, value in terms.items() if value)
            coefficients = [terms[cell] for cell in cells]
        if coefficients and sum(coefficients) > MAX_ROW_TOTAL:
            raise InputError(f"a row's coefficients add up past the limit of {MAX_ROW_TOTAL:,}")
        if cells is row.cells and 0 <= low <= high <= MAX_ROW_TOTAL:
            return row
        low, high = max(low, 0), min(high, MAX_ROW_TOTAL)
        return Row(cells, low, high, coefficients) if low <= high else NEVER_HOLDS


def bare_model(group_start: "array[int]", copies: "array[int] | None" = None) -> Model:
    """These groups, of one position each by default, and no rows."""
    copies = ONE * (len(group_start) - 1) if copies is None else copies
    return Model(group_start, copies, array("i", [0]), array("i"), array("i"), array("i"))


def blocking_row(cells: Assignment) -> Row:
    """The row that excludes the secret with these cells, and no other."""
    return Row(cells, 0, len(cells) - 1)
