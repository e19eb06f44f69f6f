"""The table of replies: a row for each secret, and a column for each guess.

The kinds of reply are numbered from 0, which is the win. The *gain* of a guess on a set of secrets
is the number of different replies that it gets, with a win counted twice. The search asks for that
most, so each reply is also kept as a *mark*: bit r + 1 for kind r, and two bits for the win. A
gain is then the number of bits in the OR of the set's rows, which takes many guesses at a time.
"""

# mypy: allow-untyped-decorators, no-warn-return-any

from __future__ import annotations

from array import array
from collections.abc import Sequence
from typing import Any, NamedTuple

import cython

from ..runtime.kernel import zeros
from .scorer import MOST_INDEXED, Scorer, never_stop

if cython.compiled:
    from cython.cimports.numbermind_cp.runtime.kernel import Kernel
else:
    from ..runtime.kernel import Kernel

# Columns are scanned in blocks of 64, which fill eight vector registers.
BLOCK = 64
MOST_BYTES = 400_000_000
MOST_KINDS = 1000
# A thread's narrowed tables may have this many cells in all, or half as many as the whole table.
SPARE_CELLS = 8_000_000


class TooLarge(Exception):
    """The game needs more memory than the search allows itself."""


class Replies(NamedTuple):
    """The whole table, which threads share. Secret i is guess i. Marks take `planes` words each.

    `numbers` has the `reply_number` of each kind of reply but the win.
    """

    secrets: int
    guesses: int
    kinds: int
    planes: int
    replies: Any
    marks: Any
    numbers: dict[int, int]


def table_bytes(secrets: int, guesses: int, planes: int = 1) -> int:
    return 2 * (1 + planes) * secrets * _padded(guesses)


@cython.cclass
class Table(Kernel):
    """A set of secrets is `members[first : first + size]`.

    `row_of` gives the offset of a secret's row. `column_of` is -1 for a guess that was left out.
    No gain in a block of columns passes its `ceiling`. `spare` cells are left for inner tables.
    """

    def __init__(
        self, secrets: int, guesses: int, kinds: int, planes: int, replies: Any, marks: Any
    ) -> None:
        Kernel.__init__(self, never_stop)
        self.kinds, self.planes, self.capacity = kinds, planes, len(replies)
        self.replies, self.marks = self.shorts(replies), self.shorts(marks)
        self.secrets, self.guesses, self.spare = secrets, guesses, 0
        width = _padded(guesses)
        self.columns = self.width = 0
        self.row_of = self.ints(secrets)
        self.column_of, self.guess_of = self.ints(guesses), self.ints(width)
        self.ceiling = self.ints(width // BLOCK)
        self.gains = self.shorts(zeros("H", width))
        self.hashes, self.slots = self.uints(width), self.ints(4 * width)
        self.source, self.starts = self.ints(width), self.ints(kinds + 3)
        self.inner: Any = None

    @cython.cfunc
    def shorts(self, buffer: Any) -> cython.p_ushort:
        if cython.compiled:
            return cython.cast(cython.p_ushort, self.pin(buffer))
        else:
            return buffer

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def scan(
        self, members: cython.p_int, first: cython.int, size: cython.int, block: cython.int
    ) -> cython.int:
        """Write the gains of one block of columns, and give the highest."""
        seen = cython.declare(cython.ushort[64])
        gain = cython.declare(cython.ushort[64])
        marks: cython.p_ushort = self.marks
        gains: cython.p_ushort = self.gains
        lane: cython.Py_ssize_t
        index: cython.Py_ssize_t
        plane: cython.Py_ssize_t
        column: cython.Py_ssize_t = block * 64
        for lane in range(64):
            gain[lane] = 0
        for plane in range(self.planes):
            for lane in range(64):
                seen[lane] = 0
            for index in range(first, first + size):
                at: cython.Py_ssize_t = plane * self.capacity + self.row_of[members[index]] + column
                for lane in range(64):
                    seen[lane] |= marks[at + lane]
            for lane in range(64):
                gain[lane] += _bits_set(seen[lane])
        highest: cython.ushort = 0
        for lane in range(64):
            gains[column + lane] = gain[lane]
            highest = max(highest, gain[lane])
        return highest

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def best_column(self, members: cython.p_int, first: cython.int, size: cython.int) -> cython.int:
        """A column with the highest gain, which is left in `gains`."""
        best: cython.int = 0
        chosen: cython.int = 0
        # Only a member can gain size + 1. Once they have been tried, `size` is enough.
        enough: cython.int = size + 1
        index: cython.int
        if size <= self.kinds and self.planes == 1:
            enough = size
            for index in range(first, first + size):
                column: cython.int = self.column_of[members[index]]
                seen: cython.ushort = 0
                other: cython.int
                for other in range(first, first + size):
                    seen |= self.marks[self.row_of[members[other]] + column]
                if _bits_set(seen) > best:
                    best, chosen = _bits_set(seen), column
                    if best > size:
                        break
            self.work += size * size
        block: cython.int = 0
        while best < enough and block * 64 < self.columns and best < self.ceiling[block]:
            highest: cython.int = self.scan(members, first, size, block)
            if highest > best:
                best, chosen = highest, block * 64
                while self.gains[chosen] < best:
                    chosen += 1
            block += 1
        self.work += block * self.planes * (12 + 2 * size)
        self.gains[chosen] = best
        return chosen

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def narrow(self, members: cython.p_int, first: cython.int, size: cython.int) -> cython.int:
        """Copy the rows of a set, whose `gains` these are, to `inner`. 0 says there is no room.

        Of equal columns only the lowest guess is kept. Columns are put in order of falling gain,
        and a subset gains no more than the set, so `best_column` can stop early.
        """
        cells: cython.Py_ssize_t = size
        cells *= _padded(self.columns)
        if cells > self.spare:
            return 0
        if self.inner is None or cells > self.inner.capacity:
            with cython.gil:
                _enlarge_inner(self, cells)
        return self.inner.copy(self, members, first, size)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def copy(
        self, outer: Table, members: cython.p_int, first: cython.int, size: cython.int
    ) -> cython.int:
        kept: cython.int = _drop_repeats(self, outer, members, first, size)
        self.columns, self.width = kept, _padded(kept)
        _sort_columns(self, outer)
        replies: cython.p_ushort = self.replies
        marks: cython.p_ushort = self.marks
        source: cython.p_int = self.source
        index: cython.int
        column: cython.Py_ssize_t
        for index in range(size):
            old: cython.Py_ssize_t = outer.row_of[members[first + index]]
            new: cython.Py_ssize_t = index * self.width
            self.row_of[members[first + index]] = new
            for column in range(kept):
                replies[new + column] = outer.replies[old + source[column]]
            _mark(replies, marks, self.planes, self.capacity, new, kept)
        return 1


def tabulate(secrets: Sequence[str], guesses: Scorer) -> Replies:
    if table_bytes(len(secrets), guesses.size) > MOST_BYTES:
        raise TooLarge
    helper: Table = Table(0, 0, 0, 0, zeros("H", 0), zeros("H", 0))
    width: cython.Py_ssize_t = _padded(guesses.size)
    cells: cython.Py_ssize_t = len(secrets) * width
    columns: cython.Py_ssize_t = guesses.size
    shared = zeros("H", cells)
    replies: cython.p_ushort = helper.shorts(shared)
    kind_of: cython.p_int = helper.ints(min(guesses.span, MOST_INDEXED))
    renumbered: dict[int, int] = {}
    numbers: dict[int, int] = {}
    kinds: cython.int = 1
    row: cython.Py_ssize_t
    index: cython.Py_ssize_t
    for row in range(len(secrets)):
        scored = given = guesses.score(secrets[row])
        if guesses.span > MOST_INDEXED:
            scored = array("i", [renumbered.setdefault(n, len(renumbered)) for n in given])
        if max(kinds, len(renumbered)) > MOST_KINDS:
            raise TooLarge
        scores: cython.p_int = helper.view(scored)
        for index in range(columns):
            if index != row:
                if not kind_of[scores[index]]:
                    kind_of[scores[index]] = kinds
                    numbers[kinds] = given[index]
                    kinds += 1
                replies[row * width + index] = kind_of[scores[index]]
    planes: cython.int = kinds // 16 + 1
    if table_bytes(len(secrets), columns, planes) > MOST_BYTES:
        raise TooLarge
    shared_marks = zeros("H", cells * planes)
    marks: cython.p_ushort = helper.shorts(shared_marks)
    for row in range(len(secrets)):
        _mark(replies, marks, planes, cells, row * width, columns)
    return Replies(len(secrets), columns, kinds, planes, shared, shared_marks, numbers)


def whole_table(whole: Replies) -> Table:
    """A thread's own view of the shared table."""
    secrets, guesses, kinds, planes, replies, marks, _ = whole
    table: Table = Table(secrets, guesses, kinds, planes, replies, marks)
    table.columns, table.width = guesses, _padded(guesses)
    index: cython.int
    for index in range(secrets):
        table.row_of[index] = index * table.width
    for index in range(table.columns):
        table.column_of[index] = table.guess_of[index] = index
    for index in range(table.width // 64):
        table.ceiling[index] = kinds + 1
    table.spare = max(SPARE_CELLS, len(replies) // 2)
    return table


@cython.cfunc
@cython.exceptval(-1, check=False)
def _enlarge_inner(table: Table, cells: cython.Py_ssize_t) -> cython.int:
    room = min(cells * 3 // 2, table.spare)
    if table.inner is not None:
        room = max(room, table.inner.capacity)
    arrays = zeros("H", room), zeros("H", room * table.planes)
    table.inner = Table(table.secrets, table.guesses, table.kinds, table.planes, *arrays)
    table.inner.spare = table.spare - room - 10 * table.guesses
    return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _bits_set(word: cython.ushort) -> cython.ushort:
    pairs: cython.ushort = word - ((word >> 1) & 0x5555)
    fours: cython.ushort = (pairs & 0x3333) + ((pairs >> 2) & 0x3333)
    eights: cython.ushort = (fours + (fours >> 4)) & 0x0F0F
    return (eights + (eights >> 8)) & 31


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _padded(columns: cython.int) -> cython.int:
    """An odd number of blocks, so that the rows do not compete for the same cache lines."""
    return ((columns + 63) // 64 | 1) * 64


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _mark(
    replies: cython.p_ushort,
    marks: cython.p_ushort,
    planes: cython.int,
    plane_size: cython.Py_ssize_t,
    start: cython.Py_ssize_t,
    columns: cython.Py_ssize_t,
) -> cython.int:
    at: cython.Py_ssize_t
    plane: cython.Py_ssize_t
    for plane in range(planes):
        offset: cython.Py_ssize_t = plane * plane_size
        lowest: cython.int = 16 * plane
        win: cython.int = 1 if plane == 0 else -1 - lowest
        for at in range(start, start + columns):
            bit: cython.int = replies[at] + 1 - lowest
            marks[offset + at] = (((bit >> 4) == 0) << (bit & 15)) | (bit == win)
        for at in range(start + columns, start + _padded(columns)):
            marks[offset + at] = 0
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _drop_repeats(
    table: Table, outer: Table, members: cython.p_int, first: cython.int, size: cython.int
) -> cython.int:
    """Leave in `table.hashes` the columns of `outer` to keep, and give their number."""
    hashes: cython.p_uint = outer.hashes
    replies: cython.p_ushort = outer.replies
    slots: cython.p_int = table.slots
    columns: cython.Py_ssize_t = outer.columns
    column: cython.Py_ssize_t
    index: cython.int
    row: cython.Py_ssize_t
    for column in range(columns):
        hashes[column] = 0
    for index in range(first, first + size):
        row = outer.row_of[members[index]]
        for column in range(columns):
            folded: cython.uint = hashes[column] * 1_000_003 + replies[row + column]
            hashes[column] = folded if cython.compiled else folded & 0xFFFFFFFF
    mask: cython.int = 63
    while mask < 2 * columns - 1:
        mask += mask + 1
    for index in range(mask + 1):
        slots[index] = -1
    kept: cython.int = 0
    for column in range(columns):
        table.column_of[outer.guess_of[column]] = -1
        if outer.gains[column] < 2:
            continue
        slot: cython.int = (hashes[column] ^ (hashes[column] >> 13)) & mask
        while slots[slot] >= 0:
            other: cython.int = table.hashes[slots[slot]]
            if hashes[other] == hashes[column]:
                if _same_columns(outer, members, first, size, other, column):
                    if outer.guess_of[column] < outer.guess_of[other]:
                        table.hashes[slots[slot]] = column
                    break
            slot = (slot + 1) & mask
        else:
            slots[slot] = kept
            table.hashes[kept] = column
            kept += 1
    return kept


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _same_columns(
    table: Table,
    members: cython.p_int,
    first: cython.int,
    size: cython.int,
    one: cython.int,
    other: cython.int,
) -> cython.bint:
    index: cython.int
    for index in range(first, first + size):
        row: cython.int = table.row_of[members[index]]
        if table.replies[row + one] != table.replies[row + other]:
            return False
    return True


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _sort_columns(table: Table, outer: Table) -> cython.int:
    """A counting sort of the kept columns, by how far their gain falls short of the most."""
    most: cython.int = table.kinds + 1
    starts: cython.p_int = table.starts
    index: cython.int
    for index in range(most + 2):
        starts[index] = 0
    for index in range(table.columns):
        starts[most - outer.gains[table.hashes[index]] + 1] += 1
    for index in range(most + 1):
        starts[index + 1] += starts[index]
    for index in range(table.columns):
        old: cython.int = table.hashes[index]
        new: cython.int = starts[most - outer.gains[old]]
        starts[most - outer.gains[old]] += 1
        table.source[new], table.guess_of[new] = old, outer.guess_of[old]
        table.column_of[outer.guess_of[old]] = new
        if new % 64 == 0:
            table.ceiling[new // 64] = outer.gains[old]
    return 0
