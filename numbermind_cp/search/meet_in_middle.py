"""Settle a whole subtree at once, by meeting in the middle.

A solution flips some positions away from their heaviest cells, at a cost that the bound limits
(`flips`). The equations give one more, modulo 2^32, without the cheapest flips (`row_hash`).
Few affordable sets of the other flips satisfy it, and these are all found (`subset_sums`).

Each such *candidate* fixes everything but the free flips. With none, the node is refuted.
Otherwise the candidates are a table constraint on the subtree, which the search goes on to walk.
Floating point only chooses multipliers and sizes: costs and hashes are exact integers.
"""

# mypy: allow-untyped-decorators, no-warn-return-any

import cython

if cython.compiled:
    from cython.cimports.libc.math import exp, log, sqrt
    from cython.cimports.numbermind_cp.model.bound import Bound
    from cython.cimports.numbermind_cp.model.domains import Domains
    from cython.cimports.numbermind_cp.search.flips import Flips
    from cython.cimports.numbermind_cp.search.row_hash import RowHash
    from cython.cimports.numbermind_cp.search.subset_sums import SubsetSums
else:
    from math import exp, log, sqrt

    from ..model.bound import Bound
    from ..model.domains import Domains
    from .flips import Flips
    from .row_hash import RowHash
    from .subset_sums import SubsetSums

# Elimination is cubic in the rows, and the matrices are dense.
MOST_ROWS = cython.declare(cython.int, 128)
MOST_CELLS = cython.declare(cython.int, 4096)
MOST_ITEMS = cython.declare(cython.int, 512)
MOST_STEPS = cython.declare(cython.int, 511)
# Longer lists than this leave the cache, and uncompiled they would delay a time limit.
MOST_LENGTH = cython.declare(cython.double, 1_200_000 if cython.compiled else 5000)
# The length allowed at the start and after a failure. It grows by one for each unit of work.
FIRST_LENGTH = cython.declare(cython.double, 30_000)
# Lists this short cost less than a Newton step. Each further step needs three times the length.
SHORT = cython.declare(cython.double, 8000)
# Sharpening takes about this off `log_sets`. Its softness starts here, and falls by this factor.
SHARPENING = cython.declare(cython.double, 2)
SOFTNESS = cython.declare(cython.double, 0.3)
COOLING = cython.declare(cython.double, 0.6)
# A node with more than exp(this) expected solutions would overflow the table.
PLENTY = cython.declare(cython.double, 2)
# Each failure doubles the rest before the next attempt, up to 2^this nodes.
MOST_FAILURES = cython.declare(cython.int, 10)
# Each flip that the equations cannot tell from others doubles the work of checking a match.
MOST_DEPENDENT = cython.declare(cython.int, 4)
MOST_SPARE = cython.declare(cython.double, 6)
NO_TABLE = cython.declare(cython.int, 2**30)


@cython.cclass
class MeetInMiddle:
    """Each candidate is a bit, and `support` has for each cell the candidates that allow it.

    The table holds from the node where it was made, at `table_depth` and `table_mark`, down.
    While tables come out empty the search is `barren`, and need not ask if solutions abound.
    `spare` equations get no free flip: more of them mean longer lists but fewer false matches.
    """

    def __init__(self, bound: Bound) -> None:
        state: Domains = bound.state
        self.bound, self.state = bound, state
        self.flips = Flips(bound)
        self.hashes = RowHash(state)
        self.sets = SubsetSums(state, MOST_ITEMS, MOST_STEPS)
        self.fitted = state.floats(state.rows)
        self.item_cell = state.ints(MOST_ITEMS)
        self.flipped = state.ints(state.groups)
        self.support = state.bits(state.cells)
        self.table_depth = NO_TABLE
        self.failed_at = self.failures = self.resting = self.listed = 0
        self.candidates = 0
        # With two symbols, parity leaves the spare equations less to say.
        self.spare = 3.6 if state.cells == 2 * state.groups else 3.0
        self.barren = False

    def forget(self) -> None:
        """The walk has moved to another cube."""
        self.table_depth = NO_TABLE

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def narrow(self, depth: cython.int) -> cython.int:
        """Ban cells that no solution has; 0 refutes the node. Call it before every branch."""
        if depth >= self.table_depth:
            return _apply_table(self, self.state)
        self.table_depth = NO_TABLE
        if self.resting:
            self.resting -= 1
            return 1
        row: cython.int
        for row in range(self.state.rows):
            self.fitted[row] = self.bound.multipliers[row]
        made: cython.int = _make_table(self, self.flips, self.state)
        for row in range(self.state.rows):
            self.bound.multipliers[row] = self.fitted[row]
        if not made:
            return 1
        self.table_depth, self.table_mark = depth, self.state.mark
        return _apply_table(self, self.state)


def suits_meeting(state: Domains) -> bool:
    return state.rows <= MOST_ROWS and state.cells <= MOST_CELLS and _equations(state) > 4


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _equations(state: Domains) -> cython.int:
    count: cython.int = 0
    row: cython.int
    for row in range(state.rows):
        count += state.reach[row] > 0 and state.low[row] == state.high[row]
    return count


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _make_table(meeting: MeetInMiddle, flips: Flips, state: Domains) -> cython.int:
    """Find the candidates, if that is foreseen to be quicker than branching; say if it was."""
    equations: cython.int = _equations(state)
    free: cython.int = equations - cython.cast(cython.int, meeting.spare + 0.5)
    if free < 0:
        return 0
    allowed: cython.double = min(MOST_LENGTH, FIRST_LENGTH + state.work - meeting.failed_at)
    # With more equations than open positions, a branch prunes so well that short lists are best.
    allowed *= exp(4 * log(min(1.0, state.open_groups / (equations + 0.5))))
    meeting.candidates = 0
    if not flips.gather(free):
        return 1
    excess: cython.double = flips.log_sets - SHARPENING - 2 * log(allowed / 2)
    if excess > 0:
        return _rest(meeting, excess / 6)
    if not meeting.barren and _length(flips.log_sets) > SHORT:
        excess = _log_solutions(meeting, flips, state) - PLENTY
        if excess > 0:
            return _rest(meeting, excess / 2)
    softness: cython.double = SOFTNESS
    worthwhile: cython.double = SHORT
    while _length(flips.log_sets) > worthwhile:
        flips.sharpen(state, softness)
        if not flips.gather(free):
            return 1
        softness *= COOLING
        worthwhile *= 3
    if _length(flips.log_sets) > 2 * allowed:
        return 0
    meeting.hashes.choose(flips, state)
    if meeting.hashes.dependent > MOST_DEPENDENT:
        return _fail(meeting)
    if not _line_up(meeting, flips, meeting.sets, state):
        return _fail(meeting)
    length: cython.double = meeting.sets.plan()
    if length > 4 * allowed:
        return 0
    meeting.listed += cython.cast(cython.longlong, length)
    if not meeting.sets.match() or not _tabulate(meeting, flips, meeting.sets, state):
        return _fail(meeting)
    meeting.failures = max(0, meeting.failures - 1)
    meeting.barren = not meeting.candidates
    # A spare equation costs a fifth more sets, and pays until about one in 1,000 is a match.
    if 600 * (meeting.sets.matches - 8) > length:
        meeting.spare = min(meeting.spare + 1, MOST_SPARE)
    elif 4000 * meeting.sets.matches < length:
        meeting.spare = max(meeting.spare - 0.1, 1)
    return 1


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _length(log_sets: cython.double) -> cython.double:
    """About how long the lists will be."""
    return 2 * exp(min(log_sets / 2, 100))


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=True)
def _log_solutions(meeting: MeetInMiddle, flips: Flips, state: Domains) -> cython.double:
    """An estimate. Each equation that the others imply modulo 2 doubles the solutions."""
    meeting.hashes.choose(flips, state)
    return flips.log_solutions(state) + meeting.hashes.halvings * log(2)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _rest(meeting: MeetInMiddle, nodes: cython.double) -> cython.int:
    """Make no table for so many nodes, in which the walk is not likely to get deep enough."""
    meeting.resting = cython.cast(cython.int, min(nodes, 30))
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _fail(meeting: MeetInMiddle) -> cython.int:
    """Solutions abound, or the hash is too weak. Rest, and then try less with more equations."""
    meeting.failed_at = meeting.state.work
    meeting.resting = 2 << meeting.failures
    meeting.failures = min(meeting.failures + 1, MOST_FAILURES)
    meeting.spare = min(meeting.spare + 1, MOST_SPARE)
    meeting.barren = False
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _line_up(meeting: MeetInMiddle, flips: Flips, sets: SubsetSums, state: Domains) -> cython.int:
    """Make each paid flip an item, in a lane for each open position; 0 if they are too many."""
    group: cython.int
    cell: cython.int
    # Rounding costs down lets no set escape. Finer steps pay on longer lists.
    steps: cython.int = cython.cast(
        cython.int, min(MOST_STEPS, 15 + sqrt(_length(flips.log_sets)) / 3)
    )
    step: cython.longlong = flips.slack // (steps + 1) + 1
    sets.budget = flips.slack // step
    sets.target = meeting.hashes.target
    sets.items = 0
    lane: cython.int = 0
    for group in range(state.groups):
        for _ in range(state.remaining[group]):
            lane += 1
            for cell in range(state.group_start[group], state.group_start[group + 1]):
                if meeting.hashes.of_flip[cell]:
                    if sets.items == MOST_ITEMS:
                        return 0
                    meeting.item_cell[sets.items] = cell
                    sets.lane[sets.items] = lane
                    sets.cost[sets.items] = -meeting.bound.cell_weight[cell] // step
                    sets.hash[sets.items] = meeting.hashes.of_flip[cell]
                    sets.items += 1
    return 1


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _tabulate(meeting: MeetInMiddle, flips: Flips, sets: SubsetSums, state: Domains) -> cython.int:
    """Keep the matches that are affordable and can be completed; 0 if more than 64 are."""
    bit: cython.ulonglong = 1
    found: cython.int = 0
    match: cython.int
    index: cython.int
    cell: cython.int
    for cell in range(state.cells):
        meeting.support[cell] = 0
    state.spend(250 * sets.matches)
    for match in range(sets.matches):
        size: cython.int = sets.unpack(match)
        left: cython.longlong = flips.slack if size >= 0 else -1
        for index in range(size):
            left += meeting.bound.cell_weight[meeting.item_cell[sets.chosen[index]]]
        if left < 0:
            continue
        for index in range(size):
            meeting.hashes.apply(meeting.item_cell[sets.chosen[index]], 1)
        completes: cython.int = meeting.hashes.completes(state)
        for index in range(size):
            meeting.hashes.apply(meeting.item_cell[sets.chosen[index]], -1)
        if not completes:
            continue
        if found == 64:
            return 0
        for index in range(state.groups):
            meeting.flipped[index] = 0
        for index in range(size):
            cell = meeting.item_cell[sets.chosen[index]]
            meeting.support[cell] |= bit << found
            meeting.flipped[state.group_of[cell]] += 1
        for cell in range(state.cells):
            group: cython.int = state.group_of[cell]
            if (
                meeting.flipped[group] < state.remaining[group]
                and not meeting.hashes.of_flip[cell]
                and left + meeting.bound.cell_weight[cell] >= 0
            ):
                meeting.support[cell] |= bit << found
        meeting.candidates |= bit << found
        found += 1
    return 1


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _apply_table(meeting: MeetInMiddle, state: Domains) -> cython.int:
    """Ban the cells that no candidate still in reach allows; 0 if there is no such candidate."""
    alive: cython.ulonglong = meeting.candidates
    index: cython.int
    cell: cython.int
    for index in range(meeting.table_mark, state.mark):
        if state.trail[index] >= 0:
            alive &= meeting.support[state.trail[index]]
    for index in range(state.groups):
        if state.remaining[index]:
            allowed: cython.ulonglong = 0
            for cell in range(state.group_start[index], state.group_start[index + 1]):
                if state.live[cell]:
                    allowed |= meeting.support[cell]
            alive &= allowed
    for cell in range(state.cells if alive else 0):
        if state.live[cell] and not meeting.support[cell] & alive:
            state.ban(cell)
    return alive != 0
