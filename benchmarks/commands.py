"""Time every command, as a process and through Python, on sizes that nothing was tuned to.

Run as `python -m benchmarks.commands [SEED]`. A time in brackets is a run that met its limit.
"""

import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numbermind_cp as nm
from numbermind_cp.cli.exits import BAD_INPUT, OUT_OF_TIME
from numbermind_cp.cli.output import duration

from .families import planted
from .targets import command, timed

LIMIT = 10
SIZES = [
    ("uniform", 9, 6, 11),
    ("exam", 40, 5, 8),
    ("exam", 75, 3, 90),
    ("dense", 1000, 10, 2400),
    ("exam", 2000, 4, 10_000),
    ("loose", 2000, 2, 20),
]
Job = tuple[list[object], Callable[[nm.Puzzle], object]]


def jobs(secret: str, folder: Path) -> dict[str, Job]:
    """By name: the arguments after FILE, and the same call in Python."""
    proof, model = folder / "proof", folder / "model"
    limited: dict[str, Job] = {
        "solve": ([], nm.solve),
        "solve --backend cpsat": ([], partial(nm.solve, backend="cpsat")),
        "solve --backend sat": ([], partial(nm.solve, backend="sat")),
        "count": ([], nm.count),
        "odds": ([], nm.odds),
        "suggest": ([], nm.suggest),
        "explain": ([], nm.explain),
        "compile --to opb": (["-o", model], partial(nm.compile, to="opb", output=model)),
        "solve --proof": ([proof], partial(nm.solve, proof=proof)),
        "verify": ([proof], partial(nm.verify, proof=proof)),
    }
    return {"check": ([secret], partial(nm.check, secret=secret))} | {
        name: ([*arguments, "--time-limit", LIMIT], partial(call, time_limit=LIMIT))
        for name, (arguments, call) in limited.items()
    }


def measure(name: str, job: Job, puzzle: nm.Puzzle, file: Path) -> str:
    (verb, *options), (arguments, call) = name.split(), job
    whole, done = timed(lambda: command(verb, file, *options, *arguments))
    if done.returncode == BAD_INPUT:
        return "-"
    if done.returncode == OUT_OF_TIME:
        return f"({duration(whole)})"
    # A fresh Puzzle, which has nothing cached.
    return f"{duration(whole)} / {duration(timed(partial(call, replace(puzzle)))[0])}"


def main(seed: int = 0) -> None:
    table: dict[str, list[str]] = {}
    for size in SIZES:
        puzzle, secret = planted(*size, seed)
        with TemporaryDirectory() as folder:
            file = Path(folder, "puzzle.txt")
            file.write_text(nm.dumps(puzzle))
            for name, job in jobs(secret, Path(folder)).items():
                table.setdefault(name, []).append(measure(name, job, puzzle, file))
                print(size, name, table[name][-1], file=sys.stderr)
    print("| Command |", " | ".join("{} {}×{}×{}".format(*size) for size in SIZES), "|")
    print("| --- " * (len(SIZES) + 1) + "|")
    for name, cells in table.items():
        print(f"| `{name}` |", " | ".join(cells), "|")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
