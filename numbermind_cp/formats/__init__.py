"""Reading and writing puzzle files. The form is recognised from the content alone."""

import os
from collections.abc import Iterable, Sequence

from ..puzzle import Puzzle
from ..puzzle.alphabet import parse_alphabet
from ..puzzle.candidates import listed_words
from ..puzzle.limits import check_size
from ..puzzle.symbols import inferred_alphabet
from ..runtime.errors import InputError
from .draft import Draft
from .source import Path, Source, check_file_size, decode, read_bytes
from .text import read_text
from .writer import dumps as dumps

Words = Path | Iterable[str]


def load_all(
    source: Source,
    *,
    alphabet: str | None = None,
    distinct: bool = False,
    candidates: Words | None = None,
    length: int | None = None,
) -> list[Puzzle]:
    """Every puzzle in a file. The options win over the rules that the file states.

    `candidates` is a list of words or the path of one. `length` serves a file without clues.
    """
    options = _options(alphabet, distinct, candidates, length)
    data = read_bytes(source)
    if data.startswith(b"PK\x03\x04"):
        from .workbook import read_workbook

        return _puzzles(read_workbook(data, options))
    return _puzzles(_drafts(decode(data), options))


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
    if not isinstance(text, str):
        raise InputError(f"loads reads a string, not {type(text).__name__}; load reads files")
    check_file_size(len(text))
    return _only(_puzzles(_drafts(text, _options(alphabet, distinct, candidates, length))))


def _only(puzzles: list[Puzzle]) -> Puzzle:
    if len(puzzles) > 1:
        raise InputError(f"the file holds {len(puzzles):,} puzzles, where one is expected")
    return puzzles[0]


def _options(
    alphabet: str | None, distinct: bool, candidates: Words | None, length: int | None
) -> Draft:
    options = Draft()
    if not isinstance(alphabet, str | None) or not isinstance(length, int | None):
        raise InputError("the alphabet must be a string like '0-9', and the length a whole number")
    options.alphabet = None if alphabet is None else parse_alphabet(alphabet)
    options.distinct, options.length = bool(distinct), length
    if isinstance(candidates, str | os.PathLike):
        from .rules import read_word_list

        candidates = read_word_list(decode(read_bytes(candidates)), options.alphabet)
    options.candidates = None if candidates is None else listed_words(candidates)
    return options


def _drafts(text: str, options: Draft) -> list[Draft]:
    text = text.removeprefix("\ufeff")
    if text[:4096].lstrip().startswith(("{", "[", "//", "```")):
        from .json_form import read_json

        if drafts := read_json(text, options):
            return drafts
    return read_text(text, options)


def _puzzles(drafts: Sequence[Draft]) -> list[Puzzle]:
    """The limits hold for a file as a whole, and its alphabet is inferred once."""
    clues = [clue for draft in drafts for clue in draft.clues]
    check_size(len(clues), 0, sum([len(clue.guess) for clue in clues]))
    undeclared = [d for d in drafts if d.alphabet is None and d.candidates is None]
    if len(undeclared) > 1:
        alphabet, assumed = inferred_alphabet(
            [clue for d in undeclared for clue in d.clues], (), None, set()
        )
        for draft in undeclared:
            draft.alphabet, draft.assumed = alphabet, assumed
    return [
        Puzzle(
            draft.clues,
            draft.alphabet,
            length=draft.length,
            distinct=draft.distinct,
            candidates=draft.candidates,
            alphabet_assumed=draft.assumed,
        )
        for draft in drafts
    ]
