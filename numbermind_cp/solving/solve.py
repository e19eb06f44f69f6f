"""Find the secret, and prove whether it is the only one."""

import os
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from ..puzzle import Puzzle, Secret, require_puzzle
from ..runtime.budget import Budget, ProgressHook
from ..runtime.display import Displayed
from ..runtime.errors import InputError, InternalError, until_stopped
from ..runtime.settings import Settings
from .alphabet_check import confirm_alphabet
from .key import by_elimination
from .secrets import Secrets

if TYPE_CHECKING:
    from concurrent.futures import Executor

Status = Literal["unique", "found", "none", "multiple", "unknown"]


@dataclass(frozen=True)
class SolveResult(Displayed):
    """`backend` names what decided: a back end, or "presolve" where that was enough.

    `complete` says that every solution was found. `cross_checked` says that `native` finished
    and agreed. `proof` is the path of the certificate, if one was written. `by_elimination`
    lists the questions, from 1, whose answer in an exam's unique key is on no sheet.
    """

    status: Status
    solutions: tuple[Secret, ...]
    complete: bool
    clues: int
    alphabet: Secret
    backend: str
    seconds: float
    cross_checked: bool = False
    proof: str | None = None
    positions: tuple[str, ...] | None = None
    by_elimination: tuple[int, ...] = ()


def solve(
    puzzle: Puzzle,
    *,
    backend: str = "auto",
    first: bool = False,
    all: bool = False,
    limit: int | None = None,
    cross_check: bool = False,
    proof: str | os.PathLike[str] | None = None,
    presolve: bool = True,
    time_limit: float | None = None,
    workers: int | None = None,
    seed: int = 0,
    sat_solver: str | None = None,
    encoding: str | None = None,
    branching: str = "fewest",
    executor: "Executor | None" = None,
    on_solution: Callable[[Any], None] | None = None,
    progress: ProgressHook | None = None,
) -> SolveResult:
    """Find a secret, then a second one or the proof that there is none.

    `first` stops at one secret. `all` lists every secret, or `limit` of them. With
    `on_solution`, each goes there as it is found, and the result keeps only the first two.
    `proof` is a file to write a certificate to, if the status is `unique` or `none`.
    Ctrl-C raises Interrupted, which carries the result so far.
    """
    require_puzzle(puzzle)
    budget = Budget(time_limit, progress)
    settings = Settings(backend, presolve, workers, seed, sat_solver, encoding, branching, executor)
    wanted = _wanted(first, all, limit)
    if proof is not None:
        _require_provable(proof, first or all)
    run = _Run(puzzle, settings, budget, wanted, limit, on_solution, fingerprint=cross_check)

    def work() -> None:
        if all:
            confirm_alphabet(puzzle, budget, workers)
        run.collect()
        if run.exhausted and not all:
            confirm_alphabet(puzzle, budget, workers)
        run.finished = True
        if proof is not None and run.exhausted:
            run.certify(proof)
        if cross_check:
            reference = Settings("native", branching=branching)
            run.compare(_Run(puzzle, reference, budget, wanted, limit, lambda _: None, True))

    return until_stopped(work, run.result)


def _require_provable(proof: str | os.PathLike[str], listing: bool) -> None:
    from ..runtime.files import require_writable

    if listing:
        raise InputError("--proof goes with neither --first nor --all")
    require_writable(proof)


def _wanted(first: bool, every: bool, limit: int | None) -> int | None:
    if first and every:
        raise InputError("choose either --first or --all")
    if limit is None:
        return None if every else 1 if first else 2
    if not every:
        raise InputError("--limit goes with --all")
    if limit < 1:
        raise InputError(f"the limit must be 1 or more, not {limit}")
    # One past the limit tells whether the list is complete.
    return min(limit + 1, sys.maxsize)


class _Run:
    """One back end's pass over the puzzle."""

    def __init__(
        self,
        puzzle: Puzzle,
        settings: Settings,
        budget: Budget,
        wanted: int | None,
        limit: int | None,
        on_solution: Callable[[Any], None] | None,
        fingerprint: bool,
    ) -> None:
        self._puzzle = puzzle
        self._budget = budget
        self._wanted = wanted
        self._limit = limit
        self._on_solution = on_solution
        self._secrets = Secrets(puzzle, settings, budget, wanted)
        self._kept: list[Secret] = []
        self._found = 0
        # A sum of hashes compares two listings in any order without holding either.
        self._fingerprint = 0 if fingerprint else None
        self._proof: str | None = None
        self._cross_checked = False
        self.exhausted = False
        self.finished = False

    def collect(self) -> None:
        secrets = self._secrets.stream()
        try:
            for secret in secrets:
                if self._found == 1 and secret == self._kept[0]:
                    raise InternalError(f"{self._secrets.decided_by} gave {secret!r} twice")
                if self._found != self._limit:
                    self._keep(secret)
                self._found += 1
        finally:
            secrets.close()
        self.exhausted = self._found != self._wanted

    def certify(self, path: str | os.PathLike[str]) -> None:
        from ..proof.certificate import certify
        from ..runtime.files import write_atomically

        secret = self._kept[0] if self._kept else None
        write_atomically(path, certify(self._puzzle, secret, self._budget))
        self._proof = os.fspath(path)

    def compare(self, reference: "_Run") -> None:
        reference.collect()
        if self._found != reference._found or (
            self.exhausted and self._fingerprint != reference._fingerprint
        ):
            raise InternalError(
                f"the back ends disagree: {self._secrets.decided_by} found {self._found} "
                f"{self._kept[:2]}, and native found {reference._found} {reference._kept[:2]}"
            )
        self._cross_checked = True

    def result(self) -> SolveResult:
        status: Status = "unknown"
        if self.finished and self._found == 1:
            status = "unique" if self.exhausted else "found"
        elif self.finished:
            status = "multiple" if self._found else "none"
        puzzle = self._puzzle
        return SolveResult(
            status,
            tuple(self._kept),
            self.finished and self.exhausted,
            len(puzzle.clues),
            puzzle.alphabet,
            self._secrets.decided_by,
            self._budget.elapsed(),
            self._cross_checked,
            self._proof,
            puzzle.positions,
            by_elimination(puzzle, self._secrets.latest) if status == "unique" else (),
        )

    def _keep(self, secret: Secret) -> None:
        if self._on_solution is None or self._found < 2:
            self._kept.append(secret)
        if self._on_solution is not None:
            self._on_solution(secret)
        if self._fingerprint is not None:
            self._fingerprint += hash(secret)
