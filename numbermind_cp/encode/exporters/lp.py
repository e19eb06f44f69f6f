"""The CPLEX LP format."""

from collections.abc import Iterable
from itertools import batched

from .linear import Constraint, spelled, variable_count
from .source import Export, Source

# Some readers take no more than 255 characters on a line.
TERMS_PER_LINE = 10


def export(source: Source) -> Export:
    variables = variable_count(source)
    names = [f"x{number}" for number in range(1, variables + 1)]

    def spell(constraint: Constraint) -> str:
        name, variables, coefficients, relation, bound, _ = constraint
        named = map(names.__getitem__, variables)
        if coefficients is None:
            terms = _wrapped(" + ", named)
        else:
            pairs = zip(coefficients, named, strict=True)
            terms = _wrapped(" ", [f"{value:+} {variable}" for value, variable in pairs])
        return f" {name}: {terms} {relation} {bound}"

    body = spelled(source, "\\", spell)
    start = b"Minimize\n nothing: 0 x1\nSubject To\n"
    end = f"Binary\n {_wrapped(' ', names)}\nEnd\n".encode()
    return Export([*source.legend("\\"), start, *body, end], variables, len(body))


def _wrapped(separator: str, terms: Iterable[str]) -> str:
    return f"\n {separator}".join(map(separator.join, batched(terms, TERMS_PER_LINE)))
