"""The whole certificate for a verdict that a solver has reached."""

from collections.abc import Iterator

from ..model.grid import Grid
from ..model.lowering import build_model
from ..model.model import blocking_row
from ..puzzle import Puzzle
from ..runtime.budget import Budget
from ..runtime.errors import InternalError
from .checker import FIRST_LINE, Checker, Refused
from .prover import Prover
from .statement import statement_of


def certify(puzzle: Puzzle, secret: str | None, budget: Budget) -> Iterator[bytes]:
    """The lines that prove `secret` unique, or that there is none. Each is checked as it comes."""
    budget.report("certificate")
    checker = Checker(statement_of(puzzle), budget.check)
    try:
        for text in lines(puzzle, secret, budget):
            line = f"{text}\n".encode()
            checker.read(line)
            yield line
    except Refused as refusal:
        raise InternalError(f"the checker refused the new certificate: {refusal}") from None


def lines(puzzle: Puzzle, secret: str | None, budget: Budget) -> Iterator[str]:
    yield FIRST_LINE
    yield f"alphabet {puzzle.alphabet}"
    yield f"puzzle {statement_of(puzzle).digest()}"
    yield "none" if secret is None else f"unique {secret}"
    if puzzle.candidates is not None:
        yield "candidates"
    else:
        model = build_model(puzzle, budget)
        if secret is not None:
            model = model.with_rows([blocking_row(Grid(puzzle).cells_of(puzzle.encode(secret)))])
        yield from Prover(model, budget).steps()
    yield "end"
