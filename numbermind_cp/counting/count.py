"""Count the secrets that fit."""

from contextlib import closing, suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ..model.lowering import build_model
from ..puzzle import Puzzle
from ..runtime.budget import Budget, ProgressHook
from ..runtime.errors import Interrupted, OutOfTime
from ..runtime.large_numbers import safe_repr
from ..runtime.settings import Settings
from ..solving.alphabet_check import confirm_alphabet
from ..solving.secrets import Secrets
from .counter import Census

if TYPE_CHECKING:
    from concurrent.futures import Executor


@dataclass(frozen=True, repr=False)
class CountResult:
    """Unless `exact`, `count` is a proved lower bound.

    `log10_estimate` may then say where the true count probably lies. It proves nothing.
    """

    count: int
    exact: bool
    log10_estimate: float | None
    method: str
    clues: int
    alphabet: str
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
    budget = Budget(time_limit, progress)
    auto = backend == "auto" and presolve
    settings = Settings(backend, auto, workers, seed, sat_solver, encoding, branching, executor)
    counter: Census | _OneByOne = Census(settings, budget) if auto else _OneByOne(settings, budget)

    def result() -> CountResult:
        found = counter.floor, counter.exact, counter.log10_estimate(), counter.method
        return CountResult(*found, len(puzzle.clues), puzzle.alphabet, budget.elapsed())

    try:
        with suppress(OutOfTime):
            confirm_alphabet(puzzle, budget, workers)
            if isinstance(counter, Census):
                counter.start(build_model(puzzle, budget), puzzle.distinct)
                counter.finish(counter.horizon())
                counter.raise_floor()
            else:
                counter.run(puzzle)
    except KeyboardInterrupt:
        raise Interrupted(result()) from None
    return result()


class _OneByOne:
    """Counts the secrets of one back end, each checked against the puzzle."""

    def __init__(self, settings: Settings, budget: Budget) -> None:
        self._settings = settings
        self._budget = budget
        self.floor = 0
        self.exact = False
        self.method = f"listing with {settings.backend}"

    def run(self, puzzle: Puzzle) -> None:
        with closing(Secrets(puzzle, self._settings, self._budget).stream()) as secrets:
            for _ in secrets:
                self.floor += 1
        self.exact = True

    def log10_estimate(self) -> None:
        return None
