"""Find the fewest counts that must change for a contradictory puzzle to have a secret.

If at most k clues are wrong, one of any k + 1 blocks of clues is right. So the search takes a
block at a time, and either trusts it or suspects that it holds a wrong clue. Once the trusted
clues leave only a few secrets, scoring those against every clue settles the whole branch.
"""

import math
from collections.abc import Iterable, Iterator
from itertools import permutations, product
from typing import NamedTuple

from ..runtime.budget import Budget
from .conflict import Conflict, likeliest_first
from .new_counts import FEW, list_new_counts
from .shortlist import Shortlist
from .subsets import Subsets

Block = tuple[int, ...]

# After this many questions, it pays to look for a better start.
PLAIN_QUESTIONS = 200
# Scoring every secret is the better start, if that compares no more guesses than this.
SCAN_LIMIT = 10_000_000


class _Branch(NamedTuple):
    """The secrets that fit `trusted`, and break a clue in each block of `suspects`."""

    trusted: Block
    suspects: tuple[Block, ...]
    undecided: Block
    asked: bool = False


class RepairSearch:
    """No repair changes fewer counts than `at_least`. `seconds` suits an easy question."""

    def __init__(self, subsets: Subsets, limit: int, budget: Budget, seconds: float) -> None:
        self.shortlist = Shortlist(subsets.puzzle, budget)
        self.at_least = 1
        self._subsets = subsets
        self._limit = limit
        self._budget = budget
        self._seconds = seconds
        self._questions = 0
        # Sets of clues whose removal leaves too many secrets to list.
        self._loose: set[Block] = set()

    def run(self) -> None:
        """Fill the shortlist with the best `limit` repairs, and one more if there is one."""
        puzzle = self._subsets.puzzle
        if puzzle.candidates is not None:
            return self._scan(puzzle.candidates)
        if not self._deepen((self._subsets.everything,), PLAIN_QUESTIONS):
            if (secrets := self._small_space()) is not None:
                return self._scan(secrets)
            if not puzzle.distinct:
                from .fit import robust_fit

                self.shortlist.add(robust_fit(puzzle, self._budget))
            self._deepen(self._disjoint_conflicts(), math.inf)
        loose = sorted(clues for clues in self._loose if len(clues) == self.shortlist.fewest)
        return list_new_counts(self._subsets, loose, self.shortlist, self._limit, self._budget)

    def _deepen(self, conflicts: tuple[Block, ...], questions: float) -> bool:
        """Allow more and more wrong clues. False if that takes too many questions."""
        rest = self._subsets.without(clue for conflict in conflicts for clue in conflict)
        while True:
            most = min(self.at_least + self.at_least // 4, self.shortlist.fewest)
            self._budget.report(f"repairs of up to {most} counts")
            for _ in self._explore(_Branch((), conflicts, tuple(rest)), most):
                if self._questions > questions:
                    return False
                if self._has_enough():
                    return True
            if len(self.shortlist) and self.shortlist.fewest <= most:
                self.at_least = self.shortlist.fewest
                return True
            self.at_least = most + 1

    def _has_enough(self) -> bool:
        """Whether the list is full of repairs that nothing can beat."""
        fewest = self.shortlist.fewest
        return fewest == self.at_least and self.shortlist.within(fewest) > self._limit

    def _explore(self, root: _Branch, most: int) -> Iterator[None]:
        """Cover every secret that breaks at most `most` clues, pausing after each question."""
        branches, hard = [root], []
        while branches:
            self._budget.check()
            trusted, suspects, undecided, asked = branches.pop()
            spare = min(most, self.shortlist.fewest) - len(suspects)
            if spare < 0:
                continue
            if spare == 0 and undecided:
                trusted, undecided, asked = trusted + undecided, (), False
            if not undecided and all(len(block) == 1 for block in suspects):
                if not self._settle(trusted, 4 * self._patience()):
                    hard.append(trusted)
            elif asked or not _all_listed(self._ask(trusted, self._patience())):
                branches += _split(_Branch(trusted, suspects, undecided), spare)
            yield
        for trusted in hard:
            self._settle(trusted, math.inf)
            yield

    def _settle(self, trusted: Block, seconds: float) -> bool:
        """Decide a branch that cannot be split, unless that takes too long."""
        secrets = self._ask(trusted, seconds)
        if secrets is not None and not _all_listed(secrets):
            self._loose.add(tuple(self._subsets.without(trusted)))
        return secrets is not None

    def _ask(self, trusted: Iterable[int], seconds: float) -> list[str] | None:
        self._questions += 1
        secrets = self._subsets.attempt(sorted(trusted), FEW, self._budget, seconds)
        if _all_listed(secrets):
            self.shortlist.add_every(secrets or ())
        elif secrets:
            self.shortlist.add(secrets[0])
        return secrets

    def _patience(self) -> float:
        """The time for a question that could be split instead. It grows as the search drags on."""
        return self._seconds + self._budget.elapsed() / 100

    def _disjoint_conflicts(self) -> tuple[Block, ...]:
        """Conflicts that share no clue. Each holds a wrong clue, so they bound the repair."""
        self._budget.report("disjoint conflicts")
        conflicts: list[Block] = []
        rest = list(self._subsets.everything)
        while not conflicts or self._ask(rest, self._patience()) == []:
            for repair in self.shortlist.best(1):
                rest = likeliest_first(self._subsets.puzzle, rest, repair.secret)
            conflict = Conflict(self._subsets, rest)
            conflict.shrink(self._budget, self._seconds / 4)
            conflicts.append(tuple(conflict.clues))
            self.at_least = max(self.at_least, len(conflicts))
            rest = sorted(set(rest).difference(conflict.clues))
        return tuple(conflicts)

    def _small_space(self) -> Iterable[str] | None:
        puzzle, alphabet = self._subsets.puzzle, self._subsets.puzzle.alphabet
        if puzzle.distinct:
            size = math.perm(len(alphabet), puzzle.length)
            secrets = map("".join, permutations(alphabet, puzzle.length))
        else:
            size = len(alphabet) ** puzzle.length
            secrets = map("".join, product(alphabet, repeat=puzzle.length))
        return secrets if size * len(puzzle.clues) <= SCAN_LIMIT else None

    def _scan(self, secrets: Iterable[str]) -> None:
        """Score every secret that there can be."""
        self._budget.report("repairs")
        subsets, fewest = self._subsets, self.shortlist.fewest
        best: list[str] = []
        for secret in secrets:
            self._budget.check()
            if subsets.puzzle.distinct and len(set(secret)) < len(secret):
                continue
            broken = len(subsets.broken(secret, subsets.everything, fewest + 1))
            if broken < fewest:
                fewest, best = broken, []
                self.shortlist.add(secret)
            if broken == fewest:
                best.append(secret)
        self.at_least = fewest
        self.shortlist.add_every(best)


def _all_listed(secrets: list[str] | None) -> bool:
    return secrets is not None and len(secrets) < FEW


def _split(branch: _Branch, spare: int) -> list[_Branch]:
    """Two branches that share out this one's secrets. `spare` more clues may be wrong."""
    trusted, suspects, undecided, _ = branch
    if undecided:
        size = -(-len(undecided) // (spare + 1))
        block, rest = undecided[:size], undecided[size:]
        return [
            _Branch(trusted, (*suspects, block), rest, asked=True),
            _Branch(trusted + block, suspects, rest),
        ]
    *others, largest = sorted(suspects, key=len)
    front, back = largest[: len(largest) // 2], largest[len(largest) // 2 :]
    return [
        _Branch(trusted + front, (*others, back), ()),
        _Branch(trusted, (*others, front), back, asked=True),
    ]
