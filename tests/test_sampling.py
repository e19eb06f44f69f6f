"""Drawn secrets fit, and each is as likely as any other."""

from collections import Counter
from math import inf

import pytest

import numbermind_cp as nm
from benchmarks.families import planted
from numbermind_cp.counting.sampling import draw_secrets
from numbermind_cp.model.grid import Grid
from numbermind_cp.model.lowering import build_model
from numbermind_cp.model.presolve import presolve
from numbermind_cp.runtime.budget import Budget

from .ruled_puzzles import ruled_puzzle
from .truth import brute_force, random_puzzle

DRAWS = 2000


def assert_uniform(puzzle, truth):
    reduction = presolve(build_model(puzzle, Budget()), Budget())
    if reduction is None or not reduction.model.groups:
        return 0
    codes = draw_secrets(reduction, Grid(puzzle), DRAWS, inf, 0, Budget())
    drawn = Counter(map(puzzle.spell, codes))
    assert set(drawn) <= set(truth) and bool(drawn) == bool(truth)
    each = DRAWS / max(1, len(truth))
    chi_squared = sum((drawn[secret] - each) ** 2 / each for secret in truth)
    assert chi_squared <= len(truth) + 6 * (2 * len(truth)) ** 0.5
    return 1


def test_against_brute_force():
    puzzles = [
        make(seed, space=300) for make in (random_puzzle, ruled_puzzle) for seed in range(70)
    ]
    puzzles = [puzzle for puzzle in puzzles if puzzle.candidates is None]
    assert sum(assert_uniform(puzzle, brute_force(puzzle)) for puzzle in puzzles) > 40


def test_mutual_pairs():
    puzzle = nm.Puzzle([("BADCFEHG", 2)], positions="A,B,C,D,E,F,G,H", pairing=True)
    assert assert_uniform(puzzle, nm.solve(puzzle, all=True, backend="native").solutions)


@pytest.mark.parametrize("size", [("euler", 12, 10, 17, 1), ("binary", 34, 2, 11, 0)])
def test_against_the_listing(size):
    puzzle, _ = planted(*size)
    assert assert_uniform(puzzle, nm.solve(puzzle, all=True).solutions)


def test_keys_of_several_words():
    sections = [("." * at + "AB" + "." * (38 - at), 1) for at in range(39)]
    puzzle = nm.Puzzle(sections, "ABC")
    assert assert_uniform(puzzle, nm.solve(puzzle, all=True, backend="native").solutions)
