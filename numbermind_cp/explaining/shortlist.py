"""The best repairs seen so far."""

from collections.abc import Iterable
from heapq import nsmallest
from typing import NamedTuple

from ..model.lowering import clue_rows
from ..puzzle import Code, Puzzle
from ..runtime.budget import Budget
from ..solving.subsets import Band


class NearMiss(NamedTuple):
    """A secret, the clues that it breaks, and the tallies that it gives those.

    `distance` is how far the tallies lie from the stated ones in all. `unique` says whether no
    other secret gives them, and is None while that is open.
    """

    distance: int
    clues: tuple[int, ...]
    tallies: tuple[Band, ...]
    code: Code
    unique: bool | None = None


class Shortlist:
    """Every secret is a repair: of the clues that it breaks. Those that break fewest are kept."""

    def __init__(self, puzzle: Puzzle) -> None:
        self._puzzle = puzzle
        self._repairs: dict[tuple[Band, ...], NearMiss] = {}
        self.fewest = len(puzzle.clues)

    def __len__(self) -> int:
        return len(self._repairs)

    def add(self, code: Code) -> tuple[Band, ...]:
        puzzle = self._puzzle
        clues = tuple(puzzle.broken_clues(code))
        if len(clues) > self.fewest:
            return ()
        if len(clues) < self.fewest:
            self.fewest, self._repairs = len(clues), {}
        scored = puzzle.tallies(code)
        rows = (row for clue in clues for row in clue_rows(puzzle, clue))
        tallies = tuple(Band(row, scored[row], scored[row]) for row in rows)
        found = NearMiss(distance(puzzle, tallies), clues, tallies, code)
        known = self._repairs.setdefault(tallies, found)
        if known.code != code:
            self._repairs[tallies] = found._replace(code=min(code, known.code), unique=False)
        return tallies

    def add_every(self, secrets: Iterable[Code], budget: Budget) -> None:
        """Add secrets that leave out no other secret with the same changes."""
        added = set()
        for code in secrets:
            budget.check()
            added.add(self.add(code))
        for tallies in added.intersection(self._repairs):
            if self._repairs[tallies].unique is None:
                self._repairs[tallies] = self._repairs[tallies]._replace(unique=True)

    def best(self, most: int) -> list[NearMiss]:
        """The smallest change first, and then by clue."""
        return nsmallest(most, self._repairs.values())

    def within(self, distance: int) -> int:
        """How many of the repairs move the tallies by no more than this in all."""
        return sum(repair.distance <= distance for repair in self._repairs.values())


def distance(puzzle: Puzzle, bands: Iterable[Band]) -> int:
    """The least that the tallies must move from the stated ones, to lie within the bands."""
    return sum(max(0, low - puzzle.high[row], puzzle.low[row] - high) for row, low, high in bands)
