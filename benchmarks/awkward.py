"""Structured puzzles that a search without learning might stall on, beside the fastest peer."""

import random
import sys
from collections.abc import Callable
from dataclasses import replace
from operator import eq
from string import ascii_letters

import numbermind_cp as nm
from numbermind_cp.cli.output import duration

from .contest import contest
from .families import planted
from .peers import PEERS
from .targets import report

LIMIT = 10
Maker = Callable[[random.Random], nm.Puzzle]


def scored(guesses: list[str], secret: str, alphabet: str, distinct: bool = False) -> nm.Puzzle:
    clues = [(guess, sum(map(eq, guess, secret))) for guess in guesses]
    return nm.Puzzle(clues, alphabet, distinct=distinct)


def family(name: str, length: int, symbols: int, clues: int) -> Maker:
    return lambda rng: planted(name, length, symbols, clues, rng.randrange(10**6))[0]


def wrong_score(maker: Maker, by: int) -> Maker:
    def make(rng: random.Random) -> nm.Puzzle:
        puzzle = maker(rng)
        first, *rest = puzzle.clues
        matches = first.matches + by if first.matches + by <= puzzle.length else first.matches - by
        return replace(puzzle, clues=[(first.guess, matches), *rest])

    return make


def repeated_columns(length: int, symbols: int, clues: int, kinds: int) -> Maker:
    def make(rng: random.Random) -> nm.Puzzle:
        alphabet = ascii_letters[:symbols]
        columns = rng.choices([rng.choices(alphabet, k=clues) for _ in range(kinds)], k=length)
        guesses = ["".join(guess) for guess in zip(*columns, strict=True)]
        return scored(guesses, "".join(rng.choices(alphabet, k=length)), alphabet)

    return make


def mostly_blank(length: int, symbols: int, clues: int, answered: int) -> Maker:
    def make(rng: random.Random) -> nm.Puzzle:
        alphabet = ascii_letters[:symbols]
        guesses = []
        for _ in range(clues):
            filled = set(rng.sample(range(length), answered))
            guesses.append(
                "".join(rng.choice(alphabet) if at in filled else "." for at in range(length))
            )
        return scored(guesses, "".join(rng.choices(alphabet, k=length)), alphabet)

    return make


def sections(count: int, maker: Maker) -> Maker:
    """Separate puzzles side by side: each guess is blank outside its own section."""

    def make(rng: random.Random) -> nm.Puzzle:
        parts = [maker(rng) for _ in range(count)]
        blank = "." * parts[0].length
        clues = [
            (blank * at + clue.guess + blank * (count - 1 - at), clue.matches)
            for at, part in enumerate(parts)
            for clue in part.clues
        ]
        return nm.Puzzle(clues, parts[0].alphabet)

    return make


def all_different(length: int, symbols: int, clues: int) -> Maker:
    def make(rng: random.Random) -> nm.Puzzle:
        alphabet = ascii_letters[:symbols]
        secret, *guesses = ("".join(rng.sample(alphabet, length)) for _ in range(clues + 1))
        return scored(guesses, secret, alphabet, distinct=True)

    return make


def nearly_right(length: int, symbols: int, clues: int, right: float, missed: int) -> Maker:
    """Each guess has this share of the secret, except at `missed` positions, where none has it."""

    def make(rng: random.Random) -> nm.Puzzle:
        alphabet = "".join(chr(0x4E00 + symbol) for symbol in range(symbols))
        secret = "".join(rng.choices(alphabet, k=length))
        columns = []
        for at, symbol in enumerate(secret):
            others = alphabet.replace(symbol, "")
            shares = [(1 - right) / len(others)] * len(others) + [right * (at >= missed)]
            columns.append(rng.choices(others + symbol, shares, k=clues))
        return scored(list(map("".join, zip(*columns, strict=True))), secret, alphabet)

    return make


KINDS: dict[str, Maker] = {
    "repeated columns 200×2×12, 20 kinds": repeated_columns(200, 2, 12, 20),
    "repeated columns 300×4×16, 12 kinds": repeated_columns(300, 4, 16, 12),
    "repeated columns 120×2×14, 18 kinds, off by 2": wrong_score(
        repeated_columns(120, 2, 14, 18), 2
    ),
    "repeated columns 2000×2×8, 12 kinds, off by 2": wrong_score(
        repeated_columns(2000, 2, 8, 12), 2
    ),
    "repeated columns 1000×4×20, 10 kinds": repeated_columns(1000, 4, 20, 10),
    "30 sections of 10×4×9": sections(30, family("uniform", 10, 4, 9)),
    "30 sections of 30×2×12, off by 2": wrong_score(sections(30, family("uniform", 30, 2, 12)), 2),
    "parity 120×2×3": wrong_score(family("uniform", 120, 2, 3), 1),
    "parity 200×2×30": wrong_score(family("uniform", 200, 2, 30), 1),
    "few long sheets 5000×4×4": family("uniform", 5000, 4, 4),
    "few long sheets 500×2×9, off by 2": wrong_score(family("uniform", 500, 2, 9), 2),
    "wrong score, exam 100×5×200": wrong_score(family("exam", 100, 5, 200), 1),
    "wrong score, exam 50×4×20": wrong_score(family("exam", 50, 4, 20), 1),
    "wrong score, euler 18×10×30": wrong_score(family("euler", 18, 10, 30), 1),
    "wrong score, dense 200×2×110": wrong_score(family("dense", 200, 2, 110), 2),
    "all different 15×15×25": all_different(15, 15, 25),
    "all different 20×26×50": all_different(20, 26, 50),
    "all different 40×40×20": all_different(40, 40, 20),
    "blank 200×4×250, 5 answered": mostly_blank(200, 4, 250, 5),
    "blank 300×2×200, 4 answered": mostly_blank(300, 2, 200, 4),
    "blank 150×2×70, 12 answered": mostly_blank(150, 2, 70, 12),
    "blank 2000×4×2500, 4 answered": mostly_blank(2000, 4, 2500, 4),
    "blank 1000×2×600, 5 answered": mostly_blank(1000, 2, 600, 5),
    "blank 500×4×400, 6 answered, off by 1": wrong_score(mostly_blank(500, 4, 400, 6), 1),
}


def main(seeds: int = 2) -> None:
    worst = -float(LIMIT)
    for name, make in KINDS.items():
        for seed in range(seeds):
            puzzle = make(random.Random(f"{name} {seed}"))
            ours = contest("auto", puzzle, LIMIT)
            # A peer that is slower than we are cannot be the worst case.
            peers = [contest(peer, puzzle, min(LIMIT, ours.seconds + 0.3)) for peer in PEERS]
            best = min(peers, key=lambda peer: peer.seconds)
            if len({run.verdict for run in (ours, *peers)} - {None}) > 1:
                sys.exit(f"verdicts differ on {name}, seed {seed}")
            worst = max(worst, ours.seconds - 1.5 * best.seconds)
            times = [">" * (not run.verdict) + duration(run.seconds) for run in (ours, best)]
            print(f"{name:<48}{ours.verdict or '':<9}auto {times[0]:>9}, peer {times[1]:>9}")
    report("auto less 1.5 times the fastest peer, at worst", worst, "s", at_most=0.5)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
