"""The choices that steer solving. None of them can change a verdict."""

import os
from dataclasses import dataclass
from typing import TYPE_CHECKING

from .errors import InputError

if TYPE_CHECKING:
    from concurrent.futures import Executor

BACKENDS = ("auto", "cpsat", "sat", "search", "native")
BRANCHINGS = ("fewest", "sorted")
CLAUSE_ENCODINGS = (
    "seqcounter",
    "totalizer",
    "mtotalizer",
    "kmtotalizer",
    "sortnetwrk",
    "cardnetwrk",
)
ENCODINGS = (*CLAUSE_ENCODINGS, "native")
# Lingeling and Maplesat are left out: both can take the process down on valid input.
AT_MOST_SOLVERS = ("minicard", "gluecard3", "gluecard4")
SAT_SOLVERS = (
    "cadical153",
    "cadical195",
    "glucose3",
    "glucose4",
    "glucose42",
    "maplechrono",
    "maplecm",
    "minisat22",
    *AT_MOST_SOLVERS,
)
MAX_WORKERS = 1024


@dataclass(frozen=True, slots=True)
class Settings:
    backend: str = "auto"
    presolve: bool = True
    workers: int | None = None
    seed: int = 0
    sat_solver: str | None = None
    encoding: str | None = None
    branching: str = "fewest"
    executor: "Executor | None" = None

    def __post_init__(self) -> None:
        require_choice("back end", self.backend, BACKENDS)
        require_choice("branching", self.branching, BRANCHINGS)
        if self.sat_solver is not None:
            require_choice("SAT solver", self.sat_solver, SAT_SOLVERS)
        if self.encoding is not None:
            require_choice("encoding", self.encoding, ENCODINGS)
        if self.encoding == "native" and self.sat_solver not in (None, *AT_MOST_SOLVERS):
            raise InputError(
                f"{self.sat_solver} has no at-most constraints; "
                f"the native encoding needs one of {', '.join(AT_MOST_SOLVERS)}"
            )
        if self.workers is not None and not 1 <= self.workers <= MAX_WORKERS:
            raise InputError(f"workers must be from 1 to {MAX_WORKERS}, not {self.workers}")
        if self.executor is not None and self.backend not in ("auto", "search"):
            raise InputError(f"only auto and search can run on a cluster, not {self.backend}")

    def threads(self) -> int:
        """The workers asked for, or else the cores that this process may use."""
        if self.workers is not None:
            return self.workers
        if hasattr(os, "sched_getaffinity"):
            return len(os.sched_getaffinity(0))
        return os.cpu_count() or 1

    def sat_pair(self) -> tuple[str, str]:
        """The SAT solver and the encoding; one that was left open is chosen to suit the other."""
        suited = "cadical195" if self.encoding in CLAUSE_ENCODINGS else "minicard"
        solver = self.sat_solver or suited
        return solver, self.encoding or ("native" if solver in AT_MOST_SOLVERS else "kmtotalizer")


def require_choice(what: str, value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise InputError(f"unknown {what} {value!r}; choose from {', '.join(choices)}")
