"""When a reply contradicts the others, find the mistyped or miscounted score that explains it."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import product
from typing import NamedTuple

from ..backends import first_solutions
from ..counting.counter import ModelCounter
from ..model.grid import Grid
from ..model.lowering import build_model
from ..puzzle import Puzzle
from ..puzzle.scores import Counts, Score
from ..runtime.budget import Budget
from ..runtime.errors import InputError, OutOfTime
from ..runtime.settings import Settings

MOST_SLIPS = 3
# Only so many of the latest clues are doubted, and for so long.
MOST_DOUBTED = 40
SECONDS = 5


class Slip(NamedTuple):
    """If `clue`, from 0, really scored `score`, the game is `puzzle`."""

    clue: int
    score: Score
    puzzle: Puzzle


def likeliest_slips(puzzle: Puzzle, settings: Settings, budget: Budget) -> list[Slip]:
    """Single changes that let a secret fit: small ones first, then those that leave more secrets.

    The more secrets a score leaves, the likelier it was to be given.
    """
    budget = budget.within(SECONDS)
    budget.report("looking for a slip")
    found: list[tuple[int, float, int, Slip]] = []
    doubted = range(len(puzzle.clues))[::-1][:MOST_DOUBTED]
    with suppress(OutOfTime):
        for size in 1, 2:
            for index in doubted if len(found) < MOST_SLIPS else ():
                for slip in _slips(puzzle, index, size):
                    model = build_model(slip.puzzle, budget)
                    if first_solutions(model, 1, settings, budget):
                        counter = ModelCounter(settings, budget)
                        counter.start(model)
                        found.append((size, -counter.log_estimate(), len(found), slip))
        if not found:
            return list(_any_other_reply(puzzle, settings, budget))
    return [slip for *_, slip in sorted(found)[:MOST_SLIPS]]


def _slips(puzzle: Puzzle, index: int, size: int) -> Iterator[Slip]:
    for score in _nearby(puzzle, index, size):
        # A score that the feedback cannot give is no slip.
        with suppress(InputError):
            yield _rescored(puzzle, index, score)


def _nearby(puzzle: Puzzle, index: int, size: int) -> list[Score]:
    """Scores that are off by `size` pegs or answers. Swapping two counts is one slip."""
    stated, scoring = puzzle.clues[index].matches, puzzle.scoring
    if isinstance(stated, Counts):
        shifts = product(range(-size, size + 1), repeat=2)
        # A peg of the wrong colour moves both counts, in opposite directions.
        counts = [
            Counts(stated.exact + one, stated.other + other)
            for one, other in shifts
            if max(abs(one), abs(other), abs(one + other)) == size
        ]
        swapped = Counts(stated.other, stated.exact)
        counts = [each for each in counts if each != swapped]
        return [*counts, *[swapped] * (size == 1 and swapped != stated)]
    steps = sorted({size * weight for weight in scoring.weights or [1] if weight})
    tallies = [puzzle.low[index] - step for step in steps] + [
        puzzle.high[index] + step for step in steps
    ]
    answered = puzzle.length - puzzle.guess(index).count(puzzle.spelling.blank)
    return [scoring.score([tally], answered) for tally in tallies]


def _any_other_reply(puzzle: Puzzle, settings: Settings, budget: Budget) -> Iterator[Slip]:
    """A score for the last guess that the earlier clues allow."""
    earlier = puzzle.with_clues(puzzle.clues[:-1])
    for found in first_solutions(build_model(earlier, budget), 1, settings, budget):
        score = puzzle.scores(Grid(earlier).spell(found))[-1]
        yield _rescored(puzzle, len(puzzle.clues) - 1, score)


def _rescored(puzzle: Puzzle, index: int, score: Score) -> Slip:
    clues = list(puzzle.clues)
    clues[index] = clues[index]._replace(matches=score)
    return Slip(index, score, puzzle.with_clues(clues))
