"""The search shared among threads or an executor, and beside CP-SAT under `auto`."""

import random
import subprocess
import threading
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from time import sleep

import pytest

import numbermind_cp as nm
from benchmarks import awkward
from benchmarks.families import planted
from numbermind_cp.backends import auto, cpsat, search
from numbermind_cp.model.lowering import build_model
from numbermind_cp.model.presolve import presolve
from numbermind_cp.runtime.budget import Budget
from numbermind_cp.runtime.errors import Remark
from numbermind_cp.search import parallel_search

LOOSE, _ = planted("uniform", 17, 2, 6, seed=1)


@pytest.fixture
def eager(monkeypatch):
    """Share the work out at once and in tiny slices, so that small puzzles split many times."""
    monkeypatch.setattr(search, "ALONE_MS", 0)
    monkeypatch.setattr(search, "compiled", lambda: True)
    monkeypatch.setattr(parallel_search._Threads, "slice_ms", (0.01, 0.01))
    monkeypatch.setattr(parallel_search._Cluster, "slice_ms", (0.01, 0.01))


@pytest.fixture
def spy(monkeypatch):
    """Replace an attribute by one that also notes each result, in the list that is returned."""

    def watch(owner, name):
        results, original = [], getattr(owner, name)

        def noting(*arguments, **options):
            results.append(original(*arguments, **options))
            return results[-1]

        monkeypatch.setattr(owner, name, noting)
        return results

    return watch


def listed(puzzle, **options):
    result = nm.solve(puzzle, all=True, **options)
    assert result.complete
    return sorted(result.solutions)


@pytest.mark.parametrize("size", [(10, 10, 13), (12, 4, 7), (17, 2, 6), (34, 2, 11)])
def test_lanes_neither_lose_nor_repeat_a_solution(size, either_fit, eager, spy):
    puzzle, secret = planted("uniform", *size, seed=1)
    truth = listed(puzzle, backend="search", workers=1)
    assert secret in truth
    splits, threads = spy(parallel_search.ParallelSearch, "_split"), spy(parallel_search, "Thread")
    for workers in (2, 5):
        splits.clear(), threads.clear()
        assert listed(puzzle, backend="search", workers=workers) == truth
        assert any(splits)
        assert 2 <= len(threads) <= workers
        assert not any(thread.is_alive() for thread in threads)
    splits.clear()
    with ThreadPoolExecutor(2) as executor:
        assert listed(puzzle, backend="search", executor=executor, workers=4) == truth
    assert any(splits)


def test_a_time_out_in_a_lane_ends_every_thread(eager, spy):
    threads = spy(parallel_search, "Thread")
    puzzle, _ = planted("uniform", 80, 4, 48, seed=0)
    result = nm.solve(puzzle, backend="search", workers=3, time_limit=0.3)
    assert result.status == "unknown"
    assert threads
    assert not set(threads) & set(threading.enumerate())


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


@pytest.fixture(params=["random", "structured"])
def at_once(request, monkeypatch):
    """Let CP-SAT in from the start, by either of the two ways."""
    monkeypatch.setattr(auto, "looks_random", lambda model: request.param == "random")
    for name in ("FIRST_REVIEW", "SURE_TURN", "FIRST_BRIEF_TURN"):
        monkeypatch.setattr(auto, name, 1e-9)
    for name in ("TURN_FACTOR", "BRIEF_SHARE"):
        monkeypatch.setattr(auto, name, 1e9)


def hold_search_until(ready, monkeypatch):
    step = search.Search.step
    monkeypatch.setattr(search.Search, "step", lambda self: step(self) if ready() else idle())


def idle():
    sleep(0.002)
    return []


def test_auto_merges_both_streams_without_repeats(at_once, monkeypatch, spy):
    truth = listed(LOOSE, backend="search")
    monkeypatch.setattr(auto._Rival, "answers", first_answer_only(auto._Rival.answers))
    heard, steps = spy(auto._Rival, "answers"), spy(search.Search, "step")
    hold_search_until(lambda: any(heard), monkeypatch)
    assert listed(LOOSE, time_limit=60) == truth
    (theirs,) = filter(None, heard)
    assert any(theirs[0].assignment in step for step in steps)


def first_answer_only(answers):
    """CP-SAT falls silent after one solution, which the search then finds again."""
    given = []

    def limited(rival):
        if given:
            return []
        given.extend(answers(rival)[:1])
        return given[:]

    return limited


def test_auto_credits_cpsat_when_the_search_is_stuck(sample, at_once, monkeypatch):
    hold_search_until(lambda: False, monkeypatch)
    result = nm.solve(sample, presolve=False, time_limit=60)
    assert (result.status, result.solutions, result.backend) == ("unique", ("39542",), "cpsat")


def test_auto_goes_on_when_the_process_of_cpsat_dies(sample, at_once, monkeypatch, spy):
    def doomed(command, start=subprocess.Popen, **options):
        return start([command[0], "-c", "import os; os.read(0, 1); os._exit(9)"], **options)

    monkeypatch.setattr(cpsat, "loaded", lambda: False)
    monkeypatch.setattr(subprocess, "Popen", doomed)
    remarks, workers = spy(Budget, "remark"), spy(cpsat, "worker")
    hold_search_until(lambda: remarks, monkeypatch)
    with pytest.warns(Remark, match="CP-SAT stopped, so the search goes on alone"):
        result = nm.solve(sample, presolve=False, time_limit=60)
    assert (result.status, result.solutions, result.backend) == ("unique", ("39542",), "search")
    assert len(remarks) == len(workers) == 1


@pytest.mark.parametrize(
    ("make", "expected"),
    [
        (awkward.family("uniform", 100, 2, 31), True),
        (awkward.family("euler", 22, 10, 40), True),
        (awkward.mostly_blank(150, 2, 70, 12), False),
        (awkward.repeated_columns(300, 4, 16, 12), False),
    ],
)
def test_which_puzzles_look_random(make, expected):
    model = presolve(build_model(make(random.Random(0)), Budget()), Budget()).model
    assert auto.looks_random(model) == expected


def test_a_random_puzzle_gives_cpsat_only_brief_turns(monkeypatch):
    clock = Budget()
    rival = auto._Rival(build_model(LOOSE, clock), None, clock, None)
    monkeypatch.setattr(rival, "_start", lambda threads: vars(rival).update(_worker=True))
    running = 0
    for tick in range(1, 10_000):
        monkeypatch.setattr(clock, "elapsed", lambda now=tick / 100: now)
        rival.review(None)
        running += bool(rival._worker)
        assert running <= 0.16 * tick
    assert running > 100
