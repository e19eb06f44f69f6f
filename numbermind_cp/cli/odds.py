"""The `odds` command."""

from dataclasses import replace
from typing import Any

import click

from ..counting.odds import OddsResult, odds
from ..puzzle import Puzzle
from . import exits, options
from .figures import require_plot
from .heat_map import heat_map
from .numbers import READABLE, any_digits, secrets_fit
from .output import describe_puzzle, plural, remark, say, to_json
from .runner import run_each

POSITIONS_NAMED = 20


@click.command("odds")
@options.puzzle_file
@click.option("--plot", metavar="OUT", help="Also draw the odds, to a .png or .svg file.")
@options.time_limit(60)
@options.workers
@options.seed
@options.as_json
def command(plot: str | None, **given: Any) -> int:
    """Give each symbol's chance at each position, the certain positions, and the best sheet."""
    if plot is None:
        return run_each(odds, _report, **given)
    require_plot(path := plot)

    def report(puzzle: Puzzle, result: OddsResult, as_json: bool) -> int:
        code = _report(puzzle, result, as_json)
        if result.odds:
            from .odds_plot import save_odds_plot

            save_odds_plot(result, path)
        else:
            remark(f"There are no odds to draw, so {plot} was not written.")
        return code

    return run_each(odds, report, "--plot", **given)


@any_digits()
def _report(puzzle: Puzzle, result: OddsResult, as_json: bool) -> int:
    if as_json:
        _say_json(result)
    else:
        say(secrets_fit(result.count, result.exact, result.log10_estimate))
        if result.odds:
            say("\n".join(["", *heat_map(result), "", *_summary(result)]))
        say(describe_puzzle(puzzle))
    if result.undecided:
        return exits.OUT_OF_TIME
    return exits.DONE if result.odds else exits.NO


def _say_json(result: OddsResult) -> None:
    """Position by position: most fractions recur, and each can have thousands of digits."""
    import json

    keys = {symbol: json.dumps(symbol) for symbol in result.alphabet}
    chances = {id(chance): chance for position in result.odds for chance in position.values()}
    ratios = {key: f'"{chance.numerator}/{chance.denominator}"' for key, chance in chances.items()}
    say(to_json(replace(result, odds=()), without="odds").removesuffix("}"), end=', "odds": [')
    for number, position in enumerate(result.odds):
        pairs = [f"{keys[symbol]}: {ratios[id(chance)]}" for symbol, chance in position.items()]
        say(", " * (number > 0) + "{" + ", ".join(pairs), end="}")
    say("]}")


def _summary(result: OddsResult) -> list[str]:
    length, expected = len(result.forced), result.expected or 0
    certain = sum(symbol in result.alphabet for symbol in result.forced)
    score = f"{float(expected):.2f} of {length:,}"
    if not result.exact:
        score += ", estimated"
    elif 1 < expected.denominator < READABLE:
        score += f", exactly {expected}"
    lines = [
        f"Certain:    {result.forced}  ({certain:,} of {plural(length, 'position')}, proved)",
        f"Best sheet: {result.best}  (expected score {score})",
    ]
    if undecided := result.undecided:
        named = ", ".join(map(str, undecided[:POSITIONS_NAMED]))
        more = ", ..." * (len(undecided) > POSITIONS_NAMED)
        where = f"{plural(len(undecided), 'more position')} ({named}{more})"
        lines.append(f"The run stopped before deciding whether {where} may be certain too.")
    return lines
