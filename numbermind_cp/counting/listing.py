"""Count by listing: a search gives each class of secrets, and their sizes add up."""

from collections import Counter, defaultdict
from contextlib import closing
from dataclasses import replace
from math import inf, prod

from ..backends import Solutions
from ..model.model import Assignment
from ..model.reduction import Reduction
from ..runtime.budget import Budget
from ..runtime.settings import Settings
from ..search.cubes import new_tree
from ..search.tree import Tree
from .component import Component, Counts, Goal
from .work import work_in

WORK_PER_CLASS = work_in(2e-6)
WORK_PER_POSITION = work_in(1e-7)
# The search counts a unit for less than the tables do.
SEARCH_UNIT = 0.6
DOUBT = work_in(0.012)
SLICE = work_in(0.01)


class Listing:
    """`walk` lists on this thread, a given amount of work at a time. `run` uses a whole back end.

    Where either stops early, `secrets` and `classes` say how far it came. `work` and
    `walked_classes` are those of the walks alone.
    """

    def __init__(self, component: Component, budget: Budget, goal: Goal) -> None:
        self._component = component
        self._budget = budget
        self._goal = goal
        model, multiplicity = component.model, component.multiplicity
        self._merged = max(model.copies) > 1
        self._reduction = Reduction(model, model, group_map=(), multiplicity=multiplicity)
        self.work_per_class = WORK_PER_CLASS + WORK_PER_POSITION * sum(model.copies)
        self.work = 0.0
        self.walked_classes = 0
        self.example: Assignment | None = None
        self._tree: Tree | None = None
        self.secrets = self.classes = 0
        # Sizes are large numbers, and few of them differ.
        self._taken_by_size = defaultdict[int, Counter[int]](Counter)
        self._spread = Counter[int]()

    def walk(self, work: float) -> Counts | None:
        """Carry on from the last walk; the counts, once it has come to the end."""
        if self._tree is None:
            self._clear()
            self._tree = new_tree(self._component.model, self._budget.check)
        tree, until = self._tree, self.work + work
        while not tree.finished and (left := min(SLICE, until - self.work)) > 0:
            self._budget.check()
            wanted = 1 + int(left / self.work_per_class)
            before, found = tree.work(), tree.walk(1 + int(left), wanted)
            for assignment in found:
                self._add(assignment)
            self.walked_classes += len(found)
            self.work += SEARCH_UNIT * (tree.work() - before) + len(found) * self.work_per_class
        return self._counts() if tree.finished else None

    def extrapolated(self) -> float:
        """The work still needed, by the share of the tree that is left.

        That share takes each branch to be as large as its sibling. The first branches are smaller,
        so a young walk is doubted.
        """
        done = 1 - self._tree.share_left() if self._tree else 0
        return (self.work + DOUBT) * (1 - done) / done if done > 1e-9 else inf

    def run(self, settings: Settings, most_classes: float) -> Counts | None:
        """Start afresh and list to the end; None if there are more classes than this."""
        self._clear()
        solutions = Solutions(
            self._component.model, replace(settings, presolve=False), self._budget
        )
        with closing(solutions.classes()) as classes:
            for _, assignment in classes:
                self._add(assignment)
                self._budget.check()
                if self.classes > most_classes:
                    return None
        return self._counts()

    def _clear(self) -> None:
        self._tree, self.secrets, self.classes = None, 0, 0
        self._taken_by_size.clear()
        self._spread.clear()

    def _add(self, assignment: Assignment) -> None:
        if self._merged:
            size = self._reduction.size(assignment)
        else:
            size = prod(map(self._reduction.multiplicity.__getitem__, assignment))
        self.secrets += size
        self.classes += 1
        self.example = assignment
        if self._goal == "marginals":
            self._taken_by_size[size].update(assignment)
        elif self._goal == "spread":
            self._spread[sum(map(self._component.marks.__getitem__, assignment))] += size

    def _counts(self) -> Counts:
        model = self._component.model
        taken = [0] * model.cells
        for size, cells in self._taken_by_size.items():
            for cell, times in cells.items():
                taken[cell] += size * times
        marginals = [*map(int.__floordiv__, taken, model.cell_copies())]
        return Counts(self.secrets, marginals, self._spread)
