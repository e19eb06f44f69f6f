"""What a heading says as a whole. Only its column's cells can confirm it."""

import re
from functools import lru_cache

from . import vocabulary as words

SCORE, PERCENT, GRADE, SECOND, WRONG = "score", "percentage", "grade", "second count", "errors"
GUESS, NAME, VERSION, STAMP, DETAIL, UNKNOWN = "guess", "name", "version", "stamp", "detail", ""
_TOTAL = r"(?:/|out of|max(?:imum)?\W*|\()\s*(\d{1,6}(?:[.,]\d{1,6})?)"
_COUNTING = words.MATCHES | words.SCORE | words.LINKS | {"#", "no", "grade"}
_ABOUT_A_ROW = words.NAME | words.DETAILS | words.STAMPS | words.SCORE | {"code"}
# The first that fits wins: one of its own words, and otherwise only words that it allows.
_KINDS: tuple[tuple[str, frozenset[str], frozenset[str]], ...] = (
    (VERSION, words.VERSION, frozenset(["key", "code", "id", "no", "question"])),
    (PERCENT, words.PERCENT, _COUNTING),
    (SECOND, words.SECOND_COUNT, _COUNTING),
    (WRONG, words.WRONG | {"not"}, _COUNTING),
    (DETAIL, frozenset(["questions"]), frozenset(["total", "count"])),
    (SCORE, words.MATCHES | words.SCORE, _COUNTING),
    (GRADE, words.GRADE, frozenset()),
    (NAME, words.NAME, frozenset()),
    (GUESS, words.GUESS, frozenset()),
    (GUESS, words.GUESS - {"code", "sheet", "attempt"}, words.NAME),
    (STAMP, words.STAMPS, _ABOUT_A_ROW),
    (DETAIL, words.DETAILS | words.NAME, _ABOUT_A_ROW),
)


@lru_cache(maxsize=4096)
def kind_of(heading: str) -> str:
    text = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading[:200]).casefold()
    found = set(re.findall(r"[^\W\d_]+|[%#]|\d+", re.sub(_TOTAL, " ", text)))
    core = found - words.QUALIFIERS
    if not core:
        return DETAIL if found & {"number", "num", "n", "out"} and "?" not in text else UNKNOWN
    if "wrong" in core and core - {"wrong"} in ({"place"}, {"position"}, {"spot"}):
        return SECOND
    for kind, own, allowed in _KINDS:
        if core & own and core - own <= allowed:
            return UNKNOWN if "?" in text and kind in (SCORE, SECOND, WRONG, GUESS) else kind
    return UNKNOWN


def total_in(heading: str) -> str | None:
    """The 6 of `Score (max 6)` or `Grade/6`."""
    found = re.search(_TOTAL, heading.casefold())
    return found and found[1]


@lru_cache(maxsize=4096)
def series_of(heading: str) -> tuple[str, int] | None:
    """The stem and number of `Q2`, `Item.2`, `2b` or `2. Which is it?`."""
    found = re.fullmatch(r"(\D{0,24}?)[\s._#:-]*(\d{1,9})[a-z]?([\s.):].*)?", heading, re.S)
    if not found:
        return None
    stem, rest = found[1].casefold(), (found[3] or "").strip(" .):")
    numbers_a_text = stem in words.QUESTION or (not stem and (found[3] or ".")[0] in ".):")
    if re.fullmatch(r"\d+\.0+", heading):
        return None
    if rest and not (numbers_a_text and kind_of(rest) not in (SCORE, STAMP)):
        return None
    return stem, int(found[2])


def points_in(heading: str) -> str | None:
    """The 2 of `Why? (2 pts)`, or after just a question's number, of `Q1 /2` or `Q1 (max 2)`."""
    number, text = r"(\d+(?:[.,]\d+)?)", heading.casefold()
    found = re.search(rf"[-(\[]\s*{number}\s*(?:pts?|points?|marks?|punkte?)\W*$", text)
    found = found or re.fullmatch(rf"\D{{1,12}}\d+ (?:/|[(\[](?:max\W*)?)\s*{number}[)\]]?", text)
    return found and found[1]


def annotates(heading: str, headings: set[str]) -> bool:
    """Whether this is another column's heading with a word like `points` or `feedback` added."""
    # The marks of a question may be headed by what it is worth.
    if re.fullmatch(r"\d+\.0+", heading):
        return True
    for form in (r"(?P<word>\w+)\W+?(?P<other>\w.*)", r"(?P<other>.*?)[\s_\[(:-]+(?P<word>\w+)\W?"):
        found = re.fullmatch(form, heading[:1000], re.S)
        if found and kind_of(found["word"]) in (SCORE, STAMP) and found["other"] in headings:
            return kind_of(found["other"]) == UNKNOWN
    return False
