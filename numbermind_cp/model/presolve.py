"""The presolve passes. None of them changes a verdict or a count."""

from array import array

from ..runtime.budget import Budget
from ..runtime.kernel import WORK_PER_MS
from . import root
from .domains import Domains
from .lbfgs import RootFit
from .merge import Merger
from .model import Model, bare_model
from .parity import odd_rows
from .reduction import Reduction
from .sweeps import SweptBound
from .words import fitting_words

PROBING_WORK = 50 * WORK_PER_MS
# Work for each entry.
AUXILIARY_PROBING = 100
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
    fit = None
    if model.auxiliary and (rows := _auxiliary_rows(model)):
        # These often settle the auxiliary groups, which a fit of all the rows is slow to find.
        fit = RootFit(model.keeping(rows), budget.check)
        fit.run()
    elif not _has_short_rows(model):
        fit = RootFit(model, budget.check)
        feasible = fit.run()
        # A log shows what each pass does, so it takes no short cut.
        if log is None and not feasible:
            return None
        if log is None and fit.solution is not None:
            maps = GONE * model.groups, GONE * model.cells
            return Reduction(model, NOTHING_LEFT, fit.solution, *maps)
    log = [] if log is None else log
    state = _deduced(model, fit, budget, probe, log)
    return None if state is None else _merged(model, state, log)


def _auxiliary_rows(model: Model) -> list[int]:
    first, starts = model.secret_cells, model.row_start
    return [
        row
        for row in range(model.rows)
        if starts[row] < starts[row + 1] and model.row_cells[starts[row]] >= first
    ]


def _has_short_rows(model: Model) -> bool:
    """Where most rows leave out most groups, sweeps get further than L-BFGS in the same time."""
    return 4 * len(model.row_cells) < len(model.low) * len(model.copies)


def _deduced(
    model: Model, fit: RootFit | None, budget: Budget, probe: bool, log: Log
) -> Domains | None:
    """The cells that are left by the passes that ban them."""
    state = Domains(model, budget.check)
    if not root.propagate(state):
        return None
    log.append(("propagation", root.live_cells(state), "cells"))
    if fit is not None and not root.exclude(state, fit.live):
        return None
    bound = SweptBound(state, 1)
    if fit is not None and model.auxiliary:
        # A search whose auxiliary groups are all settled tends to be many times faster.
        work = AUXILIARY_PROBING * len(model.row_cells)
        if not root.probe(bound, 0, work, model.secret_cells):
            return None
    effort = FULL_EFFORT
    if fit is not None and not probe:
        # After L-BFGS, sweeps find more only if most of the choices have gone.
        choices = root.live_cells(state) - model.groups
        effort = LIGHT_EFFORT * (2 * choices < model.cells - model.groups)
    if effort and not root.tighten(bound, effort):
        return None
    log.append(("weighted bound", root.live_cells(state), "cells"))
    if odd_rows(state):
        return None
    log.append(("parity", root.live_cells(state), "cells"))
    if probe:
        if not root.probe(bound, LIGHT_EFFORT, PROBING_WORK):
            return None
        log.append(("probing", root.live_cells(state), "cells"))
    return state


def _merged(model: Model, state: Domains, log: Log) -> Reduction | None:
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
