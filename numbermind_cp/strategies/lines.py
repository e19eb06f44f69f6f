"""Bound how fast a game can be won where only matches are scored.

A *line* is a set of secrets that differ at just one position. Any guess gives all of them the same
reply, but for the one that has its symbol there. So d guesses win at most d secrets of a line.
"""

# mypy: allow-untyped-decorators, no-warn-return-any

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

import cython

if cython.compiled:
    from cython.cimports.numbermind_cp.runtime.kernel import Kernel
else:
    from ..runtime.kernel import Kernel

from .scorer import never_stop

# A position counts as a direction if it has a line this long. Shorter ones bound almost nothing.
LONG_LINE = 4
MOST_DIRECTIONS = 8


@cython.cclass
class Lines(Kernel):
    """With no `directions`, there is nothing to measure."""

    def __init__(self, secrets: Sequence[str], positions: Sequence[int]) -> None:
        Kernel.__init__(self, never_stop)
        directions = []
        for position in positions:
            rests = [secret[:position] + secret[position + 1 :] for secret in secrets]
            if len(directions) < MOST_DIRECTIONS and max(Counter(rests).values()) >= LONG_LINE:
                directions.append(rests)
        self.directions = len(directions)
        size = len(secrets) * self.directions
        self.line_of, self.lengths = self.ints(size), self.ints(size)
        self.chosen, self.wins = self.ints(len(secrets)), self.ints(len(secrets) + 1)
        numbers: dict[tuple[int, str], int] = {}
        for direction, rests in enumerate(directions):
            for secret, rest in enumerate(rests):
                number = numbers.setdefault((direction, rest), len(numbers))
                self.line_of[secret * self.directions + direction] = number

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def measure(self, members: cython.p_int, first: cython.int, size: cython.int) -> cython.int:
        """Put each member on its longest line. `wins[d]` then counts the lines longer than d."""
        lengths: cython.p_int = self.lengths
        line_of: cython.p_int = self.line_of
        ways: cython.int = self.directions
        index: cython.int
        at: cython.int
        for index in range(first, first + size):
            for at in range(members[index] * ways, (members[index] + 1) * ways):
                lengths[line_of[at]] += 1
        for index in range(size):
            start: cython.int = members[first + index] * ways
            longest: cython.int = line_of[start]
            for at in range(start + 1, start + ways):
                if lengths[line_of[at]] > lengths[longest]:
                    longest = line_of[at]
            self.chosen[index], self.wins[index] = longest, 0
        for index in range(first, first + size):
            for at in range(members[index] * ways, (members[index] + 1) * ways):
                lengths[line_of[at]] = 0
        for index in range(size):
            self.wins[lengths[self.chosen[index]]] += 1
            lengths[self.chosen[index]] += 1
        for index in range(size):
            lengths[self.chosen[index]] = 0
        return 0
