"""Puzzles with a planted secret, drawn from a seed."""

import random
from operator import eq

import numbermind_cp as nm

# Length, symbols and clues.
Size = tuple[int, int, int]

FAMILIES: dict[str, list[Size]] = {
    "euler": [(16, 10, 30), (20, 10, 37), (22, 10, 40)],
    "uniform": [(30, 10, 45), (30, 4, 22), (36, 4, 27)],
    "binary": [(50, 2, 19), (60, 2, 22)],
    "dense": [(100, 10, 220), (200, 2, 110), (1000, 2, 560)],
    "exam": [(50, 4, 30), (100, 5, 200), (200, 4, 1000)],
    "loose": [(100, 10, 40), (100, 4, 12), (200, 2, 20)],
}


def planted(family: str, length: int, symbols: int, clues: int, seed: int) -> tuple[nm.Puzzle, str]:
    """A puzzle of the family, and the secret that scored its guesses."""
    rng = random.Random(f"{family} {length} {symbols} {clues} {seed}")
    alphabet = ("ABCDEFGHIJ" if family == "exam" else "0123456789")[:symbols]
    secret = "".join(rng.choices(alphabet, k=length))
    scored: list[tuple[str, int]] = []
    while len(scored) < clues:
        if family == "exam":
            guess = _sheet(secret, alphabet, rng)
        else:
            guess = "".join(rng.choices(alphabet, k=length))
        matches = sum(map(eq, guess, secret))
        if family != "euler" or 1 <= matches <= 3:
            scored.append((guess, matches))
    return nm.Puzzle(scored, alphabet), secret


def _sheet(key: str, alphabet: str, rng: random.Random) -> str:
    skill = rng.uniform(0.4, 0.9)
    return "".join(
        right if rng.random() < skill else rng.choice(alphabet.replace(right, "")) for right in key
    )
