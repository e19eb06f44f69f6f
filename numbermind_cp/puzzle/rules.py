"""The rules that a secret keeps whatever the clues say, and the forms in which they are given."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from ..runtime.errors import InputError
from .limits import MAX_COEFFICIENT
from .positions import Positions
from .scores import Counts, Range, typed_score
from .values import flag, label, listed, split_list, whole
from .wording import brief

# Gives a symbol in the alphabet's own spelling, or refuses it on behalf of the rule named.
Speller = Callable[[str, str], str]


class Constraint(NamedTuple):
    """`low <= sum of the coefficients of the (position, symbol) pairs in the secret <= high`.

    Positions count from 0, or are labels. None leaves a side open.
    """

    terms: Mapping[tuple[Any, str], int]
    low: int | None = None
    high: int | None = None


class Use(NamedTuple):
    """How often `symbol` occurs in the secret. None stands for each symbol."""

    symbol: str | None
    low: int
    high: int


def typed_distinct(
    distinct: Any, excepted: Any, positions: Positions
) -> tuple[bool, tuple[int, ...]]:
    """Whether symbols cannot repeat, and the positions that are free of that rule."""
    if isinstance(distinct, str) and distinct.lower().startswith("except "):
        rest = distinct[len("except ") :].strip()
        distinct, excepted = True, [rest] if rest in (positions.labels or ()) else rest
    free = {
        positions.find(name, "distinct: except") for name in listed(excepted, "distinct_except")
    }
    return flag(distinct, "distinct") or bool(free), tuple(sorted(free))


def typed_options(options: Any, positions: Positions) -> dict[int, tuple[str, ...]]:
    """From a mapping by position, or a list with an item for each, in which None means any."""
    if not isinstance(options, Mapping):
        options = dict(enumerate(listed(options, "the options")))
        if len(options) != positions.length:
            raise InputError(f"there are {len(options)} lists of options for {positions.length}")
    typed = {}
    for name, symbols in options.items():
        if symbols is None:
            continue
        position = positions.find(name, "options")
        names = tuple(label(symbol, "an option") for symbol in listed(symbols, "the options"))
        if not names or position in typed:
            raise InputError(f"position {position + 1} needs one list of options, not empty")
        typed[position] = names
    return dict(sorted(typed.items()))


def typed_uses(uses: Any, length: int) -> list[Use]:
    """From `2`, `(1, 2)`, `"1-2"`, `"Gus=1"`, a list of these, or a mapping by symbol."""
    if isinstance(uses, Use):
        return [_use(uses.symbol, uses[1:], length)]
    if isinstance(uses, Mapping):
        return [_use(symbol, times, length) for symbol, times in uses.items()]
    if isinstance(uses, str) and "," not in uses:
        found = re.fullmatch(r"(?:(.*[^<>])=)?(.*)", uses.strip(), re.S)
        assert found
        return [_use(found[1], found[2], length)]
    if isinstance(uses, str):
        if len(parts := split_list(uses)) < 2 or any("," in part for part in parts):
            raise InputError(f"uses must be like 2, 1-2 or Gus=1, not {brief(uses)}")
        uses = parts
    if isinstance(uses, range) or not isinstance(uses, Iterable):
        return [_use(None, uses, length)]
    items = list(uses)
    if len(items) == 2 and not any(isinstance(item, Iterable) for item in items):
        return [_use(None, items, length)]
    return [use for item in items for use in typed_uses(item, length)]


def typed_constraints(constraints: Any, positions: Positions) -> list[Constraint]:
    """Positions become numbers from 0."""
    if isinstance(constraints, Constraint):
        constraints = [constraints]
    typed = []
    for number, stated in enumerate(listed(constraints, "the constraints"), 1):
        where = f"constraint {number}"
        if not isinstance(stated, Constraint) or not isinstance(stated.terms, Mapping):
            raise InputError(f"{where} must be like nm.Constraint({{(0, 'A'): 2}}, low, high)")
        terms: dict[tuple[Any, str], int] = {}
        for pair, coefficient in stated.terms.items():
            if not isinstance(pair, tuple) or len(pair) != 2:
                raise InputError(f"{where} has {brief(pair)} for a (position, symbol) pair")
            cell = positions.find(pair[0], where), label(pair[1], f"a symbol in {where}")
            terms[cell] = terms.get(cell, 0) + whole(coefficient, f"a coefficient in {where}")
            if abs(terms[cell]) > MAX_COEFFICIENT:
                raise InputError(f"{where} has a coefficient past the limit of {MAX_COEFFICIENT:,}")
        low, high = (e if e is None else whole(e, f"a bound of {where}") for e in stated[1:])
        if low is None and high is None:
            raise InputError(f"{where} needs a low or a high bound")
        typed.append(Constraint(terms, low, high))
    return typed


def respelled_constraint(constraint: Constraint, spell: Speller) -> Constraint:
    terms: dict[tuple[Any, str], int] = {}
    for (position, symbol), coefficient in constraint.terms.items():
        cell = position, spell(symbol, "a constraint")
        terms[cell] = terms.get(cell, 0) + coefficient
    return constraint._replace(terms=terms)


def _use(symbol: Any, times: Any, length: int) -> Use:
    what = "how often a symbol is used"
    if isinstance(times, tuple | list) and len(times) == 2:
        times = Range(*times)
    stated = typed_score(times, what)
    low, high = stated if isinstance(stated, Range | Counts) else (stated, stated)
    least = 0 if low is None else whole(low, what)
    most = max(length, least) if high is None else whole(high, what)
    if not 0 <= least <= most:
        raise InputError(f"{what} must be like 2 or 1-2, not {least}-{most}")
    return Use(None if symbol is None else label(symbol, "a symbol in uses"), least, most)
