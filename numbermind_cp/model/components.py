"""Find which groups of a Model are linked by rows."""

# mypy: allow-untyped-decorators, no-warn-return-any

from collections.abc import Callable
from typing import Any

import cython

if cython.compiled:
    from cython.cimports.numbermind_cp.runtime.kernel import Kernel
else:
    from ..runtime.kernel import Kernel


def linked_groups(model: Any, poll: Callable[[], None]) -> list[list[int]]:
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
