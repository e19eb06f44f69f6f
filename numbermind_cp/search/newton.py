"""Fit all multipliers at once, and branch by leverage. The cost is quadratic in the rows.

The fit minimises the F of `model.bound`. Its gradient is each row's expected sum less its target,
and its Hessian is the covariance C of those sums. Each branch factors C once; the nodes below use
that factor to precondition conjugate gradients.

The same factor tells what a branch is worth. Taking or banning a cell moves the expected sums,
and the entropy that it costs to move them back is half the squared length of that move under
inverse(C), its leverage. Branching where both sides lose most makes the tree far smaller.
"""

# mypy: allow-untyped-decorators, no-warn-return-any

import cython

if cython.compiled:
    from cython.cimports.libc.math import log, sqrt
    from cython.cimports.numbermind_cp.model.bound import Bound, decay
    from cython.cimports.numbermind_cp.model.domains import Domains
    from cython.cimports.numbermind_cp.search.linalg import combine, dots, squared_lengths, whiten
    from cython.cimports.numbermind_cp.search.maxent import MaxEntropy
else:
    from math import log, sqrt

    from ..model.bound import Bound, decay
    from ..model.domains import Domains
    from .linalg import combine, dots, squared_lengths, whiten
    from .maxent import MaxEntropy

# Added to the covariance's diagonal, and to the curvature along a line, so neither is singular.
RIDGE = cython.declare(cython.float, 0.03)
LINE_RIDGE = cython.declare(cython.float, 0.0005)
# A fit ends when the squared, whitened misses add up to less than this, or after so many steps.
SETTLED = cython.declare(cython.float, 0.2)
STEPS = cython.declare(cython.int, 14)
STEPS_BETWEEN_FACTORS = cython.declare(cython.int, 3)
# A line search ends when the slope has fallen to this share, and goes no further than this.
FLAT = cython.declare(cython.float, 0.15)
LONGEST_STEP = cython.declare(cython.float, 20)
# A slack this far below zero stays negative when the multipliers are rounded.
REFUTED = cython.declare(cython.float, -0.02)
# A cell with a lower chance is left out of the covariance.
NEGLIGIBLE = cython.declare(cython.float, 0.01)
# The candidates for branching are the cells whose chance lies between these two.
LIKELY = cython.declare(cython.float, 0.18)
SURE = cython.declare(cython.float, 0.9)
# In a group of so many live cells few are that likely, so less will do.
MANY_CELLS = cython.declare(cython.int, 7)
LIKELY_AMONG_MANY = cython.declare(cython.float, 0.135)
# A subtree has about exp(entropy / 2) nodes, and a move of leverage h divides that by about
# exp(MOVE_COST * h). Where solutions are plentiful, entropy is cheap and leverage counts for more:
# it narrows the rows' counts, so the last positions are easier to fill. Tuned on random puzzles.
MOVE_COST = cython.declare(cython.float, 0.25)
MOST_MOVE_COST = cython.declare(cython.float, 0.8)
# Where the entropy is over MARGIN times what the rows take away, solutions are plentiful. One fit
# may then choose cells for up to HASTE of the open positions.
HASTE = cython.declare(cython.float, 0.4)
MARGIN = cython.declare(cython.float, 1.1)
# log(sqrt(2 pi)): a normal count takes a given value about once in so many deviations.
LOG_NORMAL_WIDTH = cython.declare(cython.double, 0.92)
# Where parity halves the values that a count can take. Below log(2), which proved too hasty.
PARITY_GAIN = cython.declare(cython.double, 0.52)
# A score is at most 2, so this marks a candidate that is not to be picked.
RULED_OUT = cython.declare(cython.float, 3)


@cython.cclass
class NewtonBound(Bound):
    """`whiteners` is a ring of inverse Cholesky factors, of which the one at `at` is in use."""

    node: MaxEntropy
    whiteners: cython.p_float
    at: cython.Py_ssize_t
    kept_at: cython.p_int
    miss: cython.p_float
    last_miss: cython.p_float
    whitened: cython.p_float
    newton: cython.p_float
    direction: cython.p_float
    mean: cython.p_float
    spread: cython.p_float
    moves: cython.p_float
    move_slot: cython.p_int
    score: cython.p_float
    taken: cython.p_float
    candidates: cython.Py_ssize_t
    scratch: cython.p_float
    slack: cython.float

    def __init__(self, state: Domains, kept_levels: cython.int) -> None:
        Bound.__init__(self, state, kept_levels)
        self.node = MaxEntropy(self)
        width: cython.Py_ssize_t = self.node.width
        self.whiteners = state.floats(kept_levels * width * width)
        self.at = 0
        self.kept_at = state.ints(kept_levels)
        self.miss = state.floats(width)
        self.last_miss = state.floats(width)
        self.whitened = state.floats(width)
        self.newton = state.floats(width)
        self.direction = state.floats(width)
        self.mean = state.floats(width)
        self.spread = state.floats((state.cells - state.groups + state.rows + 1) * width)
        self.moves = state.floats((state.cells + 8) * width)
        self.move_slot = state.ints(state.cells)
        self.score = state.floats(state.cells + 8)
        self.taken = state.floats(state.cells)
        self.scratch = state.floats((2 * width + 16) * (width + 16))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def tighten(self, effort: cython.int) -> cython.int:
        if not self.state.propagate():
            return 0
        if self.state.open_groups == 0:
            return 1
        self.fit(effort)
        if self.slack < self.node.widest_gap():
            return self.prune()
        return 1

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def fit(self, effort: cython.int) -> cython.int:
        _start(self, self.node, self.state)
        if effort > 1:
            _factor(self, self.node)
        while effort > 1 and not _descend(self, self.node, STEPS_BETWEEN_FACTORS):
            effort -= 1
            _factor(self, self.node)
        if effort == 1:
            _descend(self, self.node, STEPS)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def choose(self, level: cython.int) -> cython.int:
        self.at = level % self.kept_levels * self.node.width * self.node.width
        _factor(self, self.node)
        plenty: cython.double = _plenty(self, self.node, self.state)
        _score(self, self.node, min(MOVE_COST + 2 * plenty, MOST_MOVE_COST))
        most: cython.int = 1 + cython.cast(cython.int, HASTE * plenty * self.state.open_groups)
        return _pick(self, self.node, self.state, most) or Bound.choose(self, level)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def keep(self, level: cython.int) -> cython.int:
        self.kept_at[level % self.kept_levels] = self.at
        return Bound.keep(self, level)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def recall(self, level: cython.int) -> cython.int:
        self.at = self.kept_at[level % self.kept_levels]
        return Bound.recall(self, level)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _dot(left: cython.p_float, right: cython.p_float, width: cython.Py_ssize_t) -> cython.float:
    total: cython.float = 0
    index: cython.Py_ssize_t
    for index in range(width & ~7):
        total += left[index] * right[index]
    return total


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _start(bound: NewtonBound, node: MaxEntropy, state: Domains) -> cython.int:
    row: cython.Py_ssize_t
    for row in range(state.rows):
        bound.multipliers[row] = bound.multipliers[row] if state.reach[row] else 0
    node.gather(state)
    node.aim(bound.multipliers)
    node.restart()
    bound.slack = node.heaviest - _dot(bound.multipliers, node.target, node.width)
    return state.spend(node.height * node.width // 4 + 4 * state.cells + 500)


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _descend(bound: NewtonBound, node: MaxEntropy, steps: cython.int) -> cython.int:
    """Conjugate gradients (Polak and Ribiere); 1 once the fit settles or the slack is negative."""
    width: cython.Py_ssize_t = node.width & ~7
    last_size: cython.float = 0
    row: cython.Py_ssize_t
    while bound.slack >= REFUTED and steps > 0:
        steps -= 1
        node.miss(bound.miss)
        dots(bound.whitened, bound.whiteners, bound.at, bound.miss, width, width)
        size: cython.float = _dot(bound.whitened, bound.whitened, width)
        if size < SETTLED:
            return 1
        for row in range(width):
            bound.newton[row] = 0
        combine(bound.newton, bound.whiteners, bound.at, bound.whitened, width, width)
        momentum: cython.float = 0
        if last_size > 0:
            momentum = max(0, size - _dot(bound.last_miss, bound.newton, width)) / last_size
        last_size = size
        for row in range(width):
            bound.direction[row] = bound.newton[row] + momentum * bound.direction[row]
        bound.miss, bound.last_miss = bound.last_miss, bound.miss
        _line_search(bound, node)
        bound.state.spend((node.height + width) * width // 7 + 2 * node.lanes * node.layers + 200)
    return bound.slack < REFUTED


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _line_search(bound: NewtonBound, node: MaxEntropy) -> cython.void:
    """Newton steps along the direction, kept between the points that are known to bracket."""
    pull: cython.float = _dot(bound.direction, node.target, node.width)
    length: cython.float = _dot(bound.direction, bound.direction, node.width)
    needed: cython.float = _dot(bound.multipliers, node.target, node.width)
    node.aim(bound.direction)
    node.measure()
    first_fall: cython.float = abs(pull - node.slope)
    high: cython.float = LONGEST_STEP / sqrt(length + 1e-12)
    low: cython.float = -high
    distance: cython.float = 0
    tries: cython.int = 4
    while True:
        fall: cython.float = pull - node.slope
        if fall > 0:
            low = distance
        else:
            high = distance
        reached: cython.float = distance + fall / (node.curvature + LINE_RIDGE * length + 1e-12)
        if not low <= reached <= high:
            reached = (low + high) / 2
        node.move(reached - distance)
        distance = reached
        bound.slack = node.heaviest - needed - distance * pull
        tries -= 1
        if bound.slack < REFUTED or tries == 0:
            break
        node.measure()
        if abs(pull - node.slope) < FLAT * first_fall:
            break
    row: cython.Py_ssize_t
    for row in range(node.width & ~7):
        bound.multipliers[row] += distance * bound.direction[row]


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _factor(bound: NewtonBound, node: MaxEntropy) -> cython.int:
    """Factor the covariance, and list the moves of the cells that are worth branching on."""
    height: cython.Py_ssize_t = 0
    lane: cython.Py_ssize_t
    bound.candidates = 0
    for lane in range(node.lanes):
        if node.copies[lane] > 0:
            height = _spread_lane(bound, node, lane, height)
            if node.cell_at[node.lanes + lane] >= 0:
                _list_moves(bound, node, lane)
    whiten(bound.whiteners, bound.at, bound.spread, height, node.width, RIDGE, bound.scratch)
    return bound.state.spend((height + node.width + bound.candidates) * node.width**2 // 35 + 1500)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _spread_lane(
    bound: NewtonBound, node: MaxEntropy, lane: cython.Py_ssize_t, height: cython.Py_ssize_t
) -> cython.Py_ssize_t:
    """Append vectors whose outer products add up to the lane's covariance, and leave its mean.

    As in Welford's running variance, each cell is measured against the mean of those before it.
    """
    width: cython.Py_ssize_t = node.width & ~7
    mean: cython.p_float = bound.mean
    spread: cython.p_float = bound.spread
    columns: cython.p_float = node.columns
    before: cython.float = node.chance[lane]
    column: cython.Py_ssize_t
    row: cython.Py_ssize_t
    for row in range(width):
        mean[row] = 0
    for column in range(node.first_column[lane], node.first_column[lane + 1]):
        chance: cython.float = node.chance[node.slot_of[column]]
        if chance > NEGLIGIBLE:
            share: cython.float = chance / (before + chance)
            scale: cython.float = sqrt(node.copies[lane] * before * share)
            for row in range(width):
                apart: cython.float = columns[column * width + row] - mean[row]
                spread[height * width + row] = scale * apart
                mean[row] += share * apart
            height += before > NEGLIGIBLE
            before += chance
    return height


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _list_moves(bound: NewtonBound, node: MaxEntropy, lane: cython.Py_ssize_t) -> cython.void:
    """A cell's move is its column less the lane's mean. Of a pair, the likelier will do."""
    width: cython.Py_ssize_t = node.width & ~7
    moves: cython.p_float = bound.moves
    mean: cython.p_float = bound.mean
    columns: cython.p_float = node.columns
    first: cython.Py_ssize_t = node.first_column[lane]
    cells: cython.Py_ssize_t = node.first_column[lane + 1] - first + 1
    likely: cython.float = LIKELY if cells < MANY_CELLS else LIKELY_AMONG_MANY
    least: cython.float = 0.4999 if cells == 2 else min(likely, node.total[lane] * 0.999)
    layer: cython.Py_ssize_t
    row: cython.Py_ssize_t
    for layer in range(cells):
        slot: cython.Py_ssize_t = layer * node.lanes + lane
        if least < node.chance[slot] and (node.chance[slot] < SURE or bound.candidates == 0):
            start: cython.Py_ssize_t = bound.candidates * width
            present: cython.float = layer > 0
            column: cython.Py_ssize_t = (first + layer - (layer > 0)) * width
            for row in range(width):
                moves[start + row] = present * columns[column + row] - mean[row]
            bound.move_slot[bound.candidates] = slot
            bound.candidates += 1


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _score(bound: NewtonBound, node: MaxEntropy, move_cost: cython.float) -> cython.void:
    """Foresee the size of both subtrees, as a share of this one."""
    index: cython.Py_ssize_t
    squared_lengths(
        bound.score,
        bound.moves,
        bound.candidates,
        node.width,
        bound.whiteners,
        bound.at,
        bound.scratch,
    )
    taken: cython.p_float = bound.taken
    banned: cython.p_float = bound.score
    for index in range(bound.candidates):
        chance: cython.float = min(node.chance[bound.move_slot[index]], 0.999)
        odds: cython.float = chance / (1 - chance)
        # Once the cell is decided it no longer varies, so it cannot help to move the sums back.
        left: cython.float = max(0.02, 1 - odds * bound.score[index])
        taken[index] = move_cost * bound.score[index] / left
        banned[index] = taken[index] * odds * odds
    decay(taken, taken, bound.candidates)
    decay(banned, banned, bound.candidates)
    for index in range(bound.candidates):
        chance = min(node.chance[bound.move_slot[index]], 0.999)
        taken[index] *= sqrt(chance)
        bound.score[index] = taken[index] + banned[index] * sqrt(1 - chance)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _plenty(bound: NewtonBound, node: MaxEntropy, state: Domains) -> cython.double:
    """The share of the entropy that the rows leave over; above 0, solutions are plentiful.

    The rows take away about the entropy of their counts as a normal distribution.
    """
    row: cython.Py_ssize_t
    lane: cython.Py_ssize_t
    if bound.slack < 0.2 * state.rows:
        return 0
    entropy: cython.double = bound.slack
    for lane in range(node.lanes):
        entropy -= node.copies[lane] * log(node.total[lane])
    # With two symbols and no blanks, one count's parity fixes that of all the others.
    paired: cython.bint = node.layers == 2 and state.entries == state.rows * state.groups
    unit: cython.double = LOG_NORMAL_WIDTH - paired * PARITY_GAIN
    cost: cython.double = 0
    for row in range(state.rows):
        cost += max(0, unit - log(bound.whiteners[bound.at + row * (node.width + 1)]))
    return max(0, 1 - MARGIN * cost / max(entropy, 1.0))


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _pick(bound: NewtonBound, node: MaxEntropy, state: Domains, most: cython.int) -> cython.int:
    """The best candidates that pruning has left, one to a group."""
    picked: cython.int = 0
    index: cython.Py_ssize_t
    while picked < most:
        best: cython.Py_ssize_t = -1
        least: cython.float = RULED_OUT
        for index in range(bound.candidates):
            cell: cython.int = node.cell_at[bound.move_slot[index]]
            if picked and state.group_of[cell] == state.group_of[bound.picks[picked - 1]]:
                bound.score[index] = RULED_OUT
            if state.live[cell] and bound.score[index] < least:
                best, least = index, bound.score[index]
        if best < 0:
            break
        bound.picks[picked] = node.cell_at[bound.move_slot[best]]
        bound.taken_share = bound.taken[best] / least
        picked += 1
    return picked
