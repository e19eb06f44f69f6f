"""Foresee the size of a CNF, so that one which would not fit in memory is never started."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise, repeat
from math import ceil, comb, log2, sqrt
from operator import mul

from ..model.model import Model
from ..runtime.errors import InputError
from ..runtime.settings import CLAUSE_ENCODINGS
from .pseudo_boolean import foreseen_counts

# A clause costs about 150 bytes, as a Python list and again inside a solver.
MAX_CLAUSES = 20_000_000
# Up to this many symbols, a clause per pair propagates faster than a counter.
PAIRWISE_UP_TO = 12


def estimate_clauses(model: Model, encoding: str) -> int:
    """Roughly how many clauses the Model takes; an at-most constraint counts by its memory."""
    total: float = 0 if model.words is None else len(model.words) * model.groups + 1
    for (cells, copies), times in Counter(
        zip(_sizes(model.group_start), model.copies, strict=True)
    ).items():
        total += times * _group(cells, copies, encoding)
    for (terms, weight, low, high), times in Counter(_row_shapes(model)).items():
        for bound in (high, weight - low):
            counts = foreseen_counts(terms, weight, bound)
            total += times * sum(_at_most(*count, encoding) for count in counts)
    return round(total)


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


def _row_shapes(model: Model) -> Iterator[tuple[int, int, int, int]]:
    """Each row's number of literals, their total weight, and its bounds.

    Only rows that must hold several cells of a group are looked at group by group.
    """
    merged = max(model.copies, default=1) > 1
    copies_of = model.cell_copies() if merged else []
    for cells, low, high, coefficients in map(model.row, range(model.rows)):
        terms, weight = len(cells), sum(coefficients or [len(cells)])
        if merged:
            copies = list(map(copies_of.__getitem__, cells))
            terms, weight = sum(copies), sum(map(mul, copies, coefficients or repeat(1)))
        elif terms > model.groups:
            groups = map(partial(bisect_right, model.group_start), cells)
            steps = sorted(set(zip(groups, coefficients or repeat(1), strict=False)))
            terms, weight = len(steps), sum(dict(steps).values())
        yield terms, weight, low, high


def _sizes(starts: Sequence[int]) -> list[int]:
    return [end - start for start, end in pairwise(starts)]


def _group(cells: int, copies: int, encoding: str) -> float:
    if copies > 1:
        return cells * (copies - 1) + _between(cells * copies, copies, copies, encoding)
    by_pairs = cells <= PAIRWISE_UP_TO and encoding != "native"
    return 1 + (comb(cells, 2) if by_pairs else _at_most(cells, 1, encoding))


def _between(literals: int, low: int, high: int, encoding: str) -> float:
    return _at_most(literals, high, encoding) + _at_most(literals, literals - low, encoding)


def _at_most(literals: int, bound: int, encoding: str) -> float:
    """Clauses for `sum(literals) <= bound`. The totalizers are fitted to measured sizes."""
    if bound >= literals:
        return 0
    if bound == 0:
        return literals
    if bound < 0 or bound == literals - 1:
        return 1
    match encoding:
        case "seqcounter":
            return 2 * bound * (literals - bound - 1) + literals
        case "totalizer":
            return literals * ((literals - 1) / 2 + log2(literals)) + 1
        case "mtotalizer":
            return literals * (1.25 * sqrt(literals) + 0.3 * sqrt(bound) + 2)
        case "kmtotalizer" if bound == 1:
            return 4 * (literals - 1)
        case "kmtotalizer":
            counted = min(bound, literals // 3)
            return literals * (1.47 * sqrt(counted) + 5) - 3 * counted - 8
        case "sortnetwrk":
            return _sorter((literals - 1).bit_length()) + 2
        case "cardnetwrk":
            # Blocks a little longer than the bound are sorted, and then merged one by one.
            levels = bound.bit_length()
            blocks = ceil(literals / (1 << levels))
            return blocks * _sorter(levels) + (blocks - 1) * 1.5 * (1 << levels) * (levels + 2) + 2
    return literals / 4


def _sorter(levels: int) -> float:
    """Clauses in an odd-even sorting network on 2^levels inputs."""
    return 0.75 * (1 << levels) * (levels * levels - levels + 4) - 3
