"""Word lists: the only secrets that a puzzle allows."""

from collections.abc import Iterable, Sequence
from itertools import repeat
from typing import Any

from ..runtime.errors import InputError
from .alphabet import characters_outside, describe_alphabet, spelling
from .limits import MAX_CANDIDATES
from .symbols import Secret, Symbols
from .values import label
from .wording import brief, plural


def listed_words(candidates: Any) -> Sequence[Secret]:
    """Each is a string, or a list of symbols."""
    if isinstance(candidates, str | bytes) or not isinstance(candidates, Iterable):
        raise InputError(f"candidates must be a list of words, not {brief(candidates)}")
    words = list(candidates)
    if len(words) > MAX_CANDIDATES:
        raise InputError(f"there are more candidates than the limit of {MAX_CANDIDATES:,}")
    if not words:
        raise InputError("the list of candidates is empty")
    if all(map(isinstance, words, repeat(str))):
        return words
    if not all(map(isinstance, words, repeat(tuple | list))):
        raise InputError("every candidate must be a string, or every one a list of symbols")
    return [tuple(label(symbol, "a symbol") for symbol in word) for word in words]


def words_of_length(words: Sequence[Secret], length: int) -> Sequence[Secret]:
    kept = [word for word in words if len(word) == length]
    if not kept:
        raise InputError(f"no candidate has {plural(length, 'symbol')}, as the guesses do")
    return kept


def words_in_alphabet(words: Sequence[Any], symbols: Symbols) -> tuple[Secret, ...]:
    """The words that the alphabet can spell, in its own case, each once."""
    alphabet = symbols.alphabet
    if isinstance(alphabet, str) and isinstance(words[0], str):
        joined, length = "".join(words), len(words[0])
        strangers = characters_outside(joined, alphabet)
        if table := spelling(strangers, alphabet):
            joined = joined.translate(table)
            words = [joined[start : start + length] for start in range(0, len(joined), length)]
        if unknown := {symbol for symbol in strangers if ord(symbol) not in table}:
            words = list(filter(unknown.isdisjoint, words))
    else:
        found: list[Any] = [list(map(symbols.find, word)) for word in words]
        words = [symbols.spell("".join(map(chr, word))) for word in found if None not in word]
    if not words:
        raise InputError(f"no candidate is within the alphabet {describe_alphabet(alphabet)}")
    return tuple(dict.fromkeys(words))
