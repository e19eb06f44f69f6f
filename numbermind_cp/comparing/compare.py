"""Run several back ends on one puzzle, each in its own process, and see whether they agree."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

from ..puzzle import Puzzle, Secret, require_puzzle
from ..runtime.budget import Budget, ProgressHook
from ..runtime.display import Displayed
from ..runtime.errors import InputError, InternalError, OutOfTime, until_stopped
from ..runtime.settings import AT_MOST_SOLVERS, Settings
from ..runtime.worker import Worker
from ..solving.alphabet_check import refuse_alphabet
from ..solving.solve import solve
from .outside_solver import OutsideSolver
from .run import VERDICTS, Run

DEFAULT_BACKENDS = ("cpsat", "sat", "search", "native")
# Starting a process and measuring its model come on top of the time limit, up to this much.
SETUP_SECONDS = 60
# A run that does not stop by itself this soon after its limit is killed.
GRACE_SECONDS = 1


@dataclass(frozen=True)
class CompareResult(Displayed):
    """`agree` is false if no one set of solutions could explain all the runs."""

    agree: bool
    runs: tuple[Run, ...]
    clues: int
    alphabet: Secret


def compare(
    puzzle: Puzzle,
    *,
    backends: Sequence[str] = DEFAULT_BACKENDS,
    sat_solvers: Sequence[str] = (),
    encodings: Sequence[str] = (),
    solvers: Sequence[str] = (),
    presolve: bool = False,
    time_limit: float | None = 60,
    workers: int | None = None,
    seed: int = 0,
    branching: str = "fewest",
    progress: ProgressHook | None = None,
) -> CompareResult:
    """`sat` runs once for each pair of solver and encoding. The time limit is for each run.

    `solvers` are outside commands, like "clasp {opb}".
    """
    require_puzzle(puzzle)
    outsiders = list(map(OutsideSolver, [solvers] if isinstance(solvers, str) else solvers))
    base = Settings(presolve=presolve, workers=workers, seed=seed, branching=branching)
    entrants = list(dict.fromkeys(_entrants(base, backends, sat_solvers, encodings)))
    runs: list[Run] = []

    def result() -> CompareResult:
        return CompareResult(agree(runs), tuple(runs), len(puzzle.clues), puzzle.alphabet)

    watch = Budget(time_limit, progress)
    total = len(entrants) + len(outsiders)

    def work() -> None:
        # An assumed alphabet is settled once here, so that no run's time includes that.
        if puzzle.alphabet_assumed:
            if solve(puzzle, time_limit=time_limit, workers=workers).status == "unknown":
                refuse_alphabet(puzzle)
        declared = puzzle.declared()
        for settings in entrants:
            run = Run(settings.backend, settings.sat_solver, settings.encoding)
            watch.report(run.label, len(runs) / total)
            runs.append(_isolated(run, declared, settings, time_limit))
        for solver in outsiders:
            watch.report(solver.command, len(runs) / total)
            runs.append(solver.run(declared, time_limit))

    return until_stopped(work, result)


def agree(runs: Sequence[Run]) -> bool:
    """A secret that was found before a time-out also counts against another run's verdict."""
    verdicts = {run.status for run in runs if run.status in VERDICTS}
    secrets = {secret for run in runs for secret in run.solutions}
    if len(verdicts) > 1:
        return False
    return not (("none" in verdicts and secrets) or ("unique" in verdicts and len(secrets) > 1))


def _entrants(
    base: Settings, backends: Sequence[str], solvers: Sequence[str], encodings: Sequence[str]
) -> Iterator[Settings]:
    if (solvers or encodings) and "sat" not in backends:
        raise InputError("--sat-solver and --encoding go with --backend sat")
    open_choice: Sequence[str | None] = [None]
    pairs = list(product(solvers or open_choice, encodings or open_choice))
    workable = [
        pair for pair in pairs if pair[1] != "native" or pair[0] in (None, *AT_MOST_SOLVERS)
    ]
    for backend in backends:
        if backend != "sat":
            yield replace(base, backend=backend)
            continue
        # With no pair that works, Settings says why.
        for solver, encoding in workable or pairs:
            asked = replace(base, backend="sat", sat_solver=solver, encoding=encoding)
            solver, encoding = asked.sat_pair()
            yield replace(asked, sat_solver=solver, encoding=encoding)


def _isolated(run: Run, puzzle: Puzzle, settings: Settings, time_limit: float | None) -> Run:
    limit = math.inf if time_limit is None else time_limit
    budget = Budget(limit + SETUP_SECONDS)
    with Worker(
        f"{__package__}.compare_worker:trial", puzzle, settings, limit, isolated=True
    ) as child:
        try:
            variables, constraints = child.receive(budget)
            run = replace(run, variables=variables, constraints=constraints)
            budget = Budget(limit + GRACE_SECONDS)
            solved = child.receive(budget)
        except OutOfTime:
            return replace(run, seconds=budget.elapsed())
        except (InputError, InternalError) as error:
            status = "refused" if isinstance(error, InputError) else "crashed"
            return replace(run, status=status, seconds=budget.elapsed(), detail=str(error))
    return replace(run, status=solved.status, seconds=solved.seconds, solutions=solved.solutions)
