"""A reduced Model in the form that counting wants: equations over weighted cells."""

from array import array
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, NamedTuple, TypeVar

from ..model.model import Assignment, Model
from ..model.reduction import Reduction
from ..runtime.budget import Budget

Value = TypeVar("Value")
Goal = Literal["total", "shares", "spread"]


class Cell(NamedTuple):
    """Taking it adds 1 to each of its rows, in `weight` different ways.

    A `marked` cell is a match for the guess whose replies are being counted.
    """

    rows: tuple[int, ...]
    weight: int
    marked: bool = False


class Group(NamedTuple):
    """`number` is its place in the reduced Model, or SLACK."""

    number: int
    copies: int
    cells: tuple[Cell, ...]

    def rows(self) -> set[int]:
        return {row for cell in self.cells for row in cell.rows}


SLACK = -1


class System(NamedTuple):
    """Each position takes a cell of its group, and each row must sum to its target."""

    groups: Sequence[Group]
    targets: Sequence[int]

    def model(self, budget: Budget) -> Model:
        """The same equations for a back end, which knows nothing of weights."""
        rows = [array("i") for _ in self.targets]
        group_start = array("i", [0])
        for group in self.groups:
            budget.check()
            for number, cell in enumerate(group.cells, group_start[-1]):
                for row in cell.rows:
                    rows[row].append(number)
            group_start.append(group_start[-1] + len(group.cells))
        row_start, row_cells = array("i", [0]), array("i")
        for cells in rows:
            row_cells += cells
            row_start.append(len(row_cells))
        copies = array("i", [group.copies for group in self.groups])
        targets = array("i", self.targets)
        return Model(group_start, copies, row_start, row_cells, targets, targets)

    def rows_of(self, budget: Budget) -> list[set[int]]:
        """The rows that each group touches."""
        rows = []
        for group in self.groups:
            budget.check()
            rows.append(group.rows())
        return rows

    def by_group(self, values: Iterable[Value]) -> list[list[Value]]:
        """Split a value for each cell into a list for each group."""
        values = iter(values)
        return [[next(values) for _ in group.cells] for group in self.groups]


class Tally(NamedTuple):
    """`shares[g][c]` of the `total` solutions have cell c at any one position of group g.

    `spread[n]` of them take n marked cells. Only the goal's own field need be filled.
    """

    total: int
    shares: Sequence[Sequence[int]] = ()
    spread: Mapping[int, int] = {}


def slack_group(row: int) -> Group:
    """Turns a row that may fall short by one, as a symbol of `distinct` may, into an equation."""
    return Group(SLACK, 1, (Cell((), 1), Cell((row,), 1)))


def columns_of(model: Model, budget: Budget) -> list[list[int]]:
    """The rows of each cell."""
    columns: list[list[int]] = [[] for _ in range(model.cells)]
    for row in range(model.rows):
        budget.check()
        for cell in model.row(row).cells:
            columns[cell].append(row)
    return columns


def system_of(reduction: Reduction, budget: Budget) -> System:
    """The reduced Model of a puzzle without a word list. Its groups keep their numbers."""
    model, weights = reduction.model, reduction.multiplicity
    columns = columns_of(model, budget)
    groups = []
    for number, copies in enumerate(model.copies):
        budget.check()
        cells = [Cell(tuple(columns[cell]), weights[cell]) for cell in model.group(number)]
        groups.append(Group(number, copies, tuple(cells)))
    groups += [slack_group(row) for row in range(model.rows) if model.low[row] < model.high[row]]
    return System(groups, model.high)


def with_marks(system: System, reduction: Reduction, guess: Assignment) -> System:
    """Mark the symbols of a guess, splitting the cells and groups in which they stood as equals."""
    guessed = [Counter[int]() for _ in system.groups]
    for number, cell in zip(reduction.group_map or (), guess, strict=True):
        if number >= 0:
            reduced = reduction.cell_map[cell]
            guessed[number][max(-1, reduced - reduction.model.group_start[number])] += 1
    groups = []
    for group, chosen in zip(system.groups, guessed, strict=True):
        for index, copies in (chosen or {-1: group.copies}).items():
            cells = list(group.cells)
            if index >= 0:
                rows, weight, _ = cells.pop(index)
                cells += [Cell(rows, 1, True)] + [Cell(rows, weight - 1)] * (weight > 1)
            groups.append(Group(group.number, copies, tuple(cells)))
    return System(groups, system.targets)


def restricted(groups: Sequence[Group], targets: dict[int, int]) -> System:
    """Some groups, with the rows that they touch numbered afresh."""
    renumber = {row: number for number, row in enumerate(targets)}.__getitem__

    def cells(group: Group) -> tuple[Cell, ...]:
        return tuple([Cell(tuple(map(renumber, cell.rows)), *cell[1:]) for cell in group.cells])

    return System([group._replace(cells=cells(group)) for group in groups], [*targets.values()])


def components(system: System, budget: Budget) -> list[System]:
    """The parts that share no row, whose counts therefore multiply."""
    if all(any(cell.rows[:1] == (0,) for cell in group.cells) for group in system.groups):
        return [system]
    rows_of = system.rows_of(budget)
    groups_in: list[list[int]] = [[] for _ in system.targets]
    for index, touched in enumerate(rows_of):
        budget.check()
        for row in touched:
            groups_in[row].append(index)
    parts = []
    unseen = set(range(len(system.groups)))
    while unseen:
        members, rows = [unseen.pop()], set[int]()
        for index in members:
            budget.check()
            for row in rows_of[index] - rows:
                joined = unseen.intersection(groups_in[row]) if unseen else set()
                unseen -= joined
                members += joined
            rows |= rows_of[index]
        if len(members) == len(system.groups):
            return [system]
        groups = [system.groups[index] for index in sorted(members)]
        parts.append(restricted(groups, {row: system.targets[row] for row in sorted(rows)}))
    return parts
