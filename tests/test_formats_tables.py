"""CSV, TSV, Markdown tables, workbooks and JSON."""

import io
import json
import zipfile
from fractions import Fraction
from itertools import product

import openpyxl
import pytest

import numbermind_cp as nm
from numbermind_cp.formats import with_leading_zero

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
    ("Name,Answers,Score", "{name},{s},{c}"),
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


@pytest.mark.parametrize(("header", "row"), TABLES)
def test_tables(header, row):
    for delimiter, clues in product(",;\t", (DIGITS, SHEETS)):
        assert pairs(f"{header}\n{laid_out(row, clues)}\n".replace(",", delimiter)) == clues


@pytest.mark.parametrize(("header", "row"), TABLES)
def test_a_damaged_row_is_never_skipped(header, row):
    for clues, at in product((DIGITS, SHEETS), (0, 3, 5)):
        guess, count = clues[at]
        damages = [(guess, ""), (guess, "n/a"), (guess, 6), (guess + guess[1], count)]
        for damage in damages[: 3 if "{g[4]}" in row else 4]:
            damaged = [*clues[:at], damage, *clues[at + 1 :]]
            refusal(header + "\n" + laid_out(row.replace("{percent}", "40"), damaged))


def test_markdown():
    rule = "|---|:---:|--:|\n"
    assert pairs("| # | Guess | Matches |\n" + rule + laid_out("| {n} | `{g}` | {c} |")) == DIGITS
    assert (
        pairs("| Nimi | Koodi | Pisteet |\n" + rule + laid_out("| {name} | {g} | {c} |")) == DIGITS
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
        (NAMED.replace("39458", ""), "line 4 (Student 3) has a score, but no guess"),
        (NAMED.replace("39458", "#REF!"), "line 4"),
        (NAMED.replace("39458,2", "39458,"), "line 4 (Student 3) has no count"),
        (NAMED.replace("39458,2", "39458,#DIV/0!"), "the error #DIV/0!"),
        (NAMED.replace("39458,2", "39458,5-Feb"), "line 4 (Student 3) has 'feb'"),
        (NAMED.replace("39458,2", "39458,2,1"), "line 4 has more cells"),
        (NAMED.replace("Student 3,39458,2", "Student 3 39458 2"), "line 4"),
        (NAMED.replace("Student 3", '"Student 3'), "line 4 opens a quote"),
        (NAMED + "\n\nOther quiz\n" + NAMED, "line 10 starts a second table"),
        ("Student 0,11111,1\n" + NAMED, "line 1 looks like a clue"),
        (WIDE.replace("Q5", "Bonus"), "the column 'Bonus' may be a question or not"),
        (WIDE + "\nSchnitt,0.5,0.2,0.1,0.3,0.3,2", "line 8 (Schnitt) may sum up"),
        ("Question,One,Two,Three\n1,1,2,1\n2,3,1,0\n3,2,2,1\nScore,2,1,0", "transpose"),
        ("Guess,Correct,Warm\n" + laid_out("{g},{c},1"), "'Warm' may be a count too"),
        ("Koodi,Virheet\n" + laid_out("{g},{c}"), "--score 'Virheet'"),
        (
            "Q1,Q2,Q3,Q4,Q5,Obtained,Total\n" + laid_out("{cells},{c},5", SHEETS),
            "--score 'Obtained'",
        ),
        ("Q1,Q2,Score\nBD,A,1\nDB,A,0\nB,C,0", "write them alike"),
        ("Oslo,Rome,Bern,Lab 1,Lab 2,Score\nA,B,C,7,9,2", "--questions 1-3 or --questions 4-5"),
        ("Q1,Q2,Time,Score\nA,B,B,1\nB,B,A,2", "'Time' may be a question"),
        ("Q1,Q2,Late penalty,Total\nA,B,1,1", "'Late penalty' may be a part of 'Total'"),
        ("Name,Q1,Q2,Score\nS1,A,B,1\nForm B,,,\nS2,B,B,1", "line 3 may start a version"),
        ("Guess,Correct,Wrong place\n1237,1,2", "two counts"),
        ("Game,Guess,Score\n1,127,1\n1,137,2\n2,127,0", "--split-by 'Game'"),
        ("Q1,Q2,Score\nAa,AA,1\nAA,aa,0", "differ only in case"),
        ("Guess,Score,Points\n" + laid_out("{g},{c},1"), "--score 'Score' or --score 'Points'"),
        ("Name,Answers\n" + laid_out("{name},{g}"), "headed as the score"),
        ("Name,Score\n" + laid_out("Pupil,{c}"), "headed as the guesses"),
        ("Name,Q1,Q2,Q3,Q4,Q5\n" + laid_out("{name},{cells}"), "headed as the score"),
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
    assert "line 2 (Student 1) has a formula that was never calculated" in refusal(data)
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(file, "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"</f><v />", b"</f><v>2</v>"))
    assert pairs(file.getvalue()) == DIGITS
    assert "no readable xlsx" in refusal(data[:-40])


def test_hidden_and_merged_cells():
    book = openpyxl.load_workbook(io.BytesIO(workbook(rows_of(DIGITS), rows_of(DIGITS))))
    book["Sheet1"].sheet_state = "hidden"
    sheet = book["Sheet"]
    sheet.row_dimensions[3].hidden = True
    sheet["D1"], sheet["D2"] = "Points", 4
    sheet.column_dimensions["D"].hidden = True
    puzzle = read(saved(book))
    assert [clue[:2] for clue in puzzle.clues] == [DIGITS[0], *DIGITS[2:]]
    notes = " ".join(puzzle.notes)
    assert all(part in notes for part in ("rows left out: 3", "columns left out: 4", "'Sheet1'"))

    wide = [["Name", "Answers", None, "Score"], ["S1", "A", "B", 1], ["S2", "B", "C", None]]
    book = openpyxl.load_workbook(io.BytesIO(workbook(wide)))
    book.active.merge_cells("B1:C1")
    book.active.merge_cells("D2:D3")
    assert pairs(saved(book)) == [("AB", 1), ("BC", 1)]
    book.active.merge_cells("B3:C3")
    assert "line 3 (S2) has merged cells" in refusal(saved(book))


def test_a_cell_shown_as_a_percentage():
    book = openpyxl.load_workbook(io.BytesIO(workbook(rows_of([("90342", 1), ("70794", 0.4)]))))
    book.active["C2"].number_format = book.active["C3"].number_format = "0%"
    assert list(read(saved(book)).low) == [5, 2]


def test_workbooks_that_are_refused_whole():
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("xl/workbook.xml", '<workbook xmlns="http://purl.oclc.org/ooxml/x"/>')
    assert "Strict Open XML" in refusal(file.getvalue())
    book = openpyxl.Workbook()
    book.active["XFD1000000"] = 1
    assert "spans more than" in refusal(saved(book))


def test_a_data_frame():
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame({"Q1": [1, 2], "Q2": [3, None], "Score": [2, 0]}, index=["S1", "S2"])
    puzzle = nm.load(frame)
    assert [clue[:3] for clue in puzzle.clues] == [("13", 2, "S1"), ("2.", 0, "S2")]
    assert puzzle.positions == ("Q1", "Q2")
    assert nm.load(pandas.DataFrame(DIGITS)) == nm.Puzzle(DIGITS)
    assert nm.load(frame, questions="Q2,Q1").positions == ("Q2", "Q1")


def test_versions():
    text = "Name,Form,Q1,Q2,Score\nPoints,B,2,1,3\nS1,A,A,B,2\nS2,B,A,C,3\nS3,A,B,B,1"
    assert "--split-by 'Form'" in refusal(text)
    assert "--split-by" in refusal(text.replace("Form", "Test"), questions="Q*")
    first, second = read_all(text, split_by="form")
    assert ([clue.name for clue in first.clues], first.points) == (["S1", "S3"], None)
    assert ([clue.name for clue in second.clues], second.points) == (["S2"], (2, 1))


def test_marks_in_a_table():
    puzzle = read("Name;Q1;Q2;Score\nPoints;1;1,5;2,5\nS1;A;B;1,5\nKey;C;B;")
    assert puzzle == nm.Puzzle(
        [("AB", 1.5), ("CB", 2.5)], points=[1, Fraction(3, 2)], positions=["Q1", "Q2"]
    )
    assert list(read("Q1,Q2,Q3,Percent\nA,B,C,66.7\nA,C,C,100").low) == [2, 3]
    assert "--points" in refusal("Q1,Q2,Grade/10.00\nA,B,5.00")


def test_points_in_headings_and_blanks_in_words():
    puzzle = read("Q1 (1 pt),Q2 (2 pts),Score\nA,No answer,1\nB,C,2")
    assert (puzzle.points, puzzle.clues[0].guess) == ((1, 2), "A.")


@pytest.mark.parametrize("row", ["{g},{c},{name}", "{name};{c};{g}", "{c},{cells}"])
def test_columns_in_another_order_without_a_header(row):
    assert pairs(laid_out(row, SHEETS[:3])) == SHEETS[:3]


def test_a_json_list_of_puzzles():
    assert [len(puzzle.clues) for puzzle in read_all(json.dumps([DIGITS, DIGITS[:2]]))] == [6, 2]


def test_a_row_that_is_commented_out_is_listed():
    assert read("Q1,Q2,Score\nred,tan,1\n#tan,red,0").notes[-1] == "Line left out: 3."


def test_a_row_that_starts_with_a_hash():
    assert pairs("Q1,Q2,Score\nred,#fff,1\n#fff,red,0")[1] == (("#fff", "red"), 0)
    assert len(pairs("Q1,Q2,Score\n#fff,#000,1\n#000,#fff,2")) == 2
    assert pairs(WIDE + "\n#Student 7,A,A,A,A,A,1\n# 4411,A,A,A,A,A,1") == SHEETS
    assert "line 8 may be a comment or a row" in refusal(WIDE + "\n#4411,A,A,A,A,A,1")
    assert pairs(WIDE + '\n"#4411",A,A,A,A,A,1')[-1] == ("AAAAA", 1)


@pytest.mark.parametrize("heading", ["Q{}", "Which is number {}?"])
def test_a_hidden_question_needs_an_option(heading):
    rows = [["Name", *map(heading.format, range(1, 6)), "Score"]]
    rows += [[f"Student {n}", *g, c] for n, (g, c) in enumerate(SHEETS)]
    book = openpyxl.load_workbook(io.BytesIO(workbook(rows)))
    book.active.column_dimensions["D"].hidden = True
    assert "--questions 2-6 to count it, or --questions 2-3,5-6" in refusal(saved(book))
    assert pairs(saved(book), questions="2-6") == SHEETS


def test_a_header_of_two_merged_rows():
    rows = [["Name", "Question", None, None, None, None, "Score"], [None, 1, 2, 3, 4, 5]]
    rows += [[f"Student {n}", *g, c] for n, (g, c) in enumerate(SHEETS)]
    book = openpyxl.load_workbook(io.BytesIO(workbook(rows)))
    for cells in ("A1:A2", "B1:F1", "G1:G2"):
        book.active.merge_cells(cells)
    assert pairs(saved(book)) == SHEETS


def test_a_detail_after_the_questions_may_be_one():
    text = "Name,Score,Which city?,Which gas?,Year\nS1,1,Oslo,Neon,1914\nS2,2,Rome,Neon,1918"
    text += "\nS3,0,Rome,Argon,1918"
    assert "--questions 3-5 to count it, or --questions 3-4" in refusal(text)
    rows = "\nS1,A,B,A,1\nS2,B,B,B,2\nS3,A,A,B,0"
    assert "'Class' may be a question" in refusal("Name,Q1,Q2,Class,Score" + rows)
    assert read("Name,Class,Q1,Q2,Score" + rows).length == 2


@pytest.mark.parametrize("label", ["Mean", "Sum", "Marks", "Modal answer", "Most common"])
@pytest.mark.parametrize("clues", [SHEETS, DIGITS])
def test_a_row_that_may_be_a_student_or_a_summary(label, clues):
    text = "Name,Q1,Q2,Q3,Q4,Q5,Total\n" + laid_out("Student {n},{cells},{c}", clues)
    assert "may be a clue or sum up" in refusal(f"{text}\n{label},{','.join(clues[0][0])},3")
    assert pairs(text + "\nNumber correct,3,4,2,3,1,13\nMean,3,4,2,3,1,2.5") == clues


def test_labels_that_are_names_or_answers():
    assert len(pairs("Name,Q1,Q2,Q3,Score\nBo,3,1,5,1\nMax,6,9,0,1\nAl,4,2,4,2")) == 3
    assert len(pairs("Q1,Q2,Score\nMedian,Mode,1\nRange,Median,0\nMode,Range,1")) == 3


def test_answers_that_may_be_spellings():
    numbers = "Q1;Q2;Score\n1,5;7;1\n1.50;7;0"
    assert "write them alike" in refusal(numbers)
    assert len(read(numbers, symbols=["1,5", "1.50", "7"]).alphabet) == 3
    regions = "Q1,Q2,Score\nEU,SA,1\nNA,EU,0"
    assert "--blank NA" in refusal(regions)
    assert pairs(regions, blank="NA")[1] == (("", "EU"), 0)
    assert pairs(regions, symbols="EU,SA,NA")[1] == (("NA", "EU"), 0)
    assert pairs("Q1,Q2,Score\nBD,A,1\nNA,C,0")[1] == (("", "C"), 0)


def test_a_header_repeated_after_a_page_break():
    header = WIDE.split("\n")[0]
    assert pairs(WIDE.replace("Student 4", f"{header}\nStudent 4")) == SHEETS
    assert "second table" in refusal(WIDE.replace("Student 4", f"\n{header}\nStudent 4"))
    assert "second table" in refusal(f"{WIDE}\n{WIDE}")


@pytest.mark.parametrize("index", [True, False])
def test_a_printed_data_frame(index):
    pandas = pytest.importorskip("pandas")
    assert pairs(pandas.read_csv(io.StringIO(WIDE)).to_string(index=index)) == SHEETS


def test_objects_that_leave_out_a_blank():
    clues = [{"answers": {"Q1": "A", "Q2": "B"}, "score": 1}, {"answers": {"Q2": "C"}, "score": 0}]
    assert pairs(json.dumps(clues)) == [("AB", 1), (".C", 0)]


def test_columns_by_option():
    text = "Who,x,a1,b1,a2,b2,y\nS1,1,A,7,B,8,2"
    assert "--questions 3,5" in refusal(text, score="x")
    for questions in ("a*", "a1,a2", "3,5", ["a1", 5]):
        assert pairs(text, questions=questions, score=2) == [("AB", 1)]
    assert pairs(text, questions="a1-a2", score="y", alphabet="AB7") == [("A7B", 2)]
    assert "--score names 'z'" in refusal(text, score="z")
    assert pairs("A,B,C,2,x", questions="1-3", score=4) == [("ABC", 2)]


def test_a_column_that_annotates_a_question():
    header = "Total score,Why?,Why? [Score],Who won?,Points - Who won?"
    puzzle = read(f"{header}\n1 / 2,So,-- / 1,Us,0\n2 / 2,So,-- / 1,Them,1")
    assert puzzle.positions == ("Why?", "Who won?")
    assert "2 columns left out: 'Why? [Score]', 'Points - Who won?'" in puzzle.notes[0]


def test_pairs_listed_from_both_ends():
    text = "Al,Bo,Cy,Di,Score\nBo,Al,Di,Cy,0\nCy,,,,1"
    assert "--points 0.5" in refusal(text, pairing=True)
    puzzle = read(text, pairing=True, points="0.5")
    assert list(nm.solve(puzzle).solutions) == [("Cy", "Di", "Al", "Bo")]


def test_a_leading_zero_that_every_guess_lost():
    restored = with_leading_zero(read("guess,score\n789,1\n879,2"))
    assert [clue.guess for clue in restored.clues] == ["0789", "0879"]
    assert with_leading_zero(read("789 1\n879 2")) is None
    assert "leading zero" in refusal("guess,score\n789,4\n879,2")


def test_real_exams(cases):
    for name, key in json.loads((cases / "exams/keys.json").read_text()).items():
        assert not nm.load(cases / f"exams/{name}.csv").violations(key)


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
        ('[["90342", 2, 1]]', "--feedback mastermind"),
        ("[[01234, 1], [70794, 0]]", "line 1"),
        ('[["90342", 2], ["70794"]]', "clue 2 has no count"),
        ('[{"guess": "90342"}]', "headed as the score"),
        ('{"90342": null, "70794": 0}', "clue 1 has no count"),
        ('{"90342": true}', "clue 1 has no count"),
        ('{"90342": 1.5}', "claims 1.5"),
        ('{"90342": -1}', "claims -1"),
        ('{"alfabet": "0-9", "clues": [["90342", 2]]}', "looks like a rule"),
        ('{"clues": [["90342", 2]], "clues": [["70794", 0]]}', "repeated"),
        ('{"guesses": ["90342", "70794"], "scores": [2]}', "differ in length"),
        ("[" * 100_000, "nested too deeply"),
        ("[1," * 100_000, "nested too deeply"),
        ("[]", "no clues"),
    ],
    ids=lambda value: value[:40],
)
def test_refused_json(text, cause):
    assert cause in refusal(text)


def test_rules_as_json_keys():
    rules = {
        "symbols": ["red", "dark blue"],
        "positions": ["top", "end"],
        "uses": {"red": "1-2"},
        "options": {"top": ["red"]},
        "points": [1, 1.5],
        "penalty": 0.25,
    }
    clues = [[["red", "dark blue"], 0.75], [{"top": "red"}, 1]]
    row = nm.Constraint({("end", "red"): 2}, None, 1)
    text = json.dumps({**rules, "constraints": ["2*end=red <= 1"], "clues": clues})
    assert read(text) == nm.Puzzle(clues, constraints=[row], **rules)


@pytest.mark.parametrize(
    "others, mark",
    [("+×÷", "-"), ("<>=", "?"), ("←→↑", "."), ("+AB", "-"), (["+", "++", "none"], "-")],
)
def test_a_mark_among_signs_may_be_an_answer(others, mark):
    first, second, third = others
    rows = [[first, mark, second], [third, first, ""], [mark, second, third]]
    table = "Name,Q1,Q2,Q3,Score\n" + "".join(
        f"Pupil {number},{','.join(row)},1\n" for number, row in enumerate(rows)
    )
    assert f"{mark!r} may be a symbol or a blank" in refusal(table)
    assert read(table, symbols=[*others, mark]).scores([mark] * 3) == [1, 0, 1]
    assert [len(read(table, blank=mark).pairs(clue)) for clue in range(3)] == [2, 2, 2]


def test_an_empty_cell_among_signs_is_a_blank():
    table = "Name,Q1,Q2,Q3,Score\nPupil 1,<,,>,1\nPupil 2,=,<,>,2\n"
    assert pairs(table) == [("<.>", 1), ("=<>", 2)]


@pytest.mark.parametrize(
    "header",
    [
        "Name,Answer,Answer,Answer,Answer,Answer,Score",
        "Name,Colour,Match,Shape of it,Result,Total,Score",
    ],
)
def test_the_option_that_a_refusal_prints_reads_every_question(header):
    table = f"{header}\n" + laid_out("Student {n},{cells},{c}", SHEETS)
    assert "pass --questions 2-6" in refusal(table)
    assert pairs(table, questions="2-6") == SHEETS


def test_columns_with_one_heading_are_offered_by_number():
    table = "Guess,Score,Score\n" + laid_out("{g},{c},1")
    assert "pass --score 2 or --score 3" in refusal(table)


def test_case_may_matter_where_most_rows_mix_it():
    table = "Name,Q1,Q2,Q3,Score\nPupil 1,A,a,B,1\nPupil 2,b,B,A,2\nPupil 3,a,A,b,0\n"
    assert "mixes upper and lower case" in refusal(table)
    assert pairs(table, alphabet="ABab") == [("AaB", 1), ("bBA", 2), ("aAb", 0)]
    stray = "Name,Q1,Q2,Q3,Score\nPupil 1,A,a,B,1\nPupil 2,B,B,A,2\nPupil 3,a,a,b,0\n"
    assert pairs(stray) == [("AAB", 1), ("BBA", 2), ("AAB", 0)]


@pytest.mark.parametrize("answer", ["Stays the same", "A+", "x < 3"])
def test_a_pupil_named_max_may_give_answers_that_no_one_else_does(answer):
    table = f"Name,Q1,Q2,Score\nAl,Falls,Rises,2\nMax,{answer},{answer},0\nBo,Falls,Falls,1\n"
    assert pairs(table)[1] == ((answer, answer), 0)


def test_a_slip_in_the_guess_of_a_pupil_named_max_is_refused():
    assert "line 8" in refusal(NAMED + "\nMax,9034,2")


@pytest.mark.parametrize("row", ["{g},{c},9", "{g},{c},{n}"])
def test_a_grade_beside_the_count_of_errors_may_be_a_school_year(row):
    assert "school year" in refusal("Answers,Errors,Grade\n" + laid_out(row))


def test_a_pupil_named_max_may_top_the_class():
    table = "Name,Q1,Q2,Q3,Q4,Percent\nEm,2,1,1,3,75\nBo,1,1,1,1,25\nMax,2,2,1,3,100\n"
    assert "may be a clue or sum up the others" in refusal(table)


def test_spaces_in_every_guess_may_part_words_or_be_blanks():
    table = "Answers,Score\nB BD A,3\nBD B A,1\n"
    assert "--symbols" in refusal(table)
    assert pairs(table, symbols="A,B,BD")[1] == (("BD", "B", "A"), 1)
    assert pairs(table, alphabet="A-D")[1] == ("BD.B.A", 1)


def test_answers_that_count_up_are_not_taken_for_row_numbers():
    table = "Total,Author,Capital,Planet\n3,1,2,3\n2,2,2,1\n2,3,1,3\n"
    assert "'Author' may be a question or not" in refusal(table)
