"""What a reader hands over: a puzzle whose alphabet may still be open."""

from collections.abc import Sequence

from ..puzzle import Clue


class Draft:
    """The clues of one puzzle, and the rules that its file or the caller states."""

    def __init__(self) -> None:
        self.clues: list[Clue] = []
        self.alphabet: str | None = None
        self.assumed = False
        self.length: int | None = None
        self.distinct = False
        self.candidates: Sequence[str] | None = None
