"""What the adapters share: the rules in force, and a puzzle as far as it has been read."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ..puzzle import Clue, Secret
from ..puzzle.scoring import FEEDBACKS, TWO_COUNTS
from ..puzzle.symbols import stated_alphabet
from ..puzzle.values import label, listed, whole
from ..puzzle.wording import harmless
from ..runtime.errors import InputError
from ..runtime.settings import require_choice

# A line's number, and its text.
Line = tuple[int, str]
NO_CLUES = "no clues found; write one a line, such as '90342 2'"


class NoClues(InputError):
    """Nothing here is meant as a clue. A workbook goes on to its next sheet."""


class Rules:
    """The readers' keywords for one puzzle, and what they say about how its clues look."""

    def __init__(self, keywords: dict[str, Any]) -> None:
        self.keywords = keywords
        self.alphabet: Secret | None = stated_alphabet(*map(keywords.get, ("alphabet", "symbols")))
        names = listed(keywords.get("positions", ()), "the positions")
        self.positions = [label(name, "a position") for name in names]
        if keywords.get("pairing") and self.positions:
            self.alphabet = self.alphabet or stated_alphabet(None, self.positions)
        elif keywords.get("pairing"):
            self.positions = list(self.alphabet or ())
        length = keywords.get("length", len(self.positions) or None)
        self.length = None if length is None else whole(length, "the length")
        self.blanks = [label(b, "a blank") for b in listed(keywords.get("blank", ()), "blank")]
        self.feedback: str | None = keywords.get("feedback")
        if self.feedback is not None:
            require_choice("feedback", self.feedback, FEEDBACKS)
        self.two_counts = self.feedback in TWO_COUNTS
        self.marked = "points" in keywords or "penalty" in keywords
        self.words: tuple[str, ...] = self.alphabet if isinstance(self.alphabet, tuple) else ()
        options = keywords.get("options")
        if not self.alphabet and isinstance(options, Mapping) and len(options) == self.length:
            lists = [listed(each or (), "the options") for each in options.values()]
            offered = tuple({label(name, "an option"): None for each in lists for name in each})
            self.words = offered if any(name[1:] for name in offered) else ()
        self.characters = self.alphabet if isinstance(self.alphabet, str) else ""


class Draft:
    """`notes` go into every summary. `roles` and `left_out` are the detail that `read` shows."""

    def __init__(self, rules: Rules, clues: Iterable[Clue] = ()) -> None:
        self.keywords = dict(rules.keywords)
        self.clues = list(clues)
        self.notes: list[str] = []
        self.roles: list[str] = []
        self.left_out: list[Line] = []
        # The numbers of a table's columns of questions, and of scores.
        self.columns: tuple[list[int], list[int]] = [], []
        # For each score, whether it was written as just `1-2`.
        self.dashed: set[bool] = set()
        # Whether the guesses stood in cells, where a spreadsheet may have taken them for numbers.
        self.in_cells = False


def has_digit(text: str) -> bool:
    return any(map(text.__contains__, "0123456789"))


def counts_up(numbers: Sequence[object]) -> bool:
    """Whether these are 1, 2, 3 and so on, or the same from 0."""
    texts = list(map(str, numbers))
    start = 0 if texts[:1] == ["0"] else 1
    return len(texts) > 1 and all(text == str(n) for n, text in enumerate(texts, start))


def quoted(text: str) -> str:
    return f"'{harmless(text, 40)}'"


def some(items: Sequence[object], most: int = 6) -> str:
    """A list for a message, cut short."""
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(map(str, items[:most])) + more
