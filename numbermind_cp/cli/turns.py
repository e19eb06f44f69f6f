"""What `suggest`, `strategy` and `play` have in common."""

from collections.abc import Mapping
from math import log10
from typing import TYPE_CHECKING

import click

from ..puzzle import Puzzle
from .numbers import brief, power_of_ten

if TYPE_CHECKING:
    from ..suggesting.suggest import SuggestResult

BAR = 30

tries_option = click.option(
    "--tries", type=int, metavar="N", help="Win as many games as N more guesses can."
)


def reply_name(puzzle: Puzzle) -> str:
    """What the numbers of a reply count."""
    if puzzle.feedback == "exact":
        return "score" if puzzle.scoring.marked else "matches"
    return (
        "exact misplaced" if puzzle.feedback == "mastermind" else puzzle.feedback.replace("-", " ")
    )


def amount(number: int, estimated: bool) -> str:
    return f"~{power_of_ten(log10(number))}" if estimated else brief(number)


def merit(result: "SuggestResult") -> str:
    """What is known of how good the guess is: for the whole game, or only for this turn."""
    if not result.finished:
        return "It is the best found before the run stopped."
    if result.optimal and result.tries == 1:
        return "It is best for the game: the last try must be one of the secrets."
    if result.total is None:
        if result.exact:
            return "It is best for this turn: no guess leaves fewer. The game was not solved."
        return "It is a heuristic's choice for this turn."
    secrets = sum(reply.leaves for reply in result.replies)
    best = "best for the game" if result.optimal else "the best found for the game, not proved"
    average = f"{result.total / secrets:.4g} guesses on average"
    if result.tries is None:
        return f"It is {best}: {average}, this one included."
    return f"It is {best}: {result.tries} tries win {result.won:,} of {secrets:,}, in {average}."


def bar_chart(key: str, value: str, rows: Mapping[str, tuple[str, int]]) -> list[str]:
    """Two headed columns, and a bar. A row has its amount in words and as a number."""
    left = max(map(len, [key, *rows]))
    right = max(len(value), *(len(text) for text, _ in rows.values()))
    longest = max(amount for _, amount in rows.values())
    return [f"{key:>{left}}  {value:>{right}}"] + [
        f"{name:>{left}}  {text:>{right}}  {'#' * (BAR * amount // longest)}".rstrip()
        for name, (text, amount) in rows.items()
    ]
