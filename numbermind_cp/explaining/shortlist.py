"""The best repairs seen so far."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from heapq import nsmallest

from ..puzzle import Puzzle
from ..runtime.budget import Budget
from ..solving.check import Mismatch, mismatches

Changes = tuple[Mismatch, ...]


@dataclass(frozen=True)
class Repair:
    """With these changes to the counts, `secret` fits.

    `unique` says whether it is then the only secret that fits, and is None if that stayed open.
    """

    secret: str
    changes: Changes
    unique: bool | None


class Shortlist:
    """Every secret is a repair: of the clues that it breaks. Those that break fewest are kept."""

    def __init__(self, puzzle: Puzzle, budget: Budget) -> None:
        self._puzzle = puzzle
        self._budget = budget
        self._repairs: dict[Changes, Repair] = {}
        self.fewest = len(puzzle.clues)

    def __len__(self) -> int:
        return len(self._repairs)

    def add(self, secret: str) -> Changes:
        self._budget.check()
        changes = mismatches(self._puzzle, secret)
        if len(changes) < self.fewest:
            self.fewest, self._repairs = len(changes), {}
        if len(changes) == self.fewest:
            known = self._repairs.setdefault(changes, Repair(secret, changes, None))
            if known.secret != secret:
                self._repairs[changes] = Repair(min(secret, known.secret), changes, False)
        return changes

    def add_every(self, secrets: Iterable[str]) -> None:
        """Add secrets that leave out no other secret with the same changes."""
        for changes in {self.add(secret) for secret in secrets}.intersection(self._repairs):
            if self._repairs[changes].unique is None:
                self._repairs[changes] = replace(self._repairs[changes], unique=True)

    def best(self, most: int) -> list[Repair]:
        """The smallest change first, and then by clue."""
        return nsmallest(most, self._repairs.values(), key=_rank)

    def within(self, distance: int) -> int:
        """How many of the repairs move the counts by no more than this in all."""
        return sum(_distance(changes) <= distance for changes in self._repairs)


def _distance(changes: Iterable[Mismatch]) -> int:
    return sum(abs(change.actual - change.stated) for change in changes)


def _rank(repair: Repair) -> tuple[int, list[tuple[int, int]]]:
    return _distance(repair.changes), [(change.clue, change.actual) for change in repair.changes]
