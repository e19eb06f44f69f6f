"""The chance of each symbol at each position, with every fitting secret equally likely."""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from ..model.lowering import build_model
from ..model.model import Row
from ..puzzle import Puzzle
from ..puzzle.alphabet import blank_of
from ..runtime.budget import Budget, ProgressHook
from ..runtime.errors import Interrupted, OutOfTime
from ..runtime.large_numbers import safe_repr
from ..runtime.settings import Settings
from ..solving.alphabet_check import confirm_alphabet
from .backbone import Backbone
from .counter import ALWAYS, NEVER, Census

# Unless counting looks quick, positions are proved first. Each step has a share of the time left.
QUICK_SECONDS = 2.0
PROVING_SHARE = 0.2
COUNTING_SHARE = 0.6
FLOOR_SECONDS = 0.05
# With so few classes of secrets, proving positions is no easier than listing them all.
LOG_FEW_CLASSES = 5.0


@dataclass(frozen=True, repr=False)
class OddsResult:
    """Unless `exact`, `count` is only a proved lower bound, and the odds are estimates.

    `forced` has the symbol of each position that is proved certain, and a blank elsewhere.
    `undecided` lists the positions, from 1, that were proved neither certain nor open in time.
    `best` has the highest `expected` score, and need not fit the clues or the rules.
    If no secret fits, or the run stopped too early, `odds` is empty and `best` is None.
    """

    count: int
    exact: bool
    odds: tuple[Mapping[str, Fraction], ...]
    forced: str
    best: str | None
    expected: Fraction | None
    undecided: tuple[int, ...]
    log10_estimate: float | None
    clues: int
    alphabet: str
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
    run = _Run(puzzle, Settings(workers=workers, seed=seed), Budget(time_limit, progress))
    try:
        with suppress(OutOfTime):
            run.compute()
        return run.result()
    except KeyboardInterrupt:
        raise Interrupted(run.result()) from None


class _Stock(NamedTuple):
    chances: list[list[Fraction]]
    exact: bool
    floor: int
    log10_estimate: float | None


class _Run:
    """Keeps the best odds so far, so that there is a result whenever it is stopped."""

    def __init__(self, puzzle: Puzzle, settings: Settings, budget: Budget) -> None:
        self._puzzle = puzzle
        self._settings = settings
        self._budget = budget
        self._certainty: Backbone | None = None
        self._stock = _Stock([], False, 0, None)

    def compute(self) -> None:
        budget = self._budget
        confirm_alphabet(self._puzzle, budget, self._settings.workers)
        census = self._start([])
        if census.exact:
            return
        assert census.reduction is not None
        self._certainty = certainty = Backbone(census.reduction, census.open_positions())
        few = all(race.estimate.log_classes < LOG_FEW_CLASSES for race in census.unfinished())
        if not few and any(race.expected_seconds() > QUICK_SECONDS for race in census.unfinished()):
            with suppress(OutOfTime):
                census = self._prove(census, certainty, census.horizon(PROVING_SHARE))
        if certainty.solvable is not False:
            census.finish(census.horizon(1 if few else COUNTING_SHARE))
            self._take_stock(census)
        if not census.exact:
            census = self._prove(census, certainty, budget)
            for race in census.unfinished():
                race.count_blocks(budget.within(FLOOR_SECONDS))
            self._take_stock(census)

    def _start(self, certain: list[int]) -> Census:
        model = build_model(self._puzzle, self._budget)
        if certain:
            rows = [
                Row(sorted(certain), len(certain), len(certain)),
                *map(model.row, range(model.rows)),
            ]
            model = model.keeping(()).with_rows(rows)
        census = Census(self._settings, self._budget, "shares")
        census.start(model, self._puzzle.distinct)
        self._take_stock(census)
        return census

    def _prove(self, census: Census, certainty: Backbone, budget: Budget) -> Census:
        """Decide the certain positions. Stated as one more clue, they leave less to count."""
        known = len(certainty.proved)
        certainty.decide(self._settings, budget)
        if len(certainty.proved) == known:
            return census
        return self._start(certainty.proved)

    def _take_stock(self, census: Census) -> None:
        chances = [] if census.exact and not census.floor else census.chances()
        floor = max(census.floor, self._stock.floor)
        self._stock = _Stock(chances, census.exact, floor, census.log10_estimate())

    def result(self) -> OddsResult:
        puzzle, certainty, alphabet = self._puzzle, self._certainty, self._puzzle.alphabet
        chances, exact, floor, log10_estimate = self._stock
        undecided = () if exact else certainty.undecided if certainty else range(puzzle.length)
        if certainty and certainty.solvable is False:
            chances, exact, log10_estimate = [], True, None
        elif certainty and not exact:
            floor = max(floor, int(bool(certainty.solvable)))
            for cell in certainty.proved:
                position, symbol = divmod(cell, len(alphabet))
                chances[position] = [ALWAYS if n == symbol else NEVER for n in range(len(alphabet))]
        best, tops = _best_sheet(chances, alphabet)
        blank = blank_of(alphabet)
        forced = [symbol if top == 1 else blank for symbol, top in zip(best, tops, strict=True)]
        expected = sum((top * times for top, times in Counter(tops).items()), NEVER)
        return OddsResult(
            floor,
            exact,
            tuple(dict(zip(alphabet, position, strict=True)) for position in chances),
            "".join(forced) or blank * puzzle.length,
            best or None,
            expected if best else None,
            tuple(position + 1 for position in undecided),
            log10_estimate,
            len(puzzle.clues),
            alphabet,
            self._budget.elapsed(),
        )


def _best_sheet(chances: list[list[Fraction]], alphabet: str) -> tuple[str, list[Fraction]]:
    """The likeliest symbol of each position, and its chance."""
    # Comparing long fractions is slow, and most positions share theirs.
    top_of: dict[frozenset[int], Fraction] = {}
    best, tops = [], []
    for position in chances:
        identities = list(map(id, position))
        key = frozenset(identities)
        if key not in top_of:
            top_of[key] = max(dict(zip(identities, position, strict=True)).values())
        best.append(alphabet[identities.index(id(top_of[key]))])
        tops.append(top_of[key])
    return "".join(best), tops
