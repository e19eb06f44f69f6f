"""Run a job on each puzzle of a file, under one deadline."""

import sys
from collections.abc import Callable
from typing import Any, TypeVar, cast

from ..budget import Budget
from ..errors import InputError, Interrupted
from ..formats import load_all
from ..puzzle import Puzzle
from . import exits
from .output import say
from .progress import DISPLAY

Result = TypeVar("Result")
READING_OPTIONS = ("alphabet", "distinct", "candidates", "length")


def read_puzzles(file: str, options: dict[str, Any]) -> list[Puzzle]:
    """Read FILE, taking the options that say how out of `options`."""
    reading = {name: options.pop(name) for name in READING_OPTIONS}
    return load_all(sys.stdin.buffer if file == "-" else file, **reading)


def read_puzzle(file: str, options: dict[str, Any], purpose: str) -> Puzzle:
    """Like `read_puzzles`, for a command that makes sense for only one."""
    puzzles = read_puzzles(file, options)
    if len(puzzles) > 1:
        raise InputError(f"the file holds {len(puzzles)} puzzles, and {purpose} takes one")
    return puzzles[0]


def run_each(
    job: Callable[..., Result], report: Callable[[Puzzle, Result, bool], int], **options: Any
) -> int:
    """Call `job(puzzle, **options)` and `report(puzzle, result, as_json)` for each puzzle.

    `options` are a command's own, as click passes them. Returns the highest exit code that
    `report` gave. After Ctrl-C, what was found is reported before the interrupt goes on.
    """
    as_json = options.pop("as_json")
    budget = Budget(options["time_limit"]) if "time_limit" in options else None
    code = exits.DONE
    with DISPLAY.showing() as progress:
        puzzles = read_puzzles(options.pop("file"), options)
        for number, puzzle in enumerate(puzzles, 1):
            if len(puzzles) > 1 and not as_json:
                say("\n" * (number > 1) + f"Puzzle {number}")
            if budget is not None:
                options.update(time_limit=budget.remaining(), progress=progress)
            try:
                result = job(puzzle, **options)
            except Interrupted as interrupt:
                report(puzzle, cast(Result, interrupt.result), as_json)
                raise
            except InputError as error:
                if len(puzzles) == 1:
                    raise
                raise InputError(f"puzzle {number}: {error}") from None
            code = max(code, report(puzzle, result, as_json))
    return code
