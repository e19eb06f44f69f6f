"""Find the best way to finish a game."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from math import log
from typing import Any

from ..counting.counter import ModelCounter
from ..puzzle import Code, Puzzle, Secret
from ..puzzle.puzzle import require_puzzle
from ..runtime.budget import Budget, ProgressHook
from ..runtime.display import Displayed
from ..runtime.errors import InputError, InternalError, until_stopped
from ..runtime.settings import Settings, require_choice
from ..solving.alphabet_check import confirm_alphabet
from .game import MOST_LISTED_SYMBOLS, MOST_SIFTED, Game, checked_tries
from .planner import Planner
from .search import TooDeep
from .tree import replay, spelled

OBJECTIVES = ("average", "worst")
MOST_SECRETS = 200_000
# An estimate of so many times the limit is refused without listing the secrets.
SURELY_OVER = 1000


@dataclass(frozen=True, kw_only=True)
class StrategyResult(Displayed):
    """The figures come from replaying `tree` against each of the `secrets` that fit.

    `total` counts the guesses of all games, each winning one included; a lost game takes all its
    tries. `wins` maps a number of guesses to the secrets that it wins. No strategy wins more than
    `most_won`, and none that wins as many has a total, or with the objective "worst" a worst case,
    below `lower_bound`. Without a `guess`, no secret fits, or the run stopped too early.
    """

    guess: Secret | None = None
    optimal: bool
    secrets: int | None
    won: int | None = None
    total: int | None = None
    average: float | None = None
    worst_case: int | None = None
    wins: Mapping[int, int] = field(default_factory=dict)
    lower_bound: int | None = None
    most_won: int | None = None
    objective: str
    tries: int | None
    tree: Mapping[str, Any] | None = field(default=None, repr=False)
    clues: int
    alphabet: Secret
    positions: tuple[str, ...] | None
    seconds: float


def strategy(
    puzzle: Puzzle,
    *,
    objective: str = "average",
    tries: int | None = None,
    time_limit: float | None = 60,
    workers: int | None = None,
    seed: int = 0,
    progress: ProgressHook | None = None,
) -> StrategyResult:
    """Win as many games as `tries` more guesses can, and then minimise the objective.

    Ctrl-C raises Interrupted, which carries the best strategy so far.
    """
    require_puzzle(puzzle)
    require_choice("objective", objective, OBJECTIVES)
    run = _Run(puzzle, objective, checked_tries(tries), Budget(time_limit, progress))
    settings = Settings(workers=workers, seed=seed)
    return until_stopped(lambda: run.plan(settings), run.result)


class _Run:
    def __init__(self, puzzle: Puzzle, objective: str, tries: int | None, budget: Budget) -> None:
        self._puzzle, self._objective, self._tries, self._budget = puzzle, objective, tries, budget
        self._secrets: list[Code] | None = None
        self._planner: Planner | None = None

    def plan(self, settings: Settings) -> None:
        confirm_alphabet(self._puzzle, self._budget, settings.workers)
        self._game = game = Game(self._puzzle, settings, self._budget)
        self._secrets = secrets = _listed(game)
        if secrets:
            self._planner = Planner(game, secrets, self._tries, self._objective == "worst")
            try:
                self._planner.run()
            except TooDeep:
                if self._planner.tree is None:
                    raise InputError(
                        "the replies tell too few of the secrets apart, and a game would take "
                        "hundreds of guesses: set a limit with --tries"
                    ) from None

    def result(self) -> StrategyResult:
        puzzle, planner, secrets = self._puzzle, self._planner, self._secrets
        found = self._figures(planner, secrets) if planner and planner.tree and secrets else {}
        return StrategyResult(
            optimal=bool(planner and planner.optimal),
            secrets=None if secrets is None else len(secrets),
            objective=self._objective,
            tries=self._tries,
            clues=len(puzzle.clues),
            alphabet=puzzle.alphabet,
            positions=puzzle.positions,
            seconds=self._budget.elapsed(),
            **found,
        )

    def _figures(self, planner: Planner, secrets: list[Code]) -> dict[str, Any]:
        assert planner.tree
        puzzle, goal = self._puzzle, planner.goal
        tree = spelled(self._game, planner.tree, goal.tries)
        wins, total, worst_case = replay(puzzle, tree, [*map(puzzle.spell, secrets)], goal.tries)
        won, floor = sum(wins.values()), planner.floor(goal)
        cost = total + goal.loss * (len(secrets) - won)
        if cost != goal.cost(planner.tree) or cost < floor:
            raise InternalError("the replay of the strategy disagrees with the search")
        least_total = max(total - (cost - floor), planner.floor(goal._replace(loss=0)))
        worst = self._objective == "worst"
        return {
            "guess": tree["guess"],
            "won": won,
            "total": total,
            "average": total / len(secrets),
            "worst_case": worst_case,
            "wins": wins,
            "lower_bound": planner.least_worst_case() if worst else least_total,
            "most_won": len(secrets) - floor // goal.loss,
            "tree": tree,
        }


def _listed(game: Game) -> list[Code]:
    """The secrets. Far too many are refused on a count or an estimate, which is quicker."""
    most = min(MOST_SECRETS, MOST_LISTED_SYMBOLS // game.puzzle.length)
    hopeless = False
    if game.guesses(MOST_SIFTED) is None:
        counter = ModelCounter(game.settings, game.budget)
        counter.start(game.model)
        hopeless = counter.lower_bound > most or (
            not counter.exact and counter.log_estimate() > log(SURELY_OVER * most)
        )
    secrets = None if hopeless else game.secrets(most)
    if secrets is None:
        raise InputError(
            f"too many secrets fit: a strategy covers at most {most:,}. "
            "Use suggest or play until fewer are left"
        )
    return secrets
