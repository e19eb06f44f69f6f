"""Draw guesses uniformly from those with an allowed number of matches, by counting them."""

from bisect import bisect
from itertools import accumulate
from math import comb, perm
from random import Random
from typing import NamedTuple, Protocol

from ..puzzle import Code, Puzzle
from ..runtime.errors import InputError

# The default range leaves out, at each end, the rare counts that make up this share of guesses.
TAIL = 3, 40


class Dealt(NamedTuple):
    """A guess, what it tallies, and how many of its sampler's `total` guesses score like it."""

    guess: Code
    tallies: tuple[int, ...]
    ways: int


class Sampler(Protocol):
    """There are at most `space` secrets. `matches` is the range that the guesses keep to."""

    space: int
    total: int
    matches: tuple[int, int]

    def deal(self, zero_allowed: bool) -> Dealt | None:
        """A clue, or None if there is none. A zero is a clue that tallies nothing."""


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


def checked_range(matches: tuple[int, int], most: int) -> tuple[int, int]:
    low, high = matches
    if not 0 <= low <= high <= most:
        raise InputError(f"the range of matches must lie within 0-{most}, not {low}-{high}")
    return low, high


def countable(rules: Puzzle) -> bool:
    """Whether the rules are simple enough for a GuessSampler."""
    linked = rules.distinct_except or rules.uses or rules.pairing or rules.constraints
    return not (linked or rules.options or rules.candidates or rules.scoring.tallies_present)


def random_secret(rules: Puzzle, rng: Random) -> Code:
    symbols = list(map(chr, range(len(rules.alphabet))))
    if rules.distinct:
        return "".join(rng.sample(symbols, rules.length))
    return "".join(rng.choice(symbols) for _ in range(rules.length))


class GuessSampler:
    """Picks a count as often as uniform guesses score it, and then a guess with that count.

    That is the same as throwing away guesses out of range, but takes no longer for a rare count.
    """

    def __init__(
        self, rules: Puzzle, secret: Code, matches: tuple[int, int] | None, rng: Random
    ) -> None:
        length, symbols = rules.length, len(rules.alphabet)
        self._ways = ways = guesses_by_count(length, symbols, rules.distinct)
        self.space = self.total = sum(ways)
        self.matches = low, high = checked_range(matches or usual_range(ways), length)
        self._weights = rules.scoring.weights
        if symbols == 2 and 2 * low == 2 * high == length and not self._weights:
            raise InputError(f"the secret's opposite also scores {low} every time: widen --matches")
        self._secret = secret
        self._alphabet = alphabet = "".join(map(chr, range(symbols)))
        self._distinct = rules.distinct
        self._rng = rng
        self._others = {symbol: alphabet.replace(symbol, "") for symbol in alphabet}
        self._totals = list(accumulate(ways[low : high + 1]))

    def deal(self, zero_allowed: bool) -> Dealt | None:
        low = self.matches[0]
        skipped = 0 if zero_allowed or low else self._ways[0]
        if skipped == self._totals[-1]:
            return None
        count = low + bisect(self._totals, self._rng.randrange(skipped, self._totals[-1]))
        hits = set(self._rng.sample(range(len(self._secret)), count))
        guess = self._distinct_guess(hits) if self._distinct else self._guess(hits)
        tally = sum(map(self._weights.__getitem__, hits)) if self._weights else count
        return Dealt(guess, (tally,), self._ways[count])

    def _guess(self, hits: set[int]) -> Code:
        choice, others = self._rng.choice, self._others
        return "".join(
            [
                symbol if position in hits else choice(others[symbol])
                for position, symbol in enumerate(self._secret)
            ]
        )

    def _distinct_guess(self, hits: set[int]) -> Code:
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
