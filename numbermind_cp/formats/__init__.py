"""Reading and writing puzzle files. The form is recognised from the content alone."""

import os
from collections.abc import Iterable
from typing import BinaryIO

from ..errors import InputError
from ..limits import MAX_FILE_BYTES
from ..puzzle import Puzzle, alphabet_for, harmless
from .text import read_text
from .writer import dumps as dumps

Path = str | os.PathLike[str]
Source = Path | BinaryIO
Words = Path | Iterable[str]


def load_all(
    source: Source,
    *,
    alphabet: str | None = None,
    distinct: bool = False,
    candidates: Words | None = None,
    length: int | None = None,
) -> list[Puzzle]:
    """Every puzzle in a file. The options win over what the file states."""
    return _puzzles(_read(source).decode("utf-8-sig"), alphabet, distinct, candidates, length)


def load(
    source: Source,
    *,
    alphabet: str | None = None,
    distinct: bool = False,
    candidates: Words | None = None,
    length: int | None = None,
) -> Puzzle:
    """The one puzzle in a file."""
    return _only(
        load_all(source, alphabet=alphabet, distinct=distinct, candidates=candidates, length=length)
    )


def loads(
    text: str,
    *,
    alphabet: str | None = None,
    distinct: bool = False,
    candidates: Words | None = None,
    length: int | None = None,
) -> Puzzle:
    """The one puzzle in a string."""
    return _only(_puzzles(text, alphabet, distinct, candidates, length))


def _only(puzzles: list[Puzzle]) -> Puzzle:
    if len(puzzles) > 1:
        raise InputError(f"there are {len(puzzles):,} puzzles here; read them with load_all")
    return puzzles[0]


def _read(source: Source) -> bytes:
    if not isinstance(source, str | os.PathLike):
        return source.read(MAX_FILE_BYTES)
    try:
        with open(source, "rb") as file:
            return file.read()
    except OSError as error:
        raise InputError(f"cannot read {harmless(str(source), 300)}: {error.strerror}") from None


def _puzzles(
    text: str, alphabet: str | None, distinct: bool, candidates: Words | None, length: int | None
) -> list[Puzzle]:
    if isinstance(candidates, str | os.PathLike):
        candidates = _read(candidates).decode().split()
    words = None if candidates is None else list(candidates)
    drafts = read_text(text)
    assumed = False
    if alphabet is None and words is None and not (drafts[0].alphabet or drafts[0].candidates):
        alphabet, assumed = alphabet_for([clue for d in drafts for clue in d.clues], None)
    return [
        Puzzle(
            draft.clues,
            alphabet or draft.alphabet,
            length=length or draft.length,
            distinct=distinct or draft.distinct,
            candidates=words or draft.candidates,
            alphabet_assumed=assumed,
        )
        for draft in drafts
    ]
