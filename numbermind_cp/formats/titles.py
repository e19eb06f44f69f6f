"""Which lines show no score, and so may be left out as titles."""

import re

from .vocabulary import COUNTED, NUMBERED, QUESTION

_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}"
_YEAR = r"(?:19|20)\d\d"
_DATE = (
    rf"{_YEAR}[-/][01]\d[-/][0-3]\d|[0-3]?\d[./][0-3]?\d[./]{_YEAR}"
    rf"|[0-3]?\d {_MONTH},? {_YEAR}|{_MONTH} [0-3]?\d, {_YEAR}"
)
_TIME = r"[0-2]?\d:[0-5]\d(?::\d\d)?(?: ?[AP]M)?"
STAMP = rf"\b(?:{_DATE})(?:(?:T|,? ){_TIME})?\b|^\[{_TIME}\]|^{_TIME}(?= \w+\W+\d)"


def may_be_title(text: str) -> bool:
    """Whether each number in the text is in a date, is too large, or is like `week 3`."""
    text = re.sub(rf"{STAMP}|\b\d\d? {_MONTH}\b", "", text)
    words = re.findall(r"\d+|[^\W\d]+", text.casefold())
    return all(
        len(word) > 2 or before in NUMBERED or before in QUESTION or after in COUNTED
        for before, word, after in zip(["", *words], words, [*words[1:], ""], strict=False)
        if word.isdecimal()
    )
