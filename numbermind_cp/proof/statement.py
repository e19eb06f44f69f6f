"""Hand a Puzzle to the checker, which knows only plain data."""

from ..puzzle import Puzzle
from .checker import Statement


def statement_of(puzzle: Puzzle) -> Statement:
    clues = [(clue.guess, clue.matches) for clue in puzzle.clues]
    return Statement(puzzle.alphabet, puzzle.length, clues, puzzle.distinct, puzzle.candidates)
