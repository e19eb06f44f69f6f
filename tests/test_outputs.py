"""Outputs destroy nothing, and the standard streams work however they are redirected."""

import csv
import errno
import io
import os
import pickle
import shlex
import subprocess
import sys
import time

import psutil
import pytest

import numbermind_cp as nm
from numbermind_cp.cli.main import run
from numbermind_cp.runtime.budget import Budget
from numbermind_cp.runtime.worker import Worker

from .conftest import MODELS

SAMPLE = MODELS / "sample.txt"
EXAM = "alphabet: A-C\npositions: =Q1, Q2\nAB 1\nBB 1\n"
posix = pytest.mark.skipif(os.name != "posix", reason="needs a POSIX shell")


class ClosedPipe(io.StringIO):
    def __init__(self, number):
        super().__init__()
        self.number = number

    def write(self, _):
        raise OSError(self.number, os.strerror(self.number))


def shell(line, folder, **variables):
    """Run a shell line, in which NM is the command and SAMPLE a puzzle."""
    line = line.replace("NM", f"{shlex.quote(sys.executable)} -m numbermind_cp")
    line = line.replace("SAMPLE", shlex.quote(str(SAMPLE)))
    environment = {**os.environ, "PYTHONPATH": str(MODELS.parent), **variables}
    return subprocess.run(line, shell=True, cwd=folder, env=environment, capture_output=True)


@posix
@pytest.mark.parametrize("output", ["/dev/stdout >>", "/dev/fd/3 3>>", "log >>", "/dev/stderr 2>>"])
def test_a_log_is_appended_to(tmp_path, output):
    (tmp_path / "log").write_text("earlier\n")
    assert shell(f"NM compile SAMPLE --to opb -o {output} log", tmp_path).returncode == 0
    assert (tmp_path / "log").read_text().startswith("earlier\n* #variable=")


@posix
def test_a_certificate_on_standard_output_keeps_the_verdict(tmp_path):
    assert shell("NM solve SAMPLE --proof /dev/stdout > both", tmp_path).returncode == 0
    expected = (MODELS / "sample.proof").read_text().splitlines()[0]
    lines = (tmp_path / "both").read_text().splitlines()
    assert lines[0] == expected and lines[-3:-1] == ["39542", "This secret is proved unique."]


@pytest.mark.parametrize(
    "arguments",
    [
        ["odds", "--plot"],
        ["odds", "-o"],
        ["compare", "--plot"],
        ["solve", "--proof"],
        ["solve", "-o"],
        ["compile", "--to", "lp", "-o"],
    ],
    ids=" ".join,
)
def test_an_input_is_never_overwritten(cli, saved, tmp_path, arguments):
    puzzle = saved(SAMPLE.read_text(), "p.svg")
    (tmp_path / "link.svg").hardlink_to(puzzle)
    for output in puzzle, tmp_path / "link.svg":
        code, _, error = cli(arguments[0], puzzle, *arguments[1:], output)
        assert code == 2 and "it is an input" in error
    assert puzzle.read_text() == SAMPLE.read_text()


def test_two_outputs_cannot_share_a_file(cli, tmp_path):
    code, _, error = cli("solve", SAMPLE, "-o", tmp_path / "x", "--proof", tmp_path / "." / "x")
    assert code == 2 and "two outputs" in error and not (tmp_path / "x").exists()


@posix
@pytest.mark.parametrize(
    ("line", "code", "out", "error"),
    [
        ("NM solve SAMPLE >&-", 2, b"", b"Error: standard output is closed\n"),
        ("NM solve - <&-", 2, b"", b"Error: cannot read -: standard input is closed\n"),
        ("NM solve SAMPLE --all <&- 2>&-", 0, b"39542\n", b""),
        ("NM solve missing 2>&-", 2, b"", b""),
        ("NM solve SAMPLE --all --limit 99999999999999999999999 2>/dev/null", 0, b"39542\n", b""),
    ],
)
def test_closed_streams_and_huge_numbers(tmp_path, line, code, out, error):
    done = shell(line, tmp_path)
    assert (done.returncode, done.stdout, done.stderr) == (code, out, error)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_a_full_disk_is_one_line(tmp_path):
    done = shell("NM solve SAMPLE > /dev/full", tmp_path)
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1)


@posix
def test_redirected_text_is_utf_8_whatever_the_code_page(tmp_path):
    line = "NM generate --length 4 --alphabet АБВГ --secret ГАВА > p && NM solve p"
    done = shell(line, tmp_path, PYTHONIOENCODING="cp1252")
    assert done.stdout.decode().splitlines()[0] == "ГАВА"


@pytest.mark.parametrize("number", [errno.EPIPE, errno.EINVAL])
def test_a_closed_pipe_has_either_error_code(monkeypatch, capsys, number):
    monkeypatch.setattr(sys, "stdout", ClosedPipe(number))
    assert (run(["solve", str(SAMPLE)]), capsys.readouterr().err) == (141, "")


@pytest.mark.parametrize("command", ["solve", "odds"])
def test_a_key_is_written_though_the_reader_has_left(monkeypatch, tmp_path, command):
    monkeypatch.setattr(sys, "stdout", ClosedPipe(errno.EPIPE))
    assert run([command, str(SAMPLE), "-o", str(tmp_path / "key.csv")]) == 141
    assert len((tmp_path / "key.csv").read_text().splitlines()) == 6


def test_a_coarse_clock_changes_no_time():
    script = (
        "import time; time.monotonic = lambda: 0.0; import numbermind_cp as nm;"
        f"puzzle = nm.load({str(MODELS / 'euler185.txt')!r});"
        "result = nm.solve(puzzle, backend='native', time_limit=0.005);"
        "print(result.status, result.seconds >= 0.005)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "unknown True\n"


def thread_stacks(outlet):
    import traceback

    outlet.send(["".join(traceback.format_stack(each)) for each in sys._current_frames().values()])


def wait_for_ever(outlet):
    outlet.send(os.getpid())
    time.sleep(60)


def test_no_thread_of_a_worker_reads_standard_input():
    """On Windows, that makes `import numpy` hang."""
    with Worker(f"{__name__}:thread_stacks", isolated=True) as worker:
        stacks = worker.receive(Budget(30))
    assert len(stacks) == 2 and not any("stdin" in stack for stack in stacks)


def test_a_worker_ends_with_its_parent():
    script = (
        "import os; from tests.test_outputs import Budget, Worker;"
        f"worker = Worker('{__name__}:wait_for_ever', isolated=True).__enter__();"
        "print(worker.receive(Budget()), flush=True); os._exit(0)"
    )
    child = int(subprocess.check_output([sys.executable, "-c", script], cwd=MODELS.parent))

    def running():
        try:
            return psutil.Process(child).status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    assert not all(running() and not time.sleep(0.05) for _ in range(400))


def test_a_worker_that_dies_before_it_reads_its_task_is_reported(monkeypatch):
    start = subprocess.Popen

    def dead(*arguments, **options):
        child = start(*arguments, **options)
        child.kill()
        child.wait()
        return child

    monkeypatch.setattr(subprocess, "Popen", dead)
    with (
        Worker("os:getpid", isolated=True) as worker,
        pytest.raises(nm.InternalError, match="ended"),
    ):
        worker.receive(Budget(30))


def test_an_interrupt_survives_pickling(sample):
    result = nm.solve(sample)
    assert pickle.loads(pickle.dumps(nm.Interrupted(result))).result == result


def test_the_key_marks_an_answer_that_no_one_gave(cli, saved, tmp_path):
    code, out, _ = cli("solve", saved(EXAM), "-o", tmp_path / "key.csv")
    assert code == 0 and "Found by elimination: =Q1." in out
    with open(tmp_path / "key.csv", newline="") as file:
        heading, first, second = csv.reader(file)
    assert heading[:3] == ["question", "answer", "certain"]
    assert first[:3] == ["'=Q1", "C", "no"] and "dropped" in first[3]
    assert second == ["Q2", "B", "yes", ""]


def test_no_key_is_written_where_several_fit(cli, saved):
    key = saved("earlier", "key.csv")
    code, _, error = cli("solve", saved("TT 1\n"), "-o", key)
    assert (code, key.read_text()) == (3, "earlier") and "odds -o" in error
