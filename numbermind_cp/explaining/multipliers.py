"""Fit a multiplier to each sheet: the dual of the maximum-entropy fit, within a box.

Give each grading the sum of the multipliers of the sheets that it credits, and a chance in
proportion to exp of that. The multipliers move until each sheet expects a tally in its range.
Holding them between -1 and 1 limits the pull of any one score, so a wrong one does little harm.
"""

from typing import NamedTuple

import numpy as np

from ..runtime.budget import Budget
from .sheets import Sheets, Vector


class Aim(NamedTuple):
    """What the chances are made to respect, besides the scores.

    `bias` is added to each grading's worth, and `sharpness` multiplies the result. `regrades` is
    how many to expect. With `bonus`, that is the sum of the key's bonuses, whatever its gradings.
    """

    sharpness: float = 1
    bias: Vector | float = 0
    regrades: float | None = None
    bonus: int | None = None


class Multipliers:
    """`values` start as a vote: for the better sheets, and against the worse.

    They stay 0 on the sheets that are not `used`.
    """

    def __init__(self, sheets: Sheets, used: Vector) -> None:
        self._sheets, self._used = sheets, used
        self._unit = sheets.weight.mean()
        lead = (sheets.low + sheets.high) / 2
        lead -= np.median(lead)
        self.values: Vector = (lead / (lead.std() + 1e-9)).clip(-1, 1) * used
        # A regrade is less likely than a plain grading of the same worth by exp of this.
        self._price = 3.0

    def scores(self, aim: Aim) -> Vector:
        """The logarithm of each grading's chance, less that of the likeliest at its question."""
        sheets = self._sheets
        worth = sheets.worth(sheets.by_answer(self.values)) + aim.bias
        if aim.bonus is not None:
            worth -= sheets.bonus * self.values.sum()
        scores = aim.sharpness / self._unit * worth - self._price * sheets.regraded
        return np.asarray(scores + sheets.least(-scores)[sheets.question])

    def fit(self, aim: Aim, steps: int, rate: float, budget: Budget) -> None:
        """Take steps of Adam, a gradient descent that scales each multiplier's step by itself."""
        sheets = self._sheets
        speed, spread = np.zeros(sheets.count), np.zeros(sheets.count)
        for step in range(1, steps + 1):
            budget.check()
            chances = np.exp(np.maximum(self.scores(aim), -60))
            chances /= np.add.reduceat(chances, sheets.start[:-1])[sheets.question]
            if aim.regrades:
                excess = np.log(chances[sheets.regraded].sum() / aim.regrades)
                self._price = max(0, self._price + max(-1, excess) / 2)
            slope = sheets.by_sheet(sheets.earned(chances))
            slope -= np.where(self.values > 0, sheets.low, sheets.high)
            if aim.bonus is not None:
                slope += aim.bonus - (chances * sheets.bonus).sum()
            slope *= self._used
            speed += 0.1 * (slope - speed)
            spread += max(0.02, 1 / step) * (slope * slope - spread)
            self.values = (self.values - rate * speed / (np.sqrt(spread) + 1e-9)).clip(-1, 1)
