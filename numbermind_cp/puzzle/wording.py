"""Users' text and numbers, as one-line messages show them."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .values import Number


def harmless(text: str, width: int = 60) -> str:
    """A user's text, short and free of control characters."""
    shown = "".join(c if c.isprintable() else repr(c)[1:-1] for c in text[:width])
    return shown + "..." if len(text) > width else shown


def brief(value: object) -> str:
    try:
        return harmless(repr(value), 40)
    except ValueError:
        return "a number with too many digits"


def plural(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + "s" * (number != 1)


def decimal_places(number: "Number") -> int | None:
    """How many decimals write the number exactly; None for one like 1/3."""
    denominator = number.denominator
    return next((n for n in range(denominator.bit_length()) if 10**n % denominator == 0), None)


def write_number(number: "Number", places: int = 0) -> str:
    """Exactly: as a decimal with at least so many places, or else as a ratio."""
    needed = decimal_places(number)
    if needed is None:
        return str(number)
    places = max(places, needed)
    whole, part = divmod(int(abs(number) * 10**places), 10**places)
    return "-" * (number < 0) + str(whole) + (f".{part:0{places}}" if places else "")
