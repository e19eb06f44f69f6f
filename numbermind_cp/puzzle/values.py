"""Turn the values that callers pass into plain ones, or say what is wrong with them."""

from collections.abc import Iterable
from operator import index
from typing import TYPE_CHECKING, Any, Union

from ..runtime.errors import InputError
from .wording import brief

if TYPE_CHECKING:
    from fractions import Fraction

Number = Union[int, "Fraction"]

LARGEST = 10**18
MAX_NUMBER_CHARACTERS = 40


def whole(value: Any, what: str) -> int:
    """Accepts NumPy's integers too, but not True and False."""
    if (
        isinstance(value, bool)
        or not hasattr(value, "__index__")
        or bool(getattr(value, "ndim", 0))
    ):
        raise InputError(f"{what} must be a whole number, not {brief(value)}")
    if abs(index(value)) > LARGEST:
        raise InputError(f"{what} is too large")
    return index(value)


def exact_number(value: Any, what: str) -> Number:
    """Text may be `7.5`, `7,5` or `1/3`. A float counts as the decimal that it prints as."""
    if hasattr(value, "__index__"):
        return whole(value, what)
    # Most puzzles have only whole numbers, and need not pay for this import.
    from fractions import Fraction

    text = str(value).replace(",", ".")
    try:
        # An exponent could ask for a number of any size.
        if len(text) > MAX_NUMBER_CHARACTERS or "e" in text.lower() or "_" in text:
            raise ValueError
        return simplest(Fraction(text))
    except (ValueError, ZeroDivisionError):
        raise InputError(f"{what} must be a number, not {brief(value)}") from None


def simplest(number: Number) -> Number:
    """An int where the number is whole."""
    return number.numerator if number.denominator == 1 else number


def flag(value: Any, what: str) -> bool:
    if getattr(value, "ndim", 0) or value not in (True, False):
        raise InputError(f"{what} must be True or False, not {brief(value)}")
    return bool(value)


def listed(value: Any, what: str) -> list[Any]:
    """The items of a collection, or of text like `red, "dark blue"`."""
    if isinstance(value, str):
        return split_list(value)
    if isinstance(value, bytes) or not isinstance(value, Iterable):
        raise InputError(f"{what} must be a list, not {brief(value)}")
    return list(value)


def split_list(text: str) -> list[str]:
    """Items stand between commas or, where there is none, spaces. Double quotes protect both."""
    import csv

    outside_quotes = "".join(text.split('"')[::2])
    separator = "," if "," in outside_quotes else " "
    line = text.strip().replace("\t", " ")
    try:
        items = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error:
        raise InputError(f"{brief(text)} is no list like: red, green") from None
    return [item.strip() for item in items]


def label(value: Any, what: str) -> str:
    """A symbol's or a position's name. A whole number stands for its digits."""
    if not isinstance(value, str):
        if isinstance(value, float) and value.is_integer():
            value = int(value)
        if isinstance(value, bool) or not hasattr(value, "__index__"):
            raise InputError(f"{what} must be text, not {brief(value)}")
        return str(whole(value, what))
    # Joining also turns a subclass, such as NumPy's string, into a plain one.
    text = " ".join(value.split())
    if not text or any(c < " " or "\x7f" <= c <= "\x9f" or "\ud800" <= c <= "\udfff" for c in text):
        raise InputError(f"{what} is empty or has a control character: {brief(value)}")
    return text
