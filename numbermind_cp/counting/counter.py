"""Count the solutions of a Model: presolve it, split it, and run a Portfolio on each part."""

from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction
from math import hypot, inf, log, prod

from ..model.model import Model, Row
from ..model.presolve import presolve
from ..model.reduction import Reduction
from ..runtime.budget import Budget
from ..runtime.settings import Settings
from .component import Goal, marked, whole
from .matching import folded
from .portfolio import Portfolio

# Estimated chances are given in millionths.
PRECISION = 10**6
NEVER, ALWAYS = Fraction(0), Fraction(1)


class ModelCounter:
    """Call `start`, then `finish` if need be. Either may raise OutOfTime.

    The goal "marginals" prepares `chances`. The goal "spread" prepares `spread`, for the sum of
    the `marks` of a solution's cells, which are not negative.
    """

    def __init__(
        self,
        settings: Settings,
        budget: Budget,
        goal: Goal = "total",
        marks: Mapping[int, int] | None = None,
    ) -> None:
        self._settings = settings
        self._budget = budget
        self._goal = goal
        self._marks = marks or {}
        self.reduction: Reduction | None = None
        self.portfolios: list[Portfolio] = []
        self.words: Sequence[str] | None = None
        self._partners: dict[int, int] = {}
        self._started = False

    @property
    def exact(self) -> bool:
        counts = [portfolio.counts for portfolio in self.portfolios]
        return self._started and (all(counts) or any(c and not c.total for c in counts))

    @property
    def lower_bound(self) -> int:
        """Proved at every moment, and the count itself once that is exact."""
        if not (self._started and self.reduction):
            return 0
        return len(self.words) if self.words else prod(p.lower_bound for p in self.portfolios)

    @property
    def method(self) -> str:
        if not self.exact:
            return "lower bound"
        methods = sorted({portfolio.method for portfolio in self.portfolios} - {""})
        return "word list" if self.words else " and ".join(methods) or "presolve"

    def start(self, model: Model) -> None:
        budget = self._budget
        self.reduction = reduction = presolve(model, budget)
        if reduction and model.words is not None:
            self.words = reduction.model.words
        elif reduction and reduction.model.groups:
            component = marked(reduction, self._marks, budget) if self._marks else whole(reduction)
            component, self._partners = folded(component, budget)
            self.portfolios = [
                Portfolio(part, self._settings, budget, self._goal)
                for part in component.split(budget)
            ]
        self._started = True
        for portfolio in self.portfolios:
            portfolio.start()
            if portfolio.counts and not portfolio.counts.total:
                return

    def finish(self, work: float, listing_work: float = inf) -> None:
        """Count each part that is forecast to need no more than this work."""
        for portfolio in self.unfinished():
            portfolio.finish(work, listing_work)
            if portfolio.counts and not portfolio.counts.total:
                return

    def draw_samples(self, work: float) -> None:
        portfolios = self.unfinished()
        for portfolio in portfolios:
            portfolio.draw_sample(work / len(portfolios))

    def find_example(self) -> None:
        """Prove that there is a solution, or else count 0."""
        for portfolio in self.unfinished():
            if not self.exact:
                portfolio.find_example()

    def raise_lower_bound(self, work: float) -> None:
        portfolios = self.unfinished()
        for portfolio in portfolios:
            portfolio.raise_lower_bound(work / len(portfolios))

    def unfinished(self) -> list[Portfolio]:
        return [] if self.exact else [p for p in self.portfolios if not p.counts]

    def open_positions(self) -> list[int]:
        """The positions of the parts that have not been counted."""
        assert self.reduction is not None
        cells = {cell for portfolio in self.unfinished() for cell in portfolio.component.cells}
        cells.update([self._partners[cell] for cell in cells.intersection(self._partners)])
        original, starts = self.reduction.original, self.reduction.model.group_start
        groups = (self.reduction.group_map or ())[: original.groups - original.auxiliary]
        return [at for at, group in enumerate(groups) if group >= 0 and starts[group] in cells]

    def log_estimate(self) -> float:
        """The natural logarithm of the count, by the best estimate of each part; 0 for none."""
        if self.exact:
            return log(max(1, self.lower_bound))
        total = 0.0
        for portfolio in self.portfolios:
            proved = log(max(1, portfolio.lower_bound))
            best = None if portfolio.counts else portfolio.sample or portfolio.estimate
            total += max(proved, best.log_count) if best else proved
        return total

    def log10_estimate(self) -> float | None:
        """None where the count is exact, or the run stopped before an estimate was made."""
        portfolios = self.unfinished()
        if not (portfolios and all(portfolio.estimated for portfolio in portfolios)):
            return None
        return self.log_estimate() / log(10)

    def errors(self) -> tuple[float, float] | tuple[None, None]:
        """Standard errors: of the count as a share of it, and the largest of any chance.

        They are 0 only where the count is exact, and None unless every other part was sampled.
        """
        if self.exact:
            return 0, 0
        samples = [portfolio.sample for portfolio in self.unfinished() if portfolio.sample]
        if not samples or len(samples) < len(self.unfinished()):
            return None, None
        count_error = hypot(*(sample.count_error for sample in samples))
        chance_error = max(sample.chance_error for sample in samples)
        return max(count_error, 1 / PRECISION), max(chance_error, 1 / PRECISION)

    def chances(self) -> list[Fraction]:
        """The chance of each cell of the original Model; estimated in a part without counts.

        Interchangeable symbols and positions share their Fraction objects.
        """
        assert self.reduction is not None
        if self.words:
            return self._word_chances(self.words, self.reduction.original)
        # The last is for the number -1: a cell that is ruled out, or one that folding made.
        reduced = [NEVER] * (self.reduction.model.cells + 1)
        for portfolio in self.portfolios:
            for cell, chance in zip(portfolio.component.cells, _chances(portfolio), strict=True):
                reduced[cell] = chance
        for cell, partner in self._partners.items():
            reduced[partner] = reduced[cell]
        reduced[-1] = NEVER
        chances = [reduced[cell] for cell in self.reduction.cell_map]
        for cell in self.reduction.settled:
            chances[cell] = ALWAYS
        return chances

    def spread(self) -> dict[int, int]:
        """Once exact: how many solutions have each sum of marks."""
        if not (self.reduction and self.lower_bound):
            return {}
        if self.words:
            return Counter(map(self._marks_of, map(self.reduction.model.word_cells, self.words)))
        spread = Counter({self._marks_of(self.reduction.settled): 1})
        for counts in filter(None, (portfolio.counts for portfolio in self.portfolios)):
            before, spread = spread, Counter()
            for total, solutions in before.items():
                self._budget.check()
                for more, ways in counts.spread.items():
                    spread[total + more] += solutions * ways
        return +spread

    def _marks_of(self, cells: Sequence[int]) -> int:
        self._budget.check()
        return sum([self._marks.get(cell, 0) for cell in cells])

    def _word_chances(self, words: Sequence[str], model: Model) -> list[Fraction]:
        joined, chances = "".join(words), []
        for group in range(model.groups):
            self._budget.check()
            seen = Counter(map(ord, joined[group :: model.groups]))
            chances += [Fraction(seen[at], len(words)) for at in range(len(model.group(group)))]
        return chances


def count_replies(
    model: Model, rows: Sequence[Row], settings: Settings, budget: Budget, work: float
) -> dict[tuple[int, ...], int] | None:
    """How many solutions give the rows each tuple of sums; None if that needs more work.

    The rows' bounds are ignored, and their coefficients must not be negative.
    """
    # Each row's sum is one digit of the marks' sum, in a base large enough to hold it.
    bases = [1 + sum(coefficient for _, coefficient in row.terms()) for row in rows]
    units = [prod(bases[index + 1 :]) for index in range(len(rows))]
    marks = Counter[int]()
    for row, unit in zip(rows, units, strict=True):
        marks.update({cell: coefficient * unit for cell, coefficient in row.terms()})
    counter = ModelCounter(settings, budget, "spread", marks)
    counter.start(model)
    counter.finish(work)
    if not counter.exact:
        return None
    return {
        tuple(total // unit % base for unit, base in zip(units, bases, strict=True)): solutions
        for total, solutions in sorted(counter.spread().items())
    }


def _chances(portfolio: Portfolio) -> list[Fraction]:
    """For each cell of the part, the chance of any one symbol that it stands for."""
    model, multiplicity = portfolio.component[:2]
    if portfolio.counts:
        total, marginals, _ = portfolio.counts
        return [Fraction(n, total * ways) for n, ways in zip(marginals, multiplicity, strict=True)]
    # No estimate may read as impossible.
    estimated = (portfolio.sample or portfolio.estimate).chances
    millionths = [*map(int, (estimated * PRECISION).round().clip(1))]
    chances = []
    for cells in map(model.group, range(model.groups)):
        total = sum(millionths[cells.start : cells.stop])
        chances += [Fraction(millionths[cell], total * multiplicity[cell]) for cell in cells]
    return chances
