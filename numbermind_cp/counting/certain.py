"""Prove which positions are certain, by solving for secrets that differ there."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from ..backends import first_solutions
from ..budget import Budget
from ..compiler.model import Assignment, Row
from ..compiler.reduction import Reduction
from ..errors import OutOfTime
from ..settings import Settings

# A bold question only saves later ones, so it gets little time.
BOLD_SECONDS = 0.25


class Certainty:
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
        """Leave nothing in doubt, or raise OutOfTime."""
        model = self._reduction.original
        budget.report("finding a first secret")
        first = first_solutions(model, 1, settings, budget)
        self.solvable = bool(first)
        self.in_doubt = [solution[at] for solution in first for at in self._positions]
        share = 0.5
        for solution in first:
            self._learn(solution)
        while self.in_doubt:
            budget.report("proving positions", 1 - len(self.in_doubt) / len(self._positions))
            differing = max(1, int(share * len(self.in_doubt)))
            asked = model.with_rows([Row(self.in_doubt, 0, len(self.in_doubt) - differing)])
            found = []
            if differing > 1:
                with suppress(OutOfTime):
                    seconds = max(BOLD_SECONDS, budget.elapsed() / 10)
                    bold = replace(settings, backend="search")
                    found = first_solutions(asked, 1, bold, budget.within(seconds))
            elif not (found := first_solutions(asked, 1, settings, budget)):
                self.proved += self.in_doubt
                self.in_doubt = []
            if found:
                self._learn(found[0])
            else:
                share /= 2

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
