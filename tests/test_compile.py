import json
import re
import sys
from itertools import count

import pytest
from pysat.formula import CNF
from pysat.solvers import Solver

import numbermind_cp as nm
from benchmarks.families import planted
from numbermind_cp.encode.cnf import CnfEncoder
from numbermind_cp.encode.cnf_size import estimate_clauses
from numbermind_cp.encode.exporters import dimacs
from numbermind_cp.exporting.decode import decode
from numbermind_cp.model.lowering import build_model
from numbermind_cp.model.model import Row
from numbermind_cp.model.presolve import presolve
from numbermind_cp.runtime.budget import Budget
from numbermind_cp.runtime.settings import CLAUSE_ENCODINGS

from .conftest import MODELS
from .readers import READERS, sat4j
from .ruled_puzzles import KINDS, ruled_puzzle
from .truth import brute_force, random_puzzle

SAMPLE = MODELS / "sample.txt"
NAME = 'Zoë "*/ \\( \nEnd\n1 0\n+1 x1 >= 2 ;\r\x1b[2J\u2028constraint false;\ud800\\'
# Without the clue, `distinct` or the word list, a second secret would fit.
AWKWARD = nm.Puzzle(
    [nm.Clue('\\."', 1, NAME), ("...", 0)],
    '\\"%*é😀',
    distinct=True,
    candidates=["\\é😀", "\\%%", "*%é", '\\*"'],
)


LABELLED = nm.Puzzle(
    [(["End", "1 0"], 1)],
    symbols=["End", "1 0", '\\(x) "*/', "a\u202eb"],
    positions=["End ;\u200b", "constraint false;"],
    options={0: ["End", '\\(x) "*/'], 1: ["End", "1 0"]},
)
RANGE = nm.Puzzle([("AAAA", "2-3")], "AB")
IMPOSSIBLE = nm.Puzzle([("..", 1)], "AB")


def solvable(kind):
    """A puzzle of the kind that has a few solutions."""
    puzzles = (ruled_puzzle(seed, kind, space=64) for seed in count())
    return next(puzzle for puzzle in puzzles if 2 <= len(brute_force(puzzle)) <= 6)


@pytest.mark.parametrize("ending", READERS)
def test_an_outside_reader_finds_exactly_the_secrets_that_are_not_blocked(ending, tmp_path):
    to, reader = READERS[ending]
    # MiniZinc takes a tenth of a second to start, and shares its constraints with OPB and LP.
    kinds = ("points", "mastermind") if to == "minizinc" else KINDS
    puzzles = [AWKWARD, LABELLED, RANGE, IMPOSSIBLE, *map(solvable, kinds)]
    paths = [tmp_path / f"{number}.{ending}" for number in range(len(puzzles))]
    truths = list(map(brute_force, puzzles))
    for puzzle, path, truth in zip(puzzles, paths, truths, strict=True):
        nm.compile(puzzle, to, block=truth[1:2], output=path)
    for found, truth in zip(reader(paths), truths, strict=True):
        left = truth[:1] + truth[2:]
        assert sorted(map(tuple, found)) == sorted(map(tuple, left))


def test_sat4j_reads_ranges_and_coefficients(tmp_path):
    puzzle, path = solvable("percent"), tmp_path / "model.opb"
    *others, last = brute_force(puzzle)
    nm.compile(puzzle, "opb", block=others, output=path)
    assert decode(puzzle, sat4j(path)).secret == last


@pytest.mark.parametrize("to", ["dimacs", "opb", "lp", "minizinc"])
def test_names_stay_in_comments(to):
    lines = (nm.compile(AWKWARD, to).data + nm.compile(LABELLED, to).data).decode().split("\n")
    assert all(map(str.isprintable, lines))
    named = [line for line in lines if "End" in line[1:] and "of string" not in line]
    assert {line[:2] for line in named} in ({"c "}, {"* "}, {"\\ "}, {"% "})


@pytest.mark.parametrize("ending", ["cnf", "opb", "lp", "mzn", "pbtxt"])
def test_the_stored_exports_are_current(ending, sample, tmp_path):
    path = tmp_path / f"sample.{ending}"
    nm.compile(sample, READERS[ending][0], output=path)
    assert path.read_text() == (MODELS / path.name).read_text()


def cnf_secrets(live):
    found = []
    with Solver(name="minisat22", bootstrap_with=live.cnf) as solver:
        while solver.solve():
            found.append(live.secret(solver.get_model()))
            solver.add_clause([-at[s] for at, s in zip(live.cells, found[-1], strict=True)])
    return sorted(found)


@pytest.mark.parametrize("encoding", CLAUSE_ENCODINGS)
def test_a_cnf_has_exactly_the_solutions_that_are_not_blocked(encoding):
    makers = [ruled_puzzle, random_puzzle] * 6
    puzzles = [make(f"{encoding} {seed}", space=100) for seed, make in enumerate(makers)]
    for puzzle in [*puzzles, nm.Puzzle([("AAAA", "300-700")], "AB", points=[101, 230, 357, 499])]:
        truth = brute_force(puzzle)
        live = nm.to_cnf(puzzle, block=truth[:2], encoding=encoding)
        assert cnf_secrets(live) == truth[2:]
        result = nm.compile(puzzle, "dimacs", block=truth[:2], encoding=encoding)
        read = CNF(from_string=result.data.decode())
        assert read.clauses == live.cnf.clauses
        assert f"p cnf {read.nv} {len(read.clauses)}\n".encode() in result.data
        assert (result.variables, result.constraints) == (live.cnf.nv, len(read.clauses))


def test_a_live_cp_model_takes_further_constraints():
    from ortools.sat.python import cp_model

    live = nm.to_cp_model(nm.Puzzle([("AB", 1)], "ABC"), block="CB")
    live.model.add(live.cells[0]["A"] == 0)
    solver = cp_model.CpSolver()
    solver.parameters.catch_sigint_signal = False
    assert solver.solve(live.model) == cp_model.OPTIMAL
    assert live.secret(solver) == "BB"
    live.model.add_bool_or([~live.cells[1]["B"]])
    assert solver.solve(live.model) == cp_model.INFEASIBLE


def test_live_models_have_only_the_cells_that_the_options_allow():
    live = nm.to_cnf(LABELLED, block=("End", "End"))
    assert [list(at.values()) for at in live.cells] == [[1, 2], [3, 4]]
    assert cnf_secrets(live) == [('\\(x) "*/', "1 0")]
    for job in (nm.to_cnf, nm.to_cp_model, lambda model: nm.compile(model, "lp")):
        with pytest.raises(nm.InputError, match="nm.Constraint"):
            job(live)


def test_a_child_process_writes_the_same_cnf(euler, monkeypatch):
    here = nm.compile(euler, "dimacs").data
    monkeypatch.setattr(dimacs, "ISOLATED_FROM", 0)
    assert nm.compile(euler, "dimacs").data == here


def test_lp_lines_are_short():
    data = nm.compile(planted("exam", 200, 4, 3, 0)[0], "lp").data
    assert max(map(len, data.splitlines())) < 255


def clauses_written(model, encoding):
    return sum(map(len, CnfEncoder(model, encoding).constraints()))


@pytest.mark.parametrize("encoding", CLAUSE_ENCODINGS)
def test_size_estimates_are_close(encoding):
    fitted = encoding.endswith("mtotalizer")
    for length in (16, 33, 100):
        bare = build_model(nm.Puzzle([], "A", length=length), Budget())
        for bound in (0, 1, 2, 3, length // 4, length // 2, length - 2, length - 1, length):
            for low, high in ((0, bound), (bound, length), (bound, bound)):
                model = bare.with_rows([Row(range(length), low, high)])
                written = pytest.approx(clauses_written(model, encoding), 0.3 if fitted else 0.02)
                assert estimate_clauses(model, encoding) == written
    merged = presolve(build_model(planted("loose", 120, 2, 3, 0)[0], Budget()), Budget()).model
    assert max(merged.copies) > 1
    wide = build_model(nm.Puzzle([("ABCD", 1)], "A-Z", distinct=True), Budget())
    pegs = nm.Puzzle([("112345612345", (3, 7))] * 5, "1-6", feedback="mastermind")
    fine = nm.Puzzle([("A" * 20, "40000-60000")], "AB", points=range(1001, 9000, 401))
    others = [build_model(puzzle, Budget()) for puzzle in (AWKWARD, pegs, fine)]
    for model in (merged, wide, *others):
        written = clauses_written(model, encoding)
        assert estimate_clauses(model, encoding) == pytest.approx(written, rel=0.3)


def test_too_large_a_cnf_is_refused_with_its_size_and_a_smaller_encoding(tmp_path):
    puzzle = nm.Puzzle([("AB" * 500, 500)] * 100, "AB")
    with pytest.raises(nm.InputError, match=r"about 100,002,000 clauses.*--encoding kmtotalizer"):
        nm.compile(puzzle, "dimacs", encoding="seqcounter", output=tmp_path / "large.cnf")
    assert not list(tmp_path.iterdir())


def test_an_assumed_alphabet_that_matters_is_refused():
    with pytest.raises(nm.InputError, match="--alphabet A-D"):
        nm.compile(nm.Puzzle([("AB", 1), ("AC", 0), ("BA", 0)]), "opb")
    settled = nm.Puzzle([("AB", 2)])
    assert nm.compile(settled, "opb").variables == 4
    with pytest.raises(nm.InputError, match="'Z'"):
        nm.compile(settled, "opb", block="AZ")


def test_the_command_keeps_remarks_out_of_the_model(cli, sample):
    code, out, err = cli("compile", SAMPLE, "--to", "opb", "--stats", "--block", "11111")
    assert (code, out) == (0, nm.compile(sample, "opb", block="11111").data.decode())
    assert "50 variables and 12 constraints" in err
    assert re.search(r"propagation +50 -> \d+ cells", err)
    assert "11111 does not fit" in err


def test_the_command_describes_a_file_in_json(cli, tmp_path):
    path = tmp_path / "model.lp"
    options = "--to", "lp", "--block", "39542", "--stats", "--json", "-o", path
    code, out, _ = cli("compile", SAMPLE, *options)
    fields = json.loads(out)
    assert (code, fields["variables"], fields["constraints"]) == (0, 50, 12)
    assert fields["presolve"][0]["name"] == "propagation"
    assert "blocked_1:" in path.read_text()


@pytest.mark.parametrize(
    ("options", "code", "message"),
    [
        (["--to", "lp", "--block", "395"], 2, "3 symbols"),
        (["--to", "lp", "--encoding", "totalizer"], 2, "--to dimacs"),
        (["--to", "dimacs", "--time-limit", "0"], 4, "nothing was written"),
    ],
)
def test_a_failed_export_leaves_the_old_file(cli, saved, options, code, message):
    old = saved("old", "model")
    result = cli("compile", SAMPLE, *options, "-o", old)
    assert (result[0], old.read_text()) == (code, "old")
    assert message in result[2]


def test_an_input_is_never_overwritten(cli, saved, tmp_path):
    puzzle, words = saved("AB 1\n"), saved("AA\n", "words.txt")
    (tmp_path / "link").symlink_to(puzzle)
    for target in (puzzle, words, tmp_path / "link"):
        for command, *options in (("compile", "--to", "lp", "-o"), ("solve", "--proof")):
            code, _, err = cli(command, puzzle, "--candidates", words, *options, target)
            assert code == 2
            assert "is an input" in err
    assert (puzzle.read_text(), words.read_text()) == ("AB 1\n", "AA\n")


def test_binary_output_stays_off_a_terminal(cli, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    code, out, err = cli("compile", SAMPLE, "--to", "cpsat")
    assert (code, out) == (2, "")
    assert "binary" in err
