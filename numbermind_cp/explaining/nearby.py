"""Where clues abound, the secrets that break few of them lie close together and can be listed."""

from collections.abc import Iterable
from itertools import product
from math import prod

from ..puzzle import Code, Puzzle
from ..runtime.budget import Budget
from .fit import convincing, faults, likely_key
from .margins import Case, Margins
from .sheets import Sheets

# Scoring the secrets that are left may compare so many symbols.
MOST_COMPARED = 50_000_000
MOST_SECRETS = 2000
ROUNDS = 6


class Nearby:
    """For clues that count only matches. The rules are ignored, so callers must check them."""

    def __init__(self, puzzle: Puzzle, budget: Budget) -> None:
        self._sheets = Sheets(puzzle, False, budget)

    def likely_secret(self, budget: Budget) -> Code:
        return self._sheets.code(likely_key(self._sheets, budget))

    def secrets(self, near: Code, most: int, budget: Budget) -> Iterable[Code] | None:
        """A few secrets that include every one that breaks at most `most` clues, if possible."""
        sheets = self._sheets
        reference = sheets.key_of(near)
        if not convincing(sheets, max(most, faults(sheets, reference))):
            return None
        symbols: list[list[str]] = [[] for _ in near]
        for grading in Margins(sheets, reference).possible(Case(0, most, (0, 0)), ROUNDS, budget):
            symbols[sheets.question[grading]] += map(chr, sheets.symbols(grading))
        if prod(map(len, symbols)) > min(MOST_SECRETS, MOST_COMPARED // sheets.answers.size):
            return None
        return map("".join, product(*symbols))
