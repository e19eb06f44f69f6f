"""Estimate the key of sheets on which some scores are wrong, or some questions were regraded."""

from collections.abc import Callable

import numpy as np

from ..runtime.budget import Budget
from .multipliers import Aim, Multipliers
from .sheets import Sheets, Vector

# The steps and the rate of each round of fitting. The later ones are for hard cases.
ROUNDS = ((0, 0.0), (25, 0.1), (75, 0.05), (150, 0.03), (300, 0.02))
SHEETS_PER_FAULT = 8


def faults(sheets: Sheets, key: Vector) -> int:
    """The wrong scores and regraded questions that this key takes."""
    return int(np.count_nonzero(sheets.misses(sheets.tallies(key))) + sheets.regraded[key].sum())


def likely_key(sheets: Sheets, budget: Budget) -> Vector:
    """Round the fitted chances to a key, and improve that one question at a time."""
    multipliers, unit = Multipliers(sheets, np.ones(sheets.count)), sheets.weight.mean()
    best, fewest = sheets.start[:-1], sheets.count + sheets.length + 1
    for steps, rate in ROUNDS:
        multipliers.fit(Aim(), steps, rate, budget)
        key = sheets.best(-multipliers.scores(Aim()))
        # The square root gives a wrong score little pull, and still shows the way downhill.
        key = _descend(sheets, key, lambda miss: np.sqrt(abs(miss) / unit), budget)
        key = _descend(sheets, key, lambda miss: miss != 0, budget)
        found = faults(sheets, key)
        if found < fewest:
            best, fewest = key, found
        elif found == fewest and convincing(sheets, found):
            break
    return best


def convincing(sheets: Sheets, faults: int) -> bool:
    """Whether a key with so few faults is too good to have come by chance."""
    return faults * SHEETS_PER_FAULT <= sheets.count


def _descend(
    sheets: Sheets, key: Vector, error: Callable[[Vector], Vector], budget: Budget
) -> Vector:
    """Make the best change of one grading, for as long as that lowers the total error."""
    key = key.copy()
    while True:
        tallies, earned = sheets.tallies(key), sheets.earned_by(key).astype(np.int64)
        # What each answer's sheets would move by, if it earned nothing, its gain or its credit.
        shifts = np.stack([-earned, sheets.gain - earned, sheets.credit - earned])
        totals = np.zeros(shifts.shape)
        for shift in np.unique(shifts):
            budget.check()
            totals += (shifts == shift) * sheets.by_answer(error(sheets.misses(tallies + shift)))
        cost = sheets.by_grading(*(totals[1:] - totals[0])) + sheets.regraded
        change = cost - cost[key][sheets.question]
        if change[best := change.argmin()] > -1e-6:
            return key
        key[sheets.question[best]] = best
