"""The two products with the 0/1 matrix that says which sheet has which answer.

`answers` holds the sheets end to end, each as the numbers of its answers.
"""

# mypy: allow-untyped-decorators, no-warn-return-any

from __future__ import annotations

from array import array

import cython

if cython.compiled:
    from cython.cimports.numbermind_cp.runtime.kernel import Kernel
else:
    from ..runtime.kernel import Kernel


def multiply(
    answers: array[int],
    per_sheet: array[float],
    per_answer: array[float],
    into_sheets: cython.bint,
) -> None:
    """Add to each sheet the values of its answers, or else to each answer those of its sheets."""
    kernel: Kernel = Kernel(lambda: None)
    table: cython.p_int = kernel.view(answers)
    sheets: cython.p_double = _doubles(kernel, per_sheet)
    values: cython.p_double = _doubles(kernel, per_answer)
    length: cython.Py_ssize_t = len(answers) // len(per_sheet)
    sheet: cython.Py_ssize_t
    entry: cython.Py_ssize_t
    for sheet in range(len(per_sheet)):
        total: cython.double = sheets[sheet]
        if into_sheets:
            for entry in range(sheet * length, (sheet + 1) * length):
                total += values[table[entry]]
            sheets[sheet] = total
        elif total:
            for entry in range(sheet * length, (sheet + 1) * length):
                values[table[entry]] += total


@cython.cfunc
def _doubles(kernel: Kernel, buffer: array[float]) -> cython.p_double:
    if cython.compiled:
        return cython.cast(cython.p_double, kernel.pin(buffer))
    else:
        return buffer
