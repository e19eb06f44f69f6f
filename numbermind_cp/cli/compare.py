"""The `compare` command."""

import os
from collections import defaultdict
from glob import glob
from typing import Any, cast

import click

from ..comparing.compare import DEFAULT_BACKENDS, CompareResult, compare
from ..comparing.run import VERDICTS, Run
from ..puzzle import Puzzle
from ..runtime.errors import InputError, Interrupted
from ..runtime.settings import BACKENDS, ENCODINGS, SAT_SOLVERS
from ..runtime.spreadsheet import csv_text
from . import exits, options
from .cactus import cactus
from .figures import require_plot, save_figure
from .output import describe_puzzle, duration, remark, say, secret_text, to_json
from .progress import DISPLAY
from .reading import READING_OPTIONS, read_puzzles

CSV_FIELDS = ("backend", "sat_solver", "encoding", "status", "seconds", "variables", "constraints")


def _with_wildcards(
    _: click.Context, __: click.Parameter, names: tuple[str, ...]
) -> tuple[str, ...]:
    """Windows shells leave `*.txt` to the program."""
    matches = ([name] if os.path.exists(name) else sorted(glob(name)) or [name] for name in names)
    return tuple(file for files in matches for file in files)


@click.command("compare")
@click.argument("files", metavar="FILE...", nargs=-1, required=True, callback=_with_wildcards)
@options.reading
@click.option(
    "--backend",
    "backends",
    type=click.Choice(BACKENDS),
    multiple=True,
    default=DEFAULT_BACKENDS,
    show_default=True,
    help="A back end to run; repeat it for more.",
)
@click.option(
    "--sat-solver",
    "sat_solvers",
    type=click.Choice(SAT_SOLVERS),
    multiple=True,
    help="A solver for sat; repeat it for more.",
)
@click.option(
    "--encoding",
    "encodings",
    type=click.Choice(ENCODINGS),
    multiple=True,
    help="An encoding for sat; repeat it for more.",
)
@click.option(
    "--solver",
    "solvers",
    metavar="COMMAND",
    multiple=True,
    help="An outside solver, like 'clasp {opb}', 'cadical {dimacs}' or 'highs {lp} "
    "--solution_file {answer}'; repeat it for more.",
)
@options.branching
@click.option("--presolve/--no-presolve", default=False, help="Presolve first.  [default: no]")
@options.time_limit(60, "The limit for each run.")
@options.workers
@options.seed
@options.as_json
@click.option("--csv", "as_csv", is_flag=True, help="Print one CSV row a run.")
@click.option("--plot", metavar="OUT", help="Write a cactus plot, as .png or .svg.")
def command(
    files: tuple[str, ...], as_json: bool, as_csv: bool, plot: str | None, **given: Any
) -> int:
    """Run back ends side by side on each FILE, and check that they agree."""
    if as_json and as_csv:
        raise InputError("choose either --json or --csv")
    if plot:
        require_plot(plot)
    puzzles = _named_puzzles(files, {name: given.pop(name) for name in READING_OPTIONS})
    show = _show_json if as_json else _show_csv if as_csv else _show_table
    solved: dict[str, list[float]] = defaultdict(list)
    code = exits.DONE
    with DISPLAY.showing() as progress:
        for number, (name, puzzle) in enumerate(puzzles):
            try:
                result = compare(puzzle, progress=progress, **given)
            except Interrupted as interrupt:
                show(name, puzzle, cast(CompareResult, interrupt.result), number == 0)
                raise
            show(name, puzzle, result, number == 0)
            if not result.agree:
                remark(f"The back ends disagree on {name}.")
                code = exits.INTERNAL
            for run in result.runs:
                solved[run.label] += [run.seconds] * (run.status in VERDICTS)
    if plot:
        save_figure(cactus(solved, len(puzzles)), plot)
    return code


def _named_puzzles(files: tuple[str, ...], reading: dict[str, Any]) -> list[tuple[str, Puzzle]]:
    named = []
    for file in files:
        try:
            puzzles = read_puzzles(file, dict(reading))
        except InputError as error:
            raise InputError(str(error) if file in str(error) else f"{file}: {error}") from None
        for number, puzzle in enumerate(puzzles, 1):
            named.append((f"{file}, puzzle {number}" if len(puzzles) > 1 else file, puzzle))
    return named


def _show_json(name: str, _: Puzzle, result: CompareResult, __: bool) -> None:
    say(to_json(result, puzzle=name))


def _show_csv(name: str, _: Puzzle, result: CompareResult, first: bool) -> None:
    heading = [["puzzle", *CSV_FIELDS, "agree"]] * first
    rows = [[name, *(getattr(run, f) for f in CSV_FIELDS), result.agree] for run in result.runs]
    say(csv_text([*heading, *rows]), end="")


def _show_table(name: str, puzzle: Puzzle, result: CompareResult, first: bool) -> None:
    say("\n" * (not first) + f"{name}: {describe_puzzle(puzzle)}")
    table = [("back end", "verdict", "time", "variables", "constraints")]
    table += map(_table_row, result.runs)
    width = max(len(row[0]) for row in table)
    for label, verdict, *figures in table:
        say(f"  {label:<{width}}  {verdict:<9}" + "".join(f"{figure:>13}" for figure in figures))
    for run in result.runs:
        if run.detail:
            say(f"  {run.label}: {run.detail}")
    decided = [run for run in result.runs if run.status in VERDICTS]
    if result.agree and len(decided) > 1:
        secret = (
            f" ({secret_text(decided[0].solutions[0])})" if decided[0].status == "unique" else ""
        )
        say(f"All {len(decided)} verdicts agree: {decided[0].status}{secret}.")


def _table_row(run: Run) -> tuple[str, str, str, str, str]:
    verdict = "time-out" if run.status == "unknown" and not run.detail else run.status
    sizes = ["-" if size is None else f"{size:,}" for size in (run.variables, run.constraints)]
    return run.label, verdict, duration(run.seconds), sizes[0], sizes[1]
