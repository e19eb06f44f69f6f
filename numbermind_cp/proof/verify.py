"""Check a certificate against a puzzle, with no solver involved."""

import os
from dataclasses import dataclass, replace
from io import BytesIO
from typing import BinaryIO, Literal

from ..puzzle import Puzzle
from ..puzzle.wording import harmless
from ..runtime.budget import Budget, ProgressHook
from ..runtime.errors import InputError, Interrupted, OutOfTime
from .checker import Checker, Refused, lines_of
from .statement import statement_of


@dataclass(frozen=True)
class VerifyResult:
    """`status` is what was proved, or "unknown": a refusal says nothing about the puzzle.

    `complete` is False if the check was stopped; `reason` says why it is not `valid`. A
    certificate covers the secrets over `alphabet`, even where that is only `alphabet_assumed`.
    """

    valid: bool
    status: Literal["unique", "none", "unknown"]
    solutions: tuple[str, ...]
    complete: bool
    reason: str | None
    clues: int
    alphabet: str
    alphabet_assumed: bool


def verify(
    puzzle: Puzzle,
    proof: str | os.PathLike[str] | bytes | BinaryIO,
    *,
    time_limit: float | None = None,
    progress: ProgressHook | None = None,
) -> VerifyResult:
    """Whether a certificate proves its claim. `proof` is a path, bytes or an open binary file."""
    budget = Budget(time_limit, progress)
    budget.report("checking")
    reason = "the check was stopped before the end"
    facts = len(puzzle.clues), puzzle.alphabet, puzzle.alphabet_assumed
    stopped = VerifyResult(False, "unknown", (), False, reason, *facts)
    try:
        secret = _check(puzzle, BytesIO(proof) if isinstance(proof, bytes) else proof, budget)
    except Refused as refusal:
        return replace(stopped, complete=True, reason=str(refusal))
    except OutOfTime:
        return stopped
    except KeyboardInterrupt:
        raise Interrupted(stopped) from None
    if secret is None:
        return VerifyResult(True, "none", (), True, None, *facts)
    return VerifyResult(True, "unique", (secret,), True, None, *facts)


def _check(puzzle: Puzzle, proof: str | os.PathLike[str] | BinaryIO, budget: Budget) -> str | None:
    if isinstance(proof, str | os.PathLike):
        try:
            with open(proof, "rb") as file:
                return _check(puzzle, file, budget)
        except OSError as error:
            raise InputError(f"cannot read {harmless(str(proof), 300)}: {error.strerror}") from None
    checker = Checker(statement_of(puzzle), budget.check)
    for line in lines_of(proof):
        checker.read(line)
    return checker.finish()
