"""An OR-Tools CpModelProto, in which the names carry the map from variables to cells."""

from ortools.sat.python.cp_model import CpModel

from ...puzzle.alphabet import describe_alphabet
from ..cp_model import to_cp_model
from .source import Export, Source


def export(source: Source, as_text: bool) -> Export:
    proto = named_model(source).proto
    data = str(proto).encode() if as_text else proto.SerializeToString()
    return Export([data], len(proto.variables), len(proto.constraints))


def named_model(source: Source) -> CpModel:
    puzzle, model = source.puzzle, source.model
    cp = to_cp_model(model, source.budget.check)
    cp.name = f"Number Mind, alphabet {describe_alphabet(puzzle.alphabet)}"
    variables, constraints = cp.proto.variables, cp.proto.constraints
    for position in range(puzzle.length):
        source.budget.check()
        constraints[position].name = f"position {position + 1}"
        for cell, symbol in zip(model.group(position), puzzle.alphabet, strict=True):
            variables[cell].name = f"x[{position + 1},{symbol}]"
    for index, (_, description) in enumerate(source.row_names(), puzzle.length):
        constraints[index].name = description
    return cp
