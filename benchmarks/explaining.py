"""Time `explain` and `check` on exams and on Euler 185, with faults planted in them."""

import random
from collections.abc import Iterator
from functools import partial
from statistics import median

import numbermind_cp as nm
from numbermind_cp.explaining.conflict import Conflict
from numbermind_cp.explaining.explain import EASY_SECONDS
from numbermind_cp.runtime.budget import Budget
from numbermind_cp.runtime.settings import Settings
from numbermind_cp.solving.subsets import Subsets

from .families import planted
from .peers import textbook_model
from .targets import MODELS, report, run_parts, timed

EXAMS = 10
# The textbook loop takes seconds, so it meets only a few of the mistyped puzzles.
RACES = 2


def recounted(puzzle: nm.Puzzle, counts: dict[int, int]) -> nm.Puzzle:
    """The puzzle with other counts at these indices, and its alphabet left to be inferred."""
    return nm.Puzzle(
        [(clue.guess, counts.get(at, clue.matches)) for at, clue in enumerate(puzzle.clues)]
    )


def explain_exam(size: tuple[int, int, int], wrong: int, seed: int) -> float:
    exam, key = planted("exam", *size, seed)
    rng = random.Random(seed)
    counts = {}
    for at in rng.sample(range(len(exam.clues)), wrong):
        right = exam.clues[at].matches
        near = set(range(max(right - 5, 0), min(right + 5, exam.length) + 1)) - {right}
        counts[at] = rng.choice(sorted(near))
    sheets = recounted(exam, counts)
    seconds, result = timed(lambda: nm.explain(sheets))
    named = [(r.secret, {change.clue - 1 for change in r.changes}) for r in result.repairs]
    if named != [(key, set(counts))] or not result.repairs_complete:
        raise SystemExit(f"exam {size}, seed {seed}: the wrong scores were not proved")
    return seconds


def mistyped(euler: nm.Puzzle) -> Iterator[nm.Puzzle]:
    """Euler 185 with one count changed to another from 0 to 4, where that leaves no solution."""
    for at in range(len(euler.clues)):
        for count in range(5):
            puzzle = recounted(euler, {at: count})
            if nm.solve(puzzle, first=True).status == "none":
                yield puzzle


def our_conflict(puzzle: nm.Puzzle) -> list[int]:
    """The conflict alone, without the head start that the repairs would give it."""
    budget = Budget()
    subsets = Subsets(puzzle, Settings(), budget)
    conflict = Conflict(subsets, subsets.everything)
    conflict.minimise(budget, EASY_SECONDS)
    return conflict.clues


def textbook_conflict(puzzle: nm.Puzzle) -> list[int]:
    """Drop each clue in turn, last first as ours does, and put it back if a secret then fits."""
    from ortools.sat.python import cp_model

    kept = list(range(len(puzzle.clues)))
    for clue in kept[::-1]:
        rest = [other for other in kept if other != clue]
        model, _ = textbook_model(puzzle, [puzzle.clues[at] for at in rest])
        if cp_model.CpSolver().solve(model) == cp_model.INFEASIBLE:
            kept = rest
    return kept


def lead_over_textbook(puzzle: nm.Puzzle) -> float:
    ours, conflict = timed(lambda: our_conflict(puzzle), 3)
    theirs, expected = timed(lambda: textbook_conflict(puzzle))
    if conflict != expected:
        raise SystemExit(f"the conflicts differ: {conflict} and {expected}")
    return theirs / ours


def explain_fully(puzzle: nm.Puzzle) -> float:
    seconds, result = timed(lambda: nm.explain(puzzle))
    if not (result.conflict_minimal and result.repairs_smallest):
        raise SystemExit("a mistyped Euler 185 was not fully explained")
    return seconds


def exams() -> None:
    worst = max(explain_exam((100, 5, 200), 3, seed) for seed in range(EXAMS))
    report(f"exam 100x5x200, 3 scores wrong: worst of {EXAMS}", worst, "s", at_most=5)
    report("exam 100x5x200, 20 scores wrong", explain_exam((100, 5, 200), 20, 0), "s")
    report("exam 200x4x10000, 5 scores wrong", explain_exam((200, 4, 10_000), 5, 0), "s")
    exam, key = planted("exam", 100, 5, 200, 0)
    seconds, result = timed(lambda: nm.check(exam, key[3:] + key[:3]), 3)
    if result.nearest != key:
        raise SystemExit("check did not find the key")
    report("exam 100x5x200: check with a wrong key", seconds, "s")


def redundancy() -> None:
    euler = nm.load(MODELS / "euler185.txt")
    report("Euler 185: redundant clues", timed(lambda: nm.explain(euler), 3)[0], "s")
    dense = (planted("dense", 1000, 10, 2400, seed)[0] for seed in range(3))
    worst = max(timed(partial(nm.explain, puzzle))[0] for puzzle in dense)
    report("dense 1000x10x2400: redundant clues, worst of 3", worst, "s", at_most=1)


def typos() -> None:
    euler = nm.load(MODELS / "euler185.txt")
    textbook_model(euler, ())
    puzzles = list(mistyped(euler))
    seconds = list(map(explain_fully, puzzles))
    what = "Euler 185, one count changed"
    report(f"{what}: median of {len(puzzles)}", median(seconds), "s")
    report(f"{what}: worst of {len(puzzles)}", max(seconds), "s", at_most=2)
    lead = min(map(lead_over_textbook, random.Random(0).sample(puzzles, RACES)))
    report(f"{what}: conflict against textbook, worst of {RACES}", lead, "x", at_least=10)


if __name__ == "__main__":
    run_parts(exams, redundancy, typos)
