"""An OR-Tools CpModelProto, in which the names carry the map from variables to cells."""

from itertools import chain

from ortools.sat.cp_model_pb2 import CpModelProto

from ...puzzle.alphabet import describe_alphabet
from ..cp_model import to_proto
from .source import Export, Source


def export(source: Source, as_text: bool) -> Export:
    proto = named_proto(source)
    data = str(proto).encode() if as_text else proto.SerializeToString()
    return Export([data], len(proto.variables), len(proto.constraints))


def named_proto(source: Source) -> CpModelProto:
    puzzle, model = source.puzzle, source.model
    proto = to_proto(model, source.budget.check)
    proto.name = f"Number Mind, alphabet {describe_alphabet(puzzle.alphabet)}"
    variables, constraints = proto.variables, proto.constraints
    for number, cells in enumerate(source.named_cells(), 1):
        for cell, symbol in cells:
            variables[cell].name = f"x[{number},{symbol}]"
    for index, (_, description) in enumerate(chain(source.group_names(), source.row_names())):
        constraints[index].name = description
    return proto
