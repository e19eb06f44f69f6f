"""Count by listing: a back end gives each class of secrets, and their sizes add up."""

from collections import Counter, defaultdict
from contextlib import closing
from dataclasses import replace
from math import prod

from ..backends import Solutions
from ..model.model import Assignment
from ..model.reduction import Reduction
from ..runtime.budget import Budget
from ..runtime.settings import Settings
from .system import Goal, System, Tally


class Listing:
    """After a run that was cut short, `secrets` and `classes` say how far it came."""

    def __init__(self, system: System, budget: Budget) -> None:
        self._system = system
        self.model = system.model(budget)
        self._weights = [cell.weight for group in system.groups for cell in group.cells]
        self._marks = [cell.marked for group in system.groups for cell in group.cells]
        self.secrets = self.classes = 0
        self.example: Assignment | None = None

    def tally(self, settings: Settings, budget: Budget, goal: Goal) -> Tally:
        """Start afresh, and list to the end or raise OutOfTime."""
        model, weights = self.model, self._weights
        reduction = Reduction(model, model, group_map=(), multiplicity=weights)
        merged, weight_of = max(model.copies) > 1, weights.__getitem__
        taken_by_size = defaultdict[int, Counter[int]](Counter)
        spread, is_marked = Counter[int](), self._marks.__getitem__
        self.secrets = self.classes = 0
        with closing(
            Solutions(model, replace(settings, presolve=False), budget).classes()
        ) as classes:
            for _, assignment in classes:
                size = reduction.size(assignment) if merged else prod(map(weight_of, assignment))
                self.secrets += size
                self.classes += 1
                self.example = assignment
                if goal == "shares":
                    taken_by_size[size].update(assignment)
                elif goal == "spread":
                    spread[sum(map(is_marked, assignment))] += size
                budget.check()
        taken = [0] * model.cells
        for size, cells in taken_by_size.items():
            for cell, times in cells.items():
                taken[cell] += size * times
        each = map(int.__floordiv__, taken, model.cell_copies())
        return Tally(self.secrets, self._system.by_group(each), spread)
