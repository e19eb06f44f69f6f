"""The tables that stand for a puzzle or a result. The first one is the main one."""

from collections.abc import Iterable, Sequence
from dataclasses import fields, is_dataclass
from functools import singledispatch
from typing import Any, NamedTuple

from ..comparing.compare import CompareResult
from ..counting.odds import OddsResult
from ..explaining.results import ExplainResult
from ..explaining.telling import account_key
from ..puzzle import Puzzle
from ..puzzle.clues import Pairs
from ..puzzle.scores import write_score
from ..puzzle.summary import puzzle_facts
from ..solving.key import BY_ELIMINATION, key_rows
from ..solving.solve import SolveResult

VERDICTS = {
    "unique": "This secret is proved unique.",
    "found": "This secret fits; others may fit too.",
    "none": "No solution: it is proved that no secret fits.",
    "multiple": "Several secrets fit.",
    "unknown": "Unknown: the run stopped before a verdict.",
}


class Table(NamedTuple):
    """The first column names the rows. A `heat` table's other cells are chances."""

    caption: str
    columns: Sequence[str]
    rows: Iterable[Sequence[Any]]
    heat: bool = False


@singledispatch
def tables_of(result: Any) -> list[Table]:
    return _field_tables(result)


def _field_tables(result: Any) -> list[Table]:
    """A table for each field that is a list of records, and one for the others that are set."""
    values = {field.name: getattr(result, field.name) for field in fields(result) if field.repr}
    values = {name: value for name, value in values.items() if value not in (None, ())}
    lists = [
        _records(name, values.pop(name))
        for name, value in list(values.items())
        if isinstance(value, tuple) and value and is_dataclass(value[0])
    ]
    return [Table("", ("field", "value"), values.items()), *lists]


@tables_of.register
def _puzzle(puzzle: Puzzle) -> list[Table]:
    def guessed(guess: Any) -> Sequence[str]:
        if not isinstance(guess, Pairs):
            return list(guess)
        return [" / ".join(s for at, s in guess if at == each) for each in range(puzzle.length)]

    rows = (
        [name or number, *guessed(guess), score if isinstance(score, int) else write_score(score)]
        for number, (guess, score, name, _) in enumerate(puzzle.clues, 1)
    )
    names = _names(puzzle.positions, puzzle.length)
    caption = " ".join([", ".join(puzzle_facts(puzzle)) + ".", *puzzle.notes])
    return [Table(caption, ["clue", *names, "score"], rows)]


@tables_of.register
def _solved(result: SolveResult) -> list[Table]:
    caption, solutions = VERDICTS[result.status], result.solutions
    if result.status == "unique":
        rows = key_rows(result.positions, solutions[0], result.by_elimination)
        if result.by_elimination:
            caption += f" Some answers were found by elimination. {BY_ELIMINATION}"
        return [Table(caption, rows[0]._fields, rows)]
    names = _names(result.positions, len(solutions[0]) if solutions else 0)
    listed = ([number, *secret] for number, secret in enumerate(solutions, 1))
    return [Table(caption, ["secret", *names], listed)]


@tables_of.register
def _odds(result: OddsResult) -> list[Table]:
    if not result.odds:
        return [Table(VERDICTS["none" if result.exact else "unknown"], ["position"], [])]
    error = "" if result.error is None else f", with a standard error of up to {result.error:.1%}"
    caption = "Exact chances." if result.exact else f"Estimated chances{error}."
    names = _names(result.positions, len(result.odds))
    rows = (
        [name, *(float(chances.get(symbol, 0)) for symbol in result.alphabet)]
        for name, chances in zip(names, result.odds, strict=True)
    )
    return [Table(caption, ["position", *result.alphabet], rows, heat=True)]


@tables_of.register
def _explained(result: ExplainResult) -> list[Table]:
    if not result.accounts:
        return _field_tables(result)
    rows = account_key(result)
    which = "the simplest account" if result.account_simplest else "the simplest account found"
    return [Table(f"The key under {which}.", rows[0]._fields, rows), *_field_tables(result)]


@tables_of.register
def _compared(result: CompareResult) -> list[Table]:
    caption = "The verdicts agree." if result.agree else "The back ends disagree."
    return [_records(caption, result.runs) if result.runs else Table(caption, ["backend"], [])]


def _records(caption: str, records: Sequence[Any]) -> Table:
    names = [field.name for field in fields(records[0])]
    return Table(caption, names, ([getattr(each, name) for name in names] for each in records))


def _names(positions: Sequence[str] | None, length: int) -> Sequence[str]:
    return positions or [str(number) for number in range(1, length + 1)]
