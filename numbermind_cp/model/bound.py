"""The weighted bound: a Lagrangian bound with reduced-cost fixing, in exact integer arithmetic.

Give each row t an integer multiplier y[t]. A cell's weight is the sum of y[t] * coefficient over
its rows. In a solution the true cells weigh at least sum(y[t] * m[t]), where m[t] is the row's
`low` for a positive multiplier and its `high` for a negative one. So

    slack = sum over open positions of (the largest weight of a live cell) - sum(y[t] * m[t])

is never negative above a solution, and no solution uses a cell that lies more than `slack` below
the heaviest of its position. That holds for any multipliers: floating point only finds good ones.

Good ones come from the maximum-entropy fit. Give each live cell a chance in proportion to
exp(weight), and move the multipliers until each row expects its own sum. That minimises

    F(y) = sum over open positions of log(sum of exp(weight)) - sum(y[t] * m[t]),

a smooth version of the slack. The subclasses do this. docs/design.md works an example.
"""

# mypy: allow-untyped-decorators, no-warn-return-any

from array import array
from collections.abc import Sequence

import cython

if cython.compiled:
    from cython.cimports.numbermind_cp.model.domains import Domains
else:
    from .domains import Domains

# A fitted multiplier is rounded to a multiple of 1 / RESOLUTION, or finer.
RESOLUTION = cython.declare(cython.int, 4096)
MAX_MULTIPLIER = cython.declare(cython.float, 1024)
# The fits see each row shrunk until no coefficient is above this.
MAX_FITTED = cython.declare(cython.double, 8)


@cython.cclass
class Bound:
    """`multipliers` belong to the rows after each is multiplied by its `shrink`.

    `rounded` holds them as integers for the rows as they are, and `scale` of those make 1.
    Multipliers are kept for the last `kept_levels` branches, in a ring, so memory stays linear.
    """

    def __init__(self, state: Domains, kept_levels: cython.int) -> None:
        self.state = state
        self.multipliers = state.floats(state.rows + 8)
        self.kept_levels = kept_levels
        self.kept_multipliers = state.floats(kept_levels * state.rows)
        self.picks = state.ints(state.groups + 1)
        self.taken_share = 0.5
        self.rounded = state.longs(state.rows)
        self.cell_weight = state.longs(state.cells)
        self.shrink = state.floats(state.rows)
        self.scale = _choose_scales(self, state)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def tighten(self, effort: cython.int) -> cython.int:
        """Propagate, fit and prune; 0 refutes the node. An effort of 1 suits a child node."""
        raise NotImplementedError

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def fit(self, effort: cython.int) -> cython.int:
        """Improve the multipliers, and leave the node as it is."""
        raise NotImplementedError

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def weigh(self) -> cython.longlong:
        """The exact slack. Sets `cell_weight` to each live cell's weight less its group's top."""
        needed: cython.longlong = _weigh_rows(self, self.state)
        return _weigh_cells(self, self.state) - needed

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def prune(self) -> cython.int:
        """Ban what the present multipliers rule out, and propagate that; 0 refutes the node."""
        slack: cython.longlong = self.weigh()
        self.state.spend(self.state.entries // 2 + self.state.cells + 100)
        if slack < 0:
            return 0
        before: cython.int = self.state.mark
        cell: cython.int
        for cell in range(self.state.cells):
            if (self.cell_weight[cell] + slack < 0) & self.state.live[cell]:
                self.state.ban(cell)
        return self.state.mark == before or self.state.propagate()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def choose(self, level: cython.int) -> cython.int:
        """Put the cells to branch on in `picks`, each from another group, and say how many.

        `taken_share` is the part of the work that is foreseen on the side that takes the cell.
        """
        cell: cython.int
        self.picks[0] = -1
        for cell in range(self.state.cells):
            if self.state.live[cell] and self.state.size[self.state.group_of[cell]] > 1:
                self.picks[0] = cell
        return 1

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def keep(self, level: cython.int) -> cython.int:
        """Remember the fit at a branch, as the start for its other side."""
        start: cython.Py_ssize_t = level % self.kept_levels * self.state.rows
        row: cython.Py_ssize_t
        for row in range(self.state.rows):
            self.kept_multipliers[start + row] = self.multipliers[row]
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def recall(self, level: cython.int) -> cython.int:
        start: cython.Py_ssize_t = level % self.kept_levels * self.state.rows
        row: cython.Py_ssize_t
        for row in range(self.state.rows):
            self.multipliers[row] = self.kept_multipliers[start + row]
        return 0

    def advise(
        self, live: Sequence[int], start: Sequence[int] | None, effort: cython.int
    ) -> tuple[Sequence[int], int]:
        """Integer multipliers for the node that has these live cells, and a cell to branch on.

        Every group needs a live cell. Nothing is propagated, and the multipliers carry no claim.
        """
        state: Domains = self.state
        row: cython.int
        state.restrict(live)
        for row in range(state.rows):
            self.multipliers[row] = (
                0 if start is None else start[row] / self.shrink[row] / self.scale
            )
        self.fit(effort)
        self.choose(0)
        _weigh_rows(self, state)
        return array("q", [self.rounded[row] for row in range(state.rows)]), self.picks[0]


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def decay(out: cython.p_float, gaps: cython.p_float, size: cython.Py_ssize_t) -> cython.void:
    """Close to exp(-gap) for gaps of 0 or more, in arithmetic that vectorises."""
    one: cython.float = 1
    half: cython.float = 0.5
    scale: cython.float = 0.03125
    index: cython.Py_ssize_t
    for index in range(size):
        small: cython.float = min(gaps[index] * scale, one)
        power: cython.float = one - small * (one - half * small)
        power *= power
        power *= power
        power *= power
        power *= power
        out[index] = power * power


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _choose_scales(bound: Bound, state: Domains) -> cython.longlong:
    """Shrink the rows for the fit, and take the finest `scale` that keeps all sums in 63 bits."""
    smallest_shrink: cython.double = 1
    total: cython.double = 1
    row: cython.Py_ssize_t
    entry: cython.Py_ssize_t
    for row in range(state.rows):
        smallest: cython.int = state.largest[row]
        if smallest > 1:
            for entry in range(state.row_start[row], state.row_start[row + 1]):
                smallest = min(smallest, state.row_coefficients[entry])
        bound.shrink[row] = 1 / max(smallest, state.largest[row] / MAX_FITTED)
        smallest_shrink = min(smallest_shrink, bound.shrink[row])
        total += bound.shrink[row] * (2.0 * state.reach[row] + 1)
    most: cython.double = 2.0**61 / MAX_MULTIPLIER / total
    return cython.cast(cython.longlong, max(1, min(RESOLUTION / smallest_shrink, most)))


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _weigh_rows(bound: Bound, state: Domains) -> cython.longlong:
    """Round the multipliers to integers, and give the least that the true cells must weigh."""
    total: cython.longlong = 0
    row: cython.Py_ssize_t
    for row in range(state.rows):
        unit: cython.double = 1.0 * bound.shrink[row] * bound.scale
        fitted: cython.double = max(-MAX_MULTIPLIER, min(MAX_MULTIPLIER, bound.multipliers[row]))
        multiplier: cython.longlong = cython.cast(cython.longlong, fitted * unit)
        # The integer is clamped as well, since a NaN could have turned into anything.
        most: cython.longlong = cython.cast(cython.longlong, MAX_MULTIPLIER * unit)
        multiplier = max(-most, min(most, multiplier))
        if state.low[row] < state.high[row] and state.is_slack(row):
            multiplier = 0
        bound.rounded[row] = multiplier
        if multiplier > 0:
            total += multiplier * max(0, min(state.low[row], state.reach[row] + 1))
        else:
            total += multiplier * max(-1, min(state.high[row], state.reach[row]))
    return total


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _weigh_cells(bound: Bound, state: Domains) -> cython.longlong:
    """The most that the open positions can weigh. Sets `cell_weight`."""
    rounded: cython.p_longlong = bound.rounded
    weighted: cython.bint = state.weighted
    column_rows: cython.p_int = state.column_rows
    total: cython.longlong = 0
    group: cython.Py_ssize_t
    cell: cython.Py_ssize_t
    entry: cython.Py_ssize_t
    for group in range(state.groups):
        if not state.remaining[group]:
            continue
        top: cython.longlong = -(2**62)
        for cell in range(state.group_start[group], state.group_start[group + 1]):
            if state.live[cell]:
                weight: cython.longlong = 0
                for entry in range(state.column_start[cell], state.column_start[cell + 1]):
                    coefficient: cython.int = state.column_coefficients[entry] if weighted else 1
                    weight += coefficient * rounded[column_rows[entry]]
                bound.cell_weight[cell] = weight
                top = max(top, weight)
        total += state.remaining[group] * top
        for cell in range(state.group_start[group], state.group_start[group + 1]):
            bound.cell_weight[cell] -= top * state.live[cell]
    return total
