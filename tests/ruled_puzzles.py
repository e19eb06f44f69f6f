"""Small random puzzles under every rule, kind of feedback and marking scheme."""

import random
from fractions import Fraction

import numbermind_cp as nm
from numbermind_cp.puzzle.clues import Pairs
from numbermind_cp.puzzle.scores import Percent, Range
from tests.truth import allowed_secrets, true_score

FEEDBACKS = ("mastermind", "exact-present", "present", "distance")
KINDS = (
    *("points", "penalty", "percent", "ranges", "constraints"),
    *("options", "uses", "except", "pairing", "pairs"),
    *FEEDBACKS,
)
WORDS = ("red", "dark blue", "BD", "7", "tan", "é")


def ruled_puzzle(seed, kind=None, space=800):
    """One of KINDS, often with further rules. About one in five has a wrong score."""
    rng = random.Random(f"{seed} {kind}")
    kind = kind or rng.choice(KINDS)
    rules = _rules(rng, kind, space)
    empty = nm.Puzzle([], **rules)
    symbols, length = empty.symbols, empty.length

    def anything():
        return rng.choices(symbols, k=length)

    secret = rng.choice(allowed_secrets(empty) or [anything()])
    wrong = rng.random() < 0.2
    clues = []
    for number in range(rng.randint(1, length + 1)):
        guess = [symbol if rng.random() < 0.9 else "" for symbol in anything()]
        if kind == "pairs":
            guess = Pairs({(rng.randrange(length), rng.choice(symbols)): 0 for _ in range(length)})
        score = true_score(empty, guess, anything() if wrong and not number else secret)
        if kind == "percent":
            score = Percent(round(Fraction(100 * score, empty.scoring.total)), 0)
        elif kind == "ranges" or (kind in ("points", "present") and rng.random() < 0.2):
            low, high = score - rng.randint(0, 2), score + rng.randint(0, 2)
            score = rng.choice(
                [Range(low, high), Range(low, high), Range(low, None), Range(None, high)]
            )
        clues.append((guess, score))
    return nm.Puzzle(clues, **rules)


def _rules(rng, kind, space):
    size = 4 if kind == "pairing" else rng.choice([2, 2, 3, 3, 4, 5])
    symbols = list((WORDS if rng.random() < 0.3 else "ABCDEF")[:size])
    longest = max(length for length in range(1, 17) if size**length <= space)
    length = size if kind == "pairing" else rng.choice([rng.randint(2, longest), longest])
    rules = {"symbols": symbols, "length": length}

    def has(rule, chance=0.12):
        return kind == rule or rng.random() < chance

    def constraint():
        cells = [(rng.randrange(length), rng.choice(symbols)) for _ in range(2 * length)]
        low = rng.randint(-4, 2)
        bounds = rng.choice([(low, low), (low, low + rng.randint(1, 5)), (low, None), (None, -low)])
        return nm.Constraint({cell: rng.randint(-4, 4) for cell in cells}, *bounds)

    if kind == "pairing":
        rules.update(positions=symbols, pairing=True)
    elif has("options"):
        chosen = rng.sample(range(length), rng.randint(1, length))
        rules["options"] = {at: rng.sample(symbols, rng.randint(1, size)) for at in chosen}
    if kind in FEEDBACKS:
        rules["feedback"] = kind
    elif kind != "pairs":
        if has("points", 0.3):
            rules["points"] = rng.choices([1, 1, 2, 3, "0.5", "1.5", 7], k=length)
        if has("penalty"):
            rules["penalty"] = rng.choice(["0.25", "0.5", 1])
    if has("constraints"):
        rules["constraints"] = [constraint() for _ in range(rng.randint(1, 2))]
    if has("uses"):
        fair = length // size
        each = rng.choice([(fair, fair + 1), (0, fair + 2), (min(1, fair), length)])
        rules["uses"] = {None: each, symbols[0]: rng.choice([(0, 1), (1, 3), fair])}
    if kind == "except":
        rules["distinct_except"] = rng.sample(range(length), max(1, length - size))
    elif length <= size and rng.random() < 0.3:
        rules["distinct"] = True
    if rng.random() < 0.12:
        rules["candidates"] = [rng.choices(symbols, k=length) for _ in range(40)]
    return rules
