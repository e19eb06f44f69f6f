"""The guesses in a table's cells: a whole guess in one, or an answer in each."""

import re
from collections.abc import Collection, Sequence
from typing import Any

from ..puzzle.alphabet import BLANKS, blank_of, doubtful_blanks
from ..puzzle.values import split_list
from .draft import Rules, quoted
from .guesses import AS_TEXT, SPREADSHEET_DIGITS
from .plain import split_pairs
from .score_words import without_exponent

_FORMATTED_NUMBER = re.compile(r"\d{2,}\.0|\d{1,3}(,\d{3})+")
# Among answers of one letter, these are blanks.
_UNANSWERED = {
    "blank",
    "(blank)",
    "no answer",
    "not answered",
    "omit",
    "omitted",
    "null",
    "skipped",
}
_LETTERS = {"true": "T", "false": "F", "yes": "Y", "no": "N"}


class Listed(str):
    """A cell whose guess came already split, as JSON gives it."""

    guess: Any


class BadCell(Exception):
    """The number of a row, and what follows its name in the refusal."""


def answer_guesses(rows: list[tuple[str, ...]], blanks: set[str], rules: Rules) -> list[Any]:
    """Each spelling of an answer is cleaned up once, however often it occurs."""
    spelt = {cell: " ".join(cell.split()) for cell in set().union(*rows)}
    # Among signs, each mark stays as it is and gaps stay empty, for the Puzzle to tell apart.
    doubtful = doubtful_blanks(set(spelt.values()).difference(blanks).union(BLANKS))
    blanks = blanks - doubtful.difference(rules.blanks)
    spelt = {cell: "" if text in blanks else text for cell, text in spelt.items()}
    if not rules.words:
        # A column with a gap comes out of a DataFrame as decimals.
        spelt = {
            cell: re.sub(r"^(\d+)\.0$", r"\1", without_exponent(text))
            for cell, text in spelt.items()
        }
        letters = {cell: _LETTERS.get(text.casefold(), text) for cell, text in spelt.items()}
        letters = {c: "" if t.casefold() in _UNANSWERED else t for c, t in letters.items()}
        if not doubtful and all(len(text) < 2 for text in letters.values()):
            blank = blank_of(rules.characters)
            spelt = {cell: text or blank for cell, text in letters.items()}
            guesses = ["".join(map(spelt.__getitem__, row)) for row in rows]
            return guesses if rules.characters else _without_stray_case(guesses, spelt.values())
    _check_figures(rows, spelt)
    if not rules.words:
        _check_spellings(rows, spelt)
        if "NA" in spelt and "NA" not in rules.blanks:
            _check_na(rows)
    if all(cell == text for cell, text in spelt.items()):
        return rows
    return [tuple(map(spelt.__getitem__, row)) for row in rows]


def _without_stray_case(guesses: list[str], letters: Collection[str]) -> list[str]:
    """Where most rows mix the cases, they may differ on purpose, and the Puzzle will ask."""
    if not (any(map(str.isupper, letters)) and any(map(str.islower, letters))):
        return guesses
    if sum(guess.upper() != guess != guess.lower() for guess in guesses) * 2 >= len(guesses):
        return guesses
    upper = {ord(letter): letter.upper()[0] for letter in letters}
    return [guess.translate(upper) for guess in guesses]


def _check_figures(rows: list[tuple[str, ...]], spelt: dict[str, str]) -> None:
    """A row of numbers, where the others have no such answers, sums them up whatever its label."""
    figures = {cell for cell, text in spelt.items() if re.fullmatch(r"-?[\d.,]+%?", text)}
    for unusual in filter(None, (figures, {cell for cell in figures if spelt[cell][1:]})):
        shares = [sum(map(unusual.__contains__, row)) / len(row) for row in rows]
        if max(shares) > 0.5 and sum(map(bool, shares)) * 3 <= len(rows):
            raise BadCell(shares.index(max(shares)), "may sum up the other rows; put # before it")


def _check_spellings(rows: list[tuple[str, ...]], spelt: dict[str, str]) -> None:
    """`1,5` and `1.50` may be one answer, and so may `BD` and `DB` where `B` is an answer too."""
    meant = {text: _meaning(text) for text in spelt.values()}
    if len(set(meant.values())) == len(meant):
        return
    for column in zip(*rows, strict=True):
        texts = list(map(spelt.__getitem__, column))
        given, first = dict.fromkeys(texts), dict[str, str]()
        for text in given:
            other = first.setdefault(meant[text], text)
            if other != text and not (text.isupper() and given.keys().isdisjoint(text)):
                problem = f"has {quoted(text)}, and another row {quoted(other)}"
                advice = "write them alike, or list both with --symbols"
                raise BadCell(texts.index(text), f"{problem}; {advice}")


def _meaning(text: str) -> str:
    if number := re.fullmatch(r"(-?)(\d*)[.,](\d+)", text):
        return f"{number[1]}{number[2] or 0}.{number[3]}".rstrip("0").rstrip(".")
    is_choice = re.fullmatch("[A-Z]([ ,;+]*[A-Z])*[,;]?", text)
    return "".join(sorted(filter(str.isalpha, text))) if is_choice else text


def _check_na(rows: list[tuple[str, ...]]) -> None:
    """Beside `EU` and `SA`, it may be an answer. `BD` is more likely a choice of two options."""
    for column in zip(*rows, strict=True):
        others = set(column) - {"NA", "NO", ""}
        if "NA" in column and all(cell.isupper() and cell[1:] for cell in others):
            if any(len(cell) == 2 and cell.strip("ABCDEFGH") for cell in others):
                advice = "pass --blank NA if it is no answer, or list it with --symbols"
                raise BadCell(column.index("NA"), f"has 'NA' among answers like it; {advice}")


def whole_guesses(cells: Sequence[str], rules: Rules) -> list[Any]:
    if any(isinstance(cell, Listed) for cell in cells):
        return [getattr(cell, "guess", cell) for cell in cells]
    texts = [_unwrapped(cell.strip(), at, rules) for at, cell in enumerate(cells)]
    if not rules.words and all(map(_FORMATTED_NUMBER.fullmatch, texts)):
        texts = [text.removesuffix(".0").replace(",", "") for text in texts]
    pairs = [split_pairs(text, rules) for text in texts]
    if all(found and not found[1].strip() for found in pairs):
        return [found[0] for found in pairs if found]
    blank, uneven = blank_of(rules.characters), len(set(map(len, texts))) > 1
    marks = (mark for mark in ",;|\t " if mark not in rules.characters)
    mark = next((mark for mark in marks if all(mark in text for text in texts)), "")
    if mark or rules.words:
        lists = [split_list(text.replace(mark, ",") if mark.strip(" ") else text) for text in texts]
        if not rules.words and all(len(item) < 2 for guess in lists for item in guess):
            return ["".join(item or blank for item in guess) for guess in lists]
        if rules.words or mark != " " or all(item[1:].islower() and item[2:] for item in lists[0]):
            return list(map(tuple, lists))
        as_many_words = len(set(map(len, lists))) == 1
        spaces_move = len({tuple(map(len, guess)) for guess in lists}) > 1
        if as_many_words and spaces_move and not (rules.length or rules.characters):
            advice = "list the words with --symbols, or pass --alphabet if a space is a blank"
            raise BadCell(0, f"may have a guess of {len(lists[0])} words; {advice}")
    # A space is a blank, even at an end if only that gives the guesses one length.
    padded = uneven and len(set(map(len, cells))) == 1
    return [text.replace(" ", blank) for text in (cells if padded else texts)]


def _unwrapped(text: str, row: int, rules: Rules) -> str:
    """A guess without the marks that keep it text in a spreadsheet, or code in Markdown."""
    if text.isalnum() or not text.strip(rules.characters):
        return text
    if number := re.fullmatch(r"(\d)(?:[.,](\d+))?[Ee]\+(\d{1,3})", text):
        digits = number[1] + (number[2] or "")
        if len(digits) != int(number[3]) + 1 or len(digits) > SPREADSHEET_DIGITS:
            raise BadCell(row, f"has a guess that a spreadsheet rounded; {AS_TEXT}")
        return digits
    if text[0] + text[-1] in ("[]", "()"):
        return text[1:-1].replace("'", '"')
    wrapped = re.fullmatch(r"""=?"([^"]*)"|'([^']*)'?|`(.*)`|\*\*(.*)\*\*""", text)
    return "".join(filter(None, wrapped.groups())) if wrapped else text
