"""Cut lines into cells, and find the row of headings."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from ..puzzle.limits import MAX_LENGTH, check_size
from ..runtime.errors import InputError
from . import headings
from .draft import Line, Rules, counts_up, has_digit
from .guesses import shape_of
from .headings import kind_of, series_of
from .score_words import read_score

Row = tuple[int | None, list[str]]
# The header is among this many rows, and so many below it bear it out.
_TOP, _BELOW = 40, 20
_DELIMITERS = "\t;,|，； "
_SCORE_KINDS = (headings.SCORE, headings.PERCENT, headings.GRADE)
# Stands for a row that opens a quote and does not close it.
UNCLOSED = "\ufdd2"


class Grid(NamedTuple):
    above: list[Row]
    header: list[str]
    rows: list[Row]


def grid_of(lines: list[Line], rules: Rules, names_columns: bool) -> Grid | None:
    """The table that these lines are, if they have a header or the options name their columns."""
    if max(len(text) for _, text in lines) > 1000 * MAX_LENGTH:
        raise InputError("a line is longer than the limit of 10 million characters")
    lines = _unaligned(lines)
    top = lines[: _TOP + _BELOW]
    choices = []
    for delimiter in _DELIMITERS:
        if any(delimiter in text for _, text in top) and (rows := list(_rows(top, delimiter))):
            evidence, at = _header(rows, rules, delimiter == " ")
            header = [""] * len(rows[len(rows) // 2][1]) if at is None else rows[at][1]
            width = len(header)
            if at is not None or (names_columns and width > 1):
                choices.append(((delimiter != " ", evidence, width), delimiter, at, header))
    if not choices:
        return None
    (*_, width), delimiter, at, header = max(choices, key=lambda choice: choice[0])
    # The limits are applied before the costly split, to every row that could be a clue.
    clues = sum(has_digit(text) for _, text in lines[0 if at is None else at + 1 :])
    check_size(clues, 0, clues * max(width - _TOP, _longest_series(header)))
    rows = list(_rows(lines, delimiter))
    return Grid([], header, rows) if at is None else Grid(rows[:at], header, rows[at + 1 :])


def _unaligned(lines: list[Line]) -> list[Line]:
    """Puts tabs between columns that spaces align to the right, as a printed DataFrame has."""
    texts = [text for _, text in lines]
    header = texts[0]
    even = len(set(map(len, texts))) == 1 and set("\t,;|").isdisjoint(header)
    words = set(header.split()) - set(texts[-1].split()) if even else set()
    if headings.SCORE not in map(kind_of, words) or _longest_series(header.split()) < 2:
        return lines
    # The index, which has no heading, is aligned to the left.
    ends = {len(texts[-1].split(" ")[0])} | {word.end() for word in re.finditer(r"\S+", header)}
    ends = {at for at in ends if at and all(text[at : at + 1] == " " for text in texts)}
    cuts = list(pairwise([0, *sorted(ends), len(header)]))
    if any(_longest_series(header[a:b].split()) > 1 for a, b in cuts):
        return lines
    return [(n, "\t".join([text[a:b].strip() for a, b in cuts])) for n, text in lines]


def columns_by_cells(lines: list[Line]) -> dict[str, list[int]] | None:
    """For rows without a header, options that name the columns, if the cells leave no doubt."""
    delimiter = next((mark for mark in "\t;,|" if mark in lines[0][1]), ",")
    rows = [cells for _, cells in _rows(lines[: _TOP + _BELOW], delimiter)]
    if len(set(map(len, rows))) > 1 or len(rows) < 3:
        return None
    found: dict[str, list[int]] = {"score": [], "questions": [], "name": []}
    widest = 0
    for number, column in enumerate(zip(*rows, strict=True), 1):
        cells = [cell.strip() for cell in column]
        sizes, shapes = set(map(len, cells)), set(map(shape_of, cells))
        if all(map(is_score, cells)) and max(sizes) < 3:
            found["score"] += [] if counts_up(cells) else [number]
        elif max(sizes) == 1 or (len(sizes) == 1 and shapes in ({"upper"}, {"digits"})):
            found["questions"].append(number)
            widest = max(widest, *sizes)
        elif shapes == {"capitalised"} and len(set(cells)) * 4 > len(cells) * 3:
            found["name"].append(number)
        else:
            return None
    one_guess = len(found["questions"]) == 1 if widest > 1 else len(found["questions"]) > 2
    return found if len(found["score"]) == 1 and one_guess else None


def is_score(cell: str) -> bool:
    """Whether the cell is a score, and no heading like `Answer 1`."""
    starts = cell.lstrip(" <>=≤≥-+.")[:1].isdecimal() or cell[:3].lower() == "at "
    scored = read_score(cell, None) if starts else None
    return scored is not None and not scored.unknown


def _longest_series(cells: Iterable[str]) -> int:
    stems = Counter(found[0] for cell in cells if (found := series_of(cell)))
    return max(stems.values(), default=0)


def _rows(lines: list[Line], delimiter: str) -> Iterator[Row]:
    # One copy of each answer makes every later pass over a large class faster.
    shared = dict[str, str]().setdefault
    ruled = re.compile(r"[\s|:]*--[\s|:+-]*").fullmatch
    lines = [line for line in lines if not ruled(line[1])]
    if delimiter == "|":
        lines = [(n, text.strip().removeprefix("|").removesuffix("|")) for n, text in lines]
    if delimiter == " " or not any('"' in text for _, text in lines):
        for number, text in lines:
            cells = text.split(delimiter.strip(" ") or None)
            yield number, list(map(shared, cells, cells))
        return
    padded = any(f'{delimiter} "' in text for _, text in lines[:_TOP])
    reader = csv.reader((t + "\n" for _, t in lines), delimiter=delimiter, skipinitialspace=padded)
    start = 0
    try:
        for cells in reader:
            # A cell may run over several lines, but not over a line that is a row of its own.
            inner = "\0".join(cells).split("\n")[1:] if reader.line_num > start + 1 else []
            if any(
                part.split("\0")[0].count(delimiter) >= max(1, len(cells) - 1) for part in inner
            ):
                raise csv.Error
            yield lines[start][0], list(map(shared, cells, cells))
            start = reader.line_num
    except csv.Error:
        yield lines[start][0], [UNCLOSED]


def _header(rows: list[Row], rules: Rules, spaced: bool) -> tuple[int, int | None]:
    """The evidence for a header, from 0 to 3, and its row: the surest, and then the fullest."""
    named = {str(rules.keywords.get(key, "")).casefold() for key in ("score", "questions")}
    best, place = (0, 0), None
    for at, (_, row) in enumerate(rows[:_TOP]):
        cells = [cell.strip() for cell in row]
        filled = set(cells) - {""}
        texts = {cell for cell in filled if not is_score(cell)}
        below = [cells for _, cells in rows[at + 1 : at + 1 + _BELOW]]
        as_wide = bool(below) and len(below[0]) == len(cells)
        over_guesses = headings.GUESS in map(kind_of, texts) or _longest_series(texts) > 1
        over_guesses |= not named.isdisjoint(map(str.casefold, texts))
        if len(filled) < 2 or (spaced and not (as_wide and over_guesses and texts == filled)):
            continue
        marks = {c for c in texts if kind_of(c) in _SCORE_KINDS or c.casefold() in named}
        columns = [column for column, cell in enumerate(cells) if cell in marks]
        if any(is_score(cell) for row in below for c in columns for cell in row[c : c + 1]):
            evidence = 3
        elif texts == filled and (as_wide or marks) and over_guesses:
            evidence = 2
        else:
            # Headings that mean nothing to the reader still show as text over scores.
            under = (
                column for cell, *column in zip(cells, *below[:3], strict=False) if cell in texts
            )
            evidence = int(as_wide and not best[0] and any(all(map(is_score, c)) for c in under))
        rank = evidence, len(filled if evidence == 3 else texts)
        if evidence and rank > best:
            best, place = rank, at
    return best[0], place
