"""What each counting method takes and gives: an independent part of a Model, and its counts."""

from array import array
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate, pairwise
from typing import Literal, NamedTuple

from ..model.columns import transposed
from ..model.components import components
from ..model.model import Model, Row, bare_model
from ..model.reduction import Reduction
from ..runtime.budget import Budget

Goal = Literal["total", "marginals", "spread"]
# What a cell adds to each row that it lies in.
Column = dict[int, int]


class Component(NamedTuple):
    """Cell c of `model` can be taken in `multiplicity[c]` ways, and then adds `marks[c]`.

    Marks are what the goal "spread" sums. `cells[c]` is the cell's number in the reduced Model.
    """

    model: Model
    multiplicity: Sequence[int]
    marks: Sequence[int]
    cells: Sequence[int]

    def selected(self, model: Model, cells: Sequence[int]) -> "Component":
        """A Model whose cells are these of this one."""
        return Component(model, *([values[cell] for cell in cells] for values in self[1:]))

    def split(self, budget: Budget) -> list["Component"]:
        """The parts that share no row, whose counts therefore multiply. Smallest first."""
        parts = components(self.model, budget.check)
        if len(parts) == 1:
            return [self]
        return [self.selected(part.model, part.cells) for part in parts]


class Counts(NamedTuple):
    """`marginals[c]` of the `total` solutions have cell c at any one position of its group.

    In `spread[n]` of them the marks add up to n. Only the goal's own field need be filled.
    """

    total: int
    marginals: Sequence[int] = ()
    spread: Mapping[int, int] = {}


def whole(reduction: Reduction) -> Component:
    model = reduction.model
    return Component(model, reduction.multiplicity, [0] * model.cells, range(model.cells))


def marked(reduction: Reduction, marks: Mapping[int, int], budget: Budget) -> Component:
    """The reduced Model with marks on original cells.

    Presolve merged symbols and positions that the rows cannot tell apart. Those that the marks
    can tell apart are split again.
    """
    model, original, cell_map = reduction.model, reduction.original, reduction.cell_map
    # Each kind of position, as its (reduced cell, mark, multiplicity), and how many there are.
    kinds = Counter[tuple[tuple[int, int, int], ...]]()
    for group, positions in enumerate(reduction.members()):
        for position in positions:
            budget.check()
            ways = Counter({(cell, 0): reduction.multiplicity[cell] for cell in model.group(group)})
            for cell in filter(marks.__contains__, original.group(position)):
                if cell_map[cell] >= 0:
                    ways[cell_map[cell], 0] -= 1
                    ways[cell_map[cell], marks[cell]] += 1
            kinds[tuple(sorted((*key, times) for key, times in ways.items() if times))] += 1
    columns = columns_of(model, budget)
    groups = [[columns[cell] for cell, _, _ in kind] for kind in kinds]
    cells, values, multiplicity = zip(*(entry for kind in kinds for entry in kind), strict=True)
    refined = model_of(groups, kinds.values(), model.low, model.high, budget)
    return Component(refined, multiplicity, values, cells)


def columns_of(model: Model, budget: Budget) -> list[Column]:
    start, rows, coefficients = transposed(model, budget.check)
    columns = []
    for first, end in pairwise(start):
        budget.check()
        if coefficients is None:
            columns.append(dict.fromkeys(rows[first:end], 1))
        else:
            columns.append(dict(zip(rows[first:end], coefficients[first:end], strict=True)))
    return columns


def model_of(
    groups: Sequence[Sequence[Column]],
    copies: Iterable[int],
    low: Sequence[int],
    high: Sequence[int],
    budget: Budget,
) -> Model:
    """The reverse of `columns_of`, from the columns of each group."""
    terms: list[dict[int, int]] = [{} for _ in low]
    for cell, column in enumerate(column for group in groups for column in group):
        budget.check()
        for row, coefficient in column.items():
            terms[row][cell] = coefficient
    bare = bare_model(array("i", accumulate(map(len, groups), initial=0)), array("i", copies))
    return bare.with_rows(
        Row([*cells], least, most, [*cells.values()])
        for cells, least, most in zip(terms, low, high, strict=True)
    )
