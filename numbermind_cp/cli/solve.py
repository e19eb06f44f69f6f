"""The `solve` command."""

import sys
from typing import Any

import click

from ..puzzle import Puzzle
from ..runtime.errors import InputError
from ..solving.solve import SolveResult, solve
from . import exits, options
from .output import describe_puzzle, duration, plural, remark, say, to_json
from .runner import protect_inputs, run_each

EXIT_CODES = {
    "unique": exits.DONE,
    "found": exits.DONE,
    "none": exits.NO,
    "multiple": exits.MULTIPLE,
    "unknown": exits.OUT_OF_TIME,
}
DIFFERENCES_NAMED = 20


@click.command("solve")
@options.puzzle_file
@click.option("--first", is_flag=True, help="Stop at one secret, without proving it unique.")
@click.option("--all", is_flag=True, help="List every secret as it is found.")
@click.option("--limit", type=int, help="With --all, stop after this many.")
@click.option("--cross-check", is_flag=True, help="Solve again with native, and compare.")
@click.option("--proof", metavar="OUT", help="Write a certificate that `verify` can check.")
@options.backend
@options.no_presolve
@options.time_limit(None)
@options.workers
@options.scheduler
@options.seed
@options.as_json
def command(**given: Any) -> int:
    """Find the secret of FILE, and prove whether it is the only one."""
    listing = _Listing(given["as_json"]) if given["all"] else None

    def report(puzzle: Puzzle, result: SolveResult, as_json: bool) -> int:
        code = listing.close(puzzle, result) if listing else _report(puzzle, result, as_json)
        if result.status == "none":
            remark("To see which clues conflict, and how to repair them, run: numbermind explain")
        if given["proof"] is not None:
            remark(_proof_remark(result))
            if result.complete and result.proof is None:
                code = exits.OUT_OF_TIME
        if given["cross_check"] and not result.cross_checked:
            remark("The cross-check did not finish.")
            return exits.OUT_OF_TIME
        return code

    if given["proof"] == "-":
        raise InputError("--proof needs a file, since the verdict goes to standard output")
    if given["proof"] is not None:
        protect_inputs(given["proof"], given)
    given["on_solution"] = listing.add if listing else None
    return run_each(solve, report, None if given["proof"] is None else "--proof", **given)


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
    for secret in result.solutions:
        say(secret)
    if result.status == "multiple":
        differs = [one != other for one, other in zip(*result.solutions, strict=True)]
        say("".join("^" if differ else " " for differ in differs).rstrip())
        places = [str(position) for position, differ in enumerate(differs, 1) if differ]
        named = ", ".join(places[:DIFFERENCES_NAMED]) + ", ..." * (len(places) > DIFFERENCES_NAMED)
        where = f"{plural(len(places), 'position')} ({named})"
        say(f"Multiple solutions: these two both fit, and differ at {where}.")
    else:
        say(_verdict(result))
    say(_footer(puzzle, result))
    return EXIT_CODES[result.status]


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

    def add(self, secret: str) -> None:
        if self._as_json:
            import json

            say((", " if self._listed else '{"solutions": [') + json.dumps(secret), end="")
        else:
            say(secret)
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
