"""Deal clues until the secret is unique, and drop those that it does not need."""

from collections.abc import Sequence

from ..puzzle import Code, Puzzle
from ..puzzle.limits import MAX_CLUES, MAX_GUESS_SYMBOLS
from ..runtime.budget import Budget
from ..runtime.errors import InputError
from ..runtime.settings import Settings
from ..solving.subsets import Subsets
from .guess_sampler import Dealt, Sampler

# Clues that can tell the secret from a rival at all do so about once in `length + symbols` draws,
# or more often. This many times as many draws are hopeless.
DRAW_FACTOR = 40


class Planting:
    """One secret, and the clues that may be given for it. `rules` is a puzzle without clues."""

    def __init__(
        self,
        rules: Puzzle,
        secret: Code,
        sampler: Sampler,
        zeros: int,
        settings: Settings,
        budget: Budget,
    ) -> None:
        self.secret = secret
        self.sampler = sampler
        self.budget = budget
        self.rules = rules
        self._zeros = zeros
        self._settings = settings

    def puzzle(self, clues: Sequence[Dealt]) -> Puzzle:
        rules, score = self.rules, self.rules.scoring.score
        return rules.with_clues(
            (
                rules.spell(guess),
                score([*tallies], rules.length - guess.count(rules.spelling.blank)),
            )
            for guess, tallies, _ in clues
        )

    def zero_allowed(self, clues: Sequence[Dealt]) -> bool:
        return sum(not any(clue.tallies) for clue in clues) < self._zeros

    def rivals(self, clues: Sequence[Dealt], most: int) -> list[Code] | None:
        """The other secrets that fit, in no fixed order, or None if there are more than `most`."""
        subsets = Subsets(self.puzzle(clues), self._settings, self.budget)
        secrets = subsets.secrets(subsets.everything, most + 2, self.budget)
        if len(secrets) > most + 1:
            return None
        return [secret for secret in secrets if secret != self.secret]

    def enough_clues(self) -> list[Dealt]:
        """Clues that only the secret fits.

        Uniqueness is hardest to decide where it sets in, so the first try is well past that.
        """
        length, symbols = self.rules.length, len(self.rules.alphabet)
        most = min(DRAW_FACTOR * (length + symbols), MAX_CLUES, MAX_GUESS_SYMBOLS // length)
        clues: list[Dealt] = []
        # The bits of the secret that are left, if each clue tells as much as its count is rare.
        unknown = 3 * self.sampler.space.bit_length() // 2
        wanted, zeros = 1, 0
        while len(clues) < most and (clue := self.sampler.deal(zeros < self._zeros)):
            self.budget.check()
            clues.append(clue)
            zeros += not any(clue.tallies)
            unknown -= max(1, (self.sampler.total // clue.ways).bit_length())
            if unknown <= 0 and len(clues) >= wanted:
                if self.rivals(clues, 0) is not None:
                    return clues
                wanted = len(clues) + 1 + len(clues) // 4
        if not clues:
            low, high = self.sampler.matches
            raise InputError(f"no guess can score {low}-{high} under these options")
        if self.rivals(clues, 0) is not None:
            return clues
        raise InputError(
            f"other secrets still fit after {len(clues):,} of these clues: {_remedy(self.rules)}"
        )

    def pruned(self, clues: Sequence[Dealt]) -> list[Dealt]:
        """From clues that only the secret fits, drop each in turn unless a rival then fits."""
        subsets = Subsets(self.puzzle(clues), self._settings, self.budget)
        kept = list(subsets.everything)
        for clue in subsets.everything:
            self.budget.report(f"pruning {len(kept)} clues", clue / len(clues))
            rest = [other for other in kept if other != clue]
            if len(subsets.secrets(rest, 2, self.budget)) == 1:
                kept = rest
        return [clues[at] for at in kept]


def _remedy(rules: Puzzle) -> str:
    if rules.feedback == "present":
        return "present feedback cannot tell anagrams apart, so it needs --candidates without any"
    if 0 in (rules.scoring.weights or ()):
        return "no score depends on a question that is worth no points"
    return "widen the range of --matches, or allow more --zeros"
