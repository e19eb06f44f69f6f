"""The `auto` back end: the search, with CP-SAT alongside while the search is in trouble.

The search does not learn from conflicts, so some structured puzzles that stall it are easy for
CP-SAT. On random ones CP-SAT only takes cores away. The first proof wins.
"""

import math
from contextlib import ExitStack, closing
from dataclasses import replace
from typing import TYPE_CHECKING

from ..model.model import Assignment, Model
from ..runtime.budget import Budget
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
        closing(_Rival(model, settings, wanted)) as rival,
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


class _Rival:
    """CP-SAT on the same Model, started and stopped by how the search fares."""

    def __init__(self, model: Model, settings: Settings, wanted: int | None) -> None:
        self._model = model
        self._settings = settings
        self._wanted = wanted
        self._clock = Budget()
        self._reviewed_at = 0.0
        self._share_then = 1.0
        self._turn_ends = 0.0
        self._owed_a_turn = True
        self._worker: Worker | None = None
        self._running = ExitStack()
        self.threads = 0

    def review(self, ours: search.Search) -> None:
        age = self._clock.elapsed()
        if age < max(FIRST_REVIEW, 2 * self._reviewed_at):
            return
        share = ours.share_left()
        pace = (self._share_then - share) / (age - self._reviewed_at)
        needs = share / pace if pace > 0 else math.inf
        self._reviewed_at, self._share_then = age, share
        trouble = needs > max(TROUBLE_SECONDS, TROUBLE_FACTOR * age)
        its_turn = self._owed_a_turn and age >= SURE_TURN
        self._owed_a_turn &= not its_turn
        if self._worker is None and (trouble or its_turn):
            self._start(age, trouble)
        elif not trouble and age > self._turn_ends:
            self.close()

    def answers(self) -> list[Answer]:
        answers: list[Answer] = []
        while self._worker and len(answers) < PLENTY and (answer := self._worker.poll()):
            answers.append(answer)
        return answers

    def close(self) -> None:
        self._worker, self.threads = None, 0
        self._running.close()

    def _start(self, age: float, trouble: bool) -> None:
        from . import cpsat

        # CP-SAT's second worker, its local search, is often what finds a solution.
        self.threads = self._settings.threads() if trouble else 1
        self._turn_ends = TURN_FACTOR * age
        # A child process imports OR-Tools without holding the search up, and can be killed.
        settings = replace(self._settings, workers=self.threads)
        worker = cpsat.worker(self._model, settings, self._wanted, not cpsat.loaded())
        self._worker = self._running.enter_context(worker)
