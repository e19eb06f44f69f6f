"""The marking scheme, which turns each stated score into bounds on whole-number tallies.

A *tally* is what a row of the Model adds up. The first tally of a clue is the sum of `weights`
over the positions that its guess matches. Under two-count feedback, the second is how many of its
symbols are present anywhere. `present` feedback has only that one.
"""

from collections.abc import Iterable
from functools import cached_property
from math import gcd, lcm
from typing import Any

from ..runtime.errors import InputError
from ..runtime.settings import require_choice
from .limits import MAX_COEFFICIENT, MAX_ROW_TOTAL
from .scores import Counts, OutOf, Percent, Range, Score, write_score
from .values import Number, exact_number, listed, simplest
from .wording import plural, write_number

FEEDBACKS = ("exact", "distance", "mastermind", "exact-present", "present")
TWO_COUNTS = ("mastermind", "exact-present")
# Up to this total, the sums that the weights can make are listed, to refuse any other.
MAX_LISTED_TOTAL = 200_000

Bounds = tuple[int, int]


class Unscorable(Exception):
    """The scheme cannot give this score. The message goes on from the name of the clue."""


class Scoring:
    """A score is `step * tally - penalty * answered`. `weights` is None where all are 1."""

    def __init__(self, length: int, feedback: Any, points: Any, penalty: Any) -> None:
        self.length = length
        self.feedback: str = "exact" if feedback is None else feedback
        require_choice("feedback", self.feedback, FEEDBACKS)
        self.tallies_matches = self.feedback != "present"
        self.tallies_present = self.feedback not in ("exact", "distance")
        self.points = None if points is None else _points(points, length)
        self.penalty = 0 if penalty is None else exact_number(penalty, "the penalty")
        # The decimals to which plain numbers were rounded; 0 where they are exact.
        self.places = 0
        self.step: Number = 1
        self.weights: tuple[int, ...] | None = None
        self.marked = bool(self.points or self.penalty)
        if self.marked:
            self._scale()
        self.total: Number = sum(self.points or [length])
        self.most = sum(self.weights or [length])

    def bounds(self, score: Score, answered: int) -> list[Bounds]:
        """The bounds on each tally."""
        if isinstance(score, Counts):
            return self._two_counts(score)
        if self.feedback in TWO_COUNTS:
            raise Unscorable(f"has one count, and {self.feedback} feedback gives two")
        low, high = self.interval(score)
        if self.feedback == "distance":
            low, high = (None if end is None else self.length - end for end in (high, low))
        cost = self.penalty * answered
        least = 0 if low is None else max(0, -(-(low + cost) // self.step))
        most = self.most if high is None else min(self.most, (high + cost) // self.step)
        if least > most or not self._can_sum(least, most):
            raise Unscorable(self._why_not(score))
        return [(least, most)]

    def score(self, tallies: list[int], answered: int) -> Score:
        """The reverse of `bounds`."""
        if self.feedback in TWO_COUNTS:
            exact, present = tallies
            return Counts(exact, present - exact if self.feedback == "mastermind" else present)
        if self.feedback == "distance":
            return self.length - tallies[0]
        return simplest(self.step * tallies[0] - self.penalty * answered)

    def _scale(self) -> None:
        from fractions import Fraction

        if self.feedback != "exact":
            raise InputError(f"points and a penalty go with exact feedback, not {self.feedback}")
        if self.penalty < 0:
            raise InputError("the penalty is what a wrong answer costs: give it without a minus")
        gains = [points + self.penalty for points in self.points or (1,) * self.length]
        scale = lcm(*{gain.denominator for gain in gains})
        weights = [int(gain * scale) for gain in gains]
        common = gcd(*weights)
        self.step = simplest(Fraction(common, scale))
        if any(weight != common for weight in weights):
            self.weights = tuple(weight // common for weight in weights)
            if max(self.weights) > MAX_COEFFICIENT or sum(self.weights) > MAX_ROW_TOTAL:
                raise InputError("the points are too finely divided: write 1/3, not 0.3333333")

    def interval(self, score: Number | Range | Percent | OutOf) -> Range:
        """The exact scores that a stated one stands for."""
        if isinstance(score, Range):
            return score
        if isinstance(score, OutOf):
            if score.total != self.total:
                raise Unscorable(
                    f"is out of {write_number(score.total)}, but the {self.length} positions are "
                    f"worth {write_number(self.total)}; if they have other points, pass --points"
                )
            score = score.score
        if isinstance(score, Percent):
            low, high = _rounding_to(score.shown, score.places)
            return Range(low * self.total / 100, high * self.total / 100)
        return Range(*_rounding_to(score, self.places)) if self.places else Range(score, score)

    def _two_counts(self, score: Counts) -> list[Bounds]:
        if self.feedback not in TWO_COUNTS:
            raise Unscorable(
                "has two counts; say what the second one means with --feedback mastermind "
                "(misplaced) or --feedback exact-present (present in all)"
            )
        exact = score.exact
        present = score.other + exact * (self.feedback == "mastermind")
        # The one symbol that is left has nowhere else to go.
        if not 0 <= exact <= present <= self.length or exact + 1 == present == self.length:
            raise Unscorable(
                f"has the counts {exact} and {score.other}, which {self.feedback} feedback "
                f"cannot give in {plural(self.length, 'position')}"
            )
        return [(exact, exact), (present, present)]

    def _can_sum(self, least: int, most: int) -> bool:
        if self.weights is None or self.most > MAX_LISTED_TOTAL:
            return True
        return "1" in self._sums[least : most + 1]

    @cached_property
    def _sums(self) -> str:
        """Character n is 1 if some of the weights add up to n."""
        sums = 1
        for weight in self.weights or ():
            sums |= sums << weight
        return f"{sums:b}"[::-1]

    def _why_not(self, score: Score) -> str:
        shown = write_score(score)
        if isinstance(score, Range) and (score.high or 0) < (score.low or 0) and None not in score:
            return f"has the empty range {shown}"
        if self.feedback != "exact":
            return f"claims {shown} in {plural(self.length, 'position')}"
        if self.marked or isinstance(score, Percent):
            return (
                f"has the score {shown}, which the marking scheme cannot produce: check --points "
                "and --penalty, and leave a dropped or regraded question out with --questions"
            )
        options = "--penalty" if shown.startswith("-") else "--points or --penalty"
        percentage = not isinstance(score, tuple) and self.length < score <= 100 and score > 10
        return (
            f"claims {shown} matches in {plural(self.length, 'position')}; "
            f"if a match is not simply one point, pass {options}"
        ) + "; a percentage needs its % sign" * percentage


def _points(stated: Any, length: int) -> tuple[Number, ...]:
    if isinstance(stated, str) and (";" in stated or ", " in stated):
        # A comma inside an item is then a decimal comma.
        stated = stated.replace(", ", ";").split(";")
    elif isinstance(stated, str) and " " in stated.strip():
        stated = stated.split()
    items = listed(stated, "the points") if isinstance(stated, Iterable) else [stated]
    points = tuple(exact_number(item, "each of the points") for item in items)
    if len(points) not in (1, length):
        raise InputError(
            f"there are {len(points)} points for {plural(length, 'position')}: "
            "give one for each, or one for all, with decimals like 2.5"
        )
    if min(points) < 0 or not max(points):
        raise InputError("points cannot be negative, nor all 0")
    return points * (length // len(points))


def _rounding_to(shown: Number, places: int) -> tuple[Any, Any]:
    """Both ties are included, since programs round them in different directions."""
    from fractions import Fraction

    half = Fraction(1, 2 * 10**places)
    return shown - half, shown + half
