"""Draw secrets uniformly, by walking back through the tables that count them."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..model.grid import Grid
from ..model.reduction import Reduction
from ..puzzle import Code
from ..runtime.budget import Budget
from .component import whole
from .layers import layers_of
from .matching import folded
from .sorted_tables import LIMB_BITS, Table, TooLarge
from .tables import Position, Tables

Array = NDArray[Any]

# Counts with more limbs would overflow a float.
MOST_LIMBS = 30


def draw_secrets(
    reduction: Reduction, grid: Grid, draws: int, work: float, seed: int, budget: Budget
) -> list[Code]:
    """Draws with replacement; none if no secret fits, or the tables need more than this work."""
    if not reduction.model.groups:
        return [grid.code(reduction.settled)] * draws
    component, partners = folded(whole(reduction), budget)
    try:
        tables = Tables(*layers_of(component, budget), budget, "marginals")
        trail = tables.trail() if tables.grow(work) else []
    except TooLarge:
        return []
    if not trail or trail[-1].limbs > MOST_LIMBS:
        return []
    rng, model = np.random.default_rng(abs(seed)), reduction.model
    group_of = np.repeat(np.arange(model.groups), np.diff(model.group_start))
    members, numbers = reduction.members(), np.asarray(component.cells)
    partner = np.array([partners.get(cell, -1) for cell in range(model.cells)])
    # The reduced cell that each draw takes at each position.
    taken = np.full((draws, reduction.original.groups), -1, np.intc)
    only_member = np.array([positions[0] for positions in members])
    for (layer, _), moves in _walk_back(tables.positions, trail, draws, rng):
        budget.check()
        if layer.first is not None:
            cells = numbers[layer.first + moves]
            own = np.flatnonzero(cells >= 0)
            if own.size:
                taken[own, members[group_of[cells[own[0]]]].pop()] = cells[own]
            tied = own[partner[cells[own]] >= 0]
            others = partner[cells[tied]]
            taken[tied, only_member[group_of[others]]] = others
    return _spelled(taken, reduction, grid, rng)


def _spelled(
    taken: Array, reduction: Reduction, grid: Grid, rng: np.random.Generator
) -> list[Code]:
    """Choose among the symbols that each reduced cell stands for."""
    cell_map, length = np.array(reduction.cell_map), len(grid.start) - 1
    # A settled position has taken no reduced cell, so only its settled cell may match -1.
    cell_map[cell_map < 0] = -2
    cell_map[list(reduction.settled)] = -1
    cells = np.empty((len(taken), length), np.intc)
    for position in range(length):
        first, end = grid.start[position : position + 2]
        cells[:, position] = first + _drawn(cell_map[first:end] == taken[:, position, None], rng)
    symbols = cells % grid.symbols if grid.symbol_of is None else np.asarray(grid.symbol_of)[cells]
    joined = symbols.astype("<u4").tobytes().decode("utf-32-le")
    return [joined[start : start + length] for start in range(0, len(joined), length)]


def _walk_back(
    positions: Sequence[Position], trail: Sequence[Table], draws: int, rng: np.random.Generator
) -> Iterator[tuple[Position, Array]]:
    """From the last position to the first, the move that each draw takes."""
    sums = np.tile(_keys(trail[-1]), (draws, 1))
    for position, table in zip(positions[::-1], trail[-2::-1], strict=True):
        moves = Table(table.words, 1, position.moves)
        earlier = sums[:, None] - _keys(moves)
        taken = _drawn(_ways(table, earlier) * np.asarray(moves.counts), rng)
        sums = earlier[np.arange(draws), taken]
        yield position, taken


def _keys(table: Table) -> Array:
    return np.reshape(table.keys, (-1, table.words))


def _ways(table: Table, keys: Array) -> Array:
    """The table's count for each key. As big-endian bytes, keys of any width sort alike."""
    known, asked = (
        each.astype(">i8").view(f"S{8 * table.words}")[..., 0] for each in (_keys(table), keys)
    )
    at = np.searchsorted(known, asked).clip(max=len(known) - 1)
    limbs = np.reshape(table.counts, (-1, table.limbs))[at]
    ways: Array = limbs @ 2.0 ** (LIMB_BITS * np.arange(table.limbs)) * (known[at] == asked)
    return ways


def _drawn(ways: Array, rng: np.random.Generator) -> Array:
    """For each line of `ways`, an index drawn in proportion to them."""
    totals = ways.cumsum(axis=1)
    drawn: Array = (totals > totals[:, -1:] * rng.random((len(totals), 1))).argmax(axis=1)
    return drawn
