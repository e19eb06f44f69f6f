"""Add a node's equations up into one, modulo 2^32, in which the free flips do not appear.

Give each equation a factor, and each cell the sum of factor * coefficient as its hash. The hashes
of a solution's cells add up to that of the right-hand sides, whatever the factors are. Gaussian
elimination finds factors under which each free flip leaves the hash as it is.

A set of paid flips with the right hash may still need a free flip -1 or 3 times. So there are more
hashes: that of level j ignores only the first j free flips, so it tells how often the next is made.
"""

# mypy: allow-untyped-decorators, no-warn-return-any

import cython

if cython.compiled:
    from cython.cimports.numbermind_cp.model.domains import Domains
    from cython.cimports.numbermind_cp.search.flips import Flips
else:
    from ..model.domains import Domains
    from .flips import Flips

# C wraps around by itself. This mask makes Python's integers do the same.
LOW = cython.declare(cython.uint, 0xFFFF_FFFF)
SCRAMBLE = cython.declare(cython.uint, 0x9E37_79B1)
# Free flips that the equations cannot tell apart are tried both ways, for at most so many steps.
PATIENCE = cython.declare(cython.int, 400)


@cython.cclass
class RowHash:
    """The hashes `of_flip` of a solution add up to `target`.

    `change` is what each flip adds to the rows, and `missing` is what the rows lack. Of the
    `unhashed` flips, `dependent` are sums of earlier ones. Elimination halved `halvings` lines.
    """

    def __init__(self, state: Domains) -> None:
        self.width = (state.rows + 3) & ~3
        self.of_flip = state.uints(state.cells)
        self.unhashed_cell = state.ints(state.cells)
        self.incidence = state.uints(state.cells * self.width)
        self.change = state.uints(state.cells * self.width)
        self.is_equation = state.uints(self.width)
        self.missing = state.uints(self.width)
        self.matrix = state.uints(state.rows * self.width)
        self.pivot_of = state.ints(state.rows)
        self.factors = state.uints((state.rows + 1) * self.width)
        row: cython.int
        entry: cython.int
        for row in range(state.rows):
            for entry in range(state.row_start[row], state.row_start[row + 1]):
                self.incidence[state.row_cells[entry] * self.width + row] = (
                    state.row_coefficients[entry] if state.weighted else 1
                )

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def choose(self, flips: Flips, state: Domains) -> cython.int:
        """Hash the affordable flips; other cells get 0. At most one flip for each row is free."""
        width: cython.Py_ssize_t = self.width
        index: cython.int
        below: cython.int
        _gather(self, flips, state)
        self.free = self.solved_from = flips.free
        self.halvings = self.dependent = 0
        for index in range(self.free):
            pivot: cython.int = _normalise(self, index * width)
            self.pivot_of[index] = pivot
            self.dependent += pivot < 0
            for below in range(index + 1, self.free if pivot >= 0 else 0):
                _subtract(self.matrix, below * width, index * width, pivot, width)
        _solve(self, self.free)
        self.target = _hash(self, self.free, self.missing, 0)
        for index in range(state.cells):
            self.of_flip[index] = 0
        self.unhashed = 0
        for index in range(flips.count):
            cell: cython.int = flips.cell[index]
            self.of_flip[cell] = _hash(self, self.free, self.change, cell)
            self.unhashed_cell[self.unhashed] = cell
            self.unhashed += self.of_flip[cell] == 0
        self.dependent += self.unhashed - self.free
        return state.spend((self.free * self.free // 6 + flips.count) * width + 500)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def apply(self, cell: cython.int, times: cython.int) -> cython.int:
        """Make a flip, or with -1 take it back."""
        width: cython.Py_ssize_t = self.width & ~3
        missing: cython.p_uint = self.missing
        change: cython.p_uint = self.change
        row: cython.Py_ssize_t
        for row in range(width):
            missing[row] = (missing[row] - times * change[cell * width + row]) & LOW
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def completes(self, state: Domains) -> cython.int:
        """0 proves that the unhashed flips cannot make up what is missing."""
        self.patience = PATIENCE
        return _complete(self, state, self.unhashed)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _gather(hashes: RowHash, flips: Flips, state: Domains) -> cython.void:
    """Measure the equations from the heaviest cells, and put the free flips in the matrix."""
    width: cython.Py_ssize_t = hashes.width & ~3
    incidence: cython.p_uint = hashes.incidence
    missing: cython.p_uint = hashes.missing
    change: cython.p_uint = hashes.change
    index: cython.int
    row: cython.Py_ssize_t
    top: cython.Py_ssize_t
    for row in range(state.rows):
        hashes.is_equation[row] = state.reach[row] > 0 and state.low[row] == state.high[row]
        missing[row] = state.low[row] & LOW
    for index in range(state.groups):
        copies: cython.uint = state.remaining[index]
        top = flips.top_of[index]
        for row in range(width if copies else 0):
            missing[row] = (missing[row] - copies * incidence[top * width + row]) & LOW
    for index in range(flips.count):
        cell: cython.Py_ssize_t = flips.cell[index]
        top = flips.top_of[state.group_of[cell]]
        for row in range(width):
            apart: cython.uint = incidence[cell * width + row] - incidence[top * width + row] & LOW
            change[cell * width + row] = apart * hashes.is_equation[row]
        for row in range(width if index < flips.free else 0):
            hashes.matrix[index * width + row] = change[cell * width + row]


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _complete(hashes: RowHash, state: Domains, unknown: cython.int) -> cython.int:
    """Decide the last of so many unhashed flips by the hash that ignores the others, and go on."""
    if unknown == 0 or hashes.patience == 0:
        return 1
    hashes.patience -= 1
    level: cython.int = min(unknown - 1, hashes.free)
    if level < hashes.solved_from:
        hashes.solved_from = level
        _solve(hashes, level)
    cell: cython.int = hashes.unhashed_cell[unknown - 1]
    missing: cython.uint = _hash(hashes, level, hashes.missing, 0)
    each: cython.uint = _hash(hashes, level, hashes.change, cell)
    times: cython.int
    for times in range(state.remaining[state.group_of[cell]] + 1):
        if missing == times * each & LOW:
            hashes.apply(cell, times)
            done: cython.int = _complete(hashes, state, unknown - 1)
            hashes.apply(cell, -times)
            if done:
                return 1
    return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _hash(
    hashes: RowHash, level: cython.int, lines: cython.p_uint, line: cython.Py_ssize_t
) -> cython.uint:
    width: cython.Py_ssize_t = hashes.width & ~3
    total: cython.uint = 0
    row: cython.Py_ssize_t
    for row in range(width):
        total = (total + hashes.factors[level * width + row] * lines[line * width + row]) & LOW
    return total


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _solve(hashes: RowHash, level: cython.int) -> cython.void:
    """Start from scrambled factors, and correct those of the pivots by back substitution."""
    seed: cython.uint = level + 1
    row: cython.Py_ssize_t
    line: cython.int
    for row in range(hashes.width):
        seed = ((seed ^ seed >> 15) * SCRAMBLE + 1) & LOW
        hashes.factors[level * hashes.width + row] = seed * hashes.is_equation[row]
    for line in range(level - 1, -1, -1):
        if hashes.pivot_of[line] >= 0:
            row = level * hashes.width + hashes.pivot_of[line]
            total: cython.uint = _hash(hashes, level, hashes.matrix, line)
            hashes.factors[row] = (hashes.factors[row] - total) & LOW


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _normalise(hashes: RowHash, start: cython.Py_ssize_t) -> cython.int:
    """Scale a line so that it has a 1, and say where; -1 if it is all zeros."""
    matrix: cython.p_uint = hashes.matrix
    width: cython.Py_ssize_t = hashes.width
    column: cython.Py_ssize_t
    present: cython.uint = 0
    for column in range(width & ~3):
        present |= matrix[start + column]
    if not present:
        return -1
    twos: cython.int = 0
    while not present >> twos & 1:
        twos += 1
    hashes.halvings += twos > 0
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
