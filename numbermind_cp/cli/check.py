"""The `check` command."""

from typing import Any

import click

from ..puzzle import Puzzle
from ..puzzle.wording import harmless
from ..solving.check import CheckResult, check
from ..solving.key import by_elimination, key_rows
from . import exits, options
from .clue_lines import mismatch_lines
from .key_table import elimination_lines
from .output import columns, describe_puzzle, plural, say, to_json, word_text
from .runner import run_each

CLUES_SHOWN = 5
POSITIONS_SHOWN = 20
SECRET_SHOWN = 200


@click.command("check")
@options.puzzle_file
@click.argument("secret")
@options.time_limit(1, "The time to look for the nearest secret that fits; 0 skips that.")
@options.as_json
def command(**given: Any) -> int:
    """Say whether SECRET fits every clue of FILE, and if not, where it is wrong."""
    return run_each(check, _report, **given)


def _report(puzzle: Puzzle, result: CheckResult, as_json: bool) -> int:
    if as_json:
        say(to_json(result))
    else:
        verdict = "fits every clue." if result.fits else "does not fit:"
        say(f"{harmless(word_text(puzzle, result.secret), SECRET_SHOWN)} {verdict}")
        for line in mismatch_lines(puzzle, result.broken, "scores", CLUES_SHOWN):
            say(f"  {line}")
        violations = list(puzzle.broken_rules(puzzle.encode(result.secret)))
        for violation in violations[:CLUES_SHOWN]:
            say(f"  {violation.detail}")
        if len(violations) > CLUES_SHOWN:
            say(f"  and it breaks the rules in {len(violations) - CLUES_SHOWN:,} more places")
        if not result.fits:
            _say_nearest(puzzle, result)
        say(describe_puzzle(puzzle))
    return exits.DONE if result.fits else exits.NO


def _say_nearest(puzzle: Puzzle, result: CheckResult) -> None:
    if result.nearest is None:
        if result.nearest_proved:
            among = " with the symbols seen" * puzzle.alphabet_assumed
            say(f"No other secret{among} fits either. To see why, run: numbermind explain")
        else:
            say("No secret that fits was found within --time-limit.")
        return
    places = plural(len(result.differs), "position")
    if result.nearest_proved:
        say(f"The nearest secret that fits differs at {places}:")
    else:
        say(f"The nearest found within --time-limit differs at {places}; others may be nearer:")
    if puzzle.pairing or puzzle.candidates is not None:
        say(f"  {word_text(puzzle, result.nearest)}")
        return
    rows = []
    for at in result.differs[:POSITIONS_SHOWN]:
        given, fitting = harmless(result.secret[at - 1]), harmless(result.nearest[at - 1])
        rows.append((puzzle.position_name(at - 1), f"{given} would be {fitting}"))
    say("\n".join(columns(rows)))
    if len(result.differs) > POSITIONS_SHOWN:
        say(f"  and {len(result.differs) - POSITIONS_SHOWN:,} more, which --json lists")
    if puzzle.positions:
        eliminated = set(by_elimination(puzzle, puzzle.encode(result.nearest))) & {*result.differs}
        for line in elimination_lines(key_rows(puzzle.positions, result.nearest, eliminated)):
            say(line)
