"""Which puzzles are exams whose questions can be regraded."""

from math import comb
from typing import NoReturn

from ..puzzle import Code, Puzzle
from ..puzzle.alphabet import DIGITS
from ..puzzle.limits import MAX_ROW_TOTAL
from ..runtime.errors import InputError
from ..solving.alphabet_check import refuse_alphabet
from ..solving.key import is_exam

# So many sheets are a class. It takes fewer if the questions have labels.
CLASS, LABELLED_CLASS = 25, 10
MAX_PAIRS = 200_000


def can_regrade(puzzle: Puzzle) -> bool:
    """Whether the positions are questions, and have few enough answers to try every pair."""
    if not is_exam(puzzle) or puzzle.constraints or puzzle.surplus:
        return False
    answers = [min(len(puzzle.allowed(at)), len(puzzle.clues)) for at in range(puzzle.length)]
    scoring = puzzle.scoring
    scale = scoring.penalty.denominator * scoring.step.numerator if scoring.penalty else 1
    return (
        sum(comb(size, 2) for size in answers) <= MAX_PAIRS
        and scoring.most * scale * (max(answers) + 1) <= MAX_ROW_TOTAL
    )


def is_class(puzzle: Puzzle) -> bool:
    """Whether there are as many clues as a class has answer sheets."""
    enough = LABELLED_CLASS if puzzle.positions else CLASS
    if _plain_digits(puzzle):
        # Number Mind itself takes nearly two clues a position to have one secret.
        enough = max(enough, 2 * puzzle.length)
    return len(puzzle.clues) >= enough and can_regrade(puzzle)


def is_school_class(puzzle: Puzzle) -> bool:
    """Plain strings of digits are Number Mind itself, however many there are."""
    return is_class(puzzle) and not _plain_digits(puzzle)


def refuse_unseen(puzzle: Puzzle, code: Code) -> NoReturn:
    """The answer hangs on the unseen symbol in `code`, which is how a dropped question looks."""
    try:
        refuse_alphabet(puzzle)
    except InputError as refusal:
        if not is_school_class(puzzle) or (at := code.find(chr(puzzle.known_symbols))) < 0:
            raise
        hint = "may have been credited to no one, or its answer is on no sheet"
        raise InputError(f"{puzzle.position_name(at)} {hint}; {refusal}") from None


def _plain_digits(puzzle: Puzzle) -> bool:
    return not puzzle.positions and puzzle.alphabet == DIGITS
