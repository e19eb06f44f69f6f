"""Make sure that an alphabet taken from the guesses cannot change an answer."""

from typing import NoReturn

from ..backends import first_solutions
from ..model.grid import Grid
from ..model.lowering import build_model
from ..model.model import Row
from ..puzzle import Puzzle
from ..puzzle.alphabet import describe_alphabet, likely_alphabet
from ..puzzle.symbols import UNSEEN
from ..runtime.budget import Budget
from ..runtime.errors import InputError
from ..runtime.settings import Settings


def confirm_alphabet(puzzle: Puzzle, budget: Budget, workers: int | None = None) -> None:
    """Raise InputError if the alphabet is assumed and more symbols would add a solution."""
    if not puzzle.alphabet_assumed:
        return
    wide = puzzle.widened()
    model = build_model(wide, budget)
    unseen = Grid(wide).cells_of(wide.encode([UNSEEN] * wide.length))
    unseen_somewhere = Row(unseen, 1, puzzle.length)
    if first_solutions(model.with_rows([unseen_somewhere]), 1, Settings(workers=workers), budget):
        refuse_alphabet(puzzle)


def refuse_alphabet(puzzle: Puzzle) -> NoReturn:
    if not isinstance(puzzle.alphabet, str):
        listed = ",".join(puzzle.alphabet)
        typable = len(listed) < 200 and all(map(str.isalnum, puzzle.alphabet))
        example = f" (--symbols {listed} if there are no others)" * typable
        raise InputError(
            "the answer changes if the secret can hold a symbol that no guess has in that place: "
            f"pass --symbols with all of them{example}, or give each position an options line"
        )
    seen, likely = describe_alphabet(puzzle.alphabet), likely_alphabet(puzzle.alphabet)
    wider = "with every symbol" if likely == seen else likely
    raise InputError(
        f"the guesses use only {seen}, and the answer changes if there are more symbols: "
        f"pass --alphabet {wider}, or --alphabet {seen} if there are no others"
    )
