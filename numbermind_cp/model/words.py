"""Filter a word list by the rows of a Model."""

from collections.abc import Callable

import cython

if cython.compiled:
    from cython.cimports.numbermind_cp.runtime.kernel import Kernel
else:
    from ..runtime.kernel import Kernel

from .model import Model


def fitting_words(model: Model, poll: Callable[[], None]) -> list[str]:
    """The words of the Model's table that satisfy every row."""
    kernel: Kernel = Kernel(poll)
    group_start: cython.p_int = kernel.view(model.group_start)
    row_start: cython.p_int = kernel.view(model.row_start)
    row_cells: cython.p_int = kernel.view(model.row_cells)
    weighted: cython.bint = model.coefficients is not None
    coefficients: cython.p_int = kernel.view(model.coefficients or model.row_cells)
    low: cython.p_int = kernel.view(model.low)
    high: cython.p_int = kernel.view(model.high)
    rows: cython.int = model.rows
    # A cell is true in the word whose number it carries, so nothing needs clearing.
    used_by: cython.p_int = kernel.ints(model.cells)
    number: cython.int = 0
    position: cython.int
    entry: cython.int
    word: str
    fitting = []
    for word in model.words or ():
        number += 1
        for position in range(len(word)):
            used_by[group_start[position] + ord(word[position])] = number
        row: cython.int = 0
        while row < rows:
            matches: cython.int = 0
            for entry in range(row_start[row], row_start[row + 1]):
                coefficient: cython.int = coefficients[entry] if weighted else 1
                matches += coefficient * (used_by[row_cells[entry]] == number)
            if matches < low[row] or matches > high[row]:
                break
            row += 1
        if row == rows:
            fitting.append(word)
        kernel.spend(row_start[row] + 4 * len(word) + 20)
    return fitting
