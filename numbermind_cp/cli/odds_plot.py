"""Draw odds as a picture."""

import warnings
from collections.abc import Sequence

from matplotlib import colormaps
from matplotlib.axis import Axis
from matplotlib.ticker import MaxNLocator, PercentFormatter

from ..counting.odds import OddsResult
from ..puzzle.wording import harmless
from .figures import new_figure, save_figure

MOST_SYMBOLS_NAMED = 64
MOST_POSITIONS_NAMED = 110
LONGEST_NAME = 24
# Past this many, the symbols that few positions may hold make a picture that is nearly empty.
MOST_SYMBOLS_DRAWN = 256


def save_odds_plot(result: OddsResult, path: str) -> None:
    length, symbols = len(result.odds), _symbols(result)
    nan = float("nan")
    chances = [[float(position.get(symbol, nan)) for position in result.odds] for symbol in symbols]
    positions, names = _short(result.positions or ()), _short(symbols)
    figure = new_figure(
        min(18, 5 + length / (6 if positions else 8)) + max(map(len, names)) / 12,
        min(14, 1.8 + len(symbols) / 4) + max(map(len, positions), default=0) / 12,
    )
    axes = figure.add_subplot()
    extent = 0.5, length + 0.5, len(symbols) - 0.5, -0.5
    colours = colormaps["Blues"].with_extremes(bad="0.85")
    image = axes.imshow(chances, colours, vmin=0, vmax=1, aspect="auto", extent=extent)
    image.set_interpolation("nearest")
    chance = "chance" if result.exact else "estimated chance"
    figure.colorbar(image, label=chance, format=PercentFormatter(1), pad=0.02)

    row_of = {symbol: row for row, symbol in enumerate(symbols)}
    certain = {at: row_of[symbol] for at, symbol in enumerate(result.forced, 1) if symbol in row_of}
    axes.scatter([*certain], [*certain.values()], s=min(20, 2000 / length), color="white")

    _name(axes.yaxis, names, 0, MOST_SYMBOLS_NAMED)
    if positions:
        _name(axes.xaxis, positions, 1, MOST_POSITIONS_NAMED)
        axes.tick_params("x", labelrotation=90)
    else:
        axes.xaxis.set_major_locator(MaxNLocator(20, steps=[1, 2, 5, 10], integer=True))
    title = "Exact odds" if result.exact else "ESTIMATED odds"
    undecided = f", {len(result.undecided):,} undecided" if result.undecided else ""
    axes.set_title(f"{title}; dots are proved certain ({len(certain):,} of {length:,}{undecided})")
    ragged = any(len(position) < len(result.alphabet) for position in result.odds)
    axes.set(xlabel="position" + " (grey: not one of its options)" * ragged, ylabel="symbol")
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        save_figure(figure, path)


def _symbols(result: OddsResult) -> Sequence[str]:
    """The alphabet or, if it is too large to draw, the symbols with the highest chances."""
    if len(result.alphabet) <= MOST_SYMBOLS_DRAWN:
        return result.alphabet
    ranked = sorted((-float(p), symbol) for odds in result.odds for symbol, p in odds.items())
    return [*dict.fromkeys(symbol for _, symbol in ranked)][:MOST_SYMBOLS_DRAWN]


def _short(names: Sequence[str]) -> list[str]:
    safe = map(harmless, names)
    return [name if len(name) <= LONGEST_NAME else name[: LONGEST_NAME - 1] + "…" for name in safe]


def _name(axis: Axis, names: Sequence[str], first: int, most: int) -> None:
    step = 1 + len(names) // (most + 1)
    axis.set_ticks(range(first, first + len(names), step), names[::step], parse_math=False)
