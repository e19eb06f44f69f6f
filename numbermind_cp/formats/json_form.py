"""JSON, JSON Lines and Python literals. Their clues go through the table reader."""

import ast
import json
import re
from typing import Any

from ..puzzle.clues import Pairs
from ..puzzle.limits import MAX_CLUES, check_size
from ..runtime.errors import InputError
from . import headings
from .cells import Listed
from .draft import Draft, Rules, quoted
from .grid import Grid, Row, is_score
from .lines import read_lines
from .rules import RULES, WordList, in_force, refuse_misspelt_rule, set_rule
from .source import normalised
from .table import read_table

_CLUE_KEYS = ("clues", "guesses", "attempts", "rows", "data", "responses", "sheets", "students")
# Python's own parser is far slower than that of JSON.
_MAX_LITERAL_CHARACTERS = 4_000_000


class _Object(tuple[tuple[str, Any], ...]):
    """The members of an object, in which a key may repeat. Numbers stay text."""


def read_json(text: str, options: dict[str, Any]) -> list[Draft] | None:
    """None if the text is neither JSON nor a literal, and so may be lines of clues."""
    check_size(text.count('"guess"'), 0)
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
    if isinstance(value, _Object):
        stated = dict(stated)
        rest = [(key, item) for key, item in value if not _takes_rule(stated, key, item, value)]
        value = _Object(rest)
        nested = [(key, item) for key, item in rest if isinstance(item, list | _Object)]
        holders = [
            (k, item) for k, item in nested if k.lower() in (*_CLUE_KEYS, "puzzle", "puzzles")
        ]
        if holders and not (len(nested) > 1 and _are_columns(nested)):
            if len(holders) > 1:
                raise InputError(f"the clues are repeated, under {quoted(holders[1][0])}")
            for key, _ in rest:
                refuse_misspelt_rule(key, f"the key {quoted(key)}")
            drafts = _puzzles(holders[0][1], stated, options)
            if others := [quoted(key) for key, _ in rest if key != holders[0][0]]:
                drafts[0].notes = [*drafts[0].notes, f"Keys left out: {', '.join(others[:6])}."]
            return drafts
    rules = in_force(stated, options)
    if not isinstance(value, list | _Object) or not value:
        return [Draft(rules)] if rules.length or "candidates" in rules.keywords else []
    if all(isinstance(item, str) for item in value) and not is_score(value[-1]):
        return [read_lines(list(enumerate(map(normalised, value), 1)), rules)]
    grid, has_headings = _grid(value, rules)
    drafts = read_table(grid, rules)
    for draft in drafts:
        draft.in_cells = False
        if not has_headings:
            draft.notes, draft.roles = draft.notes[1:], []
    return drafts


def _is_puzzle(item: Any) -> bool:
    return isinstance(item, _Object) and any(key.lower() == "clues" for key, _ in item)


def _are_columns(members: Any) -> bool:
    scores = any(headings.kind_of(key) == headings.SCORE for key, _ in members)
    return scores and all(isinstance(item, list) for _, item in members)


def _takes_rule(stated: dict[str, Any], key: str, item: Any, members: _Object) -> bool:
    name, _, subject = key.partition(" ")
    name = name.lower()
    if name not in (*RULES, "distinct_except") or (subject and name not in ("uses", "options")):
        return False
    # In `{"length": 2, "height": 1}`, and for a column of points, the word is no rule.
    if all(len(other) == len(key) and isinstance(n, str) and is_score(n) for other, n in members):
        if len(members) > 1:
            return False
    if (
        name == "points"
        and isinstance(item, list)
        and len(members) == 2
        and not _is_puzzle(members)
    ):
        return False
    if item is None:
        return True
    if isinstance(item, _Object) and name in ("uses", "options"):
        for subject, text in item:
            _takes_rule(stated, f"{name} {subject}", text, _Object())
    elif isinstance(item, list) and name.startswith("constraint"):
        for text in item:
            set_rule(stated, name, "", _cell(text))
    elif isinstance(item, list) and name == "uses" and all(str(n).isdecimal() for n in item):
        set_rule(stated, name, subject, "-".join(item))
    elif isinstance(item, list) and name == "options" and subject:
        stated[name] = {**stated.get(name, {}), subject: item}
    elif isinstance(item, list | _Object) or name == "distinct_except":
        stated[name] = item
    elif name == "candidates":
        stated[name] = WordList(item)
    else:
        set_rule(stated, name, subject, str(item))
    return True


def _grid(value: Any, rules: Rules) -> tuple[Grid, bool]:
    """The clues as a table, and whether its headings are the file's own."""
    if isinstance(value, _Object):
        if _are_columns(value):
            if len({len(item) for _, item in value}) > 1:
                sizes = " and ".join(f"{len(item)} {quoted(key)}" for key, item in value[:4])
                raise InputError(f"the lists differ in length: {sizes}")
            keys, columns = zip(*value, strict=True)
            return _table(keys, list(zip(*columns, strict=True))), True
        if all(isinstance(item, _Object) for _, item in value):
            value = [
                _Object([("name", key), *item]) if "name" not in dict(item) else item
                for key, item in value
            ]
        else:
            is_clue = {headings.GUESS, headings.SCORE} <= {headings.kind_of(k) for k, _ in value}
            value = [value] if is_clue and len(value[0][1]) > 1 else list(map(list, value))
    if all(isinstance(item, str) for item in value):
        value = [value]
    if all(isinstance(item, _Object) for item in value):
        keys = tuple(dict.fromkeys(key for item in value for key, _ in item))
        if (
            any(len(item) > 1 for item in value)
            or all(map(headings.kind_of, keys))
            and len(keys) < 2
        ):
            if len(keys) * len(value) > 50 * sum(map(len, value)):
                raise InputError("the objects have too few keys in common to be clues")
            return _table(keys, [list(map(dict(item).get, keys)) for item in value]), True
        value = [list(pair) for item in value for pair in item]
    rows = [item if isinstance(item, list) else [item] for item in value]
    first = list(map(_cell, rows[0]))
    if (
        rows[1:]
        and not any(map(is_score, first))
        and headings.SCORE in map(headings.kind_of, first)
    ):
        return _table(first, rows[1:]), True
    sizes = [max(len(_cell(row[at])) if at < len(row) else 0 for row in rows) for at in range(3)]
    width = max(map(len, rows))
    if width > 3:
        numbers = [str(number) for number in range(1, width - rules.two_counts)]
        return _table([*numbers, "score", "misplaced"][:width], rows), False
    if width == 3:
        counts = all(is_score(_cell(row[1])) for row in rows if row[1:]) and sizes[1] < 3
        return _table(
            ["guess", "score", "present"] if counts else ["name", "guess", "score"], rows
        ), False
    score_first = 0 < sizes[0] < min(3, sizes[1]) and all(is_score(_cell(row[0])) for row in rows)
    return _table(["score", "guess"] if score_first else ["guess", "score"], rows), False


def _table(header: Any, rows: list[Any]) -> Grid:
    cells: list[Row] = [(None, list(map(_cell, row))) for row in rows]
    return Grid([], list(header), cells)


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
