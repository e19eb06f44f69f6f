"""Find the fewest scores that must change for a contradictory puzzle to have a secret."""

import math
from collections.abc import Iterable, Sequence
from itertools import permutations, product

from ..puzzle import Code, Puzzle
from ..runtime.budget import Budget
from ..solving.subsets import Subsets
from .blocks import FEW, Block, Branch, explore, patience
from .conflict import Conflict, likeliest_first
from .new_counts import list_new_counts
from .shortlist import Shortlist

# After this many questions, it pays to look for a better start.
PLAIN_QUESTIONS = 200
# Scoring every secret is the better start, if that compares no more guesses than this.
SCAN_LIMIT = 4_000_000


class RepairSearch:
    """No repair changes fewer scores than `at_least`. `seconds` suits an easy question.

    A search that ran out of time can be run again, and keeps its bounds.
    """

    def __init__(self, subsets: Subsets, limit: int, seconds: float) -> None:
        self.subsets = subsets
        self.shortlist = Shortlist(subsets.puzzle)
        self.at_least = 1
        self.finished = False
        self._limit = limit
        self._seconds = seconds
        self._questions = 0
        # Sets of clues whose removal leaves too many secrets to list.
        self._loose: set[Block] = set()

    def run(self, budget: Budget, estimate_first: bool = False) -> None:
        """Fill the shortlist with the best `limit` repairs, and one more if there is one."""
        self._budget = budget
        if not self.finished:
            self._search(estimate_first)
        self.finished = True

    def _search(self, estimate_first: bool) -> None:
        puzzle = self.subsets.puzzle
        if puzzle.candidates is not None:
            return self._scan(puzzle.candidate_codes)
        if estimate_first and self._estimate():
            return None
        if not self._deepen((self.subsets.everything,), PLAIN_QUESTIONS):
            if (secrets := _small_space(puzzle)) is not None:
                return self._scan(secrets)
            if not estimate_first and self._estimate():
                return None
            self._deepen(self._disjoint_conflicts(), math.inf)
        loose = sorted(clues for clues in self._loose if len(clues) == self.shortlist.fewest)
        return list_new_counts(self.subsets, loose, self.shortlist, self._limit, self._budget)

    def _estimate(self) -> bool:
        """Start from a secret that breaks few clues. True if that led to every best repair."""
        puzzle, budget = self.subsets.puzzle, self._budget
        if not counts_only_matches(puzzle):
            return False
        from .nearby import Nearby

        nearby = Nearby(puzzle, budget)
        code = nearby.likely_secret(budget)
        if any(puzzle.broken_rules(code)):
            return False
        self.shortlist.add(code)
        secrets = nearby.secrets(code, self.shortlist.fewest, budget)
        if secrets is not None:
            self._scan(secrets)
        return secrets is not None

    def _deepen(self, conflicts: tuple[Block, ...], questions: float) -> bool:
        """Allow more and more wrong clues. False if that takes too many questions."""
        rest = self.subsets.without(clue for conflict in conflicts for clue in conflict)
        root = Branch((), conflicts, tuple(rest))
        while True:
            self._budget.report(f"repairs of up to {self._most()} scores")
            for loose in explore(root, self._most, self._ask, self._budget, self._seconds):
                if loose is not None:
                    self._loose.add(tuple(self.subsets.without(loose)))
                if self._questions > questions:
                    return False
                if self._has_enough():
                    return True
            if len(self.shortlist) and self.shortlist.fewest <= self._most():
                self.at_least = self.shortlist.fewest
                return True
            self.at_least = self._most() + 1

    def _most(self) -> int:
        return min(self.at_least + self.at_least // 4, self.shortlist.fewest)

    def _has_enough(self) -> bool:
        """Whether the list is full of repairs that nothing can beat."""
        fewest = self.shortlist.fewest
        return fewest == self.at_least and self.shortlist.within(fewest) > self._limit

    def _ask(self, trusted: Sequence[int], seconds: float) -> bool | None:
        secrets = self._secrets(trusted, seconds)
        return None if secrets is None else len(secrets) < FEW

    def _secrets(self, trusted: Sequence[int], seconds: float) -> list[Code] | None:
        self._questions += 1
        secrets = self.subsets.attempt(sorted(trusted), FEW, self._budget, seconds)
        if secrets and len(secrets) < FEW:
            self.shortlist.add_every(secrets, self._budget)
        elif secrets:
            self.shortlist.add(secrets[0])
        return secrets

    def _disjoint_conflicts(self) -> tuple[Block, ...]:
        """Conflicts that share no clue. Each holds a wrong clue, so they bound the repair."""
        self._budget.report("disjoint conflicts")
        conflicts: list[Block] = []
        rest = list(self.subsets.everything)
        while not conflicts or self._secrets(rest, patience(self._seconds, self._budget)) == []:
            for near_miss in self.shortlist.best(1):
                rest = likeliest_first(self.subsets.puzzle, rest, near_miss.code)
            conflict = Conflict(self.subsets, rest)
            conflict.shrink(self._budget, self._seconds / 4)
            conflicts.append(tuple(conflict.clues))
            self.at_least = max(self.at_least, len(conflicts))
            rest = sorted(set(rest).difference(conflict.clues))
        return tuple(conflicts)

    def _scan(self, secrets: Iterable[Code]) -> None:
        """Score secrets among which every best one is."""
        self._budget.report("repairs")
        puzzle, fewest = self.subsets.puzzle, self.shortlist.fewest
        best: list[Code] = []
        for code in secrets:
            self._budget.check()
            broken = len(puzzle.broken_clues(code))
            if broken > fewest or any(puzzle.broken_rules(code)):
                continue
            if broken < fewest:
                fewest, best = broken, []
                self.shortlist.add(code)
            best.append(code)
        self.at_least = fewest
        self.shortlist.add_every(best, self._budget)


def counts_only_matches(puzzle: Puzzle) -> bool:
    """Whether each clue is a sheet: one symbol a position, and one score for its matches."""
    return not puzzle.scoring.tallies_present and not puzzle.surplus


def _small_space(puzzle: Puzzle) -> Iterable[Code] | None:
    """Every secret that the rules may allow, if they are few."""
    choices = [list(map(chr, puzzle.allowed(at))) for at in range(puzzle.length)]
    size = math.prod(map(len, choices))
    secrets: Iterable[Iterable[str]] = product(*choices)
    if puzzle.no_repeats and not puzzle.choices and puzzle.known_symbols == len(choices[0]):
        size, secrets = (
            math.perm(len(choices[0]), puzzle.length),
            permutations(choices[0], puzzle.length),
        )
    return map("".join, secrets) if size * len(puzzle.clues) <= SCAN_LIMIT else None
