"""Lay a Model out for dynamic programming: a layer for each position, and a field for each row."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from math import log2
from typing import NamedTuple

from ..runtime.budget import Budget
from .component import Column, Component, columns_of
from .sorted_tables import WORD_BITS, TooLarge

# Ordering looks at each row of each group once for every group.
MOST_ORDERING_STEPS = 500_000
MOST_ROWS = 4000
MOST_ENTRIES = 300_000
# A range has a move for each of its values.
MOST_SLACK = 20_000

# The sum that each row must reach.
Targets = Mapping[int, int]


class Layer(NamedTuple):
    """`copies` positions, each of which makes one move. Move m adds `columns[m]` to the rows.

    The moves are the cells from `first` on. A layer without cells is the slack of a row with a
    range, which makes up the difference to its upper end, so that every row is an equation.
    `reach` is the most that one move adds to each row.
    """

    first: int | None
    copies: int
    columns: Sequence[Column]
    multiplicity: Sequence[int]
    marks: Sequence[int]
    reach: Column


def new_layer(
    first: int | None,
    copies: int,
    columns: Sequence[Column],
    multiplicity: Sequence[int],
    marks: Sequence[int],
) -> Layer:
    reach: Column = {}
    for column in columns:
        for row, coefficient in column.items():
            if coefficient > reach.get(row, 0):
                reach[row] = coefficient
    return Layer(first, copies, columns, multiplicity, marks, reach)


def slack_layers(ranges: Iterable[tuple[int, int]]) -> list[Layer]:
    """From each row's number and the width of its range."""
    ranges = [(row, width) for row, width in ranges if width]
    if sum(width for _, width in ranges) > MOST_SLACK:
        raise TooLarge
    return [
        new_layer(None, 1, [{row: n} for n in range(moves)], [1] * moves, [0] * moves)
        for row, moves in ((row, width + 1) for row, width in ranges)
    ]


def layers_of(component: Component, budget: Budget) -> tuple[list[Layer], Targets]:
    """A layer for each group, in their order, and then the slack. May raise TooLarge."""
    model = component.model
    slack = slack_layers(enumerate(map(int.__sub__, model.high, model.low)))
    return group_layers(component, budget) + slack, dict(enumerate(model.high))


def group_layers(component: Component, budget: Budget) -> list[Layer]:
    model, multiplicity, marks, _ = component
    if model.rows > MOST_ROWS or len(model.row_cells) > MOST_ENTRIES:
        raise TooLarge
    columns, layers = columns_of(model, budget), []
    for (first, end), copies in zip(pairwise(model.group_start), model.copies, strict=True):
        moves = slice(first, end)
        layers.append(new_layer(first, copies, columns[moves], multiplicity[moves], marks[moves]))
    return layers


class Fields:
    """Where each row's sum lies in a key. The lowest `spare` bits belong to no row.

    A field holds its target, and anything that one move adds, below a guard bit.
    """

    def __init__(self, layers: Iterable[Layer], targets: Targets, spare: int = 0) -> None:
        if spare >= WORD_BITS:
            raise TooLarge
        largest = dict(targets)
        for layer in layers:
            largest.update({row: most for row, most in layer.reach.items() if most > largest[row]})
        self.spare = spare
        self.units: dict[int, int] = {}
        self.guard = self.target = 0
        at = spare
        for row, target in targets.items():
            width = max(1, largest[row].bit_length())
            if at % 64 + width + 1 > WORD_BITS:
                at += 64 - at % 64
            self.units[row] = 1 << at
            self.target += target << at
            self.guard += 1 << at + width
            at += width + 1
        self.words = at // 64 + 1

    def key(self, column: Column) -> int:
        return sum(map(int.__mul__, map(self.units.__getitem__, column), column.values()))


def ordered(layers: Sequence[Layer], targets: Targets, budget: Budget) -> list[Layer]:
    """The layers in an order that keeps few rows open at a time. Slack closes its row."""
    left = [layer for layer in layers if layer.first is not None]
    slack = {min(layer.reach): layer for layer in layers if layer.first is None}
    waiting = Counter(row for layer in left for row in layer.reach)
    order = [layer for row, layer in slack.items() if not waiting[row]]
    bits = {row: log2(target + 1) for row, target in targets.items()}
    # Opening a row adds its width. Each layer takes a part of it off again, to look a little ahead.
    row_growth = {row: bits[row] * (1 - 1 / n) for row, n in waiting.items()}

    def growth(index: int) -> float:
        return sum(map(row_growth.__getitem__, left[index].reach))

    greedy = len(left) * waiting.total() <= MOST_ORDERING_STEPS
    left.reverse()
    while left:
        budget.check()
        layer = left.pop(min(reversed(range(len(left))), key=growth) if greedy else -1)
        order.append(layer)
        for row in layer.reach:
            waiting[row] = n = waiting[row] - 1
            if n:
                row_growth[row] = -bits[row] / n
            elif row in slack:
                order.append(slack[row])
    return order


def total_reach(layers: Iterable[Layer], targets: Targets) -> Column:
    """The most that these layers, with all their copies, add to each row."""
    reach = dict.fromkeys(targets, 0)
    for layer in layers:
        for row, most in layer.reach.items():
            reach[row] += most * layer.copies
    return reach


def box_bits(
    layers: Sequence[Layer], targets: Targets, head_start: Column, budget: Budget
) -> list[float]:
    """After each position, log2 of how many keys the rows' ranges allow.

    `head_start` is what a row may hold before the first position.
    """
    done, left = dict.fromkeys(targets, 0) | head_start, total_reach(layers, targets)

    def bits(row: int) -> float:
        return log2(max(0, min(targets[row], done[row]) - max(0, targets[row] - left[row])) + 1)

    widths = {row: bits(row) for row in targets}
    boxes = [sum(widths.values())]
    for layer in layers:
        for _ in range(layer.copies):
            budget.check()
            box = boxes[-1]
            for row, most in layer.reach.items():
                done[row] += most
                left[row] -= most
                box -= widths[row]
                widths[row] = bits(row)
                box += widths[row]
            boxes.append(box)
    return boxes
