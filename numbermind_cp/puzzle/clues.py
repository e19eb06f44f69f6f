"""Clues: the forms in which callers give them, and the bounds that their scores set."""

from array import array
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import repeat
from typing import Any, NamedTuple

from ..runtime.errors import InputError
from .limits import check_size
from .scores import Counts, OutOf, Percent, Range, Score, typed_score
from .scoring import Scoring, Unscorable
from .values import LARGEST, label
from .wording import brief, decimal_places, harmless


class Pairs(tuple[tuple[Any, str], ...]):
    """A guess as (position, symbol) pairs. A Puzzle keeps it so only if a position repeats."""


# One character a position, or one label a position with "" for a blank.
Guess = str | tuple[str, ...] | Pairs


class Clue(NamedTuple):
    """A guess and its score: in the plain game, how many of its positions match the secret."""

    guess: Guess
    matches: Score
    name: str | None = None
    line: int | None = None


def place_of(clues: Sequence[Clue], at: int) -> str:
    """Where an error message sends the user for `clues[at]`."""
    clue = clues[at]
    place = f"line {clue.line}" if clue.line else f"clue {at + 1}"
    return f"{place} ({harmless(clue.name)})" if clue.name else place


def typed_clues(clues: Any, scores: Any = None) -> tuple[Clue, ...]:
    """With `scores`, `clues` holds only the guesses. Plain input takes no Python loop."""
    if type(clues) not in (list, tuple):
        if isinstance(clues, str | bytes) or not isinstance(clues, Iterable):
            raise InputError(f"clues must be (guess, matches) pairs, not {brief(clues)}")
        clues = list(clues.items() if isinstance(clues, Mapping) else _plain(clues))
    if scores is not None:
        if not isinstance(scores, Iterable) or len(scores := list(_plain(scores))) != len(clues):
            raise InputError(f"the {len(clues)} guesses need a list of as many scores")
        clues = list(zip(clues, scores, strict=True))
    check_size(len(clues), 0)
    kinds = set(map(type, clues))
    if kinds == {Clue} or (kinds <= {tuple, list} and set(map(len, clues)) == {2}):
        guesses, counts, *origins = zip(*clues, strict=True)
        if (
            set(map(type, guesses)) == {str}
            and set(map(type, counts)) == {int}
            and max(map(abs, counts)) <= LARGEST
        ):
            if not origins:
                rows = zip(guesses, counts, repeat(None), repeat(None))
                return tuple(map(tuple.__new__, repeat(Clue), rows))
            if set(map(type, origins[0])) <= {str, type(None)}:
                return tuple(clues)
    labels = _Labels()
    return tuple([_typed_clue(clue, number, labels) for number, clue in enumerate(clues, 1)])


def tally_bounds(
    clues: Sequence[Clue], scoring: Scoring, answered: Iterable[int]
) -> tuple["array[int]", "array[int]"]:
    """The lowest and the highest value of every clue's first tally, and then of every second."""
    scores: list[Any] = [clue.matches for clue in clues]
    plain = scoring.feedback == "exact" and not scoring.marked and set(map(type, scores)) == {int}
    if plain and min(scores) >= 0 and max(scores) <= scoring.length:
        counts = array("i", scores)
        return counts, counts
    stated = list(zip(scores, answered, strict=True))
    try:
        bounds = _bounds(clues, stated, scoring)
    except InputError:
        # Scores that the scheme cannot give exactly may all be rounded, like the longest.
        numbers = [s.score if isinstance(s, OutOf) else s for s in scores]
        shown = [decimal_places(n) for n in numbers if not isinstance(n, Range | Percent | Counts)]
        scoring.places = max(filter(None, shown), default=0)
        if not scoring.places:
            raise
        bounds = _bounds(clues, stated, scoring)
    tallies = [pair for tally in zip(*bounds, strict=True) for pair in tally]
    return array("i", [low for low, _ in tallies]), array("i", [high for _, high in tallies])


def _bounds(
    clues: Sequence[Clue], stated: list[tuple[Score, int]], scoring: Scoring
) -> list[list[tuple[int, int]]]:
    known: dict[Any, list[tuple[int, int]]] = {}
    bounds = []
    for at, (score, answered) in enumerate(stated):
        key = type(score), score, answered
        if key not in known:
            try:
                known[key] = scoring.bounds(score, answered)
            except Unscorable as cause:
                raise InputError(f"{place_of(clues, at)} {cause}") from None
        bounds.append(known[key])
    return bounds


class _Labels(dict[Any, str]):
    """Each spelling of a symbol is cleaned up only once."""

    def __missing__(self, stated: Any) -> str:
        # NaN, which differs from itself, is how arrays mark a gap.
        empty = (
            stated is None or stated != stated or (isinstance(stated, str) and not stated.strip())
        )
        self[stated] = "" if empty else label(stated, "a symbol")
        return self[stated]


def _typed_clue(stated: Any, number: int, labels: _Labels) -> Clue:
    try:
        guess, score, name, line = Clue(*(() if isinstance(stated, str) else stated))
    except TypeError:
        raise InputError(f"clue {number} is no (guess, matches) pair: {brief(stated)}") from None
    given: Any = name
    if not isinstance(given, str | None):
        score, name = Counts(score, given), None  # type: ignore[arg-type]
    score = typed_score(score, f"the count of clue {number}")
    return Clue(_typed_guess(guess, number, labels), score, "".join(name or "") or None, line)


def _typed_guess(guess: Any, number: int, labels: _Labels) -> Guess:
    if isinstance(guess, str):
        return str(guess)
    if isinstance(guess, Iterable) and not isinstance(guess, bytes | set | frozenset):
        items = list(guess.items() if isinstance(guess, Mapping) else _plain(guess))
        with suppress(TypeError, ValueError):
            if not items or isinstance(items[0], tuple | list):
                return Pairs((position, labels[symbol]) for position, symbol in items)
            return tuple(map(labels.__getitem__, items))
    raise InputError(
        f"clue {number} needs a string or a list of symbols as its guess, not {brief(guess)}"
    )


def _plain(values: Any) -> Any:
    """An array as nested lists of Python's own values."""
    return values.tolist() if hasattr(values, "tolist") else values
