"""Which columns of a table hold the guess, the count and the name."""

import re
from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from ..puzzle.alphabet import BLANKS
from ..puzzle.wording import harmless
from ..runtime.errors import InputError
from . import vocabulary as known
from .counts import numbers_in, two_counts, value_of, words_in
from .draft import NoClues, is_running
from .tokens import family, is_capitalised

_ANSWERS = {"true": "T", "false": "F", "yes": "Y", "no": "N", "": ".", "n/a": ".", "nan": "."}
_COUNT = re.compile(r"\d{1,9}(?:\.0+)?(?: ?/ ?\d+)?")
_SPILT = re.compile(r"[:.)\[(=]\W*\w\W?$|^\W?\w[ ;:\])'|]+\d")
_QUESTION = re.compile(r"(\D{0,20}?)(\d{1,5})(?!\d)(?:[.:) ].*)?", re.DOTALL)


class Columns(NamedTuple):
    """`guess` is one column of whole guesses or, with `per_question`, one for each position."""

    guess: list[int]
    per_question: bool
    matches: int
    names: list[int]


@lru_cache(maxsize=256)
def role(heading: str) -> str:
    """What a column's heading, or a JSON key, says that it holds."""
    words = set(words_in(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading[:80])))
    if len(words) > 5 or heading.endswith("?"):
        return ""
    if words & known.MISPLACED or (words & known.WRONG and words & {"place", "position", "spot"}):
        return "misplaced"
    if words & known.NOT_A_COUNT:
        return "other"
    if words & (known.MATCHES | known.SCORE):
        return "count"
    if words & known.GUESS and not words & {"id", "no", "number", "#", "date"}:
        return "guess"
    # A longer heading may be a question, such as `Name the capital`.
    if len(words) > 2:
        return ""
    if words & known.NAME and not words & {"id", "number"}:
        return "name"
    return "other" if words & known.OTHER_COLUMN else ""


def symbol_in(cell: str) -> str:
    """The answer to one question, if the cell holds one."""
    cell = cell.strip()
    if cell.endswith(".0") and cell[0].isdecimal():
        return cell[:-2]
    return _ANSWERS.get(cell.lower(), cell)


def header_strength(cells: list[str]) -> int:
    """How many cells of a row are known headings; 0 for a row of data."""
    questions = set(_questions(cells))
    if any(cell[:1].isdecimal() for at, cell in enumerate(cells) if at not in questions):
        return 0
    # A cell like `guess: 90342` holds its own value.
    roles = [role(c) for at, c in enumerate(cells) if at not in questions and ": " not in c]
    headings = roles.count("count") + roles.count("guess")
    if not headings and (len(questions) < 3 - any(roles) or cells[min(questions)][0].isdecimal()):
        return 0
    return headings + len(questions) if sum(map(bool, cells)) > 1 else 0


def columns_under(header: list[str], rows: list[list[str]], place: str) -> Columns | None:
    """The columns by their headings and contents, or None if the rows do not bear them out."""
    values = _by_column(rows, len(header))
    if any(_repeats(heading, column) for heading, column in zip(header, values, strict=True)):
        return None
    roles = list(map(role, header))
    guess, per_question = _guess_columns(header, roles, values)
    if not guess:
        if all(kind or not any(column) for kind, column in zip(roles, values, strict=True)):
            raise NoClues(f"{place} heads no column of guesses; name one 'guess' or 'answers'")
        return None
    others = sorted(set(range(len(header))) - set(guess))
    numeric = [at for at in others if _holds_counts(values[at])]
    if any(roles[at] == "misplaced" for at in numeric):
        raise two_counts(f"the table under {place}")
    counts = (
        [at for at in numeric if roles[at] == "count"]
        or [at for at in others if roles[at] == "count"][:1]
        or [at for at in numeric if not roles[at] and not is_running(values[at])]
    )
    if not counts:
        raise InputError(f"{place} heads no column of counts; name one 'score' or 'matches'")
    length = len(guess) if per_question else max(map(len, values[guess[0]]))
    count = _one_count(counts, header, values, length, place)
    names = [at for at in others if roles[at] == "name"]
    return Columns(
        guess,
        per_question,
        count,
        names or [at for at in others if at not in counts and any(values[at])][:1],
    )


def columns_without_header(rows: list[list[str]], line: int, length: int | None) -> Columns | None:
    """A run of one-symbol columns, and a count. Among digits, the count is the last number."""
    values = _by_column(rows, Counter(map(len, rows)).most_common(1)[0][0])
    filled = [at for at, column in enumerate(values) if any(column)]
    numeric = [at for at in filled if _mostly([bool(_COUNT.fullmatch(c)) for c in values[at] if c])]
    single = [at for at in filled if _holds_symbols(values[at])]
    letters = [
        at for at in single if _mostly([not c.isdecimal() for c in values[at] if c not in BLANKS])
    ]
    if not numeric or len(single) < 2:
        return None
    if len(letters) > 1:
        guess = list(range(letters[0], letters[-1] + 1))
        counts = [at for at in sorted(set(numeric) - set(guess)) if _fits(values[at], len(guess))]
        counts = [at for at in counts if not is_running(values[at])] or counts[-1:]
        if len(counts) > 1:
            raise two_counts(f"line {line}")
    else:
        counts = numeric[-1:]
        guess = list(range(single[0], counts[0]))
        if len(guess) < 3 or (is_running(values[guess[0]]) and length != len(guess)):
            guess = guess[1:] if len(rows) > 9 or length else []
    if len(guess) < 2 or not counts or set(guess) & (set(filled) - set(single)):
        return None
    # In `[9,0,3,4,2] 2`, the cells at both ends hold more than a symbol.
    spilt = [at for at in (guess[0] - 1, counts[0] + 1) if at in filled and at not in guess]
    if any(_mostly([bool(_SPILT.search(cell[:80])) for cell in values[at]]) for at in spilt):
        return None
    return Columns(guess, True, counts[0], [at for at in filled[:1] if at not in guess + counts])


def _repeats(heading: str, column: list[str]) -> bool:
    """Whether a supposed heading is only the word `score` of lines like `ABCD, score: 2`."""
    return role(heading) == "count" and _mostly([role(cell) == "count" for cell in column])


def _guess_columns(
    header: list[str], roles: list[str], values: list[list[str]]
) -> tuple[list[int], bool]:
    """Numbered questions come first, then a column headed as the guess, then any that fit."""
    questions = _questions(header)
    if _mostly([_holds_symbols(values[at]) for at in questions]):
        return _with_unnumbered(questions, header, roles, values), True
    if whole := _whole_guesses([at for at, kind in enumerate(roles) if kind == "guess"], values):
        return whole, False
    if "count" not in roles:
        return [], False
    free = [at for at, kind in enumerate(roles) if kind in ("", "guess") and (at or header[at])]
    single = [at for at in free if any(values[at]) and _holds_symbols(values[at])]
    if len(single) > 1 or (single and roles[single[0]] == "guess"):
        return _run_of_answers(single, set(free), header, values), True
    return _whole_guesses(free, values), False


def _run_of_answers(
    single: list[int], free: set[int], header: list[str], values: list[list[str]]
) -> list[int]:
    """The columns from the first answer to the last, whatever words their questions use."""
    first, last = single[0], single[-1]
    has_letters = not _holds_counts(values[first])
    inside = [
        at
        for at in range(first, last + 1)
        if at in free
        or (has_letters and _holds_symbols(values[at]) and not _holds_counts(values[at]))
    ]
    # A question that nobody answered is still a position.
    unanswered = [
        at for at in (first - 1, last + 1) if at in free and header[at] and not any(values[at])
    ]
    return sorted(inside + unanswered)


def _with_unnumbered(
    questions: list[int], header: list[str], roles: list[str], values: list[list[str]]
) -> list[int]:
    """Adds the answers headed otherwise, like `Q2b`, that stand between the numbered ones."""
    numbered = set(questions)
    answers = {symbol_in(cell).lower() for at in questions[:200] for cell in values[at]} - {"."}
    first, last = min(questions), max(questions)
    for at in range(max(first - 1, 0), min(last + 2, len(header))):
        cells = [symbol_in(cell).lower() for cell in values[at] if cell]
        if at in numbered or not _mostly([_is_like(cell, answers) for cell in cells]):
            continue
        if first < at < last and roles[at] != "count":
            numbered.add(at)
        elif (
            not roles[at]
            and not is_running(cells)
            and ("count" in roles or not cells[0].isdecimal())
        ):
            raise InputError(
                f"the column '{harmless(header[at])}' may hold answers; "
                "number it like the questions, or head it 'note'"
            )
    return questions if len(numbered) == len(questions) else sorted(numbered)


def _is_like(cell: str, answers: set[str]) -> bool:
    return len(cell) == 1 and family(cell) in {"blanks", *map(family, answers)}


def _questions(header: list[str]) -> list[int]:
    """The columns headed like Q1, Q2, ..., in the order of their numbers."""
    series: dict[str, dict[int, int]] = {}
    for at, heading in enumerate(header):
        found = _QUESTION.fullmatch(heading)
        if found and (heading.endswith("?") or role(heading) != "count" or len(heading) > 25):
            series.setdefault(found[1].lower(), {})[at] = int(found[2])
    numbers = max(series.values(), key=len, default={})
    order = sorted(numbers.values())
    is_bare = bool(numbers) and header[min(numbers)][0].isdecimal()
    if len(order) < 2 or (
        is_bare and (order[0] > 1 or order[-1] > 2 * len(order) or len(set(order)) < len(order))
    ):
        return []
    if len(set(order)) < len(order):
        return list(numbers)
    return sorted(numbers, key=numbers.__getitem__)


def _whole_guesses(among: list[int], values: list[list[str]]) -> list[int]:
    """The one column, if there is any, whose cells are most like guesses."""
    scores = {}
    for at in among:
        cells = [cell for cell in values[at] if cell]
        if not _holds_symbols(cells):
            is_even = Counter(map(len, cells)).most_common(1)[0][1] > len(cells) * 0.6
            is_plain = family(cells[0]) != "mixed" and not is_capitalised(cells[0])
            scores[at] = (not is_running(cells), is_even, is_plain)
    top = max(scores.values(), default=None)
    best = [at for at in scores if scores[at] == top]
    if len(best) > 1:
        one, other = (harmless(next(filter(None, values[at])), 30) for at in best[:2])
        raise InputError(f"the guess may be '{one}' or '{other}'; head just one column 'guess'")
    return best


def _one_count(
    counts: list[int], header: list[str], values: list[list[str]], length: int, place: str
) -> int:
    """Of several, a percentage is too large, and the number of questions never varies."""
    for is_plausible in (
        lambda at: _fits(values[at], length),
        lambda at: not re.search(r"(?i)\b(?:q|question|item) ?\d", header[at]),
        lambda at: set(values[at]) - {""} != {str(length)},
        lambda at: known.MATCHES.intersection(words_in(header[at])),
    ):
        counts = list(filter(is_plausible, counts)) or counts
    for other in counts[1:]:
        if values[other] != values[counts[0]]:
            raise InputError(
                f"{place}: the count may be '{harmless(header[counts[0]])}' or "
                f"'{harmless(header[other])}'; head the right column 'matches'"
            )
    return counts[0]


def _by_column(rows: list[list[str]], width: int) -> list[list[str]]:
    padded = [[cell.strip() for cell in row[:width]] + [""] * (width - len(row)) for row in rows]
    return [list(column) for column in zip(*padded, strict=True)]


def _mostly(facts: list[bool]) -> bool:
    return sum(facts) * 2 > len(facts)


def _holds_symbols(column: list[str]) -> bool:
    return not any(column) or _mostly([len(symbol_in(cell)) == 1 for cell in column if cell])


def _holds_counts(column: list[str]) -> bool:
    return _mostly([cell[0].isdecimal() and bool(numbers_in(cell[:40])) for cell in column if cell])


def _fits(column: list[str], length: int) -> bool:
    return _mostly([value_of(n) <= length for cell in column for n in numbers_in(cell[:40])[:1]])
