"""Sum multinomials over the integer solutions of a Model with few groups of many positions."""

from collections import Counter
from collections.abc import Iterator
from itertools import product
from math import gcd, inf, perm, prod
from operator import mul

from ..runtime.budget import Budget
from .component import Component, Counts, Goal
from .work import work_in

MOST_UNKNOWNS = 40
WORK_PER_TERM = work_in(2e-7)


class Multinomials:
    """The unknowns are how many positions take each cell. Elimination leaves a few of them free.

    A row with a range has two more unknowns: how far its sum lies from either end.
    """

    def __init__(self, component: Component, budget: Budget) -> None:
        self._component = component
        self._budget = budget
        self.work = inf
        model = component.model
        if model.cells > MOST_UNKNOWNS:
            return
        self._ranged = [row for row in range(model.rows) if model.low[row] < model.high[row]]
        if model.cells + 2 * len(self._ranged) > MOST_UNKNOWNS:
            return
        self._most = model.cell_copies()
        for row in map(model.row, range(model.rows)):
            for cell, coefficient in row.terms():
                self._most[cell] = min(self._most[cell], row.high // coefficient)
        for number in self._ranged:
            self._most += [model.high[number] - model.low[number]] * 2
        self._pivots, self._consistent = self._eliminate()
        self._free = [cell for cell in self._by_range() if cell not in self._pivots]
        points = prod([self._most[cell] + 1.0 for cell in self._free])
        self.work = points * len(self._most) * WORK_PER_TERM * (1 + sum(model.copies) / 1000)

    def counts(self, goal: Goal) -> Counts:
        model, multiplicity, marks, _ = self._component
        spread, taken, cells = Counter[int](), [0] * model.cells, model.cells
        # The walk starts from the point at which every position takes its group's first cell.
        last, ways = [0] * cells, 1
        for first, copies in zip(model.group_start, model.copies, strict=False):
            last[first] = copies
            ways *= multiplicity[first] ** copies
        for unknowns in self._points() if self._consistent else ():
            self._budget.check()
            point = unknowns[:cells]
            ways, last = self._moved(ways, last, point), point
            spread[sum(map(mul, point, marks)) if goal == "spread" else 0] += ways
            if goal == "marginals":
                taken = [so_far + ways * n for so_far, n in zip(taken, point, strict=True)]
        return Counts(spread.total(), [*map(int.__floordiv__, taken, model.cell_copies())], spread)

    def _moved(self, ways: int, last: list[int], point: list[int]) -> int:
        """The multinomial at a point from that at the last one, which is usually next to it."""
        gained = lost = 1
        for old, new, multiplicity in zip(last, point, self._component.multiplicity, strict=True):
            if new > old:
                gained *= multiplicity ** (new - old)
                lost *= perm(new, new - old)
            elif new < old:
                gained *= perm(old, old - new)
                lost *= multiplicity ** (old - new)
        return ways * gained // lost

    def _by_range(self) -> list[int]:
        return sorted(range(len(self._most)), key=self._most.__getitem__)

    def _equations(self) -> Iterator[list[int]]:
        """Coefficients, then the right-hand side."""
        model = self._component.model

        def equation(terms: dict[int, int], total: int) -> list[int]:
            return [*[terms.get(unknown, 0) for unknown in range(len(self._most))], total]

        for group, copies in enumerate(model.copies):
            yield equation(dict.fromkeys(model.group(group), 1), copies)
        slack = model.cells
        for row in map(model.row, range(model.rows)):
            terms = dict(row.terms())
            if row.low < row.high:
                yield equation({slack: 1, slack + 1: 1}, row.high - row.low)
                terms[slack] = 1
                slack += 2
            yield equation(terms, row.high)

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
        point = [0] * len(self._most)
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
