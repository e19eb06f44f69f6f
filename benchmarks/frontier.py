"""The hardest puzzles in reach, what a second thread brings, and what `auto` costs.

Run as `python -m benchmarks.frontier [PART ...]`; its last line lists the parts.
"""

import subprocess
import sys
from functools import partial
from statistics import geometric_mean, median

import numbermind_cp as nm

from .families import planted
from .targets import MODELS, report, run_parts, timed

# The search was tuned on seeds below these.
SEEDS = range(100, 105)
# Each size, with the median seconds to beat.
FRONTIER = {("binary", 100, 2, 31): 1, ("uniform", 60, 4, 39): 5}
LIMIT = 10
# Proofs that take one thread from a few milliseconds to a few seconds.
SHORT_PROOFS = [("euler", 22, 10, 40), ("uniform", 44, 4, 31)]
LONG_PROOFS = [("uniform", 44, 10, 63), ("uniform", 52, 4, 35), ("binary", 104, 2, 34)]
FIRST_CALL = """
import numbermind_cp as nm
from benchmarks.families import planted
nm.solve(planted("uniform", 20, 4, 15, 0)[0])
puzzle = planted("euler", 22, 10, 40, 0)[0]
first, *later = (nm.solve(puzzle).seconds for _ in range(4))
print(first - min(later))
"""


def frontier() -> None:
    """A time-out counts as the limit, which is above either target."""
    for size, target in FRONTIER.items():
        runs = [nm.solve(planted(*size, seed)[0], time_limit=LIMIT) for seed in SEEDS]
        seconds = sorted(run.seconds for run in runs)
        each = ", ".join(f"{value:.2f}" if value < LIMIT else f">{LIMIT}" for value in seconds)
        name = "median of {1}x{2}x{3} ({4})".format(*size, each)
        report(name, median(seconds), "s", at_most=target)


def threads() -> None:
    for size in LONG_PROOFS:
        for seed in SEEDS[:3]:
            solve = partial(nm.solve, planted(*size, seed)[0], backend="search", time_limit=3)
            one = solve(workers=1)
            if one.status == "unique" and one.seconds > 0.2:
                name = "two threads over one, {} {}x{}x{} ({:.1f} s)".format(*size, one.seconds)
                report(name, one.seconds / solve(workers=2).seconds, "x", at_least=1.7)


def auto() -> None:
    for size in SHORT_PROOFS + LONG_PROOFS:
        ratios = []
        for seed in SEEDS[:3]:
            solve = partial(nm.solve, planted(*size, seed)[0], time_limit=2)
            if (trial := solve(backend="search")).status != "unknown":
                repeats = 5 if trial.seconds < 0.1 else 1
                alone, _ = timed(partial(solve, backend="search"), repeats)
                ratios.append(timed(partial(solve, time_limit=LIMIT), repeats)[0] / alone)
        if ratios:
            name = "auto over search, {} {}x{}x{} (worst {:.2f})".format(*size, max(ratios))
            report(name, geometric_mean(ratios), "x", at_most=1.1)


def first() -> None:
    script = [sys.executable, "-c", FIRST_CALL]
    extra = [float(subprocess.check_output(script, cwd=MODELS.parent)) for _ in range(9)]
    report("extra time for a process's first search on threads", 1000 * median(extra), "ms")


if __name__ == "__main__":
    run_parts(frontier, threads, auto, first)
