"""Published answers, the options of `solve`, and the guards around its result."""

from dataclasses import replace

import pytest

import numbermind_cp as nm
from benchmarks.families import planted
from numbermind_cp.backends import native, search
from numbermind_cp.backends.protocol import Answer
from numbermind_cp.runtime.settings import BACKENDS

EULER = "4640261571849533"
PUBLISHED = {
    "raphey-6.txt": "014768",
    "raphey-12.txt": "864482415615",
    "raphey-16.txt": "2449102125318733",
    "raphey-17.txt": "64890127945863134",
    "raphey-18.txt": "992756048807409729",
    "raphey-20.txt": "36799995728966304988",
}


@pytest.mark.parametrize("backend", BACKENDS)
def test_euler_is_unique(euler, backend):
    result = nm.solve(euler, backend=backend)
    assert (result.status, result.solutions) == ("unique", (EULER,))
    assert result.backend == ("search" if backend == "auto" else backend)


@pytest.mark.parametrize("backend", ["auto", "cpsat", "sat"])
def test_euler_needs_its_last_clue(euler, backend):
    result = nm.solve(replace(euler, clues=euler.clues[:-1]), backend=backend)
    assert result.status == "multiple"
    assert EULER in result.solutions


@pytest.mark.parametrize(("name", "secret"), PUBLISHED.items())
def test_published_answers(cases, name, secret):
    result = nm.solve(nm.load(cases / name))
    assert (result.status, result.solutions) == ("unique", (secret,))


@pytest.mark.parametrize("backend", BACKENDS)
def test_published_rules(cases, backend):
    def solutions(name):
        return nm.solve(nm.load(cases / name), backend=backend).solutions

    assert solutions("matchmaking.txt") == ("IHEDJABCFG",)
    assert solutions("terminal-words.txt") == ("parties",)
    assert solutions("raphey-impossible.txt") == ()


def test_presolve_is_credited_when_it_decides_alone():
    puzzle, key = planted("exam", 100, 5, 200, seed=0)
    assert (nm.solve(puzzle).solutions, nm.solve(puzzle).backend) == ((key,), "presolve")
    assert nm.solve(puzzle, backend="cpsat").backend == "cpsat"


def test_parity_refutes_long_sheets():
    puzzle, _ = planted("uniform", 120, 2, 3, seed=0)
    first, *rest = puzzle.clues
    result = nm.solve(replace(puzzle, clues=[(first.guess, first.matches + 1), *rest]))
    assert (result.status, result.backend) == ("none", "presolve")


def test_first_and_limit():
    puzzle = nm.Puzzle([("TTT", 1)], "TF")
    assert nm.solve(puzzle, first=True).status == "found"
    for limit, complete in ((1, False), (2, False), (3, True), (4, True)):
        result = nm.solve(puzzle, all=True, limit=limit)
        assert (result.status, result.complete) == ("multiple", complete)
        assert len(result.solutions) == min(limit, 3)


def test_a_streamed_listing_is_not_kept():
    streamed = []
    result = nm.solve(nm.Puzzle([], "AB", length=4), all=True, on_solution=streamed.append)
    assert (len(set(streamed)), list(result.solutions)) == (16, streamed[:2])


@pytest.mark.parametrize(
    "options",
    [
        {"backend": "quantum"},
        {"first": True, "all": True},
        {"limit": 3},
        {"all": True, "limit": 0},
        {"time_limit": -1},
        {"time_limit": float("nan")},
        {"workers": 0},
        {"backend": "sat", "sat_solver": "cadical153", "encoding": "native"},
        {"backend": "sat", "sat_solver": "lingeling"},
    ],
)
def test_bad_options(sample, options):
    with pytest.raises(nm.InputError):
        nm.solve(sample, **options)


def test_an_encoding_too_large_is_refused():
    puzzle, _ = planted("dense", 1000, 2, 560, seed=0)
    with pytest.raises(nm.InputError, match="seqcounter encoding needs about"):
        nm.solve(puzzle, backend="sat", encoding="seqcounter", presolve=False)


def test_a_wrong_secret_never_gets_out(sample, monkeypatch):
    def wrong(*_):
        yield Answer((0, 10, 20, 30, 40), "search")

    monkeypatch.setattr(search, "answers", wrong)
    with pytest.raises(nm.InternalError, match="00000"):
        nm.solve(sample, backend="search", presolve=False)


def test_cross_check(sample, saved, cli, monkeypatch):
    assert nm.solve(sample, backend="sat", cross_check=True).cross_checked
    monkeypatch.setattr(native, "codes", lambda *_: iter(()))
    code, _, error = cli("solve", saved(sample), "--cross-check")
    assert code == 5
    assert "disagree" in error


@pytest.mark.parametrize("backend", BACKENDS)
def test_an_assumed_alphabet_never_decides_the_answer(backend):
    clues = [("AB", 1), ("AC", 0), ("BA", 0)]
    assert nm.solve(nm.Puzzle(clues, "A-C"), backend=backend).status == "unique"
    assert nm.solve(nm.Puzzle(clues, "A-D"), backend=backend).status == "multiple"
    for options in ({}, {"all": True}):
        with pytest.raises(nm.InputError, match="--alphabet A-D"):
            nm.solve(nm.Puzzle(clues), backend=backend, **options)
    assert nm.solve(nm.Puzzle([*clues, ("CB", 2)]), backend=backend).solutions == ("CB",)


def test_check(sample):
    assert nm.check(sample, "39542").fits
    broken = nm.check(sample, "39540").broken
    assert [(each.clue, each.stated, each.actual) for each in broken] == [(1, 2, 1)]
    assert nm.check(nm.Puzzle([], "AB", length=2, distinct=True), "aa").broken_rules == (
        "distinct",
    )
