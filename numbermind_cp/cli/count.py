"""The `count` command."""

from typing import Any

import click

from ..counting.count import CountResult, count
from ..puzzle import Puzzle
from . import exits, options
from .numbers import any_digits, secrets_fit
from .output import describe_puzzle, say, to_json
from .runner import run_each


@click.command("count")
@options.puzzle_file
@options.backend
@options.no_presolve
@options.time_limit(60)
@options.workers
@options.scheduler
@options.seed
@options.as_json
def command(**given: Any) -> int:
    """Count the secrets that fit FILE.

    Out of time, the count is a proved lower bound. Naming a back end makes it list the secrets
    one by one, without presolve, as a cross-check.
    """
    return run_each(count, _report, **given)


@any_digits()
def _report(puzzle: Puzzle, result: CountResult, as_json: bool) -> int:
    if as_json:
        say(to_json(result))
    else:
        say(str(result.count) if result.exact else f"at least {result.count}")
        say(secrets_fit(result.count, result.exact, result.log10_estimate, result.relative_error))
        say(describe_puzzle(puzzle) + f" Counted by {result.method}." * result.exact)
    return exits.DONE if result.exact else exits.OUT_OF_TIME
