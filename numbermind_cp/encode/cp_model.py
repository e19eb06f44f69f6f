"""A Model as an OR-Tools CP-SAT proto. Variable c is cell c; word selectors follow the cells.

Filling the proto in directly is many times faster than going through expressions, and does
without OR-Tools' `cp_model` module, which imports pandas.
"""

from collections import Counter
from collections.abc import Callable

from ortools.sat.cp_model_pb2 import CpModelProto

from ..model.model import Assignment, Model, Row


def to_proto(model: Model, poll: Callable[[], None]) -> CpModelProto:
    """Booleans, exactly one per position and a linear sum per row; a merged group counts."""
    proto = CpModelProto()
    for group, copies in enumerate(model.copies):
        poll()
        cells = model.group(group)
        for _ in cells:
            proto.variables.add(domain=(0, copies))
        if copies == 1:
            proto.constraints.add().exactly_one.literals.extend(cells)
        else:
            _add_row(proto, Row(cells, copies, copies))
    for row in map(model.row, range(model.rows)):
        poll()
        _add_row(proto, row)
    if model.words is not None:
        _add_words(proto, model, poll)
    return proto


def add_blocking_clause(proto: CpModelProto, cells: Assignment) -> None:
    """Any other secret has less of one of these cells, since each group's total is fixed."""
    literals = []
    for cell, times in Counter(cells).items():
        if proto.variables[cell].domain[-1] == 1:
            literals.append(~cell)
        else:
            literals.append(_new_boolean(proto))
            _add_row(proto, Row([cell], 0, times - 1))
            proto.constraints[-1].enforcement_literal.append(literals[-1])
    proto.constraints.add().bool_or.literals.extend(literals)


def _new_boolean(proto: CpModelProto) -> int:
    proto.variables.add(domain=(0, 1))
    return len(proto.variables) - 1


def _add_row(proto: CpModelProto, row: Row) -> None:
    cells, low, high, coefficients = row
    if low > high:
        proto.constraints.add().bool_or.SetInParent()
        return
    linear = proto.constraints.add().linear
    linear.vars.extend(cells)
    linear.coeffs.extend(coefficients or [1] * len(cells))
    linear.domain.extend((low, high))


def _add_words(proto: CpModelProto, model: Model, poll: Callable[[], None]) -> None:
    """A cell is true just where one of its words is selected, so each group selects one word."""
    selectors: list[list[int]] = [[] for _ in range(model.cells)]
    for word in model.words or ():
        poll()
        selector = _new_boolean(proto)
        for cell in model.word_cells(word):
            selectors[cell].append(selector)
    for cell, holding in enumerate(selectors):
        proto.constraints.add().exactly_one.literals.extend([~cell, *holding])
