"""Time limits and Ctrl-C: an honest result, and nothing left running."""

import json
import os
import signal
import subprocess
import sys
import threading

import psutil
import pytest

import numbermind_cp as nm
from benchmarks.families import planted

HARD, _ = planted("uniform", 70, 10, 85, seed=0)
MANY = nm.Puzzle([("0123456789012345", 3), ("9876543210987654", 2)], "0-9")
RUNS = [
    {"backend": "auto"},
    {"backend": "search"},
    {"backend": "cpsat"},
    {"backend": "native"},
    {"backend": "sat"},
    {"backend": "sat", "sat_solver": "cadical195"},
    {"backend": "sat", "sat_solver": "gluecard4"},
    {"backend": "sat", "sat_solver": "glucose4", "encoding": "totalizer"},
]


@pytest.fixture(autouse=True)
def nothing_left_behind():
    threads, children = set(threading.enumerate()), set(psutil.Process().children())
    yield
    assert set(threading.enumerate()) <= threads
    assert set(psutil.Process().children()) <= children


@pytest.mark.parametrize("options", RUNS, ids=str)
def test_out_of_time_is_unknown(options):
    for limit in (0, 0.25):
        result = nm.solve(HARD, time_limit=limit, **options)
        assert (result.status, result.complete) == ("unknown", False)


@pytest.mark.skipif(os.name == "nt", reason="sends a POSIX signal")
@pytest.mark.parametrize("options", RUNS, ids=str)
def test_ctrl_c_raises_with_the_result(options):
    timer = threading.Timer(0.25, os.kill, (os.getpid(), signal.SIGINT))
    timer.start()
    with pytest.raises(nm.Interrupted) as caught:
        nm.solve(HARD, **options)
    timer.join()
    assert caught.value.result.status == "unknown"


@pytest.mark.skipif(os.name == "nt", reason="sends a POSIX signal")
@pytest.mark.parametrize("backend", ["auto", "cpsat", "sat", "native"])
def test_an_interrupted_listing_is_still_json(backend, saved):
    line = [sys.executable, "-m", "numbermind_cp", "solve", saved(MANY), "--all", "--json"]
    with subprocess.Popen([*line, "--backend", backend], stdout=subprocess.PIPE) as process:
        out = process.stdout.read(200)
        process.send_signal(signal.SIGINT)
        result = json.loads(out + process.stdout.read())
    assert (process.returncode, result["status"], result["complete"]) == (130, "unknown", False)
    assert nm.check(MANY, result["solutions"][-1]).fits
