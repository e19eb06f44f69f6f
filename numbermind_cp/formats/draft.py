"""What the readers share: numbered lines, and puzzles whose alphabet may still be open."""

from collections.abc import Sequence
from itertools import islice

from ..puzzle import Clue
from ..runtime.errors import InputError

Line = tuple[int, str]

# A file's layout is decided from this many lines, and then applied to all.
SAMPLE = 200


class NoClues(InputError):
    """Nothing here resembles a clue, as in a workbook's sheet of notes."""


class Draft:
    """The clues of one puzzle, and the rules that its file or the caller states."""

    def __init__(self) -> None:
        self.clues: list[Clue] = []
        self.alphabet: str | None = None
        self.assumed = False
        self.length: int | None = None
        self.distinct = False
        self.candidates: Sequence[str] | None = None

    def with_clues(self, clues: list[Clue]) -> "Draft":
        copy = Draft()
        vars(copy).update(vars(self), clues=clues)
        return copy

    def under(self, options: "Draft") -> "Draft":
        """These clues and rules, except where the caller's options say otherwise."""
        merged = self.with_clues(self.clues)
        merged.distinct |= options.distinct
        if options.alphabet is not None:
            merged.alphabet, merged.assumed = options.alphabet, False
        if options.length is not None:
            merged.length = options.length
        if options.candidates is not None:
            merged.candidates = options.candidates
        return merged


def has_digit(text: str) -> bool:
    return any(map(text.__contains__, "0123456789"))


def sample_of(lines: list[Line]) -> list[Line]:
    """The first lines that could be clues."""
    return list(islice((line for line in lines if has_digit(line[1])), SAMPLE))


def is_running(values: Sequence[str]) -> bool:
    """Whether the values count up by one, as the numbers or letters of a list do."""
    if all(value.isdecimal() and len(value) < 19 for value in values):
        numbers = list(map(int, values))
    elif all(len(value) == 1 for value in values):
        numbers = list(map(ord, values))
    else:
        return False
    return len(numbers) > 1 and numbers == list(range(numbers[0], numbers[0] + len(numbers)))
