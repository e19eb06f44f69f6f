"""The targets of `solve` that the family table does not show.

Run as `python -m benchmarks.solving [PART ...]`; its last line lists the parts.
"""

import random
import subprocess
import sys
from functools import partial
from string import ascii_uppercase

import numbermind_cp as nm

from .awkward import nearly_right
from .families import planted
from .peers import textbook
from .targets import MODELS, command, report, run_parts, timed

EULER = MODELS / "euler185.txt"
TEXTBOOK_SCRIPT = f"""
import numbermind_cp, benchmarks.peers
assert benchmarks.peers.textbook(numbermind_cp.load({str(EULER)!r})) == "unique"
"""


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


def corner() -> None:
    """Guesses that are mostly right, and all wrong at a few positions."""
    for shape in (10_000, 256, 200, 0.9, 1), (10_000, 256, 200, 0.9, 100), (3000, 26, 100, 0.3, 10):
        puzzle = nearly_right(*shape)(random.Random(0))
        seconds, result = timed(partial(nm.solve, puzzle, time_limit=10))
        name = "{}x{}x{}, {:.0%} right, all wrong at {}".format(*shape)
        report(f"{name}: {result.status}", seconds, "s", at_most=2)


def dictionary() -> None:
    """Jotto after one guess, which leaves thousands of words."""
    rng = random.Random(0)
    words = ["".join(rng.choices(ascii_uppercase, k=5)) for _ in range(15_000)]
    puzzle = nm.Puzzle([(words[0], 1)], "A-Z", feedback="present", candidates=words)
    for backend in ("auto", "cpsat", "sat"):
        seconds, _ = timed(partial(nm.solve, puzzle, backend=backend, time_limit=10), 3)
        report(f"Jotto on 15,000 words, {backend}", seconds, "s", at_most=1)


if __name__ == "__main__":
    run_parts(euler, parity, corner, dictionary)
