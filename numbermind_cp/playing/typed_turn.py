"""Read what a player types: a reply, a guess and its reply, or a guess for the host to score."""

from contextlib import suppress

from ..formats.typed import typed_clue, typed_score
from ..puzzle import Clue, Puzzle, Secret
from ..puzzle.alphabet import describe_alphabet
from ..puzzle.clues import Guess
from ..puzzle.scores import Counts, write_score
from ..puzzle.scoring import TWO_COUNTS
from ..puzzle.wording import plural
from ..runtime.errors import InputError
from .session import whole_guess, with_clues


def read_turn(line: str, puzzle: Puzzle, proposed: Secret) -> Clue:
    """The reply to the proposed guess, or else the player's own guess with its reply."""
    if _starts_with_guess(line, puzzle):
        return _own_clue(line, puzzle)
    try:
        score = typed_score(line, puzzle)
    except InputError:
        if len(line) <= puzzle.length and "=" not in line:
            raise
        return _own_clue(line, puzzle)
    two_counts = puzzle.feedback in TWO_COUNTS
    if isinstance(score, Counts) == two_counts:
        return Clue(proposed, score)
    if two_counts:
        raise InputError(f"{puzzle.feedback} feedback has two counts, like 1 2")
    # Where replies have one count, two numbers are a guess of digits and its reply.
    return _own_clue(line, puzzle)


def read_guess(line: str, puzzle: Puzzle) -> Guess:
    return _own_clue(f"{line} {_any_score(puzzle)}", puzzle, "").guess


def scored(puzzle: Puzzle, guess: Guess, secret: Secret | None) -> tuple[Clue, bool]:
    """The clue that this secret gives the guess, and whether it wins. None is the guess itself."""
    alone = with_clues(puzzle, [Clue(guess, typed_score(_any_score(puzzle), puzzle))])
    whole = whole_guess(alone, 0)
    secret = secret or alone.spell(whole or "")
    return Clue(guess, alone.scores(secret)[0]), whole == alone.encode(secret)


def _starts_with_guess(line: str, puzzle: Puzzle) -> bool:
    """A guess like `right` might also stand beside a count, and one like `0002` pass for one."""
    word, *rest = line.split()
    as_long = len(word) == puzzle.length and isinstance(puzzle.alphabet, str)
    if word[0].isalpha():
        return bool(rest) and (as_long or word in puzzle.symbols)
    return as_long and word[0] == "0" and word[1:].isdigit()


def _any_score(puzzle: Puzzle) -> str:
    """A score that the feedback can give to any guess."""
    return "0 0" if puzzle.feedback in TWO_COUNTS else f"<={write_score(puzzle.scoring.total)}"


def _own_clue(line: str, puzzle: Puzzle, more: str = " followed by its reply") -> Clue:
    """A file may name a clue, or put its count first. Here either is a slip, as in `2 wrong`."""
    with suppress(InputError):
        clue = typed_clue(line, puzzle)
        count_first = line[0].isdigit() and "=" not in line and str(clue.guess[0]).isalpha()
        if not clue.name and not count_first:
            return clue
    symbols = f"{plural(puzzle.length, 'symbol')} from {describe_alphabet(puzzle.alphabet)}"
    raise InputError(f"that is no guess of {symbols}{more}")
