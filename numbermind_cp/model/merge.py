"""Build the reduced Model: drop spent and repeated rows, and merge what is interchangeable.

Hashes only propose a merge. Each is confirmed entry by entry, so a collision costs a merge at most.
"""

# mypy: allow-untyped-decorators, no-warn-return-any

from __future__ import annotations

from array import array

import cython

if cython.compiled:
    from cython.cimports.numbermind_cp.model.domains import Domains
else:
    from .domains import Domains

from ..runtime.kernel import zeros
from .model import Model

LOW_BITS = cython.declare(cython.longlong, 2**31 - 1)


@cython.cclass
class Merger:
    """Call `merge_rows`, `merge_symbols` and `merge_positions` in turn, then `reduced`.

    `cell_map` and `group_map` then lead from the original to the reduced Model; -1 is gone.
    """

    state: Domains
    secret_groups: cython.int
    kept_row: cython.p_int
    divisor: cython.p_int  # of a row: the gcd of its live coefficients
    low: cython.p_int
    high: cython.p_int
    column_hash: cython.p_longlong
    leader: cython.p_int  # of a live cell: the first in its group with the same rows
    members: cython.p_int  # of a leader: how many cells it leads
    ordered: cython.p_int  # the leaders of each group, by hash, from the group's start
    leaders: cython.p_int
    twin: cython.p_int  # of an open group: the first that it is interchangeable with
    cell_map = cython.declare(object, visibility="readonly")
    group_map = cython.declare(object, visibility="readonly")
    multiplicity = cython.declare(object, visibility="readonly")

    def __init__(self, state: Domains, auxiliary: cython.int) -> None:
        self.state = state
        self.secret_groups = state.groups - auxiliary
        self.divisor = state.ints(state.rows)
        self.kept_row = state.ints(state.rows)
        self.low = state.ints(state.rows)
        self.high = state.ints(state.rows)
        self.column_hash = state.longs(state.cells)
        self.leader = state.ints(state.cells)
        self.members = state.ints(state.cells)
        self.ordered = state.ints(state.cells)
        self.leaders = state.ints(state.groups)
        self.twin = state.ints(state.groups)

    def merge_rows(self) -> int:
        """Keep one of each row that still says something: how many, or -1 if two contradict."""
        state: Domains = self.state
        first_with: dict[int, int] = {}
        weighted: cython.bint = state.weighted
        kept: cython.int = 0
        row: cython.int
        entry: cython.int
        for row in range(state.rows):
            state.span(row)
            if state.low[row] <= state.floor and state.ceiling <= state.high[row]:
                continue
            divisor: cython.int = _divisor(state, row)
            self.divisor[row] = divisor
            digest: cython.longlong = 0
            for entry in range(state.row_start[row], state.row_start[row + 1]):
                cell: cython.int = state.row_cells[entry]
                coefficient: cython.int = (
                    state.row_coefficients[entry] // divisor if weighted else 1
                )
                digest += state.live[cell] * _scramble_term(cell, coefficient)
            state.spend(2 * (state.row_start[row + 1] - state.row_start[row]) + 50)
            first: cython.int = first_with.setdefault(digest, row)
            if first == row or not _same_cells(self, state, first, row):
                first = row
                kept += 1
                self.kept_row[row] = 1
                self.low[row], self.high[row] = state.floor // divisor, state.ceiling // divisor
            low: cython.int = (max(0, state.low[row]) + divisor - 1) // divisor
            self.low[first] = max(self.low[first], low)
            self.high[first] = min(self.high[first], state.high[row] // divisor)
            if self.low[first] > self.high[first]:
                return -1
        return kept

    def merge_symbols(self) -> int:
        """Join the cells of a group that lie in the same rows; returns the cells left."""
        state: Domains = self.state
        weighted: cython.bint = state.weighted
        total: cython.int = 0
        group: cython.int
        cell: cython.int
        entry: cython.int
        for group in range(state.groups):
            for cell in range(state.group_start[group], state.group_start[group + 1]):
                if state.live[cell]:
                    digest: cython.longlong = 0
                    for entry in range(state.column_start[cell], state.column_start[cell + 1]):
                        row: cython.int = state.column_rows[entry]
                        times: cython.int = state.column_coefficients[entry] if weighted else 1
                        digest += self.kept_row[row] * _scramble_term(row, times)
                    self.column_hash[cell] = digest
                    _enlist(self, state, group, cell)
                    state.spend(2 * (state.column_start[cell + 1] - state.column_start[cell]) + 20)
            total += self.leaders[group]
        return total

    def merge_positions(self) -> int:
        """Join the groups whose cells pair up; returns the cells left."""
        state: Domains = self.state
        first_with: dict[int, int] = {}
        total: cython.int = 0
        group: cython.int
        index: cython.int
        for group in range(state.groups):
            if group == self.secret_groups:
                first_with.clear()
            if not state.remaining[group]:
                continue
            digest: cython.longlong = 0
            for index in range(self.leaders[group]):
                cell: cython.int = self.ordered[state.group_start[group] + index]
                digest += _scramble(self.column_hash[cell] + _scramble(self.members[cell]))
            first: cython.int = first_with.setdefault(digest, group)
            if first == group or not _pair_up(self, state, first, group):
                first = group
                total += self.leaders[group]
            self.twin[group] = first
        return total

    def reduced(self) -> Model:
        state: Domains = self.state
        self.cell_map = array("i", [-1]) * state.cells
        self.group_map = array("i", [-1]) * state.groups
        self.multiplicity = zeros("i", state.cells)
        group_start, copies = zeros("i", state.groups + 1), zeros("i", state.groups)
        groups = _map_cells(self, state, state.view(group_start), state.view(copies))
        self.multiplicity = self.multiplicity[: group_start[groups]]
        auxiliary = len({*self.group_map[self.secret_groups :]} - {-1})
        return _with_kept_rows(self, state, group_start[: groups + 1], copies[:groups], auxiliary)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _scramble(value: cython.longlong) -> cython.longlong:
    """A 31-bit hash, in arithmetic that never leaves 63 bits."""
    value = ((value ^ value >> 31) + 1 & LOW_BITS) * 1540483477 & LOW_BITS
    return (value ^ value >> 15) * 1812433253 >> 13 & LOW_BITS


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _scramble_term(index: cython.longlong, coefficient: cython.longlong) -> cython.longlong:
    return _scramble(index + (coefficient - 1) * 1_000_003)


@cython.cfunc
@cython.exceptval(check=False)
def _divisor(state: Domains, row: cython.int) -> cython.int:
    """The gcd of a row's live coefficients, by Euclid's method."""
    divisor: cython.int = 0
    entry: cython.int = state.row_start[row]
    while state.weighted and divisor != 1 and entry < state.row_start[row + 1]:
        other: cython.int = state.row_coefficients[entry] * state.live[state.row_cells[entry]]
        while other:
            divisor, other = other, divisor % other
        entry += 1
    return max(1, divisor)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _next(
    items: cython.p_int, counts: cython.p_int, entry: cython.int, end: cython.int
) -> cython.int:
    """The first entry from here whose item counts, or else the end."""
    while entry < end and not counts[items[entry]]:
        entry += 1
    return entry


@cython.cfunc
@cython.exceptval(check=False)
def _same_cells(merger: Merger, state: Domains, one: cython.int, two: cython.int) -> cython.bint:
    """Whether two rows have the same live terms, once each is divided by its gcd."""
    left: cython.int = state.row_start[one]
    right: cython.int = state.row_start[two]
    while True:
        left = _next(state.row_cells, state.live, left, state.row_start[one + 1])
        right = _next(state.row_cells, state.live, right, state.row_start[two + 1])
        if left == state.row_start[one + 1] or right == state.row_start[two + 1]:
            return left == state.row_start[one + 1] and right == state.row_start[two + 1]
        if state.row_cells[left] != state.row_cells[right] or (
            state.weighted
            and state.row_coefficients[left] // merger.divisor[one]
            != state.row_coefficients[right] // merger.divisor[two]
        ):
            return False
        left += 1
        right += 1


@cython.cfunc
@cython.exceptval(check=False)
def _same_rows(merger: Merger, state: Domains, one: cython.int, two: cython.int) -> cython.bint:
    """Whether two cells have the same coefficient in every row that is kept."""
    if merger.column_hash[one] != merger.column_hash[two]:
        return False
    left: cython.int = state.column_start[one]
    right: cython.int = state.column_start[two]
    while True:
        left = _next(state.column_rows, merger.kept_row, left, state.column_start[one + 1])
        right = _next(state.column_rows, merger.kept_row, right, state.column_start[two + 1])
        if left == state.column_start[one + 1] or right == state.column_start[two + 1]:
            return left == state.column_start[one + 1] and right == state.column_start[two + 1]
        if state.column_rows[left] != state.column_rows[right] or (
            state.weighted and state.column_coefficients[left] != state.column_coefficients[right]
        ):
            return False
        left += 1
        right += 1


@cython.cfunc
@cython.exceptval(check=False)
def _enlist(merger: Merger, state: Domains, group: cython.int, cell: cython.int) -> cython.void:
    """Put a cell under the leader that has its rows, or sort it in as a new leader."""
    start: cython.int = state.group_start[group]
    end: cython.int = start + merger.leaders[group]
    place: cython.int = start
    while place < end and merger.column_hash[merger.ordered[place]] < merger.column_hash[cell]:
        place += 1
    if place == end or not _same_rows(merger, state, merger.ordered[place], cell):
        while end > place:
            merger.ordered[end] = merger.ordered[end - 1]
            end -= 1
        merger.ordered[place] = cell
        merger.leaders[group] += 1
    merger.leader[cell] = merger.ordered[place]
    merger.members[merger.ordered[place]] += 1


@cython.cfunc
@cython.exceptval(check=False)
def _pair_up(merger: Merger, state: Domains, one: cython.int, two: cython.int) -> cython.bint:
    index: cython.int
    if merger.leaders[one] != merger.leaders[two]:
        return False
    for index in range(merger.leaders[one]):
        left: cython.int = merger.ordered[state.group_start[one] + index]
        right: cython.int = merger.ordered[state.group_start[two] + index]
        if merger.members[left] != merger.members[right]:
            return False
        if not _same_rows(merger, state, left, right):
            return False
    return True


@cython.cfunc
def _map_cells(
    merger: Merger, state: Domains, group_start: cython.p_int, copies: cython.p_int
) -> cython.int:
    """Number the reduced groups and cells in their original order; returns how many groups."""
    cell_map: cython.p_int = state.view(merger.cell_map)
    group_map: cython.p_int = state.view(merger.group_map)
    multiplicity: cython.p_int = state.view(merger.multiplicity)
    groups: cython.int = 0
    cells: cython.int = 0
    group: cython.int
    cell: cython.int
    index: cython.int
    for group in range(state.groups):
        if not state.remaining[group]:
            continue
        start: cython.int = state.group_start[group]
        twin: cython.int = merger.twin[group]
        if twin == group:
            for cell in range(start, state.group_start[group + 1]):
                if merger.members[cell]:
                    cell_map[cell] = cells
                    multiplicity[cells] = merger.members[cell]
                    cells += 1
            group_map[group] = groups
            groups += 1
            group_start[groups] = cells
        for index in range(merger.leaders[group]):
            partner: cython.int = merger.ordered[state.group_start[twin] + index]
            cell_map[merger.ordered[start + index]] = cell_map[partner]
        for cell in range(start, state.group_start[group + 1]):
            if state.live[cell]:
                cell_map[cell] = cell_map[merger.leader[cell]]
        group_map[group] = group_map[twin]
        copies[group_map[group]] += state.remaining[group]
    return groups


def _with_kept_rows(
    merger: Merger, state: Domains, group_start: array[int], copies: array[int], auxiliary: int
) -> Model:
    weighted: cython.bint = state.weighted
    row_coefficients = zeros("i", state.entries + 1 if weighted else 0)
    coefficients: cython.p_int = state.view(row_coefficients)
    row_start, row_cells = array("i", [0]), zeros("i", state.entries + 1)
    low, high = array("i"), array("i")
    cell_map: cython.p_int = state.view(merger.cell_map)
    cells: cython.p_int = state.view(row_cells)
    survives: cython.p_int = state.ints(state.cells)
    size: cython.int = 0
    cell: cython.int
    row: cython.int
    entry: cython.int
    for cell in range(state.cells):
        group: cython.int = state.group_of[cell]
        survives[cell] = merger.members[cell] > 0 and merger.twin[group] == group
    for row in range(state.rows):
        if merger.kept_row[row]:
            for entry in range(state.row_start[row], state.row_start[row + 1]):
                cells[size] = cell_map[state.row_cells[entry]]
                if weighted:
                    coefficients[size] = state.row_coefficients[entry] // merger.divisor[row]
                size += survives[state.row_cells[entry]]
            state.spend(2 * (state.row_start[row + 1] - state.row_start[row]) + 50)
            row_start.append(size)
            low.append(merger.low[row])
            high.append(merger.high[row])
    del row_cells[size:], row_coefficients[size:]
    kept = row_coefficients if weighted and row_coefficients.count(1) < size else None
    return Model(group_start, copies, row_start, row_cells, low, high, None, kept, auxiliary)
