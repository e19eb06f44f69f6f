"""Which SAT solver and encoding suits which puzzle: the measurement behind the defaults."""

import sys
from statistics import geometric_mean

import numbermind_cp as nm
from numbermind_cp.cli.output import duration
from numbermind_cp.runtime.settings import AT_MOST_SOLVERS, CLAUSE_ENCODINGS, SAT_SOLVERS, Settings

from .families import planted

LIMIT = 3
# Small enough for SAT, and run without presolve, which would settle the exam alone.
PUZZLES = [
    ("euler", 16, 10, 30),
    ("uniform", 18, 4, 14),
    ("binary", 30, 2, 12),
    ("exam", 50, 4, 30),
]


def main(seeds: int = 3) -> None:
    solver, encoding = Settings(encoding="kmtotalizer").sat_pair()
    pairs = [(solver, each) for each in CLAUSE_ENCODINGS]
    pairs += [(each, encoding) for each in SAT_SOLVERS if each not in (solver, *AT_MOST_SOLVERS)]
    pairs += [(each, "native") for each in AT_MOST_SOLVERS]
    names = [f"{family} {'×'.join(map(str, size))}" for family, *size in PUZZLES]
    print("| Solver | Encoding |", " | ".join(names), "| all |")
    print("| --- " * (len(names) + 3) + "|")
    for solver, encoding in pairs:
        options = {"sat_solver": solver, "encoding": encoding, "time_limit": LIMIT}
        means = [
            geometric_mean(
                nm.solve(planted(*size, seed)[0], backend="sat", presolve=False, **options).seconds
                for seed in range(seeds)
            )
            for size in PUZZLES
        ]
        cells = map(duration, [*means, geometric_mean(means)])
        print(f"| {solver} | {encoding} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
