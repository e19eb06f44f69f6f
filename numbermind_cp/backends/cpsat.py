"""The `cpsat` back end."""

import sys
from dataclasses import replace

from ..model.model import Model
from ..runtime.budget import Budget
from ..runtime.settings import Settings
from ..runtime.worker import Worker
from .protocol import Answers

# Past this many entries, CP-SAT can take over a quarter of a second to notice a stop.
DEAF_FROM = 100_000
IMPORT_SECONDS = 1.0


def answers(model: Model, settings: Settings, budget: Budget, wanted: int | None) -> Answers:
    budget.report("cpsat")
    # OR-Tools cannot be stopped while it is imported, which matters if time is short.
    isolated = not loaded() and budget.remaining() < IMPORT_SECONDS
    if not isolated:
        from . import cpsat_solver  # noqa: F401
    with worker(model, settings, wanted, isolated) as solver:
        while True:
            yield solver.receive(budget)


def worker(model: Model, settings: Settings, wanted: int | None, isolated: bool) -> Worker:
    size = model.cells + len(model.row_cells) + len(model.words or ()) * model.groups
    task = f"{__package__}.cpsat_solver:solve"
    arguments = model, replace(settings, executor=None), wanted
    return Worker(task, *arguments, isolated=isolated or size > DEAF_FROM)


def loaded() -> bool:
    return "ortools.sat.python.swig_helper" in sys.modules
