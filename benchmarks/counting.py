"""Time `count`, `odds` and `suggest`, play games with `suggest`, and measure the estimates' error.

Run as `python -m benchmarks.counting [PART ...]`; its last line lists the parts.
"""

import random
from collections.abc import Callable
from functools import partial
from math import log10
from statistics import mean
from string import ascii_uppercase
from unittest.mock import patch

import numbermind_cp as nm
from numbermind_cp.counting.portfolio import Portfolio
from numbermind_cp.puzzle.matches import matches

from .families import planted
from .targets import MODELS, cases, command, report, run_parts, timed

GAMES = 50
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


def slowest_exact(job: Callable, puzzles: list[nm.Puzzle]) -> float:
    runs = [timed(partial(job, puzzle)) for puzzle in puzzles]
    return max(seconds if result.exact else float("inf") for seconds, result in runs)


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
        slowest = max(timed(partial(nm.suggest, puzzle))[0] for puzzle in puzzles)
        report(f"suggest, slowest of {name}", slowest, "s", at_most=2)
    binary = [planted("binary", 35, 2, 10, seed)[0] for seed in range(10)]
    report("count, slowest of ten 35x2x10", slowest_exact(nm.count, binary), "s", at_most=1)
    letters = [without_repeats(26, 26, 3, seed) for seed in range(3)]
    report("count, 26 distinct letters and 3 clues", slowest_exact(nm.count, letters), "s")
    long = [planted("binary", 10_000, 2, 3, 0)[0]]
    report("odds, 10000x2x3", slowest_exact(nm.odds, long), "s")
    loose, _ = planted("loose", 100, 4, 12, 0)
    report("odds by estimate, positions proved, 100x4x12", timed(lambda: nm.odds(loose))[0], "s")


def published() -> None:
    if (folder := cases()) is None:
        print("NUMBERMIND_CASES is not set: skipping the published puzzles")
        return
    stages = prefixes(nm.load(folder / "matchmaking.txt"), 0, 16)
    report("count, slowest stage of matchmaking", slowest_exact(nm.count, stages), "s", at_most=1)
    seconds, done = timed(lambda: command("odds", folder / "hacked-exam.txt", "--json"))
    complete = done.returncode == 0 and done.stdout.count('"exact": true') == 2021
    report(
        "odds, 2,021 exams in one command", seconds if complete else float("inf"), "s", at_most=20
    )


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


def random_fitting(puzzle: nm.Puzzle, rng: random.Random) -> str:
    """A uniform draw from the secrets that fit: fix positions by their exact odds, then list."""
    while (odds := nm.odds(puzzle)).count > 2000:
        at = odds.forced.index(".")
        (symbol,) = rng.choices(puzzle.alphabet, [*map(float, odds.odds[at].values())])
        fixed = ("." * at + symbol).ljust(puzzle.length, "."), 1
        puzzle = nm.Puzzle([*puzzle.clues, fixed], puzzle.alphabet)
    return rng.choice(sorted(nm.solve(puzzle, all=True).solutions))


def play(secret: str, choose: Callable[[nm.Puzzle], str]) -> int:
    """How many guesses it takes until the secret is unique."""
    puzzle = nm.Puzzle([], "0-9", length=len(secret))
    while nm.solve(puzzle).status != "unique":
        guess = choose(puzzle)
        puzzle = nm.Puzzle([*puzzle.clues, (guess, matches(guess, secret))], "0-9")
    return len(puzzle.clues)


def games() -> None:
    rng = random.Random(0)
    secrets = [f"{rng.randrange(10**16):016}" for _ in range(GAMES)]
    rival = mean(play(secret, lambda puzzle: random_fitting(puzzle, rng)) for secret in secrets)
    report(f"guesses to a unique secret, {GAMES} games: random fitting guesses", rival, "guesses")
    ours = mean(play(secret, lambda puzzle: nm.suggest(puzzle).guess) for secret in secrets)
    report(f"guesses to a unique secret, {GAMES} games: suggest", ours, "guesses", at_most=rival)


def error() -> None:
    """Estimates, with every counting method turned off, against the exact odds."""
    print(f"{'puzzles':<20}{'log10 count':>14}{'mean error':>12}{'largest':>9}{'count off by':>14}")
    for size in ERROR_SIZES:
        errors, counts, factors = [], [], []
        for seed in range(ERROR_SEEDS):
            puzzle, _ = planted(*size, seed)
            exact = nm.odds(puzzle)
            with patch.object(Portfolio, "start"), patch.object(Portfolio, "finish"):
                rough = nm.odds(puzzle)
            if exact.exact and not rough.exact:
                pairs = zip(rough.odds, exact.odds, strict=True)
                errors += [abs(float(one[s] - other[s])) for one, other in pairs for s in one]
                counts.append(log10(exact.count))
                factors.append(10 ** abs(rough.log10_estimate - counts[-1]))
        name, span = "{} {}x{}x{}".format(*size), f"{min(counts):.0f} to {max(counts):.0f}"
        print(f"{name:<20}{span:>14}{mean(errors):>12.5f}{max(errors):>9.4f}{max(factors):>13.2f}x")


if __name__ == "__main__":
    run_parts(speed, published, against_cpsat, games, error)
