"""Find the columns of a table that hold the answers."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import groupby

from ..runtime.errors import InputError
from . import headings as kinds
from .columns import Column, is_version, numbered, without
from .draft import NoClues, counts_up
from .grid import is_score
from .headings import kind_of, series_of
from .vocabulary import GUESS, QUESTION

# These also head other things than guesses.
_WEAK_GUESS = ("code", "entry", "sheet", "attempt", "try", "word")


def questions_in(
    free: list[Column], columns: list[Column], scores: list[Column]
) -> tuple[list[Column], bool]:
    headed = [c for c in free if c.kind == kinds.GUESS and not counts_up(c.sample) and c.sample]
    unknown = [column for column in free if not column.kind]
    if series := _series(free, bool(headed)):
        return _beside_series(series, without(free, series), scores), False
    if len(headed) > 1:
        headed = [column for column in headed if not column.is_short] or headed
    if len(headed) == 1 and headed[0].is_short:
        # One heading over several columns, as merged cells leave it.
        following = columns[headed[0].index + 1 :]
        end = next((c.index for c in following if c.heading or c in scores), len(columns))
        if any(column.sample for column in columns[headed[0].index + 1 : end]):
            return [c for c in columns[headed[0].index : end] if c.heading or c.sample], False
    if not headed or (unknown and all(column.is_short for column in headed)):
        return _topics(free, scores)
    weak = headed[0].heading.casefold() in _WEAK_GUESS
    rivals = headed[1:] + [
        c for c in unknown if weak and (c.is_short or (c.is_codes and c.tells_apart))
    ]
    if rivals := [column for column in rivals if not counts_up(column.sample)]:
        raise _which_guess([headed[0], *rivals])
    return headed, True


def _which_guess(columns: list[Column]) -> InputError:
    if all(column.is_short for column in columns):
        return InputError(f"if each column like {columns[0]} is a question, pass {_span(columns)}")
    options = " or ".join(f"--questions {column.option}" for column in columns[:4])
    return InputError(f"more than one column may hold the guesses; pass {options}")


def _span(columns: list[Column]) -> str:
    return _option_for(numbered(columns))


def _option_for(numbers: Iterable[int]) -> str:
    ranks = groupby(enumerate(sorted(numbers)), lambda pair: pair[1] - pair[0])
    runs = [[number for _, number in run] for _, run in ranks][:40]
    return "--questions " + ",".join(f"{r[0]}-{r[-1]}" if r[1:] else str(r[0]) for r in runs)


def question_or_not(what: str, doubtful: set[int], questions: Iterable[int]) -> InputError:
    return InputError(
        f"{what} may be a question or not; pass {_option_for(doubtful.union(questions))} "
        f"to count it, or {_option_for(set(questions) - doubtful)} to leave it out"
    )


def _unclear(columns: list[Column], questions: list[Column]) -> InputError:
    named = columns[0].named + (f", like {len(columns) - 1} more," if columns[1:] else "")
    return question_or_not(named, set(numbered(columns)), numbered(questions))


def _answers_like(column: Column, answers: set[str]) -> bool:
    return column.mostly(lambda cell: cell.casefold() in answers)


def _series(free: list[Column], has_guess: bool) -> list[Column]:
    """The columns that are headed by a stem and a number, in the order of their questions."""
    stems: dict[str, list[Column]] = defaultdict(list)
    for column in free:
        if column.kind != kinds.STAMP and (parts := series_of(column.heading)):
            stems["q" if parts[0] in QUESTION else parts[0]].append(column)
    found = {s: each for s, each in stems.items() if kind_of(s) in (kinds.UNKNOWN, kinds.GUESS)}
    if not any(each[1:] for each in found.values()) and not has_guess:
        # `Round 1` and `Seat 1` are questions where nothing else is.
        found = {s: each for s, each in stems.items() if kind_of(s) == kinds.DETAIL and each[2:]}
    for stem in stems.keys() - found.keys():
        for column in stems[stem] if stems[stem][1:] else ():
            column.kind = kinds.STAMP
    groups = [each for each in found.values() if each[1:]]
    spans = sorted((each[0].index, each[-1].index) for each in groups)
    if any(start < end for (_, end), (start, _) in zip(spans, spans[1:], strict=False)):
        chosen = [each for stem, each in found.items() if stem in GUESS and each[1:]]
        # A series that is the same in every row is the key, or the questions' own text.
        chosen = chosen or [each for each in groups if any(len(c.values) > 1 for c in each)]
        if len(chosen) != 1:
            options = " or ".join(_span(each) for each in groups[:3])
            raise InputError(
                f"more than one series of columns may hold the answers; pass {options}"
            )
        for column in (column for each in groups if each is not chosen[0] for column in each):
            column.kind = kinds.STAMP
        groups = chosen
    series = sorted((column for each in groups for column in each), key=lambda c: c.index)
    for each in groups[1:]:
        ours, theirs = (set().union(*(c.values for c in group)) for group in (groups[0], each))
        if len(ours & theirs) * 2 < len(theirs) and len(ours & theirs) < len(ours):
            raise _unclear(each, series)
    if len(groups) != 1:
        return series
    # Numbers with gaps, like those of an item bank, are names and not an order.
    number = {column: (series_of(column.heading) or ("", 0))[1] for column in series}
    in_a_row = max(number.values()) - min(number.values()) < len(series)
    bare = all(re.fullmatch(r"\D*\d+", column.heading) for column in series)
    unique = len(set(number.values())) == len(series)
    ordered = unique and bare and (in_a_row or series[0].heading[0] in "Qq")
    return sorted(series, key=number.__getitem__) if ordered else series


def _beside_series(
    series: list[Column], others: list[Column], scores: list[Column]
) -> list[Column]:
    """The series, unless another column may hold answers too, or instead."""
    stem = (series_of(series[0].heading) or ("", 0))[0]
    vague = stem not in {"", *QUESTION, *GUESS}
    unknown = [c for c in others if c.kind in (kinds.UNKNOWN, kinds.GUESS) and c.sample]
    unknown = [c for c in unknown if not (counts_up(c.sample) or is_version(c))]
    guesses = [c for c in unknown if c.kind == kinds.GUESS and c.is_codes]
    rivals = [c for c in guesses if vague or c.heading.casefold() not in _WEAK_GUESS][:1]
    if rivals := rivals or unknown * (vague and len(unknown) > len(series)):
        raise InputError(
            f"the answers may be under {rivals[0]} or {series[0]}; "
            f"pass {_span(rivals)} or {_span(series)}"
        )
    answers = set().union(*(column.values for column in series))
    in_words = not all(column.is_short for column in series if column.sample)
    first, *_, last = sorted(column.index for column in series)
    doubtful = []
    for column in unknown:
        words = column.heading.casefold().split()
        # Questions with text answers need not share any.
        asks = "?" in column.heading or not QUESTION.isdisjoint(words)
        asks = asks and (in_words or not column.tells_apart)
        is_total = "total" in column.heading.casefold() and column.mostly(is_score)
        if not is_total and (asks or first < column.index < last or _answers_like(column, answers)):
            doubtful.append(column)
    for column in without(others, unknown):
        if _answers_like(column, answers) and _belies_heading(column, series, scores):
            doubtful.append(column)
    if doubtful:
        raise _unclear(doubtful, series)
    return series


def _belies_heading(column: Column, questions: list[Column], scores: list[Column]) -> bool:
    """Whether `Points` stands over letters, or `Year` among the questions over cells that recur."""
    kind, start = kind_of(column.heading), min(question.index for question in questions)
    if kind in (kinds.STAMP, kinds.SCORE) and column.mostly(str.isalpha):
        return True
    placed = start < column.index and not start < scores[0].index < column.index
    recur = 1 < len(column.values) < len(column.sample) > len(column.cells) / 2
    return placed and recur and kind in (kinds.DETAIL, kinds.STAMP) and not is_version(column)


def _topics(free: list[Column], scores: list[Column]) -> tuple[list[Column], bool]:
    """Without a series or a guess's heading, the columns that have no other role."""
    found = [c for c in free if c.kind in (kinds.UNKNOWN, kinds.GUESS) and not is_version(c)]
    found = [c for c in found if len(c.sample) < 3 or not counts_up(c.sample) or c is not free[0]]
    # Where people are paired with each other, the headings are answers too.
    seen = Counter(value for c in found for value in {c.heading.casefold(), *c.values})

    def shares_answers(column: Column) -> bool:
        return any(seen[value] > (column in found) for value in column.values)

    def asks(column: Column) -> bool:
        return "?" in column.heading or len(column.heading.split()) > 2

    has_names = any(column.kind == kinds.NAME for column in free)
    if found[1:] and not (shares_answers(first := found[0]) or asks(first) or first.is_short):
        like_guesses = first.is_codes and not re.search(r"\D\d+$", first.sample[0])
        if len(found) == 2 and first.heading and like_guesses:
            raise _which_guess(found)
        if not has_names and (first.tells_apart or not first.heading):
            found = found[1:]
    # Beside names, numbers under an unknown heading are more likely those of a roster.
    if len(found) == 1 and not (has_names and found[0].mostly(str.isdecimal)):
        if found[0].is_codes or found[0].mostly(lambda cell: re.search("[ ,=]", cell)):
            return found, True
    if len(found) < 2:
        raise NoClues("no column is headed as the guesses; pass --questions with their columns")
    answers = set().union(*(column.values for column in found))
    short = sum(column.is_short for column in found) * 2 > len(found)
    before = {column.kind for column in free if column.index < found[0].index}
    doubtful = []
    for column in without(free, found):
        numbers_rows = counts_up(column.sample)
        alike = _answers_like(column, answers) and not numbers_rows
        later, inside = column.index > found[0].index, column.index < found[-1].index
        # Questions with text answers need not share any, so a second `Name` may be one more.
        again = column.kind == kinds.NAME and kinds.NAME in before
        misplaced = later and (again or (inside and (alike or column.kind == kinds.DETAIL)))
        as_text = alike and not (is_version(column) or column.mostly(is_score))
        belies = (alike or (later and not short)) and _belies_heading(column, found, scores)
        # In a small class, answers may happen to count up like the rows' numbers.
        by_chance = numbers_rows and column.heading and not column.kind and column.values <= answers
        if misplaced or as_text or belies or by_chance:
            doubtful.append(column)
    if doubtful:
        raise _unclear(doubtful, found)
    left = [column for column in found if column.index < scores[0].index]
    for column in min(left, without(found, left), key=len):
        raise _unclear([column], found)
    for column in found:
        if column.sample and not asks(column):
            few = len(column.sample) < 6 and short and column.is_short
            if not (few or (shares_answers(column) and (column.is_short or not short))):
                raise _unclear([column], found)
    return found, False
