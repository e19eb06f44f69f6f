"""Tables: CSV, TSV, Markdown and the sheets of a workbook."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from ..puzzle import Clue
from ..puzzle.alphabet import BLANKS, blank_of
from ..puzzle.limits import MAX_LENGTH, check_size
from ..puzzle.wording import harmless
from ..runtime.errors import InputError
from .cells import GuessCells
from .columns import (
    Columns,
    columns_under,
    columns_without_header,
    header_strength,
    role,
)
from .counts import count_in_cell, words_in
from .damage import check_stored_as_text, without_decoration
from .draft import Draft, Line, has_digit, is_running
from .prose import check_for_rule, may_be_summary, sums_up
from .tokens import Tokenizer, resembles_guess, symbols_of
from .vocabulary import EXTREME, KEY

Row = tuple[int, list[str]]
UNSAVED_FORMULA = "#FORMULA!"

_SAMPLE_ROWS = 60


def read_table(lines: list[Line], rules: Draft) -> list[Clue] | None:
    """The clues of a table with known headings or a column per question, else None."""
    start = lines[:_SAMPLE_ROWS]
    present = {mark: sum(mark in text for _, text in start) for mark in "\t|;,"}
    for delimiter in sorted(filter(present.get, present), key=lambda mark: -present[mark]):
        if present[delimiter] < 2 or any(t.count(delimiter) > 4 * MAX_LENGTH for _, t in start):
            continue
        rows = list(islice(_rows(lines, delimiter), _SAMPLE_ROWS))
        _refuse_transposed(lines, rows, delimiter)
        if layout := _layout(rows, rules):
            reader = _Reader(*layout, rows, rules)
            reader.check_size(lines, delimiter)
            return reader.clues(_rows(lines, delimiter))
    return None


def _rows(lines: list[Line], delimiter: str) -> Iterator[Row]:
    """The rows that are not empty. A quoted cell may run over several lines."""
    reader = csv.reader(
        (text + "\n" for _, text in lines), delimiter=delimiter, skipinitialspace=True
    )
    at = 0
    try:
        for cells in reader:
            if reader.line_num - at > 1 and _swallows_rows(cells, delimiter):
                raise InputError(f"line {lines[at][0]} opens a quote that is not closed")
            if "".join(cells).strip():
                yield lines[at][0], cells
            at = reader.line_num
    except csv.Error:
        raise InputError(
            f"line {lines[at][0]} has an open quote, or a cell that is too long"
        ) from None


def _swallows_rows(cells: list[str], delimiter: str) -> bool:
    """Whether a cell that spans lines holds the end of a row, and so follows a stray quote."""
    return any(
        re.search(rf"[{delimiter}] ?\d[\d./ ]*[{delimiter}\n]", cell)
        for cell in cells
        if "\n" in cell
    )


def _layout(rows: list[Row], rules: Draft) -> tuple[Row | None, Columns] | None:
    """The header, if there is one, and the columns."""
    strengths = [header_strength([cell.strip() for cell in cells]) for _, cells in rows[:30]]
    if not any(strengths):
        data = _data(rows)
        columns = columns_without_header(data, rows[0][0], rules.length) if data else None
        return (None, columns) if columns else None
    at = strengths.index(max(strengths))
    line, header = rows[at][0], [cell.strip() for cell in rows[at][1]]
    data = _data(rows[at + 1 :])
    columns = columns_under(header, data, f"line {line}") if data else None
    return ((line, header), columns) if columns else None


def _data(rows: list[Row]) -> list[list[str]]:
    filled = [
        cells for _, cells in rows if sum(map(bool, cells)) > 1 and not sums_up(" ".join(cells[:2]))
    ]
    return [cells for cells in filled if has_digit("".join(cells))] or filled


def _refuse_transposed(lines: list[Line], rows: list[Row], delimiter: str) -> None:
    """Rows of numbered questions above a row of scores would read as clues that make no sense."""
    line, text = lines[-1]
    label, *scores = text.strip(delimiter + " ").split(delimiter)
    numbers = [cells[0].strip().lstrip("Qq") for _, cells in rows[1:-1]]
    has_scores = len(scores) > 1 and all(score.strip().isdecimal() for score in scores)
    has_answers = all(len(cell.strip()) < 2 for _, cells in rows[1:-1] for cell in cells[1:])
    if role(label) == "count" and has_scores and has_answers and is_running(numbers):
        raise InputError(
            f"line {line} holds the scores; transpose the table, so that a row is a clue"
        )


class _Reader:
    """Every row is a clue, or is checked not to be a damaged one."""

    def __init__(self, header: Row | None, columns: Columns, rows: list[Row], rules: Draft) -> None:
        self._header_line, self._headings = header or (0, [])
        self._columns, self._rules = columns, rules
        self._needed = max(*columns.guess, columns.matches, *columns.names) + 1
        usual = len(self._headings) or Counter(len(cells) for _, cells in rows).most_common(1)[0][0]
        self._width = max(self._needed, usual)
        sample = [self._padded(cells) for line, cells in rows if line > self._header_line]
        sample = [cells for cells in sample if has_digit(cells[columns.matches])]
        self._cells = GuessCells(columns, sample, rules.alphabet or "")
        guesses = list(filter(None, map(self._cells.guess, sample)))
        self._length = Counter(map(len, guesses or [""])).most_common(1)[0][0]
        self._symbols = symbols_of([g for g in guesses if len(g) == self._length], rules.alphabet)

    def check_size(self, lines: list[Line], delimiter: str) -> None:
        """Refuses a large table before its rows are taken apart."""
        below = (text for number, text in lines if number > self._header_line)
        check_size(
            sum(len(text.strip(delimiter)) > self._length + 1 for text in below), self._length
        )

    def clues(self, rows: Iterator[Row]) -> list[Clue]:
        clues: list[Clue] = []
        previous = 0
        for line, cells in rows:
            if line < self._header_line:
                self._check_above(line, cells)
            elif self._is_header(cells):
                # Straight after a clue, the header is only repeated for a new page.
                if clues and clues[-1].line != previous:
                    raise InputError(
                        f"line {line} starts a second table; if it is another puzzle, "
                        "put the line 'Puzzle 2' above it, else delete the row"
                    )
            elif clue := self._clue(line, cells):
                clues.append(clue)
            previous = line
        if self._columns.per_question:
            return clues
        check_stored_as_text(clues)
        return without_decoration(clues, self._rules)

    def _is_header(self, cells: list[str]) -> bool:
        return self._headings[:1] == [cells[0].strip()] and self._headings == [
            cell.strip() for cell in cells
        ]

    def _clue(self, line: int, stated: list[str]) -> Clue | None:
        cells = self._padded(stated)
        name = " ".join(" ".join([cells[at] for at in self._columns.names]).split())
        place = f"line {line} ({harmless(name)})" if name else f"line {line}"
        guess, count = self._cells.guess(cells), cells[self._columns.matches].strip()
        is_whole = len(guess) == self._length
        if sums_up(name) or (not is_whole and sums_up(cells[0])):
            if is_whole and self._resembles(guess) and count in map(str, range(self._length + 1)):
                raise may_be_summary(place)
            return None
        if UNSAVED_FORMULA in guess or UNSAVED_FORMULA in count:
            raise InputError(
                f"{place} has a formula without a saved value; "
                "open the workbook in a spreadsheet and save it"
            )
        if is_whole and not count and name.lower().strip(":") in KEY:
            count = str(len(guess) - sum(map(guess.count, BLANKS)))
        if not (is_whole and count.isdecimal()) and self._is_remark(name, guess, count):
            self._check_remark(line, stated)
            return None
        self._check_row(place, cells, guess, count)
        guess = guess or blank_of(self._rules.alphabet or "") * self._length
        return Clue(guess, count_in_cell(count, self._length, place), name or None, line)

    def _check_row(self, place: str, cells: list[str], guess: str, count: str) -> None:
        beyond = "".join(cells[self._width :]).strip()
        if beyond and (self._columns.per_question or beyond.isdecimal()):
            raise InputError(f"{place} has more cells than the table has columns")
        self._cells.check(cells, guess, place)
        # An empty sheet scores nothing.
        if not guess and count != "0":
            raise InputError(f"{place} has no guess")

    def _is_remark(self, name: str, guess: str, count: str) -> bool:
        """Whether a row has neither a guess nor a count, or is a statistic of the others."""
        words = words_in(name)
        is_statistic = words and EXTREME.issuperset(words) and not any(map(str.isalpha, guess))
        return bool(is_statistic or not has_digit(count)) and not self._resembles(guess)

    def _check_remark(self, line: int, cells: list[str]) -> None:
        """A clue typed with another separator ends up in the first cell."""
        text = " ".join(cells)
        check_for_rule(line, text)
        if len(cells) < self._needed or sum(map(bool, cells)) == 1:
            tokens = [token[0] for token in Tokenizer(self._rules.alphabet)(text)]
            is_split = sum(len(token) == 1 for token in tokens) >= max(self._length, 4)
            if is_split or any(self._resembles(t) and len(t) == self._length for t in tokens[:-1]):
                raise InputError(f"line {line} looks like a clue, but lacks the table's columns")

    def _check_above(self, line: int, stated: list[str]) -> None:
        check_for_rule(line, ",".join(stated))
        cells = self._padded(stated)
        guess, count = self._cells.guess(cells), cells[self._columns.matches].strip()
        if len(guess) == self._length and self._resembles(guess) and count.isdecimal():
            raise InputError(f"line {line} looks like a clue, but stands above the header")

    def _resembles(self, guess: str) -> bool:
        is_near = len(guess) <= 2 * self._length + 6
        return is_near and resembles_guess(guess, self._symbols, self._length)

    def _padded(self, cells: list[str]) -> list[str]:
        return cells + [""] * (self._needed - len(cells)) if len(cells) < self._needed else cells
