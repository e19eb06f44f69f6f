import json

import pytest

import numbermind_cp as nm
from numbermind_cp.exporting.decode import decode

from .conftest import MODELS
from .readers import highs, run

SAMPLE = MODELS / "sample.txt"
PEGS = nm.Puzzle(
    [(["red", "tan", "tan"], (1, 2)), (["tan", "red", "red"], (2, 0)), (["tan"] * 3, (2, 0))],
    symbols=["red", "tan", "dark blue"],
    positions=["left", "middle", "right"],
    options={"right": ["red", "dark blue"]},
    feedback="mastermind",
)


@pytest.mark.parametrize(("solver", "to"), [("cadical", "dimacs"), ("clasp", "opb")])
def test_a_real_answer_gives_the_secret_and_then_the_solvers_word(solver, to, sample):
    for puzzle, secret in ((sample, "39542"), (PEGS, ("tan", "tan", "red"))):
        result = decode(puzzle, run(solver, text=nm.compile(puzzle, to).data.decode()))
        assert (result.secret, result.fits) == (secret, True)
        blocked = nm.compile(puzzle, to, block=secret).data.decode()
        result = decode(puzzle, run(solver, text=blocked))
        assert (result.status, result.secret, result.fits) == ("unsatisfiable", None, False)


def test_each_style_of_highs_solution_file(sample, tmp_path):
    paths = [tmp_path / "open.lp", tmp_path / "blocked.lp"]
    nm.compile(sample, "lp", output=paths[0])
    nm.compile(sample, "lp", block="39542", output=paths[1])
    list(highs(paths))
    for style in (0, 1, 4):
        assert decode(sample, f"{paths[0]}.{style}.sol").secret == "39542"
        assert decode(sample, f"{paths[1]}.{style}.sol").status == "unsatisfiable"


def test_several_solutions_are_kept_apart():
    puzzle = nm.Puzzle([("AB", 1)], "AB")
    result = decode(
        puzzle, run("clasp", "-n0", "--quiet=0", text=nm.compile(puzzle, "opb").data.decode())
    )
    assert (result.solutions, result.fits) == (2, True)


def test_an_answer_cut_anywhere_never_gives_another_secret(sample):
    answer = run("cadical", "-q", MODELS / "sample.cnf").encode()
    secrets = set()
    for end in range(len(answer)):
        try:
            secrets.add(decode(sample, answer[:end]).secret)
        except nm.InputError as error:
            secrets.add("cut short" in str(error) or "no `s` line" in str(error))
    assert secrets - {None} == {"39542", True}


@pytest.mark.parametrize(
    "answer",
    [
        b"SAT\n-1 4 20 26 35 43 0\n",
        b"v x4 x20\r\nv ~x1 x26 x35 x43\r\ns SATISFIABLE\r\n",
        "s SATISFIABLE\r\nv 4 20 26 35 43 0\r\n".encode("utf-16"),
    ],
)
def test_other_spellings(answer, sample):
    assert decode(sample, answer).secret == "39542"


@pytest.mark.parametrize(
    ("answer", "code", "message"),
    [
        ("s SATISFIABLE\nv 4 20 26 35 43 0\n", 0, "39542\nIt fits"),
        ("s SATISFIABLE\nv 4 20 26 35 44 0\n", 1, "It breaks clue 1"),
        ("s UNSATISFIABLE\n", 1, "its word alone"),
        ("s UNKNOWN\n", 4, "without a verdict"),
        ("s SATISFIABLE\n", 2, "does not list it"),
        ("v 4 5 20 26 35 43 0\n", 2, "position 1 2 symbols"),
        ("p cnf 1 1\n1 0\n", 2, "no `s` line"),
    ],
)
def test_the_command(cli, saved, answer, code, message):
    path = saved(answer, "answer.txt")
    result = cli("decode", SAMPLE, path)
    assert result[0] == code
    assert message in result[1] + result[2]
    if code != 2:
        assert json.loads(cli("decode", SAMPLE, path, "--json")[1])["fits"] == (code == 0)
