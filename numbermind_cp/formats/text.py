"""Puzzles as lines of text."""

from ..alphabet import parse_alphabet
from ..errors import InputError
from ..puzzle import Clue
from .draft import Draft


def read_text(text: str) -> list[Draft]:
    drafts = [Draft()]
    for number, line in enumerate(text.splitlines(), 1):
        words = line.partition("#")[0].replace(";", " ").removesuffix("correct").split()
        if not words:
            continue
        is_rule = words[0] in ("alphabet:", "length:", "distinct:", "candidates:")
        is_header = len(words) < 3 and all(w.isdecimal() and len(w) < 4 for w in words)
        is_header = is_header and drafts[-1].length is None and not is_rule
        if (is_rule or is_header) and drafts[-1].clues:
            drafts.append(Draft())
        draft = drafts[-1]
        if words[0] == "alphabet:":
            draft.alphabet = parse_alphabet(words[1])
        elif words[0] == "length:":
            draft.length = int(words[1])
        elif words[0] == "distinct:":
            draft.distinct = words[1] == "yes"
        elif words[0] == "candidates:":
            draft.candidates = words[1:]
        elif is_header or (number == 1 and len(words) == 1):
            continue
        elif len(words) == 2 and words[1].isdecimal():
            draft.clues.append(Clue(words[0], int(words[1]), None, number))
        else:
            raise InputError(f"line {number} is not a guess and a count")
    return drafts
