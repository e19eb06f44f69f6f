"""The weighted bound."""

from array import array
from collections.abc import Sequence

import cython

if cython.compiled:
    from cython.cimports.libc.math import exp
    from cython.cimports.numbermind_cp.kernels.domains import Domains
else:
    from math import exp

    from .domains import Domains

SCALE = cython.declare(cython.int, 4096)


@cython.cclass
class Bound:
    def __init__(self, state: Domains) -> None:
        self.state = state
        self.weights = state.floats(state.rows)
        self.cell_weight = state.longs(state.cells)
        self.mass = state.doubles(state.cells)
        self.total = state.doubles(state.groups)
        self.stiffness = state.doubles(state.rows)
        self.live_start = state.ints(state.rows + 1)
        self.live_cells = state.ints(state.entries + 1)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def tighten(self, sweeps: cython.int) -> cython.int:
        if not self.state.propagate():
            return 0
        while sweeps > 0 and self.state.open_groups:
            _fit(self, self.state, 4)
            sweeps -= 4
            if not _prune(self, self.state) or not self.state.propagate():
                return 0
        return 1

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def choose(self) -> cython.int:
        return _choose(self, self.state)

    def advise(
        self, live: Sequence[int], start: Sequence[int] | None, effort: cython.int
    ) -> tuple[Sequence[int], int]:
        """Integer row weights for the node that has these live cells, and a cell to branch on.

        Every group needs a live cell. Nothing is propagated, and the weights carry no claim.
        """
        state: Domains = self.state
        cell: cython.int
        row: cython.int
        state.undo(0)
        for cell in range(state.cells):
            if not live[cell]:
                state.ban(cell)
        for row in range(state.rows):
            self.weights[row] = 0 if start is None else 0.9 * start[row] / SCALE
        _fit(self, state, effort)
        weights = [_fixed(self.weights[row]) for row in range(state.rows)]
        return array("i", weights), self.choose()


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _fixed(weight: cython.float) -> cython.int:
    return cython.cast(cython.int, SCALE * weight)


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _fit(bound: Bound, state: Domains, sweeps: cython.int) -> cython.int:
    row: cython.int
    entry: cython.int
    cell: cython.int
    group: cython.int
    size: cython.int = 0
    for row in range(state.rows):
        if state.reach[row]:
            for entry in range(state.row_start[row], state.row_start[row + 1]):
                bound.live_cells[size] = state.row_cells[entry]
                size += state.live[state.row_cells[entry]]
        else:
            bound.weights[row] = 0
        bound.live_start[row + 1] = size
    for group in range(state.groups):
        top: cython.double = -1e300
        for cell in range(state.group_start[group], state.group_start[group + 1]):
            if state.live[cell]:
                w: cython.double = 0
                for entry in range(state.column_start[cell], state.column_start[cell + 1]):
                    w += bound.weights[state.column_rows[entry]]
                bound.mass[cell] = w
                top = max(top, w)
        bound.total[group] = 0
        for cell in range(state.group_start[group], state.group_start[group + 1]):
            if state.live[cell]:
                bound.mass[cell] = exp(max(bound.mass[cell] - top, -200.0))
                bound.total[group] += bound.mass[cell]
    state.spend(2 * state.entries)
    _sweep: cython.int
    for _sweep in range(sweeps):
        for row in range(state.rows):
            if not state.reach[row]:
                continue
            e: cython.double = 0
            v: cython.double = 0
            for entry in range(bound.live_start[row], bound.live_start[row + 1]):
                cell = bound.live_cells[entry]
                group = state.group_of[cell]
                p: cython.double = min(1.0, bound.mass[cell] / bound.total[group])
                e += state.remaining[group] * p
                v += state.remaining[group] * p * (1 - p)
            y: cython.double = bound.weights[row]
            up: cython.double = y + min(2.0, max(-2.0, 1.5 * (state.low[row] - e) / (v + 0.02)))
            down: cython.double = y + min(2.0, max(-2.0, 1.5 * (state.high[row] - e) / (v + 0.02)))
            new: cython.double = min(up, 250.0) if up > 0 else max(down, -250.0) if down < 0 else 0
            bound.weights[row] = new
            bound.stiffness[row] = 1 / (v + 0.1)
            f: cython.double = exp(new - y) - 1
            for entry in range(bound.live_start[row], bound.live_start[row + 1]):
                cell = bound.live_cells[entry]
                group = state.group_of[cell]
                bound.total[group] = max(1e-300, bound.total[group] + bound.mass[cell] * f)
                bound.mass[cell] += bound.mass[cell] * f
        state.spend(4 * size + 20 * state.rows)
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _prune(bound: Bound, state: Domains) -> cython.int:
    row: cython.int
    entry: cython.int
    cell: cython.int
    group: cython.int
    slack: cython.longlong = 0
    for row in range(state.rows):
        y: cython.longlong = _fixed(bound.weights[row])
        slack -= y * (state.low[row] if y > 0 else state.high[row])
    for group in range(state.groups):
        if state.remaining[group]:
            top: cython.longlong = -(2**62)
            for cell in range(state.group_start[group], state.group_start[group + 1]):
                if state.live[cell]:
                    w: cython.longlong = 0
                    for entry in range(state.column_start[cell], state.column_start[cell + 1]):
                        w += _fixed(bound.weights[state.column_rows[entry]])
                    bound.cell_weight[cell] = w
                    top = max(top, w)
            slack += state.remaining[group] * top
            for cell in range(state.group_start[group], state.group_start[group + 1]):
                if state.live[cell]:
                    bound.cell_weight[cell] -= top
    if slack < 0:
        return 0
    for cell in range(state.cells):
        if state.live[cell] and bound.cell_weight[cell] + slack < 0:
            state.ban(cell)
    return 1


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _choose(bound: Bound, state: Domains) -> cython.int:
    cell: cython.int
    entry: cython.int
    best: cython.int = -1
    best_score: cython.double = -1
    for cell in range(state.cells):
        if state.live[cell] and state.size[state.group_of[cell]] > 1:
            p: cython.double = bound.mass[cell] / bound.total[state.group_of[cell]]
            s: cython.double = 0.1
            for entry in range(state.column_start[cell], state.column_start[cell + 1]):
                s += bound.stiffness[state.column_rows[entry]]
            score: cython.double = p * (1 - p) * s * s
            if best < 0 or score > best_score:
                best, best_score = cell, score
    return best
