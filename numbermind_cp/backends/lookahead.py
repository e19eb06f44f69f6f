"""Split a Model into cubes with the weighted bound, for an outside solver to search.

A cube's size is the entropy of its maximum-entropy fit: about the logarithm of the number of
assignments that the bound cannot tell apart.
"""

# mypy: allow-untyped-decorators, no-warn-return-any

from array import array
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import cython

if cython.compiled:
    from cython.cimports.libc.math import exp, log
    from cython.cimports.numbermind_cp.model.bound import Bound
    from cython.cimports.numbermind_cp.model.domains import Domains
else:
    from math import exp, log

    from ..model.bound import Bound
    from ..model.domains import Domains

from ..model.model import Assignment, Model, Row, bare_model
from ..search.fits import bound_kind

KEPT_LEVELS = cython.declare(cython.int, 16)
COLD_EFFORT = cython.declare(cython.int, 10)
# Each branch that the bound refutes makes cubes larger, so the solver always gets a turn.
REFUTATION_GROWTH = cython.declare(cython.double, 0.03)


class Branch(NamedTuple):
    """The first `mark` steps of a trail of Domains and then a ban, if any, `depth` choices down."""

    trail: Sequence[int]
    mark: int
    banned: int | None
    depth: int


class Cube(NamedTuple):
    """`model` is what is left after `branch`. Its cell c is `cells[c]` of the whole Model."""

    branch: Branch
    entropy: float
    model: Model
    cells: Sequence[int]
    taken: Assignment

    def whole(self, assignment: Assignment) -> Assignment:
        return tuple(sorted([*self.taken, *map(self.cells.__getitem__, assignment)]))


@cython.cclass
class Lookahead:
    """The branches in `pending` and the cubes given out never overlap, and miss no solution.

    A branch is split until its entropy is at most `largest`, unless the bound refutes it first.
    """

    state: Domains
    bound: Bound
    secret_groups: cython.int
    kept_depth: cython.p_int
    new_cell: cython.p_int
    pending = cython.declare(list, visibility="readonly")
    largest = cython.declare(cython.double, visibility="public")
    refuted = cython.declare(cython.longlong, visibility="readonly")

    def __init__(self, model: Model, largest: float, poll: Callable[[], None]) -> None:
        self.state = Domains(model, poll)
        self.bound = bound_kind(model)(self.state, KEPT_LEVELS)
        self.secret_groups = model.groups - model.auxiliary
        self.kept_depth = self.state.ints(KEPT_LEVELS)
        self.new_cell = self.state.ints(model.cells)
        self.pending = [Branch((), 0, None, 0)]
        self.largest = largest
        self.refuted = 0

    def next_cube(self) -> Cube | None:
        """Follow the likeliest branches down to a cube. None if no branch is left."""
        state: Domains = self.state
        while self.pending:
            trail, mark, banned, depth = self.pending.pop()
            state.undo(0)
            for step in trail[:mark]:
                state.replay(step)
            if banned is not None:
                state.ban(banned)
            effort: cython.int = _recall(self, depth)
            while self.bound.tighten(effort):
                effort = 1
                entropy: cython.double = _entropy(self.bound, state)
                if entropy <= self.largest or not state.open_groups:
                    branch = Branch(state.steps(state.mark), state.mark, None, depth)
                    return Cube(branch, entropy, *_what_is_left(self, state))
                depth = _descend(self, state, depth)
            self.refuted += 1
            self.largest += REFUTATION_GROWTH
        return None


@cython.cfunc
def _recall(lookahead: Lookahead, depth: cython.int) -> cython.int:
    """Start from the parent's fit if that is still kept, and give the effort that is needed."""
    if not depth:
        return COLD_EFFORT
    lookahead.bound.recall(depth - 1)
    return 1 if lookahead.kept_depth[(depth - 1) % KEPT_LEVELS] == depth else COLD_EFFORT


@cython.cfunc
def _descend(lookahead: Lookahead, state: Domains, depth: cython.int) -> cython.int:
    """Take the cells that the bound picks, and leave the other side of each pending."""
    owed = []
    pick: cython.int
    for pick in range(lookahead.bound.choose(depth)):
        cell: cython.int = lookahead.bound.picks[pick]
        lookahead.bound.keep(depth)
        lookahead.kept_depth[depth % KEPT_LEVELS] = depth + 1
        depth += 1
        owed.append((state.mark, cell, depth))
        state.take(cell)
    trail = state.steps(state.mark)
    for rest in owed:
        lookahead.pending.append(Branch(trail, *rest))
    return depth


@cython.cfunc
def _entropy(bound: Bound, state: Domains) -> cython.double:
    bound.weigh()
    entropy: cython.double = 0
    group: cython.int
    cell: cython.int
    for group in range(state.groups):
        total: cython.double = 0
        spent: cython.double = 0
        for cell in range(state.group_start[group], state.group_start[group + 1]):
            if state.live[cell]:
                shortfall: cython.double = -bound.cell_weight[cell] / float(bound.scale)
                total += exp(-shortfall)
                spent += exp(-shortfall) * shortfall
        if state.remaining[group]:
            # The positions of a merged group are interchangeable, so only their counts matter.
            counts: cython.double = (state.size[group] - 1) * log(state.remaining[group] + 1)
            entropy += min(counts, state.remaining[group] * (log(total) + spent / total))
    return entropy


@cython.cfunc
def _what_is_left(lookahead: Lookahead, state: Domains) -> tuple[Model, list[int], Assignment]:
    cells: list[int] = []
    group_start, copies = array("i", [0]), array("i")
    auxiliary: cython.int = 0
    group: cython.int
    cell: cython.int
    for group in range(state.groups):
        for cell in range(state.group_start[group], state.group_start[group + 1]):
            if state.live[cell]:
                lookahead.new_cell[cell] = len(cells)
                cells.append(cell)
        if state.remaining[group]:
            group_start.append(len(cells))
            copies.append(state.remaining[group])
            auxiliary += group >= lookahead.secret_groups
    rows = [
        Row(*_row_left(lookahead, state, row))
        for row in range(state.rows)
        if not state.is_slack(row)
    ]
    model = bare_model(group_start, copies)._replace(auxiliary=auxiliary)
    return model.with_rows(rows), cells, state.assignment()


@cython.cfunc
def _row_left(lookahead: Lookahead, state: Domains, row: cython.int) -> tuple[Any, ...]:
    cells: list[int] = []
    coefficients: list[int] = []
    entry: cython.int
    for entry in range(state.row_start[row], state.row_start[row + 1]):
        if state.live[state.row_cells[entry]]:
            cells.append(lookahead.new_cell[state.row_cells[entry]])
            if state.weighted:
                coefficients.append(state.row_coefficients[entry])
    return cells, state.low[row], state.high[row], coefficients or None
