"""Turn guesses into rows of cells."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Sequence

import cython

if cython.compiled:
    from cython.cimports.numbermind_cp.kernels.base import Kernel
else:
    from .base import Kernel

from .base import zeros


def guess_rows(
    guesses: Sequence[str], alphabet: str, length: cython.int, poll: Callable[[], None]
) -> tuple[array[int], array[int]]:
    """Each guess's cells, end to end, and where each row starts. A blank leaves its cell out."""
    kernel: Kernel = Kernel(poll)
    symbols: cython.int = len(alphabet)
    codes: cython.uint = ord(max(alphabet)) + 1
    rank_of: cython.p_int = kernel.ints(codes)
    for rank, symbol in enumerate(alphabet, 1):
        rank_of[ord(symbol)] = rank

    row_start, row_cells = zeros("i", len(guesses) + 1), zeros("i", len(guesses) * length)
    starts: cython.p_int = kernel.view(row_start)
    cells: cython.p_int = kernel.view(row_cells)
    size: cython.int = 0
    row: cython.int = 0
    position: cython.int
    guess: str
    for guess in guesses:
        for position in range(min(length, len(guess))):
            code: cython.uint = ord(guess[position])
            if code < codes and rank_of[code]:
                cells[size] = position * symbols + rank_of[code] - 1
                size += 1
        row += 1
        starts[row] = size
        kernel.spend(length)
    del row_cells[size:]
    return row_start, row_cells
