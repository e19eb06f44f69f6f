"""Sorting a text's lines into puzzles, each with its rules and its body."""

from ..puzzle.alphabet import BLANKS
from ..puzzle.limits import MAX_CLUES, check_size
from ..runtime.errors import InputError
from .draft import Draft, Line
from .rules import rule_in, split_words, stated_rules

_TITLES = ("Puzzle", "Case", "Test case", "Test Case", "Problem", "Quiz", "Exam", "Test", "Game")
_ERROR_CELLS = ("#N/A", "#NAME?", "#REF!", "#VALUE!", "#DIV/0!", "#NUM!", "#FORMULA!")
# The first characters of rules, comments and titles.
_MAY_OPEN_OTHER = frozenset('aAlLdDcC"#/`s*=-PTQEG')


class Section:
    """The rule lines of a puzzle, and every other line that is no comment."""

    def __init__(self, rules: dict[str, Line]) -> None:
        self.rules = dict(rules)
        self.body: list[Line] = []


class Splitter:
    """A new puzzle starts at a title like `Puzzle 2`, or where a rule is stated again."""

    def __init__(self, options: Draft) -> None:
        self._sections = [Section({})]
        self._options = self._declared = options
        self._shared: dict[str, Line] = {}
        self._own_rules: set[str] = set()
        self._run: dict[str, Line] = {}
        self._words: list[str] = []
        self._title: list[str] | None = None
        self._hashes_number_clues = False

    def split(self, lines: list[str]) -> list[Section]:
        kept = 0
        for number, line in enumerate(lines, 1):
            text = line.strip()
            if self._words and self._continues_words(text):
                self._words.append(text)
                continue
            if text[:1] in _MAY_OPEN_OTHER and self._takes(number, text):
                continue
            if self._run:
                self._end_run()
            if text:
                self._sections[-1].body.append((number, line))
                kept += 1
                # Headers, and rules between the rows of a table, are not clues.
                if kept > 3 * MAX_CLUES:
                    check_size(kept, 0)
        self._end_run()
        return self._sections

    def _takes(self, number: int, text: str) -> bool:
        """Whether a line is a rule, a title or a comment."""
        rule, title, is_comment = rule_in(text), _title_in(text), self._is_comment(text)
        if not (rule or title or is_comment) or self._is_declared_clue(text):
            return False
        if rule:
            self._add_rule(number, *rule)
        elif title:
            self._add_title(title[:-1], title[-1])
        return True

    def _is_declared_clue(self, text: str) -> bool:
        """With `#` or `:` among the symbols, a guess can look like a comment or a rule."""
        guess, *rest = text.split(None, 2)
        if not (rest and rest[0].isdecimal() and self._declared.alphabet):
            return False
        if self._declared.length is None and text[0] != "#":
            return False
        is_spelt = guess.strip(BLANKS) and not guess.strip(self._declared.alphabet + BLANKS)
        return bool(is_spelt) and self._declared.length in (None, len(guess))

    def _is_comment(self, text: str) -> bool:
        if text[0] != "#":
            # `sep=;` is Excel's way to name a file's separator.
            return text.startswith(("//", "```")) or (text.startswith("sep=") and len(text) < 6)
        if text.lstrip("#")[:1] in (",", ";", "\t", "|") or text.startswith(_ERROR_CELLS):
            return False
        # `#1 90342 2` is a numbered clue, and `#90342 2` one that is commented out.
        first, *rest = text[:99].replace(",", " ").replace(";", " ").split()
        is_numbered = first[1:].rstrip(".:)").isdecimal() and len(" ".join(rest)) > 2
        self._hashes_number_clues |= is_numbered and len(first.rstrip(".:)")) < 4
        return not (is_numbered and self._hashes_number_clues)

    def _add_rule(self, number: int, name: str, value: str) -> None:
        if name in self._run and name != "candidates":
            raise InputError(
                f"line {number} states '{name}' again, after line {self._run[name][0]}"
            )
        self._run.setdefault(name, (number, value))
        if name == "candidates":
            self._words.append(value)
        else:
            sizes = {key: self._run[key] for key in ("alphabet", "length") if key in self._run}
            self._declared = stated_rules(sizes, self._options) if sizes else self._declared

    def _continues_words(self, text: str) -> bool:
        """A word list may run on, or stand one word a line below a bare `candidates:`."""
        words = split_words(text, self._declared.alphabet)
        if not words or rule_in(text) or (len(words) > 1 and len(words[-1]) == 1):
            return False
        known = split_words(self._words[-1][:20_000], self._declared.alphabet)[:1]
        is_even = len(set(map(len, words + known))) == 1
        return is_even and (len(words) > 1 or not self._words[0].strip())

    def _end_run(self) -> None:
        """Rules that stand together go to the same puzzle."""
        if self._words:
            self._run["candidates"] = self._run["candidates"][0], "\n".join(self._words)
        if self._own_rules & self._run.keys():
            self._start({k: v for k, v in self._sections[-1].rules.items() if k == "alphabet"})
        self._sections[-1].rules.update(self._run)
        self._own_rules.update(self._run)
        self._run, self._words = {}, []

    def _add_title(self, kind: list[str], serial: str) -> None:
        """Rules above the first title hold for every puzzle."""
        self._end_run()
        section = self._sections[-1]
        if self._title is None and serial in ("0", "1"):
            self._shared, self._own_rules = dict(section.rules), set()
        elif section.body and (self._title == kind or (self._title is None and serial == "2")):
            self._start({})
        self._title = self._title or (kind if len(serial) < 3 else None)

    def _start(self, inherited: dict[str, Line]) -> None:
        self._sections.append(Section(self._shared | inherited))
        self._own_rules = set()
        check_size(len(self._sections), 0)


def _title_in(text: str) -> list[str] | None:
    """The words of a title like `Case #2:` or `## Puzzle 3`."""
    if len(text) > 300 or not text.lstrip("#*=- ").startswith(_TITLES):
        return None
    words = text.strip("#*=-:.,;\t ").replace("#", " ").split()
    return words if " ".join(words[:-1]) in _TITLES and words[-1].isdecimal() else None
