"""Make a puzzle that has exactly one solution, and no clue to spare."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from random import Random, SystemRandom
from typing import Any

from ..puzzle import Code, Puzzle, Secret
from ..puzzle.alphabet import DIGITS
from ..puzzle.symbols import stated_alphabet
from ..puzzle.values import listed, whole
from ..runtime.budget import Budget, ProgressHook
from ..runtime.display import Displayed
from ..runtime.errors import InputError, until_stopped
from ..runtime.settings import Settings
from .guess_sampler import Dealt, GuessSampler, Sampler, countable, random_secret
from .planting import Planting
from .rule_sampler import Arrangements, RuleSampler
from .swapping import improvements

DEFAULT_SECONDS = 120
# Far past what can be proved minimal, and short enough to count guesses at once.
MAX_LENGTH = 1000


@dataclass(frozen=True)
class GenerateResult(Displayed):
    """`puzzle` is proved unique and minimal, or is None if the run stopped before that.

    `stopped` says that the time limit or Ctrl-C cut the work short. `effort` is then the steps
    that were finished: the same call with that effort and `seed` gives this puzzle again.
    """

    puzzle: Puzzle | None
    secret: Secret
    seed: int
    matches: tuple[int, int]
    effort: int
    stopped: bool
    clues: int
    alphabet: Secret
    seconds: float
    positions: tuple[str, ...] | None = None


def generate(
    length: int | None = None,
    *,
    seed: int | None = None,
    secret: Sequence[str] | None = None,
    matches: tuple[int, int] | None = None,
    zeros: int = 1,
    effort: int = 0,
    time_limit: float | None = DEFAULT_SECONDS,
    workers: int | None = None,
    progress: ProgressHook | None = None,
    **keywords: Any,
) -> GenerateResult:
    """A puzzle whose guesses have a number of `matches` in that range, and keep its rules.

    The other keywords are those of Puzzle: `alphabet`, `distinct`, `feedback` and so on. At most
    `zeros` clues find nothing at all. `effort` is the number of steps spent on a search for fewer
    clues. The same arguments give the same puzzle on any machine. Ctrl-C raises Interrupted,
    which carries the result so far.
    """
    budget = Budget(time_limit, progress)
    settings = Settings(workers=workers)
    seed = fresh_seed() if seed is None else seed
    for name, value in ("effort", effort), ("zeros", zeros):
        if whole(value, name) < 0:
            raise InputError(f"{name} must be 0 or more, not {value}")
    matches = None if matches is None else _typed_range(matches)
    rules = _rules(length, secret, keywords)
    code = "" if secret is None else _chosen_secret(rules, secret)
    rng = Random(f"{seed} {rules.length} {rules.alphabet} {rules.distinct}")
    planting: Planting | None = None
    proved: tuple[list[Dealt], int] = [], 0
    finished = False

    def work() -> None:
        nonlocal code, planting, proved, finished
        sampler: Sampler
        if countable(rules):
            code = code or random_secret(rules, rng)
            sampler = GuessSampler(rules, code, matches, rng)
        else:
            words = Arrangements(rules, settings, budget, rng)
            code = code or words.secret()
            sampler = RuleSampler(rules, code, words, matches)
        planting = Planting(rules, code, sampler, zeros, settings, budget)
        clues = planting.enough_clues()
        if isinstance(sampler, RuleSampler):
            # Dropping common scores first leaves fewer clues, and easier proofs.
            clues.sort(key=lambda clue: clue.ways, reverse=True)
        proved = planting.pruned(clues), 0
        for steps, clues in enumerate(islice(improvements(planting, proved[0]), effort), 1):
            proved = clues, steps
            budget.report(f"searching for fewer than {len(clues)} clues", steps / effort)
        proved = proved[0], effort
        finished = True

    def so_far() -> GenerateResult:
        clues, steps = proved
        return GenerateResult(
            planting.puzzle(clues) if planting and clues else None,
            rules.spell(code),
            seed,
            planting.sampler.matches if planting else matches or (0, rules.length),
            steps,
            not finished,
            len(clues),
            rules.alphabet,
            budget.elapsed(),
            rules.positions,
        )

    return until_stopped(work, so_far)


def fresh_seed() -> int:
    return SystemRandom().randrange(10**15)


def _typed_range(matches: Any) -> tuple[int, int]:
    if isinstance(matches, range) and matches.step == 1:
        matches = matches.start, matches.stop - 1
    ends = matches if isinstance(matches, tuple | list) and len(matches) == 2 else [matches] * 2
    return whole(ends[0], "the fewest matches"), whole(ends[1], "the most matches")


def _rules(length: int | None, secret: Any, keywords: dict[str, Any]) -> Puzzle:
    """A puzzle without clues."""

    def given(*names: str) -> bool:
        return any(keywords.get(name) is not None and keywords[name] is not False for name in names)

    if not given("alphabet", "symbols", "pairing", "candidates"):
        keywords = keywords | {"alphabet": DIGITS}
    if length is None and secret is not None and not given("positions", "pairing"):
        alphabet = stated_alphabet(keywords.get("alphabet"), keywords.get("symbols"))
        typed = isinstance(secret, str) and not isinstance(alphabet, tuple)
        length = len(secret.strip() if typed else listed(secret, "the secret"))
    if length is None and not given("positions", "pairing", "candidates"):
        raise InputError("give a --length or a --secret")
    rules = Puzzle((), length=length, alphabet_assumed=False, **keywords)
    length, symbols = rules.length, len(rules.alphabet)
    if length > MAX_LENGTH:
        raise InputError(f"{length:,} positions are more than generate's limit of {MAX_LENGTH:,}")
    if symbols < 2:
        raise InputError("a puzzle needs an alphabet of at least 2 symbols")
    if rules.no_repeats and symbols < length:
        raise InputError(f"{symbols} symbols cannot fill {length} positions without a repeat")
    return rules


def _chosen_secret(rules: Puzzle, stated: Sequence[str]) -> Code:
    code = rules.encode(rules.read_secret(stated))
    for rule, detail in rules.broken_rules(code):
        raise InputError(f"the secret breaks the rule on {rule}: {detail}")
    return code
