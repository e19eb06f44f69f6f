"""Run a job that writes or reads one other file, and so takes one puzzle."""

import os
from collections.abc import Callable
from contextlib import suppress
from typing import Any, cast

from ..budget import Budget
from ..errors import InputError, Interrupted
from ..puzzle import Puzzle
from .progress import DISPLAY
from .runner import Result, read_puzzle


def run_single(
    job: Callable[..., Result],
    report: Callable[[Puzzle, Result, bool], int],
    purpose: str,
    **options: Any,
) -> int:
    """Like `run_each`, but refuses a file with several puzzles in the name of `purpose`."""
    as_json, budget = options.pop("as_json"), Budget(options.pop("time_limit"))
    with DISPLAY.showing() as progress:
        puzzle = read_puzzle(options.pop("file"), options, purpose)
        try:
            result = job(puzzle, time_limit=budget.remaining(), progress=progress, **options)
        except Interrupted as interrupt:
            report(puzzle, cast(Result, interrupt.result), as_json)
            raise
    return report(puzzle, result, as_json)


def protect_inputs(output: str, options: dict[str, Any]) -> None:
    """Refuse an output that is, under any name, the puzzle's file or the list of candidates."""
    for source in (options["file"], options["candidates"] or ""):
        with suppress(OSError):
            if os.path.isfile(output) and os.path.samefile(output, 0 if source == "-" else source):
                raise InputError(f"cannot write {output}: it is an input of this command")
