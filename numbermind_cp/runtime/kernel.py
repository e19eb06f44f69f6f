"""What every kernel needs: raw buffers, and a meter that lets a deadline stop it."""

# mypy: allow-untyped-decorators, no-warn-return-any

from __future__ import annotations

from array import array
from collections.abc import Callable
from typing import Any

import cython

# A unit of work is about a nanosecond compiled, and a hundred times that otherwise.
WORK_PER_MS = 1_000_000 if cython.compiled else 10_000
POLL_EVERY = cython.declare(cython.longlong, 10 * WORK_PER_MS)


def compiled() -> bool:
    """Whether the kernels run as machine code."""
    return cython.compiled


def zeros(typecode: str, size: int) -> array[Any]:
    return array(typecode, [0]) * size


@cython.cclass
class Kernel:
    """Buffers are `array`s: C pointers into them when compiled, the arrays themselves otherwise.

    So the uncompiled run checks every index that the compiled one takes on trust.
    """

    def __init__(self, poll: Callable[[], None]) -> None:
        self.buffers: list[Any] = []
        self.poll = poll
        self.work = 0
        self.next_poll = POLL_EVERY

    @cython.cfunc
    @cython.exceptval(0, check=True)
    def pin(self, buffer: Any) -> cython.size_t:
        """The buffer's address, good for as long as this kernel lives."""
        self.buffers.append(buffer)
        return buffer.buffer_info()[0]

    @cython.cfunc
    def view(self, buffer: Any) -> cython.p_int:
        if cython.compiled:
            return cython.cast(cython.p_int, self.pin(buffer))
        else:
            return buffer

    @cython.cfunc
    def ints(self, size: cython.Py_ssize_t) -> cython.p_int:
        return self.view(zeros("i", size))

    @cython.cfunc
    def uints(self, size: cython.Py_ssize_t) -> cython.p_uint:
        if cython.compiled:
            return cython.cast(cython.p_uint, self.pin(zeros("I", size)))
        else:
            return zeros("I", size)

    @cython.cfunc
    def longs(self, size: cython.Py_ssize_t) -> cython.p_longlong:
        if cython.compiled:
            return cython.cast(cython.p_longlong, self.pin(zeros("q", size)))
        else:
            return zeros("q", size)

    @cython.cfunc
    def bits(self, size: cython.Py_ssize_t) -> cython.p_ulonglong:
        if cython.compiled:
            return cython.cast(cython.p_ulonglong, self.pin(zeros("Q", size)))
        else:
            return zeros("Q", size)

    @cython.cfunc
    def floats(self, size: cython.Py_ssize_t) -> cython.p_float:
        if cython.compiled:
            return cython.cast(cython.p_float, self.pin(zeros("f", size)))
        else:
            return zeros("f", size)

    @cython.cfunc
    def doubles(self, size: cython.Py_ssize_t) -> cython.p_double:
        if cython.compiled:
            return cython.cast(cython.p_double, self.pin(zeros("d", size)))
        else:
            return zeros("d", size)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def spend(self, work: cython.longlong) -> cython.int:
        """Count work, and now and then call `poll`, which stops the kernel by raising."""
        self.work += work
        if self.work >= self.next_poll:
            self.next_poll = self.work + POLL_EVERY
            _poll(self)
        return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _poll(kernel: Kernel) -> cython.int:
    with cython.gil:
        kernel.poll()
    return 0
