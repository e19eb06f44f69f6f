"""A puzzle as a game: the secrets that are left, and the guesses that the rules allow."""

import random
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from functools import cached_property
from itertools import compress, product
from math import prod

from ..backends import Solutions
from ..counting.counter import ModelCounter
from ..counting.work import allowance
from ..model.lowering import Lowering
from ..model.model import Model
from ..puzzle import Code, Puzzle
from ..puzzle.scores import Score
from ..puzzle.values import whole
from ..runtime.budget import Budget
from ..runtime.errors import InputError
from ..runtime.kernel import WORK_PER_MS
from ..runtime.settings import Settings
from .lines import Lines
from .scorer import Scorer, reply_tallies
from .symmetry import Symmetry

# No list of codes has more symbols than this in all.
MOST_LISTED_SYMBOLS = 16_000_000
# Up to this many guesses, sifting them by each clue is the quickest way to list the secrets.
MOST_SIFTED = 70_000
# Where the rules might allow more guesses than this, they are counted before they are listed.
MOST_UNCOUNTED = 10_000
COUNTING_WORK = 100 * WORK_PER_MS


class Game:
    """A guess is any code that keeps the rules. It wins if it is the secret.

    The game is `free` if no rule links one position to another. If the feedback does not link them
    either, its `positions_apart` is true.
    """

    def __init__(self, puzzle: Puzzle, settings: Settings, budget: Budget) -> None:
        self.puzzle, self.settings, self.budget = puzzle, settings, budget
        # A quarter of the time limit, as work.
        self.long_step = allowance(budget.remaining() + budget.elapsed()) / 4
        self.lowering = Lowering(puzzle)
        self.model = model = self.lowering.model(budget)
        # Each auxiliary group has one row, which only gives it its value.
        self._ruled = model.rows > len(puzzle.low) + model.auxiliary
        self.free = not self._ruled and model.words is None
        self.positions_apart = self.free and not puzzle.scoring.tallies_present
        self._guesses: list[Code] | None = None

    @cached_property
    def rules(self) -> Model:
        """The Model without its clues."""
        return self.model.keeping(range(len(self.puzzle.low), self.model.rows))

    def allows(self, code: Code) -> bool:
        return not any(self.puzzle.broken_rules(code))

    def shown(self, code: Code) -> Code:
        """The guess as it is played. Under pairing it names each pair once, at its first member."""
        if not self.puzzle.pairing:
            return code
        blank = self.puzzle.spelling.blank
        return "".join([s if ord(s) > at else blank for at, s in enumerate(code)])

    def score(self, reply: int) -> Score:
        """The score that a `reply_number` stands for."""
        scoring = self.puzzle.scoring
        answered = self.puzzle.length // (2 if self.puzzle.pairing else 1)
        return scoring.score(reply_tallies(scoring, reply), answered)

    def scorer(self, codes: Sequence[Code]) -> Scorer:
        return Scorer(codes, self.puzzle.scoring, self.budget.check)

    def classes(self, guess: Code, secrets: Sequence[Code]) -> dict[int, list[int]]:
        """For each `reply_number`, the indices of the secrets that give it and are not won."""
        classes: dict[int, list[int]] = {}
        for index, reply in enumerate(self.scorer(secrets).score(self.shown(guess))):
            if secrets[index] != guess:
                classes.setdefault(reply, []).append(index)
        return classes

    def symmetry(self, guesses: Sequence[Code]) -> Symmetry:
        weights = self.puzzle.scoring.weights
        # Which member of a pair is named, and so earns the points, depends on their order.
        safe = None if weights and self.puzzle.pairing else weights or [1] * self.puzzle.length
        return Symmetry(guesses, len(self.puzzle.alphabet), safe, not self.positions_apart)

    def lines(self, secrets: Sequence[Code]) -> Lines:
        scoring = self.puzzle.scoring
        return Lines(secrets, scoring.tallies_matches, scoring.tallies_present)

    def most_replies(self, secrets: Sequence[Code]) -> int:
        """No guess gets more different replies than this from these secrets."""
        scoring, length = self.puzzle.scoring, self.puzzle.length
        if scoring.tallies_present:
            return (length + 1) * (length + 2) // 2 - 1 if scoring.tallies_matches else length + 1
        weights = scoring.weights or [1] * length
        return 1 + sum(compress(weights, [len(held) > 1 for held in self.held(secrets)]))

    def held(self, secrets: Sequence[Code]) -> list[set[str]]:
        """The symbols that the secrets have at each position."""
        joined, length = "".join(secrets), self.puzzle.length
        return [set(joined[at::length]) for at in range(length)]

    def secrets(self, most: float) -> list[Code] | None:
        """The secrets that fit, in order; None if there are more than `most`."""
        puzzle = self.puzzle
        self.budget.check()
        self.budget.report("listing the secrets")
        guesses = self.guesses(MOST_SIFTED if self.free else 0)
        if guesses is None:
            return self._solutions(self.model, most)
        secrets, clues = guesses, len(puzzle.clues)
        for clue in range(clues):
            if len(secrets) < clues or puzzle.surplus:
                secrets = list(filter(puzzle.fits, secrets))
                break
            ends = list(zip(puzzle.low[clue::clues], puzzle.high[clue::clues], strict=True))
            replies = self.scorer(secrets).score(puzzle.guess(clue))
            fitting = {
                reply
                for reply in set(replies)
                if all(map(_within, reply_tallies(puzzle.scoring, reply), ends))
            }
            secrets = list(compress(secrets, map(fitting.__contains__, replies)))
        return sorted(secrets) if len(secrets) <= most else None

    def guesses(self, most: int) -> list[Code] | None:
        """Every guess; None if listing them means more than `most`. A word list is always given."""
        if self._guesses is None:
            self._guesses = self._list_guesses(most)
        return self._guesses

    def useful_guesses(self, secrets: Sequence[Code], most: int) -> list[Code] | None:
        """The secrets, and then enough guesses that no other can do better; None past `most`."""
        if self.positions_apart:
            guesses = _product(self.useful_symbols(secrets), most)
        else:
            guesses = self.guesses(most)
        if guesses is None or len(guesses) > most:
            return None
        return list(dict.fromkeys([*secrets, *guesses]))

    def useful_symbols(self, secrets: Sequence[Code]) -> list[list[int]]:
        """With `positions_apart`, those that miss every secret are alike. One is kept, if any."""
        useful = []
        for position, names in enumerate(self.held(secrets)):
            held = set(map(ord, names))
            misses = [symbol for symbol in self.puzzle.allowed(position) if symbol not in held]
            useful.append(sorted(held.union(misses[: len(held) > 1])))
        return useful

    def some_guesses(self, secrets: Sequence[Code], extra: int, rng: random.Random) -> list[Code]:
        """The secrets, and then up to `extra` other guesses that are likely to tell them apart."""
        extra = min(extra, MOST_LISTED_SYMBOLS // 8 // self.puzzle.length)
        if self._guesses is not None:
            others = rng.sample(self._guesses, min(extra, len(self._guesses)))
        else:
            others = [self._variant(secrets, rng) for _ in range(extra)]
            others = others if self.free else list(filter(self.allows, others))
        return list(dict.fromkeys([*secrets, *others]))

    def trades(
        self, guess: Sequence[int], position: int, others: Iterable[int]
    ) -> Iterator[dict[int, int]]:
        """Changes that trade symbols between two positions, and so may keep the rules."""
        for other in others:
            if not self.puzzle.pairing:
                if guess[other] != guess[position]:
                    yield {position: guess[other], other: guess[position]}
            elif other not in (position, guess[position]):
                one, two = guess[position], guess[other]
                yield {position: two, two: position, other: one, one: other}

    def _variant(self, secrets: Sequence[Code], rng: random.Random) -> Code:
        self.budget.check()
        length = self.puzzle.length
        if self.free:
            parents = rng.choices(rng.choices(secrets, k=rng.randint(2, 5)), k=length)
            return "".join(map(str.__getitem__, parents, range(length)))
        guess = list(map(ord, rng.choice(secrets)))
        for _ in range(rng.randint(1, 3)):
            for trade in list(self.trades(guess, rng.randrange(length), [rng.randrange(length)])):
                for position, symbol in trade.items():
                    guess[position] = symbol
        return "".join(map(chr, guess))

    def _list_guesses(self, most: int) -> list[Code] | None:
        puzzle = self.puzzle
        if puzzle.candidates is not None:
            words = puzzle.candidate_codes
            return list(filter(self.allows, words) if self._ruled or puzzle.choices else words)
        choices = [puzzle.allowed(position) for position in range(puzzle.length)]
        if self.free:
            return _product(choices, most)
        if not most:
            return None
        if prod(map(len, choices)) > MOST_UNCOUNTED:
            counter = ModelCounter(self.settings, self.budget)
            counter.start(self.rules)
            if not counter.exact:
                counter.finish(COUNTING_WORK)
            if not counter.exact or counter.lower_bound > most:
                return None
        return self._solutions(self.rules, most)

    def _solutions(self, model: Model, most: float) -> list[Code] | None:
        most = int(min(most, MOST_LISTED_SYMBOLS // self.puzzle.length))
        with closing(Solutions(model, self.settings, self.budget, most + 1).stream()) as found:
            codes = list(map(self.lowering.grid.code, found))
        return sorted(codes) if len(codes) <= most else None


def checked_tries(tries: int | None) -> int | None:
    if tries is not None and (tries := whole(tries, "the tries")) < 1:
        raise InputError(f"the tries must be 1 or more, not {tries}")
    return tries


def _product(choices: Sequence[Sequence[int]], most: int) -> list[Code] | None:
    if prod(map(len, choices)) > min(most, MOST_LISTED_SYMBOLS // len(choices)):
        return None
    return list(map("".join, product(*[map(chr, choice) for choice in choices])))


def _within(tally: int, ends: tuple[int, int]) -> bool:
    return ends[0] <= tally <= ends[1]
