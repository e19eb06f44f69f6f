"""Improve a strategy and its lower bound in turn, where the table of replies fits in memory."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from math import inf
from threading import Thread
from weakref import proxy

from ..counting.work import work_in
from ..puzzle import Code
from ..runtime.errors import OutOfTime
from ..runtime.interrupts import ctrl_c_deferred
from ..runtime.kernel import WORK_PER_MS
from .game import Game
from .search import INFINITE, MOST_GUESSES, Search, TooDeep, new_memo
from .table import TooLarge, tabulate
from .tree import Goal, Node

# The work of the first attempt at a proof. Each later one has GROWTH times as much.
FIRST_WORK = 1000 * WORK_PER_MS
GROWTH = 5
MOST_MEMO_ENTRIES = 1 << 24
MEMO_ENTRY_WORK = 500
# Each thread has narrowed tables of its own, and a small game is over before they are made.
MOST_THREADS = 8
THREADED_CELLS = 1_000_000


class _Stopped(Exception):
    """An attempt has had its work, or another thread has finished it."""


class Optimiser:
    """`guesses` must start with the `secrets`. The `floors` hold for these guesses only.

    `found` is called with each better tree. The optimiser does no more than `work` in all, apart
    from what its first tree takes. It then keeps to one thread, so that its result is repeatable.
    """

    def __init__(
        self,
        game: Game,
        secrets: Sequence[Code],
        guesses: Sequence[Code],
        found: Callable[[Node], None],
        work: float = inf,
    ) -> None:
        self._game, self._guesses, self._found, self.work_left = game, guesses, found, work
        self._secrets = range(len(secrets))
        self._replies = tabulate(secrets, game.scorer(list(map(game.shown, guesses))))
        cells = len(secrets) * len(guesses)
        entries = min(MOST_MEMO_ENTRIES, cells // 4, work / MEMO_ENTRY_WORK)
        self._memo = new_memo(len(secrets), int(max(entries, 4 * len(secrets))))
        self._searches = [self._new_search()]
        threaded = cells >= THREADED_CELLS and work == inf
        self._threads = min(MOST_THREADS, game.settings.threads()) if threaded else 1
        self._deadline: float = inf
        self.tree: Node | None = None
        self.floors: dict[Goal, int] = {}

    def start(self, goal: Goal) -> Node:
        """The tree so far. The first takes the likeliest guess on each set."""
        if self.tree is None:
            self._take(goal, 1, INFINITE, inf)
        assert self.tree
        return self.tree

    def minimise(self, goal: Goal, below: int = INFINITE) -> None:
        """Seek the cheapest tree that costs less than `below`, until that is settled."""

        def beta() -> int:
            return min(below, goal.cost(self.start(goal)))

        def gap() -> int:
            return max(0, beta() - self.floors.get(goal, 0))

        work, breadth = FIRST_WORK, 3
        if gap() > 1:
            self.raise_floor(goal, 1, work)
        while gap() and self.work_left > 0:
            share = min(work, work_in(self._game.budget.remaining()) / 4)
            if self.raise_floor(goal, beta(), share):
                break
            if self._take(goal, breadth, beta(), share / 2) is not None:
                breadth = min(2 * breadth, MOST_GUESSES - 1)
            # A bound part of the way up is far cheaper than the proof, and helps towards it.
            until = self._searches[0].work + share / 4
            while gap() and (left := until - self._searches[0].work) > 0:
                if not self.raise_floor(goal, beta() - gap() * 3 // 4, left):
                    break
            work *= GROWTH

    def raise_floor(self, goal: Goal, beta: int, work: float) -> bool:
        """Prove that no tree costs less than `beta`, or find the best. False if out of work."""
        cost = self._take(goal, MOST_GUESSES, beta, work)
        if cost is not None:
            self.floors[goal] = max(cost, self.floors.get(goal, 0))
        return cost is not None

    def reaches(self, guess: Code, goal: Goal, cost: int) -> bool:
        """Whether this first guess is shown to cost no more, within the work that is left."""
        secrets = self._guesses[: len(self._secrets)]
        spare, rest = cost - goal.step * len(secrets), goal._replace(tries=goal.tries - 1)
        for members in self._game.classes(guess, secrets).values():
            taken = self._cost(members, rest, MOST_GUESSES, spare + 1, inf)
            if taken is None or (spare := spare - taken) < 0:
                return False
        return True

    def _take(self, goal: Goal, breadth: int, beta: int, work: float) -> int | None:
        """Search, and keep the tree if it costs less than `beta`."""
        cost = self._cost(self._secrets, goal, breadth, beta, work)
        if cost is not None and cost < beta:
            tree = self._subtree(self._secrets, goal.tries)
            if tree and (self.tree is None or goal.cost(tree) < goal.cost(self.tree)):
                self.tree = tree
                self._found(tree)
        return cost

    def _cost(
        self, secrets: Sequence[int], goal: Goal, breadth: int, beta: int, work: float
    ) -> int | None:
        """All threads search the same set, and share the work out through the memo."""
        costs: list[int] = []

        def search_with(search: Search) -> None:
            search.aim(goal.step, goal.loss, breadth)
            with suppress(_Stopped):
                costs.append(search.cost(secrets, goal.tries, beta))
                self._deadline = -inf

        def assist(search: Search) -> None:
            with suppress(OutOfTime, TooDeep, TooLarge):
                search_with(search)

        # One guess a set, or a bound from sizes alone, leaves nothing to share.
        wanted = self._threads if breadth > 1 and beta > goal.step else 1
        self._searches += [self._new_search() for _ in range(len(self._searches), wanted)]
        own, *others = self._searches[:wanted]
        threads = [Thread(target=assist, args=[search], daemon=True) for search in others]
        before = own.work
        self._deadline = before + (work if self.tree is None else min(work, self.work_left))
        try:
            with ctrl_c_deferred():
                for thread in threads:
                    thread.start()
            search_with(own)
        finally:
            self._deadline = -inf
            with ctrl_c_deferred():
                for thread in threads:
                    thread.join()
            self._deadline = inf
            self.work_left -= own.work - before
        return costs[0] if costs else None

    def _subtree(self, secrets: Sequence[int], tries: int) -> Node | None:
        if not tries:
            return None
        if len(secrets) == 1:
            return Node(self._guesses[secrets[0]], 1, True, {})
        guess, classes = self._searches[0].best_guess(secrets, tries)
        branches = {}
        for kind, left in classes.items():
            branches[self._replies.numbers[kind]] = self._subtree(left, tries - 1)
        return Node(self._guesses[guess], len(secrets), guess in secrets, branches)

    def _new_search(self) -> Search:
        game, secrets = self._game, self._guesses[: len(self._secrets)]
        helpers = game.symmetry(self._guesses), game.lines(secrets)
        # A cycle of references would keep the tables alive until the next garbage collection.
        return Search(self._replies, *helpers, self._memo, partial(Optimiser._poll, proxy(self)))

    def _poll(self) -> None:
        self._game.budget.check()
        if self._searches[0].work >= self._deadline:
            raise _Stopped
