"""Search for fewer clues, by swapping a clue for the best of many fresh ones."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import repeat

from ..puzzle import Code, Puzzle
from .guess_sampler import Dealt
from .planting import Planting

# Fresh clues looked at in one step.
POOL = 2000
# A clue stays put if more rivals than this would fit without it.
MOST_RIVALS = 3000


def improvements(planting: Planting, clues: list[Dealt]) -> Iterator[list[Dealt]]:
    """After each step, the shortest unique and minimal set of clues so far.

    The search holds one clue fewer than that. A step takes out the oldest clue, lists the rivals
    that then fit, and puts in the clue that leaves fewest of them, which may be the same one.
    """
    best, held = clues, _one_fewer(clues)
    while held:
        oldest, *held = held
        rivals = planting.rivals(held, MOST_RIVALS)
        left, clue = (1, oldest) if rivals is None else _best_swap(planting, held, oldest, rivals)
        held.append(clue)
        if left == 0:
            best = planting.pruned(held)
            held = _one_fewer(best)
        yield best


def _one_fewer(clues: Sequence[Dealt]) -> list[Dealt]:
    """Without a clue of the commonest score, which tells least."""
    weakest = max(range(len(clues)), key=lambda at: clues[at].ways)
    return [*clues[:weakest], *clues[weakest + 1 :]]


def _best_swap(
    planting: Planting, held: Sequence[Dealt], oldest: Dealt, rivals: Sequence[Code]
) -> tuple[int, Dealt]:
    """The clue that leaves fewest rivals, and how many. A tie goes to the rarer score."""
    fitting = _Rivals(planting.rules, rivals).fitting
    zero_allowed = planting.zero_allowed(held)
    scored = []
    for _ in range(POOL):
        planting.budget.check()
        clue = planting.sampler.deal(zero_allowed) or oldest
        scored.append((fitting(clue), clue))
    scored.append((fitting(oldest), oldest))
    return min(scored, key=lambda pair: (pair[0], pair[1].ways))


class _Rivals:
    """Scores a guess against all the rivals side by side. A set of them has a bit for each."""

    def __init__(self, rules: Puzzle, rivals: Sequence[Code]) -> None:
        self._scoring = rules.scoring
        self._all = (1 << len(rivals)) - 1
        # Who has a symbol at a position, and who has more than so many of it.
        self._at: list[dict[Code, int]] = [defaultdict(int) for _ in range(rules.length)]
        self._more_than: dict[tuple[Code, int], int] = defaultdict(int)
        for number, rival in enumerate(rivals):
            bit = 1 << number
            for here, symbol in zip(self._at, rival, strict=True):
                here[symbol] |= bit
            for copy in _copies(rival) if rules.scoring.tallies_present else ():
                self._more_than[copy] |= bit

    def fitting(self, clue: Dealt) -> int:
        """How many of the rivals fit the clue."""
        scoring, fitting = self._scoring, self._all
        if scoring.tallies_matches:
            matching = [here[symbol] for here, symbol in zip(self._at, clue.guess, strict=True)]
            fitting &= self._adding_up(matching, scoring.weights, clue.tallies[0])
        if scoring.tallies_present:
            holding = [self._more_than[copy] for copy in _copies(clue.guess)]
            fitting &= self._adding_up(holding, None, clue.tallies[-1])
        return fitting.bit_count()

    def _adding_up(self, sets: list[int], weights: Sequence[int] | None, total: int) -> int:
        """The rivals whose sets weigh `total` together. The sums are kept digit by digit."""
        digits = [0] * self._scoring.most.bit_length()
        terms: Iterable[tuple[int, int]] = zip(sets, repeat(0))
        if weights:
            places = range(len(digits))
            terms = [
                (s, p) for s, w in zip(sets, weights, strict=True) for p in places if w >> p & 1
            ]
        for carry, place in terms:
            while carry:
                digits[place], carry = digits[place] ^ carry, digits[place] & carry
                place += 1
        equal = self._all
        for place, digit in enumerate(digits):
            equal &= digit if total >> place & 1 else ~digit
        return equal


def _copies(word: Code) -> list[tuple[Code, int]]:
    """Each symbol with 0, 1, 2... for its first, second and third copy in the word."""
    return [(symbol, copy) for symbol, times in Counter(word).items() for copy in range(times)]
