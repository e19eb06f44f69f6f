"""Draw odds as text."""

import shutil
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction

from ..counting.odds import OddsResult
from ..puzzle.wording import harmless
from .output import columns

CERTAIN, IMPOSSIBLE = "#", "."
PERCENT_WIDTH = 4
MARGIN = 3
MOST_LISTED = 8


def heat_map(result: OddsResult) -> Iterator[str]:
    """A line for each symbol or, where positions or symbols have names, for each position."""
    width = shutil.get_terminal_size().columns
    title = "Odds" if result.exact else "ESTIMATED odds"
    if result.positions is None and isinstance(result.alphabet, str):
        yield from _by_symbol(result, title, width - MARGIN)
    else:
        yield f"{title} in percent:"
        yield from _by_position(result, width)
    yield f"{CERTAIN} is proved certain, and {IMPOSSIBLE} is proved impossible."


def _by_symbol(result: OddsResult, title: str, room: int) -> Iterator[str]:
    """Percentages if they fit across the terminal; otherwise one digit each, in blocks."""
    length = len(result.odds)
    roomy = length * PERCENT_WIDTH <= room
    block = length if roomy else max(1, min(room, 110) // 11) * 10
    scale = "in percent" if roomy else "in tenths (0 is under 10%, 9 is 90% or more)"
    yield f"{title} {scale}:"
    for start in range(0, length, block):
        positions = range(start, min(length, start + block))
        yield from [""] * (start > 0)
        yield " " * MARGIN + (_numbers(positions) if roomy else _ruler(positions))
        for symbol in result.alphabet:
            chances = [result.odds[position].get(symbol, 0) for position in positions]
            if any(chances):
                marks = _percents(chances) if roomy else _tenths(chances)
                yield f"{harmless(symbol):<{MARGIN}}{marks}"


def _by_position(result: OddsResult, width: int) -> Iterator[str]:
    """A column for each symbol if the positions share few enough; otherwise lists."""
    names = [*map(harmless, result.positions or map(str, range(1, len(result.odds) + 1)))]
    possible = {symbol for chances in result.odds for symbol, p in chances.items() if p}
    symbols = [symbol for symbol in result.alphabet if symbol in possible]
    widths = [max(PERCENT_WIDTH - 1, len(harmless(symbol))) for symbol in symbols]
    # A table of pairs is worth scrolling for, while answers to different questions share little.
    shared = all(2 * len(chances) > len(symbols) for chances in result.odds)
    if not shared or sum(widths) + len(widths) + max(map(len, names)) + 4 > 2 * width:
        yield from columns([*zip(names, map(_likeliest, result.odds), strict=True)])
        return
    lines = [[*map(harmless, symbols)]]
    lines += [[_percent(chances.get(symbol, 0)) for symbol in symbols] for chances in result.odds]
    aligned = (" ".join(map(str.rjust, line, widths)) for line in lines)
    yield from columns([*zip(["", *names], aligned, strict=True)])


def _likeliest(chances: Mapping[str, Fraction]) -> str:
    ranked = sorted((item for item in chances.items() if item[1]), key=lambda item: -item[1])
    listed = [f"{harmless(symbol)}: {_percent(p)}" for symbol, p in ranked[:MOST_LISTED]]
    return "   ".join(listed + ["..."] * (len(ranked) > MOST_LISTED))


def _numbers(positions: range) -> str:
    return "".join(f"{position + 1:>{PERCENT_WIDTH}}" for position in positions)


def _ruler(positions: range) -> str:
    return "".join(f"{position + 1:<11}" for position in positions[::10]).rstrip()


def _proved(chance: Fraction | int) -> str:
    return IMPOSSIBLE if chance == 0 else CERTAIN if chance == 1 else ""


def _percent(chance: Fraction | int) -> str:
    percent = round(100 * float(chance))
    return _proved(chance) or ("<1" if percent == 0 else ">99" if percent == 100 else str(percent))


def _percents(chances: Sequence[Fraction | int]) -> str:
    return "".join(_percent(chance).rjust(PERCENT_WIDTH) for chance in chances)


def _tenths(chances: Sequence[Fraction | int]) -> str:
    marks = "".join([_proved(p) or str(10 * p.numerator // p.denominator) for p in chances])
    return " ".join(marks[start : start + 10] for start in range(0, len(marks), 10))
