"""The `solve` command."""

import sys
from itertools import compress
from typing import Any

import click

from ..formats import with_leading_zero
from ..puzzle import Puzzle, Secret
from ..puzzle.alphabet import DIGITS
from ..runtime.errors import InputError
from ..solving.key import KeyRow, key_rows, key_sheet
from ..solving.solve import SolveResult, solve
from . import exits, options
from .key_table import elimination_lines, key_table
from .output import (
    columns,
    describe_puzzle,
    duration,
    plural,
    remark,
    say,
    secret_text,
    some,
    to_json,
)
from .runner import run_each

EXIT_CODES = {
    "unique": exits.DONE,
    "found": exits.DONE,
    "none": exits.NO,
    "multiple": exits.MULTIPLE,
    "unknown": exits.OUT_OF_TIME,
}
HINT_SECONDS = 2


@click.command("solve")
@options.puzzle_file
@click.option("--first", is_flag=True, help="Stop at one secret, without proving it unique.")
@click.option("--all", is_flag=True, help="List every secret as it is found.")
@click.option("--limit", type=int, help="With --all, stop after this many.")
@click.option("--cross-check", is_flag=True, help="Solve again with native, and compare.")
@click.option("--proof", metavar="OUT", help="Write a certificate that `verify` can check.")
@click.option("-o", "--output", metavar="OUT", help="Write the secret as an answer key, in CSV.")
@options.backend
@options.no_presolve
@options.time_limit(None)
@options.workers
@options.scheduler
@options.seed
@options.as_json
def command(output: str | None, **given: Any) -> int:
    """Find the secret of FILE, and prove whether it is the only one."""
    listing = _Listing(given["as_json"]) if given["all"] else None

    def report(puzzle: Puzzle, result: SolveResult, as_json: bool) -> int:
        # First, since a reader that leaves early, as `head` does, ends the command.
        key_remark = output and _write_key(result, output)
        code = listing.close(puzzle, result) if listing else _report(puzzle, result, as_json)
        if result.status == "none":
            _remark_on_leading_zero(puzzle)
            remark("To see which clues conflict, and how to repair them, run: numbermind explain")
        if key_remark:
            remark(key_remark)
        if given["proof"] is not None:
            remark(_proof_remark(result))
            if result.complete and result.proof is None:
                code = exits.OUT_OF_TIME
        if given["cross_check"] and not result.cross_checked:
            remark("The cross-check did not finish.")
            return exits.OUT_OF_TIME
        return code

    if "-" in (given["proof"], output):
        raise InputError("--proof and -o need a file, since the verdict goes to standard output")
    if output is not None and (given["first"] or given["all"]):
        raise InputError("-o writes a key that is proved unique, so not with --first or --all")
    given["on_solution"] = listing.add if listing else None
    takes_one = "--proof" if given["proof"] is not None else output and "-o"
    return run_each(solve, report, takes_one, **given)


def _remark_on_leading_zero(puzzle: Puzzle) -> None:
    restored = with_leading_zero(puzzle)
    if restored and solve(restored.declared(), first=True, time_limit=HINT_SECONDS).solutions:
        remark(
            "With a leading zero restored on every guess there is a solution; a spreadsheet may "
            "have dropped it. Store the guesses as text."
        )


def _write_key(result: SolveResult, output: str) -> str:
    from ..runtime.files import write_atomically
    from ..runtime.spreadsheet import csv_file

    if result.status != "unique":
        advice = " To write each answer with its chance, run: numbermind odds -o"
        return "No key was written." + advice * (result.status == "multiple")
    write_atomically(output, csv_file(key_sheet(_key_rows(result))))
    return f"Wrote the key to {output}."


def _key_rows(result: SolveResult) -> list[KeyRow]:
    return key_rows(result.positions, result.solutions[0], result.by_elimination)


def _proof_remark(result: SolveResult) -> str:
    if result.proof is not None:
        return f"Wrote the certificate to {result.proof}."
    if result.status == "multiple":
        return "No certificate was written: the two secrets show that neither is unique."
    return "No certificate was written: the run stopped before one was complete."


def _report(puzzle: Puzzle, result: SolveResult, as_json: bool) -> int:
    if as_json:
        say(to_json(result))
        return EXIT_CODES[result.status]
    if isinstance(puzzle.alphabet, str) or not puzzle.positions:
        for secret in result.solutions:
            say(secret_text(secret))
    if result.status == "multiple":
        _show_differences(puzzle, *result.solutions)
    else:
        if result.solutions and puzzle.positions:
            say("\n".join(key_table(puzzle, _key_rows(result))))
        say(_verdict(result))
        # A plain string of digits is Number Mind itself, and no one's exam.
        if result.by_elimination and not puzzle.positions and puzzle.alphabet != DIGITS:
            say(*elimination_lines(_key_rows(result)))
    say(_footer(puzzle, result))
    return EXIT_CODES[result.status]


def _show_differences(puzzle: Puzzle, one: Secret, other: Secret) -> None:
    differs = [mine != theirs for mine, theirs in zip(one, other, strict=True)]
    names = puzzle.positions or [str(number) for number in range(1, puzzle.length + 1)]
    marks = ["^" if differ else " " for differ in differs]
    if isinstance(one, str):
        say("".join(marks).rstrip())
    elif puzzle.positions:
        say("\n".join(columns(list(zip(names, one, other, marks, strict=True)))))
    places = list(compress(names, differs))
    where = f"{plural(len(places), 'position')} ({some(places)})"
    say(f"Multiple solutions: these two both fit, and differ at {where}.")


def _verdict(result: SolveResult) -> str:
    if result.status == "unique":
        return "This secret is proved unique."
    if result.status == "found":
        return "This secret fits; others may fit too."
    if result.status == "none":
        return "No solution: it is proved that no secret fits."
    if result.solutions:
        return "Unknown: this secret fits, but the run stopped before ruling out others."
    return "Unknown: the run stopped before it found a secret or ruled one out."


def _footer(puzzle: Puzzle, result: SolveResult) -> str:
    outcome = "Stopped after" if result.status == "unknown" else f"Decided by {result.backend} in"
    agreed = "; native agrees" * result.cross_checked
    return f"{describe_puzzle(puzzle)} {outcome} {duration(result.seconds)}{agreed}."


class _Listing:
    """Writes each secret as it comes, so that a list of any length takes no memory."""

    def __init__(self, as_json: bool) -> None:
        self._as_json = as_json
        self._listed = 0

    def add(self, secret: Secret) -> None:
        if self._as_json:
            import json

            say((", " if self._listed else '{"solutions": [') + json.dumps(secret), end="")
        else:
            say(secret_text(secret))
        sys.stdout.flush()
        self._listed += 1

    def close(self, puzzle: Puzzle, result: SolveResult) -> int:
        listed, self._listed = self._listed, 0
        if self._as_json:
            rest = to_json(result, without="solutions").removeprefix("{")
            say(("" if listed else '{"solutions": [') + "], " + rest)
        else:
            ending = "that is all of them" if result.complete else "the list is not complete"
            summary = f"Listed {plural(listed, 'solution')}; {ending}."
            remark(_verdict(result) if result.status in ("unique", "none") else summary)
            remark(_footer(puzzle, result))
        return exits.DONE if result.status == "multiple" else EXIT_CODES[result.status]
