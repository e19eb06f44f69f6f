"""Prove lower bounds on a count that is out of reach.

Cut the positions of one solution into blocks. Any block may be refilled in any way that keeps its
own row sums, so the product of the blocks' counts is a lower bound.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

from ..model.model import Assignment
from ..runtime.budget import Budget
from .sorted_tables import TooLarge
from .system import System, restricted
from .tables import Tables

FIRST_BLOCK = 6


def lower_bounds(system: System, solution: Assignment, budget: Budget) -> Iterator[int]:
    """Bounds from ever longer blocks, until their tables no longer fit in memory."""
    cells = [(index, cell) for index, group in enumerate(system.groups) for cell in group.cells]
    positions = [(cells[cell][0], cells[cell][1].rows) for cell in solution]
    length = FIRST_BLOCK
    while length < len(positions):
        bound = 1
        for start in range(0, len(positions), length):
            block = _block(system, positions[start : start + length])
            try:
                bound *= Tables(block, budget, "total").tally().total
            except TooLarge:
                return
            yield bound
        length += 1 + length // 8


def _block(system: System, positions: Sequence[tuple[int, tuple[int, ...]]]) -> System:
    copies = Counter(index for index, _ in positions)
    groups = [system.groups[index]._replace(copies=times) for index, times in copies.items()]
    sums = Counter(row for _, rows in positions for row in rows)
    return restricted(groups, {row: sums[row] for group in groups for row in group.rows()})
