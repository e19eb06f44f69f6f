"""Read a secret that a user typed: as a string, a list of symbols, or `POSITION=SYMBOL` pairs."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from ..runtime.errors import InputError
from .alphabet import BLANKS
from .symbols import Secret
from .values import label, split_list
from .wording import brief, plural

if TYPE_CHECKING:
    from .puzzle import Puzzle


def read_secret(puzzle: "Puzzle", stated: Any) -> Secret:
    """A symbol outside the alphabet is kept where the alphabet may only be what was seen."""
    if not isinstance(stated, str | list | tuple | Mapping) and not getattr(stated, "ndim", 0):
        raise InputError(f"the secret must be a string or a list of symbols, not {brief(stated)}")
    names = _split(puzzle, stated.strip()) if isinstance(stated, str) else stated
    if isinstance(names, Mapping):
        names = _by_position(puzzle, names)
    names = [name if isinstance(name, str) else label(name, "a symbol") for name in names]
    if len(names) != puzzle.length:
        has = plural(len(names), "symbol")
        raise InputError(f"the secret has {has}, the puzzle {puzzle.length}")
    spelled = {name: _spelled(puzzle, name, names) for name in dict.fromkeys(names)}
    secret = tuple(map(spelled.__getitem__, names))
    short = isinstance(puzzle.alphabet, str) and max(map(len, spelled.values())) == 1
    return "".join(secret) if short else secret


def _split(puzzle: "Puzzle", text: str) -> Any:
    if isinstance(puzzle.alphabet, str) and len(text) == puzzle.length:
        return text
    if puzzle.length == 1 and puzzle.spelling.find(text) is not None:
        return [text]
    items = split_list(text)
    if items and all("=" in item and puzzle.spelling.find(item) is None for item in items):
        sides = [item.partition("=") for item in items]
        pairs = {position.strip(): symbol.strip() for position, _, symbol in sides}
        if len(pairs) < len(items):
            raise InputError("the secret names a position twice")
        return pairs
    return items if len(items) > 1 or puzzle.length == 1 != len(text) else text


def _by_position(puzzle: "Puzzle", pairs: Mapping[Any, Any]) -> list[Any]:
    held = {puzzle.places.find(name, "the secret"): symbol for name, symbol in pairs.items()}
    if puzzle.pairing and puzzle.positions:
        for position, partner in list(held.items()):
            held.setdefault(puzzle.places.find(partner, "the secret"), puzzle.positions[position])
    return [held.get(position, "") for position in range(puzzle.length)]


def _spelled(puzzle: "Puzzle", name: str, names: list[str]) -> str:
    alphabet = puzzle.alphabet
    if (index := puzzle.spelling.find(name.strip())) is not None:
        return alphabet[index]
    if name.strip() in ("", *BLANKS) or not name.isprintable():
        raise InputError(f"the secret has a blank at position {names.index(name) + 1}")
    if not puzzle.alphabet_assumed and puzzle.candidates is None:
        raise InputError(f"the secret has {puzzle.spelling.outside(name)}")
    if not isinstance(alphabet, str) or not (alphabet.islower() or alphabet.isupper()):
        return name
    cased = name.lower() if alphabet.islower() else name.upper()
    return cased if len(cased) == len(name) else name
