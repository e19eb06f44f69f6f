"""Count the matches of guesses."""

# mypy: no-warn-return-any

from __future__ import annotations

from array import array
from collections.abc import Sequence

import cython

if cython.compiled:
    from cython.cimports.numbermind_cp.runtime.kernel import Kernel
else:
    from ..runtime.kernel import Kernel

from ..runtime.kernel import code_points, zeros

# Guesses are widened to integers in blocks of about this many symbols, which stay in the cache.
BLOCK = cython.declare(cython.Py_ssize_t, 8000)


def matches(guess: str, secret: str) -> int:
    """The number of positions at which the two strings hold the same character."""
    position: cython.Py_ssize_t
    total: cython.Py_ssize_t = 0
    for position in range(min(len(guess), len(secret))):
        total += guess[position] == secret[position]
    return total


def match_tallies(guesses: str, secret: str, weights: Sequence[int] | None) -> array[int]:
    """For guesses laid end to end, the weights of the positions at which each one matches."""
    if weights is None and guesses.isascii() and secret.isascii():
        return _byte_tallies(guesses.encode(), secret.encode())
    length: cython.Py_ssize_t = len(secret)
    weighted: cython.bint = weights is not None
    count: cython.Py_ssize_t = len(guesses) // length
    together: cython.Py_ssize_t = BLOCK // length + 1
    tallies = zeros("i", count)
    kernel: Kernel = Kernel(lambda: None)
    tally: cython.p_int = kernel.view(tallies)
    held: cython.p_int = kernel.view(code_points(secret))
    weight: cython.p_int = kernel.view(array("i", weights) if weights else tallies)
    guessed: cython.p_int = held
    guess: cython.Py_ssize_t
    position: cython.Py_ssize_t
    for guess in range(count):
        start: cython.Py_ssize_t = guess % together * length
        if start == 0:
            block = code_points(guesses[guess * length : (guess + together) * length])
            holder: Kernel = Kernel(kernel.poll)
            guessed = holder.view(block)
        total: cython.int = 0
        for position in range(length):
            hit: cython.int = guessed[start + position] == held[position]
            total += hit * weight[position] if weighted else hit
        tally[guess] = total
    return tallies


def _byte_tallies(guesses: bytes, secret: bytes) -> array[int]:
    """The common case, in which a vector holds four times as many symbols."""
    length: cython.Py_ssize_t = len(secret)
    guessed: cython.p_uchar = guesses
    held: cython.p_uchar = secret
    tallies = zeros("i", len(guesses) // length)
    kernel: Kernel = Kernel(lambda: None)
    tally: cython.p_int = kernel.view(tallies)
    guess: cython.Py_ssize_t
    position: cython.Py_ssize_t
    for guess in range(len(tallies)):
        total: cython.int = 0
        for position in range(length):
            total += guessed[guess * length + position] == held[position]
        tally[guess] = total
    return tallies


def present_tallies(guesses: str, secret: str) -> array[int]:
    """For guesses laid end to end, how many symbols of each pair off with one of the secret."""
    length: cython.Py_ssize_t = len(secret)
    tallies = zeros("i", len(guesses) // length)
    kernel: Kernel = Kernel(lambda: None)
    tally: cython.p_int = kernel.view(tallies)
    guessed: cython.p_int = kernel.view(code_points(guesses))
    held: cython.p_int = kernel.view(code_points(secret))
    beyond: cython.int = ord(max(secret)) + 1
    unpaired: cython.p_int = kernel.ints(beyond + 1)
    guess: cython.Py_ssize_t
    position: cython.Py_ssize_t
    for guess in range(len(tallies)):
        for position in range(length):
            unpaired[held[position]] = 0
        for position in range(length):
            unpaired[held[position]] += 1
        for position in range(guess * length, (guess + 1) * length):
            symbol: cython.int = min(guessed[position], beyond)
            if unpaired[symbol]:
                unpaired[symbol] -= 1
                tally[guess] += 1
    return tallies


def all_allowed(secret: str, choices: Sequence[Sequence[int]]) -> bool:
    """Whether each position holds one of its choices."""
    position: cython.Py_ssize_t
    symbol: cython.int
    for position in range(len(secret)):
        held: cython.int = ord(secret[position])
        for symbol in choices[position]:
            if symbol == held:
                break
        else:
            return False
    return True


def labels_of(code: str, labels: dict[int, str]) -> tuple[str, ...]:
    """The label of each character's number."""
    return tuple([labels[ord(symbol)] for symbol in code])


def unguessed(guesses: str, secret: str) -> list[int]:
    """For guesses laid end to end, the positions at which none matches."""
    length: cython.Py_ssize_t = len(secret)
    position: cython.Py_ssize_t
    positions = []
    for position in range(length):
        at: cython.Py_ssize_t = position
        while at < len(guesses) and guesses[at] != secret[position]:
            at += length
        if at >= len(guesses):
            positions.append(position)
    return positions
