"""The one parser of a score, with the words that may stand beside it."""

import re
from functools import lru_cache
from typing import NamedTuple

from ..puzzle.scores import Counts, Percent, Range, Score, parse_score
from ..puzzle.scoring import TWO_COUNTS
from ..runtime.errors import InputError
from .draft import Draft, quoted
from .vocabulary import HEDGES, LINKS, MATCHES, MISPLACED, SCORE, SECOND_COUNT, WRONG

MAX_CHARACTERS = 200
_HARMLESS = MATCHES | SCORE | LINKS
_PUNCTUATION = r"""\s,;:|=()\[\]{}/"'*`$!._\-“”„‘’«»「」、。，；｜→⇒➔➡⟶"""
# Chinese, Japanese and Korean need no spaces between words.
_UNSPACED = sorted((word for word in _HARMLESS if word >= "\u3000"), key=len, reverse=True)
_WORD = re.compile("|".join([*_UNSPACED, r"[^\W\d_]+", f"[^{_PUNCTUATION}]"]))
_SCORE = (
    r"((?:(?:>=|<=|≥|≤|at least|at most)\s*)?(?<![\w-])-?NUMBER|NUMBER)"
    r"(\s*(?:/|out of|of|-|\.\.|to)\s*-?NUMBER|\s*%|\+| or (?:more|less|fewer))?"
)
_EXACT_PEGS = {"bull", "bulls", "black", "blacks", "exact", "well"}
_LETTER_PAIRS = {("a", "b"), ("b", "c"), ("b", "w")}


class Scored(NamedTuple):
    """`unknown` is a word that has no role. `mastermind` is whether the words name that game."""

    score: Score
    unknown: str = ""
    mastermind: bool = False
    dashed: bool = False


@lru_cache(maxsize=4096)
def read_score(text: str, feedback: str | None, decimal_comma: bool = True) -> Scored | None:
    """The score that all of `text` states, if it states one."""
    if len(text) > MAX_CHARACTERS:
        return None
    text = re.sub(r"[-=]+>|(?<=\d)x\b", " ", without_exponent(text).casefold().replace("!=", "≠"))
    if feedback in TWO_COUNTS and (counts := _two_counts(text)):
        return counts
    number = rf"(?:\d+(?:[.{',' * decimal_comma}]\d+)?|(?<![\w.])\.\d+)"
    scores = []

    def take(found: re.Match[str]) -> str:
        scores.append(parse_score(found[0]))
        return " "

    words = _WORD.findall(re.sub(_SCORE.replace("NUMBER", number), take, text))
    if len(scores) == 2 and sum(isinstance(score, Percent) for score in scores) == 1:
        # `2 (40%)` says one thing twice.
        scores = [score for score in scores if not isinstance(score, Percent)]
    if len(scores) == 2:
        return _two_counts(text)
    if len(scores) != 1 or scores[0] is None or re.match(r"\W*(/|(of|out|to|or)\b)", text):
        return None
    unknown = [word for word in words if word not in _HARMLESS]
    telling = [*filter(_is_hedge, unknown), *sorted((WRONG | SECOND_COUNT).intersection(unknown))]
    dashed = bool(re.search(r"\d ?- ?\d", text)) and MATCHES.isdisjoint(words)
    return Scored(scores[0], (telling or unknown or [""])[0], dashed=dashed)


def _is_hedge(word: str) -> bool:
    return word in HEDGES or word in "<>≤≥~≈≠±?+%"


def without_exponent(text: str) -> str:
    """`7.5E+00`, as some exports write every number, becomes `7.5`."""
    is_number = re.fullmatch(r"-?\d(\.\d{1,15})?[Ee][-+]0[0-3]", text)
    return f"{float(text):.15g}" if is_number else text


def _two_counts(text: str) -> Scored | None:
    parts = re.split(r"(\d{1,9})", text)
    if len(parts) != 5 or parts[2] in (".", "") or parts[0].endswith(" -"):
        return None
    before, between, after = (set(_WORD.findall(part)) for part in parts[::2])
    first, second = int(parts[1]), int(parts[3])
    # The words follow their numbers, as in `1 bull 2 cows`, or lead them, as in `bulls 1 cows 2`.
    exact, other, rest = (between, after, before) if after else (before, between, after)
    if ("".join(exact), "".join(other)) in _LETTER_PAIRS and rest <= _HARMLESS:
        return Scored(Counts(first, second), mastermind=True)
    if ("".join(other), "".join(exact)) in _LETTER_PAIRS and rest <= _HARMLESS:
        return Scored(Counts(second, first), mastermind=True)
    if exact & SECOND_COUNT:
        exact, other, first, second = other, exact, second, first
    unknown = (exact | rest) - _HARMLESS | other - (LINKS | SECOND_COUNT)
    mastermind = bool(exact & _EXACT_PEGS and other & MISPLACED)
    return Scored(Counts(first, second), min(unknown, default=""), mastermind)


def is_understood(scored: Scored, feedback: str | None) -> bool:
    """Stating the feedback makes a word harmless, unless it could swap two counts."""
    forgiven = feedback is not None and not isinstance(scored.score, Counts)
    return not scored.unknown or (forgiven and _may_be_harmless(scored.unknown))


def _may_be_harmless(word: str) -> bool:
    return word.isalpha() and not _is_hedge(word)


def accept(scored: Scored, draft: Draft, where: str, guess: str = "GUESS") -> Score:
    """The score, once its words are checked against the feedback, which they may also set."""
    feedback = draft.keywords.get("feedback")
    if not is_understood(scored, feedback):
        raise InputError(
            f"{where} has {quoted(scored.unknown)} beside its count; {_advice(scored, guess)}"
        )
    if scored.dashed and isinstance(scored.score, Range):
        if (scored.score.low or 0) >= (scored.score.high or 0):
            raise InputError(f"{where} has no rising range; if it is two counts, pass --feedback")
    draft.dashed.add(scored.dashed)
    if scored.mastermind and draft.keywords.setdefault("feedback", "mastermind") != "mastermind":
        raise InputError(f"{where} has the two counts of mastermind feedback, not of {feedback}")
    return scored.score


def _advice(scored: Scored, guess: str) -> str:
    two = f"write '{guess} 1 2' for 1 in place and 2 misplaced, under 'feedback: mastermind'"
    if isinstance(scored.score, Counts) or scored.unknown in MISPLACED:
        return two
    if scored.unknown in SECOND_COUNT:
        return f"if the count is of symbols present anywhere, pass --feedback present; or {two}"
    if not _may_be_harmless(scored.unknown):
        return f"write a score like '{guess} 2', or 1-2, >=2 or 85%"
    if scored.unknown in WRONG:
        return f"if the count is of wrong positions, pass --feedback distance; or {two}"
    return (
        "pass --feedback exact if the count is still of matches, or distance if of misses; "
        f"put # before a name; or {two}"
    )
