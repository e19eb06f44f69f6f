"""Which lines show no score, and so may be left out as titles."""

import re
from collections.abc import Mapping

from ..runtime.errors import InputError
from . import vocabulary as known
from .draft import Line
from .rules import refuse_misspelt_rule
from .vocabulary import COUNTED, NUMBERED, QUESTION

_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}"
_YEAR = r"(?:19|20)\d\d"
_DATE = (
    rf"{_YEAR}[-/][01]\d[-/][0-3]\d|[0-3]?\d[./][0-3]?\d[./]{_YEAR}"
    rf"|[0-3]?\d {_MONTH},? {_YEAR}|{_MONTH} [0-3]?\d, {_YEAR}"
)
_TIME = r"[0-2]?\d:[0-5]\d(?::\d\d)?(?: ?[AP]M)?"
STAMP = rf"\b(?:{_DATE})(?:(?:T|,? ){_TIME})?\b|^\[{_TIME}\]|^{_TIME}(?= \w+\W+\d)"
_FLAG = r"[\w -]+[:=] *(yes|no|true|false)"


def may_be_title(text: str) -> bool:
    """Whether each number in the text is in a date, is too large, or is like `week 3`."""
    text = re.sub(rf"{STAMP}|\b\d\d? {_MONTH}\b", "", text)
    words = re.findall(r"\d+|[^\W\d]+", text.casefold())
    return all(
        len(word) > 2 or before in NUMBERED or before in QUESTION or after in COUNTED
        for before, word, after in zip(["", *words], words, [*words[1:], ""], strict=False)
        if word.isdecimal()
    )


def check_struck_out(lines: list[Line], clue_lines: set[int | None]) -> None:
    """A clue in another language's comment may be meant to be left out, or not."""
    closing = ""
    for number, text in lines:
        if text.lstrip().startswith(("/*", "<!--")):
            closing = "*/" if text.lstrip()[0] == "/" else "-->"
        mark = not text[:1].isdecimal() and re.match(r"\s*(--|[;%!]|REM) (?!.*\1)", text)
        if (closing or mark) and number in clue_lines:
            raise InputError(f"line {number} may be a comment; start it with # if it is")
        closing = "" if closing in text else closing


def check_title(
    text: str, line: int | None, stated: Mapping[str, object], in_table: bool = False
) -> None:
    """Refuses a line that may state a rule, which would be lost with it."""
    refuse_misspelt_rule(text, f"line {line}")
    words = set(
        re.findall(r"[^\W\d]+", re.sub(r"\d[- ](digit|letter)|number mind", "", text.casefold()))
    )
    marking = known.WRONG | ({"penalty"} if in_table else known.SECOND_COUNT | {"jotto"})
    is_prose = words & known.PARTS or (words & known.WHOLES and words & known.STATING)
    if words & known.REPEATS:
        settled = stated.keys() & {"distinct", "uses"}
        problem = "may state a rule; add 'distinct: yes' or 'distinct: no'"
    elif telling := words & marking:
        settled = stated.keys() & ({"feedback", "points", "penalty"} if in_table else {"feedback"})
        option = "--penalty" if in_table else "--feedback exact, distance, present or mastermind"
        problem = f"speaks of '{min(telling)}'; say how the scores are made with {option}"
    elif is_prose and words - known.SETTING or re.fullmatch(_FLAG, text, re.I):
        settled = set()
        problem = "looks like a rule; replace it with a line like 'options 1: 1, 3, 5'"
    else:
        return
    if not settled:
        raise InputError(f"line {line} {problem}, or put # before it")
