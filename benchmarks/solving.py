"""The targets of `solve` that the family table does not show.

Run as `python -m benchmarks.solving [PART ...]`; its last line lists the parts.
"""

import subprocess
import sys
from functools import partial
from statistics import geometric_mean, median

import numbermind_cp as nm

from .contest import contest
from .families import FAMILIES, planted
from .peers import textbook
from .targets import MODELS, command, report, run_parts, timed

EULER = MODELS / "euler185.txt"
TEXTBOOK_SCRIPT = f"""
import numbermind_cp, benchmarks.peers
assert benchmarks.peers.textbook(numbermind_cp.load({str(EULER)!r})) == "unique"
"""
# Proofs that take one thread a few seconds.
LONG_PROOFS = [("uniform", 42, 10, 61), ("uniform", 46, 4, 33), ("binary", 96, 2, 30)]
FRONTIER = [("uniform", 50, 10, 72), ("binary", 100, 2, 31)]
FRONTIER_LIMIT = 60
LIMIT = 20


def euler() -> None:
    puzzle = nm.load(EULER)
    theirs, _ = timed(partial(textbook, puzzle), 9)
    report("Euler 185, textbook model", theirs * 1000, "ms")
    for backend in ("auto", "cpsat", "sat"):
        ours, _ = timed(partial(nm.solve, puzzle, backend=backend), 99 if backend == "auto" else 9)
        target = 100 if backend == "auto" else None
        report(f"  over {backend} ({ours * 1000:.2f} ms)", theirs / ours, "x", at_least=target)
    for branching in ("fewest", "sorted"):
        seconds, _ = timed(partial(nm.solve, puzzle, backend="native", branching=branching))
        report(f"Euler 185, native, {branching}", seconds, "s", at_most=10)
    script = [sys.executable, "-c", TEXTBOOK_SCRIPT]
    theirs, _ = timed(partial(subprocess.run, script, cwd=MODELS.parent, check=True), 9)
    ours, _ = timed(partial(command, "solve", EULER), 21)
    times = f"{theirs * 1000:.0f} ms over {ours * 1000:.0f} ms"
    report(f"Euler 185 as a whole command ({times})", theirs / ours, "x", at_least=5)


def parity() -> None:
    sheets, _ = planted("binary", 120, 2, 3, 0)
    (guess, matches), *others = ((clue.guess, clue.matches) for clue in sheets.clues)
    seconds, result = timed(partial(nm.solve, nm.Puzzle([(guess, matches + 1), *others], "01")))
    refuted = seconds if result.status == "none" else float("inf")
    report("three 120-question sheets, one score off by one", refuted, "s", at_most=1)


def cpsat() -> None:
    """Only the first size of the hard families, since both time out on the larger ones."""
    for family, sizes in FAMILIES.items():
        ratios = {}
        for size in sizes if family in ("exam", "loose") else sizes[:1]:
            puzzles = [planted(family, *size, seed)[0] for seed in range(3)]
            ratios[size] = geometric_mean(
                contest("textbook", puzzle, LIMIT).seconds / contest("cpsat", puzzle, LIMIT).seconds
                for puzzle in puzzles
            )
        mean = geometric_mean(ratios.values())
        report(f"textbook over cpsat, {family}", mean, "x", at_least=round(1 / 1.2, 2))
        for size in sizes[1:] if family == "exam" else ():
            report("  {}x{}x{}".format(*size), ratios[size], "x", at_least=10)


def threads() -> None:
    for size in LONG_PROOFS:
        for seed in range(2):
            solve = partial(nm.solve, planted(*size, seed)[0], backend="search", time_limit=LIMIT)
            one, two = solve(workers=1), solve(workers=2)
            if one.status == "unique" and one.seconds > 1:
                name = "two threads over one, {} {}x{}x{}".format(*size)
                report(
                    f"{name} ({one.seconds:.1f} s)", one.seconds / two.seconds, "x", at_least=1.7
                )


def frontier() -> None:
    for size in FRONTIER:
        runs = [nm.solve(planted(*size, seed)[0], time_limit=FRONTIER_LIMIT) for seed in range(5)]
        seconds = sorted(run.seconds for run in runs)
        each = ", ".join(f"{value:.1f}" for value in seconds)
        report("median of {1}x{2}x{3} ({4})".format(*size, each), median(seconds), "s", at_most=10)


if __name__ == "__main__":
    run_parts(euler, parity, cpsat, threads, frontier)
