"""Say why a puzzle has no solution and how to repair it, or which clues it does not need."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Literal

from ..puzzle import Puzzle
from ..puzzle.symbols import UNSEEN
from ..runtime.budget import Budget, ProgressHook
from ..runtime.errors import InputError, Interrupted, OutOfTime
from ..runtime.settings import Settings
from ..solving.alphabet_check import refuse_alphabet
from .conflict import Conflict, likeliest_first
from .redundancy import redundant_clues
from .repairs import RepairSearch
from .shortlist import Repair as Repair
from .subsets import Subsets

Status = Literal["solvable", "contradictory", "impossible_rules", "unknown"]

# An easy question gets this long, on top of what the verdict took.
EASY_SECONDS = 0.05
# The repairs leave the rest of the time to the conflict.
REPAIRS_SHARE = 0.85
# Proving a conflict minimal can be far harder than all the rest. Unless the caller is thorough,
# it gets this many seconds, or this many times as long as the rest took, whichever is more.
CONFLICT_SECONDS = 3.0
CONFLICT_FACTOR = 8


@dataclass(frozen=True)
class ExplainResult:
    """Clues are numbered from 1. What is listed is always true; the flags say what more is proved.

    `conflict_minimal`: without any one of its clues, the conflict has a solution.
    `repairs_smallest`: no repair changes fewer counts. None changes fewer than `least_changes`.
    `repairs_complete`: no other repair changes as few.
    `redundant_complete`: every clue that is not listed is needed.
    `stopped`: the time limit or Ctrl-C cut the work short.
    """

    status: Status
    clues: int
    alphabet: str
    conflict: tuple[int, ...] = ()
    conflict_minimal: bool = False
    repairs: tuple[Repair, ...] = ()
    repairs_smallest: bool = False
    repairs_complete: bool = False
    least_changes: int = 0
    redundant: tuple[int, ...] = ()
    redundant_complete: bool = False
    stopped: bool = False
    seconds: float = 0.0


def explain(
    puzzle: Puzzle,
    *,
    limit: int = 10,
    thorough: bool = False,
    backend: str = "auto",
    presolve: bool = True,
    time_limit: float | None = 60,
    workers: int | None = None,
    seed: int = 0,
    sat_solver: str | None = None,
    encoding: str | None = None,
    progress: ProgressHook | None = None,
) -> ExplainResult:
    """A conflict and up to `limit` smallest repairs or, if there is a secret, the spare clues.

    `thorough` spends all the time there is on proving the conflict minimal.
    Ctrl-C raises Interrupted, which carries the result so far.
    """
    budget = Budget(time_limit, progress)
    settings = Settings(backend, presolve, workers, seed, sat_solver, encoding)
    if backend == "native":
        raise InputError("native cannot explain; choose from auto, cpsat, sat, search")
    if limit < 1:
        raise InputError(f"the limit must be 1 or more, not {limit}")
    found = _Explanation(puzzle, budget, limit)
    try:
        found.work_out(settings, thorough)
    except OutOfTime:
        found.note(stopped=True)
    except KeyboardInterrupt:
        found.note(stopped=True)
        raise Interrupted(found.result) from None
    return found.result


class _Explanation:
    """`result` is true at every moment, however the work ends.

    An assumed alphabet gets one more symbol in `_wide`. What is proved there holds for both
    alphabets, and what is found there is checked in `_narrow`. Otherwise the two are one.
    """

    def __init__(self, puzzle: Puzzle, budget: Budget, limit: int) -> None:
        self.result = ExplainResult("unknown", len(puzzle.clues), puzzle.alphabet)
        self._puzzle = puzzle
        self._budget = budget
        self._limit = limit

    def note(self, **facts: Any) -> None:
        self.result = replace(self.result, seconds=self._budget.elapsed(), **facts)

    def work_out(self, settings: Settings, thorough: bool) -> None:
        puzzle, budget = self._puzzle, self._budget
        self._narrow = self._wide = Subsets(puzzle, settings, budget)
        if puzzle.alphabet_assumed:
            self._wide = Subsets(puzzle.widened(), settings, budget)
        if not self._rules_hold():
            self.note(status="impossible_rules", conflict_minimal=True)
            return
        solvable = self._solvable()
        self._easy = EASY_SECONDS + budget.elapsed()
        if settings.backend == "cpsat":
            _load_cpsat(budget)
        if solvable:
            self.note(status="solvable")
            self._find_redundant()
        else:
            self.note(status="contradictory", conflict=_numbers(self._wide.everything))
            self._find_repairs()
            self._find_conflict(thorough)

    def _solvable(self) -> bool:
        clues = self._wide.everything
        if self._narrow.secrets(clues, 1, self._budget):
            return True
        if self._wide is not self._narrow and self._wide.secrets(clues, 1, self._budget):
            refuse_alphabet(self._puzzle)
        return False

    def _rules_hold(self) -> bool:
        """Only `distinct` can be impossible, and counting tells that sooner than a solver."""
        puzzle = self._puzzle
        if puzzle.distinct and puzzle.candidates is not None:
            return any(len(set(word)) == len(word) for word in puzzle.candidates)
        enough = not puzzle.distinct or len(puzzle.alphabet) >= puzzle.length
        if not enough and puzzle.alphabet_assumed:
            refuse_alphabet(puzzle)
        return enough

    def _find_redundant(self) -> None:
        redundant: list[int] = []
        try:
            for clue in redundant_clues(
                self._wide, self._wide.everything, self._budget, self._easy
            ):
                redundant.append(clue)
        finally:
            self.note(redundant=_numbers(redundant))
        if self._wide is not self._narrow:
            needed = self._wide.without(redundant)
            for _ in redundant_clues(self._narrow, needed, self._budget, self._easy):
                refuse_alphabet(self._puzzle)
        self.note(redundant_complete=True)

    def _find_repairs(self) -> None:
        budget = self._budget.within(REPAIRS_SHARE * self._budget.remaining())
        search = RepairSearch(self._wide, self._limit, budget, self._easy)
        finished = False
        try:
            with suppress(OutOfTime):
                search.run()
                finished = True
        finally:
            best = search.shortlist.best(self._limit)
            repairs = [repair for repair in best if UNSEEN not in repair.secret]
            self.note(
                repairs=tuple(repairs),
                repairs_smallest=bool(repairs) and search.at_least == search.shortlist.fewest,
                least_changes=search.at_least,
                stopped=not finished,
            )
        if self.result.repairs_smallest or finished:
            self.note(
                repairs=tuple(map(self._confirmed, best)),
                repairs_smallest=True,
                repairs_complete=finished and len(search.shortlist) <= self._limit,
            )

    def _confirmed(self, repair: Repair) -> Repair:
        """The repair, once it is known whether its secret is the only one."""
        assumed = self._wide is not self._narrow
        if (repair.unique and UNSEEN not in repair.secret) or (
            repair.unique is False and not assumed
        ):
            return repair
        kept = self._wide.without(change.clue - 1 for change in repair.changes)
        bands = [(change.clue - 1, change.actual, change.actual) for change in repair.changes]
        secrets = self._narrow.secrets(kept, 2, self._budget, bands)
        if assumed and len(self._wide.secrets(kept, 2, self._budget, bands)) > len(secrets):
            refuse_alphabet(self._puzzle)
        return Repair(min(secrets), repair.changes, len(secrets) == 1)

    def _find_conflict(self, thorough: bool) -> None:
        budget = self._budget
        if not thorough:
            budget = budget.within(max(CONFLICT_SECONDS, CONFLICT_FACTOR * budget.elapsed()))
        budget.report("conflict")
        near_misses = [repair.secret for repair in self.result.repairs]
        order: Sequence[int] = self._wide.everything
        if near_misses:
            order = likeliest_first(self._puzzle, order, near_misses[0])
        conflict = Conflict(self._wide, order, near_misses)
        try:
            conflict.minimise(budget, self._easy)
            self.note(conflict_minimal=self._minimal_when_narrow(conflict, budget))
        except OutOfTime:
            self._budget.check()
        finally:
            self.note(conflict=_numbers(conflict.clues))

    def _minimal_when_narrow(self, conflict: Conflict, budget: Budget) -> bool:
        witnesses = [secret for secret in conflict.witnesses if UNSEEN not in secret]
        narrow = Conflict(self._narrow, conflict.clues, witnesses)
        narrow.minimise(budget, self._easy)
        return narrow.clues == conflict.clues


def _load_cpsat(budget: Budget) -> None:
    """Until OR-Tools is loaded, each question with a short deadline would start a process."""
    from ..backends.cpsat import IMPORT_SECONDS

    if budget.remaining() > IMPORT_SECONDS:
        from ..backends import cpsat_solver  # noqa: F401


def _numbers(clues: Iterable[int]) -> tuple[int, ...]:
    return tuple(sorted(clue + 1 for clue in clues))
