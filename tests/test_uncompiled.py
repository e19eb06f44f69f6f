"""The kernels as plain Python, as they run where there is no C compiler."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent
SELECTED = [
    "tests/test_backends.py::test_edge_cases",
    "tests/test_backends.py::test_random_puzzles[auto-True]",
    "tests/test_backends.py::test_random_puzzles[search-False]",
    "tests/test_backends.py::test_random_puzzles[sat-True]",
    "tests/test_search.py::test_each_fit_against_brute_force",
    "tests/test_meet_in_middle.py::test_against_brute_force",
    "tests/test_strategy.py::test_every_rule_matches_minimax[points]",
    "tests/test_strategy.py::test_long_lines_match_minimax[1]",
    "tests/test_strategy.py::test_published_totals[puzzle0-854]",
    "tests/test_solve.py::test_euler_is_unique[auto]",
]


def test_the_source_passes_without_its_machine_code(tmp_path):
    binaries = shutil.ignore_patterns("*.so", "*.pyd", "__pycache__")
    for folder in ("numbermind_cp", "tests", "benchmarks", "models"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=binaries)

    def python(*arguments):
        environment = {**os.environ, "PYTHONPATH": str(tmp_path)}
        line = [sys.executable, *arguments]
        return subprocess.run(line, cwd=tmp_path, env=environment, capture_output=True, text=True)

    assert "(uncompiled kernels)" in python("-m", "numbermind_cp", "--version").stdout
    run = python("-m", "pytest", "-q", *SELECTED)
    assert run.returncode == 0, run.stdout
