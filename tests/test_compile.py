import json
import re
import sys
from itertools import product

import pytest
from pysat.formula import CNF
from pysat.solvers import Solver

import numbermind_cp as nm
from benchmarks.families import planted
from numbermind_cp.encode.cnf import CnfEncoder
from numbermind_cp.encode.cnf_size import estimate_clauses
from numbermind_cp.encode.exporters import dimacs
from numbermind_cp.model.lowering import build_model
from numbermind_cp.model.model import Row
from numbermind_cp.model.presolve import presolve
from numbermind_cp.runtime.budget import Budget
from numbermind_cp.runtime.settings import CLAUSE_ENCODINGS

from .conftest import MODELS
from .readers import READERS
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


@pytest.mark.parametrize("ending", READERS)
def test_an_outside_reader_finds_the_secret_and_nothing_once_it_is_blocked(
    ending, sample, tmp_path
):
    to, reader = READERS[ending]
    path = tmp_path / f"model.{ending}"
    assert brute_force(AWKWARD) == ["\\é😀"]
    for puzzle, secret in ((sample, "39542"), (AWKWARD, "\\é😀")):
        nm.compile(puzzle, to, output=path)
        assert reader(path) == secret
        nm.compile(puzzle, to, block=secret, output=path)
        assert reader(path) is None
    nm.compile(nm.Puzzle([("..", 1)], "AB"), to, output=path)
    assert reader(path) is None


@pytest.mark.parametrize("to", ["dimacs", "opb", "lp", "minizinc"])
def test_names_stay_in_comments(to):
    lines = nm.compile(AWKWARD, to).data.decode().split("\n")
    assert all(map(str.isprintable, lines))
    assert all(line[:2] in ("* ", "\\ ", "% ") for line in lines if "End" in line[1:])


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
    for seed in range(40):
        puzzle = random_puzzle(seed, space=300)
        truth = brute_force(puzzle)
        live = nm.to_cnf(puzzle, block=truth[:2], encoding=encoding)
        assert cnf_secrets(live) == truth[2:]
        result = nm.compile(puzzle, "dimacs", block=truth[:2], encoding=encoding)
        read = CNF(from_string=result.data.decode())
        assert read.clauses == live.cnf.clauses
        assert f"p cnf {read.nv} {len(read.clauses)}\n".encode() in result.data
        assert (result.variables, result.constraints) == (live.cnf.nv, len(read.clauses))


def test_opb_has_exactly_the_solutions():
    for seed in range(150):
        puzzle = random_puzzle(seed, space=64)
        text = nm.compile(puzzle, "opb").data.decode()
        rows = [
            (re.findall(r"([+-]1) x(\d+)", terms), relation, int(bound))
            for terms, relation, bound in re.findall(r"^([^*].*) (>?=) (\S+) ;$", text, re.M)
        ]
        assert f"#constraint= {len(rows)}\n" in text
        symbols, words = len(puzzle.alphabet), puzzle.candidates or ()
        fitting = []
        for secret in map("".join, product(puzzle.alphabet, repeat=puzzle.length)):
            true = {at * symbols + puzzle.alphabet.index(s) + 1 for at, s in enumerate(secret)}
            true |= {symbols * puzzle.length + n for n, w in enumerate(words, 1) if w == secret}
            excess = [sum(int(c) for c, x in terms if int(x) in true) - b for terms, _, b in rows]
            if all(e == 0 or e > 0 and row[1] == ">=" for e, row in zip(excess, rows, strict=True)):
                fitting.append(secret)
        assert sorted(fitting) == brute_force(puzzle)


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
    for length in (16, 33, 100, 257):
        bare = build_model(nm.Puzzle([], "A", length=length), Budget())
        for count in (0, 1, 2, 3, length // 4, length // 2, length - 2, length - 1, length):
            for low, high in ((0, count), (count, length), (count, count)):
                model = bare.with_rows([Row(range(length), low, high)])
                written = pytest.approx(clauses_written(model, encoding), 0.3 if fitted else 0.02)
                assert estimate_clauses(model, encoding) == written
    merged = presolve(build_model(planted("loose", 120, 2, 3, 0)[0], Budget()), Budget()).model
    assert max(merged.copies) > 1
    wide = build_model(nm.Puzzle([("ABCD", 1)], "A-Z", distinct=True), Budget())
    for model in (merged, wide, build_model(AWKWARD, Budget())):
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
