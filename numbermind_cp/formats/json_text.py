"""Parsing JSON and JSON Lines, also with trailing commas, comment lines or Python's spelling."""

import json
import re
from typing import Any

from ..puzzle.limits import check_size
from ..runtime.errors import InputError

_GAP = re.compile(r"[\s,]*")
_PYTHON_PUNCTUATION = str.maketrans("'()", '"[]')
# Generous sizes of one clue, so that a huge file is refused before it is parsed.
_BRACKETS_PER_CLUE, _KEYS_PER_CLUE = 3, 20


class Object(tuple[tuple[str, Any], ...]):
    """A JSON object as its pairs, so that a repeated key is kept."""


def too_deep() -> InputError:
    return InputError("the JSON is nested too deeply to be a puzzle")


def parse_values(text: str) -> list[Any] | None:
    """The arrays and objects of a text, or None if it is not meant as JSON."""
    if "//" in text or "```" in text:
        text = re.sub(r"(?m)^[ \t]*(?://|```).*", "", text)
    start = "".join(text[:8192].split())
    if not start.startswith(("[", "{")):
        return None
    if start.count("[") + start.count("{") - start.count("]") - start.count("}") > 100:
        raise too_deep()
    brackets = max(text.count("["), text.count("{"))
    clues = max(brackets // _BRACKETS_PER_CLUE, text.count(":") // _KEYS_PER_CLUE)
    check_size(clues, 0, text.count(",") - _KEYS_PER_CLUE * brackets)
    try:
        return _values(text)
    except json.JSONDecodeError as error:
        fault = f"line {error.lineno}: the JSON is broken ({error.msg.lower()})"
    try:
        return _values(_strict(text))
    except json.JSONDecodeError:
        is_closed = text.count("[") == text.count("]") and text.count("{") == text.count("}")
        if is_closed and not re.match(r'\[*\{"|\[\["', start):
            return None
        raise InputError(fault) from None


def _strict(text: str) -> str:
    if '"' not in text:
        text = text.translate(_PYTHON_PUNCTUATION)
        for python, spelling in (("True", "true"), ("False", "false"), ("None", "null")):
            text = text.replace(f": {python}", f": {spelling}")
    return re.sub(r",(?=\s*[\]}])", "", text)


def _values(text: str) -> list[Any] | None:
    decoder = json.JSONDecoder(object_pairs_hook=Object)
    values, at = [], 0
    while (gap := _GAP.match(text, at)) and gap.end() < len(text):
        try:
            value, at = decoder.raw_decode(text, gap.end())
        except RecursionError:
            raise too_deep() from None
        except json.JSONDecodeError:
            raise
        except ValueError:
            raise InputError("a number is too long for JSON; put the guess in quotes") from None
        if not isinstance(value, list | Object):
            return None
        values.append(value)
    return values
