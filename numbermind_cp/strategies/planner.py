"""Plan a whole game: exactly where every guess fits in a table, and roughly elsewhere."""

import random
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property, partial
from itertools import count
from math import inf
from typing import NamedTuple
from weakref import proxy

from ..puzzle import Code
from ..runtime.kernel import WORK_PER_MS
from .game import Game
from .optimiser import Optimiser
from .scorer import Scorer, never_stop
from .search import MOST_DEPTH, MOST_GUESSES, TooDeep, likely_cost, size_floor
from .table import MOST_BYTES, TooLarge
from .tree import Goal, Node

# Once the worst case is settled, this much work goes into the average.
POLISHING_WORK = 2000 * WORK_PER_MS
QUICK_WORK = 30 * WORK_PER_MS
# Up to this many secrets, a tie in the average goes to the lower worst case.
MOST_TIED = 200
# A rough plan splits the secrets greedily until no more than this many stay together.
MOST_TOGETHER = 1000
# For each pass of a rough plan: the guesses that it adds to a set's own, and its work for a secret.
PASSES = ((0, 0), (3000, WORK_PER_MS // 20), (30_000, WORK_PER_MS // 2))


class Rank(NamedTuple):
    """Lower is better. `aimed_worst_case` is 0 unless that is the objective."""

    lost: int
    aimed_worst_case: int
    guesses: int
    worst_case: int


class Planner:
    """`tree` is the best so far at any moment. `goal` counts guesses, and puts wins first."""

    def __init__(self, game: Game, secrets: Sequence[Code], tries: int | None, worst: bool) -> None:
        self._game, self._secrets, self._worst = game, secrets, worst
        self.goal = _fewest_guesses(len(secrets), tries or len(secrets))
        self._replies = game.most_replies(secrets)
        self._rng = random.Random(game.settings.seed)
        self.optimiser: Optimiser | None = None
        self.tree: Node | None = None

    def run(self) -> None:
        most = min(MOST_GUESSES, MOST_BYTES // (4 * len(self._secrets)))
        if not self.search(self._game.useful_guesses(self._secrets, most)):
            self.sketch(PASSES)
        elif self.optimiser and self.tree and len(self._secrets) <= MOST_TIED:
            self._break_tie(self.optimiser)

    def sketch(self, passes: Sequence[tuple[int, int]], *hints: Code) -> None:
        """Plan roughly, among the secrets, a sample of other guesses, and the hints."""
        self._game.budget.report("planning")
        self._hints = hints
        for extra, work in passes:
            self._offer(self._rough(self._secrets, self.goal.tries, extra, work))
            if self.optimal:
                break

    def search(self, guesses: Sequence[Code] | None, work: float = inf) -> bool:
        """Search among guesses that no other can beat. False if there is no room for that."""
        with suppress(TooLarge):
            if guesses:
                self._game.budget.report("tabulating replies")
                found = partial(Planner._offer, proxy(self))
                self.optimiser = Optimiser(self._game, self._secrets, guesses, found, work)
                self._optimise(self.optimiser, self.goal)
                return True
        return False

    def floor(self, goal: Goal) -> int:
        """A proved lower bound on the cost."""
        size, replies = len(self._secrets), self._replies
        # One reply is the highest score. Only the win gets it, unless the feedback overlooks order.
        scoring = self._game.puzzle.scoring
        inside = replies - (scoring.tallies_matches and 0 not in (scoring.weights or ()))
        floor: int = size_floor(goal.step, goal.loss, size, goal.tries, replies, inside)
        if self.optimiser:
            floor = max(floor, self.optimiser.floors.get(goal, 0))
        elif goal.tries > 2 and not self._may_split_at_once:
            floor = max(floor, 2 * size * goal.step)
        return floor

    def least_worst_case(self) -> int:
        floors = self.optimiser.floors if self.optimiser else {}
        refuted = max([goal.tries for goal, floor in floors.items() if floor >= goal.loss] or [0])
        least = next(tries for tries in count(refuted + 1) if not self.floor(_all_won(tries)))
        return min(least, self.goal.tries)

    @property
    def optimal(self) -> bool:
        if self.tree is None:
            return False
        if not self._worst:
            return self.goal.cost(self.tree) <= self.floor(self.goal)
        lost, *_, worst_case = self._rank(self.tree)
        fewest_lost = self.floor(self.goal) // self.goal.loss
        return lost <= fewest_lost and worst_case <= self.least_worst_case()

    @cached_property
    def _may_split_at_once(self) -> bool:
        """Unless one secret tells all the others apart, they take two guesses each on average."""
        game, secrets = self._game, self._secrets
        if len(secrets) > MOST_TOGETHER:
            return True
        scorer = Scorer(secrets, game.puzzle.scoring, never_stop)
        for at, secret in enumerate(secrets):
            replies = scorer.score(game.shown(secret))
            if len({*replies[:at], *replies[at + 1 :]}) == len(secrets) - 1:
                return True
        return False

    def _rank(self, tree: Node) -> Rank:
        lost, guesses = divmod(self.goal.cost(tree), self.goal.loss)
        worst_case = min(len(tree.wins), self.goal.tries)
        return Rank(lost, worst_case * self._worst, guesses, worst_case)

    def _offer(self, tree: Node | None) -> None:
        if tree and (self.tree is None or self._rank(tree) < self._rank(self.tree)):
            self.tree = tree
            lost, _, guesses, _ = self._rank(tree)
            lost_too = f" with {lost:,} lost" * bool(lost)
            self._game.budget.report(f"searching, best total so far {guesses:,}{lost_too}")

    def _optimise(self, optimiser: Optimiser, goal: Goal) -> None:
        if self._worst and (tries := _lower_worst_case(optimiser, goal)):
            optimiser.work_left = min(optimiser.work_left, POLISHING_WORK)
            goal = goal._replace(tries=tries)
        optimiser.minimise(goal)

    def _break_tie(self, optimiser: Optimiser) -> None:
        """Among the trees that cost the least, look briefly for a lower worst case."""
        optimiser.work_left = QUICK_WORK
        while self.tree and (tries := len(self.tree.wins) - 1):
            tree = self.tree
            optimiser.minimise(self.goal._replace(tries=tries), self.goal.cost(tree) + 1)
            if self.tree is tree:
                break

    def _rough(self, secrets: Sequence[Code], tries: int, extra: int, work: int) -> Node | None:
        if not tries:
            return None
        if self.goal.tries - tries > MOST_DEPTH // 3:
            raise TooDeep
        game, size = self._game, len(secrets)
        if 2 < size <= MOST_TOGETHER:
            guesses = game.useful_guesses(secrets, extra) if game.positions_apart else None
            guesses = guesses or game.some_guesses(secrets, min(extra, 300 * size), self._rng)
            guesses += set(self._hints).difference(guesses)
            with suppress(TooLarge):
                optimiser = Optimiser(game, secrets, guesses, lambda tree: None, work * size)
                self._optimise(optimiser, _fewest_guesses(size, tries))
                return optimiser.tree
        guess = self._likeliest(secrets, extra) if size > 2 and tries > 1 else secrets[0]
        branches = {}
        for reply, left in game.classes(guess, secrets).items():
            branches[reply] = self._rough([secrets[at] for at in left], tries - 1, extra, work)
        return Node(guess, size, guess in secrets, branches)

    def _likeliest(self, secrets: Sequence[Code], extra: int) -> Code:
        game, scorer = self._game, self._game.scorer(secrets)
        own = self._rng.sample(secrets, min(len(secrets), 100 + extra // 10))

        def cost(guess: Code) -> float:
            return sum(map(likely_cost, scorer.split(game.shown(guess)).values()))

        return min(game.some_guesses(own, extra // 10, self._rng), key=cost)


def _lower_worst_case(optimiser: Optimiser, goal: Goal) -> int | None:
    """The fewest tries that are found to win every game; None if the goal's tries do not."""
    # Refuting the small numbers is quick, and gives a lower bound in case time runs out.
    for tries in range(1, len(optimiser.start(goal).wins)):
        optimiser.raise_floor(_all_won(tries), 1, QUICK_WORK)
        if not optimiser.floors.get(_all_won(tries)):
            break
    enough, tries = None, goal.tries
    while tries:
        optimiser.minimise(_all_won(tries), below=1)
        tree = optimiser.start(goal)
        if _all_won(tries).cost(tree):
            break
        enough = len(tree.wins)
        tries = enough - 1
    return enough


def _fewest_guesses(secrets: int, tries: int) -> Goal:
    """No game lasts longer than it has secrets, and one loss outweighs all the guesses."""
    tries = min(tries, secrets)
    return Goal(1, secrets * min(tries, MOST_DEPTH) + 1, tries)


def _all_won(tries: int) -> Goal:
    return Goal(0, 1, tries)
