"""Puzzles with a planted secret, drawn from a seed."""

import csv
import json
import random
from fractions import Fraction
from operator import eq

import numbermind_cp as nm

from .targets import cases

# Length, symbols and clues.
Size = tuple[int, int, int]

FAMILIES: dict[str, list[Size]] = {
    "euler": [(16, 10, 30), (20, 10, 37), (22, 10, 40)],
    "uniform": [(30, 10, 45), (30, 4, 22), (36, 4, 27)],
    "binary": [(60, 2, 22), (80, 2, 26), (100, 2, 32)],
    "dense": [(100, 10, 220), (200, 2, 110), (1000, 2, 560)],
    "exam": [(50, 4, 30), (100, 5, 200), (200, 4, 1000)],
    "loose": [(100, 10, 40), (100, 4, 12), (200, 2, 20)],
    "real": [(20, 5, 10), (20, 5, 40), (32, 5, 20), (32, 5, 80), (100, 15, 30), (100, 15, 80)],
}
# Families under further rules. They have targets of their own, and no part in the headline.
RULED_FAMILIES: dict[str, list[Size]] = {
    "weighted": FAMILIES["exam"],
    "percent": FAMILIES["exam"],
    # Mastermind takes as many clues as make the secret unique.
    "mastermind": [(12, 8, 0), (20, 10, 0), (30, 6, 0)],
}
# The public tables of real answer sheets, by their number of questions.
REAL_TABLES = {20: "HCItest", 32: "SAT12", 100: "dataMedicaltest"}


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


def contest_puzzle(family: str, size: Size, seed: int) -> nm.Puzzle:
    """A shuffled puzzle. An odd seed has one wrong score: off by one and by two, in turn."""
    rng = random.Random(f"contest {family} {size} {seed}")
    if family == "mastermind":
        return _mastermind(*size[:2], rng)
    if family in RULED_FAMILIES:
        return _marked(family, *planted("exam", *size, seed), rng)
    puzzle = (
        real_sheets(size[0], size[2], rng) if family == "real" else planted(family, *size, seed)[0]
    )
    clues = [[clue.guess, clue.matches] for clue in rng.sample(puzzle.clues, len(puzzle.clues))]
    if seed % 2:
        wrong, off = rng.choice(clues), 1 + seed // 2 % 2
        wrong[1] = rng.choice([n for n in (wrong[1] - off, wrong[1] + off) if 0 <= n <= size[0]])
    order = rng.sample(range(puzzle.length), puzzle.length)
    renamed = dict(
        zip(puzzle.symbols, rng.sample(puzzle.symbols, len(puzzle.symbols)), strict=True)
    )
    options = {
        new: [renamed[symbol] for symbol in puzzle.options[old]]
        for new, old in enumerate(order)
        if old in puzzle.options
    }
    shuffled = [([renamed.get(guess[at], "") for at in order], score) for guess, score in clues]
    return nm.Puzzle(shuffled, symbols=puzzle.symbols, options=options)


def real_sheets(questions: int, sheets: int, rng: random.Random) -> nm.Puzzle:
    """A sample of a real class. A question's options are the answers in the whole table."""
    name, folder = REAL_TABLES[questions], cases() / "exams"
    with (folder / f"{name}.csv").open(newline="") as file:
        table = list(csv.reader(file))[1:]
    blanks = ("", "NA", "8")
    answers = [["" if cell in blanks else cell for cell in row[:questions]] for row in table]
    key = json.loads((folder / "keys.json").read_text())[name]
    options = [sorted({*column} - {""}) for column in zip(key, *answers, strict=True)]
    clues = [(sheet, sum(map(eq, sheet, key))) for sheet in rng.sample(answers, sheets)]
    return nm.Puzzle(clues, symbols=sorted(set().union(*options)), options=options)


def _marked(family: str, exam: nm.Puzzle, key: str, rng: random.Random) -> nm.Puzzle:
    """The exam with points and a penalty, or with its scores as whole percentages."""
    if family == "percent":
        shares = [round(Fraction(100 * clue.matches, exam.length)) for clue in exam.clues]
        scores, rules = [f"{share}%" for share in shares], {}
    else:
        rules = {
            "points": rng.choices([1, 1.5, 2, 3], k=exam.length),
            "penalty": rng.choice([0, 0.5]),
        }
        unscored = [(clue.guess, "0 or more") for clue in exam.clues]
        scores = nm.Puzzle(unscored, exam.alphabet, **rules).scores(key)
    return nm.Puzzle([clue.guess for clue in exam.clues], exam.alphabet, scores=scores, **rules)


def _mastermind(length: int, symbols: int, rng: random.Random) -> nm.Puzzle:
    alphabet = "0123456789"[:symbols]
    secret, *guesses = ("".join(rng.choices(alphabet, k=length)) for _ in range(10 * length))
    unscored = nm.Puzzle([(guess, (0, 0)) for guess in guesses], alphabet, feedback="mastermind")
    clues = list(zip(guesses, unscored.scores(secret), strict=True))
    enough = len(clues)
    for step in (length, 4, 1):
        while enough > step and _is_unique(unscored.with_clues(clues[: enough - step])):
            enough -= step
    return unscored.with_clues(clues[:enough])


def _is_unique(puzzle: nm.Puzzle) -> bool:
    return nm.solve(puzzle).status == "unique"


def _sheet(key: str, alphabet: str, rng: random.Random) -> str:
    skill = rng.uniform(0.4, 0.9)
    return "".join(
        right if rng.random() < skill else rng.choice(alphabet.replace(right, "")) for right in key
    )
