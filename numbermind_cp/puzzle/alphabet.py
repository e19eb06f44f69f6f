"""Alphabets: reading and writing their specs, and inferring one from the symbols seen."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain

from ..runtime.errors import InputError
from .clues import Clue, place_of
from .limits import MAX_ALPHABET
from .wording import harmless

BLANKS = "._?-"
DIGITS = "0123456789"
_LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
_WRAPPERS = ("[]", "{}", "()", '""', "''")
_EMOJI_STYLE = "\ufe0f"


@lru_cache(maxsize=64)
def parse_alphabet(spec: str) -> str:
    """The symbols of a spec such as `01`, `0-9A-F`, `A,B,C` or `+-`.

    The result is itself a spec for the same symbols, in the same order.
    """
    if _looks_like_numbers(spec):
        raise InputError(
            f"the alphabet {spec} runs past 9, but a symbol is one character; "
            "list longer ones with --symbols"
        )
    symbols = _expand(spec)
    if not symbols:
        raise InputError("the alphabet is empty")
    for index, symbol in enumerate(symbols):
        if not symbol.isprintable():
            raise InputError(f"the alphabet has the unprintable character {symbol!r}")
        if symbol in symbols[:index]:
            raise InputError(f"the alphabet repeats {symbol!r}; write it like 0-9, A-E or ACGT")
    return spec_of(symbols)


def describe_alphabet(symbols: Sequence[str]) -> str:
    """A short spec that parses back to a string of symbols, or the start of a list of words."""
    if not isinstance(symbols, str):
        return harmless(", ".join(symbols[:60]))
    runs: list[str] = []
    for symbol in symbols:
        if runs and ord(symbol) == ord(runs[-1][-1]) + 1 and _same_kind(runs[-1][-1], symbol):
            runs[-1] += symbol
        else:
            runs.append(symbol)
    spec = "".join(f"{run[0]}-{run[-1]}" if len(run) > 2 else run for run in runs)
    return symbols if _looks_like_numbers(spec) else spec


def _looks_like_numbers(spec: str) -> bool:
    """Whether it is like `1-46`, which people write for 46 symbols and not for five."""
    return spec[1:2] == "-" and len(spec) == 4 and spec.replace("-", "", 1).isdecimal()


def likely_alphabet(symbols: str) -> str:
    """A usual alphabet with more than the symbols seen, or else just those, as a spec."""
    if set(symbols) <= set(DIGITS):
        return "0-9"
    for usual in ("ABCD", "ABCDE", "ACGT", "ACGTN", "ABCDEF", _LETTERS):
        for cased in (usual, usual.lower()):
            if set(symbols) < set(cased):
                return describe_alphabet(cased)
    return describe_alphabet(symbols)


def infer_alphabet(
    seen: set[str], clues: Sequence[Clue], words: Sequence[str] | None = None
) -> tuple[str, bool]:
    """An alphabet for the characters seen in some clues, and whether it is only assumed."""
    if words is None:
        _require_one_family(seen, clues)
        _require_one_case(seen, clues)
        if "+" in seen and seen <= set("+-."):
            return "+-", False
        require_clear_blanks(seen, "--alphabet")
    seen = {symbol for symbol in seen if _can_be_symbol(symbol)} - set(BLANKS)
    if words is not None:
        in_words = {
            symbol for symbol in characters_outside("".join(words)) if _can_be_symbol(symbol)
        }
        upper = not any(map(str.islower, in_words))
        return _from_set({_recase(symbol, upper) for symbol in seen | in_words}), False
    upper = any(map(str.isupper, seen))
    seen = {_recase(symbol, upper) for symbol in seen}
    if not seen:
        raise InputError("no guess shows a symbol: pass --alphabet, such as 0-9 or A-D")
    if seen <= set("01"):
        raise InputError("only 0 and 1 occur: pass --alphabet 01 or --alphabet 0-9")
    if seen <= set(DIGITS) and seen & set("789"):
        return DIGITS, False
    for pair in ("TF", "tf", "YN", "yn"):
        if seen <= set(pair):
            return pair, False
    return _from_set(seen), True


def _require_one_family(seen: set[str], clues: Sequence[Clue]) -> None:
    if len(groups := families(seen)) < 2:
        return
    sample = Counter(symbol for clue in clues[:1000] for symbol in clue.guess[:100])
    rare, *_, usual = sorted(groups, key=lambda name: (sum(sample[s] for s in groups[name]), name))
    found = (
        f"{place_of(clues, at)} has a {rare} ({symbol!r})"
        for at, clue in enumerate(clues)
        for symbol in clue.guess
        if symbol in groups[rare]
    )
    raise InputError(
        f"{next(found, f'there is a {rare}')} among {usual}s; "
        "if that is meant, declare the alphabet with --alphabet"
    )


def _require_one_case(seen: set[str], clues: Sequence[Clue]) -> None:
    """Case is ignored between guesses, and in a capitalised word. In `ABaB` it may matter."""
    if not any(symbol.islower() and symbol.upper() in seen for symbol in seen):
        return
    words = [clue.guess if isinstance(clue.guess, str) else "" for clue in clues]
    has_upper = any(word.isupper() for word in words)
    for at, word in enumerate(words):
        if word.upper() != word != word.lower() and (has_upper or word != word.capitalize()):
            letters = {symbol for symbol in seen if _can_be_symbol(symbol)} - set(BLANKS)
            kept = describe_alphabet(_from_set(letters))
            folded = describe_alphabet(_from_set({_recase(letter, True) for letter in letters}))
            raise InputError(
                f"{place_of(clues, at)} mixes upper and lower case; pass --alphabet {kept} "
                f"if case matters, or --alphabet {folded} if not"
            )


def doubtful_blanks(seen: set[str]) -> set[str]:
    """Among signs like `*`, `×` and `<=`, a blank's mark may be one more; so may `-` beside `+`."""
    others = seen.difference(BLANKS)
    if others and all(map(_is_sign, chain.from_iterable(others))):
        return seen.intersection(BLANKS)
    return seen & {"-"} if "+" in seen else set()


def require_clear_blanks(seen: set[str], option: str) -> None:
    if mark := min(doubtful_blanks(seen), default=""):
        raise InputError(
            f"{mark!r} may be a symbol or a blank; declare the symbols with {option}, "
            f"or pass --blank '{mark}'"
        )


def _is_sign(character: str) -> bool:
    """Pictures, such as emoji and suits, are no signs."""
    if character.isascii():
        return not character.isalnum()
    from unicodedata import category

    return category(character).startswith(("Sm", "Sc", "P"))


def families(seen: set[str]) -> dict[str, set[str]]:
    """Symbols by family. Two families in one puzzle suggest a slip, such as O for 0."""
    groups: dict[str, set[str]] = {}
    has_digits = not seen.isdisjoint(DIGITS)
    for symbol in seen - set(BLANKS):
        if symbol in DIGITS:
            groups.setdefault("digit", set()).add(symbol)
        elif symbol.isalpha():
            groups.setdefault(_script(symbol) + "letter", set()).add(symbol)
        elif has_digits and _can_be_symbol(symbol):
            groups.setdefault("sign", set()).add(symbol)
    return groups


def blank_of(alphabet: str) -> str:
    """The character that stands for a blank in stored guesses."""
    for blank in BLANKS:
        if blank not in alphabet:
            return blank
    return next(chr(code) for code in range(0x2423, 0x2800) if chr(code) not in alphabet)


def spelling(characters: set[str], alphabet: str) -> dict[int, str]:
    """A `str.translate` table from those characters that spell a symbol in the other case."""
    if any(map(str.isupper, alphabet)) and any(map(str.islower, alphabet)):
        return {}
    by_fold = {symbol.casefold(): symbol for symbol in alphabet}
    return {
        ord(character): by_fold[character.casefold()]
        for character in characters
        if character not in alphabet and character.casefold() in by_fold
    }


def characters_outside(text: str, known: str = "") -> set[str]:
    """`set(text) - set(known)`, at the speed of a byte copy where the text is ASCII."""
    if not text.isascii():
        return set(text).difference(known)
    found: set[str] = set()
    rest = text.encode().translate(None, known.encode())
    while rest:
        sample = bytes(set(rest[:512]))
        found.update(sample.decode())
        rest = rest.translate(None, sample)
    return found


def _expand(spec: str) -> str:
    """Between two letters or digits, `-` is a range and `,` or `/` a separator."""
    text = "".join(spec.replace(_EMOJI_STYLE, "").split())
    if text[:1] + text[-1:] in _WRAPPERS and any(map(str.isalnum, text)):
        text = text[1:-1]
    symbols = ""
    for index, character in enumerate(text):
        before, after = text[max(index - 1, 0) : index], text[index + 1 : index + 2]
        if character not in "-–,/" or not (before.isalnum() and after.isalnum()):
            symbols += character
        elif character in "-–":
            if before >= after or not _same_kind(before, after):
                raise InputError(f"the alphabet's {before}-{after} is no range like 0-9 or A-E")
            symbols += "".join(map(chr, range(ord(before) + 1, ord(after))))
        if len(symbols) > MAX_ALPHABET:
            raise InputError(f"the alphabet has more than the limit of {MAX_ALPHABET} symbols")
    return symbols


def spec_of(symbols: str) -> str:
    """Moves punctuation to the end if it would otherwise be read as part of a spec."""
    try:
        if _expand(symbols) == symbols:
            return symbols
    except InputError:
        pass
    return "".join(sorted(symbols, key=lambda symbol: not symbol.isalnum()))


def _from_set(symbols: set[str]) -> str:
    if len(symbols) > MAX_ALPHABET:
        raise InputError(f"{len(symbols):,} different symbols occur; the limit is {MAX_ALPHABET}")
    return parse_alphabet(spec_of("".join(sorted(symbols))))


def _same_kind(first: str, second: str) -> bool:
    kinds = [(c.isalnum(), c.isdigit(), c.isupper(), c.islower()) for c in (first, second)]
    return first.isalnum() and kinds[0] == kinds[1]


def _can_be_symbol(character: str) -> bool:
    return character.isprintable() and character not in (" ", _EMOJI_STYLE)


def _recase(symbol: str, upper: bool) -> str:
    cased = symbol.upper() if upper else symbol.lower()
    if len(cased) == 1 and cased.casefold() == symbol.casefold():
        return cased
    return symbol


def _script(letter: str) -> str:
    """Greek and Cyrillic have letters that look like Latin ones."""
    if "\u0370" <= letter <= "\u03ff":
        return "Greek "
    return "Cyrillic " if "\u0400" <= letter <= "\u052f" else ""
