"""Find a good guess by changing one position at a time, where there are too many to try all."""

from collections.abc import Iterator, Sequence
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from ..counting.estimate import Estimate
from ..model.reduction import Reduction
from ..runtime.budget import Budget

Array = NDArray[Any]

# NumPy's overhead for one position, in the elements that it could have processed instead.
STEP_WORK = 10_000
MOST_SWEEPS = 20


class Judge(Protocol):
    """Each position's symbol adds a vector to a sum, and the cost of a guess is read from that."""

    length: int
    symbols: int

    def parts(self, positions: Array, symbols: Array) -> Array: ...
    def costs(self, sums: Array) -> Array: ...
    def start(self, rng: np.random.Generator) -> Array: ...


class ListJudge:
    """The sum is each secret's matches. The cost is the worst case, then how uneven the rest is."""

    def __init__(self, secrets: Sequence[str], symbols: int) -> None:
        self.length, self.symbols = len(secrets[0]), symbols
        flat = np.frombuffer("".join(secrets).encode("latin-1"), np.uint8)
        self._columns = np.ascontiguousarray(flat.reshape(len(secrets), -1).T)

    def parts(self, positions: Array, symbols: Array) -> Array:
        matches: Array = self._columns[positions] == symbols.astype(np.uint8)[:, None]
        return matches.astype(np.int16)

    def costs(self, sums: Array) -> Array:
        least = sums.min()
        width = int(sums.max() - least) + 1
        slots = sums + (np.arange(len(sums)) * width - least)[:, None]
        left = np.bincount(slots.ravel(), minlength=width * len(sums)).reshape(-1, width)
        costs: Array = left.max(axis=1) + np.square(left / sums.shape[1]).sum(axis=1)
        return costs

    def start(self, rng: np.random.Generator) -> Array:
        return self._columns[:, rng.integers(self._columns.shape[1])].astype(np.intp)


class VarianceJudge:
    """Takes the matches as normal, so the more they vary, the smaller the worst case.

    The sum is the mean, the variance if positions were independent, and the guess's overlap with
    the clues, whose square is the part of that variance which the clues have taken away.
    """

    def __init__(self, reduction: Reduction, budget: Budget) -> None:
        self.length, self.symbols = reduction.original.groups, len(reduction.original.group(0))
        cells = reduction.model.cells
        self.estimate = Estimate(reduction.model, reduction.multiplicity, budget)
        chance = self.estimate.chances[:cells] / np.asarray(reduction.multiplicity)
        overlap = chance[:, None] * self.estimate.pushes[:cells]
        live = np.column_stack([chance, chance * (1 - chance), overlap])
        # The last two lines are for a settled cell, and for one that is ruled out.
        self._table = np.vstack([live, np.zeros((2, live.shape[1]))])
        self._table[-2, 0] = 1
        lines = np.array(reduction.cell_map)
        lines[list(reduction.settled)] = -2
        self._lines = lines.reshape(self.length, self.symbols)

    def parts(self, positions: Array, symbols: Array) -> Array:
        parts: Array = self._table[self._lines[positions, symbols]]
        return parts

    def costs(self, sums: Array) -> Array:
        costs: Array = np.square(sums[:, 2:]).sum(axis=1) - sums[:, 1]
        return costs

    def start(self, rng: np.random.Generator) -> Array:
        chances = self._table[self._lines, 0]
        start: Array = (chances * rng.random(chances.shape)).argmax(axis=1)
        return start

    def moments(self, guess: str) -> tuple[float, float]:
        """The mean and the variance of a guess's matches."""
        sums = self.parts(np.arange(self.length), np.array([*map(ord, guess)])).sum(axis=0)
        return float(sums[0]), max(0.01, -float(self.costs(sums[None])[0]))


def climb(judge: Judge, distinct: bool, seed: int, work: int, budget: Budget) -> Iterator[str]:
    """Climb from random starts for about this much work, and yield each new best guess."""
    rng, least = np.random.default_rng(abs(seed)), np.inf
    while True:
        guess = judge.start(rng)
        if distinct:
            guess = _without_repeats(guess, judge.symbols)
        sums = judge.parts(np.arange(judge.length), guess).sum(axis=0)
        for _ in range(MOST_SWEEPS):
            changed = False
            for position in rng.permutation(judge.length):
                budget.check()
                changed |= _improve(judge, guess, sums, position, distinct)
            work -= judge.length * (STEP_WORK + judge.symbols * len(sums))
            if not changed or work <= 0:
                break
        cost = judge.costs(sums[None])[0]
        if cost < least:
            least = cost
            yield "".join(map(chr, guess))
        if work <= 0:
            return


def _improve(judge: Judge, guess: Array, sums: Array, position: int, distinct: bool) -> bool:
    """Give a position its best symbol, in place. With `distinct`, a symbol in use is swapped."""
    symbols, held = np.arange(judge.symbols), guess[position]
    parts = judge.parts(np.full(judge.symbols, position), symbols)
    options = parts + (sums - parts[held]).astype(parts.dtype)
    if distinct:
        others = np.flatnonzero(guess != held)
        given = judge.parts(others, np.full(len(others), held))
        options[guess[others]] += given - judge.parts(others, guess[others])
    costs = judge.costs(options)
    best = costs.argmin()
    if costs[best] > costs[held] - 1e-9:
        return False
    if distinct:
        guess[guess == best] = held
    guess[position], sums[:] = best, options[best]
    return True


def _without_repeats(guess: Array, symbols: int) -> Array:
    repeats = np.setdiff1d(np.arange(len(guess)), np.unique(guess, return_index=True)[1])
    guess[repeats] = np.setdiff1d(np.arange(symbols), guess)[: len(repeats)]
    return guess
