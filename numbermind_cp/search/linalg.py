"""Small dense linear algebra, shaped so that a C compiler keeps it in vector registers.

Matrices are row-major, and start at offset `at` of their buffer. Widths and heights are
multiples of 8, except where a function says otherwise. BLAS would cost an import that is longer
than most solves, and more per call than these take.
"""

# mypy: allow-untyped-decorators, no-warn-return-any

import cython

if cython.compiled:
    from cython.cimports.libc.math import sqrt
else:
    from math import sqrt


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def dots(
    out: cython.p_float,
    matrix: cython.p_float,
    at: cython.Py_ssize_t,
    vector: cython.p_float,
    height: cython.Py_ssize_t,
    width: cython.Py_ssize_t,
) -> cython.void:
    """out = matrix @ vector"""
    sums = cython.declare(cython.float[8])
    top: cython.Py_ssize_t
    row: cython.Py_ssize_t
    column: cython.Py_ssize_t
    for top in range(0, height, 8):
        for row in range(8):
            sums[row] = 0
        for column in range(width & ~7):
            for row in range(8):
                sums[row] += matrix[at + (top + row) * width + column] * vector[column]
        for row in range(8):
            out[top + row] = sums[row]


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def combine(
    out: cython.p_float,
    matrix: cython.p_float,
    at: cython.Py_ssize_t,
    factors: cython.p_float,
    height: cython.Py_ssize_t,
    width: cython.Py_ssize_t,
) -> cython.void:
    """out += factors @ matrix"""
    held = cython.declare(cython.float[8])
    top: cython.Py_ssize_t
    row: cython.Py_ssize_t
    column: cython.Py_ssize_t
    for top in range(0, height, 8):
        for row in range(8):
            held[row] = factors[top + row]
        for column in range(width & ~7):
            total: cython.float = out[column]
            for row in range(8):
                total += held[row] * matrix[at + (top + row) * width + column]
            out[column] = total


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def whiten(
    out: cython.p_float,
    at: cython.Py_ssize_t,
    vectors: cython.p_float,
    height: cython.Py_ssize_t,
    width: cython.Py_ssize_t,
    ridge: cython.float,
    scratch: cython.p_float,
) -> cython.void:
    """out = inverse(L), where L L' = vectors' vectors + ridge; any height will do.

    This is Cholesky's elimination on [L L' | I], eight rows at a time, which leaves [L' | out].
    `scratch` holds (2 width + 16) (width + 16) floats. Only the lower blocks of `out` are written.
    """
    stride: cython.Py_ssize_t = 2 * width
    panel: cython.Py_ssize_t = width * stride
    pivot: cython.Py_ssize_t = panel + 8 * (width + 8)
    top: cython.Py_ssize_t
    left: cython.Py_ssize_t
    index: cython.Py_ssize_t
    for top in range(0, width, 8):
        # The panel is a run of 8x8 tiles, from the diagonal of L L' to that of I.
        for index in range(8 * (width + 8)):
            scratch[panel + index] = 0
        for index in range(8):
            scratch[panel + 9 * index] = ridge
            scratch[panel + 8 * width + 9 * index] = 1
        for left in range(top, width + top, 8):
            tile: cython.Py_ssize_t = panel + 8 * (left - top)
            first: cython.Py_ssize_t = max(0, left - width)
            if left < width:
                _add_tile(scratch, tile, 1, vectors, top, 1, width, vectors, left, width, height)
            above: cython.Py_ssize_t = first * stride
            _add_tile(
                scratch,
                tile,
                -1,
                scratch,
                above + top,
                1,
                stride,
                scratch,
                above + left,
                stride,
                top - first,
            )
        _whiten_tile(scratch, panel, pivot, ridge)
        for left in range(top + 8, width + top + 8, 8):
            for index in range(64):
                scratch[panel + index] = 0
            _add_tile(
                scratch, panel, 1, scratch, pivot, 8, 1, scratch, panel + 8 * (left - top), 8, 8
            )
            _store_tile(scratch, top * stride + left, stride, scratch, panel)
            if left >= width:
                _store_tile(out, at + top * width + left - width, width, scratch, panel)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def squared_lengths(
    out: cython.p_float,
    vectors: cython.p_float,
    height: cython.Py_ssize_t,
    width: cython.Py_ssize_t,
    whitener: cython.p_float,
    at: cython.Py_ssize_t,
    scratch: cython.p_float,
) -> cython.void:
    """out[i] = |whitener @ vectors[i]|^2, for a lower triangular whitener."""
    sums = cython.declare(cython.float[8])
    tile: cython.Py_ssize_t = 8 * width
    first: cython.Py_ssize_t
    top: cython.Py_ssize_t
    index: cython.Py_ssize_t
    lane: cython.Py_ssize_t
    for first in range(0, height, 8):
        for index in range(width & ~7):
            for lane in range(8):
                scratch[8 * index + lane] = vectors[(first + lane) * width + index]
        for index in range(64):
            scratch[tile + index] = 0
        for lane in range(8):
            sums[lane] = 0
        for top in range(0, width, 8):
            _add_tile(
                scratch, tile, 1, whitener, at + top * width, width, 1, scratch, 0, 8, top + 8
            )
            for index in range(8):
                for lane in range(8):
                    sums[lane] += (
                        scratch[tile + 8 * index + lane] * scratch[tile + 8 * index + lane]
                    )
                    scratch[tile + 8 * index + lane] = 0
        for lane in range(8):
            out[first + lane] = sums[lane]


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _add_tile(
    out: cython.p_float,
    out_at: cython.Py_ssize_t,
    sign: cython.float,
    left: cython.p_float,
    left_at: cython.Py_ssize_t,
    left_across: cython.Py_ssize_t,
    left_along: cython.Py_ssize_t,
    right: cython.p_float,
    right_at: cython.Py_ssize_t,
    right_along: cython.Py_ssize_t,
    terms: cython.Py_ssize_t,
) -> cython.void:
    """Add sign * (8 x terms) @ (terms x 8) to a packed 8x8 tile, stepping by the strides."""
    sums = cython.declare(cython.float[64])
    term: cython.Py_ssize_t
    column: cython.Py_ssize_t
    for column in range(64):
        sums[column] = 0
    for term in range(terms):
        first: cython.Py_ssize_t = left_at + term * left_along
        # The rows are spelled out, so that it is the loop over columns that gets vectorised.
        for column in range(8):
            value: cython.float = right[right_at + term * right_along + column]
            sums[column] += value * left[first]
            sums[8 + column] += value * left[first + left_across]
            sums[16 + column] += value * left[first + 2 * left_across]
            sums[24 + column] += value * left[first + 3 * left_across]
            sums[32 + column] += value * left[first + 4 * left_across]
            sums[40 + column] += value * left[first + 5 * left_across]
            sums[48 + column] += value * left[first + 6 * left_across]
            sums[56 + column] += value * left[first + 7 * left_across]
    for column in range(64):
        out[out_at + column] += sign * sums[column]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _store_tile(
    out: cython.p_float,
    at: cython.Py_ssize_t,
    stride: cython.Py_ssize_t,
    tiles: cython.p_float,
    tile: cython.Py_ssize_t,
) -> cython.void:
    held = cython.declare(cython.float[8])
    row: cython.Py_ssize_t
    column: cython.Py_ssize_t
    for row in range(8):
        for column in range(8):
            held[column] = tiles[tile + 8 * row + column]
        for column in range(8):
            out[at + row * stride + column] = held[column]


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _whiten_tile(
    tiles: cython.p_float, tile: cython.Py_ssize_t, out: cython.Py_ssize_t, ridge: cython.float
) -> cython.void:
    """The same elimination within one tile. No pivot is below the ridge, but for rounding."""
    both = cython.declare(cython.float[128])
    held = cython.declare(cython.float[16])
    pivot: cython.Py_ssize_t
    row: cython.Py_ssize_t
    column: cython.Py_ssize_t
    for row in range(8):
        for column in range(8):
            both[16 * row + column] = tiles[tile + 8 * row + column]
            both[16 * row + 8 + column] = 0
        both[17 * row + 8] = 1
    for pivot in range(8):
        diagonal: cython.float = both[17 * pivot] if both[17 * pivot] > ridge else ridge
        scale: cython.float = 1 / diagonal
        for column in range(16):
            held[column] = both[16 * pivot + column]
        for row in range(pivot + 1, 8):
            factor: cython.float = held[row] * scale
            for column in range(16):
                both[16 * row + column] -= factor * held[column]
        scale = sqrt(scale)
        for column in range(8):
            tiles[out + 8 * pivot + column] = scale * held[8 + column]
