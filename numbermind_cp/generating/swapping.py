"""Search for fewer clues, by swapping a clue for the best of many fresh ones."""

from collections.abc import Iterator, Sequence

from ..puzzle import Clue
from .planting import Planting

# Fresh clues looked at in one step.
POOL = 2000
# A clue stays put if more rivals than this would fit without it.
MOST_RIVALS = 3000


def improvements(planting: Planting, clues: list[Clue]) -> Iterator[list[Clue]]:
    """After each step, the shortest unique and minimal set of clues so far.

    The search holds one clue fewer than that. A step takes out the oldest clue, lists the rivals
    that then fit, and puts in the clue that leaves fewest of them, which may be the same one.
    """
    best, held = clues, _one_fewer(planting, clues)
    while held:
        oldest, *held = held
        rivals = planting.rivals(held, MOST_RIVALS)
        left, clue = (1, oldest) if rivals is None else _best_swap(planting, held, oldest, rivals)
        held.append(clue)
        if left == 0:
            best = planting.pruned(held)
            held = _one_fewer(planting, best)
        yield best


def _one_fewer(planting: Planting, clues: Sequence[Clue]) -> list[Clue]:
    """Without a clue of the commonest count, which tells least."""
    weakest = max(range(len(clues)), key=lambda at: planting.sampler.ways[clues[at].matches])
    return [*clues[:weakest], *clues[weakest + 1 :]]


def _best_swap(
    planting: Planting, held: Sequence[Clue], oldest: Clue, rivals: Sequence[str]
) -> tuple[int, Clue]:
    """The clue that leaves fewest rivals, and how many. A tie goes to the rarer count."""
    holders = _holders(rivals, len(planting.secret))
    zero_allowed = planting.zero_allowed(held)
    scored = []
    for _ in range(POOL):
        planting.budget.check()
        clue = planting.sampler.deal(zero_allowed) or oldest
        scored.append((_fitting(clue, holders, len(rivals)), clue))
    scored.append((_fitting(oldest, holders, len(rivals)), oldest))
    return min(scored, key=lambda pair: (pair[0], planting.sampler.ways[pair[1].matches]))


def _holders(rivals: Sequence[str], length: int) -> list[dict[str, int]]:
    """By position and symbol, the rivals that have it there, as one bit each."""
    holders: list[dict[str, int]] = [{} for _ in range(length)]
    for number, rival in enumerate(rivals):
        bit = 1 << number
        for here, symbol in zip(holders, rival, strict=True):
            here[symbol] = here.get(symbol, 0) | bit
    return holders


def _fitting(clue: Clue, holders: Sequence[dict[str, int]], rivals: int) -> int:
    """How many rivals fit the clue. Their matches are added up side by side, in binary."""
    digits = [0] * len(holders).bit_length()
    for here, symbol in zip(holders, clue.guess, strict=True):
        carry, place = here.get(symbol, 0), 0
        while carry:
            digits[place], carry = digits[place] ^ carry, digits[place] & carry
            place += 1
    fitting = (1 << rivals) - 1
    for place, digit in enumerate(digits):
        fitting &= digit if clue.matches >> place & 1 else ~digit
    return fitting.bit_count()
