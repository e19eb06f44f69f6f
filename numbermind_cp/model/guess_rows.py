"""Turn guesses into rows of cells."""

# mypy: allow-untyped-decorators

from __future__ import annotations

from array import array
from collections.abc import Callable, Sequence

import cython

if cython.compiled:
    from cython.cimports.numbermind_cp.runtime.kernel import Kernel
else:
    from ..runtime.kernel import Kernel

from ..puzzle.limits import MAX_PRESENT_TERMS
from ..runtime.errors import InputError
from ..runtime.kernel import code_points, zeros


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
    length: cython.Py_ssize_t = len(group_start) - 1
    rows: cython.Py_ssize_t = len(guesses) // length
    weighted: cython.bint = weights is not None
    # The cells take the place of the symbols, in the same array.
    row_start, row_cells = zeros("i", rows + 1), code_points(guesses)
    row_coefficients = zeros("i", len(guesses) if weighted else 0)
    first: cython.p_int = kernel.view(group_start)
    weight: cython.p_int = kernel.view(array("i", weights) if weights else group_start)
    starts: cython.p_int = kernel.view(row_start)
    cells: cython.p_int = kernel.view(row_cells)
    coefficients: cython.p_int = kernel.view(row_coefficients)
    if symbol_of is not None:
        _rank_symbols(kernel, cells, rows, length, first, kernel.view(symbol_of))
    size: cython.Py_ssize_t = 0
    row: cython.Py_ssize_t
    position: cython.Py_ssize_t
    for row in range(rows):
        if not weighted and _is_full(cells, row * length, length, first):
            # This loop vectorises, and the general one below does not.
            for position in range(length):
                cells[size + position] = first[position] + cells[row * length + position]
            size += length
        else:
            for position in range(length):
                cell: cython.int = first[position] + cells[row * length + position]
                counts: cython.int = cell < first[position + 1]
                cells[size] = cell
                if weighted:
                    coefficients[size] = weight[position]
                    counts &= weight[position] != 0
                size += counts
        starts[row + 1] = size
        kernel.spend(length)
    del row_cells[size:]
    del row_coefficients[size:]
    return row_start, row_cells, row_coefficients if weighted else None


def present_rows(
    guesses: str, length: cython.Py_ssize_t, group_start: array[int], poll: Callable[[], None]
) -> tuple[array[int], array[int], array[int]]:
    """The same three arrays, for the symbols of each guess that are present anywhere.

    Group d has a cell for each number of times, from 0, that the secret may hold symbol d. Its
    coefficient is the lesser of that number and the guess's own.
    """
    kernel: Kernel = Kernel(poll)
    rows: cython.Py_ssize_t = len(guesses) // length
    symbols: cython.int = len(group_start) - 1
    first: cython.p_int = kernel.view(group_start)
    guessed: cython.p_int = kernel.view(code_points(guesses))
    times: cython.p_int = kernel.ints(symbols + 1)
    row_start = zeros("i", rows + 1)
    most: cython.Py_ssize_t = rows * min(first[symbols] - first[0], length * length)
    if most > MAX_PRESENT_TERMS:
        raise InputError(
            "counting the symbols present anywhere, in so many long guesses, takes more terms "
            f"than the limit of {MAX_PRESENT_TERMS:,}"
        )
    row_cells = zeros("i", most)
    row_coefficients = row_cells[:]
    starts: cython.p_int = kernel.view(row_start)
    cells: cython.p_int = kernel.view(row_cells)
    coefficients: cython.p_int = kernel.view(row_coefficients)
    size: cython.Py_ssize_t = 0
    row: cython.Py_ssize_t
    at: cython.Py_ssize_t
    symbol: cython.int
    cell: cython.int
    for row in range(rows):
        for at in range(row * length, (row + 1) * length):
            times[min(guessed[at], symbols)] += 1
        for symbol in range(symbols):
            for cell in range(first[symbol] + 1, first[symbol + 1] if times[symbol] else 0):
                cells[size], coefficients[size] = cell, min(times[symbol], cell - first[symbol])
                size += 1
            times[symbol] = 0
        starts[row + 1] = size
        kernel.spend(size - starts[row] + symbols)
    del row_cells[size:], row_coefficients[size:]
    return row_start, row_cells, row_coefficients


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _is_full(
    guessed: cython.p_int, start: cython.Py_ssize_t, length: cython.Py_ssize_t, first: cython.p_int
) -> cython.bint:
    """Whether each symbol of the guess at `start` has a cell."""
    missing: cython.int = 0
    position: cython.Py_ssize_t
    for position in range(length):
        missing |= first[position] + guessed[start + position] >= first[position + 1]
    return not missing


@cython.cfunc
@cython.exceptval(-1, check=False)
def _rank_symbols(
    kernel: Kernel,
    guessed: cython.p_int,
    rows: cython.Py_ssize_t,
    length: cython.Py_ssize_t,
    first: cython.p_int,
    symbol_of: cython.p_int,
) -> cython.int:
    """Replace each symbol by its place among its position's options, or else by their number."""
    beyond: cython.int = 0
    position: cython.Py_ssize_t
    cell: cython.int
    row: cython.Py_ssize_t
    for cell in range(first[length]):
        beyond = max(beyond, symbol_of[cell] + 1)
    from_end: cython.p_int = kernel.ints(beyond + 1)
    for position in range(length):
        options: cython.int = first[position + 1] - first[position]
        for cell in range(first[position], first[position + 1]):
            from_end[symbol_of[cell]] = first[position + 1] - cell
        for row in range(rows):
            at: cython.Py_ssize_t = row * length + position
            guessed[at] = options - from_end[min(guessed[at], beyond)]
        for cell in range(first[position], first[position + 1]):
            from_end[symbol_of[cell]] = 0
        kernel.spend(2 * rows + 10)
    return 0
