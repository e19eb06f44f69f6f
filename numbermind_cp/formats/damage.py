"""Guesses that look whole, but that a spreadsheet or a list's layout has changed."""

from ..puzzle import Clue
from ..puzzle.alphabet import BLANKS, characters_outside
from ..puzzle.clues import place_of
from ..runtime.errors import InputError
from .draft import Draft, is_running

AS_TEXT = "store that column as text and enter the guesses again"
SPREADSHEET_DIGITS = 15


def rounded(place: str) -> InputError:
    return InputError(f"{place}: a spreadsheet has rounded the guess as a number; {AS_TEXT}")


def check_stored_as_text(clues: list[Clue]) -> None:
    """Refuses digit guesses that lost leading zeros, or their digits after the 15th."""
    guesses = [clue.guess for clue in clues]
    if not guesses or not all(g.isdecimal() and (g[0] != "0" or g == "0") for g in guesses):
        return
    longest = max(map(len, guesses))
    if longest > SPREADSHEET_DIGITS and not any(g[SPREADSHEET_DIGITS:].strip("0") for g in guesses):
        raise InputError(
            f"{place_of(clues, 0)}: every guess has only zeros after its 15th digit, "
            f"so a spreadsheet has rounded them; {AS_TEXT}"
        )
    short = [at for at, guess in enumerate(guesses) if len(guess) < longest]
    if short and (len(short) < len(guesses) - 1 or len(guesses) < 4):
        raise InputError(
            f"{place_of(clues, short[0])} has {len(guesses[short[0]])} symbols, the others "
            f"{longest}; if a spreadsheet dropped leading zeros, {AS_TEXT}"
        )


def without_decoration(clues: list[Clue], rules: Draft) -> list[Clue]:
    """Settles punctuation that all guesses share, as in `903-42`, `90342.0` or `1.90342`.

    It could also be a blank in every guess. A stated length decides.
    """
    if clues and rules.length != len(clues[0].guess):
        clues = _without_shared_signs(clues, rules.alphabet or "")
    guesses = [clue.guess for clue in clues]
    marks = [mark for mark in "-." if guesses and all(mark in guess for guess in guesses)]
    marks = [mark for mark in marks if mark not in (rules.alphabet or "")]
    if not marks or rules.length == len(guesses[0]):
        return clues
    bare, is_certain = _undecorated(guesses, marks[0])
    if not bare[0] or bare == guesses:
        return clues
    if is_certain or rules.length == len(bare[0]):
        return _with_guesses(clues, bare)
    # In one or two short guesses, blanks may well fall in the same place.
    if len(clues) < 3 and (len(bare[0]) < 5 or not _is_regular(guesses[0], marks[0])):
        return clues
    raise InputError(
        f"{place_of(clues, 0)}: the '{marks[0]}' in every guess may be punctuation or a blank; "
        f"choose with --length {len(bare[0])} or --length {len(guesses[0])}"
    )


def _without_shared_signs(clues: list[Clue], alphabet: str) -> list[Clue]:
    """A sign that opens or closes every guess, as in `*ABCD`, is a bullet or a quote."""

    def is_sign(character: str) -> bool:
        return not character.isalnum() and character not in BLANKS + alphabet

    opening, closing = (
        is_sign(clues[0].guess[at]) and len({clue.guess[at] for clue in clues}) == 1
        for at in (0, -1)
    )
    if not (opening or closing):
        return clues
    bare = [clue.guess[opening : len(clue.guess) - closing] for clue in clues]
    if not all(bare) or any(map(is_sign, characters_outside("".join(bare)))):
        return clues
    if len(clues) < 3:
        raise InputError(
            f"{place_of(clues, 0)} has {clues[0].guess[0 if opening else -1]!r} at an end of its "
            "guess; delete it, or make it a symbol with --alphabet"
        )
    return _with_guesses(clues, bare)


def _is_regular(guess: str, mark: str) -> bool:
    pieces = guess.split(mark)
    return pieces[0] == "1" or (len(pieces) > 2 and len(set(map(len, pieces))) == 1)


def _with_guesses(clues: list[Clue], guesses: list[str]) -> list[Clue]:
    return [Clue(guess, *clue[1:]) for guess, clue in zip(guesses, clues, strict=True)]


def _undecorated(guesses: list[str], mark: str) -> tuple[list[str], bool]:
    """The guesses without the mark if it may be punctuation, and whether it surely is."""
    pieces = [guess.split(mark) for guess in guesses]
    if is_running([parts[0] for parts in pieces]) and pieces[0][0] == "1":
        bare = [guess.partition(mark)[2] for guess in guesses]
        has_blanks = any(blank in "".join(bare) for blank in BLANKS)
        return bare, len(bare) > 2 and len(bare[0]) > 3 and not has_blanks
    if mark == "." and all(len(p) == 2 and p[0].isdecimal() and set(p[1]) == {"0"} for p in pieces):
        return [parts[0] for parts in pieces], len(pieces) > 5
    sizes = {tuple(map(len, parts)) for parts in pieces}
    size = min(sizes)
    is_number = 0 < size[0] <= 3 and set(size[1:]) == {3} and "".join(pieces[0]).isdecimal()
    if len(sizes) > 1 or (mark == "." and not is_number):
        return guesses, False
    is_regular = len(pieces) > 2 and len(size) > 2 and len(set(size)) == 1
    return ["".join(parts) for parts in pieces], is_regular
