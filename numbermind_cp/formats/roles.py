"""Give every column of a table a role, or refuse with the option that would."""

import re
from collections import Counter
from typing import NamedTuple

from ..runtime.errors import InputError
from . import headings as kinds
from .columns import NO_ANSWER, Column, chosen_by, is_version, numbers_in, without
from .draft import NoClues, Rules, counts_up
from .grid import is_score
from .headings import annotates, kind_of, series_of, total_in
from .questions import questions_in
from .vocabulary import ADJUSTMENTS

_KIND_FOR_FEEDBACK = {"distance": kinds.WRONG, "present": kinds.SECOND}


class Roles(NamedTuple):
    """`questions` is one column if it holds whole guesses."""

    questions: list[Column]
    whole_guesses: bool
    scores: list[Column]
    names: list[Column]
    versions: list[Column]
    left_out: list[Column]


def roles_of(columns: list[Column], rules: Rules) -> Roles:
    times = Counter(column.heading for column in columns)
    for column in columns:
        column.shares_heading = times[column.heading] > 1
    questions, scores, names, versions = (
        chosen_by(columns, rules.keywords.get(key), key)
        for key in ("questions", "score", "name", "split_by")
    )
    taken = [*questions, *scores, *names, *versions]
    if len({*questions, *scores}) < len(questions) + len(scores):
        raise InputError("--questions and --score name the same column")
    by_label = {column.heading.casefold(): column for column in columns}
    labels = [name.casefold() for name in rules.positions]
    if not questions and by_label.keys() >= set(labels):
        taken += (questions := [by_label[name] for name in labels])
    free = without([column for column in columns if column.heading or column.sample], taken)
    texts = set(times)
    for column in free:
        if annotates(column.heading, texts):
            column.kind = kinds.STAMP
    scores = scores or _scores(free, rules)
    free = without(free, scores)
    if questions:
        whole = len(questions) == 1 and rules.length != 1
    else:
        questions, whole = questions_in(free, columns, scores)
        free = without(free, questions)
    for column in free:
        if is_version(column) and len({cell.strip() for cell in column.cells} - NO_ANSWER) > 1:
            raise InputError(
                f"{column.named} may tell versions with different keys apart; pass "
                f"--split-by {column.option}, or --name {column.option} if all share one key"
            )
    _check_scores(scores, free, questions, whole, rules)
    names = names or _names(free)
    return Roles(questions, whole, scores, names, versions, without(free, names))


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


def _figures(column: Column) -> tuple[str, ...]:
    return tuple([re.sub(r"\.0+$", "", cell.strip()) for cell in column.cells])


def _is_ceiling(column: Column, others: list[Column]) -> bool:
    top = max(numbers_in(column.sample), default=-1)
    return len(column.values) == 1 and all(
        max(numbers_in(other.sample), default=0) <= top for other in others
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
    if bare_grade and _may_be_school_year(score, free, [] if whole else questions):
        raise InputError(f"{score} may be a score or a school year; name the score with --score")
    for column in free:
        adjusts = any(word in column.heading.casefold() for word in ADJUSTMENTS)
        if adjusts and any(numbers_in(column.sample)):
            raise InputError(
                f"{column.named} may be a part of {score}; take it out of the scores, "
                f"or pass --score {score.option} if it is not"
            )
        if column.kind or series_of(column.heading) or not column.mostly(is_score):
            continue
        if counts_up(column.sample) or max(numbers_in(column.sample), default=0) > length:
            continue
        constant = len(score.values) == 1 < len(score.sample) and not total_in(score.heading)
        if whole or constant or bare_grade or column.index == score.index + 1:
            raise InputError(
                f"{column.named} may be a count too; pass --score {score.option} to leave it "
                f"out, --score {column.option} to use it, or --score "
                f"{score.option},{column.option} with --feedback mastermind"
            )


def _may_be_school_year(grade: Column, free: list[Column], questions: list[Column]) -> bool:
    """Whether it never changes, or another column could be the real count."""
    rivals = [column for column in free if column.kind == kinds.WRONG]
    rivals += [column for column in questions if not series_of(column.heading)]
    return len(grade.values) == 1 or any(column.mostly(is_score) for column in rivals)


def _names(free: list[Column]) -> list[Column]:
    """The columns headed as names, or else the first whose cells tell the rows apart."""
    return [column for column in free if column.kind == kinds.NAME and column.sample] or [
        column
        for column in free
        if column.kind in (kinds.UNKNOWN, kinds.DETAIL) or column.mostly(lambda cell: "@" in cell)
        if column.tells_apart or not column.heading
        if not column.mostly(lambda cell: cell.isdecimal() and len(cell) < 3)
    ][:1]
