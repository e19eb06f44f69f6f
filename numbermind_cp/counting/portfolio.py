"""Count one Component by whichever method looks cheapest, and think again as each one runs."""

from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from math import exp, inf
from typing import TYPE_CHECKING

from ..backends import first_solutions
from ..model.model import Assignment
from ..runtime.budget import Budget
from ..runtime.settings import Settings
from .component import Component, Counts, Goal
from .layers import layers_of
from .listing import Listing
from .lower_bound import lower_bounds
from .multinomials import Multinomials
from .rooks import Rooks, symbol_rows
from .sorted_tables import TooLarge
from .tables import Tables
from .work import work_in

if TYPE_CHECKING:
    from .estimate import Estimate
    from .monte_carlo import Sample

# The tables grow this much to make a first forecast.
GLANCE = work_in(0.0015)
# Before any estimate is made, a method that looks promising gets these turns.
FIRST_TURNS = (work_in(0.003), work_in(0.025))
# An estimate must load NumPy, so a method that is forecast to need less goes ahead without one.
ESTIMATE_WORK = work_in(0.25)
# Forecasts are not believed until a method has done this much.
TRIAL_WORK = work_in(0.3)
# So many classes show what each one costs.
TELLING_CLASSES = 50
# Listing goes from one thread to a whole back end when it looks this many times cheaper.
CLEAR_LEAD = 100
# How many times too high the forecast for listing may be.
WORST_MISJUDGED = 1e4


class Portfolio:
    """`counts` is set once a method has finished. `lower_bound` is proved at every moment.

    Tables and listing both carry on from one turn to the next.
    """

    def __init__(
        self, component: Component, settings: Settings, budget: Budget, goal: Goal
    ) -> None:
        self.component = component
        self.counts: Counts | None = None
        self.method = ""
        self.sample: Sample | None = None
        self._settings = settings
        self._budget = budget
        self._goal = goal
        self._multinomials = Multinomials(component, budget)
        self._tables: Tables | Rooks | None = None
        self._tables_possible = True
        self._grown = 0.0
        self._beam_ran = False
        self._proved = self._fewest_classes = 0
        self._example: Assignment | None = None

    @property
    def lower_bound(self) -> int:
        return self.counts.total if self.counts else max(self._proved, self._listing.secrets)

    @cached_property
    def estimate(self) -> "Estimate":
        from .estimate import Estimate

        return Estimate(self.component.model, self.component.multiplicity, self._budget)

    @property
    def estimated(self) -> bool:
        return "estimate" in vars(self)

    @cached_property
    def _listing(self) -> Listing:
        return Listing(self.component, self._budget, self._goal)

    def start(self) -> None:
        """Give each method a moment, which is all that most puzzles need."""
        if self._multinomials.work <= FIRST_TURNS[0]:
            self._sum_multinomials()
        else:
            self._grow(GLANCE)
        for turn in FIRST_TURNS:
            if not self.counts and self._multinomials.work <= turn:
                self._sum_multinomials()
            # A walk that has found little may be near its end, whatever its tree's shape says.
            if not self.counts and self._listing.classes < TELLING_CLASSES:
                if self._forecast()[1] > 2 * turn:
                    self._walk(turn)
                if not self.counts and self._forecast()[1] <= 4 * turn:
                    self._grow(turn)
        while not self.counts and self._spent() < 2 * ESTIMATE_WORK:
            tables, listing = self._forecast()[1], self._listing.extrapolated()
            if min(tables, listing) > min(ESTIMATE_WORK, self._multinomials.work):
                break
            if listing < tables:
                self._walk(FIRST_TURNS[-1])
            else:
                self._grow(max(self._grown / 2, FIRST_TURNS[-1]))

    def finish(self, work: float, listing_work: float = inf) -> None:
        """Carry on until there are counts, or no method is forecast to end within the work.

        Listing has `listing_work` at most. A search that turns out harder than it looked is
        stopped by the deadline alone, because no other method would do better on it.
        """
        until = self._spent() + work
        while not self.counts and (left := until - self._spent()) > 0:
            least, likely = self._forecast()
            if least > left and self._grown >= TRIAL_WORK:
                self._drop_tables()
                likely = inf
            listing, summing = self._listing_work(), self._multinomials.work
            allowed = min(left, listing_work)
            if summing <= min(likely, listing, 4 * left):
                self._sum_multinomials()
            elif listing <= min(likely, allowed) and self._ready_to_run(listing, likely, allowed):
                self._run(min(likely, allowed))
            elif listing <= min(likely, allowed) or (likely == inf and self._owed_trial(allowed)):
                self._walk(min(TRIAL_WORK, max(self._listing.work, FIRST_TURNS[-1])))
            elif self._tables_possible:
                self._grow(max(self._grown / 2, FIRST_TURNS[-1]))
            else:
                break
        self._drop_tables()

    def expected_work(self) -> float:
        return min(self._forecast()[1], self._listing_work(), self._multinomials.work)

    def draw_sample(self, work: float) -> None:
        """Estimate with a standard error, where the beam suits the Model and the work allows."""
        from .monte_carlo import MonteCarlo, suits_beam

        if not suits_beam(self.component, work):
            return
        multipliers = self.estimate.multipliers
        with suppress(TooLarge):
            sampler = MonteCarlo(self.component, multipliers, self._settings, self._budget)
            try:
                for sample in sampler.samples(self._goal, work):
                    self.sample = sample
            finally:
                self._proved = max(self._proved, sampler.solutions)
                self._example, self._beam_ran = sampler.example, sampler.example is not None

    def find_example(self) -> None:
        """Make sure that a solution is known, or else that there is none."""
        if not (self._example or self._listing.example):
            plain = replace(self._settings, presolve=False)
            found = first_solutions(self.component.model, 1, plain, self._budget)
            if found:
                self._example, self._proved = found[0], 1
            else:
                self._settle(Counts(0), "listing")

    def raise_lower_bound(self, work: float) -> None:
        """Multiply the counts of independent blocks around a solution, if one is known."""
        if example := self._example or self._listing.example:
            self._budget.report("an exact count looks out of reach; raising the lower bound")
            multipliers = self.estimate.multipliers if self._beam_ran else None
            for bound in lower_bounds(self.component, example, multipliers, work, self._budget):
                self._proved = max(self._proved, bound)

    def _spent(self) -> float:
        return self._grown + self._listing.work

    def _forecast(self) -> tuple[float, float]:
        return self._tables.forecast() if self._tables else (inf, inf)

    def _listing_work(self) -> float:
        """The forecast for listing. However long it has run, it may need half as much again."""
        log_classes = self.estimate.log_classes
        if self.sample:
            log_classes += self.sample.log_count - self.estimate.log_count
        classes = max(self._fewest_classes, exp(min(200, log_classes)))
        return max(1.5 * self._listing.work, self._work_per_class() * classes)

    def _work_per_class(self) -> float:
        listing = self._listing
        told = listing.walked_classes >= TELLING_CLASSES
        return listing.work / listing.walked_classes if told else listing.work_per_class

    def _owed_trial(self, allowed: float) -> bool:
        """The estimate knows nothing of structure, so listing is tried even where it says no."""
        return self._listing.work < TRIAL_WORK and self._listing_work() < WORST_MISJUDGED * allowed

    def _ready_to_run(self, listing: float, likely: float, allowed: float) -> bool:
        """Whether to give listing a whole back end, which cannot pause for the tables."""
        tried = self._listing.work >= TRIAL_WORK or self._listing.walked_classes >= TELLING_CLASSES
        return likely > CLEAR_LEAD * listing and (tried or allowed > CLEAR_LEAD * listing)

    def _sum_multinomials(self) -> None:
        self._budget.report("summing multinomials")
        self._settle(self._multinomials.counts(self._goal), "multinomials")

    def _grow(self, work: float) -> None:
        if not self._tables_possible:
            return
        self._budget.report("counting by tables")
        self._grown += work
        try:
            self._tables = self._tables or self._new_tables()
            if self._tables.grow(work):
                self._settle(self._tables.counts(), "tables")
        except (TooLarge, MemoryError):
            self._drop_tables()

    def _new_tables(self) -> Tables | Rooks:
        budget, goal = self._budget, self._goal
        layers, targets = layers_of(self.component, budget)
        plain = Tables(layers, targets, budget, goal)
        if symbols := symbol_rows(self.component):
            rooks = Rooks(self.component.model, layers, symbols, budget, goal)
            if max(rooks.boxes) < max(plain.boxes):
                return rooks
        return plain

    def _drop_tables(self) -> None:
        self._tables, self._tables_possible = None, False

    def _walk(self, work: float) -> None:
        self._budget.report("counting by listing")
        if counts := self._listing.walk(work):
            self._settle(counts, "listing")

    def _run(self, work: float) -> None:
        """List until the classes prove too many for this work."""
        self._budget.report("counting by listing")
        most_classes = 1.5 * work / self._work_per_class()
        self._proved = self.lower_bound
        if counts := self._listing.run(self._settings, most_classes):
            self._settle(counts, "listing")
        self._fewest_classes = 2 * self._listing.classes

    def _settle(self, counts: Counts, method: str) -> None:
        self.counts, self.method = counts, method
        self._drop_tables()
