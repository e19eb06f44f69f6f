"""Prove lower bounds on a count that is out of reach.

Cut the positions of one solution into blocks. Any block may be refilled in any way that keeps its
own row sums, so the product of the blocks' counts is a lower bound. Short blocks are counted in
full by tables. In long ones, the beam counts the refills that it finds.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from ..model.model import Assignment
from ..runtime.budget import Budget
from .component import Column, Component
from .layers import Layer, Targets, group_layers
from .sorted_tables import TooLarge
from .tables import Tables
from .work import work_in

FIRST_BLOCK = 6
# Laying a block's tables out costs this much for each position.
WORK_PER_POSITION = work_in(1e-4)
BEAM_WIDTH = 20_000
MOST_BEAM_BLOCKS = 4


class _Taken(NamedTuple):
    """A position of the solution: its group's layer, and the column of its cell."""

    layer: Layer
    column: Column


def lower_bounds(
    component: Component,
    solution: Assignment,
    multipliers: Sequence[float] | None,
    work: float,
    budget: Budget,
) -> Iterator[int]:
    """Bounds from blocks of several lengths. With the rows' multipliers, the beam counts them."""
    with suppress(TooLarge):
        layers = group_layers(component, budget)
        cells = [_Taken(layer, column) for layer in layers for column in layer.columns]
        positions = [cells[cell] for cell in solution]
        if multipliers is None:
            yield from _by_tables(positions, work, budget)
        else:
            yield from _by_beam(positions, multipliers, work, budget)


def _by_tables(positions: Sequence[_Taken], work: float, budget: Budget) -> Iterator[int]:
    """Ever longer blocks, until the work is done."""
    length = FIRST_BLOCK
    while length < len(positions):
        bound = 1
        for start in range(0, len(positions), length):
            tables = Tables(*_block(positions[start : start + length]), budget, "total")
            if not tables.grow(work):
                return
            work -= tables.work + length * WORK_PER_POSITION
            bound *= tables.counts().total
            yield bound
        length += 1 + length // 8


def _by_beam(
    positions: Sequence[_Taken], multipliers: Sequence[float], work: float, budget: Budget
) -> Iterator[int]:
    """Ever more blocks, each with a fair share of every kind of position."""
    from .beam import Beam
    from .route import Route

    for blocks in range(1, min(MOST_BEAM_BLOCKS, len(positions)) + 1):
        bound = 1
        for first in range(blocks):
            route = Route(*_block(positions[first::blocks]), multipliers)
            beam = Beam(route.course, BEAM_WIDTH, budget.check)
            if run := beam.run(0):
                bound *= run.solutions
                yield bound
            if (work := work - beam.work) < 0:
                return


def _block(positions: Sequence[_Taken]) -> tuple[list[Layer], Targets]:
    """The layers of these positions, and the sums that the solution gives their rows."""
    copies = Counter(layer.first for layer, _ in positions)
    layers = {layer.first: layer._replace(copies=copies[layer.first]) for layer, _ in positions}
    sums = Counter[int]()
    for _, column in positions:
        sums.update(column)
    return [*layers.values()], {row: sums[row] for layer in layers.values() for row in layer.reach}
