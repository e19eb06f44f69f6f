"""Foresee the size of a CNF, so that one which would not fit in memory is never started."""

from math import log2, sqrt

from ..errors import InputError
from ..settings import CLAUSE_ENCODINGS
from .model import Model

# A clause costs about 150 bytes, as a Python list and again inside a solver.
MAX_CLAUSES = 20_000_000


def estimate_clauses(model: Model, encoding: str) -> int:
    """Roughly how many clauses the Model takes; an at-most constraint counts by its memory."""
    copies = model.cell_copies() if max(model.copies, default=1) > 1 else None
    total = 3.0 * model.cells + len(model.words or ()) * model.groups
    for group, size in enumerate(model.copies):
        if size > 1:
            total += 2 * _at_most(size * len(model.group(group)), size, encoding)
    for row in range(model.rows):
        literals = model.row_start[row + 1] - model.row_start[row]
        if copies is not None:
            literals = sum(map(copies.__getitem__, model.row(row).cells))
        total += _at_most(literals, model.high[row], encoding)
        total += _at_most(literals, literals - model.low[row], encoding)
    return int(total)


def require_fit(model: Model, encoding: str) -> int:
    """The estimated clauses, or an InputError that names a smaller encoding if there is one."""
    clauses = estimate_clauses(model, encoding)
    if clauses <= MAX_CLAUSES:
        return clauses
    fewest, smallest = min((estimate_clauses(model, other), other) for other in CLAUSE_ENCODINGS)
    advice = (
        f"try --encoding {smallest} (about {fewest:,})"
        if fewest <= MAX_CLAUSES
        else "no clause encoding is small enough"
    )
    raise InputError(
        f"the {encoding} encoding needs about {clauses:,} clauses, "
        f"past the limit of {MAX_CLAUSES:,}; {advice}"
    )


def _at_most(literals: int, bound: int, encoding: str) -> float:
    """Clauses for `sum(literals) <= bound`, fitted to what PySAT writes."""
    if bound >= literals or bound < 0:
        return 0
    if bound in (0, literals - 1):
        return literals
    match encoding:
        case "seqcounter":
            return 2 * bound * (literals - bound) + literals
        case "totalizer":
            return literals * (literals / 2 + log2(literals))
        case "mtotalizer":
            return literals * (1.4 * sqrt(literals) + log2(literals) + 2)
        case "kmtotalizer":
            return literals * (1.3 * sqrt(bound) + log2(bound) + 3)
        case "sortnetwrk":
            levels = (literals - 1).bit_length()
            return 0.75 * 2.0**levels * (levels * levels - levels + 4)
        case "cardnetwrk":
            levels = min(bound, literals - bound).bit_length() + 1
            return 0.75 * (literals + 2.0**levels) * (levels * levels + 4)
    return literals / 4
