"""Lines that give no clue. Each is skipped only if it cannot be a damaged one."""

import re
from collections import Counter

from ..puzzle import Clue
from ..puzzle.wording import harmless
from ..runtime.errors import InputError
from .counts import no_count, numbers_in, value_of, words_in
from .draft import SAMPLE, Draft, Line, has_digit
from .rules import refuse_misspelt_rule
from .tokens import FEW_SYMBOLS, Tokenizer, family, is_capitalised, resembles_guess, symbols_of
from .vocabulary import EXTREME, HEADINGS, LINKS, MATCHES, OTHER_COLUMN, SUMMARY

_TITLE_WORDS = HEADINGS | LINKS | OTHER_COLUMN | SUMMARY
_SUMMARY_LABELS = SUMMARY | EXTREME | {"class", "grand", "score", "standard"}
_OR_COMMENT = "if the line is no clue, put # before it"


class ProseCheck:
    """Compares a line with the clues: their guesses, their size and the words that they share."""

    def __init__(self, clues: list[Clue], texts: dict[int, str], tokenize: Tokenizer, rules: Draft):
        sample = clues[:SAMPLE]
        self._tokenize = tokenize
        self._span = range(clues[0].line or 0, clues[-1].line or 0)
        self._model = sorted((clue.guess for clue in sample), key=len)[len(sample) // 2]
        self._symbols = symbols_of([clue.guess for clue in sample], rules.alphabet)
        letters = {symbol.lower() for symbol in self._symbols if symbol.isalpha()}
        self._are_words = len(letters) > FEW_SYMBOLS or rules.candidates is not None
        self._are_words &= self._model.isalpha()
        self._are_named = sum(clue.name is not None for clue in sample) * 2 > len(sample)
        frames = [texts[clue.line or 0][:20_000].replace(clue.guess, " ") for clue in sample]
        seen = Counter(word for frame in frames for word in set(words_in(frame)))
        self._shared = {word for word, lines in seen.items() if lines * 2 > len(sample)}
        self._most_tokens = max(len(self._tokens(frame)) for frame in frames) + 1

    def __call__(self, number: int, text: str) -> None:
        tokens, words = self._tokens(text), words_in(text)
        is_header = not has_digit(text) and _TITLE_WORDS.issuperset(words)
        if not tokens or SUMMARY.intersection(words[:1]) or (is_header and len(words) > 1):
            return
        is_short = len(tokens) <= self._most_tokens + 1
        has_frame = is_short and bool(self._shared) and self._shared < {*words, *tokens}
        for at, token in enumerate(tokens):
            if self._is_guess(tokens, at, is_short, has_frame or number in self._span):
                if len(token) == len(self._model) and not numbers_in(text.replace(token, " ")):
                    raise no_count(f"line {number}")
                raise InputError(
                    f"line {number} has no count, or '{harmless(token, 30)}' is a damaged guess; "
                    + _OR_COMMENT
                )
        if self._is_in_pieces(tokens) or self._ends_in_count(text, has_frame, number in self._span):
            raise InputError(f"line {number} has no guess like the other lines; {_OR_COMMENT}")

    def _tokens(self, text: str) -> list[str]:
        return [token[0] for token in self._tokenize(text) if family(token[0]) != "blanks"]

    def _is_guess(self, tokens: list[str], at: int, is_short: bool, is_suspect: bool) -> bool:
        token, length = tokens[at].strip(".-") or tokens[at], len(self._model)
        is_exact = length in (len(token), len(tokens[at]))
        if self._are_words:
            word = token.lstrip("0123456789.")
            same_case = word.isalpha() and word.islower() == self._model.islower()
            if not same_case or is_capitalised(word) or word.lower() in self._shared:
                return False
            if len(tokens) > 1 and word.lower() in _TITLE_WORDS:
                return False
            is_near = abs(len(word) - length) < 3 and is_short
        else:
            is_near = resembles_guess(token, self._symbols, length)
            is_near &= is_exact or not (is_capitalised(token) or _is_date(token))
            is_near &= len(token) > 1 or is_short
        # The number in `Quiz 2024` and the word in `Good luck` belong to the word before them.
        lead = tokens[at - 1] if at else ""
        follows_word = lead.isalpha() and lead.lower() not in self._shared
        return is_near and (not follows_word or (is_exact and (is_suspect or self._are_named)))

    def _is_in_pieces(self, tokens: list[str]) -> bool:
        """Whether a line is little but symbols, as when it was cut short or spaced out."""
        if self._are_words:
            return sum(len(token) == 1 for token in tokens) >= max(len(self._model) - 1, 3)
        inside = [t for t in tokens if self._symbols.issuperset(t) and not _is_date(t)]
        return sum(map(len, inside)) >= sum(map(len, tokens)) * 0.8

    def _ends_in_count(self, text: str, has_frame: bool, among_clues: bool) -> bool:
        """Whether a line has the form of a clue that lost its guess."""
        numbers, tokens = numbers_in(text), self._tokens(text)
        if not numbers or len(tokens) > self._most_tokens + 1:
            return False
        is_like_guess = len(tokens[0]) == len(self._model) and self._are_words
        if tokens[0].lower() in HEADINGS - self._shared and not tokens[0].islower():
            return False
        if has_frame or is_like_guess:
            return True
        trailing = words_in(text[numbers[-1].end() :])
        if value_of(numbers[-1]) > len(self._model) or not MATCHES.issuperset(trailing):
            return False
        return among_clues or self._are_named or bool(trailing) or not is_capitalised(tokens[0])


def check_without_clues(prose: list[Line], tokenize: Tokenizer, rules: Draft) -> None:
    """With no clue to compare to, a line that is one code, or has a full guess, lacks its count."""
    length = rules.length or len((rules.candidates or [""])[0])
    for number, text in prose:
        tokens = [token[0] for token in tokenize(text) if family(token[0]) != "blanks"]
        codes = [t for t in tokens if not (t.islower() or is_capitalised(t) or t.lower() in LINKS)]
        is_alone = len(tokens) == 1 and (codes or len(tokens[0]) == length)
        if is_alone or any(len(code) == length for code in codes):
            raise no_count(f"line {number}")


def check_for_rule(number: int, text: str) -> None:
    """Refuses a line that was meant as a rule, such as `alfabet: 0-9` or `- distinct: yes`."""
    named = re.match(
        r"([^:=]{1,20})[:=]|\W{0,3}(distinct|alphabet|length(?=\W+\d))\b(?! [a-z]{3})", text, re.I
    )
    if named:
        refuse_misspelt_rule(named[1] or named[2], f"line {number}")


def may_be_title(line: int) -> InputError:
    return InputError(
        f"line {line} may be a clue or a title; write it like the other clues, or put # before it"
    )


def sums_up(label: str) -> bool:
    """Whether a row is labelled like `Total` or `Class average`, and by nothing else."""
    words = set(words_in(label[:80]))
    return bool(words & SUMMARY) and words <= _SUMMARY_LABELS


def may_be_summary(place: str) -> InputError:
    return InputError(f"{place} may be a clue or sum up the others; rename it or delete it")


def _is_date(token: str) -> bool:
    return token[0].isdecimal() and not numbers_in(token)
