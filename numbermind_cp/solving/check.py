"""Score a proposed secret against a puzzle."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from ..puzzle import Code, Puzzle, Secret
from ..puzzle.puzzle import require_puzzle
from ..puzzle.scores import Counts, Score, write_score
from ..runtime.budget import Budget, ProgressHook
from ..runtime.display import Displayed
from ..runtime.errors import until_stopped

# A whole number, a pair of counts, or any other score as a puzzle file writes it.
Written = int | tuple[int, int] | str


@dataclass(frozen=True)
class Mismatch:
    """Clue number `clue` states one score, and the secret gives it another."""

    clue: int
    stated: Written
    actual: Written


@dataclass(frozen=True)
class CheckResult(Displayed):
    """`broken_rules` holds the keyword of each rule that the secret breaks.

    `nearest` is a secret that fits, and `differs` the positions, from 1, where the two differ.
    `nearest_proved`: none differs at fewer positions or, without `nearest`, none fits at all.
    """

    fits: bool
    broken: tuple[Mismatch, ...]
    broken_rules: tuple[str, ...]
    secret: Secret
    clues: int
    alphabet: Secret
    nearest: Secret | None = None
    differs: tuple[int, ...] = ()
    nearest_proved: bool = False
    positions: tuple[str, ...] | None = None


def check(
    puzzle: Puzzle,
    secret: Any,
    *,
    time_limit: float | None = 1,
    progress: ProgressHook | None = None,
) -> CheckResult:
    """Whether `secret` fits the puzzle and, if not, what it breaks and the nearest that fits.

    The time limit is only on the search for that one; 0 skips it.
    """
    require_puzzle(puzzle)
    budget = Budget(time_limit, progress)
    secret = puzzle.read_secret(secret)
    code = puzzle.encode(secret)
    broken = mismatches(puzzle, code)
    rules = tuple(dict.fromkeys(violation.rule for violation in puzzle.broken_rules(code)))
    result = CheckResult(
        not broken and not rules,
        broken,
        rules,
        secret,
        len(puzzle.clues),
        puzzle.alphabet,
        positions=puzzle.positions,
    )
    if result.fits:
        return replace(result, nearest=secret, nearest_proved=True)

    def search() -> None:
        nonlocal result
        budget.check()
        from .nearest import nearer_secrets

        for nearer in nearer_secrets(puzzle, secret, budget):
            differs = tuple(at + 1 for at, symbol in enumerate(nearer) if symbol != secret[at])
            result = replace(result, nearest=nearer, differs=differs)
        result = replace(result, nearest_proved=True)

    return until_stopped(search, lambda: result)


def mismatches(puzzle: Puzzle, code: Code) -> tuple[Mismatch, ...]:
    tallies, clues = puzzle.tallies(code), len(puzzle.clues)
    return tuple([mismatch(puzzle, at, tallies[at::clues]) for at in puzzle.broken_clues(code)])


def mismatch(puzzle: Puzzle, clue: int, tallies: Sequence[Any]) -> Mismatch:
    """The clue, from 0, beside the score that these tallies make."""
    answered = puzzle.length - puzzle.guess(clue).count(puzzle.spelling.blank)
    actual = puzzle.scoring.score(list(tallies), answered)
    return Mismatch(clue + 1, written(puzzle.clues[clue].matches), written(actual))


def written(score: Score) -> Written:
    if isinstance(score, Counts):
        return score.exact, score.other
    return score if isinstance(score, int) else write_score(score)
