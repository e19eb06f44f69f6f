"""Reading: a large class in each form, the cost of a plain file, and how soon a refusal comes."""

import json
import os
import random
import subprocess
import sys
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from timeit import repeat

import numbermind_cp as nm
from numbermind_cp.puzzle import limits

from .families import planted
from .targets import MODELS, report

_FIRST_READ = """
import sys, time, numbermind_cp as nm, numbermind_cp.cli.main
started = time.process_time()
nm.load(sys.argv[1])
print(time.process_time() - started)
"""


def main() -> None:
    small_puzzles()
    with TemporaryDirectory() as folder:
        path = Path(folder) / "puzzle"
        large_class(path)
        for what, write in _past_the_limits():
            write(path)
            seconds, _, code, _ = _solve(path)
            if code != 2:
                raise SystemExit(f"{what} was not refused")
            report(f"refuse {what}", seconds, "s", at_most=1)


def small_puzzles() -> None:
    euler = MODELS / "euler185.txt"
    line = [sys.executable, "-c", _FIRST_READ, str(euler)]
    # An installed package has its bytecode, which the first of these runs writes.
    caching = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}
    first_read = min(float(subprocess.check_output(line, env=caching)) for _ in range(7))
    report("read Euler 185 in a new process, imports included", first_read * 1e3, "ms", at_most=3)
    clues = [(clue.guess, clue.matches) for clue in nm.load(euler).clues]
    seconds = min(repeat(lambda: nm.Puzzle(clues, "0-9"), number=1000, repeat=7))
    report("build the Puzzle of Euler 185", seconds * 1e3, "us", at_most=15)


def large_class(path: Path) -> None:
    puzzle, key = planted("exam", 200, 4, 10_000, seed=1)
    rows = [(f"Student {n}", *clue[:2]) for n, clue in enumerate(puzzle.clues, 1)]
    questions = ",".join(f"Q{n}" for n in range(1, 201))
    forms = {
        "CSV": "Name,Answers,Score\n" + "".join(f"{n},{g},{c}\n" for n, g, c in rows),
        "CSV, a column a question": f"Name,{questions},Score\n"
        + "".join(f"{n},{','.join(g)},{c}\n" for n, g, c in rows),
        "plain text": "".join(f"{g} {c}\n" for _, g, c in rows),
        "text with names": "".join(f"{n}: {g} ({c} correct)\n" for n, g, c in rows),
        "JSON": json.dumps([{"name": n, "answers": g, "score": c} for n, g, c in rows]),
    }
    for form, text in forms.items():
        path.write_text(text)
        seconds, megabytes, _, output = _solve(path)
        if key not in output:
            raise SystemExit(f"the class as {form} did not give its key")
        what, has_target = f"read and solve 10,000 sheets of 200 questions, {form}", form == "CSV"
        report(what, seconds, "s", at_most=2 if has_target else None)
        report(
            "  peak memory, or this process's own if that is more",
            megabytes,
            "MB",
            at_most=500 if has_target else None,
        )


def _solve(path: Path) -> tuple[float, float, int, str]:
    """The seconds, peak megabytes, exit code and output of a whole command."""
    line = [sys.executable, "-m", "numbermind_cp", "solve", "--json", str(path)]
    started = perf_counter()
    with subprocess.Popen(
        line, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as run:
        output = run.stdout.read() if run.stdout else ""
        _, status, usage = os.wait4(run.pid, 0)
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return perf_counter() - started, megabytes, os.waitstatus_to_exitcode(status), output


def _past_the_limits() -> Iterator[tuple[str, Callable[[Path], object]]]:
    clues, length = limits.MAX_CLUES + 1, limits.MAX_LENGTH
    sheets = limits.MAX_GUESS_SYMBOLS // 250 + 1
    questions = ",".join(f"Q{n}" for n in range(1, 251))
    texts = {
        "too many positions": ("", "7", length + 1, " 1\n"),
        "one line of 60 MB": ("", "7", 60_000_000, " 1\n"),
        "one line of 30 million words": ("", "7 ", 30_000_000, "\n"),
        "too many plain clues": ("", "90342 2\n", clues, ""),
        "too many clues in Euler's form": ("", "90342 ;2 correct\n", clues, ""),
        "too many rows": ("Name,Answers,Score\n", "Student 1,90342,2\n", clues, ""),
        "too many JSON clues": (
            "[",
            '{"guess": "90342", "matches": 2},',
            clues - 1,
            '["90342", 2]]',
        ),
        "too many guess symbols": ("", "7" * 250 + " 1\n", sheets, ""),
        "too many cells": (f"{questions},Score\n", "A," * 250 + "1\n", sheets, ""),
        "too many candidates": ("candidates:", " crane", limits.MAX_CANDIDATES + 1, "\ncrane 1"),
        "too many lines": ("", "\n", 60_000_000, ""),
        "too large a file": ("", "90342 2\n", limits.MAX_FILE_BYTES // 8 + 1, ""),
        "deeply nested JSON": ("", "[", 1_000_000, ""),
    }
    for what, parts in texts.items():
        yield what, lambda path, p=parts: path.write_text(p[0] + p[1] * p[2] + p[3])
    yield "a binary file", lambda path: path.write_bytes(random.Random(1).randbytes(60_000_000))
    yield "a workbook that unpacks too far", _write_swollen_workbook


def _write_swollen_workbook(path: Path) -> None:
    with (
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("xl/worksheets/sheet1.xml", "w") as sheet,
    ):
        for _ in range(limits.MAX_UNPACKED_BYTES // 10**6 + 1):
            sheet.write(b" " * 10**6)


if __name__ == "__main__":
    main()
