"""Other people's solvers. Each reads exported files, and lists every secret in each of them."""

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
for path in sys.argv[1:]:
    highs = highspy.Highs()
    highs.setOptionValue("output_flag", False)
    assert highs.readModel(path) == highspy.HighsStatus.kOk
    names = highs.getLp().col_names_
    highs.run()
    for style in (0, 1, 4):
        highs.writeSolution(f"{path}.{style}.sol", style)
    while highs.getModelStatus() == highspy.HighsModelStatus.kOptimal:
        true = [at for at, value in enumerate(highs.getSolution().col_value) if value > 0.5]
        print("v", *(names[at] for at in true))
        highs.addRow(0, len(true) - 1, len(true), true, [1] * len(true))
        highs.run()
    assert highs.getModelStatus() == highspy.HighsModelStatus.kInfeasible
    print("next file")
"""


def need(present, reader):
    if not present:
        outcome = pytest.fail if os.environ.get("NUMBERMIND_REQUIRE_READERS") else pytest.skip
        outcome(f"{reader} is not installed")


def run(*command, text=None):
    need(shutil.which(command[0]), command[0])
    done = subprocess.run(command, input=text, capture_output=True, encoding="utf-8", timeout=60)
    assert done.stdout and not done.stderr.startswith("Traceback"), done.stderr
    return done.stdout


def true_cells(path, answer):
    """The variables and symbols of a solver's `v` lines, by nothing but the file's comments."""
    true = set(" ".join(re.findall(r"^v(.*)", answer, re.M)).replace("x", "").split())
    cells = re.findall(r"^. cell (\d+) position \d+ symbol (.+)$", path.read_text("utf-8"), re.M)
    return {cell: symbol for cell, symbol in cells if cell in true}


def cadical(paths):
    for path in paths:
        text, secrets = path.read_text("utf-8"), []
        while "s SATISFIABLE" in (answer := run("cadical", "--strict", "-q", text=text)):
            cells = true_cells(path, answer)
            secrets.append(cells.values())
            text = re.sub(r"(?m)^(p cnf \d+) (\d+)", lambda p: f"{p[1]} {int(p[2]) + 1}", text)
            text += "".join(f"-{cell} " for cell in cells) + "0\n"
        assert "s UNSATISFIABLE" in answer
        yield secrets


def clasp(paths):
    for path in paths:
        answer = run("clasp", "-n0", "--quiet=0", path)
        assert re.search("^s (UN)?SATISFIABLE", answer, re.M), answer
        yield [true_cells(path, part).values() for part in answer.split("c Answer")[1:]]


def sat4j(path):
    """Its output, for one file: Java is too slow to start for more."""
    need(all(Path(jar).exists() for jar in SAT4J), "sat4j")
    java = ["java", "-XX:TieredStopAtLevel=1", "-cp", os.pathsep.join(SAT4J)]
    return run(*java, "org.sat4j.pb.LanceurPseudo2007", path)


def highs(paths):
    """Also leaves the first solution of FILE in FILE.STYLE.sol, for three of HiGHS's styles."""
    need(find_spec("highspy"), "highspy")
    answers = run(sys.executable, "-c", HIGHS, *paths).split("next file\n")[:-1]
    for path, answer in zip(paths, answers, strict=True):
        yield [true_cells(path, line).values() for line in answer.splitlines()]


def minizinc(paths):
    for path in paths:
        *lines, last = run("minizinc", "--solver", "gecode", "-a", path).splitlines()
        assert last in ("=====UNSATISFIABLE=====", "=" * 10)
        yield [line.split(", ") if ", " in line else line for line in lines[::2]]


def ortools(paths):
    from google.protobuf import text_format
    from ortools.sat.python import cp_model

    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    solver.parameters.catch_sigint_signal = False
    for path in paths:
        model, secrets = cp_model.CpModel(), []
        if path.suffix == ".pb":
            model.proto.ParseFromString(path.read_bytes())
        else:
            text_format.Parse(path.read_text("utf-8"), model.proto)
        names = [variable.name for variable in model.proto.variables]
        while (status := solver.solve(model)) == cp_model.OPTIMAL:
            values = solver.response_proto.solution
            true = [at for at, name in enumerate(names) if values[at] and name.startswith("x[")]
            secrets.append([names[at][:-1].partition(",")[2] for at in true])
            model.proto.constraints.add().bool_or.literals.extend(~at for at in true)
        assert status == cp_model.INFEASIBLE
        yield secrets


# By the ending of the file: its format, and who reads it.
READERS = {
    "cnf": ("dimacs", cadical),
    "opb": ("opb", clasp),
    "lp": ("lp", highs),
    "mzn": ("minizinc", minizinc),
    "pb": ("cpsat", ortools),
    "pbtxt": ("cpsat", ortools),
}
