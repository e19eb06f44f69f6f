"""Meeting in the middle may cut any subtree but one that holds a solution."""

import random

import pytest

from benchmarks import awkward
from numbermind_cp.model.grid import Grid
from numbermind_cp.model.lowering import build_model
from numbermind_cp.model.model import Row
from numbermind_cp.runtime.budget import Budget
from numbermind_cp.runtime.kernel import compiled
from numbermind_cp.search import tree
from numbermind_cp.search.cubes import new_tree

from .truth import brute_force, random_puzzle

MAKERS = {
    "binary": awkward.family("uniform", 40, 2, 13),
    "four symbols": awkward.family("uniform", 19, 4, 13),
    "digits": awkward.family("euler", 11, 10, 17),
    "wrong score": awkward.wrong_score(awkward.family("uniform", 36, 2, 11), 2),
    "blanks": awkward.mostly_blank(30, 3, 19, 12),
}


@pytest.fixture
def walk(monkeypatch):
    """Every solution of a Model and the nodes that took, meeting in the middle always or never."""

    def solutions(model, halves):
        monkeypatch.setattr(tree, "MEETING_FROM", 1 if halves else 2**60)
        walker = new_tree(model, lambda: None)
        found = walker.walk(2**60, 10**9)
        assert walker.finished
        return sorted(found), walker.nodes

    return solutions


def test_against_brute_force(walk, either_fit):
    for seed in range(5000, 5000 + (500 if compiled() else 60)):
        puzzle = random_puzzle(seed)
        if puzzle.candidates is None and len(puzzle.clues) > 4:
            found, _ = walk(build_model(puzzle, Budget()), halves=True)
            assert [Grid(puzzle).spell(each) for each in found] == brute_force(puzzle), seed


@pytest.mark.parametrize("name", MAKERS)
def test_the_same_solutions_in_fewer_nodes(name, walk, either_fit):
    saved = 0
    for seed in range(6):
        model = build_model(MAKERS[name](random.Random(seed)), Budget())
        if seed % 2:
            # A row that is no equation, as jobs add them.
            model = model.with_rows([Row(model.group_start[:-1], 2, model.groups // 2)])
        (plain, many), (met, few) = walk(model, halves=False), walk(model, halves=True)
        assert met == plain, seed
        saved += many - few
    assert saved > 0
