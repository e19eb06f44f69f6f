"""Find the clues that could each be dropped without adding a solution."""

from collections.abc import Iterator, Sequence

from ..puzzle import Code
from ..runtime.budget import Budget
from ..solving.subsets import Band, Subsets
from .repairs import counts_only_matches

# With fewer solutions than this, counting them shows whether dropped clues added one.
COUNTABLE = 300
# With this many symbols in the guesses, one bound on all clues beats a question for each block.
LARGE = 200_000


def redundant_clues(
    subsets: Subsets, clues: Sequence[int], budget: Budget, seconds: float
) -> Iterator[int]:
    """The redundant ones among `clues`, as they are proved. The puzzle must have a solution.

    If a whole block of clues can go, so can each of them. A block gets `seconds` to show it.
    """
    worth_listing = min(COUNTABLE, 4 * len(clues) + 2)
    solutions = subsets.attempt(subsets.everything, worth_listing, budget, 10 * seconds)
    count = len(solutions) if solutions and len(solutions) < worth_listing else None
    if (
        solutions
        and count
        and (needed := _needed_by_margins(subsets, solutions[0], budget)) is not None
    ):
        yield from (clue for clue in clues if clue not in needed)
        return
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


def _needed_by_margins(subsets: Subsets, solution: Code, budget: Budget) -> set[int] | None:
    """The clues that some secret breaks alone, if all such secrets can be listed."""
    puzzle = subsets.puzzle
    if len(puzzle.coded) < LARGE or not counts_only_matches(puzzle):
        return None
    from .nearby import Nearby

    if (secrets := Nearby(puzzle, budget).secrets(solution, 1, budget)) is None:
        return None
    allowed = (code for code in secrets if not any(puzzle.broken_rules(code)))
    return {broken[0] for broken in map(puzzle.broken_clues, allowed) if len(broken) == 1}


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
    puzzle = subsets.puzzle
    if puzzle.broken_clues(subsets.secrets(others, 1, budget)[0]):
        return True
    return any(
        low <= high and subsets.secrets(others, 1, budget, [Band(row, low, high)])
        for row in subsets.rows([clue])
        for low, high in ((0, puzzle.low[row] - 1), (puzzle.high[row] + 1, puzzle.scoring.most))
    )
