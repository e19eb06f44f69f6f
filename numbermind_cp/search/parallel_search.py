"""Share one search among threads, or among the workers of an executor.

Each lane walks its own cube for a slice. Between slices, a lane gives its highest branch away
whenever a cube is needed, so the work spreads itself however uneven the tree is.
"""

from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from typing import Any

from ..model.model import Assignment, Model
from ..runtime.budget import Budget
from ..runtime.errors import InternalError
from ..runtime.interrupts import ctrl_c_deferred
from ..runtime.kernel import WORK_PER_MS
from .cubes import new_tree, walk_cube
from .tree import Tree

PATIENCE = 0.01
# A slice is a twentieth of the time so far, between these milliseconds.
THREAD_SLICE = (1, 20)
REMOTE_SLICE = (50, 2000)
MAX_ATTEMPTS = 4


class ParallelSearch:
    """`lanes` may be changed between steps. An executor that was given is left open."""

    def __init__(
        self,
        model: Model,
        tree: Tree,
        lanes: int,
        executor: Executor | None,
        poll: Callable[[], None],
    ) -> None:
        self.lanes = lanes
        self._model = model
        self._poll = poll
        self._clock = Budget()
        self._remote = executor is not None
        self._executor = executor or ThreadPoolExecutor(lanes, "numbermind")
        self._waiting = [tree]
        self._spent: list[Tree] = []
        self._running: dict[Future[Any], Tree] = {}
        self._shares: dict[Tree, float] = {}
        self._failures: dict[Tree, int] = {}

    @property
    def finished(self) -> bool:
        return not self._waiting and not self._running

    def share_left(self) -> float:
        running = sum(self._shares[tree] for tree in self._running.values())
        return running + sum(tree.share_left() for tree in self._waiting)

    @ctrl_c_deferred()
    def step(self, batch: int) -> list[Assignment]:
        """Fill the lanes, and collect the slices that end within a moment."""
        while self._waiting and len(self._running) < self.lanes:
            tree = self._waiting.pop()
            # One cube is kept in hand, so that a lane which runs dry need not wait for a split.
            while len(self._waiting) + len(self._running) < self.lanes and self._split(tree):
                pass
            self._submit(tree, batch)
        done, _ = wait(self._running, PATIENCE, FIRST_COMPLETED)
        return [assignment for future in done for assignment in self._collect(future)]

    @ctrl_c_deferred()
    def close(self) -> None:
        for future, tree in self._running.items():
            future.cancel()
            tree.pause()
        if not self._remote:
            self._executor.shutdown()

    def _split(self, tree: Tree) -> bool:
        cube = tree.split()
        if cube is not None:
            spare = self._spent.pop() if self._spent else new_tree(self._model, self._poll)
            spare.restore(cube)
            self._waiting.insert(0, spare)
        return cube is not None

    def _submit(self, tree: Tree, batch: int) -> None:
        shortest, longest = REMOTE_SLICE if self._remote else THREAD_SLICE
        work = int(WORK_PER_MS * min(max(50 * self._clock.elapsed(), shortest), longest))
        self._shares[tree] = tree.share_left()
        if self._remote:
            # Setting the tree up afresh must stay a small part of the slice.
            work += 100 * len(self._model.row_cells)
            try:
                future = self._executor.submit(walk_cube, self._model, tree.save(), work, batch)
            except Exception as error:
                cause = str(error).partition("\n")[0]
                raise InternalError(f"the cluster takes no more work: {cause}") from error
        else:
            future = self._executor.submit(_walk_tree, tree, work, batch)
        self._running[future] = tree

    def _collect(self, future: Future[Any]) -> list[Assignment]:
        tree = self._running.pop(future)
        try:
            found, cube = future.result()
        except Exception as error:
            if not self._remote:
                raise
            # The tree here has not moved, so the cube is still owed in full.
            self._failures[tree] = self._failures.get(tree, 0) + 1
            if self._failures[tree] == MAX_ATTEMPTS:
                raise InternalError(f"a cube failed {MAX_ATTEMPTS} times: {error!r}") from error
            self._waiting.append(tree)
            return []
        self._failures.pop(tree, None)
        if cube is not None:
            tree.restore(cube)
        finished = cube is None if self._remote else tree.finished
        (self._spent if finished else self._waiting).append(tree)
        return list(found)


def _walk_tree(tree: Tree, work: int, batch: int) -> tuple[list[Assignment], None]:
    return tree.walk(work, batch), None
