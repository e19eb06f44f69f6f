"""The state of a game in play: its clues so far, and what they leave."""

import random
from dataclasses import replace
from itertools import compress
from typing import NamedTuple

from ..backends import first_solutions
from ..model.lowering import build_model
from ..puzzle import Clue, Code, Puzzle, Secret
from ..puzzle.rules import Constraint
from ..runtime.budget import Budget, ProgressHook
from ..runtime.errors import InputError
from ..runtime.settings import Settings
from ..solving.alphabet_check import confirm_alphabet
from ..strategies.game import checked_tries
from ..suggesting.suggest import Suggestion, SuggestResult

# A turn takes this share of the work that `suggest` would, so that the player never waits.
EFFORT = 0.2


class Turn(NamedTuple):
    """`secrets` is an estimate unless `counted`, and then more positions may be `certain`."""

    advice: SuggestResult
    secrets: int
    counted: bool
    certain: Secret
    listed: list[Code] | None = None


class State(NamedTuple):
    puzzle: Puzzle
    won: bool = False


class Session:
    """Each step, such as finding a turn's advice, has the whole time limit to itself."""

    def __init__(
        self,
        puzzle: Puzzle,
        tries: int | None,
        settings: Settings,
        time_limit: float | None,
        progress: ProgressHook | None = None,
    ) -> None:
        self.settings, self._time_limit, self._progress = settings, time_limit, progress
        self._tries = checked_tries(tries)
        confirm_alphabet(puzzle, self.budget(), settings.workers)
        self._states = [State(puzzle.declared())]
        self._turns: dict[int, Turn] = {}

    @property
    def puzzle(self) -> Puzzle:
        return self._states[-1].puzzle

    @property
    def won(self) -> bool:
        return self._states[-1].won

    @property
    def guesses(self) -> int:
        """How many have been made since the start."""
        return len(self._states) - 1

    @property
    def tries(self) -> int | None:
        """How many are left."""
        return self._tries and self._tries - self.guesses

    def budget(self) -> Budget:
        return Budget(self._time_limit, self._progress)

    def turn(self) -> Turn:
        key = self.guesses
        if key not in self._turns:
            self._turns[key] = _advise(
                Suggestion(self.puzzle, self.settings, self.budget(), self.tries)
            )
        return self._turns[key]

    def after(self, clue: Clue, won: bool = False) -> State:
        """The game with one more clue, which raises InputError if the rules cannot give it."""
        return self.settled(with_clues(self.puzzle, [*self.puzzle.clues, clue]), won)

    def settled(self, puzzle: Puzzle, won: bool = False) -> State:
        """See whether the last clue has won. Where its score cannot tell, `won` says so.

        Anagrams get the same count of symbols present, for example. A guess with the full score
        that has not won is then ruled out by a constraint, or it would be proposed for ever.
        """
        whole = whole_guess(puzzle, len(puzzle.clues) - 1)
        if whole is None or not puzzle.fits(whole):
            return State(puzzle)
        other = Constraint(dict.fromkeys(enumerate(puzzle.spell(whole)), 1), None, len(whole) - 1)
        without = replace(puzzle, constraints=(*puzzle.constraints, other))
        return State(puzzle, True) if won or not self.is_solvable(without) else State(without)

    def keep(self, state: State) -> None:
        self._states.append(state)
        self._turns.pop(self.guesses, None)

    def undo(self) -> bool:
        """False if there is no turn to take back."""
        return self.guesses > 0 and bool(self._states.pop())

    def is_solvable(self, puzzle: Puzzle) -> bool:
        budget = self.budget()
        budget.report("checking the reply")
        return bool(first_solutions(build_model(puzzle, budget), 1, self.settings, budget))

    def draw_secret(self, rng: random.Random) -> Secret:
        """A random secret that fits. It is uniform where the secrets can be listed."""
        from ..generating.rule_sampler import Arrangements

        if listed := self.turn().listed:
            return self.puzzle.spell(rng.choice(listed))
        if not self.is_solvable(self.puzzle):
            raise InputError("no secret fits this puzzle, so there is none to hold")
        drawer = Arrangements(self.puzzle, self.settings, self.budget(), rng)
        code = drawer.solve_for(()) if self.puzzle.clues else None
        return self.puzzle.spell(code or drawer.secret())


def with_clues(puzzle: Puzzle, clues: list[Clue]) -> Puzzle:
    """A word list settles what the secret holds, so the last guess may bring in new letters."""
    guess, alphabet = clues[-1].guess, puzzle.alphabet
    if puzzle.candidates is None or not isinstance(guess, str) or not isinstance(alphabet, str):
        return puzzle.with_clues(clues)
    cased = guess.lower() if alphabet.islower() else guess.upper() if alphabet.isupper() else guess
    new = set(filter(str.isalnum, cased)).difference(alphabet)
    return replace(puzzle, clues=tuple(clues), alphabet=(*alphabet, *sorted(new)))


def whole_guess(puzzle: Puzzle, clue: int) -> Code | None:
    """The secret that a clue's guess names, if it leaves no position open."""
    named = dict(puzzle.pairs(clue))
    if puzzle.pairing:
        named = {partner: position for position, partner in named.items()} | named
    if len(named) < puzzle.length or clue in puzzle.surplus:
        return None
    return "".join([chr(named[position]) for position in range(puzzle.length)])


def _advise(run: Suggestion) -> Turn:
    run.choose_guess(EFFORT, chances=True)
    advice, advisor, game = run.result(), run.advisor, run.game
    assert advisor
    puzzle, blank = game.puzzle, game.puzzle.spelling.blank
    if not advice.guess:
        return Turn(advice, 0, True, puzzle.spell(blank * puzzle.length))
    if advisor.secrets:
        code = "".join(
            [min(held) if len(held) == 1 else blank for held in game.held(advisor.secrets)]
        )
        return Turn(advice, len(advisor.secrets), True, puzzle.spell(code), advisor.secrets)
    counter = advisor.counter
    assert counter.reduction
    if counter.exact:
        secrets = counter.lower_bound
        cells = set(
            compress(range(game.model.cells), [chance == 1 for chance in counter.chances()])
        )
    else:
        secrets, cells = (
            sum(reply.leaves for reply in advice.replies),
            set(counter.reduction.settled),
        )
    certain = [blank] * puzzle.length
    for position in range(puzzle.length):
        for cell, symbol in enumerate(puzzle.allowed(position), game.model.group_start[position]):
            if cell in cells:
                certain[position] = chr(symbol)
    return Turn(advice, secrets, counter.exact, puzzle.spell("".join(certain)))
