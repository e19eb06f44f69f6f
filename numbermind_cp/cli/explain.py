"""The `explain` command."""

from typing import Any

import click

from ..explaining.explain import ExplainResult, Repair, explain
from ..puzzle import Puzzle
from ..puzzle.wording import harmless
from ..runtime.settings import BACKENDS, ENCODINGS, SAT_SOLVERS
from . import exits, options
from .output import describe_puzzle, plural, say, to_json
from .runner import run_each

# Longer lists of clues are left to --json.
CLUES_SHOWN = 60
_SECRET_NOTES = {
    True: "the only one that then fits",
    False: "one of several that then fit",
    None: "which then fits, as others may",
}


@click.command("explain")
@options.puzzle_file
@click.option("--limit", default=10, show_default=True, help="The most repairs to list.")
@click.option(
    "--thorough", is_flag=True, help="Use all the time there is to prove the conflict minimal."
)
@click.option(
    "--backend",
    type=click.Choice([name for name in BACKENDS if name != "native"]),
    default="auto",
    show_default=True,
)
@click.option("--sat-solver", type=click.Choice(SAT_SOLVERS), help="The solver for sat.")
@click.option("--encoding", type=click.Choice(ENCODINGS), help="How sat counts matches.")
@options.no_presolve
@options.time_limit(60)
@options.workers
@options.seed
@options.as_json
def command(**given: Any) -> int:
    """Say which clues of FILE conflict and how to repair them, or which are spare."""
    return run_each(explain, _report, **given)


def _report(puzzle: Puzzle, result: ExplainResult, as_json: bool) -> int:
    if as_json:
        say(to_json(result))
        return exits.OUT_OF_TIME if result.stopped else exits.DONE
    if result.status == "contradictory":
        _say_conflict(puzzle, result)
        _say_repairs(puzzle, result)
    elif result.status == "solvable":
        _say_redundant(puzzle, result)
    elif result.status == "impossible_rules":
        cause = "every candidate repeats a symbol"
        if puzzle.candidates is None:
            symbols = plural(len(puzzle.alphabet), "symbol")
            cause = f"{symbols} cannot fill {puzzle.length:,} positions without a repeat"
        say(f"No solution, whatever the clues say. The rules alone are impossible: {cause}.")
    else:
        say("Unknown: the run stopped before it found a secret or ruled one out.")
    say(describe_puzzle(puzzle))
    return exits.OUT_OF_TIME if result.stopped else exits.DONE


def _say_conflict(puzzle: Puzzle, result: ExplainResult) -> None:
    size = len(result.conflict)
    say(
        "No solution. "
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
    elif result.stopped:
        say(f"The smallest repairs change {size}. The run stopped early, so there may be others:")
    else:
        say(f"More than {listed} repairs change {size} each. The clues do not decide between them.")
        say("These move the counts least (--limit lists more):")
    for number, repair in enumerate(result.repairs, 1):
        _say_repair(puzzle, repair, f"{number:>3}. " if listed > 1 else "  ")


def _say_repair(puzzle: Puzzle, repair: Repair, bullet: str) -> None:
    lines = [
        f"{puzzle.label(change.clue)} states {change.stated}, and would be {change.actual}"
        for change in repair.changes[:CLUES_SHOWN]
    ]
    lines += _the_rest(len(repair.changes))
    lines.append(f"secret {repair.secret}, {_SECRET_NOTES[repair.unique]}")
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
    labels = {number: puzzle.label(number) for number in numbers[:CLUES_SHOWN]}
    width = max(map(len, labels.values()), default=0)
    for number, label in labels.items():
        clue = puzzle.clues[number - 1]
        say(f"  {label:<{width}}  {harmless(clue.guess, 50)} {clue.matches}")
    for line in _the_rest(len(numbers)):
        say(f"  {line}")


def _the_rest(total: int) -> list[str]:
    return [f"and {total - CLUES_SHOWN:,} more, which --json lists"] * (total > CLUES_SHOWN)
