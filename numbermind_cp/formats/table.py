"""From the rows of a table to clues, once each column has its role."""

import re
from collections import Counter
from collections.abc import Sequence
from copy import copy
from functools import lru_cache
from operator import itemgetter
from typing import Any

from ..puzzle import Clue
from ..puzzle.scores import Counts, OutOf, Percent, Score, parse_score
from ..puzzle.wording import harmless, plural
from ..runtime.errors import InputError
from . import headings
from .cells import BadCell, answer_guesses, whole_guesses
from .columns import NO_ANSWER, Column, numbered, numbers_in
from .draft import Draft, NoClues, Rules, counts_up, has_digit, quoted, some
from .grid import UNCLOSED, Grid, Row, is_score
from .guesses import shape_of, without_filler
from .headings import kind_of
from .roles import roles_of
from .score_words import Scored, accept, read_score
from .sections import ERROR_CELLS, UNCALCULATED
from .titles import check_title, may_be_title
from .vocabulary import ABOUT_ANSWERS, KEY, POINTS, QUALIFIERS, SUMMARY, VERSION

# A workbook puts this in the cells that a merged one covers.
MERGED = "\ufdd1"
_DAMAGE = {cell: f"the error {cell}" for cell in ERROR_CELLS} | {
    MERGED: "merged cells; give each cell its own value",
    UNCALCULATED: "a formula that was never calculated; open the workbook and save it",
}
_ABOUT_ROWS = QUALIFIERS | {"class", "group", "per", "question", "item", "score", "answers"}


def read_table(grid: Grid, rules: Rules) -> list[Draft]:
    """A puzzle, or one for each value under `split_by`."""
    return _Table(grid, rules).drafts()


@lru_cache(maxsize=1024)
def _label_kind(label: str) -> str | None:
    """What a row is, if its label says that it is no ordinary clue."""
    words = re.findall(r"[^\W\d_]+|%|\d", label.casefold()) if len(label) < 40 else []
    core = set(words) - _ABOUT_ROWS
    if " ".join(words) in KEY:
        return "key"
    if words in (["max"], ["maximum"], ["min"]):
        return str(words[0][:3])
    if (
        words == ["out", "of"]
        or core == {"max"}
        or (core & POINTS and core <= POINTS | {"max", "maximum"})
    ):
        return "points"
    return "summary" if core and core <= SUMMARY | {"min", "standard"} else None


def _is_about_answers(label: str) -> bool:
    return not ABOUT_ANSWERS.isdisjoint(label.casefold().split())


def _first(cells: list[str]) -> str:
    return next(filter(str.strip, cells), "")


class _Table:
    def __init__(self, grid: Grid, rules: Rules) -> None:
        self._rules, self._draft = rules, Draft(rules)
        self._blanks = set(NO_ANSWER.difference(rules.alphabet or ()).union(rules.blanks))
        self._header = [" ".join(cell.replace(MERGED, "").split()) for cell in grid.header]
        self._rows = [self._fitted(row) for row in grid.rows if _first(row[1])]
        self._names_at = [at for at, c in enumerate(self._header) if kind_of(c) == headings.NAME]
        self._drop_repeated_headers()
        if not self._rows:
            raise NoClues("the table has no rows below its header")
        if any("+" in cells for _, cells in self._rows):
            self._blanks -= {"-"}.difference(rules.blanks)
        self._labels = Counter(self._label(cells) for _, cells in self._rows)
        self._few_about_answers = sum(map(_is_about_answers, self._labels)) * 2 < len(self._labels)
        # The columns are judged by the rows that can be clues.
        rare = {label for label, times in self._labels.items() if times < 3 and _label_kind(label)}
        usual = [
            row for _, row in self._rows if self._label(row) not in rare and has_digit("".join(row))
        ]
        usual = usual or [cells for _, cells in self._rows]
        by_column = zip(self._header, zip(*usual, strict=True), strict=True)
        columns = [Column(at, *column, self._blanks) for at, column in enumerate(by_column)]
        self._roles = roles = roles_of(columns, rules)
        self._answers_in = itemgetter(*[column.index for column in roles.questions], 0)
        self._values = set().union(*(column.values for column in roles.questions))
        self._scores: dict[tuple[str, ...], Score] = {}
        self._points: dict[str, list[str]] = {}
        worth = [headings.points_in(column.heading) for column in roles.questions]
        if any(worth) and not roles.whole_guesses and "points" not in rules.keywords:
            if not all(worth):
                raise InputError("only some headings give their question's points; pass --points")
            self._points[""] = list(map(str, worth))
            self._draft.notes.append("The points are those in the headings.")
        for row in grid.above:
            self._take_above(row)
        guesses = roles.questions[0]
        if roles.whole_guesses and not guesses.kind and self._are_answers([guesses.heading]):
            if guesses.mostly(lambda cell: shape_of(cell) == shape_of(guesses.heading)):
                raise InputError(f"the header's {guesses} may be a guess that has no count")

    def drafts(self) -> list[Draft]:
        roles = self._roles
        found = [(row, score) for row in self._rows if (score := self._score_of(row)) is not None]
        answers = [self._answers(cells) for (_, cells), _ in found]
        try:
            if roles.whole_guesses:
                guesses = whole_guesses([cells[0] for cells in answers], self._rules)
            else:
                guesses = answer_guesses(answers, self._blanks, self._rules)
        except BadCell as bad:
            raise InputError(f"{self._where(found[bad.args[0]][0])} {bad.args[1]}") from None
        versions: dict[str, list[Clue]] = {}
        for (row, score), guess in zip(found, guesses, strict=True):
            if not (version := _joined(row, roles.versions)) and roles.versions:
                raise InputError(f"{self._where(row)} has nothing under {roles.versions[0]}")
            score = self._full_marks(guess, row) if score == "key" else score
            clue = Clue(guess, score, _joined(row, roles.names) or None, row[0])
            versions.setdefault(version, []).append(clue)
        self._describe()
        return [self._version(name, versions[name]) for name in sorted(versions)]

    def _version(self, name: str, clues: list[Clue]) -> Draft:
        draft = copy(self._draft)
        draft.in_cells = self._roles.whole_guesses
        draft.clues = without_filler(clues, self._rules) if draft.in_cells else clues
        points = self._points.get(name) or self._points.get("")
        draft.keywords = ({"points": points} if points else {}) | draft.keywords
        draft.notes = [f"The rows with {quoted(name)} under {c}." for c in self._roles.versions[:1]]
        draft.notes += self._draft.notes
        return draft

    def _fitted(self, row: Row) -> Row:
        (line, cells), width = row, len(self._header)
        if cells == [UNCLOSED]:
            raise InputError(f"line {line} opens a quote that does not close")
        if _first(cells[width:]):
            raise InputError(f"line {line} has more cells than the header")
        return row if len(cells) == width else (line, (cells + [""] * width)[:width])

    def _drop_repeated_headers(self) -> None:
        """After a page break, the rows go on without a gap or a title, and with other names."""
        rows, header = self._rows, self._header
        starts = [at for at, row in enumerate(rows) if row[1][0].strip() == header[0]]
        if not (again := {at for at in starts if list(map(str.strip, rows[at][1])) == header}):
            return
        self._rows = [row for at, row in enumerate(rows) if at not in again]
        names = {self._label(cells) for _, cells in self._rows if self._names_at}
        for at in sorted(again):
            line, (above, cells) = rows[at][0] or 0, rows[at - 1]
            follows = above == line - 1 and any(map(is_score, cells))
            if not follows or _label_kind(self._label(cells)) or len(names) < len(self._rows):
                raise InputError(
                    f"line {line} starts a second table; delete it, or put 'Puzzle 2' above it"
                )
            self._leave_out(rows[at])

    def _take_above(self, row: Row) -> None:
        width = len(self._header)
        line, cells = row[0], (row[1] + [""] * width)[:width]
        scored = is_score(cells[self._roles.scores[0].index])
        if self._kind(cells) in ("points", "key") and sum(map(bool, cells)) > 2:
            self._rows.insert(0, (line, cells))
        elif scored and self._are_answers(self._answers(cells)):
            raise InputError(f"line {line} looks like a clue, but stands above the header")
        else:
            check_title(" ".join(filter(None, cells)), line, self._rules.keywords, in_table=True)
            self._leave_out(row)

    def _answers(self, cells: list[str]) -> tuple[str, ...]:
        # With one index more, itemgetter gives a tuple even for one column.
        answers: tuple[str, ...] = self._answers_in(cells)[:-1]
        return answers

    def _given(self, answers: Sequence[str]) -> list[str]:
        return [cell for cell in map(str.strip, answers) if cell not in self._blanks]

    def _are_answers(self, answers: Sequence[str]) -> bool:
        given = [cell.casefold() for cell in self._given(answers)]
        if self._roles.whole_guesses:
            return bool(given) and len(given[0]) in set(map(len, self._values))
        return sum(cell in self._values for cell in given) * 2 > len(given)

    def _look_answered(self, answers: Sequence[str]) -> bool:
        """Even where no other row has these answers: a summary's cells are figures or empty."""
        given = [cell for cell in self._given(answers) if cell not in _DAMAGE]
        if self._are_answers(answers) or sum(map(is_score, given)) * 2 < len(given):
            return True
        return bool(numbers_in(self._values)) and all(map(str.isdecimal, answers))

    def _label(self, cells: list[str]) -> str:
        return " ".join([cells[at] for at in self._names_at]).strip() or _first(cells)

    def _kind(self, cells: list[str]) -> str | None:
        if not (kind := _label_kind(label := self._label(cells))):
            return None
        first, answers = self._roles.questions[0], self._answers(cells)
        if label == answers[0] == _first(cells):
            # With no column of names, the label stands where a guess or an answer would.
            if self._roles.whole_guesses:
                return None if first.mostly(lambda c: shape_of(c) == shape_of(label)) else kind
            return kind if kind == "summary" and first.is_short else None
        if kind == "max" and all(map(is_score, answers)) and not any(map(is_score, self._values)):
            return "points"
        if kind in ("max", "min") and self._look_answered(answers):
            # These are names too, unless every answer could be its question's extreme.
            sign = 1 if kind == "max" else -1
            pairs = zip(answers, self._roles.questions, strict=True)
            seen = [(a, v) for a, column in pairs for v in numbers_in(column.values)]
            numeric = seen and len(numbers_in(answers)) == len(answers) > 1
            return kind if numeric and all(sign * (float(a) - v) >= 0 for a, v in seen) else None
        is_grade = self._labels[label] > 2 and not self._roles.versions
        return None if is_grade and self._are_answers(answers) else kind

    def _is_doubtful(self, cells: list[str], kind: str | None, score: str) -> bool:
        """Whether the label is like `Mean` or `Modal answer`, but the cells are like a clue's."""
        label, answers = self._label(cells), self._answers(cells)
        speaks = self._few_about_answers and label != answers[0] and _is_about_answers(label)
        if kind == "key" or not (kind or speaks):
            return False
        numbers, others = numbers_in([score]), numbers_in(self._roles.scores[0].sample)
        # Over numbers, only a short word could be a name. Points add up to their total.
        if figures := numbers_in(answers):
            if (kind == "summary" and label[4:]) or (kind, [sum(figures)]) == ("points", numbers):
                return False
        most = max([len(answers[0] if self._roles.whole_guesses else answers), *others])
        whole = all(map(float.is_integer, others))
        fits = all(n <= most and (n.is_integer() or not whole) for n in numbers)
        may_be_clue = fits or kind in ("max", "min")
        return may_be_clue and is_score(score) and self._look_answered(answers)

    def _score_of(self, row: Row) -> Any:
        """The row's score; "key" for the key; None for a row that is no clue."""
        cells = row[1]
        kind, answers = self._kind(cells), self._answers(cells)
        stated = tuple([cells[column.index].strip() for column in self._roles.scores])
        answered = not self._blanks.issuperset(map(str.strip, answers))
        if answered and self._is_doubtful(cells, kind, stated[0]):
            raise InputError(
                f"{self._where(row)} may be a clue or sum up the others; rename or delete it"
            )
        if kind == "points" and answered and not self._roles.whole_guesses:
            return self._take_points(row, answers)
        if kind not in (None, "key"):
            return self._leave_out(row)
        if MERGED in answers and not has_digit("".join(stated)) and len({*answers}) == 2:
            # One remark, like `absent`, stands in place of all the answers.
            return self._leave_out(row)
        if damaged := _DAMAGE.keys() & (*stated, *answers, "" if answered else _first(cells)):
            raise InputError(f"{self._where(row)} has {_DAMAGE[min(damaged)]}")
        if any(map(has_digit, stated)):
            score = self._scores.get(stated)
            if score is None:
                score = self._scores[stated] = self._score(stated, row)
            is_zero = (score[0] if isinstance(score, Percent | OutOf) else score) == 0
            if not answered and not is_zero:
                raise InputError(f"{self._where(row)} has a score, but no guess; put # before it")
            return score if answered or not self._roles.whole_guesses else self._leave_out(row)
        if kind == "key" and answered:
            return "key"
        first = _first(cells)
        if VERSION.intersection(first.casefold().split()[:1]):
            raise InputError(f"line {row[0]} may start a version; give the versions a column")
        unsplit = len(re.findall(r"\w+", first)) > 2 and first[-1].isdecimal()
        if self._are_answers(answers) or (unsplit and not may_be_title(first)):
            raise InputError(f"{self._where(row)} has no count; put # before it to leave it out")
        return self._leave_out(row)

    def _take_points(self, row: Row, answers: Sequence[str]) -> None:
        if (version := _joined(row, self._roles.versions)) in self._points:
            raise InputError(f"{self._where(row)} gives the points a second time")
        if not all(re.fullmatch(r"\s*[\d.,/]+\s*", cell) for cell in answers):
            raise InputError(f"{self._where(row)} needs a number of points for every question")
        self._points[version] = [cell.strip() for cell in answers]
        if "points" in self._rules.keywords:
            self._leave_out(row)
        elif not self._roles.versions:
            self._draft.notes.append(f"The points are those of line {row[0]}.")

    def _score(self, stated: tuple[str, ...], row: Row) -> Score:
        columns, scores = self._roles.scores, []
        for cell in stated:
            if (scored := read_score(cell, None if stated[1:] else self._rules.feedback)) is None:
                raise InputError(f"{self._where(row)} has no count, only {quoted(cell)}")
            scores.append(accept(scored, self._draft, self._where(row)))
        match scores:
            case [int(exact), int(other)]:
                named = read_score(f"1 {columns[0].heading} 1 {columns[1].heading}", "mastermind")
                mastermind = bool(named and named.mastermind)
                return accept(
                    Scored(Counts(exact, other), "", mastermind), self._draft, "the header"
                )
            case [_, _]:
                raise InputError(f"{self._where(row)} needs two whole numbers as its counts")
            case [score] if not isinstance(score, tuple):
                return self._as_headed(stated[0], row) or score
        return scores[0]

    def _as_headed(self, number: str, row: Row) -> Score | None:
        """A bare number, with what its heading adds: `%`, or the total that it is out of."""
        column = self._roles.scores[0]
        if column.kind != headings.PERCENT:
            total = headings.total_in(column.heading)
            return parse_score(f"{number}/{total}") if total else None
        if re.match(r"0[.,]\d*[1-9]", number) and column.mostly(lambda cell: cell[0] == "0"):
            raise InputError(f"{self._where(row)} has the share {number}; write it with %")
        return parse_score(number + "%")

    def _full_marks(self, guess: Any, row: Row) -> Score:
        answered = sum(symbol not in self._blanks for symbol in guess)
        marked = self._rules.marked or self._points
        if self._draft.keywords.get("feedback", "exact") != "exact" or (
            marked and answered < len(guess)
        ):
            raise InputError(f"{self._where(row)} needs its score, or a # before it")
        return Percent(100, 6) if marked else answered

    def _describe(self) -> None:
        roles, draft = self._roles, self._draft
        labels = [harmless(column.heading, len(column.heading)) for column in roles.questions]
        if not roles.whole_guesses and all(labels) and not counts_up(labels):
            times = Counter(labels)
            unique = [name + f" ({at})" * (times[name] > 1) for at, name in enumerate(labels, 1)]
            draft.keywords.setdefault("positions", unique)
        note = f"The score is {' and '.join(map(str, roles.scores))}."
        if roles.left_out:
            note += f" {plural(len(roles.left_out), 'column')} left out: {some(roles.left_out)}."
        draft.notes.insert(0, note)
        draft.columns = numbered(roles.questions), numbered(roles.scores)
        role = dict.fromkeys(roles.left_out, "left out") | dict.fromkeys(roles.names, "name")
        role |= dict.fromkeys(roles.versions, "version")
        role |= dict(zip(roles.scores, ("score", "second count"), strict=False))
        for number, column in enumerate(roles.questions, 1):
            role[column] = "guess" if roles.whole_guesses else f"position {number}"
        for column in sorted(role, key=lambda column: column.index):
            heading = f" ({harmless(column.heading)})" if column.heading else ""
            draft.roles.append(f"column {column.index + 1}{heading}: {role[column]}")

    def _number(self, row: Row) -> int:
        return row[0] or next(at for at, other in enumerate(self._rows, 1) if other is row)

    def _where(self, row: Row) -> str:
        place = f"{'line' if row[0] else 'clue'} {self._number(row)}"
        name = _joined(row, self._roles.names)
        return f"{place} ({harmless(name)})" if name else place

    def _leave_out(self, row: Row) -> None:
        text = ", ".join(filter(None, map(str.strip, row[1])))
        self._draft.left_out += [(self._number(row), text)] if text else []


def _joined(row: Row, columns: list[Column]) -> str:
    return " ".join(" ".join([row[1][column.index] for column in columns]).split())
