"""The `generate` command."""

import re
import sys
from typing import Any, cast

import click

from .. import __version__
from ..formats import dumps
from ..formats.rules import in_force, rule_keywords
from ..generating.generate import DEFAULT_SECONDS, GenerateResult, fresh_seed, generate
from ..runtime.budget import Budget
from ..runtime.errors import InputError, Interrupted
from . import exits, options
from .output import plural, remark, say, secret_text
from .progress import DISPLAY
from .reading import rule_options, take_reading_options


@click.command("generate")
@rule_options
@click.option("--seed", type=int, help="The same seed gives the same puzzle.  [default: random]")
@click.option("--secret", help="Make the puzzle for this secret.")
@click.option("--show-secret", is_flag=True, help="Put the secret in a comment.")
@click.option(
    "--matches",
    metavar="LOW-HIGH",
    help="How many positions a guess may match.  [default: the common ones, 0-3 at 16 digits]",
)
@click.option("--zeros", default=1, show_default=True, help="The most clues that may find nothing.")
@click.option(
    "--count", type=click.IntRange(1), default=1, show_default=True, help="How many puzzles."
)
@click.option(
    "--effort", default=0, show_default=True, help="Steps of search for fewer clues; try 100."
)
@click.option(
    "--time-limit",
    type=float,
    metavar="SECONDS",
    help=f"One deadline over the whole command.  [default: {DEFAULT_SECONDS} for each puzzle]",
)
@options.workers
def command(
    seed: int | None,
    matches: str | None,
    count: int,
    show_secret: bool,
    time_limit: float | None,
    **given: Any,
) -> int:
    """Print a puzzle that has exactly one solution, and no clue to spare.

    The alphabet is 0-9 unless it is given. The guesses keep the rules, as the secret does.
    """
    budget = Budget(time_limit)
    rules = in_force({}, rule_keywords(**take_reading_options(given))).keywords
    given["matches"] = None if matches is None else _range(matches)
    with DISPLAY.showing() as progress:
        for number in range(count):
            given["seed"] = fresh_seed() if seed is None else seed + number
            seconds = DEFAULT_SECONDS if time_limit is None else budget.remaining()
            try:
                result = generate(time_limit=seconds, progress=progress, **rules, **given)
            except Interrupted as interrupt:
                _say_puzzle(
                    cast(GenerateResult, interrupt.result), number, seed is None, show_secret
                )
                raise
            _say_puzzle(result, number, seed is None, show_secret)
            if result.stopped:
                remark(_out_of_time(result, number, count))
                return exits.OUT_OF_TIME
    return exits.DONE


def _range(text: str) -> tuple[int, int]:
    ends = re.fullmatch(r"\s*(\d{1,9})\s*(?:(?:-|–|\.\.|:|,|to)\s*(\d{1,9})\s*)?", text)
    if ends is None:
        raise InputError(f"--matches takes a count or a range such as 0-3, not {text!r}")
    return int(ends[1]), int(ends[2] or ends[1])


def _say_puzzle(result: GenerateResult, number: int, show_seed: bool, show_secret: bool) -> None:
    if result.puzzle is None:
        return
    made = f"Made by numbermind {__version__}"
    made += f" with effort {result.effort}" * bool(result.effort)
    lines = [f"# {made}: exactly one solution, and no clue to spare."]
    if show_seed:
        lines.append(f"# Seed {result.seed} gives the secret away: take this line out to share.")
    if show_secret:
        lines.append(f"# The secret is {secret_text(result.secret)}")
    say("\n" * (number > 0) + "\n".join([*lines, dumps(result.puzzle)]), end="")
    sys.stdout.flush()


def _out_of_time(result: GenerateResult, number: int, count: int) -> str:
    which = f" on puzzle {number + 1:,} of {count:,}" * (count > 1)
    if result.puzzle is not None:
        return f"Out of time{which}, after {plural(result.effort, 'step')} of effort."
    return (
        f"Out of time{which}, before it was proved unique and minimal. "
        "Try a shorter length or a longer --time-limit."
    )
