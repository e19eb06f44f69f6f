"""A puzzle as the user states it: clues, an alphabet and optional rules."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from .errors import InputError
from .kernels.scoring import matches

BLANKS = "._?-"


class Clue(NamedTuple):
    """A guess and how many of its positions match the secret."""

    guess: str
    matches: int
    name: str | None = None
    line: int | None = None


@dataclass(frozen=True, init=False)
class Puzzle:
    """Guesses and candidates are held in the alphabet's own letter case.

    A character of a guess that is not in the alphabet is a blank, and matches nothing.
    `alphabet_assumed` says that the alphabet is only the symbols seen, so a job must confirm
    that an unseen symbol would not change its answer.
    """

    clues: tuple[Clue, ...]
    alphabet: str
    length: int
    distinct: bool
    candidates: tuple[str, ...] | None
    alphabet_assumed: bool

    def __init__(
        self,
        clues: Iterable[Clue | tuple[str, int]] = (),
        alphabet: str | None = None,
        *,
        length: int | None = None,
        distinct: bool = False,
        candidates: Iterable[str] | None = None,
        alphabet_assumed: bool = False,
    ) -> None:
        stated = tuple(Clue(*clue) for clue in clues)
        words = None if candidates is None else tuple(dict.fromkeys(candidates))
        if length is None:
            if not stated and not words:
                raise InputError("a puzzle without clues needs a length")
            length = len(words[0] if words else stated[0].guess)
        vars(self).update(
            clues=stated,
            alphabet=alphabet or "0123456789",
            length=length,
            distinct=distinct,
            candidates=words,
            alphabet_assumed=alphabet_assumed,
        )

    def scores(self, secret: str) -> list[int]:
        """The matches that each clue's guess has with `secret`."""
        return [matches(clue.guess, secret) for clue in self.clues]
