"""Give a puzzle to other solvers: as a file, or as a live CP-SAT model or PySAT formula."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from importlib import import_module
from typing import TYPE_CHECKING

from ..encode.exporters import FORMATS
from ..encode.exporters.source import Export, Source
from ..model.grid import Grid
from ..model.lowering import build_model
from ..model.model import blocking_row
from ..model.presolve import Log, presolve
from ..puzzle import Puzzle
from ..puzzle.alphabet import describe_alphabet, likely_alphabet
from ..runtime.budget import Budget, ProgressHook
from ..runtime.errors import InputError, Interrupted, OutOfTime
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

Blocked = str | Iterable[str] | None


@dataclass(frozen=True)
class PresolvePass:
    """After this pass, `left` of `unit` ("cells", "rows" or "words") remained."""

    name: str
    left: int
    unit: str


@dataclass(frozen=True)
class CompileResult:
    """`data` is the model, or empty if it went to a file. Unless `complete`, neither happened.

    `presolve` lists the passes under `stats`, and `refuted` says that the next one found that
    there is no solution. The export itself is never presolved.
    """

    format: str
    clues: int
    alphabet: str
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

    def secret(self, solver: "CpSolver | CpSolverSolutionCallback") -> str:
        """The secret in the solution that a solver has just found."""
        return "".join(s for at in self.cells for s, cell in at.items() if solver.value(cell))


@dataclass(frozen=True)
class LiveCnf:
    """`cells[position][symbol]` is a variable of `cnf`. Positions count from 0."""

    cnf: "CNF"
    cells: tuple[dict[str, int], ...]

    def secret(self, literals: Iterable[int]) -> str:
        """The secret in a solver's `get_model()`."""
        true = set(literals)
        return "".join(s for at in self.cells for s, cell in at.items() if cell in true)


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
    budget = Budget(time_limit, progress)
    require_choice("format", to, FORMATS)
    if encoding is not None and to != "dimacs":
        raise InputError("--encoding goes with --to dimacs")
    encoding = _clause_encoding(encoding)
    if output is not None:
        require_writable(output)
    unfinished = CompileResult(to, len(puzzle.clues), puzzle.alphabet)
    try:
        source = _source(puzzle, block, budget)
        budget.report("encoding")
        export = _export(source, to, encoding, output)
        result = replace(
            _with_presolve(unfinished, source) if stats else unfinished,
            complete=True,
            variables=export.variables,
            constraints=export.constraints,
            cells=source.model.cells,
            rows=source.model.rows,
            data=b"".join(export.chunks) if output is None else b"",
        )
        if output is not None:
            write_atomically(output, _in_time(export.chunks, budget))
    except OutOfTime:
        return unfinished
    except KeyboardInterrupt:
        raise Interrupted(unfinished) from None
    return result


def to_cp_model(puzzle: Puzzle, *, block: Blocked = None) -> LiveCpModel:
    """The puzzle as an OR-Tools model, to which you can add constraints of your own."""
    from ..encode.exporters.cpsat import named_model

    cp = named_model(_source(puzzle, block, Budget()))
    variable = cp.get_bool_var_from_proto_index
    cells = [{symbol: variable(cell) for symbol, cell in at} for at in _cells(puzzle, 0)]
    return LiveCpModel(cp, tuple(cells))


def to_cnf(puzzle: Puzzle, *, block: Blocked = None, encoding: str | None = None) -> LiveCnf:
    """The puzzle as a PySAT formula. Number variables of your own from `cnf.nv + 1`."""
    from pysat.formula import CNF

    from ..encode.exporters.dimacs import clause_lists

    encoding, cnf = _clause_encoding(encoding), CNF()
    cnf.clauses, cnf.nv = clause_lists(_source(puzzle, block, Budget()), encoding)
    return LiveCnf(cnf, tuple(map(dict, _cells(puzzle, 1))))


def _cells(puzzle: Puzzle, first: int) -> Iterator[list[tuple[str, int]]]:
    for position in range(puzzle.length):
        start = first + position * len(puzzle.alphabet)
        yield [(symbol, cell) for cell, symbol in enumerate(puzzle.alphabet, start)]


def _clause_encoding(encoding: str | None) -> str:
    encoding = DEFAULT_ENCODING if encoding is None else encoding
    require_choice("clause encoding", encoding, CLAUSE_ENCODINGS)
    return encoding


def _source(puzzle: Puzzle, block: Blocked, budget: Budget) -> Source:
    typed = [] if block is None else [block] if isinstance(block, str) else block
    secrets = list(map(puzzle.read_secret, typed))
    if strangers := set("".join(secrets)).difference(puzzle.alphabet):
        raise InputError(f"no guess has the secret's {min(strangers)!r}: pass --alphabet")
    try:
        confirm_alphabet(puzzle, budget.within(CONFIRMING_SECONDS))
    except OutOfTime:
        budget.check()
        raise InputError(
            f"the guesses use only {describe_alphabet(puzzle.alphabet)}, and more symbols might "
            f"change the answer: pass --alphabet, such as {likely_alphabet(puzzle.alphabet)}"
        ) from None
    rows = [blocking_row(Grid(puzzle).cells_of(puzzle.encode(secret))) for secret in secrets]
    return Source(puzzle, build_model(puzzle, budget).with_rows(rows), len(rows), budget)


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
