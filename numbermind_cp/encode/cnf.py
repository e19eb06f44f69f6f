"""A Model as CNF. Without merged groups, variable c + 1 is cell c."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, combinations, pairwise
from typing import NamedTuple

from pysat.card import CardEnc, EncType

from ..model.model import Assignment, Model
from .cnf_size import PAIRWISE_UP_TO

Clause = list[int]


class AtMost(NamedTuple):
    """A constraint for the solvers that count by themselves: the `native` encoding."""

    literals: list[int]
    bound: int


class CnfEncoder:
    """A cell of a merged group is a unary number: its j-th variable says "more than j"."""

    def __init__(self, model: Model, encoding: str) -> None:
        self._model = model
        self._encoding = encoding
        self._first = list(accumulate(model.cell_copies(), initial=1))
        self.variables = self._first[-1] - 1

    def constraints(self) -> Iterator[list[Clause] | AtMost]:
        """The formula in small pieces, so that it never stands in memory twice."""
        model = self._model
        for group, copies in enumerate(model.copies):
            literals = self._literals(model.group(group))
            if copies == 1:
                yield from self._exactly_one(literals)
                continue
            for cell in model.group(group):
                yield [[more, -most] for more, most in pairwise(self._literals([cell]))]
            yield from self._between(literals, copies, copies)
        for row in map(model.row, range(model.rows)):
            yield from self._between(self._literals(row.cells), row.low, row.high)
        if model.words is not None:
            selectors = range(self.variables + 1, self.variables + 1 + len(model.words))
            self.variables += len(selectors)
            for selector, word in zip(selectors, model.words, strict=True):
                yield [[-selector, cell + 1] for cell in model.word_cells(word)]
            yield [list(selectors)]

    def blocking_clause(self, assignment: Assignment) -> Clause:
        """Any other assignment has less of some cell, since each group's total is fixed."""
        return [1 - self._first[cell] - times for cell, times in Counter(assignment).items()]

    def decode(self, values: Sequence[int]) -> Assignment:
        """The assignment in a solver's model, which may stop at the last variable that it saw."""
        return tuple(
            cell
            for cell, (first, end) in enumerate(pairwise(self._first))
            for value in values[first - 1 : end - 1]
            if value > 0
        )

    def _literals(self, cells: Sequence[int]) -> list[int]:
        first = self._first
        return [literal for cell in cells for literal in range(first[cell], first[cell + 1])]

    def _exactly_one(self, literals: list[int]) -> Iterator[list[Clause] | AtMost]:
        yield [literals]
        if len(literals) <= PAIRWISE_UP_TO:
            yield [[-one, -other] for one, other in combinations(literals, 2)]
        else:
            yield self._at_most(literals, 1)

    def _between(self, literals: list[int], low: int, high: int) -> Iterator[list[Clause] | AtMost]:
        yield self._at_most(literals, high)
        yield self._at_most([-literal for literal in literals], len(literals) - low)

    def _at_most(self, literals: list[int], bound: int) -> list[Clause] | AtMost:
        # PySAT raises on some of these edge cases, and miscounts its variables on the others.
        if bound < 0:
            return [[]]
        if bound >= len(literals):
            return []
        if bound == 0:
            return [[-literal] for literal in literals]
        if bound == len(literals) - 1:
            return [[-literal for literal in literals]]
        if self._encoding == "native":
            return AtMost(literals, bound)
        clauses, self.variables = at_most_clauses(literals, bound, self._encoding, self.variables)
        return clauses


def at_most_clauses(
    literals: list[int], bound: int, encoding: str, variables: int
) -> tuple[list[Clause], int]:
    """The clauses for a bound from 1 to `len(literals) - 2`, and the variables in use after."""
    kind = getattr(EncType, encoding)
    formula = CardEnc.atmost(literals, bound, top_id=variables, encoding=kind)
    return formula.clauses, max(variables, formula.nv)
