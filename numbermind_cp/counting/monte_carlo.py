"""Estimate a count and its odds, with standard errors, from independent runs of the beam.

The count is the mean of the runs' counts. A chance is the ratio of two such means, and its error
comes from the delta method.
"""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from math import inf, log, sqrt
from typing import NamedTuple

import numpy as np

from ..model.model import Assignment
from ..runtime.budget import Budget
from ..runtime.kernel import compiled
from ..runtime.settings import Settings
from .beam import LARGEST_NEED, Beam, Run
from .component import Component, Goal
from .estimate import Floats
from .layers import layers_of
from .route import Route

# Runs are judged a batch at a time, so the number of threads does not change the result.
BATCH = 8
FEWEST_RUNS = 24
FIRST_WIDTH = 6000
LEAST_WORK_PER_STATE = 20
# A beam keeps 16 bytes for each of its edges.
MOST_EDGES = 8_000_000
# Where the runs' counts differ by more than this share of their mean, the beam is too narrow.
MOST_SCATTER = 0.15
# Sampling stops at these standard errors: of any chance or, for a count alone, as a share of it.
WANTED_ERROR = 0.009
WANTED_COUNT_ERROR = 0.02
# An estimate that cannot be brought within this many times the wanted error is not worth its time.
USEFUL_EXCESS = 4
# Past these, too few runs reach a solution, or too few of their first moves survive.
MOST_ROWS = 40
MOST_POSITIONS = 200


class Sample(NamedTuple):
    """`count_error` is a share of the count. `chance_error` is the largest for any one symbol."""

    log_count: float
    count_error: float
    chances: Floats
    chance_error: float


def suits_beam(component: Component, work: float) -> bool:
    model, positions = component.model, sum(component.model.copies)
    least_work = FEWEST_RUNS * FIRST_WIDTH * positions * LEAST_WORK_PER_STATE
    small = model.rows <= MOST_ROWS and positions <= MOST_POSITIONS and least_work <= work
    return small and 0 < max(model.high, default=0) < LARGEST_NEED


class MonteCarlo:
    """`solutions` is a proved lower bound, and `example` is a solution. May raise TooLarge."""

    def __init__(
        self,
        component: Component,
        multipliers: Sequence[float],
        settings: Settings,
        budget: Budget,
    ) -> None:
        self._component = component
        self._settings = settings
        self._budget = budget
        self._route = Route(*layers_of(component, budget), multipliers)
        # The cell of each move. Those of slack get one past the last.
        cells = component.model.cells
        self._cells = [
            cells if layer.first is None else layer.first + move
            for layer in self._route.layers
            for move in range(len(layer.columns))
        ]
        self.solutions = 0
        self.example: Assignment | None = None

    def samples(self, goal: Goal, work: float) -> Iterator[Sample]:
        """Ever better estimates, until the error is as wanted or the work is done."""
        width, runs = FIRST_WIDTH, list[Run | None]()
        beams = self._beams(width)
        with ThreadPoolExecutor(len(beams)) as pool:
            while work > 0:
                before = sum(beam.work for beam in beams)
                runs += self._batch(pool, beams, width + len(runs))
                each = (sum(beam.work for beam in beams) - before) / BATCH
                work -= each * BATCH
                sample = self._sample(runs)
                scatter = sample.count_error * sqrt(len(runs)) if sample else inf
                if len(runs) == BATCH and scatter > MOST_SCATTER and self._can_widen(width):
                    if 4 * each * FEWEST_RUNS <= work:
                        width, runs = 4 * width, []
                        beams = self._beams(width)
                        continue
                if sample is None:
                    return
                excess = sample.chance_error / WANTED_ERROR
                if goal == "total":
                    excess = sample.count_error / WANTED_COUNT_ERROR
                self._budget.report("estimating", 1 / max(1, excess) ** 2)
                if excess * sqrt(len(runs) / (len(runs) + max(0, work) / each)) > USEFUL_EXCESS:
                    return
                if len(runs) >= FEWEST_RUNS:
                    yield sample
                    if excess <= 1:
                        return

    def _can_widen(self, width: int) -> bool:
        return 4 * width * len(self._route.layers) <= MOST_EDGES

    def _beams(self, width: int) -> list[Beam]:
        # Uncompiled kernels hold the GIL.
        threads = min(BATCH, self._settings.threads()) if compiled() else 1
        return [Beam(self._route.course, width, self._budget.check) for _ in range(threads)]

    def _batch(self, pool: ThreadPoolExecutor, beams: list[Beam], first: int) -> list[Run | None]:
        seeds = [(abs(self._settings.seed) << 32) + first + run for run in range(BATCH)]
        runs: list[Run | None] = []
        for start in range(0, BATCH, len(beams)):
            runs += pool.map(Beam.run, beams, seeds[start:])
        for run in filter(None, runs):
            self.solutions = max(self.solutions, run.solutions)
            cells = map(self._cells.__getitem__, run.example)
            self.example = tuple(sorted(c for c in cells if c < self._component.model.cells))
        return runs

    def _sample(self, runs: Sequence[Run | None]) -> Sample | None:
        """None unless most runs reached a solution, since their scatter then says too little."""
        found = [run for run in runs if run]
        if 4 * len(found) < 3 * len(runs):
            return None
        model = self._component.model
        top = max(run.log_chance for run in found)
        counts = np.exp([run.log_chance - top if run else -inf for run in runs])
        counts /= (mean := counts.mean())
        shares = np.zeros((len(runs), model.cells))
        for share, run in zip(shares, runs, strict=True):
            if run:
                share += np.bincount(self._cells, run.marginals)[: model.cells]
        shares /= model.cell_copies()
        chances = counts @ shares / len(runs)
        misses = counts[:, None] * (shares - chances) / self._component.multiplicity
        pairs = len(runs) * (len(runs) - 1)
        return Sample(
            self._route.log_scale + top + log(mean),
            sqrt(np.square(counts - 1).sum() / pairs),
            chances,
            sqrt(np.square(misses).sum(axis=0).max() / pairs),
        )
