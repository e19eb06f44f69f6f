"""Which token of each line is the guess: the lines vote on its length and family."""

import re
from collections import Counter
from functools import cached_property

from ..puzzle.alphabet import BLANKS
from ..puzzle.wording import harmless
from ..runtime.errors import InputError
from .counts import numbers_in
from .draft import Draft, is_running
from .tokens import FEW_SYMBOLS, Token, family, is_capitalised, resembles_guess, symbols_of
from .vocabulary import HEADINGS, LINKS

_BY_FAMILY = {"digits": 1.0, "letters": 1.0, "signs": 0.9, "mixed": 0.5, "blanks": 0.05}
_TOO_CLOSE = 0.8
_TOKENS_SEEN = 60
# A small number, a percentage or a date.
_QUANTITY = re.compile(r"\d\d?(?:\.0*)?|[\d.]+%|\d{4}-\d\d-\d\d.{0,3}|\d\d\.\d\d\.\d{4}")

Column = dict[int, tuple[float, str]]


class Shape:
    """The length and family that a file's guesses share. `length` is 0 if it has none."""

    def __init__(self, sample: list[tuple[int, list[Token]]], rules: Draft) -> None:
        self._rules = rules
        self._declared = symbols_of((), rules.alphabet) if rules.alphabet else None
        seen = Counter(text for _, tokens in sample for text in {token[0] for token in tokens})
        self._recurring = {text for text, lines in seen.items() if lines > max(1, len(sample) / 2)}
        (self.length, self._family), column = self._vote(sample)
        usual = sorted(column.values())[len(column) // 2][0] if column else 0
        self._examples = [text for weight, text in column.values() if weight > usual * 0.8]
        self._stock_words = set(filter(str.isalpha, self._recurring)) - set(self._examples)
        self._symbols = symbols_of(self._examples, rules.alphabet)

    def fits(self, token: str) -> bool:
        """Whether a token has the shape, and is not just a word of that length."""
        if len(token) != self.length or token in self._stock_words:
            return False
        kind = self._family_of(token)
        if kind == "blanks":
            return kind == self._family or (len(token) > 1 and token[0] != "-")
        return kind == self._family and not (token.isalpha() and self._is_other_word(token))

    def resembles(self, token: str) -> bool:
        is_word = is_capitalised(token) or token.lower() in HEADINGS or token.lower() in LINKS
        return not is_word and resembles_guess(token, self._symbols, self.length)

    def weight(self, tokens: list[Token], at: int) -> float:
        """How much `tokens[at]` looks like a guess, by itself and by its neighbours."""
        text = tokens[at][0]
        kind = self._family_of(text)
        weight = _BY_FAMILY.get(kind, 1.0)
        if self._declared and kind != "declared":
            weight *= 0.3
        if self._rules.length not in (None, len(text)):
            weight *= 0.05
        if len(text) == 1 or _QUANTITY.fullmatch(text):
            weight *= 0.25 * len(text) if len(text) < 3 and text.isalnum() else 0.1
        if text in self._recurring or text.lower().rstrip(".") in LINKS:
            weight *= 0.5 if kind in ("digits", "declared") or text.isupper() else 0.2
        if is_capitalised(text):
            weight *= 0.1 if text.lower() in HEADINGS else 0.4
        elif text.islower():
            # After a number, a lone word is more often the `correct` of some language.
            weight *= 0.75 if _count_leads(tokens[at + 1 : at + 5], len(text)) else 0.62
        if _count_leads(tokens[at + 1 : at + 5], len(text)):
            return weight
        return weight * (
            0.85 if _count_leads(tokens[max(at - 4, 0) : at][::-1], len(text)) else 0.5
        )

    def _family_of(self, token: str) -> str:
        if self._declared and self._declared.issuperset(token) and token.strip(BLANKS):
            return "declared"
        return family(token)

    def _is_other_word(self, word: str) -> bool:
        """As `Round` is among `crane` and `slate`, or `these` among `ABCDA` and `BBCAD`."""
        is_heading = word.lower() in HEADINGS
        if len(word) > 20 or (word.isupper() and not is_heading):
            return False
        others = [guess for guess in self._examples[:30] if guess != word]
        letters = "".join(others).lower()
        symbols = set((self._rules.alphabet or letters).lower())
        foreign = set(word.lower()) - symbols
        if not others or (len(symbols) <= FEW_SYMBOLS and not foreign):
            return False
        if is_capitalised(word) and not any(map(is_capitalised, others)):
            return not {word, word.lower(), word.upper()} & self._candidates
        are_few = len(symbols) <= min(FEW_SYMBOLS, len(letters) / 4)
        return are_few and len(foreign) > 1 and (is_heading or others[0].isupper())

    @cached_property
    def _candidates(self) -> set[str]:
        return set(self._rules.candidates or ())

    def _vote(self, sample: list[tuple[int, list[Token]]]) -> tuple[tuple[int, str], Column]:
        columns: dict[tuple[int, str], Column] = {}
        for line, tokens in sample:
            is_number = [bool(numbers_in(token[0][:40])) for token in tokens[:_TOKENS_SEEN]]
            for at, token in enumerate(tokens[:_TOKENS_SEEN]):
                if sum(is_number) > is_number[at]:
                    column = columns.setdefault((len(token[0]), self._family_of(token[0])), {})
                    vote = self.weight(tokens, at), token[0]
                    column[line] = max(column.get(line, vote), vote)
        scores = {key: _score(column) for key, column in columns.items()}
        ranked = sorted(scores, key=scores.__getitem__, reverse=True)
        if not ranked:
            return (0, ""), {}
        best = columns[ranked[0]]
        if ranked[1:] and scores[ranked[1]] > scores[ranked[0]] * _TOO_CLOSE:
            _refuse_rivals(best, columns[ranked[1]])
        if self._rules.length is None:
            self._check_lone_letters(best, columns.get((1, ranked[0][1]), {}))
        return ranked[0], best

    def _check_lone_letters(self, best: Column, lone: Column) -> None:
        """In `B has 0 right`, a name or a stock word outvotes a guess of one letter."""
        letters = [text for _, text in lone.values()]
        if lone is best or best.keys() - lone.keys() or set(letters) == {"I"}:
            return
        words = {text for _, text in best.values()}
        is_stock = len(words) == 1 and all(word.isalpha() and word.islower() for word in words)
        if is_stock or (all(map(is_capitalised, words)) and not is_running(letters)):
            raise _two_guesses(min(best), best, lone)


def _score(column: Column) -> float:
    texts = [text for _, text in column.values()]
    is_serial = len(texts) > 2 and texts[0].isdecimal() and is_running(texts)
    return sum(weight for weight, _ in column.values()) * (0.5 if is_serial else 1)


def _refuse_rivals(best: Column, rival: Column) -> None:
    for line in best:
        if line in rival and best[line][0] > 0.35:
            raise _two_guesses(line, best, rival)


def _two_guesses(line: int, best: Column, rival: Column) -> InputError:
    one, other = harmless(best[line][1], 30), harmless(rival[line][1], 30)
    return InputError(
        f"line {line}: the guess may be '{one}' or '{other}'; choose with --alphabet or --length"
    )


def _count_leads(tokens: list[Token], length: int) -> bool:
    """Whether the first token, dashes and words like `has` aside, could be a count."""
    for token in tokens:
        text = token[0].strip(".-")
        if text and text.lower() not in LINKS:
            return text.isdecimal() and len(text) < 6 and int(text) <= length
    return False
