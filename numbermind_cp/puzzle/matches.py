"""Count the matches of guesses."""

# mypy: no-warn-return-any

from __future__ import annotations

from array import array
from collections.abc import Sequence

import cython


def matches(guess: str, secret: str) -> int:
    """The number of positions at which the two strings hold the same character."""
    position: cython.Py_ssize_t
    total: cython.Py_ssize_t = 0
    for position in range(min(len(guess), len(secret))):
        total += guess[position] == secret[position]
    return total


def match_tallies(guesses: str, secret: str, weights: Sequence[int] | None) -> array[int]:
    """For guesses laid end to end, the weights of the positions at which each one matches."""
    length: cython.Py_ssize_t = len(secret)
    weighted: cython.bint = weights is not None
    guess: cython.Py_ssize_t
    position: cython.Py_ssize_t
    tallies = []
    for guess in range(len(guesses) // length):
        total: cython.longlong = 0
        for position in range(length):
            if not weighted:
                total += guesses[guess * length + position] == secret[position]
            elif guesses[guess * length + position] == secret[position]:
                weight: cython.longlong = weights[position]  # type: ignore[index]
                total += weight
        tallies.append(total)
    return array("i", tallies)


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
