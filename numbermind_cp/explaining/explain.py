"""Say why a puzzle has no solution and how to repair it, or which clues it does not need."""

from dataclasses import replace

from ..backends import first_solutions
from ..puzzle import Puzzle
from ..puzzle.puzzle import require_puzzle
from ..runtime.budget import Budget, ProgressHook
from ..runtime.errors import InputError, until_stopped
from ..runtime.settings import Settings
from ..solving.alphabet_check import refuse_alphabet
from ..solving.subsets import Subsets
from .diagnosis import Diagnosis
from .exams import refuse_unseen
from .redundancy import redundant_clues
from .results import ExplainResult as ExplainResult
from .results import Repair as Repair

# An easy question gets this long, on top of what the verdict took.
EASY_SECONDS = 0.05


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
    """The simplest accounts, repairs and a conflict or, if there is a secret, the spare clues.

    At most `limit` accounts and as many repairs are listed. `thorough` spends all the time there
    is on each proof. Ctrl-C raises Interrupted, which carries the result so far.
    """
    require_puzzle(puzzle)
    budget = Budget(time_limit, progress)
    settings = Settings(backend, presolve, workers, seed, sat_solver, encoding)
    if backend == "native":
        raise InputError("native cannot explain; choose from auto, cpsat, sat, search")
    if limit < 1:
        raise InputError(f"the limit must be 1 or more, not {limit}")
    found = _Explanation(puzzle, budget)
    return until_stopped(lambda: found.work_out(settings, limit, thorough), found.so_far)


class _Explanation:
    """`so_far` is true at every moment, however the work ends.

    An assumed alphabet gets one more symbol in `wide`. What is proved there holds for both
    alphabets, and what is found there is checked in `narrow`. Otherwise the two are one.
    """

    def __init__(self, puzzle: Puzzle, budget: Budget) -> None:
        self._puzzle, self._budget = puzzle, budget
        self._result = ExplainResult(
            "unknown", len(puzzle.clues), puzzle.alphabet, positions=puzzle.positions
        )
        self._redundant: list[int] = []
        self._diagnosis: Diagnosis | None = None
        self._finished = False

    def so_far(self) -> ExplainResult:
        return replace(
            self._diagnosis.added_to(self._result) if self._diagnosis else self._result,
            redundant=tuple(sorted(clue + 1 for clue in self._redundant)),
            stopped=not self._finished,
            seconds=self._budget.elapsed(),
        )

    def work_out(self, settings: Settings, limit: int, thorough: bool) -> None:
        puzzle, budget = self._puzzle, self._budget
        narrow = wide = Subsets(puzzle, settings, budget)
        if puzzle.alphabet_assumed:
            wide = Subsets(puzzle.widened(), settings, budget)
        if not _rules_hold(narrow, budget):
            if wide is not narrow and _rules_hold(wide, budget):
                refuse_alphabet(puzzle)
            self._result = replace(self._result, status="impossible_rules", conflict_minimal=True)
            self._finished = True
            return
        solvable = bool(narrow.secrets(narrow.everything, 1, budget))
        if not solvable and wide is not narrow:
            for code in wide.secrets(wide.everything, 1, budget):
                refuse_unseen(puzzle, code)
        easy = EASY_SECONDS + budget.elapsed()
        if settings.backend == "cpsat":
            _load_cpsat(budget)
        self._result = replace(self._result, status="solvable" if solvable else "contradictory")
        if solvable:
            self._find_redundant(narrow, wide, easy)
            self._finished = True
        else:
            self._diagnosis = Diagnosis(narrow, wide, limit, thorough, easy, budget)
            self._finished = self._diagnosis.run()

    def _find_redundant(self, narrow: Subsets, wide: Subsets, easy: float) -> None:
        for clue in redundant_clues(wide, wide.everything, self._budget, easy):
            self._redundant.append(clue)
        if wide is not narrow and (needed := wide.without(self._redundant)):
            for _ in redundant_clues(narrow, needed, self._budget, easy):
                refuse_alphabet(self._puzzle)
        self._result = replace(self._result, redundant_complete=True)


def _rules_hold(subsets: Subsets, budget: Budget) -> bool:
    """Our own presolve decides: clause learning takes for ever to see too few symbols."""
    rules = subsets.model.keeping(range(len(subsets.puzzle.low), subsets.model.rows))
    if not rules.rows and rules.words is None:
        return True
    return bool(first_solutions(rules, 1, Settings(workers=subsets.settings.workers), budget))


def _load_cpsat(budget: Budget) -> None:
    """Until OR-Tools is loaded, each question with a short deadline would start a process."""
    from ..backends.cpsat import IMPORT_SECONDS

    if budget.remaining() > IMPORT_SECONDS:
        from ..backends import cpsat_solver  # noqa: F401
