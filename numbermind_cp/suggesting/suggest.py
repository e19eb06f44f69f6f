"""Suggest the guess that leaves the fewest secrets in the worst case."""

from contextlib import suppress
from dataclasses import dataclass

from ..model.grid import Grid
from ..model.lowering import build_model
from ..puzzle import Puzzle
from ..runtime.budget import Budget, ProgressHook
from ..runtime.errors import Interrupted, OutOfTime
from ..runtime.large_numbers import safe_repr
from ..runtime.settings import Settings
from ..solving.alphabet_check import confirm_alphabet
from .advisor import Advisor


@dataclass(frozen=True, repr=False)
class Reply:
    """If the guess gets this many `matches`, that `leaves` this many secrets."""

    matches: int
    leaves: int

    __repr__ = safe_repr


@dataclass(frozen=True, repr=False)
class SuggestResult:
    """`exact` says that no guess has a smaller `worst_case`; otherwise the guess is a heuristic's.

    `estimated` says that `worst_case` and `replies` were not counted. `possible` says that the
    guess could be the secret. Without a `guess`, no secret fits, or the run has not `finished`.
    """

    guess: str | None
    worst_case: int | None
    exact: bool
    replies: tuple[Reply, ...]
    estimated: bool
    possible: bool
    finished: bool
    clues: int
    alphabet: str
    seconds: float

    __repr__ = safe_repr


def suggest(
    puzzle: Puzzle,
    *,
    time_limit: float | None = 60,
    workers: int | None = None,
    seed: int = 0,
    progress: ProgressHook | None = None,
) -> SuggestResult:
    """The guess keeps the puzzle's rules, and among equals is one that could be the secret.

    Ctrl-C raises Interrupted, which carries the best guess so far.
    """
    budget = Budget(time_limit, progress)
    advisor = Advisor(puzzle.distinct, Settings(workers=workers, seed=seed), budget)
    try:
        with suppress(OutOfTime):
            confirm_alphabet(puzzle, budget, workers)
            advisor.run(build_model(puzzle, budget), Grid(puzzle))
            return _result(puzzle, advisor, budget, finished=True)
    except KeyboardInterrupt:
        raise Interrupted(_result(puzzle, advisor, budget, finished=False)) from None
    return _result(puzzle, advisor, budget, finished=False)


def _result(puzzle: Puzzle, advisor: Advisor, budget: Budget, finished: bool) -> SuggestResult:
    about = finished, len(puzzle.clues), puzzle.alphabet, budget.elapsed()
    if advisor.advice is None:
        return SuggestResult(None, None, finished, (), False, False, *about)
    code, replies, counted = advisor.advice
    guess = code.translate(puzzle.alphabet)
    possible = puzzle.scores(guess) == [clue.matches for clue in puzzle.clues]
    listed = tuple(Reply(*reply) for reply in replies.items())
    worst_case = max(replies.values())
    return SuggestResult(guess, worst_case, advisor.optimal, listed, not counted, possible, *about)
