"""A Model as linear constraints on 0-1 variables, which OPB, LP and MiniZinc only spell."""

from collections.abc import Callable, Iterator, Sequence
from typing import Literal, NamedTuple

from .source import Source


class Constraint(NamedTuple):
    """`sum(plus) - sum(minus) <relation> bound`, over variables counted from 0."""

    name: str
    plus: Sequence[int]
    relation: Literal["=", "<=", ">="]
    bound: int
    minus: Sequence[int] = ()
    note: str = ""


def variable_count(source: Source) -> int:
    """The cells come first, and then a selector for each word."""
    return source.model.cells + len(source.model.words or ())


def spelled(source: Source, mark: str, spell: Callable[[Constraint], str]) -> list[bytes]:
    """A chunk for each constraint, after its note if it has one. `mark` starts a comment."""
    chunks = []
    for constraint in _constraints(source):
        source.budget.check()
        note = f"{mark} {constraint.note}\n" if constraint.note else ""
        chunks.append(f"{note}{spell(constraint)}\n".encode())
    return chunks


def _constraints(source: Source) -> Iterator[Constraint]:
    model = source.model
    for position in range(model.groups):
        yield Constraint(f"position_{position + 1}", model.group(position), "=", 1)
    for row, (name, note) in enumerate(source.row_names()):
        cells, low, high, _ = model.row(row)
        if not cells:
            # No format takes an empty sum, so a guess of blanks becomes a truth or a falsehood.
            yield Constraint(name, [0], ">=", 2 if low else 0, note=note)
        else:
            # A puzzle's row is exact, or else has no lower limit.
            yield Constraint(name, cells, "=" if low == high else "<=", high, note=note)
    if model.words is not None:
        yield from _word_constraints(source, model.words)


def _word_constraints(source: Source, words: Sequence[str]) -> Iterator[Constraint]:
    """A cell is the sum of the selectors of the words that have it, so just one is true."""
    model = source.model
    for position in range(model.groups):
        cells = model.group(position)
        selectors: list[list[int]] = [[] for _ in cells]
        for selector, word in enumerate(words, model.cells):
            selectors[ord(word[position])].append(selector)
        for cell, having in zip(cells, selectors, strict=True):
            yield Constraint(f"words_{cell + 1}", [cell], "=", 0, minus=having)
