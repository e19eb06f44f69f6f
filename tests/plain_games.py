"""Tiny games, and a plain minimax to hold strategies against."""

from functools import cache

from .ruled_puzzles import ruled_puzzle
from .truth import allowed_secrets, brute_force, true_score


def played(puzzle, guess):
    """Under pairing, each pair is named once."""
    if not puzzle.pairing:
        return guess
    code = enumerate(puzzle.encode(guess))
    return puzzle.spell("".join(s if ord(s) > at else puzzle.spelling.blank for at, s in code))


def minimax(puzzle):
    """For a number of tries and any first guess: the least (games lost, guesses in all)."""
    secrets = brute_force(puzzle)
    table = {
        (shown := played(puzzle, guess)): [
            None if secret == guess else true_score(puzzle, shown, secret) for secret in secrets
        ]
        for guess in allowed_secrets(puzzle)
    }

    @cache
    def best(left, tries, first=None):
        if not tries:
            return len(left), 0
        splits = set()
        for row in [table[first]] if first else table.values():
            classes = {}
            for secret in left:
                classes.setdefault(row[secret], []).append(secret)
            classes.pop(None, None)
            splits.add(frozenset(map(tuple, classes.values())))
        costs = [
            [(0, len(left)), *(best(each, min(tries - 1, len(each))) for each in split)]
            for split in splits - {frozenset([left])}
        ]
        return min(tuple(map(sum, zip(*cost, strict=True))) for cost in costs)

    return lambda tries, first=None: best(tuple(range(len(secrets))), tries or len(secrets), first)


def tiny_games(kind, seeds):
    for seed in range(seeds):
        puzzle = ruled_puzzle(seed, kind, 260 if kind == "pairing" else 40)
        puzzle = puzzle.with_clues(puzzle.clues[: seed % 2])
        if 0 < len(brute_force(puzzle)) <= 27:
            yield puzzle
