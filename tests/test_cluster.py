"""The search on a local Dask cluster, with a worker killed on the way."""

import json
import os
import signal

import pytest

import numbermind_cp as nm
from benchmarks.families import planted
from numbermind_cp.backends import search
from numbermind_cp.search import parallel_search

distributed = pytest.importorskip("distributed")

PUZZLE, SECRET = planted("uniform", 36, 4, 23, seed=1)
LOOSER = planted("uniform", 36, 4, 23, seed=0)[0]
FATAL_CUBE = 4


@pytest.fixture(scope="module")
def client():
    with (
        distributed.LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
        ) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture(autouse=True)
def short_slices(monkeypatch):
    monkeypatch.setattr(search, "ALONE_MS", 0)
    monkeypatch.setattr(parallel_search._Cluster, "slice_ms", (1, 1))


class Saboteur:
    """Passes cubes to the cluster, and kills a worker once several are under way."""

    def __init__(self, client):
        client.wait_for_workers(2)
        self.executor = client.get_executor(pure=False)
        self.victim = min(client.run(os.getpid).values())
        self.submitted = 0

    def submit(self, *task):
        self.submitted += 1
        if self.submitted == FATAL_CUBE:
            os.kill(self.victim, signal.SIGKILL)
        return self.executor.submit(*task)


def test_the_verdict_survives_a_killed_worker(client):
    executor = Saboteur(client)
    result = nm.solve(PUZZLE, backend="search", executor=executor)
    assert (result.status, result.solutions) == ("unique", (SECRET,))
    assert executor.submitted > FATAL_CUBE


def test_the_count_survives_a_killed_worker(client):
    executor = Saboteur(client)
    result = nm.count(LOOSER, backend="search", executor=executor)
    assert (result.count, result.exact) == (nm.count(LOOSER).count, True)
    assert executor.submitted > FATAL_CUBE


def test_the_scheduler_option(client, cli, saved):
    address = client.scheduler.address
    code, out, _ = cli("solve", saved(PUZZLE), "--scheduler", address, "--json")
    assert (code, json.loads(out)["solutions"]) == (0, [SECRET])


def test_a_cluster_without_workers_is_refused(cli, saved, monkeypatch):
    monkeypatch.setattr("numbermind_cp.cli.cluster.WORKER_SECONDS", 0.1)
    with distributed.LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None) as empty:
        code, _, error = cli("solve", saved(PUZZLE), "--scheduler", empty.scheduler_address)
    assert code == 2 and "has no workers" in error
