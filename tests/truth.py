"""Brute force, and small random puzzles to hold against it."""

import random
from itertools import product

import numbermind_cp as nm


def score(guess, secret):
    return sum(one == other for one, other in zip(guess, secret, strict=True))


def allowed_secrets(puzzle):
    """Every secret that the rules allow, whatever the clues say."""
    words = puzzle.candidates
    if words is None:
        words = map("".join, product(puzzle.alphabet, repeat=puzzle.length))
    return [word for word in words if not puzzle.distinct or len(set(word)) == len(word)]


def brute_force(puzzle):
    return sorted(
        secret
        for secret in allowed_secrets(puzzle)
        if all(score(clue.guess, secret) == clue.matches for clue in puzzle.clues)
    )


def random_puzzle(seed, space=1500):
    """A puzzle with at most `space` secrets, and a fair chance of every awkward feature."""
    rng = random.Random(seed)
    alphabet = "ABCDEF"[: rng.choice([1, 2, 2, 2, 3, 3, 3, 4, 4, 5, 6])]
    longest = max(length for length in range(1, 17) if len(alphabet) ** length <= space)
    length = rng.choice([rng.randint(1, longest), longest])
    distinct = rng.random() < 0.2 and length <= len(alphabet) + 1
    guessed = alphabet[: rng.choice([len(alphabet), rng.randint(1, len(alphabet))])]
    guessed += "." * rng.choice([0, 0, 0, 1, 4])

    clues = rng.randint(0, 2 + length)
    columns = []
    for _ in range(length):
        repeat = columns and rng.random() < 0.25
        columns.append(rng.choice(columns) if repeat else rng.choices(guessed, k=clues))
    guesses = ["".join(column[clue] for column in columns) for clue in range(clues)]
    if guesses and rng.random() < 0.2:
        guesses.append(rng.choice(guesses))

    def word():
        shuffle = distinct and length <= len(alphabet)
        return "".join(rng.sample(alphabet, length) if shuffle else rng.choices(alphabet, k=length))

    secret = word()
    matches = [score(guess, secret) for guess in guesses]
    if matches and rng.random() < 0.25:
        matches[rng.randrange(len(matches))] = rng.randint(0, length)
    words = [secret, *(word() for _ in range(rng.randint(0, 30)))] if rng.random() < 0.12 else None
    return nm.Puzzle(
        zip(guesses, matches, strict=True),
        alphabet,
        length=length,
        distinct=distinct,
        candidates=words,
    )
