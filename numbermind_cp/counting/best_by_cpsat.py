"""The worker's task for a Model on which best-first search is too slow."""

from collections.abc import Sequence

from ortools.sat import cp_model_pb2 as protos
from ortools.sat.python.swig_helper import SolveWrapper
from ortools.sat.sat_parameters_pb2 import SatParameters

from ..encode.cp_model import to_proto
from ..model.model import Model
from ..runtime.errors import InternalError
from ..runtime.worker import Outlet

# The linear relaxation of an assignment is exact, and one worker is repeatable.
PARAMETERS = {
    "linearization_level": 2,
    "num_workers": 1,
    "cp_model_presolve": False,
    "catch_sigint_signal": False,
}


def maximise(outlet: Outlet, model: Model, gains: Sequence[int]) -> None:
    proto, solver = to_proto(model, outlet.check), SolveWrapper()
    proto.objective.vars.extend(range(len(gains)))
    proto.objective.coeffs.extend(-gain for gain in gains)
    solver.set_parameters(SatParameters(**PARAMETERS))
    with outlet.stopping_by(solver.stop_search):
        response = solver.solve(proto)
    outlet.check()
    if response.status not in (protos.OPTIMAL, protos.INFEASIBLE):
        raise InternalError(f"CP-SAT gave up with {protos.CpSolverStatus.Name(response.status)}")
    cells = tuple(cell for cell, value in enumerate(response.solution) if value)
    outlet.send(cells if response.status == protos.OPTIMAL else ())
