"""Tables: CSV, TSV, Markdown and the sheets of a workbook."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from operator import itemgetter

from ..alphabet import BLANKS, blank_of
from ..errors import InputError
from ..limits import MAX_LENGTH
from ..puzzle import Clue, check_size, harmless
from .columns import Columns, columns_under, columns_without_header, header_strength, symbol_in
from .counts import count_in_cell, no_count, words_in
from .damage import SPREADSHEET_DIGITS, check_stored_as_text, rounded, without_decoration
from .draft import Draft, Line, has_digit
from .prose import check_for_rule
from .tokens import Tokenizer, resembles_guess, symbols_of
from .vocabulary import EXTREME, KEY, SUMMARY

Row = tuple[int, list[str]]
UNSAVED_FORMULA = "#FORMULA!"

_SAMPLE_ROWS = 60
_EXPONENT = re.compile(r"(\d)(?:[.,](\d+))?[Ee]\+(\d{1,3})")
_SEPARATORS = " \t,;|/'"


def read_table(lines: list[Line], rules: Draft) -> list[Clue] | None:
    """The clues of a table with known headings or a column per question, else None."""
    start = lines[:_SAMPLE_ROWS]
    present = {mark: sum(mark in text for _, text in start) for mark in "\t|;,"}
    for delimiter in sorted(filter(present.get, present), key=lambda mark: -present[mark]):
        if present[delimiter] < 2 or any(t.count(delimiter) > 4 * MAX_LENGTH for _, t in start):
            continue
        rows = list(islice(_rows(lines, delimiter), _SAMPLE_ROWS))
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
        re.search(rf"[{delimiter}] ?\d+[{delimiter}\n]", cell) for cell in cells if "\n" in cell
    )


def _layout(rows: list[Row], rules: Draft) -> tuple[Row | None, Columns] | None:
    strengths = [header_strength([cell.strip() for cell in cells]) for _, cells in rows[:30]]
    if any(strengths):
        at = strengths.index(max(strengths))
        line, header = rows[at][0], [cell.strip() for cell in rows[at][1]]
        if data := _data(rows[at + 1 :]):
            columns = columns_under(header, data, f"line {line}")
            return ((line, header), columns) if columns else None
    elif (data := _data(rows)) and (
        columns := columns_without_header(data, rows[0][0], rules.length)
    ):
        return None, columns
    return None


def _data(rows: list[Row]) -> list[list[str]]:
    filled = [cells for _, cells in rows if sum(map(bool, cells)) > 1 and not _sums_up(cells[:2])]
    return [cells for cells in filled if has_digit("".join(cells))] or filled


def _sums_up(cells: list[str]) -> bool:
    """Whether a row is labelled like `Total` or `Class average`, and by nothing else."""
    words = set(words_in(" ".join(cells)[:80]))
    return bool(words & SUMMARY) and words <= SUMMARY | EXTREME | {
        "class",
        "grand",
        "score",
        "standard",
    }


class _Reader:
    def __init__(self, header: Row | None, columns: Columns, rows: list[Row], rules: Draft) -> None:
        self._header, self._columns, self._rules = header, columns, rules
        self._width = max(*columns.guess, columns.matches, *columns.names) + 1
        self._answers = itemgetter(*columns.guess, columns.matches)
        self._blank = blank_of(rules.alphabet or "")
        self._tokenize = Tokenizer(rules.alphabet)
        self._separators = ""
        widths = Counter(len(cells) for _, cells in ([header] if header else rows))
        self._usual_width = max(self._width, widths.most_common(1)[0][0])
        sample = [self._padded(cells) for line, cells in rows if not header or line > header[0]]
        sample = [cells for cells in sample if has_digit(cells[columns.matches])]
        if not columns.per_question:
            self._separators = self._shared_separators(
                [c[columns.guess[0]].strip() for c in sample]
            )
        guesses = [guess for cells in sample if (guess := self._guess(cells))]
        self._length = Counter(map(len, guesses or [""])).most_common(1)[0][0]
        whole = [guess for guess in guesses if len(guess) == self._length]
        self._symbols = symbols_of(whole, rules.alphabet)

    def check_size(self, lines: list[Line], delimiter: str) -> None:
        """Refuses a large table before its rows are taken apart."""
        below = self._header[0] if self._header else 0
        rows = sum(n > below and len(text.strip(delimiter)) > self._length + 1 for n, text in lines)
        check_size(rows, self._length)

    def clues(self, rows: Iterator[Row]) -> list[Clue]:
        clues: list[Clue] = []
        previous = 0
        for line, cells in rows:
            if self._header and line <= self._header[0]:
                self._check_above(line, cells)
            elif (
                self._header
                and cells[0].strip() == self._header[1][0]
                and [c.strip() for c in cells] == self._header[1]
            ):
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

    def _clue(self, line: int, stated: list[str]) -> Clue | None:
        cells = self._padded(stated)
        name = " ".join(" ".join([cells[at] for at in self._columns.names]).split())
        place = f"line {line} ({harmless(name)})" if name else f"line {line}"
        guess, count = self._guess(cells), cells[self._columns.matches].strip()
        if (name and _sums_up([name])) or (len(guess) != self._length and _sums_up(cells[:1])):
            return None
        if UNSAVED_FORMULA in guess or UNSAVED_FORMULA in count:
            raise InputError(
                f"{place} has a formula without a saved value; "
                "open the workbook in a spreadsheet and save it"
            )
        is_whole = len(guess) == self._length
        if not (is_whole and count.isdecimal()):
            if name.lower().strip(":") in KEY and is_whole and not has_digit(count):
                count = str(len(guess) - sum(map(guess.count, BLANKS)))
            elif self._is_remark(line, stated, name, guess, count):
                return None
        self._check_cells(place, stated, guess)
        if not guess and count != "0":
            raise InputError(f"{place} has no guess")
        guess = guess or self._blank * self._length
        if not count:
            raise no_count(place)
        length = len(guess) if is_whole or "/" not in count else self._length
        return Clue(guess, count_in_cell(count, length, place), name or None, line)

    def _guess(self, cells: list[str]) -> str:
        if self._columns.per_question:
            answers = self._answers(cells)[:-1]
            guess = "".join(answers)
            if len(guess) == len(answers) and all(answers) and " " not in guess:
                return guess
            return "".join([symbol_in(cell) if cell.strip() else self._blank for cell in answers])
        guess = cells[self._columns.guess[0]].strip()
        if guess[:1] in ("=", "'", "`", "*", "[", "(") and guess[0] not in (
            self._rules.alphabet or ""
        ):
            guess = (
                guess.strip("='\"`[]()")
                if guess[0] != "*"
                else guess.removeprefix("**").removesuffix("**")
            )
        if found := _EXPONENT.fullmatch(guess):
            digits = found[1] + (found[2] or "")
            return digits if len(digits) == int(found[3]) + 1 <= SPREADSHEET_DIGITS else guess
        for separator in self._separators:
            guess = guess.replace(separator, "")
        return guess.replace(" ", self._blank)

    def _shared_separators(self, guesses: list[str]) -> str:
        """Punctuation between the symbols. A space that moves about stands for a blank instead."""
        marks = [mark for mark in _SEPARATORS if mark not in (self._rules.alphabet or "")]
        shared = "".join(m for m in marks if sum(m in g for g in guesses) * 2 > len(guesses))
        spaces = Counter(tuple(map(len, guess.split(" "))) for guess in guesses)
        if shared == " " and spaces.most_common(1)[0][1] * 2 <= len(guesses):
            return ""
        return shared

    def _check_cells(self, place: str, cells: list[str], guess: str) -> None:
        if len(guess) < 30 and _EXPONENT.fullmatch(guess):
            raise rounded(place)
        beyond = "".join(cells[self._usual_width :]).strip()
        if beyond and (self._columns.per_question or beyond.isdecimal()):
            raise InputError(f"{place} has more cells than the table has columns")
        if self._columns.per_question and len(guess) != len(self._columns.guess):
            padded = self._padded(cells)
            cell = next(padded[at] for at in self._columns.guess if len(symbol_in(padded[at])) > 1)
            raise InputError(
                f"{place} has '{harmless(cell)}' as one answer; an answer is one symbol, or empty"
            )

    def _is_remark(self, line: int, cells: list[str], name: str, guess: str, count: str) -> bool:
        """Whether a row has neither a guess nor a count, or is a statistic of the others."""
        if name and EXTREME.issuperset(words_in(name) or ["?"]) and not self._resembles(guess):
            return True
        if has_digit(count) or self._resembles(guess):
            return False
        text = " ".join(cells)
        check_for_rule(line, text)
        if len(cells) < self._width or sum(map(bool, cells)) == 1:
            tokens = [token[0] for token in self._tokenize(text)]
            is_split = sum(len(token) == 1 for token in tokens) >= max(self._length, 4)
            if is_split or any(self._resembles(t) and len(t) == self._length for t in tokens[:-1]):
                raise InputError(f"line {line} looks like a clue, but lacks the table's columns")
        return True

    def _resembles(self, guess: str) -> bool:
        return len(guess) <= 2 * self._length + 6 and resembles_guess(
            guess, self._symbols, self._length
        )

    def _check_above(self, line: int, stated: list[str]) -> None:
        if self._header and line < self._header[0]:
            check_for_rule(line, ",".join(stated))
            cells = self._padded(stated)
            guess = self._guess(cells)
            is_whole = len(guess) == self._length and self._resembles(guess)
            if is_whole and cells[self._columns.matches].strip().isdecimal():
                raise InputError(f"line {line} looks like a clue, but stands above the header")

    def _padded(self, cells: list[str]) -> list[str]:
        return cells if len(cells) >= self._width else cells + [""] * (self._width - len(cells))
