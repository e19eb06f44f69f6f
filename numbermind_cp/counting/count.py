"""Count the secrets that fit."""

from contextlib import closing
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ..model.lowering import build_model
from ..puzzle import Puzzle, Secret
from ..puzzle.puzzle import require_puzzle
from ..runtime.budget import Budget, ProgressHook
from ..runtime.display import Displayed
from ..runtime.errors import until_stopped
from ..runtime.large_numbers import safe_repr
from ..runtime.settings import Settings
from ..solving.alphabet_check import confirm_alphabet
from ..solving.secrets import Secrets
from .counter import ModelCounter
from .work import allowance, work_in

if TYPE_CHECKING:
    from concurrent.futures import Executor

# Each step's share of the work that the time limit allows.
LISTING_SHARE = 0.1
SAMPLING_SHARE = 0.1
BOUNDING_SHARE = 0.2
COUNTING_SHARE = 0.8
# A forecast that no sample supports may be too high, so the deadline is left to decide.
UNSURE_SHARE = 5
MOST_BOUNDING_WORK = work_in(2)


@dataclass(frozen=True, repr=False)
class CountResult(Displayed):
    """Unless `exact`, `count` is a proved lower bound.

    `log10_estimate` may then say where the true count probably lies. It proves nothing.
    `relative_error` is its standard error as a share of the count, where sampling gave one.
    """

    count: int
    exact: bool
    log10_estimate: float | None
    relative_error: float | None
    method: str
    clues: int
    alphabet: Secret
    seconds: float

    __repr__ = safe_repr


def count(
    puzzle: Puzzle,
    *,
    backend: str = "auto",
    presolve: bool = True,
    time_limit: float | None = 60,
    workers: int | None = None,
    seed: int = 0,
    sat_solver: str | None = None,
    encoding: str | None = None,
    branching: str = "fewest",
    executor: "Executor | None" = None,
    progress: ProgressHook | None = None,
) -> CountResult:
    """Count by the method that suits the puzzle.

    Any `backend` but "auto", or `presolve=False`, lists the secrets one by one, without presolve,
    as a cross-check. Ctrl-C raises Interrupted, which carries the lower bound so far.
    """
    require_puzzle(puzzle)
    budget = Budget(time_limit, progress)
    auto = backend == "auto" and presolve
    settings = Settings(backend, auto, workers, seed, sat_solver, encoding, branching, executor)
    counter = ModelCounter(settings, budget)
    listed, complete = 0, False

    def run() -> None:
        nonlocal listed, complete
        confirm_alphabet(puzzle, budget, workers)
        if auto:
            counter.start(build_model(puzzle, budget))
            _finish(counter, allowance(time_limit))
            return
        with closing(Secrets(puzzle, settings, budget).stream()) as secrets:
            for _ in secrets:
                listed += 1
        complete = True

    def result() -> CountResult:
        about = len(puzzle.clues), puzzle.alphabet, budget.elapsed()
        if not auto:
            error = 0 if complete else None
            return CountResult(listed, complete, None, error, f"listing with {backend}", *about)
        proved, exact, estimate = counter.lower_bound, counter.exact, counter.log10_estimate()
        return CountResult(proved, exact, estimate, counter.errors()[0], counter.method, *about)

    return until_stopped(run, result)


def _finish(counter: ModelCounter, work: float) -> None:
    """A long listing comes last, so that a time-out in it leaves an estimate and a bound."""
    counter.finish(work, LISTING_SHARE * work)
    counter.draw_samples(SAMPLING_SHARE * work)
    counter.find_example()
    counter.raise_lower_bound(min(BOUNDING_SHARE * work, MOST_BOUNDING_WORK))
    sampled = counter.errors()[0] is not None
    counter.finish((COUNTING_SHARE if sampled else UNSURE_SHARE) * work)
