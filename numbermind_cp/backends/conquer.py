"""Drive an outside solver: on the whole Model, or by cube and conquer (Heule and others, 2011).

A clause learner cannot see that several rows contradict each other only in sum, and CP-SAT's LP
sees it slowly. So the lookahead splits the Model where the weighted bound gains most, and the
solver searches each cube that the bound leaves open. It finds every solution, and refutes each
blocking clause in that solution's cube. With few symbols, the bound refutes far more branches
than it leaves open; `benchmarks.outside` counts both.
"""

import math
from collections.abc import Callable
from contextlib import suppress
from threading import Condition, Thread
from typing import TYPE_CHECKING, Protocol

from ..model.model import Assignment, Model
from ..runtime.errors import OutOfTime
from ..runtime.settings import Settings
from ..runtime.worker import Outlet
from .protocol import Answer

if TYPE_CHECKING:
    from .lookahead import Cube

FIRST_ENTROPY = 18.0
# The next cube's entropy moves by this much for each factor of e by which the last one's
# conflicts missed their aim.
CORRECTION = 0.7
# A cube is split further once it has taken this many times the aim. That limit grows while
# cubes keep failing, so a hard core that splitting does not reach is still searched to the end.
PATIENCE = 6
PATIENCE_GROWTH = 1.05


class Conqueror(Protocol):
    """An outside solver."""

    def __call__(
        self, outlet: Outlet, model: Model, found: Callable[[Assignment], None], limit: int | None
    ) -> int | None:
        """Pass every solution to `found`, and give the number of conflicts that took.

        Gives None if `limit` conflicts brought neither the next solution nor a refutation.
        """


def suits_cubes(model: Model, settings: Settings) -> bool:
    """Only the Newton fit splits well enough. Without presolve, the solver gets no help at all."""
    from ..search.fits import suits_newton

    return settings.presolve and model.words is None and suits_newton(model)


def conquer(
    outlet: Outlet,
    model: Model,
    solver: Conqueror,
    backend: str,
    wanted: int | None,
    aim: int | None,
    threads: int = 1,
) -> None:
    """Send the Answers. Cubes are sized to take about `aim` conflicts; None means no cubes."""
    left = math.inf if wanted is None else wanted

    def found(assignment: Assignment) -> None:
        nonlocal left
        outlet.send(Answer(assignment, backend))
        left -= 1
        if left <= 0:
            outlet.stop()

    with suppress(OutOfTime):
        if aim is None:
            solver(outlet, model, found, None)
        else:
            Cubes(outlet, model, solver, found, aim).search(threads)
        outlet.check()
        outlet.send(Answer(None, backend))


class Cubes:
    """Each thread takes the next cube and searches it. `_turn` guards all else."""

    def __init__(
        self,
        outlet: Outlet,
        model: Model,
        solver: Conqueror,
        found: Callable[[Assignment], None],
        aim: int,
    ) -> None:
        from .lookahead import Lookahead

        self._outlet = outlet
        self._solver = solver
        self._found = found
        self.lookahead = Lookahead(model, FIRST_ENTROPY, outlet.check)
        self._aim = aim
        self._patience: float = PATIENCE
        self._turn = Condition()
        self._busy = 0
        self._found_before: set[Assignment] = set()
        self._failures: list[Exception] = []

    def search(self, threads: int) -> None:
        lanes = [Outlet(self._outlet.send) for _ in range(threads)]
        helpers = [Thread(target=self._work, args=(lane,), daemon=True) for lane in lanes[1:]]

        def stop() -> None:
            for lane in lanes:
                lane.stop()

        with self._outlet.stopping_by(stop):
            for helper in helpers:
                helper.start()
            self._work(lanes[0])
            for helper in helpers:
                helper.join()
        if self._failures:
            raise self._failures[0]

    def _work(self, lane: Outlet) -> None:
        try:
            while (cube := self.take()) is not None:
                self._give_back(cube, self.search_cube(cube, lane))
        except Exception as failure:
            with self._turn:
                self._failures.append(failure)
                self._turn.notify_all()

    def take(self) -> "Cube | None":
        with self._turn:
            while not self._failures:
                self._outlet.check()
                if (cube := self.lookahead.next_cube()) is not None:
                    self._busy += 1
                    return cube
                if not self._busy:
                    break
                # A cube that another thread has may come back to be split.
                self._turn.wait()
            return None

    def search_cube(self, cube: "Cube", lane: Outlet) -> int | None:
        solutions: list[Assignment] = []

        def found(assignment: Assignment) -> None:
            solutions.append(cube.whole(assignment))
            with self._turn:
                if solutions[-1] not in self._found_before:
                    self._found(solutions[-1])

        conflicts = self._solver(lane, cube.model, found, round(self._patience * self._aim))
        if conflicts is None:
            # The cube's parts will give these again.
            self._found_before.update(solutions)
        return conflicts

    def _give_back(self, cube: "Cube", conflicts: int | None) -> None:
        lookahead = self.lookahead
        with self._turn:
            if conflicts is None:
                lookahead.pending.append(cube.branch)
                self._patience *= PATIENCE_GROWTH
                lookahead.largest = min(lookahead.largest, cube.entropy - 2)
            else:
                self._patience = max(PATIENCE, self._patience / PATIENCE_GROWTH)
                aim = self._aim
                lookahead.largest += CORRECTION * math.log(aim / (conflicts + aim / 8))
            self._busy -= 1
            self._turn.notify_all()
