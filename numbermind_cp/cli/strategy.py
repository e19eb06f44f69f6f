"""The `strategy` command."""

from dataclasses import replace
from typing import Any

import click

from ..puzzle import Puzzle
from ..strategies.strategy import OBJECTIVES, StrategyResult, strategy
from . import exits, options
from .numbers import secrets_fit
from .output import describe_puzzle, plural, say, to_json, word_text
from .runner import run_each
from .turns import bar_chart, tries_option


@click.command("strategy")
@options.puzzle_file
@tries_option
@click.option(
    "--objective",
    type=click.Choice(OBJECTIVES),
    default="average",
    show_default=True,
    help="The number of guesses to minimise.",
)
@click.option("-o", "--output", metavar="OUT", help="Write the whole tree as JSON.")
@options.time_limit(60)
@options.workers
@options.seed
@options.as_json
def command(output: str | None, **given: Any) -> int:
    """Find the best way to finish the game, and prove that no strategy does better."""

    def report(puzzle: Puzzle, result: StrategyResult, as_json: bool) -> int:
        figures = replace(result, tree=None)
        if output is not None and result.tree:
            _write(output, to_json(figures, "seconds", tree=result.tree) + "\n")
        if output != "-" or not result.tree:
            say(to_json(figures, "tree") if as_json else _text(puzzle, result))
        return (
            exits.DONE if result.optimal else exits.NO if result.secrets == 0 else exits.OUT_OF_TIME
        )

    return run_each(strategy, report, output and "-o", **given)


def _write(output: str, text: str) -> None:
    from ..runtime.files import write_atomically

    if output == "-":
        say(text, end="")
    else:
        write_atomically(output, text.encode())


def _text(puzzle: Puzzle, result: StrategyResult) -> str:
    if result.secrets == 0:
        lines = [secrets_fit(0, True, None)]
    elif result.guess is None:
        lines = ["Unknown: the run stopped before it had a strategy."]
    else:
        rows = {str(guesses): (f"{won:,}", won) for guesses, won in result.wins.items()}
        if lost := (result.secrets or 0) - (result.won or 0):
            rows["lost"] = f"{lost:,}", lost
        chart = bar_chart("guesses", "secrets", rows)
        lines = [
            word_text(puzzle, result.guess),
            _figures(result),
            _verdict(result),
            "",
            *chart,
            "",
        ]
    return "\n".join([*lines, describe_puzzle(puzzle)])


def _figures(result: StrategyResult) -> str:
    secrets = plural(result.secrets or 0, "secret")
    wins = (
        f"finds {secrets}" if result.won == result.secrets else f"wins {result.won:,} of {secrets}"
    )
    return (
        f"Starting with this guess, the strategy {wins} in {result.average:.4g} guesses on average "
        f"({result.total:,} in all), and {result.worst_case} at worst."
    )


def _verdict(result: StrategyResult) -> str:
    measure = "worst case" if result.objective == "worst" else "total"
    if result.optimal:
        wins = "wins more, or as many with" if result.won != result.secrets else "has"
        within = "" if result.tries is None else f" within {result.tries} tries"
        return f"Optimal: it is proved that no strategy{within} {wins} a lower {measure}."
    bound = f"{measure} below {result.lower_bound:,}"
    if result.won == result.secrets:
        return f"Not proved optimal. No strategy has a {bound}."
    return (
        f"Not proved optimal. No strategy wins more than {result.most_won:,}, "
        f"or as many as this one with a {bound}."
    )
