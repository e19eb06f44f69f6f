"""A node as seen from its heaviest cells: the flips to other cells, and what each costs.

A flip costs the weight that it loses, and a solution's flips cost at most the bound's slack in
all. The cheapest flips are *free*: meeting in the middle solves for them, and lists sets of the
others only. By Chernoff's bound those sets number at most exp(log_sets), where

    log_sets = slack + sum over open positions of log(1 + sum of exp(-cost) over paid flips)

The maximum-entropy fit minimises this sum with no flip free. Slack that it leaves for free flips
is spent on paid ones, so `sharpen` moves the multipliers until free flips cost next to nothing.
"""

# mypy: allow-untyped-decorators, no-warn-return-any

import cython

if cython.compiled:
    from cython.cimports.libc.math import exp, log, sqrt
    from cython.cimports.numbermind_cp.model.bound import Bound
    from cython.cimports.numbermind_cp.model.domains import Domains
    from cython.cimports.numbermind_cp.search.linalg import combine, dots, whiten
else:
    from math import exp, log, sqrt

    from ..model.bound import Bound
    from ..model.domains import Domains
    from .linalg import combine, dots, whiten

# Flips are sorted by their cost in so many steps of the slack.
GRADES = cython.declare(cython.int, 255)
# Added to the Hessian's diagonal, so that it is not singular.
RIDGE = cython.declare(cython.float, 0.05)
# Cells less likely than this are left out of the Hessian.
NEGLIGIBLE = cython.declare(cython.double, 0.005)
# One step changes no cost by more than this, which also keeps exp() in range.
FURTHEST = cython.declare(cython.double, 3)
ROOT_TWO_PI = cython.declare(cython.double, 2.5066)


@cython.cclass
class Flips:
    """`cell` lists the `count` affordable flips, about cheapest first. The first are `free`.

    `is_free` also holds for the heaviest cell of each open group, which is `top_of` it.
    """

    def __init__(self, bound: Bound) -> None:
        state: Domains = bound.state
        self.bound, self.state = bound, state
        self.count = 0
        self.cell = state.ints(state.cells)
        self.top_of = state.ints(state.groups)
        self.is_free = state.ints(state.cells)
        self.unsorted = state.ints(state.cells)
        self.width = (state.rows + 7) & ~7
        self.incidence = state.floats((state.cells + 8) * self.width)
        self.is_equation = state.floats(self.width)
        self.miss = state.floats(self.width)
        self.mean = state.floats(self.width)
        self.direction = state.floats(self.width)
        self.spread = state.floats((state.cells + 1) * self.width)
        self.whitener = state.floats(self.width * self.width)
        self.scratch = state.floats((2 * self.width + 16) * (self.width + 16))
        self.drift = state.floats(state.cells + 8)
        self.chance = state.doubles(state.cells)
        row: cython.int
        entry: cython.int
        for row in range(state.rows):
            for entry in range(state.row_start[row], state.row_start[row + 1]):
                self.incidence[state.row_cells[entry] * self.width + row] = bound.shrink[row] * (
                    state.row_coefficients[entry] if state.weighted else 1
                )

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def gather(self, most_free: cython.int) -> cython.int:
        """List the flips under the present multipliers; 0 if these refute the node."""
        self.slack = self.bound.weigh()
        self.state.spend(self.state.entries // 2 + 12 * self.state.cells + 500)
        if self.slack < 0:
            return 0
        _sort(self, self.state)
        self.free = min(most_free, self.count)
        index: cython.int
        for index in range(self.free):
            self.is_free[self.cell[index]] = 1
        self.log_sets = _log_sets(self, self.state)
        return 1

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def sharpen(self, state: Domains, softness: cython.double) -> cython.int:
        """One Newton step on the equations' multipliers, towards a smaller `log_sets`.

        The free cells of a group count as one, with the weight of the heaviest. That maximum is
        smoothed to `softness * log(sum of exp(weight / softness))`. Gather again afterwards.
        """
        weights: cython.p_float = self.bound.multipliers
        width: cython.Py_ssize_t = self.width
        row: cython.Py_ssize_t
        before: cython.double = _fit(self, state, softness)
        dots(self.mean, self.whitener, 0, self.miss, width, width)
        combine(self.direction, self.whitener, 0, self.mean, width, width)
        pull: cython.double = 0
        for row in range(state.rows):
            self.direction[row] *= self.is_equation[row]
            pull += self.direction[row] * state.low[row] * self.bound.shrink[row]
        step: cython.double = FURTHEST / max(FURTHEST, _aim(self, state))
        for _ in range(4):
            if _share_out(self, state, softness, step) - step * pull < before:
                for row in range(state.rows):
                    weights[row] += step * self.direction[row]
                break
            step *= 0.5
        return state.spend(40 * state.cells + 500)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=True)
    def log_solutions(self, state: Domains) -> cython.double:
        """An estimate: the node's entropy, less that of the equations' sums if normal."""
        total: cython.double = self.slack / (1.0 * self.bound.scale) + _fit(self, state, 1)
        row: cython.Py_ssize_t
        for row in range(state.rows):
            deviation: cython.double = 1 / self.whitener[row * (self.width + 1)]
            spread: cython.double = ROOT_TWO_PI * deviation / self.bound.shrink[row]
            total -= self.is_equation[row] * log(max(1, spread))
        return total


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=True)
def _fit(flips: Flips, state: Domains, softness: cython.double) -> cython.double:
    """The smoothed sum as it is now. Leaves its gradient, and its Hessian's inverse factor."""
    width: cython.Py_ssize_t = flips.width
    row: cython.Py_ssize_t
    for row in range(state.rows):
        flips.is_equation[row] = state.reach[row] > 0 and state.low[row] == state.high[row]
        flips.miss[row] = flips.is_equation[row] * state.low[row] * flips.bound.shrink[row]
        flips.direction[row] = 0
    total: cython.double = _share_out(flips, state, softness, 0)
    height: cython.Py_ssize_t = _differentiate(flips, state, softness)
    whiten(flips.whitener, 0, flips.spread, height, width, RIDGE, flips.scratch)
    state.spend((height + width) * width * width // 30 + 20 * state.cells + 1000)
    return total


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _sort(flips: Flips, state: Domains) -> cython.void:
    """Find each group's top, and put the affordable flips in order by a counting sort."""
    weight: cython.p_longlong = flips.bound.cell_weight
    grade: cython.longlong = flips.slack // GRADES + 1
    before = cython.declare(cython.int[257])
    group: cython.int
    cell: cython.int
    index: cython.int
    for index in range(GRADES + 2):
        before[index] = 0
    flips.count = 0
    for group in range(state.groups):
        flips.top_of[group] = -1
        for cell in range(state.group_start[group], state.group_start[group + 1]):
            flips.is_free[cell] = 0
            if not state.live[cell] or weight[cell] + flips.slack < 0:
                continue
            if weight[cell] == 0 and flips.top_of[group] < 0:
                flips.top_of[group] = cell
                flips.is_free[cell] = 1
            else:
                flips.unsorted[flips.count] = cell
                flips.count += 1
                before[-weight[cell] // grade + 1] += 1
    for index in range(GRADES):
        before[index + 1] += before[index]
    for index in range(flips.count):
        cell = flips.unsorted[index]
        flips.cell[before[-weight[cell] // grade]] = cell
        before[-weight[cell] // grade] += 1


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _log_sets(flips: Flips, state: Domains) -> cython.double:
    unit: cython.double = 1.0 / flips.bound.scale
    total: cython.double = flips.slack * unit
    group: cython.int
    cell: cython.int
    for group in range(state.groups):
        paid: cython.double = 0
        for cell in range(state.group_start[group], state.group_start[group + 1]):
            if state.live[cell] and not flips.is_free[cell]:
                paid += exp(flips.bound.cell_weight[cell] * unit)
        if paid > 0:
            total += state.remaining[group] * log(1 + paid)
    return total


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _share_out(
    flips: Flips, state: Domains, softness: cython.double, step: cython.double
) -> cython.double:
    """The smoothed sum over positions, a step along the drift. Leaves each cell's `chance`."""
    unit: cython.double = 1.0 / flips.bound.scale
    chance: cython.p_double = flips.chance
    total: cython.double = 0
    group: cython.int
    cell: cython.int
    for group in range(state.groups):
        if not state.remaining[group]:
            continue
        rise: cython.double = step * flips.drift[flips.top_of[group]]
        free: cython.double = 0
        paid: cython.double = 0
        for cell in range(state.group_start[group], state.group_start[group + 1]):
            if state.live[cell]:
                weight: cython.double = (
                    flips.bound.cell_weight[cell] * unit + step * flips.drift[cell] - rise
                )
                if flips.is_free[cell]:
                    chance[cell] = exp(weight / softness) if weight else 1
                    free += chance[cell]
                else:
                    chance[cell] = exp(weight)
                    paid += chance[cell]
        as_one: cython.double = exp(softness * log(free)) if free != 1 else 1
        total += state.remaining[group] * (rise + log(as_one + paid))
        for cell in range(state.group_start[group], state.group_start[group + 1]):
            if state.live[cell]:
                chance[cell] *= (as_one / free if flips.is_free[cell] else 1) / (as_one + paid)
    return total


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _differentiate(flips: Flips, state: Domains, softness: cython.double) -> cython.Py_ssize_t:
    """Leave the downhill gradient in `miss`, and in `spread` so many vectors of the Hessian.

    Their outer products add up to it. As in Welford's running variance, each cell is measured
    against the mean of those before it. Free cells come first, and weigh more among themselves.
    """
    width: cython.Py_ssize_t = flips.width & ~7
    incidence: cython.p_float = flips.incidence
    is_equation: cython.p_float = flips.is_equation
    spread: cython.p_float = flips.spread
    mean: cython.p_float = flips.mean
    height: cython.Py_ssize_t = 0
    group: cython.int
    paid: cython.int
    cell: cython.Py_ssize_t
    row: cython.Py_ssize_t
    for group in range(state.groups):
        copies: cython.float = state.remaining[group]
        before: cython.double = 0
        for paid in range(2 if copies else 0):
            for cell in range(state.group_start[group], state.group_start[group + 1]):
                chance: cython.double = flips.chance[cell]
                if not state.live[cell] or flips.is_free[cell] == paid or chance < 1e-9:
                    continue
                share: cython.float = chance / (before + chance)
                scale: cython.float = sqrt(copies * before * share / (1 if paid else softness))
                for row in range(width):
                    apart: cython.float = incidence[cell * width + row] - mean[row]
                    spread[height * width + row] = scale * apart * is_equation[row]
                    mean[row] += share * apart
                height += before * share > NEGLIGIBLE
                before += chance
        for row in range(width):
            flips.miss[row] -= copies * mean[row] * is_equation[row]
    return height


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _aim(flips: Flips, state: Domains) -> cython.double:
    """Work out how each cell's weight drifts along the direction, and the most that a cost does."""
    cell: cython.int
    dots(flips.drift, flips.incidence, 0, flips.direction, state.cells, flips.width)
    furthest: cython.double = 0
    for cell in range(state.cells):
        if state.live[cell]:
            top: cython.int = flips.top_of[state.group_of[cell]]
            furthest = max(furthest, abs(flips.drift[cell] - flips.drift[top]))
    return furthest
