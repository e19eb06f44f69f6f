"""Draw guesses uniformly from those that score an allowed count."""

from bisect import bisect
from itertools import accumulate
from math import comb, perm
from random import Random

from ..puzzle import Clue

# The default range leaves out, at each end, the rare counts that make up this share of guesses.
TAIL = 3, 40


def guesses_by_count(length: int, symbols: int, distinct: bool) -> list[int]:
    """How many guesses score 0, 1, 2... matches. Under `distinct`, no guess repeats a symbol."""
    if not distinct:
        ways = [1]
        for misses in range(1, length + 1):
            ways.append(ways[-1] * (length - misses + 1) * (symbols - 1) // misses)
        return ways[::-1]
    spare = symbols - length
    all_missing = [
        sum(
            (-1) ** hits * comb(size, hits) * perm(spare + size - hits, size - hits)
            for hits in range(size + 1)
        )
        for size in range(length + 1)
    ]
    return [comb(length, count) * all_missing[length - count] for count in range(length + 1)]


def usual_range(ways: list[int]) -> tuple[int, int]:
    """The counts that guesses commonly score: 0 to 3 at 16 digits.

    The secret itself is no guess, except in the few tiny puzzles that cannot do without it.
    """
    length, total = len(ways) - 1, sum(ways)
    tail = total * TAIL[0] // TAIL[1]
    low = bisect(list(accumulate(ways)), tail)
    high = length - bisect(list(accumulate(reversed(ways))), tail)
    if length == 1 or total == 6:
        return 0, length
    return low, min(max(high, 1), length - 1)


class GuessSampler:
    """Picks a count as often as uniform guesses score it, and then a guess with that count.

    That is the same as throwing away guesses out of range, but takes no longer for a rare count.
    """

    def __init__(
        self, secret: str, alphabet: str, distinct: bool, ways: dict[int, int], rng: Random
    ) -> None:
        self.ways = ways
        self._secret = secret
        self._alphabet = alphabet
        self._distinct = distinct
        self._rng = rng
        self._others = {symbol: alphabet.replace(symbol, "") for symbol in alphabet}
        self._counts = sorted(ways)
        self._totals = list(accumulate(ways[count] for count in self._counts))

    def deal(self, zero_allowed: bool) -> Clue | None:
        """A clue, or None if only a count of 0 is possible and that is not allowed."""
        skipped = 0 if zero_allowed else self.ways.get(0, 0)
        if skipped == self._totals[-1]:
            return None
        count = self._counts[bisect(self._totals, self._rng.randrange(skipped, self._totals[-1]))]
        hits = set(self._rng.sample(range(len(self._secret)), count))
        return Clue(self._distinct_guess(hits) if self._distinct else self._guess(hits), count)

    def _guess(self, hits: set[int]) -> str:
        choice, others = self._rng.choice, self._others
        return "".join(
            [
                symbol if position in hits else choice(others[symbol])
                for position, symbol in enumerate(self._secret)
            ]
        )

    def _distinct_guess(self, hits: set[int]) -> str:
        misses = [symbol for position, symbol in enumerate(self._secret) if position not in hits]
        free = misses + [symbol for symbol in self._alphabet if symbol not in self._secret]
        # At least a third of all arrangements match nowhere.
        while True:
            wrong = self._rng.sample(free, len(misses))
            if all(map(str.__ne__, wrong, misses)):
                return "".join(
                    symbol if position in hits else wrong.pop(0)
                    for position, symbol in enumerate(self._secret)
                )
