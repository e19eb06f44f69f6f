"""Cut lines into cells, and find the row of headings."""

import csv
import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from ..puzzle.limits import MAX_LENGTH, check_size
from ..runtime.errors import InputError
from . import headings
from .draft import Line, Rules, has_digit
from .score_words import read_score

Row = tuple[int | None, list[str]]
# The header is among this many rows, and so many below it bear it out.
_TOP, _BELOW = 40, 20
_DELIMITERS = "\t;,|，；"


class Grid(NamedTuple):
    above: list[Row]
    header: list[str]
    rows: list[Row]


def grid_of(lines: list[Line], rules: Rules, names_columns: bool) -> Grid | None:
    """The table that these lines are, if they have a header or the options name their columns."""
    top = lines[: _TOP + _BELOW]
    choices = []
    for delimiter in _DELIMITERS + " ":
        if any(delimiter in text for _, text in top):
            rows = list(islice(_rows(top, delimiter), _TOP + _BELOW))
            rank, at = _header(rows, rules, delimiter == " ")
            width = min([len(cells) for _, cells in rows[-3:]], default=0)
            if at is not None or names_columns:
                choices.append((rank[0], delimiter != " ", rank[1], width, delimiter, at))
    if not choices:
        return None
    *_, delimiter, at = max(choices, key=lambda choice: choice[:4])
    width = lines[len(lines) // 2][1].count(delimiter) * (delimiter != " ")
    check_size(0, 0, (len(lines) - _TOP) * (width - _TOP))
    rows = list(_rows(lines, delimiter))
    if at is None:
        return Grid([], [""] * max(len(cells) for _, cells in rows), rows)
    return Grid(rows[:at], rows[at][1], rows[at + 1 :])


def is_score(cell: str) -> bool:
    scored = read_score(cell, None) if has_digit(cell[:40]) else None
    return scored is not None and not scored.unknown


def _rows(lines: list[Line], delimiter: str) -> Iterator[Row]:
    if max(len(text) for _, text in lines) > 1000 * MAX_LENGTH:
        raise InputError("a line is longer than the limit of 10 million characters")
    if delimiter == "|":
        ruled = re.compile(r"[\s|:]*--[\s|:+-]*").fullmatch
        lines = [(n, re.sub(r"^\s*\||\|\s*$", "", text)) for n, text in lines if not ruled(text)]
    if delimiter == " " or not any('"' in text for _, text in lines):
        yield from ((n, text.split(delimiter.strip(" ") or None)) for n, text in lines)
        return
    padded = any(f'{delimiter} "' in text for _, text in lines[:_TOP])
    reader = csv.reader((t + "\n" for _, t in lines), delimiter=delimiter, skipinitialspace=padded)
    start = 0
    try:
        for cells in reader:
            # A cell may run over several lines, but not over a line that is a row of its own.
            inner = (
                [part for cell in cells for part in cell.split("\n")[1:]]
                if reader.line_num > start + 1
                else []
            )
            if any(part.count(delimiter) >= max(1, len(cells) - 1) for part in inner):
                raise csv.Error
            yield lines[start][0], cells
            start = reader.line_num
    except csv.Error:
        if len(lines) > _TOP + _BELOW or reader.line_num == len(lines):
            yield lines[start][0], [UNCLOSED]


# Stands for a row that opens a quote and does not close it.
UNCLOSED = "\ufdd2"


def _header(rows: list[Row], rules: Rules, spaced: bool) -> tuple[tuple[int, int], int | None]:
    """The row that is most surely the header, with its rank: how sure, and how many headings."""
    named = {str(rules.keywords.get(key)).casefold() for key in ("score", "questions")}
    best: tuple[tuple[int, int], int | None] = (0, 0), None
    for at, (_, row) in enumerate(rows[:_TOP]):
        cells = [cell.strip() for cell in row]
        below = [cells for _, cells in rows[at + 1 : at + 1 + _BELOW]]
        numbers = [cell for cell in cells if is_score(cell) and not headings.series_of(cell + ".x")]
        texts = [cell for cell in cells if cell and not is_score(cell)]
        if len(cells) - cells.count("") < 2 or (numbers and not below):
            continue
        kinds = list(map(headings.kind_of, cells))
        plain = len(texts) == len(cells) - cells.count("")
        heads_scores = any(
            kind in (headings.SCORE, headings.PERCENT, headings.GRADE) or cell.casefold() in named
            for column, (cell, kind) in enumerate(zip(cells, kinds, strict=True))
            if (kind or cell.casefold() in named) and not cell.isdecimal()
            if any(is_score(row[column]) for row in below if column < len(row))
        )
        heads_guesses = (
            headings.GUESS in kinds or sum(map(bool, map(headings.series_of, texts))) > 1
        )
        as_wide = bool(below) and len(below[0]) == len(cells)
        if spaced and not (as_wide and heads_guesses and plain):
            continue
        if heads_scores and not numbers:
            sure = 3
        elif plain and heads_guesses:
            sure = 2
        else:
            sure = int(as_wide and not at * best[0][0] and not has_digit("".join(cells)))
        if sure and (sure, len(texts)) > best[0]:
            best = (sure, len(texts)), at
        if not best[0][0] and at and not plain and as_wide and len(texts) * 2 > len(cells) > 50:
            break
    return best
