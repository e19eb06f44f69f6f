"""A puzzle as the user states it: clues, an alphabet and optional rules."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import repeat
from operator import index
from typing import Any, NamedTuple

from .alphabet import (
    BLANKS,
    blank_of,
    characters_outside,
    describe_alphabet,
    families,
    infer_alphabet,
    parse_alphabet,
    spelling,
)
from .errors import InputError
from .kernels.scoring import matches
from .limits import MAX_CANDIDATES, MAX_CLUES, MAX_GUESS_SYMBOLS, MAX_LENGTH


class Clue(NamedTuple):
    """A guess and how many of its positions match the secret."""

    guess: str
    matches: int
    name: str | None = None
    line: int | None = None


@dataclass(frozen=True, init=False, eq=False)
class Puzzle:
    """Guesses and candidates are held in the alphabet's own letter case.

    A character of a guess that is not in the alphabet is a blank, and matches nothing.
    `alphabet_assumed` says that the alphabet is only the symbols seen, so a job must confirm
    that an unseen symbol would not change its answer. Candidates of another length, or with a
    symbol outside the alphabet, cannot be the secret and are left out. The names and lines of
    clues do not count when puzzles are compared.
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
        stated, guesses, counts = _typed_clues(clues)
        words = None if candidates is None else listed_words(candidates)
        length = _common_length(stated, guesses, length, words)
        _check_counts(stated, counts, length)
        if distinct not in (True, False):
            raise InputError(f"distinct must be True or False, not {_brief(distinct)}")
        if words is not None:
            words = _words_of_length(words, length)
        if alphabet is None:
            alphabet, alphabet_assumed = alphabet_for(stated, words)
        elif isinstance(alphabet, str):
            alphabet = parse_alphabet(alphabet)
        else:
            raise InputError(f"the alphabet must be a string like '0-9', not {_brief(alphabet)}")
        if strangers := characters_outside("".join(guesses), alphabet + blank_of(alphabet)):
            stated = _respelled_clues(stated, strangers, alphabet)
        vars(self).update(
            clues=stated,
            alphabet=alphabet,
            length=length,
            distinct=bool(distinct),
            candidates=None if words is None else _words_in_alphabet(words, alphabet),
            alphabet_assumed=alphabet_assumed and words is None,
        )

    def scores(self, secret: str) -> list[int]:
        """The matches that each clue's guess has with `secret`."""
        return [matches(clue.guess, secret) for clue in self.clues]

    def read_secret(self, text: str) -> str:
        """A secret that a user typed, in the alphabet's letter case."""
        if not isinstance(text, str):
            raise InputError(f"the secret must be a string, not {_brief(text)}")
        secret = text.strip()
        if len(secret) != self.length:
            raise InputError(f"the secret has {_symbols(len(secret))}, the puzzle {self.length}")
        symbols = self.alphabet
        if self.alphabet_assumed:
            symbols += secret.lower() if self.alphabet.islower() else secret.upper()
        secret = secret.translate(spelling(set(secret), symbols))
        for symbol in sorted(characters_outside(secret, self.alphabet)):
            if symbol in BLANKS or symbol.isspace() or not symbol.isprintable():
                raise InputError(f"the secret has a blank at position {secret.index(symbol) + 1}")
            if not self.alphabet_assumed:
                raise InputError(f"the secret has {_outside(symbol, self.alphabet)}")
        return secret

    def label(self, number: int) -> str:
        """How clue `number`, counted from 1, is named in reports."""
        clue = self.clues[number - 1]
        details = [f"line {clue.line}"] if clue.line else []
        details += [harmless(clue.name)] if clue.name else []
        return f"clue {number} ({', '.join(details)})" if details else f"clue {number}"

    def _meaning(self) -> tuple[object, ...]:
        rules = self.alphabet, self.length, self.distinct, self.candidates, self.alphabet_assumed
        return tuple(clue[:2] for clue in self.clues), *rules

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Puzzle) and self._meaning() == other._meaning()

    def __hash__(self) -> int:
        return hash(self._meaning())


def harmless(text: str, width: int = 60) -> str:
    """A user's text, short and free of control characters, for a one-line message."""
    shown = "".join(c if c.isprintable() else repr(c)[1:-1] for c in text[:width])
    return shown + "..." if len(text) > width else shown


def alphabet_for(clues: Sequence[Clue], words: Iterable[str] | None) -> tuple[str, bool]:
    """The alphabet that some clues imply, and whether it is only assumed."""
    joined = "".join([clue.guess for clue in clues])
    seen = characters_outside(joined)
    if words is not None:
        return infer_alphabet(seen, characters_outside("".join(words)))
    groups = families(seen)
    if len(groups) > 1:
        sample = Counter(joined[:100_000])
        rare, *_, usual = sorted(
            groups, key=lambda name: (sum(sample[s] for s in groups[name]), name)
        )
        place, symbol = _first_with(clues, groups[rare])
        raise InputError(
            f"{place} has a {rare} ({symbol!r}) among {usual}s; "
            "if that is meant, declare the alphabet with --alphabet"
        )
    return infer_alphabet(seen)


def two_counts(place: str) -> InputError:
    return InputError(
        f"{place} has two counts; a clue has only its exact matches, and "
        "'right symbol, wrong place' feedback is a different game"
    )


def check_size(clues: int, length: int, symbols: int = 0) -> None:
    """Refuses a puzzle past the limits."""
    if length > MAX_LENGTH:
        raise InputError(f"{length:,} positions are more than the limit of {MAX_LENGTH:,}")
    if clues > MAX_CLUES:
        raise InputError(f"there are more clues than the limit of {MAX_CLUES:,}")
    if max(clues * length, symbols) > MAX_GUESS_SYMBOLS:
        raise InputError(f"there are more guess symbols than the limit of {MAX_GUESS_SYMBOLS:,}")


def _typed_clues(clues: Any) -> tuple[tuple[Clue, ...], Sequence[str], Sequence[int]]:
    """The clues, their guesses and their counts. Uniform input takes no Python loop."""
    if type(clues) not in (list, tuple):
        if isinstance(clues, str | bytes) or not isinstance(clues, Iterable):
            raise InputError(f"clues must be (guess, matches) pairs, not {_brief(clues)}")
        clues = list(clues.items() if isinstance(clues, Mapping) else clues)
    if not clues:
        return (), (), ()
    check_size(len(clues), 0)
    kinds = set(map(type, clues))
    if kinds == {Clue} or (kinds <= {tuple, list} and set(map(len, clues)) == {2}):
        guesses, counts, *origins = zip(*clues, strict=True)
        if set(map(type, guesses)) == {str} and set(map(type, counts)) == {int}:
            if not origins:
                rows = zip(guesses, counts, repeat(None), repeat(None))
                return tuple(map(tuple.__new__, repeat(Clue), rows)), guesses, counts
            if set(map(type, origins[0])) <= {str, type(None)}:
                return tuple(clues), guesses, counts
    return _typed_clues([_typed_clue(clue, number) for number, clue in enumerate(clues, 1)])


def _typed_clue(stated: Any, number: int) -> Clue:
    try:
        guess, count, name, line = Clue(*(() if isinstance(stated, str) else stated))
    except TypeError:
        raise InputError(f"clue {number} is no (guess, matches) pair: {_brief(stated)}") from None
    if not isinstance(guess, str):
        raise InputError(f"clue {number} needs a string as its guess, not {_brief(guess)}")
    if not isinstance(name, str | None):
        raise two_counts(f"clue {number}")
    # Joining turns a subclass, such as NumPy's string, into a plain one.
    count = _whole(count, f"the count of clue {number}")
    return Clue("".join(guess), count, "".join(name or "") or None, line)


def _whole(value: Any, what: str) -> int:
    """Accepts NumPy's integers too, but not True and False."""
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise InputError(f"{what} must be a whole number, not {_brief(value)}")
    if abs(index(value)) > 10**18:
        raise InputError(f"{what} is too large")
    return index(value)


def listed_words(candidates: Any) -> Sequence[str]:
    if isinstance(candidates, str | bytes) or not isinstance(candidates, Iterable):
        raise InputError(f"candidates must be a list of words, not {_brief(candidates)}")
    words = list(candidates)
    if len(words) > MAX_CANDIDATES:
        raise InputError(f"there are more candidates than the limit of {MAX_CANDIDATES:,}")
    if not all(map(isinstance, words, repeat(str))):
        raise InputError("every candidate must be a string")
    if not words:
        raise InputError("the list of candidates is empty")
    return words


def _common_length(
    clues: Sequence[Clue], guesses: Sequence[str], length: int | None, words: Sequence[str] | None
) -> int:
    lengths = set(map(len, guesses))
    if length is not None:
        length, others = _whole(length, "the length"), "but the length is"
    elif guesses:
        length = len(guesses[0])
        if len(lengths) > 1:
            length = Counter(map(len, guesses)).most_common(1)[0][0]
        others = "the others"
    elif words and len(set(map(len, words))) == 1:
        length = len(words[0])
    else:
        raise InputError("a puzzle without clues needs a length")
    if length < 1:
        raise InputError("a puzzle needs at least one position")
    check_size(len(clues), length)
    if lengths - {length}:
        at = next(at for at, guess in enumerate(guesses) if len(guess) != length)
        raise InputError(
            f"{place_of(clues, at)} has {_symbols(len(guesses[at]))}, {others} {length}"
        )
    return length


def _check_counts(clues: Sequence[Clue], counts: Sequence[int], length: int) -> None:
    if counts and (min(counts) < 0 or max(counts) > length):
        at = next(at for at, count in enumerate(counts) if not 0 <= count <= length)
        claim = _whole(counts[at], f"the count of {place_of(clues, at)}")
        raise InputError(f"{place_of(clues, at)} claims {claim} matches in {length} positions")


def _respelled_clues(clues: Sequence[Clue], strangers: set[str], alphabet: str) -> tuple[Clue, ...]:
    table = spelling(strangers, alphabet)
    table.update((ord(blank), blank_of(alphabet)) for blank in strangers.intersection(BLANKS))
    if unknown := {symbol for symbol in strangers if ord(symbol) not in table}:
        place, symbol = _first_with(clues, unknown)
        raise InputError(f"{place} has {_outside(symbol, alphabet)}")
    return tuple([Clue(clue.guess.translate(table), *clue[1:]) for clue in clues])


def _words_of_length(words: Sequence[str], length: int) -> Sequence[str]:
    kept = [word for word in words if len(word) == length]
    if not kept:
        raise InputError(f"no candidate has {_symbols(length)}, as the guesses do")
    return kept


def _words_in_alphabet(words: Sequence[str], alphabet: str) -> tuple[str, ...]:
    joined, length = "".join(words), len(words[0])
    strangers = characters_outside(joined, alphabet)
    if table := spelling(strangers, alphabet):
        joined = joined.translate(table)
        words = [joined[start : start + length] for start in range(0, len(joined), length)]
    if unknown := {symbol for symbol in strangers if ord(symbol) not in table}:
        words = list(filter(unknown.isdisjoint, words))
    if not words:
        raise InputError(f"no candidate is within the alphabet {describe_alphabet(alphabet)}")
    return tuple(dict.fromkeys(words))


def place_of(clues: Sequence[Clue], at: int) -> str:
    """Where an error message sends the user for `clues[at]`."""
    clue = clues[at]
    place = f"line {clue.line}" if clue.line else f"clue {at + 1}"
    return f"{place} ({harmless(clue.name)})" if clue.name else place


def _first_with(clues: Sequence[Clue], symbols: set[str]) -> tuple[str, str]:
    at = next(at for at, clue in enumerate(clues) if not symbols.isdisjoint(clue.guess))
    return place_of(clues, at), next(symbol for symbol in clues[at].guess if symbol in symbols)


def _outside(symbol: str, alphabet: str) -> str:
    return f"{symbol!r}, which is not in the alphabet {describe_alphabet(alphabet)}"


def _symbols(count: int) -> str:
    return "1 symbol" if count == 1 else f"{count} symbols"


def _brief(value: object) -> str:
    return harmless(repr(value), 40)
