"""The `suggest` command."""

from math import log10
from typing import Any

import click

from ..puzzle import Puzzle
from ..suggesting.suggest import SuggestResult, suggest
from . import exits, options
from .numbers import any_digits, brief, power_of_ten, secrets_fit
from .output import describe_puzzle, say, to_json
from .runner import run_each

BAR = 30
MOST_REPLIES_SHOWN = 41


@click.command("suggest")
@options.puzzle_file
@options.time_limit(60)
@options.workers
@options.seed
@options.as_json
def command(**given: Any) -> int:
    """Suggest the next guess: the one that leaves the fewest secrets in the worst case."""
    return run_each(suggest, _report, **given)


@any_digits()
def _report(puzzle: Puzzle, result: SuggestResult, as_json: bool) -> int:
    if as_json:
        say(to_json(result))
    else:
        if result.guess:
            say(result.guess)
            say(_verdict(result))
            _show_replies(result)
        elif result.finished:
            say(secrets_fit(0, True, None))
        else:
            say("Unknown: the run stopped before it had a guess.")
        say(describe_puzzle(puzzle))
    return exits.OUT_OF_TIME if not result.finished else exits.DONE if result.guess else exits.NO


def _amount(number: int, estimated: bool) -> str:
    return f"~{power_of_ten(log10(number))}" if estimated else brief(number)


def _verdict(result: SuggestResult) -> str:
    total = sum(reply.leaves for reply in result.replies)
    if total == 1 and not result.estimated:
        return "This is the only secret that fits."
    worst, of = (_amount(n, result.estimated) for n in (result.worst_case or 0, total))
    leaves = f"At worst this guess leaves {worst} of {of} secrets"
    quality = "No guess does better." if result.exact else "It is a heuristic's choice."
    if not result.finished:
        quality = "It is the best found before the run stopped."
    possible = "could be" if result.possible else "cannot be"
    return f"{leaves}{' (estimated)' * result.estimated}. {quality} It {possible} the secret."


def _show_replies(result: SuggestResult) -> None:
    if len(result.replies) == 1 and result.possible:
        return
    likeliest = sorted(result.replies, key=lambda reply: -reply.leaves)[:MOST_REPLIES_SHOWN]
    heading = "secrets left" + " (estimated)" * result.estimated
    amounts = {reply.matches: _amount(reply.leaves, result.estimated) for reply in likeliest}
    width = max(map(len, [heading, *amounts.values()]))
    say(f"\nmatches  {heading:>{width}}")
    for reply in sorted(likeliest, key=lambda reply: reply.matches):
        bar = "#" * (BAR * reply.leaves // likeliest[0].leaves)
        say(f"{reply.matches:>7}  {amounts[reply.matches]:>{width}}  {bar}".rstrip())
    if hidden := len(result.replies) - len(likeliest):
        say(f"{hidden:,} rarer replies are in --json.")
    say()
