"""Certificates and exports, each timed as whole commands and through the library."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numbermind_cp as nm
from numbermind_cp.encode.exporters import FORMATS

from .families import planted
from .targets import MODELS, cases, command, report, timed

CERTIFIED = [
    ("euler", 20, 10, 37),
    ("binary", 50, 2, 19),
    ("dense", 1000, 2, 560),
    ("exam", 200, 4, 1000),
]


def certify(
    name: str, path: Path, folder: Path, seconds: float | None = None, kb: float | None = None
) -> None:
    proof, puzzle = folder / "certificate", nm.load(path)

    def by_commands() -> None:
        proof.unlink(missing_ok=True)
        command("solve", path, "--proof", proof)
        command("verify", path, proof).check_returncode()

    if nm.solve(puzzle).status == "multiple":
        print(f"{name}: several secrets, so no certificate")
        return
    report(f"{name}: solve --proof, then verify", timed(by_commands, 3)[0], "s", at_most=seconds)
    report("  nm.solve(proof=...)", timed(lambda: nm.solve(puzzle, proof=proof))[0], "s")
    report("  nm.verify", timed(lambda: nm.verify(puzzle, proof))[0], "s")
    report("  certificate", proof.stat().st_size / 1000, "kB", at_most=kb)


def export(folder: Path) -> None:
    puzzle = planted("exam", 200, 4, 1000, seed=1)[0]
    path, model = saved(puzzle, folder), folder / "model"
    for to in FORMATS:
        seconds, done = timed(partial(command, "compile", path, "--to", to, "-o", model))
        done.check_returncode()
        target = 2 if to in ("opb", "lp") else None
        report(f"exam 200x4x1000: compile --to {to}", seconds, "s", at_most=target)
        report("  nm.compile", timed(partial(nm.compile, puzzle, to, output=model))[0], "s")
        report("  model", model.stat().st_size / 1e6, "MB")
    options = "--to", "dimacs", "--encoding", "totalizer"
    seconds, done = timed(lambda: command("compile", path, *options))
    assert "past the limit" in done.stderr
    report("exam 200x4x1000: refusing a CNF that is too large", seconds, "s")


def saved(puzzle: nm.Puzzle, folder: Path) -> Path:
    path = folder / "puzzle.txt"
    path.write_text(nm.dumps(puzzle), "utf-8")
    return path


def main() -> None:
    with TemporaryDirectory() as name:
        folder = Path(name)
        certify("Euler 185", MODELS / "euler185.txt", folder, seconds=1, kb=200)
        if outside := cases():
            certify("raphey-20", outside / "raphey-20.txt", folder, seconds=10)
        for family, length, symbols, clues in CERTIFIED:
            path = saved(planted(family, length, symbols, clues, seed=1)[0], folder)
            certify(f"{family} {length}x{symbols}x{clues}", path, folder)
        (guess, matches, *_), *others = planted("loose", 120, 2, 3, seed=1)[0].clues
        path = saved(nm.Puzzle([(guess, matches + 1), *others], "01"), folder)
        certify("three sheets of 120, one score off by one", path, folder)
        export(folder)


if __name__ == "__main__":
    main()
