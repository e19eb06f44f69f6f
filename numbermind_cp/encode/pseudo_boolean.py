"""Reduce `sum of weight * literal <= bound` to constraints that only count literals.

A small weight just repeats its literal. Large weights are added digit by digit, as in the
polynomial watchdog of Bailleux, Boufkhad and Roussel, with each carry a unary number. What comes
out can go to any cardinality encoding, or to a solver that counts by itself.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from math import gcd
from typing import NamedTuple

Clause = list[int]
# A literal and its positive weight.
Term = tuple[int, int]

BASE = 4
# Repeating propagates better than carrying, so it is used up to this mean weight.
MAX_REPEATS = 16


class AtMost(NamedTuple):
    """At most `bound` of the literals are true. One that is repeated counts each time."""

    literals: list[int]
    bound: int


def weighted_at_most(
    terms: Sequence[Term], bound: int, new_variables: Callable[[int], Sequence[int]]
) -> Iterator[list[Clause] | AtMost]:
    if bound < 0:
        yield [[]]
        return
    if too_heavy := [[-literal] for literal, weight in terms if weight > bound]:
        yield too_heavy
        terms = [term for term in terms if term[1] <= bound]
    if sum(weight for _, weight in terms) <= bound:
        return
    common = gcd(*(weight for _, weight in terms))
    terms, bound = [(literal, weight // common) for literal, weight in terms], bound // common
    while sum(weight for _, weight in terms) > MAX_REPEATS * len(terms):
        # The last digits add up to at most the bound's last digit, plus BASE times the carry.
        bound, digit = divmod(bound, BASE)
        column = _repeated([(literal, weight % BASE) for literal, weight in terms])
        carries = new_variables(max(0, -((digit - len(column)) // BASE)))
        yield [[carry, -further] for carry, further in pairwise(carries)]
        unused = _repeated([(-carry, BASE) for carry in carries])
        yield AtMost(column + unused, digit + len(unused))
        terms = [(literal, weight // BASE) for literal, weight in terms if weight >= BASE]
        terms += [(carry, 1) for carry in carries]
    yield AtMost(_repeated(terms), bound)


def foreseen_counts(terms: int, total: int, bound: int) -> Iterator[tuple[int, int]]:
    """About the size and bound of each AtMost, for so many terms whose weights have this total."""
    carries = 0
    while 0 <= bound < total > MAX_REPEATS * (terms + carries):
        column = terms * (BASE - 1) // 2 + carries
        carries = column // BASE
        yield 2 * column, column
        total, bound = total // BASE + carries, bound // BASE
    yield total, bound


def _repeated(terms: Sequence[Term]) -> list[int]:
    return [literal for literal, weight in terms for _ in range(weight)]
