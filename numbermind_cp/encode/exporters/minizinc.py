"""A MiniZinc model, which prints the secret."""

import json
from collections.abc import Iterable

from ...puzzle.wording import harmless
from .linear import Constraint, spelled, variable_count
from .source import Export, Source


def export(source: Source) -> Export:
    variables = variable_count(source)
    numbers = list(map(str, range(1, variables + 1)))

    def spell(constraint: Constraint) -> str:
        name, variables, coefficients, relation, bound, _ = constraint
        terms = _array(map(numbers.__getitem__, variables))
        if coefficients is None:
            terms = f"total({terms})"
        else:
            terms = f"weighted({_array(map(str, coefficients))}, {terms})"
        return f'constraint :: "{name}" {terms} {relation} {bound};'

    start = (
        f"array[1..{variables}] of var bool: x;\n"
        "function var int: total(array[int] of int: terms) = sum(v in terms)(x[v]);\n"
        "function var int: weighted(array[int] of int: by, array[int] of int: terms) =\n"
        "  sum(i in index_set(terms))(by[i] * x[terms[i]]);\n"
    )
    body = spelled(source, "%", spell)
    end = "solve :: bool_search(x, input_order, indomain_max) satisfy;\n" + _output(source)
    return Export([*source.legend("%"), start.encode(), *body, end.encode()], variables, len(body))


def _output(source: Source) -> str:
    alphabet, grid = source.puzzle.alphabet, source.lowering.grid
    # For printable characters, MiniZinc escapes strings as JSON does.
    names = json.dumps([harmless(name, len(name)) for name in alphabet], ensure_ascii=False)
    text = f"array[1..{len(alphabet)}] of string: symbol = {names};\n"
    symbol = f"(c - 1) mod {len(alphabet)} + 1"
    if grid.symbol_of is not None:
        symbols = _array(str(symbol + 1) for symbol in grid.symbol_of)
        text += f"array[1..{grid.cells}] of int: symbol_of = {symbols};\n"
        symbol = "symbol_of[c]"
    separator = "" if isinstance(alphabet, str) else ", "
    held = f"[symbol[{symbol}] | c in 1..{grid.cells} where fix(x[c])]"
    return f'{text}output [join("{separator}", {held}), "\\n"];\n'


def _array(items: Iterable[str]) -> str:
    return f"[{', '.join(items)}]"
