"""Write CSV that a spreadsheet opens as it stands."""

import csv
import io
from collections.abc import Iterable

FORMULA_STARTS = ("=", "+", "-", "@")


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    """Text that starts like a formula gets the apostrophe that keeps it text."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_as_text, row) for row in rows)
    return text.getvalue()


def csv_file(rows: Iterable[Iterable[object]]) -> bytes:
    """Excel reads UTF-8 only after a byte order mark, which plain ASCII can do without."""
    text = csv_text(rows)
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")


def _as_text(cell: object) -> object:
    risky = isinstance(cell, str) and cell.lstrip().startswith(FORMULA_STARTS)
    return f"'{cell}" if risky else cell
