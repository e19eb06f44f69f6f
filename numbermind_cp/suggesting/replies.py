"""How a guess splits a list of secrets by the number of matches."""

# mypy: allow-untyped-decorators, no-warn-return-any

from __future__ import annotations

from collections.abc import Callable, Sequence

import cython

if cython.compiled:
    from cython.cimports.numbermind_cp.runtime.kernel import Kernel
else:
    from ..runtime.kernel import Kernel


@cython.cclass
class Splitter(Kernel):
    """Secrets and guesses are coded as a Model's words are: each character is a symbol's index.

    Each cell lists the secrets that have it, so a guess costs only as much as it matches.
    """

    secrets: cython.int
    length: cython.int
    symbols: cython.int
    start: cython.p_int
    holders: cython.p_int
    matches: cython.p_int
    at_least: cython.p_int

    def __init__(self, secrets: Sequence[str], symbols: int, poll: Callable[[], None]) -> None:
        Kernel.__init__(self, poll)
        self.secrets, self.length, self.symbols = len(secrets), len(secrets[0]), symbols
        self.start = self.ints(self.length * self.symbols + 2)
        self.holders = self.ints(len(secrets) * len(secrets[0]))
        self.matches = self.ints(self.secrets)
        self.at_least = self.ints(self.length + 2)
        secret: str
        position: cython.int
        cell: cython.int
        for secret in secrets:
            for position in range(self.length):
                self.start[position * self.symbols + ord(secret[position]) + 2] += 1
            self.spend(2 * self.length)
        for cell in range(self.length * self.symbols):
            self.start[cell + 2] += self.start[cell + 1]
        number: cython.int = 0
        for secret in secrets:
            for position in range(self.length):
                cell = position * self.symbols + ord(secret[position])
                self.holders[self.start[cell + 1]] = number
                self.start[cell + 1] += 1
            number += 1
            self.spend(4 * self.length)

    def worst_case(self, guess: str) -> int:
        """The most secrets that one reply leaves."""
        _split(self, guess)
        worst: cython.int = 0
        reply: cython.int
        for reply in range(self.length + 1):
            worst = max(worst, self.at_least[reply] - self.at_least[reply + 1])
        return worst

    def replies(self, guess: str) -> dict[int, int]:
        """How many secrets each possible reply leaves."""
        _split(self, guess)
        left = [self.at_least[reply] - self.at_least[reply + 1] for reply in range(self.length + 1)]
        return {reply: secrets for reply, secrets in enumerate(left) if secrets}


@cython.cfunc
@cython.exceptval(-1, check=False)
def _split(splitter: Splitter, guess: str) -> cython.int:
    matches: cython.p_int = splitter.matches
    at_least: cython.p_int = splitter.at_least
    holders: cython.p_int = splitter.holders
    index: cython.Py_ssize_t
    position: cython.int
    for index in range(splitter.secrets):
        matches[index] = 0
    for index in range(splitter.length + 1):
        at_least[index] = 0
    at_least[0] = splitter.secrets
    work: cython.longlong = 100 + splitter.secrets // 4
    for position in range(splitter.length):
        cell: cython.int = position * splitter.symbols + ord(guess[position])
        for index in range(splitter.start[cell], splitter.start[cell + 1]):
            reached: cython.int = matches[holders[index]] + 1
            matches[holders[index]] = reached
            at_least[reached] += 1
        work += 4 + 2 * (splitter.start[cell + 1] - splitter.start[cell])
    return splitter.spend(work)
