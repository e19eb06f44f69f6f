"""The `read` command."""

import sys
from typing import Any

import click

from ..formats import dumps, load_drafts
from ..puzzle.wording import harmless
from . import exits
from .output import remark, say
from .reading import reading, take_reading_options


@click.command("read")
@click.argument("file")
@reading
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object a puzzle.")
def command(file: str, as_json: bool, **given: Any) -> int:
    """Print the puzzle file that FILE means, and say how it was read."""
    source = sys.stdin.buffer if file == "-" else file
    for number, (puzzle, draft) in enumerate(load_drafts(source, **take_reading_options(given))):
        if as_json:
            import json

            left_out = [{"line": line, "text": text} for line, text in sorted(draft.left_out)]
            fields = {"puzzle": dumps(puzzle), "columns": draft.roles, "left_out": left_out}
            say(json.dumps({**fields, "notes": puzzle.notes}))
            continue
        say("\n" * (number > 0) + dumps(puzzle), end="")
        lines = [f"line {line} is left out: {harmless(text)}" for line, text in draft.left_out]
        for text in [*draft.roles, *lines, *draft.notes]:
            remark(text)
    return exits.DONE
