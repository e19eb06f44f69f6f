"""CNF, as a DIMACS file or as lists of literals."""

import json
from array import array
from collections.abc import Callable, Iterator
from functools import cache
from itertools import batched, chain
from typing import Any

from ...model.model import Model
from ...runtime.worker import Outlet, Worker
from ..cnf import AtMost, Clause, CnfEncoder, at_most_clauses
from ..cnf_size import require_fit
from .source import Export, Source

# PySAT cannot be stopped inside a row, so a formula past this size is made in a child process.
ISOLATED_FROM = 500_000
BATCH = 10_000


def export(source: Source, encoding: str) -> Export:
    body: list[bytes] = []
    variables, clauses = _receive("send_text", source, encoding, body.append)
    header = f"c Counts use the {encoding} encoding.\np cnf {variables} {clauses}\n"
    return Export([*source.legend("c"), header.encode(), *body], variables, clauses)


def clause_lists(source: Source, encoding: str) -> tuple[list[Clause], int]:
    """The same clauses as in the file, and the number of variables."""
    clauses: list[Clause] = []
    return clauses, _receive("send_lists", source, encoding, clauses.extend)[0]


def _receive(
    sender: str, source: Source, encoding: str, take: Callable[[Any], None]
) -> tuple[int, int]:
    """Give `take` each batch, and return the numbers of variables and of clauses."""
    expected = require_fit(source.model, encoding)
    isolated = expected > ISOLATED_FROM
    with Worker(f"{__name__}:{sender}", source.model, encoding, isolated=isolated) as worker:
        while True:
            batch, variables, clauses = worker.receive(source.budget)
            if batch is None:
                return variables, clauses
            take(batch)
            source.budget.report("encoding", min(1, clauses / expected))


def send_lists(outlet: Outlet, model: Model, encoding: str) -> None:
    encoder, sent = CnfEncoder(model, encoding), 0
    for batch in batched(chain.from_iterable(_pieces(encoder)), BATCH):
        outlet.check()
        sent += len(batch)
        outlet.send((batch, encoder.variables, sent))
    outlet.send((None, encoder.variables, sent))


def send_text(outlet: Outlet, model: Model, encoding: str) -> None:
    """Rows of one size and bound differ only in their variables, so each shape is encoded once."""
    encoder, sent = CnfEncoder(model, "native"), 0
    shape_of = cache(_shape)
    for pieces in _batches(_pieces(encoder)):
        outlet.check()
        if isinstance(pieces, AtMost):
            shape, extra, clauses = shape_of(len(pieces.literals), pieces.bound, encoding)
            fresh = range(encoder.variables + 1, encoder.variables + 1 + extra)
            encoder.variables += extra
            text = _filled_in(shape, [*pieces.literals, *fresh])
        else:
            text, clauses = _spelled(pieces), len(pieces)
        sent += clauses
        outlet.send((text.encode(), encoder.variables, sent))
    outlet.send((None, encoder.variables, sent))


def _pieces(encoder: CnfEncoder) -> Iterator[list[Clause] | AtMost]:
    for piece in encoder.constraints():
        # Several readers choke on an empty clause.
        yield [[1], [-1]] if piece == [[]] else piece


def _batches(pieces: Iterator[list[Clause] | AtMost]) -> Iterator[list[Clause] | AtMost]:
    """Gather small pieces, but never read past an AtMost, which has variables still to claim."""
    clauses: list[Clause] = []
    for piece in pieces:
        if isinstance(piece, AtMost):
            yield clauses
            yield piece
            clauses = []
        else:
            clauses += piece
            if len(clauses) >= BATCH:
                yield clauses
                clauses = []
    yield clauses


def _spelled(clauses: list[Clause]) -> str:
    """The JSON writer spells integers faster than a loop over `str` does."""
    nested = json.dumps(clauses, separators=(" ", ""), check_circular=False)
    return nested[2:-2].replace("] [", " 0\n") + " 0\n" if clauses else ""


def _shape(size: int, bound: int, encoding: str) -> tuple["array[int]", int, int]:
    """A count over the variables 1 to `size`: its 0-ended clauses, extra variables and clauses."""
    clauses, variables = at_most_clauses(list(range(1, size + 1)), bound, encoding, size)
    for clause in clauses:
        clause.append(0)
    return array("i", chain.from_iterable(clauses)), variables - size, len(clauses)


def _filled_in(shape: "array[int]", literals: list[int]) -> str:
    """A negative literal of the shape indexes the words from their end."""
    words = ["0\n", *[f"{n} " for n in literals], *[f"{-n} " for n in reversed(literals)]]
    return "".join([words[literal] for literal in shape])
