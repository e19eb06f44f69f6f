"""Rule out gradings: prove that no key with few wrong scores can use them.

Take a reference key, and a multiplier y between -1 and 1 for each sheet that it fits. Any other
key gives the same tallies to the sheets that both fit. So over those sheets, the sum of
y * (reference's tally - other key's tally) is 0.

That sum has a term for each question, the *margin* of the other key's grading there. Leaving out
the e sheets that the other key gets wrong lowers a margin by at most e times the question's
weight, however wrong their scores are. If the lowered margins cannot add up to 0 or less with
some grading, no such key has it. Scores that are ranges allow a little more than 0.

This is the null space property of compressed sensing, checked question by question. It holds for
any y: floating point only finds good ones, and the check is in integers.

Crediting everyone is crediting no one, plus a `bonus` on every sheet. Two such questions could
swap roles unseen, and no y tells them apart. So the bonuses are kept out of the margins, and
their sum is a case of its own: the reference's, less, or more.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..runtime.budget import Budget
from .multipliers import Aim, Multipliers
from .sheets import Sheets, Vector

# Multipliers are rounded to so many parts.
PARTS = 64
# More than any margin, with room to add to it.
NEVER = 2**61
SHARPNESS, STEPS, RATE = 4, 25, 0.05


class Case(NamedTuple):
    """The keys with just so many regraded questions, and at most so many wrong scores.

    `bonus` holds the least and the most that their bonuses add up to.
    """

    regrades: int
    wrong: int
    bonus: tuple[int, int]


class Margins:
    def __init__(self, sheets: Sheets, reference: Vector) -> None:
        self._sheets, self._reference = sheets, reference
        self._tallies = sheets.tallies(reference)
        self._misses = sheets.misses(self._tallies)
        self._bonus = int(sheets.bonus[reference].sum())
        # Each side of the reference's bonus keeps its multipliers from one case to the next.
        self._fits = [Multipliers(sheets, self._misses == 0) for _ in range(3)]

    def cases(self, regrades: int, wrong: int) -> Iterator[Case]:
        """Cases that share out the keys with these numbers of faults."""
        own, top = self._bonus, regrades * int(self._sheets.bonus.max())
        for low, high in (own, own), (0, own - 1), (own + 1, top):
            if low <= min(high, top):
                yield Case(regrades, wrong, (low, min(high, top)))

    def possible(self, case: Case, rounds: int, budget: Budget) -> Vector:
        """The gradings that are not ruled out, rising. None is left if there is no such key.

        Each round fits the multipliers to the gradings left, and so may rule out more.
        """
        sheets = self._sheets
        self._case, self._live = case, ~sheets.regraded | (case.regrades > 0)
        self._shifts = [end - self._bonus for end in case.bonus]
        shift = min(self._shifts, key=abs)
        fit = self._fits[np.sign(shift)]
        # Aiming for just the regrades that are certain would drive their price up without end.
        regrades = case.regrades + 0.5 if case.regrades else None
        bias = self._rule_out(fit.values)
        for _ in range(rounds):
            if bias is None or self._live.sum() == sheets.length:
                break
            fit.fit(Aim(SHARPNESS, bias, regrades, self._bonus + shift), STEPS, RATE, budget)
            bias = self._rule_out(fit.values)
        return np.flatnonzero(self._live & (bias is not None))

    def _rule_out(self, values: Vector) -> Vector | None:
        """Gives the bias for the next fit, or None if there is no such key."""
        sheets, reference, question = self._sheets, self._reference, self._sheets.question
        # A question with no plain grading left is regraded for certain.
        plain_left = sheets.least(-1 * (self._live & ~sheets.regraded)) < 0
        self._optional = sheets.regraded & plain_left[question]
        self._spare = self._case.regrades - int((~plain_left).sum())
        if self._spare < 0:
            return None
        self._live &= ~self._optional | (self._spare > 0)
        wrong = self._case.wrong - sum(map(self._stays_wrong, np.flatnonzero(self._misses)))
        if wrong < 0:
            return None

        multipliers = np.rint(PARTS * values).astype(np.int64)
        total = int(multipliers.sum())
        worth = sheets.worth(sheets.by_answer(multipliers).astype(np.int64)) - sheets.bonus * total
        margin = worth[reference][question] - worth
        # The sheets left out can take no more from a margin than its positive terms.
        sizes = sheets.by_answer(abs(multipliers)).astype(np.int64)
        positive = (sheets.distance(reference, sizes) + margin) // 2
        left_out = np.minimum(positive, wrong * PARTS * sheets.weight[question])
        ends = np.where(multipliers > 0, sheets.low, sheets.high)
        room = int(multipliers @ (self._tallies - ends))
        room += max(shift * total + abs(shift) * wrong * PARTS for shift in self._shifts)
        self._live &= self._least_sums(margin - left_out) <= room
        if not sheets.least(-1 * self._live).all():
            return None
        return np.where(self._live, left_out / PARTS, -1e15)

    def _stays_wrong(self, sheet: int) -> bool:
        """Whether no key can mend a score that the reference gets wrong."""
        sheets, miss = self._sheets, int(self._misses[sheet])
        sign = 1 if miss > 0 else -1
        values = sign * (sheets.on_sheet(sheet) - sheets.bonus)
        change = self._least_sums(values)[self._live].min() - values[self._reference].sum()
        return bool(change + min(sign * shift for shift in self._shifts) > -abs(miss))

    def _least_sums(self, values: Vector) -> Vector:
        """For each grading, the least that the values can add up to in a key that has it."""
        sheets, question = self._sheets, self._sheets.question
        plain = sheets.least(np.where(self._live & ~self._optional, values, NEVER))
        savings = sheets.least(np.where(self._live, values, NEVER)) - plain
        best = np.concatenate([[0], np.sort(savings), np.zeros(self._spare + 1, np.int64)]).cumsum()
        # If this question's own saving is among the best, it gives way to the next.
        taken = np.maximum(self._spare - self._optional, 0)
        others = np.maximum(best[taken], best[taken + 1] - savings[question])
        return np.asarray(values - plain[question] + plain.sum() + others)
