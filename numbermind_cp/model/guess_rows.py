"""Turn guesses into rows of cells."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Sequence

import cython

if cython.compiled:
    from cython.cimports.numbermind_cp.runtime.kernel import Kernel
else:
    from ..runtime.kernel import Kernel

from ..runtime.kernel import zeros


def guess_rows(
    guesses: str,
    group_start: array[int],
    symbol_of: array[int] | None,
    weights: Sequence[int] | None,
    poll: Callable[[], None],
) -> tuple[array[int], array[int], array[int] | None]:
    """Where each row starts, the rows' cells end to end, and their coefficients if weighted.

    `guesses` are codes laid end to end. A symbol that has no cell, or no weight, is left out.
    """
    kernel: Kernel = Kernel(poll)
    length: cython.int = len(group_start) - 1
    ragged: cython.bint = symbol_of is not None
    weighted: cython.bint = weights is not None
    first: cython.p_int = kernel.view(group_start)
    symbols: cython.p_int = kernel.view(symbol_of or group_start)
    weight: cython.p_int = kernel.view(array("i", weights or [1]))
    row_start, row_cells = zeros("i", len(guesses) // length + 1), zeros("i", len(guesses))
    row_coefficients = zeros("i", len(guesses) if weighted else 1)
    starts: cython.p_int = kernel.view(row_start)
    cells: cython.p_int = kernel.view(row_cells)
    coefficients: cython.p_int = kernel.view(row_coefficients)
    size: cython.int = 0
    row: cython.Py_ssize_t
    position: cython.int
    for row in range(len(guesses) // length):
        for position in range(length):
            symbol: cython.int = ord(guesses[row * length + position])
            cell: cython.int = first[position] + symbol
            end: cython.int = first[position + 1]
            if ragged:
                cell = first[position]
                while cell < end and symbols[cell] != symbol:
                    cell += 1
            if cell < end and (not weighted or weight[position]):
                cells[size] = cell
                if weighted:
                    coefficients[size] = weight[position]
                size += 1
        starts[row + 1] = size
        kernel.spend(length)
    del row_cells[size:]
    del row_coefficients[size:]
    return row_start, row_cells, row_coefficients if weighted else None
