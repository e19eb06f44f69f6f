"""Estimate counts and odds by the saddle-point method.

Give each row a multiplier, so that positions drawn independently meet every target on average.
The count is then about exp(entropy) times the normal density of the row sums at their mean. That
density also corrects the chances: a cell that pushes the sums far, measured against their
covariance, is rarer among exact solutions than among the independent draws.

A row with a range is an equation with a slack, which is drawn like one more position.
"""

from collections.abc import Sequence
from math import exp, expm1, lgamma, log, pi
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..model.model import Model
from ..model.parity import rank_mod_2
from ..runtime.budget import Budget

Floats = NDArray[np.float64]

# Past these sizes, of cells by rows and of products with that matrix, rows count as independent.
MOST_ENTRIES = 5_000_000
MOST_PRODUCTS = 400_000_000
FITTING_WORK = 30_000_000
TOLERANCE = 1e-3
# The variance at which the normal density reaches 1, as it should for a sum that cannot vary.
RIDGE = 1 / (2 * pi)


class Slack(NamedTuple):
    mean: float
    variance: float
    entropy: float


class Estimate:
    """`chances` holds each cell's share of the solutions. Logarithms are natural.

    `pushes` holds, for each cell, how far it moves the row sums, in standard deviations.
    Drawn independently, a cell's chance goes with multiplicity * exp(`multipliers` . column).
    """

    def __init__(self, model: Model, multiplicity: Sequence[int], budget: Budget) -> None:
        self._model = model
        self._budget = budget
        self._starts = np.asarray(model.group_start)[:-1]
        self._group = np.repeat(np.arange(model.groups), np.diff(model.group_start))
        self._copies = np.asarray(model.copies, float)[self._group]
        self._cells = np.asarray(model.row_cells, np.intp)
        self._widths = [*map(int.__sub__, model.high, model.low)]
        self._multipliers = [0.0] * model.rows
        ways = np.asarray(multiplicity, float)
        self.chances = self._normal(ways)
        self.pushes: Floats = np.zeros((model.cells, 0))
        variances = self._fit()
        self.multipliers = self._multipliers[:]
        slacks = [*map(_slack, self.multipliers, self._widths)]
        entropy = self._copies @ (self.chances * np.log(ways / self.chances))
        entropy += sum(slack.entropy for slack in slacks)
        entries = model.cells * model.rows
        if entries <= MOST_ENTRIES and entries * model.rows <= MOST_PRODUCTS:
            variances = self._whiten([slack.variance for slack in slacks])
            entropy += log(2) * self._parities(variances)
            self.chances = self._normal(self.chances * self._correction())
            self._fit()
        self.log_count = max(0.0, float(entropy - np.log1p(variances / RIDGE).sum() / 2))
        typical = self.log_count - self._log_class_size(ways)
        self.log_classes = max(0.0, typical + self._log_untypical())

    def _normal(self, masses: Floats) -> Floats:
        totals = np.add.reduceat(masses, self._starts)
        chances: Floats = np.maximum(masses / totals[self._group], 1e-30)
        return chances

    def _fit(self) -> Floats:
        """Rescale each row's cells in turn towards its target; returns the rows' variances."""
        model = self._model
        variances = np.zeros(model.rows)
        sweep_work = len(model.row_cells) + 1000 * model.rows + 1
        for _ in range(min(300, max(3, FITTING_WORK // sweep_work))):
            worst = 0.0
            for first in range(0, model.rows, 16):
                totals = np.ones(model.groups)
                for row in range(first, min(model.rows, first + 16)):
                    miss, variances[row] = self._rescale(row, totals)
                    worst = max(worst, abs(miss))
                self.chances = self._normal(self.chances)
                self._budget.check()
            if worst < TOLERANCE:
                break
        return variances

    def _rescale(self, row: int, totals: Floats) -> tuple[float, float]:
        """One Newton step on a row's multiplier. `totals` keeps the sum of each group's masses."""
        model = self._model
        entries = slice(model.row_start[row], model.row_start[row + 1])
        cells = self._cells[entries]
        groups, masses, copies = self._group[cells], self.chances[cells], self._copies[cells]
        values, largest = 1.0, 1.0
        if model.coefficients is not None:
            values = np.asarray(model.coefficients[entries], float)  # type: ignore[assignment]
            largest = float(np.max(values, initial=1))
        adds = values * np.minimum(1, masses / totals[groups])
        slack = _slack(self._multipliers[row], self._widths[row])
        miss = model.high[row] - copies @ adds - slack.mean
        group_means = np.bincount(groups, adds)[groups]
        variance = max(0.0, copies @ (adds * (values - group_means))) + slack.variance
        step = min(1, max(-1, largest * miss / (variance + 1e-3))) / largest
        self._multipliers[row] += step
        change = masses * np.expm1(step * values)
        self.chances[cells] += change
        totals += np.bincount(groups, change, len(totals))
        return miss / largest, variance

    def _whiten(self, slack_variances: list[float]) -> Floats:
        """Find `pushes`; returns the variances of the row sums along their principal axes."""
        model = self._model
        adds = np.zeros((model.cells, model.rows))
        rows = np.repeat(np.arange(model.rows), np.diff(model.row_start))
        adds[self._cells, rows] = 1 if model.coefficients is None else model.coefficients
        adds -= np.add.reduceat(adds * self.chances[:, None], self._starts)[self._group]
        self._budget.check()
        covariance = adds.T * (self._copies * self.chances) @ adds + np.diag(slack_variances)
        variances, axes = np.linalg.eigh(covariance)
        variances = np.maximum(variances, 0)
        self._budget.check()
        self.pushes = adds @ (axes / np.sqrt(variances + RIDGE))
        return variances

    def _parities(self, variances: Floats) -> int:
        """Each rank that the equations lose mod 2 is a parity that holds by itself."""
        model = self._model
        rank = int(np.sum(variances > 1e-9)) - sum(map(bool, self._widths))
        return max(0, rank - rank_mod_2(model, self._budget.check, model.rows))

    def _correction(self) -> Floats:
        distances = np.square(self.pushes).sum(axis=1)
        distances -= np.minimum.reduceat(distances, self._starts)[self._group]
        factors: Floats = np.exp(-np.minimum(distances, 100) / 2)
        return factors

    def _log_class_size(self, ways: Floats) -> float:
        taken = self._copies * self.chances
        merged = self._copies > 1
        orders = _log_factorials(self._model.copies) - _log_factorials(taken[merged].tolist())
        return float(taken @ np.log(ways)) + orders

    def _log_untypical(self) -> float:
        """Lopsided classes of merged positions hold few secrets, but listing visits them all."""
        model, sizes = self._model, np.diff(self._model.group_start)[self._group]
        variances = (self._copies - 1) * self.chances * (1 - self.chances)
        free = max(0.0, 1 - model.rows / max(1, model.cells - model.groups))
        return free * float(np.log1p(0.8 * variances) @ (1 - 1 / sizes)) / 2


def _slack(multiplier: float, width: int) -> Slack:
    """The geometric distribution on 0 to `width`, with chances that go with exp(multiplier * s)."""
    values, rate = width + 1, abs(multiplier)
    if not width or rate * values < 1e-3:
        variance = (values**2 - 1) / 12
        return Slack(width / 2 + multiplier * variance, variance, log(values))
    one, whole = -expm1(-rate), -expm1(-rate * values)
    mean = exp(-rate) / one - values * exp(-rate * values) / whole
    variance = exp(-rate) / one**2 - values**2 * exp(-rate * values) / whole**2
    return Slack(mean if multiplier < 0 else width - mean, variance, log(whole / one) + rate * mean)


def _log_factorials(numbers: Sequence[float]) -> float:
    return sum(lgamma(number + 1) for number in numbers)
