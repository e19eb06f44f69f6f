"""A dense copy of one node, on which the maximum-entropy chances are cheap to move about."""

# mypy: allow-untyped-decorators, no-warn-return-any

import cython

if cython.compiled:
    from cython.cimports.numbermind_cp.model.bound import Bound, decay
    from cython.cimports.numbermind_cp.model.domains import Domains
    from cython.cimports.numbermind_cp.search.linalg import combine, dots
else:
    from ..model.bound import Bound, decay
    from ..model.domains import Domains
    from .linalg import combine, dots

ABSENT = cython.declare(cython.float, -1e9)


@cython.cclass
class MaxEntropy:
    """Each open group is a lane, whose j-th live cell is at slot `j * lanes + lane`.

    Slots j of all lanes make up layer j, along which the loops vectorise.

    A cell is measured against the first of its lane: its column is its rows less that cell's, and
    `target` is what the rows need beyond the first cells. A row with room between `low` and `high`
    gets a lane too, which fills all of that room or none. Filling it a unit at a time would add
    entropy, and pull the row towards the middle of its range.

    `drift` is how each cell's `weight` changes along the direction last aimed at.
    """

    def __init__(self, bound: Bound) -> None:
        state: Domains = bound.state
        self.shrink = bound.shrink
        row: cython.int
        entry: cython.int
        group: cython.int
        loose: cython.int = 0
        deepest: cython.int = 2
        self.width = (state.rows + 7) & ~7
        self.incidence = state.floats(state.cells * self.width)
        for row in range(state.rows):
            loose += state.low[row] < state.high[row]
            for entry in range(state.row_start[row], state.row_start[row + 1]):
                coefficient: cython.int = state.row_coefficients[entry] if state.weighted else 1
                at: cython.Py_ssize_t = state.row_cells[entry] * self.width + row
                self.incidence[at] = coefficient * self.shrink[row]
        for group in range(state.groups):
            deepest = max(deepest, state.size[group])
        lanes: cython.Py_ssize_t = state.groups + loose + 4
        height: cython.Py_ssize_t = state.cells - state.groups + loose + 8
        self.columns = state.floats(height * self.width)
        self.target = state.floats(self.width)
        self.slot_of = state.ints(height)
        self.per_column = state.floats(height)
        self.cell_at = state.ints(lanes * deepest)
        self.weight = state.floats(lanes * deepest)
        self.drift = state.floats(lanes * deepest)
        self.chance = state.floats(lanes * deepest)
        self.first_column = state.ints(lanes + 1)
        self.copies = state.floats(lanes)
        self.top = state.floats(lanes)
        self.total = state.floats(lanes)
        self.per_lane = state.floats(lanes)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def gather(self, state: Domains) -> cython.int:
        """Copy the present node."""
        lanes: cython.Py_ssize_t = state.open_groups
        row: cython.Py_ssize_t
        group: cython.Py_ssize_t
        slot: cython.Py_ssize_t
        for row in range(state.rows):
            self.target[row] = min(state.high[row], state.reach[row]) * self.shrink[row]
            lanes += _room(state, row) > 0
        self.lanes = (lanes + 3) & ~3
        self.layers = 2
        for group in range(state.groups):
            self.layers = max(self.layers, state.size[group])
        for slot in range(self.lanes * self.layers):
            self.drift[slot] = 0
            self.cell_at[slot] = -1
        self.height = 0
        lane: cython.Py_ssize_t = 0
        for group in range(state.groups):
            if state.remaining[group]:
                _gather_group(self, state, group, lane)
                lane += 1
                self.first_column[lane] = self.height
        for row in range(state.rows):
            if _room(state, row) > 0 and state.is_slack(row):
                _leave_out(self, row)
            elif _room(state, row) > 0:
                _gather_room(self, state, row, lane)
                lane += 1
                self.first_column[lane] = self.height
        while lane < self.lanes:
            self.copies[lane] = 0
            lane += 1
            self.first_column[lane] = self.height
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def aim(self, direction: cython.p_float) -> cython.int:
        column: cython.Py_ssize_t
        dots(self.per_column, self.columns, 0, direction, self.height, self.width)
        for column in range(self.height):
            self.drift[self.slot_of[column]] = self.per_column[column]
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def restart(self) -> cython.int:
        """Take the direction last aimed at as the multipliers."""
        slot: cython.Py_ssize_t
        for slot in range(self.lanes * self.layers):
            self.weight[slot] = ABSENT
        for slot in range(self.lanes):
            self.weight[slot] = 0
        for slot in range(self.height):
            self.weight[self.slot_of[slot]] = 0
        return self.move(1)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def move(self, step: cython.float) -> cython.int:
        """Step along the drift, and find the chances and the `heaviest` that the lanes can be."""
        lanes: cython.Py_ssize_t = self.lanes & ~3
        weight: cython.p_float = self.weight
        drift: cython.p_float = self.drift
        chance: cython.p_float = self.chance
        top: cython.p_float = self.top
        total: cython.p_float = self.total
        lane: cython.Py_ssize_t
        layer: cython.Py_ssize_t
        for lane in range(lanes):
            top[lane] = 0
            total[lane] = 0
        for layer in range(1, self.layers):
            for lane in range(lanes):
                moved: cython.float = (
                    weight[layer * lanes + lane] + step * drift[layer * lanes + lane]
                )
                weight[layer * lanes + lane] = moved
                top[lane] = max(top[lane], moved)
        for layer in range(self.layers):
            for lane in range(lanes):
                chance[layer * lanes + lane] = top[lane] - weight[layer * lanes + lane]
        decay(chance, chance, self.layers * lanes)
        for layer in range(self.layers):
            for lane in range(lanes):
                total[lane] += chance[layer * lanes + lane]
        heaviest: cython.float = 0
        one: cython.float = 1
        for lane in range(lanes):
            total[lane] = one / total[lane]
            heaviest += self.copies[lane] * top[lane]
        for layer in range(self.layers):
            for lane in range(lanes):
                chance[layer * lanes + lane] *= total[lane]
        self.heaviest = heaviest
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def measure(self) -> cython.int:
        """The drift's mean and variance, summed over positions: `slope` and `curvature`."""
        lanes: cython.Py_ssize_t = self.lanes & ~3
        mean: cython.p_float = self.per_lane
        copies: cython.p_float = self.copies
        drift: cython.p_float = self.drift
        chance: cython.p_float = self.chance
        slope: cython.float = 0
        curvature: cython.float = 0
        lane: cython.Py_ssize_t
        layer: cython.Py_ssize_t
        for lane in range(lanes):
            mean[lane] = 0
        for layer in range(1, self.layers):
            for lane in range(lanes):
                part: cython.float = chance[layer * lanes + lane] * drift[layer * lanes + lane]
                mean[lane] += part
                curvature += copies[lane] * part * drift[layer * lanes + lane]
        for lane in range(lanes):
            slope += copies[lane] * mean[lane]
            curvature -= copies[lane] * mean[lane] * mean[lane]
        self.slope = slope
        self.curvature = max(curvature, 0)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def miss(self, out: cython.p_float) -> cython.int:
        """How far each row's expected count falls short of its target."""
        index: cython.Py_ssize_t
        lane: cython.Py_ssize_t
        for index in range(self.height):
            self.per_column[index] = -self.chance[self.slot_of[index]]
        for lane in range(self.lanes):
            if self.copies[lane] > 1:
                for index in range(self.first_column[lane], self.first_column[lane + 1]):
                    self.per_column[index] *= self.copies[lane]
        for index in range(8):
            self.per_column[self.height + index] = 0
        for index in range(self.width & ~7):
            out[index] = self.target[index]
        combine(out, self.columns, 0, self.per_column, self.height, self.width)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def widest_gap(self) -> cython.float:
        """The most that a live cell lies below the heaviest of its lane."""
        lanes: cython.Py_ssize_t = self.lanes & ~3
        widest: cython.float = 0
        lane: cython.Py_ssize_t
        layer: cython.Py_ssize_t
        for layer in range(self.layers):
            for lane in range(lanes):
                gap: cython.float = self.top[lane] - self.weight[layer * lanes + lane]
                widest = max(widest, gap * (self.cell_at[layer * lanes + lane] >= 0))
        return widest


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _room(state: Domains, row: cython.Py_ssize_t) -> cython.int:
    return min(state.high[row], state.reach[row]) - max(state.low[row], 0)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _gather_group(
    node: MaxEntropy, state: Domains, group: cython.Py_ssize_t, lane: cython.Py_ssize_t
) -> cython.void:
    width: cython.Py_ssize_t = node.width & ~7
    incidence: cython.p_float = node.incidence
    columns: cython.p_float = node.columns
    target: cython.p_float = node.target
    copies: cython.float = state.remaining[group]
    first: cython.Py_ssize_t = state.group_start[group]
    slot: cython.Py_ssize_t = lane
    cell: cython.Py_ssize_t
    row: cython.Py_ssize_t
    while not state.live[first]:
        first += 1
    node.copies[lane] = copies
    node.cell_at[lane] = first
    for row in range(width):
        target[row] -= copies * incidence[first * width + row]
    for cell in range(first + 1, state.group_start[group + 1]):
        if state.live[cell]:
            start: cython.Py_ssize_t = node.height * width
            for row in range(width):
                columns[start + row] = (
                    incidence[cell * width + row] - incidence[first * width + row]
                )
            slot += node.lanes
            node.cell_at[slot] = cell
            node.slot_of[node.height] = slot
            node.height += 1


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _gather_room(
    node: MaxEntropy, state: Domains, row: cython.Py_ssize_t, lane: cython.Py_ssize_t
) -> cython.void:
    other: cython.Py_ssize_t
    for other in range(node.width):
        node.columns[node.height * node.width + other] = 0
    node.columns[node.height * node.width + row] = _room(state, row) * node.shrink[row]
    node.copies[lane] = 1
    node.slot_of[node.height] = node.lanes + lane
    node.height += 1


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _leave_out(node: MaxEntropy, row: cython.Py_ssize_t) -> cython.void:
    """A row that can no longer be broken would only disturb the fit."""
    column: cython.Py_ssize_t
    node.target[row] = 0
    for column in range(node.height):
        node.columns[column * node.width + row] = 0
