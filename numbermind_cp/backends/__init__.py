"""The back ends, and the one way in which jobs ask them for the solutions of a Model."""

from collections.abc import Generator
from contextlib import closing
from importlib import import_module

from ..model.components import components
from ..model.model import Assignment, Model
from ..model.presolve import presolve
from ..model.reduction import Reduction
from ..runtime.budget import Budget
from ..runtime.errors import InternalError
from ..runtime.settings import Settings
from .protocol import Answers, Backend

# From so many entries on, a node of the search costs milliseconds.
LARGE = 100_000


class Solutions:
    """Presolve a Model, hand what is left to a back end, and expand its answers.

    A stream that ends has been proved complete; out of time, it raises OutOfTime instead.
    Close a stream that you leave early, since a solver may be running behind it.
    `wanted` is the most solutions that will be read, or None for all.
    """

    def __init__(
        self, model: Model, settings: Settings, budget: Budget, wanted: int | None = None
    ) -> None:
        self._model = model
        self._settings = settings
        self._budget = budget
        self._wanted = wanted
        self.decided_by = settings.backend

    def classes(self) -> Generator[tuple[Reduction, Assignment], None, None]:
        """The solutions of the reduced Model, each of which stands for a class of secrets."""
        settings, budget = self._settings, self._budget
        budget.check()
        outside = settings.backend in ("cpsat", "sat")
        if settings.presolve:
            reduction = presolve(self._model, budget, probe=outside and not self._splits())
        else:
            reduction = Reduction(self._model, self._model)
        if reduction is None:
            self.decided_by = "presolve"
            return
        reduced = reduction.model
        if settings.presolve and not outside and (reduced.words or not reduced.groups):
            self.decided_by = "presolve"
            for assignment in map(reduced.word_cells, reduced.words) if reduced.words else [()]:
                yield reduction, assignment
            return
        with closing(self._answers(reduced, apart=settings.presolve and not outside)) as answers:
            for answer in answers:
                self.decided_by = answer.backend
                if answer.assignment is None:
                    return
                yield reduction, answer.assignment
        raise InternalError(f"{settings.backend} stopped without a verdict")

    def _splits(self) -> bool:
        """Whether an outside solver will get cubes, whose bounds make probing a loss."""
        from .conquer import suits_cubes

        return suits_cubes(self._model, self._settings)

    def _answers(self, model: Model, apart: bool) -> Answers:
        settings, budget = self._settings, self._budget
        backend: Backend = import_module(f"{__name__}.{settings.backend}").answers
        if apart and len(pieces := components(model, budget.check)) > 1:
            from . import parts

            return parts.answers(backend, pieces, settings, budget, self._wanted)
        if apart and model.words is None and len(model.row_cells) >= LARGE:
            from . import neighbourhood

            return neighbourhood.answers(
                model, backend(model, settings, budget, self._wanted), budget
            )
        return backend(model, settings, budget, self._wanted)

    def stream(self) -> Generator[Assignment, None, None]:
        """The solutions of the Model as it was given."""
        if self._wanted == 0:
            return
        classes, given = self.classes(), 0
        try:
            for reduction, part in classes:
                for assignment in reduction.expand(part):
                    yield assignment
                    self._budget.check()
                    given += 1
                    if given == self._wanted:
                        return
        finally:
            classes.close()


def first_solutions(
    model: Model, wanted: int, settings: Settings, budget: Budget
) -> list[Assignment]:
    """Up to `wanted` solutions; fewer proves that there are no more."""
    return list(Solutions(model, settings, budget, wanted).stream())
