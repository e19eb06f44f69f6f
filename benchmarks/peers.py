"""What a user would run instead, on the textbook model and at default settings.

Each peer returns "none", "unique" or "multiple". Whoever calls one imposes the time limit.
"""

import os
import shutil
import subprocess
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numbermind_cp as nm

from .textbook import Linear, bit_rows, linear_rows, opb_text, system_text

Clues = Sequence[nm.Clue]
VERDICTS = ("none", "unique", "multiple")


def textbook_model(puzzle: nm.Puzzle, clues: Clues) -> tuple[Any, list[dict[str, Any]]]:
    """The CP-SAT model of these clues, and its booleans by position and symbol."""
    from ortools.sat.python import cp_model

    puzzle = puzzle if clues is puzzle.clues else puzzle.with_clues(clues)
    model, weights = cp_model.CpModel(), puzzle.scoring.weights
    x = [
        {symbol: model.new_bool_var("") for symbol in puzzle.allowed(position)}
        for position in range(puzzle.length)
    ]
    for cells in x:
        model.add_exactly_one(cells.values())
    for clue in range(len(clues)):
        matching = [
            x[at][symbol] * weights[at] if weights else x[at][symbol]
            for at, symbol in puzzle.pairs(clue)
            if symbol in x[at]
        ]
        model.add_linear_constraint(sum(matching), puzzle.low[clue], puzzle.high[clue])
    if puzzle.distinct:
        for symbol in range(len(puzzle.alphabet)):
            model.add_at_most_one(cells[symbol] for cells in x)
    if puzzle.scoring.tallies_present:

        @cache
        def common(symbol: int, guessed: int) -> Any:
            lesser = model.new_int_var(0, guessed, "")
            model.add_min_equality(lesser, [guessed, sum(cells[symbol] for cells in x)])
            return lesser

        for clue, present in enumerate(puzzle.low[len(clues) :]):
            guessed = Counter(symbol for _, symbol in puzzle.pairs(clue))
            model.add(sum(common(*pair) for pair in guessed.items()) == present)
    return model, [{puzzle.alphabet[symbol]: at[symbol] for symbol in at} for at in x]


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

    cells, variables, rows = linear_rows(puzzle)
    for found in range(2):
        starts = np.cumsum([0, *(len(row.terms) for row in rows)], dtype=np.int32)
        columns = np.array([each for row in rows for each in row.terms], dtype=np.int32)
        values = np.array([value for row in rows for value in row.terms.values()], dtype=float)
        matrix = csr_array((values, columns, starts), shape=(len(rows), variables))
        sums = LinearConstraint(matrix, [row.low for row in rows], [row.high for row in rows])
        result = milp(np.zeros(variables), constraints=sums, integrality=1, bounds=Bounds(0, 1))
        if result.status == 2:
            return VERDICTS[found]
        if result.status != 0:
            return "unknown"
        secret = np.flatnonzero(result.x[:cells] > 0.5)
        rows.append(Linear(dict.fromkeys(secret, 1), 0, puzzle.length - 1))
    return "multiple"


def cadical(puzzle: nm.Puzzle) -> str:
    from pysat.card import CardEnc, EncType

    def at_most(solver: Any, literals: list[int], bound: int, top: int) -> int:
        formula = CardEnc.atmost(literals, bound, top_id=top, encoding=EncType.seqcounter)
        solver.append_formula(formula.clauses)
        return max(top, formula.nv)

    return _pysat(puzzle, "cadical195", at_most)


def minicard(puzzle: nm.Puzzle) -> str:
    def at_most(solver: Any, literals: list[int], bound: int, top: int) -> int:
        solver.add_atmost(literals, bound)
        return top

    return _pysat(puzzle, "minicard", at_most)


def clasp(puzzle: nm.Puzzle) -> str:
    output = _run(["clasp", "-n2", "-q", _file(puzzle, opb_text)])
    models = [line.split()[-1] for line in output.splitlines() if line.startswith("c Models")]
    return {"0": "none", "1": "unique", "2": "multiple", "2+": "multiple"}.get(*models, "unknown")


def solvediophant(puzzle: nm.Puzzle) -> str:
    options = ["-bkz", "-beta20", "-tours3", "-t2"]
    output = _run([built_peer("solvediophant") or "", *options, _file(puzzle, _system)])
    return VERDICTS[min(2, len(set(output.splitlines()) - {""}))]


def built_peer(name: str) -> str | None:
    """A peer in the folder that NUMBERMIND_PEERS names."""
    return shutil.which(name, path=os.environ.get("NUMBERMIND_PEERS", ""))


def missing_peers() -> list[str]:
    found = {"clasp": shutil.which("clasp"), "solvediophant": built_peer("solvediophant")}
    return [name for name, path in found.items() if path is None]


def prepare(peer: str, puzzle: nm.Puzzle) -> None:
    """Write the file that an outside program reads, so that its time leaves that out."""
    if peer in ("clasp", "solvediophant"):
        _file(puzzle, opb_text if peer == "clasp" else _system)


def _pysat(puzzle: nm.Puzzle, name: str, at_most: Callable[[Any, list[int], int, int], int]) -> str:
    """A coefficient of n is n copies of the literal."""
    from pysat.solvers import Solver

    cells, top, rows = linear_rows(puzzle)
    copies: dict[int, list[int]] = {}
    with Solver(name=name) as solver:
        for terms, low, high in rows:
            literals = [variable + 1 for variable, value in terms.items() if value > 0]
            for variable, value in terms.items() if set(terms.values()) != {1} else ():
                made = copies.setdefault(variable, [])
                while len(made) < value - 1:
                    made.append(top := top + 1)
                    solver.append_formula([[-top, variable + 1], [top, -variable - 1]])
                literals += made[: value - 1] if value > 0 else [-variable - 1]
                low, high = low + (value < 0), high + (value < 0)
            negated = [-literal for literal in literals]
            for side, bound in (literals, high), (negated, len(literals) - low):
                if bound < 0:
                    return "none"
                if bound == len(side) - 1:
                    solver.add_clause([-literal for literal in side])
                elif bound < len(side):
                    top = at_most(solver, side, bound, top)
        for found in range(2):
            if not solver.solve():
                return VERDICTS[found]
            solver.add_clause([-value for value in solver.get_model()[:cells] if value > 0])
    return "multiple"


def _system(puzzle: nm.Puzzle) -> str:
    two_symbols = len(puzzle.alphabet) == 2 and puzzle.feedback == "exact" and not puzzle.distinct
    return system_text(*(bit_rows(puzzle) if two_symbols else linear_rows(puzzle)[1:]))


@cache
def _scratch() -> TemporaryDirectory[str]:
    return TemporaryDirectory()


@cache
def _file(puzzle: nm.Puzzle, text: Callable[[nm.Puzzle], str]) -> str:
    path = Path(_scratch().name, f"{hash(puzzle)}.{text.__name__}")
    path.write_text(text(puzzle))
    return str(path)


def _run(line: list[str]) -> str:
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    done = subprocess.run(line, cwd=_scratch().name, text=True, **streams)
    if done.returncode < 0:
        raise nm.InputError(f"{line[0]} crashed")
    return done.stdout


PEERS: dict[str, Callable[[nm.Puzzle], str]] = {
    "textbook": textbook,
    "highs": highs,
    "cadical": cadical,
    "minicard": minicard,
    "clasp": clasp,
    "solvediophant": solvediophant,
}
