"""Time `explain` on real answer sheets, with regraded questions and wrong scores planted."""

import csv
import json
import random
from functools import partial
from pathlib import Path
from statistics import median
from typing import NamedTuple

import numbermind_cp as nm

from .targets import cases, report, timed

# Each regraded question with what it accepts, and each wrong score's clue with the right score.
Planted = tuple[tuple[tuple[int, tuple[str, ...] | str], ...], tuple[tuple[int, int], ...]]
BLANKS = ("NA", "8")
# A wrong score is off by at most this.
SLIP = 5
AUDITS = 100


class Exam(NamedTuple):
    sheets: list[list[str]]
    key: list[str]


def real_exam(cases: Path, name: str) -> Exam:
    key = json.loads((cases / "exams" / "keys.json").read_text("utf-8"))[name]
    _, *rows = csv.reader((cases / "exams" / f"{name}.csv").read_text("utf-8").splitlines())
    return Exam([["" if cell in BLANKS else cell for cell in row[: len(key)]] for row in rows], key)


def planted_audit(
    exam: Exam, sheets: int, regrades: int, wrong: int, seed: int
) -> tuple[nm.Puzzle, Planted]:
    """A sample of the sheets with its alphabet left to be inferred, and the faults in it."""
    rng = random.Random(f"audit {seed}")
    sample, length = rng.sample(exam.sheets, sheets), len(exam.key)
    accepted: list[tuple[str, ...] | str] = [(answer,) for answer in exam.key]
    regraded = sorted(rng.sample(range(length), regrades))
    for at in regraded:
        others = sorted({sheet[at] for sheet in sample} - {exam.key[at], ""})
        pairs = [tuple(sorted([exam.key[at], rng.choice(others)]))] if others else []
        accepted[at] = rng.choice(["all", (), *pairs])
    scores = [
        sum(each == "all" or answer in each for answer, each in zip(sheet, accepted, strict=True))
        for sheet in sample
    ]
    changes = tuple((at + 1, scores[at]) for at in sorted(rng.sample(range(sheets), wrong)))
    for clue, right in changes:
        near = range(max(right - SLIP, 0), min(right + SLIP, length) + 1)
        scores[clue - 1] = rng.choice([score for score in near if score != right])
    questions = tuple((at + 1, accepted[at]) for at in regraded)
    return nm.Puzzle(sample, scores=scores), (questions, changes)


def main() -> None:
    """The seconds are those of the whole call, with its repairs and its conflict."""
    if (folder := cases()) is None:
        print("The audits of real sheets need NUMBERMIND_CASES.")
        return
    exam, rng = real_exam(folder, "dataMedicaltest"), random.Random(0)
    seconds, settled, refused = [], 0, 0
    for seed in range(1000, 1000 + AUDITS):
        regrades, wrong = divmod(rng.randint(1, 15), 4)
        puzzle, _ = planted_audit(exam, 300, regrades, wrong, seed)
        try:
            took, result = timed(partial(nm.explain, puzzle))
        except nm.InputError:
            # Questions credited to no one, and nothing else, look like answers on no sheet.
            refused += 1
            continue
        seconds.append(took)
        faults = [len(each.questions) + len(each.changes) for each in result.accounts]
        settled += result.account_simplest and faults[0] <= regrades + wrong and took <= 5
    what = "300 real sheets of 100 questions, up to 3 regrades and 3 wrong scores"
    print(what)
    report(
        f"  proved simplest in 5 s, and as simple as planted, of {AUDITS}", settled, "", at_least=95
    )
    report("  asked for the alphabet instead", refused, "")
    report("  median", median(seconds), "s")
    report("  worst", max(seconds), "s", at_most=5)


if __name__ == "__main__":
    main()
