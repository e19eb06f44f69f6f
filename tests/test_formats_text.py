"""Text as people type and paste it."""

from pathlib import Path

import pytest

import numbermind_cp as nm

from .sample_puzzle import DIGITS, SHEETS, WORDS, laid_out, pairs, read, read_all, refusal

FORMS = Path(__file__).parent / "forms"
PLAIN = laid_out("{g} {c}")

CAUSES = {
    "short-guess.txt": "line 3 has 4 symbols, the others 5",
    "missing-count.txt": "line 4 has no count",
    "first-count-missing.txt": "line 1 has no count",
    "count-too-large.txt": "line 5 claims 6 matches in 5 positions",
    "letter-for-digit.txt": "line 2 has a letter ('O') among digits",
    "header-disagrees.txt": "the header announces 7 clues and 6 follow",
    "two-numbers.txt": "different game",
    "rounded-by-spreadsheet.csv": "store that column as text",
    "zeros-and-ones.txt": "--alphabet 01 or --alphabet 0-9",
}


@pytest.mark.parametrize("path", sorted((FORMS / "reads").iterdir()), ids=lambda path: path.name)
def test_sample_forms_solve(path):
    result = nm.solve(nm.load(path))
    assert (result.status, list(result.solutions)) == ("unique", ["39542"])


@pytest.mark.parametrize("path", sorted((FORMS / "refuses").iterdir()), ids=lambda path: path.name)
def test_damaged_forms_name_their_cause(path):
    assert CAUSES[path.name] in refusal(path.read_bytes())


LAYOUTS = [
    "{g}\t{c}",
    "{g},{c}",
    "{g}, {c},",
    "{g}:{c}",
    "{g}={c}",
    "{g}/{c}",
    "{g}-{c}",
    "{g} - {c}",
    "{g} – {c} right",
    "{g} -> {c}",
    "{g}->{c}",
    "{g} => {c}",
    "{g} → {c}",
    "{g} ... {c}",
    "{g} | {c}",
    "| {g} | {c} |",
    "{g} [{c}]",
    "[{g}] {c}",
    "({g}, {c})",
    '"{g}","{c}"',
    "“{g}” {c}",
    "{g} {c}.",
    "{g} {c}.0",
    "{g} 0{c}",
    "{g} {c}x",
    "{g} {c} right",
    "{g} ;{c} correct.",
    "{g} {c} richtige Ziffern",
    "{g} ;{c} верно",
    "{g} {c} ✅",
    "{g}\xa0;{c}\xa0correct",
    "\u200b{g} {c}",
    "\x1b[1m{g}\x1b[0m {c}",
    "{g} {c}/5",
    "{g} {c} of 5",
    "{g}: {c} out of 5 ({percent}%)",
    "{g} {percent}% {c}",
    "{g} {c} op 5",
    "{g} has {c} correct digits",
    "I guessed {g} and got {c} right",
    "guess={g} matches={c}",
    "Guess {n}: {g}, score: {c}",
    "{g} {c}  # try {n}",
    "{g} {c} // {name}",
    "{n} {g} {c}",
    "{n}) {g} {c}",
    "({n}) {g} {c}",
    "#{n} {g} {c}",
    "{n}.{g} {c}",
    "{n}. {g} - {c}",
    "* {g} {c}",
    "•{g} {c}",
    "*{g} {c}",
    "{g}! {c}",
    "• {g} {c}",
    "> {g} {c}",
    "- **{g}**: {c}",
    "- *{g}*: {c}",
    "- `{g}` {c}",
    "{g} ;{c} correct<br>",
    '{{guess: "{g}", matches: {c}}},',
    "<tr><td>{g}</td><td>{c}</td></tr>",
    "Student {n} {g} {c}",
    "Student #{n}: {g} ({c})",
    "{name} {g} {c}",
    "{name}: {g} {c}",
    "{name},{g},{c}",
    "{id} {g} {c}",
    "s{id}@example.org {g} {c}",
    "2024-06-0{n} 10:3{n} {g} {c}",
    "{g} {c} 2024-06-0{n}",
    "{g} {c} Student {n}",
    "{c} {g}",
    "{c}: {g}",
    "{c} correct: {g}",
    "{c}/5 {g}",
    "{n}. {c} {g}",
    "{c} {g} Student {n}",
    "Student {n} {c} {g}",
    "{s} {c}",
    "{s} : {c}",
    "{s} - {c}",
    "{s} ({c} correct)",
    "{s} {c} correct",
    "{s} {c}/5",
    "{n}. {s} {c}",
    "- {s} {c}",
    "Student {n} {s} {c}",
    "Student {n}: {s} = {c}",
    "{cells} {c}",
    "{cells},{c}",
    "{cells};{c}",
    "[{cells}] {c}",
    "({items}, {c}),",
    "{g[0]}-{g[1]}-{g[2]}-{g[3]}-{g[4]} {c}",
]


@pytest.mark.parametrize("clues", [DIGITS, SHEETS, WORDS], ids=["digits", "sheets", "words"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts(layout, clues):
    assert pairs(laid_out(layout, clues)) == clues


@pytest.mark.parametrize("clues", [DIGITS, SHEETS, WORDS], ids=["digits", "sheets", "words"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_damaged_line_is_never_skipped(layout, clues):
    for at in (0, 2, 5):
        guess, count = clues[at]
        lines = laid_out(layout, clues).split("\n")
        for damage in ((guess[:-1], count), (guess + guess[0], count), (guess, ""), (guess, 7)):
            shown = layout.replace("{g[4]}", "{g[4]}" if len(damage[0]) == 5 else "")
            damaged = laid_out(shown.replace("0{c}", "{c}"), [*clues[:at], damage]).split("\n")[at]
            refusal("\n".join([*lines[:at], damaged, *lines[at + 1 :]]))


@pytest.mark.parametrize("clues", [DIGITS, SHEETS, WORDS], ids=["digits", "sheets", "words"])
@pytest.mark.parametrize("layout", ["{g} {c}", "{g} ;{c} correct", "Student {n}: {g} {c}"])
@pytest.mark.parametrize(
    "title",
    [
        "Number Mind",
        "Clues",
        "Guess Score",
        "guess count",
        "Project Euler 185",
        "Problem 185",
        "Round 2",
        "Puzzle for week 3",
        "Spring quiz, 5 March 2024",
        "Find the 5-digit secret behind them:",
        "Exported: 2024-06-01 10:30",
        "=======",
        "-----",
        "```text",
        "sep=;",
    ],
)
def test_titles_are_skipped(title, layout, clues):
    assert pairs(f"{title}\n\n{laid_out(layout, clues)}\n\nGood luck!\n") == clues


@pytest.mark.parametrize(
    "text",
    [
        laid_out("{g} {c}", between=", "),
        laid_out("{g} {c}", between=" "),
        laid_out("{g} ;{c} correct", between=" "),
        "clues = " + repr(DIGITS),
        laid_out("{g} {c}", between="\r"),
        laid_out("{g} {c}", between="\n \n"),
        laid_out("${g} ;{c}$ correct"),
        laid_out("{g}は{c}桁正しい"),
        "90342 ;2 correct\n70794: 0\n39458 has 2\n- 34109 (1)\n51545,2\n12531\t1",
        PLAIN.replace("34109", "#11111 3\nand later\n34109"),
        PLAIN + "\nTotal 8",
        PLAIN + "\nThe correct sequence 39542 is unique.",
        "6\n" + laid_out("{c} {g}"),
        "Sample input\n5 6\n" + PLAIN + "\n0 0",
        "1\n6\n" + PLAIN,
    ],
)
def test_other_ways_to_write_the_sample(text):
    assert pairs(text) == DIGITS


@pytest.mark.parametrize(
    ("word", "encoding"),
    [
        ("correct", "utf-8-sig"),
        ("correct", "utf-16"),
        ("correct", "utf-16-le"),
        ("correct", "utf-16-be"),
        ("correct", "utf-32"),
        ("bien placés", "cp1252"),
        ("– correct", "cp1252"),
        ("верно", "cp1251"),
        ("správně", "cp1250"),
        ("桁正しい", "cp932"),
        ("个正确", "gbk"),
        ("개 맞음", "cp949"),
    ],
)
def test_encodings(word, encoding):
    assert pairs(laid_out("{g} ;{c} " + word, between="\r\n").encode(encoding)) == DIGITS


@pytest.mark.parametrize("layout", ["{g}\xa0{c}", "• {g} – {c}", "“{g}” {c}", "Élève {n}: {g} {c}"])
def test_windows_punctuation(layout):
    assert pairs(laid_out(layout).encode("cp1252")) == DIGITS


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (laid_out("{g} {c} correct, 1 misplaced"), "different game"),
        (laid_out("{g} {c}A1B"), "different game"),
        (laid_out("{g} Bulls {c} Cows 1"), "different game"),
        (laid_out("{g}: {c} black, {c} white"), "different game"),
        (laid_out("{c} {g} 1"), "different game"),
        (laid_out("{s} | {c} 1"), "different game"),
        (laid_out("{g} {c} wrong"), "wrong positions"),
        (laid_out("{g} at least {c}"), "no exact count"),
        (laid_out("{g} >={c}"), "no exact count"),
        (laid_out("{g} {c}/10"), "out of 10"),
        (laid_out("{g} {percent}%"), "no count"),
        (laid_out("{g}"), "line 1 has no count"),
        (laid_out("{n}. {g}"), "line 1 has no count"),
        (laid_out("Student {n} {g}"), "line 1 has no count"),
        (laid_out("{g}\n{c}"), "line 1"),
        (laid_out("{g}- {c}"), "--length 5 or --length 6"),
        (laid_out("{g} {g} {c}"), "--length 5 or --length 10"),
        (laid_out("{n} {s} {c}"), "--length 5 or --length 6"),
        (laid_out("{id} {c} {g}", SHEETS), "the guess may be"),
        (PLAIN.replace("39458 2", "39458 -2"), "line 3 has the count -2"),
        (PLAIN.replace("39458 2", "39458 2.5"), "line 3 has the count 2.5"),
        (PLAIN.replace("39458 2", "39458 two"), "line 3 has no count"),
        (PLAIN.replace("39458 2", "39458 2?"), "line 3 has no exact count"),
        (PLAIN.replace("39458 2", "394582"), "line 3"),
        (PLAIN.replace("39458 2", "394 58 2"), "line 3"),
        (PLAIN.replace("39458 2", "3 9 4 5 8 2"), "line 3"),
        (PLAIN.replace("39458 2", "2"), "line 3"),
        (PLAIN.replace("39458 2", "2 39458"), "line 3"),
        (PLAIN.replace("39458 2", "hello 2"), "line 3"),
        (PLAIN.replace("39458 2", "39*58 2"), "line 3"),
        (PLAIN.replace("2\n34109", "2 34109"), "line 3 seems to hold two guesses"),
        (PLAIN.replace("90342", "9034"), "line 1 has 4 symbols"),
        (PLAIN.replace("12531 1", "12"), "line 6"),
        ("Quiz 20245, week 3\n" + PLAIN, "line 1 may be a clue or a title"),
        ("Find it from these 3 lists\n" + laid_out("{g} {c}", WORDS), "may be a clue or a title"),
        ("Crane 2\n" + laid_out("{g} {c}", WORDS[1:]), "put # before it"),
        (laid_out("{g} {c}", SHEETS).replace("CADBB", "CАDBB"), "line 3 has a Cyrillic letter"),
        ("MATHS 3\n" + laid_out("{g} {c}", SHEETS), "line 1 may be a title"),
        (laid_out("{name} {g} {c}") + "\nTotal 98123 4", "line 7 may be a clue or sum up"),
        ("4 6\n" + PLAIN, "announces 4 positions and the guesses have 5"),
        ("5 7\n" + PLAIN, "announces 7 clues and 6 follow"),
        ("2\n5 6\n" + PLAIN, "announces 2 puzzles and 1 follow"),
        ("alfabet: 0-9\n" + PLAIN, "line 1 looks like a rule"),
        ("distinct\n" + PLAIN, "line 1 looks like a rule"),
        ("distinct: maybe\n" + PLAIN, "line 1: distinct must be yes or no"),
        ("length: 6\n" + PLAIN, "line 2 has 5 symbols, but the length is 6"),
        ("length: 5\nalphabet: 0-9\n90342\n", "line 3 has no count"),
        ("alphabet: 0-8\n" + PLAIN, "line 2 has '9', which is not in the alphabet 0-8"),
        ("candidates: crane slat pound\ncrane 2", "'slat' has 4 symbols"),
        ("", "no clues"),
        ("Just some words.", "no clues"),
    ],
)
def test_refusals(text, cause):
    assert cause in refusal(text)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts_with_a_declared_alphabet(layout):
    for clues, alphabet in ((DIGITS, "0-9"), (SHEETS, "A-D"), (WORDS, "a-z")):
        assert pairs(laid_out(layout, clues), alphabet=alphabet) == clues


def test_spaced_guesses_keep_their_leading_blanks():
    clues = [(".AC.", 2), ("..BD", 0), (".BBA", 1)]
    assert pairs(laid_out("Student {n} {s} {c}", clues)) == clues
    assert "may end the name" in refusal("Student 7 9 0 3 4 2 2\nStudent 3 7 0 7 9 4 0")


def test_a_length_chooses_between_readings():
    assert pairs("length: 5\n" + laid_out("{g}- {c}")) == DIGITS
    assert pairs("length: 5\n" + laid_out("{n} {s} {c}")) == DIGITS
    assert pairs("length: 6\n" + laid_out("{g}- {c}")) == [(g + ".", c) for g, c in DIGITS]
    assert pairs(laid_out("{g} {g} {c}"), length=10) == [(g + g, c) for g, c in DIGITS]


def test_guesses_in_groups():
    text = "5616 1856 5051 8293 2\n3847 4396 4729 3047 1\n5855 4629 4081 0587 3"
    assert pairs(text)[2] == ("5855462940810587", 3)
    assert pairs("5,616,185 2\n3,847,439 1\n5,855,462 3")[0] == ("5616185", 2)


def test_blanks_and_case():
    assert pairs("A.c 1\n_B? 0\n-b- 1\n... 0\n", alphabet="A-C") == [
        ("A.C", 1),
        (".B.", 0),
        (".B.", 1),
        ("...", 0),
    ]
    assert pairs("ABCD 1\nabca 2\nDbca 0") == [("ABCD", 1), ("ABCA", 2), ("DBCA", 0)]
    assert pairs("+-+ 1\n--. 2", alphabet="+-") == [("+-+", 1), ("--.", 2)]
    assert pairs("🔴🟢🔵 1\n🟢🟢🔴 2") == [("🔴🟢🔵", 1), ("🟢🟢🔴", 2)]


@pytest.mark.parametrize("text", ["7 0\n3 0\n5 1", "17 0\n33 2\n58 1", "2036 1", "A 1", "right 2"])
def test_tiny_puzzles(text):
    expected = [(line.split()[0], int(line.split()[1])) for line in text.split("\n")]
    assert pairs(text) == expected
    assert pairs(text.replace(" ", " ;").replace("\n", " correct\n") + " correct") == expected


@pytest.mark.parametrize(
    "text",
    ["V - 0 hits\nE - 1 hits", "Red X has 0 right\nBlue Y has 1 right", "Teal 0 H\nGold 1 S"],
)
def test_a_word_is_not_taken_for_a_guess_of_one_letter(text):
    assert "--length" in refusal(text, alphabet="A-Z")
    clues = pairs(text, alphabet="A-Z", length=1)
    assert [(len(guess), count) for guess, count in clues] == [(1, 0), (1, 1)]


def test_lone_letters_beside_real_guesses():
    clues = [("CRANE", 2), ("SLATE", 1)]
    assert pairs("A) Crane 2\nB) Slate 1", alphabet="A-Z") == clues
    assert pairs("I guessed Crane: 2\nI guessed Slate: 1", alphabet="A-Z") == clues


@pytest.mark.parametrize("text", ["(1) 0 4\n(2) 0 7\n(3) 1 6", "1: 5 (0)\n2: 0 (0)", "1) 0: 01"])
def test_a_line_number_is_not_taken_for_a_short_guess(text):
    assert "line 1" in refusal(text, alphabet="0-9")


def test_names_reach_reports():
    assert read("Title\n" + laid_out("{n}. Student {n}: {g} {c}")).label(2) == (
        "clue 2 (line 3, Student 2)"
    )
    assert read(laid_out("{n}. {g} ;{c} correct")).label(2) == "clue 2 (line 2)"


def test_rules_and_options():
    text = "Alphabet = a-f  # hex letters\ndistinct: yes\nABC 1\n"
    assert (read(text).alphabet, read(text).distinct) == ("abcdef", True)
    assert read(text, alphabet="A-D").alphabet == "ABCD"
    assert read(PLAIN + "\nalphabet: 0-9A-F", distinct=True).alphabet == "0123456789ABCDEF"
    assert read("", alphabet="01", length=3).length == 3


@pytest.mark.parametrize(
    "rule",
    [
        "candidates: crane slate pound might",
        "candidates: crane, slate,\n  pound, might",
        "candidates: crane slate\ncandidates: pound might",
        "Candidates:\ncrane\nslate\npound\nmight\n",
    ],
)
def test_candidates_in_the_file(rule):
    puzzle = read(rule + "\nCrane 1\nslate 2")
    assert puzzle.candidates == ("crane", "slate", "pound", "might")
    assert [clue.guess for clue in puzzle.clues] == ["crane", "slate"]


def test_a_dictionary_as_candidates(tmp_path):
    path = tmp_path / "words"
    path.write_text("# English\na\nCrane\ncrane\nslate\r\npounds\n", encoding="utf-16")
    assert read("CRANE 1", candidates=path).candidates == ("crane", "slate")
    assert read("", candidates=path, length=6).candidates == ("pounds",)
    assert "no candidate has 3 symbols" in refusal("cat 1", candidates=path)
    assert "cannot read" in refusal("cat 1", candidates=tmp_path / "missing")


@pytest.mark.parametrize(
    "text",
    [
        "2\n\n2 3\nABC 1\nCCA 0\n\n1 2\nDD 2",
        "3 2\nABC 1\nCCA 0\n2 1\nDD 2",
        "2\nABC 1\nCCA 0\n1\nDD 2",
        "Case #1:\nABC 1\nCCA 0\nCase #2:\nDD 2",
        "# Puzzle 1\nABC 1\nCCA 0\n\n# Puzzle 2\nDD 2",
        "length: 3\nABC 1\nCCA 0\n\nlength: 2\nDD 2",
    ],
)
def test_several_puzzles_share_one_alphabet(text):
    puzzles = read_all(text)
    assert [(len(p.clues), p.length, p.alphabet) for p in puzzles] == [
        (2, 3, "ABCD"),
        (1, 2, "ABCD"),
    ]
    with pytest.raises(nm.InputError, match="2 puzzles"):
        nm.loads(text)


def test_contest_headers_that_look_like_clues():
    puzzles = read_all("2\n1 1\n0 1\n2 1\n1 0\n0 1\n", alphabet="01")
    assert [[clue[:2] for clue in p.clues] for p in puzzles] == [[("0", 1)], [("1", 0), ("0", 1)]]
    assert "may be a header or a clue" in refusal("10 2\n" + "78 1\n" * 10)


def test_published_cases(cases):
    assert len(nm.load_all(cases / "hacked-exam.txt")) == 2021
    contest = nm.load_all(cases / "key-to-knowledge.txt", alphabet="01")
    assert [nm.solve(puzzle).status for puzzle in contest] == ["unique", "none", "multiple"]
    for name, secret in (("matchmaking.txt", "IHEDJABCFG"), ("terminal-words.txt", "parties")):
        assert list(nm.solve(nm.load(cases / name)).solutions) == [secret]
