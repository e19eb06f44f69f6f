"""Find the simplest accounts of an exam: the fewest wrong scores and regraded questions together.

Each key is an account: of the questions that it regrades, and the scores that it then gets wrong.
For each number of regrades, margins rule out most gradings and the block search covers the rest.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import product
from math import prod
from typing import NamedTuple

import numpy as np

from ..backends import first_solutions
from ..model.model import Model, Row, blocking_row
from ..puzzle import Code, Puzzle
from ..puzzle.limits import MAX_GUESS_SYMBOLS
from ..runtime.budget import Budget
from ..runtime.errors import InternalError, OutOfTime
from ..runtime.settings import Settings
from ..solving.check import mismatch
from .blocks import FEW, Block, Branch, explore
from .fit import convincing, likely_key
from .margins import Case, Margins
from .results import Account, Regrade
from .sheets import Sheets, Vector

# With this many sheets for each fault, one pass finds simpler accounts and ties the quickest.
SHEETS_PER_FAULT, ONE_PASS = 40, 6
# More rounds of ruling out would save the block search less than they cost.
ROUNDS = 4


class Faults(NamedTuple):
    """The regrades of a key, and each sheet that it gets wrong with the tally that it gives."""

    regrades: tuple[int, ...]
    wrong: tuple[tuple[int, int], ...]


class AccountSearch:
    """No account has fewer faults than `at_least`. Those with the `fewest` seen are kept.

    A search that ran out of time can be run again, and keeps its bounds. In a `large_class`, an
    account that accepts an answer which only one sheet has is the less likely one.
    """

    def __init__(
        self, puzzle: Puzzle, settings: Settings, large_class: bool, seconds: float, budget: Budget
    ) -> None:
        self._sheets = sheets = Sheets(puzzle, True, budget)
        self._settings, self._seconds = settings, seconds
        self._lone = (sheets.support() == 1) & large_class
        self._keys: dict[Faults, Vector] = {}
        # For each account, where the keys seen with it differ.
        self._varying: dict[Faults, Vector] = {}
        self.fewest = sheets.count + sheets.length + 1
        self.at_least = 1
        self.finished = False
        self._crowded = self._repairs_skipped = False

    def __len__(self) -> int:
        return len(self._keys)

    @property
    def simplest(self) -> bool:
        return self.at_least == self.fewest

    @property
    def complete(self) -> bool:
        """Whether every simplest account is kept, and each has only a few keys."""
        return self.finished and not self._crowded

    @property
    def convincing(self) -> bool:
        return convincing(self._sheets, self.fewest)

    @property
    def regrades(self) -> bool:
        """Whether the likeliest account so far regrades a question."""
        return bool(self._keys and self._best(1)[0].regrades)

    def estimate(self, budget: Budget) -> None:
        budget.report("estimating the key")
        self._add(likely_key(self._sheets, budget))

    def add_secret(self, code: Code) -> None:
        self._add(self._sheets.key_of(code))

    def run(self, budget: Budget, enough: int, least_repair: int) -> None:
        """Prove the simplest accounts, and find them all or `enough` of them.

        No account without a regrade has fewer faults than `least_repair`.
        """
        self._deepen(
            self.fewest, least_repair, lambda: self.simplest and len(self) >= enough, budget
        )

    def rule_out(self, most: int, budget: Budget) -> None:
        """Prove that no account has at most `most` faults, or else find one."""
        self._deepen(most, 1, lambda: self.fewest <= most or self.at_least > most, budget)

    @property
    def fewest_if_unseen(self) -> int:
        """The faults, if each question credited to no one has an answer on no sheet instead."""
        accepted = self._sheets.accepted
        return self.fewest - max(
            sum(not accepted(grading) for grading in faults.regrades) for faults in self._keys
        )

    def accounts(self, most: int) -> list[Account]:
        """The likeliest first. Whether their keys are unique is left open."""
        sheets, puzzle = self._sheets, self._sheets.puzzle
        accounts = []
        for faults in self._best(most):
            changes = tuple(
                mismatch(puzzle, sheet, [Fraction(tally, sheets.scale)])
                for sheet, tally in faults.wrong
            )
            secret = puzzle.spell(sheets.code(self._keys[faults]))
            accounts.append(
                Account(tuple(map(self._regrade, faults.regrades)), changes, secret, None)
            )
        return accounts

    def likeliest_code(self) -> Code:
        return self._sheets.code(self._keys[self._best(1)[0]])

    def open_questions(self, budget: Budget) -> Iterator[int]:
        """The questions at which keys that fit the likeliest account differ, as they are found."""
        sheets = self._sheets
        faults = self._best(1)[0]
        key = self._keys[faults]
        plain = ~sheets.regraded[key]
        for question in np.flatnonzero(plain).tolist():
            if self._varying[faults][question] or len(sheets.symbols(key[question])) > 1:
                yield question
        if self.complete and (faults.regrades or not self._repairs_skipped):
            return
        usable = ~sheets.regraded & plain[sheets.question]
        usable[key] = True
        gradings = np.flatnonzero(usable)
        model = self._model(gradings, budget)
        same = [model.row(sheet)._replace(low=n, high=n) for sheet, n in faults.wrong]
        trusted = sorted(set(range(sheets.count)).difference(dict(faults.wrong)))
        while plain.any():
            other = blocking_row(tuple(np.searchsorted(gradings, key[plain]).tolist()))
            keys = self._solve(model, gradings, trusted, [*same, other], 1, budget)
            if not keys:
                return
            yield from np.flatnonzero(plain & (keys[0] != key)).tolist()
            plain &= keys[0] == key

    def _deepen(
        self, deepest: int, least_repair: int, done: Callable[[], bool], budget: Budget
    ) -> None:
        first_pass = min(ONE_PASS, self._sheets.count // SHEETS_PER_FAULT)
        while not self.finished and not done():
            most = self.at_least
            if self.convincing:
                most = min(self.fewest, deepest, max(first_pass, most + most // 3))
            self._crowded, self._repairs_skipped = False, least_repair > most
            budget.report(f"accounts with up to {most} faults")
            for _ in self._cover(most, budget):
                if self.fewest < most or done():
                    break
            else:
                self.finished = self.fewest == most
                self.at_least = min(self.fewest, most + 1)

    def _add(self, key: Vector) -> Faults:
        sheets = self._sheets
        tallies = sheets.tallies(key)
        wrong = np.flatnonzero(sheets.misses(tallies))
        scored = zip(wrong.tolist(), tallies[wrong].tolist(), strict=True)
        faults = Faults(tuple(key[sheets.regraded[key]].tolist()), tuple(scored))
        size = len(faults.regrades) + len(wrong)
        if size < self.fewest:
            self.fewest, self._keys, self._varying = size, {}, {}
        if size == self.fewest:
            differs = self._keys.setdefault(faults, key) != key
            self._varying[faults] = differs | self._varying.get(faults, False)
        return faults

    def _best(self, most: int) -> list[Faults]:
        sheets = self._sheets

        def rank(faults: Faults) -> tuple[object, ...]:
            moved = sum(max(sheets.low[at] - n, n - sheets.high[at]) for at, n in faults.wrong)
            return self._lone[self._keys[faults]].sum(), len(faults.regrades), moved, faults

        return sorted(self._keys, key=rank)[:most]

    def _regrade(self, grading: int) -> Regrade:
        accepted, alphabet = self._sheets.accepted(grading), self._sheets.puzzle.alphabet
        position = int(self._sheets.question[grading]) + 1
        if accepted == "all":
            return Regrade(position, accepted)
        return Regrade(position, tuple(sorted(alphabet[symbol] for symbol in accepted)))

    def _cover(self, most: int, budget: Budget) -> Iterator[None]:
        """Find the accounts with at most `most` faults, and pause after each question."""
        sheets = self._sheets
        margins, doubted = None, {}
        if self.convincing:
            best = self._best(1)[0]
            margins, doubted = Margins(sheets, self._keys[best]), dict(best.wrong)
        root = Branch((), (), (*doubted, *(at for at in range(sheets.count) if at not in doubted)))
        for regrades in range(self._repairs_skipped, min(most, sheets.length) + 1):
            whole = Case(regrades, most - regrades, (0, int(sheets.weight.sum())))
            for case in margins.cases(regrades, whole.wrong) if margins else [whole]:
                gradings = np.flatnonzero(~sheets.regraded | (regrades > 0))
                if margins:
                    gradings = margins.possible(case, ROUNDS, budget)
                choices = np.split(gradings, np.searchsorted(gradings, sheets.start[1:-1]))
                if prod(map(len, choices)) >= FEW:
                    yield from self._cover_case(case, gradings, root, doubted, budget)
                    continue
                for key in product(*choices):
                    self._add(np.array(key))
                    yield

    def _cover_case(
        self, case: Case, gradings: Vector, root: Branch, doubted: Iterable[int], budget: Budget
    ) -> Iterator[None]:
        sheets = self._sheets
        model = self._model(gradings, budget)
        regraded = np.flatnonzero(sheets.regraded[gradings]).tolist()
        bonus = sheets.bonus[gradings]
        rules = [
            Row(regraded, case.regrades, case.regrades),
            Row(np.flatnonzero(bonus).tolist(), *case.bonus, bonus[bonus > 0].tolist()),
        ]
        solve = partial(self._solve, model, gradings)

        def ask(trusted: Block, seconds: float) -> bool | None:
            try:
                keys = solve(trusted, rules, FEW, budget.within(seconds))
            except OutOfTime:
                budget.check()
                return None
            for key in keys[: 1 if len(keys) == FEW else FEW]:
                self._add(key)
            return len(keys) < FEW

        for loose in explore(root, lambda: case.wrong, ask, budget, self._seconds, set(doubted)):
            yield
            if loose is None:
                continue
            self._crowded = True
            # Many keys need not be many accounts: look for one that differs from the first.
            faults = self._add(solve(loose, rules, 1, budget)[0])
            others = [blocking_row(tuple(np.searchsorted(gradings, faults.regrades).tolist()))]
            for sheet, tally in faults.wrong:
                row = model.row(sheet)
                others += (
                    row._replace(low=0, high=tally - 1),
                    row._replace(low=tally + 1, high=2**31),
                )
            for other in others:
                yield
                for key in solve(loose, [*rules, other], 1, budget):
                    self._add(key)
            yield

    def _model(self, gradings: Vector, budget: Budget) -> Model:
        """A Model that is too large to build ends the search, as its deadline would."""
        # Each sheet is in about as many cells of a question as the square root of their number.
        if self._sheets.count * np.sqrt(len(gradings) * self._sheets.length) > MAX_GUESS_SYMBOLS:
            raise OutOfTime
        return self._sheets.model(gradings, budget)

    def _solve(
        self,
        model: Model,
        gradings: Vector,
        trusted: Sequence[int],
        rows: Sequence[Row],
        wanted: int,
        budget: Budget,
    ) -> list[Vector]:
        """Up to `wanted` keys that fit the trusted sheets and the rows."""
        question = model.keeping(sorted(trusted)).with_rows(rows)
        solutions = first_solutions(question, wanted, self._settings, budget)
        keys = [gradings[list(cells)] for cells in solutions]
        for key in keys[: 1 if len(keys) == FEW else FEW]:
            if self._sheets.misses(self._sheets.tallies(key))[list(trusted)].any():
                raise InternalError(f"{self._settings.backend} gave a key that does not fit")
        return keys
