"""Ask for the secrets that fit some of a puzzle's clues."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..backends import first_solutions
from ..model.lowering import Lowering, clue_rows
from ..puzzle import Code, Puzzle
from ..runtime.budget import Budget
from ..runtime.errors import InternalError, OutOfTime
from ..runtime.settings import Settings


class Band(NamedTuple):
    """Bounds on one tally, in place of the stated ones. `row` indexes `puzzle.low`."""

    row: int
    low: int
    high: int


class Subsets:
    """Clues are named by their index from 0, and secrets by their codes. The rules always hold.

    Each question is a Model of its own, presolved afresh, so no deduction outlives its clue.
    """

    def __init__(self, puzzle: Puzzle, settings: Settings, budget: Budget) -> None:
        lowering = Lowering(puzzle)
        self.puzzle = puzzle
        self.settings = settings
        self.grid = lowering.grid
        self.model = lowering.model(budget)
        self.everything = tuple(range(len(puzzle.clues)))
        self._rules = range(len(puzzle.low), self.model.rows)

    def secrets(
        self, kept: Sequence[int], wanted: int, budget: Budget, bands: Sequence[Band] = ()
    ) -> list[Code]:
        """Up to `wanted` secrets that fit the clues kept and the bands; fewer are all of them."""
        budget.check()
        model = self.model.keeping([*self.rows(kept), *self._rules]).with_rows(
            self.model.row(row)._replace(low=low, high=high) for row, low, high in bands
        )
        secrets = []
        for assignment in first_solutions(model, wanted, self.settings, budget):
            budget.check()
            secrets.append(self.grid.code(assignment))
            self._verify(secrets[-1], kept, bands)
        return secrets

    def attempt(
        self, kept: Sequence[int], wanted: int, budget: Budget, seconds: float
    ) -> list[Code] | None:
        """Like `secrets`, but None if the answer takes longer than `seconds`."""
        try:
            return self.secrets(kept, wanted, budget.within(seconds))
        except OutOfTime:
            budget.check()
            return None

    def rows(self, clues: Iterable[int]) -> list[int]:
        return [row for clue in clues for row in clue_rows(self.puzzle, clue)]

    def without(self, dropped: Iterable[int]) -> list[int]:
        dropped = set(dropped)
        return [clue for clue in self.everything if clue not in dropped]

    def _verify(self, code: Code, kept: Sequence[int], bands: Sequence[Band]) -> None:
        puzzle = self.puzzle
        tallies = puzzle.tallies(code) if bands else ()
        if (
            not set(puzzle.broken_clues(code)).isdisjoint(kept)
            or any(not low <= tallies[row] <= high for row, low, high in bands)
            or any(puzzle.broken_rules(code))
        ):
            raise InternalError(
                f"{self.settings.backend} gave {puzzle.spell(code)!r}, which does not fit"
            )
