"""The cactus plot: how many puzzles each solver settles within a given time each."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import TYPE_CHECKING

from .figures import new_figure

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def cactus(solved: Mapping[str, Sequence[float]], puzzles: int) -> "Figure":
    """`solved` holds the seconds of the runs that reached a verdict, by solver."""
    figure = new_figure(8, 4.5)
    axes = figure.add_subplot(yscale="log", xlim=(0.5, puzzles + 0.5))
    for (label, seconds), marker in zip(solved.items(), cycle("os^Dv<>PX"), strict=False):
        axes.plot(range(1, len(seconds) + 1), sorted(seconds), marker=marker, ms=4, label=label)
    axes.set_xlabel(f"puzzles settled, of {puzzles}")
    axes.set_ylabel("seconds for each")
    axes.locator_params("x", integer=True, min_n_ticks=1)
    axes.grid(alpha=0.3)
    figure.legend(loc="outside right upper")
    return figure
