"""Text as people type and paste it."""

from itertools import product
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
    "two-numbers.txt": "--feedback mastermind",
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
    "s{id}@example.org {g} {c}",
    "2024-06-0{n} 10:3{n} {g} {c}",
    "{g} {c} 2024-06-0{n}",
    "{c} {g}",
    "{c}: {g}",
    "{c} correct: {g}",
    "{c}/5 {g}",
    "{n}. {c} {g}",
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


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts(layout):
    for clues in (DIGITS, SHEETS, WORDS):
        assert pairs(laid_out(layout, clues)) == clues


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_damaged_line_is_never_skipped(layout):
    for clues, at in product((DIGITS, SHEETS, WORDS), (0, 2, 5)):
        guess, count = clues[at]
        lines = laid_out(layout, clues).split("\n")
        for damage in ((guess[:-1], count), (guess + guess[0], count), (guess, ""), (guess, 7)):
            shown = layout.replace("{g[4]}", "{g[4]}" if len(damage[0]) == 5 else "")
            damaged = laid_out(shown.replace("0{c}", "{c}"), [*clues[:at], damage]).split("\n")[at]
            refusal("\n".join([*lines[:at], damaged, *lines[at + 1 :]]))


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
def test_titles_are_skipped(title):
    layouts = ["{g} {c}", "{g} ;{c} correct", "Student {n}: {g} {c}"]
    for layout, clues in product(layouts, (DIGITS, SHEETS, WORDS)):
        assert pairs(f"{title}\n\n{laid_out(layout, clues)}\n\nGood luck!\n") == clues


@pytest.mark.parametrize(
    "text",
    [
        laid_out("{n}.{g} {c}"),
        laid_out("{g} {c}.0"),
        "clues = " + repr(DIGITS),
        laid_out("{g} {c}", between="\r"),
        laid_out("{g} {c}", between="\n \n"),
        laid_out("${g} ;{c}$ correct"),
        laid_out("{g}は{c}桁正しい"),
        "90342 ;2 correct\n70794: 0\n39458 has 2\n- 34109 (1)\n51545,2\n12531\t1",
        PLAIN.replace("34109", "#11111 3\nPage 2\n34109"),
        PLAIN + "\nTotal 8",
        laid_out("Week {n}\n{g} {c}"),
        laid_out("<{g}> {c}"),
        laid_out("{g} {c} ({name})", DIGITS).replace("A third one", "Third").replace(" 6b", "s"),
        "The game Number Mind is a variant of Master Mind.\n" + PLAIN,
        "6\n" + laid_out("{c} {g}"),
        "Sample input\n5 6\n" + PLAIN + "\n0 0",
        "1\n6\n" + PLAIN,
        "5 6\n" + laid_out("{s} {c}"),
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
        ("個正解", "cp932"),
        ("個正確", "cp950"),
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
        (laid_out("{g} {c} correct, 1 misplaced"), "--feedback mastermind"),
        (laid_out("{g} {c} blanc, 1 noir"), "feedback: mastermind"),
        (laid_out("{g} {c} white"), "write '90342 1 2'"),
        (laid_out("{c} {g} 1"), "line 1"),
        (laid_out("{s} | {c} 1"), "two counts"),
        (laid_out("{g} {c} wrong"), "--feedback distance"),
        (laid_out("{g} errors: {c}"), "--feedback distance"),
        (laid_out("{g} {c} oikeaa"), "--feedback exact"),
        (laid_out("{g} max {c}"), "'max'"),
        (laid_out("{g} > {c}"), "'>'"),
        (laid_out("{g} != {c}"), "beside its count"),
        (laid_out("{g} {c}/10"), "out of 10"),
        (laid_out("{g}"), "line 1 has no count"),
        (laid_out("{n}. {g}"), "line 1 has no count"),
        (laid_out("{n} {g}"), "line 1"),
        (laid_out("{g} {c}", between=", "), "line 1"),
        ("Guess Errors\n" + PLAIN, "--feedback distance"),
        ("Count the wrong digits\n" + PLAIN, "line 1 speaks of 'wrong'"),
        (laid_out("Errors in {g}: {c}"), "--feedback distance"),
        (laid_out("{c} : {s}"), "line 1"),
        ("Easy\n" + PLAIN + "\nHard\n" + PLAIN, "line 8 may start another puzzle"),
        ("unique: yes\n" + PLAIN, "line 1 looks like a rule"),
        ("1237 1-2\n5678 1-1", "line 2 has no rising range"),
        ("1 2 3 7  1 2\n5 6 7 8  0 1", "two counts"),
        ("The first digit is odd\n" + PLAIN, "line 1 looks like a rule"),
        (PLAIN + "\nThe code has no nine", "line 7 looks like a rule"),
        ("Jotto\n" + laid_out("{g} {c}", WORDS), "--feedback"),
        (f"Week 1\n{PLAIN}\nWeek 2\n{PLAIN}", "line 8 may start another puzzle"),
        ("dark blue red 1\nred dark blue 0", "'dark blue' may be one symbol"),
        ("sky blue red 1\nred sky blue 0\ntan sky blue 2", "'sky blue' may be one symbol"),
        ("1237 1-2\n5678 0-1", "--feedback exact if these are ranges"),
        ("1237 1-2\n5678 2-0", "if it is two counts"),
        (laid_out("{name} (cows): {g} {c}"), "'cows'"),
        ("ABC 1 Wrong\nBCA 2 Two Cows\nCAB 0 Errors\nCBA 1 White", "beside its count"),
        ("No digit repeats\n" + PLAIN, "distinct: yes"),
        ("682 one number is correct and well placed", "'682 1 0'"),
        ("RED TAN SKY 2\nTAN TAN RED 1", "--symbols"),
        ("red,blue,green,yellow,1", "--symbols"),
        ("symbols: red, tan\nred tna 1\nred tan 0", "line 2 has 'tna'"),
        ("alphabet: RGBY\nfeedback: mastermind\nRRGG 1 0\nRGBY BWW", "line 4 has no count"),
        ("positions: Ann, Bea\nsymbols: Ed, Flo\nAnn=Ed maybe", "line 3 has no count"),
        (laid_out("{g}\n{c}"), "line 1"),
        (laid_out("{g}- {c}"), "or --length 5 if it only separates"),
        (laid_out("{g} {g} {c}"), "--length 10"),
        (laid_out("{n} {s} {c}"), "--length 6"),
        (laid_out("{id} {c} {g}", SHEETS), "line 1"),
        (PLAIN.replace("39458 2", "39458 -2"), "--penalty"),
        (PLAIN.replace("39458 2", "39458 2.5"), "line 3 claims 2.5"),
        (PLAIN.replace("39458 2", "39458 two"), "line 3 has no count"),
        (PLAIN.replace("39458 2", "39458 2?"), "line 3 has '?'"),
        (PLAIN.replace("39458 2", "394582"), "line 3"),
        (PLAIN.replace("39458 2", "394 58 2"), "line 3"),
        (PLAIN.replace("39458 2", "3 9 4 5 8 2"), "line 3"),
        (PLAIN.replace("39458 2", "2"), "line 3"),
        (PLAIN.replace("39458 2", "2 39458"), "line 3"),
        (PLAIN.replace("39458 2", "hello 2"), "line 3"),
        (PLAIN.replace("39458 2", "39*58 2"), "line 3"),
        (PLAIN.replace("2\n34109", "2 34109"), "line 3"),
        (PLAIN.replace("90342", "9034"), "line 1 has 4 symbols"),
        (PLAIN.replace("12531 1", "12"), "line 6"),
        ("Quiz 20245, week 3\n" + PLAIN, "line 1"),
        ("Find it from these 3 lists\n" + laid_out("{g} {c}", WORDS), "line 1"),
        ("Crane 2\n" + laid_out("{g} {c}", WORDS[1:]), "put # before it"),
        (laid_out("{g} {c}", SHEETS).replace("CADBB", "CАDBB"), "line 3 has a Cyrillic letter"),
        ("MATHS 3\n" + laid_out("{g} {c}", SHEETS), "line 1 may be a title"),
        (laid_out("{name} {g} {c}") + "\nTotal 98123 4", "line 7 may sum up"),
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
    assert "--length 5" in refusal("Student 7 9 0 3 4 2 2\nStudent 3 7 0 7 9 4 0")


def test_a_length_chooses_between_readings():
    assert pairs("length: 5\n" + laid_out("{g}- {c}")) == DIGITS
    assert pairs("length: 5\n" + laid_out("{n} {s} {c}")) == DIGITS
    assert pairs("length: 6\n" + laid_out("{g}- {c}")) == [(g + ".", c) for g, c in DIGITS]
    assert pairs(laid_out("{g} {g} {c}"), length=10) == [(g + g, c) for g, c in DIGITS]


def test_guesses_in_groups():
    text = "5616 1856 5051 8293 2\n3847 4396 4729 3047 1\n5855 4629 4081 0587 3"
    assert "--length 16" in refusal(text)
    assert pairs(text, length=16)[2] == ("5855462940810587", 3)


def test_blanks_and_case():
    assert pairs("A.c 1\n_B? 0\n-b- 1\n... 0\n", alphabet="A-C") == [
        ("A.C", 1),
        (".B.", 0),
        (".B.", 1),
        ("...", 0),
    ]
    assert pairs("ABCD 1\nabca 2") == [("ABCD", 1), ("ABCA", 2)]
    assert pairs("+-+ 1\n--. 2", alphabet="+-") == [("+-+", 1), ("--.", 2)]
    assert pairs("🔴🟢🔵 1\n🟢🟢🔴 2") == [("🔴🟢🔵", 1), ("🟢🟢🔴", 2)]


@pytest.mark.parametrize("text", ["7 0\n3 0\n5 1", "17 0\n33 2\n58 1", "2036 1", "A 1", "right 2"])
def test_tiny_puzzles(text):
    expected = [(line.split()[0], int(line.split()[1])) for line in text.split("\n")]
    assert pairs(text) == expected
    assert pairs(text.replace(" ", " ;").replace("\n", " correct\n") + " correct") == expected


@pytest.mark.parametrize(
    "text",
    ["Red X has 0 right\nBlue Y has 1 right", "Teal 0 H\nGold 1 S"],
)
def test_a_word_is_not_taken_for_a_guess_of_one_letter(text):
    assert "line " in refusal(text, alphabet="A-Z")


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
        "Puzzle A (easy)\nABC 1\nCCA 0\nPuzzle B (hard)\nDD 2",
        "Rätsel 1\nABC 1\nCCA 0\nRätsel 2\nDD 2",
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


def test_a_code_page_that_is_guessed_wrong_ends_in_a_refusal():
    data = laid_out("{g} ;{c} 桁正しい").encode("cp932")
    assert "--charset" in refusal(data)
    assert pairs(data, charset="cp932") == DIGITS
    words = "LIBRO 3\nAÑEJO 1\nGATOS 2".encode("cp1252")
    assert "line 2" in refusal(words)
    assert pairs(words, charset="cp1252")[1] == ("AÑEJO", 1)
    assert "charset" in refusal(words, charset="nonsense")


def test_stated_feedback_excuses_a_word():
    assert pairs(laid_out("{g} {c} oikeaa"), feedback="exact") == DIGITS
    assert list(read(laid_out("{g} {c} Fehler"), feedback="distance").low)[:2] == [3, 5]


@pytest.mark.parametrize(
    ("score", "low", "high"),
    [("at least 2", 2, 5), ("≤1", 0, 1), ("1-2 correct", 1, 2), ("3 or more", 3, 5), ("40%", 2, 2)],
)
def test_bounds(score, low, high):
    puzzle = read(f"90342 {score}")
    assert (*puzzle.low, *puzzle.high) == (low, high)


@pytest.mark.parametrize(
    "line",
    [
        "1 bull, 2 cows",
        "2 cows 1 bull",
        "1A2B",
        "1B 2C",
        "black: 1 white: 2",
        "1 exact 2 misplaced",
    ],
)
def test_words_that_name_mastermind(line):
    assert read(f"1237 {line}") == nm.Puzzle([("1237", (1, 2))], feedback="mastermind")
    assert "not of exact-present" in refusal(f"1237 {line}", feedback="exact-present")


@pytest.mark.parametrize("line", ["1237 1 2", "1237,1,2", "1237 (1, 2)", "1 2 3 7 1 2", "1237 1/2"])
def test_two_bare_counts(line):
    assert pairs(line, feedback="mastermind") == [("1237", (1, 2))]


def test_words_as_symbols():
    expected = [(("red", "tan", "navy"), 1), (("tan", "navy", "red"), 0)]
    assert pairs("red tan navy 1\ntan navy red 0") == expected
    assert pairs("S1: red, tan, navy (1 right)\nS2: tan, navy, red (0 right)") == expected
    assert pairs("red-tan-navy 1\ntan-navy-red 0") == expected
    assert pairs("1 red tan navy\n0 tan navy red") == expected
    assert pairs("red, dark blue 1\ndark blue, red 0")[0] == (("red", "dark blue"), 1)
    assert pairs("Dark blue, red 1", symbols='red,"dark blue"') == [(("dark blue", "red"), 1)]
    assert pairs("length: 2\noptions 1: Oslo, Rome\noptions 2: 4, 5\nRome, 4  1") == [
        (("Rome", "4"), 1)
    ]


def test_a_count_of_zero_may_be_left_out():
    clues = pairs("1237 2 cows\n5678 1 bull\n2190 1 bull 1 cow")
    assert [score for _, score in clues] == [(0, 2), (1, 0), (1, 1)]


def test_dashed_scores_with_their_feedback():
    text = "1237 1-2\n5678 0-1"
    assert list(read(text, feedback="exact").high) == [2, 1]
    assert pairs(text, feedback="mastermind") == [("1237", (1, 2)), ("5678", (0, 1))]
    ranges = nm.Puzzle([("1237", "1-2"), ("5678", "0-1")])
    assert nm.loads(nm.dumps(ranges)) == ranges


def test_pairs():
    rules = "positions: Mary Ann, Bea\nsymbols: Jo Lee, Al\n"
    clues = "Night 1: Mary Ann = Al, Bea = Jo Lee: 2 beams\nBea=Al no match\nAl, Jo Lee 2"
    assert pairs(rules + clues) == [(("Al", "Jo Lee"), 2), (("", "Al"), 0), (("Al", "Jo Lee"), 2)]
    assert pairs("length: 3\n1=A 3=B 1\nABC 0") == [("A.B", 1), ("ABC", 0)]
    assert "--positions" in refusal("Ann=Ed Bea=Flo 1")


def test_an_option_replaces_only_its_own_line():
    text = "alphabet: A-C\nuses: 0-2\nuses A: 0\noptions 1: A\noptions 2: B\nABC 1"
    puzzle = read(text, uses=["A=1"], options=["1=B,C"], constraints="2*1=B - 3=C <= 1")
    assert puzzle == nm.Puzzle(
        [("ABC", 1)],
        "A-C",
        uses={None: (0, 2), "A": 1},
        options={0: "B,C", 1: "B"},
        constraints=[nm.Constraint({(0, "B"): 2, (2, "C"): -1}, None, 1)],
    )
    assert "no option 'alfabet'" in refusal(text, alfabet="A-C")


def test_a_range_and_a_digit_as_the_first_release_wrote_them():
    assert read("alphabet: 1-46\nlength: 2\n16 1").alphabet == "12346"
    assert "runs past 9" in refusal("alphabet: 1-10\n16 1")


@pytest.mark.parametrize(
    "score", ["more than 1", "up to 2 correct", "about 2", "2 or so", "mindestens 1 richtig"]
)
@pytest.mark.parametrize("feedback", [None, "exact", "present", "distance"])
def test_no_feedback_turns_a_bound_into_a_count(score, feedback):
    assert "line 2" in refusal(f"70794 1\n90342 {score}\n39458 2", feedback=feedback)


@pytest.mark.parametrize(
    "comment", ["/* {} */", "/*\n{}\n*/", "<!-- {} -->", "-- {}", "; {}", "! {}", "REM {}"]
)
def test_a_clue_in_another_kind_of_comment_is_not_read_as_a_clue(comment):
    lines = f"90342 1\n{comment.format('70794 0')}\n39458 2\n34109 1"
    assert "may be a comment" in refusal(lines)
    titled = f"{comment.format('Spring quiz')}\n{laid_out('{g} {c}')}"
    assert pairs(titled) == DIGITS


def test_a_list_of_words_is_not_a_name_and_a_guess():
    guesses = ["red,red,red,tan", "red,navy,navy,crimson", "red,navy,navy,tan"]
    text = "\n".join(f"{guess} has 2 correct" for guess in guesses)
    assert "--symbols" in refusal(text)
    assert refusal("None, None, Falls 1\n" * 3 + "None, Stays the same, Rises 1")
    assert pairs(text, symbols="red,tan,navy,crimson")[1] == (("red", "navy", "navy", "crimson"), 2)
