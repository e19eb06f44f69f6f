"""Choose the guess that is best for the whole game, where a short search can tell."""

from typing import NamedTuple

from ..backends import first_solutions
from ..runtime.kernel import WORK_PER_MS
from ..strategies.game import Game
from ..strategies.planner import MOST_TOGETHER, PASSES, Planner
from .advisor import COUNTING_WORK, Advice, Advisor

SEARCH_WORK = 1000 * WORK_PER_MS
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
        return _last_try(game, advisor) if tries == 1 and not advice.possible else None
    if tries == 1 or len(secrets) <= 2:
        advice = advice if advice.possible else advisor.judged(secrets[0])
        won = min(len(secrets), tries or 2)
        return Outlook(advice, True, won, len(secrets) + won - 1)
    planner, work = Planner(game, secrets, tries, worst=False), SEARCH_WORK * effort
    most = int(work / 2 / (GUESS_WORK + CELL_WORK * len(secrets)))
    guesses = game.useful_guesses(secrets, most) if len(secrets) <= most else None
    if not planner.search(guesses, work - CELL_WORK * len(secrets) * len(guesses or ()) / 2):
        if len(secrets) <= (MOST_TOGETHER * effort if tries else game.most_replies(secrets)):
            planner.sketch(PASSES[:2], advice.guess)
    if not planner.tree or not (planner.optimal or tries):
        return None
    cost = planner.goal.cost(planner.tree)
    if not (planner.optimiser and planner.optimiser.reaches(advice.guess, planner.goal, cost)):
        advice = advisor.judged(planner.tree.guess)
    lost, total = divmod(cost, planner.goal.loss)
    return Outlook(advice, planner.optimal, len(secrets) - lost, total)


def _last_try(game: Game, advisor: Advisor) -> Outlook:
    """Only a secret can win now, and each is as likely as another."""
    (found,) = first_solutions(game.model, 1, game.settings, game.budget)
    guess = game.lowering.grid.code(found)
    return Outlook(advisor.counted(guess, COUNTING_WORK) or advisor.estimated(guess), True, 1)
