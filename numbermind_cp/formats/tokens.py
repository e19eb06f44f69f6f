"""Cutting a line into tokens, and telling how much a token resembles a guess."""

import re
from collections.abc import Sequence
from itertools import islice
from string import ascii_lowercase, ascii_uppercase

from ..puzzle.alphabet import BLANKS, DIGITS
from ..puzzle.limits import MAX_CLUES
from ..runtime.errors import InputError

Token = re.Match[str]
# With more symbols than this, any word is likely to be spelt from them.
FEW_SYMBOLS = 10
_SEPARATORS = ",;:|=()[]{}<>\"'`/\\"
_MAX_TOKENS = 4 * MAX_CLUES


class Tokenizer:
    """Tokens lie between spaces and the usual separators, unless those are declared symbols."""

    def __init__(self, alphabet: str | None) -> None:
        separators = [mark for mark in _SEPARATORS if mark not in (alphabet or "")]
        self.symbol = rf"[^\s{re.escape(''.join(separators))}]"
        self._token = re.compile(self.symbol + "+")

    def __call__(self, text: str) -> list[Token]:
        tokens = list(islice(self._token.finditer(text), _MAX_TOKENS + 1))
        if len(tokens) > _MAX_TOKENS:
            raise InputError(f"a line has more words than the limit of {_MAX_TOKENS:,}")
        return tokens


def family(token: str) -> str:
    """What a token is made of, blanks aside."""
    for blank in BLANKS:
        token = token.replace(blank, "")
    if not token:
        return "blanks"
    if token.isdecimal():
        return "digits"
    if token.isalpha():
        return "letters"
    return "mixed" if any(map(str.isalnum, token)) else "signs"


def is_capitalised(token: str) -> bool:
    """Like a name, or the first word of a title."""
    return token[0].isupper() and token[1:].islower()


def symbols_of(guesses: Sequence[str], alphabet: str | None) -> set[str]:
    """The characters that a guess of this puzzle may have."""
    seen = set(alphabet or "").union(*guesses)
    symbols = seen | set("".join(seen).swapcase()) | set(BLANKS)
    if not alphabet:
        letters = set(filter(str.isalpha, seen))
        are_few = len(letters) <= min(FEW_SYMBOLS, sum(map(len, guesses)) / 3)
        for kind in (DIGITS,) if are_few else (DIGITS, ascii_lowercase, ascii_uppercase):
            symbols.update(() if seen.isdisjoint(kind) else kind)
    return symbols


def resembles_guess(token: str, symbols: set[str], length: int) -> bool:
    """Whether a token could be a guess that lost, gained or mistyped a few symbols."""
    if len(token) < length * 0.6 or not token.strip(BLANKS):
        return False
    known = sum(map(symbols.__contains__, token))
    return known >= len(token) * 0.75 or (len(token) == length > 2 and known == length - 1)
