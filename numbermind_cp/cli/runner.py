"""Run a job on each puzzle of a file, under one deadline."""

from collections.abc import Callable
from contextlib import ExitStack
from itertools import islice
from typing import Any, TypeVar, cast

from ..puzzle import Puzzle
from ..puzzle.odd_guesses import odd_guesses
from ..runtime.budget import Budget
from ..runtime.errors import InputError, Interrupted
from . import exits
from .output import remark, say
from .progress import DISPLAY
from .reading import read_puzzles

Result = TypeVar("Result")
ODD_GUESSES_NAMED = 3


def run_each(
    job: Callable[..., Result],
    report: Callable[[Puzzle, Result, bool], int],
    takes_one: str | None = None,
    **options: Any,
) -> int:
    """Call `job(puzzle, **options)` and `report(puzzle, result, as_json)` for each puzzle.

    `options` are a command's own, as click passes them. Returns the highest exit code that
    `report` gave. After Ctrl-C, what was found is reported before the interrupt goes on.
    `takes_one` names the command or option, if any, for which several puzzles make no sense.
    """
    as_json = options.pop("as_json")
    budget = Budget(options["time_limit"]) if "time_limit" in options else None
    code = exits.DONE
    with DISPLAY.showing() as progress, ExitStack() as connections:
        puzzles = read_puzzles(options.pop("file"), options)
        if takes_one and len(puzzles) > 1:
            raise InputError(f"the file holds {len(puzzles)} puzzles, and {takes_one} takes one")
        if (address := options.pop("scheduler", None)) is not None:
            from .cluster import executor_at

            options["executor"] = connections.enter_context(executor_at(address))
        for number, puzzle in enumerate(puzzles, 1):
            if len(puzzles) > 1 and not as_json:
                say("\n" * (number > 1) + f"Puzzle {number}")
            _remark_on_guesses(puzzle)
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


def _remark_on_guesses(puzzle: Puzzle) -> None:
    if odd := list(islice(odd_guesses(puzzle), ODD_GUESSES_NAMED + 1)):
        named = "; ".join(odd[:ODD_GUESSES_NAMED]) + "; and more" * (len(odd) > ODD_GUESSES_NAMED)
        remark(f"A guess breaks the rules, which may be a typo: {named}. It counts as written.")
