"""The CPLEX LP format."""

from collections.abc import Iterable
from itertools import batched

from .linear import Constraint, spelled, variable_count
from .source import Export, Source

# Some readers take no more than 255 characters on a line.
TERMS_PER_LINE = 16


def export(source: Source) -> Export:
    variables = variable_count(source)
    names = [f"x{number}" for number in range(1, variables + 1)]

    def spell(constraint: Constraint) -> str:
        terms = _wrapped(" + ", map(names.__getitem__, constraint.plus))
        if constraint.minus:
            terms += "\n  - " + _wrapped(" - ", map(names.__getitem__, constraint.minus))
        return f" {constraint.name}: {terms} {constraint.relation} {constraint.bound}"

    body = spelled(source, "\\", spell)
    start = b"Minimize\n nothing: 0 x1\nSubject To\n"
    end = f"Binary\n {_wrapped(' ', names)}\nEnd\n".encode()
    return Export([*source.legend("\\"), start, *body, end], variables, len(body))


def _wrapped(separator: str, terms: Iterable[str]) -> str:
    return f"\n {separator}".join(map(separator.join, batched(terms, TERMS_PER_LINE)))
