"""Score one code against a whole list of them."""

# mypy: allow-untyped-decorators, no-warn-return-any

from __future__ import annotations

from array import array
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

import cython

from ..puzzle.scoring import Scoring
from ..runtime.kernel import zeros

if cython.compiled:
    from cython.cimports.numbermind_cp.runtime.kernel import Kernel
else:
    from ..runtime.kernel import Kernel

# Up to this many different replies, an array indexed by the reply serves instead of a dict.
MOST_INDEXED = 1 << 16
MOST_BYTEWISE = 16


def never_stop() -> None:
    """The `poll` of a kernel that no deadline should interrupt."""


def reply_number(scoring: Scoring, tallies: Sequence[int]) -> int:
    """One number for a guess's tallies."""
    return tallies[0] * (scoring.length + 1) + tallies[1] if len(tallies) == 2 else tallies[0]


def reply_tallies(scoring: Scoring, reply: int) -> list[int]:
    """The reverse of `reply_number`."""
    both = scoring.tallies_matches and scoring.tallies_present
    return list(divmod(reply, scoring.length + 1)) if both else [reply]


@cython.cclass
class Scorer(Kernel):
    """Every kind of feedback is symmetric, so the list may hold either secrets or guesses.

    A reply is given as its `reply_number`, which is below `span`. A code costs least when it
    differs little from the one before.
    """

    size = cython.declare(cython.int, visibility="readonly")
    span = cython.declare(cython.int, visibility="readonly")
    length: cython.int
    # What a match at each position adds to the reply.
    worth: cython.p_int
    # Position by position, the symbol of each listed code.
    symbols: cython.p_int
    # Symbol by symbol, how often each listed code holds it; `held_row` says where.
    held: cython.p_int
    held_row: cython.p_int
    counted: cython.int
    # The code that `replies` is for, and how often it holds each symbol.
    latest: cython.p_int
    copies: cython.p_int
    replies: cython.p_int
    shared: array[int]
    histogram: cython.p_int
    commonest: cython.int
    # For short codes and plain matches, the symbols again as bytes, which compare 16 at a time.
    bytewise: cython.bint
    letters: cython.p_uchar
    matches: cython.p_uchar

    def __init__(self, codes: Sequence[str], scoring: Scoring, poll: Callable[[], None]) -> None:
        Kernel.__init__(self, poll)
        self.size, self.length = len(codes), scoring.length
        stride = self.length + 1 if scoring.tallies_present else 1
        weights = scoring.weights or [1] * self.length
        worth = [weight * stride * scoring.tallies_matches for weight in weights]
        self.worth, self.span = self.view(array("i", worth)), sum(worth) + stride
        self.commonest = 0
        self.shared = zeros("i", self.size)
        self.replies = self.view(self.shared)
        self.histogram = self.ints(min(self.span, MOST_INDEXED))
        self.symbols = self.ints(len(codes) * self.length)
        joined: str = "".join(codes)
        seen = sorted(set(joined)) if scoring.tallies_present else []
        self.held = self.ints(len(codes) * len(seen))
        self.counted = ord(max(seen)) + 1 if seen else 0
        self.held_row = self.view(array("i", [-1]) * self.counted)
        for row, symbol in enumerate(seen):
            self.held_row[ord(symbol)] = row
        self.latest = self.view(array("i", [-1]) * self.length)
        self.copies = self.ints(self.counted)
        plain = self.span == self.length + 1 and min(worth) == 1 and self.length <= MOST_BYTEWISE
        self.bytewise = plain and joined.isascii()
        self.letters = _bytes(self, len(joined) * self.bytewise)
        self.matches = _bytes(self, self.size * self.bytewise)
        counting: cython.bint = scoring.tallies_present
        size: cython.Py_ssize_t = self.size
        index: cython.Py_ssize_t
        position: cython.Py_ssize_t
        for index in range(size):
            for position in range(self.length):
                code: cython.int = ord(joined[index * self.length + position])
                self.symbols[position * size + index] = code
                if counting:
                    self.held[self.held_row[code] * size + index] += 1
                if self.bytewise:
                    self.letters[position * size + index] = code
            self.spend(8 * self.length)

    def score(self, code: str) -> array[int]:
        """The reply for each listed code. The next call overwrites it."""
        _score(self, code)
        return self.shared

    def split(self, code: str) -> dict[int, int]:
        """How many listed codes give each reply."""
        sizes: dict[int, int] = {}
        _split(self, code, sizes)
        return sizes

    def worst_case(self, code: str, limit: cython.int) -> int:
        """The most that give one reply, or else any number above the limit.

        The commonest reply is much the same from guess to guess, so that is counted first.
        """
        count: cython.int = 0
        index: cython.Py_ssize_t
        if self.bytewise:
            count = _count_matching(self, code, self.commonest)
        else:
            _score(self, code)
            for index in range(self.size):
                count += self.replies[index] == self.commonest
        return count if count > limit else _split(self, code, None)


@cython.cfunc
def _bytes(scorer: Scorer, size: int) -> cython.p_uchar:
    if cython.compiled:
        return cython.cast(cython.p_uchar, scorer.pin(zeros("B", size)))
    else:
        return zeros("B", size)


@cython.cfunc
@cython.exceptval(-1, check=False)
def _count_matching(scorer: Scorer, code: str, wanted: cython.uchar) -> cython.int:
    """How many listed codes match this one at just so many positions."""
    letters: cython.p_uchar = scorer.letters
    matches: cython.p_uchar = scorer.matches
    size: cython.Py_ssize_t = scorer.size
    index: cython.Py_ssize_t
    position: cython.Py_ssize_t
    for index in range(size):
        matches[index] = 0
    for position in range(scorer.length):
        symbol: cython.int = ord(code[position])
        letter: cython.uchar = min(symbol, 255)
        for index in range(size):
            matches[index] += letters[position * size + index] == letter
    count: cython.int = 0
    for index in range(size):
        count += matches[index] == wanted
    scorer.spend(100 + scorer.length * size // 16)
    return count


@cython.cfunc
@cython.exceptval(-1, check=False)
def _split(scorer: Scorer, code: str, sizes: Any) -> cython.int:
    _score(scorer, code)
    scorer.spend(200 + scorer.size * (60 if scorer.span > MOST_INDEXED else 1))
    if scorer.span > MOST_INDEXED:
        counted = Counter(scorer.shared)
        if sizes is not None:
            sizes.update(counted)
        return max(counted.values())
    replies: cython.p_int = scorer.replies
    histogram: cython.p_int = scorer.histogram
    worst: cython.int = 0
    index: cython.Py_ssize_t
    for index in range(scorer.size):
        histogram[replies[index]] += 1
    for index in range(min(scorer.size, scorer.span)):
        reply: cython.int = replies[index] if scorer.size < scorer.span else index
        if sizes is not None and histogram[reply]:
            sizes[reply] = histogram[reply]
        if histogram[reply] > worst:
            worst, scorer.commonest = histogram[reply], reply
        histogram[reply] = 0
    return worst


@cython.cfunc
@cython.exceptval(-1, check=False)
def _score(scorer: Scorer, code: str) -> cython.int:
    """Change the replies to `latest` into those to `code`, one differing position at a time."""
    replies: cython.p_int = scorer.replies
    symbols: cython.p_int = scorer.symbols
    size: cython.Py_ssize_t = scorer.size
    work: cython.longlong = 100 + 2 * scorer.length
    index: cython.Py_ssize_t
    position: cython.Py_ssize_t
    for position in range(scorer.length):
        old: cython.int = scorer.latest[position]
        new: cython.int = ord(code[position])
        if old == new:
            continue
        scorer.latest[position] = new
        worth: cython.int = scorer.worth[position]
        start: cython.Py_ssize_t = position * size
        for index in range(size if worth else 0):
            symbol: cython.int = symbols[start + index]
            replies[index] += (worth if symbol == new else 0) - (worth if symbol == old else 0)
        work += _count(scorer, old, -1)
        work += _count(scorer, new, 1) + size // 4
    return scorer.spend(work)


@cython.cfunc
@cython.exceptval(check=False)
def _count(scorer: Scorer, symbol: cython.int, change: cython.int) -> cython.int:
    """The nth copy of a symbol is present in the codes that hold n or more. Gives the work."""
    if not 0 <= symbol < scorer.counted or scorer.held_row[symbol] < 0:
        return 0
    replies: cython.p_int = scorer.replies
    held: cython.p_int = scorer.held
    size: cython.Py_ssize_t = scorer.size
    start: cython.Py_ssize_t = scorer.held_row[symbol] * size
    copy: cython.int = scorer.copies[symbol] + (change > 0)
    scorer.copies[symbol] += change
    index: cython.Py_ssize_t
    for index in range(size):
        replies[index] += change if held[start + index] >= copy else 0
    return size // 4
