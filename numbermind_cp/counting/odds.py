"""The chance of each symbol at each position, with every fitting secret equally likely."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise, repeat
from math import lcm
from typing import NamedTuple, TypeVar

from ..model.grid import Grid
from ..model.lowering import build_model
from ..model.model import Assignment, Model, Row, bare_model
from ..puzzle import Code, Puzzle, Secret
from ..puzzle.puzzle import require_puzzle
from ..runtime.budget import Budget, ProgressHook
from ..runtime.display import Displayed
from ..runtime.errors import OutOfTime, until_stopped
from ..runtime.large_numbers import safe_repr
from ..runtime.settings import Settings
from ..solving.alphabet_check import confirm_alphabet
from ..solving.key import by_elimination
from .backbone import Backbone
from .counter import ALWAYS, NEVER, ModelCounter
from .work import allowance, work_in

# Unless counting looks this quick, positions are proved first.
QUICK_WORK = work_in(2)
# With so few classes of secrets, proving positions is no easier than listing them all.
LOG_FEW_CLASSES = 5.0
# Each step's share of the time limit. Listing has its larger share only if sampling falls short.
PROVING_SHARE = 0.2
COUNTING_SHARE = 0.6
LISTING_SHARE = 0.08
SAMPLING_SHARE = 0.7
MOST_SAMPLING_WORK = work_in(12)
BOUNDING_WORK = work_in(0.05)
GOOD_ERROR = 0.01

Value = TypeVar("Value")


@dataclass(frozen=True, repr=False)
class OddsResult(Displayed):
    """Unless `exact`, `count` is only a proved lower bound, and the odds are estimates.

    `odds` has the symbols that each position may hold. `error` is the largest standard error of
    any chance: 0 when exact, and None for an estimate that has none.
    `forced` has the symbol of each position that is proved certain, and a blank elsewhere.
    `undecided` lists the positions, from 1, that were proved neither certain nor open in time.
    `best` has the highest `expected` score among the sheets that keep the rules; it need not fit
    the clues. `by_elimination` lists the positions, from 1, at which no guess has its symbol.
    If no secret fits, or the run stopped too early, `odds` is empty and `best` is None.
    """

    count: int
    exact: bool
    odds: tuple[Mapping[str, Fraction], ...]
    forced: Secret
    best: Secret | None
    expected: Fraction | None
    undecided: tuple[int, ...]
    log10_estimate: float | None
    relative_error: float | None
    error: float | None
    by_elimination: tuple[int, ...]
    clues: int
    alphabet: Secret
    positions: tuple[str, ...] | None
    seconds: float

    __repr__ = safe_repr


def odds(
    puzzle: Puzzle,
    *,
    time_limit: float | None = 60,
    workers: int | None = None,
    seed: int = 0,
    progress: ProgressHook | None = None,
) -> OddsResult:
    """Exact odds where counting is within reach, and estimates elsewhere.

    Ctrl-C raises Interrupted, which carries the result so far.
    """
    require_puzzle(puzzle)
    run = _Run(puzzle, Settings(workers=workers, seed=seed), Budget(time_limit, progress))
    return until_stopped(lambda: run.compute(allowance(time_limit)), run.result)


class _Known(NamedTuple):
    """`chances` has one for each cell, or none at all."""

    chances: Sequence[Fraction] = ()
    likeliest: Assignment = ()
    exact: bool = False
    lower_bound: int = 0
    log10_estimate: float | None = None
    errors: tuple[float | None, float | None] = (None, None)


class _Run:
    """Keeps the best odds so far, so that there is a result whenever it is stopped."""

    def __init__(self, puzzle: Puzzle, settings: Settings, budget: Budget) -> None:
        self._puzzle = puzzle
        self._grid = Grid(puzzle)
        self._settings = settings
        self._budget = budget
        self._backbone: Backbone | None = None
        self._known = _Known()
        self._best: Code | None = None

    def compute(self, work: float) -> None:
        confirm_alphabet(self._puzzle, self._budget, self._settings.workers)
        self._model = build_model(self._puzzle, self._budget)
        self._counter = ModelCounter(self._settings, self._budget, "marginals")
        self._counter.start(self._model)
        self._take_stock()
        if not self._counter.exact:
            self._count_or_estimate(work)
        self._choose_best()

    def _count_or_estimate(self, work: float) -> None:
        budget, parts = self._budget, self._counter.unfinished()
        assert self._counter.reduction is not None
        self._backbone = Backbone(self._counter.reduction, self._counter.open_positions())
        few = all(part.estimate.log_classes < LOG_FEW_CLASSES for part in parts)
        if not few and any(part.expected_work() > QUICK_WORK for part in parts):
            with suppress(OutOfTime):
                self._prove(self._backbone, budget.within(PROVING_SHARE * budget.remaining()))
        if self._backbone.solvable is False:
            return
        self._counter.finish(COUNTING_SHARE * work, LISTING_SHARE * work)
        try:
            self._counter.draw_samples(min(SAMPLING_SHARE * work, MOST_SAMPLING_WORK))
        finally:
            self._take_stock()
        error = self._known.errors[1]
        if error is None or error > GOOD_ERROR:
            self._counter.finish(COUNTING_SHARE * work)
            self._take_stock()
        if not self._counter.exact:
            self._choose_best()
            self._prove(self._backbone, budget)
            if error is None:
                self._counter.raise_lower_bound(BOUNDING_WORK)
            self._take_stock()

    def _prove(self, backbone: Backbone, budget: Budget) -> None:
        """Decide the certain positions. Stated as one more row, they leave less to count."""
        known = len(backbone.proved)
        backbone.decide(self._settings, budget)
        if len(certain := sorted(backbone.proved)) > known:
            self._take_stock()
            counter = ModelCounter(self._settings, self._budget, "marginals")
            counter.start(self._model.with_rows([Row(certain, len(certain), len(certain))]))
            if counter.exact or self._known.errors[1] is None:
                self._counter = counter
            self._take_stock()

    def _take_stock(self) -> None:
        counter, backbone = self._counter, self._backbone
        chances = [] if counter.exact and not counter.lower_bound else counter.chances()
        proved = max(counter.lower_bound, self._known.lower_bound)
        if backbone and not counter.exact:
            for cell in backbone.proved:
                for other in self._model.group(backbone.position(cell)):
                    chances[other] = ALWAYS if other == cell else NEVER
        likeliest, best = self._likeliest(chances), None
        if chances and not any(self._puzzle.broken_rules(code := self._grid.code(likeliest))):
            best = code
        elif self._best is not None and chances == self._known.chances:
            best = self._best
        estimate = counter.log10_estimate(), counter.errors()
        known = _Known(chances, likeliest, counter.exact, proved, *estimate)
        self._known, self._best = known, best

    def _choose_best(self) -> None:
        """Find the best sheet, if the likeliest symbols together break a rule."""
        chances = self._known.chances
        if self._best is not None or not chances:
            return
        from .best_sheet import best_assignment

        denominator = lcm(*{chance.denominator for chance in chances})
        gains = [
            weight * chance.numerator * (denominator // chance.denominator)
            for weight, position in zip(self._weights(), self._by_position(chances), strict=True)
            for chance in position
        ]
        best = best_assignment(self._rules(), gains, self._budget)
        self._best = None if best is None else self._grid.code(best)

    def _rules(self) -> Model:
        """The Model without the clues' rows, or the auxiliary groups that only they need."""
        model, cells = self._model, self._grid.cells
        rules = range(len(self._puzzle.low), model.rows)
        if model.words is not None:
            return model.keeping(rules)
        rows = (row for row in map(model.row, rules) if max(row.cells, default=0) < cells)
        return bare_model(self._grid.start).with_rows(rows)

    def _likeliest(self, chances: Sequence[Fraction]) -> Assignment:
        """The likeliest cell of each position; the first among equals."""
        # Long fractions are slow to compare, so floats go first. Most cells share their fraction.
        different = dict(zip(map(id, chances), chances, strict=True))
        keys = {key: (p.numerator / p.denominator, p) for key, p in different.items()}
        positions = self._by_position([*map(keys.__getitem__, map(id, chances))])
        pairs = zip(self._grid.start, positions, strict=False)
        return tuple([start + position.index(max(position)) for start, position in pairs])

    def _by_position(self, values: Sequence[Value]) -> list[Sequence[Value]]:
        return [values[start:end] for start, end in pairwise(self._grid.start)] if values else []

    def _weights(self) -> Sequence[int]:
        return self._puzzle.scoring.weights or [1] * self._puzzle.length

    def result(self) -> OddsResult:
        puzzle, backbone, known = self._puzzle, self._backbone, self._known
        if backbone and backbone.solvable is False:
            known = _Known(exact=True, errors=(0, 0))
        best = self._best if known.chances else None
        return OddsResult(
            max(known.lower_bound, int(bool(backbone and backbone.solvable))),
            known.exact,
            tuple(map(dict, map(zip, self._options(), self._by_position(known.chances)))),
            puzzle.spell(self._forced(known)),
            None if best is None else puzzle.spell(best),
            None if best is None else self._expected(best),
            () if known.exact else tuple(position + 1 for position in self._undecided()),
            known.log10_estimate,
            *known.errors,
            () if best is None else by_elimination(puzzle, best),
            len(puzzle.clues),
            puzzle.alphabet,
            puzzle.positions,
            self._budget.elapsed(),
        )

    def _undecided(self) -> Sequence[int]:
        """A position that was proved too late to show in the odds counts as undecided."""
        if (backbone := self._backbone) is None:
            return range(self._puzzle.length)
        late = [cell for cell in backbone.proved if self._known.chances[cell] != 1]
        return sorted([*backbone.undecided, *map(backbone.position, late)])

    def _options(self) -> Iterable[Sequence[str]]:
        names, choices = self._puzzle.alphabet, self._puzzle.choices
        return ([names[s] for s in allowed] for allowed in choices) if choices else repeat(names)

    def _forced(self, known: _Known) -> Code:
        blank = self._puzzle.spelling.blank
        pairs = zip(self._grid.code(known.likeliest), known.likeliest, strict=True)
        forced = [symbol if known.chances[cell] == 1 else blank for symbol, cell in pairs]
        return "".join(forced) or blank * self._puzzle.length

    def _expected(self, sheet: Code) -> Fraction:
        """The score in points; under other feedback, the number of exact matches."""
        scoring, chances = self._puzzle.scoring, self._known.chances
        # Fractions are slow to add too, and most share their denominator.
        numerators = Counter[int]()
        for cell, weight in zip(self._grid.cells_of(sheet), self._weights(), strict=True):
            numerator, denominator = chances[cell].as_integer_ratio()
            numerators[denominator] += weight * numerator
        tally = sum(map(Fraction, numerators.values(), numerators), NEVER)
        return tally * scoring.step - scoring.penalty * scoring.length if scoring.marked else tally
