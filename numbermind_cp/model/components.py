"""Split a Model into its connected components: the parts that share no row."""

# mypy: allow-untyped-decorators, no-warn-return-any

from array import array
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import NamedTuple

import cython

if cython.compiled:
    from cython.cimports.numbermind_cp.runtime.kernel import Kernel
else:
    from ..runtime.kernel import Kernel

from .model import Model, bare_model


class Part(NamedTuple):
    """A component, with the numbers that its cells, groups and rows have in the whole Model."""

    model: Model
    cells: Sequence[int]
    groups: Sequence[int]
    rows: Sequence[int]


def components(model: Model, poll: Callable[[], None]) -> list[Part]:
    """The parts of a Model without a word list, smallest first. Empty rows join group 0."""
    linked = linked_groups(model, poll)
    if len(linked) <= 1:
        return [Part(model, range(model.cells), range(model.groups), range(model.rows))]
    part_of, local = [0] * model.cells, [0] * model.cells
    cells = [[cell for group in groups for cell in model.group(group)] for groups in linked]
    for number, members in enumerate(cells):
        poll()
        for index, cell in enumerate(members):
            part_of[cell], local[cell] = number, index
    rows: list[list[int]] = [[] for _ in linked]
    for row in range(model.rows):
        start = model.row_start[row]
        rows[part_of[model.row_cells[start]] if start < model.row_start[row + 1] else 0].append(row)
    parts = []
    for groups, members, numbers in zip(linked, cells, rows, strict=True):
        poll()
        bare = bare_model(
            array("i", accumulate([len(model.group(group)) for group in groups], initial=0)),
            array("i", [model.copies[group] for group in groups]),
        )
        auxiliary = sum([group >= model.groups - model.auxiliary for group in groups])
        part = bare._replace(auxiliary=auxiliary).with_plain_rows(
            [
                whole._replace(cells=array("i", map(local.__getitem__, whole.cells)))
                for whole in map(model.row, numbers)
            ]
        )
        parts.append(Part(part, members, groups, numbers))
    return sorted(parts, key=lambda part: len(part.cells))


def linked_groups(model: Model, poll: Callable[[], None]) -> list[list[int]]:
    """The sets of groups that share no row with each other, by union-find."""
    kernel: Kernel = Kernel(poll)
    groups: cython.int = model.groups
    rows: cython.int = model.rows
    group_start: cython.p_int = kernel.view(model.group_start)
    row_start: cython.p_int = kernel.view(model.row_start)
    row_cells: cython.p_int = kernel.view(model.row_cells)
    group_of: cython.p_int = kernel.ints(model.cells)
    parent: cython.p_int = kernel.ints(groups)
    group: cython.int
    row: cython.int
    index: cython.int
    for group in range(groups):
        parent[group] = group
        for index in range(group_start[group], group_start[group + 1]):
            group_of[index] = group
    apart: cython.int = groups
    for row in range(rows):
        for index in range(row_start[row] + 1, row_start[row + 1]):
            one: cython.int = _root(parent, group_of[row_cells[index - 1]])
            other: cython.int = _root(parent, group_of[row_cells[index]])
            parent[other] = one
            apart -= one != other
        if apart == 1:
            return [list(range(groups))]
        kernel.spend(5 * (row_start[row + 1] - row_start[row]))
    members: dict[int, list[int]] = {}
    for group in range(groups):
        members.setdefault(_root(parent, group), []).append(group)
    return list(members.values())


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _root(parent: cython.p_int, group: cython.int) -> cython.int:
    while parent[group] != group:
        parent[group] = parent[parent[group]]
        group = parent[group]
    return group
