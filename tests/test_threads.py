"""The search shared among threads or an executor, and beside CP-SAT under `auto`."""

from concurrent.futures import Executor, Future, ThreadPoolExecutor

import pytest

import numbermind_cp as nm
from benchmarks.families import planted
from numbermind_cp.backends import auto, search
from numbermind_cp.search import parallel_search as crew

SIZES = [(8, 10, 12), (12, 4, 8), (17, 2, 6), (10, 3, 5)]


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


@pytest.mark.parametrize("size", SIZES)
def test_lanes_neither_lose_nor_repeat_a_solution(size, either_fit, eager):
    puzzle, secret = planted("uniform", *size, seed=1)
    truth = listed(puzzle, backend="cpsat", presolve=False)
    assert secret in truth
    for workers in (1, 2, 5):
        assert listed(puzzle, backend="search", workers=workers) == truth
    with ThreadPoolExecutor(2) as executor:
        assert listed(puzzle, backend="search", executor=executor, workers=4) == truth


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
