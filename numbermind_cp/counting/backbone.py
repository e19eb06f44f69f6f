"""Prove which positions are certain (the backbone), by solving for secrets that differ there."""

from bisect import bisect_right
from collections.abc import Sequence

from ..backends import first_solutions
from ..model.model import Assignment, Model, Row
from ..model.presolve import presolve
from ..model.reduction import Reduction
from ..runtime.budget import Budget
from ..runtime.settings import Settings
from ..search.cubes import new_tree
from .work import work_in

# A secret that differs at many positions clears them all at once. Proving that there is none
# clears nothing and can be hard, so that search is given up after this much work.
SHORTCUT_WORK = int(work_in(0.25))


class Backbone:
    """`proved` cells are in every solution. Those `in_doubt` are in every one seen so far.

    `positions` are those to decide; presolve's settled cells are proved from the start.
    """

    def __init__(self, reduction: Reduction, positions: Sequence[int]) -> None:
        self._reduction = reduction
        self._positions = positions
        self.proved = list(reduction.settled)
        self.in_doubt: list[int] | None = None
        self.solvable: bool | None = None

    @property
    def undecided(self) -> Sequence[int]:
        return self._positions if self.in_doubt is None else [*map(self.position, self.in_doubt)]

    def position(self, cell: int) -> int:
        return bisect_right(self._reduction.original.group_start, cell) - 1

    def decide(self, settings: Settings, budget: Budget) -> None:
        """Leave nothing in doubt, or raise OutOfTime. A later call carries on from there."""
        if self.in_doubt is None:
            budget.report("finding a first secret")
            first = first_solutions(self._reduction.original, 1, settings, budget)
            self.solvable = bool(first)
            self.in_doubt = [solution[at] for solution in first for at in self._positions]
            for solution in first:
                self._learn(solution)
        share = 0.5
        while self.in_doubt:
            budget.report("proving positions", 1 - len(self.in_doubt) / len(self._positions))
            if (many := int(share * len(self.in_doubt))) > 1:
                found = _quick_solutions(self._differing(many), budget)
                share /= 1 if found else 2
            elif not (found := first_solutions(self._differing(1), 1, settings, budget)):
                self.proved += self.in_doubt
                self.in_doubt = []
            for solution in found:
                self._learn(solution)

    def _differing(self, positions: int) -> Model:
        """The solutions that differ at this many of the positions in doubt, or more."""
        cells = self.in_doubt or []
        return self._reduction.original.with_rows([Row(cells, 0, len(cells) - positions)])

    def _learn(self, solution: Assignment) -> None:
        """A position varies if it does here, or if its symbol could trade places with another."""
        reduction, in_doubt = self._reduction, self.in_doubt or []
        group_map = reduction.group_map or ()
        groups = [group_map[self.position(cell)] for cell in in_doubt]
        cells = map(reduction.cell_map.__getitem__, [*solution, *in_doubt])
        only: dict[int, int | None] = {}
        for group, cell in set(zip([*group_map, *groups], cells, strict=True)):
            only[group] = None if group in only or reduction.multiplicity[cell] > 1 else cell
        pairs = zip(in_doubt, groups, strict=True)
        self.in_doubt = [cell for cell, group in pairs if only[group] is not None]


def _quick_solutions(model: Model, budget: Budget) -> list[Assignment]:
    """One solution, if a short search finds it."""
    if (reduction := presolve(model, budget)) is None:
        return []
    if not reduction.model.groups:
        return [reduction.settled]
    found = new_tree(reduction.model, budget.check).walk(SHORTCUT_WORK, 1)
    return [next(reduction.expand(assignment)) for assignment in found]
