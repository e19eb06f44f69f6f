"""Time `generate`, and count the clues that effort saves."""

from functools import partial
from statistics import median
from typing import Any

import numbermind_cp as nm

from .peers import textbook
from .targets import report, run_parts, timed

EFFORT = 100


def runs(length: int, seeds: int, **options: Any) -> tuple[list[float], list[nm.Puzzle]]:
    """The seconds that each seed took, and its puzzle."""
    seconds, puzzles = [], []
    for seed in range(seeds):
        took, result = timed(partial(nm.generate, length, seed=seed, **options))
        if result.stopped or result.puzzle is None:
            raise SystemExit(f"length {length}, seed {seed}: out of time")
        seconds.append(took)
        puzzles.append(result.puzzle)
    return seconds, puzzles


def digits() -> None:
    for length, seeds, target in (16, 21, 2), (20, 9, 30):
        seconds, puzzles = runs(length, seeds)
        report(f"{length} digits: median of {seeds}", median(seconds), "s", at_most=target)
        report(f"{length} digits: worst of {seeds}", max(seconds), "s")
        report(f"{length} digits: median size", median(len(p.clues) for p in puzzles), "clues")

    seconds, puzzles = runs(16, 5, matches=(0, 3), effort=EFFORT)
    sizes = [len(puzzle.clues) for puzzle in puzzles]
    what = f"16 digits scoring 0 to 3, effort {EFFORT}"
    report(f"{what}: worst of 5", max(seconds), "s", at_most=60)
    report(f"{what}: most clues", max(sizes), "clues", at_most=19)
    report(f"{what}: fewest clues", min(sizes), "clues")
    if textbook(puzzles[sizes.index(min(sizes))]) != "unique":
        raise SystemExit("the textbook model does not find the shortest puzzle unique")


def mastermind() -> None:
    for length, symbols, seeds in (12, 8, 9), (20, 10, 9), (30, 6, 3):
        alphabet = "0123456789"[:symbols]
        seconds, puzzles = runs(length, seeds, alphabet=alphabet, feedback="mastermind")
        what = f"Mastermind {length}x{symbols}"
        report(f"{what}: median of {seeds}", median(seconds), "s")
        report(f"{what}: worst of {seeds}", max(seconds), "s")
        report(f"{what}: median size", median(len(p.clues) for p in puzzles), "clues")


if __name__ == "__main__":
    run_parts(digits, mastermind)
