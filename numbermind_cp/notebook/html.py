"""Tables as HTML, in which users' text stays text."""

from collections.abc import Mapping, Sequence
from dataclasses import fields, is_dataclass
from html import escape
from itertools import islice
from typing import Any

from ..puzzle import Puzzle
from ..puzzle.summary import puzzle_facts
from ..puzzle.wording import harmless
from .tables import Table, tables_of

# A notebook stores what it shows, so a large table is cut.
MOST_ROWS = 120
MOST_COLUMNS = 60
MOST_ITEMS = 40
MOST_CHARACTERS = 300
CELL_STYLE = "padding:2px 8px;text-align:left"


def to_html(shown: object) -> str:
    # These classes keep MathJax from taking the text between two dollar signs for a formula.
    tables = "".join(map(_table, tables_of(shown)))
    return f'<div class="tex2jax_ignore mathjax_ignore">{tables}</div>'


def _table(table: Table) -> str:
    rows = list(islice(table.rows, MOST_ROWS + 1))
    heading = "".join(_cell(name, "th") for name in _kept(table.columns))
    lines = [f"<thead><tr>{heading}</tr></thead><tbody>"]
    for name, *values in map(_kept, rows[:MOST_ROWS]):
        cells = [_chance(value) if table.heat else _cell(value) for value in values]
        lines.append(f"<tr>{_cell(name, 'th')}{''.join(cells)}</tr>")
    grid = f'<table style="border-collapse:collapse">{"".join(lines)}</tbody></table>'
    cut = len(rows) > MOST_ROWS or len(table.columns) > MOST_COLUMNS
    caption = table.caption + " Only part is shown; to_frame() has it all." * cut
    return f"<p>{escape(caption)}</p>" * bool(caption) + grid * bool(rows)


def _kept(cells: Sequence[Any]) -> Sequence[Any]:
    """The last column stays, since it may be the score."""
    return cells if len(cells) <= MOST_COLUMNS else [*cells[: MOST_COLUMNS - 2], "…", cells[-1]]


def _cell(value: Any, tag: str = "td") -> str:
    text = escape(harmless(_text(value), MOST_CHARACTERS))
    return f'<{tag} style="{CELL_STYLE}">{text}</{tag}>'


def _chance(chance: Any) -> str:
    if not isinstance(chance, float):
        return _cell(chance)
    text = f"{chance:.0%}"
    if text in ("0%", "100%") and 0 < chance < 1:
        text = "&lt;1%" if chance < 0.5 else "&gt;99%"
    # Both colours are set, so that a dark theme cannot hide the text.
    ink = "white" if chance > 0.65 else "black"
    colours = f"background:hsl(212,70%,{98 - 66 * chance:.0f}%);color:{ink}"
    return f'<td style="padding:2px 8px;text-align:right;{colours}">{text * bool(chance)}</td>'


def _text(value: Any) -> str:
    if isinstance(value, Puzzle):
        return ", ".join(puzzle_facts(value))
    if is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in fields(value)}
    if isinstance(value, Mapping):
        value = [f"{name}: {_text(item)}" for name, item in islice(value.items(), MOST_ITEMS + 1)]
    if isinstance(value, tuple | list):
        items = (
            f"({_text(i)})" if is_dataclass(i) or type(i) is tuple else _text(i) for i in value
        )
        return ", ".join(islice(items, MOST_ITEMS)) + ", …" * (len(value) > MOST_ITEMS)
    if isinstance(value, float):
        return f"{value:.4g}"
    try:
        return "" if value is None else str(value)
    except ValueError:
        return "too many digits to show"
