"""The OPB format of the pseudo-Boolean competitions."""

from .linear import Constraint, spelled, variable_count
from .source import Export, Source


def export(source: Source) -> Export:
    variables = variable_count(source)
    names = [f"x{number}" for number in range(1, variables + 1)]

    def spell(constraint: Constraint) -> str:
        _, variables, coefficients, relation, bound, _ = constraint
        # The format has only = and >=.
        sign = -1 if relation == "<=" else 1
        named = map(names.__getitem__, variables)
        if coefficients is None:
            terms = f"{sign:+} " + f" {sign:+} ".join(named)
        else:
            pairs = zip(coefficients, named, strict=True)
            terms = " ".join([f"{sign * value:+} {name}" for value, name in pairs])
        return f"{terms} {relation.replace('<', '>')} {sign * bound} ;"

    body = spelled(source, "*", spell)
    # clasp 3.3 refuses a header that also has the competition's #equal= and intsize=.
    header = f"* #variable= {variables} #constraint= {len(body)}\n"
    return Export([header.encode(), *source.legend("*"), *body], variables, len(body))
