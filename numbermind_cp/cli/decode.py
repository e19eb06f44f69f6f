"""The `decode` command."""

import sys
from collections.abc import Iterator
from typing import Any

import click

from ..exporting.decode import DecodeResult, decode
from ..puzzle import Puzzle
from ..runtime.errors import InputError
from . import exits, options
from .output import columns, describe_puzzle, say, secret_text, some, to_json
from .runner import run_each


@click.command("decode")
@options.puzzle_file
@click.argument("answer")
@options.as_json
def command(answer: str, **given: Any) -> int:
    """Give the secret in a solver's ANSWER to what `compile` made of FILE, and check it."""
    if answer == given["file"] == "-":
        raise InputError("only one of FILE and ANSWER can come from standard input")
    source = sys.stdin.buffer if answer == "-" else answer
    return run_each(decode, _report, "decode", answer=source, **given)


def _report(puzzle: Puzzle, result: DecodeResult, as_json: bool) -> int:
    say(to_json(result) if as_json else "\n".join([*_lines(result), describe_puzzle(puzzle)]))
    if result.status == "unknown":
        return exits.OUT_OF_TIME
    return exits.DONE if result.fits else exits.NO


def _lines(result: DecodeResult) -> Iterator[str]:
    if result.status == "unknown":
        yield "Unknown: the solver stopped without a verdict."
    elif result.secret is None:
        yield "The solver says that no secret fits, beyond any that were blocked."
        yield "That is its word alone; `solve --proof` gives a certificate that can be checked."
    else:
        yield secret_text(result.secret)
        if result.positions:
            yield from columns(list(zip(result.positions, result.secret, strict=True)))
        yield "It fits every clue." if result.fits else f"It breaks {some(result.violations)}."
        if result.solutions > 1:
            yield f"It is the first of {result.solutions:,} solutions in the answer."
