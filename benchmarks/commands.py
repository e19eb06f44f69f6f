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
from numbermind_cp.model.grid import Grid

from .families import RULED_FAMILIES, contest_puzzle, planted
from .targets import command, timed

LIMIT = 5
SIZES = [
    ("uniform", 9, 6, 11),
    ("exam", 40, 5, 8),
    ("weighted", 75, 3, 90),
    ("mastermind", 9, 7, 0),
    ("dense", 1000, 10, 2400),
    ("exam", 2000, 4, 10_000),
    ("loose", 2000, 2, 20),
]
Job = tuple[list[object], Callable[[nm.Puzzle], object]]


def jobs(secret: str, folder: Path) -> dict[str, Job]:
    """By name: the arguments after FILE, and the same call in Python."""
    proof, model, answer = folder / "proof", folder / "model", folder / "answer"
    limited: dict[str, Job] = {
        "solve": ([], nm.solve),
        "solve --backend cpsat": ([], partial(nm.solve, backend="cpsat")),
        "solve --backend sat": ([], partial(nm.solve, backend="sat")),
        "count": ([], nm.count),
        "odds": ([], nm.odds),
        "suggest": ([], nm.suggest),
        "strategy": ([], nm.strategy),
        "explain": ([], nm.explain),
        "compile --to opb": (["-o", model], partial(nm.compile, to="opb", output=model)),
        "solve --proof": ([proof], partial(nm.solve, proof=proof)),
        "verify": ([proof], partial(nm.verify, proof=proof)),
    }
    unlimited: dict[str, Job] = {
        "read": ([], lambda _: nm.dumps(nm.load(folder / "puzzle.txt"))),
        "check": ([secret], partial(nm.check, secret=secret)),
        "decode": ([answer], partial(nm.decode, answer=answer)),
    }
    return unlimited | {
        name: ([*arguments, "--time-limit", LIMIT], partial(call, time_limit=LIMIT))
        for name, (arguments, call) in limited.items()
    }


def measure(name: str, job: Job, puzzle: nm.Puzzle, file: Path) -> tuple[str, str]:
    """The time of the whole command, and of the call."""
    (verb, *options), (arguments, call) = name.split(), job
    whole, done = timed(lambda: command(verb, file, *options, *arguments))
    if done.returncode == BAD_INPUT:
        return "-", "-"
    if done.returncode == OUT_OF_TIME:
        return f"({duration(whole)})", "-"
    # A fresh Puzzle each time, which has nothing cached. A quick call is warmed up first.
    laps = [timed(partial(call, replace(puzzle)))[0] for _ in range(1 + (whole < 0.5))]
    return duration(whole), duration(laps[-1])


def _title(size: tuple[str, int, int, int]) -> str:
    return f"{size[0]} {'×'.join(map(str, filter(None, size[1:])))}"


def main(seed: int = 0) -> None:
    table: dict[str, list[tuple[str, str]]] = {}
    for size in SIZES:
        if size[0] in RULED_FAMILIES:
            puzzle = contest_puzzle(size[0], size[1:], seed)
            secret = nm.solve(puzzle).solutions[0]
        else:
            puzzle, secret = planted(*size, seed)
        cells = Grid(puzzle).cells_of(puzzle.encode(secret))
        with TemporaryDirectory() as folder:
            file = Path(folder, "puzzle.txt")
            file.write_text(nm.dumps(puzzle))
            Path(folder, "answer").write_text(f"v {' '.join(str(cell + 1) for cell in cells)} 0\n")
            for name, job in jobs(secret, Path(folder)).items():
                table.setdefault(name, []).append(measure(name, job, puzzle, file))
                print(size, name, table[name][-1], file=sys.stderr)
    for side, heading in enumerate(["Command", "In Python"]):
        print(f"\n| {heading} |", " | ".join(map(_title, SIZES)), "|")
        print("| --- " * (len(SIZES) + 1) + "|")
        for name, cells in table.items():
            print(f"| `{name}` |", " | ".join(cell[side] for cell in cells), "|")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
