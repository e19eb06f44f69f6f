"""The first look at a Model: fit the multipliers of the bound by L-BFGS, straight from its rows.

Where clues are plentiful, a few passes over the entries leave one cell in each group, and nothing
else has to be built. The function minimised is the one in `bound`; the method is Liu and
Nocedal's limited-memory BFGS, with Newton steps along each line.
"""

# mypy: allow-untyped-decorators, no-warn-return-any

from __future__ import annotations

from collections.abc import Callable

import cython

if cython.compiled:
    from cython.cimports.libc.math import exp
    from cython.cimports.numbermind_cp.model.bound import decay
    from cython.cimports.numbermind_cp.runtime.kernel import Kernel
else:
    from math import exp

    from ..runtime.kernel import Kernel
    from .bound import decay

from ..runtime.kernel import zeros
from .model import Model

# How many past steps shape the next one, and how many steps are taken at most.
MEMORY = cython.declare(cython.int, 6)
MOST_STEPS = cython.declare(cython.int, 100)
# The fit has settled when the squared, standardised misses add up to less than this, and the
# latest step has gained as little.
SETTLED = cython.declare(cython.double, 0.4)
# A line search ends when the slope has fallen to this share, or after so many tries.
FLAT = cython.declare(cython.double, 0.5)
TRIES = cython.declare(cython.int, 4)
# No step changes a cell's weight by more than this.
LONGEST_STEP = cython.declare(cython.double, 120)
# Where rows are many, one step is first tried on this few.
SAMPLE = cython.declare(cython.int, 64)
# Dense products are taken in 16-bit integers, in which this stands for 1.
UNIT = cython.declare(cython.float, 2**14)


@cython.cclass
class RootFit(Kernel):
    """After `run`, `live` is 0 for each cell that no solution has.

    `solution` is then the only solution, if the fit left just one.
    """

    groups: cython.Py_ssize_t
    cells: cython.Py_ssize_t
    rows: cython.Py_ssize_t  # that are fitted: the first of `all_rows`
    all_rows: cython.Py_ssize_t
    group_start: cython.p_int
    copies: cython.p_int
    row_start: cython.p_int
    row_cells: cython.p_int
    coefficients: cython.p_int
    weighted: cython.bint
    low: cython.p_longlong
    high: cython.p_longlong
    reach: cython.longlong  # of all rows together
    # For each row:
    multiplier: cython.p_float
    direction: cython.p_float
    miss: cython.p_float
    target: cython.p_float  # between `low` and `high`, towards the end that the multiplier binds
    pliancy: cython.p_float  # about 1 over the variance of its sum
    steps: cython.p_float  # a ring of past steps,
    changes: cython.p_float  # and of how each changed the misses
    # For each cell:
    weight: cython.p_float
    drift: cython.p_float  # how its weight changes along the direction
    chance: cython.p_float
    gap: cython.p_float  # how far it lies below the heaviest of its group
    gain: cython.double  # about twice what the latest step took off the function
    # Where each group is a pair, a dense matrix of its second cell less its first:
    dense: cython.bint
    differences: cython.p_short
    first_sum: cython.p_float  # of a row, if every group takes its first cell
    second_chance: cython.p_short
    second_drift: cython.p_int
    slope: cython.double
    curvature: cython.double
    live = cython.declare(object, visibility="readonly")
    solution = cython.declare(object, visibility="readonly")

    def __init__(self, model: Model, poll: Callable[[], None]) -> None:
        Kernel.__init__(self, poll)
        self.groups, self.rows = len(model.copies), len(model.low)
        self.all_rows = self.rows
        self.group_start = self.view(model.group_start)
        self.cells = self.group_start[self.groups]
        self.copies = self.view(model.copies)
        self.row_start = self.view(model.row_start)
        self.row_cells = self.view(model.row_cells)
        self.weighted = model.coefficients is not None
        self.coefficients = self.view(model.coefficients or model.row_cells)
        self.low = self.longs(self.rows)
        self.high = self.longs(self.rows)
        self.multiplier = self.floats(self.rows)
        self.direction = self.floats(self.rows)
        self.miss = self.floats(self.rows)
        self.target = self.floats(self.rows)
        self.pliancy = self.floats(self.rows)
        self.steps = self.floats(MEMORY * self.rows)
        self.changes = self.floats(MEMORY * self.rows)
        self.weight = self.floats(self.cells)
        self.drift = self.floats(self.cells)
        self.chance = self.floats(self.cells)
        self.gap = self.floats(self.cells)
        self.live = zeros("i", self.cells)
        self.solution = None
        self.gain, self.dense = 0, False
        _survey_rows(self, self.view(model.low), self.view(model.high))

    def run(self) -> bool:
        """False proves that the Model has no solution."""
        group: cython.Py_ssize_t
        for group in range(self.groups):
            if self.group_start[group] == self.group_start[group + 1]:
                return False
        with cython.nogil:
            if self.rows < 3 * SAMPLE or not _sample_decides(self):
                _descend(self)
        live: cython.p_int = self.view(self.live)
        left: cython.Py_ssize_t = _prune(self, live, self.longs(self.cells))
        if left == self.groups and _rows_hold(self, live):
            self.solution = _assignment(self, live)
        return left > self.groups or self.solution is not None

    def multipliers(self) -> list[float]:
        """The fitted multiplier of each row. They carry no claim."""
        return [self.multiplier[row] for row in range(self.all_rows)]

    def likely(self, least: cython.float) -> list[int]:
        """The cells to which the fit gives at least this chance."""
        group: cython.Py_ssize_t
        cell: cython.Py_ssize_t
        cells = []
        for group in range(self.groups):
            for cell in range(self.group_start[group], self.group_start[group + 1]):
                if self.chance[cell] >= least * self.copies[group]:
                    cells.append(cell)
        return cells


@cython.cfunc
@cython.exceptval(check=False)
def _survey_rows(fit: RootFit, low: cython.p_int, high: cython.p_int) -> cython.void:
    copies: cython.longlong = 1
    row: cython.Py_ssize_t
    index: cython.Py_ssize_t
    for index in range(fit.groups):
        copies = max(copies, fit.copies[index])
    fit.reach = 1
    for row in range(fit.rows):
        reach: cython.longlong = fit.row_start[row + 1] - fit.row_start[row]
        squares: cython.longlong = reach
        if fit.weighted:
            reach = squares = 0
            for index in range(fit.row_start[row], fit.row_start[row + 1]):
                coefficient: cython.longlong = fit.coefficients[index]
                reach += coefficient
                squares += coefficient * coefficient
        reach *= copies
        fit.low[row] = max(0, min(low[row], reach + 1))
        fit.high[row] = max(fit.low[row] - 1, min(high[row], reach))
        room: cython.double = fit.high[row] - fit.low[row]
        fit.pliancy[row] = 4 / (1.0 * copies * squares + room * room + 1)
        fit.reach += reach + 1


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _sample_decides(fit: RootFit) -> cython.int:
    """A few sheets of a large class often vote for the key. If not, go back to the start."""
    row: cython.Py_ssize_t
    cell: cython.Py_ssize_t
    fit.rows = SAMPLE
    _move(fit, 0)
    # Rows that score about as they would by chance have too little to say.
    if _find_misses(fit, 0) > 4 * SAMPLE:
        _choose_direction(fit, 0)
        _find_drift(fit)
        if _line_search(fit, 0) == 0:
            return 1
    for row in range(SAMPLE):
        fit.multiplier[row] = 0
    for cell in range(fit.cells):
        fit.weight[cell] = 0
    fit.rows, fit.gain = fit.all_rows, 0
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _descend(fit: RootFit) -> cython.int:
    """Step until the multipliers decide the Model, settle, or have had their turn."""
    most: cython.int = MOST_STEPS
    taken: cython.int = 0
    if _suits_dense(fit):
        with cython.gil:
            _make_dense(fit)
    _move(fit, 0)
    while taken < most:
        if _find_misses(fit, taken) < SETTLED and fit.gain < SETTLED:
            break
        _choose_direction(fit, taken)
        _find_drift(fit)
        rivals: cython.Py_ssize_t = _line_search(fit, taken)
        taken += 1
        if rivals <= 0:
            break
        # Once most cells are ruled out, a fit on the others alone will soon be cheaper.
        if 4 * rivals < fit.cells - fit.groups:
            most = min(most, 2 * taken + 2)
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _suits_dense(fit: RootFit) -> cython.bint:
    """Dense products vectorise, and are several times as fast for each entry."""
    group: cython.Py_ssize_t
    for group in range(fit.groups):
        if fit.group_start[group + 1] != 2 * group + 2 or fit.copies[group] != 1:
            return False
    entries: cython.longlong = fit.row_start[fit.rows]
    return not fit.weighted and 2 * entries > fit.rows * fit.groups


@cython.cfunc
def _shorts(kernel: Kernel, size: cython.Py_ssize_t) -> cython.p_short:
    if cython.compiled:
        return cython.cast(cython.p_short, kernel.allocate(2 * size))
    else:
        return zeros("h", size)


@cython.cfunc
@cython.exceptval(-1, check=False)
def _make_dense(fit: RootFit) -> cython.int:
    fit.differences = _shorts(fit, fit.rows * fit.groups)
    fit.first_sum = fit.floats(fit.rows)
    fit.second_chance = _shorts(fit, fit.groups)
    fit.second_drift = fit.ints(fit.groups)
    differences: cython.p_short = fit.differences
    row_cells: cython.p_int = fit.row_cells
    groups: cython.Py_ssize_t = fit.groups
    row: cython.Py_ssize_t
    entry: cython.Py_ssize_t
    for row in range(fit.rows):
        firsts: cython.int = 0
        start: cython.Py_ssize_t = fit.row_start[row]
        if _has_each_pair(fit, row):
            for entry in range(groups):
                differences[row * groups + entry] = 2 * (row_cells[start + entry] & 1) - 1
                firsts += 1 - (row_cells[start + entry] & 1)
        else:
            for entry in range(start, fit.row_start[row + 1]):
                cell: cython.int = row_cells[entry]
                differences[row * groups + (cell >> 1)] += 2 * (cell & 1) - 1
                firsts += 1 - (cell & 1)
        fit.first_sum[row] = firsts
        fit.spend(groups)
    fit.dense = True
    return 0


@cython.cfunc
@cython.exceptval(check=False)
def _has_each_pair(fit: RootFit, row: cython.Py_ssize_t) -> cython.bint:
    """Whether entry g of the row lies in group g, for every g. Loops over such a row vectorise."""
    start: cython.Py_ssize_t = fit.row_start[row]
    if fit.row_start[row + 1] - start != fit.groups:
        return False
    strays: cython.int = 0
    group: cython.int
    for group in range(cython.cast(cython.int, fit.groups)):
        strays |= fit.row_cells[start + group] >> 1 ^ group
    return not strays


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _term(fit: RootFit, entry: cython.Py_ssize_t, weighted: cython.bint) -> cython.float:
    chance: cython.float = fit.chance[fit.row_cells[entry]]
    return chance * fit.coefficients[entry] if weighted else chance


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _expected_sum(fit: RootFit, row: cython.Py_ssize_t) -> cython.float:
    weighted: cython.bint = fit.weighted
    # With two sums, an addition need not wait for the one before it.
    even: cython.float = 0
    odd: cython.float = 0
    entry: cython.Py_ssize_t
    if fit.dense:
        total: cython.int = 0
        for entry in range(fit.groups):
            total += fit.differences[row * fit.groups + entry] * fit.second_chance[entry]
        return total / UNIT + fit.first_sum[row]
    entry = fit.row_start[row]
    end: cython.Py_ssize_t = fit.row_start[row + 1]
    while entry + 4 <= end:
        even += _term(fit, entry, weighted) + _term(fit, entry + 2, weighted)
        odd += _term(fit, entry + 1, weighted) + _term(fit, entry + 3, weighted)
        entry += 4
    while entry < end:
        even += _term(fit, entry, weighted)
        entry += 1
    return even + odd


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _find_misses(fit: RootFit, taken: cython.int) -> cython.double:
    """Set how far each row's expected sum is short of its target; returns their squared size."""
    latest: cython.Py_ssize_t = (taken + MEMORY - 1) % MEMORY * fit.rows
    size: cython.double = 0
    row: cython.Py_ssize_t
    group: cython.Py_ssize_t
    for group in range(fit.groups if fit.dense else 0):
        fit.second_chance[group] = cython.cast(cython.short, UNIT * fit.chance[2 * group + 1] + 0.5)
    for row in range(fit.rows):
        miss: cython.float = fit.target[row] - _expected_sum(fit, row)
        fit.changes[latest + row] = fit.miss[row] - miss
        fit.miss[row] = miss
        size += miss * miss * fit.pliancy[row]
    fit.spend(fit.row_start[fit.rows] + 10 * fit.rows)
    return size


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _find_drift(fit: RootFit) -> cython.int:
    weighted: cython.bint = fit.weighted
    drift: cython.p_float = fit.drift
    row_cells: cython.p_int = fit.row_cells
    row: cython.Py_ssize_t
    index: cython.Py_ssize_t
    fit.spend(fit.row_start[fit.rows] + 10 * fit.rows)
    if fit.dense:
        return _find_dense_drift(fit)
    for index in range(fit.cells):
        drift[index] = 0
    for row in range(fit.rows):
        change: cython.float = fit.direction[row]
        for index in range(fit.row_start[row], fit.row_start[row + 1]):
            drift[row_cells[index]] += change * fit.coefficients[index] if weighted else change
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _find_dense_drift(fit: RootFit) -> cython.int:
    """Only the total over the first cells matters, so they get equal shares of it."""
    differences: cython.p_short = fit.differences
    second: cython.p_int = fit.second_drift
    groups: cython.Py_ssize_t = fit.groups
    first: cython.float = 0
    unit: cython.float = 1e-20
    row: cython.Py_ssize_t
    group: cython.Py_ssize_t
    for group in range(groups):
        second[group] = 0
    for row in range(fit.rows):
        unit = max(unit, abs(fit.direction[row]) / UNIT)
    for row in range(fit.rows):
        change: cython.short = cython.cast(cython.short, fit.direction[row] / unit)
        fit.direction[row] = change * unit
        first += fit.direction[row] * fit.first_sum[row]
        for group in range(groups):
            second[group] += change * differences[row * groups + group]
    for group in range(groups):
        fit.drift[2 * group] = first / groups
        fit.drift[2 * group + 1] = first / groups + second[group] * unit
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _choose_direction(fit: RootFit, taken: cython.int) -> cython.void:
    """The two-loop recursion, which applies an estimate of the inverse Hessian to the misses."""
    products = cython.declare(cython.float[16])
    shares = cython.declare(cython.float[16])
    direction: cython.p_float = fit.direction
    steps: cython.p_float = fit.steps
    changes: cython.p_float = fit.changes
    rows: cython.Py_ssize_t = fit.rows
    scale: cython.float = 1
    age: cython.int
    row: cython.Py_ssize_t
    at: cython.Py_ssize_t
    along: cython.float
    for row in range(rows):
        direction[row] = fit.miss[row]
    for age in range(min(taken, MEMORY)):
        at = (taken - 1 - age) % MEMORY * rows
        product: cython.float = 0
        size: cython.float = 0
        along = 0
        for row in range(rows):
            product += steps[at + row] * changes[at + row]
            size += changes[at + row] * changes[at + row] * fit.pliancy[row]
            along += steps[at + row] * direction[row]
        # Only rounding can make the product 0 or less. Such a step is passed over.
        products[age] = 1 / product if product > 1e-9 else 0
        shares[age] = along * products[age]
        if age == 0 and product > 1e-9:
            scale = product / (size + 1e-9)
        for row in range(rows):
            direction[row] -= shares[age] * changes[at + row]
    for row in range(rows):
        direction[row] *= scale * fit.pliancy[row]
    for age in range(min(taken, MEMORY) - 1, -1, -1):
        at = (taken - 1 - age) % MEMORY * rows
        along = 0
        for row in range(rows):
            along += changes[at + row] * direction[row]
        along = shares[age] - along * products[age]
        for row in range(rows):
            direction[row] += along * steps[at + row]


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _line_search(fit: RootFit, taken: cython.int) -> cython.Py_ssize_t:
    """Move along the direction. Returns how many cells beyond one a group seem to be left."""
    widest: cython.float = 1e-12
    index: cython.Py_ssize_t
    for index in range(fit.cells):
        widest = max(widest, abs(fit.drift[index]))
    _measure(fit)
    first_slope: cython.double = abs(fit.slope)
    low: cython.double = 0
    high: cython.double = LONGEST_STEP / widest
    distance: cython.double = 0
    rivals: cython.Py_ssize_t = 1
    for _ in range(TRIES):
        if fit.slope > 0:
            low = distance
        else:
            high = distance
        reached: cython.double = distance + fit.slope / (fit.curvature + 1e-12)
        if not low <= reached <= high:
            reached = (low + high) / 2
        rivals = _move(fit, reached - distance)
        distance = reached
        fit.spend(5 * fit.cells + 10 * fit.rows)
        if rivals <= 0:
            break
        _measure(fit)
        if abs(fit.slope) < FLAT * first_slope:
            break
    fit.gain = first_slope * distance
    for index in range(fit.rows):
        fit.steps[taken % MEMORY * fit.rows + index] = distance * fit.direction[index]
    return max(0, rivals)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _move(fit: RootFit, step: cython.float) -> cython.Py_ssize_t:
    """Take the step, and find the targets, the slack and the chances there. Counts the rivals."""
    weight: cython.p_float = fit.weight
    chance: cython.p_float = fit.chance
    gap: cython.p_float = fit.gap
    slack: cython.double = 0
    row: cython.Py_ssize_t
    group: cython.Py_ssize_t
    cell: cython.Py_ssize_t
    for row in range(fit.rows):
        multiplier: cython.float = fit.multiplier[row] + step * fit.direction[row]
        room: cython.double = fit.high[row] - fit.low[row]
        fit.multiplier[row] = multiplier
        fit.target[row] = fit.low[row]
        if room > 0:
            fit.target[row] += room / (1 + exp(max(-30.0, min(30.0, multiplier * room))))
        slack -= 1.0 * multiplier * (fit.low[row] if multiplier > 0 else fit.high[row])
    for cell in range(fit.cells):
        weight[cell] += step * fit.drift[cell]
    for group in range(fit.groups):
        top: cython.float = weight[fit.group_start[group]]
        for cell in range(fit.group_start[group] + 1, fit.group_start[group + 1]):
            top = max(top, weight[cell])
        for cell in range(fit.group_start[group], fit.group_start[group + 1]):
            gap[cell] = top - weight[cell]
        slack += 1.0 * top * fit.copies[group]
    # The margin stands for the rounding errors, so that a tie never looks like a decision.
    within: cython.float = slack + 0.01
    left: cython.int = 0
    for cell in range(fit.cells):
        left += gap[cell] <= within
    if left <= fit.groups and step != 0:
        return 0
    decay(chance, gap, fit.cells)
    for group in range(fit.groups):
        total: cython.float = 0
        for cell in range(fit.group_start[group], fit.group_start[group + 1]):
            total += chance[cell]
        total = fit.copies[group] / total
        for cell in range(fit.group_start[group], fit.group_start[group + 1]):
            chance[cell] *= total
    return left - fit.groups


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _measure(fit: RootFit) -> cython.void:
    """How fast the function falls along the direction, and how fast that slows."""
    slope: cython.double = 0
    curvature: cython.double = 0
    row: cython.Py_ssize_t
    group: cython.Py_ssize_t
    cell: cython.Py_ssize_t
    for row in range(fit.rows):
        change: cython.double = fit.direction[row]
        target: cython.double = fit.target[row]
        slope += change * target
        curvature += change * change * (target - fit.low[row]) * (fit.high[row] - target)
    for group in range(fit.groups):
        # Measured from one of the group's own cells, the squares lose less to rounding.
        origin: cython.float = fit.drift[fit.group_start[group]]
        mean: cython.float = 0
        squares: cython.float = 0
        for cell in range(fit.group_start[group] + 1, fit.group_start[group + 1]):
            part: cython.float = fit.chance[cell] * (fit.drift[cell] - origin)
            mean += part
            squares += part * (fit.drift[cell] - origin)
        slope -= mean + 1.0 * origin * fit.copies[group]
        curvature += squares - mean * mean / fit.copies[group]
    fit.slope, fit.curvature = slope, max(0.0, curvature)


@cython.cfunc
@cython.exceptval(-1, check=False)
def _prune(fit: RootFit, live: cython.p_int, weight: cython.p_longlong) -> cython.Py_ssize_t:
    """The bound in integers. Marks and counts the cells within the slack, if it is not negative."""
    weighted: cython.bint = fit.weighted
    row_cells: cython.p_int = fit.row_cells
    most: cython.longlong = 2**60 // fit.reach
    largest: cython.double = 1e-20
    slack: cython.longlong = 0
    left: cython.Py_ssize_t = 0
    row: cython.Py_ssize_t
    group: cython.Py_ssize_t
    index: cython.Py_ssize_t
    for row in range(fit.rows):
        largest = max(largest, abs(fit.multiplier[row]))
    for row in range(fit.rows):
        rounded: cython.longlong = cython.cast(
            cython.longlong, fit.multiplier[row] / largest * most
        )
        rounded = max(-most, min(most, rounded))
        slack -= rounded * (fit.low[row] if rounded > 0 else fit.high[row])
        for index in range(fit.row_start[row], fit.row_start[row + 1]):
            weight[row_cells[index]] += rounded * fit.coefficients[index] if weighted else rounded
        fit.spend(fit.row_start[row + 1] - fit.row_start[row] + 10)
    for group in range(fit.groups):
        top: cython.longlong = weight[fit.group_start[group]]
        for index in range(fit.group_start[group], fit.group_start[group + 1]):
            top = max(top, weight[index])
        for index in range(fit.group_start[group], fit.group_start[group + 1]):
            weight[index] -= top
        slack += top * fit.copies[group]
    for index in range(fit.cells):
        live[index] = weight[index] + slack >= 0
        left += live[index]
    return left


@cython.cfunc
@cython.exceptval(check=False)
def _rows_hold(fit: RootFit, live: cython.p_int) -> cython.bint:
    """With one live cell in each group, whether they solve the Model. Marks each by its copies."""
    weighted: cython.bint = fit.weighted
    row: cython.Py_ssize_t
    group: cython.Py_ssize_t
    index: cython.Py_ssize_t
    for group in range(fit.groups):
        for index in range(fit.group_start[group], fit.group_start[group + 1]):
            live[index] *= fit.copies[group]
    for row in range(fit.all_rows):
        total: cython.int = 0
        for index in range(fit.row_start[row], fit.row_start[row + 1]):
            total += live[fit.row_cells[index]] * (fit.coefficients[index] if weighted else 1)
        if not fit.low[row] <= total <= fit.high[row]:
            return False
    return True


@cython.cfunc
def _assignment(fit: RootFit, times: cython.p_int) -> tuple[int, ...]:
    cell: cython.int
    taken = []
    for cell in range(fit.cells):
        for _ in range(times[cell]):
            taken.append(cell)
    return tuple(taken)
