"""What a clue can say about its guess: a number, a range, a percentage, or two counts."""

import re
from typing import Any, NamedTuple

from ..runtime.errors import InputError
from .values import Number, exact_number, whole
from .wording import brief, write_number


class Range(NamedTuple):
    """Both ends belong to it. None leaves a side open."""

    low: Number | None
    high: Number | None


class Percent(NamedTuple):
    """Every score whose share of the total rounds to `shown`, at so many decimal places."""

    shown: Number
    places: int


class OutOf(NamedTuple):
    """`14 / 20`. A Puzzle checks the total against its points, and keeps only the score."""

    score: Number
    total: Number


class Counts(NamedTuple):
    """The exact matches, and the second count that the feedback defines."""

    exact: int
    other: int


Score = Number | Range | Percent | OutOf | Counts

_NUMBER = r"([-+]?(?:[0-9]{1,18}(?:[.,][0-9]{1,18})?|\.[0-9]{1,18}))"


def parse_score(text: str) -> Score | None:
    """A score with no other words: `2`, `7,5`, `1-2`, `>=2`, `at most 2`, `14 / 20` or `85%`."""
    if text.isascii() and text.isdigit() and len(text) <= 18:
        return int(text)

    def numbers(form: str) -> list[Number]:
        found = re.fullmatch(form.replace(" ", r"\s*").replace("#", _NUMBER), text.strip(), re.I)
        return [exact_number(part, "a score") for part in found.groups()] if found else []

    if found := numbers("#"):
        return found[0]
    if found := numbers("# %"):
        return Percent(found[0], len(re.sub(r"^[^.,]*|\D", "", text)))
    if found := numbers("# (?:/|out of|of) #"):
        return OutOf(*found)
    if found := numbers(r"# (?:-|–|\.\.|to) #"):
        return Range(*found)
    if found := numbers("(?:>=|≥|at least) #") or numbers(r"# (?:\+|or more)"):
        return Range(found[0], None)
    if found := numbers("(?:<=|≤|at most) #") or numbers("# or (?:less|fewer)"):
        return Range(None, found[0])
    return None


def write_score(score: Score) -> str:
    """The score as a puzzle file has it."""
    match score:
        case Counts(exact, other):
            return f"{exact} {other}"
        case Percent(shown, places):
            return f"{write_number(shown, places)}%"
        case OutOf(earned, total):
            return f"{write_number(earned)}/{write_number(total)}"
        case Range(low, high):
            if low is None:
                return f"<={write_number(high or 0)}"
            return (
                f">={write_number(low)}"
                if high is None
                else f"{write_number(low)}-{write_number(high)}"
            )
    return write_number(score)


def typed_score(value: Any, what: str) -> Score:
    """A caller's score: a number, text, a `range`, a pair of counts, or one of the kinds above."""
    if isinstance(value, str):
        if (score := parse_score(value)) is None:
            raise InputError(f"{what} must be like 2, 1-2, >=2, 7.5 or 85%, not {brief(value)}")
        return score
    if isinstance(value, range) and value.step == 1:
        value = Range(value.start, value.stop - 1)
    if isinstance(value, Range) and value != (None, None):
        return Range(*[None if end is None else exact_number(end, what) for end in value])
    if isinstance(value, Percent | OutOf):
        return value
    if (isinstance(value, tuple | list) or getattr(value, "ndim", 0) == 1) and len(value) == 2:
        return Counts(whole(value[0], what), whole(value[1], what))
    return exact_number(value, what)
