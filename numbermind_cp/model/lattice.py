"""All integer solutions of linear equations, as one point plus a lattice with a short basis.

The equations are imposed one at a time. Euclid's algorithm on the basis leaves a single vector
that changes the equation's sum; that vector moves the point onto the equation, and is dropped.
The reduction of Lenstra, Lenstra and Lovász (LLL) then makes the others short again.

Floating point only chooses which whole multiple of one vector to take from another, so the
lattice is exact however short the basis turns out.
"""

# mypy: allow-untyped-decorators, no-warn-return-any

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import cython

if cython.compiled:
    from cython.cimports.libc.math import floor
    from cython.cimports.numbermind_cp.runtime.kernel import Kernel
else:
    from math import floor

    from ..runtime.kernel import Kernel

# Two neighbours are swapped if that shrinks the first one's squared height below this share.
LOVASZ = cython.declare(cython.double, 0.99)
# Entries and multiples stay below this, so that their products fit 64 bits.
LARGEST = cython.declare(cython.longlong, 2**30)


class Lattice(NamedTuple):
    """The solutions are exactly `point` plus the whole combinations of `basis`."""

    point: list[int]
    basis: list[list[int]]


def integer_solutions(
    unknowns: int, equations: Iterable[tuple[Sequence[int], int]], poll: Callable[[], None]
) -> Lattice | None:
    """Each equation is a coefficient for every unknown, and a total. None if nothing solves them.

    The point is near (1/2, ..., 1/2). Raises OverflowError if an entry would pass 2^30.
    """
    basis: _Basis = _Basis(unknowns, poll)
    for coefficients, total in equations:
        if not basis.impose(coefficients, total):
            return None
        basis.reduce()
    return Lattice(basis.vector(unknowns), [basis.vector(index) for index in range(basis.rank)])


@cython.cclass
class _Basis(Kernel):
    """The first `rank` lines of `vectors` are the basis, and line `width` is the point.

    `upright` holds each vector's part at right angles to those before it (Gram and Schmidt),
    `height` that part's squared length, and `lean[i, j]` how much of part j is in vector i.
    """

    width: cython.Py_ssize_t
    rank: cython.Py_ssize_t
    vectors: cython.p_longlong
    upright: cython.p_double
    lean: cython.p_double
    height: cython.p_double

    def __init__(self, width: cython.Py_ssize_t, poll: Callable[[], None]) -> None:
        Kernel.__init__(self, poll)
        self.width = self.rank = width
        self.vectors = self.longs((width + 1) * width)
        self.upright = self.doubles((width + 1) * width)
        self.lean = self.doubles((width + 1) * width)
        self.height = self.doubles(width + 1)
        line: cython.Py_ssize_t
        for line in range(width):
            self.vectors[line * (width + 1)] = 1

    def vector(self, line: cython.Py_ssize_t) -> list[int]:
        return [self.vectors[line * self.width + column] for column in range(self.width)]

    def impose(self, coefficients: Sequence[int], total: int) -> bool:
        """Keep the solutions that also satisfy this equation; False if there are none."""
        sums = [sum(map(int.__mul__, self.vector(i), coefficients)) for i in range(self.rank)]
        missing = total - sum(map(int.__mul__, self.vector(self.width), coefficients))
        while len(moving := [line for line, value in enumerate(sums) if value]) > 1:
            least = min(zip(map(abs, filter(None, sums)), moving, strict=True))[1]
            for line in moving:
                if line != least:
                    times = (2 * sums[line] + sums[least]) // (2 * sums[least])
                    sums[line] -= times * sums[least]
                    _subtract(self, line, least, times)
        if not moving:
            return missing == 0
        if missing % sums[moving[0]]:
            return False
        _subtract(self, self.width, moving[0], -missing // sums[moving[0]])
        self.rank -= 1
        entry: cython.Py_ssize_t
        for entry in range(moving[0] * self.width, self.rank * self.width):
            self.vectors[entry] = self.vectors[entry + self.width]
        return True

    def reduce(self) -> None:
        """Shorten the basis, and then bring the point near the centre (Babai's nearest plane)."""
        line: cython.Py_ssize_t
        _shorten(self)
        for line in range(self.rank):
            _project(self, line, 0)
        _project(self, self.width, 0.5)
        for line in range(self.rank - 1, -1, -1):
            _straighten(self, self.width, line)


@cython.cfunc
def _shorten(basis: _Basis) -> cython.int:
    """LLL. Rounding errors could make it swap for ever, so its steps are limited."""
    line: cython.Py_ssize_t
    earlier: cython.Py_ssize_t
    for line in range(basis.rank):
        _project(basis, line, 0)
    steps: cython.longlong = 100 * basis.rank * basis.rank
    line = 1
    while line < basis.rank and steps:
        steps -= 1
        for earlier in range(line - 1, -1, -1):
            _straighten(basis, line, earlier)
        lean: cython.double = basis.lean[line * basis.width + line - 1]
        swapped: cython.double = basis.height[line] + lean * lean * basis.height[line - 1]
        if swapped < LOVASZ * basis.height[line - 1]:
            _swap(basis, line, swapped)
            line = max(1, line - 1)
        else:
            line += 1
        basis.spend(5 * basis.width)
    return 0


@cython.cfunc
def _project(basis: _Basis, line: cython.Py_ssize_t, centre: cython.double) -> cython.int:
    """Work out a line's upright part and leans, as seen from (centre, ..., centre)."""
    width: cython.Py_ssize_t = basis.width
    upright: cython.p_double = basis.upright
    column: cython.Py_ssize_t
    earlier: cython.Py_ssize_t
    for column in range(width):
        upright[line * width + column] = basis.vectors[line * width + column] - centre
    for earlier in range(min(line, basis.rank)):
        lean: cython.double = _dot(basis, line, earlier) / basis.height[earlier]
        basis.lean[line * width + earlier] = lean
        for column in range(width):
            upright[line * width + column] -= lean * upright[earlier * width + column]
    basis.height[line] = max(_dot(basis, line, line), 1e-30)
    return basis.spend(line * width)


@cython.cfunc
def _dot(basis: _Basis, left: cython.Py_ssize_t, right: cython.Py_ssize_t) -> cython.double:
    width: cython.Py_ssize_t = basis.width
    total: cython.double = 0
    column: cython.Py_ssize_t
    for column in range(width):
        total += basis.upright[left * width + column] * basis.upright[right * width + column]
    return total


@cython.cfunc
def _straighten(basis: _Basis, line: cython.Py_ssize_t, earlier: cython.Py_ssize_t) -> cython.int:
    """Take off the multiple of an earlier vector that leaves a lean of about a half at most."""
    width: cython.Py_ssize_t = basis.width
    lean: cython.p_double = basis.lean
    if abs(lean[line * width + earlier]) > 0.501:
        times: cython.double = floor(lean[line * width + earlier] + 0.5)
        _subtract(basis, line, earlier, cython.cast(cython.longlong, max(-1e18, min(times, 1e18))))
        column: cython.Py_ssize_t
        for column in range(earlier):
            lean[line * width + column] -= times * lean[earlier * width + column]
        lean[line * width + earlier] -= times
    return 0


@cython.cfunc
def _subtract(
    basis: _Basis, line: cython.Py_ssize_t, other: cython.Py_ssize_t, times: cython.longlong
) -> cython.int:
    width: cython.Py_ssize_t = basis.width
    vectors: cython.p_longlong = basis.vectors
    sizes: cython.longlong = abs(times)
    column: cython.Py_ssize_t
    for column in range(width):
        vectors[line * width + column] -= times * vectors[other * width + column]
        sizes |= abs(vectors[line * width + column])
    if not 0 <= sizes < LARGEST:
        raise OverflowError("the lattice's entries are too large")
    return 0


@cython.cfunc
def _swap(basis: _Basis, line: cython.Py_ssize_t, swapped: cython.double) -> cython.int:
    """Exchange a vector with the one before it, whose place then has the height `swapped`."""
    width: cython.Py_ssize_t = basis.width
    vectors: cython.p_longlong = basis.vectors
    lean: cython.p_double = basis.lean
    at: cython.Py_ssize_t
    for at in range(line * width, (line + 1) * width):
        vectors[at], vectors[at - width] = vectors[at - width], vectors[at]
    for at in range(line * width, line * width + line - 1):
        lean[at], lean[at - width] = lean[at - width], lean[at]
    old: cython.double = lean[line * width + line - 1]
    new: cython.double = old * basis.height[line - 1] / swapped
    lean[line * width + line - 1] = new
    basis.height[line] *= basis.height[line - 1] / swapped
    basis.height[line - 1] = swapped
    later: cython.Py_ssize_t
    for later in range(line + 1, basis.rank):
        at = later * width + line
        held: cython.double = lean[at]
        lean[at] = lean[at - 1] - old * held
        lean[at - 1] = held + new * lean[at]
    return 0
