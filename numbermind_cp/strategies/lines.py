"""Bound how fast a game can be won where secrets must be tried one by one.

A *line* is a set of secrets of which any guess tells at most one from the rest, so that d guesses
win at most d of them. Where only matches are scored, secrets that differ at just one position form
a line. Where only the symbols present are counted, anagrams do.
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

# A direction is kept if it has a line this long. Shorter ones bound almost nothing.
LONG_LINE = 4
MOST_DIRECTIONS = 8


def _line_names(secrets: Sequence[str], matches: bool, present: bool) -> list[list[str]]:
    """For each direction, what each secret has in common with the others on its line."""
    if present:
        return [] if matches else [["".join(sorted(secret)) for secret in secrets]]
    joined, length = "".join(secrets), len(secrets[0])
    varied = [at for at in range(length) if len(set(joined[at::length])) >= LONG_LINE]
    return [[word[:at] + word[at + 1 :] for word in secrets] for at in varied[:MOST_DIRECTIONS]]


@cython.cclass
class Lines(Kernel):
    """With no `directions`, there is nothing to measure."""

    def __init__(self, secrets: Sequence[str], matches: bool, present: bool) -> None:
        Kernel.__init__(self, never_stop)
        every = _line_names(secrets, matches, present)
        directions = [names for names in every if max(Counter(names).values()) >= LONG_LINE]
        self.directions = len(directions)
        size = len(secrets) * self.directions
        self.line_of, self.lengths = self.ints(size), self.ints(size)
        self.chosen, self.wins = self.ints(len(secrets)), self.ints(len(secrets) + 1)
        numbers: dict[tuple[int, str], int] = {}
        for direction, names in enumerate(directions):
            for secret, name in enumerate(names):
                number = numbers.setdefault((direction, name), len(numbers))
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
