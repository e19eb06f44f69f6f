"""The OPB format of the pseudo-Boolean competitions."""

from .linear import Constraint, spelled, variable_count
from .source import Export, Source


def export(source: Source) -> Export:
    variables = variable_count(source)
    names = [f"x{number}" for number in range(1, variables + 1)]

    def spell(constraint: Constraint) -> str:
        _, plus, relation, bound, minus, _ = constraint
        if relation == "<=":
            # The format has only = and >=.
            plus, relation, bound, minus = minus, ">=", -bound, plus
        sums = [
            sign + f" {sign}".join(map(names.__getitem__, terms))
            for sign, terms in (("+1 ", plus), ("-1 ", minus))
            if terms
        ]
        return f"{' '.join(sums)} {relation} {bound} ;"

    body = spelled(source, "*", spell)
    header = f"* #variable= {variables} #constraint= {len(body)}\n"
    return Export([header.encode(), *source.legend("*"), *body], variables, len(body))
