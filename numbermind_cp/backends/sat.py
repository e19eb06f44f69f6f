"""The `sat` back end: CNF for PySAT."""

from itertools import count

from pysat.solvers import Solver

from ..encode.cnf import AtMost, CnfEncoder
from ..encode.cnf_size import require_fit
from ..model.model import Model
from ..runtime.budget import Budget
from ..runtime.settings import Settings
from ..runtime.worker import Outlet, Worker
from .protocol import Answer, Answers

# Past this many clauses, encoding a row or simplifying can take too long to wait for.
DEAF_FROM = 20_000
# These notice a stop only at a restart, which they can put off for minutes.
DEAF_SOLVERS = ("glucose", "gluecard")
CONFLICTS_PER_SLICE = 500


def answers(model: Model, settings: Settings, budget: Budget, wanted: int | None) -> Answers:
    name, encoding = settings.sat_pair()
    isolated = require_fit(model, encoding) > DEAF_FROM or name.startswith(DEAF_SOLVERS)
    budget.report("sat")
    with Worker(f"{__name__}:solve", model, name, encoding, wanted, isolated=isolated) as solver:
        while True:
            yield solver.receive(budget)


def solve(outlet: Outlet, model: Model, name: str, encoding: str, wanted: int | None) -> None:
    """Solve, block and solve again. Off the main thread, PySAT leaves Ctrl-C to Python."""
    encoder = CnfEncoder(model, encoding)
    with Solver(name=name) as solver:
        for piece in encoder.constraints():
            outlet.check()
            if isinstance(piece, AtMost):
                solver.add_atmost(*piece)
            else:
                solver.append_formula(piece)
        for _ in count() if wanted is None else range(wanted):
            if not _satisfiable(solver, name, outlet):
                return outlet.send(Answer(None, "sat"))
            assignment = encoder.decode(solver.get_model() or ())
            outlet.send(Answer(assignment, "sat"))
            solver.add_clause(encoder.blocking_clause(assignment))
    return None


def _satisfiable(solver: Solver, name: str, outlet: Outlet) -> bool:
    """Only limited solves are used: after an interrupt, a plain one reports False."""
    while True:
        outlet.check()
        if name.startswith("cadical"):
            # CaDiCaL cannot be interrupted, so it runs in slices.
            solver.conf_budget(CONFLICTS_PER_SLICE)
            verdict = solver.solve_limited()
        else:
            with outlet.stopping_by(solver.interrupt):
                verdict = solver.solve_limited(expect_interrupt=True)
        if verdict is not None:
            return bool(verdict)
