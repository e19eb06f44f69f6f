"""CNF, as a DIMACS file or as lists of literals."""

import json
from collections.abc import Callable, Iterator
from itertools import batched, chain
from typing import Any

from ...backends.errand import Errand, Outlet
from ..cnf import AtMost, Clause, CnfEncoder
from ..cnf_size import require_fit
from ..model import Model
from .source import Export, Source

# PySAT cannot be stopped inside a row, so a formula past this size is made in a child process.
ISOLATED_FROM = 500_000
BATCH = 10_000


def export(source: Source, encoding: str) -> Export:
    body: list[bytes] = []
    variables, clauses = encode(source, encoding, body.append, as_text=True)
    header = f"c Counts use the {encoding} encoding.\np cnf {variables} {clauses}\n"
    return Export([*source.legend("c"), header.encode(), *body], variables, clauses)


def encode(
    source: Source, encoding: str, take: Callable[[Any], None], *, as_text: bool
) -> tuple[int, int]:
    """Give `take` the clauses in batches, and return the numbers of variables and clauses."""
    expected = require_fit(source.model, encoding)
    task, isolated = f"{__name__}:send_batches", expected > ISOLATED_FROM
    with Errand(task, source.model, encoding, as_text, isolated=isolated) as errand:
        while True:
            batch, variables, clauses = errand.receive(source.budget)
            if batch is None:
                return variables, clauses
            take(batch)
            source.budget.report("encoding", min(1, clauses / expected))


def send_batches(outlet: Outlet, model: Model, encoding: str, as_text: bool) -> None:
    encoder = CnfEncoder(model, encoding)
    sent = 0
    for batch in batched(chain.from_iterable(_pieces(encoder)), BATCH):
        outlet.check()
        sent += len(batch)
        outlet.send((_text(batch) if as_text else batch, encoder.variables, sent))
    outlet.send((None, encoder.variables, sent))


def _pieces(encoder: CnfEncoder) -> Iterator[list[Clause]]:
    for piece in encoder.constraints():
        assert not isinstance(piece, AtMost)
        # Several readers choke on an empty clause.
        yield [[1], [-1]] if piece == [[]] else piece


def _text(clauses: tuple[Clause, ...]) -> bytes:
    """The JSON writer spells integers several times faster than a loop over `str` does."""
    nested = json.dumps(clauses, separators=(" ", ""), check_circular=False)
    return nested[2:-2].replace("] [", " 0\n").encode() + b" 0\n"
