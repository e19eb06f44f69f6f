"""CSV, TSV, Markdown tables, workbooks and JSON."""

import io
import json
import zipfile

import openpyxl
import pytest

from .sample_puzzle import DIGITS, SHEETS, laid_out, pairs, read, read_all, refusal

NAMED = "Name,Answers,Score\n" + laid_out("Student {n},{g},{c}")
WIDE = "Name,Q1,Q2,Q3,Q4,Q5,Total\n" + laid_out("Student {n},{cells},{c}", SHEETS)

TABLES = [
    ("guess,matches", "{g},{c}"),
    ("Score,Guess", "{c},{g}"),
    ("Name,Answers,Score,,", "{name},{g},{c},,"),
    ("Name, Answers, Score", "{name}, {g}, {c}"),
    ('"Name","Answers","Score"', '"Pupil, no. {n}","{g}","{c}"'),
    ("Name,Answers,Score", '"Pupil\n{n}",{g},{c}'),
    ("Name,Answers,Score", '{name},="{g}",{c}'),
    ("Name,Answers,Score", "{name},'{g},{c}/5"),
    ("Name,Answers,Score", "{name},{s},{c}.0"),
    ("Name,Answers,Score", '{name},"{cells}",{c}'),
    ("#,Guess,Correct", "{n},{g},{c}"),
    (",guess,count", "{n},{g},{c}"),
    ("Attempt,Code,Hits", "{n},{g},{c}"),
    ("Student ID,Class,Answers,Score,Percent", "{id},3,{g},{c},{percent}"),
    ("Name,Answers,Correct answers,Wrong,Total", "{name},{g},{c},1,5"),
    ("Name,Answers,Score (%),Score (out of 5)", "{name},{g},{percent},{c}"),
    ("Nimi,Vastaukset,Pisteet", "{name},{g},{c}"),
    ("Name,Entry,Score", "{name},{g},{c}"),
    ("Spring quiz 2024,,\nTeacher:,Room 4,\n,,\nName,Answers,Score", "{name},{g},{c}"),
    ("Pupil,Test,Test\nName,Answers,Score\n,(text),(points)", "{name},{g},{c}"),
    ("Name,Q1,Q2,Q3,Q4,Q5,Total", "{name},{cells},{c}"),
    ("Name,Total score,Q1,Q2,Q3,Q4,Q5", "{name},{c} / 5,{cells}"),
    ("ID,Group,1,2,3,4,5,Score,%", "{n},1,{cells},{c},{percent}%"),
    ("Name,Q1,Q2a,Q2b,Question 3,Q4,Total", "{name},{cells},{c}"),
    ("Q1,Q1 points,Q2,Q3,Q4,Q5,Total", "{g[0]},1,{g[1]},{g[2]},{g[3]},{g[4]},{c}"),
    ("Nimi,K1,K2,K3,K4,K5,Pisteet", "{name},{cells},{c}"),
    ("Q5,Q4,Q3,Q2,Q1,Score", "{g[4]},{g[3]},{g[2]},{g[1]},{g[0]},{c}"),
    ("Name,Score,Who?,Which is correct?,When?,Where?,Why?", "{name},{c},{cells}"),
    (
        "Name,Score,Name the capital,Colour,Tallest tree,Date of the war,Last one",
        "{name},{c},{cells}",
    ),
    ("Name,Answer 1,Answer 2,Answer 3,Answer 4,Answer 5,Score", "{name},{cells},{c}"),
    ("Name,Answers,,,,,Score", "{name},{cells},{c}"),
    ("", "{name},{cells},{c}"),
    ("", "{id},{cells},{c}"),
    ("", "{name},{g},{c},{percent}%"),
]


def workbook(*sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    return saved(book)


def saved(book):
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def rows_of(clues, guess=str):
    named = [[f"Student {n}", guess(g), c] for n, (g, c) in enumerate(clues, 1)]
    return [["Name", "Answers", "Score"], *named]


@pytest.mark.parametrize("clues", [DIGITS, SHEETS], ids=["digits", "sheets"])
@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
@pytest.mark.parametrize(("header", "row"), TABLES)
def test_tables(header, row, delimiter, clues):
    assert pairs(f"{header}\n{laid_out(row, clues)}\n".replace(",", delimiter)) == clues


@pytest.mark.parametrize("clues", [DIGITS, SHEETS], ids=["digits", "sheets"])
@pytest.mark.parametrize(("header", "row"), TABLES)
def test_a_damaged_row_is_never_skipped(header, row, clues):
    for at in (0, 3, 5):
        guess, count = clues[at]
        damages = [(guess, ""), (guess, "n/a"), (guess, 6), (guess + guess[1], count)]
        for damage in damages[: 3 if "{g[4]}" in row else 4]:
            damaged = [*clues[:at], damage, *clues[at + 1 :]]
            refusal(header + "\n" + laid_out(row.replace("{percent}", "40"), damaged))


def test_markdown():
    rule = "|---|:---:|--:|\n"
    assert pairs("| # | Guess | Matches |\n" + rule + laid_out("| {n} | `{g}` | {c} |")) == DIGITS
    assert (
        pairs("| Nimi | Koodi | Osumat |\n" + rule + laid_out("| {name} | {g} | {c} |")) == DIGITS
    )
    wide = WIDE.replace("Total\n", "Total\n" + "---," * 6 + "---\n").replace(",", " | ")
    assert pairs(wide) == SHEETS


@pytest.mark.parametrize(
    "row",
    [
        "Total,298779,8",
        "Average,,1.33",
        "Class average,,1",
        "Max,,2",
        "Student 7,,",
        ",,",
        "The end",
    ],
)
def test_rows_that_are_no_clues(row):
    assert pairs(NAMED + "\n" + row) == DIGITS


def test_rows_around_a_wide_table():
    more = "\nAverage,0.5,0.2,0.1,0.3,0.3,1.5\n% correct,50%,20%,10%,30%,30%,\nAbsent,,,,,,"
    assert pairs(WIDE + more) == SHEETS
    assert pairs(WIDE + "\nMax,A,B,B,A,D,1")[-1] == ("ABBAD", 1)
    assert pairs(WIDE + "\nAnswer key,A,B,,A,D,")[-1] == ("AB.AD", 4)
    assert pairs(WIDE + "\nStudent 7,,b, ,-,D,1")[-1] == (".B..D", 1)
    assert read("alphabet: A-E,,,,,,\n" + WIDE).alphabet == "ABCDE"
    assert read("alphabet,A-E,,,,,\n" + WIDE).alphabet == "ABCDE"
    assert read(WIDE).label(3) == "clue 3 (line 4, Student 3)"


def test_blanks_among_digits():
    assert pairs("Name,Answers,%,Score\nStudent 1,838.8,60,3") == [("838.8", 3)]
    assert pairs("2,3,0,3,9,0\n.,.,1,,5,2") == [("23039", 0), ("..1.5", 2)]


def test_answers_in_other_spellings():
    assert pairs("Q1,Q2,Q3,Score\nTRUE,FALSE,,1\nFalse,True,True,2") == [("TF.", 1), ("FTT", 2)]
    assert pairs("Answers,Score\nAB D,1\nABCD,2\nA CC,0")[::2] == [("AB.D", 1), ("A.CC", 0)]
    assert pairs("guess,matches\n9.0342E+04,2\n7.0794E+04,0") == DIGITS[:2]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (NAMED.replace("70794", "794").replace("34109", "4109"), "dropped leading zeros"),
        (NAMED.replace("70794", "7079"), "dropped leading zeros"),
        ("guess,matches\n5616185650518290,2\n3847439647293040,1", "zeros after its 15th digit"),
        ("5616185650518290\t2\n3847439647293040\t1", "zeros after its 15th digit"),
        ("5,61619E+15;2\n3,84744E+15;1", "rounded"),
        (NAMED.replace("39458", ""), "line 4 (Student 3) has no guess"),
        (NAMED.replace("39458", "#REF!"), "line 4"),
        (NAMED.replace("39458,2", "39458,"), "line 4 (Student 3) has no count"),
        (NAMED.replace("39458,2", "39458,#DIV/0!"), "no count, only '#DIV/0!'"),
        (NAMED.replace("39458,2", "39458,5-Feb"), "no count, only '5-Feb'"),
        (NAMED.replace("39458,2", "39458,40%"), "percentage"),
        (NAMED.replace("39458,2", "39458,2,1"), "line 4 (Student 3) has more cells"),
        (NAMED.replace("Student 3,39458,2", "Student 3 39458 2"), "line 4"),
        (NAMED.replace("Student 3", '"Student 3'), "line 4 opens a quote"),
        (NAMED + "\n\nOther quiz\n" + NAMED, "line 10 starts a second table"),
        ("Student 0,11111,1\n" + NAMED, "line 1 looks like a clue"),
        (WIDE.replace("3,C,A,D", "3,C,AB,D"), "line 4 (Student 3) has 'AB' as one answer"),
        (WIDE.replace("Q5", "Bonus"), "the column 'Bonus' may hold answers"),
        (WIDE + "\nMode,A,B,C,D,A,2", "line 8 (Mode) may be a clue or sum up"),
        ("Question,One,Two,Three\n1,1,2,1\n2,3,1,0\n3,2,2,1\nScore,2,1,0", "transpose"),
        ("Guess,Bulls,Cows\n" + laid_out("{g},{c},1"), "different game"),
        ("Guess,Score,Points\n" + laid_out("{g},{c},1"), "'Score' or 'Points'"),
        ("Name,Answers\n" + laid_out("{name},{g}"), "no column of counts"),
        ("Name,Score\n" + laid_out("Pupil,{c}"), "no column of guesses"),
        ("Name,Q1,Q2,Q3,Q4,Q5\n" + laid_out("{name},{cells}"), "no column of counts"),
    ],
)
def test_refused_tables(text, cause):
    assert cause in refusal(text)


def test_workbooks():
    assert pairs(workbook(rows_of(DIGITS))) == DIGITS
    assert pairs(workbook(rows_of(DIGITS, int))) == DIGITS
    assert pairs(workbook(DIGITS)) == DIGITS
    wide = [["Quiz"], [], [None, "Name", 1, 2, 3, 4, 5, "Score"]]
    wide += [[None, f"Student {c}", *map(int, g), c] for g, c in DIGITS]
    assert pairs(workbook(wide)) == DIGITS
    assert read(workbook(wide)).label(1) == "clue 1 (line 4, Student 2)"


def test_each_sheet_with_clues_is_a_puzzle():
    notes = [["Notes"], ["Version", 2], ["Marked on 5 March"]]
    totals = [["Name", "Score"], ["Student 1", 2], ["Student 2", 0]]
    assert pairs(workbook(notes, [], rows_of(DIGITS), totals)) == DIGITS
    puzzles = read_all(workbook(rows_of(DIGITS), rows_of(DIGITS[:2])))
    assert [len(puzzle.clues) for puzzle in puzzles] == [6, 2]
    assert "'Sheet1'" in refusal(workbook(rows_of(DIGITS), rows_of([("90342", None), *DIGITS])))


def test_numbers_in_workbooks():
    assert "rounded" in refusal(workbook(rows_of([("5616185650518290", 2)], int)))
    assert "rounded" in refusal(workbook([[5616185650518290, 2]]))
    with_zero = [("01234", 1), *DIGITS]
    assert "dropped leading zeros" in refusal(workbook(rows_of(with_zero, int)))
    book = openpyxl.load_workbook(io.BytesIO(workbook(rows_of(with_zero, int))))
    book.active["B2"].number_format = "00000"
    assert pairs(saved(book)) == with_zero


def test_formulas_need_their_saved_values():
    data = workbook(rows_of([("90342", "=1+1"), *DIGITS[1:]]))
    assert "line 2 (Student 1) has a formula without a saved value" in refusal(data)
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(file, "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"</f><v />", b"</f><v>2</v>"))
    assert pairs(file.getvalue()) == DIGITS
    assert "no readable xlsx" in refusal(data[:-40])


OBJECTS = [{"name": f"Student {n}", "answers": g, "score": c} for n, (g, c) in enumerate(DIGITS, 1)]


@pytest.mark.parametrize(
    "value",
    [
        dict(DIGITS),
        DIGITS,
        OBJECTS,
        [[int(g), c] for g, c in DIGITS],
        [[c, g] for g, c in DIGITS],
        [[g, str(c)] for g, c in DIGITS],
        [[list(map(int, g)), float(c)] for g, c in DIGITS],
        [["Student 1", g, c] for g, c in DIGITS],
        [["guess", "matches"], *DIGITS],
        [{g: c} for g, c in DIGITS],
        [{"g": g, "n": c} for g, c in DIGITS],
        [{"id": 1, "guess": g, "numCorrect": c, "total": 5} for g, c in DIGITS],
        [f"{g} ;{c} correct" for g, c in DIGITS],
        {"title": "Week 3", "alphabet": "0-9", "length": 5, "distinct": False, "clues": OBJECTS},
        {"guesses": dict(DIGITS)},
        {"guesses": OBJECTS},
        {"alphabet": "0-9", **dict(DIGITS)},
        {"guesses": [g for g, _ in DIGITS], "scores": [c for _, c in DIGITS]},
        {item["name"]: item for item in OBJECTS},
        {"puzzle": {"length": 5, "clues": DIGITS}},
    ],
)
def test_json(value):
    assert pairs(json.dumps(value)) == DIGITS
    assert pairs(json.dumps(value, indent=1).encode("utf-16")) == DIGITS
    assert pairs(repr(value)) == DIGITS


def test_json_as_people_edit_it():
    assert pairs("\n".join(map(json.dumps, OBJECTS))) == DIGITS
    assert pairs("\n".join(map(json.dumps, DIGITS))) == DIGITS
    assert pairs(f"```json\n// mine\n{json.dumps(OBJECTS, indent=1)[:-1]},]\n```") == DIGITS
    assert pairs("[[01234, 1], [70794, 0]]") == [("01234", 1), ("70794", 0)]
    assert pairs('{"90342": 2, "90342": 1}') == [("90342", 2), ("90342", 1)]
    assert pairs('{"length": 2, "height": 1}') == [("length", 2), ("height", 1)]
    assert pairs('{"guess": 2, "score": 1}') == [("guess", 2), ("score", 1)]
    assert pairs('[["90342", 2]]') == pairs('{"90342": 2}') == DIGITS[:1]
    assert read(json.dumps(OBJECTS)).label(2) == "clue 2 (Student 2)"
    assert len(read_all(json.dumps([{"clues": DIGITS}, {"clues": OBJECTS}]))) == 2
    assert read('{"candidates": ["cat", "dog"], "clues": {"cot": 2}}').candidates == ("cat", "dog")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (json.dumps(DIGITS)[:-20], "the JSON is broken"),
        (json.dumps(DIGITS, indent=1)[:-2], "the JSON is broken"),
        ('[["90342", 2, 1]]', "different game"),
        ('[{"guess": "90342", "bulls": 2, "cows": 1}]', "different game"),
        ('[["90342", 2], ["70794"]]', "clue 2 has no count"),
        ('[{"guess": "90342"}]', "clue 1 has no count"),
        ('{"90342": null}', "clue 1 has no count"),
        ('{"90342": true}', "clue 1 has no count"),
        ('{"90342": 1.5}', "whole number"),
        ('{"90342": -1}', "claims -1"),
        ("[[5616185650518290, 2], [3847439647293040, 1]]", "rounded"),
        ('{"alfabet": "0-9", "clues": [["90342", 2]]}', "looks like a rule"),
        ('{"clues": [["90342", 2]], "clues": [["70794", 0]]}', "repeated"),
        ('{"guesses": ["90342", "70794"], "scores": [2]}', "2 guesses and 1 counts"),
        ("[" * 100_000, "nested too deeply"),
        ("[1," * 100_000, "nested too deeply"),
        ("[]", "no clues"),
    ],
    ids=lambda value: value[:40],
)
def test_refused_json(text, cause):
    assert cause in refusal(text)
