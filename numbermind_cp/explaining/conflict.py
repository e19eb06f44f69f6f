"""Shrink a set of clues that cannot all hold, until each of them is needed."""

from collections.abc import Iterable, Sequence

from ..puzzle import Code, Puzzle
from ..puzzle.matches import match_tallies
from ..runtime.budget import Budget
from ..solving.subsets import Subsets


class Conflict:
    """`clues` is proved contradictory at every moment. Its last clues are the first to go.

    A witness is a secret that breaks few of the clues, and so answers questions for free.
    """

    def __init__(
        self, subsets: Subsets, clues: Sequence[int], witnesses: Iterable[Code] = ()
    ) -> None:
        self.clues = list(clues)
        self.witnesses = {code: set(subsets.puzzle.broken_clues(code)) for code in witnesses}
        self._subsets = subsets
        self._needed: set[int] = set()

    @property
    def minimal(self) -> bool:
        return self._needed.issuperset(self.clues)

    def minimise(self, budget: Budget, seconds: float) -> None:
        """Easy questions go first, so one that is too hard cannot hold up the rest."""
        while not self.minimal:
            self.shrink(budget, seconds)
            seconds *= 4

    def shrink(self, budget: Budget, seconds: float) -> None:
        """One pass, which gives each question `seconds`."""
        size = 2
        while size < len(self.clues) and not self._needed:
            self._narrow_to(self.clues[:size], budget, seconds)
            size *= 2
        untried = [clue for clue in self.clues if clue not in self._needed]
        size = 1
        while untried:
            dropped = set(untried[-size:])
            rest = [clue for clue in self.clues if clue not in dropped]
            gone = self._narrow_to(rest, budget, seconds)
            if gone is False and len(dropped) == 1:
                self._needed |= dropped
            if gone or len(dropped) == 1:
                del untried[-size:]
            size = 2 * size if gone else max(1, len(dropped) // 2)

    def _narrow_to(self, rest: list[int], budget: Budget, seconds: float) -> bool | None:
        """Whether `rest` is a conflict too, and so takes over; None if that stays open."""
        if any(broken.isdisjoint(rest) for broken in self.witnesses.values()):
            return False
        secrets = self._subsets.attempt(rest, 1, budget, seconds)
        if secrets is None:
            return None
        for code in secrets:
            self.witnesses[code] = set(self._subsets.puzzle.broken_clues(code))
        if not secrets:
            self.clues = rest
        return not secrets


def likeliest_first(puzzle: Puzzle, clues: Sequence[int], near_miss: Code) -> list[int]:
    """An order that leads to a small conflict.

    First comes the clue that `near_miss` gets most wrong, and then those that leave it the least
    room: two counts differ by no more than their guesses do, and add up to no more than the
    length plus the positions that the guesses share. Clues that are doubtful too come last.
    """
    misses = [0] * len(puzzle.clues)
    for row, tally in enumerate(puzzle.tallies(near_miss)):
        misses[row % len(misses)] += max(0, puzzle.low[row] - tally, tally - puzzle.high[row])
    suspect = max(clues, key=misses.__getitem__)
    guess, count = puzzle.guess(suspect), puzzle.low[suspect]

    def rank(clue: int) -> tuple[bool, bool, int]:
        shared = match_tallies(puzzle.guess(clue), guess, puzzle.scoring.weights)[0]
        other = puzzle.low[clue]
        room = puzzle.scoring.most - max(shared + abs(count - other), count + other - shared)
        return clue != suspect, room >= 0 and misses[clue] > 0, room

    return sorted(clues, key=rank)
