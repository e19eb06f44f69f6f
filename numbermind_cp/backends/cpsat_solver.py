"""The part of the `cpsat` back end that drives OR-Tools, away from the main thread."""

from collections.abc import Sequence

from ortools.sat.python import cp_model

from ..encode.cp_model import add_blocking_clause, to_cp_model
from ..model.model import Assignment, Model
from ..runtime.errors import InternalError
from ..runtime.worker import Outlet
from .protocol import Answer

# A solution and a blocking clause settle uniqueness; any more come faster by enumeration.
SOLVED_ONE_BY_ONE = 2


def solve(
    outlet: Outlet, model: Model, workers: int, seed: int, lean: bool, wanted: int | None
) -> None:
    cp = to_cp_model(model, outlet.check)
    solver = _new_solver(workers, seed, lean)
    found: list[Assignment] = []
    while len(found) < SOLVED_ONE_BY_ONE:
        if _run(solver, cp, outlet) == cp_model.INFEASIBLE:
            return outlet.send(Answer(None, "cpsat"))
        found.append(_assignment(solver.response_proto.solution, model))
        outlet.send(Answer(found[-1], "cpsat"))
        if len(found) == wanted:
            return None
        add_blocking_clause(cp, tuple(cell for cell in found[-1] if cell < model.secret_cells))

    # A fresh model, since enumeration would also count the blocking clauses' own variables.
    solver.parameters.enumerate_all_solutions = True
    solver.parameters.num_workers = 1
    lister = _Lister(outlet, model, found)
    if _run(solver, to_cp_model(model, outlet.check), outlet, lister) != cp_model.OPTIMAL:
        raise InternalError("CP-SAT did not finish listing the solutions")
    return outlet.send(Answer(None, "cpsat"))


def _new_solver(workers: int, seed: int, lean: bool) -> cp_model.CpSolver:
    """A solver that leaves Ctrl-C to Python."""
    solver = cp_model.CpSolver()
    solver.parameters.catch_sigint_signal = False
    solver.parameters.num_workers = workers
    solver.parameters.random_seed = (seed + 1) % 2**31
    if lean:
        # Presolve has probed and merged already, and cuts cost dense rows more than they save.
        solver.parameters.cp_model_probing_level = 0
        solver.parameters.symmetry_level = 0
        solver.parameters.cut_level = 0
    return solver


def _run(
    solver: cp_model.CpSolver,
    cp: cp_model.CpModel,
    outlet: Outlet,
    callback: cp_model.CpSolverSolutionCallback | None = None,
) -> int:
    """OPTIMAL, FEASIBLE or INFEASIBLE. A stop raises OutOfTime."""
    outlet.check()
    with outlet.stopping_by(solver.stop_search):
        status: int = solver.solve(cp, callback)
    outlet.check()
    if status in (cp_model.UNKNOWN, cp_model.MODEL_INVALID):
        raise InternalError(f"CP-SAT gave up with {solver.status_name(status)}")
    return status


class _Lister(cp_model.CpSolverSolutionCallback):  # type: ignore[misc]
    def __init__(self, outlet: Outlet, model: Model, sent: list[Assignment]) -> None:
        super().__init__()
        self._outlet = outlet
        self._model = model
        self._sent = sent

    def on_solution_callback(self) -> None:
        assignment = _assignment(self.response_proto.solution, self._model)
        if assignment not in self._sent:
            self._outlet.send(Answer(assignment, "cpsat"))


def _assignment(values: Sequence[int], model: Model) -> Assignment:
    return tuple(cell for cell, times in enumerate(values[: model.cells]) for _ in range(times))
