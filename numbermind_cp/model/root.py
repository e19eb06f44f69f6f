"""Deductions at the root: propagation, the weighted bound, and probing with it."""

# mypy: no-warn-return-any

from __future__ import annotations

from array import array

import cython

if cython.compiled:
    from cython.cimports.numbermind_cp.model.bound import Bound
    from cython.cimports.numbermind_cp.model.domains import Domains
else:
    from .bound import Bound
    from .domains import Domains


def propagate(state: Domains) -> bool:
    """Apply what single rows imply. Like the other passes, False means a contradiction."""
    with cython.nogil:
        feasible: cython.int = state.propagate()
    return feasible != 0


def exclude(state: Domains, live: array[int]) -> bool:
    """Ban the cells that an earlier pass has found to be in no solution, and propagate."""
    kept: cython.p_int = state.view(live)
    cell: cython.int
    for cell in range(state.cells):
        if not kept[cell] and state.live[cell]:
            state.ban(cell)
            state.spend(0)
    return propagate(state)


def tighten(bound: Bound, effort: cython.int) -> bool:
    """Fit the multipliers, and ban what they rule out."""
    with cython.nogil:
        feasible: cython.int = bound.tighten(effort)
    return feasible != 0


def probe(bound: Bound, effort: cython.int, work: cython.longlong, first: cython.int = 0) -> bool:
    """Assume each cell from `first` on, and ban it if the bound then fails, within this work."""
    state: Domains = bound.state
    until: cython.longlong = state.work + work
    cell: cython.int = 0
    fruitless: cython.int = 0
    with cython.nogil:
        bound.keep(0)
        while fruitless < state.cells and state.work < until:
            fruitless += 1
            cell = (cell + 1) % state.cells
            if cell < first or not state.live[cell]:
                continue
            mark: cython.int = state.mark
            state.take(cell)
            feasible: cython.int = bound.tighten(effort)
            state.undo(mark)
            bound.recall(0)
            if not feasible:
                fruitless = 0
                state.ban(cell)
                if not bound.tighten(effort):
                    with cython.gil:
                        return False
                bound.keep(0)
    return True


def live_cells(state: Domains) -> int:
    group: cython.int
    total: cython.int = 0
    for group in range(state.groups):
        total += state.size[group]
    return total
