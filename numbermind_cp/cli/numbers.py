"""Write numbers of any size."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from math import floor, log10

# A number below this is short enough to read in full.
READABLE = 10**18


@contextmanager
def any_digits() -> Iterator[None]:
    """Lift Python's limit on printing long integers, which guards against input and not output."""
    limit = sys.get_int_max_str_digits()
    sys.set_int_max_str_digits(0)
    try:
        yield
    finally:
        sys.set_int_max_str_digits(limit)


def power_of_ten(exponent: float) -> str:
    """10 ** exponent to two digits, as in 2.7e15."""
    if exponent < 4:
        return f"{float(f'{10**exponent:.2g}'):,.0f}"
    digits, carry = f"{10 ** (exponent % 1):.1e}".split("e")
    return f"{digits}e{floor(exponent) + int(carry)}"


def brief(number: int) -> str:
    return f"{number:,}" if number < READABLE else f"about {power_of_ten(log10(number))}"


def secrets_fit(
    count: int, exact: bool, log10_estimate: float | None, relative_error: float | None = None
) -> str:
    """One sentence that keeps what is proved apart from what is estimated."""
    if exact and not count:
        return "No solution: it is proved that no secret fits."
    fit = "1 secret fits" if count == 1 else f"{brief(count)} secrets fit"
    if exact:
        return f"Exactly {fit}." if count < READABLE else f"{fit.capitalize()}, counted exactly."
    if count >= READABLE:
        digits = str(count)
        fit = f"{digits[0]}.{digits[1]}e{len(digits) - 1} secrets fit"
    proved = f"at least {fit} (proved)" if count else "no secret was found, and none ruled out"
    guessed = "" if log10_estimate is None else f"; the estimate is {power_of_ten(log10_estimate)}"
    if relative_error is not None:
        guessed += f", with a standard error of {100 * relative_error:.2g}%"
    return f"Not counted exactly: {proved}{guessed}."
