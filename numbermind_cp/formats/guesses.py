"""Checks on the guesses of a puzzle as a whole, whichever adapter read them."""

from itertools import chain
from typing import Any

from ..puzzle import Clue
from ..puzzle.alphabet import BLANKS, characters_outside
from ..puzzle.clues import Pairs, place_of
from ..puzzle.wording import plural
from ..runtime.errors import InputError
from .draft import Rules, counts_up, quoted

SPREADSHEET_DIGITS = 15
AS_TEXT = "store that column as text"


def shape_of(word: str) -> str:
    """Words of one shape can be mistaken for each other. A blank has none."""
    if not (word := word.strip(BLANKS)):
        return ""
    if not word.strip("0123456789" + BLANKS):
        return "digits"
    if word.islower() or word.isupper():
        return "lower" if word.islower() else "upper"
    return "capitalised" if word[0].isupper() and word[1:2].islower() else "other"


def without_filler(clues: list[Clue], rules: Rules) -> list[Clue]:
    """A mark that is in the same places of every guess, as in `9-0-3`, may be no blank."""
    guesses: list[Any] = [clue.guess for clue in clues]
    if set(map(type, guesses)) != {str} or len(set(map(len, guesses))) > 1 or len(clues) < 2:
        return clues
    first = guesses[0]
    if "." in first and counts_up([guess.partition(".")[0] for guess in guesses]):
        # `1.90342` is an item of a numbered list.
        return [clue._replace(guess=str(clue.guess).partition(".")[2]) for clue in clues]
    for mark in BLANKS:
        if mark not in first or mark in rules.characters or rules.length == len(first):
            continue
        places, joined = [at for at, symbol in enumerate(first) if symbol == mark], "".join(guesses)
        everywhere = all(set(joined[at :: len(first)]) == {mark} for at in places)
        if not everywhere or joined.count(mark) > len(places) * len(guesses):
            continue
        shorter = len(first) - len(places)
        if rules.length == shorter or (shorter > 2 and places == list(range(1, len(first), 2))):
            return [clue._replace(guess=str(clue.guess).replace(mark, "")) for clue in clues]
        if rules.length is None and shorter:
            raise InputError(
                f"every guess has {quoted(mark)} in the same place; pass --length {len(first)} "
                f"if that is a blank, or --length {shorter} if it only separates"
            )
    return clues


def check_titles_among(clues: list[Clue]) -> None:
    """`Botany 2` among guesses in one case may be a title, and so may `MATH 3` above A to D."""
    words = [clue.guess if isinstance(clue.guess, str) else "" for clue in clues]
    odd = [at for at, word in enumerate(words) if word[1:2].islower() and word.istitle()]
    if len(odd) * 2 > len(clues):
        odd = []
    if len(clues) > 3 and len(words[0]) <= 20 and words[0].isalpha():
        others = "".join(words[1:]).upper()
        symbols = characters_outside(others, BLANKS)
        if len(set(words[0].upper()) - symbols) > 2 and len(symbols) <= min(5, len(others) / 3):
            odd = [0]
    if odd:
        raise InputError(
            f"line {clues[odd[0]].line} may be a title, as no other guess is like it; "
            "put # before it, or declare the alphabet with --alphabet"
        )


def are_numbers(clues: list[Clue]) -> bool:
    """Whether a spreadsheet could have held every guess as a number."""
    guesses = [clue.guess for clue in clues]
    return all(type(g) is str and g.isdecimal() and (g[0] != "0" or g == "0") for g in guesses)


def check_numbers(clues: list[Clue], length: int | None) -> None:
    """Refuses guesses of digits that a spreadsheet has damaged by holding them as numbers."""
    if length is None:
        length = max([0] + [len(clue.guess) for clue in clues])
    for at, clue in enumerate(clues):
        if len(clue.guess) < length:
            raise InputError(
                f"{place_of(clues, at)} has {plural(len(clue.guess), 'symbol')}, not {length}; "
                f"if a spreadsheet dropped leading zeros, {AS_TEXT}"
            )
    tails = "".join([str(clue.guess[SPREADSHEET_DIGITS:]) for clue in clues])
    if len(clues) > 1 and set(tails) == {"0"}:
        raise InputError(
            f"every guess has only zeros after its 15th digit, as a spreadsheet rounds; {AS_TEXT}"
        )


def in_one_case(clues: list[Clue]) -> list[Clue]:
    """Spells each undeclared word in lists and pairs as it was first spelled."""
    lists: list[Any] = [clue.guess for clue in clues if type(clue.guess) is tuple]
    lists += [[name for _, name in clue.guess] for clue in clues if isinstance(clue.guess, Pairs)]
    if not (changes := _respellings(list(dict.fromkeys(chain.from_iterable(lists))))):
        return clues

    def respelled(guess: Any) -> Any:
        if isinstance(guess, Pairs):
            return Pairs((position, changes.get(name, name)) for position, name in guess)
        return guess if isinstance(guess, str) else tuple(map(changes.get, guess, guess))

    return [clue._replace(guess=respelled(clue.guess)) for clue in clues]


def _respellings(names: list[str]) -> dict[str, str]:
    """`paris`, `Paris` and `PARIS` are one word. In `Aa` and `AA`, the case may be the point."""
    first: dict[str, str] = {}
    changes = {}
    for name in names:
        if (usual := first.setdefault(name.casefold(), name)) == name:
            continue
        for word in (name, usual):
            capitalised = word in (word.capitalize(), word.title()) and (word[2:] or word == "No")
            if not (word.islower() or word.isupper() or capitalised):
                raise InputError(
                    f"{quoted(usual)} and {quoted(name)} differ only in case; "
                    "list one of them, or both, with --symbols"
                )
        changes[name] = usual
    return changes
