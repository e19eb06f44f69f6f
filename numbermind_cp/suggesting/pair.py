"""Choose one position and symbol to test: the pair whose chance is nearest to a half."""

from fractions import Fraction
from math import floor, log

from ..counting.counter import ModelCounter
from ..runtime.kernel import WORK_PER_MS
from ..strategies.game import Game
from .advisor import COUNTING_WORK, Advice

SAMPLING_WORK = 1000 * WORK_PER_MS


def best_pair(game: Game) -> tuple[Advice, int] | None:
    """A guess that is blank but for one position, and that position. None if no secret fits.

    The reply is 1 if the pair is right, and 0 if not.
    """
    puzzle, counter = game.puzzle, ModelCounter(game.settings, game.budget, "marginals")
    counter.start(game.model)
    counter.finish(min(COUNTING_WORK, game.long_step))
    counter.find_example()
    if counter.exact and not counter.lower_bound:
        return None
    counter.draw_samples(SAMPLING_WORK)
    chances = counter.chances()[: game.model.secret_cells]
    # Cells share their fractions, which are slow to compare. A right pair is the better news.
    distinct = {id(chance): chance for chance in chances}.values()
    chance = min(distinct, key=lambda chance: (abs(2 * chance - 1), -chance))
    cell = chances.index(chance)
    position = next(at for at in range(puzzle.length) if cell in game.model.group(at))
    symbol = puzzle.allowed(position)[cell - game.model.group_start[position]]
    count = counter.lower_bound if counter.exact else _about(counter.log_estimate())
    replies = {0: int(count * (1 - chance)), 1: int(count * chance)}
    guess = (puzzle.spelling.blank * position + chr(symbol)).ljust(
        puzzle.length, puzzle.spelling.blank
    )
    left = {reply: secrets for reply, secrets in replies.items() if secrets} or {1: 1}
    return Advice(guess, left, puzzle.length == 1 and chance > 0, counter.exact), position


def _about(log_count: float) -> int:
    zeros, rest = divmod(log_count / log(10), 1)
    unit: int = 10 ** int(zeros)
    return floor(Fraction(10**rest) * unit)
