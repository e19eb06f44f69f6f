"""Stochastic beam search over the sums of the rows, which estimates a count without bias.

This is the dynamic programme of `tables`, with each table thinned to a fixed width. A state is
what the rows still need, and its weight is the chance of reaching it when positions are drawn
independently. Every state makes every move. A move that is kept with probability p has its weight
divided by p, so the expected weight of each state stays what it was. That is the discrete particle
filter of Fearnhead and Clifford. To keep the right moves, p goes with the weight times a normal
approximation of the chance that the remaining positions supply what is needed. Near the end,
where that is a poor guide, a filter made from all their combinations drops the hopeless moves.
"""

# mypy: allow-untyped-decorators, no-warn-return-any

from __future__ import annotations

from array import array
from collections.abc import Callable
from math import log
from random import Random
from typing import Any, NamedTuple

import cython

if cython.compiled:
    from cython.cimports.numbermind_cp.runtime.kernel import Kernel
else:
    from ..runtime.kernel import Kernel

# States are scored in blocks that fit the fastest cache.
BLOCK = cython.declare(cython.Py_ssize_t, 128)
HASH_BITS = 60
HASH_MASK = cython.declare(cython.longlong, 2**60 - 1)
# Needs are held as 32-bit floats, which are exact up to here.
LARGEST_NEED = 1 << 24


class Course(NamedTuple):
    """Position p has the moves from `move_start[p]`.

    For each move: its `chance` and `multiplicity`, and its `column`, with a value for each row.
    For the positions after each one: the `least` and `most` that they add to each row, the `mean`,
    and the `precision` matrix, which is the inverse of the covariance. A position's table may fill
    the share `breadth` of the beam's width. These are all 32-bit floats.

    A state's hash is the sum of the hashes of its moves. From position `first_filtered` on, if a
    state can be completed, the bit of `completable` that its hash's lowest bits name is set.
    """

    targets: list[int]
    move_start: array[int]
    move_hash: array[int]
    first_filtered: int
    completable: array[int]
    chance: array[float]
    multiplicity: array[float]
    column: array[float]
    least: array[float]
    most: array[float]
    mean: array[float]
    precision: array[float]
    breadth: array[float]


class Run(NamedTuple):
    """`log_chance` estimates the log of the chance that independent draws meet every target.

    `marginals` has each move's share of that. The kept moves alone make at least `solutions`
    different solutions, and `example` is the moves of one.
    """

    log_chance: float
    marginals: list[float]
    solutions: int
    example: list[int]


@cython.cclass
class Beam(Kernel):
    """An edge is a kept move from a state of one table to a state of the next."""

    rows: cython.Py_ssize_t
    positions: cython.Py_ssize_t
    width: cython.Py_ssize_t
    size: cython.Py_ssize_t
    slots: cython.Py_ssize_t
    targets: list[int]
    move_start: cython.p_int
    chance: cython.p_float
    multiplicity: cython.p_float
    column: cython.p_float
    least: cython.p_float
    most: cython.p_float
    mean: cython.p_float
    precision: cython.p_float
    breadth: cython.p_float
    move_hash: cython.p_longlong
    move_sums: cython.p_double
    first_filtered: cython.Py_ssize_t
    completable: cython.p_int
    filter_mask: cython.longlong
    # Each state of this table, and of the next. Needs lie row by row, `width` apart.
    need: cython.p_float
    next_need: cython.p_float
    weight: cython.p_double
    next_weight: cython.p_double
    paths: cython.p_double
    next_paths: cython.p_double
    state_hash: cython.p_longlong
    next_hash: cython.p_longlong
    first_parent: cython.p_int
    first_move: cython.p_int
    slot: cython.p_int
    # Each move of each state of this table, and the work space for scoring one block.
    score: cython.p_float
    gradient: cython.p_float
    scratch: cython.p_float
    edge_start: cython.p_int
    edge_parent: cython.p_int
    edge_child: cython.p_int
    edge_move: cython.p_int
    edge_share: cython.p_float

    def __init__(self, course: Course, width: int, poll: Callable[[], None]) -> None:
        Kernel.__init__(self, poll)
        rows, starts = len(course.targets), course.move_start
        # Some room is spare for rounding. An odd multiple of 16 spreads the rows over the cache.
        width = width // 32 * 32 + 48
        self.rows, self.positions, self.width = rows, len(starts) - 1, width
        self.targets, self.move_start = course.targets, self.view(starts)
        self.chance, self.column = _floats(self, course.chance), _floats(self, course.column)
        self.multiplicity = _floats(self, course.multiplicity)
        self.least, self.most = _floats(self, course.least), _floats(self, course.most)
        self.mean, self.precision = _floats(self, course.mean), _floats(self, course.precision)
        self.breadth, moves = _floats(self, course.breadth), len(course.chance)
        self.move_hash, self.move_sums = self.longs(moves), self.doubles(moves)
        for move, code in enumerate(course.move_hash):
            self.move_hash[move] = code
        self.first_filtered, self.completable = course.first_filtered, self.view(course.completable)
        self.filter_mask = 32 * len(course.completable) - 1
        self.need, self.next_need = self.floats(rows * width), self.floats(rows * width)
        self.weight, self.next_weight = self.doubles(width), self.doubles(width)
        self.paths, self.next_paths = self.doubles(width), self.doubles(width)
        self.state_hash, self.next_hash = self.longs(width), self.longs(width)
        self.first_parent, self.first_move = self.ints(width), self.ints(width)
        self.slots = 4 << width.bit_length()
        self.slot = self.ints(self.slots)
        self.score = self.floats(width * max(map(int.__sub__, starts[1:], starts)))
        self.gradient, self.scratch = self.floats(2 * rows * BLOCK), self.floats(4 * BLOCK)
        edges = width * self.positions
        self.edge_start, self.edge_share = self.ints(self.positions + 1), self.floats(edges)
        self.edge_parent, self.edge_child = self.ints(edges), self.ints(edges)
        self.edge_move = self.ints(edges)

    def run(self, seed: int) -> Run | None:
        """None if no kept move leads to a solution, which makes this run's estimate 0."""
        rng, log_chance = Random(seed), 0.0
        doublings: Any = 0
        self.size, self.weight[0], self.paths[0], self.state_hash[0] = 1, 1, 1, 0
        for row, target in enumerate(self.targets):
            self.need[row * self.width] = target
        position: cython.Py_ssize_t
        for position in range(self.positions):
            offset: cython.double = rng.random()
            with cython.nogil:
                total: cython.double = _advance(self, position, offset)
            if not self.size:
                return None
            log_chance += log(total)
            doublings += _shrink_paths(self)
        # Rounding can only have added this much.
        numerator, denominator = float(self.paths[0] * (1 - 1e-9)).as_integer_ratio()
        solutions = -(-(numerator << doublings) // denominator)
        return Run(log_chance, _marginals(self), max(1, solutions), _example(self, rng))


@cython.cfunc
def _floats(kernel: Kernel, buffer: Any) -> cython.p_float:
    if cython.compiled:
        return cython.cast(cython.p_float, kernel.pin(buffer))
    else:
        return buffer


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _advance(beam: Beam, position: cython.Py_ssize_t, offset: cython.double) -> cython.double:
    """Make the next table. Its weights are scaled to add up to 1; returns what they added up to."""
    moves: cython.Py_ssize_t = beam.move_start[position + 1] - beam.move_start[position]
    first: cython.Py_ssize_t = 0
    while first < beam.size:
        _score_states(beam, position, first, min(BLOCK, beam.size - first))
        _score_moves(beam, position, first, min(BLOCK, beam.size - first))
        first += BLOCK
    beam.spend(beam.size * (30 + beam.rows * (2 + beam.rows // 12) + 4 * moves))
    if position >= beam.first_filtered:
        _filter(beam, position)
    _keep(
        beam, position, _threshold(beam, moves, beam.breadth[position] * (beam.width - 16)), offset
    )
    row: cython.Py_ssize_t
    state: cython.Py_ssize_t
    edge: cython.Py_ssize_t
    for row in range(beam.rows):
        for state in range(beam.size):
            beam.next_need[row * beam.width + state] = _need_after(
                beam, row, beam.first_parent[state], beam.first_move[state]
            )
    for edge in range(beam.edge_start[position], beam.edge_start[position + 1]):
        beam.edge_share[edge] /= beam.next_weight[beam.edge_child[edge]]
    total: cython.double = 0
    for state in range(beam.size):
        total += beam.next_weight[state]
    for state in range(beam.size):
        beam.weight[state] = beam.next_weight[state] / total
    beam.need, beam.next_need = beam.next_need, beam.need
    beam.paths, beam.next_paths = beam.next_paths, beam.paths
    beam.state_hash, beam.next_hash = beam.next_hash, beam.state_hash
    return total


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _score_states(
    beam: Beam, position: cython.Py_ssize_t, first: cython.Py_ssize_t, size: cython.Py_ssize_t
) -> cython.void:
    """What the moves of a block of states have in common, with x = need - mean.

    `gradient` gets precision * x, and then x. `scratch` gets x . precision * x, and then the number
    of rows that would be out of reach after a move that adds nothing.
    """
    rows: cython.Py_ssize_t = beam.rows
    gradient: cython.p_float = beam.gradient
    scratch: cython.p_float = beam.scratch
    row: cython.Py_ssize_t
    other: cython.Py_ssize_t
    at: cython.Py_ssize_t
    for at in range(2 * BLOCK):
        scratch[at] = 0
    for row in range(rows):
        mean: cython.float = beam.mean[position * rows + row]
        least: cython.float = beam.least[position * rows + row]
        most: cython.float = beam.most[position * rows + row]
        for at in range(size):
            need: cython.float = beam.need[row * beam.width + first + at]
            gradient[(rows + row) * BLOCK + at] = need - mean
            scratch[BLOCK + at] += (need < least) | (need > most)
    for row in range(rows):
        for at in range(size):
            gradient[row * BLOCK + at] = 0
        for other in range(rows):
            entry: cython.float = beam.precision[(position * rows + row) * rows + other]
            for at in range(size):
                gradient[row * BLOCK + at] += entry * gradient[(rows + other) * BLOCK + at]
        for at in range(size):
            scratch[at] += gradient[row * BLOCK + at] * gradient[(rows + row) * BLOCK + at]


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _score_moves(
    beam: Beam, position: cython.Py_ssize_t, first: cython.Py_ssize_t, size: cython.Py_ssize_t
) -> cython.void:
    """Score each move of a block of states; 0 if it leaves a row out of reach."""
    rows: cython.Py_ssize_t = beam.rows
    scratch: cython.p_float = beam.scratch
    distance: cython.Py_ssize_t = 2 * BLOCK
    broken: cython.Py_ssize_t = 3 * BLOCK
    move: cython.Py_ssize_t
    row: cython.Py_ssize_t
    at: cython.Py_ssize_t
    for move in range(beam.move_start[position], beam.move_start[position + 1]):
        length: cython.float = _squared_length(beam, position, move)
        for at in range(size):
            scratch[distance + at] = scratch[at] + length
            scratch[broken + at] = scratch[BLOCK + at]
        for row in range(rows):
            adds: cython.float = beam.column[move * rows + row]
            if adds == 0:
                continue
            least: cython.float = beam.least[position * rows + row]
            most: cython.float = beam.most[position * rows + row]
            twice: cython.float = adds + adds
            for at in range(size):
                need: cython.float = beam.need[row * beam.width + first + at]
                before: cython.int = (need < least) | (need > most)
                after: cython.int = (need - adds < least) | (need - adds > most)
                scratch[broken + at] += after - before
                scratch[distance + at] -= twice * beam.gradient[row * BLOCK + at]
        out: cython.Py_ssize_t = (move - beam.move_start[position]) * beam.width + first
        chance: cython.float = beam.chance[move]
        for at in range(size):
            score: cython.float = chance * _bell(scratch[distance + at])
            score *= cython.cast(cython.float, beam.weight[first + at])
            beam.score[out + at] = score if scratch[broken + at] == 0 else 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _squared_length(
    beam: Beam, position: cython.Py_ssize_t, move: cython.Py_ssize_t
) -> cython.float:
    rows: cython.Py_ssize_t = beam.rows
    length: cython.float = 0
    row: cython.Py_ssize_t
    other: cython.Py_ssize_t
    for row in range(rows):
        adds: cython.float = beam.column[move * rows + row]
        for other in range(rows if adds else 0):
            entry: cython.float = beam.precision[(position * rows + row) * rows + other]
            length += adds * entry * beam.column[move * rows + other]
    return length


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _bell(distance: cython.float) -> cython.float:
    """A multiple of (1 + distance / 58) ** -32: exp(-distance / 2), but with a longer tail."""
    nearest: cython.float = 0
    farthest: cython.float = 1000
    scale: cython.float = 58
    top: cython.float = 192
    height: cython.float = top / (scale + min(max(distance, nearest), farthest))
    _: cython.int
    for _ in range(5):
        height *= height
    return height


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _filter(beam: Beam, position: cython.Py_ssize_t) -> cython.void:
    first: cython.Py_ssize_t = beam.move_start[position]
    move: cython.Py_ssize_t
    state: cython.Py_ssize_t
    for move in range(beam.move_start[position + 1] - first):
        for state in range(beam.size):
            bit: cython.longlong = beam.state_hash[state] + beam.move_hash[first + move]
            bit &= beam.filter_mask
            beam.score[move * beam.width + state] *= beam.completable[bit >> 5] >> (bit & 31) & 1


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _threshold(beam: Beam, moves: cython.Py_ssize_t, wanted: cython.double) -> cython.double:
    """A move's chance to be kept is min(1, score / threshold). These add up to `wanted` at most."""
    total: cython.double = 0
    possible: cython.Py_ssize_t = 0
    move: cython.Py_ssize_t
    at: cython.Py_ssize_t
    _: cython.int
    for move in range(moves):
        for at in range(move * beam.width, move * beam.width + beam.size):
            total += beam.score[at]
            possible += beam.score[at] > 0
    if possible <= wanted:
        return 0
    # Each round lowers the threshold, and none takes the sum past what is wanted.
    for _ in range(2):
        threshold: cython.float = total / wanted
        total = 0
        for move in range(moves):
            for at in range(move * beam.width, move * beam.width + beam.size):
                total += min(beam.score[at], threshold)
    return total / wanted


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _keep(
    beam: Beam, position: cython.Py_ssize_t, threshold: cython.double, offset: cython.double
) -> cython.void:
    """Choose the moves by systematic sampling, and make their edges and states.

    States stay in the order of their parents, so every family keeps nearly its share.
    """
    parents: cython.Py_ssize_t = beam.size
    first: cython.Py_ssize_t = beam.move_start[position]
    moves: cython.Py_ssize_t = beam.move_start[position + 1] - first
    edge: cython.Py_ssize_t = beam.edge_start[position]
    last_edge: cython.Py_ssize_t = edge + beam.width
    gap: cython.double = offset * threshold
    parent: cython.Py_ssize_t
    move: cython.Py_ssize_t
    at: cython.Py_ssize_t
    for at in range(beam.slots):
        beam.slot[at] = -1
    beam.size = 0
    for parent in range(parents):
        for move in range(moves):
            score: cython.double = beam.score[move * beam.width + parent]
            weight: cython.double = beam.weight[parent] * beam.chance[first + move]
            if score <= threshold:
                gap -= score
                if gap >= 0:
                    continue
                gap += threshold
                weight *= threshold / score
            if edge == last_edge:
                break
            child: cython.Py_ssize_t = _state_after(beam, parent, first + move)
            beam.next_weight[child] += weight
            beam.next_paths[child] += beam.paths[parent] * beam.multiplicity[first + move]
            beam.edge_parent[edge], beam.edge_child[edge] = parent, child
            beam.edge_move[edge], beam.edge_share[edge] = first + move, weight
            edge += 1
    beam.edge_start[position + 1] = edge


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _need_after(
    beam: Beam, row: cython.Py_ssize_t, parent: cython.Py_ssize_t, move: cython.Py_ssize_t
) -> cython.float:
    return beam.need[row * beam.width + parent] - beam.column[move * beam.rows + row]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _state_after(
    beam: Beam, parent: cython.Py_ssize_t, move: cython.Py_ssize_t
) -> cython.Py_ssize_t:
    """The state of the next table that a move leads to, added if it is new."""
    code: cython.longlong = (beam.state_hash[parent] + beam.move_hash[move]) & HASH_MASK
    at: cython.Py_ssize_t = (code >> 30) & (beam.slots - 1)
    state: cython.Py_ssize_t = beam.slot[at]
    while state >= 0:
        if beam.next_hash[state] == code:
            row: cython.Py_ssize_t = 0
            while row < beam.rows and _need_after(beam, row, parent, move) == _need_after(
                beam, row, beam.first_parent[state], beam.first_move[state]
            ):
                row += 1
            if row == beam.rows:
                return state
        at = (at + 1) & (beam.slots - 1)
        state = beam.slot[at]
    state = beam.size
    beam.size += 1
    beam.slot[at], beam.next_hash[state] = state, code
    beam.first_parent[state], beam.first_move[state] = parent, move
    beam.next_weight[state] = beam.next_paths[state] = 0
    return state


@cython.cfunc
def _shrink_paths(beam: Beam) -> cython.int:
    """Keep the numbers of paths within a float's range; returns how often they were halved."""
    largest: cython.double = 0
    state: cython.Py_ssize_t
    for state in range(beam.size):
        largest = max(largest, beam.paths[state])
    if largest < 2.0**900:
        return 0
    for state in range(beam.size):
        beam.paths[state] *= 0.5**400
    return 400


@cython.cfunc
def _marginals(beam: Beam) -> list[float]:
    """Pass the last state's weight back along the edges, each taking its share of its child's."""
    sums: cython.p_double = beam.move_sums
    mass: cython.p_double = beam.weight
    earlier: cython.p_double = beam.next_weight
    position: cython.Py_ssize_t
    edge: cython.Py_ssize_t
    at: cython.Py_ssize_t
    with cython.nogil:
        for position in range(beam.positions - 1, -1, -1):
            for at in range(beam.move_start[position], beam.move_start[position + 1]):
                sums[at] = 0
            for at in range(beam.width):
                earlier[at] = 0
            for edge in range(beam.edge_start[position], beam.edge_start[position + 1]):
                passed: cython.double = mass[beam.edge_child[edge]] * beam.edge_share[edge]
                earlier[beam.edge_parent[edge]] += passed
                sums[beam.edge_move[edge]] += passed
            mass, earlier = earlier, mass
    return [sums[at] for at in range(beam.move_start[beam.positions])]


@cython.cfunc
def _example(beam: Beam, rng: Random) -> list[int]:
    """Walk back from the last state, drawing each edge by its share."""
    moves = []
    state: cython.Py_ssize_t = 0
    position: cython.Py_ssize_t
    edge: cython.Py_ssize_t
    for position in range(beam.positions - 1, -1, -1):
        left: cython.double = rng.random()
        drawn: cython.Py_ssize_t = 0
        for edge in range(beam.edge_start[position], beam.edge_start[position + 1]):
            if beam.edge_child[edge] == state and left >= 0:
                drawn = edge
                left -= beam.edge_share[edge]
        moves.append(beam.edge_move[drawn])
        state = beam.edge_parent[drawn]
    return moves[::-1]
