"""What every kernel needs: raw buffers, and a meter that lets a deadline stop it."""

# mypy: allow-untyped-decorators, no-warn-return-any, disable-error-code="name-defined, has-type"

from __future__ import annotations

import sys
from array import array
from codecs import utf_32_decode, utf_32_encode
from collections.abc import Callable, Sequence
from typing import Any

import cython

if cython.compiled:
    from cython.cimports.cpython.array import array as c_array
    from cython.cimports.libc.stdlib import calloc, free

# A unit of work is about a nanosecond compiled, and a hundred times that otherwise.
WORK_PER_MS = 1_000_000 if cython.compiled else 10_000
POLL_EVERY = cython.declare(cython.longlong, 10 * WORK_PER_MS)
ZEROS = {typecode: array(typecode, [0]) for typecode in "iq"}

if cython.compiled:
    # Once glibc has freed a block this large, it keeps freed memory instead of returning it to the
    # system at once. Each solve would otherwise pay for its pages afresh. These are never touched.
    bytes(16_000_000)


def compiled() -> bool:
    """Whether the kernels run as machine code."""
    return cython.compiled


def zeros(typecode: str, size: int) -> array[Any]:
    return (ZEROS.get(typecode) or array(typecode, [0])) * size


def code_points(text: str) -> array[int]:
    """A loop over these vectorises, and one over the string does not."""
    order = -1 if sys.byteorder == "little" else 1
    return array("i", utf_32_encode(text, "surrogatepass", order)[0])


def int_array(values: Sequence[int]) -> array[int]:
    """The values as an array, which may be the one given. `array` itself converts more slowly."""
    if isinstance(values, array) and values.typecode == "i":
        return values
    converted = zeros("i", len(values))
    kernel: Kernel = Kernel(lambda: None)
    out: cython.p_int = kernel.view(converted)
    index: cython.Py_ssize_t
    for index, value in enumerate(values):
        out[index] = value
    return converted


def text_of(points: array[int]) -> str:
    """The way back from `code_points`, for symbols' indices."""
    return utf_32_decode(points)[0]


@cython.cclass
class Kernel:
    """Buffers start as zeros. They are C pointers when compiled, and `array`s otherwise.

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
        return cython.cast(
            cython.size_t, cython.cast(c_array, buffer, typecheck=True).data.as_chars
        )

    @cython.cfunc
    def allocate(self, size: cython.Py_ssize_t) -> cython.p_void:
        """So many bytes. Each block starts with the address of the one before, for freeing."""
        block: cython.pp_void = cython.cast(cython.pp_void, calloc(max(0, size) + 16, 1))
        if not block:
            raise MemoryError
        block[0], self.blocks = self.blocks, block
        return cython.cast(cython.p_char, block) + 16

    def __dealloc__(self) -> None:
        while self.blocks:
            block: cython.p_void = self.blocks
            self.blocks = cython.cast(cython.pp_void, block)[0]
            free(block)

    @cython.cfunc
    def view(self, buffer: Any) -> cython.p_int:
        if cython.compiled:
            return cython.cast(cython.p_int, self.pin(buffer))
        else:
            return buffer

    @cython.cfunc
    def ints(self, size: cython.Py_ssize_t) -> cython.p_int:
        if cython.compiled:
            return cython.cast(cython.p_int, self.allocate(4 * size))
        else:
            return zeros("i", size)

    @cython.cfunc
    def uints(self, size: cython.Py_ssize_t) -> cython.p_uint:
        if cython.compiled:
            return cython.cast(cython.p_uint, self.allocate(4 * size))
        else:
            return zeros("I", size)

    @cython.cfunc
    def longs(self, size: cython.Py_ssize_t) -> cython.p_longlong:
        if cython.compiled:
            return cython.cast(cython.p_longlong, self.allocate(8 * size))
        else:
            return zeros("q", size)

    @cython.cfunc
    def bits(self, size: cython.Py_ssize_t) -> cython.p_ulonglong:
        if cython.compiled:
            return cython.cast(cython.p_ulonglong, self.allocate(8 * size))
        else:
            return zeros("Q", size)

    @cython.cfunc
    def floats(self, size: cython.Py_ssize_t) -> cython.p_float:
        if cython.compiled:
            return cython.cast(cython.p_float, self.allocate(4 * size))
        else:
            return zeros("f", size)

    @cython.cfunc
    def doubles(self, size: cython.Py_ssize_t) -> cython.p_double:
        if cython.compiled:
            return cython.cast(cython.p_double, self.allocate(8 * size))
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
