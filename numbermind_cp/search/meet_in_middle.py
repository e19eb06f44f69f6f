"""Refute a whole subtree at once, by meeting in the middle.

Start from the heaviest live cell of each position. A solution *flips* some positions to lighter
cells, and by the weighted bound its flips cost no more than the slack in all.

Give each equation a factor modulo 2^32, and each cell the sum of its rows' factors as a hash. The
hashes of a solution's flips then add up to a known value. Deal the flips into two halves, list the
sets that each half can afford, and look for a pair that adds up. If there is none, the node has no
solution. A pair proves nothing, and the search goes on as usual.

That holds for any factors. Good ones give the cheapest flips a hash of 0, so that these need not
be listed: elimination can do so for nearly as many flips as there are equations.
"""

# mypy: allow-untyped-decorators, no-warn-return-any

import cython

if cython.compiled:
    from cython.cimports.numbermind_cp.model.bound import Bound
    from cython.cimports.numbermind_cp.model.domains import Domains
else:
    from ..model.bound import Bound
    from ..model.domains import Domains

# Elimination is cubic in the rows.
MOST_ROWS = cython.declare(cython.int, 128)
# The equations that are not spent on elimination are what tells sets of flips apart.
SPARE = cython.declare(cython.int, 4)
# The largest foreseen list of one half that is quicker than branching, and the room for it.
MOST_SETS = cython.declare(cython.int, 6000)
ROOM = cython.declare(cython.int, 2**14)
# Costs are rounded to this many steps of the slack, for sorting and for foreseeing.
STEPS = cython.declare(cython.int, 31)
# Where solutions abound, attempts fail. Each failure doubles the rest, up to 2^this nodes.
MOST_FAILURES = cython.declare(cython.int, 10)
# C wraps around by itself. These masks make Python's integers do the same.
LOW = cython.declare(cython.ulonglong, 0xFFFF_FFFF)
ALL = cython.declare(cython.ulonglong, 0xFFFF_FFFF_FFFF_FFFF)
SCRAMBLE = cython.declare(cython.uint, 0x9E37_79B1)


@cython.cclass
class MeetInMiddle:
    """An entry of `sums` is a set of flips: its hash in the high 32 bits, its cost in the low."""

    def __init__(self, bound: Bound) -> None:
        state: Domains = bound.state
        self.bound, self.state = bound, state
        self.flips = self.unknowns = self.failures = self.resting = 0
        self.top_of = state.ints(state.groups)
        self.unsorted = state.ints(state.cells)
        self.flip_cell = state.ints(state.cells)
        self.unknown_of = state.ints(state.rows)
        self.pivot_of = state.ints(state.rows)
        self.matrix = state.uints(state.rows * (state.rows + 4))
        self.factors = state.uints(state.rows + 4)
        self.sums = state.bits(2 * ROOM)
        self.sieve = state.bits(ROOM // 4)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def refutes(self) -> cython.int:
        """1 if it is proved that the present node has no solution."""
        if self.resting:
            self.resting -= 1
            return 0
        self.slack = self.bound.weigh()
        self.state.spend(self.state.entries // 2 + 4 * self.state.cells + 500)
        if self.slack < 0:
            return 1
        if self.slack >= 2**30 or not _list_flips(self, self.state):
            return 0
        pivots: cython.int = max(0, min(self.flips, _list_unknowns(self, self.state) - SPARE))
        if _foreseen_sets(self, pivots) > MOST_SETS:
            return 0
        _eliminate(self, self.state, pivots)
        if _no_pair(self, self.state):
            self.failures = 0
            return 1
        self.resting = (1 << self.failures) - 1
        self.failures = min(self.failures + 1, MOST_FAILURES)
        return 0


def suits_meeting(state: Domains) -> bool:
    return SPARE < state.rows <= MOST_ROWS


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _step_of(halves: MeetInMiddle, cell: cython.int) -> cython.int:
    return (halves.slack // 2 - STEPS * halves.bound.cell_weight[cell]) // (halves.slack + 1)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _list_flips(halves: MeetInMiddle, state: Domains) -> cython.int:
    """The affordable flips, about cheapest first. 0 if a merged group could flip twice."""
    shortfall: cython.p_longlong = halves.bound.cell_weight
    before = cython.declare(cython.int[34])
    group: cython.int
    cell: cython.int
    index: cython.int
    for index in range(STEPS + 2):
        before[index] = 0
    halves.flips = 0
    for group in range(state.groups):
        halves.top_of[group] = -1
        if state.remaining[group] > 1:
            return 0
        if not state.remaining[group]:
            continue
        for cell in range(state.group_start[group], state.group_start[group + 1]):
            if not state.live[cell] or shortfall[cell] + halves.slack < 0:
                continue
            if shortfall[cell] == 0 and halves.top_of[group] < 0:
                halves.top_of[group] = cell
            else:
                halves.unsorted[halves.flips] = cell
                halves.flips += 1
                before[_step_of(halves, cell) + 1] += 1
    for index in range(STEPS):
        before[index + 1] += before[index]
    for index in range(halves.flips):
        step: cython.int = _step_of(halves, halves.unsorted[index])
        halves.flip_cell[before[step]] = halves.unsorted[index]
        before[step] += 1
    return 1


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _list_unknowns(halves: MeetInMiddle, state: Domains) -> cython.int:
    """Number the open equations. Every other row gets the next number, whose factor is 0."""
    row: cython.int
    halves.unknowns = 0
    for row in range(state.rows):
        halves.unknown_of[row] = -1
        if state.reach[row] and state.low[row] == state.high[row]:
            halves.unknown_of[row] = halves.unknowns
            halves.unknowns += 1
    for row in range(state.rows):
        if halves.unknown_of[row] < 0:
            halves.unknown_of[row] = halves.unknowns
    return halves.unknowns


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _foreseen_sets(halves: MeetInMiddle, pivots: cython.int) -> cython.float:
    """How many sets the dearer half can afford, by a knapsack count on rounded costs."""
    ways = cython.declare(cython.float[32])
    step: cython.int
    index: cython.int = pivots + 1
    for step in range(STEPS + 1):
        ways[step] = 1
    while index < halves.flips and ways[STEPS] <= MOST_SETS:
        cost: cython.int = _step_of(halves, halves.flip_cell[index])
        for step in range(STEPS, cost - 1, -1):
            ways[step] += ways[step - cost]
        index += 2
    return ways[STEPS]


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _eliminate(halves: MeetInMiddle, state: Domains, pivots: cython.int) -> cython.int:
    """Find factors under which the first flips change no hash. Only odd numbers can divide."""
    matrix: cython.p_uint = halves.matrix
    factors: cython.p_uint = halves.factors
    width: cython.Py_ssize_t = (halves.unknowns + 4) & ~3
    line: cython.Py_ssize_t
    below: cython.Py_ssize_t
    column: cython.Py_ssize_t
    for column in range(pivots * width):
        matrix[column] = 0
    for line in range(pivots):
        cell: cython.int = halves.flip_cell[line]
        _add_column(halves, state, line * width, cell, 1)
        _add_column(halves, state, line * width, halves.top_of[state.group_of[cell]], LOW)
        matrix[line * width + halves.unknowns] = 0
    for line in range(pivots):
        pivot: cython.int = _normalise(matrix, line * width, width)
        halves.pivot_of[line] = pivot
        for below in range(line + 1, pivots if pivot >= 0 else 0):
            _subtract(matrix, below * width, line * width, pivot, width)
    seed: cython.uint = 1
    for column in range(width):
        seed = ((seed ^ seed >> 15) * SCRAMBLE + 1) & LOW
        factors[column] = seed * (column < halves.unknowns)
    for line in range(pivots - 1, -1, -1):
        total: cython.uint = 0
        for column in range(width):
            total = (total + matrix[line * width + column] * factors[column]) & LOW
        if halves.pivot_of[line] >= 0:
            factors[halves.pivot_of[line]] = (factors[halves.pivot_of[line]] - total) & LOW
    return state.spend(pivots * pivots * width // 6 + state.entries)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _add_column(
    halves: MeetInMiddle,
    state: Domains,
    start: cython.Py_ssize_t,
    cell: cython.int,
    times: cython.uint,
) -> cython.void:
    entry: cython.Py_ssize_t
    for entry in range(state.column_start[cell], state.column_start[cell + 1]):
        at: cython.Py_ssize_t = start + halves.unknown_of[state.column_rows[entry]]
        halves.matrix[at] = (halves.matrix[at] + times) & LOW


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _normalise(
    matrix: cython.p_uint, start: cython.Py_ssize_t, width: cython.Py_ssize_t
) -> cython.int:
    """Scale a line so that it has a 1, and say where; -1 if it is all zeros."""
    column: cython.Py_ssize_t
    present: cython.uint = 0
    for column in range(width & ~3):
        present |= matrix[start + column]
    if not present:
        return -1
    twos: cython.int = 0
    while not present >> twos & 1:
        twos += 1
    pivot: cython.int = 0
    while not matrix[start + pivot] >> twos & 1:
        pivot += 1
    odd: cython.uint = matrix[start + pivot] >> twos
    # Each of Newton's steps doubles the bits of the inverse that are right, from 3.
    inverse: cython.uint = odd
    for _ in range(4):
        inverse = inverse * (2 - odd * inverse) & LOW
    for column in range(width & ~3):
        matrix[start + column] = (matrix[start + column] >> twos) * inverse & LOW
    return pivot


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _subtract(
    matrix: cython.p_uint,
    start: cython.Py_ssize_t,
    source: cython.Py_ssize_t,
    pivot: cython.Py_ssize_t,
    width: cython.Py_ssize_t,
) -> cython.void:
    times: cython.uint = matrix[start + pivot]
    column: cython.Py_ssize_t
    for column in range(width & ~3):
        matrix[start + column] = (matrix[start + column] - times * matrix[source + column]) & LOW


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _hash(halves: MeetInMiddle, state: Domains, cell: cython.int) -> cython.uint:
    total: cython.uint = 0
    entry: cython.Py_ssize_t
    for entry in range(state.column_start[cell], state.column_start[cell + 1]):
        total = (total + halves.factors[halves.unknown_of[state.column_rows[entry]]]) & LOW
    return total


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _no_pair(halves: MeetInMiddle, state: Domains) -> cython.int:
    """The second list starts at what the flips must add up to and counts down, so pairs match."""
    sums: cython.p_ulonglong = halves.sums
    sizes = cython.declare(cython.Py_ssize_t[2])
    index: cython.Py_ssize_t
    needed: cython.uint = 0
    for index in range(state.rows):
        needed = (needed + halves.factors[halves.unknown_of[index]] * state.low[index]) & LOW
    for index in range(state.groups):
        if halves.top_of[index] >= 0:
            needed = (needed - _hash(halves, state, halves.top_of[index])) & LOW
    sums[0], sums[ROOM] = 0, cython.cast(cython.ulonglong, needed) << 32
    sizes[0] = sizes[1] = 1
    # Dear flips go first, while the lists that they mostly fail to extend are short.
    for index in range(halves.flips - 1, -1, -1):
        cell: cython.int = halves.flip_cell[index]
        top: cython.int = halves.top_of[state.group_of[cell]]
        change: cython.ulonglong = (_hash(halves, state, cell) - _hash(halves, state, top)) & LOW
        if change:
            half: cython.int = sizes[1] < sizes[0]
            if 2 * sizes[half] > ROOM:
                return 0
            change = (LOW + 1 - change if half else change) << 32 | -halves.bound.cell_weight[cell]
            sizes[half] = _extend(sums, half * ROOM, sizes[half], change, halves.slack)
    state.spend(5 * (sizes[0] + sizes[1]) + state.entries)
    salt: cython.uint = 1
    for _ in range(3):
        salt = salt * SCRAMBLE & LOW
        sizes[1] = _sift(halves, ROOM, sizes[1], 0, sizes[0], salt)
        salt = salt * SCRAMBLE & LOW
        sizes[0] = _sift(halves, 0, sizes[0], ROOM, sizes[1], salt)
    if sizes[0] * sizes[1] > ROOM:
        return 0
    other: cython.Py_ssize_t
    for index in range(sizes[0]):
        for other in range(ROOM, ROOM + sizes[1]):
            cost: cython.longlong = (sums[index] & LOW) + (sums[other] & LOW)
            if sums[index] >> 32 == sums[other] >> 32 and cost <= halves.slack:
                return 0
    return 1


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _extend(
    sums: cython.p_ulonglong,
    start: cython.Py_ssize_t,
    size: cython.Py_ssize_t,
    flip: cython.ulonglong,
    slack: cython.uint,
) -> cython.Py_ssize_t:
    """Append each set that can afford the flip, with it. Returns the new size."""
    end: cython.Py_ssize_t = start + size
    index: cython.Py_ssize_t
    for index in range(start, start + size):
        extended: cython.ulonglong = (sums[index] + flip) & ALL
        sums[end] = extended
        end += extended & LOW <= slack
    return end - start


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _sift(
    halves: MeetInMiddle,
    start: cython.Py_ssize_t,
    size: cython.Py_ssize_t,
    other_start: cython.Py_ssize_t,
    other_size: cython.Py_ssize_t,
    salt: cython.uint,
) -> cython.Py_ssize_t:
    """Drop most sets whose hash is not in the other list, by a bitmap. Returns the new size."""
    sums: cython.p_ulonglong = halves.sums
    sieve: cython.p_ulonglong = halves.sieve
    one: cython.ulonglong = 1
    shift: cython.int = 26
    while 1 << 32 - shift < 16 * other_size:
        shift -= 1
    index: cython.Py_ssize_t
    bit: cython.uint
    for index in range(1 << 26 - shift):
        sieve[index] = 0
    for index in range(other_start, other_start + other_size):
        bit = (cython.cast(cython.uint, sums[index] >> 32) * salt & LOW) >> shift
        sieve[bit >> 6] |= one << (bit & 63)
    end: cython.Py_ssize_t = start
    for index in range(start, start + size):
        entry: cython.ulonglong = sums[index]
        bit = (cython.cast(cython.uint, entry >> 32) * salt & LOW) >> shift
        sums[end] = entry
        end += sieve[bit >> 6] >> (bit & 63) & 1
    return end - start
