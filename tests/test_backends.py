"""Every back end's full set of solutions, against brute force."""

from collections import Counter

import pytest

import numbermind_cp as nm
from numbermind_cp.runtime.settings import AT_MOST_SOLVERS, CLAUSE_ENCODINGS, SAT_SOLVERS

from .ruled_puzzles import KINDS, ruled_puzzle
from .truth import brute_force, random_puzzle

VARIANTS = [
    *(
        {"backend": backend, "presolve": presolve}
        for backend in ("auto", "search", "cpsat", "sat")
        for presolve in (True, False)
    ),
    {"backend": "native", "branching": "fewest"},
    {"backend": "native", "branching": "sorted"},
]
EDGE_CASES = {
    "no clues": nm.Puzzle([], "AB", length=3),
    "one position": nm.Puzzle([("A", 0)], "ABC"),
    "one symbol": nm.Puzzle([("AAA", 3)], "A"),
    "one symbol, impossible": nm.Puzzle([("AAA", 2)], "A"),
    "no matches": nm.Puzzle([("ABA", 0)], "AB"),
    "all match": nm.Puzzle([("ABC", 3)], "ABC"),
    "repeated clue": nm.Puzzle([("ABC", 1), ("ABC", 1)], "ABC"),
    "contradictory clues": nm.Puzzle([("ABCA", 1), ("ABCA", 2)], "ABC"),
    "leading zero": nm.Puzzle([("007", 3)], "0-9"),
    "symbol in no guess": nm.Puzzle([("AA", 1), ("BA", 1), ("CA", 1), ("AB", 0)], "ABCD"),
    "symbols in no guess": nm.Puzzle([("AA", 1), ("BA", 1), ("AB", 0)], "ABCD"),
    "interchangeable positions": nm.Puzzle([("TT", 1)], "TF"),
    "interchangeable under other names": nm.Puzzle([("ABC", 1), ("BCA", 1)], "ABC"),
    "odd parity": nm.Puzzle([("TTTTFF", 3), ("TTFFFT", 3)], "TF"),
    "blank guess": nm.Puzzle([("..", 0)], "AB"),
    "blank guess that scores": nm.Puzzle([("...", 0), ("A..", 1), (".B.", 1)], "AB"),
    "too few symbols to differ": nm.Puzzle([], "AB", length=3, distinct=True),
}


def name(options):
    return "-".join(map(str, options.values()))


def assert_right(puzzle, **options):
    truth = brute_force(puzzle)
    status = ["none", "unique", "multiple"][min(len(truth), 2)]
    listing = nm.solve(puzzle, all=True, **options)
    assert (sorted(listing.solutions), listing.status, listing.complete) == (truth, status, True)
    verdict = nm.solve(puzzle, **options)
    assert verdict.status == status
    assert len(set(verdict.solutions) & set(truth)) == len(verdict.solutions) == len(truth[:2])
    return verdict


@pytest.mark.parametrize("options", VARIANTS, ids=name)
def test_edge_cases(options):
    for puzzle in EDGE_CASES.values():
        assert_right(puzzle, **options)


@pytest.mark.parametrize("options", VARIANTS, ids=name)
def test_random_puzzles(options):
    runs = 70 if options["backend"] in ("cpsat", "sat") else 200
    verdicts = [assert_right(random_puzzle(seed), **options) for seed in range(runs)]
    assert len({verdict.status for verdict in verdicts}) == 3
    deciders = Counter(verdict.backend for verdict in verdicts)
    expected = "search" if options["backend"] == "auto" else options["backend"]
    assert deciders[expected] > runs / 4
    assert set(deciders) == ({expected, "presolve"} if options.get("presolve") else {expected})


@pytest.mark.parametrize("options", VARIANTS, ids=name)
def test_every_rule(options):
    puzzles = [ruled_puzzle(seed, kind, space=250) for kind in KINDS for seed in range(6)]
    assert len({assert_right(puzzle, **options).status for puzzle in puzzles}) == 3


@pytest.mark.parametrize("presolve", [True, False])
@pytest.mark.parametrize("encoding", CLAUSE_ENCODINGS)
def test_every_encoding(encoding, presolve):
    for seed in range(1000, 1025):
        assert_right(random_puzzle(seed), backend="sat", encoding=encoding, presolve=presolve)


@pytest.mark.parametrize(
    ("solver", "encoding"),
    [(solver, "seqcounter") for solver in SAT_SOLVERS]
    + [(solver, "native") for solver in AT_MOST_SOLVERS],
)
@pytest.mark.parametrize("presolve", [True, False])
def test_every_sat_solver(solver, encoding, presolve, monkeypatch):
    # A process for each tiny puzzle would take most of the suite's time.
    monkeypatch.setattr("numbermind_cp.backends.sat.DEAF_SOLVERS", ())
    for puzzle in [*EDGE_CASES.values(), *map(random_puzzle, range(2000, 2010))]:
        assert_right(puzzle, backend="sat", sat_solver=solver, encoding=encoding, presolve=presolve)
