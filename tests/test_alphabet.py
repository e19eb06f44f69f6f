import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from numbermind_cp import InputError, Puzzle
from numbermind_cp.puzzle.alphabet import describe_alphabet, likely_alphabet, parse_alphabet


@pytest.mark.parametrize(
    ("spec", "symbols", "described"),
    [
        ("01", "01", "01"),
        ("0-9", "0123456789", "0-9"),
        ("12346", "12346", "12346"),
        ("ACGT", "ACGT", "ACGT"),
        ("0-2A-C", "012ABC", "0-2A-C"),
        ("+-", "+-", "+-"),
        ("+-0", "+-0", "+-0"),
        ("A, B, C", "ABC", "A-C"),
        ("T/F", "TF", "TF"),
        ("[1-3]", "123", "1-3"),
        ("а-г", "абвг", "а-г"),
    ],
)
def test_specs(spec, symbols, described):
    assert parse_alphabet(spec) == symbols
    assert describe_alphabet(symbols) == described


@pytest.mark.parametrize("spec", ["", " ", "9-0", "A-z", "digits", "1-10", "1-25", "\x1b", "一-龥"])
def test_bad_specs(spec):
    with pytest.raises(InputError, match="alphabet"):
        parse_alphabet(spec)


@settings(max_examples=500, derandomize=True, database=None, deadline=None)
@given(st.text("-,/[]'0129ABCDa+.– ", min_size=1, max_size=7))
def test_symbols_and_their_description_are_specs_for_themselves(spec):
    try:
        symbols = parse_alphabet(spec)
    except InputError:
        return
    assert parse_alphabet(symbols) == parse_alphabet(describe_alphabet(symbols)) == symbols


@pytest.mark.parametrize(
    ("guesses", "alphabet", "assumed"),
    [
        ("12 37", "0123456789", False),
        ("12 36", "1236", True),
        ("TF tf", "TF", False),
        ("TT T.", "TF", False),
        ("yn nn", "yn", False),
        ("AB c_", "ABC", True),
        ("Ab Ba", "AB", True),
        ("++-+ +--+", "+-", False),
        ("+* **", "*+", True),
    ],
)
def test_inference(guesses, alphabet, assumed):
    puzzle = Puzzle([(guess, 0) for guess in guesses.split()])
    assert (puzzle.alphabet, puzzle.alphabet_assumed) == (alphabet, assumed)


@pytest.mark.parametrize("guess", ["01", "00", "1A", "9*", "..", "ABaB", "*-#"])
def test_inference_asks_where_a_guess_would_matter(guess):
    with pytest.raises(InputError, match="--alphabet"):
        Puzzle([(guess, 0)])


def test_a_word_list_brings_its_symbols():
    puzzle = Puzzle([("Z1", 0)], candidates=["a1", "B-"])
    assert (set(puzzle.alphabet), puzzle.alphabet_assumed) == (set("1abz-"), False)


@pytest.mark.parametrize(
    ("seen", "spec"),
    [
        ("ABC", "A-D"),
        ("ABCD", "A-E"),
        ("ae", "a-e"),
        ("126", "0-9"),
        ("AGT", "ACGT"),
        ("XY", "A-Z"),
    ],
)
def test_likely_alphabet(seen, spec):
    assert likely_alphabet(seen) == spec
