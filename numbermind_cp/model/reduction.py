"""The way back from a reduced Model: each of its solutions stands for a class of secrets."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import comb
from typing import NamedTuple

from .model import Assignment, Model


class Reduction(NamedTuple):
    """`model` is what presolve left of `original`, after fixing the `settled` cells.

    `group_map` and `cell_map` lead from the original to the reduced Model, with -1 for what was
    settled or ruled out. `multiplicity` is how many symbols of one position a reduced cell
    stands for. Without these maps, both Models have the same cells.
    """

    original: Model
    model: Model
    settled: Assignment = ()
    group_map: Sequence[int] | None = None
    cell_map: Sequence[int] = ()
    multiplicity: Sequence[int] = ()

    def members(self) -> list[list[int]]:
        """The original positions of each reduced group."""
        members: list[list[int]] = [[] for _ in range(self.model.groups)]
        for position, group in enumerate(self.group_map or range(self.model.groups)):
            if group >= 0:
                members[group].append(position)
        return members

    def size(self, assignment: Assignment) -> int:
        """How many secrets an assignment of the reduced Model stands for."""
        if self.group_map is None:
            return 1
        size, unplaced, copies = 1, 0, iter(self.model.copies)
        for cell, times in Counter(assignment).items():
            unplaced = unplaced or next(copies)
            size *= comb(unplaced, times) * self.multiplicity[cell] ** times
            unplaced -= times
        return size

    def expand(self, assignment: Assignment) -> Iterator[Assignment]:
        """Every assignment of the original Model in the class, one at a time."""
        if self.group_map is None or not assignment or self.model.cells == self.original.cells:
            yield self.settled or assignment
            return
        # The settled positions have the group -1, and sort first.
        positions = sorted(range(len(self.group_map)), key=self.group_map.__getitem__)
        del positions[: -len(assignment)]
        dealt = list(assignment)
        while True:
            yield from self._spellings(positions, dealt)
            end = 0
            for copies in self.model.copies:
                end += copies
                if copies > 1 and _next_permutation(dealt, end - copies, end):
                    break
            else:
                return

    def _spellings(self, positions: list[int], dealt: list[int]) -> Iterator[Assignment]:
        """Run through the symbols behind each position's reduced cell, like an odometer."""
        find, start = self.cell_map.index, self.original.group_start
        first = list(map(find, dealt, map(start.__getitem__, positions)))
        chosen, turns = first[:], [1] * len(dealt)
        while True:
            yield tuple(sorted([*self.settled, *chosen]))
            for wheel, cell in enumerate(dealt):
                if turns[wheel] < self.multiplicity[cell]:
                    chosen[wheel] = find(cell, chosen[wheel] + 1)
                    turns[wheel] += 1
                    break
                chosen[wheel], turns[wheel] = first[wheel], 1
            else:
                return


def _next_permutation(items: list[int], start: int, end: int) -> bool:
    """Step a slice to its next arrangement; past the last, sort it again and return False."""
    pivot = end - 2
    while pivot >= start and items[pivot] >= items[pivot + 1]:
        pivot -= 1
    if pivot >= start:
        larger = end - 1
        while items[larger] <= items[pivot]:
            larger -= 1
        items[pivot], items[larger] = items[larger], items[pivot]
    items[pivot + 1 : end] = reversed(items[pivot + 1 : end])
    return pivot >= start
