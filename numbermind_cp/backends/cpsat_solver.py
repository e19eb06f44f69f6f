"""The part of the `cpsat` back end that drives OR-Tools, away from the main thread."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from ortools.sat import cp_model_pb2 as protos
from ortools.sat.python.swig_helper import SolutionCallback, SolveWrapper
from ortools.sat.sat_parameters_pb2 import SatParameters

from ..encode.cp_model import add_blocking_clause, to_proto
from ..model.model import Assignment, Model
from ..runtime.errors import InternalError
from ..runtime.settings import Settings
from ..runtime.worker import Outlet
from .conquer import conquer, suits_cubes

# A solution and a blocking clause settle uniqueness; any more come faster by enumeration.
SOLVED_ONE_BY_ONE = 2
# Presolve has probed and merged already, and cuts cost dense rows more than they save.
LEAN = {"cp_model_probing_level": 0, "symmetry_level": 0, "cut_level": 0}
# A cube is over in a millisecond or two, too soon for the LP, a second presolve or shorter
# learned clauses to pay. On a word list, CP-SAT's presolve takes seconds and ignores a stop.
SEARCH_ONLY = {
    **LEAN,
    "num_workers": 1,
    "cp_model_presolve": False,
    "use_sat_inprocessing": False,
    "new_linear_propagation": False,
    "linearization_level": 0,
    "minimization_algorithm": SatParameters.NONE,
    "binary_minimization_algorithm": SatParameters.NO_BINARY_MINIMIZATION,
    "subsumption_during_conflict_analysis": False,
}
# Smaller cubes are faster still, but would leave most of the search to the lookahead.
CONFLICTS_PER_CUBE = 30


def solve(outlet: Outlet, model: Model, settings: Settings, wanted: int | None) -> None:
    # Under auto, CP-SAT is there for the structure that the search misses, so it keeps every tool.
    alone = settings.backend == "cpsat"
    aim = CONFLICTS_PER_CUBE if alone and suits_cubes(model, settings) else None
    lean = alone and settings.presolve and max(model.copies, default=1) == 1
    parameters = {
        # Ctrl-C is left to Python.
        "catch_sigint_signal": False,
        "num_workers": settings.threads(),
        "random_seed": (settings.seed + 1) % 2**31,
        **(SEARCH_ONLY if aim or model.words is not None else LEAN if lean else {}),
    }
    solver = partial(_solutions, parameters)
    conquer(outlet, model, solver, "cpsat", wanted, aim, settings.threads())


def _solutions(
    chosen: dict[str, Any],
    outlet: Outlet,
    model: Model,
    found: Callable[[Assignment], None],
    limit: int | None,
) -> int | None:
    proto = to_proto(model, outlet.check)
    sent: list[Assignment] = []
    conflicts = 0
    while len(sent) < SOLVED_ONE_BY_ONE:
        parameters = SatParameters(**chosen, max_number_of_conflicts=limit)
        response = _run(proto, parameters, outlet)
        conflicts += response.num_conflicts
        if response.status == protos.INFEASIBLE:
            return conflicts
        if response.status == protos.UNKNOWN and limit is not None:
            return None
        _require(response, protos.OPTIMAL)
        sent.append(_assignment(response.solution, model))
        found(sent[-1])
        add_blocking_clause(proto, tuple(cell for cell in sent[-1] if cell < model.secret_cells))

    # A fresh proto, since enumeration would also count the blocking clauses' own variables.
    parameters = SatParameters(**chosen | {"enumerate_all_solutions": True, "num_workers": 1})
    lister = _Lister(model, found, sent)
    response = _run(to_proto(model, outlet.check), parameters, outlet, lister)
    _require(response, protos.OPTIMAL)
    return conflicts + int(response.num_conflicts)


def _run(
    proto: protos.CpModelProto,
    parameters: SatParameters,
    outlet: Outlet,
    callback: SolutionCallback | None = None,
) -> protos.CpSolverResponse:
    """A stop raises OutOfTime."""
    outlet.check()
    solver = SolveWrapper()
    solver.set_parameters(parameters)
    if callback is not None:
        solver.add_solution_callback(callback)
    with outlet.stopping_by(solver.stop_search):
        response = solver.solve(proto)
    outlet.check()
    return response


def _require(response: protos.CpSolverResponse, status: int) -> None:
    if response.status != status:
        raise InternalError(f"CP-SAT gave up with {protos.CpSolverStatus.Name(response.status)}")


class _Lister(SolutionCallback):  # type: ignore[misc]
    def __init__(
        self, model: Model, found: Callable[[Assignment], None], sent: list[Assignment]
    ) -> None:
        super().__init__()
        self._model = model
        self._found = found
        self._sent = sent

    def OnSolutionCallback(self) -> None:
        assignment = _assignment(self.Response().solution, self._model)
        if assignment not in self._sent:
            self._found(assignment)


def _assignment(values: Sequence[int], model: Model) -> Assignment:
    return tuple(cell for cell, times in enumerate(values[: model.cells]) for _ in range(times))
