"""Choose the guess that leaves the fewest secrets at worst: try every one, or else climb."""

import random
from collections.abc import Iterable, Sequence
from functools import cached_property
from heapq import heappushpop
from math import inf, log, log10
from typing import TYPE_CHECKING, NamedTuple

from ..backends import first_solutions
from ..counting.component import Goal
from ..counting.counter import ModelCounter, count_replies
from ..model.model import Row
from ..model.reduction import Reduction
from ..puzzle import Code
from ..runtime.kernel import WORK_PER_MS
from ..strategies.game import MOST_SIFTED, Game
from ..strategies.scorer import Scorer, reply_number
from .climb import Judge, ListJudge, climb
from .guesses import Guesses

if TYPE_CHECKING:
    from .normal import NormalJudge

# A word list is searched in full for up to this many survivors; past it, a sample ranks the words.
MOST_SURVIVORS = 5000
FINALISTS = 100
# Secrets are listed to climb on up to the first number, or to try every guess up to the second.
FEW_SECRETS = 10_000
MOST_SECRETS = 100_000
MOST_GUESSES = 200_000
SPLITTING_WORK = 800 * WORK_PER_MS
CLIMBING_WORK = 180 * WORK_PER_MS
# So few guesses can each have their replies counted, within this work.
FEW_GUESSES = 100
TRYING_WORK = 1500 * WORK_PER_MS
COUNTING_WORK = 15_000 * WORK_PER_MS
# Up to e^this many secrets, their matches are far from normal, and a sample judges a guess better.
LOG_SAMPLED = 25
DRAWS = 3000
MOST_DRAWN_SYMBOLS = 4_000_000
SAMPLING_WORK = 300 * WORK_PER_MS
# Replies that would take more digits than this to write down are estimated.
MOST_DIGITS = 10_000_000


class Advice(NamedTuple):
    """`replies` maps each `reply_number` to the secrets left, by estimate unless `counted`."""

    guess: Code
    replies: dict[int, int]
    possible: bool
    counted: bool = True

    @property
    def worst_case(self) -> int:
        return max(self.replies.values())

    def rank(self) -> tuple[bool, int, bool]:
        """Lower is better."""
        return not self.counted, self.worst_case, not self.possible


class Advisor:
    """`advice` is the best so far at any moment. After `run`, None means that no secret fits.

    `least_worst_case` is the smallest that any guess has, once that is proved. `secrets` is None
    unless they were listed. An `effort` below 1 takes that share of the work, and leaves the
    replies of a large game to an estimate.
    """

    def __init__(self, game: Game, effort: float = 1, goal: Goal = "total") -> None:
        self._game, self._effort, self._goal = game, effort, goal
        self.advice: Advice | None = None
        self.least_worst_case: int | None = None
        self.secrets: list[Code] | None = None

    @cached_property
    def counter(self) -> ModelCounter:
        counter = ModelCounter(self._game.settings, self._game.budget, self._goal)
        counter.start(self._game.model)
        return counter

    def run(self) -> None:
        game = self._game
        if game.puzzle.candidates is not None or (game.free and game.guesses(MOST_SIFTED)):
            self._from_secrets(inf)
        elif (reduction := self.counter.reduction) and (
            self.counter.lower_bound or not self.counter.exact
        ):
            self._from_space(reduction)

    def judged(self, guess: Code) -> Advice:
        """The advice to make this guess, once the secrets are listed."""
        replies = self._scorer.split(self._game.shown(guess))
        return Advice(guess, replies, guess in self._fitting)

    def counted(self, guess: Code, work: float) -> Advice | None:
        """The same by counting, if that takes no more work. No replies means that none fits."""
        game, reduction = self._game, self.counter.reduction
        open_positions = sum(reduction.model.copies) if reduction else 0
        if open_positions**2 * log10(len(game.puzzle.alphabet)) > MOST_DIGITS:
            return None
        work = min(work, game.long_step)
        sums = count_replies(game.model, self._rows(guess), game.settings, game.budget, work)
        if sums is None:
            return None
        replies = {reply_number(game.puzzle.scoring, key): count for key, count in sums.items()}
        return Advice(guess, replies, game.puzzle.fits(guess))

    def estimated(self, guess: Code) -> Advice:
        log_count = self.counter.log_estimate()
        replies = self._normal.replies(self._rows(guess), log_count, self._parity(guess))
        return Advice(guess, replies, self._game.puzzle.fits(guess), counted=False)

    def _offer(self, advice: Advice) -> None:
        if self.advice is None or advice.rank() < self.advice.rank():
            self.advice = advice

    def _settle(self) -> None:
        self.least_worst_case = self.advice and self.advice.worst_case

    def _from_space(self, reduction: Reduction) -> None:
        game, counter = self._game, self.counter
        guesses = self._few_guesses(reduction)
        most = int(FEW_SECRETS * self._effort)
        if counter.exact and counter.lower_bound > most and guesses:
            if self._count_every(guesses):
                return
        if (
            game.positions_apart
            and counter.exact
            and counter.lower_bound <= self._work(MOST_SECRETS)
        ):
            if Guesses(game, reduction).size <= self._affordable(counter.lower_bound):
                most = max(most, counter.lower_bound)
        if counter.lower_bound <= most and counter.log_estimate() <= log(2 * most + 1):
            if self._from_secrets(most):
                return
        self._from_estimate(reduction)
        if self.advice and self.advice.counted and sum(self.advice.replies.values()) <= most:
            self._from_secrets(most)

    def _few_guesses(self, reduction: Reduction) -> Sequence[Code]:
        """Guesses that stand for all the others, if there are few."""
        game, puzzle = self._game, self._game.puzzle
        if game.positions_apart:
            guesses = Guesses(game, reduction)
            return list(guesses) if guesses.size <= FEW_GUESSES * self._effort + 1 else []
        special = puzzle.clues, puzzle.choices, puzzle.uses, puzzle.constraints, puzzle.points
        if puzzle.no_repeats and not any(special):
            return ["".join(map(chr, range(puzzle.length)))]
        return []

    def _count_every(self, guesses: Sequence[Code]) -> bool:
        work = (TRYING_WORK / len(guesses) if guesses[1:] else COUNTING_WORK) * self._effort
        for guess in guesses:
            if not (advice := self.counted(guess, work)):
                return False
            self._offer(advice)
        self._settle()
        return True

    def _from_secrets(self, most: float) -> bool:
        """Advise from the list of secrets; False if there are more than `most`."""
        game = self._game
        self.secrets = secrets = game.secrets(most)
        if not secrets:
            return secrets is not None
        self._scorer: Scorer = game.scorer(secrets)
        self._fitting = set(secrets)
        # No guess can do better than an even split.
        least = -(-len(secrets) // game.most_replies(secrets))
        affordable = self._affordable(len(secrets))
        listed = game.puzzle.candidates is not None
        if listed and len(secrets) <= MOST_SURVIVORS * self._effort:
            affordable = max(affordable, len(game.guesses(0) or ()) * int(self._effort))
        self._offer(self.judged(secrets[0]))
        guesses, size = self._every_guess(secrets, affordable)
        if size > FEW_GUESSES:
            stride = 1 if len(secrets) <= affordable else 1 + 4 * len(secrets) // affordable
            if self._try(secrets[::stride], least) and stride == 1:
                self._settle()
                return True
        if size <= affordable:
            self._try(guesses, least if size > FEW_GUESSES else 0, size)
            self._settle()
        elif listed:
            self._try(self._finalists(secrets), least)
        elif self._try(climb(game, ListJudge(game, secrets), self._work(CLIMBING_WORK)), least):
            if len(secrets) <= affordable:
                self._settle()
        return True

    def _every_guess(self, secrets: list[Code], most: int) -> tuple[Iterable[Code], float]:
        """Guesses that stand for all the others, and how many they are."""
        game = self._game
        if game.positions_apart:
            assert self.counter.reduction
            merged = Guesses(game, self.counter.reduction, secrets)
            return merged, merged.size
        if game.puzzle.candidates is not None:
            others = [word for word in game.guesses(0) or () if word not in self._fitting]
            return [*secrets, *others], len(secrets) + len(others)
        guesses = game.useful_guesses(secrets, max(most, MOST_SIFTED))
        if guesses is None:
            return (), inf
        kept = game.symmetry(guesses).representatives(range(len(secrets)))
        return map(guesses.__getitem__, kept), len(kept)

    def _finalists(self, secrets: list[Code]) -> list[Code]:
        game, rng = self._game, random.Random(self._game.settings.seed)
        game.budget.report("ranking words on a sample")
        sample = rng.sample(secrets, min(len(secrets), int(MOST_SURVIVORS * self._effort)))
        words, scorer = game.guesses(0) or [], game.scorer(sample)
        tried = rng.sample(words, min(len(words), self._affordable(len(sample))))
        # A heap of the best so far, with the worst of them on top.
        best = [(-len(sample) - 1, tried[0])] * FINALISTS
        for word in tried:
            heappushpop(best, (-scorer.worst_case(game.shown(word), -best[0][0]), word))
        return [word for _, word in sorted(best, reverse=True)]

    def _try(self, guesses: Iterable[Code], least: int, size: float | None = None) -> bool:
        """Offer each guess. True as soon as the advice has the `least` worst case."""
        assert self.advice
        shown, worst_case = self._game.shown, self._scorer.worst_case
        worst, possible = self.advice.worst_case, self.advice.possible
        for number, guess in enumerate(guesses):
            found = worst_case(shown(guess), worst)
            if found < worst or (found == worst and not possible and guess in self._fitting):
                self.advice = self.judged(guess)
                worst, possible = found, self.advice.possible
            if worst == least:
                return True
            if number % 4096 == 0:
                self._game.budget.report("trying guesses", number / size if size else None)
        return False

    def _from_estimate(self, reduction: Reduction) -> None:
        from ..counting.sampling import draw_secrets

        game = self._game
        game.budget.report("looking for a guess")
        if not self._allowed:
            return
        judge: Judge = self._normal
        if self.counter.log_estimate() <= LOG_SAMPLED or game.puzzle.scoring.tallies_present:
            draws, seed = min(DRAWS, MOST_DRAWN_SYMBOLS // game.puzzle.length), game.settings.seed
            work = self._work(SAMPLING_WORK)
            if sample := draw_secrets(
                reduction, game.lowering.grid, draws, work, seed, game.budget
            ):
                judge = ListJudge(game, sample)
        # The normal curve has few local optima, so there is little to gain from starting again.
        work = self._work(CLIMBING_WORK // (16 if judge is self._normal else 1))
        for guess in climb(game, judge, work):
            if not (self.advice and self.advice.counted):
                self.advice = self.estimated(guess)
        counted = self.counted(guess, COUNTING_WORK) if self._effort >= 1 else None
        if counted and counted.replies:
            self._offer(counted)
        elif counted or not (
            self.counter.lower_bound or first_solutions(game.model, 1, game.settings, game.budget)
        ):
            self.advice = None

    @cached_property
    def _allowed(self) -> Code | None:
        """Any guess that keeps the rules."""
        game = self._game
        if game.free:
            return "".join([chr(game.puzzle.allowed(at)[0]) for at in range(game.puzzle.length)])
        found = first_solutions(game.rules, 1, game.settings, game.budget)
        return game.lowering.grid.code(found[0]) if found else None

    @cached_property
    def _normal(self) -> "NormalJudge":
        from .normal import NormalJudge

        assert self.counter.reduction and self._allowed
        return NormalJudge(self._game, self.counter.reduction, self._allowed)

    def _rows(self, guess: Code) -> list[Row]:
        """A row for each count of the reply."""
        game, scoring = self._game, self._game.puzzle.scoring
        shown, rows = game.shown(guess), []
        if scoring.tallies_matches:
            rows.append(game.lowering.match_row(enumerate(map(ord, shown)), 0, 0))
        if scoring.tallies_present:
            rows.append(game.lowering.present_row(shown, 0, 0))
        return rows

    def _parity(self, guess: Code) -> range | None:
        """With two symbols, a clue without blanks decides whether the matches are odd or even."""
        puzzle = self._game.puzzle
        if len(puzzle.alphabet) != 2 or puzzle.scoring.weights or puzzle.scoring.tallies_present:
            return None
        for clue, code in enumerate(map(puzzle.guess, range(len(puzzle.clues)))):
            whole = puzzle.spelling.blank not in code and clue not in puzzle.surplus
            if whole and puzzle.low[clue] == puzzle.high[clue]:
                differences = sum(map(str.__ne__, code, guess))
                return range((puzzle.low[clue] + differences) % 2, puzzle.length + 1, 2)
        return None

    def _work(self, full: int) -> float:
        return full * self._effort

    def _affordable(self, secrets: int) -> int:
        """How many guesses can be tried on this many secrets."""
        length = self._game.puzzle.length
        each = WORK_PER_MS // 1000 + 100 * length + secrets * (2 + min(length, 16) // 8)
        return max(1, int(min(MOST_GUESSES * self._effort, self._work(SPLITTING_WORK) / each)))
