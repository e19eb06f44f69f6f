"""Clues as people type and paste them: a guess and a count among names, bullets and words."""

import re
from itertools import pairwise

from ..puzzle import Clue
from ..puzzle.limits import MAX_CLUES, MAX_GUESS_SYMBOLS, check_size
from ..runtime.errors import InputError
from .counts import check_beside_guess, numbers_in
from .damage import rounded
from .draft import Draft, Line, has_digit, sample_of
from .found import Found, clues_of
from .groups import join_groups
from .prose import (
    ProseCheck,
    check_for_rule,
    check_without_clues,
    sums_up,
)
from .shape import Shape
from .tokens import Token, Tokenizer

_MARKUP = re.compile(
    r"</?[a-z]{1,6} ?/?>|&nbsp;|\$(?=\d)|(?<=\d)\$|--?>|(?<!\S)(\*\*?)([\w.?:]+)\1(?![\w*])"
)
_COMMENT = re.compile(r"\s(?:#(?!\d)|//)")
_EXPONENT = re.compile(r"\d[Ee]\+\d")
_BESIDE_CJK = r"(?<=[0-9A-Z])(?=[^\0-\u2fff])|(?<=[^\0-\u2fff])(?=[0-9A-Z])"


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
    clues = clues_of(found)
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
    if any(mark in text and mark not in alphabet for mark in ">*&$"):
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
        elif guesses and _has_number(clue := _found(number, guesses[0], 0, len(text), comment)):
            found.append(clue)
        else:
            prose.append((number, line))
    return found, prose


def _found(number: int, guess: Token, start: int, end: int, comment: str = "") -> Found:
    before = guess.string[start : guess.start()].lstrip()
    after = guess.string[guess.end() : end].rstrip(" \t,;")
    check_beside_guess(max(before, after, key=len), f"line {number}")
    return Found(number, before, guess[0], after, comment)


def _has_number(clue: Found) -> bool:
    return bool(numbers_in(clue.after) or (numbers_in(clue.before) and not sums_up(clue.before)))


def _guesses(tokens: list[Token], shape: Shape) -> list[Token]:
    fitting = [at for at, token in enumerate(tokens) if shape.fits(token[0])]
    if len(fitting) > 1:
        weights = {at: shape.weight(tokens, at) for at in fitting}
        top = max(weights.values())
        fitting = [at for at in fitting if weights[at] > top * 0.9]
        if shape.length < 3:
            # Short guesses look like the numbers around them; the count needs one of those.
            fitting = [at for at in fitting if at < len(tokens) - 1][-1:] or fitting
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
        _found(number, guess, guess.start(), end) for guess, end in zip(guesses, ends, strict=True)
    ]


def _check_size(lines: list[Line], length: int, tokenize: Tokenizer) -> None:
    """Refuses a large file before its lines are taken apart."""
    check_size(0, length)
    if len(lines) > MAX_CLUES or len(lines) * length > MAX_GUESS_SYMBOLS:
        symbol = tokenize.symbol
        guess = re.compile(rf"(?<!{symbol}){symbol}{{{length}}}(?!{symbol})")
        check_size(sum(1 for _, text in lines if has_digit(text) and guess.search(text)), length)
