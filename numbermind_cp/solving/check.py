"""Score a proposed secret against a puzzle."""

from dataclasses import dataclass

from ..puzzle import Puzzle


@dataclass(frozen=True)
class Mismatch:
    """Clue number `clue` states one count, and the secret scores another."""

    clue: int
    stated: int
    actual: int


@dataclass(frozen=True)
class CheckResult:
    """`broken_rules` names "distinct" or "candidates" where the secret breaks that rule."""

    fits: bool
    broken: tuple[Mismatch, ...]
    broken_rules: tuple[str, ...]
    secret: str
    clues: int
    alphabet: str


def check(puzzle: Puzzle, secret: str) -> CheckResult:
    """Whether `secret` fits the puzzle and, if not, which clues and rules it breaks."""
    secret = puzzle.read_secret(secret)
    broken = mismatches(puzzle, secret)
    rules = []
    if puzzle.distinct and len(set(secret)) < len(secret):
        rules.append("distinct")
    if puzzle.candidates is not None and secret not in puzzle.candidates:
        rules.append("candidates")
    fits = not broken and not rules
    return CheckResult(fits, broken, tuple(rules), secret, len(puzzle.clues), puzzle.alphabet)


def mismatches(puzzle: Puzzle, secret: str) -> tuple[Mismatch, ...]:
    scored = zip(puzzle.clues, puzzle.scores(secret), strict=True)
    return tuple(
        Mismatch(number, clue.matches, actual)
        for number, (clue, actual) in enumerate(scored, 1)
        if actual != clue.matches
    )
