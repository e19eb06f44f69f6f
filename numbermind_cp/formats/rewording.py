"""Layouts that only a whole file bears out. Their lines are put in a form that Parser knows."""

import re
from collections import Counter
from copy import copy
from itertools import pairwise

from ..puzzle.limits import MAX_ALPHABET
from ..puzzle.values import split_list
from ..runtime.errors import InputError
from .draft import Rules, quoted
from .parses import Text
from .readings import are_lists
from .vocabulary import KNOWN

_NAME_LAST = r"([\dA-Z._?-]{3,}[\s,;:]+\d{1,4})[\s,;(]+([^\W\d]{2}[^\d()=:,;]*)\)?"
_SCORE_FIRST = r"(\d\d?):? +((?:[a-z]{3,},? +){2,}[a-z]{3,})"
_DASHED_WORDS = r"((?:[A-Za-z][a-z]{2,}-){2,}[A-Za-z][a-z]{2,})\W+\d.*"
_PEGS = {"bull": "cow", "cow": "bull", "black": "white", "white": "black"}


def reword(texts: list[Text], rules: Rules) -> Rules:
    """Returns the rules, with the symbols if they are words that only the separators show."""
    if found := _all_match(_NAME_LAST, texts):
        names = [each[2] for each in found]
        worded = sum(not KNOWN.isdisjoint(name.casefold().split()) for name in names)
        differ = len(set(names)) == len(names) > 3 and len(set(map(len, names))) > 1
        if differ and worded * 4 < len(names) and all(name[:2].istitle() for name in names):
            for text, each in zip(texts, found, strict=True):
                text.bare, text.comment = each[1], text.comment or each[2].strip()
    if found := _all_match(_SCORE_FIRST, texts):
        numbers_lines = all(int(a[1]) < int(b[1]) for a, b in pairwise(found))
        lists = [tuple(each[2].replace(",", " ").split()) for each in found]
        if not numbers_lines and are_lists(lists, False, rules):
            for text, each in zip(texts, found, strict=True):
                text.bare = f"{each[2]} {each[1]}"
    # Where one line has `1 bull 2 cows`, `2 cows` means that there are no bulls.
    pegs = [re.findall(r"\d ?(bull|cow|black|white)s?\b", text.bare.lower()) for text in texts]
    if any(each[1:] == [_PEGS[each[0]]] for each in pegs if each):
        for text, named in zip(texts, pegs, strict=True):
            text.bare += f" 0 {_PEGS[named[0]]}" if len(named) == 1 else ""
    return rules if rules.alphabet or rules.words else _with_words(texts, rules)


def _all_match(pattern: str, texts: list[Text]) -> list[re.Match[str]]:
    if not (texts and re.fullmatch(pattern, texts[0].bare)):
        return []
    found = [each for text in texts if (each := re.fullmatch(pattern, text.bare))]
    return found if len(found) == len(texts) else []


def _with_words(texts: list[Text], rules: Rules) -> Rules:
    """As in `red-tan-blue 1`, or in `red, dark blue 1`."""
    lists = [tuple(each[1].split("-")) for each in _all_match(_DASHED_WORDS, texts)]
    if all("," in text.bare for text in texts) and not lists:
        lists = [tuple(split_list(re.split(r"[^\w\"]+\d", text.bare)[0])) for text in texts]
        lists = lists if any(" " in name for guess in lists for name in guess) else []
    names = dict.fromkeys(name for guess in lists for name in guess)
    plain = len(names) <= MAX_ALPHABET and all(re.fullmatch(r"[\w -]+", name) for name in names)
    if plain and len(set(map(len, lists))) == 1 and are_lists(lists, False, rules):
        rules = copy(rules)
        rules.words = tuple(name for name in names if name != "-")
    return rules


def check_phrases(guesses: list[tuple[str, ...]], texts: list[Text]) -> None:
    """Between spaces, two words that never part may be one symbol, like `dark blue`."""
    times = Counter(word for guess in guesses for word in guess if word[1:])
    for (first, second), n in Counter(pair for g in guesses for pair in pairwise(g)).items():
        bound = times[first] == times[second] == n > 2 or first.lower() in ("dark", "light", "pale")
        phrase = f"{first} {second}"
        if bound and times[first] == n and any(phrase in text.bare for text in texts):
            raise InputError(f"{quoted(phrase)} may be one symbol or two; list them with --symbols")
