"""The `search` back end: branching on the weighted bound."""

from contextlib import closing
from typing import TYPE_CHECKING

from ..model.model import Assignment, Model
from ..model.words import fitting_words
from ..runtime.budget import Budget
from ..runtime.kernel import WORK_PER_MS, compiled
from ..runtime.settings import Settings
from ..search.cubes import new_tree
from ..search.fits import suits_newton
from .protocol import Answer, Answers

if TYPE_CHECKING:
    from ..search.parallel_search import ParallelSearch

# Most puzzles are over before threads would pay for their start.
ALONE_MS = 2
SLICE_MS = 10
BATCH = 2000
# An executor does not say how many workers it has, and queued cubes cost little.
REMOTE_LANES = 32
# Every lane has its own tree, of about 12 bytes an entry.
MAX_ENTRIES_IN_LANES = 20_000_000
# A thread that meets in the middle also holds its lists, of some tens of megabytes.
MAX_THREADS = 64


class Search:
    """The search as a series of short steps: on this thread first, and then on a ParallelSearch."""

    def __init__(
        self, model: Model, settings: Settings, budget: Budget, wanted: int | None
    ) -> None:
        self._model = model
        self._settings = settings
        self._budget = budget.within(budget.remaining())
        self._batch = BATCH if wanted is None else min(BATCH, max(1, wanted - 1))
        self._tree = new_tree(model, self._budget.check)
        self._parallel: ParallelSearch | None = None
        self._work = ALONE_MS * WORK_PER_MS
        self._lanes = 0
        self.idle_lanes = 0

    @property
    def finished(self) -> bool:
        return (self._parallel or self._tree).finished

    def share_left(self) -> float:
        return (self._parallel or self._tree).share_left()

    def step(self) -> list[Assignment]:
        self._budget.check()
        if not self._lanes and self._tree.work() >= self._work:
            self._spread()
        if self._lanes:
            self._budget.report("search", 1 - self.share_left())
        if self._parallel is None:
            return self._tree.walk(self._work, self._batch)
        if self._settings.executor is None:
            self._parallel.lanes = max(1, self._lanes - self.idle_lanes)
        return self._parallel.step(self._batch)

    def close(self) -> None:
        self._budget.cancel()
        if self._parallel is not None:
            self._parallel.close()

    def _spread(self) -> None:
        model, settings = self._model, self._settings
        if settings.executor is not None:
            lanes = settings.workers or REMOTE_LANES
        else:
            # Uncompiled kernels hold the GIL.
            lanes = min(settings.threads(), MAX_THREADS) if compiled() else 1
        size = 8 * model.cells + len(model.row_cells) + 1
        size += model.cells * model.rows * suits_newton(model)
        self._lanes = max(1, min(lanes, MAX_ENTRIES_IN_LANES // size))
        self._work = SLICE_MS * WORK_PER_MS
        if self._lanes > 1 or settings.executor is not None:
            from ..search.parallel_search import ParallelSearch

            self._parallel = ParallelSearch(
                model, self._tree, self._lanes, settings.executor, self._budget.check
            )


def answers(model: Model, settings: Settings, budget: Budget, wanted: int | None) -> Answers:
    if model.words is not None:
        for word in fitting_words(model, budget.check):
            yield Answer(model.word_cells(word), "search")
    else:
        with closing(Search(model, settings, budget, wanted)) as search:
            while not search.finished:
                for assignment in search.step():
                    yield Answer(assignment, "search")
    yield Answer(None, "search")
