"""`compare`: isolated runs, the rows for time-outs and crashes, and disagreement."""

import csv
import json
import shlex
import shutil
import sys

import pytest

import numbermind_cp as nm
from benchmarks.families import planted
from numbermind_cp.comparing import compare as job

from .conftest import MODELS
from .readers import need

SAMPLE = MODELS / "sample.txt"


def test_all_four_back_ends_by_default(cli):
    code, out, _ = cli("compare", SAMPLE, "--json")
    result = json.loads(out)
    assert (code, result["agree"]) == (0, True)
    runs = {run["backend"]: run for run in result["runs"]}
    assert list(runs) == ["cpsat", "sat", "search", "native"]
    assert all(run["solutions"] == ["39542"] for run in runs.values())
    assert (runs["cpsat"]["variables"], runs["cpsat"]["constraints"]) == (50, 11)


def test_only_pairs_that_work_are_run(sample):
    result = nm.compare(
        sample,
        backends=["sat"],
        sat_solvers=["glucose4", "minicard"],
        encodings=["totalizer", "native"],
    )
    assert [(run.sat_solver, run.encoding, run.status) for run in result.runs] == [
        ("glucose4", "totalizer", "unique"),
        ("minicard", "totalizer", "unique"),
        ("minicard", "native", "unique"),
    ]


def test_a_time_out_and_a_refusal_are_rows():
    puzzle, _ = planted("uniform", 1000, 2, 100, seed=0)
    result = nm.compare(
        puzzle, backends=["sat", "native"], encodings=["seqcounter"], time_limit=0.1
    )
    assert [run.status for run in result.runs] == ["refused", "unknown"]
    assert result.agree


def test_a_crash_is_a_row(sample, monkeypatch):
    worker = job.Worker
    monkeypatch.setattr(job, "Worker", lambda *_, isolated: worker("sys:exit", isolated=isolated))
    result = nm.compare(sample, backends=["search", "native"])
    assert [run.status for run in result.runs] == ["crashed", "crashed"]


@pytest.mark.parametrize(
    ("one", "other", "agree"),
    [
        (("unique", ["A"]), ("unique", ["A"]), True),
        (("unique", ["A"]), ("unknown", []), True),
        (("multiple", ["A", "B"]), ("multiple", ["C", "D"]), True),
        (("unique", ["A"]), ("unique", ["B"]), False),
        (("unique", ["A"]), ("multiple", ["A", "B"]), False),
        (("unique", ["A"]), ("unknown", ["B"]), False),
        (("none", []), ("unknown", ["B"]), False),
    ],
)
def test_disagreement_exits_5(cli, monkeypatch, one, other, agree):
    runs = iter(job.Run("search", status=status, solutions=found) for status, found in (one, other))
    monkeypatch.setattr(job, "_isolated", lambda *_: next(runs))
    code, _, error = cli("compare", SAMPLE, "--backend", "search", "--backend", "native")
    assert (code, "disagree" in error) == ((0, False) if agree else (5, True))


def test_csv_and_plot(cli, saved, sample, tmp_path, monkeypatch):
    pytest.importorskip("matplotlib")
    saved(sample, "=1+1.txt")
    monkeypatch.chdir(tmp_path)
    code, out, _ = cli(
        "compare", "=1+1.txt", SAMPLE, "--backend", "search", "--csv", "--plot", "plot.svg"
    )
    rows = [(row["puzzle"], row["status"]) for row in csv.DictReader(out.splitlines())]
    assert (code, rows) == (0, [("'=1+1.txt", "unique"), (str(SAMPLE), "unique")])
    assert "puzzles settled, of 2" in (tmp_path / "plot.svg").read_text()


def test_wildcards_are_expanded_where_no_shell_has(cli, saved, sample, tmp_path):
    for name in "a.txt", "b.txt":
        saved(sample, name)
    code, out, _ = cli("compare", tmp_path / "*.txt", "--backend", "native", "--json")
    assert (code, [json.loads(line)["puzzle"][-5:] for line in out.splitlines()]) == (
        0,
        ["a.txt", "b.txt"],
    )


@pytest.mark.parametrize("command", ["clasp {opb}", "clasp {dimacs}", "cadical -q {dimacs}"])
def test_an_outside_solver_goes_through_the_blocking_clause(sample, command):
    need(shutil.which(command.split()[0]), command)
    contradictory = sample.with_clues([*sample.clues, ("39542", 4)])
    verdicts = {
        "unique": sample,
        "multiple": sample.with_clues(sample.clues[:3]),
        "none": contradictory,
    }
    for verdict, puzzle in verdicts.items():
        (run,) = nm.compare(puzzle, backends=[], solvers=[command]).runs
        assert (run.backend, run.status, run.variables >= 50) == (command, verdict, True)
        assert all(nm.check(puzzle, secret).fits for secret in run.solutions)


@pytest.mark.parametrize(
    ("script", "status", "detail"),
    [
        ("import time; time.sleep(60)", "unknown", ""),
        ("print('s UNKNOWN')", "unknown", "gave up"),
        ("exit('no licence')", "crashed", "no licence"),
        ("print('s SATISFIABLE'); print('v 1 11 21 31 41 0')", "crashed", "breaks the model"),
        ("import sys; open(sys.argv[2], 'w').write('UNSAT')", "none", ""),
    ],
)
def test_an_outside_solver_that_fails_is_a_row(sample, script, status, detail):
    line = shlex.join(
        [sys.executable, "-c", script, "{dimacs}", *["{answer}"] * (status == "none")]
    )
    limit = 0.2 if "sleep" in script else 30
    (run,) = nm.compare(sample, backends=[], solvers=[line], time_limit=limit).runs
    assert run.status == status and detail in run.detail


def test_no_shell_reads_an_outside_command(cli, tmp_path):
    marker = tmp_path / "made"
    line = f"{shlex.quote(sys.executable)} -c pass {{opb}} ; touch {marker} > {marker}"
    code, out, _ = cli("compare", SAMPLE, "--backend", "native", "--solver", line)
    assert (code, "crashed" in out, marker.exists()) == (0, True, False)


@pytest.mark.parametrize(
    "command", ["clasp", "no-such-program {opb}", "clasp '{opb}", "{opb} {lp}"]
)
def test_a_bad_outside_command_is_refused(cli, command):
    code, out, error = cli("compare", SAMPLE, "--solver", command)
    assert (code, out, len(error.splitlines())) == (2, "", 1)
