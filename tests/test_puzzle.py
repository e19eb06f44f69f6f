import pickle
from dataclasses import replace

import numpy as np
import pytest

from numbermind_cp import Clue, InputError, Puzzle


def test_clues_in_any_container():
    expected = Puzzle([("90342", 2), ("70794", 0)])
    assert expected.clues[0] == Clue("90342", 2)
    assert Puzzle({"90342": 2, "70794": 0}) == expected
    assert Puzzle(zip(np.array(["90342", "70794"]), np.array([2, 0]), strict=True)) == expected
    assert Puzzle([["90342", 2], Clue("70794", 0, "Student 2", 7)]) == expected
    assert hash(Puzzle(expected.clues)) == hash(expected)
    assert Puzzle(expected.clues, distinct=True) != expected


@pytest.mark.parametrize(
    ("clues", "options", "cause"),
    [
        ("90342 2", {}, "pairs"),
        (None, {}, "pairs"),
        (["92"], {}, "clue 1 is no"),
        ([("90342",)], {}, "clue 1 is no"),
        ([("90342", 2, 1)], {}, "--feedback"),
        ([(90342, 2)], {}, "needs a string"),
        ([("90342", "two")], {}, "must be like 2"),
        ([("90342", 2.5)], {}, "--points"),
        ([("90342", True)], {}, "whole number"),
        ([("90342", -1)], {}, "clue 1 claims -1 matches"),
        ([("90342", 10**5000)], {}, "too large"),
        ([("9034", 2), ("70794", 0), ("39458", 2)], {}, "clue 1 has 4 symbols, the others 5"),
        ([("", 0)], {}, "at least one position"),
        ([("90 42", 0)], {}, "' ', which is not in the alphabet"),
        ([("AB", 0)], {"alphabet": "Ab"}, "'B', which is not in the alphabet"),
        ([("AB", 0)], {"alphabet": 10}, "must be a string"),
        ([("AB", 0)], {"length": 3}, "the length is 3"),
        ([("AB", 0)], {"distinct": "no"}, "True or False"),
        ([("AB", 0)], {"candidates": "AB"}, "list of words"),
        ([("AB", 0)], {"candidates": []}, "empty"),
        ([("AB", 0)], {"candidates": [12]}, "must be a string"),
        ([("AB", 0)], {"candidates": ["XY"], "alphabet": "A-D"}, "no candidate is within"),
        ([], {"alphabet": "01"}, "needs a length"),
        ([], {"alphabet": "01", "length": 10_001}, "limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input(clues, options, cause):
    with pytest.raises(InputError, match=cause):
        Puzzle(clues, **options)


@pytest.mark.parametrize(
    ("guess", "alphabet", "stored"),
    [("a_B?", "A-C", "A.B."), ("+-_", "+-", "+-."), ("a.-", "a.", "a._"), ("aA", "Aa", "aA")],
)
def test_case_and_blanks(guess, alphabet, stored):
    assert Puzzle([(guess, 1)], alphabet).clues[0].guess == stored


def test_candidates_that_cannot_be_the_secret_are_left_out():
    puzzle = Puzzle([("ab", 1)], "A-C", candidates=["ab", "AB", "abc", "az", "cc"])
    assert puzzle.candidates == ("AB", "CC")


@pytest.mark.parametrize("alphabet", [None, "A-C-", "-A-C", "A+-C", "._?-AC"])
def test_copies_mean_the_same(alphabet):
    puzzle = Puzzle([("A-C", 1), ("CA.", 0)], alphabet)
    assert pickle.loads(pickle.dumps(puzzle)) == replace(puzzle) == puzzle
    fewer = replace(puzzle, clues=())
    assert (fewer.alphabet, fewer.alphabet_assumed) == (puzzle.alphabet, alphabet is None)


def test_read_secret():
    declared, assumed = Puzzle([("AB", 1)], "A-C"), Puzzle([("AB", 1)])
    assert declared.read_secret(" ca\n") == "CA"
    assert assumed.read_secret("ad") == "AD"
    for text, cause in (("A", "1 symbol"), ("A.", "blank"), ("AD", "not in the alphabet A-C")):
        with pytest.raises(InputError, match=cause):
            declared.read_secret(text)


def test_labels_are_harmless():
    puzzle = Puzzle([Clue("7", 0), Clue("8", 0, "\x1b[2J\n", 7)])
    assert puzzle.label(1) == "clue 1"
    assert puzzle.label(2) == r"clue 2 (line 7, \x1b[2J\n)"
