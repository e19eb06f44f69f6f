"""Show a secret by the names of its positions."""

from collections.abc import Iterator, Sequence

from ..puzzle import Puzzle
from ..solving.key import BY_ELIMINATION, KeyRow, is_exam
from .output import columns, some


def key_table(puzzle: Puzzle, rows: Sequence[KeyRow]) -> Iterator[str]:
    """A line for each position or, under pairing, for each pair."""
    if puzzle.pairing:
        order = {row.question: number for number, row in enumerate(rows)}
        rows = [row for row in rows if order[row.question] < order[row.answer]]
    heading = [("Question", "Answer", "")] if is_exam(puzzle) else []
    marked = [(row.question, row.answer, "by elimination" * row.by_elimination) for row in rows]
    yield from columns([*heading, *marked])
    yield from elimination_lines(rows)


def elimination_lines(rows: Sequence[KeyRow]) -> Iterator[str]:
    if names := [row.question for row in rows if row.by_elimination]:
        noun = "position " if len(names) == 1 else "positions "
        yield f"Found by elimination: {noun * names[0].isdecimal()}{some(names)}. {BY_ELIMINATION}"
