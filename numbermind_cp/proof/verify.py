"""Check a certificate against a puzzle, with no solver involved."""

import os
from dataclasses import dataclass, replace
from io import BytesIO
from typing import BinaryIO, Literal

from ..puzzle import Puzzle, Secret, require_puzzle
from ..puzzle.wording import brief, harmless
from ..runtime.budget import Budget, ProgressHook
from ..runtime.display import Displayed
from ..runtime.errors import InputError, until_stopped
from .checker import Checker, Refused, lines_of
from .statement import statement_of


@dataclass(frozen=True)
class VerifyResult(Displayed):
    """`status` is what was proved, or "unknown": a refusal says nothing about the puzzle.

    `complete` is False if the check was stopped; `reason` says why it is not `valid`. A
    certificate covers the secrets over `alphabet`, even where that is only `alphabet_assumed`.
    """

    valid: bool
    status: Literal["unique", "none", "unknown"]
    solutions: tuple[Secret, ...]
    complete: bool
    reason: str | None
    clues: int
    alphabet: Secret
    alphabet_assumed: bool
    positions: tuple[str, ...] | None = None


def verify(
    puzzle: Puzzle,
    proof: str | os.PathLike[str] | bytes | BinaryIO,
    *,
    time_limit: float | None = None,
    progress: ProgressHook | None = None,
) -> VerifyResult:
    """Whether a certificate proves its claim. `proof` is a path, bytes or an open binary file."""
    require_puzzle(puzzle)
    budget = Budget(time_limit, progress)
    facts = len(puzzle.clues), puzzle.alphabet, puzzle.alphabet_assumed, puzzle.positions
    result = VerifyResult(
        False, "unknown", (), False, "the check was stopped before the end", *facts
    )

    def work() -> None:
        nonlocal result
        budget.report("checking")
        try:
            secrets = _proved(puzzle, BytesIO(proof) if isinstance(proof, bytes) else proof, budget)
            result = VerifyResult(
                True, "unique" if secrets else "none", secrets, True, None, *facts
            )
        except Refused as refusal:
            result = replace(result, complete=True, reason=str(refusal))

    return until_stopped(work, lambda: result)


def _proved(
    puzzle: Puzzle, proof: str | os.PathLike[str] | BinaryIO, budget: Budget
) -> tuple[Secret, ...]:
    """All the secrets that there are."""
    if isinstance(proof, str | os.PathLike):
        try:
            with open(proof, "rb") as file:
                return _proved(puzzle, file, budget)
        except OSError as error:
            raise InputError(f"cannot read {harmless(str(proof), 300)}: {error.strerror}") from None
    if not hasattr(proof, "readline") or not isinstance(proof.readline(0), bytes):
        raise InputError(f"a certificate is a path, bytes or a binary file, not {brief(proof)}")
    checker = Checker(statement_of(puzzle), budget.check)
    for line in lines_of(proof):
        checker.read(line)
    if (secret := checker.finish()) is None:
        return ()
    return (secret if isinstance(secret, str) else tuple(secret),)
