"""Brute force, and small random puzzles to hold against it."""

import random
from fractions import Fraction
from itertools import product

import numbermind_cp as nm
from numbermind_cp.puzzle.clues import Pairs
from numbermind_cp.puzzle.scores import OutOf, Percent, Range


def score(guess, secret):
    return sum(one == other for one, other in zip(guess, secret, strict=True))


def present(guess, secret):
    """Crosses symbols off one by one, as a player would."""
    left, found = list(secret), 0
    for symbol in guess:
        if symbol in left:
            left.remove(symbol)
            found += 1
    return found


def true_score(puzzle, guess, secret):
    """What the guess scores under the puzzle's feedback and points: a number, or two counts."""
    pairs = guess if isinstance(guess, Pairs) else list(enumerate(guess))
    answered = [(at, symbol) for at, symbol in pairs if symbol in puzzle.symbols]
    right = [at for at, symbol in answered if secret[at] == symbol]
    if puzzle.feedback == "exact":
        points = sum(puzzle.points[at] if puzzle.points else 1 for at in right)
        return points - puzzle.penalty * (len(answered) - len(right))
    exact, anywhere = len(right), present(guess, secret)
    return {
        "distance": puzzle.length - exact,
        "present": anywhere,
        "mastermind": (exact, anywhere - exact),
        "exact-present": (exact, anywhere),
    }[puzzle.feedback]


def clue_holds(puzzle, clue, secret):
    actual, stated = true_score(puzzle, clue.guess, secret), clue.matches
    if isinstance(stated, Range):
        low, high = stated
        return (low is None or low <= actual) and (high is None or actual <= high)
    if isinstance(stated, Percent):
        share = Fraction(100 * actual, sum(puzzle.points or [puzzle.length]))
        return 2 * abs(share - stated.shown) * 10**stated.places <= 1
    return actual == (stated.score if isinstance(stated, OutOf) else stated)


def keeps_rules(puzzle, secret):
    covered = [symbol for at, symbol in enumerate(secret) if at not in puzzle.distinct_except]
    partner = dict(zip(puzzle.positions, secret, strict=True)) if puzzle.pairing else {}
    sums = [
        (low, sum(value for (at, symbol), value in terms.items() if secret[at] == symbol), high)
        for terms, low, high in puzzle.constraints
    ]
    return (
        (not puzzle.distinct or len(set(covered)) == len(covered))
        and all(secret[at] in options for at, options in puzzle.options.items())
        and all(one != other and partner[other] == one for one, other in partner.items())
        and all((low is None or low <= n) and (high is None or n <= high) for low, n, high in sums)
        and all(
            low <= secret.count(symbol) <= high
            for named, low, high in puzzle.uses
            for symbol in ([named] if named else puzzle.alphabet)
        )
    )


def allowed_secrets(puzzle):
    """Every secret that the rules allow, whatever the clues say."""
    words = puzzle.candidates
    if words is None:
        words = product(puzzle.alphabet, repeat=puzzle.length)
        words = map("".join, words) if isinstance(puzzle.alphabet, str) else words
    return [word for word in words if keeps_rules(puzzle, word)]


def brute_force(puzzle):
    secrets = allowed_secrets(puzzle)
    for clue in puzzle.clues:
        secrets = [secret for secret in secrets if clue_holds(puzzle, clue, secret)]
    return sorted(secrets)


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
