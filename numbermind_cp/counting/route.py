"""Prepare layers for the beam: an order of positions, and what the later ones tend to add."""

from array import array
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .beam import Course
from .estimate import RIDGE, Floats
from .layers import Layer, Targets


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
        )
        starts = array("i", np.cumsum([0, *(len(draw.chances) for draw in draws)]).tolist())
        floats = (array("f", part.astype(np.float32).tobytes()) for part in parts)
        self.course = Course([*targets.values()], starts, *floats)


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


def _later(values: list[Floats]) -> Floats:
    """For each position, the sum of the values of those after it."""
    sums: Floats = np.cumsum([0 * values[0], *values[:0:-1]], axis=0)[::-1]
    return sums
