"""Time `count` and `odds`, and measure the estimates' error.

Run as `python -m benchmarks.counting [PART ...]`. The default parts are on its last line;
`against_cpsat`, `saddle_point_error` and `sampling_error` run only when named.
"""

import random
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import product
from math import inf, log10
from pathlib import Path
from statistics import mean
from string import ascii_uppercase
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numbermind_cp as nm
from numbermind_cp.counting.portfolio import Portfolio
from numbermind_cp.puzzle.matches import matches

from .families import planted, real_sheets
from .targets import MODELS, cases, command, report, run_parts, timed

SAMPLING_SEEDS = 10
SAMPLED_SIZES = [("uniform", 24, 4, 8), ("euler", 16, 10, 16)]
# Sheets and seeds at which listing still gives the exact odds.
REAL_SAMPLES = [(16, 20), (16, 24)]
ERROR_SEEDS = 3
ERROR_SIZES = [
    ("uniform", 100, 4, 4),
    ("binary", 80, 2, 5),
    ("exam", 100, 4, 3),
    ("exam", 60, 2, 7),
    ("uniform", 24, 4, 8),
    ("euler", 16, 10, 8),
    ("euler", 16, 10, 16),
    ("binary", 35, 2, 10),
    ("euler", 16, 10, 22),
]


def prefixes(puzzle: nm.Puzzle, first: int, last: int) -> list[nm.Puzzle]:
    rules = {"length": puzzle.length, "distinct": puzzle.distinct}
    return [nm.Puzzle(puzzle.clues[:n], puzzle.alphabet, **rules) for n in range(first, last + 1)]


def slowest_exact(job: Callable, puzzles: list[nm.Puzzle], repeats: int = 1) -> float:
    runs = [timed(partial(job, puzzle), repeats) for puzzle in puzzles]
    return max(seconds if result.exact else inf for seconds, result in runs)


def without_repeats(length: int, symbols: int, clues: int, seed: int) -> nm.Puzzle:
    rng, alphabet = random.Random(seed), ascii_uppercase[:symbols]
    secret, *guesses = ("".join(rng.sample(alphabet, length)) for _ in range(clues + 1))
    return nm.Puzzle(
        [(guess, matches(guess, secret)) for guess in guesses], alphabet, distinct=True
    )


def speed() -> None:
    euler = prefixes(nm.load(MODELS / "euler185.txt"), 1, 22)
    others = [p for seed in (0, 1) for p in prefixes(planted("euler", 16, 10, 22, seed)[0], 12, 22)]
    for name, puzzles in ("22 prefixes of Euler 185", euler), ("22 like them", others):
        report(f"count, slowest of {name}", slowest_exact(nm.count, puzzles), "s", at_most=1)
        report(f"odds, slowest of {name}", slowest_exact(nm.odds, puzzles), "s", at_most=3)
    binary = [planted("binary", 35, 2, 10, seed)[0] for seed in range(10)]
    report("count, slowest of ten 35x2x10", slowest_exact(nm.count, binary), "s", at_most=1)
    letters = [without_repeats(26, 26, 3, seed) for seed in range(3)]
    report("count, 26 distinct letters and 3 clues", slowest_exact(nm.count, letters), "s")
    long = [planted("binary", 10_000, 2, 3, 0)[0]]
    report("odds, 10000x2x3", slowest_exact(nm.odds, long), "s")


def published() -> None:
    if (folder := cases()) is None:
        print("NUMBERMIND_CASES is not set: skipping the published puzzles")
        return
    events = prefixes(nm.load(folder / "matchmaking.txt"), 0, 16)
    report("count, slowest stage of matchmaking", slowest_exact(nm.count, events), "s", at_most=1)
    seconds, done = timed(lambda: command("odds", folder / "hacked-exam.txt", "--json"))
    complete = done.returncode == 0 and done.stdout.count('"exact": true') == 2021
    report("odds, 2,021 exams in one command", seconds if complete else inf, "s", at_most=20)


def enumerated(puzzle: nm.Puzzle, seconds: float) -> int | None:
    """The count by CP-SAT's enumeration of the textbook model; None if time runs out."""
    from ortools.sat.python import cp_model

    class Counter(cp_model.CpSolverSolutionCallback):
        found = 0

        def on_solution_callback(self) -> None:
            self.found += 1

    model = cp_model.CpModel()
    x = [
        {symbol: model.new_bool_var("") for symbol in puzzle.alphabet} for _ in range(puzzle.length)
    ]
    for position in x:
        model.add_exactly_one(position.values())
    for clue in puzzle.clues:
        model.add(sum(map(dict.get, x, clue.guess)) == clue.matches)
    solver, counter = cp_model.CpSolver(), Counter()
    solver.parameters.enumerate_all_solutions = True
    solver.parameters.max_time_in_seconds = seconds
    return counter.found if solver.solve(model, counter) == cp_model.OPTIMAL else None


def against_cpsat() -> None:
    """A time-out counts as the limit, so that ratio is a lower bound."""
    euler = nm.load(MODELS / "euler185.txt")
    puzzles = {f"Euler 185, {n} clues": prefixes(euler, n, n)[0] for n in (18, 19, 20)}
    for size in ("uniform", 9, 10, 7), ("binary", 26, 2, 6), ("binary", 35, 2, 10):
        puzzles["{1}x{2}x{3}".format(*size)] = planted(*size, 0)[0]
    for name, puzzle in puzzles.items():
        ours, result = timed(partial(nm.count, puzzle), 3)
        theirs, found = timed(partial(enumerated, puzzle, max(5, 200 * ours)))
        if found not in (None, result.count):
            raise SystemExit(f"{name}: CP-SAT counts {found}, and count gives {result.count}")
        took = f"{theirs:.1f} s" + " and unfinished" * (found is None)
        target = 100 if theirs > 1 else None
        report(f"count against CP-SAT ({took}), {name}", theirs / ours, "x", at_least=target)


def stages(season: Path) -> Iterator[tuple[str, int]]:
    """The file as it stood after each event, and the published count."""
    lines = season.read_text().splitlines()
    for number, line in enumerate(lines, 1):
        if left := re.search(r"# (\d+) left", line):
            yield "\n".join(lines[:number]), int(left[1])


def seasons() -> None:
    if (folder := cases()) is None:
        print("NUMBERMIND_CASES is not set: skipping the seasons")
        return
    with TemporaryDirectory() as scratch:
        path = Path(scratch, "season.txt")
        for season, job in product(sorted(folder.glob("seasons/*.txt")), ("count", "odds")):
            slowest = 0.0
            for text, published_count in stages(season):
                path.write_text(text)
                seconds, done = timed(partial(command, job, path, "--json"))
                if f'"count": {published_count}, "exact": true' not in done.stdout:
                    raise SystemExit(f"{season.name}: {job} does not give {published_count}")
                slowest = max(slowest, seconds)
            report(f"{job} as a command, slowest event of {season.stem}", slowest, "s", at_most=1)


def peg_games() -> None:
    games = {
        "5x8 Mastermind": nm.Puzzle([], "1-8", length=5, feedback="mastermind"),
        "Bulls and Cows": nm.Puzzle([], "0-9", length=4, feedback="mastermind", distinct=True),
    }
    for name, game in games.items():
        rng, puzzles = random.Random(0), []
        draw = partial(rng.sample if game.distinct else rng.choices, game.alphabet, k=game.length)
        for clues in [*range(9)] * 30:
            secret, *guesses = ("".join(draw()) for _ in range(clues + 1))
            scores = game.with_clues((guess, (0, 0)) for guess in guesses).scores(secret)
            puzzles.append(game.with_clues(zip(guesses, scores, strict=True)))
        slowest = 1000 * slowest_exact(nm.count, puzzles, repeats=3)
        report(f"count, slowest of {len(puzzles)} states of {name}", slowest, "ms", at_most=10)


def real_exams() -> None:
    if cases() is None:
        print("NUMBERMIND_CASES is not set: skipping the real exams")
        return
    puzzles = [real_sheets(100, sheets, random.Random(sheets)) for sheets in range(10, 17)]
    runs = [timed(partial(nm.odds, puzzle)) for puzzle in puzzles]
    errors = [inf if result.error is None else result.error for _, result in runs]
    what = "10 to 16 real sheets of 100 questions"
    report(f"odds, slowest of {what}", max(seconds for seconds, _ in runs), "s", at_most=10)
    report(f"odds, largest standard error of {what}", max(errors), "", at_most=0.01)
    for puzzle in puzzles[::3]:
        seconds, result = timed(partial(nm.count, puzzle))
        about = "exact" if result.exact else f"estimate 1e{result.log10_estimate:.1f}"
        proved = f"proved 1e{log10(result.count):.1f}"
        report(f"count, {len(puzzle.clues)} real sheets ({proved}, {about})", seconds, "s")


@contextmanager
def no_exact_counts() -> Iterator[None]:
    with patch.object(Portfolio, "start"), patch.object(Portfolio, "finish"):
        yield


def misses(rough: nm.OddsResult, exact: nm.OddsResult) -> list[float]:
    pairs = zip(rough.odds, exact.odds, strict=True)
    return [abs(float(one[symbol] - other[symbol])) for one, other in pairs for symbol in one]


def sampling_error() -> None:
    """Sampled odds against exact ones, in stated standard errors. Honest ones give about 1."""
    puzzles = {"{} {}x{}x{}".format(*size): planted(*size, 0)[0] for size in SAMPLED_SIZES}
    for sheets, seed in REAL_SAMPLES if cases() else ():
        puzzles[f"{sheets} real sheets, {seed}"] = real_sheets(100, sheets, random.Random(seed))
    print(f"{'puzzle':<20}{'log10 count':>12}{'count: mean':>13}{'rms':>6}{'worst chance':>14}")
    for name, puzzle in puzzles.items():
        exact = nm.odds(puzzle, time_limit=None)
        with no_exact_counts():
            roughs = [nm.odds(puzzle, seed=seed) for seed in range(SAMPLING_SEEDS)]
        counts = [(10**r.log10_estimate / exact.count - 1) / r.relative_error for r in roughs]
        worst = mean(max(misses(rough, exact)) / rough.error for rough in roughs)
        rms = mean(miss**2 for miss in counts) ** 0.5
        print(
            f"{name:<20}{log10(exact.count):>12.1f}{mean(counts):>13.2f}{rms:>6.2f}{worst:>14.2f}"
        )


def saddle_point_error() -> None:
    """Estimates, with counting and sampling turned off, against the exact odds."""
    print(f"{'puzzles':<20}{'log10 count':>14}{'mean error':>12}{'largest':>9}{'count off by':>14}")
    for size in ERROR_SIZES:
        errors, counts, factors = [], [], []
        for seed in range(ERROR_SEEDS):
            puzzle, _ = planted(*size, seed)
            exact = nm.odds(puzzle)
            with no_exact_counts(), patch.object(Portfolio, "draw_sample"):
                rough = nm.odds(puzzle)
            if exact.exact and not rough.exact:
                errors += misses(rough, exact)
                counts.append(log10(exact.count))
                factors.append(10 ** abs(rough.log10_estimate - counts[-1]))
        name, span = "{} {}x{}x{}".format(*size), f"{min(counts):.0f} to {max(counts):.0f}"
        print(f"{name:<20}{span:>14}{mean(errors):>12.5f}{max(errors):>9.4f}{max(factors):>13.2f}x")


if __name__ == "__main__":
    named_only = (against_cpsat, saddle_point_error, sampling_error) if sys.argv[1:] else ()
    run_parts(speed, published, seasons, peg_games, real_exams, *named_only)
