"""JSON, JSON Lines and Python literals. Their clues go through the table reader."""

import ast
import json
import re
from typing import Any

from ..puzzle.clues import Pairs
from ..puzzle.limits import MAX_CLUES, check_size
from ..runtime.errors import InputError
from .cells import Listed
from .draft import Draft, Rules, quoted, some
from .grid import Grid, Row, is_score
from .headings import GUESS, SCORE, kind_of
from .lines import read_lines
from .rules import RULES, WordList, in_force, refuse_misspelt_rule, set_rule
from .source import normalised
from .table import read_table

_CLUE_KEYS = "clues guesses attempts rows data responses sheets students puzzle puzzles".split()
# Python's own parser is far slower than that of JSON.
_MAX_LITERAL_CHARACTERS = 4_000_000


class _Object(tuple[tuple[str, Any], ...]):
    """The members of an object, in which a key may repeat. Numbers stay text."""


def read_json(text: str, options: dict[str, Any]) -> list[Draft] | None:
    """None if the text is neither JSON nor a literal, and so may be lines of clues."""
    try:
        value = _parsed(text)
        return None if value is None else _puzzles(value, {}, options)
    except (RecursionError, MemoryError):
        raise InputError("the JSON is nested too deeply") from None


def _parsed(text: str) -> Any:
    text = re.sub(r"^\s*(```|//).*", "", text, flags=re.M) if "`" in text or "//" in text else text
    decode = json.JSONDecoder(parse_int=str, parse_float=str, object_pairs_hook=_Object).decode
    try:
        return decode(text)
    except json.JSONDecodeError as error:
        broken = f"the JSON is broken at line {error.lineno}: {error.msg.lower()}"
    lines = [line.strip().rstrip(",") for line in text.split("\n", 2 * MAX_CLUES)]
    try:
        return decode("[" + ",".join(filter(None, lines)) + "]")
    except json.JSONDecodeError:
        pass
    try:
        if len(text) < _MAX_LITERAL_CHARACTERS:
            return _literal(ast.parse(re.sub(r"^\s*\w+\s*=", "", text).strip(), mode="eval").body)
    except (SyntaxError, ValueError):
        pass
    if text.count("[") + text.count("{") > text.count("]") + text.count("}"):
        raise InputError(broken)
    return None


def _literal(node: ast.expr | None) -> Any:
    if isinstance(node, ast.List | ast.Tuple):
        return [_literal(item) for item in node.elts]
    if isinstance(node, ast.Dict):
        keys = map(_cell, map(_literal, node.keys))
        return _Object(zip(keys, map(_literal, node.values), strict=True))
    if isinstance(node, ast.Name) and node.id in ("true", "false", "null"):
        return json.loads(node.id)
    value = ast.literal_eval(node or "")
    return value if value is None or isinstance(value, bool) else str(value)


def _puzzles(value: Any, stated: dict[str, Any], options: dict[str, Any]) -> list[Draft]:
    if isinstance(value, list) and value and all(map(_is_puzzle, value)):
        return [draft for item in value for draft in _puzzles(item, stated, options)]
    if not isinstance(value, _Object):
        return _clues(value, in_force(stated, options))
    stated = dict(stated)
    # In `{"length": 2, "height": 1}`, the words are guesses.
    alike = len({len(key) for key, _ in value}) == 1 and all(is_score(_cell(n)) for _, n in value)
    if not (alike and value[1:]):
        value = _Object((key, item) for key, item in value if not _takes_rule(stated, key, item))
    nested = _Object((key, item) for key, item in value if isinstance(item, list | _Object))
    holders = [(key, item) for key, item in nested if key.lower() in _CLUE_KEYS]
    if not holders or _are_columns(nested):
        return _clues(nested if holders else value, in_force(stated, options))
    if holders[1:]:
        raise InputError(f"the clues are repeated, under {quoted(holders[1][0])}")
    others = [key for key, _ in value if key != holders[0][0]]
    for key, item in value:
        refuse_misspelt_rule(key, f"the key {quoted(key)}")
        if isinstance(item, bool):
            raise InputError(f"the key {quoted(key)} looks like a rule, but is none; delete it")
    inner = holders[0][1]
    if isinstance(inner, list) and isinstance(header := dict(value).get("columns"), list):
        inner = [header, *inner]
        others.remove("columns")
    drafts = _puzzles(inner, stated, options)
    for draft in drafts if others else ():
        draft.notes = [*draft.notes, f"Keys left out: {some(list(map(quoted, others)))}."]
    return drafts


def _clues(value: Any, rules: Rules) -> list[Draft]:
    if not isinstance(value, list | _Object) or not value:
        return [Draft(rules)] if rules.length or "candidates" in rules.keywords else []
    check_size(len(value), 0)
    if all(isinstance(item, str) for item in value):
        texts: list[Any] = list(value)
        if not is_score(texts[-1]) or " " in texts[0].strip():
            return [read_lines(list(enumerate(map(normalised, texts), 1)), rules)]
        value = [value]
    header, rows = _keyed_rows(value)
    made_up = header or _headings_for(rows, rules)
    cells: list[Row] = [(None, list(map(_cell, row))) for row in rows]
    drafts = read_table(Grid([], list(made_up), cells), rules)
    for draft in drafts:
        draft.in_cells = False
        # An object that has the keys of all the others names every position.
        keys = [[k for k, _ in c.guess] for c in draft.clues if isinstance(c.guess, Pairs)]
        names = max(keys, key=len, default=[])
        if names and rules.length is None and set().union(*keys) == set(names):
            draft.keywords["positions"] = tuple(names)
        if not header:
            draft.notes, draft.roles = draft.notes[1:], []
    return drafts


def _is_puzzle(item: Any) -> bool:
    if isinstance(item, list):
        # A list of clues, and not one clue like [["red", "tan"], [1, 0]].
        firsts = [clue[0] if isinstance(clue, list | _Object) and clue else "" for clue in item]
        return bool(item) and all(len(_cell(first)) > 2 for first in firsts)
    return isinstance(item, _Object) and any(key.lower() == "clues" for key, _ in item)


def _are_columns(members: _Object) -> bool:
    scores = any(kind_of(key) == SCORE for key, _ in members)
    return scores and len(members) > 1 and all(isinstance(item, list) for _, item in members)


def _takes_rule(stated: dict[str, Any], key: str, item: Any) -> bool:
    name, _, subject = key.partition(" ")
    name = name.lower()
    if name not in (*RULES, "distinct_except") or (subject and name not in ("uses", "options")):
        return False
    match name, item:
        case _, None:
            pass
        case "uses" | "options", _Object():
            for subject, value in item:
                _takes_rule(stated, f"{name} {subject}", value)
        case "uses", [str(), str()] if "".join(item).isdecimal():
            set_rule(stated, name, subject, "-".join(item))
        case "uses" | "constraint" | "constraints", list():
            for text in item:
                set_rule(stated, name, subject, _cell(text))
        case "options", list() if subject:
            stated[name] = {**stated.get(name, {}), subject: item}
        case "candidates", str():
            stated[name] = WordList(item)
        case (_, list() | _Object()) | ("distinct_except", _):
            stated[name] = item
        case _:
            set_rule(stated, name, subject, str(item))
    return True


def _keyed_rows(value: Any) -> tuple[list[str], list[Any]]:
    """The headings, if the file has any, and a row for each clue."""
    if isinstance(value, _Object):
        if _are_columns(value):
            if len({len(item) for _, item in value}) > 1:
                sizes = " and ".join(f"{len(item)} {quoted(key)}" for key, item in value[:4])
                raise InputError(f"the lists differ in length: {sizes}")
            return [key for key, _ in value], list(zip(*(item for _, item in value), strict=True))
        if all(isinstance(item, _Object) for _, item in value):
            value = [_Object({"name": key, **dict(item)}.items()) for key, item in value]
        elif any(kind_of(key) == GUESS and _cell(item)[2:] for key, item in value):
            value = [value]
        else:
            return [], list(value)
    if all(isinstance(item, _Object) for item in value):
        keys = list(dict.fromkeys(key for item in value for key, _ in item))
        if max(map(len, value)) < 2 and not (len(keys) == 1 and kind_of(keys[0])):
            return [], [pair for item in value for pair in item]
        check_size(0, 0, len(keys) * len(value))
        return keys, [list(map(dict(item).get, keys)) for item in value]
    rows = [item if isinstance(item, list) else [item] for item in value]
    first = list(map(_cell, rows[0]))
    if rows[1:] and SCORE in map(kind_of, first) and not any(map(is_score, first)):
        return first, rows[1:]
    return [], rows


def _headings_for(rows: list[Any], rules: Rules) -> list[str]:
    """For rows that have none. A guess comes before its score, unless only it can be the score."""
    width = max(map(len, rows), default=0)

    def holds_scores(at: int) -> bool:
        return all(
            is_score(cell) and len(cell) < 3 for r in rows for cell in map(_cell, r[at : at + 1])
        )

    if width > 3:
        questions = [str(number) for number in range(1, width - rules.two_counts)]
        if (
            len({_cell(row[0]) for row in rows if row}) == len(rows) > 3
            and len(_cell(rows[0][0])) > 1
        ):
            questions[0] = "name"
        return [*questions, "score", "present"][:width]
    if width == 3:
        return ["guess", "score", "present"] if holds_scores(1) else ["name", "guess", "score"]
    longer = width == 2 and all(len(_cell(row[-1])) > 2 for row in rows if row)
    return (
        ["score", "guess"]
        if longer and holds_scores(0) and not rules.marked
        else ["guess", "score"]
    )


def _cell(item: Any) -> str:
    if item is None or isinstance(item, str | bool):
        return "" if item is None else normalised(str(item), "")
    if isinstance(item, _Object):
        cell = Listed(" ".join(f"{key}={_cell(value)}" for key, value in item))
        cell.guess = Pairs((key, _cell(value)) for key, value in item)
    else:
        cell = Listed(" ".join(symbols := tuple(map(_cell, item))))
        cell.guess = symbols
    return cell
