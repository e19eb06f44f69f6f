"""A Model as linear constraints on 0-1 variables, which OPB, LP and MiniZinc only spell."""

from collections.abc import Callable, Iterator, Sequence
from typing import Literal, NamedTuple

from ...model.model import Row
from .source import Source


class Constraint(NamedTuple):
    """`sum of coefficient * variable <relation> bound`, over variables counted from 0.

    The sum is never empty. `coefficients` is None where all are 1.
    """

    name: str
    variables: Sequence[int]
    coefficients: Sequence[int] | None
    relation: Literal["=", "<=", ">="]
    bound: int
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
    for group, (name, note) in enumerate(source.group_names()):
        # The legend has named the positions already.
        note *= group >= source.puzzle.length
        yield from _row_constraints(Row(model.group(group), 1, 1), name, note)
    for row, (name, note) in zip(range(model.rows), source.row_names(), strict=True):
        yield from _row_constraints(model.row(row), name, note)
    if model.words is not None:
        yield from _word_constraints(source, model.words)


def _row_constraints(row: Row, name: str, note: str) -> Iterator[Constraint]:
    """Only LP can write a range, and not all its readers agree how, so a range takes two."""
    cells, low, high, coefficients = row
    if coefficients and max(coefficients) == 1:
        coefficients = None
    if not cells:
        # No format takes an empty sum, so a guess of blanks becomes a truth or a falsehood.
        yield Constraint(name, [0], None, ">=", 2 if low else 0, note)
    elif low == high or not low:
        yield Constraint(name, cells, coefficients, "=" if low == high else "<=", high, note)
    elif high >= sum(coefficients or [len(cells)]):
        yield Constraint(name, cells, coefficients, ">=", low, note)
    else:
        yield Constraint(f"{name}_low", cells, coefficients, ">=", low, note)
        yield Constraint(f"{name}_high", cells, coefficients, "<=", high)


def _word_constraints(source: Source, words: Sequence[str]) -> Iterator[Constraint]:
    """A cell is the sum of the selectors of the words that have it, so just one is true."""
    model = source.model
    for group in range(model.groups):
        cells = model.group(group)
        selectors: list[list[int]] = [[] for _ in cells]
        for selector, word in enumerate(words, model.cells):
            selectors[ord(word[group])].append(selector)
        for cell, having in zip(cells, selectors, strict=True):
            yield Constraint(f"words_{cell + 1}", [cell, *having], [1] + [-1] * len(having), "=", 0)
