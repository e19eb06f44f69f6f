"""The `auto` back end: the search, with CP-SAT alongside while the search is in trouble.

The search does not learn from conflicts, so some structured puzzles that stall it are easy for
CP-SAT. On random ones CP-SAT only takes cores away, so where every clue speaks of most positions
it gets no more than a few short turns. The first proof wins.
"""

import math
from contextlib import ExitStack, closing
from dataclasses import replace
from typing import TYPE_CHECKING

from ..model.model import Assignment, Model
from ..runtime.budget import Budget
from ..runtime.errors import InputError, InternalError
from ..runtime.settings import Settings
from . import search
from .protocol import Answer, Answers

if TYPE_CHECKING:
    from ..runtime.worker import Worker

# The search is judged at this age in seconds, and each time that its age has doubled.
FIRST_REVIEW = 0.05
# It is in trouble if, at its latest pace, it needs this many seconds and this many times its age.
TROUBLE_SECONDS = 1.0
TROUBLE_FACTOR = 20
# The pace can mislead, so CP-SAT gets one turn from this age on in any case.
SURE_TURN = 0.6
# A turn lasts until the search is at least this many times as old as at its start.
TURN_FACTOR = 3
# On a Model that looks random, CP-SAT gets one thread for this share of the search's age, from
# this age on and each time that it has grown fourfold. That costs two cores under a tenth.
BRIEF_SHARE = 0.125
FIRST_BRIEF_TURN = 1.6
# A search that has found this many solutions is not stuck, and need not remember them any more.
PLENTY = 1000


def answers(model: Model, settings: Settings, budget: Budget, wanted: int | None) -> Answers:
    if model.words is not None:
        yield from search.answers(model, settings, budget, wanted)
        return
    given: set[Assignment] = set()
    found = 0
    with (
        closing(search.Search(model, settings, budget, wanted)) as ours,
        closing(_Rival(model, settings, budget, wanted)) as rival,
    ):
        while not ours.finished:
            if found < PLENTY:
                rival.review(ours)
            for answer in rival.answers():
                if answer.assignment not in given:
                    yield answer
                if answer.assignment is not None:
                    given.add(answer.assignment)
            ours.idle_lanes = (rival.threads + 1) // 2
            for assignment in ours.step():
                if assignment not in given:
                    found += 1
                    if found < PLENTY:
                        given.add(assignment)
                    else:
                        rival.close()
                    yield Answer(assignment, "search")
    yield Answer(None, "search")


def looks_random(model: Model) -> bool:
    """Long rows leave no short conflict to learn, and unmerged positions no integers to cut."""
    long_rows = 2 * len(model.row_cells) >= model.rows * model.groups
    return long_rows and not model.auxiliary and sum(model.copies) <= 1.2 * model.groups


class _Rival:
    """CP-SAT on the same Model, started and stopped by how the search fares."""

    def __init__(
        self, model: Model, settings: Settings, budget: Budget, wanted: int | None
    ) -> None:
        self._model = model
        self._settings = settings
        self._budget = budget
        self._wanted = wanted
        self._started = budget.elapsed()
        self._next_review = FIRST_REVIEW
        self._reviewed_at = 0.0
        self._share_then = 1.0
        self._turn_ends = 0.0
        self._owed_a_turn = True
        self._worker: Worker | None = None
        self._running = ExitStack()
        self.threads = 0

    def review(self, ours: search.Search) -> None:
        age = self._budget.elapsed() - self._started
        if age < self._next_review:
            return
        if looks_random(self._model):
            self._take_brief_turns(age)
        else:
            self._follow_pace(age, ours.share_left())

    def answers(self) -> list[Answer]:
        answers: list[Answer] = []
        try:
            while self._worker and len(answers) < PLENTY and (answer := self._worker.poll()):
                answers.append(answer)
        except (InputError, InternalError) as error:
            self.close()
            self._next_review = math.inf
            self._budget.remark(f"CP-SAT stopped, so the search goes on alone: {error}")
        return answers

    def close(self) -> None:
        self._worker, self.threads = None, 0
        self._running.close()

    def _take_brief_turns(self, age: float) -> None:
        if self._worker is None and age >= FIRST_BRIEF_TURN:
            self._start(1)
            self._next_review = (1 + BRIEF_SHARE) * age
        else:
            self.close()
            self._next_review = max(FIRST_BRIEF_TURN, 4 * age / (1 + BRIEF_SHARE))

    def _follow_pace(self, age: float, share: float) -> None:
        pace = (self._share_then - share) / (age - self._reviewed_at)
        needs = share / pace if pace > 0 else math.inf
        self._reviewed_at, self._share_then, self._next_review = age, share, 2 * age
        trouble = needs > max(TROUBLE_SECONDS, TROUBLE_FACTOR * age)
        its_turn = self._owed_a_turn and age >= SURE_TURN
        self._owed_a_turn &= not its_turn
        if self._worker is None and (trouble or its_turn):
            self._turn_ends = TURN_FACTOR * age
            # CP-SAT's second worker, its local search, is often what finds a solution.
            self._start(self._settings.threads() if trouble else 1)
        elif not trouble and age > self._turn_ends:
            self.close()

    def _start(self, threads: int) -> None:
        from . import cpsat

        self.threads = threads
        # A child process imports OR-Tools without holding the search up, and can be killed.
        settings = replace(self._settings, workers=threads)
        worker = cpsat.worker(self._model, settings, self._wanted, not cpsat.loaded())
        self._worker = self._running.enter_context(worker)
