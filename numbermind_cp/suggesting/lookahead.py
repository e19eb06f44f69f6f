"""Choose the guess that is best for the whole game, where a short search can tell."""

from contextlib import suppress
from math import inf, log
from typing import NamedTuple

from ..backends import first_solutions
from ..puzzle import Code
from ..runtime.kernel import WORK_PER_MS
from ..strategies.game import Game
from .advisor import COUNTING_WORK, Advice, Advisor

SEARCH_WORK = 1000 * WORK_PER_MS
# A search that is forecast not to finish gets this much, since the forecast can be far too high.
QUICK_WORK = 20 * WORK_PER_MS
OPENING_WORK = WORK_PER_MS // 300
# Symmetries of the first guess fade deeper down, so they save no more than this factor.
MOST_ALIKE = 200
# With so few guesses and positions apart, symmetries and lines do better than the forecast.
FEW_GUESSES = 1500
# The work of one cell of the table of replies, the first strategy included, and of one guess.
CELL_WORK = 12
GUESS_WORK = WORK_PER_MS // 1000


class Outlook(NamedTuple):
    """A strategy that starts with the advice wins `won` games, and takes `total` guesses in all."""

    advice: Advice
    optimal: bool = False
    won: int | None = None
    total: int | None = None


def look_ahead(game: Game, advisor: Advisor, tries: int | None, effort: float) -> Outlook | None:
    """None leaves the advice for this turn as it is.

    An unproved strategy is only preferred under a limit on tries, which that advice ignores.
    """
    advice, secrets = advisor.advice, advisor.secrets
    if advice is None:
        return None
    if not secrets:
        return _last_try(game, advisor, advice) if tries == 1 else None
    if tries == 1 or len(secrets) <= 2:
        advice = advice if advice.possible else advisor.judged(secrets[0])
        won = min(len(secrets), tries or 2)
        return Outlook(advice, True, won, len(secrets) + won - 1)
    return _search(game, advisor, advice, tries, effort)


def _search(
    game: Game, advisor: Advisor, advice: Advice, tries: int | None, effort: float
) -> Outlook | None:
    from ..strategies.planner import MOST_TOGETHER, PASSES, Planner
    from ..strategies.search import TooDeep

    secrets = advisor.secrets or []
    planner, work = Planner(game, secrets, tries, worst=False), SEARCH_WORK * effort
    guesses = _guesses(game, secrets, work) if tries else _promising(game, secrets, advice, work)
    if not guesses:
        work = QUICK_WORK * effort
        guesses = _guesses(game, secrets, work)
    with suppress(TooDeep):
        if not planner.search(guesses, work - CELL_WORK * len(secrets) * len(guesses or ()) / 2):
            # A rough plan is proved optimal only if one guess tells nearly all the secrets apart.
            if advice.worst_case <= 2 or (tries and len(secrets) <= MOST_TOGETHER * effort):
                planner.sketch(PASSES[:2], advice.guess)
    if not planner.tree or not (planner.optimal or tries):
        return None
    cost = planner.goal.cost(planner.tree)
    if not (planner.optimiser and planner.optimiser.reaches(advice.guess, planner.goal, cost)):
        advice = advisor.judged(planner.tree.guess)
    lost, total = divmod(cost, planner.goal.loss)
    return Outlook(advice, planner.optimal, len(secrets) - lost, total)


def _guesses(game: Game, secrets: list[Code], work: float, most: float = inf) -> list[Code] | None:
    """The guesses to search, if their table takes no more than half the work."""
    most = min(most, work / 2 / (GUESS_WORK + CELL_WORK * len(secrets)))
    return game.useful_guesses(secrets, int(most)) if len(secrets) <= most else None


def _promising(game: Game, secrets: list[Code], advice: Advice, work: float) -> list[Code] | None:
    """The same, if the search is also forecast to finish."""
    if game.positions_apart and (guesses := _guesses(game, secrets, work, FEW_GUESSES)):
        return guesses
    openings = work / _work_of_one_opening(advice)
    guesses = _guesses(game, secrets, work, openings * MOST_ALIKE) if openings >= 1 else None
    if guesses and len(guesses) > openings:
        if len(game.symmetry(guesses).representatives(range(len(secrets)))) > openings:
            return None
    return guesses


def _work_of_one_opening(advice: Advice) -> float:
    """A forecast of what it takes to refute one first guess, fitted to games of many kinds.

    It grows eightfold with each further split that the secrets need, at the advice's rate.
    """
    sizes = advice.replies.values()
    secrets = sum(sizes)
    rate = max(1.2, secrets**2 / sum(size * size for size in sizes))
    splits = log(secrets) / log(rate)
    return OPENING_WORK * secrets * 8 ** (splits - 3)


def _last_try(game: Game, advisor: Advisor, advice: Advice) -> Outlook:
    """Only a secret can win now, and each is as likely as another."""
    if advice.possible:
        return Outlook(advice, True, 1)
    (found,) = first_solutions(game.model, 1, game.settings, game.budget)
    guess = game.lowering.grid.code(found)
    return Outlook(advisor.counted(guess, COUNTING_WORK) or advisor.estimated(guess), True, 1)
