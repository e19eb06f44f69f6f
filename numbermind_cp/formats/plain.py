"""The product's own clue lines: `GUESS SCORE` and `POSITION=SYMBOL ... SCORE`."""

import re
from functools import lru_cache

from ..puzzle import Clue
from ..puzzle.alphabet import BLANKS, blank_of, characters_outside
from ..puzzle.clues import Pairs
from ..puzzle.limits import check_size
from ..puzzle.scores import Counts, Score, parse_score
from ..puzzle.values import split_list
from .draft import Line, Rules
from .rules import QUOTED, split_comment, unquoted


def plain_clues(lines: list[Line], rules: Rules) -> list[Clue] | None:
    """The clues, if every line has the product's own form, which has no second reading."""
    if (clues := _counted_guesses(lines, rules)) is not None:
        return clues
    clues = []
    for number, text in lines:
        if (clue := declared_clue(number, text.strip(), rules)) is None:
            return None
        clues.append(clue)
    return clues


def _counted_guesses(lines: list[Line], rules: Rules) -> list[Clue] | None:
    """The commonest file, read at speed: a word and a count on each line, and perhaps a name."""
    clues = []
    length = rules.length
    for number, text in lines:
        guess, count, *rest = (*text.split(None, 2), "", "")
        length = length or len(guess)
        if len(guess) != length or not (count.isdecimal() and len(count) < 6):
            return None
        if int(count) > length or (count[0] == "0" and count != "0") or rest[0][:1] not in "#":
            return None
        clues.append(Clue(guess, int(count), rest[0][1:].strip() or None, number))
    check_size(len(clues), length or 0)
    guesses = [clue.guess for clue in clues if isinstance(clue.guess, str)]
    others = characters_outside("".join(guesses), rules.characters + BLANKS)
    if rules.words or not all(other.isalnum() and other.isascii() for other in others):
        return None
    # A title such as `Round 2` has this form too, and so has a list such as `red-tan-blue 2`.
    titled = (length or 0) < 20 and any(map(str.istitle, guesses))
    dashed = guesses and all(re.match(r"\w[a-z]{2,}-\w[a-z]{2}", guess) for guess in guesses)
    return None if titled or dashed else clues


def declared_clue(number: int, text: str, rules: Rules) -> Clue | None:
    """A line of a file that states its symbols and its length, as `dumps` writes it."""
    if rules.alphabet is None or rules.length is None:
        return None
    if rules.characters:
        word, rest = (*text.split(None, 1), "")[:2]
        spelt = not word.strip(rules.characters + blank_of(rules.characters))
        rest, _, name = rest.partition("#")
        if spelt and len(word) == rules.length and (score := _bare_score(rest, rules)) is not None:
            return Clue(word, score, name.strip() or None, number)
    text, name = split_comment(text)
    if (found := split_pairs(text, rules)) and found[1][:1] == " ":
        score = _bare_score(found[1], rules)
        return None if score is None else Clue(found[0], score, name or None, number)
    # The score starts at the first number, or bound, after the last item has begun.
    listed = rules.words and re.fullmatch(
        rf'((?:(?:{QUOTED}|[^",]+), )*+(?:{QUOTED}|[^",]+?)) ([-<>=]*\d[^",]*)', text
    )
    if not listed or (score := _bare_score(listed[2], rules)) is None:
        return None
    guess = tuple(split_list(listed[1]))
    if len(guess) != rules.length or not _spellings(rules).issuperset(guess):
        return None
    return Clue(guess, score, name or None, number)


def split_pairs(text: str, rules: Rules) -> tuple[Pairs, str] | None:
    """The pairs that `text` starts with, and the rest of it."""
    pairs, at = [], 0
    while "=" in text and (found := _pair_pattern(rules).match(text, at)):
        pairs.append((unquoted(found[1]), unquoted(found[2])))
        at = found.end()
    return (Pairs(pairs), text[at:]) if pairs else None


def names_pattern(names: list[str]) -> str:
    """Matches a quoted name, or any of these that is more than one plain word."""
    long = sorted((name for name in names if not name.isalnum()), key=len, reverse=True)
    return "|".join([QUOTED, *(rf"(?i:{re.escape(name)})(?!\w)" for name in long if name[1:])])


@lru_cache(maxsize=1)
def _pair_pattern(rules: Rules) -> re.Pattern[str]:
    name = rf'({names_pattern([*rules.positions, *rules.words])}|[^\s,;:="<>()]+)'
    return re.compile(rf"[\s,;]*{name} ?= ?{name}")


@lru_cache(maxsize=1)
def _spellings(rules: Rules) -> frozenset[str]:
    return frozenset([*rules.words, *BLANKS, ""])


def _bare_score(text: str, rules: Rules) -> Score | None:
    counts = text.split()
    if len(counts) == 2 and all(count.isdecimal() and len(count) < 6 for count in counts):
        return Counts(*map(int, counts))
    return None if "," in text or rules.two_counts else parse_score(text.strip())
