"""A secret as an answer key: a row for each question, with how far its answer can be trusted."""

from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from ..puzzle import Code, Puzzle
from ..puzzle.matches import unguessed

BY_ELIMINATION = (
    "No sheet has this answer, so the question may instead have been dropped or credited to no one."
)


class KeyRow(NamedTuple):
    """`certain`: every key that fits has this answer, and it was not found `by_elimination`."""

    question: str
    answer: str
    certain: bool
    by_elimination: bool


def is_exam(puzzle: Puzzle) -> bool:
    """Whether each position is a question of its own, scored by matches."""
    linked = puzzle.distinct or puzzle.uses or puzzle.pairing or puzzle.candidates is not None
    return puzzle.feedback == "exact" and not linked


def by_elimination(puzzle: Puzzle, code: Code) -> tuple[int, ...]:
    """The questions of an exam, from 1, whose answer in this key is on no sheet."""
    if not is_exam(puzzle):
        return ()
    surplus = {pair for pairs in puzzle.surplus.values() for pair in pairs}
    missed = unguessed(puzzle.coded, code)
    return tuple([at + 1 for at in missed if (at, ord(code[at])) not in surplus])


def key_rows(
    positions: Sequence[str] | None,
    answers: Sequence[str],
    eliminated: Container[int] = (),
    unsure: Container[int] = (),
) -> list[KeyRow]:
    """`eliminated` and `unsure` hold positions from 1."""
    return [
        KeyRow(
            positions[number - 1] if positions else str(number),
            answer,
            number not in unsure and number not in eliminated,
            number in eliminated,
        )
        for number, answer in enumerate(answers, 1)
    ]


def key_sheet(rows: Sequence[KeyRow]) -> Iterator[list[object]]:
    """The heading and the rows of a key's CSV file, for `runtime.spreadsheet.csv_file`."""
    yield ["question", "answer", "certain", "note"]
    for question, answer, certain, eliminated in rows:
        note = f"Found by elimination. {BY_ELIMINATION}" * eliminated
        yield [question, answer, "yes" if certain else "no", note]
