"""From the rows of a table to clues, once each column has its role."""

import re
from collections import Counter
from collections.abc import Sequence
from operator import itemgetter
from typing import Any

from ..puzzle import Clue
from ..puzzle.alphabet import blank_of
from ..puzzle.limits import check_size
from ..puzzle.scores import Counts, OutOf, Percent, Score, parse_score
from ..puzzle.values import split_list
from ..puzzle.wording import harmless, plural
from ..runtime.errors import InputError
from . import headings
from .columns import NO_ANSWER, Column, roles_of
from .draft import Draft, Rules, counts_up, quoted, some
from .grid import UNCLOSED, Grid, Row, is_score
from .guesses import AS_TEXT, SPREADSHEET_DIGITS, without_filler
from .plain import split_pairs
from .rules import refuse_misspelt_rule
from .score_words import accept, read_score
from .sections import ERROR_CELLS, UNCALCULATED
from .titles import may_be_title
from .vocabulary import KEY, POINTS, QUALIFIERS, SUMMARY

# A workbook puts this in the cells that a merged one covers.
MERGED = "\ufdd1"
_DAMAGE = {cell: f"the error {cell}" for cell in ERROR_CELLS}
_DAMAGE[MERGED] = "merged cells; give each cell its own value"
_DAMAGE[UNCALCULATED] = "a formula that was never calculated; open the workbook and save it"
_LETTERS = {"true": "T", "false": "F", "yes": "Y", "no": "N"}
_ABOUT_ROWS = QUALIFIERS | {"class", "group", "per", "question", "item", "score", "possible"}


class Listed(str):
    """A cell whose guess came already split, as JSON gives it."""

    guess: Any


def read_table(grid: Grid, rules: Rules) -> list[Draft]:
    return _Table(grid, rules).drafts()


def _row_kind(label: str) -> str | None:
    """What a row is, if its label says that it is no ordinary clue."""
    words = re.findall(r"[^\W\d_]+|%|\d", label.casefold()) if len(label) < 40 else []
    core = set(words) - _ABOUT_ROWS
    if " ".join(words) in KEY:
        return "key"
    if core & POINTS and core <= POINTS | {"max", "maximum"}:
        return "points"
    if core in ({"max"}, {"min"}):
        return core.pop()
    return "summary" if core & SUMMARY and core <= SUMMARY | {"answers", "standard"} else None


class _Table:
    def __init__(self, grid: Grid, rules: Rules) -> None:
        self._rules = rules
        self._draft = Draft(rules)
        self._blanks = set(NO_ANSWER.difference(rules.alphabet or ()).union(rules.blanks))
        header = [" ".join(cell.replace(MERGED, "").split()) for cell in grid.header]
        width = max([len(header)] + [len(cells) for _, cells in grid.rows[:1]])
        check_size(len(grid.rows) - 100, 0)
        self._rows = [self._fitted(row, header, width) for row in grid.rows]
        self._rows = [row for row in self._rows if any(row[1])]
        kinds = {cell: _row_kind(cell) for cell in {cells[0] for _, cells in self._rows}}
        usual = [cells for _, cells in self._rows if not kinds[cells[0]]]
        by_column = list(zip(*(usual or [cells for _, cells in self._rows]), strict=True))
        columns = [
            Column(at, heading, by_column[at] if by_column else (), self._blanks)
            for at, heading in enumerate(header + [""] * (width - len(header)))
        ]
        self._roles = roles = roles_of(columns, rules)
        self._answers_in = itemgetter(*[column.index for column in roles.questions], -1)
        used = {column.index for column in roles.questions + roles.scores}
        self._label_at = [at for at in range(width) if at not in used][:4]
        self._values = {v for column in roles.questions for v in column.values}
        self._short = all(len(value) == 1 for value in self._values)
        self._scores: dict[tuple[str, ...], Score] = {}
        self._points: dict[str, list[str]] = {}
        for row in grid.above:
            self._take_above(row, width)

    def drafts(self) -> list[Draft]:
        rows = [found for row in self._rows if (found := self._clue_row(row))]
        read = self._whole_guesses if self._roles.whole_guesses else self._listed_guesses
        groups: dict[str, list[Clue]] = {}
        for (row, score), guess in zip(rows, read([row for row, _ in rows]), strict=True):
            if score is None:
                score = self._full_marks(guess, row)
            clue = Clue(guess, score, self._joined(row, self._roles.names) or None, row[0])
            version = self._joined(row, self._roles.versions)
            if self._roles.versions and not version:
                raise InputError(f"{self._where(row)} has nothing under {self._roles.versions[0]}")
            groups.setdefault(version, []).append(clue)
        self._describe()
        return [self._version(name, clues) for name, clues in sorted(groups.items())]

    def _version(self, name: str, clues: list[Clue]) -> Draft:
        draft = Draft(self._rules)
        vars(draft).update(vars(self._draft), clues=clues, keywords=dict(self._draft.keywords))
        if self._roles.whole_guesses:
            draft.clues, draft.in_cells = without_filler(clues, self._rules), True
        if points := self._points.get(name) or self._points.get(""):
            draft.keywords.setdefault("points", points)
        if name:
            draft.notes = [
                f"The rows with {quoted(name)} under {self._roles.versions[0]}.",
                *draft.notes,
            ]
        return draft

    def _fitted(self, row: Row, header: list[str], width: int) -> Row:
        line, cells = row
        if cells == [UNCLOSED]:
            raise InputError(f"line {line} opens a quote that does not close")
        if len(cells) > width and any(map(str.strip, cells[width:])):
            raise InputError(f"line {line} has more cells than the header")
        if cells and cells[0].strip() == header[0] and list(map(str.strip, cells)) == header:
            raise InputError(f"line {line} starts a second table; put 'Puzzle 2' above it")
        return row if len(cells) == width else (line, (cells + [""] * width)[:width])

    def _take_above(self, row: Row, width: int) -> None:
        line, cells = row[0], (row[1] + [""] * width)[:width]
        if self._kind((line, cells)) in ("points", "key") and sum(map(bool, cells)) > 2:
            self._rows.insert(0, (line, cells))
        elif is_score(cells[self._roles.scores[0].index]) and self._are_answers(
            self._answers(cells)
        ):
            raise InputError(f"line {line} looks like a clue, but stands above the header")
        else:
            refuse_misspelt_rule(re.split("[:=]", cells[0])[0], f"line {line}")
            self._leave_out(row)

    def _answers(self, cells: list[str]) -> tuple[str, ...]:
        answers: tuple[str, ...] = self._answers_in(cells)[:-1]
        return answers

    def _are_answers(self, answers: Sequence[str]) -> bool:
        given = [cell.strip().casefold() for cell in answers if cell.strip() not in self._blanks]
        if self._roles.whole_guesses:
            return bool(given) and len(given[0]) in set(map(len, self._values))
        return sum(cell in self._values for cell in given) * 2 > len(given)

    def _kind(self, row: Row) -> str | None:
        cells = row[1]
        for at in self._label_at:
            if kind := cells[at] and _row_kind(cells[at]):
                # Only the first label counts, since a later one may be a remark like `Average`.
                return kind
            if cells[at].strip():
                return None
        # With no column of names, the label stands where an answer would.
        if self._roles.questions[0].index == 0 and (kind := _row_kind(cells[0])):
            if self._roles.whole_guesses:
                unlike = not self._roles.questions[0].mostly(
                    lambda c: c[1:].islower() and c.istitle() == cells[0].istitle()
                )
                return kind if unlike and not cells[0].isupper() else None
            return kind if self._short and kind != "points" else None
        return None

    def _clue_row(self, row: Row) -> tuple[Row, Score | None] | None:
        """The row and its score, which is None for a key. Nothing for a row that is no clue."""
        cells, kind = row[1], self._kind(row)
        answers = self._answers(cells)
        stated = tuple([cells[column.index].strip() for column in self._roles.scores])
        scored = not NO_ANSWER.issuperset(stated)
        answered = not self._blanks.issuperset(map(str.strip, answers))
        if kind in ("max", "min") and not self._is_extreme(answers, kind):
            kind = None
        if kind == "points" and answered and not self._roles.whole_guesses:
            self._points[self._joined(row, self._roles.versions)] = self._points_in(row, answers)
            self._draft.notes.append(f"The points are those of line {row[0]}.")
            return None
        if kind not in (None, "key"):
            return self._leave_out(row)
        if not _DAMAGE.keys().isdisjoint(stated + answers) or cells[0] in _DAMAGE and not scored:
            damage = next(
                _DAMAGE[cell] for cell in (*stated, *answers, cells[0]) if cell in _DAMAGE
            )
            raise InputError(f"{self._where(row)} has {damage}")
        if scored:
            score = self._score(stated, row)
            if answered or not (self._roles.whole_guesses or score != 0):
                return row, score
            if score != 0 and not (isinstance(score, Percent | OutOf) and score[0] == 0):
                raise InputError(f"{self._where(row)} has a score, but no guess")
        elif kind == "key" and answered:
            return row, None
        elif not self._is_remark(cells, answers, answered):
            raise InputError(f"{self._where(row)} has no count; put # before it to leave it out")
        return self._leave_out(row)

    def _is_extreme(self, answers: Sequence[str], kind: str) -> bool:
        """Whether `Max` or `Min` sums up the columns, and is not someone's name."""
        if self._roles.whole_guesses or not self._are_answers(answers):
            return not self._are_answers(answers)
        extreme = max if kind == "max" else min
        pairs = zip(answers, self._roles.questions, strict=True)
        return all(a.isdecimal() and a == extreme(c.values, default=a) for a, c in pairs)

    def _is_remark(self, cells: list[str], answers: Sequence[str], answered: bool) -> bool:
        """Whether a row without a score is only a name or a sentence."""
        filled = [cell.strip() for cell in cells if cell.strip()]
        if len(filled) != 1 or filled[0] != cells[0].strip():
            return not answered
        words = re.findall(r"\w+", filled[0])
        if len(words) > 2 and words[-1].isdecimal() and not may_be_title(filled[0]):
            return False
        return not answered or (len(words) > 1 and not self._are_answers(answers))

    def _points_in(self, row: Row, answers: Sequence[str]) -> list[str]:
        if self._joined(row, self._roles.versions) in self._points:
            raise InputError(f"{self._where(row)} gives the points a second time")
        if not all(re.fullmatch(r"\s*[\d.,/]+\s*", cell) for cell in answers):
            raise InputError(f"{self._where(row)} needs a number of points for every question")
        return [cell.strip() for cell in answers]

    def _score(self, stated: tuple[str, ...], row: Row) -> Score:
        if (known := self._scores.get(stated)) is not None:
            return known
        columns, feedback = self._roles.scores, self._rules.feedback
        parts = [read_score(cell, None if stated[1:] else feedback) for cell in stated]
        scores = []
        for cell, part in zip(stated, parts, strict=True):
            if part is None:
                raise InputError(f"{self._where(row)} has no count, only {quoted(cell)}")
            scores.append(accept(part, self._draft, self._where(row)))
        score = scores[0]
        if len(scores) == 2:
            if not isinstance(score, int) or not isinstance(scores[1], int):
                raise InputError(f"{self._where(row)} needs two whole numbers as its counts")
            named = read_score(f"1 {columns[0].heading} 1 {columns[1].heading}", "mastermind")
            if named and named.mastermind:
                accept(named._replace(unknown=""), self._draft, "the header")
            score = Counts(score, scores[1])
        elif not isinstance(score, tuple) and columns[0].kind == headings.PERCENT:
            if 0 < score < 1 and all(
                value[0] in "01" and value[1:2] in ".," for value in columns[0].values
            ):
                raise InputError(f"{self._where(row)} has the share {stated[0]}; write it with %")
            score = parse_score(stated[0] + "%") or score
        elif not isinstance(score, tuple) and (total := headings.total_in(columns[0].heading)):
            score = parse_score(f"{stated[0]}/{total}") or score
        self._scores[stated] = score
        return score

    def _full_marks(self, guess: Any, row: Row) -> Score:
        blanks = self._blanks | {""}
        answered = sum(symbol not in blanks for symbol in guess)
        if not (self._rules.marked or self._points or self._draft.keywords.get("feedback")):
            return answered
        if answered < len(guess) or self._draft.keywords.get("feedback", "exact") != "exact":
            raise InputError(f"{self._where(row)} needs its score, or a # before it")
        return Percent(100, 9)

    def _listed_guesses(self, rows: list[Row]) -> list[Any]:
        answers = [self._answers(cells) for _, cells in rows]
        cells = {cell: " ".join(cell.split()) for cell in set().union(*answers)}
        spelt = {c: "" if text in self._blanks else text for c, text in cells.items()}
        # A column with a gap comes out of a DataFrame as decimals.
        plain = {c: re.sub(r"^(\d+)\.0$", r"\1", text) for c, text in spelt.items()}
        if not self._rules.words:
            letters = {c: _LETTERS.get(text.casefold(), text) for c, text in plain.items()}
            plain = letters if all(len(text) < 2 for text in letters.values()) else plain
        spelt = (
            spelt
            if self._rules.words and set(spelt.values()) <= {"", *self._rules.words}
            else plain
        )
        if all(len(text) < 2 for text in spelt.values()) and not self._rules.words:
            blank = blank_of(self._rules.characters)
            folds = not self._rules.alphabet and any(map(str.isupper, spelt.values()))
            spelt = {
                c: (t.upper()[0] if folds and t.islower() else t) or blank for c, t in spelt.items()
            }
            return ["".join(map(spelt.__getitem__, row)) for row in answers]
        self._check_figures(rows, answers, spelt)
        if all(cell == text for cell, text in spelt.items()):
            return answers
        return [tuple(map(spelt.__getitem__, row)) for row in answers]

    def _check_figures(self, rows: list[Row], answers: list[Any], spelt: dict[str, str]) -> None:
        """A row of numbers that no other row has for answers sums them up, whatever its label."""
        figures = {c for c, text in spelt.items() if re.fullmatch(r"-?[\d.,]+%?", text)}
        if not figures or len(rows) < 4:
            return
        digits = {cell for cell in figures if len(spelt[cell]) == 1}
        for unusual in (figures, figures - digits):
            odd = [
                at
                for at, row in enumerate(answers)
                if sum(map(unusual.__contains__, row)) * 2 > len(row)
            ]
            if odd and len(odd) * 4 <= len(rows):
                raise InputError(
                    f"{self._where(rows[odd[0]])} may sum up the other rows; put # before it"
                )

    def _whole_guesses(self, rows: list[Row]) -> list[Any]:
        cells = [cells[self._roles.questions[0].index] for _, cells in rows]
        if any(isinstance(cell, Listed) for cell in cells):
            return [getattr(cell, "guess", cell) for cell in cells]
        texts = [self._unwrapped(cell, row) for cell, row in zip(cells, rows, strict=True)]
        pairs = [split_pairs(text, self._rules) for text in texts]
        if all(found and not found[1].strip() for found in pairs):
            return [found[0] for found in pairs if found]
        marks = [mark for mark in ",;| " if mark not in self._rules.characters]
        mark = next((m for m in marks if all(m in text for text in texts)), None)
        if mark or self._rules.words:
            lists = [
                tuple(split_list(text.replace(mark, ",") if mark in (";", "|") else text))
                for text in texts
            ]
            if all(len(item) < 2 for guess in lists for item in guess) and not self._rules.words:
                blank = blank_of(self._rules.characters)
                return ["".join(item or blank for item in guess) for guess in lists]
            worded = all(item[1:].islower() for item in lists[0]) and len({*map(len, lists)}) == 1
            if (
                mark != " "
                or self._rules.words
                or (worded and lists[0][0].isalpha() and len({*map(len, texts)}) > 1)
            ):
                return lists
        # A space is a blank, even at an end, where only that gives the guesses one length.
        if len(set(map(len, texts))) > 1 and len(set(map(len, cells))) == 1:
            texts = cells
        blank = blank_of(self._rules.characters)
        return [text.replace(" ", blank) for text in texts]

    def _unwrapped(self, cell: str, row: Row) -> str:
        """A guess without the marks that keep it text in a spreadsheet, or code in Markdown."""
        text = cell.strip()
        if text.isalnum() or not set(text) - set(self._rules.characters):
            return text
        if number := re.fullmatch(r"(\d)(?:[.,](\d+))?[Ee]\+(\d+)", text):
            digits = number[1] + (number[2] or "")
            if len(digits) != int(number[3]) + 1 or len(digits) > SPREADSHEET_DIGITS:
                raise InputError(
                    f"{self._where(row)} has a guess that a spreadsheet rounded; {AS_TEXT}"
                )
            return digits
        if text.startswith("["):
            return text.strip("[]").replace("'", '"')
        wrapped = re.fullmatch(r"""=?"([^"]*)"|'([^']*)'?|`(.*)`|\*\*(.*)\*\*""", text)
        return "".join(filter(None, wrapped.groups())) if wrapped else text

    def _describe(self) -> None:
        roles, draft = self._roles, self._draft
        labels = [column.heading for column in roles.questions]
        if not roles.whole_guesses and all(labels) and not counts_up(labels):
            repeated = Counter(labels)
            labels = [
                harmless(name, len(name)) + f" ({at})" * (repeated[name] > 1)
                for at, name in enumerate(labels, 1)
            ]
            draft.keywords.setdefault("positions", labels)
        note = f"The score is {' and '.join(map(str, roles.scores))}."
        if left_out := roles.left_out:
            note += f" {plural(len(left_out), 'column').capitalize()} left out: {some(left_out)}."
        draft.notes.insert(0, note)
        named = {column: "left out" for column in left_out}
        named |= dict.fromkeys(roles.names, "name") | dict.fromkeys(roles.versions, "version")
        named |= dict(zip(roles.scores, ("score", "second count"), strict=False))
        for number, column in enumerate(roles.questions, 1):
            named[column] = "guess" if roles.whole_guesses else f"position {number}"
        draft.roles = [
            f"column {column.index + 1}"
            + f" ({harmless(column.heading)})" * bool(column.heading)
            + f": {named[column]}"
            for column in sorted(named, key=lambda column: column.index)
        ]

    def _joined(self, row: Row, columns: list[Column]) -> str:
        return " ".join(" ".join([row[1][column.index] for column in columns]).split())

    def _where(self, row: Row) -> str:
        place = f"line {row[0]}" if row[0] else f"clue {self._rows.index(row) + 1}"
        name = self._joined(row, self._roles.names)
        return f"{place} ({harmless(name)})" if name else place

    def _leave_out(self, row: Row) -> None:
        if text := ", ".join(filter(None, map(str.strip, row[1]))):
            self._draft.left_out.append((row[0] or self._rows.index(row) + 1, text))
