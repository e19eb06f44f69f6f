"""Ask for the secrets that fit some of a puzzle's clues."""

from collections.abc import Iterable, Sequence
from itertools import islice

from ..backends import first_solutions
from ..model.grid import Grid
from ..model.lowering import build_model
from ..model.model import Row
from ..puzzle import Puzzle
from ..puzzle.matches import matches
from ..runtime.budget import Budget
from ..runtime.errors import InternalError, OutOfTime
from ..runtime.settings import Settings

# A clue's index, and the lowest and highest count that it may have in place of its own.
Band = tuple[int, int, int]


class Subsets:
    """Clues are named by their index from 0. The rules always hold.

    Each question is a Model of its own, presolved afresh, so no deduction outlives its clue.
    """

    def __init__(
        self,
        puzzle: Puzzle,
        settings: Settings,
        budget: Budget,
    ) -> None:
        self.puzzle = puzzle
        self._grid = Grid(puzzle)
        self.everything = tuple(range(len(puzzle.clues)))
        self._settings = settings
        self._model = build_model(puzzle, budget)
        self._rules = range(len(puzzle.clues), self._model.rows)

    def secrets(
        self, kept: Sequence[int], wanted: int, budget: Budget, bands: Sequence[Band] = ()
    ) -> list[str]:
        """Up to `wanted` secrets that fit the clues kept and the bands; fewer are all of them."""
        budget.check()
        model = self._model.keeping([*kept, *self._rules]).with_rows(
            Row(self._model.row(clue).cells, low, high) for clue, low, high in bands
        )
        secrets = []
        for assignment in first_solutions(model, wanted, self._settings, budget):
            budget.check()
            secrets.append(self._grid.spell(assignment))
            self._verify(secrets[-1], kept, bands)
        return secrets

    def attempt(
        self, kept: Sequence[int], wanted: int, budget: Budget, seconds: float
    ) -> list[str] | None:
        """Like `secrets`, but None if the answer takes longer than `seconds`."""
        try:
            return self.secrets(kept, wanted, budget.within(seconds))
        except OutOfTime:
            budget.check()
            return None

    def without(self, dropped: Iterable[int]) -> list[int]:
        dropped = set(dropped)
        return [clue for clue in self.everything if clue not in dropped]

    def broken(self, secret: str, among: Iterable[int], most: int | None = None) -> list[int]:
        """The clues that the secret breaks, or the first `most` of them."""
        clues = self.puzzle.clues
        broken = (at for at in among if matches(clues[at].guess, secret) != clues[at].matches)
        return list(islice(broken, most))

    def _verify(self, secret: str, kept: Sequence[int], bands: Sequence[Band]) -> None:
        clues = self.puzzle.clues
        if (
            self.broken(secret, kept)
            or any(not low <= matches(clues[at].guess, secret) <= high for at, low, high in bands)
            or any(self.puzzle.broken_rules(self.puzzle.encode(secret)))
        ):
            raise InternalError(f"{self._settings.backend} gave {secret!r}, which does not fit")
