"""Depth-first search on the weighted bound, in slices that can be put down and shared out."""

# mypy: allow-untyped-decorators, no-warn-return-any

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import cython

if cython.compiled:
    from cython.cimports.numbermind_cp.model.bound import Bound
    from cython.cimports.numbermind_cp.model.domains import Domains
    from cython.cimports.numbermind_cp.search.meet_in_middle import MeetInMiddle
else:
    from ..model.bound import Bound
    from ..model.domains import Domains
    from .meet_in_middle import MeetInMiddle

from ..model.model import Model
from .meet_in_middle import suits_meeting

# The effort for a node that cannot start from its parent's fit.
COLD_EFFORT = cython.declare(cython.int, 10)
KEPT_LEVELS = cython.declare(cython.int, 16)
# Setting up to meet in the middle pays from this node on, or sooner if the slack is large.
MEETING_FROM = 20


@cython.cclass
class Tree:
    """The walk is at one node, and owes the other side of each branch from `base` to `depth`.

    A *cube* is such a walk as plain data: the trail to the node, the node's share of all the
    work, and for each branch owed its place on the trail, the step to its other side, and the
    share there. Shares are estimates, for showing progress.
    """

    state: Domains
    bound: Bound
    meeting = cython.declare(MeetInMiddle, visibility="readonly")
    meeting_from: cython.longlong
    may_meet: cython.bint
    branch_mark: cython.p_int
    branch_step: cython.p_int
    branch_share: cython.p_double
    kept_depth: cython.p_int
    base: cython.int
    depth: cython.int
    share: cython.double
    effort: cython.int
    until: cython.longlong
    finished = cython.declare(cython.bint, visibility="readonly")
    nodes = cython.declare(cython.longlong, visibility="readonly")

    def __init__(self, model: Model, bound_kind: Any, poll: Callable[[], None]) -> None:
        self.state = Domains(model, poll)
        self.bound = bound_kind(self.state, KEPT_LEVELS)
        self.meeting_from = MEETING_FROM
        self.may_meet = suits_meeting(self.state)
        levels: cython.int = sum(model.copies)
        self.branch_mark = self.state.ints(levels)
        self.branch_step = self.state.ints(levels)
        self.branch_share = self.state.doubles(levels)
        self.kept_depth = self.state.ints(KEPT_LEVELS)
        self.base = self.depth = 0
        self.share = 1
        self.effort = COLD_EFFORT
        self.finished = False
        self.nodes = 0

    def walk(self, work: cython.longlong, wanted: cython.int) -> list[tuple[int, ...]]:
        """Walk on for about this much work, or until `wanted` more assignments are found."""
        found: list[tuple[int, ...]] = []
        self.until = self.state.work + work
        while len(found) < wanted and self.state.work < self.until:
            with cython.nogil:
                solved: cython.int = _descend(self)
            if not solved:
                break
            found.append(self.state.assignment())
            self.state.work += 50 * self.state.mark
            _backtrack(self)
        return found

    def work(self) -> int:
        return self.state.work

    def pause(self) -> None:
        """End, at its next node, a walk that another thread is on."""
        self.until = 0

    def share_left(self) -> float:
        left: cython.double = 0 if self.finished else self.share
        level: cython.int
        for level in range(self.base, self.depth):
            left += self.branch_share[level]
        return left

    def split(self) -> Any:
        """Give the highest branch owed away, as a cube; None if nothing is owed."""
        if self.base == self.depth:
            return None
        steps = self.state.steps(self.branch_mark[self.base])
        steps.append(self.branch_step[self.base])
        self.base += 1
        return steps, self.branch_share[self.base - 1], []

    def save(self) -> Any:
        """All that is left of this walk, as a cube."""
        owed = [
            (self.branch_mark[level], self.branch_step[level], self.branch_share[level])
            for level in range(self.base, self.depth)
        ]
        return self.state.steps(self.state.mark), self.share, owed

    def restore(self, cube: Any) -> None:
        """Take up a cube of the same Model, in place of this walk."""
        steps, self.share, owed = cube
        self.state.undo(0)
        if self.meeting is not None:
            self.meeting.forget()
        for step in steps:
            self.state.replay(step)
            self.state.spend(10)
        for level, (mark, step, share) in enumerate(owed):
            self.branch_mark[level] = mark
            self.branch_step[level] = step
            self.branch_share[level] = share
        for level in range(KEPT_LEVELS):
            self.kept_depth[level] = 0
        self.base, self.depth = 0, len(owed)
        self.effort = COLD_EFFORT
        self.finished = False


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _descend(tree: Tree) -> cython.int:
    """Visit nodes until one is a solution (1), or the tree or the work runs out (0)."""
    pick: cython.int
    while not tree.finished and tree.state.work < tree.until:
        tree.nodes += 1
        feasible: cython.int = tree.bound.tighten(tree.effort)
        tree.effort = 1
        if feasible and tree.state.open_groups and _meets(tree):
            mark: cython.int = tree.state.mark
            feasible = tree.meeting.narrow(tree.depth)
            if feasible and tree.state.mark > mark:
                tree.effort = COLD_EFFORT
                continue
        if not feasible:
            _backtrack(tree)
        elif tree.state.open_groups == 0:
            return 1
        else:
            for pick in range(tree.bound.choose(tree.depth)):
                _branch(tree, tree.bound.picks[pick])
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _meets(tree: Tree) -> cython.int:
    """Whether the tree meets in the middle by now."""
    if tree.meeting is None and tree.may_meet:
        if (
            tree.nodes >= tree.meeting_from
            or tree.bound.weigh() // tree.bound.scale > tree.state.rows // 6
        ):
            with cython.gil:
                tree.meeting = MeetInMiddle(tree.bound)
    return tree.meeting is not None


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _branch(tree: Tree, cell: cython.int) -> cython.void:
    tree.bound.keep(tree.depth)
    tree.kept_depth[tree.depth % KEPT_LEVELS] = tree.depth + 1
    tree.branch_mark[tree.depth] = tree.state.mark
    tree.branch_step[tree.depth] = ~cell
    tree.branch_share[tree.depth] = tree.share * (1 - tree.bound.taken_share)
    tree.share *= tree.bound.taken_share
    tree.depth += 1
    tree.state.take(cell)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _backtrack(tree: Tree) -> cython.void:
    if tree.depth == tree.base:
        tree.finished = True
        return
    tree.depth -= 1
    tree.share = tree.branch_share[tree.depth]
    tree.state.undo(tree.branch_mark[tree.depth])
    tree.state.replay(tree.branch_step[tree.depth])
    tree.bound.recall(tree.depth)
    if tree.kept_depth[tree.depth % KEPT_LEVELS] != tree.depth + 1:
        tree.effort = COLD_EFFORT
