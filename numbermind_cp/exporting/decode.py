"""Turn an outside solver's answer into a secret, and check it against the puzzle."""

import codecs
import os
from dataclasses import dataclass
from typing import BinaryIO, Literal

from ..formats.source import read_bytes
from ..puzzle import Puzzle, Secret
from ..puzzle.puzzle import require_puzzle
from ..runtime.display import Displayed
from ..runtime.errors import InputError
from .answers import parse_answer, secret_code


@dataclass(frozen=True)
class DecodeResult(Displayed):
    """`status` is the solver's own word. Only a `secret` can be checked, and `fits` says how.

    `violations` names each clue and rule that it breaks. Of several `solutions` in the answer,
    it is the first.
    """

    status: Literal["satisfiable", "unsatisfiable", "unknown"]
    secret: Secret | None
    fits: bool
    violations: tuple[str, ...]
    solutions: int
    clues: int
    alphabet: Secret
    positions: tuple[str, ...] | None


def decode(puzzle: Puzzle, answer: str | os.PathLike[str] | bytes | BinaryIO) -> DecodeResult:
    """The secret in what a solver printed for `compile(puzzle, ...)`.

    `answer` is a path, an open file, or the output itself: bytes, or text with a line break.
    """
    require_puzzle(puzzle)
    satisfiable, solutions = parse_answer(_text(answer))
    facts = len(solutions), len(puzzle.clues), puzzle.alphabet, puzzle.positions
    if not satisfiable:
        status: Literal["unsatisfiable", "unknown"]
        status = "unknown" if satisfiable is None else "unsatisfiable"
        return DecodeResult(status, None, False, (), *facts)
    if not solutions:
        raise InputError(
            "the answer says that there is a solution, but does not list it: "
            "it is cut short, or the solver was told not to print one"
        )
    secret = puzzle.spell(secret_code(puzzle, solutions[0]))
    violations = tuple(violation.detail for violation in puzzle.violations(secret))
    return DecodeResult("satisfiable", secret, not violations, violations, *facts)


def _text(answer: str | os.PathLike[str] | bytes | BinaryIO) -> str:
    if isinstance(answer, str) and "\n" in answer:
        return answer
    data = answer if isinstance(answer, bytes) else read_bytes(answer)
    # PowerShell redirects output as UTF-16.
    wide = data.startswith(codecs.BOM_UTF16_LE)
    return data.decode("utf-16" if wide else "utf-8-sig", "replace")
