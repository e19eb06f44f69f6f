"""The chance of each symbol at each position, with every fitting secret equally likely."""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from ..alphabet import blank_of
from ..budget import Budget, ProgressHook
from ..compiler.model import build_model
from ..counting.census import ALWAYS, NEVER, Census
from ..counting.certain import Certainty
from ..counting.system import SLACK
from ..errors import Interrupted, OutOfTime
from ..puzzle import Puzzle
from ..settings import Settings
from .large import safe_repr
from .unseen import confirm_alphabet

# Counting may take this share of the time. The rest is kept for proving positions.
COUNTING_SHARE = 0.6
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


class _Run:
    def __init__(self, puzzle: Puzzle, settings: Settings, budget: Budget) -> None:
        self._puzzle = puzzle
        self._settings = settings
        self._budget = budget
        self._census = Census(settings, budget, "shares")
        self._certainty: Certainty | None = None
        self._chances: list[list[Fraction]] = []
        self._exact = False

    def compute(self) -> None:
        puzzle, census, budget = self._puzzle, self._census, self._budget
        confirm_alphabet(puzzle, budget, self._settings.workers)
        census.start(build_model(puzzle, budget), puzzle.distinct)
        if not census.exact:
            self._take_stock()
            few = all(race.estimate.log_classes < LOG_FEW_CLASSES for race in census.unfinished())
            census.finish(census.horizon(1 if few else COUNTING_SHARE))
        self._take_stock()
        if self._certainty:
            self._certainty.decide(self._settings, budget)

    def _take_stock(self) -> None:
        """Note the best odds so far, so that there is a result whenever the run stops."""
        census, reduction = self._census, self._census.reduction
        self._chances = [] if census.exact and not census.floor else census.chances()
        self._exact, self._certainty = census.exact, None
        if reduction and not census.exact:
            members = reduction.members()
            groups = [group for race in census.unfinished() for group in race.system.groups]
            positions = [at for g in groups if g.number != SLACK for at in members[g.number]]
            self._certainty = Certainty(reduction, sorted(positions))

    def result(self) -> OddsResult:
        puzzle, certainty, alphabet = self._puzzle, self._certainty, self._puzzle.alphabet
        chances, exact, floor = self._chances[:], self._exact, self._census.floor
        undecided = () if exact else certainty.undecided if certainty else range(puzzle.length)
        if certainty and certainty.solvable is False:
            chances, exact = [], True
        elif certainty:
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
            None if exact else self._census.log10_estimate(),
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
