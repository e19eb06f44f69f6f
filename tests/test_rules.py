"""Stating rules and scores through the Python API."""

from fractions import Fraction

import pytest

import numbermind_cp as nm
from numbermind_cp.puzzle.odd_guesses import odd_guesses

from .truth import brute_force

PEOPLE = {"positions": ["Ann", "Bea", "Cy"], "symbols": ["Ed", "Flo", "Gus"]}
COUPLES = {"positions": ["Al", "Bo", "Cy", "Di"], "pairing": True}


@pytest.mark.parametrize(
    ("score", "rules", "low", "high"),
    [
        ("85%", {}, 34, 34),
        ("62%", {}, 25, 25),
        ("63%", {}, 25, 25),
        ("85%", {"points": [1] * 39 + [161]}, 169, 171),
        ("85.0%", {"points": [1] * 39 + [161]}, 170, 170),
        ("14 / 40", {}, 14, 14),
        ("at least 2", {}, 2, 40),
        ("<=2", {}, 0, 2),
        (range(1, 3), {}, 1, 2),
        ("7,5", {"points": 0.5}, 15, 15),
        (0.3, {"points": 0.1}, 3, 3),
        (-5, {"points": 4, "penalty": 1}, 7, 7),
        ("26.67", {"penalty": "1/3"}, 30, 30),
        (3, {"feedback": "distance"}, 37, 37),
        (">=3", {"feedback": "distance"}, 0, 37),
    ],
)
def test_a_score_bounds_the_tally(score, rules, low, high):
    puzzle = nm.Puzzle([("A" * 40, score)], "AB", **rules)
    assert (puzzle.low[0], puzzle.high[0]) == (low, high)


@pytest.mark.parametrize(
    ("score", "rules", "cause"),
    [
        (2.5, {}, "--points"),
        (-1, {}, "--penalty"),
        ("50%", {}, "--points"),
        ("2/5", {}, "out of 5"),
        (3, {"points": 2}, "cannot produce"),
        (3, {"points": [1, 1, 5]}, "cannot produce"),
        ("2-1", {}, "empty range"),
        ((1, 1), {}, "--feedback"),
        (1, {"feedback": "mastermind"}, "gives two"),
        ((2, 1), {"feedback": "mastermind"}, "cannot give"),
        ((2, 2), {"feedback": "mastermind"}, "cannot give"),
        ((2, 1), {"feedback": "exact-present"}, "cannot give"),
        (1, {"feedback": "present", "points": 2}, "exact feedback"),
        (1, {"points": [1, 2]}, "2 points for 3"),
        (1, {"penalty": -1}, "without a minus"),
        (1, {"points": "1e999999999"}, "must be a number"),
        (1, {"options": {3: "A"}}, "not one of the positions"),
        (1, {"options": {0: ["Z"]}}, "not in the alphabet"),
        (1, {"uses": "2-1"}, "like 2 or 1-2"),
        (1, {"positions": "x, x, y"}, "repeat"),
        (1, {"constraints": [({}, 0, 1)]}, "nm.Constraint"),
        (1, {"constraints": [nm.Constraint({(0, "A"): 0.5}, 0, 1)]}, "whole number"),
        (1, {"constraints": [nm.Constraint({(0, "A"): 10**7}, 0, 1)]}, "limit"),
    ],
)
def test_what_cannot_be_meant_is_refused(score, rules, cause):
    with pytest.raises(nm.InputError, match=cause):
        nm.Puzzle([("ABC", score)], "A-C", **rules)


def test_rules_take_text_or_values():
    text = nm.Puzzle(
        [("Ed, Flo, .", "1-2")],
        positions="Ann, Bea, Cy",
        symbols='Ed, Flo, "Gus, Jr"',
        distinct="except Cy",
        uses=["0-2", "ed=1"],
        points="1, 1,5, 2",
    )
    values = nm.Puzzle(
        [({"Ann": "Ed", 1: "Flo"}, range(1, 3))],
        positions=["Ann", "Bea", "Cy"],
        symbols=["Ed", "Flo", "Gus, Jr"],
        distinct_except=[2],
        uses={None: (0, 2), "Ed": 1},
        points=[1, Fraction(3, 2), 2],
    )
    assert text == values != values.with_clues([])


def test_a_constraint_is_honoured():
    row = nm.Constraint({(0, "red"): 2, (2, "tan"): -1}, 1, 1)
    clue = ["red", "tan", "red"], 1
    puzzle = nm.Puzzle([clue], symbols=["red", "tan", "dark blue"], constraints=[row])
    secrets = [("red", "dark blue", "tan"), ("red", "red", "tan")]
    assert sorted(nm.solve(puzzle, all=True).solutions) == brute_force(puzzle) == secrets


@pytest.mark.parametrize(
    "job",
    ["solve", "count", "odds", "suggest", "explain", "compare", "strategy", "to_cnf", "dumps"],
)
def test_a_job_takes_only_a_puzzle(job, sample):
    with pytest.raises(nm.InputError, match="nm.Constraint"):
        getattr(nm, job)(nm.to_cnf(sample))


@pytest.mark.parametrize("job", ["solve", "count", "odds", "suggest", "explain", "to_cnf"])
def test_without_repeats_one_unseen_symbol_is_not_enough(job):
    clues = [("123", 1), ("132", 1), ("213", 0), ("321", 0)]
    assert nm.count(nm.Puzzle(clues, "0-9", distinct=True)).count == 42
    with pytest.raises(nm.InputError, match="--alphabet"):
        getattr(nm, job)(nm.Puzzle(clues, distinct=True))


def test_words_seen_only_under_other_questions_count_as_unseen():
    clues = [(["Paris", "red"], 2), (["Rome", "red"], 1)]
    assert nm.solve(nm.Puzzle(clues)).solutions == (("Paris", "red"),)
    with pytest.raises(nm.InputError, match="--symbols"):
        nm.solve(nm.Puzzle([(["Paris", "red"], 1), (["Rome", "red"], 1)]))


@pytest.mark.parametrize(
    ("guess", "rules", "remark"),
    [
        ({"Ann": "Ed", "Bea": "Ed"}, {**PEOPLE, "distinct": True}, "has Ed 2 times"),
        ({"Ann": "Ed", "Cy": "Ed"}, {**PEOPLE, "distinct": "except Cy"}, None),
        (["Ed"] * 3, {**PEOPLE, "uses": "0-2"}, "has Ed 3 times"),
        ([("Ann", "Ed"), ("Ann", "Flo")], PEOPLE, "names Ann 2 times"),
        ({"Al": "Bo", "Cy": "Bo"}, COUPLES, "has Bo 2 times"),
        ({"Al": "Bo", "Cy": "Di"}, COUPLES, None),
    ],
)
def test_a_guess_that_breaks_the_rules_is_remarked_on(cli, saved, guess, rules, remark):
    puzzle = nm.Puzzle([(guess, 1)], **rules)
    assert list(odd_guesses(puzzle)) == [f"clue 1 {remark}"] * bool(remark)
    code, out, error = cli("count", saved(puzzle))
    assert (code, out.split()[0]) == (0, str(len(brute_force(puzzle))))
    assert ("may be a typo" in error) == bool(remark)


@pytest.mark.parametrize(
    "typed", ["Bo, Al, Di, Cy", "bo al di cy", "Al=Bo Di=Cy", {"Al": "Bo", 2: "Di"}]
)
def test_a_secret_can_be_typed_in_several_ways(typed):
    assert nm.Puzzle([], **COUPLES).read_secret(typed) == ("Bo", "Al", "Di", "Cy")
