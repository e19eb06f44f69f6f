"""The modulo totalizer of Ogawa and others (2013). PySAT's own leaks memory on every call.

A tree adds up the literals. Each node holds its count as a quotient and a remainder, both unary:
`digits[i]` is forced true once that part is more than i. The clauses only push counts up, which
is all that an upper bound needs.
"""

from collections.abc import Sequence
from typing import NamedTuple

from .pseudo_boolean import Clause


class _Count(NamedTuple):
    quotient: Sequence[int]
    remainder: Sequence[int]


class ModuloTotalizer:
    """`clauses` say that at most `bound` literals are true. New variables follow `variables`."""

    def __init__(self, literals: Sequence[int], bound: int, modulus: int, variables: int) -> None:
        self.clauses: list[Clause] = []
        self.variables = variables
        self._modulus = modulus
        self._largest_quotient, spare = divmod(bound, modulus)
        total = self._count(literals)
        full = _unless(total.quotient)[self._largest_quotient]
        self.clauses += [[*full, -digit] for digit in total.remainder[spare : spare + 1]]

    def _count(self, literals: Sequence[int]) -> _Count:
        size, modulus = len(literals), self._modulus
        if size == 1:
            return _Count((), literals)
        left, right = self._count(literals[: size // 2]), self._count(literals[size // 2 :])
        remainder = self._new(min(size, modulus - 1))
        quotient = self._new(min(size // modulus, self._largest_quotient))
        carry = self._new(size >= modulus)
        for total, unless in _sums(left.remainder, right.remainder):
            if 0 < total < modulus:
                self.clauses.append([*unless, remainder[total - 1], *carry])
            elif total == modulus:
                self.clauses.append([*unless, *carry])
            elif total > modulus:
                self.clauses.append([*unless, remainder[total - modulus - 1]])
        # Just past the last digit, the slice is empty and the clause forbids that sum.
        for total, unless in _sums(left.quotient, right.quotient):
            if 0 < total <= len(quotient) + 1:
                self.clauses.append([*unless, *quotient[total - 1 : total]])
            if carry and total <= len(quotient):
                self.clauses.append([*unless, -carry[0], *quotient[total : total + 1]])
        return _Count(quotient, remainder)

    def _new(self, count: int) -> list[int]:
        self.variables += count
        return list(range(self.variables + 1 - count, self.variables + 1))


def _unless(digits: Sequence[int]) -> list[Clause]:
    """For each value, the literals that satisfy a clause while the number is below it."""
    return [[], *[[-digit] for digit in digits]]


def _sums(left: Sequence[int], right: Sequence[int]) -> list[tuple[int, Clause]]:
    others = list(enumerate(_unless(right)))
    return [(i + j, one + other) for i, one in enumerate(_unless(left)) for j, other in others]
