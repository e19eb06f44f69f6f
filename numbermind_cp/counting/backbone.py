"""Prove which positions are certain, by solving for secrets that differ there."""

from collections.abc import Sequence
from dataclasses import replace

from ..backends import first_solutions
from ..model.model import Assignment, Row
from ..model.reduction import Reduction
from ..runtime.budget import Budget
from ..runtime.errors import OutOfTime
from ..runtime.settings import Settings

# A bold question only saves later ones, so it gets little time.
BOLD_SECONDS = 0.25


class Backbone:
    """`proved` cells are in every solution. Those `in_doubt` are in every one seen so far.

    `positions` are those to decide; presolve's settled cells are proved from the start.
    """

    def __init__(self, reduction: Reduction, positions: Sequence[int]) -> None:
        self._reduction = reduction
        self._positions = positions
        self.proved = list(reduction.settled)
        self.in_doubt: list[int] | None = None
        self.solvable: bool | None = None

    @property
    def undecided(self) -> Sequence[int]:
        if self.in_doubt is None:
            return self._positions
        return [cell // len(self._reduction.original.group(0)) for cell in self.in_doubt]

    def decide(self, settings: Settings, budget: Budget) -> None:
        """Leave nothing in doubt, or raise OutOfTime. A later call carries on from there."""
        if self.in_doubt is None:
            budget.report("finding a first secret")
            first = first_solutions(self._reduction.original, 1, settings, budget)
            self.solvable = bool(first)
            self.in_doubt = [solution[at] for solution in first for at in self._positions]
            for solution in first:
                self._learn(solution)
        share = 0.5
        while self.in_doubt:
            budget.report("proving positions", 1 - len(self.in_doubt) / len(self._positions))
            bold = int(share * len(self.in_doubt))
            if bold > 1:
                share /= 1 if self._try_boldly(bold, settings, budget) else 2
            elif not self._differ(1, settings, budget):
                self.proved += self.in_doubt
                self.in_doubt = []

    def _try_boldly(self, positions: int, settings: Settings, budget: Budget) -> bool:
        seconds = max(BOLD_SECONDS, budget.elapsed() / 10)
        try:
            return self._differ(
                positions, replace(settings, backend="search"), budget.within(seconds)
            )
        except OutOfTime:
            return False

    def _differ(self, positions: int, settings: Settings, budget: Budget) -> bool:
        """Whether some solution differs at this many of the positions in doubt."""
        cells = self.in_doubt or []
        asked = self._reduction.original.with_rows([Row(cells, 0, len(cells) - positions)])
        found = first_solutions(asked, 1, settings, budget)
        if found:
            self._learn(found[0])
        return bool(found)

    def _learn(self, solution: Assignment) -> None:
        """A position varies if it does here, or if its symbol could trade places with another."""
        reduction, cell_map = self._reduction, self._reduction.cell_map
        group_map, symbols = reduction.group_map or (), len(reduction.original.group(0))
        taken = {(group_map[cell // symbols], cell_map[cell]) for cell in solution}
        taken |= {(group_map[cell // symbols], cell_map[cell]) for cell in self.in_doubt or ()}
        only: dict[int, int | None] = {}
        for group, cell in taken:
            only[group] = None if group in only or reduction.multiplicity[cell] > 1 else cell
        self.in_doubt = [
            cell for cell in self.in_doubt or () if only[group_map[cell // symbols]] is not None
        ]
