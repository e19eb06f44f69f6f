"""Find the solution of a Model whose cells gain the most: the best sheet under the rules."""

from collections.abc import Sequence
from heapq import heappop, heappush

from ..model.model import Assignment, Model
from ..model.words import fitting_words
from ..runtime.budget import Budget
from ..runtime.settings import Settings
from ..runtime.worker import Worker
from .component import Component
from .layers import Fields, Layer, Targets, layers_of, ordered, total_reach
from .matching import folded
from .sorted_tables import TooLarge

# After trying so many moves, the search has cost about as much as loading CP-SAT.
MOST_MOVES = 400_000
# CP-SAT's objective must fit 64 bits with room to spare, so larger gains lose their last digits.
OBJECTIVE_BITS = 52

# The moves so far, as a linked list from the last: its cell if it has one, and the ones before.
_Path = tuple[int | None, "_Path"] | None


def best_assignment(
    model: Model, gains: Sequence[int], settings: Settings, budget: Budget
) -> Assignment | None:
    """For an unreduced Model, with a gain for each cell. None if it has no solution."""
    if model.words is not None:
        words = map(model.word_cells, fitting_words(model, budget.check))
        return max(words, key=lambda cells: _gain(cells, gains, budget), default=None)
    whole = Component(model, [1] * model.cells, gains, range(model.cells))
    component, partners = folded(whole, budget)
    try:
        taken = _best_first(*layers_of(component, budget), budget)
    except TooLarge:
        return _by_cpsat(model, gains, settings, budget)
    if taken is None:
        return None
    cells = {component.cells[cell] for cell in taken} - {-1}
    return tuple(sorted(cells | {partners[cell] for cell in cells.intersection(partners)}))


def _gain(cells: Assignment, gains: Sequence[int], budget: Budget) -> int:
    budget.check()
    return sum(map(gains.__getitem__, cells))


def _best_first(layers: list[Layer], targets: Targets, budget: Budget) -> list[int] | None:
    """A* over the sums of the rows. A move costs what it gains less than its layer's best move."""
    layers, fields = ordered(layers, targets, budget), Fields(layers, targets)
    guard, greatest = fields.guard, fields.guard + fields.target
    moves = [
        [
            (fields.key(column), best - gain)
            for column, gain in zip(layer.columns, layer.marks, strict=True)
        ]
        for layer, best in zip(layers, (max(layer.marks) for layer in layers), strict=True)
    ]
    reach = total_reach(layers)
    least = []
    for layer in layers:
        reach.subtract(layer.reach)
        least.append(fields.key({row: max(0, n - reach[row]) for row, n in targets.items()}))
    # Among equal costs the deepest comes first, so that ties do not make the search wide.
    heap: list[tuple[int, int, int, int, _Path]] = [(0, 0, 0, 0, None)]
    seen: list[set[int]] = [set() for _ in layers]
    tried = 0
    while heap:
        cost, height, _, key, path = heappop(heap)
        if (depth := -height) == len(layers):
            return _cells(path)
        if key in seen[depth]:
            continue
        seen[depth].add(key)
        budget.check()
        if tried > MOST_MOVES:
            raise TooLarge
        first, above = layers[depth].first, guard - least[depth]
        for move, (adds, loss) in enumerate(moves[depth]):
            after = key + adds
            if (after + above) & (greatest - after) & guard == guard:
                cell = None if first is None else first + move
                heappush(heap, (cost + loss, height - 1, tried + move, after, (cell, path)))
        tried += len(moves[depth])
    return None


def _cells(path: _Path) -> list[int]:
    cells = []
    while path is not None:
        cell, path = path
        cells += [] if cell is None else [cell]
    return cells


def _by_cpsat(
    model: Model, gains: Sequence[int], settings: Settings, budget: Budget
) -> Assignment | None:
    budget.report("choosing the best sheet")
    excess = max(0, sum(map(abs, gains)).bit_length() - OBJECTIVE_BITS)
    arguments = model, [gain >> excess for gain in gains], settings.seed
    with Worker(f"{__package__}.best_by_cpsat:maximise", *arguments, isolated=True) as solver:
        best: Assignment | None = solver.receive(budget)
    return best
