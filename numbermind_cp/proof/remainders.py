"""Find multipliers under which every choice of live cells leaves the wrong remainder.

A change of cell in one group moves the rows' sums by a vector. The multipliers that give every
such move the remainder 0 are closed under addition; each move cuts their generators down. If one
of those left does not also give 0 for the gap between the stated sums and those of some choice,
it refutes.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from math import gcd
from operator import mul

# Has the small prime powers that a few rows can give rise to, and exceeds any count.
MODULUS = 2**6 * 3**3 * 5 * 7 * 11 * 13
# This method is cubic in the rows. Past this many, the prover tries only parity.
FEW_ROWS = 12

# A number for each row that has one.
ByRow = Mapping[int, int]


def refute(
    groups: Iterable[Sequence[ByRow]], gaps: ByRow, poll: Callable[[], None]
) -> tuple[int, dict[int, int]]:
    """A modulus and multipliers, which are empty if there are none.

    A group is the coefficients of its live cells, of which `gaps` supposes the first to be true.
    """
    generators = [[int(row == other) for other in gaps] for row in gaps]
    for first, *others in groups:
        for other in others if generators else ():
            poll()
            generators = _blind_to([other.get(r, 0) - first.get(r, 0) for r in gaps], generators)
    for multipliers in generators:
        if _remainder(multipliers, list(gaps.values())):
            common = gcd(MODULUS, *multipliers)
            lowest_terms = [multiplier // common for multiplier in multipliers]
            return MODULUS // common, dict(zip(gaps, lowest_terms, strict=True))
    return 1, {}


def _blind_to(move: list[int], generators: list[list[int]]) -> list[list[int]]:
    """Generators of those that also give this move the remainder 0, by Euclid's method."""
    blind = []
    pivot, pivot_left = [0] * len(move), 0
    for multipliers in generators:
        left = _remainder(multipliers, move)
        while left:
            times = pivot_left // left
            reduced = [(a - times * b) % MODULUS for a, b in zip(pivot, multipliers, strict=True)]
            pivot, pivot_left, multipliers, left = multipliers, left, reduced, pivot_left % left
        blind.append(multipliers)
    times = MODULUS // gcd(MODULUS, pivot_left)
    blind.append([entry * times % MODULUS for entry in pivot])
    return list(filter(any, blind))


def _remainder(multipliers: Sequence[int], counts: Sequence[int]) -> int:
    return int(sum(map(mul, multipliers, counts))) % MODULUS
