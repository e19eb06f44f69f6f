"""The `odds` command."""

import shutil
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

import click

from ..counting.odds import OddsResult, odds
from ..puzzle import Puzzle, Secret
from ..puzzle.alphabet import DIGITS
from ..puzzle.wording import harmless, write_number
from ..runtime.errors import InputError
from ..solving.key import is_exam
from . import exits, options
from .figures import require_plot
from .heat_map import heat_map
from .key_table import elimination_lines
from .numbers import READABLE, any_digits, secrets_fit
from .odds_key import best_rows, odds_sheet
from .output import describe_puzzle, named_pairs, plural, remark, say, secret_text, some, to_json
from .runner import run_each

LABEL_WIDTH = len("Best sheet: ")


@click.command("odds")
@options.puzzle_file
@click.option("--plot", metavar="OUT", help="Also draw the odds, to a .png or .svg file.")
@click.option("-o", "--output", metavar="OUT", help="Write the best key and its chances, in CSV.")
@options.time_limit(60)
@options.workers
@options.seed
@options.as_json
def command(plot: str | None, output: str | None, **given: Any) -> int:
    """Give each symbol's chance at each position, the certain positions, and the best sheet."""
    if plot is not None:
        require_plot(plot)
    if output == "-":
        raise InputError("-o needs a file, since the odds go to standard output")

    def report(puzzle: Puzzle, result: OddsResult, as_json: bool) -> int:
        # Files come first, since a reader that leaves early, as `head` does, ends the command.
        remarks = [] if output is None else [_write_key(result, output)]
        if plot is not None and result.odds:
            from .odds_plot import save_odds_plot

            save_odds_plot(result, plot)
        elif plot is not None:
            remarks.append(f"There are no odds to draw, so {plot} was not written.")
        code = _report(puzzle, result, as_json)
        for text in remarks:
            remark(text)
        return code

    return run_each(odds, report, "--plot" if plot else output and "-o", **given)


def _write_key(result: OddsResult, output: str) -> str:
    from ..runtime.files import write_atomically
    from ..runtime.spreadsheet import csv_file

    if result.best is None:
        return f"There is no key, so {output} was not written."
    write_atomically(output, csv_file(odds_sheet(result)))
    return f"Wrote the key to {output}."


@any_digits()
def _report(puzzle: Puzzle, result: OddsResult, as_json: bool) -> int:
    if as_json:
        _say_json(result)
    else:
        say(secrets_fit(result.count, result.exact, result.log10_estimate, result.relative_error))
        if result.odds:
            say("\n".join(["", *heat_map(result), "", *_summary(puzzle, result)]))
        say(describe_puzzle(puzzle))
    if result.undecided or (result.odds and result.best is None):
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


def _summary(puzzle: Puzzle, result: OddsResult) -> Iterator[str]:
    certain = sum(symbol in odds for symbol, odds in zip(result.forced, result.odds, strict=True))
    proved = f"({certain:,} of {plural(puzzle.length, 'position')}, proved)"
    yield from _sheet("Certain:", puzzle, result.forced, proved)
    best = "Best sheet:" if is_exam(puzzle) else "Best guess:"
    if result.best is None:
        yield "The run stopped before finding the best sheet that keeps the rules."
    else:
        yield from _sheet(best, puzzle, result.best, f"({_expected(puzzle, result)})")
    # A plain string of digits is Number Mind itself, and no one's exam.
    if puzzle.positions or puzzle.alphabet != DIGITS:
        rows = zip(best_rows(result), result.forced, strict=False)
        yield from elimination_lines([row for row, forced in rows if row.answer == forced])
    if result.error is None:
        yield "These estimates have no standard error. They are poor where few secrets fit."
    elif not result.exact:
        yield f"The standard error of each chance is at most {100 * result.error:.2g} in 100."
    if undecided := result.undecided:
        names = [result.positions[at - 1] if result.positions else str(at) for at in undecided]
        where = f"{plural(len(undecided), 'more position')} ({some(names)})"
        yield f"The run stopped before deciding whether {where} may be certain too."


def _expected(puzzle: Puzzle, result: OddsResult) -> str:
    expected, most, what = result.expected or 0, puzzle.scoring.total, "score"
    if puzzle.pairing and not puzzle.scoring.marked:
        expected, most, what = expected / Fraction(2), most // 2, "right pairs"
    elif puzzle.feedback != "exact":
        what = "exact matches"
    text = f"expected {what} {float(expected):.2f} of {write_number(most)}"
    if not result.exact:
        return f"{text}, estimated"
    return f"{text}, exactly {expected}" if 1 < expected.denominator < READABLE else text


def _sheet(label: str, puzzle: Puzzle, sheet: Secret, note: str) -> Iterator[str]:
    """A secret as `check` reads it or, where positions have names, as pairs."""
    if puzzle.positions:
        items = [*map(harmless, named_pairs(puzzle, sheet))]
    else:
        items = [secret_text(sheet)] * any(sheet)
    yield from _wrapped(label, [*(items or ["none"]), note])


def _wrapped(label: str, items: Sequence[str]) -> Iterator[str]:
    """Unlike textwrap, this keeps a name with spaces whole."""
    width, line = shutil.get_terminal_size().columns, label.ljust(LABEL_WIDTH) + items[0]
    for item in items[1:]:
        if len(line) + 2 + len(item) > width:
            yield line
            line = " " * LABEL_WIDTH + item
        else:
            line += "  " + item
    yield line
