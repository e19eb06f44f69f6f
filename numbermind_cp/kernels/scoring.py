"""Count the matches of a guess."""

import cython


def matches(guess: str, secret: str) -> int:
    """The number of positions at which the two strings hold the same character."""
    position: cython.Py_ssize_t
    total: cython.Py_ssize_t = 0
    for position in range(min(len(guess), len(secret))):
        total += guess[position] == secret[position]
    return total
