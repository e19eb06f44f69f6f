"""Time this checkout beside another, turn about: `python -m benchmarks.regression FOLDER`.

FOLDER holds another commit with its kernels built in place. Each time is the best of its runs.
"""

import compileall
import json
import os
import subprocess
import sys
from pathlib import Path
from statistics import geometric_mean
from tempfile import TemporaryDirectory

import numbermind_cp as nm

from .families import FAMILIES, planted
from .targets import MODELS, report, timed

TURNS = 3
COMMAND_TURNS = 11
SIZES = [(family, *sizes[0]) for family, sizes in FAMILIES.items() if family != "real"]
SIZES += [("exam", 200, 4, 1000), ("dense", 200, 2, 110), ("uniform", 9, 6, 11)]
WARM = """
import json, sys, time, numbermind_cp as nm
best = []
for job, path in json.loads(sys.argv[1]):
    puzzle, laps, call = nm.load(path), [], getattr(nm, job)
    while len(laps) < 3 or sum(laps) < 0.1:
        started = time.perf_counter()
        call(puzzle)
        laps.append(time.perf_counter() - started)
    best.append(min(laps))
print(json.dumps(best))
"""


def python(checkout: Path, *arguments: object) -> str:
    environment = {**os.environ, "PYTHONPATH": str(checkout)}
    line = [sys.executable, *map(str, arguments)]
    return subprocess.run(
        line, cwd=checkout, env=environment, capture_output=True, text=True
    ).stdout


def report_ratios(what: str, names: list[str], turns: list[list[list[float]]]) -> None:
    """`turns[turn][side][job]` is a time, with this checkout as the first side."""
    ours, theirs = ([min(laps) for laps in zip(*side)] for side in zip(*turns))  # noqa: B905
    ratios = [mine / other for mine, other in zip(ours, theirs, strict=True)]
    for name, ratio in zip(names, ratios, strict=True):
        report(f"{what}: {name}", ratio, "x", at_most=1.05)
    report(f"{what}: geometric mean", geometric_mean(ratios), "x", at_most=1.05)


def main(other: str) -> None:
    sides = MODELS.parent.resolve(), Path(other).resolve()
    for side in sides:
        compileall.compile_dir(side / "numbermind_cp", quiet=1)
    euler = nm.load(MODELS / "euler185.txt")
    puzzles = {"Euler 185": euler, "its first 12 clues": euler.with_clues(euler.clues[:12])}
    puzzles |= {"{} {}×{}×{}".format(*size): planted(*size, seed=100)[0] for size in SIZES}
    with TemporaryDirectory() as folder:
        files = {name: str(Path(folder, str(number))) for number, name in enumerate(puzzles)}
        for name, puzzle in puzzles.items():
            Path(files[name]).write_text(nm.dumps(puzzle))
        jobs = [("solve", name) for name in puzzles]
        jobs += [(job, "its first 12 clues") for job in ("count", "odds", "suggest")]
        jobs += [(job, "Euler 185") for job in ("count", "explain")]
        names, calls = list(map(", ".join, jobs)), [(job, files[name]) for job, name in jobs]

        def warm(side: Path) -> list[float]:
            return json.loads(python(side, "-c", WARM, json.dumps(calls)))

        def whole(side: Path) -> list[float]:
            return [
                timed(lambda c=call: python(side, "-m", "numbermind_cp", *c))[0] for call in calls
            ]

        report_ratios("warm", names, [list(map(warm, sides)) for _ in range(TURNS)])
        report_ratios("command", names, [list(map(whole, sides)) for _ in range(COMMAND_TURNS)])


if __name__ == "__main__":
    main(*sys.argv[1:])
