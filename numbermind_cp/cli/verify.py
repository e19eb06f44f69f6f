"""The `verify` command."""

import sys
from typing import Any

import click

from ..proof.verify import VerifyResult, verify
from ..puzzle import Puzzle
from ..puzzle.alphabet import describe_alphabet
from ..runtime.errors import InputError
from ..solving.key import key_rows
from . import exits, options
from .key_table import key_table
from .output import describe_puzzle, plural, say, secret_text, to_json
from .runner import run_each


@click.command("verify")
@options.puzzle_file
@click.argument("proof")
@options.time_limit(None)
@options.as_json
def command(proof: str, **given: Any) -> int:
    """Check that PROOF, from `solve --proof`, shows FILE to have one secret or none."""
    if proof == given["file"] == "-":
        raise InputError("only one of FILE and PROOF can come from standard input")
    source = sys.stdin.buffer if proof == "-" else proof
    return run_each(verify, _report, "verify", proof=source, **given)


def _report(puzzle: Puzzle, result: VerifyResult, as_json: bool) -> int:
    say(to_json(result) if as_json else f"{_verdict(puzzle, result)}\n{describe_puzzle(puzzle)}")
    return exits.DONE if result.valid else exits.NO if result.complete else exits.OUT_OF_TIME


def _verdict(puzzle: Puzzle, result: VerifyResult) -> str:
    if not result.valid:
        return f"{'Refused' if result.complete else 'Unknown'}: {result.reason}."
    if isinstance(result.alphabet, str):
        claim = (
            f"{result.solutions[0]} is the only secret" if result.solutions else "no secret fits"
        )
        lines = [f"Valid: over the alphabet {describe_alphabet(result.alphabet)}, {claim}."]
    else:
        claim = "this is the only secret:" if result.solutions else "no secret fits."
        lines = [f"Valid: over {plural(len(result.alphabet), 'symbol')}, {claim}"]
        lines += [] if result.positions else map(secret_text, result.solutions)
    if result.solutions and result.positions:
        lines += key_table(puzzle, key_rows(result.positions, result.solutions[0], ()))
    if result.alphabet_assumed:
        where = " at each position" * (puzzle.choices is not None)
        lines.append(
            f"The symbols are just those in the guesses{where}; the certificate covers no others."
        )
    return "\n".join(lines)
