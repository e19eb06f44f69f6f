"""Sum multinomials over the integer solutions of a System with few groups of many positions."""

from collections import Counter
from collections.abc import Iterator
from itertools import compress, product
from math import gcd, inf, perm, prod

from ..runtime.budget import Budget
from .system import Goal, System, Tally

MOST_CELLS = 40


class Multinomials:
    """The unknowns are how many positions take each cell. Elimination leaves a few of them free."""

    def __init__(self, system: System, budget: Budget) -> None:
        self._system = system
        self._budget = budget
        self._cells = [cell for group in system.groups for cell in group.cells]
        self.seconds = inf
        if len(self._cells) > MOST_CELLS:
            return
        self._most = [
            min([group.copies, *(system.targets[row] for row in cell.rows)])
            for group in system.groups
            for cell in group.cells
        ]
        self._pivots, self._consistent = self._eliminate()
        self._free = [cell for cell in self._by_range() if cell not in self._pivots]
        positions = sum(group.copies for group in system.groups)
        points = prod(self._most[cell] + 1 for cell in self._free)
        self.seconds = points * len(self._cells) * 2e-7 * (1 + positions / 1000)

    def tally(self, goal: Goal) -> Tally:
        groups, marks = self._system.groups, [cell.marked for cell in self._cells]
        spread, taken = Counter[int](), [0] * len(self._cells)
        last = [group.copies * (at == 0) for group in groups for at in range(len(group.cells))]
        ways = prod(group.cells[0].weight ** group.copies for group in groups)
        for point in self._points() if self._consistent else ():
            self._budget.check()
            ways, last = self._moved(ways, last, point), point[:]
            spread[sum(compress(point, marks))] += ways
            if goal == "shares":
                taken = [so_far + ways * n for so_far, n in zip(taken, point, strict=True)]
        by_group = zip(groups, self._system.by_group(taken), strict=True)
        shares = [[n // group.copies for n in cells] for group, cells in by_group]
        return Tally(spread.total(), shares, spread)

    def _moved(self, ways: int, last: list[int], point: list[int]) -> int:
        """The multinomial at a point from that at the last one, which is usually next to it."""
        gained = lost = 1
        for old, new, cell in zip(last, point, self._cells, strict=True):
            if new > old:
                gained *= cell.weight ** (new - old)
                lost *= perm(new, new - old)
            elif new < old:
                gained *= perm(old, old - new)
                lost *= cell.weight ** (old - new)
        return ways * gained // lost

    def _by_range(self) -> list[int]:
        return sorted(range(len(self._cells)), key=self._most.__getitem__)

    def _equations(self) -> Iterator[list[int]]:
        """Coefficients, then the right-hand side."""
        start, cells = 0, range(len(self._cells))
        for group in self._system.groups:
            end = start + len(group.cells)
            yield [*(int(start <= cell < end) for cell in cells), group.copies]
            start = end
        rows_of = [set(cell.rows) for cell in self._cells]
        for row, target in enumerate(self._system.targets):
            yield [*(int(row in rows) for rows in rows_of), target]

    def _eliminate(self) -> tuple[dict[int, list[int]], bool]:
        """Gauss-Jordan in integers: an equation for each pivot, and whether all can hold."""
        pivots: dict[int, list[int]] = {}
        widest_first = self._by_range()[::-1]
        for equation in self._equations():
            self._budget.check()
            for cell, other in pivots.items():
                equation = _without(equation, cell, other)
            pivot = next((cell for cell in widest_first if equation[cell]), None)
            if pivot is not None:
                equation = equation if equation[pivot] > 0 else [-term for term in equation]
                pivots = {cell: _without(old, pivot, equation) for cell, old in pivots.items()}
                pivots[pivot] = equation
            elif equation[-1]:
                return pivots, False
        return pivots, True

    def _points(self) -> Iterator[list[int]]:
        """Every solution in whole numbers from 0 up. The same list is yielded each time."""
        point = [0] * len(self._cells)
        # Without a free cell, the right-hand side stands in for one that is always 0.
        *outer, last = self._free or [-1]
        for values in product(*(range(self._most[cell] + 1) for cell in outer)):
            self._budget.check()
            for cell, value in zip(outer, values, strict=True):
                point[cell] = value
            lines = [
                (pivot, row[pivot], row[-1] - sum(row[c] * point[c] for c in outer), row[last])
                for pivot, row in self._pivots.items()
            ]
            for value in _range_within(lines, self._most[last] if self._free else 0):
                point[last] = value
                for pivot, scale, rest, slope in lines:
                    point[pivot], remainder = divmod(rest - slope * value, scale)
                    if remainder:
                        break
                else:
                    yield point


def _range_within(lines: list[tuple[int, int, int, int]], most: int) -> range:
    """The values from 0 to `most` at which no `rest - slope * value` is negative."""
    least = 0
    for _, _, rest, slope in lines:
        if rest < 0 <= slope:
            return range(0)
        if slope > 0:
            most = min(most, rest // slope)
        elif slope < 0:
            least = max(least, -(rest // -slope))
    return range(least, most + 1)


def _without(equation: list[int], cell: int, other: list[int]) -> list[int]:
    """Cancel a cell's term with another equation, in which its coefficient is positive."""
    if not equation[cell]:
        return equation
    terms = [a * other[cell] - b * equation[cell] for a, b in zip(equation, other, strict=True)]
    divisor = gcd(*terms) or 1
    return [term // divisor for term in terms]
