"""What a back end is."""

from collections.abc import Generator
from typing import NamedTuple, Protocol

from ..model.model import Assignment, Model
from ..runtime.budget import Budget
from ..runtime.settings import Settings


class Answer(NamedTuple):
    """A new solution or, with None, the proof that there is no other; and who says so."""

    assignment: Assignment | None
    backend: str


Answers = Generator[Answer, None, None]


class Backend(Protocol):
    """Each answer solves the Model with the earlier answers blocked.

    There are three outcomes: a solution, the proof that none is left, and OutOfTime.
    No more than `wanted` solutions will be read. Closing the generator stops all its work.
    """

    def __call__(
        self, model: Model, settings: Settings, budget: Budget, wanted: int | None
    ) -> Answers: ...
