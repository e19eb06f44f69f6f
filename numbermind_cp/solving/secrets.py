"""The secrets of a Puzzle from any back end, each checked against the original clues."""

from collections.abc import Generator
from contextlib import closing

from ..backends import Solutions
from ..model.lowering import Lowering
from ..puzzle import Code, Puzzle, Secret
from ..runtime.budget import Budget
from ..runtime.errors import InternalError
from ..runtime.settings import Settings


class Secrets:
    """The stream ends when `wanted` secrets were given, or when there is provably no other."""

    def __init__(
        self, puzzle: Puzzle, settings: Settings, budget: Budget, wanted: int | None = None
    ) -> None:
        self._puzzle = puzzle
        self._settings = settings
        self._budget = budget
        self._wanted = wanted
        self._solutions: Solutions | None = None

    @property
    def decided_by(self) -> str:
        """The back end that gave the latest answer, or "presolve"."""
        return self._solutions.decided_by if self._solutions else self._settings.backend

    def stream(self) -> Generator[Secret, None, None]:
        with closing(self._unchecked()) as codes:
            for number, code in enumerate(codes, 1):
                secret = self._puzzle.spell(code)
                if not self._puzzle.fits(code):
                    raise InternalError(
                        f"{self.decided_by} gave {secret!r}, which breaks the puzzle"
                    )
                yield secret
                if number == self._wanted:
                    return

    def _unchecked(self) -> Generator[Code, None, None]:
        puzzle, settings, budget = self._puzzle, self._settings, self._budget
        if settings.backend == "native":
            from ..backends import native

            budget.report("native")
            yield from native.codes(puzzle, settings.branching, budget.check)
            return
        lowering = Lowering(puzzle)
        model = lowering.model(budget).with_plain_rows(lowering.implied_rows())
        self._solutions = Solutions(model, settings, budget, self._wanted)
        with closing(self._solutions.stream()) as assignments:
            yield from map(lowering.grid.code, assignments)
