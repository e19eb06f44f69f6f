"""Give every column of a table a role, or refuse with the option that would."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from fnmatch import fnmatchcase
from functools import cached_property
from typing import Any, NamedTuple

from ..puzzle.alphabet import BLANKS
from ..puzzle.values import listed
from ..runtime.errors import InputError
from . import headings as kinds
from .draft import NoClues, Rules, counts_up, quoted, some
from .grid import is_score
from .headings import annotates, kind_of, series_of, total_in
from .vocabulary import ADJUSTMENTS, GUESS, QUESTION

NO_ANSWER = frozenset(["", *BLANKS, "NA", "N/A", "n/a", "NaN", "nan", "<NA>"])
# These also head other things than guesses.
_KIND_FOR_FEEDBACK = {"distance": kinds.WRONG, "present": kinds.SECOND}
_SERIALS = {"code", "id", "no", "no.", "number", "type", "#"}
_WEAK_GUESS = ("code", "entry", "sheet", "attempt", "try", "word")


class Column:
    """`cells` are those of the rows that may be clues."""

    def __init__(self, index: int, heading: str, cells: Sequence[str], blanks: set[str]) -> None:
        self.index, self.heading, self.cells = index, heading, cells
        self.kind = kind_of(heading)
        self._blanks = blanks

    def __str__(self) -> str:
        return quoted(self.heading) if self.heading else f"column {self.index + 1}"

    @property
    def named(self) -> str:
        return f"the column {self}" if self.heading else str(self)

    @property
    def option(self) -> str:
        """How an option names this column."""
        return (
            str(self) if re.fullmatch(r"\w[\w .%/()]{0,38}", self.heading) else str(self.index + 1)
        )

    @cached_property
    def sample(self) -> list[str]:
        """Some of the cells that are not blank."""
        cells = map(str.strip, self.cells[:: 1 + len(self.cells) // 200])
        return [cell for cell in cells if cell not in self._blanks]

    @cached_property
    def values(self) -> set[str]:
        return set(map(str.casefold, self.sample))

    def mostly(self, test: Any) -> bool:
        return sum(map(bool, map(test, self.sample))) * 2 > len(self.sample)

    @property
    def is_short(self) -> bool:
        return self.mostly(lambda cell: len(cell) == 1)

    @property
    def tells_apart(self) -> bool:
        return len(self.values) * 4 > len(self.sample) * 3

    @property
    def is_codes(self) -> bool:
        """Whether most cells have one length, as guesses do."""
        sizes = Counter(map(len, self.sample)).most_common(1)
        return bool(sizes) and sizes[0][0] > 2 and sizes[0][1] * 4 > len(self.sample) * 3


class Roles(NamedTuple):
    """`questions` is one column if it holds whole guesses."""

    questions: list[Column]
    whole_guesses: bool
    scores: list[Column]
    names: list[Column]
    versions: list[Column]
    left_out: list[Column]


def roles_of(columns: list[Column], rules: Rules) -> Roles:
    questions, scores, names, versions = (
        _chosen(columns, rules.keywords.get(key), key)
        for key in ("questions", "score", "name", "split_by")
    )
    taken = [*questions, *scores, *names, *versions]
    if len({*questions, *scores}) < len(questions) + len(scores):
        raise InputError("--questions and --score name the same column")
    by_label = {column.heading.casefold(): column for column in columns}
    labels = [name.casefold() for name in rules.positions]
    if not questions and by_label.keys() >= set(labels):
        taken += (questions := [by_label[name] for name in labels])
    free = _without([column for column in columns if column.heading or column.sample], taken)
    texts = {column.heading for column in columns}
    for column in free:
        if annotates(column.heading, texts):
            column.kind = kinds.STAMP
    scores = scores or _scores(free, rules)
    free = _without(free, scores)
    if questions:
        whole = len(questions) == 1 and rules.length != 1
    else:
        questions, whole = _questions(free, columns, scores)
        free = _without(free, questions)
    for column in free:
        if _is_version(column) and len({cell.strip() for cell in column.cells} - NO_ANSWER) > 1:
            raise InputError(
                f"{column.named} may tell versions with different keys apart; pass "
                f"--split-by {column.option}, or --name {column.option} if all share one key"
            )
    _check_scores(scores, free, questions, whole, rules)
    names = names or _names(free)
    return Roles(questions, whole, scores, names, versions, _without(free, names))


def _is_version(column: Column) -> bool:
    """`Form` says so by itself, and `Test` or `Group` over a few short values."""
    first, *rest = column.heading.casefold().split() or [""]
    if first in ("group", "gruppe") and not rest:
        return column.is_short and len(column.values) < 5
    if first in ("puzzle", "game") and set(rest) <= _SERIALS:
        return not column.tells_apart
    vague = first in ("test", "exam", "quiz", "key", "set") and set(rest) <= _SERIALS
    return column.kind == kinds.VERSION or (vague and len(column.values) < 7)


def _without(columns: list[Column], taken: list[Column]) -> list[Column]:
    gone = set(taken)
    return [column for column in columns if column not in gone]


def _chosen(columns: list[Column], stated: Any, keyword: str) -> list[Column]:
    """The columns that an option names, as one item or as a list of them."""
    if stated is None:
        return []
    option = "--" + keyword.replace("_", "-")
    if isinstance(stated, int | str):
        stated = [stated] if _named(columns, str(stated)) or "," not in str(stated) else stated
    chosen = []
    for item in map(str, listed(stated, option)):
        if not (found := _named(columns, item)):
            shown = some([column for column in columns if column.heading] or columns, 12)
            raise NoClues(f"{option} names {quoted(item)}, which is not among {shown}")
        chosen += found
    return list(dict.fromkeys(chosen))


def _named(columns: list[Column], text: str) -> list[Column]:
    """By heading, number, glob, or a range of numbers or of headings."""
    folded = text.casefold()
    found = (
        [column for column in columns if column.heading == text]
        or [column for column in columns if column.heading.casefold() == folded]
        or [column for column in columns if str(column.index + 1) == text]
        or [column for column in columns if fnmatchcase(column.heading.casefold(), folded)]
    )
    if found or text.count("-") != 1:
        return found
    ends = [end.strip() for end in text.split("-")]
    if all(end.isdecimal() and len(end) < 7 and 0 < int(end) <= len(columns) for end in ends):
        return columns[int(ends[0]) - 1 : int(ends[1])]
    first, last = (_named(columns, end) for end in ends) if all(ends) else ([], [])
    return columns[first[0].index : last[0].index + 1] if first and last else []


def _scores(free: list[Column], rules: Rules) -> list[Column]:
    def of(kind: str | None) -> list[Column]:
        return [column for column in free if column.kind == kind and column.mostly(is_score)]

    # A count says more than the percentage beside it.
    counts = [column for column in of(kinds.SCORE) if not column.mostly(lambda c: "%" in c)]
    counts += [column for column in of(kinds.GRADE) if total_in(column.heading)]
    found = counts or of(kinds.SCORE) + of(kinds.PERCENT) or of(kinds.GRADE)
    found = of(_KIND_FOR_FEEDBACK.get(rules.feedback or "")) or found
    # Where none has numbers, the refusal then names the first cell that lacks one.
    found = found or [column for column in free if column.kind == kinds.SCORE and column.sample][:1]
    # One that never changes, and that no other exceeds, is what could be earned.
    found = [column for column in found if not _is_ceiling(column, found)] or found
    found = list({_figures(column): column for column in reversed(found)}.values())
    if len(found) > 1:
        options = " or ".join(f"--score {column.option}" for column in found[::-1][:4])
        raise InputError(f"more than one column may be the score; pass {options}")
    if found:
        return found + of(kinds.SECOND)[:1] if rules.two_counts or not rules.feedback else found
    if any(kind_of(cell) == kinds.SCORE for c in free[:1] if not c.kind for cell in c.sample):
        raise InputError("the scores are in a row; transpose the table, so that a row is a clue")
    others = [
        c for c in free if c.kind not in (kinds.GUESS, kinds.SECOND) and not series_of(c.heading)
    ]
    others = [column for column in others if column.mostly(is_score)]
    advice = "pass --score with its heading or number"
    if wrong := of(kinds.WRONG):
        advice = f"if {wrong[0]} counts the wrong positions, pass --feedback distance"
    elif others:
        advice = f"if {others[-1]} counts the matches, pass --score {others[-1].option}"
    has_guesses = any(c.kind == kinds.GUESS or series_of(c.heading) for c in free)
    raise (InputError if has_guesses else NoClues)(f"no column is headed as the score; {advice}")


def _numbers(column: Column) -> list[float]:
    return [float(cell) for cell in column.sample if re.fullmatch(r"\d{1,9}(\.\d+)?", cell)]


def _figures(column: Column) -> tuple[str, ...]:
    return tuple([re.sub(r"\.0+$", "", cell.strip()) for cell in column.cells])


def _is_ceiling(column: Column, others: list[Column]) -> bool:
    top = max(_numbers(column), default=-1)
    return len(column.values) == 1 and all(
        max(_numbers(other), default=0) <= top for other in others
    )


def _check_scores(
    scores: list[Column], free: list[Column], questions: list[Column], whole: bool, rules: Rules
) -> None:
    """Refuses where a column that has no role may be the real score, or its second half."""
    if len(scores) > 2:
        raise InputError("--score takes one column, or the two of a game with two counts")
    score = scores[0]
    if score.kind == kinds.WRONG and rules.feedback is None:
        raise InputError(f"if {score} counts the wrong positions, pass --feedback distance")
    if "score" in rules.keywords or len(scores) == 2:
        return
    length = max(map(len, questions[0].sample), default=0) if whole else len(questions)
    bare_grade = score.kind == kinds.GRADE and not total_in(score.heading)
    if bare_grade and not all(
        series_of(c.heading) or not c.mostly(is_score) or whole for c in questions
    ):
        raise InputError(f"{score} may be a score or a school year; name the score with --score")
    for column in free:
        adjusts = any(word in column.heading.casefold() for word in ADJUSTMENTS)
        if adjusts and any(_numbers(column)):
            raise InputError(
                f"{column.named} may be a part of {score}; take it out of the scores, "
                f"or pass --score {score.option} if it is not"
            )
        if column.kind or series_of(column.heading) or not column.mostly(is_score):
            continue
        if counts_up(column.sample) or max(_numbers(column), default=0) > length:
            continue
        constant = len(score.values) == 1 < len(score.sample) and not total_in(score.heading)
        if whole or constant or bare_grade or column.index == score.index + 1:
            raise InputError(
                f"{column.named} may be a count too; pass --score {score.option} to leave it "
                f"out, --score {column.option} to use it, or --score "
                f"{score.option},{column.option} with --feedback mastermind"
            )


def _questions(
    free: list[Column], columns: list[Column], scores: list[Column]
) -> tuple[list[Column], bool]:
    headed = [c for c in free if c.kind == kinds.GUESS and not counts_up(c.sample) and c.sample]
    unknown = [column for column in free if not column.kind]
    if series := _series(free, bool(headed)):
        return _beside_series(series, _without(free, series)), False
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
    options = " or ".join(f"--questions {column.option}" for column in columns[:4])
    return InputError(f"more than one column may hold the guesses; pass {options}")


def _span(columns: list[Column]) -> str:
    """The option that names these columns."""
    runs: list[list[int]] = []
    for number in sorted(column.index + 1 for column in columns):
        if runs and runs[-1][1] == number - 1:
            runs[-1][1] = number
        else:
            runs.append([number, number])
    return "--questions " + ",".join(f"{a}-{b}" if a < b else str(a) for a, b in runs[:40])


def _unclear(column: Column, questions: list[Column]) -> InputError:
    others = _without(questions, [column])
    return InputError(
        f"{column.named} may be a question or not; pass {_span([*others, column])} "
        f"to count it, or {_span(others)} to leave it out"
    )


def _answers_like(column: Column, answers: set[str]) -> bool:
    return column.mostly(lambda cell: cell.casefold() in answers)


def _series(free: list[Column], has_guess: bool) -> list[Column]:
    """The columns that are headed by a stem and a number, in the order of their questions."""
    stems: dict[str, list[Column]] = defaultdict(list)
    for column in free:
        if column.kind != kinds.STAMP and (numbered := series_of(column.heading)):
            stems["q" if numbered[0] in QUESTION else numbered[0]].append(column)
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
            raise InputError(
                f"the columns from {each[0]} may be questions or not; pass {_span(series)} "
                f"to count them, or {_span(groups[0])} to leave them out"
            )
    if len(groups) != 1:
        return series
    # Numbers with gaps, like those of an item bank, are names and not an order.
    number = {column: (series_of(column.heading) or ("", 0))[1] for column in series}
    in_a_row = max(number.values()) - min(number.values()) < len(series)
    bare = all(re.fullmatch(r"\D*\d+", column.heading) for column in series)
    unique = len(set(number.values())) == len(series)
    ordered = unique and bare and (in_a_row or series[0].heading[0] in "Qq")
    return sorted(series, key=number.__getitem__) if ordered else series


def _beside_series(series: list[Column], others: list[Column]) -> list[Column]:
    """The series, unless another column may hold answers too, or instead."""
    stem = (series_of(series[0].heading) or ("", 0))[0]
    vague = stem not in {"", *QUESTION, *GUESS}
    unknown = [c for c in others if c.kind in (kinds.UNKNOWN, kinds.GUESS) and c.sample]
    unknown = [c for c in unknown if not (counts_up(c.sample) or _is_version(c))]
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
    for column in others:
        if "total" in column.heading.casefold() and column.mostly(is_score):
            continue
        if column in unknown:
            # Questions with text answers need not share any.
            asks = "?" in column.heading or not QUESTION.isdisjoint(
                column.heading.casefold().split()
            )
            asks = asks and (in_words or not column.tells_apart)
            if asks or first < column.index < last or _answers_like(column, answers):
                raise _unclear(column, series)
        elif _belies_heading(column) and _answers_like(column, answers):
            raise _unclear(column, series)
    return series


def _belies_heading(column: Column) -> bool:
    """Whether a heading like `Time` or `Points` stands over letters."""
    return kind_of(column.heading) in (kinds.STAMP, kinds.SCORE) and column.mostly(str.isalpha)


def _topics(free: list[Column], scores: list[Column]) -> tuple[list[Column], bool]:
    """Without a series or a guess's heading, the columns that have no other role."""
    found = [c for c in free if c.kind in (kinds.UNKNOWN, kinds.GUESS) and not _is_version(c)]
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
    for column in _without(free, found):
        if column.sample and _answers_like(column, answers) and not counts_up(column.sample):
            inside = found[0].index < column.index < found[-1].index
            if _belies_heading(column):
                found = sorted([*found, column], key=lambda each: each.index)
            elif inside or (not _is_version(column) and not column.mostly(is_score)):
                raise _unclear(column, found)
    for column in _without(free, found):
        # Among questions with text answers, `Year` or a second `Name` may be one more.
        before = {c.kind for c in free if c.index < found[0].index}
        again = column.kind == kinds.NAME and kinds.NAME in before
        inside = column.kind == kinds.DETAIL and column.index < found[-1].index
        if column.index > found[0].index and (again or inside):
            raise _unclear(column, found)
    short = sum(column.is_short for column in found) * 2 > len(found)
    left = [column for column in found if column.index < scores[0].index]
    for column in min(left, _without(found, left), key=len):
        raise _unclear(column, found)
    for column in found:
        if column.sample and not asks(column):
            few = len(column.sample) < 6 and short and column.is_short
            if not (few or (shares_answers(column) and (column.is_short or not short))):
                raise _unclear(column, found)
    return found, False


def _names(free: list[Column]) -> list[Column]:
    """The columns headed as names, or else the first whose cells tell the rows apart."""
    return [column for column in free if column.kind == kinds.NAME and column.sample] or [
        column
        for column in free
        if column.kind in (kinds.UNKNOWN, kinds.DETAIL) or column.mostly(lambda cell: "@" in cell)
        if column.tells_apart or not column.heading
        if not column.mostly(lambda cell: cell.isdecimal() and len(cell) < 3)
    ][:1]
