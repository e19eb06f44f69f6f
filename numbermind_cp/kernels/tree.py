"""Depth-first search on the weighted bound, in slices that can be put down and shared out."""

from __future__ import annotations

from array import array
from collections.abc import Callable
from typing import Any

import cython

if cython.compiled:
    from cython.cimports.numbermind_cp.kernels.bound import Bound
    from cython.cimports.numbermind_cp.kernels.domains import Domains
else:
    from .bound import Bound
    from .domains import Domains

ROOT_EFFORT = cython.declare(cython.int, 40)
NODE_EFFORT = cython.declare(cython.int, 4)
# Weights are kept for this many levels, in a ring; older ones are fitted again.
KEPT_LEVELS = cython.declare(cython.int, 64)


@cython.cclass
class Tree:
    """The walk is at one node, and owes the other side of each branch on its stack."""

    state: Domains
    bound: Bound
    branch_mark: cython.p_int
    branch_step: cython.p_int
    branch_share: cython.p_double
    kept_weights: cython.p_float
    depth: cython.int
    share: cython.double
    effort: cython.int
    finished = cython.declare(cython.bint, visibility="readonly")
    nodes = cython.declare(cython.longlong, visibility="readonly")

    def __init__(self, model: Any, poll: Callable[[], None]) -> None:
        self.state = Domains(model, poll)
        self.bound = Bound(self.state)
        levels: cython.int = self.state.cells + sum(model.copies)
        self.branch_mark = self.state.ints(levels)
        self.branch_step = self.state.ints(levels)
        self.branch_share = self.state.doubles(levels)
        self.kept_weights = self.state.floats(min(levels, KEPT_LEVELS) * self.state.rows)
        self.depth = 0
        self.share = 1
        self.effort = ROOT_EFFORT
        self.finished = False
        self.nodes = 0

    def walk(self, work: cython.longlong, wanted: cython.int) -> list[tuple[int, ...]]:
        """Walk on for about this much work, or until `wanted` more assignments are found."""
        found: list[tuple[int, ...]] = []
        until: cython.longlong = self.state.work + work
        while len(found) < wanted:
            with cython.nogil:
                solved: cython.int = _descend(self, until)
            if not solved:
                break
            found.append(self.state.assignment())
            self.state.work += 50 * self.state.groups
            _backtrack(self)
        return found

    def save(self) -> tuple[array[int], float, list[tuple[int, int, float]]]:
        """The trail to the current node, that node's share of the tree, and the branches owed."""
        owed = [
            (self.branch_mark[level], self.branch_step[level], self.branch_share[level])
            for level in range(self.depth)
        ]
        return self.state.steps(self.state.mark), self.share, owed

    def restore(
        self, steps: array[int], share: cython.double, owed: list[tuple[int, int, float]]
    ) -> None:
        """Carry on from what `save` gave, here or on another machine."""
        self.state.undo(0)
        for step in steps:
            self.state.replay(step)
            self.state.spend(0)
        for level, (mark, step, branch_share) in enumerate(owed):
            self.branch_mark[level] = mark
            self.branch_step[level] = step
            self.branch_share[level] = branch_share
        self.depth = len(owed)
        self.share = share
        self.effort = ROOT_EFFORT
        self.finished = False


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _descend(tree: Tree, until: cython.longlong) -> cython.int:
    """Visit nodes until one is a solution (1), or the tree or the work runs out (0)."""
    while not tree.finished:
        tree.nodes += 1
        feasible: cython.int = tree.bound.tighten(tree.effort)
        tree.effort = NODE_EFFORT
        if not feasible:
            _backtrack(tree)
        elif tree.state.open_groups == 0:
            return 1
        else:
            _branch(tree, tree.bound.choose())
        if tree.state.work >= until:
            break
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _branch(tree: Tree, cell: cython.int) -> cython.void:
    row: cython.Py_ssize_t
    kept: cython.Py_ssize_t = tree.depth % KEPT_LEVELS * tree.state.rows
    for row in range(tree.state.rows):
        tree.bound.weights[row] = 0.9 * tree.bound.weights[row]
        tree.kept_weights[kept + row] = tree.bound.weights[row]
    tree.share /= 2
    tree.branch_mark[tree.depth] = tree.state.mark
    tree.branch_step[tree.depth] = ~cell
    tree.branch_share[tree.depth] = tree.share
    tree.depth += 1
    tree.state.take(cell)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _backtrack(tree: Tree) -> cython.void:
    if tree.depth == 0:
        tree.finished = True
        return
    tree.depth -= 1
    tree.share = tree.branch_share[tree.depth]
    tree.state.undo(tree.branch_mark[tree.depth])
    tree.state.replay(tree.branch_step[tree.depth])
    row: cython.Py_ssize_t
    kept: cython.Py_ssize_t = tree.depth % KEPT_LEVELS * tree.state.rows
    for row in range(tree.state.rows):
        tree.bound.weights[row] = tree.kept_weights[kept + row]
