"""From a guess and the text beside it to a clue: which number is the count, and the name."""

import re
from collections import Counter
from typing import NamedTuple

from ..puzzle import Clue
from ..runtime.errors import InputError
from .counts import Number, no_count, numbers_in, read_count, two_counts, value_of, words_in
from .draft import SAMPLE, is_running
from .prose import (
    may_be_summary,
    may_be_title,
    sums_up,
)
from .tokens import is_capitalised
from .vocabulary import LINKS, MISPLACED, WRONG

_NUMBERING = re.compile(r"[\W_]{0,9}(?:\d{1,6}[.):\]]*(?!\S))?")
_EDGES = " \t,;:|=-()[]{}<>\"'`"


class Found(NamedTuple):
    """A guess, and the rest of its line."""

    line: int
    before: str
    guess: str
    after: str
    comment: str


def clues_of(found: list[Found]) -> list[Clue]:
    return _count_first(found) if _counts_come_first(found) else _count_last(found)


def _counts_come_first(found: list[Found]) -> bool:
    sample = found[:SAMPLE]
    before = [numbers[-1] for clue in sample if (numbers := numbers_in(clue.before))]
    after = [numbers[0] for clue in sample if (numbers := numbers_in(clue.after))]
    if len(before) * 2 <= len(sample):
        return False
    stated = [number["count"] for number in before]
    length = len(sample[0].guess)
    is_listed = all(n.string[n.end() : n.end() + 1] in (".", ")") for n in before)
    is_serial = is_running(stated) and stated[0] in ("0", "1") and (len(stated) > 2 or is_listed)
    if len(after) * 2 <= len(sample):
        if is_serial and not (len(stated) < 5 and all(n.string.strip() == n[0] for n in before)):
            raise no_count(f"line {sample[0].line}")
        if is_serial:
            raise InputError(
                f"line {sample[0].line}: the numbers may be counts or may number the guesses; "
                "write each count after its guess"
            )
        return True
    values = list(map(value_of, before))
    is_bare = not any(words_in(number.string[: number.start()]) for number in before)
    if not is_bare or is_listed or max(values) > length:
        return False
    if all(map(_is_label, after)):
        if not is_running(stated):
            return True
    elif values == sorted(set(values)) or (len(values) > 2 and is_running(stated[::-1])):
        return False
    raise two_counts(f"line {sample[0].line}")


def _count_last(found: list[Found]) -> list[Clue]:
    clues = []
    counts = [numbers_in(clue.after) for clue in found]
    links = [
        set(words_in(clue.after[: numbers[0].start()])) - LINKS if numbers else set()
        for clue, numbers in zip(found, counts, strict=True)
    ]
    names = [_name(clue.before) for clue in found]
    _check_outliers(found, names, links)
    always_out_of = all(numbers[1:] and _is_length(numbers[1], found[0]) for numbers in counts)
    for clue, numbers, name in zip(found, counts, names, strict=True):
        place = f"line {clue.line}"
        if not numbers:
            raise no_count(place, clue.after.strip(_EDGES))
        for other in numbers[1 + always_out_of :]:
            if value_of(other) <= len(clue.guess) and not _is_label(other):
                raise two_counts(place)
        count = read_count(numbers[0], len(clue.guess), place)
        trailing = _name(clue.after[numbers[0].end() :])
        name = name or (trailing if trailing and is_capitalised(trailing.split()[0]) else None)
        clues.append(Clue(clue.guess, count, name or clue.comment or None, clue.line))
    return clues


def _count_first(found: list[Found]) -> list[Clue]:
    clues = []
    serials = [numbers[0]["count"] for clue in found if (numbers := numbers_in(clue.before))]
    usual = Counter(len(numbers_in(clue.before)) for clue in found[:SAMPLE]).most_common(1)[0][0]
    is_numbered = usual > 1 and is_running(serials)
    for clue in found:
        place = f"line {clue.line}"
        numbers = numbers_in(clue.before)
        if not numbers or len(numbers) < usual:
            raise InputError(f"{place} has no count before its guess, as the other lines do")
        others = numbers[is_numbered:-1] + numbers_in(clue.after)
        if any(value_of(n) <= len(clue.guess) and not _is_label(n) for n in others):
            raise two_counts(place)
        count = read_count(numbers[-1], len(clue.guess), place)
        name = _name(clue.before[: numbers[-1].start()]) or _name(clue.after) or clue.comment
        clues.append(Clue(clue.guess, count, name or None, clue.line))
    return clues


def _check_outliers(found: list[Found], names: list[str | None], links: list[set[str]]) -> None:
    """A line with words where no other has them may be a title that holds a number or two."""
    for clue in found:
        if sums_up(clue.before):
            raise may_be_summary(f"line {clue.line}")
        if _is_lost_among_numbers(clue):
            raise InputError(f"line {clue.line} has too many numbers to tell which is the guess")
    if len(found) < 3:
        return
    linked = [at for at, words in enumerate(links) if words - WRONG]
    if len(linked) == 1:
        raise may_be_title(found[linked[0]].line)
    sizes = [len((name or "").split()) for name in names]
    for at, others in ((0, sizes[1:]), (-1, sizes[:-1])):
        allowed = max(others) + 2 if any(others) else 0
        if sizes[at] > allowed and not found[at].before.rstrip().endswith(":"):
            raise may_be_title(found[at].line)


def _is_lost_among_numbers(clue: Found) -> bool:
    """A guess of one or two digits looks like a count, or like the number of its line."""
    if len(clue.guess) > 2 or not clue.guess.isdecimal():
        return False
    rivals = numbers_in(clue.before) + (numbers_in(clue.after) if len(clue.guess) == 1 else [])
    return len(rivals) > 1


def _is_length(number: Number, clue: Found) -> bool:
    return value_of(number) == len(clue.guess)


def _is_label(number: Number) -> bool:
    """Whether a number ends a name, as in `Student 3`."""
    lead = number.string[max(0, number.start() - 30) : number.start()]
    word = re.split(r"\W", lead.rstrip(" #"))[-1]
    is_feedback = word.lower() in MISPLACED | WRONG or word.lower() in LINKS
    follows = words_in(number.string[number.end() : number.end() + 30])[:1]
    return bool(word) and is_capitalised(word) and not is_feedback and not MISPLACED & set(follows)


def _name(text: str) -> str | None:
    """What is left of the text beside a guess without bullets, numbering and stock words."""
    if not text.strip(_EDGES):
        return None
    numbering = _NUMBERING.match(text)
    words = text[numbering.end() if numbering else 0 :].replace('"', " ").split()
    while words and words[-1].strip(_EDGES + ".").lower() in LINKS | {""}:
        words.pop()
    name = " ".join(words).strip(_EDGES)
    return name if any(map(str.isalnum, name)) else None
