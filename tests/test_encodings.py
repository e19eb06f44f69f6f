"""The `cpsat` and `sat` back ends on bare Models, against brute force."""

import random
from array import array
from contextlib import closing
from importlib import import_module
from itertools import accumulate, combinations_with_replacement, product

import psutil
import pytest
from pysat.solvers import Solver

import numbermind_cp as nm
from benchmarks.families import planted
from numbermind_cp.backends import Solutions, conquer
from numbermind_cp.encode.cnf import at_most_clauses
from numbermind_cp.model.grid import Grid
from numbermind_cp.model.lowering import build_model
from numbermind_cp.model.model import Row, bare_model
from numbermind_cp.runtime.budget import Budget
from numbermind_cp.runtime.settings import CLAUSE_ENCODINGS, Settings
from numbermind_cp.search import fits

from .ruled_puzzles import KINDS, ruled_puzzle
from .truth import brute_force

CHOICES = [
    {"backend": "cpsat", "workers": 1},
    {"backend": "sat"},
    {"backend": "sat", "sat_solver": "minicard"},
    *({"backend": "sat", "encoding": encoding} for encoding in CLAUSE_ENCODINGS),
]


def named(choice):
    return "-".join(map(str, choice.values()))


def random_model(seed):
    """Ragged and merged groups, ranges, and coefficients from 1 to a million; and its solutions."""
    rng = random.Random(seed)
    sizes = [rng.randint(1, 4) for _ in range(rng.randint(2, 5))]
    copies = [rng.choice([1, 1, 1, 2, 3]) if size < 4 else 1 for size in sizes]
    model = bare_model(array("i", accumulate(sizes, initial=0)), array("i", copies))
    deals = [combinations_with_replacement(model.group(g), n) for g, n in enumerate(copies)]
    fitting = [sum(deal, ()) for deal in product(*deals)]
    rows = []
    for _ in range(rng.randint(1, 3)):
        largest = rng.choice([1, 3, 20, 300, 10**6])
        cells = sorted(rng.sample(range(model.cells), rng.randint(1, model.cells)))
        values = {cell: rng.randint(-largest // 2, largest) for cell in cells}
        sums = {each: sum(values.get(cell, 0) for cell in each) for each in fitting}
        aim = rng.choice([*sums.values(), 1])
        low, high = aim - rng.choice([0, largest, 9 * largest]), aim + rng.choice([0, largest])
        rows.append(Row(cells, low, high, list(values.values())))
        fitting = [each for each in fitting if low <= sums[each] <= high]
    return model.with_rows(rows), sorted(fitting)


def solutions(model, **choice):
    return list(Solutions(model, Settings(presolve=False, **choice), Budget()).stream())


@pytest.mark.parametrize("choice", CHOICES, ids=named)
def test_weighted_rows_keep_exactly_their_solutions(choice):
    for seed in range(12 if "encoding" in choice else 50):
        model, truth = random_model(f"{seed} {named(choice)}")
        assert sorted(solutions(model, **choice)) == truth, seed


@pytest.mark.parametrize("choice", CHOICES[:4], ids=named)
def test_every_rule_gives_each_secret_once(choice):
    for kind in KINDS:
        puzzle = ruled_puzzle(named(choice), kind, space=100)
        found = solutions(build_model(puzzle, Budget()), **choice)
        assert sorted(map(Grid(puzzle).spell, found)) == brute_force(puzzle), kind


@pytest.mark.parametrize("encoding", ["kmtotalizer", "mtotalizer"])
def test_a_modulo_totalizer_allows_the_bound_and_no_more(encoding):
    rng = random.Random(0)
    for size in (3, 4, 5, 8, 9, 10, 17, 26):
        variables = list(range(1, size + 1))
        for bound in range(1, size - 1):
            clauses, _ = at_most_clauses(variables, bound, encoding, size)
            with Solver(bootstrap_with=clauses) as solver:
                for true in (bound, bound + 1, bound, bound + 1, size, rng.randint(0, size)):
                    chosen = rng.sample(variables, true)
                    values = [each if each in chosen else -each for each in variables]
                    assert solver.solve(values) == (true <= bound)


def test_repeated_encoding_leaks_no_memory():
    """PySAT's own modulo totalizer would lose 5 MB here."""
    process, literals = psutil.Process(), list(range(1, 201))
    at_most_clauses(literals, 50, "kmtotalizer", 200)
    before = process.memory_info().rss
    for _ in range(100):
        at_most_clauses(literals, 50, "kmtotalizer", 200)
    assert process.memory_info().rss - before < 2_000_000


@pytest.fixture
def cubes(monkeypatch):
    """Cubes so small, and so soon given up, that tiny Models have several. Lists the outcomes."""
    outcomes = []
    give_back = conquer.Cubes._give_back

    def noting(self, cube, conflicts):
        outcomes.append(conflicts)
        give_back(self, cube, conflicts)

    monkeypatch.setattr(conquer.Cubes, "_give_back", noting)
    monkeypatch.setattr(conquer, "FIRST_ENTROPY", 1.5)
    monkeypatch.setattr(fits, "suits_newton", lambda model: model.rows > 0)
    return outcomes


def answered(model, **choice):
    """Past presolve, which would settle such small Models, straight to the back end."""
    backend = import_module(f"numbermind_cp.backends.{choice['backend']}")
    with closing(backend.answers(model, Settings(**choice), Budget(), None)) as answers:
        return sorted(iter(lambda: next(answers).assignment, None))


@pytest.mark.parametrize("choice", [{"backend": "cpsat", "workers": 2}, CHOICES[1]], ids=named)
def test_cubes_miss_no_solution_and_repeat_none(choice, cubes):
    for seed in range(30):
        model, truth = random_model(f"cubes {seed}")
        assert answered(model, **choice) == truth, seed
    for kind in KINDS:
        puzzle = ruled_puzzle("cubes", kind, space=100)
        found = answered(build_model(puzzle, Budget()), **choice)
        assert sorted(map(Grid(puzzle).spell, found)) == brute_force(puzzle), kind
    assert len(cubes) > 60


@pytest.mark.parametrize("backend", ["cpsat", "sat"])
def test_a_cube_that_is_given_up_is_split_and_searched(backend, cubes, monkeypatch):
    monkeypatch.setattr(conquer, "FIRST_ENTROPY", 100)
    monkeypatch.setattr(conquer, "PATIENCE", 0.01)
    model = build_model(planted("uniform", 12, 4, 7, 0)[0], Budget())
    truth = solutions(model, backend="search")
    assert answered(model, backend=backend, workers=2) == sorted(truth)
    assert len(truth) > 10
    assert None in cubes


@pytest.mark.parametrize("backend", ["cpsat", "sat"])
def test_the_solver_meets_conflicts_in_the_cubes_of_a_hard_puzzle(
    backend, cubes, euler, monkeypatch
):
    monkeypatch.setattr(conquer, "FIRST_ENTROPY", 18)
    result = nm.solve(euler, backend=backend, workers=1)
    assert (result.status, result.solutions) == ("unique", ("4640261571849533",))
    assert sum(filter(None, cubes)) > 20 * len(cubes) > 20
