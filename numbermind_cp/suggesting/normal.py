"""Judge a guess where the secrets can be neither listed nor drawn: take its reply as normal."""

import random
from collections.abc import Sequence
from itertools import product
from math import exp, log, sqrt
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..counting.estimate import Estimate
from ..model.model import Row
from ..model.reduction import Reduction
from ..puzzle import Code
from ..runtime.kernel import WORK_PER_MS
from ..strategies.game import Game
from ..strategies.scorer import reply_number
from .climb import MOVE_WORK, Move

Array = NDArray[Any]

# NumPy's overhead for weighing a list of moves.
CALL_WORK = WORK_PER_MS // 40
MOST_SYMBOLS_TRIED = 16
# Finely divided points give more replies than this, and neighbours are then taken together.
MOST_REPLIES = 5000


class NormalJudge:
    """The more the matches vary, the smaller the worst case. So the cost is minus their variance.

    Each cell has a line of `_table`: its chance, and then its overlap with the rows of the Model.
    The variance is that of independent positions, less the square of the guess's whole overlap,
    which is the part that the clues have taken away. `allowed` is any guess that keeps the rules.
    """

    def __init__(self, game: Game, reduction: Reduction, allowed: Code) -> None:
        self._game, self._allowed, self.work = game, allowed, 0
        estimate = Estimate(reduction.model, reduction.multiplicity, game.budget)
        chances = estimate.chances / np.asarray(reduction.multiplicity)
        live = np.column_stack([chances, chances[:, None] * estimate.pushes])
        # The last two lines are for a settled cell, and for one that is ruled out.
        self._table = np.vstack([live, np.zeros((2, live.shape[1]))])
        self._table[-2, 0] = 1
        self._lines = np.array(reduction.cell_map)
        self._lines[list(reduction.settled)] = -2
        self._chances = self._table[self._lines, 0]
        self._weights = game.puzzle.scoring.weights or [1] * game.puzzle.length
        self.symbols = list(map(self._worth_trying, range(game.puzzle.length)))
        self._sums = np.zeros(live.shape[1])

    def start(self, rng: random.Random) -> list[int]:
        if self._game.free:
            guess = [
                symbols[min(rng.choices(range(len(symbols)), k=3))] for symbols in self.symbols
            ]
        else:
            guess = list(map(ord, self._allowed))
        self._sums = self._parts([*enumerate(guess)]).sum(axis=0)
        return guess

    def costs(self, guess: list[int], moves: Sequence[Move]) -> list[float]:
        sums = self._sums + self._changes(guess, moves)
        self.work += CALL_WORK + len(moves) * (MOVE_WORK + 5 * len(self._sums))
        costs: list[float] = (np.square(sums[:, 1:]).sum(axis=1) - sums[:, 0]).tolist()
        return costs

    def make(self, guess: list[int], move: Move) -> None:
        self._sums += self._changes(guess, [move])[0]

    def replies(self, rows: Sequence[Row], log_count: float, step: range | None) -> dict[int, int]:
        """The estimated count, shared out over the rows' sums along a normal curve, to two digits.

        `step` has the sums that a single row can make, where those are known.
        """
        means, covariance = self._moments(rows)
        axes = []
        for mean, variance in zip(means, covariance.diagonal(), strict=True):
            reach = 4 * sqrt(variance) + 1
            low, high = (
                max(0, int(mean - reach)),
                min(self._game.puzzle.scoring.most, int(mean + reach)),
            )
            sums = range(low, high + 1, 1 + (high - low) // MOST_REPLIES)
            axes.append([total for total in sums if step is None or total in step])
        replies = [sums for sums in product(*axes) if sums[0] <= sums[-1]]
        offsets = np.array(replies) - means
        distances = (offsets @ np.linalg.inv(covariance) * offsets).sum(axis=1)
        heights = np.exp((distances.min() - distances) / 2)
        zeros = max(0, int(log_count / log(10)) - 8)
        unit, leading = 10**zeros, exp(log_count - zeros * log(10)) / heights.sum()
        scoring = self._game.puzzle.scoring
        return {
            reply_number(scoring, sums): max(1, int(float(f"{leading * height:.2g}"))) * unit
            for sums, height in zip(replies, heights, strict=True)
            if height > 1 / 1000
        }

    def _worth_trying(self, position: int) -> list[int]:
        """The likeliest symbols first. Where nothing links them, one for each line."""
        game = self._game
        allowed, cells = game.puzzle.allowed(position), game.model.group(position)
        if not game.free:
            return list(allowed)
        lines = self._lines[cells.start : cells.stop].tolist()
        by_line = dict(zip(lines, allowed, strict=True))
        likeliest = sorted(by_line, key=lambda line: -self._table[line, 0])
        return [by_line[line] for line in likeliest[: 1 if -2 in by_line else MOST_SYMBOLS_TRIED]]

    def _parts(self, pairs: Sequence[tuple[int, int]]) -> Array:
        """What each (position, symbol) adds to the independent variance, and to the overlap."""
        cells = [self._game.lowering.grid.cell(*pair) for pair in pairs]
        weights = np.array([self._weights[position] for position, _ in pairs], float)
        parts: Array = self._table[[-1 if c is None else self._lines[c] for c in cells]]
        parts[:, 0] *= (1 - parts[:, 0]) * weights
        parts *= weights[:, None]
        return parts

    def _changes(self, guess: list[int], moves: Sequence[Move]) -> Array:
        new = [pair for move in moves for pair in move.items()]
        parts = self._parts(new + [(position, guess[position]) for position, _ in new])
        changes = np.zeros((len(moves), parts.shape[1]))
        owners = [index for index, move in enumerate(moves) for _ in move]
        np.add.at(changes, owners, parts[: len(new)] - parts[len(new) :])
        return changes

    def _moments(self, rows: Sequence[Row]) -> tuple[Array, Array]:
        """The means of the rows' sums, and their covariance."""
        adds = np.zeros((len(rows), len(self._lines)))
        for index, row in enumerate(rows):
            adds[index, list(row.cells)] = row.coefficients or 1
        used = np.flatnonzero(adds.any(axis=0))
        expected = adds * self._chances
        by_group = np.add.reduceat(expected, self._game.model.group_start[:-1], axis=1)
        overlap = adds[:, used] @ self._table[self._lines[used], 1:]
        variances, axes = np.linalg.eigh(
            expected @ adds.T - by_group @ by_group.T - overlap @ overlap.T
        )
        return by_group.sum(axis=1), axes * np.maximum(variances, 0.01) @ axes.T
