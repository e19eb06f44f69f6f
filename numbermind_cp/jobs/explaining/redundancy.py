"""Find the clues that could each be dropped without adding a solution."""

from collections.abc import Iterator, Sequence

from ...budget import Budget
from ..subsets import Subsets

# With fewer solutions than this, counting them shows whether dropped clues added one.
COUNTABLE = 300


def redundant_clues(
    subsets: Subsets, clues: Sequence[int], budget: Budget, seconds: float
) -> Iterator[int]:
    """The redundant ones among `clues`, as they are proved. The puzzle must have a solution.

    If a whole block of clues can go, so can each of them. A block gets `seconds` to show it.
    """
    solutions = subsets.attempt(subsets.everything, COUNTABLE, budget, 10 * seconds)
    count = len(solutions) if solutions and len(solutions) < COUNTABLE else None
    blocks, done = [clues] if clues else [], 0
    while blocks:
        budget.report("redundant clues", done / len(clues))
        block = blocks.pop()
        if len(block) == 1:
            done += 1
            if not _adds_solution(subsets, block[0], count, budget):
                yield block[0]
        elif (
            count
            and len(subsets.attempt(subsets.without(block), count + 1, budget, seconds) or ())
            == count
        ):
            done += len(block)
            yield from block
        else:
            blocks += block[len(block) // 2 :], block[: len(block) // 2]


def _adds_solution(subsets: Subsets, clue: int, count: int | None, budget: Budget) -> bool:
    others = subsets.without([clue])
    if count is not None:
        return len(subsets.secrets(others, count + 1, budget)) > count
    stated = subsets.puzzle.clues[clue].matches
    return any(
        low <= high and subsets.secrets(others, 1, budget, [(clue, low, high)])
        for low, high in ((0, stated - 1), (stated + 1, subsets.puzzle.length))
    )
