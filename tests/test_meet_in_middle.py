"""Meeting in the middle may cut any subtree but one that holds a solution."""

import random
from array import array

import pytest

from benchmarks import awkward
from benchmarks.families import planted
from numbermind_cp.model.grid import Grid
from numbermind_cp.model.lowering import build_model
from numbermind_cp.model.model import Row, bare_model
from numbermind_cp.runtime.budget import Budget
from numbermind_cp.runtime.kernel import compiled
from numbermind_cp.search import tree
from numbermind_cp.search.cubes import new_tree

from .ruled_puzzles import KINDS, ruled_puzzle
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
    """Every solution of a Model and the tree that found them, meeting in the middle or not."""

    def solutions(model, meeting):
        with monkeypatch.context() as patch:
            patch.setattr(tree, "MEETING_FROM", 1)
            if not meeting:
                patch.setattr(tree, "suits_meeting", lambda state: False)
            walker = new_tree(model, lambda: None)
        found = walker.walk(2**60, 10**9)
        assert walker.finished
        return sorted(found), walker

    return solutions


def listed(walker):
    return walker.meeting.listed if walker.meeting else 0


def two_secrets(rng, groups, cells, rows, *, largest=1, copies=1, ranged=0):
    """A Model that two unrelated assignments solve, and those two."""
    counts = array("i", [rng.randint(1, copies) for _ in range(groups)])
    model = bare_model(array("i", range(0, cells * groups + 1, cells)), counts)
    secrets = [
        tuple(sorted(rng.choice(model.group(g)) for g in range(groups) for _ in range(counts[g])))
        for _ in range(2)
    ]
    while model.rows < rows + ranged:
        answered = rng.sample(range(groups), groups - rng.randrange(2))
        terms = {rng.choice(model.group(g)): rng.randint(1, largest) for g in answered}
        low, high = sorted(sum(terms.get(cell, 0) for cell in secret) for secret in secrets)
        if (low == high) == (model.rows < rows):
            model = model.with_rows([Row(list(terms), low, high, list(terms.values()))])
    return model, secrets


def test_against_brute_force(walk, either_fit):
    seeds = range(5000, 5000 + (300 if compiled() else 40))
    ruled = [ruled_puzzle(seed, kind) for kind in KINDS for seed in seeds[: len(seeds) // 20]]
    met = 0
    for puzzle in [*map(random_puzzle, seeds), *ruled]:
        model = build_model(puzzle, Budget())
        if model.words is None and model.rows > 4:
            found, walker = walk(model, meeting=True)
            assert sorted(map(Grid(puzzle).spell, found)) == sorted(brute_force(puzzle)), puzzle
            met += listed(walker) > 0
    assert met > 0


@pytest.mark.parametrize("name", MAKERS)
def test_the_same_solutions_in_fewer_nodes(name, walk, either_fit):
    saved = 0
    for seed in range(4):
        model = build_model(MAKERS[name](random.Random(seed)), Budget())
        if seed % 2:
            # A row that is no equation, as jobs add them.
            model = model.with_rows([Row(model.group_start[:-1], 2, model.groups // 2)])
        (plain, many), (met, few) = walk(model, meeting=False), walk(model, meeting=True)
        assert met == plain, seed
        saved += many.nodes - few.nodes
    assert saved > 0


@pytest.mark.parametrize(
    ("size", "shape"),
    [
        ((50, 2, 19), {}),
        ((24, 4, 18), {"ranged": 3}),
        ((40, 2, 13), {"largest": 5}),
        ((22, 3, 11), {"largest": 9, "ranged": 2}),
        ((22, 2, 6), {"largest": 40}),
        ((20, 3, 14), {"largest": 3, "copies": 2}),
    ],
)
def test_two_distant_secrets(size, shape, walk):
    sets = 0
    for seed in range(4):
        model, secrets = two_secrets(random.Random(seed), *size, **shape)
        found, walker = walk(model, meeting=True)
        assert set(secrets) <= set(found), seed
        assert found == walk(model, meeting=False)[0], seed
        sets += listed(walker)
    assert sets > 100


@pytest.mark.skipif(not compiled(), reason="too slow uncompiled")
@pytest.mark.parametrize("size", [(76, 2, 26), (34, 4, 25)])
def test_two_distant_secrets_in_long_lists(size, walk):
    for seed in range(3):
        model, secrets = two_secrets(random.Random(seed), *size)
        found, walker = walk(model, meeting=True)
        assert set(secrets) <= set(found), seed
        assert listed(walker) > 100_000


@pytest.mark.skipif(not compiled(), reason="too slow uncompiled")
@pytest.mark.parametrize(
    ("size", "most"), [(("binary", 80, 2, 26, 0), 60_000), (("uniform", 36, 4, 27, 0), 200_000)]
)
def test_the_lists_stay_short(size, most, walk):
    """Without sharpening or balanced thresholds, these take several times as many sets."""
    found, walker = walk(build_model(planted(*size)[0], Budget()), meeting=True)
    assert len(found) == 1
    assert walker.nodes < 20
    assert 0 < listed(walker) < most
