"""Give a puzzle to other solvers: as a file, or as a live CP-SAT model or PySAT formula."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from importlib import import_module
from itertools import chain, count
from typing import TYPE_CHECKING

from ..encode.exporters import FORMATS
from ..encode.exporters.source import Export, Source
from ..model.grid import Grid
from ..model.lowering import Lowering
from ..model.model import blocking_row
from ..model.presolve import Log, presolve
from ..puzzle import Puzzle, Secret
from ..puzzle.alphabet import describe_alphabet, likely_alphabet
from ..puzzle.puzzle import require_puzzle
from ..puzzle.wording import brief
from ..runtime.budget import Budget, ProgressHook
from ..runtime.display import Displayed
from ..runtime.errors import InputError, OutOfTime, until_stopped
from ..runtime.files import require_writable, write_atomically
from ..runtime.settings import CLAUSE_ENCODINGS, require_choice
from ..solving.alphabet_check import confirm_alphabet

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import CpModel, CpSolver, CpSolverSolutionCallback, IntVar
    from pysat.formula import CNF

DEFAULT_ENCODING = "kmtotalizer"
# The endings for which OR-Tools itself reads and writes a proto as text.
TEXT_PROTO_ENDINGS = (".txt", ".pbtxt", ".textproto")
# Confirming an assumed alphabet can be as hard as the puzzle, which the user did not ask to solve.
CONFIRMING_SECONDS = 5

# Several secrets, or one. A list of symbols, as long as the puzzle, is one.
Blocked = Secret | Iterable[Sequence[str]] | None


@dataclass(frozen=True)
class PresolvePass:
    """After this pass, `left` of `unit` ("cells", "rows" or "words") remained."""

    name: str
    left: int
    unit: str


@dataclass(frozen=True)
class CompileResult(Displayed):
    """`data` is the model, or empty if it went to a file. Unless `complete`, neither happened.

    `presolve` lists the passes under `stats`, and `refuted` says that the next one found that
    there is no solution. The export itself is never presolved.
    """

    format: str
    clues: int
    alphabet: Secret
    complete: bool = False
    variables: int = 0
    constraints: int = 0
    cells: int = 0
    rows: int = 0
    presolve: tuple[PresolvePass, ...] = ()
    refuted: bool = False
    data: bytes = field(default=b"", repr=False)


@dataclass(frozen=True)
class LiveCpModel:
    """`cells[position][symbol]` is a Boolean variable of `model`. Positions count from 0."""

    model: "CpModel"
    cells: "tuple[dict[str, IntVar], ...]"
    puzzle: Puzzle = field(repr=False)

    def secret(self, solver: "CpSolver | CpSolverSolutionCallback") -> Secret:
        """The secret in the solution that a solver has just found."""
        held = (s for at in self.cells for s, cell in at.items() if solver.value(cell))
        return _secret(self.puzzle, held)


@dataclass(frozen=True)
class LiveCnf:
    """`cells[position][symbol]` is a variable of `cnf`. Positions count from 0."""

    cnf: "CNF"
    cells: tuple[dict[str, int], ...]
    puzzle: Puzzle = field(repr=False)

    def secret(self, literals: Iterable[int]) -> Secret:
        """The secret in a solver's `get_model()`."""
        true = set(literals)
        return _secret(self.puzzle, (s for at in self.cells for s in at if at[s] in true))


def compile(
    puzzle: Puzzle,
    to: str,
    *,
    block: Blocked = None,
    encoding: str | None = None,
    output: str | os.PathLike[str] | None = None,
    stats: bool = False,
    time_limit: float | None = None,
    progress: ProgressHook | None = None,
) -> CompileResult:
    """The puzzle in the format `to`: one variable per cell, and exactly the puzzle's solutions.

    `block` rules out a secret, or several. `encoding` says how DIMACS counts matches. With
    `output`, the model goes to that file, whole or not at all.
    """
    require_puzzle(puzzle)
    budget = Budget(time_limit, progress)
    require_choice("format", to, FORMATS)
    if encoding is not None and to != "dimacs":
        raise InputError("--encoding goes with --to dimacs")
    clause_encoding = _clause_encoding(encoding)
    if output is not None:
        require_writable(output)
    result = CompileResult(to, len(puzzle.clues), puzzle.alphabet)

    def work() -> None:
        nonlocal result
        source = _source(puzzle, block, budget)
        budget.report("encoding")
        export = _export(source, to, clause_encoding, output)
        finished = replace(
            _with_presolve(result, source) if stats else result,
            complete=True,
            variables=export.variables,
            constraints=export.constraints,
            cells=source.model.cells,
            rows=source.model.rows,
            data=b"".join(export.chunks) if output is None else b"",
        )
        if output is not None:
            write_atomically(output, _in_time(export.chunks, budget))
        result = finished

    return until_stopped(work, lambda: result)


def to_cp_model(puzzle: Puzzle, *, block: Blocked = None) -> LiveCpModel:
    """The puzzle as an OR-Tools model, to which you can add constraints of your own."""
    from ortools.sat.python.cp_model import CpModel

    from ..encode.exporters.cpsat import named_proto

    require_puzzle(puzzle)
    cp = CpModel()
    cp.proto.CopyFrom(named_proto(_source(puzzle, block, Budget())))
    variable = cp.get_bool_var_from_proto_index
    cells = [{symbol: variable(cell) for symbol, cell in at} for at in _cells(puzzle, 0)]
    return LiveCpModel(cp, tuple(cells), puzzle)


def to_cnf(puzzle: Puzzle, *, block: Blocked = None, encoding: str | None = None) -> LiveCnf:
    """The puzzle as a PySAT formula. Number variables of your own from `cnf.nv + 1`."""
    from pysat.formula import CNF

    from ..encode.exporters.dimacs import clause_lists

    require_puzzle(puzzle)
    encoding, cnf = _clause_encoding(encoding), CNF()
    cnf.clauses, cnf.nv = clause_lists(_source(puzzle, block, Budget()), encoding)
    return LiveCnf(cnf, tuple(map(dict, _cells(puzzle, 1))), puzzle)


def _cells(puzzle: Puzzle, first: int) -> Iterator[Iterator[tuple[str, int]]]:
    for position, start in enumerate(Grid(puzzle).start[:-1]):
        symbols = map(puzzle.alphabet.__getitem__, puzzle.allowed(position))
        yield zip(symbols, count(first + start))


def _secret(puzzle: Puzzle, symbols: Iterable[str]) -> Secret:
    return puzzle.spell(puzzle.encode(list(symbols)))


def _clause_encoding(encoding: str | None) -> str:
    encoding = DEFAULT_ENCODING if encoding is None else encoding
    require_choice("clause encoding", encoding, CLAUSE_ENCODINGS)
    return encoding


def _source(puzzle: Puzzle, block: Blocked, budget: Budget) -> Source:
    secrets = list(map(puzzle.read_secret, _listed(puzzle, block)))
    strangers = set(chain(*secrets)).difference(puzzle.alphabet)
    if strangers and puzzle.alphabet_assumed:
        raise InputError(f"no guess has the secret's {brief(min(strangers))}: {_ask(puzzle)}")
    try:
        confirm_alphabet(puzzle, budget.within(CONFIRMING_SECONDS))
    except OutOfTime:
        budget.check()
        raise InputError(
            f"the guesses use only {describe_alphabet(puzzle.alphabet)}, and more symbols might "
            f"change the answer: {_ask(puzzle)}"
        ) from None
    lowering = Lowering(puzzle)
    blocked = [lowering.grid.cells_of(puzzle.encode(secret)) for secret in secrets]
    # A secret that a position's options rule out has no cell there, and needs no row.
    rows = [blocking_row(cells) for cells in blocked if len(cells) == puzzle.length]
    return Source(lowering, lowering.model(budget).with_rows(rows), len(rows), budget)


def _listed(puzzle: Puzzle, block: Blocked) -> Iterable[object]:
    if block is None:
        return []
    if isinstance(block, str) or not isinstance(block, Iterable):
        return [block]
    items = list(block)
    symbols = all(isinstance(item, str) and item in puzzle.symbols for item in items)
    if symbols and len(items) == puzzle.length:
        return [items]
    return items


def _ask(puzzle: Puzzle) -> str:
    if isinstance(puzzle.alphabet, str):
        return f"pass --alphabet, such as {likely_alphabet(puzzle.alphabet)}"
    return "pass --symbols with all of them"


def _export(
    source: Source, to: str, encoding: str, output: str | os.PathLike[str] | None
) -> Export:
    options = {
        "dimacs": [encoding],
        "cpsat": [output is not None and os.fspath(output).endswith(TEXT_PROTO_ENDINGS)],
    }
    exporter = import_module(f"..encode.exporters.{to}", __package__)
    export: Export = exporter.export(source, *options.get(to, ()))
    return export


def _with_presolve(result: CompileResult, source: Source) -> CompileResult:
    log: Log = []
    refuted = presolve(source.model, source.budget, probe=True, log=log) is None
    return replace(result, presolve=tuple(PresolvePass(*entry) for entry in log), refuted=refuted)


def _in_time(chunks: list[bytes], budget: Budget) -> Iterator[bytes]:
    for chunk in chunks:
        budget.check()
        yield chunk
