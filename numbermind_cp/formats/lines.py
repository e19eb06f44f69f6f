"""Clue lines as people type them. Exactly one reading must give every word of every line a role."""

import re
from collections import Counter
from typing import Any

from ..puzzle import Clue
from ..puzzle.clues import Pairs
from ..puzzle.limits import MAX_CLUES, check_size
from ..puzzle.scores import Counts
from ..puzzle.wording import harmless, plural
from ..runtime.errors import InputError
from .draft import Draft, Line, Rules, has_digit, quoted
from .guesses import AS_TEXT, shape_of
from .parses import LIST, PAIRS, WORD, Parser, Reading, Text, can_score, is_weak
from .readings import Ways, are_names, readings_of
from .rewording import check_phrases, reword
from .rules import refuse_misspelt_rule
from .score_words import accept, is_understood
from .titles import check_struck_out, check_title, may_be_title
from .vocabulary import LEAD_IN, LINKS, MATCHES, NUMBERED, SECOND_COUNT, SUMMARY, TURNS, WRONG


def read_lines(lines: list[Line], rules: Rules) -> Draft:
    if len(lines) > MAX_CLUES:
        # Refused before the slow parse, with allowance for titles at either end.
        numbered = [text for _, text in lines if has_digit(text)]
        check_size(len(numbered) - sum(map(may_be_title, numbered[:100] + numbered[-100:])), 0)
    draft = Draft(rules)
    texts = [Text(number, text) for number, text in lines]
    rules = reword(texts, rules)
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
    titles = []
    for text, ways in parsed:
        parse = ways.get(PAIRS) or ways.get(reading)
        if parse is None or not (text.number in certain or alike.has_shape(parse.guess)):
            if alike.guess_in(text.bare):
                refuse_misspelt_rule(text.bare, f"line {text.number}")
                raise _no_count(text, rules)
            titles.append(text)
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
    check_struck_out(lines, {clue.line for clue in draft.clues})
    _check_titles(titles, draft)
    if reading[0] == LIST:
        draft.clues = _as_guesses(draft.clues, rules)
        if not rules.words:
            check_phrases([ways[reading].guess for _, ways in unpaired], texts)
    draft.in_cells = bool(sure) and bool(re.search(r"\t|\w[,;]\w", sure[0][0].bare))
    draft.in_cells &= reading[0] != LIST
    return draft


def _wording_in_labels(names: list[str]) -> str:
    """A word with no role that every label has, as in `Errors: 90342 3`, is no name."""
    words = [set(re.findall(r"[^\W\d_]+", name.casefold())) for name in names]
    common = set.intersection(*words) if words else set()
    if len(names) > 1 and len(set(names)) == 1 and common.isdisjoint(LEAD_IN):
        return min(common - LINKS - MATCHES, default="")
    return min(common & (WRONG | SECOND_COUNT), default="")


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


def _check_titles(titles: list[Text], draft: Draft) -> None:
    """Between clues, a title may only rule them off, or number pages or turns of one guess."""
    clues = draft.clues
    first, last = (clue.line or 0 for clue in (clues[0], clues[-1])) if clues else (0, 0)
    between = [text for text in titles if first < text.number < last]
    guesses = sum(not isinstance(clue.guess, Pairs) for clue in clues)
    one_each = guesses <= len(between) + 1
    for text in titles:
        check_title(text.bare, text.number, draft.keywords)
        words = {word for word in re.findall(r"\w+", text.bare.casefold()) if not word.isdecimal()}
        if any(map(str.isalnum, text.bare)):
            goes_on = words == {"page"} or (words <= TURNS and one_each)
        else:
            goes_on = len(text.bare) < 3 or len(titles) * 2 > len(clues)
        if first < text.number < last and not goes_on:
            raise InputError(
                f"line {text.number} may start another puzzle; "
                "write 'Puzzle 2' there, or put # before it"
            )
        draft.left_out += [(text.number, text.bare)] if text.bare.strip("-=[] ") else []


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
        refuse_misspelt_rule(text.bare, where)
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
