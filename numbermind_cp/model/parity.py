"""Refute a Model by adding its equalities mod 2.

With two symbols, the scores of two full guesses add up to the distance between them, mod 2.
Gaussian elimination finds that, and also the longer sums that blanks or more symbols call for.
"""

# mypy: allow-untyped-decorators, no-warn-return-any

from collections.abc import Callable

import cython

if cython.compiled:
    from cython.cimports.numbermind_cp.model.domains import Domains
    from cython.cimports.numbermind_cp.runtime.kernel import Kernel
else:
    from ..runtime.kernel import Kernel
    from .domains import Domains

from .model import Model


def odd_rows(state: Domains, most_pivots: cython.int = 64) -> list[int]:
    """Equalities whose sum is odd on one side and even on the other; empty if none are found.

    A limit on the pivots keeps the time linear. Later equations are still checked against those.
    """
    return _eliminate(state, most_pivots)[1]


def rank_mod_2(model: Model, poll: Callable[[], None], most_pivots: int = 64) -> int:
    """How many equalities are independent mod 2, up to the limit or the first contradiction."""
    return _eliminate(Domains(model, poll), most_pivots)[0]


def _eliminate(state: Domains, most_pivots: cython.int) -> tuple[int, list[int]]:
    """The number of pivots, and the rows that contradict each other.

    An equation is a bit for each live cell, one for its right-hand side, and then one for each
    pivot that was added to it. The first live cell of a group is substituted away, since the
    cells of a group add up to `remaining`.
    """
    kernel: Kernel = Kernel(state.poll)
    bit_of: cython.p_int = kernel.ints(state.cells)
    first_bit: cython.p_int = kernel.ints(state.groups + 1)
    unknowns: cython.int = _number_cells(state, bit_of, first_bit)
    most_pivots = min(most_pivots, state.rows, unknowns)
    words: cython.Py_ssize_t = (unknowns + 1 + most_pivots) // 64 + 1
    equations: cython.p_ulonglong = kernel.bits((most_pivots + 1) * words)
    pivot_bit: cython.p_int = kernel.ints(most_pivots + 1)
    pivot_row: cython.p_int = kernel.ints(most_pivots + 1)
    pivots: cython.int = 0
    row: cython.int
    pivot: cython.int
    word: cython.Py_ssize_t
    for row in range(state.rows):
        if state.low[row] != state.high[row] or not state.reach[row]:
            continue
        new: cython.Py_ssize_t = pivots * words
        for word in range(words):
            equations[new + word] = 0
        _write_equation(state, row, bit_of, first_bit, equations, 64 * new)
        _flip(equations, 64 * new + unknowns + 1 + pivots)
        for pivot in range(pivots):
            if _has(equations, 64 * new + pivot_bit[pivot]):
                for word in range(words):
                    equations[new + word] ^= equations[pivot * words + word]
        kernel.spend((pivots + 2) * words + 2 * (state.row_start[row + 1] - state.row_start[row]))
        word = 0
        while not equations[new + word]:
            word += 1
        lowest: cython.int = 64 * word
        while not _has(equations, 64 * new + lowest):
            lowest += 1
        pivot_bit[pivots], pivot_row[pivots] = lowest, row
        if lowest == unknowns:
            added: cython.Py_ssize_t = 64 * new + unknowns + 1
            used = [pivot for pivot in range(pivots + 1) if _has(equations, added + pivot)]
            return pivots, [pivot_row[pivot] for pivot in used]
        pivots += lowest < unknowns and pivots < most_pivots
    return pivots, []


@cython.cfunc
def _number_cells(state: Domains, bit_of: cython.p_int, first_bit: cython.p_int) -> cython.int:
    """Give each live cell a bit, except the first of its group, which gets -1."""
    bits: cython.int = 0
    group: cython.int
    cell: cython.int
    for group in range(state.groups):
        first: cython.bint = True
        for cell in range(state.group_start[group], state.group_start[group + 1]):
            if state.live[cell]:
                bit_of[cell] = -1 if first else bits
                bits += not first
                first = False
        first_bit[group + 1] = bits
    return bits


@cython.cfunc
@cython.exceptval(check=False)
def _write_equation(
    state: Domains,
    row: cython.int,
    bit_of: cython.p_int,
    first_bit: cython.p_int,
    equations: cython.p_ulonglong,
    offset: cython.Py_ssize_t,
) -> cython.void:
    right_side: cython.int = state.low[row]
    entry: cython.int
    bit: cython.int
    for entry in range(state.row_start[row], state.row_start[row + 1]):
        cell: cython.int = state.row_cells[entry]
        if not state.live[cell] or (state.weighted and not state.row_coefficients[entry] & 1):
            continue
        if bit_of[cell] >= 0:
            _flip(equations, offset + bit_of[cell])
        else:
            group: cython.int = state.group_of[cell]
            right_side += state.remaining[group]
            for bit in range(first_bit[group], first_bit[group + 1]):
                _flip(equations, offset + bit)
    if right_side & 1:
        _flip(equations, offset + first_bit[state.groups])


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _has(bits: cython.p_ulonglong, bit: cython.Py_ssize_t) -> cython.bint:
    return bits[bit >> 6] >> (bit & 63) & 1


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _flip(bits: cython.p_ulonglong, bit: cython.Py_ssize_t) -> cython.void:
    one: cython.ulonglong = 1
    bits[bit >> 6] ^= one << (bit & 63)
