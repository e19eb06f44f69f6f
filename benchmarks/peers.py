"""What a user would write instead: solve, block and solve again, at default settings.

Each peer returns "none", "unique" or "multiple". Whoever calls one imposes the time limit.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numbermind_cp as nm

Clues = Sequence[nm.Clue]
VERDICTS = ("none", "unique", "multiple")


def textbook_model(puzzle: nm.Puzzle, clues: Clues) -> tuple[Any, list[dict[str, Any]]]:
    """The CP-SAT model of these clues, and its booleans by position and symbol."""
    from ortools.sat.python import cp_model

    model = cp_model.CpModel()
    x = [
        {symbol: model.new_bool_var("") for symbol in puzzle.alphabet} for _ in range(puzzle.length)
    ]
    for cells in x:
        model.add_exactly_one(cells.values())
    for clue in clues:
        matching = [x[at][symbol] for at, symbol in enumerate(clue.guess) if symbol in x[at]]
        model.add(sum(matching) == clue.matches)
    if puzzle.distinct:
        for symbol in puzzle.alphabet:
            model.add_at_most_one(cells[symbol] for cells in x)
    return model, x


def textbook(puzzle: nm.Puzzle) -> str:
    from ortools.sat.python import cp_model

    model, x = textbook_model(puzzle, puzzle.clues)
    solver = cp_model.CpSolver()
    for found in range(2):
        status = solver.solve(model)
        if status == cp_model.INFEASIBLE:
            return VERDICTS[found]
        if status != cp_model.OPTIMAL:
            return "unknown"
        model.add_bool_or([~cell for cells in x for cell in cells.values() if solver.value(cell)])
    return "multiple"


def highs(puzzle: nm.Puzzle) -> str:
    import numpy as np
    from scipy.optimize import Bounds, LinearConstraint, milp
    from scipy.sparse import csr_array

    cells = puzzle.length * len(puzzle.alphabet)
    rows = _rows(puzzle)
    for found in range(2):
        starts = np.cumsum([0, *(len(row) for row, _, _ in rows)], dtype=np.int32)
        columns = np.array([cell for row, _, _ in rows for cell in row], dtype=np.int32)
        matrix = csr_array((np.ones(len(columns)), columns, starts), shape=(len(rows), cells))
        sums = LinearConstraint(matrix, [row[1] for row in rows], [row[2] for row in rows])
        result = milp(np.zeros(cells), constraints=sums, integrality=1, bounds=Bounds(0, 1))
        if result.status == 2:
            return VERDICTS[found]
        if result.status != 0:
            return "unknown"
        rows.append((list(np.flatnonzero(result.x > 0.5)), 0, puzzle.length - 1))
    return "multiple"


def cadical(puzzle: nm.Puzzle) -> str:
    from pysat.card import CardEnc, EncType
    from pysat.formula import IDPool
    from pysat.solvers import Cadical195

    cells = puzzle.length * len(puzzle.alphabet)
    pool = IDPool(start_from=cells + 1)
    with Cadical195() as solver:
        for row, low, high in _rows(puzzle):
            if low > len(row):
                return "none"
            encode = CardEnc.equals if low == high else CardEnc.atmost
            literals = [cell + 1 for cell in row]
            formula = encode(literals, high, vpool=pool, encoding=EncType.seqcounter)
            solver.append_formula(formula.clauses)
        for found in range(2):
            if not solver.solve():
                return VERDICTS[found]
            solver.add_clause([-value for value in solver.get_model()[:cells] if value > 0])
    return "multiple"


def _rows(puzzle: nm.Puzzle) -> list[tuple[list[int], int, int]]:
    symbols = len(puzzle.alphabet)
    cells = puzzle.length * symbols
    index = {symbol: number for number, symbol in enumerate(puzzle.alphabet)}
    rows = [(list(range(start, start + symbols)), 1, 1) for start in range(0, cells, symbols)]
    for clue in puzzle.clues:
        row = [at * symbols + index[each] for at, each in enumerate(clue.guess) if each in index]
        rows.append((row, clue.matches, clue.matches))
    if puzzle.distinct:
        rows += [(list(range(symbol, cells, symbols)), 0, 1) for symbol in range(symbols)]
    return rows


PEERS: dict[str, Callable[[nm.Puzzle], str]] = {
    "textbook": textbook,
    "highs": highs,
    "cadical": cadical,
}
