"""The worker's task for a Model on which best-first search is too slow."""

from collections.abc import Sequence

from ortools.sat.python import cp_model

from ..encode.cp_model import to_cp_model
from ..model.model import Model
from ..runtime.errors import InternalError
from ..runtime.worker import Outlet


def maximise(outlet: Outlet, model: Model, gains: Sequence[int], seed: int) -> None:
    cp = to_cp_model(model, outlet.check)
    cp.proto.objective.vars.extend(range(len(gains)))
    cp.proto.objective.coeffs.extend(-gain for gain in gains)
    solver = cp_model.CpSolver()
    # The linear relaxation of an assignment is exact, and one worker is repeatable.
    solver.parameters.linearization_level = 2
    solver.parameters.num_workers = 1
    solver.parameters.cp_model_presolve = False
    solver.parameters.random_seed = seed % 2**31
    status = solver.solve(cp)
    if status == cp_model.INFEASIBLE:
        return outlet.send(None)
    if status != cp_model.OPTIMAL:
        raise InternalError(f"CP-SAT gave up with {solver.status_name(status)}")
    values = solver.response_proto.solution[: model.cells]
    return outlet.send(tuple(cell for cell, value in enumerate(values) if value))
