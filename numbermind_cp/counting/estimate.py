"""Estimate counts and odds by the saddle-point method.

Give each row a weight, so that positions drawn independently meet every target on average. The
count is then about exp(entropy) times the normal density of the row sums at their mean. That
density also corrects the chances: a cell that pushes the sums far, measured against their
covariance, is rarer among exact solutions than among the independent draws.
"""

from collections.abc import Sequence
from math import lgamma, log, pi

import numpy as np
from numpy.typing import NDArray

from ..model.model import Model
from ..runtime.budget import Budget
from .system import System

Floats = NDArray[np.float64]

# Past these sizes, of cells by rows and of products with that matrix, rows count as independent.
MOST_ENTRIES = 5_000_000
MOST_PRODUCTS = 400_000_000
FITTING_WORK = 30_000_000
TOLERANCE = 1e-3
# The variance at which the normal density reaches 1, as it should for a sum that cannot vary.
RIDGE = 1 / (2 * pi)


class Estimate:
    """`chances` holds each cell's share of the solutions. Logarithms are natural.

    `pushes` holds, for each cell, how far it moves the row sums, in standard deviations.
    """

    def __init__(self, system: System, model: Model, budget: Budget) -> None:
        self._model = model
        self._budget = budget
        self._starts = np.asarray(model.group_start)[:-1]
        self._group = np.repeat(np.arange(model.groups), np.diff(model.group_start))
        self._copies = np.asarray(model.copies, float)[self._group]
        weights = np.array([cell.weight for group in system.groups for cell in group.cells], float)
        self.chances = self._normal(weights)
        self.pushes: Floats = np.zeros((model.cells, 0))
        variances = self._fit()
        entropy = self._copies @ (self.chances * np.log(weights / self.chances))
        entries = model.cells * model.rows
        if entries <= MOST_ENTRIES and entries * model.rows <= MOST_PRODUCTS:
            variances = self._whiten()
            entropy += log(2) * max(0, int(np.sum(variances > 1e-9)) - _rank_mod_2(system, budget))
            self.chances = self._normal(self.chances * self._correction())
            self._fit()
        self.log_count = max(0.0, float(entropy - np.log1p(variances / RIDGE).sum() / 2))
        typical = self.log_count - self._log_class_size(weights)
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
        cells = np.asarray(self._model.row(row).cells, np.intp)
        groups, masses, copies = self._group[cells], self.chances[cells], self._copies[cells]
        chances = np.minimum(1, masses / totals[groups])
        miss = self._model.high[row] - copies @ chances
        variance = copies @ (chances * (1 - chances))
        change = masses * np.expm1(min(1, max(-1, miss / (variance + 1e-3))))
        self.chances[cells] += change
        totals[groups] += change
        return miss, variance

    def _whiten(self) -> Floats:
        """Find `pushes`; returns the variances of the row sums along their principal axes."""
        model = self._model
        member = np.zeros((model.cells, model.rows))
        member[model.row_cells, np.repeat(np.arange(model.rows), np.diff(model.row_start))] = 1
        member -= np.add.reduceat(member * self.chances[:, None], self._starts)[self._group]
        self._budget.check()
        variances, axes = np.linalg.eigh(member.T * (self._copies * self.chances) @ member)
        self._budget.check()
        self.pushes = member @ (axes / np.sqrt(variances + RIDGE))
        return np.maximum(variances, 0)

    def _correction(self) -> Floats:
        distances = np.square(self.pushes).sum(axis=1)
        distances -= np.minimum.reduceat(distances, self._starts)[self._group]
        factors: Floats = np.exp(-np.minimum(distances, 100) / 2)
        return factors

    def _log_class_size(self, weights: Floats) -> float:
        taken = self._copies * self.chances
        merged = self._copies > 1
        orders = _log_factorials(self._model.copies) - _log_factorials(taken[merged].tolist())
        return float(taken @ np.log(weights)) + orders

    def _log_untypical(self) -> float:
        """Lopsided classes of merged positions hold few secrets, but listing visits them all."""
        model, sizes = self._model, np.diff(self._model.group_start)[self._group]
        variances = (self._copies - 1) * self.chances * (1 - self.chances)
        free = max(0.0, 1 - model.rows / max(1, model.cells - model.groups))
        return free * float(np.log1p(0.8 * variances) @ (1 - 1 / sizes)) / 2


def _log_factorials(numbers: Sequence[float]) -> float:
    return sum(lgamma(number + 1) for number in numbers)


def _rank_mod_2(system: System, budget: Budget) -> int:
    """Of the changes that a position can make. Each rank that is lost is a parity that holds."""
    basis: dict[int, int] = {}
    for group in system.groups:
        budget.check()
        first, *others = (sum(1 << row for row in cell.rows) for cell in group.cells)
        for change in (first ^ other for other in others):
            while change.bit_length() in basis:
                change ^= basis[change.bit_length()]
            if change:
                basis[change.bit_length()] = change
        if len(basis) == len(system.targets):
            break
    return len(basis)
