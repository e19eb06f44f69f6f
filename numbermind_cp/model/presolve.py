"""The presolve passes. None of them changes a verdict or a count."""

from ..runtime.budget import Budget
from ..runtime.kernel import WORK_PER_MS
from . import root
from .domains import Domains
from .merge import Merger
from .model import Model
from .parity import odd_rows
from .reduction import Reduction
from .sweeps import SweptBound
from .words import fitting_words

PROBING_WORK = 50 * WORK_PER_MS

# After each pass: its name, and the cells (or "rows" or "words") that it left.
Log = list[tuple[str, int, str]]


def presolve(
    model: Model, budget: Budget, *, probe: bool = False, log: Log | None = None
) -> Reduction | None:
    """Reduce an unreduced Model; None proves that it has no solution.

    Probing pays before an outside solver. The search finds the same deductions as it goes.
    """
    log = [] if log is None else log
    budget.report("presolve")
    if model.words is not None:
        words = fitting_words(model, budget.check)
        log.append(("word filter", len(words), "words"))
        return Reduction(model, model.keeping(())._replace(words=words)) if words else None

    state = Domains(model, budget.check)
    if not root.propagate(state):
        return None
    log.append(("propagation", root.live_cells(state), "cells"))
    bound = SweptBound(state, 1)
    if not root.tighten(bound):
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
