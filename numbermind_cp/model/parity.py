"""Refute a Model by adding its equalities mod 2.

With two symbols, the scores of two full guesses add up to the distance between them, mod 2.
Gaussian elimination finds that, and also the longer sums that blanks or more symbols call for.
"""

# mypy: allow-untyped-decorators, no-warn-return-any

import cython

if cython.compiled:
    from cython.cimports.numbermind_cp.model.domains import Domains
else:
    from .domains import Domains

# These keep the pass linear. Equations past them are still checked against the ones kept.
MAX_PIVOTS = cython.declare(cython.int, 64)


def parity_holds(state: Domains) -> bool:
    """Whether the equalities have a solution mod 2, as far as the pivots kept can tell.

    An equation is a bit per live cell, and a last bit for its right-hand side. The first live
    cell of a group is substituted away, since the cells of a group add up to `remaining`.
    """
    bit_of: cython.p_int = state.ints(state.cells)
    first_bit: cython.p_int = state.ints(state.groups + 1)
    unknowns: cython.int = _number_cells(state, bit_of, first_bit)
    words: cython.Py_ssize_t = unknowns // 64 + 1
    equations: cython.p_ulonglong = state.bits((MAX_PIVOTS + 1) * words)
    pivot_bit: cython.p_int = state.ints(MAX_PIVOTS + 1)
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
        for pivot in range(pivots):
            if _has(equations, 64 * new + pivot_bit[pivot]):
                for word in range(words):
                    equations[new + word] ^= equations[pivot * words + word]
        state.spend((pivots + 2) * words + 2 * (state.row_start[row + 1] - state.row_start[row]))
        word = 0
        while word < words and not equations[new + word]:
            word += 1
        if word == words:
            continue
        lowest: cython.int = 64 * word
        while not _has(equations, 64 * new + lowest):
            lowest += 1
        if lowest == unknowns:
            return False
        if pivots < MAX_PIVOTS:
            pivot_bit[pivots] = lowest
            pivots += 1
    return True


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
        if not state.live[cell]:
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
