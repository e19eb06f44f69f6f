"""Dynamic programming over the sums of the rows, from both ends to the middle."""

import weakref
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import compress, pairwise, starmap
from math import inf, log2
from operator import is_not
from typing import NamedTuple

from ..runtime.budget import Budget
from .component import Counts, Goal
from .layers import Fields, Layer, Targets, box_bits, ordered, total_reach
from .sorted_tables import LIMB_BITS, Table, TooLarge, meet, step, trim

# With a table that is on its way out, and the interpreter, this stays under 2 GB.
MEMORY = 1_400_000_000
# Extrapolated sizes tend to be high. They are doubted by a factor, and more for a small table.
USUAL_SHARE = 0.6
LEAST_DOUBT = 3
TELLING_SIZE = 2_000_000

Moves = list[tuple[int, int]]


class Position(NamedTuple):
    """One copy of a layer, with the key and the multiplicity of each move."""

    layer: Layer
    moves: Moves


class Opening(NamedTuple):
    """Before the first position, `row` holds s in `ways[s]` ways. Counts fit in `bits` bits.

    Cells may then have negative multiplicities, and every result is right modulo 2 ** bits.
    """

    row: int
    ways: Sequence[int]
    bits: int


class _Side:
    """A walk through the positions from one end, which keeps some of its tables."""

    def __init__(self, owner: "Tables", forward: bool) -> None:
        # With a cycle, dropped tables would hold their memory until the next collection.
        self._owner: Tables = weakref.proxy(owner)
        self.positions = owner.positions if forward else owner.positions[::-1]
        self._forward = forward
        self._reach = owner.reach.copy()
        self._ways = 1
        fields, opening = owner.fields, owner.opening
        start = [(0, 1)]
        if opening and forward:
            start = [(s * fields.units[opening.row], ways) for s, ways in enumerate(opening.ways)]
        elif opening:
            self._reach[opening.row] += len(opening.ways)
        needs = owner.targets.items()
        self._least = sum(
            max(0, need - self._reach[row]) * fields.units[row] for row, need in needs
        )
        self.table = Table(fields.words, self._limbs(), start)
        self.sizes = [len(self.table)]
        self.kept = {0: self.table}

    @property
    def depth(self) -> int:
        return len(self.sizes) - 1

    def work(self, size: float | None = None) -> float:
        """The work of the next step, or of one like it on a table of another size."""
        table, (layer, moves) = self.table, self.positions[self.depth]
        size = len(table) if size is None else size
        each = 6 + 8 * table.words + table.limbs
        # Met from behind, slack opens its row: every move gives a new key, chosen among them all.
        opens = layer.first is None and not self._forward
        return size * len(moves) * (each + opens * len(moves))

    def advance(self, moves: Moves | None = None) -> None:
        owner, position = self._owner, self.positions[self.depth]
        fields, targets = owner.fields, owner.targets
        owner.budget.check()
        for row, most in position.layer.reach.items():
            self._reach[row] -= most
            if (short := targets[row] - self._reach[row]) > 0:
                self._least += min(short, most) * fields.units[row]
        self._ways *= sum(position.layer.multiplicity)
        bounds = self._least, fields.target + (1 << fields.spare) - 1, fields.guard
        moves = moves or position.moves
        self.table = step(
            self.table, moves, bounds, self._limbs(), owner.room(), owner.budget.check
        )
        self.sizes.append(len(self.table))

    def sizes_ahead(self, steps: int, boxes: Sequence[float]) -> list[float]:
        """Size is taken to grow as a power of depth, within the box of the rows' ranges."""
        depth, size = self.depth, max(1, len(self.table))
        power = log2(max(1, size / max(1, self.sizes[depth // 2])))
        return [
            2 ** min(200, boxes[depth + ahead], log2(size) + power * log2(1 + ahead / (depth + 1)))
            for ahead in range(steps + 1)
        ]

    def group_ends(self) -> Iterator[bool]:
        """For each step to come, whether it ends a group."""
        return starmap(is_not, pairwise(self.positions[self.depth :]))

    def keep(self) -> None:
        self.kept[self.depth] = self.table

    def forget_within_groups(self) -> None:
        """Marginals need only the tables between groups; the others merely prune."""
        for depth in [depth for depth in self.kept if 0 < depth < len(self.positions)]:
            if self.positions[depth - 1] is self.positions[depth]:
                del self.kept[depth]

    def bytes(self) -> int:
        return sum(table.bytes() for table in {self.table, *self.kept.values()})

    def _limbs(self) -> int:
        opening = self._owner.opening
        return (opening.bits if opening else self._ways.bit_length()) // LIMB_BITS + 1


class Tables:
    """Each side's table maps the row sums of its positions to the ways of reaching them.

    The smaller side grows until one position is left between them. For marginals, each side then
    carries on to the far end, keeping only the sums that the other side's tables can complete.
    Any method may raise TooLarge.
    """

    def __init__(
        self,
        layers: Sequence[Layer],
        targets: Targets,
        budget: Budget,
        goal: Goal,
        opening: Opening | None = None,
    ) -> None:
        self.targets = targets
        self.budget = budget
        self.opening = opening
        self.reach = total_reach(layers, targets)
        most_marks = sum(layer.copies * max(layer.marks) for layer in layers)
        self.fields = Fields(layers, targets, most_marks.bit_length())
        self.positions: list[Position] = []
        self._goal = goal
        self._layers = ordered(layers, targets, budget)
        for layer in self._layers:
            budget.check()
            moves = [*zip(map(self.fields.key, layer.columns), layer.multiplicity, strict=True)]
            self.positions += [Position(layer, moves)] * layer.copies
        self._sides = [_Side(self, True), _Side(self, False)]
        self._held = 0
        self.work = 0.0

    def room(self) -> int:
        """Bytes left for a new table. Adding them up is slow, so that waits until it matters."""
        self._held += sum(side.table.bytes() for side in self._sides)
        if self._held > MEMORY // 4:
            for side in self._sides:
                side.forget_within_groups()
            self._held = sum(side.bytes() for side in self._sides)
        return MEMORY - self._held

    @cached_property
    def boxes(self) -> list[float]:
        opening = {self.opening.row: len(self.opening.ways)} if self.opening else {}
        return box_bits(self._layers, self.targets, opening, self.budget)

    def grow(self, work: float = inf) -> bool:
        """Take the steps that fit in this much work; True once the sides have met."""
        until = self.work + work
        while self._between() > 1 and all(side.table for side in self._sides):
            side = min(self._sides, key=_Side.work)
            if (after := self.work + side.work()) > until:
                return False
            self.work = after
            side.advance()
            if self._goal != "total":
                side.keep()
        return True

    def forecast(self) -> tuple[float, float]:
        """The work still needed: at least, and more likely. Both are infinite past memory."""
        least = likely = memory = 0.0
        for side, boxes in zip(self._sides, (self.boxes, self.boxes[::-1]), strict=True):
            size = max(1, len(side.table))
            sizes = side.sizes_ahead(self._between() // 2, boxes)
            doubt = LEAST_DOUBT + TELLING_SIZE / size
            kept = compress(sizes, side.group_ends()) if self._goal != "total" else ()
            memory += (max(sizes) + sum(kept)) * side.table.bytes() / size / doubt
            likely += side.work(sum(sizes)) * USUAL_SHARE
            least += side.work(sum(sizes)) / doubt
        passes = 1 if self._goal == "total" else 2
        return (inf, inf) if memory > MEMORY else (passes * least, passes * likely)

    def counts(self) -> Counts:
        self.grow()
        front, back = self._sides
        if not (front.table and back.table):
            return Counts(0)
        if self._goal == "spread":
            spread = self._spread()
            return Counts(sum(spread.values()), spread=spread)
        if self._goal == "total":
            return Counts(sum(self._through(front.table, self.positions[front.depth], back.table)))
        by_group: dict[int, list[int]] = {}
        for side, other in (front, back), (back, front):
            while side.depth < len(self.positions):
                self._cross(side, other, by_group)
        return Counts(sum(by_group[0]), [n for first in sorted(by_group) for n in by_group[first]])

    def trail(self) -> list[Table]:
        """Once grown, the table before each position and after the last. Empty if none fits."""
        if not all(side.table for side in self._sides):
            return []
        front = self._through_to_the_end()
        if len(front.kept) <= len(self.positions):
            raise TooLarge
        return list(front.kept.values()) if front.table else []

    def _through_to_the_end(self) -> _Side:
        front, back = self._sides
        while front.depth < len(self.positions):
            self._follow(front, back)
            front.keep()
        return front

    def _spread(self) -> dict[int, int]:
        """Walk back over the sums that lead to a solution, counting marks in the spare bits."""
        front = self._through_to_the_end()
        self._sides[1] = back = _Side(self, False)
        for layer, moves in back.positions:
            pairs = zip(moves, layer.marks, strict=True)
            self._follow(back, front, [(key + mark, ways) for (key, ways), mark in pairs])
        spread, opened = Counter[int](), dict(front.kept[0].items())
        for key, ways in back.table.items():
            marks = key % (1 << self.fields.spare)
            spread[marks] += ways * opened[self.fields.target - key + marks]
        return spread

    def _between(self) -> int:
        return len(self.positions) - sum(side.depth for side in self._sides)

    def _follow(self, side: _Side, other: _Side, moves: Moves | None = None) -> None:
        side.advance(moves)
        far = other.kept.get(len(self.positions) - side.depth)
        if far is not None:
            side.table = self._trimmed(side.table, far, self.fields.spare)

    def _cross(self, side: _Side, other: _Side, by_group: dict[int, list[int]]) -> None:
        """Take a side through its next position, and note that group's marginals if new."""
        position, before = side.positions[side.depth], side.table
        self._follow(side, other)
        far = other.kept.pop(len(self.positions) - side.depth, None)
        first = position.layer.first
        if far is not None and first is not None and first not in by_group:
            by_group[first] = self._through(before, position, self._trimmed(far, side.table))

    def _trimmed(self, table: Table, far: Table, ignored: int = 0) -> Table:
        return trim(table, far, self.fields.target, ignored, self.room(), self.budget.check)

    def _through(self, near: Table, position: Position, far: Table) -> list[int]:
        """For each move of a position, the solutions that join two tables through it."""
        target, guard, check = self.fields.target, self.fields.guard, self.budget.check
        solutions = []
        for key, multiplicity in position.moves:
            check()
            fits = (guard + target - key) & guard == guard
            solutions.append(multiplicity * meet(near, far, target - key, check) if fits else 0)
        return solutions
