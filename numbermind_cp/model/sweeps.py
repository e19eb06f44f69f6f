"""Fit the multipliers one row at a time: coordinate descent, or iterative scaling.

Time and memory are linear in the entries, so this suits any size.
"""

# mypy: allow-untyped-decorators, no-warn-return-any

import cython

if cython.compiled:
    from cython.cimports.libc.math import exp
    from cython.cimports.numbermind_cp.model.bound import Bound
    from cython.cimports.numbermind_cp.model.domains import Domains
else:
    from math import exp

    from .bound import Bound
    from .domains import Domains

SWEEPS_PER_ROUND = cython.declare(cython.int, 4)
# Below this sum of squared, standardised misses, more sweeps would rule out nothing new.
SETTLED = cython.declare(cython.double, 0.05)


@cython.cclass
class SweptBound(Bound):
    """A live cell's chance is its `mass` over its group's `total`.

    A row's `stiffness` is about 1 over the variance of its sum.
    """

    mass: cython.p_double
    total: cython.p_double
    stiffness: cython.p_double
    live_start: cython.p_int
    live_cells: cython.p_int
    live_coefficients: cython.p_int
    miss: cython.double

    def __init__(self, state: Domains, kept_levels: cython.int) -> None:
        Bound.__init__(self, state, kept_levels)
        self.mass = state.doubles(state.cells)
        self.total = state.doubles(state.groups)
        self.stiffness = state.doubles(state.rows)
        self.live_start = state.ints(state.rows + 1)
        self.live_cells = state.ints(state.entries + 1)
        self.live_coefficients = state.ints(state.entries + 1 if state.weighted else 0)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def tighten(self, effort: cython.int) -> cython.int:
        if not self.state.propagate():
            return 0
        _soften(self, self.state)
        listed_at: cython.int = -1
        while effort > 0 and self.state.open_groups:
            effort -= 1
            if listed_at != self.state.mark:
                listed_at = self.state.mark
                _list_live_cells(self, self.state)
            _fit(self, self.state, SWEEPS_PER_ROUND)
            if not self.prune():
                return 0
            if self.miss < SETTLED and listed_at == self.state.mark:
                break
        return 1

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def choose(self, level: cython.int) -> cython.int:
        """Pick the most uncertain cell of the stiffest rows."""
        return _choose(self, self.state)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def fit(self, effort: cython.int) -> cython.int:
        _soften(self, self.state)
        _list_live_cells(self, self.state)
        return _fit(self, self.state, effort * SWEEPS_PER_ROUND)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _soften(bound: SweptBound, state: Domains) -> cython.void:
    """A few sweeps get further from a softer copy of the parent's multipliers."""
    row: cython.Py_ssize_t
    for row in range(state.rows):
        bound.multipliers[row] = 0.9 * bound.multipliers[row]


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _list_live_cells(bound: SweptBound, state: Domains) -> cython.int:
    live_cells: cython.p_int = bound.live_cells
    row_cells: cython.p_int = state.row_cells
    live: cython.p_int = state.live
    weighted: cython.bint = state.weighted
    size: cython.Py_ssize_t = 0
    row: cython.Py_ssize_t
    entry: cython.Py_ssize_t
    for row in range(state.rows):
        if state.reach[row]:
            for entry in range(state.row_start[row], state.row_start[row + 1]):
                live_cells[size] = row_cells[entry]
                if weighted:
                    bound.live_coefficients[size] = state.row_coefficients[entry]
                size += live[row_cells[entry]]
        else:
            bound.multipliers[row] = 0
        bound.live_start[row + 1] = size
    return state.spend(state.entries)


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _fit(bound: SweptBound, state: Domains, sweeps: cython.int) -> cython.int:
    row: cython.Py_ssize_t
    _set_masses(bound, state)
    state.spend(bound.live_start[state.rows] + 10 * state.cells)
    while sweeps > 0:
        sweeps -= 1
        bound.miss = 0
        for row in range(state.rows):
            # A constant for `plain` lets the C compiler make a fast version for such rows.
            if state.reach[row] and state.largest[row] == 1 and not state.crowded[row]:
                _fit_row(bound, state, row, True)
            elif state.reach[row]:
                _fit_row(bound, state, row, False)
        state.spend(3 * bound.live_start[state.rows] + 40 * state.rows)
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _set_masses(bound: SweptBound, state: Domains) -> cython.void:
    weighted: cython.bint = state.weighted
    group: cython.Py_ssize_t
    cell: cython.Py_ssize_t
    entry: cython.Py_ssize_t
    for group in range(state.groups):
        top: cython.double = -1e300
        for cell in range(state.group_start[group], state.group_start[group + 1]):
            if state.live[cell]:
                weight: cython.float = 0
                for entry in range(state.column_start[cell], state.column_start[cell + 1]):
                    row: cython.Py_ssize_t = state.column_rows[entry]
                    share: cython.float = (
                        state.column_coefficients[entry] * bound.shrink[row] if weighted else 1
                    )
                    weight += share * bound.multipliers[row]
                bound.mass[cell] = weight
                top = max(top, weight)
        bound.total[group] = 0
        for cell in range(state.group_start[group], state.group_start[group + 1]):
            if state.live[cell]:
                bound.mass[cell] = exp(max(bound.mass[cell] - top, -200.0))
                bound.total[group] += bound.mass[cell]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _fit_row(
    bound: SweptBound, state: Domains, row: cython.Py_ssize_t, plain: cython.bint
) -> cython.void:
    """An over-relaxed Newton step on one multiplier, towards whichever end of its row binds."""
    mass: cython.p_double = bound.mass
    total: cython.p_double = bound.total
    weighted: cython.bint = not plain and state.weighted
    expected: cython.double = 0
    variance: cython.double = 0
    so_far: cython.double = 0  # the mean that the group's earlier cells in this row give
    previous: cython.Py_ssize_t = -1
    entry: cython.Py_ssize_t
    for entry in range(bound.live_start[row], bound.live_start[row + 1]):
        cell: cython.Py_ssize_t = bound.live_cells[entry]
        group: cython.Py_ssize_t = state.group_of[cell]
        coefficient: cython.int = bound.live_coefficients[entry] if weighted else 1
        mean: cython.double = coefficient * min(1.0, mass[cell] / total[group])
        if plain or group != previous:
            so_far = 0
        expected += state.remaining[group] * mean
        variance += state.remaining[group] * mean * (coefficient - mean - 2 * so_far)
        so_far, previous = so_far + mean, group
    shrink: cython.double = bound.shrink[row]
    variance = max(0, variance * shrink * shrink)
    old: cython.double = bound.multipliers[row]
    rate: cython.double = 1.5 * shrink / (variance + 0.02)
    stride: cython.double = 2 / (shrink * state.largest[row])
    for_low: cython.double = old + min(stride, max(-stride, rate * (state.low[row] - expected)))
    for_high: cython.double = old + min(stride, max(-stride, rate * (state.high[row] - expected)))
    new: cython.double = min(for_low, 250.0) if for_low > 0 else max(min(for_high, 0.0), -250.0)
    bound.multipliers[row] = new
    bound.stiffness[row] = 1 / (variance + 0.1)
    bound.miss += (new - old) * (new - old) * (variance + 0.02)
    growths = cython.declare(cython.double[16])
    growth: cython.double = exp((new - old) * shrink) - 1
    if weighted:
        growths[0] = 0
        for entry in range(1, min(16, state.largest[row] + 1)):
            growths[entry] = growths[entry - 1] * (1 + growth) + growth
    for entry in range(bound.live_start[row], bound.live_start[row + 1]):
        cell = bound.live_cells[entry]
        group = state.group_of[cell]
        if weighted and bound.live_coefficients[entry] < 16:
            growth = growths[bound.live_coefficients[entry]]
        elif weighted:
            growth = exp((new - old) * shrink * bound.live_coefficients[entry]) - 1
        gain: cython.double = min(mass[cell], 1e200) * growth
        total[group] = max(1e-300, total[group] + gain)
        mass[cell] += gain


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _choose(bound: SweptBound, state: Domains) -> cython.int:
    weighted: cython.bint = state.weighted
    best: cython.double = -1
    cell: cython.Py_ssize_t
    entry: cython.Py_ssize_t
    bound.picks[0] = -1
    for cell in range(state.cells):
        group: cython.Py_ssize_t = state.group_of[cell]
        if state.live[cell] and state.size[group] > 1:
            chance: cython.double = min(1.0, bound.mass[cell] / bound.total[group])
            stiffness: cython.double = 0.1
            for entry in range(state.column_start[cell], state.column_start[cell + 1]):
                row: cython.Py_ssize_t = state.column_rows[entry]
                share: cython.double = (
                    state.column_coefficients[entry] * bound.shrink[row] if weighted else 1
                )
                stiffness += share * share * bound.stiffness[row]
            score: cython.double = chance * (1 - chance) * stiffness * stiffness
            if bound.picks[0] < 0 or score > best:
                bound.picks[0], best = cell, score
    return 1
