"""Hand a Puzzle to the checker, which knows only plain data. It can be written as JSON."""

from typing import Any

from ..puzzle import Puzzle, Secret
from ..puzzle.clues import Pairs
from ..puzzle.scores import Counts, Score
from ..puzzle.values import Number
from .checker import Statement, Word


def statement_of(puzzle: Puzzle) -> Statement:
    words: Any = puzzle.candidates
    if words is not None and not isinstance(puzzle.alphabet, str):
        words = list(map(list, words))
    return Statement(
        as_word(puzzle.alphabet),
        puzzle.length,
        [(_guess(clue.guess), _score(puzzle, clue.matches)) for clue in puzzle.clues],
        puzzle.distinct,
        words,
        puzzle.feedback,
        list(map(_number, puzzle.points or ())) if set(puzzle.points or ()) != {1} else [],
        _number(puzzle.penalty),
        _options(puzzle),
        [position + 1 for position in puzzle.distinct_except],
        puzzle.uses,
        list(puzzle.positions or ()) if puzzle.pairing else [],
        [
            ([(at + 1, symbol, times) for (at, symbol), times in terms.items()], low, high)
            for terms, low, high in puzzle.constraints
        ],
    )


def as_word(secret: Secret) -> Word:
    return secret if isinstance(secret, str) else list(secret)


def _guess(guess: Any) -> Any:
    return [(at + 1, symbol) for at, symbol in guess] if isinstance(guess, Pairs) else guess


def _score(puzzle: Puzzle, score: Score) -> Any:
    """Two counts, one number, or the ends of a range."""
    if isinstance(score, Counts) or (type(score) is int and not puzzle.scoring.marked):
        return score
    low, high = map(_number, puzzle.scoring.interval(score))
    return low if low == high else (low, high)


def _number(number: Number | None) -> Any:
    if number is None:
        return None
    return int(number) if number.denominator == 1 else str(number)


def _options(puzzle: Puzzle) -> dict[str, Word]:
    """Where symbols are words taken from the guesses, they are those seen at each position."""
    every = len(puzzle.alphabet)
    return {
        str(at + 1): [puzzle.alphabet[symbol] for symbol in allowed]
        for at, allowed in enumerate(puzzle.choices or ())
        if len(allowed) < every - puzzle.pairing
    }
