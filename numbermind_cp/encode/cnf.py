"""A Model as CNF. Unless groups are merged or `compact` is set, variable c + 1 is cell c."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, combinations, pairwise
from math import isqrt

from pysat.card import CardEnc, EncType

from ..model.model import Assignment, Model, Row
from .cnf_size import PAIRWISE_UP_TO
from .modulo_totalizer import ModuloTotalizer
from .pseudo_boolean import AtMost as AtMost
from .pseudo_boolean import Clause as Clause
from .pseudo_boolean import Term, weighted_at_most

# An AtMost comes out only under the `native` encoding.
Piece = list[Clause] | AtMost


class CnfEncoder:
    """Each cell is a unary number: its j-th literal says that more than j positions take it.

    With `compact`, the two cells of a two-cell group share their variables. For a `brief` search,
    a solver that counts by itself gets one AtMost for a group. That loads faster than a clause
    for each pair of cells, but searches more slowly.
    """

    def __init__(
        self, model: Model, encoding: str, compact: bool = False, brief: bool = False
    ) -> None:
        self._model = model
        self._encoding = encoding
        self._compact = compact
        self._counts_groups = brief and encoding == "native"
        self.variables = 0
        self.unary: list[Sequence[int]] = []
        self._group_of: list[int] = []
        self._unions: dict[tuple[int, ...], int] = {}
        self._definitions: list[Clause] = []
        for group, copies in enumerate(model.copies):
            cells = len(model.group(group))
            self._group_of += [group] * cells
            if compact and cells == 2:
                first = self._new_variables(copies)
                self.unary += [first, range(-first[-1], 1 - first[0])]
            else:
                self.unary += [self._new_variables(copies) for _ in range(cells)]

    def constraints(self) -> Iterator[Piece]:
        """The formula in small pieces, so that it never stands in memory twice."""
        model = self._model
        for group in range(model.groups):
            yield from self._group(group)
        for row in map(model.row, range(model.rows)):
            yield from self.row(row)
        if model.words is not None:
            selectors = self._new_variables(len(model.words))
            for selector, word in zip(selectors, model.words, strict=True):
                yield [[-selector, self.unary[cell][0]] for cell in model.word_cells(word)]
            yield [list(selectors)]

    def row(self, row: Row) -> Iterator[Piece]:
        cells, low, high, coefficients = row
        if max(coefficients or [1]) == 1:
            if len(set(map(self._group_of.__getitem__, cells))) == len(cells):
                yield from self._between(self._literals(cells), low, high)
                return
        terms, least = self._terms(row)
        yield self._definitions
        self._definitions = []
        most = least + sum(weight for _, weight in terms)
        negated = [(-literal, weight) for literal, weight in terms]
        for side, bound in ((terms, high - least), (negated, most - low)):
            for piece in weighted_at_most(side, bound, self._new_variables):
                yield self._at_most(*piece) if isinstance(piece, AtMost) else piece

    def blocking_clause(self, assignment: Assignment) -> Clause:
        """Any other secret has less of some cell, since each group's total is fixed."""
        taken, end = Counter(assignment).items(), self._model.secret_cells
        return [-self.unary[cell][times - 1] for cell, times in taken if cell < end]

    def decode(self, values: Sequence[int]) -> Assignment:
        """The assignment in a solver's model, which may stop at the last variable that it saw."""
        true = {*values, *range(-self.variables, -len(values))}
        return tuple(
            [cell for cell, unary in enumerate(self.unary) for literal in unary if literal in true]
        )

    def _new_variables(self, count: int) -> range:
        self.variables += count
        return range(self.variables + 1 - count, self.variables + 1)

    def _literals(self, cells: Sequence[int]) -> list[int]:
        return list(chain.from_iterable(map(self.unary.__getitem__, cells)))

    def _group(self, group: int) -> Iterator[Piece]:
        cells, copies = self._model.group(group), self._model.copies[group]
        shared = self._compact and len(cells) == 2
        if copies > 1:
            for cell in cells[:1] if shared else cells:
                yield [[more, -most] for more, most in pairwise(self.unary[cell])]
        if shared:
            return
        literals = self._literals(cells)
        if copies > 1:
            yield from self._between(literals, copies, copies)
        elif len(literals) <= PAIRWISE_UP_TO and not self._counts_groups:
            yield [literals, *[[-one, -other] for one, other in combinations(literals, 2)]]
        else:
            yield [literals]
            yield self._at_most(literals, 1)

    def _terms(self, row: Row) -> tuple[list[Term], int]:
        """The row's sum as weighted literals and a constant.

        Just one cell of a single position is true. So its coefficients become steps, with a
        literal for "this much or more", and weigh only as much as the largest of them.
        """
        model, terms, constant = self._model, list[Term](), 0
        by_group: defaultdict[int, dict[int, int]] = defaultdict(dict)
        for cell, coefficient in row.terms():
            by_group[self._group_of[cell]][cell] = coefficient
        for group, values in by_group.items():
            cells = model.group(group)
            floor = min(values.values()) if len(values) == len(cells) else 0
            constant += floor * model.copies[group]
            if model.copies[group] > 1:
                above = [(cell, value - floor) for cell, value in values.items() if value > floor]
                terms += [(literal, value) for cell, value in above for literal in self.unary[cell]]
                continue
            for below, step in pairwise(sorted({floor, *values.values()})):
                reaching = tuple([cell for cell, value in values.items() if value >= step])
                terms.append((self._union(reaching, cells), step - below))
        return terms, constant

    def _union(self, cells: tuple[int, ...], group: range) -> int:
        """A literal that is true when the position takes one of these cells."""
        if len(cells) == 1:
            return self.unary[cells[0]][0]
        if cells not in self._unions:
            inside = self._literals(cells)
            outside = self._literals(sorted(set(group).difference(cells)))
            if len(outside) == 1:
                return -outside[0]
            (union,) = self._new_variables(1)
            self._unions[cells] = union
            for literal, members in ((union, inside), (-union, outside)):
                self._definitions += [[-literal, *members], *[[literal, -m] for m in members]]
        return self._unions[cells]

    def _between(self, literals: list[int], low: int, high: int) -> Iterator[Piece]:
        yield self._at_most(literals, high)
        yield self._at_most([-literal for literal in literals], len(literals) - low)

    def _at_most(self, literals: list[int], bound: int) -> Piece:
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
    if encoding.endswith("mtotalizer"):
        # Most nodes count far fewer literals than a high bound, so a smaller modulus suits them.
        counted = min(bound, len(literals) // 3) if encoding == "kmtotalizer" else len(literals)
        modulus = isqrt(counted) + 1
        totalizer = ModuloTotalizer(literals, bound, modulus, variables)
        return totalizer.clauses, totalizer.variables
    kind = getattr(EncType, encoding)
    formula = CardEnc.atmost(literals, bound, top_id=variables, encoding=kind)
    return formula.clauses, max(variables, formula.nv)
