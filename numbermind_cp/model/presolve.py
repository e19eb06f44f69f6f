"""The presolve passes. None of them changes a verdict or a count."""

from array import array

from ..runtime.budget import Budget
from ..runtime.kernel import WORK_PER_MS
from . import root
from .domains import Domains
from .lbfgs import RootFit
from .merge import Merger
from .model import Assignment, Model, bare_model
from .parity import odd_rows
from .reduction import Reduction
from .sweeps import SweptBound
from .words import fitting_words

PROBING_WORK = 50 * WORK_PER_MS
# In rounds of sweeps.
FULL_EFFORT, LIGHT_EFFORT = 10, 2
GONE = array("i", [-1])
NOTHING_LEFT = bare_model(array("i", [0]))

# After each pass: its name, and the cells (or "rows" or "words") that it left.
Log = list[tuple[str, int, str]]


def presolve(
    model: Model, budget: Budget, *, probe: bool = False, log: Log | None = None
) -> Reduction | None:
    """Reduce an unreduced Model; None proves that it has no solution.

    Probing pays before an outside solver. The search finds the same deductions as it goes.
    """
    budget.report("presolve")
    if model.words is not None:
        words = fitting_words(model, budget.check)
        if log is not None:
            log.append(("word filter", len(words), "words"))
        return Reduction(model, model.keeping(())._replace(words=words)) if words else None
    # Rows on auxiliary groups alone often settle those, which a fit of all rows is slow to find.
    core = _auxiliary_rows(model) if model.auxiliary else ()
    fit = RootFit(model.keeping(core) if core else model, budget.check)
    feasible = fit.run()
    # A log shows what each pass can do, so it takes no short cut.
    if log is None and not feasible:
        return None
    if log is None and fit.solution is not None and not core:
        return _solved(model, fit.solution)
    settled = fit.settled and not core
    return _reduced(model, fit.live, settled, budget, probe, [] if log is None else log)


def _auxiliary_rows(model: Model) -> list[int]:
    first, starts = model.secret_cells, model.row_start
    return [
        row
        for row in range(model.rows)
        if starts[row] < starts[row + 1] and model.row_cells[starts[row]] >= first
    ]


def _sweeping_effort(model: Model, state: Domains) -> int:
    """Sweeps get further than the first fit where rows are short, or once most cells have gone."""
    if 4 * len(model.row_cells) < model.rows * model.groups:
        return FULL_EFFORT
    rivals = root.live_cells(state) - model.groups
    return LIGHT_EFFORT if 2 * rivals < model.cells - model.groups else 0


def _solved(model: Model, solution: Assignment) -> Reduction:
    return Reduction(model, NOTHING_LEFT, solution, GONE * model.groups, GONE * model.cells)


def _reduced(
    model: Model, live: "array[int]", settled: bool, budget: Budget, probe: bool, log: Log
) -> Reduction | None:
    state = Domains(model, budget.check)
    if not root.propagate(state):
        return None
    log.append(("propagation", root.live_cells(state), "cells"))
    before = state.mark
    if not root.exclude(state, live):
        return None
    bound = SweptBound(state, 1)
    unfinished = state.mark > before or not settled
    effort = FULL_EFFORT if probe else unfinished * _sweeping_effort(model, state)
    if effort and not root.tighten(bound, effort):
        return None
    log.append(("weighted bound", root.live_cells(state), "cells"))
    if odd_rows(state):
        return None
    log.append(("parity", root.live_cells(state), "cells"))
    if probe:
        if not root.probe(bound, PROBING_WORK):
            return None
        log.append(("probing", root.live_cells(state), "cells"))

    merger = Merger(state, model.auxiliary)
    rows = merger.merge_rows()
    if rows < 0:
        return None
    log.append(("spent and repeated rows", rows, "rows"))
    log.append(("interchangeable symbols", merger.merge_symbols(), "cells"))
    log.append(("interchangeable positions", merger.merge_positions(), "cells"))
    reduced = merger.reduced()
    return Reduction(
        model, reduced, state.assignment(), merger.group_map, merger.cell_map, merger.multiplicity
    )
