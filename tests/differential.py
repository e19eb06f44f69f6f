"""Hold every back end to the truth, with time limits and Ctrl-C at random moments.

Run as `python -m tests.differential [SECONDS [FIRST_SEED]]`. Small puzzles are checked by
brute force. Larger ones, on which threads and CP-SAT come into play, against each other.
"""

import os
import random
import signal
import sys
import threading
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import count
from time import monotonic
from typing import Any

import psutil

import numbermind_cp as nm
from benchmarks import awkward
from benchmarks.targets import report
from numbermind_cp.runtime.settings import AT_MOST_SOLVERS, BACKENDS, CLAUSE_ENCODINGS, SAT_SOLVERS
from tests.ruled_puzzles import ruled_puzzle
from tests.truth import brute_force, random_puzzle, true_score

MOST_LISTED = 300
LONGEST = 0.4
LARGER = [
    awkward.family("euler", 14, 10, 22),
    awkward.family("uniform", 24, 4, 17),
    awkward.family("uniform", 36, 2, 10),
    awkward.family("uniform", 64, 2, 21),
    awkward.family("exam", 30, 4, 6),
    awkward.repeated_columns(60, 2, 9, 24),
    awkward.mostly_blank(40, 3, 30, 6),
    awkward.all_different(10, 11, 12),
    awkward.sections(3, awkward.family("uniform", 8, 3, 6)),
]


def larger_with_rules(rng: random.Random) -> nm.Puzzle:
    """Too large for brute force, and with two distant secrets that both fit most clues."""
    length, alphabet = rng.choice([(44, "AB"), (24, "ABC"), (18, "ABCD"), (11, "ABCDEFG")])
    points = {"points": rng.choices([1, 2, 3, 50], k=length), "penalty": rng.choice([0, 1])}
    rules = rng.choice([points, points, {}, {"feedback": "mastermind"}, {"feedback": "present"}])
    empty = nm.Puzzle([], alphabet, length=length, **rules)
    one, other, *guesses = ("".join(rng.choices(alphabet, k=length)) for _ in range(3000))
    room, wanted, clues = rng.choice([0, 0, 1, 2]), rng.randint(8, 18), []
    for guess in guesses:
        score = true_score(empty, guess, one)
        if len(clues) < wanted and score == true_score(empty, guess, other):
            ranged = room and isinstance(score, int) and rng.random() < 0.5
            clues.append((guess, range(score, score + room + 1) if ranged else score))
    return empty.with_clues(clues)


def random_options(backend: str, rng: random.Random) -> dict[str, Any]:
    options = {"backend": backend, "presolve": rng.random() < 0.5, "workers": rng.choice([1, 2, 5])}
    if backend == "sat":
        solver = rng.choice(SAT_SOLVERS)
        own = solver in AT_MOST_SOLVERS and rng.random() < 0.7
        options |= {"sat_solver": solver, "encoding": None if own else rng.choice(CLAUSE_ENCODINGS)}
    return options | {"branching": rng.choice(["fewest", "sorted"])}


def disturbed(job: Callable[..., Any], rng: random.Random, tally: Counter[str]) -> Any:
    """The job's result under a random stop; None if Ctrl-C came just before or after it."""
    moment = 10 ** rng.uniform(-4.5, -1)
    how = rng.choice(["time limit", "Ctrl-C", "undisturbed"])
    timer = threading.Timer(moment, os.kill, (os.getpid(), signal.SIGINT))
    result, started = None, monotonic()
    try:
        try:
            if how == "Ctrl-C":
                timer.start()
            result = job(time_limit=moment if how == "time limit" else LONGEST)
        finally:
            timer.cancel()
            with suppress(RuntimeError):
                timer.join()
    except KeyboardInterrupt as interrupt:
        result = getattr(interrupt, "result", result)
        with suppress(RuntimeError):
            timer.join()
        tally["interrupted"] += 1
    late = monotonic() - started - (LONGEST if how == "undisturbed" else moment)
    tally["latest ms"] = max(tally["latest ms"], round(1000 * late))
    tally["runs"] += 1
    return result


def try_puzzle(seed: int, tally: Counter[str]) -> None:
    rng = random.Random(seed)
    truth: set[Any] | None = None
    if seed % 12:
        puzzle = rng.choice([random_puzzle, ruled_puzzle])(seed)
        truth = set(brute_force(puzzle))
    elif seed % 24:
        puzzle = larger_with_rules(rng)
    else:
        maker = rng.choice(LARGER)
        puzzle = rng.choice([maker, awkward.wrong_score(maker, rng.choice([1, 2]))])(rng)
    seen: set[Any] = set()
    sizes = set() if truth is None else {len(truth)}
    least = 0
    for backend in BACKENDS:
        listing = {"all": True, "limit": MOST_LISTED} if rng.random() < 0.5 else {}
        options = random_options(backend, rng) | listing
        result = disturbed(partial(nm.solve, replace(puzzle), **options), rng, tally)
        if result is not None:
            found = set(result.solutions)
            assert len(found) == len(result.solutions), options
            assert result.complete or result.status in ("multiple", "unknown"), options
            seen |= found
            sizes |= {len(found)} if result.complete else set()
            tally["stopped"] += result.status == "unknown"
    if (counted := disturbed(partial(nm.count, puzzle), rng, tally)) is not None:
        least = counted.count
        sizes |= {least} if counted.exact else set()
    assert all(not puzzle.violations(secret) for secret in seen)
    assert truth is None or seen <= truth
    assert len(sizes) <= 1 and all(size >= max(least, len(seen)) for size in sizes)
    assert threading.active_count() == 1, threading.enumerate()
    assert seed % 12 or not psutil.Process().children()
    tally["small" if truth is not None else "larger"] += 1


def main(seconds: int = 300, first_seed: int = 0) -> None:
    # A script that runs in the background starts with Ctrl-C ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    for backend in BACKENDS:
        nm.solve(nm.Puzzle([("AB", 1)], "AB"), backend=backend)
    tally: Counter[str] = Counter()
    deadline = monotonic() + seconds
    for seed in count(first_seed):
        if monotonic() > deadline:
            break
        try:
            try_puzzle(seed, tally)
        except Exception as error:
            error.add_note(f"seed {seed}")
            raise
    latest = tally.pop("latest ms") / 1000
    print("No disagreement:", ", ".join(f"{number:,} {what}" for what, number in tally.items()))
    report("the longest that a stop took", latest, "s", at_most=0.5)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
