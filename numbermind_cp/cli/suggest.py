"""The `suggest` command."""

from typing import Any

import click

from ..puzzle import Puzzle
from ..puzzle.scores import write_score
from ..suggesting.suggest import SuggestResult, suggest
from . import exits, options
from .numbers import any_digits, secrets_fit
from .output import describe_puzzle, named_pairs, say, to_json, word_text
from .runner import run_each
from .turns import amount, bar_chart, merit, reply_name, tries_option

MOST_REPLIES_SHOWN = 41


@click.command("suggest")
@options.puzzle_file
@tries_option
@click.option("--pair", is_flag=True, help="Suggest one position and symbol to test.")
@options.time_limit(60)
@options.workers
@options.seed
@options.as_json
def command(**given: Any) -> int:
    """Suggest the next guess: the best for the game, or else the best for this turn."""
    return run_each(suggest, _report, **given)


@any_digits()
def _report(puzzle: Puzzle, result: SuggestResult, as_json: bool) -> int:
    if as_json:
        say(to_json(result))
    else:
        if result.guess:
            pair = result.pair and named_pairs(puzzle, result.guess)[0]
            say(pair or word_text(puzzle, result.guess))
            _explain(puzzle, result)
        elif result.finished:
            say(secrets_fit(0, True, None))
        else:
            say("Unknown: the run stopped before it had a guess.")
        say(describe_puzzle(puzzle))
    return exits.OUT_OF_TIME if not result.finished else exits.DONE if result.guess else exits.NO


def _explain(puzzle: Puzzle, result: SuggestResult) -> None:
    secrets = sum(reply.leaves for reply in result.replies)
    if secrets == 1 and not result.estimated:
        only = "This is the only secret that fits."
        say("Only one secret fits, and it has this pair." if result.pair else only)
        return
    worst, of = (amount(n, result.estimated) for n in (result.worst_case or 0, secrets))
    leaves = f"leaves {worst} of {of} secrets{' (estimated)' * result.estimated}."
    if result.pair:
        quality = "No pair does better." if result.exact else "It is a heuristic's choice."
        say(f"At worst a test of this pair {leaves} {quality}")
    else:
        possible = "could be" if result.possible else "cannot be"
        say(f"At worst this guess {leaves} It {possible} the secret.")
        say(merit(result))
    likeliest = sorted(result.replies, key=lambda reply: -reply.leaves)[:MOST_REPLIES_SHOWN]
    rows = {
        write_score(reply.matches): (amount(reply.leaves, result.estimated), reply.leaves)
        for reply in result.replies
        if reply in likeliest
    }
    counted = "matches" if result.pair else reply_name(puzzle)
    heading = "secrets left" + " (estimated)" * result.estimated
    say("\n".join(["", *bar_chart(counted, heading, rows)]))
    if hidden := len(result.replies) - len(likeliest):
        say(f"{hidden:,} rarer replies are in --json.")
    say()
