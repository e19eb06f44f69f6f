"""Puzzles as text. The plain form is read here; other layouts load their readers on demand."""

from ..puzzle import Clue
from ..puzzle.alphabet import BLANKS, blank_of, characters_outside
from ..puzzle.limits import check_size
from ..runtime.errors import InputError
from .contest import blocks, check_header
from .damage import check_stored_as_text, without_decoration
from .draft import Draft, Line, NoClues
from .rules import stated_rules
from .sections import Splitter
from .source import split_lines
from .vocabulary import HEADINGS


def read_text(text: str, options: Draft) -> list[Draft]:
    drafts = []
    for section in Splitter(options).split(split_lines(text)):
        rules = stated_rules(section.rules, options)
        found = _read_body(section.body, rules)
        if not found and (rules.length is not None or rules.candidates is not None):
            found = [[]]
        drafts += [rules.with_clues(clues) for clues in found]
    if not drafts:
        raise NoClues("no clues found; write one a line, such as '90342 2'")
    return drafts


def _read_body(body: list[Line], rules: Draft) -> list[list[Clue]]:
    if rules.length is not None and (clues := _plain_clues(body, rules)):
        return [without_decoration(clues, rules)]
    joined = "\n".join([text for _, text in body])
    if not joined.isascii() or any(control in joined for control in "\0\x1a\x1b"):
        from .typography import plain_text

        texts = plain_text(joined, rules.alphabet).split("\n")
        body = [(line[0], text) for line, text in zip(body, texts, strict=True) if text.strip()]
    del joined
    found = []
    for header, lines in blocks(body):
        clues = _read_block(lines, rules)
        if header:
            check_header(header, clues)
        if clues:
            found.append(clues)
    return found


def _read_block(lines: list[Line], rules: Draft) -> list[Clue]:
    clues = _plain_clues(lines, rules)
    if clues is None:
        from .lines import read_lines
        from .table import read_table

        if (in_table := read_table(lines, rules)) is not None:
            return in_table
        clues = read_lines(lines, rules)
    if clues and _has_cells(dict(lines)[clues[0].line or 0]):
        check_stored_as_text(clues)
    if rules.alphabet is None and rules.candidates is None:
        _check_first_guess(clues)
    return without_decoration(clues, rules)


def _check_first_guess(clues: list[Clue]) -> None:
    """Above sheets of A to D, `MATH 3` is more likely a title than a clue."""
    if len(clues) < 4 or len(clues[0].guess) > 20 or not clues[0].guess.isalpha():
        return
    others = "".join([clue.guess for clue in clues[1:]]).upper()
    symbols = characters_outside(others, BLANKS)
    if len(set(clues[0].guess.upper()) - symbols) > 2 and len(symbols) <= min(5, len(others) / 3):
        raise InputError(
            f"line {clues[0].line} may be a title, as no other guess has its letters; "
            "put # before it, or declare the alphabet with --alphabet"
        )


def _has_cells(text: str) -> bool:
    return "\t" in text or any(mark in text and f" {mark}" not in text for mark in ",;")


def _plain_clues(lines: list[Line], rules: Draft) -> list[Clue] | None:
    """The clues, if every line is a sound `GUESS COUNT` with at most a comment after it."""
    clues = []
    length = rules.length
    for number, text in lines:
        guess, *rest = text.split(None, 2)
        length = length or len(guess)
        count = rest[0] if rest else ""
        if len(guess) != length or not (count.isdecimal() and count.isascii() and len(count) < 6):
            return None
        if int(count) > length or (count[0] == "0" and count != "0"):
            return None
        if len(rest) == 2 and rest[1][0] != "#":
            return None
        name = rest[1][1:].strip() or None if len(rest) == 2 else None
        clues.append(Clue(guess, int(count), name, number))
    check_size(len(clues), length or 0)
    return clues if _are_guesses([clue.guess for clue in clues], rules) else None


def _are_guesses(guesses: list[str], rules: Draft) -> bool:
    alphabet = rules.alphabet or ""
    others = characters_outside("".join(guesses), alphabet + BLANKS + blank_of(alphabet))
    if not others and rules.length is not None:
        return True
    if not all(other.isalnum() and other.isascii() for other in others):
        return False
    if not guesses or len(guesses[0]) > 12:
        return True
    # A title such as `Round 2` has this form too.
    return not any(guess.istitle() or guess.lower() in HEADINGS for guess in guesses)
