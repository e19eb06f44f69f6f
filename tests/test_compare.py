"""`compare`: isolated runs, the rows for time-outs and crashes, and disagreement."""

import csv
import json

import pytest

import numbermind_cp as nm
from benchmarks.families import planted
from numbermind_cp.comparing import compare as job

from .conftest import MODELS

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
