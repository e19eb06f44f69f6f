"""Which readings the lines of a file bear out, taken together."""

import re
from collections import Counter
from typing import Any

from ..puzzle.alphabet import BLANKS
from .draft import Rules, counts_up
from .guesses import shape_of
from .parses import LIST, SCORE_FIRST, WORD, Parse, Reading, is_weak
from .vocabulary import LEAD_IN

# The parses of one line.
Ways = dict[Reading, Parse]


def readings_of(lines: list[Ways], rules: Rules) -> list[Reading]:
    """Those that fit every line. The stated length and alphabet choose among them."""
    if not lines:
        return [(WORD, rules.length or 0)]
    common = sorted(set(lines[0]).intersection(*lines))
    fitting = [each for each in common if _holds(each, [ways[each] for ways in lines], rules)]
    if rules.characters and fitting[1:]:
        known = {*rules.characters.casefold(), *BLANKS, *map(str.casefold, rules.blanks)}
        used = {
            each: {s.casefold() for ways in lines for s in ways[each].guess} for each in fitting
        }
        fitting = [each for each in fitting if used[each] <= known] or fitting
    return [each for each in fitting if each[1] == rules.length] or fitting


def _holds(reading: Reading, parses: list[Parse], rules: Rules) -> bool:
    form, length_stated = reading[0], reading[1] == rules.length
    if form == SCORE_FIRST:
        return len(parses) < 3 or not counts_up([parse.scored.score for parse in parses])
    if form == LIST and not are_lists([parse.guess for parse in parses], length_stated, rules):
        return False
    if not any(parse.name or parse.loose for parse in parses):
        return True
    return (
        (form != WORD or _are_guesses(parses, length_stated))
        and _numbers_have_roles(parses, form)
        and are_names(parses, form, length_stated)
    )


def _are_guesses(parses: list[Parse], length_stated: bool) -> bool:
    """Whether the words after the labels are guesses, and not wording as in `90342 max 2`."""
    guesses = {parse.guess for parse in parses}
    shapes = {shape_of(guess) for guess in guesses if not is_weak(guess)}
    if not shapes or len(guesses) == 1 < len(parses):
        return False
    if not {"", *shapes}.issuperset(map(shape_of, guesses)):
        return False
    names = [parse.name for parse in parses]
    codes = all(name.isdecimal() or (name.isalpha() and name.isupper()) for name in names)
    codes = codes and set(map(len, names)) == {len(names[0])} and len(names[0]) > 2
    return length_stated or not (codes and shapes <= {"lower", "capitalised"})


def _numbers_have_roles(parses: list[Parse], form: str) -> bool:
    """A small number before the guess could be a count, unless it numbers lines or people."""
    leading = [found[0] for parse in parses if (found := re.match(r"\d\d?\b", parse.name))]
    if leading and not (counts_up(leading) or leading == ["1"]):
        return False
    numbered = [parse.loose for parse in parses if parse.loose and parse.loose[-1].isdecimal()]
    if form == LIST and any(map(str.isdecimal, parses[0].guess)):
        # Among spaced digits, the label ends with a number on every line or on none.
        if 0 < len(numbered) < len(parses):
            return False
        # `Student` alone names no one, so the number after it is no symbol.
        unnamed = parses[0].loose and len({parse.loose for parse in parses}) == 1
        if unnamed and counts_up([parse.guess[0] for parse in parses]):
            return False
    numbers = [words[-1] for words in numbered]
    if all(len(number) > 2 for number in numbers) or counts_up(numbers):
        return True
    nouns = {words[-2].casefold() if words[1:] else "" for words in numbered}
    return "" not in nouns and (nouns <= LEAD_IN or len(nouns) == 1 < len(numbered))


def are_lists(guesses: list[Any], length_stated: bool, rules: Rules) -> bool:
    """Undeclared words are symbols only if they change places, as no name or group does."""
    if rules.words:
        return True
    dashes = sum(all(guess[end] == "-" for guess in guesses) for end in (0, -1))
    if len(guesses[0]) - dashes < 2:
        return False
    if all(len("".join(guess)) == len(guess) for guess in guesses):
        return True
    if rules.characters or length_stated:
        return not rules.characters
    placed = {(word.casefold(), at) for guess in guesses for at, word in enumerate(guess)}
    places = Counter(word for word, _ in placed)
    # Codes of one size, as in `5616 1856`, may be one guess in groups.
    if len(set(map(len, places))) == 1 and not guesses[0][0][1:].islower():
        return False
    # A word that is only ever at one end may be a name, or say what the score counts.
    for end in (0, -1):
        if sum(places[guess[end].casefold()] == 1 for guess in guesses) * 2 > len(guesses) > 2:
            return False
    moves = any(len(word) > 1 and times > 1 for word, times in places.items())
    return moves and not all(is_weak(guess[-1]) for guess in guesses)


def are_names(parses: list[Parse], form: str, length_stated: bool) -> bool:
    """Whether the words before the guesses are names, and not more of each guess."""
    names, symbols, alike = set(), set(), set()
    for parse in parses:
        items = parse.guess if form == LIST else [parse.guess]
        symbols.update(items)
        # Only a word of a letter or two, just before it, could belong to a spaced guess.
        spaced = form == LIST and len(items[0]) == 1
        for word in parse.loose[-1:] if spaced else parse.loose:
            if word.casefold() in LEAD_IN or (word.isdecimal() and len(word) < 3):
                continue
            names.add(word.casefold())
            could_belong = not spaced or (len(word) < 3 and word.isalpha())
            if could_belong and shape_of(word) == shape_of(items[0]):
                alike.add(word)
    # In a long file, a few names may happen to be words that someone guessed.
    guessed = names.intersection(map(str.casefold, symbols))
    if sum(len(word) > 1 for word in guessed) * 20 > len(parses):
        return False
    if length_stated or not alike:
        return True
    if form == LIST or any(map(str.isdecimal, alike)):
        return False
    # Three words like the guess are more likely a list than a name.
    if any(sum(word in alike for word in parse.loose) > 2 for parse in parses):
        return False
    differ = len({parse.name for parse in parses}) == len(parses) <= len(names)
    return differ and len(parses) > 2 and set(map(len, names)) != {len(parses[0].guess)}
