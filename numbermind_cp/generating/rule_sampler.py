"""Draw secrets and guesses that keep a puzzle's rules, under any kind of feedback."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from math import prod
from random import Random

from ..backends import first_solutions
from ..model.lowering import Lowering
from ..model.model import Row, blocking_row
from ..puzzle import Code, Puzzle
from ..puzzle.scores import Counts, Range
from ..puzzle.scoring import TWO_COUNTS
from ..runtime.budget import Budget
from ..runtime.errors import InputError
from ..runtime.settings import Settings
from .guess_sampler import Dealt, checked_range

# Random arrangements that are tried before a solver is asked for one.
QUICK_TRIES = 60
# So many guesses in a row that may not be given mean that there is no other kind.
MOST_REJECTED = 20
# Guesses that are scored to estimate how common each score is.
PILOT = 400


class Arrangements:
    """The words that keep the rules."""

    def __init__(self, rules: Puzzle, settings: Settings, budget: Budget, rng: Random) -> None:
        self.lowering = Lowering(rules)
        self._rules = rules
        self._settings = settings
        self._budget = budget
        self._rng = rng
        self._model = self.lowering.model(budget)
        if len(first_solutions(self._model, 2, settings, budget)) < 2:
            raise InputError("these rules leave fewer than two secrets, so there is no puzzle")
        self._words = [code for code in rules.candidate_codes if self.keeps_rules(code)]

    def count_at_most(self) -> int:
        rules = self._rules
        return len(self._words) or prod(len(rules.allowed(at)) for at in range(rules.length))

    def keeps_rules(self, code: Code) -> bool:
        self._budget.check()
        return not any(self._rules.broken_rules(code))

    def secret(self) -> Code:
        words = self._words
        if self._rules.feedback == "present":
            # No clue can tell two anagrams apart.
            anagrams = Counter("".join(sorted(word)) for word in words)
            words = [word for word in words if anagrams["".join(sorted(word))] == 1]
        if words:
            return self._rng.choice(words)
        for _ in range(QUICK_TRIES):
            if self.keeps_rules(word := self.propose()):
                return word
        solved = self.solve_for(())
        assert solved is not None
        return solved

    def propose(self) -> Code:
        """A random word that keeps the main rule. It may break others."""
        rules, rng = self._rules, self._rng
        if self._words:
            return rng.choice(self._words)
        word = [rng.choice(rules.allowed(at)) for at in range(rules.length)]
        if rules.pairing:
            people = list(map(ord, rules.encode(rules.positions or ())))
            order = rng.sample(range(rules.length), rules.length)
            for one, other in zip(order[::2], order[1::2], strict=False):
                word[one], word[other] = people[other], people[one]
        elif rules.distinct or rules.uses:
            covered = [at for at in range(rules.length) if at not in rules.distinct_except]
            for at, symbol in zip(covered, self._bag(len(covered)), strict=False):
                word[at] = symbol
        return "".join(map(chr, word))

    def propose_near(self, code: Code, fewest: int, most: int) -> Code:
        """This word, with some number of its positions drawn again."""
        rules, rng, word = self._rules, self._rng, list(code)
        places = rng.sample(range(rules.length), rng.randint(fewest, min(most, rules.length)))
        fresh: Sequence[Code] = [code[at] for at in sorted(places)]
        if not rules.distinct and not rules.uses:
            fresh = [chr(rng.choice(rules.allowed(at))) for at in places]
        for at, symbol in zip(places, fresh, strict=True):
            word[at] = symbol
        return "".join(word)

    def solve_for(self, rows: Sequence[Row]) -> Code | None:
        """A random word that also meets these rows, or None if there is none.

        Each position in turn takes the first symbol, of a shuffled list, that leaves a solution.
        So the word does not depend on which solutions the solver shows.
        """
        rules, rng, grid = self._rules, self._rng, self.lowering.grid
        model = self._model.with_rows(rows)
        if not (found := first_solutions(model, 1, self._settings, self._budget)):
            return None
        for position in rng.sample(range(rules.length), rules.length):
            cells = model.group(position)
            for cell in rng.sample(cells, len(cells)):
                chosen = model.with_rows([Row([cell], 1, 1)])
                if cell in found[0]:
                    break
                if other := first_solutions(chosen, 1, self._settings, self._budget):
                    found = other
                    break
            model = chosen
        return grid.code(found[0])

    @cached_property
    def _stock(self) -> tuple[list[int], list[int]]:
        """The copies of symbols that the secret must hold, and those that it may hold besides."""
        rules, needed, spare = self._rules, [], []
        for symbol, name in enumerate(rules.alphabet):
            uses = [use for use in rules.uses if use.symbol in (None, name)]
            most = min([1 if rules.distinct else rules.length, *(use.high for use in uses)])
            least = min(most, max([0, *(use.low for use in uses)]))
            needed += [symbol] * least
            spare += [symbol] * (most - least)
        return needed, spare

    def _bag(self, size: int) -> list[int]:
        needed, spare = self._stock
        bag = needed + self._rng.sample(spare, max(0, min(size - len(needed), len(spare))))
        return self._rng.sample(bag, len(bag))


class RuleSampler:
    """Deals guesses, other than the secret, whose number of matches lies in a range.

    Under pairing a guess names each pair once, and under `present` feedback the range is one of
    symbols present. A range that reaches the most there can be lets the secret itself in.
    """

    def __init__(
        self, rules: Puzzle, secret: Code, words: Arrangements, matches: tuple[int, int] | None
    ) -> None:
        self._rules = rules
        self._secret = secret
        self._words = words
        self._named = self._each_pair_once(secret)
        most = rules.length - self._named.count(rules.spelling.blank)
        self.matches = checked_range(matches or (0, most - rules.scoring.tallies_matches), most)
        self._secret_allowed = matches is not None and matches[1] == most
        self.space = words.count_at_most()
        # Scoring is symmetric, so a puzzle with the secret as its guess scores any other guess.
        anything = (
            Counts(0, 0) if rules.feedback in TWO_COUNTS else Range(None, rules.scoring.total)
        )
        self._mirror = rules.with_clues([(rules.spell(self._named), anything)])
        pilot = [self._tallies(words.propose()) for _ in range(PILOT)]
        # Two counts are taken as independent, so that a small pilot will do.
        self._seen = list(map(Counter, zip(*pilot, strict=True)))
        self.total: int = (PILOT + 1) ** len(self._seen)

    def deal(self, zero_allowed: bool) -> Dealt | None:
        """A clue, or None if there seems to be none that is allowed."""
        words, length, (low, high) = self._words, self._rules.length, self.matches
        # Chance rarely gives many matches. A symbol drawn again stays the same up to half the time.
        near = self._secret, length - high, 2 * (length - low)
        for attempt in range(2 * QUICK_TRIES):
            word = words.propose() if attempt < QUICK_TRIES else words.propose_near(*near)
            if self._allows(word, zero_allowed) and words.keeps_rules(word):
                return self._dealt(word)
        for _ in range(MOST_REJECTED):
            if (solved := words.solve_for(self._rows(zero_allowed))) is None:
                break
            if self._allows(solved, zero_allowed):
                return self._dealt(solved)
        return None

    def _allows(self, word: Code, zero_allowed: bool) -> bool:
        tallies, (low, high) = self._tallies(word), self.matches
        count = sum(map(str.__eq__, word, self._named))
        return (
            low <= (count if self._rules.scoring.tallies_matches else tallies[0]) <= high
            and (zero_allowed or any(tallies))
            and (self._secret_allowed or word != self._secret)
        )

    def _rows(self, zero_allowed: bool) -> list[Row]:
        """What `_allows` asks, as nearly as rows can say it."""
        lowering, (low, high) = self._words.lowering, self.matches
        if not zero_allowed and self._rules.feedback not in TWO_COUNTS:
            low = max(low, 1)
        rows = [] if self._secret_allowed else [blocking_row(lowering.grid.cells_of(self._secret))]
        if self._rules.scoring.tallies_matches:
            return [*rows, Row(lowering.grid.cells_of(self._named), low, high)]
        return [*rows, lowering.present_row(self._named, low, high)]

    def _tallies(self, word: Code) -> tuple[int, ...]:
        return tuple(self._mirror.tallies(word))

    def _dealt(self, word: Code) -> Dealt:
        tallies = self._tallies(word)
        ways = prod(seen[tally] + 1 for seen, tally in zip(self._seen, tallies, strict=True))
        return Dealt(self._each_pair_once(word), tallies, ways)

    def _each_pair_once(self, word: Code) -> Code:
        rules = self._rules
        if not rules.pairing:
            return word
        place = {person: at for at, person in enumerate(rules.encode(rules.positions or ()))}
        blank = rules.spelling.blank
        return "".join([other if place[other] > at else blank for at, other in enumerate(word)])
