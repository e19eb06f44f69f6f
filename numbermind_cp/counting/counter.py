"""Count the solutions of a puzzle's Model: presolve it, split it, and race on each part."""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial
from math import log, prod

from ..model.model import Assignment, Model
from ..model.presolve import presolve
from ..model.reduction import Reduction
from ..runtime.budget import Budget
from ..runtime.settings import Settings
from .portfolio import Growing, Portfolio
from .rooks import Rooks
from .system import SLACK, Goal, System, components, system_of, with_marks
from .tables import MOST_ROWS, Tables

# Without a time limit, a method that needs longer than this is still out of reach.
LONGEST_SECONDS = 86_400.0
# Up to this many symbols, the sets of used symbols make a small table as they are.
FEW_SYMBOLS = 10
# Estimated chances are given in millionths.
PRECISION = 10**6
NEVER, ALWAYS = Fraction(0), Fraction(1)


class Census:
    """Call `start`, then `finish` if need be. Either may raise OutOfTime; `floor` holds even so.

    With `distinct`, the Model's last rows must be those of the symbols, and the rest equations.
    The goal "shares" prepares `chances`, and "spread" prepares `replies` for the `guess`.
    """

    def __init__(
        self, settings: Settings, budget: Budget, goal: Goal = "total", guess: Assignment = ()
    ) -> None:
        self._settings = settings
        self._budget = budget
        self._goal = goal
        self._guess = guess
        self.reduction: Reduction | None = None
        self.races: list[Portfolio] = []
        self.words: Sequence[str] | None = None
        self._started = False

    @property
    def exact(self) -> bool:
        tallies = [race.tally for race in self.races]
        return self._started and (all(tallies) or any(t and not t.total for t in tallies))

    @property
    def floor(self) -> int:
        """A proved lower bound, which is the count itself once that is exact."""
        if not (self._started and self.reduction):
            return 0
        return len(self.words) if self.words else prod(race.floor for race in self.races)

    @property
    def method(self) -> str:
        if not self.exact:
            return "lower bound"
        methods = sorted({race.method for race in self.races} - {""})
        return "word list" if self.words else " and ".join(methods) or "presolve"

    def start(self, model: Model, distinct: bool) -> None:
        if not distinct or model.groups <= len(model.group(0)):
            self.reduction = presolve(model, self._budget)
        if self.reduction and model.words is not None:
            self.words = self.reduction.model.words
        elif self.reduction and self.reduction.model.groups:
            self.races = self._races(self.reduction, distinct)
        self._started = True
        for race in self.races:
            race.start()
            if race.tally and not race.tally.total:
                return

    def horizon(self, share: float = 1.0) -> Budget:
        return self._budget.within(min(LONGEST_SECONDS, share * self._budget.remaining()))

    def finish(self, horizon: Budget) -> None:
        """Count what can be counted within the horizon."""
        for race in self.unfinished():
            race.finish(horizon)
            if race.tally and not race.tally.total:
                return

    def raise_floor(self) -> None:
        races = self.unfinished()
        for done, race in enumerate(races):
            race.raise_floor(self.horizon(1 / (len(races) - done)))

    def unfinished(self) -> list[Portfolio]:
        return [] if self.exact else [race for race in self.races if not race.tally]

    def open_positions(self) -> list[int]:
        """The positions of the parts that have not been counted."""
        members = self.reduction.members() if self.reduction else []
        groups = [group.number for race in self.unfinished() for group in race.system.groups]
        return sorted(at for group in groups if group != SLACK for at in members[group])

    def log10_estimate(self) -> float | None:
        """None where the count is exact, or the run stopped before an estimate was made."""
        races = self.unfinished()
        if not (races and all(race.estimated for race in races)):
            return None
        logs = [log(max(1, race.floor)) for race in self.races if race.tally]
        logs += [max(race.estimate.log_count, log(max(1, race.floor))) for race in races]
        return sum(logs) / log(10)

    def chances(self) -> list[list[Fraction]]:
        """Each symbol's chance at each position; estimated for a part that has no tally.

        Interchangeable symbols and positions share their Fraction objects.
        """
        assert self.reduction is not None
        model = self.reduction.original
        if self.words:
            return self._word_chances(self.words, len(model.group(0)))
        reduced = [NEVER] * (self.reduction.model.cells + 1)
        for race in self.races:
            for group, chances in zip(race.system.groups, _chances(race), strict=True):
                if group.number != SLACK:
                    start = self.reduction.model.group_start[group.number]
                    reduced[start : start + len(chances)] = chances
        cells = [reduced[cell] for cell in self.reduction.cell_map]
        for cell in self.reduction.settled:
            cells[cell] = ALWAYS
        symbols = len(model.group(0))
        return [cells[start : start + symbols] for start in range(0, len(cells), symbols)]

    def replies(self) -> dict[int, int]:
        """Once exact: how many secrets give the guess each number of matches."""
        if not (self.reduction and self.floor):
            return {}
        replies = Counter({len(set(self._guess).intersection(self.reduction.settled)): 1})
        for spread in (race.tally.spread for race in self.races if race.tally):
            before, replies = replies, Counter()
            for matches, secrets in before.items():
                self._budget.check()
                for more, ways in spread.items():
                    replies[matches + more] += secrets * ways
        return dict(sorted((+replies).items()))

    def _word_chances(self, words: Sequence[str], symbols: int) -> list[list[Fraction]]:
        joined, length = "".join(words), len(words[0])
        chances = []
        for position in range(length):
            self._budget.check()
            seen = Counter(joined[position::length])
            chances.append([Fraction(seen[chr(code)], len(words)) for code in range(symbols)])
        return chances

    def _races(self, reduction: Reduction, distinct: bool) -> list[Portfolio]:
        budget, goal = self._budget, self._goal
        system = system_of(reduction, budget)
        if self._guess:
            system = with_marks(system, reduction, self._guess)
        if distinct and len(reduction.original.group(0)) > FEW_SYMBOLS:
            tables = partial(self._smaller_tables, reduction, system)
            return [Portfolio(system, tables, self._settings, budget, goal)]
        parts = sorted(components(system, budget), key=lambda part: len(part.groups))
        return [
            Portfolio(part, partial(Tables, part, budget, goal), self._settings, budget, goal)
            for part in parts
        ]

    def _smaller_tables(self, reduction: Reduction, system: System) -> Growing:
        plain = Tables(system, self._budget, self._goal)
        if reduction.original.rows >= MOST_ROWS:
            return plain
        rooks = Rooks(reduction, system, self._budget, self._goal, self._guess)
        if max(rooks.boxes) < max(plain.boxes):
            return rooks
        return plain


def _chances(race: Portfolio) -> Iterator[list[Fraction]]:
    """For each cell of each group, the chance of any one symbol that it stands for."""
    if race.tally:
        shares = race.tally.shares
    else:
        # No estimate may read as impossible.
        scaled = (race.estimate.chances * PRECISION).round().clip(1)
        shares = race.system.by_group(map(int, scaled))
    for group, cells in zip(race.system.groups, shares, strict=True):
        total, pairs = sum(cells) or 1, zip(cells, group.cells, strict=True)
        yield [Fraction(share, total * cell.weight) for share, cell in pairs]
