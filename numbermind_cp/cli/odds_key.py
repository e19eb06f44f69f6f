"""Write odds as an answer key, in CSV."""

from collections.abc import Iterator
from fractions import Fraction

from ..counting.odds import OddsResult
from ..solving.key import KeyRow, key_rows, key_sheet

DECIMALS = 6


def best_rows(result: OddsResult) -> list[KeyRow]:
    """The best sheet as a key. An answer is certain only if it is proved."""
    best = result.best or ()
    unsure = {at + 1 for at, symbol in enumerate(best) if symbol != result.forced[at]}
    return key_rows(result.positions, best, set(result.by_elimination), unsure)


def odds_sheet(result: OddsResult) -> Iterator[list[object]]:
    """The columns of a key, then the answer's chance, and the others', likeliest first."""
    rows = best_rows(result)
    heading, *lines = key_sheet(rows)
    yield [*heading, "chance", "other answers", "chances exact"]
    for line, row, chances in zip(lines, rows, result.odds, strict=True):
        ranked = sorted(chances.items(), key=lambda item: -item[1])
        others = [f"{name}: {_decimal(p)}" for name, p in ranked if p and name != row.answer]
        exact = result.exact or chances[row.answer] == 1
        yield [*line, _decimal(chances[row.answer]), "; ".join(others), "yes" if exact else "no"]


def _decimal(chance: Fraction) -> str:
    """Only what is proved reads as 0 or 1."""
    least = 10**-DECIMALS if 0 < chance < 1 else 0
    return f"{min(max(float(chance), least), 1 - least):.{DECIMALS}f}".rstrip("0").rstrip(".")
