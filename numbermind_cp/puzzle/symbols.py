"""Intern symbols to integers on the way in, and spell them on the way out.

A *code* is a guess or a secret as a string in which each character's number is the index of a
symbol. So it hashes, slices and counts at the speed of text, and holds none.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import chain
from typing import Any

from ..runtime.errors import InputError
from .alphabet import (
    BLANKS,
    blank_of,
    characters_outside,
    describe_alphabet,
    infer_alphabet,
    parse_alphabet,
    require_clear_blanks,
    spec_of,
    spelling,
)
from .clues import Clue, Guess, Pairs, place_of
from .limits import MAX_SYMBOLS
from .matches import labels_of
from .positions import Labels, Positions
from .values import label, listed, split_list
from .wording import brief

Code = str
# A string where every symbol is one character.
Secret = str | tuple[str, ...]

# The label of a symbol that no guess shows. It is a noncharacter, so no guess can.
UNSEEN = "\ufdd0"


class Symbols:
    """An alphabet. The index after its last symbol is kept for UNSEEN, and the next is a blank."""

    def __init__(self, alphabet: Secret, blank: str | None = None) -> None:
        self.alphabet = alphabet
        self.blank = blank or chr(len(alphabet) + 1)

    def spell(self, code: Code) -> Secret:
        """A blank is a character like `.` in a string, and "" in a tuple."""
        if isinstance(self.alphabet, str):
            return code.translate(self._spellings)
        return labels_of(code, self._spellings)

    def find(self, name: str) -> int | None:
        """The index of the symbol. Case is ignored, unless it tells symbols apart."""
        if isinstance(self.alphabet, str):
            name = name.translate(spelling(set(name), self.alphabet))
            return self.alphabet.index(name) if len(name) == 1 and name in self.alphabet else None
        return self._labels.find(name)

    def respell(self, name: str, where: str) -> str:
        if (index := self.find(name)) is None:
            raise InputError(f"{where} has {self.outside(name)}")
        return self.alphabet[index]

    def outside(self, name: str) -> str:
        return f"{brief(name)}, which is not in the alphabet {describe_alphabet(self.alphabet)}"

    @cached_property
    def _labels(self) -> Labels:
        return Labels(self.alphabet, "the symbols")

    @cached_property
    def _spellings(self) -> dict[int, str]:
        blank = blank_of(self.alphabet) if isinstance(self.alphabet, str) else ""
        return {**dict(enumerate(self.alphabet)), ord(self.blank): blank}


def stated_alphabet(alphabet: Any, symbols: Any) -> Secret | None:
    """From a spec like `0-9`, or from a list of labels."""
    if isinstance(alphabet, str) and symbols is None:
        return parse_alphabet(alphabet)
    if alphabet is not None and symbols is not None:
        raise InputError("give either an alphabet or symbols, not both")
    if alphabet is None and symbols is None:
        return None
    if not isinstance(symbols if alphabet is None else alphabet, Iterable):
        raise InputError("the alphabet must be a string like '0-9', or a list of symbols")
    names = listed(symbols if alphabet is None else alphabet, "the symbols")
    return _alphabet_of([label(name, "a symbol") for name in names])


def inferred_alphabet(
    clues: Sequence[Clue], named: Iterable[str], words: Sequence[Secret] | None, blanks: set[str]
) -> tuple[Secret, bool]:
    """The alphabet that guesses, words and the symbols `named` in rules imply, and if assumed."""
    texts = [clue.guess for clue in clues if type(clue.guess) is str]
    lists = [_names(clue.guess) for clue in clues if type(clue.guess) is not str]
    lists += [word for word in words or () if type(word) is not str]
    labels = dict.fromkeys(chain(named, *lists))
    if any(len(name) > 1 for name in labels if name not in blanks):
        spelled = chain(*(word for word in words or () if type(word) is str), *texts)
        seen = {*labels, *spelled} - blanks - {""}
        require_clear_blanks(seen, "--symbols")
        return _alphabet_of(sorted(seen.difference(BLANKS), key=_natural)), words is None
    listed_words = None if words is None else ["".join(word) for word in words]
    seen = characters_outside("".join(texts)).union(labels) - blanks - {""}
    return infer_alphabet(seen, clues, listed_words)


def intern_guesses(
    clues: tuple[Clue, ...], symbols: Symbols, positions: Positions, blanks: set[str]
) -> tuple[tuple[Clue, ...], Code, dict[int, list[tuple[int, int]]]]:
    """The clues in the alphabet's spelling, all their codes end to end, and their *surplus*.

    That is the (position, symbol) pairs for which a code has no room, since a position repeats.
    """
    alphabet = symbols.alphabet
    joined = _joined(clues) if isinstance(alphabet, str) else None
    if joined is not None and not blanks and joined.isascii() and len(alphabet) < 126:
        # The usual case, at the speed of a byte copy.
        translated = joined.encode().translate(_ascii_codes(alphabet))
        if translated.isascii():
            return clues, translated.decode(), {}
    codes = _Codes(symbols, blanks)
    if joined is not None and isinstance(alphabet, str):
        strangers = characters_outside(joined, alphabet)
        if all(codes.knows(stranger) for stranger in strangers):
            table = {ord(symbol): index for index, symbol in enumerate(alphabet)}
            coded = joined.translate(table | {ord(s): ord(codes[s]) for s in strangers})
            if strangers - {blank_of(alphabet)}:
                text, size = symbols.spell(coded), positions.length
                clues = tuple(
                    [Clue(text[at * size : (at + 1) * size], *c[1:]) for at, c in enumerate(clues)]
                )
            return clues, coded, {}
    interned, parts, surplus = [], [], {}
    for at, clue in enumerate(clues):
        try:
            if isinstance(clue.guess, Pairs):
                where = place_of(clues, at)
                named = [(positions.find(name, where), codes[s]) for name, s in clue.guess]
                pairs = sorted({(place, ord(s)) for place, s in named if s != symbols.blank})
                first = dict(reversed(pairs))
                blank = ord(symbols.blank)
                code = "".join([chr(first.get(place, blank)) for place in range(positions.length)])
                if len(first) < len(pairs):
                    surplus[at] = [pair for pair in pairs if first[pair[0]] != pair[1]]
            else:
                code = "".join(map(codes.__getitem__, clue.guess))
        except KeyError as unknown:
            stranger = symbols.outside(unknown.args[0])
            raise InputError(f"{place_of(clues, at)} has {stranger}") from None
        parts.append(code)
        guess = Pairs((p, alphabet[s]) for p, s in pairs) if at in surplus else symbols.spell(code)
        interned.append(Clue(guess, *clue[1:]))
    return tuple(interned), "".join(parts), surplus


def split_guesses(clues: tuple[Clue, ...]) -> tuple[Clue, ...]:
    """Where symbols are words, a guess given as text like `red, tan` is a list of them."""
    return tuple(
        clue._replace(guess=tuple(split_list(clue.guess)))
        if isinstance(clue.guess, str) and ("," in clue.guess or " " in clue.guess)
        else clue
        for clue in clues
    )


class _Codes(dict[str, str]):
    """The code of each spelling met. A symbol wins over a usual blank, but not a stated one."""

    def __init__(self, symbols: Symbols, blanks: set[str]) -> None:
        self._symbols = symbols
        self._blanks = blanks

    def __missing__(self, name: str) -> str:
        index = None if name in self._blanks else self._symbols.find(name)
        if index is None and name not in self._blanks and name not in ("", *BLANKS):
            raise KeyError(name)
        self[name] = self._symbols.blank if index is None else chr(index)
        return self[name]

    def knows(self, name: str) -> bool:
        try:
            return bool(self[name])
        except KeyError:
            return False


def _joined(clues: Sequence[Any]) -> str | None:
    """The guesses end to end, if all are strings."""
    try:
        return "".join([clue.guess for clue in clues])
    except TypeError:
        return None


@lru_cache(maxsize=16)
def _ascii_codes(alphabet: str) -> bytes:
    """A `bytes.translate` table, under which any other spelling leaves ASCII."""
    codes = {symbol: index for index, symbol in enumerate(alphabet)}
    codes[blank_of(alphabet)] = len(alphabet) + 1
    return bytes([codes.get(chr(byte), 255) for byte in range(256)])


def _alphabet_of(names: list[str]) -> Secret:
    if not names:
        raise InputError("the alphabet is empty")
    if len(names) > MAX_SYMBOLS:
        raise InputError(f"{len(names):,} different symbols occur; the limit is {MAX_SYMBOLS:,}")
    Labels(names, "the symbols")
    if all(len(name) == 1 for name in names):
        return parse_alphabet(spec_of("".join(names)))
    return tuple(names)


def _names(guess: Guess) -> Sequence[str]:
    return [symbol for _, symbol in guess] if isinstance(guess, Pairs) else guess


def _natural(name: str) -> tuple[int, str, str]:
    """Numbers in their order, and then words."""
    return (len(name) if name.isdecimal() else MAX_SYMBOLS), name.casefold(), name
