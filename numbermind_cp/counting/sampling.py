"""Draw secrets uniformly, by walking back through the tables that count them."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..model.reduction import Reduction
from ..runtime.budget import Budget
from .sorted_tables import LIMB_BITS, Table, TooLarge
from .system import SLACK, system_of
from .tables import Layer, Tables

Array = NDArray[Any]

# Counts with more limbs would overflow a float.
MOST_LIMBS = 30


def draw_secrets(
    reduction: Reduction, draws: int, seconds: float, seed: int, budget: Budget
) -> list[str]:
    """Secrets as symbol codes; none if none fits, or the tables do not meet in these seconds."""
    system = system_of(reduction, budget)
    try:
        tables = Tables(system, budget, "shares")
        trail = tables.trail() if tables.grow(seconds) else []
    except TooLarge:
        return []
    if not trail or trail[-1].limbs > MOST_LIMBS:
        return []
    rng, symbols = np.random.default_rng(abs(seed)), len(reduction.original.group(0))
    cell_map = np.reshape(reduction.cell_map, (-1, symbols))
    codes = np.zeros((draws, len(cell_map)), np.uint8)
    for position, symbol in (divmod(cell, symbols) for cell in reduction.settled):
        codes[:, position] = symbol
    members = reduction.members()
    for layer, moves in _walk_back(tables.layers, trail, draws, rng):
        budget.check()
        if (group := system.groups[layer.group].number) != SLACK:
            position, cells = members[group].pop(), reduction.model.group_start[group] + moves
            codes[:, position] = _weighted(cell_map[position] == cells[:, None], rng)
    return [secret.tobytes().decode("latin-1") for secret in codes]


def _walk_back(
    layers: Sequence[Layer], trail: Sequence[Table], draws: int, rng: np.random.Generator
) -> Iterator[tuple[Layer, Array]]:
    """From the last layer to the first, the move that each draw takes."""
    sums = np.tile(_keys(trail[-1]), (draws, 1))
    for layer, table in zip(layers[::-1], trail[-2::-1], strict=True):
        moves = Table(table.words, 1, layer.moves)
        earlier = sums[:, None] - _keys(moves)
        taken = _weighted(_ways(table, earlier) * np.asarray(moves.counts), rng)
        sums = earlier[np.arange(draws), taken]
        yield layer, taken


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


def _weighted(weights: Array, rng: np.random.Generator) -> Array:
    """For each line of weights, an index drawn in proportion to them."""
    totals = weights.cumsum(axis=1)
    drawn: Array = (totals > totals[:, -1:] * rng.random((len(totals), 1))).argmax(axis=1)
    return drawn
