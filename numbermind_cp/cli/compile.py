"""The `compile` command."""

import sys
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import click

from ..encode.exporters import FORMATS
from ..exporting.compile import DEFAULT_ENCODING, CompileResult, compile
from ..puzzle import Puzzle
from ..puzzle.wording import harmless
from ..runtime.errors import InputError
from ..runtime.files import descriptor_of
from ..runtime.settings import CLAUSE_ENCODINGS
from . import exits, options
from .output import describe_puzzle, plural, remark, say, to_json
from .runner import run_each


@click.command("compile")
@options.puzzle_file
@click.option("--to", type=click.Choice(FORMATS), required=True, help="The format to write.")
@click.option(
    "--block", metavar="SECRET", multiple=True, help="Rule out this secret; may be repeated."
)
@click.option(
    "--encoding",
    type=click.Choice(CLAUSE_ENCODINGS),
    help=f"How dimacs counts matches.  [default: {DEFAULT_ENCODING}]",
)
@click.option("-o", "--output", metavar="OUT", help="Write the model here instead of printing it.")
@click.option("--stats", is_flag=True, help="Give the model's size, and what presolve would do.")
@options.time_limit(None)
@options.as_json
def command(output: str | None, **given: Any) -> int:
    """Write FILE as a model for other solvers."""
    if output is not None and (output == "-" or descriptor_of(output) == 1):
        output = None
    if output is None and given["as_json"]:
        raise InputError("--json describes a model in a file: add -o OUT")
    if output is None and given["to"] == "cpsat" and sys.stdout.isatty():
        raise InputError("a CP-SAT proto is binary: pass -o model.pb, or -o model.pbtxt for text")

    def report(puzzle: Puzzle, result: CompileResult, as_json: bool) -> int:
        if as_json:
            say(to_json(replace(result, data=b""), without="data"))
        if not result.complete:
            remark("The run stopped before the model was complete; nothing was written.")
            return exits.OUT_OF_TIME
        sys.stdout.buffer.write(result.data)
        summary = "\n".join(_summary(puzzle, result, given["stats"]))
        if output is not None and not as_json:
            say(summary)
        elif output is None and given["stats"]:
            remark(summary)
        for secret in given["block"]:
            if not puzzle.fits(puzzle.encode(puzzle.read_secret(secret))):
                remark(f"{harmless(secret)} does not fit the puzzle: blocking it changes nothing.")
        return exits.DONE

    return run_each(compile, report, "compile", output=output, **given)


def _summary(puzzle: Puzzle, result: CompileResult, stats: bool) -> Iterator[str]:
    constraints = plural(
        result.constraints, "clause" if result.format == "dimacs" else "constraint"
    )
    yield describe_puzzle(puzzle)
    yield f"Wrote {plural(result.variables, 'variable')} and {constraints} as {result.format}."
    if not stats:
        return
    left = {"cells": result.cells, "rows": result.rows, "words": len(puzzle.candidates or ())}
    yield "Presolve is not applied to the export. Its passes would leave:"
    for step in result.presolve:
        yield f"  {step.name:<28}{left[step.unit]:>10,} -> {step.left:,} {step.unit}"
        left[step.unit] = step.left
    if result.refuted:
        yield "  no solution" + " after that" * bool(result.presolve)
