"""Clue lines as people type them. Exactly one reading must give every word of every line a role."""

import re
from collections import Counter
from copy import copy
from typing import Any

from ..puzzle import Clue
from ..puzzle.limits import MAX_ALPHABET, MAX_CLUES, check_size
from ..puzzle.scores import Counts
from ..puzzle.values import split_list
from ..puzzle.wording import harmless, plural
from ..runtime.errors import InputError
from .draft import Draft, Line, Rules, has_digit, quoted
from .guesses import AS_TEXT, shape_of
from .parses import LIST, PAIRS, WORD, Parser, Reading, Text, can_score, is_weak
from .readings import Ways, are_lists, are_names, readings_of
from .rules import refuse_misspelt_rule
from .score_words import accept, is_understood
from .titles import may_be_title
from .vocabulary import (
    LEAD_IN,
    LINKS,
    MATCHES,
    NUMBERED,
    REPEATS,
    SECOND_COUNT,
    SUMMARY,
    TURNS,
    WRONG,
)


def read_lines(lines: list[Line], rules: Rules) -> Draft:
    if len(lines) > MAX_CLUES:
        # Refused before the slow parse, with allowance for titles at either end.
        numbered = [text for _, text in lines if has_digit(text)]
        check_size(len(numbered) - sum(map(may_be_title, numbered[:100] + numbered[-100:])), 0)
    draft = Draft(rules)
    texts = [Text(number, text) for number, text in lines]
    rules = _with_phrases(texts, rules)
    # Words beside a count that have no role are tried last, to name them in the refusal.
    for lenient in (False, True):
        parser = Parser(rules, lenient)
        parsed = [(text, parser.parses(text.bare)) for text in texts]
        sure = [(text, ways) for text, ways in parsed if not _is_doubtful(text, ways, rules)]
        unpaired = [(text, ways) for text, ways in sure if PAIRS not in ways]
        readings = readings_of([ways for _, ways in unpaired], rules)
        if readings and sure:
            break
        all_lists = all(any(form == LIST for form, _ in ways) for _, ways in unpaired)
        if not readings and (lenient or all_lists):
            raise _no_reading(unpaired, parser, rules)
    if len(readings) > 1:
        raise _unclear(*unpaired[0], readings, "has more than one reading")
    reading = readings[0]
    certain = {text.number for text, _ in sure}
    alike = _Alike([ways[reading].guess for _, ways in unpaired], parser, reading, rules)
    wording = _wording_in_labels([ways[reading].name for _, ways in unpaired])
    # Ruled lines divide puzzles, unless there is one after nearly every clue.
    ruled = sum(not any(map(str.isalnum, text.bare)) for text in texts) * 2 > len(sure)
    first, last = min(certain, default=0), max(certain, default=0)
    for text, ways in parsed:
        parse = ways.get(PAIRS) or ways.get(reading)
        if parse is None or not (text.number in certain or alike.has_shape(parse.guess)):
            is_rule = not any(map(str.isalnum, text.bare))
            between = first < text.number < last and not (is_rule and (ruled or len(text.bare) < 3))
            _check_title(text, alike, rules, between)
            draft.left_out += [(text.number, text.bare)] if text.bare.strip("-=[] ") else []
            continue
        if parse.name.casefold() in SUMMARY:
            raise InputError(f"line {text.number} may sum up the others; put # before it")
        shown = harmless(parse.guess, 20) if isinstance(parse.guess, str) else "GUESS"
        scored = parse.scored
        if wording and not isinstance(scored.score, Counts):
            scored = scored._replace(unknown=scored.unknown or wording)
        score = accept(scored, draft, f"line {text.number}", shown)
        name = text.comment or parse.name or None
        draft.clues.append(Clue(parse.guess, score, name, text.number))
    if reading[0] == LIST:
        draft.clues = _as_guesses(draft.clues, rules)
    elif rules.alphabet is None and "candidates" not in rules.keywords:
        _check_capitals(draft.clues)
    draft.in_cells = bool(sure) and bool(re.search(r"\t|\w[,;]\w", sure[0][0].bare))
    draft.in_cells &= reading[0] != LIST
    return draft


def _with_phrases(texts: list[Text], rules: Rules) -> Rules:
    """Between commas, a symbol may be several words, as in `red, dark blue 1`."""
    if rules.alphabet or rules.words or not all("," in text.bare for text in texts):
        return rules
    lists = [tuple(split_list(re.split(r"[^\w\"]+\d", text.bare)[0])) for text in texts]
    names = dict.fromkeys(name for guess in lists for name in guess)
    plain = len(names) <= MAX_ALPHABET and all(re.fullmatch(r"[\w -]+", name) for name in names)
    even = len(set(map(len, lists))) == 1
    if plain and even and " " in "".join(names) and are_lists(lists, False, rules):
        rules = copy(rules)
        rules.words = tuple(name for name in names if name != "-")
    return rules


def _wording_in_labels(names: list[str]) -> str:
    """A word with no role that every label has, as in `Errors: 90342 3`, is no name."""
    words = [set(re.findall(r"[^\W\d_]+", name.casefold())) for name in names]
    common = set.intersection(*words) if words else set()
    if len(names) > 1 and len(set(names)) == 1 and common.isdisjoint(LEAD_IN):
        return min(common - LINKS - MATCHES, default="")
    return min(common & WRONG, default="")


def _is_doubtful(text: Text, ways: Ways, rules: Rules) -> bool:
    """Whether the line shows no sure sign of a score, so that it has no say in the reading."""
    for (form, _), (guess, scored, name, _) in ways.items():
        if form == WORD:
            heads = guess.casefold() in NUMBERED and guess.istitle()
            if not (heads or (name and is_weak(guess))) and can_score(guess, scored, rules, True):
                return False
        elif form == PAIRS[0] or (form == LIST and (rules.words or len(guess[-1]) == 1)):
            return False
    return may_be_title(text.bare)


def _as_guesses(clues: list[Clue], rules: Rules) -> list[Clue]:
    """A dash at the same end of every list is a bullet or a separator, and no blank."""
    lists: list[Any] = [clue.guess for clue in clues if type(clue.guess) is tuple]
    start, end = 0, len(lists[0])
    shortest = end if any("+" in guess for guess in lists) else rules.length or 1
    while end - start > shortest and all(guess[start] == "-" for guess in lists):
        start += 1
    while end - start > shortest and all(guess[end - 1] == "-" for guess in lists):
        end -= 1
    short = not rules.words and all(len("".join(guess)) == len(guess) for guess in lists)
    made: Any = "".join if short else tuple
    return [
        clue._replace(guess=made(clue.guess[start:end])) if type(clue.guess) is tuple else clue
        for clue in clues
    ]


class _Alike:
    """Tells whether a doubtful line has something in it like the guesses of the sure ones."""

    def __init__(self, guesses: list[Any], parser: Parser, reading: Reading, rules: Rules) -> None:
        self._parser, self._reading = parser, reading
        self._shapes = {shape_of(guess) for guess in guesses[:1000] if isinstance(guess, str)}
        self._symbols = {symbol for guess in guesses[:1000] for symbol in guess}
        self._declared = {name.casefold() for name in [*rules.words, *rules.positions]}

    def has_shape(self, guess: Any) -> bool:
        return not isinstance(guess, str) or shape_of(guess) in self._shapes

    def guess_in(self, text: str) -> bool:
        ways = self._parser.parses(text + " 0")
        parse = ways.get(PAIRS) or ways.get(self._reading)
        like = parse and self.has_shape(parse.guess) and not is_weak(parse.guess)
        if parse and like and (PAIRS in ways or are_names([parse], self._reading[0], False)):
            return True
        words = self._parser.split(text)[1::2]
        named = [word for word in words if word.casefold() in self._declared]
        if len(named) > 1 and ("=" in text or min(map(len, named)) > 1):
            return True
        if not self._symbols:
            return any(len(word) == self._reading[1] or word.isdecimal() for word in words[:1])
        if self._reading[0] == LIST:
            held = sum(word in self._symbols for word in words if word != "-")
            return held * 2 > min(len(words), self._reading[1] + 1)
        for at, word in enumerate(words):
            shape, as_long = shape_of(word), self._reading[1] in (len(word), len(word.rstrip("-")))
            if shape not in self._shapes or is_weak(word):
                continue
            if shape in ("lower", "capitalised"):
                if as_long and (len(words) < 4 or (at == 0 and shape == "lower")):
                    return True
            elif shape == "digits" or (at == 0 and as_long) or len(set(word) - self._symbols) < 2:
                if as_long or (at == 0 and len(words) < 3):
                    return True
        return False


def _check_title(text: Text, alike: _Alike, rules: Rules, between_clues: bool) -> None:
    where = f"line {text.number}"
    refuse_misspelt_rule(re.split("[:=]", text.bare)[0], where)
    if alike.guess_in(text.bare):
        raise _no_count(text, rules)
    words = set(re.findall(r"\w+", text.bare.casefold()))
    if words & REPEATS and not rules.keywords.keys() & {"distinct", "uses"}:
        raise InputError(f"{where} may state a rule; add 'distinct: yes' or 'distinct: no'")
    if (telling := words & (WRONG | SECOND_COUNT)) and rules.feedback is None:
        raise InputError(
            f"{where} speaks of {quoted(min(telling))}; say what the scores count with "
            "--feedback exact, distance or mastermind"
        )
    if re.fullmatch(r"[\w -]+[:=] *(yes|no|true|false)", text.bare, re.I):
        raise InputError(f"{where} looks like a rule, but is none; put # before it")
    if between_clues and not (words and all(word.isdecimal() or word in TURNS for word in words)):
        raise InputError(
            f"{where} may start another puzzle; write 'Puzzle 2' there, or put # before it"
        )


def _check_capitals(clues: list[Clue]) -> None:
    """Among guesses in one case, `Botany 2` may be a title."""
    odd = [c for c in clues if isinstance(c.guess, str) and shape_of(c.guess) == "capitalised"]
    if odd and len(odd) * 2 <= len(clues) and str(odd[0].guess).istitle():
        raise InputError(
            f"line {odd[0].line} may be a clue or a title; put # before it, "
            "or declare the alphabet with --alphabet"
        )


def _no_reading(lines: list[tuple[Text, Ways]], parser: Parser, rules: Rules) -> InputError:
    """Blames a line. The commonest reading is used only to word the message."""
    tally = Counter(
        reading
        for _, ways in lines
        for reading, parse in ways.items()
        if not is_weak(parse.guess) and is_understood(parse.scored, rules.feedback)
    )
    form, length = max(tally, key=lambda r: (tally[r], r[1] == rules.length, r[1]), default=("", 0))
    for text, ways in lines:
        if (form, length) in ways:
            continue
        where = f"line {text.number}"
        refuse_misspelt_rule(re.split("[:=]", text.bare)[0], where)
        strangers = [word for word in parser.split(text.bare)[1::2] if parser.is_stranger(word)]
        if rules.words and strangers:
            return InputError(
                f"{where} has {quoted(strangers[0])}, which is not one of the symbols"
            )
        if sizes := [size for other, size in ways if other == form]:
            size = min(sizes, key=lambda size: abs(size - length))
            advice = "if it is a title, put # before it"
            if re.match(r"\d+[,;\t]", text.bare) and form == WORD:
                advice = f"if a spreadsheet dropped leading zeros, {AS_TEXT}"
            return InputError(
                f"{where} has {plural(size, 'symbol')}, the others {length}; {advice}"
            )
        return _no_count(text, rules)
    text, ways = lines[0]
    return _unclear(text, ways, [each for each in ways if each in tally], "is unclear")


def _no_count(text: Text, rules: Rules) -> InputError:
    first = text.bare.split()[0].rstrip(":;,")
    guess = (
        harmless(first, 20)
        if first[2:] and not (first.istitle() or rules.words or first.islower()) or "=" in first
        else "GUESS"
    )
    lists_words = text.bare[-1].isdecimal() and len(text.bare.split()) > 2 and not rules.words
    other = "list words with --symbols" if lists_words else "or put # before a title"
    two = f"'{guess} 1 0' for 1 in place and 0 misplaced"
    line = two if rules.two_counts else f"'{guess} 2', or {two} under 'feedback: mastermind'"
    return InputError(
        f"line {text.number} has no count that is understood: {quoted(text.bare)}; "
        f"write it like {line}; {other}"
    )


def _unclear(text: Text, ways: Ways, readings: list[Reading], trouble: str) -> InputError:
    choices = []
    for form, length in readings[:4]:
        guess = ways[form, length].guess
        shown = quoted(guess if isinstance(guess, str) else " ".join(guess))
        if form == LIST and len(joined := "".join(guess)) > length:
            choices.append(f"the words {shown} (--symbols, with all of them)")
            choices.append(f"their {len(joined)} characters (--length {len(joined)})")
        else:
            choices.append(f"{shown} (--length {length})")
    return InputError(
        f"line {text.number} {trouble}: the guess may be {' or '.join(choices)}; "
        "end a name with a colon, list words with --symbols, or put # before a title"
    )
