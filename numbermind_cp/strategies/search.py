"""Branch and bound over sets of secrets, for the cheapest way to find each of them.

A guess splits a set into *classes*, one for each reply. With `tries` guesses left,

    cost(set, tries) = step * size + min over guesses of sum(cost(class, tries - 1))

where the class of a win is free, and each secret that is left with no tries costs `loss`. A step
of 1 counts guesses, and a large loss puts wins first. A step of 0 asks only whether all can be won.

Each function that takes `beta` gives the exact cost if that is below `beta`. Otherwise it gives a
lower bound of at least `beta`, and as soon as it can. Lower bounds come in rising order of effort:
from a class's size, the memo, its lines, the best gain on it, and a search of it.
"""

# mypy: allow-untyped-decorators, no-warn-return-any

from __future__ import annotations

import random
from array import array
from collections.abc import Callable, Sequence
from math import log
from typing import Any, NamedTuple

import cython

from ..runtime.kernel import zeros
from .table import Replies, TooLarge, whole_table

if cython.compiled:
    from cython.cimports.numbermind_cp.runtime.kernel import Kernel
    from cython.cimports.numbermind_cp.strategies.lines import Lines
    from cython.cimports.numbermind_cp.strategies.symmetry import Symmetry
    from cython.cimports.numbermind_cp.strategies.table import Table
else:
    from ..runtime.kernel import Kernel
    from .lines import Lines
    from .symmetry import Symmetry
    from .table import Table

INFINITE = 1 << 50
MOST_DEPTH = 300
MOST_GUESSES = 1 << 20
NO_COST = cython.declare(cython.longlong, INFINITE)
ALL = cython.declare(cython.int, MOST_GUESSES)
# A set is worth its own table, or a look for symmetries, from this size, and from this product of
# its size and its candidates. Where only one guess will be tried, it takes the last size.
WORTHY_SIZE = cython.declare(cython.int, 8)
WORTHY_PRODUCT = cython.declare(cython.int, 1500)
GREEDY_SIZE = cython.declare(cython.int, 300)
# From this size, a thread leaves till last the guesses that another is working on.
SHARED_SIZE = cython.declare(cython.int, 60)
# So many candidates are taken best first. By then beta is close, and the order matters little.
SORTED = cython.declare(cython.int, 24)
CLAIMS = cython.declare(cython.int, 4096)


class TooDeep(Exception):
    """A game lasts more than MOST_DEPTH guesses, as where hundreds of secrets score alike."""


def likely_cost(size: int) -> float:
    """Roughly the guesses that a class of this size takes in all. It only orders the guesses."""
    return size * (1.3 + 0.42 * log(size)) - 0.3 if size else 0.0


class Memo(NamedTuple):
    """What threads share, without locks. A set is known by two 64-bit sums of random `keys`.

    One sum chooses a pair of entries. An entry is a word of data, and that word XOR the other sum,
    so a torn write matches no set. From its lowest bit, the data has a guess (20 bits), whether
    the cost is exact (1), the set's size up to 127 (7), and the cost or its lower bound.
    """

    entries: Any
    keys: Any
    claims: Any


def new_memo(secrets: int, entries: int) -> Memo:
    keys = array("Q", random.Random(0).randbytes(16 * (2 * secrets + 1)))
    return Memo(zeros("Q", 2 << max(entries - 1, 1).bit_length()), keys, zeros("Q", CLAIMS))


@cython.cclass
class Search(Kernel):
    """One thread's search. A set is `members[first : first + size]`, and is reordered in place."""

    table: Table
    symmetry: Symmetry
    lines: Lines
    secrets: cython.int
    kinds: cython.int
    step: cython.longlong
    loss: cython.longlong
    # Only so many guesses are tried on each set. Unless that is all of them, nothing is proved.
    breadth: cython.int
    salt: cython.ulonglong
    entries: cython.p_ulonglong
    mask: cython.ulonglong
    keys: cython.p_ulonglong
    claims: cython.p_ulonglong
    members: cython.p_int
    spare: cython.p_int
    reply_of: cython.p_int
    passing: cython.p_int
    histogram: cython.p_int
    floors: cython.p_longlong
    likely: cython.p_int
    # For each depth, a stretch of guesses to try: a likely cost above 20 bits of the guess.
    candidates: cython.p_longlong
    room: cython.int
    used: cython.int
    # For each depth and reply, the class of the guess being tried.
    sizes: cython.p_int
    starts: cython.p_int
    known: cython.p_int
    order: cython.p_int
    bounds: cython.p_longlong
    homes: cython.p_ulonglong
    checks: cython.p_ulonglong
    deepest: cython.int
    # The guess behind the exact cost that was last returned.
    guess: cython.int

    def __init__(
        self, whole: Replies, symmetry: Symmetry, lines: Lines, memo: Memo, poll: Callable[[], None]
    ) -> None:
        Kernel.__init__(self, poll)
        self.table, self.symmetry, self.lines = whole_table(whole), symmetry, lines
        self.secrets, self.kinds = whole.secrets, whole.kinds
        self.entries, self.mask = _words(self, memo.entries), len(memo.entries) - 4
        self.keys, self.claims = _words(self, memo.keys), _words(self, memo.claims)
        size = whole.secrets + 1
        self.members, self.spare, self.reply_of = self.ints(size), self.ints(size), self.ints(size)
        self.passing = self.ints(whole.guesses + 1)
        self.histogram, self.floors = self.ints(self.kinds), self.longs(size)
        self.likely = self.view(array("i", [round(16 * likely_cost(n)) for n in range(size)]))
        depths = min(size, MOST_DEPTH + 1)
        self.room = min(depths * whole.guesses, 8 * whole.guesses + 100_000)
        self.candidates = self.longs(self.room)
        self.deepest = slots = depths * self.kinds
        self.sizes, self.starts = self.ints(slots), self.ints(slots)
        self.known, self.order = self.ints(slots), self.ints(slots)
        self.bounds, self.homes, self.checks = self.longs(slots), self.bits(slots), self.bits(slots)

    def aim(self, step: int, loss: int, breadth: int) -> None:
        self.step, self.loss, self.breadth = step, loss, breadth
        self.salt = random.Random(f"{step} {loss} {breadth}").getrandbits(64)

    def cost(self, secrets: Sequence[int], tries: cython.int, beta: cython.longlong) -> int:
        """Runs without the GIL."""
        size: cython.int = len(secrets)
        home: cython.ulonglong = 0
        check: cython.ulonglong = 0
        index: cython.int
        for index in range(size):
            self.members[index] = secrets[index]
            home ^= self.keys[2 * self.members[index]]
            check ^= self.keys[2 * self.members[index] + 1]
        self.homes[0] = home ^ _tries_key(self, size, tries, 0)
        self.checks[0] = check ^ _tries_key(self, size, tries, 1)
        self.starts[0], self.sizes[0], self.used = 0, size, 0
        cost: cython.longlong
        with cython.nogil:
            cost = _solve(self, self.table, 0, tries, beta)
        return cost

    def best_guess(self, secrets: Sequence[int], tries: int) -> tuple[int, dict[int, list[int]]]:
        """The best guess, and its classes by kind of reply, apart from the win."""
        self.cost(secrets, tries, INFINITE)
        classes: dict[int, list[int]] = {}
        secret: cython.int
        for secret in secrets:
            if secret != self.guess:
                reply = self.table.replies[self.table.row_of[secret] + self.guess]
                classes.setdefault(reply, []).append(secret)
        return self.guess, classes


@cython.cfunc
def _words(search: Search, buffer: Any) -> cython.p_ulonglong:
    if cython.compiled:
        return cython.cast(cython.p_ulonglong, search.pin(buffer))
    else:
        return buffer


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _tries_key(
    search: Search, size: cython.int, tries: cython.int, half: cython.int
) -> cython.ulonglong:
    """A set never needs more tries than it has secrets, so any more are the same."""
    return search.keys[2 * (search.secrets + min(size, tries)) + half] ^ search.salt


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _recall(search: Search, slot: cython.int) -> cython.ulonglong:
    """The data on a class, or 0."""
    at: cython.ulonglong = search.homes[slot] & search.mask
    data: cython.ulonglong = search.entries[at]
    if search.entries[at + 1] ^ data == search.checks[slot]:
        return data
    data = search.entries[at + 2]
    return data if search.entries[at + 3] ^ data == search.checks[slot] else 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _remember(
    search: Search, slot: cython.int, cost: cython.longlong, exact: cython.bint, guess: cython.int
) -> cython.longlong:
    """The first entry of a pair keeps the larger set, and the second the latest."""
    at: cython.ulonglong = search.homes[slot] & search.mask
    size: cython.ulonglong = min(search.sizes[slot], 127)
    if size < (search.entries[at] >> 21) & 127:
        at += 2
    data: cython.ulonglong = cost
    data = data << 28 | size << 21 | exact << 20 | guess
    search.entries[at], search.entries[at + 1] = data, data ^ search.checks[slot]
    search.guess = guess
    return cost


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _size_floor(
    search: Search, size: cython.int, tries: cython.int, outside: cython.int, inside: cython.int
) -> cython.longlong:
    return size_floor(search.step, search.loss, size, tries, outside, inside)


@cython.ccall
@cython.nogil
@cython.exceptval(check=False)
def size_floor(
    step: cython.longlong,
    loss: cython.longlong,
    size: cython.int,
    tries: cython.int,
    outside: cython.int,
    inside: cython.int,
) -> cython.longlong:
    """The least cost if no guess makes more than `outside` classes, nor a member than `inside`.

    `reach` is the most secrets that so many guesses can win. All others take one more.
    """
    cost: cython.longlong = 0
    reach: cython.longlong = 0
    while tries > 0 and reach < size:
        cost += step * (size - reach)
        reach = max(outside * reach, 1 + max(inside, 1) * reach)
        tries -= 1
    return cost + loss * max(size - reach, 0)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _set_floor(
    search: Search, slot: cython.int, tries: cython.int, outside: cython.int, inside: cython.int
) -> cython.longlong:
    """As `size_floor`, with the wins of so many guesses also held to what the lines allow."""
    size: cython.int = search.sizes[slot]
    if not search.lines.directions:
        return _size_floor(search, size, tries, outside, inside)
    search.lines.measure(search.members, search.starts[slot], size)
    search.work += size * (4 + 3 * search.lines.directions)
    cost: cython.longlong = 0
    reach: cython.longlong = 0
    along_lines: cython.longlong = 0
    made: cython.int = 0
    while made < tries and min(reach, along_lines) < size:
        cost += search.step * (size - min(reach, along_lines))
        reach = min(size, max(outside * reach, 1 + max(inside, 1) * reach))
        along_lines += search.lines.wins[made]
        made += 1
    return cost + search.loss * (size - min(reach, along_lines))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _gain_floor(
    search: Search, size: cython.int, tries: cython.int, gain: cython.int
) -> cython.longlong:
    """Two guesses win one secret for each reply at most, and a third is the least for the rest."""
    if tries == 2:
        return search.step * (2 * size - 1) + search.loss * max(size - gain, 0)
    return search.step * (3 * size - gain)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _is_plain(search: Search, size: cython.int, tries: cython.int) -> cython.bint:
    """Whether nothing beats guessing the members in turn. `_size_floor` is then exact."""
    return size <= 2 or tries <= 1 or (size <= tries and not search.step)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _glance(search: Search, table: Table, slot: cython.int, tries: cython.int) -> cython.int:
    """Bound a class by its best gain. That is exact if at most one pair stays together."""
    size: cython.int = search.sizes[slot]
    column: cython.int = table.best_column(search.members, search.starts[slot], size)
    gain: cython.int = table.gains[column]
    bound: cython.longlong = _gain_floor(search, size, tries, gain)
    exact: cython.bint = gain > size or (gain == size and tries > 2)
    if not exact:
        most: cython.int = search.kinds - 1
        bound = max(bound, _set_floor(search, slot, tries, min(gain, most), min(gain - 2, most)))
        bound = max(bound, search.bounds[slot])
    search.bounds[slot] = _remember(search, slot, bound, exact, table.guess_of[column])
    search.known[slot] = 1 + exact
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _solve(
    search: Search, table: Table, slot: cython.int, tries: cython.int, beta: cython.longlong
) -> cython.longlong:
    """The cost of the class in `slot`."""
    first: cython.int = search.starts[slot]
    size: cython.int = search.sizes[slot]
    if _is_plain(search, size, tries):
        search.guess = search.members[first]
        return _size_floor(search, size, tries, 1, 1)
    data: cython.ulonglong = _recall(search, slot)
    floor: cython.longlong = data >> 28
    if data >> 20 & 1 or floor >= beta:
        search.guess = data & 0xFFFFF
        return floor
    search.spend(table.work + search.symmetry.work + 50)
    table.work = search.symmetry.work = 0
    best: cython.int = -1
    if size <= 2 * search.kinds:
        # On a small set, the guess with the best gain usually meets its bound.
        column: cython.int = table.best_column(search.members, first, size)
        floor = max(floor, _gain_floor(search, size, tries, table.gains[column]))
        most: cython.int = search.kinds - 1
        cost: cython.longlong = _try_guess(search, table, slot, tries, beta, column, most, most)
        if cost <= floor and cost < beta:
            return _remember(search, slot, cost, True, table.guess_of[column])
        if cost < beta:
            beta, best = cost, table.guess_of[column]
    return _branch(search, table, slot, tries, beta, floor, best)


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _branch(
    search: Search,
    table: Table,
    slot: cython.int,
    tries: cython.int,
    beta: cython.longlong,
    floor: cython.longlong,
    best: cython.int,
) -> cython.longlong:
    """Try each guess that could cost less than `beta`, which `best` costs if it is not -1."""
    first: cython.int = search.starts[slot]
    size: cython.int = search.sizes[slot]
    index: cython.int
    for index in range((table.columns + 63) // 64):
        table.scan(search.members, first, size, index)
    inside: cython.int = 0
    for index in range(first, first + size):
        column: cython.int = table.column_of[search.members[index]]
        inside = max(inside, table.gains[column] - 2)
    outside: cython.int = _most_classes(search, table, first, size, inside)
    floor = max(floor, _set_floor(search, slot, tries, outside, inside))
    begin: cython.int = search.used
    least: cython.longlong = floor
    if floor < beta:
        least = _list_candidates(search, table, slot, tries, beta, outside, inside)
    search.work += table.columns * (8 + size // 16)
    end: cython.int = search.used
    narrowed: cython.bint = False
    if end - begin >= 4 and _is_worth_preparing(search, size, end - begin):
        if table.narrow(search.members, first, size):
            narrowed = True
            search.work += 2 * size * table.columns
    candidates: cython.p_longlong = search.candidates
    waiting: cython.int = begin
    started: cython.int = 0
    index = begin
    second_pass: cython.bint = False
    while index < end and floor < beta:
        if started < SORTED or search.breadth < ALL:
            _bring_best_forward(candidates, index, end)
        guess: cython.int = candidates[index] & 0xFFFFF
        column = table.inner.column_of[guess] if narrowed else table.column_of[guess]
        claim: cython.ulonglong = search.checks[slot] ^ guess
        shared: cython.bint = size >= SHARED_SIZE and started > 0 and not second_pass
        started += column >= 0
        if column >= 0 and shared and search.claims[claim % CLAIMS] == claim:
            candidates[waiting] = candidates[index]
            waiting += 1
        elif column >= 0:
            if shared:
                search.claims[claim % CLAIMS] = claim
            cost: cython.longlong
            if narrowed:
                cost = _try_guess(search, table.inner, slot, tries, beta, column, outside, inside)
            else:
                cost = _try_guess(search, table, slot, tries, beta, column, outside, inside)
            if shared:
                search.claims[claim % CLAIMS] = 0
            if cost < beta:
                beta, best = cost, guess
            least = min(least, cost)
        index += 1
        if not second_pass and (index == end or started == search.breadth):
            index, end, second_pass = begin, waiting, True
    search.used = begin
    if best >= 0:
        return _remember(search, slot, beta, True, best)
    return _remember(search, slot, max(least, floor), False, 0)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _is_worth_preparing(
    search: Search, size: cython.longlong, candidates: cython.int
) -> cython.bint:
    if search.breadth == 1:
        return size >= GREEDY_SIZE
    return size >= WORTHY_SIZE and size * candidates >= WORTHY_PRODUCT


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _most_classes(
    search: Search, table: Table, first: cython.int, size: cython.int, inside: cython.int
) -> cython.int:
    """The most classes that any guess makes. A member's gain also counts its win, twice."""
    gains: cython.p_ushort = table.gains
    index: cython.Py_ssize_t
    for index in range(first, first + size):
        gains[table.column_of[search.members[index]]] -= 2
    most: cython.ushort = inside
    for index in range(table.columns):
        most = max(most, gains[index])
    for index in range(first, first + size):
        gains[table.column_of[search.members[index]]] += 2
    return most


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _list_candidates(
    search: Search,
    table: Table,
    slot: cython.int,
    tries: cython.int,
    beta: cython.longlong,
    outside: cython.int,
    inside: cython.int,
) -> cython.longlong:
    """Stack the guesses whose classes' sizes allow a cost below `beta`. Give the others' least."""
    first: cython.int = search.starts[slot]
    size: cython.int = search.sizes[slot]
    gains: cython.p_ushort = table.gains
    histogram: cython.p_int = search.histogram
    rows: cython.p_int = search.spare
    replies: cython.p_ushort = table.replies
    index: cython.Py_ssize_t
    column: cython.Py_ssize_t
    least: cython.longlong = NO_COST
    needed: cython.int = 2
    while needed <= search.kinds + 1 and _gain_floor(search, size, tries, needed) >= beta:
        least = _gain_floor(search, size, tries, needed)
        needed += 1
    number: cython.int
    passing: cython.int = 0
    for column in range(table.columns):
        search.passing[passing] = table.guess_of[column]
        passing += gains[column] >= needed
    if search.used + passing > search.room:
        _give_up(False)
    symmetric: cython.bint = False
    if _is_worth_preparing(search, size, passing):
        symmetric = search.symmetry.orbits(search.members, first, size, search.passing, passing) > 0
    for index in range(size + 1):
        search.floors[index] = _size_floor(search, index, tries - 1, outside, inside)
    for index in range(size):
        rows[index] = table.row_of[search.members[first + index]]
    for number in range(passing):
        guess: cython.int = search.passing[number]
        if symmetric and search.symmetry.lowest[guess] != guess:
            continue
        column = table.column_of[guess]
        for index in range(size):
            histogram[replies[rows[index] + column]] += 1
        bound: cython.longlong = search.step * size
        likely: cython.longlong = 0
        histogram[0] = 0
        for index in range(1, search.kinds):
            bound += search.floors[histogram[index]]
            likely += search.likely[histogram[index]]
            histogram[index] = 0
        if bound < beta:
            search.candidates[search.used] = likely << 20 | guess
            search.used += 1
        else:
            least = min(least, bound)
        search.work += size + 2 * search.kinds
    return least


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _bring_best_forward(
    values: cython.p_longlong, begin: cython.int, end: cython.int
) -> cython.int:
    best: cython.int = begin
    index: cython.int
    for index in range(begin + 1, end):
        if values[index] < values[best]:
            best = index
    values[begin], values[best] = values[best], values[begin]
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _try_guess(
    search: Search,
    table: Table,
    parent: cython.int,
    tries: cython.int,
    beta: cython.longlong,
    column: cython.int,
    outside: cython.int,
    inside: cython.int,
) -> cython.longlong:
    """The cost of the class in `parent`, if this column is its first guess.

    `known` is 0 for a class that has only its size as a bound, and 2 for one with an exact cost.
    """
    base: cython.int = (parent // search.kinds + 1) * search.kinds
    if base >= search.deepest:
        _give_up(True)
    bounds: cython.p_longlong = search.bounds
    tries -= 1
    open_classes: cython.int = _split(search, table, parent, column, base, tries)
    total: cython.longlong = search.step * search.sizes[parent]
    slot: cython.int
    index: cython.int
    for slot in range(base + 1, base + search.kinds):
        bounds[slot] = _size_floor(search, search.sizes[slot], tries, outside, inside)
        total += bounds[slot]
    search.spend(4 * search.sizes[parent] + 10 * search.kinds + 30 * open_classes)
    if total >= beta:
        return total
    for index in range(base, base + open_classes):
        slot = search.order[index]
        data: cython.ulonglong = _recall(search, slot)
        recalled: cython.longlong = data >> 28
        search.known[slot] = (data != 0) + (data >> 20 & 1)
        if recalled > bounds[slot]:
            total += recalled - bounds[slot]
            bounds[slot] = recalled
    if total >= beta:
        return total
    _gather(search, parent, base)
    for index in range(base, base + open_classes if search.lines.directions else base):
        slot = search.order[index]
        if not search.known[slot]:
            total -= bounds[slot]
            bounds[slot] = _set_floor(search, slot, tries, outside, inside)
            total += bounds[slot]
            if total >= beta:
                return total
    effort: cython.longlong = 0
    for index in range(base, base + open_classes):
        slot = search.order[index]
        if not search.known[slot]:
            total -= bounds[slot]
            _glance(search, table, slot, tries)
            total += bounds[slot]
            if total >= beta:
                return total
        if search.known[slot] < 2:
            effort += search.sizes[slot] * search.sizes[slot]
    # Raising a bound gets dearer as it nears the cost. So each open class is asked for only its
    # share of what is missing, and asked again if others fall short.
    while effort:
        left: cython.longlong = effort
        for index in range(base + open_classes - 1, base - 1, -1):
            slot = search.order[index]
            if search.known[slot] == 2:
                continue
            own: cython.longlong = search.sizes[slot] * search.sizes[slot]
            share: cython.double = own
            asked: cython.longlong = cython.cast(cython.longlong, share / left * (beta - total))
            target: cython.longlong = bounds[slot] + max(asked, 1)
            left -= own
            if asked == 0 and left:
                continue
            cost: cython.longlong = _solve(search, table, slot, tries, target)
            total += cost - bounds[slot]
            bounds[slot] = cost
            if total >= beta:
                return total
            if cost < target:
                search.known[slot] = 2
                effort -= own
    return total


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _split(
    search: Search,
    table: Table,
    parent: cython.int,
    column: cython.int,
    base: cython.int,
    tries: cython.int,
) -> cython.int:
    """Size and hash the classes. List in `order`, largest first, those that are not plain."""
    sizes: cython.p_int = search.sizes
    homes: cython.p_ulonglong = search.homes
    checks: cython.p_ulonglong = search.checks
    order: cython.p_int = search.order
    slot: cython.int
    index: cython.int
    for slot in range(base, base + search.kinds):
        sizes[slot] = homes[slot] = checks[slot] = 0
    for index in range(search.starts[parent], search.starts[parent] + sizes[parent]):
        secret: cython.int = search.members[index]
        slot = base + table.replies[table.row_of[secret] + column]
        search.reply_of[index] = slot
        sizes[slot] += 1
        homes[slot] ^= search.keys[2 * secret]
        checks[slot] ^= search.keys[2 * secret + 1]
    end: cython.int = base
    for slot in range(base + 1, base + search.kinds):
        if not _is_plain(search, sizes[slot], tries):
            homes[slot] ^= _tries_key(search, sizes[slot], tries, 0)
            checks[slot] ^= _tries_key(search, sizes[slot], tries, 1)
            index = end
            while index > base and sizes[order[index - 1]] < sizes[slot]:
                order[index] = order[index - 1]
                index -= 1
            order[index] = slot
            end += 1
    return end - base


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _gather(search: Search, parent: cython.int, base: cython.int) -> cython.int:
    """Reorder the members so that each class is one stretch."""
    first: cython.int = search.starts[parent]
    end: cython.int = first
    index: cython.int
    for index in range(base, base + search.kinds):
        end += search.sizes[index]
        search.starts[index] = end
    for index in range(first, end):
        search.starts[search.reply_of[index]] -= 1
        search.spare[search.starts[search.reply_of[index]]] = search.members[index]
    for index in range(first, end):
        search.members[index] = search.spare[index]
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _give_up(too_deep: cython.bint) -> cython.int:
    with cython.gil:
        raise TooDeep if too_deep else TooLarge
