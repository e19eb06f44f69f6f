"""Reading a clue's count from the text around it."""

import re

from ..puzzle.limits import MAX_BESIDE_GUESS
from ..puzzle.wording import harmless
from ..runtime.errors import InputError
from .vocabulary import MISPLACED, WRONG

# Dates, times and percentages are matched so that their digits are not taken for counts.
_NUMBER = re.compile(
    r"(?<!\d)[A-Za-z][A-Za-z_@.]{0,40}\d[\w@.]*|[A-Za-z]+"
    r"|\d{1,4}([-/.])\d\d?\1\d{2,4}|\d\d?:\d\d(?::\d\d)?(?!\d)|\d{1,3}(?:\.\d{1,16})? ?%"
    r"|(?P<count>\d+(?:\.\d+)?)(?: ?(?:/|out of|of|von|sur|de|из) ?(?P<of>\d+)(?:\.0+)?)?"
)
_BOUND = re.compile(
    r"at least|at most|(?:more|less|fewer) than|or (?:more|less|fewer)|\bnot \d|[≤≥~≈½]"
    r"|(?<![-=>a-z])[<>]=? ?\d(?!\d*>)|\d[+?]|\d[Ol]\b"
)
_WORD = re.compile(r"[^\W\d_]+|[%#]")
Number = re.Match[str]


def numbers_in(text: str) -> list[Number]:
    """The numbers in a text that could be counts."""
    return [found for found in _NUMBER.finditer(text, 0, MAX_BESIDE_GUESS) if found["count"]]


def words_in(text: str) -> list[str]:
    return _WORD.findall(text[:MAX_BESIDE_GUESS].lower())


def value_of(number: Number) -> float:
    return float(number["count"])


def read_count(number: Number, length: int, place: str) -> int:
    """The matches that a number states, unless the text around it makes it something else."""
    text, start = number.string, number.start()
    if number["of"] and float(number["of"]) != length:
        raise InputError(
            f"{place} is scored out of {harmless(number['of'])}, but its guess has {length} symbols"
        )
    value = value_of(number)
    lead = text[max(start - 4, 0) : start]
    if lead.endswith((" .", ",.", ";.")) or (
        value == length and lead.rstrip().endswith(("/", " of"))
    ):
        raise no_count(place)
    is_negative = text[start - 1 : start] == "-" and start > 1 and text[start - 2] in " \t,;:=(["
    if not value.is_integer() or is_negative or value > 10**15:
        shown = harmless("-" * is_negative + number["count"], 20)
        raise InputError(f"{place} has the count {shown}; a count is a whole number of matches")
    if len(text) > len(number[0]) + 1:
        if _BOUND.search(text):
            raise InputError(f"{place} has no exact count: '{harmless(text.strip())}'")
        words = set(words_in(text))
        if words & MISPLACED and "white" not in words:
            raise two_counts(place)
        if words & WRONG:
            raise InputError(f"{place} counts wrong positions; a count is the number of matches")
    return int(value)


def count_in_cell(cell: str, length: int, place: str) -> int:
    if cell.isdecimal() and len(cell) < 10:
        return int(cell)
    check_beside_guess(cell, place)
    # A spreadsheet shows a failed formula as `#DIV/0!`, and turns `2/5` into `5-Feb`.
    if re.match(r"#|Err:|\d+[-.] ?[A-Za-z]{3}|[A-Za-z]{3}-\d", cell):
        raise no_count(place, cell)
    numbers = numbers_in("  " + re.sub(r"(?<=\d),(?=\d\d?$)", ".", cell))
    if len(numbers) > 1:
        raise two_counts(place)
    if not numbers:
        raise no_count(place, cell)
    return read_count(numbers[0], length, place)


def check_beside_guess(text: str, place: str) -> None:
    if len(text) > MAX_BESIDE_GUESS:
        raise InputError(
            f"{place} has more than the limit of {MAX_BESIDE_GUESS:,} characters beside its guess"
        )


def no_count(place: str, instead: str = "") -> InputError:
    if "%" in instead:
        return InputError(f"{place} has a percentage, but no count of its matches")
    shown = f", only '{harmless(instead)}'" if instead else ""
    return InputError(f"{place} has no count{shown}")


def two_counts(place: str) -> InputError:
    return InputError(
        f"{place} has two counts; a clue has only its exact matches, and "
        "'right symbol, wrong place' feedback is a different game"
    )
