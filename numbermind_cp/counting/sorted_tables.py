"""Sorted tables from a vector of row sums to the number of ways to reach it.

A key packs the sums into words, each field with a guard bit above it, so that one addition
checks every row against a bound. Adding a constant keeps a table sorted, so a step is a merge and
a meeting is a scan: memory is only ever read in order. Counts are 30-bit limbs, lowest first.
"""

# mypy: allow-untyped-decorators, no-warn-return-any

from __future__ import annotations

from array import array
from collections.abc import Callable, Sequence
from typing import Any

import cython

if cython.compiled:
    from cython.cimports.numbermind_cp.runtime.kernel import Kernel
else:
    from ..runtime.kernel import Kernel

from ..runtime.kernel import zeros

WORD_BITS = 62
LIMB_BITS = 30
LIMB = cython.declare(cython.longlong, 2**30 - 1)
EXHAUSTED = cython.declare(cython.longlong, 2**63 - 1)
STRIDE = cython.declare(cython.int, 8)
CHUNK = 1 << 15


class TooLarge(Exception):
    """A table would not fit in the memory that is left."""


class Table:
    """Counts are kept modulo 2 ** (LIMB_BITS * limbs), so multiplicities may be negative."""

    def __init__(self, words: int, limbs: int, ways: Sequence[tuple[int, int]] = ()) -> None:
        self.words = words
        self.limbs = limbs
        self.keys = array("q")
        self.counts = array("i")
        for key, count in ways:
            self.keys.extend(_split(key, words))
            self.counts.extend([count >> LIMB_BITS * limb & LIMB for limb in range(limbs)])

    def __len__(self) -> int:
        return len(self.keys) // self.words

    def bytes(self) -> int:
        return 8 * len(self.keys) + 4 * len(self.counts)

    def items(self) -> list[tuple[int, int]]:
        """Each key and its count."""
        words, limbs = self.words, self.limbs
        return [
            (
                _joined(self.keys[index * words : (index + 1) * words][::-1], 64),
                _joined(self.counts[index * limbs : (index + 1) * limbs], LIMB_BITS),
            )
            for index in range(len(self))
        ]


def step(
    table: Table,
    moves: Sequence[tuple[int, int]],
    bounds: tuple[int, int, int],
    limbs: int,
    room: int,
    poll: Callable[[], None],
) -> Table:
    """Add each move, a (key, multiplicity), to each entry, and keep what stays in bounds.

    `bounds` is the least key, the greatest, and the guard bits. A move fits its fields.
    """
    after = Table(table.words, limbs)
    chunk = min(CHUNK, len(table) * len(moves) + 1)
    merge: _Merge = _Merge(table, moves, bounds, limbs, poll)
    keys, counts = zeros("q", chunk * table.words), zeros("i", chunk * limbs)
    merge.out_keys, merge.out_counts = _longs(merge, keys), merge.view(counts)
    wanted: cython.int = chunk
    while True:
        with cython.nogil:
            filled: cython.int = _fill(merge, wanted)
        after.keys += keys if filled == wanted else keys[: filled * table.words]
        after.counts += counts if filled == wanted else counts[: filled * limbs]
        if after.bytes() > room:
            raise TooLarge
        if filled < wanted:
            return after


def meet(one: Table, other: Table, target: int, poll: Callable[[], None]) -> int:
    """The sum of the products of the counts whose keys add up to the target."""
    scan: _Scan = _Scan(one, other, target, 0, poll)
    left: cython.p_int = scan.view(one.counts)
    right: cython.p_int = scan.view(other.counts)
    left_limbs: cython.Py_ssize_t = one.limbs
    right_limbs: cython.Py_ssize_t = other.limbs
    total = zeros("q", left_limbs + right_limbs)
    sums: cython.p_longlong = _longs(scan, total)
    i: cython.Py_ssize_t
    j: cython.Py_ssize_t
    with cython.nogil:
        while _next_pair(scan):
            for i in range(left_limbs):
                factor: cython.longlong = left[scan.up * left_limbs + i]
                for j in range(right_limbs):
                    product: cython.longlong = factor * right[scan.down * right_limbs + j]
                    sums[i + j] += product & LIMB
                    sums[i + j + 1] += product >> 30
            scan.spend(left_limbs * right_limbs)
    return _joined(total, LIMB_BITS)


def trim(
    one: Table, other: Table, target: int, ignored: int, room: int, poll: Callable[[], None]
) -> Table:
    """The entries of `one` that `other` brings to the target, the lowest bits `ignored`."""
    scan: _Scan = _Scan(one, other, target, ignored, poll)
    found: cython.p_int = scan.ints(len(one) if ignored else min(len(one), len(other)))
    size: cython.Py_ssize_t = 0
    with cython.nogil:
        while _next_pair(scan):
            found[size] = scan.up
            size += 1
    if size * (8 * one.words + 4 * one.limbs + 4) > room:
        raise TooLarge
    kept = Table(one.words, one.limbs)
    kept.keys, kept.counts = zeros("q", size * one.words), zeros("i", size * one.limbs)
    keys: cython.p_longlong = _longs(scan, kept.keys)
    counts: cython.p_int = scan.view(kept.counts)
    source: cython.p_int = scan.view(one.counts)
    limbs: cython.Py_ssize_t = one.limbs
    index: cython.Py_ssize_t
    part: cython.Py_ssize_t
    for index in range(size):
        for part in range(scan.words):
            keys[index * scan.words + part] = scan.rising[found[index] * scan.words + part]
        for part in range(limbs):
            counts[index * limbs + part] = source[found[index] * limbs + part]
        scan.spend(4 + limbs)
    return kept


def _split(key: Any, words: int) -> list[int]:
    """A packed key's words, the most significant first."""
    if words == 1:
        return [key]
    return [key >> 64 * word & 0xFFFFFFFFFFFFFFFF for word in range(words - 1, -1, -1)]


def _joined(parts: Any, bits: Any) -> int:
    total: Any = 0
    for part in reversed(parts):
        total = (total << bits) + part
    return total


@cython.cfunc
def _longs(kernel: Kernel, buffer: Any) -> cython.p_longlong:
    if cython.compiled:
        return cython.cast(cython.p_longlong, kernel.pin(buffer))
    else:
        return buffer


@cython.cclass
class _Merge(Kernel):
    """One cursor into the table for each move; `head` is the key that it yields next."""

    size: cython.Py_ssize_t
    words: cython.Py_ssize_t
    moves: cython.Py_ssize_t
    limbs: cython.Py_ssize_t
    out_limbs: cython.Py_ssize_t
    keys: cython.p_longlong
    counts: cython.p_int
    out_keys: cython.p_longlong
    out_counts: cython.p_int
    shift: cython.p_longlong
    multiplicity: cython.p_longlong
    above: cython.p_longlong
    below: cython.p_longlong
    guard: cython.p_longlong
    head: cython.p_longlong  # word by word, so that the first words lie together
    sums: cython.p_longlong
    cursor: cython.p_int
    tied: cython.p_int

    def __init__(
        self, table: Any, moves: Any, bounds: Any, limbs: Any, poll: Callable[[], None]
    ) -> None:
        Kernel.__init__(self, poll)
        words = table.words
        least, greatest, guard = bounds
        self.size, self.words, self.moves = len(table), words, len(moves)
        self.limbs, self.out_limbs = table.limbs, limbs
        self.keys, self.counts = _longs(self, table.keys), self.view(table.counts)
        shifts = [word for key, _ in moves for word in _split(key, words)]
        self.shift = _longs(self, array("q", shifts))
        self.multiplicity = _longs(self, array("q", [multiplicity for _, multiplicity in moves]))
        self.above = _longs(self, array("q", _split(guard - least, words)))
        self.below = _longs(self, array("q", _split(guard + greatest, words)))
        self.guard = _longs(self, array("q", _split(guard, words)))
        self.head = self.longs(self.moves * self.words)
        self.sums = self.longs(self.out_limbs)
        self.cursor = self.ints(self.moves)
        self.tied = self.ints(self.moves + 1)
        move: cython.Py_ssize_t
        for move in range(self.moves):
            _seek(self, move, 0, self.words)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _seek(
    merge: _Merge, move: cython.Py_ssize_t, index: cython.Py_ssize_t, words: cython.Py_ssize_t
) -> cython.void:
    """Put a cursor on the first entry from `index` on that its move keeps within the bounds."""
    word: cython.Py_ssize_t
    while index < merge.size:
        broken: cython.longlong = 0
        for word in range(words):
            key: cython.longlong = merge.keys[index * words + word]
            key += merge.shift[move * words + word]
            merge.head[word * merge.moves + move] = key
            broken |= merge.guard[word] & ~((key + merge.above[word]) & (merge.below[word] - key))
        if not broken:
            merge.cursor[move] = index
            return
        index += 1
    merge.head[move] = EXHAUSTED


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _least(merge: _Merge, out: cython.Py_ssize_t, words: cython.Py_ssize_t) -> cython.Py_ssize_t:
    """Write the least head as key `out`, and list the moves that have it; returns how many."""
    head: cython.p_longlong = merge.head
    tied: cython.p_int = merge.tied
    moves: cython.Py_ssize_t = merge.moves
    least: cython.longlong = EXHAUSTED
    ties: cython.Py_ssize_t = 0
    move: cython.Py_ssize_t
    word: cython.Py_ssize_t
    for move in range(moves):
        least = min(least, head[move])
    if least == EXHAUSTED:
        return 0
    for move in range(moves):
        tied[ties] = move
        ties += head[move] == least
    merge.out_keys[out * words] = least
    for word in range(1, words):
        least = EXHAUSTED
        for move in range(ties):
            least = min(least, head[word * moves + tied[move]])
        before: cython.Py_ssize_t = ties
        ties = 0
        for move in range(before):
            tied[ties] = tied[move]
            ties += head[word * moves + tied[move]] == least
        merge.out_keys[out * words + word] = least
    return ties


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _emit(
    merge: _Merge,
    out: cython.Py_ssize_t,
    words: cython.Py_ssize_t,
    limbs: cython.Py_ssize_t,
    out_limbs: cython.Py_ssize_t,
) -> cython.Py_ssize_t:
    """Write the next entry; returns how many entries went into it, and 0 at the end."""
    ties: cython.Py_ssize_t = _least(merge, out, words)
    tie: cython.Py_ssize_t
    limb: cython.Py_ssize_t
    for tie in range(ties):
        move: cython.Py_ssize_t = merge.tied[tie]
        index: cython.Py_ssize_t = merge.cursor[move]
        for limb in range(limbs):
            merge.sums[limb] += merge.multiplicity[move] * merge.counts[index * limbs + limb]
        _seek(merge, move, index + 1, words)
    carry: cython.longlong = 0
    for limb in range(out_limbs):
        carry += merge.sums[limb]
        merge.sums[limb] = 0
        merge.out_counts[out * out_limbs + limb] = carry & LIMB
        carry >>= 30
    return ties


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _fill(merge: _Merge, wanted: cython.int) -> cython.int:
    out: cython.int
    ties: cython.Py_ssize_t
    # With constant sizes, the compiler drops the inner loops of the usual cases.
    for out in range(wanted):
        if merge.words == 1 and merge.out_limbs == 1:
            ties = _emit(merge, out, 1, 1, 1)
        elif merge.words == 1:
            ties = _emit(merge, out, 1, merge.limbs, merge.out_limbs)
        else:
            ties = _emit(merge, out, merge.words, merge.limbs, merge.out_limbs)
        if not ties:
            return out
        if out & 63 == 0:
            merge.spend(64 * merge.moves * (4 * merge.words + merge.limbs))
    return wanted


@cython.cclass
class _Scan(Kernel):
    """Walks up one table and down another, to the pairs of keys that add up to the target."""

    words: cython.Py_ssize_t
    size: cython.Py_ssize_t
    up: cython.Py_ssize_t
    down: cython.Py_ssize_t
    rising: cython.p_longlong
    falling: cython.p_longlong
    target: cython.p_longlong
    mask: cython.p_longlong

    def __init__(
        self, one: Any, other: Any, target: Any, ignored: Any, poll: Callable[[], None]
    ) -> None:
        Kernel.__init__(self, poll)
        self.words, self.size = one.words, len(one)
        self.up, self.down = -1, len(other) - 1
        self.rising, self.falling = _longs(self, one.keys), _longs(self, other.keys)
        self.target = _longs(self, array("q", _split(target, one.words)))
        self.mask = _longs(self, array("q", [-1] * (one.words - 1) + [-1 << ignored]))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _gap(
    scan: _Scan, up: cython.Py_ssize_t, down: cython.Py_ssize_t, words: cython.Py_ssize_t
) -> cython.longlong:
    """Its sign says whether two keys add up to less than the target, or to more."""
    gap: cython.longlong = 0
    word: cython.Py_ssize_t
    for word in range(words):
        gap = scan.rising[up * words + word] & scan.mask[word]
        gap += scan.falling[down * words + word] - scan.target[word]
        if gap:
            break
    return gap


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _approach(scan: _Scan, words: cython.Py_ssize_t) -> cython.bint:
    """Move on for a while; True on a pair. Long runs have no partner, so it tries strides."""
    up: cython.Py_ssize_t = scan.up
    down: cython.Py_ssize_t = scan.down
    size: cython.Py_ssize_t = scan.size
    gap: cython.longlong = 1
    steps: cython.int = 0
    while gap and up < size and down >= 0 and steps < 4096:
        if steps & 7 == 7:
            while up + STRIDE < size and _gap(scan, up + STRIDE, down, words) < 0:
                up += STRIDE
            while down >= STRIDE and _gap(scan, up, down - STRIDE, words) > 0:
                down -= STRIDE
        gap = _gap(scan, up, down, words)
        up += gap < 0
        down -= gap > 0
        steps += 1
    scan.up, scan.down = up, down
    return gap == 0


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _next_pair(scan: _Scan) -> cython.int:
    scan.up += 1
    found: cython.bint = False
    while not found and scan.up < scan.size and scan.down >= 0:
        apart: cython.Py_ssize_t = scan.down - scan.up
        found = _approach(scan, 1) if scan.words == 1 else _approach(scan, scan.words)
        scan.spend(4 + 2 * (apart - scan.down + scan.up))
    return found
