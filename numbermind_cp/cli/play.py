"""The `play` command."""

import random
import re
import sys
from string import ascii_lowercase
from typing import Any

import click

from ..formats import dumps
from ..playing.session import Session, State, Turn, whole_guess
from ..playing.slips import likeliest_slips
from ..playing.typed_turn import read_guess, read_turn, scored
from ..puzzle import Puzzle, Secret
from ..puzzle.odd_guesses import odd_guesses
from ..puzzle.scores import write_score
from ..runtime.errors import InputError, OutOfTime
from ..runtime.files import write_atomically
from ..runtime.settings import Settings
from . import exits, options
from .numbers import any_digits
from .output import describe_puzzle, remark, say, word_text
from .progress import DISPLAY
from .reading import read_puzzles
from .turns import amount, reply_name, tries_option

# These words, and the others that steer a game, are in lower case: `HELP` is a guess.
QUIT = ("quit", "exit")


@click.command("play")
@options.puzzle_file
@tries_option
@click.option("--host", is_flag=True, help="Hold a secret, and score your guesses.")
@click.option("--save", metavar="OUT", help="Keep the game in this puzzle file after every turn.")
@options.time_limit(60, "A deadline for each turn.")
@options.workers
@click.option(
    "--seed", type=int, help="Seed for random choices.  [default: a new secret each time]"
)
def command(
    file: str,
    tries: int | None,
    host: bool,
    save: str | None,
    time_limit: float,
    workers: int | None,
    seed: int | None,
    **reading: Any,
) -> int:
    """Play turn by turn: get a guess, type its reply, and see what is left."""
    if "-" in (file, reading["candidates"], save) or sys.stdin is None:
        raise InputError("play needs standard input and output for its turns: name files instead")
    with DISPLAY.showing() as progress, any_digits():
        puzzle, *others = read_puzzles(file, reading)
        if others:
            raise InputError(f"the file holds {1 + len(others)} puzzles, and play takes one")
        try:
            settings = Settings(workers=workers, seed=seed or 0)
            session = Session(puzzle, tries, settings, time_limit, progress)
            say(describe_puzzle(puzzle))
            if host:
                return _Host(session, save, session.draw_secret(random.Random(seed))).play()
            return _Assistant(session, save).play()
        except OutOfTime:
            say("Unknown: the time limit passed before this turn was worked out.")
            return exits.OUT_OF_TIME


class _Dialogue:
    """Reads lines until the game ends. A subclass shows each turn, and takes the other lines."""

    help: str

    def __init__(self, session: Session, save: str | None) -> None:
        self._session, self._save = session, save
        self._unread: str | None = None

    def play(self) -> int:
        session = self._session
        self._write()
        say(self.help.format(reply_name(self._session.puzzle)))
        while not session.won and session.tries != 0:
            say()
            self.show()
            if not self._advance():
                return self.leave()
            self._write()
        say()
        if not session.won:
            say("Out of tries.")
            self.leave()
            return exits.NO
        puzzle = session.puzzle
        secret = puzzle.spell(whole_guess(puzzle, len(puzzle.clues) - 1) or "")
        count = "1 guess" if session.guesses == 1 else f"{session.guesses} guesses"
        say(f"Solved in {count}: {word_text(puzzle, secret)}")
        return exits.DONE

    def show(self) -> None:
        raise NotImplementedError

    def take(self, line: str) -> bool:
        """True if the line has moved the game on."""
        raise NotImplementedError

    def leave(self) -> int:
        raise NotImplementedError

    def _advance(self) -> bool:
        """Read until the game has changed. False if the player has left."""
        while (line := self._read("> ")) is not None and line not in QUIT:
            try:
                if line == "undo":
                    if self._session.undo():
                        return True
                    raise InputError("there is no turn to undo")
                if line in ("help", "?"):
                    say(self.help.format(reply_name(self._session.puzzle)))
                elif line and not line.startswith("#") and self.take(line):
                    return True
            except InputError as error:
                remark(f"Not taken: {_about_it(str(error))}.")
        return False

    def _read(self, prompt: str) -> str | None:
        """From a pipe, the line is echoed, so that the output reads as the whole dialogue."""
        if (line := self._unread) is not None:
            self._unread = None
            return line
        with DISPLAY.paused():
            sys.stdout.write(prompt)
            sys.stdout.flush()
            line = sys.stdin.buffer.readline().decode(sys.stdin.encoding, "replace")
        DISPLAY.restart_clock()
        if not (line and sys.stdin.isatty()):
            say(line.strip())
        return line.strip().lstrip("\ufeff") if line else None

    def _write(self) -> None:
        if self._save is not None:
            write_atomically(self._save, dumps(self._session.puzzle).encode())

    def _left(self, turn: Turn) -> str:
        many = f"{amount(turn.secrets, not turn.counted)} secrets are"
        left = "1 secret is" if turn.secrets == 1 else many
        tries = self._session.tries
        lasting = "" if tries is None else ", and 1 try" if tries == 1 else f", and {tries} tries"
        return f"{left} left{' (estimated)' * (not turn.counted)}{lasting}."

    def _propose(self, turn: Turn) -> str:
        advice = turn.advice
        assert advice.guess
        quality = "best for this turn" if advice.exact else "a heuristic's choice"
        if advice.optimal or advice.total:
            quality = "best for the game" if advice.optimal else "the best found for the game"
        return f"{word_text(self._session.puzzle, advice.guess)}  ({quality})"


class _Assistant(_Dialogue):
    help = (
        "Type the reply ({}), or a guess of your own and its reply. "
        "Other words: won, undo, help, quit."
    )

    def show(self) -> None:
        turn, puzzle = self._session.turn(), self._session.puzzle
        if not turn.secrets:
            say("No secret fits these replies. Type undo, or quit.")
            return
        certain = "none"
        if any(symbol in puzzle.symbols for symbol in turn.certain):
            certain = word_text(puzzle, turn.certain)
        say(f"{self._left(turn)} Certain{' so far' * (not turn.counted)}: {certain}")
        say(f"Guess {self._session.guesses + 1}: {self._propose(turn)}")

    def take(self, line: str) -> bool:
        session, won = self._session, line == "won"
        if not (guess := session.turn().advice.guess):
            raise InputError("no secret fits, so only undo can go on")
        puzzle = session.puzzle
        clue = scored(puzzle, guess, None)[0] if won else read_turn(line, puzzle, guess)
        state = session.after(clue, won)
        _remark_on_last_guess(state.puzzle)
        if not state.won and not session.is_solvable(state.puzzle):
            return self._question(state)
        session.keep(state)
        return True

    def leave(self) -> int:
        return exits.DONE if self._session.is_solvable(self._session.puzzle) else exits.NO

    def _question(self, state: State) -> bool:
        session, puzzle = self._session, state.puzzle
        likeliest = likeliest_slips(puzzle, session.settings, session.budget())
        slips = dict(zip(ascii_lowercase, likeliest, strict=False))
        say("That reply contradicts the others: no secret fits them all.")
        say("The likeliest slips:" if slips else "No single slip was found.")
        for letter, (index, score, _) in slips.items():
            clue = puzzle.clues[index]
            which = "this reply" if index == len(puzzle.clues) - 1 else f"clue {index + 1}"
            guess = word_text(puzzle, puzzle.spell(puzzle.guess(index)))
            change = f"{write_score(score)}, not {write_score(clue.matches)}"
            say(f"  {letter}) {which}: {guess} scored {change}")
        fix = "Type a letter to make that change, or" if slips else "Type"
        say(f"{fix} keep to keep the reply as it is. Anything else drops it.")
        answer = self._read("? ") or ""
        if answer.lower() in slips:
            session.keep(session.settled(slips[answer.lower()].puzzle))
        elif answer.lower() in ("keep", "y", "yes"):
            session.keep(state)
        else:
            say("Dropped.")
            self._unread = None if answer.lower() in ("", "n", "no", "undo") else answer
            return False
        return True


class _Host(_Dialogue):
    help = "Type a guess to get its reply ({}). Other words: hint, undo, help, quit."

    def __init__(self, session: Session, save: str | None, secret: Secret) -> None:
        super().__init__(session, save)
        self._secret = secret

    def show(self) -> None:
        say(self._left(self._session.turn()))

    def take(self, line: str) -> bool:
        session, puzzle = self._session, self._session.puzzle
        if line == "hint":
            say(f"Try {self._propose(session.turn())}")
            return False
        clue, won = scored(puzzle, read_guess(line, puzzle), self._secret)
        session.keep(session.after(clue, won))
        _remark_on_last_guess(session.puzzle)
        say(f"Reply: {write_score(clue.matches)}")
        return True

    def leave(self) -> int:
        puzzle = self._session.puzzle
        say(f"The secret was {word_text(puzzle, self._secret)}")
        return exits.DONE


def _about_it(sentence: str) -> str:
    """The player has just typed the clue, and never saw its number."""
    return re.sub(r"^clue \d+", "it", sentence)


def _remark_on_last_guess(puzzle: Puzzle) -> None:
    for odd in map(_about_it, odd_guesses(puzzle.with_clues(puzzle.clues[-1:]))):
        remark(f"That guess breaks the rules, which may be a typo: {odd}. It counts as written.")
