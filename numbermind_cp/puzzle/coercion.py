"""Check a caller's statement of a puzzle as a whole, and work out what it leaves unsaid."""

from collections.abc import Mapping, Sequence
from typing import Any

from ..runtime.errors import InputError
from .candidates import listed_words, words_in_alphabet, words_of_length
from .clues import tally_bounds, typed_clues
from .limits import MAX_ALPHABET, MAX_PRESENT_LENGTH
from .positions import positions_of
from .rules import (
    respelled_constraint,
    typed_constraints,
    typed_distinct,
    typed_options,
    typed_uses,
)
from .scoring import Scoring
from .symbols import (
    Code,
    Symbols,
    inferred_alphabet,
    intern_guesses,
    split_guesses,
    stated_alphabet,
)
from .values import flag, label, listed


def puzzle_fields(
    *,
    clues: Any,
    scores: Any,
    alphabet: Any,
    symbols: Any,
    length: Any,
    positions: Any,
    options: Any,
    distinct: Any,
    distinct_except: Any,
    uses: Any,
    pairing: Any,
    constraints: Any,
    candidates: Any,
    feedback: Any,
    points: Any,
    penalty: Any,
    blank: Any,
    alphabet_assumed: bool,
) -> dict[str, Any]:
    """The attributes of the Puzzle with these keywords."""
    if getattr(getattr(alphabet, "dtype", None), "kind", "U") in "iuf" and scores is None:
        # Puzzle(guesses, scores), with two arrays.
        alphabet, scores = None, alphabet
    clues = typed_clues(clues, scores)
    alphabet = stated_alphabet(alphabet, symbols)
    if pairing := flag(pairing, "pairing"):
        alphabet, positions = _people(alphabet, positions)
    if isinstance(alphabet, tuple):
        clues = split_guesses(clues)
    words = None if candidates is None else listed_words(candidates)
    places = positions_of(clues, positions, length, words)
    length = places.length
    words = None if words is None else words_of_length(words, length)
    if type(distinct) is not bool or type(distinct_except) is not tuple or distinct_except:
        distinct, distinct_except = typed_distinct(distinct, distinct_except, places)
    options = typed_options(options, places) if options is not None else {}
    uses = [] if uses is None else typed_uses(uses, length)
    constraints = typed_constraints(constraints, places) if constraints else []
    blanks = set() if blank is None else _blanks(blank, alphabet or ())

    if alphabet is None:
        named = [symbol for names in options.values() for symbol in names]
        named += [use.symbol for use in uses if use.symbol is not None]
        named += [symbol for constraint in constraints for _, symbol in constraint.terms]
        alphabet, alphabet_assumed = inferred_alphabet(clues, named, words, blanks)
    spelling = Symbols(alphabet)
    clues, coded, surplus = intern_guesses(clues, spelling, places, blanks)
    respell = spelling.respell
    for position, names in options.items():
        chosen = {respell(name, f"options {position + 1}") for name in names}
        options[position] = tuple(symbol for symbol in alphabet if symbol in chosen)

    scoring = Scoring(length, feedback, points, penalty)
    if scoring.tallies_present and length > MAX_PRESENT_LENGTH:
        raise InputError(
            f"{scoring.feedback} feedback has a limit of {MAX_PRESENT_LENGTH} positions"
        )
    if surplus and (scoring.feedback != "exact" or scoring.penalty):
        raise InputError("a clue names a position twice, which only plain matches can score")
    answered = (
        length - coded.count(spelling.blank, at, at + length) for at in range(0, len(coded), length)
    )
    low, high = tally_bounds(clues, scoring, answered)

    assumed = alphabet_assumed and words is None and not pairing and len(options) < length
    linked = distinct or uses or constraints or scoring.tallies_present or surplus
    seen_in = coded if assumed and isinstance(alphabet, tuple) and not linked else None
    return {
        "clues": clues,
        "alphabet": alphabet,
        "length": length,
        "positions": places.labels,
        "options": options,
        "distinct": distinct,
        "distinct_except": distinct_except,
        "uses": tuple(
            use._replace(symbol=use.symbol and respell(use.symbol, "uses")) for use in uses
        ),
        "pairing": pairing,
        "constraints": tuple(respelled_constraint(each, respell) for each in constraints),
        "candidates": None if words is None else words_in_alphabet(words, spelling),
        "feedback": scoring.feedback,
        "points": scoring.points,
        "penalty": scoring.penalty,
        "alphabet_assumed": assumed,
        "spelling": spelling,
        "places": places,
        "scoring": scoring,
        "coded": coded,
        "surplus": surplus,
        "low": low,
        "high": high,
        "choices": _choices(alphabet, length, options, pairing and places.labels, seen_in),
    }


def _blanks(stated: Any, alphabet: Sequence[str]) -> set[str]:
    """The spellings of a blank, also in the other case unless that is a symbol."""
    names = {label(name, "a blank") for name in listed(stated, "blank")}
    return names | {cased for name in names for cased in (name.lower(), name.upper())} - {*alphabet}


def _people(alphabet: Any, positions: Any) -> tuple[Any, list[str]]:
    """Under pairing the symbols are the positions, so either list will do for both."""
    if alphabet is None and positions is None:
        raise InputError("pairing needs a list of everyone: pass --positions")
    names = list(alphabet) if positions is None else listed(positions, "the positions")
    people = stated_alphabet(None, names) or ()
    if set(alphabet or people) != set(people) or len(people) < 2:
        raise InputError("under pairing, the symbols are the positions, and there are at least two")
    return people, names


def _choices(
    alphabet: Sequence[str],
    length: int,
    options: Mapping[int, Sequence[str]],
    people: Sequence[str] | None,
    seen_in: Code | None,
) -> tuple[Sequence[int], ...] | None:
    """The symbols that each position may hold, or None if that is all of them everywhere.

    Where no rule links symbols, one that no guess has at a position acts there as an unseen
    symbol. The check of an assumed alphabet covers those, so `seen_in` can leave them out.
    """
    everything = range(len(alphabet))
    if not options and not people and seen_in is None and len(alphabet) <= MAX_ALPHABET:
        return None
    index = {symbol: number for number, symbol in enumerate(alphabet)}
    choices: list[Sequence[int]] = []
    for position in range(length):
        allowed: Sequence[int] = everything
        if position in options:
            allowed = [index[symbol] for symbol in options[position]]
        elif seen_in is not None:
            seen = sorted(code for code in map(ord, set(seen_in[position::length])))
            allowed = [code for code in seen if code < len(alphabet)] or everything[:1]
        if people:
            allowed = [code for code in allowed if code != index[people[position]]]
        if not 0 < len(allowed) <= MAX_ALPHABET:
            raise InputError(
                f"position {position + 1} has {len(allowed):,} options; "
                f"the limit is from 1 to {MAX_ALPHABET}"
            )
        choices.append(allowed)
    return tuple(choices)
