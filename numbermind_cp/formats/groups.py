"""Guesses typed in pieces, as in `9 0 3 4 2`, `[A, B, C]` or `5616 1856 5051 8293`."""

from collections import Counter
from itertools import takewhile

from ..puzzle.alphabet import BLANKS
from ..puzzle.limits import check_size
from ..runtime.errors import InputError
from .counts import numbers_in, value_of
from .draft import Draft, Line, has_digit, is_running, sample_of
from .tokens import FEW_SYMBOLS, Token, Tokenizer, family, is_capitalised
from .vocabulary import HEADINGS, NAME

_MAX_GROUP = 10
# Two numbers around one of these are a label and a value, as in `1) 0` or `5 (0)`.
_NOT_BETWEEN_TWO = frozenset(":=/()[]")


def join_groups(lines: list[Line], tokenize: Tokenizer, rules: Draft) -> list[Line]:
    """The lines with their guesses in one piece, if most of them have theirs in several."""
    sample = sample_of(lines)
    runs = [(number, run) for number, text in sample if (run := _pieces(text, tokenize, rules))]
    if len(runs) * 2 <= len(sample):
        return lines
    usual = Counter(len(run) for _, run in runs).most_common(1)[0][0]
    runs = [(number, run) for number, run in runs if len(run) == usual]
    skip = int(_starts_with_label([run for _, run in runs], runs[0][0], rules.length))
    sizes = Counter(tuple(len(piece[0]) for piece in run[skip:]) for _, run in runs)
    if not _is_one_guess(sizes.most_common(1)[0][0], runs[0], rules.length):
        return lines
    length = sum(sizes.most_common(1)[0][0])
    check_size(sum(len(text) > length + usual for _, text in lines), length)
    joined = []
    for number, text in lines:
        run = _pieces(text, tokenize, rules)[skip:]
        if len(run) > 1:
            guess = "".join([piece[0] for piece in run])
            text = text[: run[0].start()] + guess + text[run[-1].end() :]
        joined.append((number, text))
    return joined


def _pieces(text: str, tokenize: Tokenizer, rules: Draft) -> list[Token]:
    """The longest run of evenly separated tokens of one family, without the count."""
    best = _longest_run(text, tokenize(text), rules.alphabet)
    if best and best[-1][0].isdecimal() and not _has_count_elsewhere(text, best):
        *best, count = best
        if len(count[0]) > len(str(sum(len(piece[0]) for piece in best))):
            return []
        # The dash of `9 0 3 4 2 - 2` separates the count.
        best = best[:-1] if best and best[-1][0] == "-" else best
    elif best and best[-1][0] == "-" and text[best[-1].end() :].strip()[:1].isdecimal():
        best = best[:-1]
    if best and best[0][0] == "-" and not text[: best[0].start()].strip():
        best = best[1:]
    return best if len(best) > 1 else []


def _longest_run(text: str, tokens: list[Token], alphabet: str | None) -> list[Token]:
    best: list[Token] = []
    run: list[Token] = []
    run_gap, run_kind = "", ""
    for token in tokens:
        kind = _kind(token[0], alphabet)
        gap = (text[run[-1].end() : token.start()].strip() or " ") if run else ""
        if not kind:
            run = []
        elif run and (kind == run_kind or "blanks" in (kind, run_kind)):
            if len(run) > 1 and gap != run_gap:
                # In `1: 9 0 3`, the 9 belongs to the run that follows.
                run = run[-1:] if len(run) == 2 else []
            run.append(token)
        else:
            # In `Student 1 . A B`, the blank opens the guess.
            blanks = list(takewhile(lambda piece: piece[0] in "._?", reversed(run)))
            run = [*reversed(blanks), token]
        run_gap, run_kind = gap, run_kind if kind == "blanks" and len(run) > 1 else kind
        if len(run) > max(len(best), 1) and (len(run) > 2 or gap not in _NOT_BETWEEN_TWO):
            best = run
    return best


def _kind(token: str, alphabet: str | None) -> str:
    """The family of a token that could be a piece of a guess."""
    kind = family(token)
    if len(token) > _MAX_GROUP or (len(token) > 1 and "." in token and kind == "digits"):
        return ""
    is_word = kind == "letters" and len(token) > 1 and not token.isupper()
    if is_word and (is_capitalised(token) or len(alphabet or "") > FEW_SYMBOLS):
        return ""
    if alphabet and kind != "blanks" and set(token.lower()) <= set(alphabet.lower() + BLANKS):
        return "digits" if has_digit(alphabet) else "letters"
    if kind in ("digits", "letters"):
        return "" if is_word else kind
    return kind if len(token) == 1 and token not in "*•+" else ""


def _has_count_elsewhere(text: str, run: list[Token]) -> bool:
    before, after = text[: run[0].start()], text[run[-1].end() :]
    if after[:1] in ")]}" and after:
        return bool(numbers_in(after) or numbers_in(before))
    if after.lstrip().startswith(("/", "of ", "out of ")):
        return False
    return any(value_of(number) < 10**5 for number in numbers_in(after)[:1])


def _starts_with_label(runs: list[list[Token]], line: int, length: int | None) -> bool:
    """Whether the first piece of each run is the clue's number, or the end of its name."""
    first = runs[0]
    whole = sum(len(piece[0]) for piece in first)
    if length is not None:
        return whole != length
    if len(first) > 3 and len(first[0][0]) > len(first[1][0]) == 1:
        return True
    labels = [run[0][0] for run in runs]
    names = {run[0].string[: run[0].start()] for run in runs}
    lead = (names.pop().lower().rstrip(" #").split() or [""])[-1] if len(names) == 1 else ""
    after_word = lead[-1:].isalpha()
    if not is_running(labels) or (len(runs) < 3 and not (after_word or labels[0] == "1")):
        may_end_name = lead in NAME | HEADINGS and labels[0].isdecimal()
        if may_end_name and len(first) > 2 and len(labels[0]) == len(first[1][0]):
            raise _ambiguous(line, f"'{labels[0]}' may end the name", whole - len(labels[0]), whole)
        return may_end_name
    if len(runs) > 9 or after_word or len(first) == 2 or len(labels[0]) != len(first[1][0]):
        return True
    if labels[0] not in ("0", "1"):
        return False
    raise _ambiguous(line, f"'{labels[0]}' may number the clue", whole - len(labels[0]), whole)


def _is_one_guess(
    sizes: tuple[int, ...], first: tuple[int, list[Token]], length: int | None
) -> bool:
    if len(sizes) < 2 or length is not None:
        return len(sizes) > 1 and sum(sizes) == length
    line, run = first
    is_digits = family(run[-1][0]) == "digits"
    in_thousands = is_digits and sizes[0] <= 3 and set(sizes[1:]) == {3}
    in_order = len(set(sizes[:-1])) == 1 and sizes[0] >= sizes[-1]
    if set(sizes) == {1}:
        return True
    if not (in_thousands or in_order) or (
        is_digits and sizes[-1] < min(sizes[0], 3) and len(sizes) < 3
    ):
        return False
    if len(sizes) > 2 and not (is_digits and sizes[-1] == 1):
        return True
    if len(sizes) == 2 and sizes[0] not in (sizes[1], 4, 5, 10) and not in_thousands:
        return False
    raise _ambiguous(line, f"'{run[-len(sizes)][0]}' may be a name", sizes[-1], sum(sizes))


def _ambiguous(line: int, reading: str, short: int, long: int) -> InputError:
    return InputError(
        f"line {line}: {reading} or be part of the guess; "
        f"choose with --length {short} or --length {long}"
    )
