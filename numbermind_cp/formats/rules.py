"""Rules as the lines of a file, the keys of JSON and the readers' options give them."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ..puzzle.candidates import listed_words
from ..puzzle.limits import MAX_CANDIDATES, MAX_LENGTH
from ..puzzle.rules import Constraint, typed_uses
from ..puzzle.values import listed, split_list
from ..puzzle.wording import brief
from ..runtime.errors import InputError
from .draft import Rules, quoted
from .source import decode, normalised, read_bytes, without_controls

# Each is stated once for a puzzle.
SINGLE = (
    *("alphabet", "symbols", "length", "positions", "distinct", "pairing"),
    *("feedback", "points", "penalty", "blank", "candidates"),
)
RULES = (*SINGLE, "options", "uses", "constraint", "constraints")
LAYOUT = ("questions", "score", "name", "split_by", "charset")
# A symbol or a position's label, in double quotes where it needs them.
QUOTED = r'"(?:[^"]|"")*"'
_FLAGS = dict.fromkeys(["yes", "true", "on", "1", "y"], True)
_FLAGS |= dict.fromkeys(["no", "false", "off", "0", "n"], False)


class WordList(str):
    """Candidates as text, which can be split only once the alphabet is known."""


def unquoted(text: str) -> str:
    return text[1:-1].replace('""', '"') if len(text) > 1 and text[0] == text[-1] == '"' else text


def split_comment(text: str) -> tuple[str, str]:
    """The text before a ` #` or ` //` that is outside quotes, and the comment."""
    if "#" in text or "//" in text:
        for found in re.finditer(QUOTED + r"|\s(#|//)", text):
            if found[1]:
                return text[: found.start()].rstrip(), text[found.end() :].strip()
    return text, ""


def rule_in(text: str) -> tuple[str, str, str] | None:
    """The name, subject and value of a line like `length: 5` or `uses Gus: 1`."""
    start = text[:12].lower().removeprefix('"')
    if not start.startswith(RULES):
        return None
    name = max(filter(start.startswith, RULES), key=len)
    if text[0] == '"':
        # A spreadsheet saved the line as a cell.
        text = re.sub(QUOTED, lambda cell: unquoted(cell[0]), text)
    rest = text[len(name) :].lstrip(" \xa0")
    if rest[:1] in (":", "=", "："):
        return name, "", rest[1:].strip()
    if name in ("options", "uses"):
        found = re.match(rf' +({QUOTED}|[^":,;\t]+?) *:(.*)', text[len(name) :])
        return found and (name, unquoted(found[1]), found[2].strip())
    # As two cells, only values that no table has for a heading.
    found = re.fullmatch(r"[,;\t ]+(yes|no|\w-\w\S*?)[,;\t ]*", text[len(name) :], re.I)
    return (name, "", found[1]) if found and name in ("alphabet", "distinct", "pairing") else None


def set_rule(keywords: dict[str, Any], name: str, subject: str, text: str) -> None:
    """Puts the text of one rule among Puzzle's keywords."""
    # A quote may be a symbol of an alphabet, and a space cannot.
    value = text.partition(" #")[0] if name == "alphabet" else split_comment(text)[0]
    value = value.strip(",;\t ")
    if name in ("alphabet", "symbols"):
        keywords.pop("symbols" if name == "alphabet" else "alphabet", None)
        keywords["alphabet_assumed"] = value.endswith(" (assumed)")
        value = value.removesuffix(" (assumed)")
        in_quotes = name == "alphabet" and len(value) > 1 and value[0] == value[-1] == '"'
        keywords[name] = value[1:-1] if in_quotes else value
        # Files from version 0.1 have `1-46` for 1, 2, 3, 4 and 6. No other spec has this form.
        if name == "alphabet" and len(value) == 4 and value[1] == "-" and value[2:].isdecimal():
            run = "".join(map(chr, range(ord(value[0]), ord(value[2]) + 1)))
            keywords[name] = run + value[3] if len(run) > 2 else value
    elif name == "length":
        if not value.isdecimal() or len(value) > 18:
            raise InputError(f"the length must be a whole number, not {quoted(value)}")
        keywords[name] = int(value)
    elif name == "distinct" and value.lower().startswith("except "):
        keywords[name] = value
    elif name in ("distinct", "pairing"):
        if value.lower() not in _FLAGS:
            raise InputError(f"{name} must be yes or no, not {quoted(value)}")
        keywords[name] = _FLAGS[value.lower()]
    elif name == "options":
        if not subject or subject in keywords.get(name, {}):
            raise InputError("give each position's options once, like 'options 3: A, B'")
        keywords[name] = {**keywords.get(name, {}), subject: value}
    elif name == "uses":
        stated = {subject: normalised(value)} if subject else normalised(value)
        keywords[name] = [*keywords.get(name, ()), stated]
    elif name.startswith("constraint"):
        keywords["constraints"] = [*keywords.get("constraints", ()), _constraint(value)]
    elif name in ("positions", "blank"):
        keywords[name] = value
    else:
        keywords[name] = normalised(value).lower()


def rule_keywords(**options: Any) -> dict[str, Any]:
    """The readers' options, or the command line's, as Puzzle's keywords."""
    known = {*RULES, *LAYOUT, "distinct_except"} - {"constraint"}
    if unknown := options.keys() - known:
        raise InputError(f"the readers have no option {brief(min(unknown))}")
    given = {
        key: list(value) if isinstance(value, Iterator) else value
        for key, value in options.items()
        if value is not None and value is not False
    }
    if "constraints" in given:
        rows = _several(given["constraints"])
        given["constraints"] = [_constraint(row) if isinstance(row, str) else row for row in rows]
    if not isinstance(stated := given.get("options", {}), Mapping):
        sides = [re.split("[=:]", t, maxsplit=1) for t in _several(stated) if isinstance(t, str)]
        if sides and all(len(side) == 2 for side in sides):
            given["options"] = {unquoted(position.strip()): text for position, text in sides}
    if isinstance(given.get("candidates"), str | os.PathLike):
        text, _ = decode(read_bytes(given["candidates"]), given.get("charset"))
        given["candidates"] = WordList(without_controls(text))
    elif "candidates" in given:
        given["candidates"] = listed_words(given["candidates"])
    return given


def in_force(stated: dict[str, Any], options: dict[str, Any]) -> Rules:
    """The file's rules under the options. An option replaces only the line that it matches."""
    keywords = stated | options
    if "alphabet" in options or "symbols" in options:
        for key in {"alphabet", "symbols", "alphabet_assumed"} - options.keys():
            keywords.pop(key, None)
    if "uses" in stated and "uses" in options:
        own, given = (typed_uses(source["uses"], MAX_LENGTH) for source in (stated, options))
        replaced = {use.symbol for use in given}
        keywords["uses"] = [use for use in own if use.symbol not in replaced] + given
    if all(isinstance(source.get("options"), Mapping) for source in (stated, options)):
        keywords["options"] = {**stated["options"], **options["options"]}
    if "constraints" in stated and "constraints" in options:
        keywords["constraints"] = [*stated["constraints"], *options["constraints"]]
    if isinstance(blank := keywords.get("blank"), str) and re.fullmatch(r"\w\w+( \w+)+", blank):
        keywords["blank"] = [blank]
    rules = Rules(keywords)
    if isinstance(text := keywords.get("candidates"), WordList):
        keywords["candidates"] = words = listed_words(split_candidates(text, rules))
        # A dictionary has words of every length, but in a puzzle's own list that is a slip.
        if "candidates" not in options and len(set(map(len, words))) > 1:
            usual = sorted(map(len, words))[len(words) // 2]
            odd = next(word for word in words if len(word) != usual)
            raise InputError(f"the candidate {brief(odd)} has {len(odd)} symbols, others {usual}")
    return rules


def split_candidates(text: str, rules: Rules) -> list[Any]:
    """Where symbols are words, a line is one candidate. Else they stand between separators."""
    if rules.words:
        lines = [split_comment(" " + line)[0].strip() for line in text.splitlines()]
        return [split_list(line) for line in lines if line]
    text = normalised(text, rules.characters)
    if "#" in text and "#" not in rules.characters:
        text = " ".join(line.partition("#")[0] for line in text.splitlines())
    for separator in set(',;"[]，；、“”') - set(rules.characters):
        text = text.replace(separator, " ")
    words = text.split(None, MAX_CANDIDATES)
    if "'" in text and "'" not in rules.characters:
        return [word[1:-1] if word[0] == word[-1] == "'" else word for word in words]
    return words


def refuse_misspelt_rule(name: str, where: str) -> None:
    """A rule that passed for a title would change the answer."""
    from difflib import get_close_matches

    name = re.split("[:=]", name)[0].strip("\"'*`-• \t,;").lower()
    meant = get_close_matches(name, RULES, 1, 0.78) if len(name) < 14 else []
    if meant and name not in ("candidate", "questions"):
        raise InputError(f"{where} looks like a rule; write it as '{meant[0]}: ...'")


def _several(value: Any) -> list[Any]:
    single = isinstance(value, str | Constraint) or not isinstance(value, Iterable)
    return [value] if single else listed(value, "a rule")


def _constraint(text: str) -> Constraint:
    """From `1 <= 2*Ann=red - Bea=tan <= 4`, or with just `<= 4`, `>= 1` or `== 2` at the end."""
    name = rf'({QUOTED}|[^\s"=<>*]+)'
    term = rf"\s*([-+]?)\s*(?:(\d{{1,18}})\s*\*\s*)?{name}={name}"
    bound = r"-?\d{1,19}"
    found = re.fullmatch(
        rf"\s*(?:(?P<low>{bound})\s*<=)?(?P<terms>(?>{term})*)"
        rf"\s*(?P<sign>[<>=]?=)\s*(?P<end>{bound})",
        text,
    )
    if not found or (found["low"] and found["sign"] != "<="):
        raise InputError(f"a constraint must be like '2*1=A - 3=B <= 1', not {quoted(text)}")
    terms: dict[tuple[Any, str], int] = {}
    for sign, times, position, symbol in re.findall(term, found["terms"]):
        cell = unquoted(position), unquoted(symbol)
        terms[cell] = terms.get(cell, 0) + int(sign + (times or "1"))
    end = int(found["end"])
    if found["sign"] == "<=":
        return Constraint(terms, int(found["low"]) if found["low"] else None, end)
    return Constraint(terms, end, None if found["sign"] == ">=" else end)
