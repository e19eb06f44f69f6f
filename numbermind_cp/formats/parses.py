"""Every way to parse one line: `[label] GUESS SCORE`, `SCORE GUESS`, or pairs and a score.

A *reading* is a form of guess, such as one word or a list, and its length.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

from ..puzzle.alphabet import BLANKS
from ..puzzle.clues import Pairs
from ..puzzle.limits import MAX_BESIDE_GUESS, MAX_LENGTH
from ..puzzle.scores import Counts, Percent
from ..runtime.errors import InputError
from .draft import Rules
from .guesses import AS_TEXT, shape_of
from .plain import names_pattern, split_pairs
from .rules import split_comment, unquoted
from .score_words import Scored, read_score
from .titles import STAMP
from .vocabulary import KNOWN

Reading = tuple[str, int]
WORD, LIST, GROUPS, SCORE_FIRST = "one word", "a list", "groups", "score first"
# Pairs name their own positions, so they go with any other reading.
PAIRS = ("pairs", 0)
# A score is looked for among this many words at either end of a line.
_MOST_SCORE_WORDS = 16
_SEPARATORS = ",;:|=()[]{}<>/\"'*`$!•“”„‘’«»「」、。，；｜→⇒➔➡⟶≥≤"
_IDEOGRAPHS = "\u3040-\u9fff\uac00-\ud7af"
_VERDICTS = {"yes": "1", "match": "1", "perfect match": "1", "no": "0", "no match": "0"}
_LIST_NUMBER = re.compile(r"\s*(?:[-*+•>]\s+)?(?:[#(]\d{1,6}[.):]?|\d{1,6}[.)])\s+(?=\S+[\s,;:=])")
_PADDING = re.compile(rf"</?[a-z]+/?>|{STAMP}|[-=]+>(?!=)")
_EMPTY_CELL = re.compile(r"^(?=[,;\t])|(?<=([,;\t])) *(?=\1)")


class Parse(NamedTuple):
    """`loose` are the words of a label that no colon or bracket closes."""

    guess: Any
    scored: Scored
    name: str = ""
    loose: tuple[str, ...] = ()


class Text:
    """A line without its comment, its number in a list, markup and timestamps."""

    def __init__(self, number: int, text: str) -> None:
        if len(text) > 40 * MAX_LENGTH:
            raise InputError(f"line {number} is longer than the limit of 400,000 characters")
        if "E+" in text and re.search(r"\b\d(?:[.,]\d+)?E\+\d\d\b", text):
            raise InputError(f"line {number} has a guess that a spreadsheet rounded; {AS_TEXT}")
        if " #" in text:
            # In `Student #2`, the sign starts no comment.
            text = re.sub(r"^(\D*\w) #(?=\d)", r"\1 ", text)
        text, self.comment = split_comment(text)
        text = re.sub(r"<([\dA-Z]{3,})>", r"(\1)", text) if "<" in text else text
        text = _PADDING.sub(lambda found: " = " if found[0].endswith(("->", "=>")) else " ", text)
        if numbered := _LIST_NUMBER.match(text):
            text = text[numbered.end() :]
        self.number = number
        self.bare = _EMPTY_CELL.sub("-", text.rstrip(",;\t ")).strip()


class Parser:
    """A `lenient` one also finds scores that have an unknown word beside them."""

    def __init__(self, rules: Rules, lenient: bool) -> None:
        self._rules, self._lenient = rules, lenient
        self._is_plain = not rules.marked and rules.feedback in (None, "exact")
        self._symbols = {
            symbol.casefold() for symbol in [*rules.words, *rules.characters, *rules.blanks]
        }
        marks = re.escape("".join(set(_SEPARATORS) - set(rules.characters)))
        word = rf"[{_IDEOGRAPHS}]+|[^\s{marks}{_IDEOGRAPHS}]+"
        declared = names_pattern(list(rules.words)) + "|" if rules.words else ""
        # The words come at the odd places, between their separators.
        self.split = re.compile(f"({declared}{word})").split
        self._kind = lru_cache(maxsize=1024)(self._kind_of)

    def parses(self, text: str) -> dict[Reading, Parse]:
        if self._rules.words and "-" not in "".join(self._rules.words[:256]):
            text = re.sub(r"(?<=[^\W\d])-(?=[^\W\d])", " ", text)
        ways: dict[Reading, Parse] = {}
        for reading, parse in self._all_parses(text):
            if reading not in ways or is_weak(ways[reading].guess):
                ways[reading] = parse
        # Only as a last resort does a dash, which is also a blank, separate the count.
        if not ways and (dashed := re.fullmatch(r"(.*\w)-(\d{1,5}(?: \D*)?)", text)):
            return dict(self._all_parses(f"{dashed[1]} {dashed[2]}"))
        return ways

    def is_stranger(self, word: str) -> bool:
        return self._kind(word) not in ("", "symbol", "digits") and not is_weak(word)

    def _all_parses(self, text: str) -> Iterator[tuple[Reading, Parse]]:
        if parse := self._pairs(text):
            yield PAIRS, parse
            return
        parts, rules = self.split(text), self._rules
        if (last := len(parts) - 2) < 3:
            return
        for end in range(last - 2, max(0, last - 2 * _MOST_SCORE_WORDS), -2):
            if not self._lenient and not _may_be_in_score(parts[end + 2 :: 2]):
                break
            if (scored := self._score("".join(parts[end + 1 :]), parts[end + 1])) is None:
                continue
            if not rules.words and can_score(parts[end], scored, rules):
                yield from self._labelled(WORD, parts, end, parts[end], scored)
            yield from self._lists(parts, end, scored)
        if last < 2 * _MOST_SCORE_WORDS and not (rules.words or self._lenient):
            guess, before = parts[last], "".join(parts[:last]).removeprefix("- ")
            scored = self._score(before, "") if not is_weak(guess) or last == 3 else None
            numbers_the_line = before.rstrip().endswith((".", ")")) and before[0] != "("
            if (
                scored
                and can_score(guess, scored, rules, True)
                and guess[1:]
                and not numbers_the_line
            ):
                yield (SCORE_FIRST, len(guess)), Parse(guess, scored)

    def _score(self, text: str, separator: str) -> Scored | None:
        if separator in ("/", " / "):
            text = text.removeprefix(separator)
        scored = read_score(text, self._rules.feedback, self._rules.marked and "," not in separator)
        return scored if scored and (self._lenient or not scored.unknown) else None

    def _pairs(self, text: str) -> Parse | None:
        if "=" not in text:
            return None
        label = re.match(r'(?:[-*•]\s+)?(?:([^="]*):\s)?', text)
        assert label
        pairs, rest = split_pairs(text[label.end() :], self._rules) or (Pairs(), "")
        # One pair may be answered in words, as a truth booth is.
        rest = (
            _VERDICTS.get(rest.strip(" :,.").lower(), rest)
            if len(pairs) == 1 and self._is_plain
            else rest
        )
        if not pairs or rest[:1] == "/" or not (scored := self._score(rest, "")):
            return None
        position, symbol = pairs[0]
        named = position.casefold() in map(str.casefold, self._rules.positions)
        numbered = position.isdecimal() and len(position) <= len(str(self._rules.length or ""))
        worded = position.casefold() not in KNOWN and not symbol[:1].isdecimal()
        return Parse(pairs, scored, label[1] or "") if named or numbered or worded else None

    def _lists(self, parts: list[str], end: int, scored: Scored) -> Iterator[tuple[Reading, Parse]]:
        """The longest run of like words that ends at `end`, with one kind of separator."""
        rules, start, kind = self._rules, end, self._kind(parts[end])
        separator, following = (_gap(parts, at) for at in (end - 1, end + 1))
        if following == "/" != separator or (following == separator and parts[end + 2] in BLANKS):
            return
        # Two more numbers at the end of a run are two counts only if the feedback says so.
        in_run = following == separator and parts[end].isdecimal() and parts[end + 2].isdecimal()
        if isinstance(scored.score, Counts) and in_run:
            if not (rules.two_counts or scored.mastermind):
                return
        elif in_run and (rules.two_counts or " - " in "".join(parts[end + 2 :])):
            return
        while start > 1 and _gap(parts, start - 1) == separator not in (":", "="):
            before = self._kind(parts[start - 2])
            if before and kind and before != kind:
                break
            start, kind = start - 2, kind or before
        if (start == end and not rules.words) or (rules.words and kind not in ("", "symbol")):
            return
        items = tuple(parts[start : end + 1 : 2])
        items = tuple(map(unquoted, items)) if rules.words else items
        if not can_score(items, scored, rules):
            return
        yield from self._labelled(LIST, parts, start, items, scored)
        if len(items) > 2 and items[0].isdecimal() and not len(items[0]) == len(items[1]) > 2:
            yield from self._labelled(LIST, parts, start + 2, items[1:], scored)
        if len(items) < len(joined := "".join(items)) == rules.length and not rules.words:
            yield from self._labelled(GROUPS, parts, start, joined, scored)

    def _labelled(
        self, form: str, parts: list[str], start: int, guess: Any, scored: Scored
    ) -> Iterator[tuple[Reading, Parse]]:
        label = "".join(parts[:start])
        words = [word for word in parts[1:start:2] if word.strip(BLANKS + "+")]
        too_short = len(guess) < 3 and len(guess) != self._rules.length and not self._rules.words
        if len(label) > MAX_BESIDE_GUESS or ((words or start > 3) and too_short):
            return
        # A word like the guess, with a number after it, is another clue and no name.
        counted = [a for a, b in pairwise(words) if b.isdecimal() and len(a) == len(guess) > 2]
        if form == WORD and any(shape_of(a) == shape_of(guess) and not is_weak(a) for a in counted):
            return
        closed = any(mark in parts[start - 1] for mark in ":)]=")
        named = any(not (word.isdecimal() and len(word) < 3) for word in words)
        name = label.strip(_SEPARATORS + " \t-+") if named else ""
        yield (
            (form, len(guess)),
            Parse(guess, scored, name, () if closed and named else tuple(words)),
        )

    def _kind_of(self, word: str) -> str:
        """Words of one kind can form a list. A blank, which has no kind, goes with any."""
        if unquoted(word).casefold() in self._symbols:
            return "symbol"
        return "letter" if len(word) == 1 and word.isalpha() else shape_of(word)


def _gap(parts: list[str], at: int) -> str:
    """A separator, whatever spaces pad it. Between digits, a wider space is another separator."""
    between_digits = at > 0 and parts[at - 1].isdecimal() and parts[at + 1].isdecimal()
    return parts[at].strip(" \"'") or (parts[at][1:2] if between_digits else "")


def is_weak(guess: Any) -> bool:
    """Whether this is more likely a word of the sentence than its guess."""
    return isinstance(guess, str) and (guess.casefold() in KNOWN or not guess.strip(BLANKS))


def can_score(guess: Any, scored: Scored, rules: Rules, strictly: bool = False) -> bool:
    """Unless `strictly`, a count that is merely too high passes, to be refused with its line."""
    score = scored.score
    if isinstance(score, Percent):
        return score.shown <= 100
    numbers: Any = score if isinstance(score, tuple) else [score]
    most: int = max(abs(number) for number in numbers if number is not None)
    if most <= len(guess):
        return True
    if "".join(guess).isdecimal() and len(str(int(most))) > len(guess):
        return False
    return (rules.marked or not strictly) and most < 100 * len(guess)


def _may_be_in_score(words: list[str]) -> bool:
    """Judges the first word, cheaply. A lone letter is in a score only as in `1 A 2 B`."""
    word = words[0]
    if len(word) == 1 and word.isascii() and word.isalpha():
        return len(words) < 5 and word in "ABCWabcw" and not "".join(words[1:2]).isalpha()
    return len(word) < 24 and not (
        word.isalpha() and word.casefold() not in KNOWN and word < "\u3000"
    )
