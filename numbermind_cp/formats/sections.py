"""Sort a text's lines into puzzles, each with its rules and its body."""

from typing import Any

from ..puzzle.limits import MAX_CLUES, MAX_LINES, check_size
from ..puzzle.scores import parse_score
from ..runtime.errors import InputError
from .draft import Line, Rules, has_digit
from .guesses import shape_of
from .plain import declared_clue
from .rules import SINGLE, WordList, in_force, rule_in, set_rule, split_candidates
from .vocabulary import MATCHES

_TITLES = (
    *("Puzzle", "Case", "Test case", "Test Case", "Problem", "Quiz", "Exam", "Test", "Game"),
    *("Rätsel", "Énigme", "Problème", "Problema"),
)
# A spreadsheet's error values start like comments.
ERROR_CELLS = ("#N/A", "#NAME?", "#REF!", "#VALUE!", "#DIV/0!", "#NUM!", "#NULL!", "#SPILL!")
UNCALCULATED = "#UNCALCULATED!"
# Only a line that starts with one of these can be a rule, a comment or a puzzle's title.
_MAY_OPEN_OTHER = frozenset('aAbBcCdDfFlLoOpPsSuU"#/`*=-TQEGRÉ')
_CELL_ENDS = str.maketrans(",;|", "\t\t\t")
_LASTING = ("alphabet", "symbols", "alphabet_assumed", "feedback", "blank")


class Section:
    def __init__(self, inherited: dict[str, Any]) -> None:
        self.stated = dict(inherited)
        self.own_rules: set[str] = set()
        self.body: list[Line] = []
        # Lines like `#1 90342 2`. They are comments, unless there is no other clue.
        self.hashed: list[Line] = []
        # Comments that look like rows of a table, which the summary lists as left out.
        self.commented: list[Line] = []


class Splitter:
    """A new puzzle starts at a title like `Puzzle 2`, or where a rule is stated again."""

    def __init__(self, options: dict[str, Any]) -> None:
        self._options = options
        self._sections = [Section({})]
        self._shared: dict[str, Any] = {}
        self._title: str | None = None
        # Rules that stand together go to the same puzzle, so they are held until their run ends.
        self._run: list[tuple[int, str, str, str]] = []
        self._words: list[str] = []
        self._sizes: dict[str, Any] = {}
        self._declared = in_force({}, {})

    def split(self, text: str) -> list[tuple[Rules, Section]]:
        if max(text.count("\n"), text.count("\r")) > MAX_LINES:
            raise InputError(f"the file has more lines than the limit of {MAX_LINES:,}")
        kept = 0
        for number, line in enumerate(text.splitlines(), 1):
            bare = line.strip()
            if self._words and self._continues_words(bare):
                self._words.append(bare)
            elif bare[:1] not in _MAY_OPEN_OTHER or not self._takes(number, bare):
                if self._run:
                    self._end_run()
                if bare:
                    self._sections[-1].body.append((number, line))
                    # Headers and titles are no clues, so the limit is not applied exactly yet.
                    if (kept := kept + 1) > 3 * MAX_CLUES:
                        check_size(kept, 0)
        self._end_run()
        for section in self._sections:
            # A header like `ID,Q1,Q2` has digits too.
            clues = (line for _, line in section.body if has_digit(line) and "Q1" not in line)
            if section.hashed and not any(clues):
                section.body = sorted(section.body + section.hashed)
            if section.commented:
                _take_rows(section)
        return [(in_force(each.stated, self._options), each) for each in self._sections]

    def _takes(self, number: int, text: str) -> bool:
        """Whether the line is a rule, a comment or a puzzle's title."""
        rule, title = rule_in(text), _title_in(text)
        # With `#` or `:` among the symbols, a guess can look like any of them.
        if not (rule or title or _is_comment(text)) or declared_clue(number, text, self._declared):
            return False
        if not (rule or title) and _has_cells(text) and has_digit(text):
            if ", " not in text or text[1].isalnum():
                self._sections[-1].commented.append((number, text))
        if rule:
            self._add_rule(number, *rule)
        elif title:
            self._add_title(*title)
        elif text[0] == "#" and text[1:2].isdecimal() and (" " in text[:6] or _has_cells(text)):
            self._sections[-1].hashed.append((number, text))
        return True

    def _add_rule(self, number: int, name: str, subject: str, value: str) -> None:
        if name == "candidates":
            self._words.append(value)
            if len(self._words) > 1:
                return
        if name in SINGLE and (first := [rule[0] for rule in self._run if rule[1] == name]):
            raise InputError(f"line {number} states '{name}' again, after line {first[0]}")
        if name in ("alphabet", "symbols") and self._sections[-1].own_rules & {
            "alphabet",
            "symbols",
        }:
            self._sizes = {}
        self._run.append((number, name, subject, value))
        if name in ("alphabet", "symbols", "length"):
            _apply(self._sizes, self._run[-1])
            given = {k: v for k, v in self._options.items() if k in ("alphabet", "symbols")}
            try:
                self._declared = in_force(self._sizes, given)
            except InputError as error:
                raise InputError(f"line {number}: {error}") from None

    def _continues_words(self, text: str) -> bool:
        """A word list may run on, or stand one word a line below a bare `candidates:`."""
        if rule_in(text) or self._declared.words:
            return False
        words = split_candidates(text, self._declared)
        if len(words) < 2:
            return bool(words) and (not self._words[0] or self._words[-1].endswith(","))
        known = split_candidates(self._words[-1][:20_000], self._declared)[:1]
        if len(set(map(len, words + known))) > 1 or declared_clue(0, text, self._declared):
            return False
        return len(words[0]) > 1 and ("".join(known).isdecimal() or parse_score(words[-1]) is None)

    def _end_run(self) -> None:
        names = {name for _, name, _, _ in self._run if name in SINGLE}
        last = self._sections[-1]
        if names & last.own_rules:
            afresh = names & {"alphabet", "symbols"}
            self._start({k: v for k, v in last.stated.items() if k in _LASTING and not afresh})
        section = self._sections[-1]
        section.own_rules |= names
        for rule in self._run:
            _apply(section.stated, rule)
        if self._words:
            section.stated["candidates"] = WordList("\n".join(self._words))
        self._run, self._words = [], []

    def _add_title(self, kind: str, serial: str) -> None:
        """Rules above the first title hold for every puzzle."""
        self._end_run()
        section = self._sections[-1]
        if self._title is None and serial in ("0", "1"):
            self._shared, section.own_rules = dict(section.stated), set()
        elif section.body and (self._title == kind or (self._title is None and serial == "2")):
            self._start({})
        self._title = self._title or (kind if len(serial) < 3 else None)

    def _start(self, inherited: dict[str, Any]) -> None:
        self._sections.append(Section(self._shared | inherited))
        check_size(len(self._sections), 0)


def _apply(keywords: dict[str, Any], rule: tuple[int, str, str, str]) -> None:
    try:
        if rule[1] != "candidates":
            set_rule(keywords, *rule[1:])
    except InputError as error:
        raise InputError(f"line {rule[0]}: {error}") from None


def _take_rows(section: Section) -> None:
    """Before a cell like the others, `#` comments out a row. In `#fff`, it may be part of one."""
    rows = [_cells(text) for _, text in section.body[:200]]
    firsts = [row[0].strip('"') for row in rows if any(map(str.isdecimal, row))] or [""]
    # Answers recur, while names and guesses only share a shape.
    shapes = set(map(shape_of, firsts)) if len(set(firsts)) * 4 > len(firsts) * 3 else set()
    lines = sorted({*section.commented} - {*section.body})
    held = set().union(*rows, *(_cells(text)[1:] for _, text in lines[:200]))
    widths = set(map(len, rows))
    for line in lines:
        first, *cells = _cells(line[1])
        is_row = len(cells) + 1 in widths and any(map(str.isdecimal, cells))
        if not (is_row and first[:1] == "#" and first[1:2].isalnum()):
            continue
        if first in held:
            section.body.append(line)
        elif not (first[1:] in held or shape_of(first[1:]) in shapes):
            raise InputError(
                f"line {line[0]} may be a comment or a row; "
                "put a space after the #, or put the row's first cell in quotes"
            )
    section.body.sort()
    section.commented = sorted({*lines} - {*section.body})


def _cells(text: str) -> list[str]:
    return [cell.strip() for cell in text.translate(_CELL_ENDS).split("\t")]


def _has_cells(text: str) -> bool:
    return max(map(text.count, ",;\t")) > 1


def _is_comment(text: str) -> bool:
    if text[0] == "#":
        # A table's first heading may be `#` or `# correct`.
        first, *others = _cells(text[1:40].lower())
        heads = others and set(first.lstrip("#").split()) <= MATCHES | {"of"}
        return not (heads or text.startswith((*ERROR_CELLS, UNCALCULATED)))
    # `sep=;` is Excel's way to name a file's separator.
    return text.startswith(("//", "```")) or (text.startswith("sep=") and len(text) < 6)


def _title_in(text: str) -> tuple[str, str] | None:
    """The kind and the number of a title like `Case #2:` or `## Puzzle 3`."""
    if len(text) > 300 or not text.lstrip("#*=- ").startswith(_TITLES):
        return None
    *words, serial = text.partition(" (")[0].strip("#*=-:.,;\t ").replace("#", " ").split()
    if has_digit(text.partition(" (")[2]):
        return None
    if len(serial) == 1 and "A" <= serial <= "Z":
        serial = str(ord(serial) - ord("A") + 1)
    return (" ".join(words), serial) if " ".join(words) in _TITLES and serial.isdecimal() else None
