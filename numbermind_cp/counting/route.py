"""Prepare layers for the beam: an order of positions, and what the later ones tend to add."""

from array import array
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .beam import HASH_BITS, Course
from .estimate import Floats
from .layers import Layer, Targets

# The filter is made from up to this many combinations, with at least so many bits for each.
MOST_COMBINATIONS = 3_000_000
BITS_EACH = 16
# Added to each variance, so that a sum that can no longer vary still has a distance.
RIDGE = 0.08
# A table's breadth grows with the entropy behind it, from this share of the beam's width.
LEAST_BREADTH = 0.08

Hashes = NDArray[np.uint64]


class Route:
    """The least predictable positions come last, where they can make up what the rows still need.

    `layers` has the layer of each position. Each move is drawn with a chance that goes with
    multiplicity * exp(multipliers . column). All solutions are then equally likely, so the count
    is exp(`log_scale`) times the chance of drawing one, whatever the multipliers are.
    """

    def __init__(
        self, layers: Sequence[Layer], targets: Targets, multipliers: Sequence[float]
    ) -> None:
        index = {row: number for number, row in enumerate(targets)}
        tilt = np.array([multipliers[row] for row in targets])
        draws = sorted((_draw(layer, index, tilt) for layer in layers), key=lambda d: d.entropy)
        draws = [draw for draw in draws for _ in range(draw.layer.copies)]
        self.layers = [draw.layer for draw in draws]
        self.log_scale = sum(draw.log_total for draw in draws) - float(tilt @ [*targets.values()])
        covariance = _later([draw.covariance for draw in draws]) + RIDGE * np.eye(len(index))
        parts = (
            np.concatenate([draw.chances for draw in draws]),
            np.concatenate([layer.multiplicity for layer in self.layers]),
            np.concatenate([draw.columns for draw in draws]),
            _later([draw.columns.min(axis=0) for draw in draws]),
            _later([draw.columns.max(axis=0) for draw in draws]),
            _later([draw.chances @ draw.columns for draw in draws]),
            np.linalg.inv(covariance),
            _breadth([draw.entropy for draw in draws]),
        )
        starts = array("i", np.cumsum([0, *(len(draw.chances) for draw in draws)]).tolist())
        floats = (array("f", part.astype(np.float32).tobytes()) for part in parts)
        salts = np.random.default_rng(0).integers(1 << HASH_BITS, size=len(index), dtype=np.uint64)
        # The 1 tells equal sums at different positions apart.
        hashes = [draw.columns.astype(np.uint64) @ salts + np.uint64(1) for draw in draws]
        goal = np.array([[*targets.values()]], np.uint64) @ salts + np.uint64(len(draws))
        move_hash = array("q", (np.concatenate(hashes) % np.uint64(1 << HASH_BITS)).tobytes())
        ends = _completable(hashes, goal)
        self.course = Course([*targets.values()], starts, move_hash, *ends, *floats)


def _completable(hashes: Sequence[Hashes], goal: Hashes) -> tuple[int, "array[int]"]:
    """Walk back from the goal, and set a bit for each state met. Also the position reached."""
    position, found = len(hashes) - 1, [goal]
    # Sorting a table costs far more than setting its bits, so the last one is left unsorted.
    while position and 2 * len(found[-1]) <= MOST_COMBINATIONS:
        states = np.unique(found[-1])
        if sum(map(len, found[:-1])) + len(states) * len(hashes[position]) > MOST_COMBINATIONS:
            break
        found[-1:] = states, (states[:, None] - hashes[position]).ravel()
        position -= 1
    bits = np.zeros(32 << (BITS_EACH * sum(map(len, found)) // 32).bit_length(), bool)
    for states in found:
        bits[(states % np.uint64(len(bits))).view(np.int64)] = True
    return position, array(
        "i", np.packbits(bits, bitorder="little").view("<i4").astype("i").tobytes()
    )


class _Draw(NamedTuple):
    """A position drawn on its own. `log_total` is that of the masses behind its `chances`."""

    layer: Layer
    columns: Floats
    chances: Floats
    covariance: Floats
    entropy: float
    log_total: float


def _draw(layer: Layer, index: dict[int, int], tilt: Floats) -> _Draw:
    columns = np.zeros((len(layer.columns), len(index)))
    for move, column in enumerate(layer.columns):
        columns[move, [index[row] for row in column]] = [*column.values()]
    logs = np.log(layer.multiplicity) + columns @ tilt
    log_total = float(np.logaddexp.reduce(logs))
    chances = np.exp(logs - log_total)
    centred = columns - chances @ columns
    entropy = float(chances @ (log_total - logs))
    return _Draw(layer, columns, chances, centred.T * chances @ centred, entropy, log_total)


def _breadth(entropies: list[float]) -> Floats:
    """Most states die near the end, so that is where they are needed: in the last quarter."""
    behind = np.cumsum(entropies) / (0.75 * sum(entropies) + 1e-9)
    breadth: Floats = (behind.clip(0) ** 1.3).clip(LEAST_BREADTH, 1)
    return breadth


def _later(values: list[Floats]) -> Floats:
    """For each position, the sum of the values of those after it."""
    sums: Floats = np.cumsum([0 * values[0], *values[:0:-1]], axis=0)[::-1]
    return sums
