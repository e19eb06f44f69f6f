"""Estimate the key of sheets on which some scores are wrong, or some questions were regraded."""

from collections.abc import Callable

import numpy as np

from ..runtime.budget import Budget
from .multipliers import Aim, Multipliers
from .sheets import Sheets, Vector

# The sharpness, the steps and the rate of each round of fitting. Later ones are for hard cases.
ROUNDS = ((1, 0, 0.0), (1, 25, 0.1), (1, 75, 0.05), (3, 100, 0.05), (1, 250, 0.02))
# The fit expects about so many regraded questions.
REGRADES = 3
# On a large table, a descent stops once it has read this many answers, or made FEW_MOVES.
DESCENT_WORK, FEW_MOVES = 20_000_000, 10
SHEETS_PER_FAULT = 8


def faults(sheets: Sheets, key: Vector) -> int:
    """The wrong scores and regraded questions that this key takes."""
    return int(np.count_nonzero(sheets.misses(sheets.tallies(key))) + sheets.regraded[key].sum())


def likely_key(sheets: Sheets, budget: Budget) -> Vector:
    """Round the fitted chances to a key, and improve that one question at a time."""
    multipliers, unit = Multipliers(sheets, np.ones(sheets.count)), sheets.weight.mean()
    best, fewest = sheets.start[:-1], sheets.count + sheets.length + 1
    for sharpness, steps, rate in ROUNDS:
        aim = Aim(sharpness, regrades=REGRADES if sheets.regraded.any() else None)
        multipliers.fit(aim, steps, rate, budget)
        # Until a step has set their price, regrades would win at nearly every question.
        key = sheets.best(np.where(sheets.regraded & (not steps), np.inf, -multipliers.scores(aim)))
        # The square root gives a wrong score little pull, and still shows the way downhill.
        key = _descend(sheets, key, lambda miss: np.sqrt(abs(miss) / unit), budget)
        key = _descend(sheets, key, lambda miss: miss != 0, budget)
        found = faults(sheets, key)
        if convincing(sheets, found) and found == fewest:
            break
        if found < fewest:
            best, fewest = key, found
        if fewest <= 1:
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
    for _ in range(max(FEW_MOVES, DESCENT_WORK // sheets.answers.size)):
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
            break
        key[sheets.question[best]] = best
    return key
