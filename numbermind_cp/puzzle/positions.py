"""The positions of a puzzle: how many there are, and how users name them."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from ..runtime.errors import InputError
from .clues import Clue, Pairs, place_of
from .limits import check_size
from .values import label, listed, whole
from .wording import brief, harmless, plural


class Labels:
    """Finds a label's number: as it is spelled or, where that is unambiguous, in any case."""

    def __init__(self, labels: Sequence[str], what: str) -> None:
        self._exact = {name: number for number, name in enumerate(labels)}
        if len(self._exact) < len(labels):
            repeated = Counter(labels).most_common(1)[0][0]
            raise InputError(f"{what} repeat {brief(repeated)}")
        self._folded: dict[str, int | None] = {}
        for name, number in self._exact.items():
            self._folded[name.casefold()] = None if name.casefold() in self._folded else number

    def find(self, name: str) -> int | None:
        number = self._exact.get(name)
        return self._folded.get(name.casefold()) if number is None else number


_NO_LABELS = Labels((), "")


class Positions:
    """`labels` is None where positions have only numbers."""

    def __init__(self, labels: tuple[str, ...] | None, length: int) -> None:
        self.labels = labels
        self.length = length
        self._labels = Labels(labels, "the positions") if labels else _NO_LABELS

    def find(self, stated: Any, where: str) -> int:
        """An int counts from 0, as in Python. Text is a label, or else a number from 1."""
        if not isinstance(stated, str):
            number: int | None = whole(stated, f"a position in {where}")
        elif (number := self._labels.find(" ".join(stated.split()))) is None:
            number = int(stated) - 1 if stated.isdecimal() and len(stated) < 10 else None
        if number is None or not 0 <= number < self.length:
            raise InputError(f"{where} names {brief(stated)}, which is not one of the positions")
        return number


def positions_of(
    clues: Sequence[Clue], labels: Any, length: Any, words: Sequence[Sequence[str]] | None
) -> Positions:
    """The positions that were stated, or else those that the guesses or the words imply."""
    if labels is not None:
        labels = tuple(label(name, "a position") for name in listed(labels, "the positions"))
    lengths = [len(clue.guess) for clue in clues if type(clue.guess) is not Pairs]
    others = "but the length is"
    if length is not None:
        length = whole(length, "the length")
        if labels is not None and len(labels) != length:
            raise InputError(f"{len(labels)} positions are named, but the length is {length}")
    elif labels is not None:
        length, others = len(labels), "but the positions named are"
    elif lengths:
        length, others = lengths[0], "the others"
        if lengths.count(length) < len(lengths):
            length = Counter(lengths).most_common(1)[0][0]
    elif words and len(set(map(len, words))) == 1:
        length = len(words[0])
    elif clues:
        named = dict.fromkeys(str(pair[0]) for clue in clues[:100] for pair in clue.guess)
        raise InputError(
            "clues that are pairs need a list of all the positions: pass --positions, "
            f"with {harmless(','.join(named), 200)} and any others"
        )
    else:
        raise InputError("a puzzle without clues needs a length")
    if length < 1:
        raise InputError("a puzzle needs at least one position")
    check_size(len(clues), length)
    if lengths.count(length) < len(lengths):
        for at, clue in enumerate(clues):
            if type(clue.guess) is not Pairs and len(clue.guess) != length:
                has = plural(len(clue.guess), "symbol")
                raise InputError(f"{place_of(clues, at)} has {has}, {others} {length}")
    return Positions(labels, length)
