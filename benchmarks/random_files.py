"""Random files, laid out as people lay them out, each made from a puzzle that is known."""

import csv
import io
import random
from collections.abc import Callable
from typing import Any, NamedTuple

import numbermind_cp as nm

_NAMES = "Ann,Bea,Cy,Di,Ed,Flo,Gus,Max,Al,Bo,Em,Fay,Ann Lee,Bo Day,Mark,May".split(",")
_ALPHABETS = ("ABCD", "ABCDE", "abcd", "TF", "1234", "0123456789")
_WORDS = (
    ("red", "tan", "navy", "crimson"),
    ("RED", "TAN", "SKY"),
    ("A", "B", "BD", "ACD"),
    ("Rises", "Falls", "None", "Stays the same"),
    ("Mean", "Median", "Mode", "Range"),
    ("7", "12", "49", "100"),
)
_SCORES = (
    *("Score", "Total", "Correct", "matches", "Points", "Questions correct", "# correct"),
    *("Score (max {n})", "Grade/{n}.00", "Raw score", "Earned Points", "Punkte", "Number right"),
)
# A reader that does not know these must refuse the file, or else read it rightly.
_ODD_SCORES = ("Obtained", "Osumat", "OK")
_MISSES = ("Wrong", "Not correct", "distance", "Errors", "Fehler", "Virheet", "Lost")
_GUESSES = ("Answers", "Guess", "Response", "Entry", "Code", "Student answers", "Vastaukset")
_TOPICS = (
    "Prime number,Capital,Time zones,Planet,Correct spelling,Author,Total area,Oslo,Word order,"
    "Name the river,Date of the war,Points of a compass,Which is correct?,What is 7 squared?,"
    "What is 3 squared?,What is 12 squared?,Class of 99"
).split(",")
_SERIES = ("Q{}", "Question {}", "Item.{}", "{}", "Response {}", "{}. What is next?", "Stu{}")
_TITLES = ("Spring quiz", "Week 3", "Exported 2024-06-01", "Number Mind", "Biology 2", "Quiz 2024")
_LINES = (
    *("{g} {c}", "{g} ;{c} correct", "{g}: {c}/{n}", "{k}. {g} ({c} right)", "{c} {g}"),
    *("{name}: {g} -> {c}", "{name} {g} {c}", "Student {k} {g} {c}", "{k} {g} {c}", "{g},{c}"),
    *("{name},{g},{c}", "- {g} - {c}", "{g}\t{c}", "{g} has {c} correct", "[{g}] {c} richtig"),
    *("{g} {c} out of {n} ({p}%)", "Guess {k}: {g}, score: {c}", "{g} = {c}  # {name}"),
)
_TRICKY_LINES = (
    *("{g} {w} wrong", "{g} {w} Fehler", "{g} errors: {w}", "{g} {w} virhettä", "{id} {g} {c}"),
    *("{g} {w} not correct", "{w} off: {g}", "{g} {c} {name}", "{g} {k} {c}", "{k} {c} {g}"),
)


class Sample(NamedTuple):
    """`ordinary` is whether the file has only wording that the manual promises to read."""

    text: str
    clues: list[tuple[tuple[str, ...], int]]
    ordinary: bool


def random_file(seed: int) -> Sample:
    rng = random.Random(seed)
    symbols = rng.choice(_WORDS) if rng.random() < 0.25 else tuple(rng.choice(_ALPHABETS))
    length = rng.randint(3, 9)
    key = rng.choices(symbols, k=length)
    clues = []
    for _ in range(rng.randint(3, 16)):
        guess = tuple(right if rng.random() < 0.4 else rng.choice(symbols) for right in key)
        clues.append((guess, sum(map(str.__eq__, guess, key))))
    text, ordinary = (_table if rng.random() < 0.6 else _lines)(rng, clues)
    return Sample(text, clues, ordinary)


def outcome(sample: Sample) -> str:
    """One of "read", "refused" and "misread"."""
    try:
        puzzle = nm.loads(sample.text)
    except nm.InputError:
        return "refused"
    bounds = zip(puzzle.clues, puzzle.low, puzzle.high, strict=True)
    found = [(tuple(clue.guess), low) for clue, low, high in bounds if low == high]
    return "read" if found == sample.clues and puzzle.feedback == "exact" else "misread"


def _lines(rng: random.Random, clues: list[Any]) -> tuple[str, bool]:
    ordinary = rng.random() < 0.8
    layout = rng.choice(_LINES if ordinary else _TRICKY_LINES)
    has_words = any(symbol[1:] for guess, _ in clues for symbol in guess)
    between = rng.choice([" ", ", ", ","] if has_words else ["", "", "", " ", ","])
    if layout.endswith(("{c} {g}", "{k} {c}")) and clues[0][0][0].isdecimal():
        # By the manual, a row of numbers is a guess and then its count, whatever else was meant.
        layout, between = ("{g} {c}", between) if has_words else (layout, "")
    length = len(clues[0][0])
    lines = [rng.choice(_TITLES), ""] if rng.random() < 0.3 else []
    for number, (guess, count) in enumerate(clues, 1):
        fields = {"g": between.join(guess), "c": count, "w": length - count, "n": length}
        fields |= {"k": number, "p": round(100 * count / length), "id": rng.randint(1000, 99999)}
        lines.append(layout.format(name=rng.choice(_NAMES), **fields))
    return "\n".join(lines), ordinary and not has_words and "Biology 2" not in lines


def _table(rng: random.Random, clues: list[Any]) -> tuple[str, bool]:
    guesses, counts = zip(*clues, strict=True)
    length, rows = len(guesses[0]), range(len(clues))

    def column(heading: str, cell: Callable[[int], object]) -> list[Any]:
        return [heading, *map(cell, rows)]

    has_words = any(symbol[1:] for guess in guesses for symbol in guess)
    if rng.random() < 0.3 and not has_words:
        answers = [[rng.choice(_GUESSES), *map("".join, guesses)]]
    else:
        series = rng.choice(_SERIES)
        headings = rng.choice(
            [rng.sample(_TOPICS, length), *[[series.format(n + 1) for n in range(length)]] * 2]
        )
        answers = [list(cells) for cells in zip(headings, *guesses, strict=True)]
    ordinary = rng.random() < 0.85
    if ordinary or rng.random() < 0.5:
        heading = rng.choice(_SCORES if ordinary else _ODD_SCORES).format(n=length)
        shape = rng.choice(["{}", "{}", "{}.00", f"{{}} / {length}"])
        score = column(heading, lambda row: shape.format(counts[row]))
    else:
        score = column(rng.choice(_MISSES), lambda row: length - counts[row])
    extras = [
        column("Student ID", lambda _: rng.randint(10 ** (length - 1), 10**length - 1)),
        column("Period", lambda _: rng.randint(1, 4)),
        column("Timestamp", lambda row: f"1/5/2024 10:{row:02}:00"),
        column("Email address", lambda row: f"s{row}@example.org"),
        column("#", lambda row: row + 1),
        column("Passed", lambda row: "Yes" if counts[row] * 2 > length else "No"),
        column("Percent", lambda row: round(100 * counts[row] / length)),
        column("Possible points", lambda _: length),
        column("Gender", lambda _: rng.choice("FM")),
        column("Incorrect", lambda row: length - counts[row]),
        column("Time taken", lambda _: f"{rng.randint(5, 40)} mins"),
        column("Grade", lambda _: rng.choice([9, 10])),
        column("House", lambda _: rng.choice(["North", "South"])),
    ]
    extras = rng.sample(extras, rng.choice([0, 0, 1, 2, 4]))
    names = [column(rng.choice(["Name", "Student", ""]), lambda _: rng.choice(_NAMES))]
    names = names if rng.random() < 0.8 else []
    cut = rng.randint(0, len(extras))
    middle = [*answers, score] if rng.random() < 0.7 else [score, *answers]
    columns = [*names, *extras[:cut], *middle, *extras[cut:]]
    table = [list(cells) for cells in zip(*columns, strict=True)]
    if names and rng.random() < 0.3:
        figures = [rng.choice([length, "0.5", "1.25"]) for _ in columns[1:]]
        table.append([rng.choice(["Average", "Total", "Class mean", "% correct"]), *figures])
    if rng.random() < 0.2:
        table[:0] = [[rng.choice(_TITLES)] + [""] * (len(columns) - 1), [""] * len(columns)]
    file = io.StringIO()
    csv.writer(file, delimiter=rng.choice(",,;\t")).writerows(table)
    return file.getvalue(), ordinary
