"""Clues as people type and paste them: a guess and a count among names, bullets and words."""

import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from ..errors import InputError
from ..limits import MAX_CLUES, MAX_GUESS_SYMBOLS
from ..puzzle import Clue, check_size, two_counts
from .counts import Number, no_count, numbers_in, read_count, value_of, words_in
from .damage import rounded
from .draft import SAMPLE, Draft, Line, has_digit, is_running, sample_of
from .groups import join_groups
from .prose import ProseCheck, check_for_rule, check_without_clues, may_be_title
from .shape import Shape
from .tokens import Token, Tokenizer, is_capitalised
from .vocabulary import LINKS, MISPLACED, SUMMARY, WRONG

_MARKUP = re.compile(r"</?[a-z]{1,6} ?/?>|&nbsp;|--?>|(?<!\S)(\*\*?)([\w.?:]+)\1(?![\w*])")
_COMMENT = re.compile(r"\s(?:#(?!\d)|//)")
_NUMBERING = re.compile(r"[\W_]{0,9}(?:\d{1,6}[.):\]]*(?!\S))?")
_EXPONENT = re.compile(r"\d[Ee]\+\d")
_BESIDE_CJK = r"(?<=[0-9A-Z])(?=[^\0-\u2fff])|(?<=[^\0-\u2fff])(?=[0-9A-Z])"
_EDGES = " \t,;:|=-()[]{}<>\"'`"


class Found(NamedTuple):
    """A guess, and the rest of its line."""

    line: int
    before: str
    guess: str
    after: str
    comment: str


def read_lines(lines: list[Line], rules: Draft) -> list[Clue]:
    """Every line is a clue, or is checked not to be a damaged one."""
    tokenize = Tokenizer(rules.alphabet)
    lines = join_groups(_with_plain_separators(lines, rules.alphabet or ""), tokenize, rules)
    sample = sample_of(lines)
    for number, text in sample:
        if _EXPONENT.search(text) and "+" not in (rules.alphabet or ""):
            raise rounded(f"line {number}")
    shape = Shape([(number, tokenize(_split_comment(text)[0])) for number, text in sample], rules)
    _check_size(lines, shape.length, tokenize)
    found, prose = _sort(lines, shape, tokenize)
    clues = _count_first(found) if _counts_come_first(found) else _count_last(found)
    check = ProseCheck(clues, dict(lines), tokenize, rules) if clues and prose else None
    for number, text in prose:
        check_for_rule(number, text)
        if check:
            check(number, text)
    if not clues:
        check_without_clues(prose, tokenize, rules)
    return clues


def _with_plain_separators(lines: list[Line], alphabet: str) -> list[Line]:
    lines = [(number, _without_markup(text, alphabet)) for number, text in lines]
    sample = [text for _, text in sample_of(lines) if "-" in text]
    if "-" not in alphabet and sum(map(_has_dashed_count, sample)) * 2 > len(sample_of(lines)):
        return [(number, " ".join(text.rsplit("-", 1))) for number, text in lines]
    return lines


def _has_dashed_count(text: str) -> bool:
    """Whether a line's last number hangs on its guess, as in `90342-2`."""
    head, _, tail = text.rpartition("-")
    count, *words = tail.split() or [""]
    is_last = count.isdecimal() and not has_digit("".join(words)) and tail[0] != " "
    return (
        is_last
        and head[-1:].isalnum()
        and len(count) < len(head.split()[-1])
        and "-" not in head.split()[-1]
    )


def _without_markup(text: str, alphabet: str) -> str:
    if not text.isascii():
        text = re.sub(_BESIDE_CJK, " ", text)
    if any(mark in text and mark not in alphabet for mark in ">*&"):
        return _MARKUP.sub(r" \2 ", text)
    return text


def _split_comment(text: str) -> tuple[str, str]:
    found = _COMMENT.search(text) if "#" in text or "//" in text else None
    if found and has_digit(text[: found.start()]):
        return text[: found.start()], text[found.end() :].strip()
    return text, ""


def _sort(lines: list[Line], shape: Shape, tokenize: Tokenizer) -> tuple[list[Found], list[Line]]:
    """The guesses that share their line with a number, and the lines without one."""
    found: list[Found] = []
    prose: list[Line] = []
    is_flowing = len(lines) == 1
    for number, line in lines:
        text, comment = _split_comment(line)
        guesses = _guesses(tokenize(text), shape) if has_digit(text) else []
        if len(guesses) > 1:
            is_flowing |= len(guesses) > 2 and not numbers_in(text[: guesses[0].start()])
            found += _clue_after_clue(number, text, guesses, is_flowing)
            check_size(len(found), shape.length)
            continue
        before, after = (
            (text[: guesses[0].start()], text[guesses[0].end() :]) if guesses else ("", "")
        )
        if numbers_in(after) or (numbers_in(before) and not SUMMARY.intersection(words_in(before))):
            found.append(Found(number, before, guesses[0][0], after, comment))
        else:
            prose.append((number, line))
    return found, prose


def _guesses(tokens: list[Token], shape: Shape) -> list[Token]:
    fitting = [at for at, token in enumerate(tokens) if shape.fits(token[0])]
    if len(fitting) > 1:
        weights = {at: shape.weight(tokens, at) for at in fitting}
        top = max(weights.values())
        fitting = [at for at in fitting if weights[at] > top * 0.9]
        if shape.length < 3:
            # Short guesses look like the numbers around them; the count needs one of those.
            fitting = [at for at in fitting if at < len(tokens) - 1][-1:]
    return [tokens[at] for at in fitting] or _faulty_guess(tokens, shape)


def _faulty_guess(tokens: list[Token], shape: Shape) -> list[Token]:
    """Something near to a guess, right before a count. The Puzzle will name its fault."""
    for token, following in pairwise(tokens):
        text, count = token[0], following[0]
        if count.isdecimal() and shape.length:
            if shape.resembles(text) and (token is tokens[0] or len(count) < len(text)):
                return [token]
            if len(tokens) == 2 and len(text) == shape.length and not text.isalpha():
                return [token]
    return []


def _clue_after_clue(number: int, text: str, guesses: list[Token], is_flowing: bool) -> list[Found]:
    """With just two guesses a line, the first could be a name, or belong to another puzzle."""
    if not is_flowing or numbers_in(text[: guesses[0].start()]):
        raise InputError(f"line {number} seems to hold two guesses; give each clue its own line")
    ends = [guess.start() for guess in guesses[1:]] + [len(text)]
    return [
        Found(number, "", guess[0], text[guess.end() : end], "")
        for guess, end in zip(guesses, ends, strict=True)
    ]


def _check_size(lines: list[Line], length: int, tokenize: Tokenizer) -> None:
    """Refuses a large file before its lines are taken apart."""
    check_size(0, length)
    if len(lines) > MAX_CLUES or len(lines) * length > MAX_GUESS_SYMBOLS:
        symbol = tokenize.symbol
        guess = re.compile(rf"(?<!{symbol}){symbol}{{{length}}}(?!{symbol})")
        check_size(sum(1 for _, text in lines if has_digit(text) and guess.search(text)), length)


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
    if not is_bare or is_listed or max(values) > length or values == sorted(set(values)):
        return False
    if all(map(_is_label, after)):
        return True
    if values == sorted(set(values), reverse=True) and len(values) > 2:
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
