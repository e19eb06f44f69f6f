"""Recognise rows that tie two cells together, as the rows of mutual pairs do, and fold them away.

With x[a, b] = x[b, a] for all pairs, a table of row sums must remember who chose whom. After
folding, only the earlier of the two groups chooses the pair. The later one has a single cell for
"chosen by an earlier group", so a table need only remember who is taken.
"""

from bisect import bisect_right
from collections import Counter

from ..model.model import Model
from ..runtime.budget import Budget
from .component import Column, Component, columns_of, model_of

# A few tied cells arise by chance in any small puzzle, and folding them saves nothing.
FEWEST_TIES = 6


def folded(component: Component, budget: Budget) -> tuple[Component, dict[int, int]]:
    """A Component with the same counts, and for each reduced cell that took over a tie, the other.

    The new cells for "chosen by an earlier group" have the number -1.
    """
    model = component.model
    ties = _ties(component) if model.rows >= FEWEST_TIES else {}
    if len(ties) < FEWEST_TIES:
        return component, {}
    kept_rows = {row: new for new, row in enumerate(r for r in range(model.rows) if r not in ties)}
    columns = [
        Counter({kept_rows[row]: value for row, value in column.items() if row in kept_rows})
        for column in columns_of(model, budget)
    ]
    earlier = {later: cell for cell, later in ties.values()}
    marks = [*component.marks, 0]
    low, high = [model.low[row] for row in kept_rows], [model.high[row] for row in kept_rows]
    groups: list[list[Column]] = []
    cells: list[int] = []
    for group in range(model.groups):
        own = [cell for cell in model.group(group) if cell not in earlier]
        groups.append([columns[cell] for cell in own])
        cells += own
        if tied := [cell for cell in model.group(group) if cell in earlier]:
            for cell in tied:
                columns[earlier[cell]].update(columns[cell])
                marks[earlier[cell]] += marks[cell]
            # Either this group chooses for itself, or exactly one earlier group chooses it.
            for cell in [*own, *map(earlier.__getitem__, tied)]:
                columns[cell][len(low)] = 1
            low.append(1)
            high.append(1)
            groups[-1].append({})
            cells.append(-1)
    padded = Component(model, [*component.multiplicity, 1], marks, [*component.cells, -1])
    partners = {component.cells[cell]: component.cells[later] for later, cell in earlier.items()}
    return padded.selected(model_of(groups, model.copies, low, high, budget), cells), partners


def _ties(component: Component) -> dict[int, tuple[int, int]]:
    """For each row that says two cells are equal, the cells in rising order. None is in two."""
    model, ties, seen = component.model, {}, set[int]()
    for row in range(model.rows):
        pair = _tied_cells(model, row) if model.low[row] == model.high[row] == 1 else None
        if pair and seen.isdisjoint(pair) and all(component.multiplicity[c] == 1 for c in pair):
            seen.update(pair)
            ties[row] = pair
    return ties


def _tied_cells(model: Model, row: int) -> tuple[int, int] | None:
    """x - y = 0 is stored as: x, and all the cells of y's group but y, add up to 1."""
    cells, _, _, coefficients = model.row(row)
    if len(cells) < 2 or max(coefficients or [1]) > 1:
        return None
    first, *middle, last = sorted(cells)
    for single, others in (first, [*middle, last]), (last, [first, *middle]):
        one, other = (bisect_right(model.group_start, cell) - 1 for cell in (single, others[0]))
        group = model.group(other)
        if one != other and len(group) == len(cells) and others[-1] in group:
            if model.copies[one] == model.copies[other] == 1:
                missing = sum(group) - sum(others)
                return min(single, missing), max(single, missing)
    return None
