"""A strategy as a tree of guesses, what it is meant to minimise, and its replay."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import compress
from operator import eq
from typing import Any, NamedTuple

from ..puzzle import Code, Puzzle, Secret
from ..puzzle.scores import write_score
from ..puzzle.scoring import Scoring
from ..runtime.errors import InternalError
from .game import Game


@dataclass(eq=False)
class Node:
    """The guess to make when `secrets` are left, and what to do on each `reply_number`.

    None stands where the tries have run out.
    """

    guess: Code
    secrets: int
    can_win: bool
    branches: "dict[int, Node | None]"

    @cached_property
    def wins(self) -> list[int]:
        """How many secrets are won by the first guess, by the second, and so on."""
        wins, level = [], [self]
        while level:
            wins.append(sum([node.can_win for node in level]))
            level = [child for node in level for child in node.branches.values() if child]
        return wins


class Goal(NamedTuple):
    """Each guess costs `step`, and each secret that `tries` guesses do not win costs `loss`."""

    step: int
    loss: int
    tries: int

    def cost(self, tree: Node) -> int:
        wins = tree.wins[: self.tries]
        lost = tree.secrets - sum(wins)
        guesses = sum(number * won for number, won in enumerate(wins, 1)) + lost * self.tries
        return self.step * guesses + self.loss * lost


class Replay(NamedTuple):
    """`wins` counts secrets by the guess that wins them. `total` includes the lost games."""

    wins: dict[int, int]
    total: int
    worst_case: int


def spelled(game: Game, tree: Node, tries: int) -> dict[str, Any]:
    """The tree as users get it, with each reply written as in a puzzle file."""
    name = cache(lambda reply: write_score(game.score(reply)))

    def spell(node: Node, tries: int) -> dict[str, Any]:
        replies = {}
        for reply, child in sorted(node.branches.items()):
            replies[name(reply)] = spell(child, tries - 1) if child and tries > 1 else None
        return {
            "guess": game.puzzle.spell(game.shown(node.guess)),
            "secrets": node.secrets,
            "can_win": node.can_win,
            "replies": replies,
        }

    return spell(tree, tries)


def replay(puzzle: Puzzle, tree: dict[str, Any], secrets: Sequence[Secret], tries: int) -> Replay:
    """Play every secret through a spelled tree, with none of the search's tables or scoring."""
    scoring, symbols = puzzle.scoring, set(puzzle.alphabet)
    name = cache(lambda tallies, answered: write_score(scoring.score([*tallies], answered)))
    wins, total, number = Counter[int](), 0, 0
    level = [(tree, secrets)]
    while level:
        number += 1
        playing, level = level, []
        for node, left in playing:
            guess, total = node["guess"], total + len(left)
            answered = sum(map(symbols.__contains__, guess))
            classes: dict[str, list[Secret]] = {}
            for secret in left:
                matches = sum(map(eq, guess, secret))
                if matches == answered:
                    wins[number] += 1
                else:
                    reply = name(_tallies(scoring, guess, secret, matches), answered)
                    classes.setdefault(reply, []).append(secret)
            planned = {reply: child for reply, child in node["replies"].items() if child}
            if planned.keys() != (classes.keys() if number < tries else set()):
                raise InternalError(f"the strategy does not cover the replies to {guess!r}")
            level += [(child, classes[reply]) for reply, child in planned.items()]
    return Replay(dict(sorted(wins.items())), total, number)


def _tallies(scoring: Scoring, guess: Secret, secret: Secret, matches: int) -> tuple[int, ...]:
    if scoring.weights:
        return (sum(compress(scoring.weights, map(eq, guess, secret))),)
    if not scoring.tallies_present:
        return (matches,)
    unmatched = list(secret)
    for symbol in guess:
        if symbol in unmatched:
            unmatched.remove(symbol)
    present = len(secret) - len(unmatched)
    return (matches, present) if scoring.tallies_matches else (present,)
