"""Suggest the next guess."""

from dataclasses import dataclass
from typing import Any

from ..puzzle import Puzzle, Secret
from ..puzzle.puzzle import require_puzzle
from ..puzzle.scores import Score
from ..runtime.budget import Budget, ProgressHook
from ..runtime.display import Displayed
from ..runtime.errors import InputError, until_stopped
from ..runtime.large_numbers import safe_repr
from ..runtime.settings import Settings
from ..solving.alphabet_check import confirm_alphabet
from ..strategies.game import Game, checked_tries
from .advisor import Advice, Advisor
from .lookahead import Outlook, look_ahead
from .pair import best_pair


@dataclass(frozen=True, repr=False)
class Reply:
    """If the guess gets the score `matches`, that `leaves` this many secrets."""

    matches: Score
    leaves: int

    __repr__ = safe_repr


@dataclass(frozen=True, repr=False, kw_only=True)
class SuggestResult(Displayed):
    """`exact` says that no guess has a smaller `worst_case`: the guess is best for this turn.

    `optimal` says that it is best for the game. Where a strategy chose it, that strategy wins `won`
    games in `total` guesses. `estimated` says that `worst_case` and `replies` were not counted.
    `possible` says that the guess could be the secret. `pair` is the position, from 1, and the
    symbol of a single test. Without a `guess`, no secret fits, or the run has not `finished`.
    """

    guess: Secret | None = None
    worst_case: int | None = None
    exact: bool
    replies: tuple[Reply, ...] = ()
    estimated: bool = False
    possible: bool = False
    finished: bool
    optimal: bool = False
    won: int | None = None
    total: int | None = None
    tries: int | None
    pair: tuple[int, str] | None = None
    clues: int
    alphabet: Secret
    positions: tuple[str, ...] | None
    seconds: float

    __repr__ = safe_repr


def suggest(
    puzzle: Puzzle,
    *,
    tries: int | None = None,
    pair: bool = False,
    time_limit: float | None = 60,
    workers: int | None = None,
    seed: int = 0,
    progress: ProgressHook | None = None,
) -> SuggestResult:
    """A guess that keeps the rules: the best for the game, or else the best for this turn.

    With `pair`, the best single position and symbol to test. Ctrl-C raises Interrupted, which
    carries the best guess so far.
    """
    require_puzzle(puzzle)
    if pair and tries is not None:
        raise InputError("a single pair is chosen for one test, so it takes no limit on tries")
    settings = Settings(workers=workers, seed=seed)
    run = Suggestion(puzzle, settings, Budget(time_limit, progress), checked_tries(tries))
    return until_stopped(lambda: run.choose_pair() if pair else run.choose_guess(), run.result)


class Suggestion:
    """One run of `suggest`, which has a result whenever it is stopped."""

    def __init__(
        self, puzzle: Puzzle, settings: Settings, budget: Budget, tries: int | None
    ) -> None:
        self._puzzle, self._settings, self._budget, self._tries = puzzle, settings, budget, tries
        self.advisor: Advisor | None = None
        self._outlook: Outlook | None = None
        self._pair: tuple[Advice, int] | None = None
        self._finished = False

    def choose_guess(self, effort: float = 1, chances: bool = False) -> None:
        """With `chances`, the advisor's counter is made ready to give them."""
        self.advisor = Advisor(self._start(), effort, "marginals" if chances else "total")
        self.advisor.run()
        self._outlook = look_ahead(self.game, self.advisor, self._tries, effort)
        self._finished = True

    def choose_pair(self) -> None:
        self._pair = best_pair(self._start())
        self._finished = True

    def result(self) -> SuggestResult:
        puzzle = self._puzzle
        return SuggestResult(
            finished=self._finished,
            tries=self._tries,
            clues=len(puzzle.clues),
            alphabet=puzzle.alphabet,
            positions=puzzle.positions,
            seconds=self._budget.elapsed(),
            **self._found(),
        )

    def _start(self) -> Game:
        confirm_alphabet(self._puzzle, self._budget, self._settings.workers)
        self.game = Game(self._puzzle, self._settings, self._budget)
        return self.game

    def _found(self) -> dict[str, Any]:
        if self._pair:
            advice, position = self._pair
            guess = self._puzzle.spell(advice.guess)
            replies = [Reply(*reply) for reply in advice.replies.items()]
            found = {"exact": advice.counted, "pair": (position + 1, guess[position])}
        elif self.advisor and self.advisor.advice:
            advice, optimal, won, total = self._outlook or Outlook(self.advisor.advice)
            guess = self._puzzle.spell(self.game.shown(advice.guess))
            replies = [Reply(self.game.score(key), left) for key, left in advice.replies.items()]
            exact = advice.counted and advice.worst_case == self.advisor.least_worst_case
            found = {"exact": exact, "optimal": optimal, "won": won, "total": total}
        else:
            return {"exact": self._finished}
        return found | {
            "guess": guess,
            "worst_case": advice.worst_case,
            "replies": tuple(sorted(replies, key=lambda reply: reply.matches)),
            "estimated": not advice.counted,
            "possible": advice.possible,
        }
