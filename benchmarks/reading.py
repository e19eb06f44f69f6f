"""Reading: a large class in each form, the cost of a plain file, and how soon a refusal comes."""

import io
import json
import os
import random
import subprocess
import sys
import zipfile
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from timeit import repeat
from typing import Any

import numbermind_cp as nm
from numbermind_cp.puzzle import limits

from .families import planted
from .random_files import outcome, random_file
from .targets import MODELS, report, run_parts

_RANDOM_FILES = 100_000
_ANSWERS = {"A": "Rises", "B": "Falls", "C": "Stays the same", "D": "None of these"}
_FIRST_READ = """
import sys, time, numbermind_cp as nm, numbermind_cp.cli.main
started = time.process_time()
nm.load(sys.argv[1])
print(time.process_time() - started)
"""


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


def large_class() -> None:
    puzzle, key = planted("exam", 200, 4, 10_000, seed=1)
    rows = [(f"Student {n}", *clue[:2]) for n, clue in enumerate(puzzle.clues, 1)]
    header = ["Name", *(f"Q{n}" for n in range(1, 201)), "Score"]
    letters = [header, *([name, *guess, count] for name, guess, count in rows)]
    words = [header, *([name, *map(_ANSWERS.get, guess), count] for name, guess, count in rows)]
    objects = [{"name": name, "answers": guess, "score": count} for name, guess, count in rows]
    forms = {
        "CSV": (_csv([("Name", "Answers", "Score"), *rows]), 2),
        "CSV, a column a question": (_csv(letters), 2),
        "CSV, text answers": (_csv(words), 2),
        "plain text": ("".join(f"{g} {c}\n" for _, g, c in rows).encode(), None),
        "named lines": ("".join(f"{n}: {g} ({c} right)\n" for n, g, c in rows).encode(), None),
        "JSON": (json.dumps(objects).encode(), None),
    }
    # The workbook is made last, since a child's peak memory starts from this process's.
    workbook = (("xlsx, text answers", (_xlsx(rows), 5)) for rows in [words])
    for form, (data, target) in chain(forms.items(), workbook):
        with TemporaryDirectory() as folder:
            (path := Path(folder) / "class").write_bytes(data)
            seconds, megabytes, _, output = _solve(path)
        if json.loads(output)["solutions"] not in ([key], [list(map(_ANSWERS.get, key))]):
            raise SystemExit(f"the class as {form} did not give its key")
        report(
            f"read and solve 10,000 sheets of 200 questions, {form}", seconds, "s", at_most=target
        )
        if form == "CSV":
            report("  peak memory, or this process's own if more", megabytes, "MB", at_most=500)


def limits_passed() -> None:
    with TemporaryDirectory() as folder:
        for what, write in _past_the_limits():
            write(path := Path(folder) / "puzzle")
            seconds, _, code, _ = _solve(path)
            if code != 2:
                raise SystemExit(f"{what} was not refused")
            report(f"refuse {what}", seconds, "s", at_most=1)


def random_files() -> None:
    """Ordinary files have only documented wording. The others are made to mislead."""
    samples = map(random_file, range(_RANDOM_FILES))
    tally = Counter((sample.ordinary, outcome(sample)) for sample in samples)
    for ordinary, kind in ((True, "ordinary"), (False, "misleading")):
        total = sum(count for (each, _), count in tally.items() if each == ordinary)
        report(f"refused, of {total:,} {kind} random files", tally[ordinary, "refused"], "files")
    misread = tally[True, "misread"] + tally[False, "misread"]
    report(f"misread, of all {_RANDOM_FILES:,}", misread, "files", at_most=0)


def _csv(rows: list[Any]) -> bytes:
    return "".join(",".join(map(str, row)) + "\n" for row in rows).encode()


def _xlsx(rows: list[Any]) -> bytes:
    """An empty workbook with its sheet filled in as Excel does. openpyxl would take a minute."""
    from openpyxl import Workbook
    from openpyxl.utils import get_column_letter

    letters = [get_column_letter(number) for number in range(1, len(rows[0]) + 1)]
    strings: dict[str, int] = {}

    def cell(place: str, value: object) -> str:
        if not isinstance(value, str):
            return f'<c r="{place}"><v>{value}</v></c>'
        return f'<c r="{place}" t="s"><v>{strings.setdefault(value, len(strings))}</v></c>'

    sheet = "".join(
        f'<row r="{n}">{"".join(map(cell, [f"{c}{n}" for c in letters], row))}</row>'
        for n, row in enumerate(rows, 1)
    )
    shared = "".join(f"<si><t>{text}</t></si>" for text in strings)
    parts = {
        "xl/worksheets/sheet1.xml": f"<worksheet><sheetData>{sheet}</sheetData></worksheet>",
        "xl/sharedStrings.xml": f"<sst>{shared}</sst>",
    }
    Workbook().save(empty := io.BytesIO())
    file = io.BytesIO()
    with zipfile.ZipFile(empty) as old, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as new:
        for name in {*old.namelist(), *parts}:
            new.writestr(name, parts.get(name) or old.read(name), compresslevel=1)
    return file.getvalue()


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
    # The random files take minutes, and run only when named.
    run_parts(small_puzzles, large_class, limits_passed, *[random_files] * bool(sys.argv[1:]))
