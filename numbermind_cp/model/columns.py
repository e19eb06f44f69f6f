"""Transpose the rows of a Model: for each cell, the rows that it lies in."""

from __future__ import annotations

from array import array
from collections.abc import Callable
from typing import NamedTuple

import cython

if cython.compiled:
    from cython.cimports.numbermind_cp.runtime.kernel import Kernel
else:
    from ..runtime.kernel import Kernel

from ..runtime.kernel import zeros
from .model import Model


class Columns(NamedTuple):
    """Cell c lies in `rows[start[c] : start[c + 1]]`, in rising order. None means all ones."""

    start: array[int]
    rows: array[int]
    coefficients: array[int] | None


def transposed(model: Model, poll: Callable[[], None]) -> Columns:
    """A counting sort of the entries by their cells."""
    kernel: Kernel = Kernel(poll)
    cells: cython.Py_ssize_t = model.cells
    rows: cython.int = model.rows
    entries: cython.Py_ssize_t = len(model.row_cells)
    weighted: cython.bint = model.coefficients is not None
    columns = Columns(
        zeros("i", cells + 2), zeros("i", entries), zeros("i", entries) if weighted else None
    )
    row_start: cython.p_int = kernel.view(model.row_start)
    row_cells: cython.p_int = kernel.view(model.row_cells)
    row_coefficients: cython.p_int = kernel.view(model.coefficients or model.row_cells)
    start: cython.p_int = kernel.view(columns.start)
    column_rows: cython.p_int = kernel.view(columns.rows)
    column_coefficients: cython.p_int = kernel.view(columns.coefficients or columns.rows)
    entry: cython.Py_ssize_t
    cell: cython.Py_ssize_t
    row: cython.int
    with cython.nogil:
        for entry in range(entries):
            start[row_cells[entry] + 2] += 1
        for cell in range(cells):
            start[cell + 2] += start[cell + 1]
        for row in range(rows):
            for entry in range(row_start[row], row_start[row + 1]):
                place: cython.int = start[row_cells[entry] + 1]
                start[row_cells[entry] + 1] = place + 1
                column_rows[place] = row
                if weighted:
                    column_coefficients[place] = row_coefficients[entry]
            kernel.spend(4 * (row_start[row + 1] - row_start[row]))
    columns.start.pop()
    return columns
