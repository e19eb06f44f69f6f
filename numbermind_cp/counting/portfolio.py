"""Count one System by whichever method looks cheapest, and think again as each one runs."""

import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from math import exp, inf
from typing import TYPE_CHECKING, Protocol

from ..backends import first_solutions
from ..runtime.budget import Budget
from ..runtime.errors import OutOfTime
from ..runtime.settings import Settings
from .listing import Listing
from .lower_bound import lower_bounds
from .multinomials import Multinomials
from .sorted_tables import TooLarge
from .system import Goal, System, Tally

if TYPE_CHECKING:
    from .estimate import Estimate

# Before any estimate is made, tables and listing each get these turns, in seconds. The second
# only puts off importing NumPy.
FIRST_TURNS = (0.003, 0.02)
# Forecasts are not believed until a method has run this long.
TRIAL_SECONDS = 0.3
SECONDS_PER_CLASS = 4e-6
SECONDS_PER_POSITION = 1.5e-7
CLASSES_TO_TIME = 50


class Growing(Protocol):
    """Tables, or what stands in for them."""

    def grow(self, seconds: float) -> bool: ...
    def forecast(self) -> tuple[float, float]: ...
    def tally(self) -> Tally: ...


class Portfolio:
    """`tally` is set once a method has finished. `floor` is always a proved lower bound.

    Tables carry on from one turn to the next. Listing starts afresh, so its turns grow quickly.
    """

    def __init__(
        self,
        system: System,
        tables: Callable[[], Growing],
        settings: Settings,
        budget: Budget,
        goal: Goal,
    ) -> None:
        self.system = system
        self.tally: Tally | None = None
        self.method = ""
        self.floor = 0
        self._new_tables: Callable[[], Growing] | None = tables
        self._tables: Growing | None = None
        self._settings = settings
        self._budget = budget
        self._goal = goal
        self._multinomials = Multinomials(system, budget)
        self._grown_for = self._listed_for = 0.0

    @cached_property
    def estimate(self) -> "Estimate":
        from .estimate import Estimate

        return Estimate(self.system, self._listing.model, self._budget)

    @property
    def estimated(self) -> bool:
        return "estimate" in vars(self)

    @cached_property
    def _listing(self) -> Listing:
        return Listing(self.system, self._budget)

    def start(self) -> None:
        """Give each method a moment, which is all that most puzzles need."""
        for seconds in FIRST_TURNS[: 1 if "numpy" in sys.modules else 2]:
            if not self.tally and self._multinomials.seconds <= seconds:
                self._sum_multinomials()
            if not self.tally:
                self._grow(seconds)
            if not self.tally and self._forecast()[1] > seconds:
                self._list(seconds, Settings("search", workers=1))

    def finish(self, horizon: Budget) -> None:
        """Carry on until there is a tally, or no method is expected to end within the horizon."""
        while not self.tally and (left := horizon.remaining()):
            least, likely = self._forecast()
            if least > left and self._grown_for >= TRIAL_SECONDS:
                self._drop_tables()
                likely = inf
            listing, summing = self._listing_seconds(), self._multinomials.seconds
            if summing <= min(likely, listing, 4 * left):
                self._sum_multinomials()
            elif listing < min(likely, left) or (likely == inf and not self._timed(left)):
                seconds = min(left, self._listing_turn(listing, likely))
                self._list(seconds, self._settings if likely == inf else self._searching())
                if not self.tally:
                    self._grow(TRIAL_SECONDS if likely == inf else seconds / 2)
            elif self._new_tables:
                self._grow(max(self._grown_for / 2, FIRST_TURNS[-1]))
            else:
                break
        self._drop_tables()

    def expected_seconds(self) -> float:
        return min(self._forecast()[1], self._listing_seconds(), self._multinomials.seconds)

    def raise_floor(self, horizon: Budget) -> None:
        """For a count that looks out of reach: prove what can be proved."""
        self._budget.report("an exact count looks out of reach; raising the lower bound")
        model, example = self._listing.model, self._listing.example
        plain = replace(self._settings, presolve=False)
        examples = [example] if example else first_solutions(model, 1, plain, self._budget)
        if not examples:
            self._settle(Tally(0), "listing")
            return
        self._listing.example, self.floor = examples[0], max(self.floor, 1)
        overrun = self._listing_seconds() / (horizon.remaining() + 1e-9)
        self.count_blocks(horizon.within(horizon.remaining() / (20 if overrun < 10 else 1)))
        if overrun < 1000:
            self._list(horizon.remaining(), self._settings)

    def count_blocks(self, horizon: Budget) -> None:
        """Raise the floor around a solution, if one is known."""
        if self._listing.example:
            with suppress(OutOfTime):
                for bound in lower_bounds(self.system, self._listing.example, horizon):
                    self.floor = max(self.floor, bound)

    def _forecast(self) -> tuple[float, float]:
        return self._tables.forecast() if self._tables else (inf, inf)

    def _timed(self, left: float) -> bool:
        """Whether listing has had its trial, or is too far out of reach to deserve one."""
        return self._listed_for >= TRIAL_SECONDS or self._listing_seconds() > 1e4 * left

    def _listing_seconds(self) -> float:
        each = SECONDS_PER_CLASS + SECONDS_PER_POSITION * sum(self._listing.model.copies)
        found = self._listing.classes
        if found >= CLASSES_TO_TIME:
            each = max(each, self._listed_for / found)
        return max(1.5 * self._listed_for, each * exp(min(200, self.estimate.log_classes)))

    def _listing_turn(self, listing: float, likely: float) -> float:
        if likely < inf:
            return max(2 * listing, min(likely / 2, 10 * self._listed_for))
        if self._listed_for < TRIAL_SECONDS:
            return TRIAL_SECONDS
        # The first classes come fastest, so a long run is timed once more before it is trusted.
        return listing / 8 if listing > 40 * self._listed_for else inf

    def _searching(self) -> Settings:
        """A turn that may be cut short is not worth starting CP-SAT for."""
        return replace(self._settings, backend="search")

    def _sum_multinomials(self) -> None:
        self._budget.report("summing multinomials")
        self._settle(self._multinomials.tally(self._goal), "multinomials")

    def _grow(self, seconds: float) -> None:
        if self._new_tables is None:
            return
        self._budget.report("counting by tables")
        self._grown_for += seconds
        try:
            self._tables = self._tables or self._new_tables()
            if self._tables.grow(seconds):
                self._settle(self._tables.tally(), "tables")
        except (TooLarge, MemoryError):
            self._drop_tables()

    def _drop_tables(self) -> None:
        self._tables = self._new_tables = None

    def _list(self, seconds: float, settings: Settings) -> None:
        self._budget.report("counting by listing")
        self._listed_for, listing = seconds, self._listing
        try:
            tally = listing.tally(settings, self._budget.within(seconds), self._goal)
            self._settle(tally, "listing")
        except OutOfTime:
            self._budget.check()
        finally:
            self.floor = max(self.floor, listing.secrets)

    def _settle(self, tally: Tally, method: str) -> None:
        self.tally, self.floor, self.method = tally, tally.total, method
        self._drop_tables()
