"""Find the solution of a Model whose cells gain the most: the best sheet under the rules."""

from collections.abc import Iterator, Sequence
from heapq import heappop, heappush
from itertools import accumulate
from operator import add
from typing import NamedTuple

from ..model.model import Assignment, Model
from ..model.words import fitting_words
from ..runtime.budget import Budget
from ..runtime.worker import Worker
from .component import Component
from .layers import Fields, Layer, Targets, layers_of, ordered, total_reach
from .matching import folded
from .sorted_tables import TooLarge

# After trying so many moves, the search has cost about as much as loading CP-SAT.
MOST_MOVES = 100_000
# On more cells CP-SAT is slow to notice a stop, so it runs in a process that can be ended.
ISOLATED_FROM = 5000
# CP-SAT's objective must fit 64 bits with room to spare, so larger gains lose their last digits.
OBJECTIVE_BITS = 52

# The moves so far, as a linked list from the last: its cell if it has one, and the ones before.
_Path = tuple[int | None, "_Path"] | None


class _Move(NamedTuple):
    """`terms` has, for each row with a lower end: its field's unit and mask, the end, the value."""

    cell: int | None
    key: int
    loss: int
    terms: list[tuple[int, int, int, int]]


def best_assignment(model: Model, gains: Sequence[int], budget: Budget) -> Assignment | None:
    """For an unreduced Model, with a gain for each cell. None if it has no solution."""
    if model.words is not None:
        return _best_word(model, gains, budget)
    whole = Component(model, [1] * model.cells, gains, range(model.cells))
    component, partners = folded(whole, budget)
    try:
        taken = _best_first(*layers_of(component, budget), component.model.low, budget)
    except TooLarge:
        return _by_cpsat(model, gains, budget)
    if taken is None:
        return None
    cells = {component.cells[cell] for cell in taken} - {-1}
    return tuple(sorted(cells | {partners[cell] for cell in cells.intersection(partners)}))


def _best_word(model: Model, gains: Sequence[int], budget: Budget) -> Assignment | None:
    words = fitting_words(model, budget.check) if model.rows else model.words or ()
    joined, gained = "".join(words), [0] * len(words)
    for group in range(model.groups - model.auxiliary):
        budget.check()
        gain_of = {chr(at): gains[cell] for at, cell in enumerate(model.group(group))}
        gained = [*map(add, gained, map(gain_of.__getitem__, joined[group :: model.groups]))]
    return model.word_cells(words[gained.index(max(gained))]) if words else None


def _best_first(
    layers: list[Layer], targets: Targets, low: Sequence[int], budget: Budget
) -> list[int] | None:
    """A* over the sums of the rows. A move loses what it gains less than its layer's best move.

    A state's `shortfall` is what its rows lack of their lower ends, all together. Without that
    bound, a rule that every symbol be used would fail only at the last position.
    """
    layers, fields = ordered(layers, targets, budget), Fields(layers, targets)
    guard, greatest = fields.guard, fields.guard + fields.target
    moves = [[*_moves(layer, fields, targets, low)] for layer in layers]
    # What the layers after each one can add: to each row, and to the rows with a lower end.
    reach = total_reach(layers, targets)
    fills = [max(sum(term[-1] for term in terms) for *_, terms in each) for each in moves]
    can_fill = [*accumulate(fills[:0:-1], initial=0)][::-1]
    above = []
    for layer in layers:
        reach |= {row: reach[row] - most for row, most in layer.reach.items()}
        above.append(
            guard - fields.key({row: max(0, n - reach[row]) for row, n in targets.items()})
        )
    # Among equal losses the deepest comes first, so that ties do not make the search wide.
    heap: list[tuple[int, int, int, int, int, _Path]] = [(0, 0, 0, 0, sum(low), None)]
    seen: list[set[int]] = [set() for _ in layers]
    tried = 0
    while heap:
        lost, height, _, key, shortfall, path = heappop(heap)
        if (depth := -height) == len(layers):
            return _cells(path)
        if key in seen[depth]:
            continue
        seen[depth].add(key)
        budget.check()
        if tried > MOST_MOVES:
            raise TooLarge
        for cell, adds, loss, terms in moves[depth]:
            tried += 1
            after = key + adds
            if (after + above[depth]) & (greatest - after) & guard == guard:
                short = shortfall
                for unit, mask, least, value in terms:
                    short -= max(0, min(value, least - (key // unit & mask)))
                if short <= can_fill[depth]:
                    heappush(heap, (lost + loss, height - 1, tried, after, short, (cell, path)))
    return None


def _moves(layer: Layer, fields: Fields, targets: Targets, low: Sequence[int]) -> Iterator[_Move]:
    best = max(layer.marks)
    for move, (column, gain) in enumerate(zip(layer.columns, layer.marks, strict=True)):
        terms = [
            (fields.units[row], (1 << targets[row].bit_length()) - 1, low[row], value)
            for row, value in column.items()
            if low[row] and layer.first is not None
        ]
        cell = None if layer.first is None else layer.first + move
        yield _Move(cell, fields.key(column), best - gain, terms)


def _cells(path: _Path) -> list[int]:
    cells = []
    while path is not None:
        cell, path = path
        cells += [] if cell is None else [cell]
    return cells


def _by_cpsat(model: Model, gains: Sequence[int], budget: Budget) -> Assignment | None:
    budget.report("choosing the best sheet")
    excess = max(0, sum(map(abs, gains)).bit_length() - OBJECTIVE_BITS)
    task, isolated = f"{__package__}.best_by_cpsat:maximise", model.cells > ISOLATED_FROM
    with Worker(task, model, [gain >> excess for gain in gains], isolated=isolated) as solver:
        best: Assignment = solver.receive(budget)
    return best or None
