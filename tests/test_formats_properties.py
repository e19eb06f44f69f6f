"""What holds for every puzzle and every file."""

import io
import json
import random
import subprocess
import sys
from collections import Counter
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st

import numbermind_cp as nm
from benchmarks.random_files import outcome, random_file
from numbermind_cp.cli.main import run
from numbermind_cp.puzzle.limits import MAX_CLUES, MAX_FILE_BYTES, MAX_LENGTH

from .conftest import MODELS
from .ruled_puzzles import ruled_puzzle
from .sample_puzzle import pairs, read_all, refusal

FORMS = Path(__file__).parent / "forms"
QUICK = settings(
    max_examples=60,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
AWKWARD = "#-,/.:;=_?\"'[]{}*`+<>019aAbBzé２ßıİ\u0301…–😀"
PIECES = [
    *"\n\n\n\n  \t,,;|:-.\"'[]{}()#/%0125AB\0é２",
    *["90342", "70794", "ABCD", "correct", "guess", "score", "Name", "Q1", "Q2", "Total", "E+15"],
    *["alphabet:", "length:", "candidates:", "distinct:", "Puzzle 1", '"clues":', "null", "1e999"],
]
JSON = st.recursive(
    st.sampled_from([None, True, 0, 2, 90342, -1, 1.5, "", "2", "90342", "0-9", "AB 1"]),
    lambda inner: st.lists(inner, max_size=4)
    | st.dictionaries(
        st.sampled_from("guess score clues name length alphabet candidates distinct 90342".split()),
        inner,
    ),
    max_leaves=10,
)


@st.composite
def puzzles(draw):
    characters = st.sampled_from(AWKWARD) | st.characters()
    spec = "".join(draw(st.lists(characters, min_size=1, max_size=6, unique=True)))
    length = draw(st.integers(1, 4))
    try:
        alphabet = nm.Puzzle([], spec, length=length).alphabet
    except nm.InputError:
        assume(False)
    words = st.text(alphabet, min_size=length, max_size=length)
    guesses = st.text(alphabet + "._", min_size=length, max_size=length)
    names = st.sampled_from([None, "Student 1", "# 2, 3", "90342 2"])
    return nm.Puzzle(
        draw(st.lists(st.builds(nm.Clue, guesses, st.integers(0, length), names), max_size=4)),
        alphabet,
        length=length,
        distinct=draw(st.booleans()),
        candidates=draw(st.none() | st.lists(words, min_size=1, max_size=3)),
        alphabet_assumed=draw(st.booleans()),
    )


@QUICK
@given(st.lists(puzzles(), min_size=1, max_size=3))
def test_writing_and_reading_back_changes_nothing(written):
    back = read_all("\n".join("# A comment\n" + nm.dumps(puzzle) for puzzle in written))
    assert back == written
    assert [[c.name for c in p.clues] for p in back] == [[c.name for c in p.clues] for p in written]
    assert nm.loads(nm.dumps(written[0])) == written[0]


@pytest.mark.parametrize(
    "guess", ["length", "length:", "alphabet:", "Quiz", "Round", "sep=", "```"]
)
def test_a_guess_may_spell_a_rule_or_a_title(guess):
    puzzle = nm.Puzzle([(guess, 1), (guess, 2)], "".join(sorted(set(guess))))
    assert nm.loads(nm.dumps(puzzle)) == puzzle


@QUICK
@given(
    st.binary(max_size=60)
    | st.lists(st.sampled_from(PIECES), max_size=40).map("".join)
    | JSON.map(repr),
    st.sampled_from([{}, {"alphabet": "0-9A-D"}, {"length": 2}]),
)
def test_any_bytes_give_a_puzzle_or_one_clean_line(content, options):
    try:
        assert read_all(content, **options)
    except nm.InputError as error:
        assert str(error).isprintable()


def test_limits():
    assert len(pairs("7" * MAX_LENGTH + " 1")[0][0]) == MAX_LENGTH
    assert "limit of 10,000" in refusal("7" * (MAX_LENGTH + 1) + " 1")
    assert "limit of 100,000" in refusal("90342 ;2 correct\n" * (MAX_CLUES + 1))
    assert "limit of 20,000,000" in refusal(("7" * MAX_LENGTH + " 1\n") * 2001)
    assert "limit of 64 MB" in refusal(bytes(MAX_FILE_BYTES + 1))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (bytes(range(256)) * 8, "binary"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "save it as xlsx or CSV"),
        (b"%PDF-1.7", "PDF"),
        (b"PK\x03\x04", "xlsx"),
    ],
    ids=["binary", "xls", "pdf", "zip"],
)
def test_files_of_other_kinds(content, cause):
    assert cause in refusal(content)


def test_sources(tmp_path):
    for source in (tmp_path, tmp_path / "missing", "\0", 3):
        with pytest.raises(nm.InputError):
            nm.load(source)
    assert nm.load(io.StringIO("90342 2")) == nm.loads("\ufeff90342 2")


def test_a_plain_file_imports_no_other_reader():
    script = "import sys, numbermind_cp as nm; nm.load(sys.argv[1]); print(*sys.modules)"
    command = [sys.executable, "-c", script, MODELS / "euler185.txt"]
    loaded = subprocess.check_output(command, cwd=MODELS.parent, text=True).split()
    assert "numbermind_cp.formats" in loaded
    heavy = {"charset_normalizer", "csv", "json", "python_calamine", "numbermind_cp.formats.lines"}
    assert not heavy.intersection(loaded)


def test_every_rule_is_written_and_read_back():
    for seed in range(200):
        puzzle = ruled_puzzle(seed, space=40)
        assert nm.loads(nm.dumps(puzzle)) == puzzle


def test_any_label_is_written_and_read_back():
    labels = ['a "b"', "a, b", "a=b", "a #b", "#", ".", "10", "at least", "length: 3", "(assumed)"]
    for seed in range(100):
        rng = random.Random(seed)
        symbols = rng.sample(labels, 3)
        pairs = [(rng.randrange(2), symbol) for symbol in symbols]
        puzzle = nm.Puzzle(
            [(rng.choices([*symbols, ""], k=2), Fraction(1, 3)), (pairs, "<=1")],
            symbols=symbols,
            positions=rng.sample(labels, 2),
            options={0: symbols[1:]},
            uses={symbols[0]: (0, 1)},
            distinct_except=[1],
            constraints=[nm.Constraint({pair: rng.randint(-2, 2) for pair in pairs}, -1, 1)],
            candidates=rng.choice([None, [symbols[:2], symbols[1:]]]),
            points="1/3",
            alphabet_assumed=True,
        )
        assert nm.loads(nm.dumps(puzzle)) == puzzle


def test_a_random_file_gives_its_puzzle_or_a_refusal():
    samples = [random_file(seed) for seed in range(600)]
    assert [sample.text for sample in samples if outcome(sample) == "misread"] == []
    ordinary = Counter(outcome(sample) for sample in samples[:400] if sample.ordinary)
    assert ordinary["refused"] < ordinary["read"] / 15


def _entries(folder):
    lines = (FORMS / folder / "expected.jsonl").read_text(encoding="utf-8").splitlines()
    return [pytest.param(folder, entry, id=entry["file"]) for entry in map(json.loads, lines)]


@pytest.mark.parametrize(("folder", "entry"), _entries("traps") + _entries("rules"))
def test_files_that_are_easy_to_misread(folder, entry, capsys):
    command = entry.get("command", "count" if "count" in entry else "solve")
    extra = {"check": [entry.get("secret")], "solve": ["--all", "--limit", "50"]}.get(command, [])
    code = run([command, str(FORMS / folder / entry["file"]), *extra, *entry["options"], "--json"])
    if code == 2 or entry.get("refuse"):
        assert code == 2 and (entry.get("refuse") or entry.get("may_refuse"))
        return
    result = json.loads(capsys.readouterr().out)
    if command == "solve":
        assert sorted(result["solutions"]) == sorted(entry["solutions"])
    elif command == "count":
        assert result["exact"] and int(result["count"]) == entry["count"]
    elif command == "check":
        assert code == entry["exit"]
    else:
        found = [(each["position"], each["accepted"]) for each in result["regrade"]["questions"]]
        assert found == [(each["position"], each["accepted"]) for each in entry["questions"]]


def test_read_shows_the_puzzle_and_every_role(capsys):
    path = FORMS / "reads/named.csv"
    assert run(["read", str(path)]) == 0
    printed = capsys.readouterr()
    assert nm.loads(printed.out) == nm.load(path)
    assert "column 2 (Answers): guess" in printed.err
    assert "line 1 is left out: Spring quiz" in printed.err
