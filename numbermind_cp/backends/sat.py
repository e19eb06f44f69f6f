"""The `sat` back end: CNF for PySAT."""

import math
from collections.abc import Callable
from functools import partial

from pysat.solvers import Solver

from ..encode.cnf import AtMost, CnfEncoder
from ..encode.cnf_size import require_fit
from ..model.model import Assignment, Model
from ..runtime.budget import Budget
from ..runtime.settings import Settings
from ..runtime.worker import Outlet, Worker
from .conquer import conquer, suits_cubes
from .protocol import Answers

# Past this many clauses, encoding a row or simplifying can take too long to wait for.
DEAF_FROM = 20_000
# These notice a stop only at a restart, which they can put off for minutes.
DEAF_SOLVERS = ("glucose", "gluecard")
CONFLICTS_PER_SLICE = 500
# Smaller cubes are faster still, but would leave most of the search to the lookahead.
# Encoding a cube as clauses takes longer, so those are made larger.
CONFLICTS_PER_CUBE = 60
CONFLICTS_PER_ENCODED_CUBE = 500


def answers(model: Model, settings: Settings, budget: Budget, wanted: int | None) -> Answers:
    name, encoding = settings.sat_pair()
    isolated = require_fit(model, encoding) > DEAF_FROM or name.startswith(DEAF_SOLVERS)
    budget.report("sat")
    arguments = model, settings, wanted
    with Worker(f"{__name__}:solve", *arguments, isolated=isolated) as solver:
        while True:
            yield solver.receive(budget)


def solve(outlet: Outlet, model: Model, settings: Settings, wanted: int | None) -> None:
    name, encoding = settings.sat_pair()
    aim = CONFLICTS_PER_CUBE if encoding == "native" else CONFLICTS_PER_ENCODED_CUBE
    # CaDiCaL keeps Python's lock while it runs, so threads would only take turns.
    threads = 1 if name.startswith("cadical") else settings.threads()
    solver = partial(_solutions, name, encoding)
    conquer(
        outlet, model, solver, "sat", wanted, aim if suits_cubes(model, settings) else None, threads
    )


def _solutions(
    name: str,
    encoding: str,
    outlet: Outlet,
    model: Model,
    found: Callable[[Assignment], None],
    limit: int | None,
) -> int | None:
    """Solve, block and solve again. Off the main thread, PySAT leaves Ctrl-C to Python."""
    encoder = CnfEncoder(model, encoding, compact=True, brief=limit is not None)
    with Solver(name=name) as solver:
        for piece in encoder.constraints():
            outlet.check()
            if isinstance(piece, AtMost):
                solver.add_atmost(*piece)
            else:
                solver.append_formula(piece)
        while satisfiable := _satisfiable(solver, name, outlet, limit):
            assignment = encoder.decode(solver.get_model() or ())
            found(assignment)
            solver.add_clause(encoder.blocking_clause(assignment))
        return None if satisfiable is None else _conflicts(solver)


def _satisfiable(solver: Solver, name: str, outlet: Outlet, limit: int | None) -> bool | None:
    """Only limited solves are used: after an interrupt, a plain one reports False."""
    until = math.inf if limit is None else _conflicts(solver) + limit
    while _conflicts(solver) < until:
        outlet.check()
        if name.startswith("cadical"):
            # CaDiCaL cannot be interrupted, so it runs in slices.
            solver.conf_budget(CONFLICTS_PER_SLICE)
            verdict = solver.solve_limited()
        else:
            solver.conf_budget(limit or -1)
            with outlet.stopping_by(solver.interrupt):
                verdict = solver.solve_limited(expect_interrupt=True)
        if verdict is not None:
            return bool(verdict)
    return None


def _conflicts(solver: Solver) -> int:
    return int(solver.accum_stats()["conflicts"])
