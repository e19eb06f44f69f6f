"""List the counts that wrong clues could have, where there are too many secrets to go through."""

from collections.abc import Iterable
from heapq import heappop, heappush

from ..puzzle.matches import matches
from ..runtime.budget import Budget
from .shortlist import Shortlist
from .subsets import Band, Subsets

# A question that has fewer secrets than this is answered by listing them.
FEW = 16

Box = tuple[Band, ...]


def list_new_counts(
    subsets: Subsets,
    wrong_sets: Iterable[tuple[int, ...]],
    shortlist: Shortlist,
    limit: int,
    budget: Budget,
) -> None:
    """Search boxes of counts, nearest to the stated ones first, until the list overflows.

    Each set must be a smallest repair, so that none of its clues can keep its count.
    """
    clues = subsets.puzzle.clues
    boxes: list[tuple[int, int, Box]] = []

    def push(box: Box) -> None:
        distance = sum(
            max(1, low - clues[at].matches, clues[at].matches - high) for at, low, high in box
        )
        heappush(boxes, (distance, sum(high - low for _, low, high in box), box))

    for wrong in wrong_sets:
        push(tuple((at, 0, subsets.puzzle.length) for at in wrong))
    while boxes and shortlist.within(boxes[0][0]) <= limit:
        _, width, box = heappop(boxes)
        secrets = subsets.secrets(subsets.without(at for at, _, _ in box), FEW, budget, box)
        if len(secrets) < FEW:
            shortlist.add_every(secrets)
            continue
        for secret in secrets:
            shortlist.add(secret)
        if width:
            *others, (at, low, high) = sorted(box, key=lambda band: band[2] - band[1])
            seen = matches(clues[at].guess, secrets[0])
            for start, end in (low, seen - 1), (seen, seen), (seen + 1, high):
                if start <= end:
                    push((*others, (at, start, end)))
