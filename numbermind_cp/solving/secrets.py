"""The secrets of a Puzzle from any back end, each checked against the original clues."""

from collections.abc import Generator, Iterator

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
        self.latest: Code = ""  # of the latest secret

    @property
    def decided_by(self) -> str:
        """The back end that gave the latest answer, or "presolve"."""
        return self._solutions.decided_by if self._solutions else self._settings.backend

    def stream(self) -> Generator[Secret, None, None]:
        puzzle, settings, budget = self._puzzle, self._settings, self._budget
        source: Generator[object, None, None]
        codes: Iterator[Code]
        if settings.backend == "native":
            from ..backends import native

            budget.report("native")
            source = codes = (c for c in native.codes(puzzle, settings.branching, budget.check))
        else:
            lowering = Lowering(puzzle)
            model = lowering.model(budget)
            if model.auxiliary:
                model = model.with_plain_rows(lowering.implied_rows())
            self._solutions = Solutions(model, settings, budget, self._wanted)
            source = assignments = self._solutions.stream()
            codes = map(lowering.grid.code, assignments)
        try:
            for number, code in enumerate(codes, 1):
                secret = puzzle.spell(code)
                if not puzzle.fits(code):
                    raise InternalError(
                        f"{self.decided_by} gave {secret!r}, which breaks the puzzle"
                    )
                self.latest = code
                yield secret
                if number == self._wanted:
                    return
        finally:
            source.close()
