"""A table's columns, and how an option names them."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from functools import cached_property
from typing import Any

from ..puzzle.alphabet import BLANKS
from ..puzzle.values import listed
from . import headings as kinds
from .draft import NoClues, quoted, some
from .headings import kind_of

NO_ANSWER = frozenset(["", *BLANKS, "NA", "N/A", "n/a", "NaN", "nan", "<NA>"])
_SERIALS = {"code", "id", "no", "no.", "number", "type", "#"}


class Column:
    """`cells` are those of the rows that may be clues."""

    def __init__(self, index: int, heading: str, cells: Sequence[str], blanks: set[str]) -> None:
        self.index, self.heading, self.cells = index, heading, cells
        self.kind = kind_of(heading)
        self._blanks = blanks
        self.shares_heading = False

    def __str__(self) -> str:
        return quoted(self.heading) if self.heading else f"column {self.index + 1}"

    @property
    def named(self) -> str:
        return f"the column {self}" if self.heading else str(self)

    @property
    def option(self) -> str:
        """How an option names this column."""
        plain = re.fullmatch(r"\w[\w .%/()]{0,38}", self.heading)
        return str(self) if plain and not self.shares_heading else str(self.index + 1)

    @cached_property
    def sample(self) -> list[str]:
        """Some of the cells that are not blank."""
        cells = map(str.strip, self.cells[:: 1 + len(self.cells) // 200])
        return [cell for cell in cells if cell not in self._blanks]

    @cached_property
    def values(self) -> set[str]:
        return set(map(str.casefold, self.sample))

    def mostly(self, test: Any) -> bool:
        return sum(map(bool, map(test, self.sample))) * 2 > len(self.sample)

    @property
    def is_short(self) -> bool:
        return self.mostly(lambda cell: len(cell) == 1)

    @property
    def tells_apart(self) -> bool:
        return len(self.values) * 4 > len(self.sample) * 3

    @property
    def is_codes(self) -> bool:
        """Whether most cells have one length, as guesses do."""
        sizes = Counter(map(len, self.sample)).most_common(1)
        return bool(sizes) and sizes[0][0] > 2 and sizes[0][1] * 4 > len(self.sample) * 3


def is_version(column: Column) -> bool:
    """`Form` says so by itself, and `Test` or `Group` over a few short values."""
    first, *rest = column.heading.casefold().split() or [""]
    if first in ("group", "gruppe") and not rest:
        return column.is_short and len(column.values) < 5
    if first in ("puzzle", "game") and set(rest) <= _SERIALS:
        return not column.tells_apart
    vague = first in ("test", "exam", "quiz", "key", "set") and set(rest) <= _SERIALS
    return column.kind == kinds.VERSION or (vague and len(column.values) < 7)


def numbered(columns: list[Column]) -> list[int]:
    return [column.index + 1 for column in columns]


def without(columns: list[Column], taken: list[Column]) -> list[Column]:
    gone = set(taken)
    return [column for column in columns if column not in gone]


def numbers_in(cells: Iterable[str]) -> list[float]:
    return [float(cell) for cell in cells if re.fullmatch(r"\d{1,9}(\.\d+)?", cell)]


def chosen_by(columns: list[Column], stated: Any, keyword: str) -> list[Column]:
    """The columns that an option names, as one item or as a list of them."""
    if stated is None:
        return []
    option = "--" + keyword.replace("_", "-")
    if isinstance(stated, int | str):
        stated = [stated] if _named(columns, str(stated)) or "," not in str(stated) else stated
    chosen = []
    for item in map(str, listed(stated, option)):
        if not (found := _named(columns, item)):
            shown = some([column for column in columns if column.heading] or columns, 12)
            raise NoClues(f"{option} names {quoted(item)}, which is not among {shown}")
        chosen += found
    return list(dict.fromkeys(chosen))


def _named(columns: list[Column], text: str) -> list[Column]:
    """By heading, number, glob, or a range of numbers or of headings."""
    folded = text.casefold()
    found = (
        [column for column in columns if column.heading == text]
        or [column for column in columns if column.heading.casefold() == folded]
        or [column for column in columns if str(column.index + 1) == text]
        or [column for column in columns if fnmatchcase(column.heading.casefold(), folded)]
    )
    if found or text.count("-") != 1:
        return found
    ends = [end.strip() for end in text.split("-")]
    if all(end.isdecimal() and len(end) < 7 and 0 < int(end) <= len(columns) for end in ends):
        return columns[int(ends[0]) - 1 : int(ends[1])]
    first, last = (_named(columns, end) for end in ends) if all(ends) else ([], [])
    return columns[first[0].index : last[0].index + 1] if first and last else []
