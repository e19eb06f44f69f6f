"""Find the clues that could each be dropped without adding a solution."""

from collections.abc import Iterator, Sequence

from ..runtime.budget import Budget
from .subsets import Subsets

# With fewer solutions than this, counting them shows whether dropped clues added one.
COUNTABLE = 300


def redundant_clues(
    subsets: Subsets, clues: Sequence[int], budget: Budget, seconds: float
) -> Iterator[int]:
    """The redundant ones among `clues`, as they are proved. The puzzle must have a solution.

    If a whole block of clues can go, so can each of them. A block gets `seconds` to show it.
    """
    worth_listing = min(COUNTABLE, 4 * len(clues) + 2)
    solutions = subsets.attempt(subsets.everything, worth_listing, budget, 10 * seconds)
    count = len(solutions) if solutions and len(solutions) < worth_listing else None
    blocks, done = [clues] if clues else [], 0
    while blocks:
        budget.report("redundant clues", done / len(clues))
        block = blocks.pop()
        if len(block) == 1:
            done += 1
            if not _adds_solution(subsets, block[0], count, budget):
                yield block[0]
        elif count is not None and _can_all_go(subsets, block, count, budget, seconds):
            done += len(block)
            yield from block
        else:
            blocks += block[len(block) // 2 :], block[: len(block) // 2]


def _can_all_go(
    subsets: Subsets, block: Sequence[int], count: int, budget: Budget, seconds: float
) -> bool:
    solutions = subsets.attempt(subsets.without(block), count + 1, budget, seconds)
    return solutions is not None and len(solutions) == count


def _adds_solution(subsets: Subsets, clue: int, count: int | None, budget: Budget) -> bool:
    others = subsets.without([clue])
    if count is not None:
        return len(subsets.secrets(others, count + 1, budget)) > count
    # Where secrets abound, the first that fits the other clues nearly always breaks this one.
    if subsets.broken(subsets.secrets(others, 1, budget)[0], [clue]):
        return True
    stated = subsets.puzzle.clues[clue].matches
    return any(
        low <= high and subsets.secrets(others, 1, budget, [(clue, low, high)])
        for low, high in ((0, stated - 1), (stated + 1, subsets.puzzle.length))
    )
