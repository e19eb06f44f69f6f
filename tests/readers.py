"""Other people's solvers. Each reads an exported file, and gives its secret or None."""

import os
import re
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

SAT4J = ("/usr/share/java/org.sat4j.core.jar", "/usr/share/java/org.sat4j.pb.jar")
# HiGHS gets a process of its own, since OR-Tools carries another copy of it.
HIGHS = """
import sys, highspy
highs = highspy.Highs()
highs.setOptionValue("output_flag", False)
assert highs.readModel(sys.argv[1]) == highspy.HighsStatus.kOk
highs.run()
verdicts = {"Optimal": "SATISFIABLE", "Infeasible": "UNSATISFIABLE"}
print("s", verdicts[highs.modelStatusToString(highs.getModelStatus())])
values = zip(highs.getLp().col_names_, highs.getSolution().col_value)
print("v", *(name for name, value in values if value > 0.5))
"""


def need(present, reader):
    if not present:
        outcome = pytest.fail if os.environ.get("NUMBERMIND_REQUIRE_READERS") else pytest.skip
        outcome(f"{reader} is not installed")


def run(*command):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=60, check=False)
    assert done.stdout, done.stderr
    return done.stdout


def read_back(path, answer):
    """Spell a solver's `v` lines with nothing but the comments in the file."""
    if re.search(r"^s UNSATISFIABLE", answer, re.M):
        return None
    assert re.search(r"^s SATISFIABLE", answer, re.M), answer
    true = set(" ".join(re.findall(r"^v(.*)", answer, re.M)).replace("x", "").split())
    cells = re.findall(r"^. cell (\d+) position (\d+) symbol (.)$", path.read_text("utf-8"), re.M)
    chosen = [(int(position), symbol) for cell, position, symbol in cells if cell in true]
    return "".join(symbol for _, symbol in sorted(chosen))


def cadical(path):
    need(shutil.which("cadical"), "cadical")
    return read_back(path, run("cadical", "--strict", "-q", path))


def sat4j(path):
    need(shutil.which("java") and all(Path(jar).exists() for jar in SAT4J), "sat4j")
    java = ["java", "-XX:TieredStopAtLevel=1", "-cp", os.pathsep.join(SAT4J)]
    return read_back(path, run(*java, "org.sat4j.pb.LanceurPseudo2007", path))


def highs(path):
    need(find_spec("highspy"), "highspy")
    return read_back(path, run(sys.executable, "-c", HIGHS, path))


def minizinc(path):
    need(shutil.which("minizinc"), "minizinc")
    first_line = run("minizinc", "--solver", "gecode", path).splitlines()[0]
    return None if first_line == "=====UNSATISFIABLE=====" else first_line


def ortools(path):
    from google.protobuf import text_format
    from ortools.sat.python import cp_model

    model, solver = cp_model.CpModel(), cp_model.CpSolver()
    if path.suffix == ".pb":
        model.proto.ParseFromString(path.read_bytes())
    else:
        text_format.Parse(path.read_text("utf-8"), model.proto)
    solver.parameters.num_workers = 1
    solver.parameters.catch_sigint_signal = False
    status = solver.solve(model)
    if status == cp_model.INFEASIBLE:
        return None
    assert status == cp_model.OPTIMAL
    values = zip(model.proto.variables, solver.response_proto.solution, strict=True)
    return "".join(cell.name[-2] for cell, value in values if value and cell.name.startswith("x["))


# By the ending of the file: its format, and who reads it.
READERS = {
    "cnf": ("dimacs", cadical),
    "opb": ("opb", sat4j),
    "lp": ("lp", highs),
    "mzn": ("minizinc", minizinc),
    "pb": ("cpsat", ortools),
    "pbtxt": ("cpsat", ortools),
}
