"""Share one search among threads, or among the workers of an executor.

Each lane walks its own cube for a slice. Between slices, a lane gives its highest branch away
whenever a cube is needed, so the work spreads itself however uneven the tree is.
"""

from collections.abc import Callable
from functools import partial
from queue import Empty, SimpleQueue
from threading import Thread
from typing import TYPE_CHECKING, Any

from ..model.model import Assignment, Model
from ..runtime.budget import Budget
from ..runtime.errors import InternalError
from ..runtime.interrupts import ctrl_c_deferred
from ..runtime.kernel import WORK_PER_MS
from .cubes import new_tree, walk_cube
from .tree import Tree

# Importing concurrent.futures takes longer than many a search, so plain threads are used here.
if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

PATIENCE = 0.01
MAX_ATTEMPTS = 4


class _Threads:
    """Lanes in this process. Each slice's tree goes to `done`, with its solutions or its error."""

    slice_ms = (1, 20)

    def __init__(self, done: "SimpleQueue[Any]", most: int) -> None:
        self._done = done
        self._most = most
        self._slices: SimpleQueue[tuple[Tree, int, int] | None] = SimpleQueue()
        self._threads: list[Thread] = []

    def submit(self, tree: Tree, work: int, batch: int) -> None:
        self._slices.put((tree, work, batch))
        if len(self._threads) < self._most:
            thread = Thread(target=self._serve, name="numbermind", daemon=True)
            thread.start()
            self._threads.append(thread)

    def collect(self, tree: Tree, outcome: Any) -> tuple[list[Assignment], bool]:
        """A slice's solutions, and whether its cube is finished."""
        if isinstance(outcome, Exception):
            raise outcome
        return outcome, tree.finished

    def close(self) -> None:
        for _ in self._threads:
            self._slices.put(None)
        for thread in self._threads:
            thread.join()

    def _serve(self) -> None:
        for tree, work, batch in iter(self._slices.get, None):
            try:
                self._done.put((tree, tree.walk(work, batch)))
            except Exception as error:
                self._done.put((tree, error))


class _Cluster:
    """Lanes on an executor, which is left open. A tree moves only when its slice has come back."""

    slice_ms = (50, 2000)

    def __init__(self, done: "SimpleQueue[Any]", model: Model, executor: "Executor") -> None:
        self._done = done
        self._model = model
        self._executor = executor
        self._futures: dict[Tree, Future[Any]] = {}
        self._failures: dict[Tree, int] = {}

    def submit(self, tree: Tree, work: int, batch: int) -> None:
        # Setting the tree up afresh must stay a small part of the slice.
        work += 100 * len(self._model.row_cells)
        try:
            future = self._executor.submit(walk_cube, self._model, tree.save(), work, batch)
        except Exception as error:
            cause = str(error).partition("\n")[0]
            raise InternalError(f"the cluster takes no more work: {cause}") from error
        self._futures[tree] = future
        future.add_done_callback(lambda _: self._done.put((tree, None)))

    def collect(self, tree: Tree, _: Any) -> tuple[list[Assignment], bool]:
        try:
            found, cube = self._futures.pop(tree).result()
        except Exception as error:
            self._failures[tree] = self._failures.get(tree, 0) + 1
            if self._failures[tree] == MAX_ATTEMPTS:
                raise InternalError(f"a cube failed {MAX_ATTEMPTS} times: {error!r}") from error
            return [], False
        self._failures.pop(tree, None)
        if cube is not None:
            tree.restore(cube)
        return list(found), cube is None

    def close(self) -> None:
        for future in self._futures.values():
            future.cancel()


class ParallelSearch:
    """`lanes` may be lowered between steps, and raised again."""

    def __init__(
        self,
        model: Model,
        tree: Tree,
        lanes: int,
        executor: "Executor | None",
        poll: Callable[[], None],
    ) -> None:
        self.lanes = lanes
        self._new_tree = partial(new_tree, model, poll)
        self._clock = Budget()
        self._done: SimpleQueue[tuple[Tree, Any]] = SimpleQueue()
        self._pool: _Threads | _Cluster = (
            _Threads(self._done, lanes)
            if executor is None
            else _Cluster(self._done, model, executor)
        )
        self._waiting = [tree]
        self._spent: list[Tree] = []
        # The trees that are on a slice, each with the share that it had left at the start.
        self._running: dict[Tree, float] = {}

    @property
    def finished(self) -> bool:
        return not self._waiting and not self._running

    def share_left(self) -> float:
        return sum(self._running.values()) + sum(tree.share_left() for tree in self._waiting)

    @ctrl_c_deferred()
    def step(self, batch: int) -> list[Assignment]:
        """Fill the lanes, and collect a slice if one ends within a moment."""
        # A slice is a twentieth of the time so far, within the pool's limits.
        shortest, longest = self._pool.slice_ms
        work = int(WORK_PER_MS * min(max(50 * self._clock.elapsed(), shortest), longest))
        while self._waiting and len(self._running) < self.lanes:
            tree = self._waiting.pop()
            # One cube is kept in hand, so that a lane which runs dry need not wait for a split.
            while len(self._waiting) + len(self._running) < self.lanes and self._split(tree):
                pass
            self._running[tree] = tree.share_left()
            self._pool.submit(tree, work, batch)
        try:
            tree, outcome = self._done.get(timeout=PATIENCE)
        except Empty:
            return []
        found, finished = self._pool.collect(tree, outcome)
        del self._running[tree]
        (self._spent if finished else self._waiting).append(tree)
        return found

    @ctrl_c_deferred()
    def close(self) -> None:
        for tree in self._running:
            tree.pause()
        self._pool.close()

    def _split(self, tree: Tree) -> bool:
        cube = tree.split()
        if cube is not None:
            spare = self._spent.pop() if self._spent else self._new_tree()
            spare.restore(cube)
            self._waiting.insert(0, spare)
        return cube is not None
