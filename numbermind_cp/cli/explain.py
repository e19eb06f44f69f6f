"""The `explain` command."""

from typing import Any

import click

from ..explaining.exams import is_school_class
from ..explaining.explain import ExplainResult, Repair, explain
from ..explaining.telling import account_key, in_words
from ..puzzle import Puzzle
from ..runtime.errors import InputError
from ..runtime.settings import BACKENDS, ENCODINGS, SAT_SOLVERS
from ..solving.key import key_sheet
from . import exits, options
from .account_lines import account_lines
from .clue_lines import clue_lines, mismatch_lines
from .output import describe_puzzle, plural, remark, say, to_json, word_text
from .runner import run_each

CLUES_SHOWN = 60
# Beside an account of an exam, a longer conflict or repair is only noise.
WORTH_SHOWING = 5
_SECRET_NOTES = {
    True: "the only one that then fits",
    False: "one of several that then fit",
    None: "which then fits, as others may",
}


@click.command("explain")
@options.puzzle_file
@click.option(
    "--limit", default=10, show_default=True, help="The most repairs or accounts to list."
)
@click.option("--thorough", is_flag=True, help="Use all the time there is on each proof.")
@click.option(
    "--backend",
    type=click.Choice([name for name in BACKENDS if name != "native"]),
    default="auto",
    show_default=True,
)
@click.option("--sat-solver", type=click.Choice(SAT_SOLVERS), help="The solver for sat.")
@click.option("--encoding", type=click.Choice(ENCODINGS), help="How sat counts matches.")
@click.option("-o", "--output", metavar="OUT", help="Write the key that follows, in CSV.")
@options.no_presolve
@options.time_limit(60)
@options.workers
@options.seed
@options.as_json
def command(output: str | None, **given: Any) -> int:
    """Say what is wrong with the clues of FILE, or which are spare.

    For an exam, find the regraded questions and wrong scores, and the key that follows.
    """

    def report(puzzle: Puzzle, result: ExplainResult, as_json: bool) -> int:
        key_remark = output and _write_key(result, output)
        if as_json:
            say(to_json(result))
        else:
            _report(puzzle, result)
        if key_remark:
            remark(key_remark)
        return exits.OUT_OF_TIME if result.stopped else exits.DONE

    if output == "-":
        raise InputError("-o needs a file, since the report goes to standard output")
    return run_each(explain, report, output and "-o", **given)


def _write_key(result: ExplainResult, output: str) -> str:
    from ..runtime.files import write_atomically
    from ..runtime.spreadsheet import csv_file

    if result.status == "solvable":
        return "No key was written: the scores agree. To write it, run: numbermind solve -o"
    if not result.accounts:
        return "No key was written: there is no account of an exam to take it from."
    write_atomically(output, csv_file(key_sheet(account_key(result))))
    return f"Wrote the key to {output}."


def _report(puzzle: Puzzle, result: ExplainResult) -> None:
    if result.status == "contradictory":
        _say_contradiction(puzzle, result)
    elif result.status == "solvable":
        _say_redundant(puzzle, result)
    elif result.status == "impossible_rules":
        cause = _impossibility(puzzle)
        say(f"No solution, whatever the clues say. The rules alone are impossible: {cause}.")
    else:
        say("Unknown: the run stopped before it found a secret or ruled one out.")
    say(describe_puzzle(puzzle))


def _impossibility(puzzle: Puzzle) -> str:
    if puzzle.candidates is not None:
        return "every candidate breaks one"
    if puzzle.pairing and puzzle.length % 2:
        return f"{puzzle.length:,} cannot pair up"
    covered = puzzle.length - len(puzzle.distinct_except)
    if puzzle.distinct and len(puzzle.alphabet) < covered:
        symbols = plural(len(puzzle.alphabet), "symbol")
        return f"{symbols} cannot fill {covered:,} positions without a repeat"
    rules = "options", "distinct", "uses", "pairing", "constraints"
    return "no secret keeps to " + " and ".join(rule for rule in rules if getattr(puzzle, rule))


def _say_contradiction(puzzle: Puzzle, result: ExplainResult) -> None:
    """An exam's report is about its account, and a puzzle's about its conflict and repairs."""
    exam = bool(result.accounts) and is_school_class(puzzle)
    opening = "No solution. "
    if exam or result.regrade:
        say("\n".join(account_lines(puzzle, result)) + "\n")
        opening = ""
    if not exam or len(result.conflict) <= WORTH_SHOWING:
        _say_conflict(puzzle, result, opening)
    short = result.repairs_smallest and result.least_changes <= WORTH_SHOWING
    if result.regrade and (exam or not short):
        least = plural(result.least_changes, "score")
        say(f"With no question regraded, at least {least} would have to change.")
    elif not exam:
        _say_repairs(puzzle, result)
        if ties := [each for each in result.accounts if each.questions and not result.regrade]:
            say(f"It would be as simple if {in_words(puzzle, ties[0])}.")


def _say_conflict(puzzle: Puzzle, result: ExplainResult, opening: str) -> None:
    size = len(result.conflict)
    say(
        opening
        + ("This clue cannot hold:" if size == 1 else f"These {size:,} clues cannot all hold:")
    )
    _say_clues(puzzle, result.conflict)
    if not result.conflict_minimal:
        advice = "a longer --time-limit" if result.stopped else "--thorough"
        advice = "--alphabet or " * puzzle.alphabet_assumed + advice
        say(f"This conflict may not be minimal: {advice} may shorten it.")
    elif size > 1:
        say("This conflict is minimal: without any one of them, the others can hold.")
    say()


def _say_repairs(puzzle: Puzzle, result: ExplainResult) -> None:
    least = f"At least {plural(result.least_changes, 'count')} must change."
    if not result.repairs:
        say(f"{least} The run stopped before it found a repair.")
        return
    listed, size = len(result.repairs), plural(len(result.repairs[0].changes), "count")
    if not result.repairs_smallest:
        say(f"{least} The run stopped early; the best that it found changes {size}:")
    elif result.repairs_complete and listed == 1:
        say(f"The smallest repair changes {size}, and no other is as small:")
    elif result.repairs_complete:
        say(f"{listed} repairs change {size} each. The clues do not decide between them:")
    elif result.stopped or result.regrade:
        say(f"The smallest repairs change {size}. There may be others:")
    else:
        say(f"More than {listed} repairs change {size} each. The clues do not decide between them.")
        say("These move the counts least (--limit lists more):")
    for number, repair in enumerate(result.repairs, 1):
        _say_repair(puzzle, repair, f"{number:>3}. " if listed > 1 else "  ")


def _say_repair(puzzle: Puzzle, repair: Repair, bullet: str) -> None:
    lines = list(mismatch_lines(puzzle, repair.changes, "would be", CLUES_SHOWN))
    lines.append(f"secret {word_text(puzzle, repair.secret)}, {_SECRET_NOTES[repair.unique]}")
    say(bullet + ("\n" + " " * len(bullet)).join(lines))


def _say_redundant(puzzle: Puzzle, result: ExplainResult) -> None:
    say("The clues are consistent: at least one secret fits.")
    spare = len(result.redundant)
    if spare == 1:
        say("This clue could be dropped without adding a solution:")
    elif spare:
        say(f"Any one of these {spare:,} clues could be dropped without adding a solution:")
    elif result.redundant_complete and puzzle.clues:
        say("Every clue is needed: dropping any one would add a solution.")
    _say_clues(puzzle, result.redundant)
    if not result.redundant_complete:
        say("The run stopped before it had tried every clue.")


def _say_clues(puzzle: Puzzle, numbers: tuple[int, ...]) -> None:
    for line in clue_lines(puzzle, numbers, CLUES_SHOWN):
        say(line)
