"""A Model as an OR-Tools CP-SAT model. Variable c is cell c; word selectors follow the cells."""

from collections import Counter
from collections.abc import Callable

from ortools.sat.python import cp_model

from ..model.model import Assignment, Model, Row


def to_cp_model(model: Model, poll: Callable[[], None]) -> cp_model.CpModel:
    """Booleans, exactly one per position and a linear sum per row; a merged group counts.

    Filling the proto in directly is many times faster than going through expressions.
    """
    cp = cp_model.CpModel()
    proto = cp.proto
    for group, copies in enumerate(model.copies):
        poll()
        cells = model.group(group)
        for _ in cells:
            proto.variables.add(domain=(0, copies))
        if copies == 1:
            proto.constraints.add().exactly_one.literals.extend(cells)
        else:
            _add_row(cp, Row(cells, copies, copies))
    for row in map(model.row, range(model.rows)):
        poll()
        _add_row(cp, row)
    if model.words is not None:
        _add_words(cp, model, poll)
    return cp


def add_blocking_clause(cp: cp_model.CpModel, cells: Assignment) -> None:
    """Any other secret has less of one of these cells, since each group's total is fixed."""
    literals = []
    for cell, times in Counter(cells).items():
        if cp.proto.variables[cell].domain[-1] == 1:
            literals.append(~cell)
        else:
            fewer = cp.new_bool_var("")
            cp.add(cp.get_int_var_from_proto_index(cell) < times).only_enforce_if(fewer)
            literals.append(fewer.index)
    cp.proto.constraints.add().bool_or.literals.extend(literals)


def _add_row(cp: cp_model.CpModel, row: Row) -> None:
    cells, low, high, coefficients = row
    if low > high:
        cp.add_bool_or([])
        return
    linear = cp.proto.constraints.add().linear
    linear.vars.extend(cells)
    linear.coeffs.extend(coefficients or [1] * len(cells))
    linear.domain.extend((low, high))


def _add_words(cp: cp_model.CpModel, model: Model, poll: Callable[[], None]) -> None:
    words = model.words or ()
    for word in words:
        poll()
        selected = cp.proto.constraints.add(enforcement_literal=[len(cp.proto.variables)])
        selected.bool_and.literals.extend(model.word_cells(word))
        cp.proto.variables.add(domain=(0, 1))
    selectors = range(model.cells, model.cells + len(words))
    cp.proto.constraints.add().exactly_one.literals.extend(selectors)
