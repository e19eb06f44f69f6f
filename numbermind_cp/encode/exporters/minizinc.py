"""A MiniZinc model, which prints the secret."""

import json
from collections.abc import Sequence

from .linear import Constraint, spelled, variable_count
from .source import Export, Source


def export(source: Source) -> Export:
    variables, alphabet = variable_count(source), source.puzzle.alphabet
    numbers = list(map(str, range(1, variables + 1)))

    def total(terms: Sequence[int]) -> str:
        return f"total([{', '.join(map(numbers.__getitem__, terms))}])"

    def spell(constraint: Constraint) -> str:
        name, plus, relation, bound, minus, _ = constraint
        terms = f"{total(plus)} - {total(minus)}" if minus else total(plus)
        return f'constraint :: "{name}" {terms} {relation} {bound};'

    # For printable characters, MiniZinc escapes strings as JSON does.
    start = (
        f"array[1..{len(alphabet)}] of string: symbol = "
        f"{json.dumps(list(alphabet), ensure_ascii=False)};\n"
        f"array[1..{variables}] of var bool: x;\n"
        "function var int: total(array[int] of int: terms) = sum(v in terms)(x[v]);\n"
    )
    body = spelled(source, "%", spell)
    end = (
        "solve :: bool_search(x, input_order, indomain_max) satisfy;\n"
        f"output [symbol[(c - 1) mod {len(alphabet)} + 1] "
        f'| c in 1..{source.model.cells} where fix(x[c])] ++ ["\\n"];\n'
    )
    return Export([*source.legend("%"), start.encode(), *body, end.encode()], variables, len(body))
