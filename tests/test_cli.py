"""The `solve` and `check` commands: their output, and their exit codes."""

import json
import subprocess
import sys

import pytest

from numbermind_cp.cli.main import COMMANDS

from .conftest import MODELS

SAMPLE = MODELS / "sample.txt"


def test_human_output(cli):
    code, out, _ = cli("solve", MODELS / "euler185.txt")
    secret, verdict, facts = out.splitlines()
    assert (code, secret, verdict) == (0, "4640261571849533", "This secret is proved unique.")
    assert facts.startswith("Read 22 clues, length 16, alphabet 0-9. Decided by search")


def test_two_solutions_and_where_they_differ(cli, saved):
    code, out, _ = cli("solve", saved("TT. 1\n..T 1\n"))
    assert code == 3
    assert sorted(out.splitlines()[:3]) == ["FTT", "TFT", "^^"]


@pytest.mark.parametrize(
    ("text", "options", "status", "solutions", "code"),
    [
        ("TT 2", [], "unique", ["TT"], 0),
        ("TT 2", ["--first"], "found", ["TT"], 0),
        ("TT 2\nTF 0", [], "none", [], 1),
        ("TT 2\nTF 0", ["--all"], "none", [], 1),
        ("TT 1", [], "multiple", ["FT", "TF"], 3),
        ("TT 1", ["--all"], "multiple", ["FT", "TF"], 0),
        ("TT 1", ["--time-limit", 0], "unknown", [], 4),
    ],
)
def test_json_and_exit_codes(cli, saved, text, options, status, solutions, code):
    got, out, _ = cli("solve", saved(text), "--alphabet", "TF", "--json", *options)
    result = json.loads(out)
    assert (got, result["status"], sorted(result["solutions"])) == (code, status, solutions)
    assert {"clues", "alphabet", "backend", "seconds", "complete"} <= set(result)


def test_several_puzzles_give_the_highest_code(cli, cases):
    code, out, _ = cli("solve", cases / "key-to-knowledge.txt", "--alphabet", "01", "--json")
    statuses = [json.loads(line)["status"] for line in out.splitlines()]
    assert (code, statuses) == (3, ["unique", "none", "multiple"])


def test_check_names_the_broken_clues(cli):
    assert cli("check", SAMPLE, "39542")[0] == 0
    code, out, _ = cli("check", SAMPLE, "39540", "--json")
    assert (code, json.loads(out)["broken"]) == (1, [{"clue": 1, "stated": 2, "actual": 1}])


@pytest.mark.parametrize(
    "arguments",
    [
        ["solve", "no-such-file"],
        ["solve", SAMPLE, "--backend", "quantum"],
        ["solve", SAMPLE, "--limit", "2"],
        ["solve"],
        ["dissolve"],
        ["check", SAMPLE, "123"],
    ],
)
def test_bad_usage_gets_one_line(cli, arguments):
    code, out, error = cli(*arguments)
    assert (code, out, len(error.splitlines())) == (2, "", 1)


def test_help_lists_every_command(cli):
    code, out, _ = cli("--help")
    assert code == 0
    assert all(name in out for name in COMMANDS)


def test_the_default_imports_no_solver_library():
    script = (
        "import sys; from numbermind_cp.cli.main import run; run(['solve', '-']);"
        "print(sorted({'ortools', 'pysat', 'numpy', 'rich', 'openpyxl'} & set(sys.modules)))"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], input=SAMPLE.read_text(), capture_output=True, text=True
    )
    lines = done.stdout.splitlines()
    assert (lines[0], lines[-1]) == ("39542", "[]")
