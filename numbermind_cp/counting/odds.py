"""The chance of each symbol at each position, with every fitting secret equally likely."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise
from math import lcm
from typing import NamedTuple

from ..model.grid import Grid
from ..model.lowering import build_model
from ..model.model import Row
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
            self._counter.raise_lower_bound(BOUNDING_WORK)
            self._take_stock()

    def _prove(self, backbone: Backbone, budget: Budget) -> None:
        """Decide the certain positions. Stated as one more row, they leave less to count."""
        known = len(backbone.proved)
        backbone.decide(self._settings, budget)
        if len(certain := sorted(backbone.proved)) > known:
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
        if self._best is not None and chances != self._known.chances:
            self._best = None
        estimate = counter.log10_estimate(), counter.errors()
        self._known = _Known(chances, counter.exact, proved, *estimate)

    def _choose_best(self) -> None:
        """The likeliest symbols make the best sheet, unless they break a rule."""
        puzzle, chances = self._puzzle, self._known.chances[: self._grid.cells]
        if self._best is not None or not chances:
            return
        if (likeliest := self._likeliest()) is not None:
            self._best = likeliest
            return
        from .best_sheet import best_assignment

        rules = build_model(replace(puzzle.declared(), clues=(), feedback="exact"), self._budget)
        denominator = lcm(*{chance.denominator for chance in chances})
        gains = [
            (puzzle.scoring.weights[at] if puzzle.scoring.weights else 1)
            * (chance.numerator * (denominator // chance.denominator))
            for at, position in enumerate(self._by_position(chances))
            for chance in position
        ]
        best = best_assignment(rules, gains, self._settings, self._budget)
        self._best = None if best is None else self._grid.code(best)

    def _likeliest(self) -> Code | None:
        """The likeliest symbol of each position; None if together they break a rule."""
        # Comparing long fractions is slow, and most positions share theirs.
        top_of: dict[frozenset[int], int] = {}
        symbols = []
        for at, position in enumerate(self._by_position(self._known.chances)):
            identities = list(map(id, position))
            if (key := frozenset(identities)) not in top_of:
                top_of[key] = id(max(dict(zip(identities, position, strict=True)).values()))
            symbols.append(self._puzzle.allowed(at)[identities.index(top_of[key])])
        code = "".join(map(chr, symbols))
        return None if any(self._puzzle.broken_rules(code)) else code

    def _by_position(self, chances: Sequence[Fraction]) -> list[Sequence[Fraction]]:
        return [chances[start:end] for start, end in pairwise(self._grid.start) if chances]

    def result(self) -> OddsResult:
        puzzle, backbone, known = self._puzzle, self._backbone, self._known
        if backbone and backbone.solvable is False:
            known = _Known(exact=True, errors=(0, 0))
        undecided = backbone.undecided if backbone else range(puzzle.length)
        best = (self._best or self._likeliest()) if known.chances else None
        positions = self._by_position(known.chances)
        return OddsResult(
            max(known.lower_bound, int(bool(backbone and backbone.solvable))),
            known.exact,
            tuple(map(self._named, range(puzzle.length), positions)),
            puzzle.spell(self._forced(positions)),
            None if best is None else puzzle.spell(best),
            None if best is None else self._expected(best),
            () if known.exact else tuple(position + 1 for position in undecided),
            known.log10_estimate,
            *known.errors,
            () if best is None else by_elimination(puzzle, best),
            len(puzzle.clues),
            puzzle.alphabet,
            puzzle.positions,
            self._budget.elapsed(),
        )

    def _named(self, position: int, chances: Sequence[Fraction]) -> dict[str, Fraction]:
        names: Sequence[str] = self._puzzle.alphabet
        if self._puzzle.choices:
            names = [names[symbol] for symbol in self._puzzle.allowed(position)]
        return dict(zip(names, chances, strict=True))

    def _forced(self, positions: Sequence[Sequence[Fraction]]) -> Code:
        forced = [self._puzzle.spelling.blank] * self._puzzle.length
        for at, chances in enumerate(positions):
            # A certain symbol is the only one with a chance, so the first such symbol tells.
            first = next(index for index, chance in enumerate(chances) if chance)
            if chances[first] == 1:
                forced[at] = chr(self._puzzle.allowed(at)[first])
        return "".join(forced)

    def _expected(self, sheet: Code) -> Fraction:
        """The score in points; under other feedback, the number of exact matches."""
        scoring, chances = self._puzzle.scoring, self._known.chances
        taken = [chances[cell] for cell in self._grid.cells_of(sheet)]
        # Adding long fractions is slow too.
        weights = Counter[int]()
        for at, chance in enumerate(taken):
            weights[id(chance)] += scoring.weights[at] if scoring.weights else 1
        different = {id(chance): chance for chance in taken}
        tally = sum([chance * weights[key] for key, chance in different.items()], NEVER)
        return tally * scoring.step - scoring.penalty * scoring.length if scoring.marked else tally
