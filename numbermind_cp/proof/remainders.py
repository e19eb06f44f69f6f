"""Find row weights under which every choice of live cells leaves the wrong remainder.

A change of cell at one position moves the rows' counts by a vector. Weights that give every such
move the remainder 0 form a group; each move cuts its generators down. If one of those left does
not also give 0 for the gap between the stated counts and those of some choice, it refutes.
"""

from collections.abc import Callable, Iterable, Sequence
from math import gcd
from operator import mul, sub

# Has the small prime powers that a few rows can give rise to, and exceeds any count.
MODULUS = 2**6 * 3**3 * 5 * 7 * 11 * 13
# The general method is cubic in the rows; past this many, only parity is tried.
FEW_ROWS = 12

Refutation = tuple[int, list[int]]


def refute(
    moves: Iterable[tuple[int, int]], gap: Sequence[int], poll: Callable[[], None]
) -> Refutation | None:
    """A modulus and a weight for each row. A move is two cells, each as a bit mask of its rows."""
    if len(gap) > FEW_ROWS:
        return _by_parity({one ^ other for one, other in moves}, gap, poll)
    rows = len(gap)
    generators = [_bits(1 << row, rows) for row in range(rows)]
    for one, other in moves:
        poll()
        generators = _blind_to(list(map(sub, _bits(one, rows), _bits(other, rows))), generators)
        if not generators:
            break
    for weights in generators:
        if _remainder(weights, gap):
            common = gcd(MODULUS, *weights)
            return MODULUS // common, [weight // common for weight in weights]
    return None


def _by_parity(moves: set[int], gap: Sequence[int], poll: Callable[[], None]) -> Refutation | None:
    generators = [1 << row for row in range(len(gap))]
    for move in moves:
        poll()
        odd = [rows for rows in generators if (rows & move).bit_count() & 1]
        if odd:
            generators = [rows for rows in generators if not (rows & move).bit_count() & 1]
            generators += [rows ^ odd[0] for rows in odd[1:]]
    odd_gaps = sum((missing & 1) << row for row, missing in enumerate(gap))
    for rows in generators:
        if (rows & odd_gaps).bit_count() & 1:
            return 2, _bits(rows, len(gap))
    return None


def _blind_to(move: list[int], generators: list[list[int]]) -> list[list[int]]:
    """Generators of the weights that also give this move the remainder 0, by Euclid's method."""
    blind = []
    pivot, pivot_left = [0] * len(move), 0
    for weights in generators:
        left = _remainder(weights, move)
        while left:
            times = pivot_left // left
            reduced = [(a - times * b) % MODULUS for a, b in zip(pivot, weights, strict=True)]
            pivot, pivot_left, weights, left = weights, left, reduced, pivot_left % left
        blind.append(weights)
    times = MODULUS // gcd(MODULUS, pivot_left)
    blind.append([weight * times % MODULUS for weight in pivot])
    return list(filter(any, blind))


def _remainder(weights: Sequence[int], counts: Sequence[int]) -> int:
    return int(sum(map(mul, weights, counts))) % MODULUS


def _bits(mask: int, size: int) -> list[int]:
    return [mask >> bit & 1 for bit in range(size)]
