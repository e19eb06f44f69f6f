"""Time `strategy` beside mmstrat, a turn of `play`, and `suggest`.

Run as `python -m benchmarks.strategies [PART ...]`. The parts are `against_mmstrat`, `turns` and
`suggestions`, and two longer ones that run only when named: `bulls_and_cows` and `games`.
"""

import random
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from statistics import geometric_mean, mean

import numbermind_cp as nm
from numbermind_cp.playing.session import Session
from numbermind_cp.puzzle.matches import matches
from numbermind_cp.runtime.settings import Settings

from .families import planted
from .peers import built_peer
from .targets import MODELS, report, run_parts, timed

# Symbols, whether they may repeat, and the published total, for four positions.
OPTIMA = [(5, True, 2463), (6, True, 5625), (7, False, 3639), (7, True, 11228)]
GAMES = 50


def mastermind(length: int, symbols: int, repeats: bool = True) -> nm.Puzzle:
    alphabet = "0123456789"[:symbols]
    return nm.Puzzle([], alphabet, length=length, distinct=not repeats, feedback="mastermind")


def proving_time(puzzle: nm.Puzzle, total: int, workers: int, repeats: int) -> float:
    """From the rules to the replayed tree."""
    seconds, result = timed(partial(nm.strategy, puzzle, workers=workers, time_limit=None), repeats)
    if (result.total, result.optimal) != (total, True):
        raise SystemExit(f"strategy gives {result.total}, and the published optimum is {total}")
    return seconds


def against_mmstrat() -> None:
    """mmstrat runs on one core, as a process that prints only its total."""
    if (mmstrat := built_peer("mmstrat")) is None:
        print("mmstrat is not in NUMBERMIND_PEERS: timing strategy alone")
    ratios: dict[int, list[float]] = {1: [], 2: []}
    for symbols, repeats, total in OPTIMA:
        name = f"4x{symbols}" + " without repeats" * (not repeats)
        if mmstrat:
            rules = f"p4c{symbols}{'r' if repeats else 'n'}"
            line = [mmstrat, "-r", rules, "-s", "optimal", "-q", "-S"]
            run = partial(subprocess.run, line, capture_output=True, text=True, check=True)
            theirs, done = timed(run, 1 if total > 10_000 else 3)
            if not done.stdout.startswith(f"{total}:"):
                raise SystemExit(f"{name}: mmstrat gives {done.stdout}")
            report(f"mmstrat, {name}", theirs, "s")
        for workers, found in ratios.items():
            ours = proving_time(mastermind(4, symbols, repeats), total, workers, 3)
            report(f"strategy, {name}, workers={workers}", ours, "s")
            if mmstrat:
                found.append(theirs / ours)
    for workers, found in ratios.items():
        if found:
            name = f"strategy against mmstrat, geometric mean, workers={workers}"
            report(name, geometric_mean(found), "x", at_least=2)


def bulls_and_cows() -> None:
    for workers in 1, 2:
        seconds = proving_time(mastermind(4, 10, repeats=False), 26274, workers, 1)
        report(f"strategy, Bulls and Cows proved 26274, workers={workers}", seconds, "s")


def turn_times(rules: nm.Puzzle, secret: str) -> list[float]:
    """Each turn of one game: from a reply to the next advice."""
    session = Session(rules, None, Settings(), 60)
    # Scoring is symmetric, so the secret can stand as the guess of a clue with any score.
    holder = rules.with_clues([(secret, (0, 0) if rules.scoring.tallies_present else 0)])

    def answer() -> None:
        guess = session.turn().advice.guess
        session.keep(session.after(nm.Clue(guess, holder.scores(guess)[0])))
        if not session.won and session.is_solvable(session.puzzle):
            session.turn()

    times = [timed(session.turn)[0]]
    while not session.won:
        times.append(timed(answer)[0])
    return times


def turns() -> None:
    rng = random.Random(0)
    for name, rules, games, target in [
        ("5x8 Mastermind", mastermind(5, 8), 20, 0.3),
        ("16 digits", nm.Puzzle([], "0-9", length=16), 5, 1),
    ]:
        secrets = ["".join(rng.choices(rules.alphabet, k=rules.length)) for _ in range(games)]
        times = [seconds for secret in secrets for seconds in turn_times(rules, secret)]
        report(f"play, slowest turn of {games} games, {name}", max(times), "s", at_most=target)
        report(f"play, guesses to win, {name}", len(times) / games - 1, "guesses")


def suggestions() -> None:
    others = [planted("euler", 16, 10, 22, seed)[0] for seed in (0, 1)]
    for name, puzzles, first in [
        ("22 prefixes of Euler 185", [nm.load(MODELS / "euler185.txt")], 1),
        ("22 like them", others, 12),
    ]:
        prefixes = [p.with_clues(p.clues[:clues]) for p in puzzles for clues in range(first, 23)]
        slowest = max(timed(partial(nm.suggest, puzzle))[0] for puzzle in prefixes)
        report(f"suggest, slowest of {name}", slowest, "s", at_most=2)


def random_fitting(puzzle: nm.Puzzle, rng: random.Random) -> str:
    """A uniform draw from the secrets that fit: fix positions by their exact odds, then list."""
    while (odds := nm.odds(puzzle)).count > 2000:
        at = odds.forced.index(".")
        (symbol,) = rng.choices(puzzle.alphabet, [*map(float, odds.odds[at].values())])
        fixed = ("." * at + symbol).ljust(puzzle.length, "."), 1
        puzzle = puzzle.with_clues([*puzzle.clues, fixed])
    return rng.choice(sorted(nm.solve(puzzle, all=True).solutions))


def guesses_until_unique(secret: str, choose: Callable[[nm.Puzzle], str]) -> int:
    puzzle = nm.Puzzle([], "0-9", length=len(secret))
    while nm.solve(puzzle).status != "unique":
        guess = choose(puzzle)
        puzzle = puzzle.with_clues([*puzzle.clues, (guess, matches(guess, secret))])
    return len(puzzle.clues)


def games() -> None:
    rng = random.Random(0)
    secrets = [f"{rng.randrange(10**16):016}" for _ in range(GAMES)]
    rival = mean(guesses_until_unique(s, partial(random_fitting, rng=rng)) for s in secrets)
    report(f"guesses to a unique secret, {GAMES} games: random fitting guesses", rival, "guesses")
    ours = mean(guesses_until_unique(s, lambda puzzle: nm.suggest(puzzle).guess) for s in secrets)
    report(f"guesses to a unique secret, {GAMES} games: suggest", ours, "guesses", at_most=rival)


if __name__ == "__main__":
    on_request = [bulls_and_cows, games] if sys.argv[1:] else []
    run_parts(against_mmstrat, turns, suggestions, *on_request)
