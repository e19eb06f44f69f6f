"""The options that several commands share."""

from collections.abc import Callable
from typing import Any

import click

from ..runtime.settings import BACKENDS, BRANCHINGS, ENCODINGS, SAT_SOLVERS
from .reading import reading as reading

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


def _together(*decorators: Decorator) -> Decorator:
    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


puzzle_file = _together(click.argument("file"), reading)
as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a result.")
workers = click.option("--workers", type=int, help="Threads to use.  [default: all cores]")
seed = click.option("--seed", type=int, default=0, help="Seed for random choices.")
scheduler = click.option(
    "--scheduler", metavar="ADDRESS", help="Share the search out on this Dask cluster."
)
no_presolve = click.option(
    "--no-presolve",
    "presolve",
    flag_value=False,
    default=True,
    help="Give the back end the whole model.",
)
branching = click.option(
    "--branching",
    type=click.Choice(BRANCHINGS),
    default="fewest",
    help="Which clue native takes next.",
)
backend = _together(
    click.option("--backend", type=click.Choice(BACKENDS), default="auto", show_default=True),
    click.option("--sat-solver", type=click.Choice(SAT_SOLVERS), help="The solver for sat."),
    click.option("--encoding", type=click.Choice(ENCODINGS), help="How sat counts matches."),
    branching,
)


def time_limit(
    default: float | None, meaning: str = "One deadline over the whole command."
) -> Decorator:
    return click.option(
        "--time-limit",
        type=float,
        default=default,
        show_default=True,
        metavar="SECONDS",
        help=meaning,
    )
