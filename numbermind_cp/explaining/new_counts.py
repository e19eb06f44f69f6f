"""List the new scores that sets of wrong clues can take, where they leave many secrets."""

from collections.abc import Iterable
from heapq import heappop, heappush

from ..model.lowering import clue_rows
from ..runtime.budget import Budget
from ..solving.subsets import Band, Subsets
from .blocks import FEW, Block
from .shortlist import Shortlist, distance

Box = tuple[Band, ...]


def list_new_counts(
    subsets: Subsets, wrong_sets: Iterable[Block], shortlist: Shortlist, limit: int, budget: Budget
) -> None:
    """Search boxes of tallies, nearest to the stated ones first, until the list overflows.

    Each set must be a smallest repair, so that none of its clues can keep its score.
    """
    puzzle = subsets.puzzle
    boxes: list[tuple[int, int, Box, Block]] = []

    def push(box: Box, wrong: Block) -> None:
        by_clue = ([b for b in box if b.row in clue_rows(puzzle, clue)] for clue in wrong)
        least = sum(max(1, distance(puzzle, bands)) for bands in by_clue)
        heappush(boxes, (least, sum(high - low for _, low, high in box), box, wrong))

    for wrong in wrong_sets:
        push(tuple(Band(row, 0, puzzle.scoring.most) for row in subsets.rows(wrong)), wrong)
    while boxes and shortlist.within(boxes[0][0]) <= limit:
        _, width, box, wrong = heappop(boxes)
        secrets = subsets.secrets(subsets.without(wrong), FEW, budget, box)
        if len(secrets) < FEW:
            shortlist.add_every(secrets, budget)
            continue
        for code in secrets:
            shortlist.add(code)
        if width:
            *others, (row, low, high) = sorted(box, key=lambda band: band.high - band.low)
            seen = puzzle.tallies(secrets[0])[row]
            for start, end in (low, seen - 1), (seen, seen), (seen + 1, high):
                if start <= end:
                    push((*others, Band(row, start, end)), wrong)
