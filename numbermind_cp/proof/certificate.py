"""The whole certificate for a verdict that a solver has reached."""

from collections.abc import Iterator

from ..puzzle import Puzzle, Secret
from ..runtime.budget import Budget
from ..runtime.errors import InputError, InternalError
from .checker import MAX_LINE_BYTES, TITLE, Checker, Refused, as_text
from .prover import refutation
from .statement import as_word, statement_of


def certify(puzzle: Puzzle, secret: Secret | None, budget: Budget) -> Iterator[bytes]:
    """The lines that prove `secret` unique, or that there is none. Each is checked as it comes."""
    budget.report("certificate")
    checker = Checker(statement_of(puzzle), budget.check)
    try:
        for text in _lines(checker, secret, budget):
            if len(line := f"{text}\n".encode()) > MAX_LINE_BYTES:
                raise InputError("the symbols are too long for a line of a certificate")
            checker.read(line)
            yield line
    except Refused as refusal:
        raise InternalError(f"the checker refused the new certificate: {refusal}") from None


def _lines(checker: Checker, secret: Secret | None, budget: Budget) -> Iterator[str]:
    """The steps refute the checker's own rows, so the format does not hang on the lowering."""
    yield f"{TITLE}{checker.version}"
    yield f"alphabet {as_text(checker.puzzle.alphabet)}"
    yield f"puzzle {checker.rows.digest()}"
    yield "none" if secret is None else f"unique {as_text(as_word(secret))}"
    if checker.puzzle.candidates is not None:
        yield "candidates"
    else:
        yield from refutation(checker.rows, budget)
    yield "end"
