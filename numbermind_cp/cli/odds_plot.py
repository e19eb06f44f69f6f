"""Draw odds as a picture."""

import warnings

from matplotlib.ticker import MaxNLocator, PercentFormatter

from ..counting.odds import OddsResult
from ..puzzle.wording import harmless
from .figures import new_figure, save_figure

MOST_SYMBOLS_NAMED = 64


def save_odds_plot(result: OddsResult, path: str) -> None:
    alphabet, length = result.alphabet, len(result.odds)
    chances = [[float(position[symbol]) for position in result.odds] for symbol in alphabet]
    figure = new_figure(min(18, 5 + length / 8), min(14, 1.8 + len(alphabet) / 4))
    axes = figure.add_subplot()
    extent = 0.5, length + 0.5, len(alphabet) - 0.5, -0.5
    image = axes.imshow(chances, "Blues", vmin=0, vmax=1, aspect="auto", extent=extent)
    image.set_interpolation("nearest")
    chance = "chance" if result.exact else "estimated chance"
    figure.colorbar(image, label=chance, format=PercentFormatter(1), pad=0.02)

    certain = [(at, symbol) for at, symbol in enumerate(result.forced, 1) if symbol in alphabet]
    rows = [alphabet.index(symbol) for _, symbol in certain]
    axes.scatter([at for at, _ in certain], rows, s=min(20, 2000 / length), color="white")

    named = range(0, len(alphabet), 1 + len(alphabet) // (MOST_SYMBOLS_NAMED + 1))
    axes.set_yticks(named, [harmless(alphabet[row]) for row in named], parse_math=False)
    axes.xaxis.set_major_locator(MaxNLocator(20, steps=[1, 2, 5, 10], integer=True))
    title = "Exact odds" if result.exact else "ESTIMATED odds"
    undecided = f", {len(result.undecided):,} undecided" if result.undecided else ""
    axes.set_title(f"{title}; dots are proved certain ({len(certain):,} of {length:,}{undecided})")
    axes.set(xlabel="position", ylabel="symbol")
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        save_figure(figure, path)
