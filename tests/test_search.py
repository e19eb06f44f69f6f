"""The search on puzzles too large for brute force: against CP-SAT, across threads and fits."""

import random
from concurrent.futures import Executor, Future, ThreadPoolExecutor

import pytest

import numbermind_cp as nm
from benchmarks.awkward import family, sections
from benchmarks.families import planted
from numbermind_cp.backends import auto, search
from numbermind_cp.model.grid import Grid
from numbermind_cp.model.lowering import build_model
from numbermind_cp.model.model import blocking_row
from numbermind_cp.runtime.budget import Budget
from numbermind_cp.runtime.kernel import compiled
from numbermind_cp.search import parallel_search as crew
from numbermind_cp.search.cubes import new_tree

from .test_backends import assert_right
from .truth import random_puzzle

SIZES = [(8, 10, 12), (12, 4, 8), (22, 2, 7), (10, 3, 5)]


@pytest.fixture
def eager(monkeypatch):
    """Share the work out at once and in tiny slices, so that small puzzles split many times."""
    monkeypatch.setattr(search, "ALONE_MS", 0)
    monkeypatch.setattr(search, "compiled", lambda: True)
    monkeypatch.setattr(crew, "THREAD_SLICE", (0.01, 0.01))
    monkeypatch.setattr(crew, "REMOTE_SLICE", (0.01, 0.01))


def listed(puzzle, **options):
    result = nm.solve(puzzle, all=True, **options)
    assert result.complete
    return sorted(result.solutions)


@pytest.mark.parametrize("presolve", [True, False])
def test_each_fit_against_brute_force(either_fit, presolve):
    for seed in range(3000, 3000 + (400 if compiled() else 25)):
        assert_right(random_puzzle(seed), backend="search", presolve=presolve)


@pytest.mark.parametrize("size", SIZES)
def test_lanes_neither_lose_nor_repeat_a_solution(size, either_fit, eager):
    puzzle, secret = planted("uniform", *size, seed=1)
    truth = listed(puzzle, backend="cpsat", presolve=False)
    assert secret in truth
    for workers in (1, 2, 5):
        assert listed(puzzle, backend="search", workers=workers) == truth
    with ThreadPoolExecutor(2) as executor:
        assert listed(puzzle, backend="search", executor=executor, workers=4) == truth


@pytest.mark.parametrize("seed", range(12))
def test_independent_sections_multiply(seed):
    puzzle = sections(3, family("uniform", 5, 3, 4 + seed % 3))(random.Random(seed))
    truth = listed(puzzle, backend="native")
    assert listed(puzzle) == truth
    assert len(nm.solve(puzzle).solutions) == len(truth[:2])
    assert len(set(nm.solve(puzzle, all=True, limit=5).solutions)) == len(truth[:5])


@pytest.mark.skipif(not compiled(), reason="only compiled kernels choose the Newton fit")
@pytest.mark.parametrize("seed", range(4))
def test_a_row_with_much_room_does_not_mislead_the_fit(seed):
    puzzle, secret = planted("loose", 2000, 2, 20, seed)
    model = build_model(puzzle, Budget())
    tree = new_tree(
        model.with_rows([blocking_row(Grid(puzzle).cells_of(puzzle.encode(secret)))]), lambda: None
    )
    assert tree.walk(10**9, 1) and tree.nodes < 5000


class Unreliable(Executor):
    """Loses every `period`-th cube, after doing its work."""

    def __init__(self, period):
        self.period = period
        self.submitted = 0

    def submit(self, function, *arguments):
        self.submitted += 1
        future, result = Future(), function(*arguments)
        if self.submitted % self.period:
            future.set_result(result)
        else:
            future.set_exception(ConnectionError("worker lost"))
        return future


def test_a_failed_cube_is_walked_again(eager):
    puzzle, _ = planted("uniform", 22, 2, 7, seed=1)
    executor = Unreliable(period=7)
    assert listed(puzzle, executor=executor, workers=3, backend="search") == listed(puzzle)
    assert executor.submitted > 7


def test_a_cube_that_keeps_failing_is_never_refuted(euler, eager):
    with pytest.raises(nm.InternalError, match="worker lost"):
        nm.solve(euler, backend="search", executor=Unreliable(period=1))


def test_a_lost_cluster_is_an_error(euler, eager):
    executor = ThreadPoolExecutor(1)
    executor.shutdown()
    with pytest.raises(nm.InternalError, match="takes no more work"):
        nm.solve(euler, backend="search", executor=executor)


def test_auto_merges_both_streams_without_repeats(monkeypatch, eager):
    monkeypatch.setattr(auto, "FIRST_REVIEW", 0)
    monkeypatch.setattr(auto, "SURE_TURN", 0)
    monkeypatch.setattr(auto, "TURN_FACTOR", 1e9)
    monkeypatch.setattr(search, "BATCH", 1)
    for size in SIZES:
        puzzle, _ = planted("uniform", *size, seed=2)
        truth = listed(puzzle, backend="cpsat")
        assert listed(puzzle, backend="auto") == truth


def test_auto_credits_cpsat_when_the_search_is_stuck(sample, monkeypatch):
    monkeypatch.setattr(search.Search, "step", lambda self: [])
    result = nm.solve(sample, presolve=False)
    assert (result.status, result.solutions, result.backend) == ("unique", ("39542",), "cpsat")
