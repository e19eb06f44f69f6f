"""The secrets of a Puzzle from any back end, each checked against the original clues."""

from collections.abc import Generator
from contextlib import closing
from functools import cached_property

from ..backends import Solutions
from ..budget import Budget
from ..compiler.model import build_model, spell
from ..errors import InternalError
from ..puzzle import Puzzle
from ..settings import Settings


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

    def stream(self) -> Generator[str, None, None]:
        with closing(self._unchecked()) as secrets:
            for number, secret in enumerate(secrets, 1):
                self.verify(secret)
                yield secret
                if number == self._wanted:
                    return

    def verify(self, secret: str) -> None:
        """Raise InternalError unless the secret fits the puzzle as the user gave it."""
        puzzle = self._puzzle
        if (
            len(secret) != puzzle.length
            or puzzle.scores(secret) != self._stated
            or (puzzle.distinct and len(set(secret)) < len(secret))
            or (puzzle.candidates is not None and secret not in self._words)
        ):
            raise InternalError(f"{self.decided_by} gave {secret!r}, which breaks the puzzle")

    @cached_property
    def _stated(self) -> list[int]:
        return [clue.matches for clue in self._puzzle.clues]

    @cached_property
    def _words(self) -> frozenset[str]:
        return frozenset(self._puzzle.candidates or ())

    def _unchecked(self) -> Generator[str, None, None]:
        puzzle, settings, budget = self._puzzle, self._settings, self._budget
        if settings.backend == "native":
            from ..backends import native

            budget.report("native")
            yield from native.secrets(puzzle, settings.branching, budget.check)
            return
        self._solutions = Solutions(build_model(puzzle, budget), settings, budget, self._wanted)
        with closing(self._solutions.stream()) as assignments:
            for assignment in assignments:
                yield spell(assignment, puzzle.alphabet)
