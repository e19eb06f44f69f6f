"""Make a puzzle that has exactly one solution, and no clue to spare."""

from dataclasses import dataclass
from itertools import islice
from random import Random, SystemRandom

from ..puzzle import Clue, Puzzle
from ..puzzle.alphabet import DIGITS
from ..runtime.budget import Budget, ProgressHook
from ..runtime.errors import InputError, Interrupted, OutOfTime
from ..runtime.settings import Settings
from .guess_sampler import GuessSampler, guesses_by_count, usual_range
from .planting import Planting
from .swapping import improvements

DEFAULT_SECONDS = 120
# Far past what can be proved minimal, and short enough to count guesses at once.
MAX_LENGTH = 1000


@dataclass(frozen=True)
class GenerateResult:
    """`puzzle` is proved unique and minimal, or is None if the run stopped before that.

    `stopped` says that the time limit or Ctrl-C cut the work short. `effort` is then the steps
    that were finished: the same call with that effort and `seed` gives this puzzle again.
    """

    puzzle: Puzzle | None
    secret: str
    seed: int
    matches: tuple[int, int]
    effort: int
    stopped: bool
    clues: int
    alphabet: str
    seconds: float


def generate(
    length: int | None = None,
    *,
    alphabet: str = DIGITS,
    seed: int | None = None,
    secret: str | None = None,
    matches: tuple[int, int] | None = None,
    zeros: int = 1,
    distinct: bool = False,
    effort: int = 0,
    time_limit: float | None = DEFAULT_SECONDS,
    workers: int | None = None,
    progress: ProgressHook | None = None,
) -> GenerateResult:
    """A puzzle whose counts lie in the range `matches`, with at most `zeros` of them 0.

    `effort` is the number of steps spent on a search for fewer clues. The same arguments give
    the same puzzle on any machine. Ctrl-C raises Interrupted, which carries the result so far.
    """
    budget = Budget(time_limit, progress)
    settings = Settings(workers=workers)
    seed = fresh_seed() if seed is None else seed
    for name, value in ("effort", effort), ("zeros", zeros):
        if value < 0:
            raise InputError(f"{name} must be 0 or more, not {value}")
    rules = _rules(length, alphabet, secret, distinct)
    rng = Random(f"{seed} {rules.length} {rules.alphabet} {rules.distinct}")
    secret = _random_secret(rules, rng) if secret is None else _chosen_secret(rules, secret)
    ways = guesses_by_count(rules.length, len(rules.alphabet), distinct)
    low, high = matches or usual_range(ways)
    sampler = GuessSampler(secret, rules.alphabet, distinct, _allowed(ways, low, high, zeros), rng)
    if len(rules.alphabet) == 2 and 2 * low == 2 * high == rules.length:
        raise InputError(f"the secret's opposite also scores {low} every time: widen --matches")
    planting = Planting(rules, secret, sampler, zeros, settings, budget)
    proved: tuple[list[Clue], int] = [], 0

    def result(stopped: bool) -> GenerateResult:
        clues, steps = proved
        return GenerateResult(
            planting.puzzle(clues) if clues else None,
            secret,
            seed,
            (low, high),
            steps if stopped else effort,
            stopped,
            len(clues),
            rules.alphabet,
            budget.elapsed(),
        )

    try:
        proved = planting.pruned(planting.enough_clues(sum(ways))), 0
        for steps, clues in enumerate(islice(improvements(planting, proved[0]), effort), 1):
            proved = clues, steps
            budget.report(f"searching for fewer than {len(clues)} clues", steps / effort)
    except OutOfTime:
        return result(stopped=True)
    except KeyboardInterrupt:
        raise Interrupted(result(stopped=True)) from None
    return result(stopped=False)


def fresh_seed() -> int:
    return SystemRandom().randrange(10**15)


def _rules(length: int | None, alphabet: str, secret: str | None, distinct: bool) -> Puzzle:
    if length is None:
        if secret is None:
            raise InputError("give a --length or a --secret")
        length = len(secret.strip())
    rules = Puzzle((), alphabet, length=length, distinct=distinct)
    symbols = len(rules.alphabet)
    if length > MAX_LENGTH:
        raise InputError(f"{length:,} positions are more than generate's limit of {MAX_LENGTH:,}")
    if symbols < 2:
        raise InputError("a puzzle needs an alphabet of at least 2 symbols")
    if distinct and symbols < length:
        raise InputError(f"{symbols} symbols cannot fill {length} positions without a repeat")
    return rules


def _random_secret(rules: Puzzle, rng: Random) -> str:
    if rules.distinct:
        return "".join(rng.sample(rules.alphabet, rules.length))
    return "".join(rng.choice(rules.alphabet) for _ in range(rules.length))


def _chosen_secret(rules: Puzzle, text: str) -> str:
    secret = rules.read_secret(text)
    if rules.distinct and len(set(secret)) < len(secret):
        raise InputError("the secret repeats a symbol, which --distinct forbids")
    return secret


def _allowed(ways: list[int], low: int, high: int, zeros: int) -> dict[int, int]:
    """The number of guesses for each count in the range that a guess can score."""
    length = len(ways) - 1
    if not 0 <= low <= high <= length:
        raise InputError(f"the range of matches must lie within 0-{length}, not {low}-{high}")
    allowed = {count: ways[count] for count in range(low, high + 1) if ways[count]}
    if not zeros:
        allowed.pop(0, None)
    if not allowed:
        raise InputError(f"no guess can score {low}-{high} under these options")
    return allowed
