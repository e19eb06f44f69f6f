"""Turn a word list into the table of a Model, and filter it by the rows."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Iterable

import cython

if cython.compiled:
    from cython.cimports.numbermind_cp.runtime.kernel import Kernel
else:
    from ..runtime.kernel import Kernel

from ..runtime.kernel import text_of, zeros
from .model import Model


def table_words(
    codes: Iterable[str],
    group_start: array[int],
    symbol_of: array[int] | None,
    counted: cython.int,
    poll: Callable[[], None],
) -> list[str]:
    """Each code as its cells, and then how often it holds each of the first `counted` symbols.

    A code is left out if a position has no cell for its symbol.
    """
    kernel: Kernel = Kernel(poll)
    length: cython.int = len(group_start) - 1
    restricted: cython.bint = symbol_of is not None
    start: cython.p_int = kernel.view(group_start)
    symbols: cython.p_int = kernel.view(symbol_of or group_start)
    points = zeros("i", length + counted)
    word: cython.p_int = kernel.view(points)
    index: cython.int
    code: str
    words = []
    for code in codes:
        for index in range(length, length + counted):
            word[index] = 0
        for index in range(length):
            symbol: cython.int = ord(code[index])
            cell: cython.int = start[index] + (0 if restricted else symbol)
            while restricted and cell < start[index + 1] and symbols[cell] != symbol:
                cell += 1
            if cell == start[index + 1]:
                break
            word[index] = cell - start[index]
            if symbol < counted:
                word[length + symbol] += 1
        else:
            words.append(text_of(points))
        kernel.spend(20 * length + 300)
    return words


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
