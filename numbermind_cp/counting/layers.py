"""Lay a System out for dynamic programming: an order of positions, and a field for each row."""

from collections import Counter
from collections.abc import Iterable, Sequence
from math import log2

from ..runtime.budget import Budget
from .sorted_tables import WORD_BITS
from .system import SLACK, System

# Ordering looks at each row of each group once for every group.
MOST_ORDERING_STEPS = 500_000


class Fields:
    """Where each row's sum lies in a key. The lowest `spare` bits belong to no row."""

    def __init__(self, targets: Sequence[int], spare: int) -> None:
        self.spare = spare
        self.units: list[int] = []
        self.guard = self.target = 0
        at = spare
        for target in targets:
            width = max(1, target.bit_length())
            if at % 64 + width + 1 > WORD_BITS:
                at += 64 - at % 64
            self.units.append(1 << at)
            self.target += target << at
            self.guard += 1 << at + width
            at += width + 1
        self.words = at // 64 + 1

    def key(self, rows: Iterable[int]) -> int:
        return sum(map(self.units.__getitem__, rows))


def order_of(system: System, budget: Budget) -> list[int]:
    """The groups in an order that keeps few rows open at a time. Slack closes its row."""
    rows_of = system.rows_of(budget)
    left = [index for index, group in enumerate(system.groups) if group.number != SLACK]
    slack = {min(rows_of[index]): index for index in set(range(len(rows_of))).difference(left)}
    waiting = Counter[int]()
    for index in left:
        budget.check()
        waiting.update(rows_of[index])
    order = [index for row, index in slack.items() if not waiting[row]]
    bits = [log2(target + 1) for target in system.targets]
    opened: set[int] = set()

    def growth(index: int) -> float:
        # A row that is nearly closed counts for part of its width, to look a little ahead.
        rows = rows_of[index]
        return sum(bits[row] * ((row not in opened) - 1 / waiting[row]) for row in rows)

    greedy = len(left) * waiting.total() <= MOST_ORDERING_STEPS
    left.reverse()
    while left:
        budget.check()
        index = left.pop(left.index(min(reversed(left), key=growth)) if greedy else -1)
        order.append(index)
        opened |= rows_of[index]
        waiting.subtract(rows_of[index])
        order += [slack[row] for row in rows_of[index] if row in slack and not waiting[row]]
    return order


def box_bits(
    system: System, order: Sequence[int], head_start: dict[int, int], budget: Budget
) -> list[float]:
    """After each position, log2 of how many keys the rows' ranges allow.

    `head_start` is what a row may hold before the first position.
    """
    targets = system.targets
    done, left = Counter(head_start), Counter[int]()
    for group in system.groups:
        budget.check()
        left.update(dict.fromkeys(group.rows(), group.copies))

    def bits(row: int) -> float:
        return log2(max(0, min(targets[row], done[row]) - max(0, targets[row] - left[row])) + 1)

    boxes = [sum(map(bits, range(len(targets))))]
    for index in order:
        rows = system.groups[index].rows()
        for _ in range(system.groups[index].copies):
            budget.check()
            box = boxes[-1] - sum(map(bits, rows))
            done.update(rows)
            left.subtract(rows)
            boxes.append(box + sum(map(bits, rows)))
    return boxes
