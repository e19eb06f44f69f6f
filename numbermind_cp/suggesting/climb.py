"""Find a good guess by small changes, where there are too many guesses to try them all."""

import random
from collections.abc import Iterator, Sequence
from math import inf
from typing import Protocol

from ..puzzle import Code
from ..runtime.kernel import WORK_PER_MS
from ..strategies.game import Game

# The symbol that each of some positions is to take.
Move = dict[int, int]

MOST_SWEEPS = 20
# Under linking rules, a position may trade with so many others in one step.
MOST_TRADES = 24
# The work that may go into finishing a sweep.
OVERTIME = 500 * WORK_PER_MS
# Python's share of weighing one move.
MOVE_WORK = WORK_PER_MS // 250


class Judge(Protocol):
    """`symbols` has those worth trying at each position. A lower cost is better."""

    symbols: list[list[int]]
    work: int

    def start(self, rng: random.Random) -> list[int]:
        """Take up a new guess that keeps the rules."""

    def costs(self, guess: list[int], moves: Sequence[Move]) -> Sequence[float]: ...

    def make(self, guess: list[int], move: Move) -> None:
        """Hear of a move, just before it changes the guess."""


class ListJudge:
    """The cost is the worst case over a list of secrets, and then how uneven the rest is."""

    def __init__(self, game: Game, secrets: Sequence[Code]) -> None:
        self._game, self._secrets, self._scorer = game, secrets, game.scorer(secrets)
        every = map(game.puzzle.allowed, range(game.puzzle.length))
        self.symbols = game.useful_symbols(secrets) if game.positions_apart else [*map(list, every)]
        self.work = 0

    def start(self, rng: random.Random) -> list[int]:
        return list(map(ord, rng.choice(self._secrets)))

    def costs(self, guess: list[int], moves: Sequence[Move]) -> list[float]:
        code, before, costs = "".join(map(chr, guess)), self._scorer.work, []
        for move in moves:
            sizes = self._scorer.split(self._game.shown(moved(code, move))).values()
            costs.append(
                max(sizes) + sum([size * size for size in sizes]) / len(self._secrets) ** 2
            )
        self.work += self._scorer.work - before + MOVE_WORK * len(moves) + 50 * len(guess)
        return costs

    def make(self, guess: list[int], move: Move) -> None:
        pass


def moved(code: Code, move: Move) -> Code:
    for position, symbol in move.items():
        code = code[:position] + chr(symbol) + code[position + 1 :]
    return code


def climb(game: Game, judge: Judge, work: float) -> Iterator[Code]:
    """Climb from random starts for about this much work, and yield each new best guess."""
    rng, least = random.Random(game.settings.seed), inf
    positions = [at for at, symbols in enumerate(judge.symbols) if len(symbols) > 1]
    while True:
        guess = judge.start(rng)
        for _ in range(MOST_SWEEPS):
            changed = False
            for position in rng.sample(positions, len(positions)):
                game.budget.check()
                if judge.work < work + OVERTIME:
                    others = rng.sample(
                        positions, min(len(positions), MOST_TRADES * (not game.free))
                    )
                    changed |= _improve(game, judge, guess, position, others)
            if not changed or judge.work >= work:
                break
        if (cost := judge.costs(guess, [{}])[0]) < least:
            least = cost
            yield "".join(map(chr, guess))
        if judge.work >= work or not positions:
            return


def _improve(game: Game, judge: Judge, guess: list[int], position: int, others: list[int]) -> bool:
    """Make the best move at a position that keeps the rules, if any is a gain."""
    moves = [{position: symbol} for symbol in judge.symbols[position] if symbol != guess[position]]
    moves += game.trades(guess, position, others)
    now, *costs = judge.costs(guess, [{}, *moves])
    code = "" if game.free else "".join(map(chr, guess))
    for index in sorted(range(len(moves)), key=costs.__getitem__):
        if costs[index] > now - 1e-9:
            break
        if game.free or game.allows(moved(code, moves[index])):
            judge.make(guess, moves[index])
            for at, symbol in moves[index].items():
                guess[at] = symbol
            return True
        judge.work += MOVE_WORK + 100 * len(guess)
    return False
