"""The `check` command."""

from typing import Any

import click

from ..puzzle import Puzzle
from ..solving.check import CheckResult, check
from . import exits, options
from .output import describe_puzzle, say, to_json
from .runner import run_each

_RULES = {"distinct": "a symbol repeats", "candidates": "it is not one of the candidates"}


@click.command("check")
@options.puzzle_file
@click.argument("secret")
@options.as_json
def command(**given: Any) -> int:
    """Say whether SECRET fits every clue of FILE, and which it breaks."""
    return run_each(check, _report, **given)


def _report(puzzle: Puzzle, result: CheckResult, as_json: bool) -> int:
    if as_json:
        say(to_json(result))
    else:
        say(f"{result.secret} " + ("fits every clue." if result.fits else "does not fit:"))
        for broken in result.broken:
            say(f"  {puzzle.label(broken.clue)} states {broken.stated}, and scores {broken.actual}")
        for rule in result.broken_rules:
            say(f"  {_RULES[rule]}")
        say(describe_puzzle(puzzle))
    return exits.DONE if result.fits else exits.NO
