"""Make sure that an alphabet taken from the guesses cannot change an answer."""

from typing import NoReturn

from ..alphabet import describe_alphabet, likely_alphabet
from ..backends import first_solutions
from ..budget import Budget
from ..compiler.model import Row, build_model
from ..errors import InputError
from ..puzzle import Puzzle
from ..settings import Settings

# A noncharacter, so no guess holds it.
UNSEEN = "\ufdd0"


def confirm_alphabet(puzzle: Puzzle, budget: Budget, workers: int | None = None) -> None:
    """Raise InputError if the alphabet is assumed and one more symbol would add a solution."""
    if not puzzle.alphabet_assumed:
        return
    model = build_model(puzzle, budget, puzzle.alphabet + UNSEEN)
    seen = len(puzzle.alphabet)
    unseen_somewhere = Row(range(seen, model.cells, seen + 1), 1, puzzle.length)
    if first_solutions(model.with_rows([unseen_somewhere]), 1, Settings(workers=workers), budget):
        refuse_alphabet(puzzle)


def refuse_alphabet(puzzle: Puzzle) -> NoReturn:
    seen, likely = describe_alphabet(puzzle.alphabet), likely_alphabet(puzzle.alphabet)
    wider = "with every symbol" if likely == seen else likely
    raise InputError(
        f"the guesses use only {seen}, and the answer changes if there are more symbols: "
        f"pass --alphabet {wider}, or --alphabet {seen} if there are no others"
    )
