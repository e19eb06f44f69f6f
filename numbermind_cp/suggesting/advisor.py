"""Choose the next guess: try every one where that is affordable, and climb elsewhere."""

import random
from collections.abc import Iterable, Sequence
from contextlib import closing, suppress
from math import exp, log, log10
from typing import NamedTuple

from ..backends import Solutions, first_solutions
from ..counting.counter import ModelCounter, count_replies
from ..counting.work import allowance, work_in
from ..model.grid import Grid
from ..model.model import Model, Row
from ..model.reduction import Reduction
from ..runtime.budget import Budget
from ..runtime.errors import OutOfTime
from ..runtime.settings import Settings
from .guesses import Guesses
from .replies import Splitter

# A word list is searched in full for up to this many survivors; past it, a sample ranks the words.
MOST_SURVIVORS = 5000
FINALISTS = 100
# Secrets are listed to climb on up to the first number, or to try every guess up to the second.
FEW_SECRETS = 10_000
MOST_SECRETS = 100_000
MOST_LISTED_SYMBOLS = 4_000_000
MOST_GUESSES = 200_000
# Work is in matches looked at, or in array elements.
SPLITTING_WORK = 600_000_000
CLIMBING_WORK = 120_000_000
# So few guesses can each have their replies counted, within these seconds.
FEW_GUESSES = 100
TRYING_SECONDS = 1.5
# Up to e^this many secrets, their matches are far from normal, and a sample judges a guess better.
LOG_SAMPLED = 25
DRAWS = 3000
SAMPLING_SECONDS = 0.3
COUNTING_SHARE = 0.25
# Replies that would take more digits than this to write down are estimated.
MOST_DIGITS = 10_000_000


class Advice(NamedTuple):
    """`replies` maps matches to the secrets left, by estimate unless `counted`."""

    guess: str
    replies: dict[int, int]
    counted: bool = True

    def rank(self) -> tuple[bool, int, bool]:
        """Lower is better. Only a guess that could be the secret can match everywhere."""
        return not self.counted, max(self.replies.values()), len(self.guess) not in self.replies


class Advisor:
    """`advice` is the best so far at any moment. After `run`, None means that no secret fits."""

    def __init__(self, distinct: bool, settings: Settings, budget: Budget) -> None:
        self._distinct = distinct
        self._settings = settings
        self._budget = budget
        self.advice: Advice | None = None
        self.optimal = False

    def run(self, model: Model, grid: Grid) -> None:
        self._grid = grid
        self._model, self._symbols = model, len(model.group(0))
        census = ModelCounter(self._settings, self._budget)
        census.start(model)
        if census.words:
            self._from_words(census.words)
        elif census.reduction and (census.lower_bound or not census.exact):
            self._from_space(census, census.reduction)

    def _offer(self, advice: Advice) -> None:
        if self.advice is None or advice.rank() < self.advice.rank():
            self.advice = advice

    def _from_words(self, survivors: Sequence[str]) -> None:
        words = self._model.words or ()
        if self._distinct:
            words = [word for word in words if len(set(word)) == len(word)]
        splitter = Splitter(survivors, self._symbols, self._budget.check)
        self._try(splitter, survivors[:1], 1)
        if len(survivors) <= MOST_SURVIVORS:
            fitting, least = set(survivors), _least_worst_case(survivors)
            others = (word for word in words if word not in fitting)
            self._try(splitter, survivors, len(survivors), least)
            self._try(splitter, others, len(words) - len(survivors), least)
            self.optimal = True
            return
        self._budget.report("ranking words on a sample")
        rng = random.Random(self._settings.seed)
        sample = Splitter(rng.sample(survivors, MOST_SURVIVORS), self._symbols, self._budget.check)
        tried = rng.sample(words, min(len(words), self._affordable(MOST_SURVIVORS)))
        self._try(splitter, sorted(tried, key=sample.worst_case)[:FINALISTS], FINALISTS)

    def _from_space(self, census: ModelCounter, reduction: Reduction) -> None:
        self._open_positions = sum(reduction.model.copies)
        guesses = Guesses(reduction, self._distinct)
        most = min(FEW_SECRETS, MOST_LISTED_SYMBOLS // self._model.groups)
        if census.exact and census.lower_bound > most and guesses.size <= FEW_GUESSES:
            self._count_every(guesses)
            if self.optimal:
                return
        if census.exact and census.lower_bound <= MOST_SECRETS:
            most = MOST_SECRETS if guesses.size <= self._affordable(census.lower_bound) else most
        estimates = [race.estimate.log_count for race in census.unfinished()]
        promising = census.lower_bound <= most and sum(estimates) <= log(2 * most)
        if promising and self._from_secrets(reduction, most):
            return
        self._from_estimate(reduction)
        self.optimal = guesses.size == 1
        if self.advice and self.advice.counted and sum(self.advice.replies.values()) <= most:
            self._from_secrets(reduction, most)

    def _from_secrets(self, reduction: Reduction, most: int) -> bool:
        """Advise from the list of secrets; False if there are more than `most`."""
        secrets = self._listed(most + 1)
        if not secrets or len(secrets) > most:
            return not secrets
        splitter = Splitter(secrets, self._symbols, self._budget.check)
        least, affordable = _least_worst_case(secrets), self._affordable(len(secrets))
        guesses = Guesses(reduction, self._distinct, secrets)
        if guesses.size > FEW_GUESSES:
            tried = secrets[
                :: 1 if len(secrets) <= affordable else 1 + 4 * len(secrets) // affordable
            ]
            self.optimal = self._try(splitter, tried, len(tried), least)
        if not self.optimal and guesses.size <= affordable:
            self._try(splitter, guesses, guesses.size)
            self.optimal = True
        elif not self.optimal:
            from .climb import ListJudge, climb

            judge, seed = ListJudge(secrets, self._symbols), self._settings.seed
            climbed = climb(judge, self._distinct, seed, CLIMBING_WORK, self._budget)
            self.optimal = self._try(splitter, climbed, 0, least) and len(secrets) <= affordable
        return True

    def _from_estimate(self, reduction: Reduction) -> None:
        from ..counting.sampling import draw_secrets
        from .climb import Judge, ListJudge, VarianceJudge, climb

        self._budget.report("looking for a guess")
        judge = VarianceJudge(reduction, self._budget)
        work, seed = CLIMBING_WORK // 8, self._settings.seed
        guide: Judge = judge
        if judge.estimate.log_count <= LOG_SAMPLED:
            draws = min(DRAWS, MOST_LISTED_SYMBOLS // self._model.groups)
            sampling = work_in(SAMPLING_SECONDS)
            if sample := draw_secrets(reduction, self._grid, draws, sampling, seed, self._budget):
                guide, work = ListJudge(sample, self._symbols), 3 * work
        for guess in climb(guide, self._distinct, seed, work, self._budget):
            mean, variance = judge.moments(guess)
            replies = _bell(judge.estimate.log_count, mean, variance, self._possible_replies(guess))
            if not (self.advice and self.advice.counted):
                self.advice = Advice(guess, replies, counted=False)
        counted = self._counted_replies(guess, self._budget)
        if counted:
            self._offer(Advice(guess, counted))
        elif counted == {} or not first_solutions(self._model, 1, self._settings, self._budget):
            self.advice = None

    def _count_every(self, guesses: Guesses) -> None:
        budget = self._budget.within(TRYING_SECONDS) if guesses.size > 1 else self._budget
        with suppress(OutOfTime):
            for guess in guesses:
                if not (replies := self._counted_replies(guess, budget)):
                    return
                self._offer(Advice(guess, replies))
            self.optimal = True

    def _counted_replies(self, guess: str, budget: Budget) -> dict[int, int] | None:
        if self._open_positions**2 * log10(self._symbols) > MOST_DIGITS:
            return None
        rows = [Row(self._model.word_cells(guess), 0, 0)]
        work = COUNTING_SHARE * allowance(budget.remaining())
        replies = count_replies(self._model, rows, self._settings, budget, work)
        return None if replies is None else {reply: n for (reply,), n in replies.items()}

    def _possible_replies(self, guess: str) -> range:
        """With two symbols, a clue without blanks decides whether the reply is odd or even."""
        model, cells = self._model, set(self._model.word_cells(guess))
        for row in map(model.row, range(model.rows if self._symbols == 2 else 0)):
            if len(row.cells) == model.groups:
                differences = model.groups - len(cells.intersection(row.cells))
                return range((row.high + differences) % 2, model.groups + 1, 2)
        return range(model.groups + 1)

    def _listed(self, most: int) -> list[str]:
        self._budget.report("listing the secrets")
        codes = [chr(cell % self._symbols) for cell in range(self._model.cells)].__getitem__
        with closing(Solutions(self._model, self._settings, self._budget, most).stream()) as found:
            return sorted(["".join(map(codes, assignment)) for assignment in found])

    def _affordable(self, secrets: int) -> int:
        """How many guesses can be tried on this many secrets."""
        length = self._model.groups
        each = 100 * length + secrets * (1 + length // min(self._symbols, 4))
        return max(1, min(MOST_GUESSES, SPLITTING_WORK // each))

    def _try(self, splitter: Splitter, guesses: Iterable[str], size: int, least: int = 0) -> bool:
        """Offer each guess. True as soon as the advice has the `least` worst case."""
        worst = self.advice.rank()[1] if self.advice and self.advice.counted else None
        for number, guess in enumerate(guesses):
            if worst is None or splitter.worst_case(guess) <= worst:
                self._offer(Advice(guess, splitter.replies(guess)))
                worst = self.advice.rank()[1] if self.advice else None
            if worst == least:
                return True
            if number % 1000 == 0:
                self._budget.report("trying guesses", number / size if size else None)
        return False


def _least_worst_case(secrets: Sequence[str]) -> int:
    """No guess has more replies than one above the number of positions that vary."""
    joined, length = "".join(secrets), len(secrets[0])
    varying = sum(bool(joined[at::length].strip(joined[at])) for at in range(length))
    return -(-len(secrets) // (varying + 1))


def _bell(log_count: float, mean: float, variance: float, replies: range) -> dict[int, int]:
    """Share an estimated count out along a normal curve, to two digits."""
    heights = {reply: exp(-((reply - mean) ** 2) / (2 * variance)) for reply in replies}
    top, total = max(heights.values()), sum(heights.values())
    zeros = max(0, int(log_count / log(10)) - 8)
    unit, leading = 10**zeros, exp(log_count - zeros * log(10))
    return {
        reply: max(1, int(float(f"{leading * height / total:.2g}"))) * unit
        for reply, height in heights.items()
        if height > top / 1000
    }
