"""Draw odds as text: a line for each symbol, a column for each position."""

import shutil
from collections.abc import Iterator
from fractions import Fraction

from ..counting.odds import OddsResult
from ..puzzle.wording import harmless

CERTAIN, IMPOSSIBLE = "#", "."
PERCENT_WIDTH = 4
MARGIN = 3


def heat_map(result: OddsResult) -> Iterator[str]:
    """Percentages if they fit across the terminal; otherwise one digit each, in blocks."""
    room = shutil.get_terminal_size().columns - MARGIN
    length = len(result.odds)
    roomy = length * PERCENT_WIDTH <= room
    block = length if roomy else max(1, min(room, 110) // 11) * 10
    scale = "in percent" if roomy else "in tenths (0 is under 10%, 9 is 90% or more)"
    yield f"{'Odds' if result.exact else 'ESTIMATED odds'} {scale}:"
    for start in range(0, length, block):
        positions = range(start, min(length, start + block))
        yield from [""] * (start > 0)
        yield " " * MARGIN + (_numbers(positions) if roomy else _ruler(positions))
        for symbol in result.alphabet:
            chances = [result.odds[position][symbol] for position in positions]
            if any(chances):
                marks = "".join(map(_percent, chances)) if roomy else _tenths(chances)
                yield f"{harmless(symbol):<{MARGIN}}{marks}"
    yield f"{CERTAIN} is proved certain, and {IMPOSSIBLE} is proved impossible."


def _numbers(positions: range) -> str:
    return "".join(f"{position + 1:>{PERCENT_WIDTH}}" for position in positions)


def _ruler(positions: range) -> str:
    return "".join(f"{position + 1:<11}" for position in positions[::10]).rstrip()


def _proved(chance: Fraction) -> str:
    return IMPOSSIBLE if chance == 0 else CERTAIN if chance == 1 else ""


def _percent(chance: Fraction) -> str:
    percent = round(100 * float(chance))
    shown = "<1" if percent == 0 else ">99" if percent == 100 else str(percent)
    return f"{_proved(chance) or shown:>{PERCENT_WIDTH}}"


def _tenths(chances: list[Fraction]) -> str:
    marks = "".join([_proved(p) or str(10 * p.numerator // p.denominator) for p in chances])
    return " ".join(marks[start : start + 10] for start in range(0, len(marks), 10))
