"""Puzzles as JSON values: objects of guess to count, lists of pairs and lists of objects."""

from typing import Any

from ..puzzle import Clue
from ..puzzle.alphabet import blank_of
from ..puzzle.limits import check_size
from ..puzzle.wording import harmless
from ..runtime.errors import InputError
from .columns import role, symbol_in
from .counts import count_in_cell, no_count, two_counts
from .damage import check_stored_as_text
from .draft import Draft, NoClues
from .json_text import Object, parse_values, too_deep
from .rules import RULES, read_word_list, refuse_misspelt_rule, set_candidates, set_rule

# A guess, a count and a name, as they were written.
Entry = tuple[Any, Any, Any]
_MAX_WRAPPERS = 4


def read_json(text: str, options: Draft) -> list[Draft] | None:
    """The puzzles of a JSON text, or None if it is some other text that starts with a bracket."""
    values = parse_values(text)
    if not values:
        return None
    if all(map(_is_clue, values)):
        values = [values]
    drafts = [draft for value in values for draft in _drafts(value, Draft(), options, 0)]
    if not all(draft.clues or draft.length or draft.candidates for draft in drafts):
        raise NoClues('no clues found; write them like {"90342": 2} or [["90342", 2]]')
    return drafts


def _drafts(value: Any, outer: Draft, options: Draft, depth: int) -> list[Draft]:
    """Unwraps objects that state rules, and lists of whole puzzles, down to the clues."""
    if depth > _MAX_WRAPPERS:
        raise too_deep()
    check_size(len(value), 0)
    rules = outer.with_clues([])
    if isinstance(value, Object):
        value = _without_rules(value, rules, options)
        if (inner := _clue_holder(value)) is not None:
            return _drafts(inner, rules, options, depth + 1)
    elif value and all(map(_is_puzzle, value)):
        return [draft for item in value for draft in _drafts(item, rules, options, depth + 1)]
    draft = rules.under(options)
    entries, blank = _entries(value), blank_of(draft.alphabet or "")
    draft.clues = [_clue(f"clue {at}", *entry, blank) for at, entry in enumerate(entries, 1)]
    if all(isinstance(entry[0], int) for entry in entries):
        check_stored_as_text(draft.clues)
    return [draft]


def _is_container(value: Any) -> bool:
    return isinstance(value, list | Object)


def _is_nested(value: Any) -> bool:
    """Whether a value is more than a scalar or a list of symbols."""
    return isinstance(value, Object) or (
        isinstance(value, list) and any(map(_is_container, value[:1]))
    )


def _is_small(value: Any) -> bool:
    if isinstance(value, str):
        return len(value) == 1 and value.isdecimal()
    return type(value) in (int, float) and value < 100


def _is_clue(value: Any) -> bool:
    if isinstance(value, list):
        return 1 < len(value) < 4 and any(
            type(item) in (int, float) or _is_small(item) for item in value
        )
    if not isinstance(value, Object) or any(_is_nested(item) for _, item in value):
        return False
    by_role = {role(key): item for key, item in value[:50]}
    if len(value) == 1:
        return not _is_container(value[0][1]) and value[0][0].lower() not in RULES
    return not _is_small(by_role.get("guess", 0)) and not _is_container(by_role.get("count", []))


def _is_puzzle(value: Any) -> bool:
    if isinstance(value, list):
        return bool(value) and all(_is_container(item) and _is_clue(item) for item in value)
    return isinstance(value, Object) and any(
        key.lower() == "clues" or (role(key) == "guess" and _is_nested(item)) for key, item in value
    )


def _without_rules(pairs: Object, rules: Draft, options: Draft) -> Object:
    """Moves the rules of an object into `rules`."""
    is_flat = all(type(value) is int for _, value in pairs)
    if is_flat and len(pairs) > 1 and len({len(key) for key, _ in pairs}) == 1:
        # Among six-letter words, "length" is a guess.
        return pairs
    for key, value in pairs:
        name = key.lower()
        if name not in RULES or value is None:
            continue
        if name == "candidates":
            words = read_word_list(value, options.alphabet) if isinstance(value, str) else value
            set_candidates(rules, words)
        elif _is_nested(value):
            raise InputError(f"the key '{name}' has no simple value")
        else:
            set_rule(rules, name, "".join(map(str, value if isinstance(value, list) else [value])))
    return Object(pair for pair in pairs if pair[0].lower() not in RULES)


def _clue_holder(pairs: Object) -> Any:
    """The part of an object that holds the clues, or None if its own pairs are the clues."""
    holders = [(key, value) for key, value in pairs if _is_container(value)]
    named = [(key, value) for key, value in holders if key.lower() == "clues"]
    if not holders or (not named and len(holders) == len(pairs) and _are_named_clues(holders)):
        return None
    for key, _ in pairs[:50]:
        refuse_misspelt_rule(key, f"the key '{harmless(key)}'")
    lists = {role(key): value for key, value in holders if isinstance(value, list)}
    if not named and "guess" in lists and "count" in lists:
        return _side_by_side(lists)
    named = named or [pair for pair in holders if role(pair[0]) == "guess"] or holders
    if len(named) > 1:
        one, other = (harmless(key) for key, _ in named[:2])
        if one == other:
            raise InputError(f"the key '{one}' is repeated; list all the clues under one")
        raise InputError(f"the clues may be under '{one}' or '{other}'; name one key 'clues'")
    if any(
        _is_small(value) and len(key) > 2 and not key.isalpha() and key.isalnum()
        for key, value in pairs
    ):
        raise no_count(f"the guess '{harmless(named[0][0])}'")
    return named[0][1]


def _are_named_clues(pairs: list[tuple[str, Any]]) -> bool:
    roles = {role(key) for key, _ in pairs[:9]}
    return "count" not in roles and all(_is_clue(value) and len(value) > 1 for _, value in pairs)


def _side_by_side(lists: dict[str, list[Any]]) -> list[Object]:
    guesses, counts = lists["guess"], lists["count"]
    if "misplaced" in lists:
        raise two_counts("each clue")
    if len(guesses) != len(counts):
        raise InputError(f"there are {len(guesses)} guesses and {len(counts)} counts")
    return [Object((("guess", g), ("count", c))) for g, c in zip(guesses, counts, strict=True)]


def _entries(value: Any) -> list[Entry]:
    if isinstance(value, Object):
        return [
            (*_entry(item, f"clue {at}")[:2], key) if _is_container(item) else (key, item, None)
            for at, (key, item) in enumerate(value, 1)
        ]
    header = value[0] if value and all(isinstance(row, list) for row in value) else []
    if {"guess", "count"} <= {role(key) for key in header[:50] if isinstance(key, str)}:
        value = [Object(zip(map(str, header), row, strict=False)) for row in value[1:]]
    return [_entry(item, f"clue {at}") for at, item in enumerate(value, 1)]


def _entry(item: Any, place: str) -> Entry:
    if isinstance(item, Object):
        return _object_entry(item, place)
    if isinstance(item, str):
        item = item.replace(";", " ").replace(":", " ").replace(",", " ").split(None, 1)
    if not isinstance(item, list) or not 0 < len(item) < 4:
        raise InputError(f"{place} is no pair of a guess and a count")
    if len(item) == 1:
        raise no_count(place)
    name = None
    if len(item) == 3:
        if sum(map(_is_small, item)) > 1:
            raise two_counts(place)
        name, item = (item[2], item[:2]) if _is_small(item[1]) else (item[0], item[1:])
    first, second = item
    is_guess = isinstance(second, list) or (isinstance(second, str | int) and not _is_small(second))
    return (second, first, name) if _is_small(first) and is_guess else (first, second, name)


def _object_entry(item: Object, place: str) -> Entry:
    if len(item) == 1 and _is_small(item[0][1]):
        return *item[0], None
    by_role: dict[str, list[tuple[str, Any]]] = {}
    for key, value in item:
        by_role.setdefault(role(key), []).append((key, value))
    if "misplaced" in by_role:
        raise two_counts(place)
    unknown = by_role.get("", [])
    guesses = by_role.get("guess") or [p for p in unknown if isinstance(p[1], str | list)]
    counts = by_role.get("count") or [p for p in unknown if isinstance(p[1], int | float)]
    if len(item) == 1 and not guesses:
        return *item[0], None
    guess = _only([p for p in guesses if not _is_small(p[1])] or guesses, "guess", place)
    count = _only([p for p in counts if p[0].lower() != "total"] or counts, "count", place)
    names = by_role.get("name") or [pair for pair in item if pair[0].lower() == "id"]
    return guess, count, names[0][1] if names else None


def _only(pairs: list[tuple[str, Any]], what: str, place: str) -> Any:
    if not pairs:
        raise InputError(f"{place} has no {what}")
    for key, value in pairs[1:]:
        if _is_nested(value) or value != pairs[0][1]:
            one, other = harmless(pairs[0][0]), harmless(key)
            raise InputError(f"{place}: the {what} may be '{one}' or '{other}'; keep just one")
    return pairs[0][1]


def _clue(place: str, guess: Any, count: Any, name: Any, blank: str) -> Clue:
    if isinstance(guess, list) and all(isinstance(item, str | int | None) for item in guess):
        symbols = [blank if item in (None, "") else symbol_in(str(item)) for item in guess]
        if set(map(len, symbols)) - {1}:
            raise InputError(f"{place} lists an answer that is not one symbol")
        guess = "".join(symbols)
    if type(guess) not in (str, int) or (isinstance(guess, int) and guess < 0):
        raise InputError(f"{place} needs a string as its guess")
    guess = str(guess).strip()
    if count is None or _is_container(count):
        raise no_count(place)
    if type(count) is not int:
        count = count_in_cell(str(count).strip(), len(guess), place)
    return Clue(guess, count, str(name) if isinstance(name, str | int) else None)
