"""The guess of a table's row, from one cell or from a cell for each question."""

import re
from collections import Counter
from operator import itemgetter

from ..puzzle.alphabet import blank_of
from ..puzzle.wording import harmless
from ..runtime.errors import InputError
from .columns import Columns, symbol_in
from .damage import SPREADSHEET_DIGITS, rounded

_EXPONENT = re.compile(r"(\d)(?:[.,](\d+))?[Ee]\+(\d{1,3})")
_SEPARATORS = " \t,;|/'"
# Spreadsheets mark text as ="0123" or '0123, and Markdown as `0123`.
_WRAPPING = "='\"`[]()"


class GuessCells:
    def __init__(self, columns: Columns, sample: list[list[str]], alphabet: str) -> None:
        self._columns, self._blank = columns, blank_of(alphabet)
        # With a second index, the result is a tuple even for one question.
        self._answers = itemgetter(*columns.guess, 0)
        self._wrapping = "".join(mark for mark in _WRAPPING if mark not in alphabet)
        cells = [row[columns.guess[0]].strip() for row in sample]
        self._separators = _shared_separators(cells, alphabet)

    def guess(self, row: list[str]) -> str:
        if self._columns.per_question:
            return self._joined(self._answers(row)[:-1])
        return self._unwrapped(row[self._columns.guess[0]].strip())

    def check(self, row: list[str], guess: str, place: str) -> None:
        if _EXPONENT.fullmatch(guess):
            raise rounded(place)
        if self._columns.per_question and len(guess) != len(self._columns.guess):
            cell = next(cell for cell in self._answers(row) if len(symbol_in(cell)) > 1)
            raise InputError(
                f"{place} has '{harmless(cell)}' as one answer; an answer is one symbol, or empty"
            )

    def _joined(self, answers: tuple[str, ...]) -> str:
        guess = "".join(answers)
        if len(guess) == len(answers) and all(answers) and " " not in guess:
            return guess
        return "".join([symbol_in(cell) if cell.strip() else self._blank for cell in answers])

    def _unwrapped(self, cell: str) -> str:
        guess = cell.strip(self._wrapping)
        if len(guess) > 4 and guess[:2] == guess[-2:] == "**" and guess[2:-2].isalnum():
            guess = guess[2:-2]
        if found := _EXPONENT.fullmatch(guess):
            digits = found[1] + (found[2] or "")
            is_exact = len(digits) == int(found[3]) + 1 <= SPREADSHEET_DIGITS
            return digits if is_exact else guess
        for separator in self._separators:
            guess = guess.replace(separator, "")
        return guess.replace(" ", self._blank)


def _shared_separators(cells: list[str], alphabet: str) -> str:
    """Punctuation between the symbols. A space that moves about stands for a blank instead."""
    marks = [mark for mark in _SEPARATORS if mark not in alphabet]
    shared = "".join(mark for mark in marks if sum(mark in cell for cell in cells) * 2 > len(cells))
    spacings = Counter(tuple(map(len, cell.split(" "))) for cell in cells)
    if shared == " " and spacings.most_common(1)[0][1] * 2 <= len(cells):
        return ""
    return shared
