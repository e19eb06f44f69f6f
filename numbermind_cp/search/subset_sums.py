"""Find every cheap set of items whose hashes add up to a target, in square-root time.

Items stand in a line. Each has a cost, a 32-bit hash and a lane, and a set takes at most one item
of a lane and costs at most the budget. As in Horowitz and Sahni's subset sum, a set is a front
and a back, both are listed, and the two lists are matched by hash.

A cut at a fixed place would let either part spend the whole budget. Here the cut depends on the
set: an item belongs to the front if the set's running cost, halfway through that item, is within
its lane's threshold. Thresholds fall along the line, so the front is a prefix. Each is put where
the fronts below it are as many as the backs above it, so both lists stay near the square root of
the number of sets.

Side 0 is the fronts, built from the first item on. Side 1 is the backs, built from the last.
"""

# mypy: allow-untyped-decorators, no-warn-return-any

import cython

if cython.compiled:
    from cython.cimports.numbermind_cp.runtime.kernel import Kernel
else:
    from ..runtime.kernel import Kernel

# Fronts are read twice and fill the sieve, so they are made fewer than the backs.
BACKS_PER_FRONT = cython.declare(cython.float, 2)
# C wraps around by itself. This mask makes Python's integers do the same.
LOW = cython.declare(cython.uint, 0xFFFF_FFFF)


@cython.cclass
class SubsetSums:
    """Fill in `items`, `lane`, `cost`, `hash`, `budget` and `target`; then `plan` and `match`.

    The items of a lane are neighbours. A list holds bare hashes, in one bucket for each cost.
    `ways` counts the sets of each cost after each item, which gives every set its place in
    advance, and tells from a place which set is there.
    """

    def __init__(self, kernel: Kernel, most_items: cython.int, most_budget: cython.int) -> None:
        self.kernel = kernel
        self.items = self.budget = self.target = self.matches = 0
        self.lane = kernel.ints(most_items)
        self.cost = kernel.ints(most_items)
        self.hash = kernel.uints(most_items)
        self.chosen = kernel.ints(2 * most_items)
        self.limit = kernel.ints(2 * most_items)
        self.source = kernel.ints(2 * most_items)
        self.bucket_start = kernel.ints(2 * (most_budget + 1))
        self.sizes = kernel.ints(2)
        self.ways_room = self.sums_room = self.kept_room = 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def plan(self) -> cython.double:
        """Choose the thresholds, and say how long the two lists will be together."""
        table: cython.Py_ssize_t = 2 * (self.items + 1) * (self.budget + 1)
        if table > self.ways_room:
            with cython.gil:
                self.ways_room = max(table, 2 * self.ways_room)
                self.ways = self.kernel.floats(self.ways_room)
        side: cython.int
        turn: cython.int
        for side in range(2):
            for turn in range(self.items):
                item: cython.int = _item(self, side, turn)
                follows: cython.bint = (
                    turn > 0 and self.lane[item] == self.lane[_item(self, side, turn - 1)]
                )
                at: cython.int = side * self.items + turn
                self.source[at] = self.source[at - 1] if follows else turn
                self.limit[at] = self.budget - self.cost[item]
            _count(self, side, 1)
        _set_limits(self)
        self.kernel.spend(table + 40 * self.items)
        return _count(self, 0, 0) + _count(self, 1, 0)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def match(self) -> cython.int:
        """Find the `matches`: fronts and backs that add up. 0 if there are too many to keep.

        The planned length must be below 2^24, so that the counts in `ways` are exact.
        """
        _place_buckets(self)
        fronts: cython.Py_ssize_t = self.sizes[0]
        backs: cython.Py_ssize_t = self.sizes[1]
        if fronts + backs > self.sums_room:
            with cython.gil:
                self.sums_room = max(fronts + backs, 2 * self.sums_room)
                self.kept_room = self.sums_room // 8 + 256
                self.sums = self.kernel.uints(self.sums_room)
                self.sieve = self.kernel.uints(self.sums_room + 5 * 256)
                self.kept = self.kernel.uints(3 * self.kept_room)
                self.pairs = self.kernel.uints(2 * (self.sums_room // 32 + 256))
        _fill(self, 0, 0)
        _fill(self, 1, self.target)
        self.kernel.spend(3 * fronts + 2 * backs + 3 * self.items * self.budget)
        index: cython.Py_ssize_t
        shift: cython.int = _clear(self, fronts // 2)
        for index in range(fronts):
            _mark(self.sieve, shift, self.sums[index])
        backs = _sift(self, fronts, backs, shift, 0)
        if backs == self.kept_room:
            return 0
        shift = _clear(self, backs)
        for index in range(backs):
            _mark(self.sieve, shift, self.sums[self.kept[index]])
        fronts = _sift(self, 0, fronts, shift, self.kept_room)
        return fronts < self.kept_room and _join(self, fronts, backs)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def unpack(self, match: cython.int) -> cython.int:
        """Put a match's items in `chosen`, and say how many; -1 if front and back overlap."""
        front: cython.int = _unpack(self, 0, self.pairs[2 * match], 0)
        both: cython.int = _unpack(self, 1, self.pairs[2 * match + 1], front)
        if 0 < front < both and self.lane[self.chosen[0]] >= self.lane[self.chosen[front]]:
            return -1
        return both


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _item(sets: SubsetSums, side: cython.int, turn: cython.int) -> cython.int:
    return sets.items - 1 - turn if side else turn


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _line(sets: SubsetSums, side: cython.int, turns: cython.int) -> cython.Py_ssize_t:
    """Where `ways` has the counts of one side after so many of its items."""
    return (side * (sets.items + 1) + turns) * (sets.budget + 1)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _count(sets: SubsetSums, side: cython.int, or_less: cython.float) -> cython.double:
    """Count the sets of each cost, or of that cost or less, as in a knapsack table.

    An item extends the sets that were there before its lane (`source`), up to its `limit` in cost.
    """
    ways: cython.p_float = sets.ways
    width: cython.Py_ssize_t = sets.budget + 1
    line: cython.Py_ssize_t = _line(sets, side, 0)
    cost: cython.Py_ssize_t
    turn: cython.int
    for cost in range(width):
        ways[line + cost] = or_less
    ways[line] = 1
    for turn in range(sets.items):
        source: cython.Py_ssize_t = _line(sets, side, sets.source[side * sets.items + turn])
        for cost in range(line, line + width):
            ways[cost + width] = ways[cost]
        line += width
        dearer: cython.Py_ssize_t = line + sets.cost[_item(sets, side, turn)]
        for cost in range(sets.limit[side * sets.items + turn] + 1):
            ways[dearer + cost] += ways[source + cost]
    total: cython.double = 0
    for cost in range(width):
        total += ways[line + cost]
    return total


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _set_limits(sets: SubsetSums) -> cython.void:
    """An item is in the front if `before + cost / 2 <= threshold`; that leaves its back little."""
    threshold: cython.int = sets.budget
    item: cython.int
    for item in range(sets.items):
        forth: cython.int = item
        back: cython.int = 2 * sets.items - 1 - item
        fronts: cython.Py_ssize_t = _line(sets, 0, sets.source[forth])
        backs: cython.Py_ssize_t = _line(sets, 1, sets.source[back]) + sets.budget
        while (
            threshold > 0
            and BACKS_PER_FRONT * sets.ways[fronts + threshold] > sets.ways[backs - threshold]
        ):
            threshold -= 1
        cost: cython.int = sets.cost[item]
        before: cython.int = threshold - (cost + 1) // 2
        sets.limit[forth] = min(sets.limit[forth], before)
        sets.limit[back] = min(sets.limit[back], sets.budget - cost - before - 1)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _place_buckets(sets: SubsetSums) -> cython.void:
    side: cython.int
    cost: cython.int
    place: cython.int = 0
    for side in range(2):
        sets.sizes[side] = -place
        for cost in range(sets.budget + 1):
            sets.bucket_start[side * (sets.budget + 1) + cost] = place
            place += cython.cast(cython.int, sets.ways[_line(sets, side, sets.items) + cost])
        sets.sizes[side] += place


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _fill(sets: SubsetSums, side: cython.int, empty: cython.uint) -> cython.void:
    """List one side. Backs count down from the target, so that a match is two equal numbers."""
    sums: cython.p_uint = sets.sums
    ways: cython.p_float = sets.ways
    start: cython.p_int = sets.bucket_start
    first: cython.Py_ssize_t = side * (sets.budget + 1)
    turn: cython.int
    cost: cython.Py_ssize_t
    index: cython.Py_ssize_t
    sums[start[first]] = empty
    for turn in range(sets.items):
        item: cython.int = _item(sets, side, turn)
        change: cython.uint = -sets.hash[item] & LOW if side else sets.hash[item]
        source: cython.Py_ssize_t = _line(sets, side, sets.source[side * sets.items + turn])
        filled: cython.Py_ssize_t = _line(sets, side, turn) + sets.cost[item]
        dearer: cython.Py_ssize_t = first + sets.cost[item]
        for cost in range(sets.limit[side * sets.items + turn] + 1):
            old: cython.Py_ssize_t = start[first + cost]
            new: cython.Py_ssize_t = start[dearer + cost] + cython.cast(
                cython.int, ways[filled + cost]
            )
            for index in range(cython.cast(cython.int, ways[source + cost])):
                sums[new + index] = (sums[old + index] + change) & LOW


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _clear(sets: SubsetSums, least: cython.Py_ssize_t) -> cython.int:
    """Empty at least so many words of the sieve. Returns the shift that takes a sum to its word."""
    sieve: cython.p_uint = sets.sieve
    shift: cython.int = 28
    index: cython.Py_ssize_t
    while 1 << 32 - shift < least:
        shift -= 1
    for index in range(1 << 32 - shift):
        sieve[index] = 0
    return shift


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _mark(sieve: cython.p_uint, shift: cython.int, total: cython.uint) -> cython.void:
    """The sieve is a Bloom filter, in which a sum's highest bits choose one word."""
    sieve[total >> shift] |= _pattern(total)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _pattern(total: cython.uint) -> cython.uint:
    """Two bits of a word. A sum's lowest bits are passed over, since parity can fix them."""
    one: cython.uint = 1
    return one << (total >> 2 & 31) | one << (total >> 7 & 31)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _sift(
    sets: SubsetSums,
    start: cython.Py_ssize_t,
    size: cython.Py_ssize_t,
    shift: cython.int,
    to: cython.Py_ssize_t,
) -> cython.Py_ssize_t:
    """Keep the places of the sums that are marked. Returns how many, up to `kept_room`."""
    sums: cython.p_uint = sets.sums
    sieve: cython.p_uint = sets.sieve
    end: cython.Py_ssize_t = to
    index: cython.Py_ssize_t
    for index in range(start, start + size):
        if not _pattern(sums[index]) & ~sieve[sums[index] >> shift]:
            sets.kept[end] = index
            end += 1
            if end == to + sets.kept_room:
                break
    return end - to


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _join(sets: SubsetSums, fronts: cython.Py_ssize_t, backs: cython.Py_ssize_t) -> cython.int:
    """Pair the equal sums among those kept, by a chained hash table of the fronts."""
    kept: cython.p_uint = sets.kept
    head: cython.p_uint = sets.sieve
    room: cython.Py_ssize_t = sets.kept_room
    shift: cython.int = _clear(sets, 2 * fronts + backs // 2)
    index: cython.Py_ssize_t
    for index in range(room, room + fronts):
        word: cython.Py_ssize_t = sets.sums[kept[index]] >> shift
        kept[index + room] = head[word]
        head[word] = index
    most: cython.Py_ssize_t = (sets.sizes[0] + sets.sizes[1]) // 32 + 256
    sets.matches = 0
    for index in range(backs):
        total: cython.uint = sets.sums[kept[index]]
        front: cython.Py_ssize_t = head[total >> shift]
        while front:
            if sets.sums[kept[front]] == total and (
                _cost_at(sets, 0, kept[front]) + _cost_at(sets, 1, kept[index]) <= sets.budget
            ):
                if sets.matches == most:
                    return 0
                sets.pairs[2 * sets.matches] = kept[front]
                sets.pairs[2 * sets.matches + 1] = kept[index]
                sets.matches += 1
            front = kept[front + room]
    return 1


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _cost_at(sets: SubsetSums, side: cython.int, place: cython.int) -> cython.int:
    """The bucket that a place is in, by bisection."""
    cost: cython.int = 0
    span: cython.int = sets.budget + 1
    while span > 1:
        half: cython.int = span // 2
        cost += half * (sets.bucket_start[side * (sets.budget + 1) + cost + half] <= place)
        span -= half
    return cost


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _unpack(sets: SubsetSums, side: cython.int, place: cython.int, end: cython.int) -> cython.int:
    """Append the items of the set at this place to `chosen`, newest first. Returns the new end."""
    cost: cython.int = _cost_at(sets, side, place)
    place -= sets.bucket_start[side * (sets.budget + 1) + cost]
    turn: cython.int = sets.items
    while cost or place:
        # Bisect for the last turn at which the bucket had not yet reached this place.
        span: cython.int = turn
        turn = 0
        while span > 1:
            half: cython.int = span // 2
            turn += half * (sets.ways[_line(sets, side, turn + half) + cost] <= place)
            span -= half
        sets.chosen[end] = _item(sets, side, turn)
        place -= cython.cast(cython.int, sets.ways[_line(sets, side, turn) + cost])
        cost -= sets.cost[sets.chosen[end]]
        turn = sets.source[side * sets.items + turn]
        end += 1
    return end
