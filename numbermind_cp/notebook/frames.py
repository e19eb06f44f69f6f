"""A table as a pandas DataFrame."""

from typing import Any

import pandas

from .tables import tables_of


def to_frame(shown: object) -> Any:
    """Chances are indexed by position, so that every column holds numbers."""
    table = tables_of(shown)[0]
    rows = list(table.rows)
    if not table.heat:
        return pandas.DataFrame(rows, columns=table.columns)
    index = pandas.Index([row[0] for row in rows], name=table.columns[0])
    return pandas.DataFrame([row[1:] for row in rows], index, table.columns[1:])
