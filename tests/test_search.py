"""The bound, its fits, presolve and the search, against brute force and on fixed puzzles."""

import random
from array import array
from collections import Counter
from itertools import accumulate, chain, combinations_with_replacement, product

import pytest

import numbermind_cp as nm
from benchmarks.awkward import family, nearly_right, sections
from benchmarks.families import contest_puzzle, planted
from numbermind_cp.backends import Solutions, neighbourhood
from numbermind_cp.model.columns import transposed
from numbermind_cp.model.components import components
from numbermind_cp.model.domains import Domains
from numbermind_cp.model.grid import Grid
from numbermind_cp.model.lbfgs import RootFit
from numbermind_cp.model.lowering import Lowering, build_model
from numbermind_cp.model.model import Row, bare_model, blocking_row
from numbermind_cp.model.parity import odd_rows
from numbermind_cp.model.presolve import presolve
from numbermind_cp.runtime.budget import Budget
from numbermind_cp.runtime.kernel import compiled
from numbermind_cp.runtime.settings import Settings
from numbermind_cp.search import tree
from numbermind_cp.search.cubes import new_tree

from .ruled_puzzles import KINDS, ruled_puzzle
from .truth import brute_force, random_puzzle

only_compiled = pytest.mark.skipif(not compiled(), reason="too slow uncompiled")


def never():
    """The poll of a kernel that has no deadline."""


def listed(puzzle, **options):
    result = nm.solve(puzzle, all=True, **options)
    assert result.complete
    return sorted(result.solutions)


def random_model(seed, copies=1):
    """Ragged groups, and unsorted rows with ranges and with coefficients of either sign."""
    rng = random.Random(seed)
    sizes = [rng.choice([1, 2, 2, 3, 4]) for _ in range(rng.randint(1, 6 - copies))]
    counts = array("i", [rng.randint(1, copies) for _ in sizes])
    model = bare_model(array("i", accumulate(sizes, initial=0)), counts)
    secret = [rng.choice(model.group(g)) for g, count in enumerate(counts) for _ in range(count)]
    values = rng.choice([[1], [1, 2, 3], [2, 4, 6], [-3, -1, 1, 5], [1, 999_999, 10**6]])
    rows = []
    for _ in range(rng.randint(0, 5)):
        cells = rng.sample(range(model.cells), rng.randint(1, model.cells))
        terms = {cell: rng.choice(values) for cell in rng.choice([cells, sorted(cells)])}
        total = sum(terms.get(cell, 0) for cell in secret) + (rng.random() < 0.1)
        low, high = (total + sign * rng.choice([0, 0, 0, 1, max(values)]) for sign in (-1, 1))
        rows += [Row(list(terms), low, high, list(terms.values()))] * rng.choice([1, 1, 2])
    return model.with_rows(rows)


def row_sum(row, cells):
    return sum(value * cells.count(cell) for cell, value in row.terms())


def assignments(model):
    ways = map(combinations_with_replacement, map(model.group, range(model.groups)), model.copies)
    return [tuple(chain(*chosen)) for chosen in product(*ways)]


def solutions(model):
    rows = list(map(model.row, range(model.rows)))
    return [
        cells
        for cells in assignments(model)
        if all(row.low <= row_sum(row, cells) <= row.high for row in rows)
    ]


def searched(model, presolved):
    settings = Settings("search", presolved, workers=1)
    return sorted(Solutions(model, settings, Budget()).stream())


@pytest.fixture(scope="module")
def small_puzzles():
    seeds = range(3000, 3000 + (30 if compiled() else 1))
    puzzles = [ruled_puzzle(seed, kind, space=250) for kind in KINDS for seed in seeds]
    puzzles += [random_puzzle(seed, 300) for seed in range(3000, 3000 + 12 * len(seeds))]
    return [(puzzle, brute_force(puzzle)) for puzzle in puzzles]


@pytest.fixture(scope="module")
def small_models():
    return [(model, solutions(model)) for model in map(random_model, range(1000))]


@pytest.mark.parametrize("presolved", [True, False])
def test_each_fit_against_brute_force(small_puzzles, either_fit, presolved):
    for puzzle, truth in small_puzzles:
        assert listed(puzzle, backend="search", presolve=presolved) == truth, puzzle


@pytest.mark.parametrize("presolved", [True, False])
def test_rows_of_any_shape(small_models, either_fit, presolved):
    for model, truth in small_models:
        assert searched(model, presolved) == truth, model
    assert len({min(2, len(truth)) for _, truth in small_models}) == 3


def test_groups_with_copies(either_fit):
    for seed in range(120):
        model = random_model(seed, copies=3)
        truth, fit = solutions(model), RootFit(model, never)
        assert searched(model, presolved=False) == truth, seed
        assert fit.run() or not truth
        assert all(fit.live[cell] for cell in chain(*truth))
        assert fit.solution is None or [fit.solution] == truth


@pytest.mark.parametrize("options", [{}, {"probe": True}, {"log": []}])
def test_presolve_keeps_the_count(small_models, options):
    for model, truth in small_models[:200]:
        reduction = presolve(model, Budget(), **options)
        left = solutions(reduction.model) if reduction else []
        assert sum(reduction.size(cells) for cells in left) == len(truth), model


def test_the_secret_groups_of_a_reduced_model_still_fix_the_others():
    kept = 0
    for seed in range(60):
        model = build_model(ruled_puzzle(seed, "present", space=30), Budget())
        reduction = presolve(model, Budget())
        if reduction is None or model.words is not None:
            continue
        reduced, first = reduction.model, model.groups - model.auxiliary
        auxiliary = [group >= first for group, *_ in reduction.members()]
        assert auxiliary == sorted(auxiliary) and sum(auxiliary) == reduced.auxiliary
        parts = [part.model for part in components(reduced, never)]
        assert sum(part.auxiliary for part in parts) == reduced.auxiliary
        for part in parts:
            found = searched(part, presolved=False)
            secrets = {tuple(c for c in cells if c < part.secret_cells) for cells in found}
            assert len(secrets) == len(found)
        kept += reduced.auxiliary
    assert kept > 10


def test_a_row_is_divided_by_what_its_open_cells_share():
    model = bare_model(array("i", range(0, 12, 2)))
    fixed = Row([0], 1, 1)
    reduced = presolve(model.with_rows([fixed, Row([0, 2, 4, 6], 4, 9, [1, 4, 4, 4])]), Budget())
    assert reduced.model.coefficients is None
    assert (list(reduced.model.low), list(reduced.model.high)) == ([1], [2])


def test_columns_are_the_rows_transposed(small_models):
    for model, _ in small_models[:50]:
        start, rows, coefficients = transposed(model, never)
        by_column = [
            (cell, rows[at], coefficients[at] if coefficients else 1)
            for cell in range(model.cells)
            for at in range(start[cell], start[cell + 1])
        ]
        by_row = [(c, row, v) for row in range(model.rows) for c, v in model.row(row).terms()]
        assert by_column == sorted(by_row)


def test_odd_rows_add_up_to_a_contradiction():
    sizes = Counter()
    for model in map(random_model, range(1500)):
        if rows := [model.row(row) for row in odd_rows(Domains(model, never))]:
            for cells in assignments(model):
                assert sum(row_sum(row, cells) - row.low for row in rows) % 2
            sizes[len(rows)] += 1
    assert sizes[1] and sizes[2]


@only_compiled
@pytest.mark.parametrize(("length", "symbols", "clues"), [(20, 3, 9), (18, 4, 11)])
def test_two_distant_secrets_under_points(length, symbols, clues, either_fit):
    for seed in range(4):
        rng = random.Random(seed)
        alphabet, points = "ABCD"[:symbols], rng.choices([1, 2, 3, 5], k=length)
        secrets = ["".join(rng.choices(alphabet, k=length)) for _ in range(2)]
        scored = []
        while len(scored) < clues:
            guess = rng.choices(alphabet, k=length)
            one, other = (
                sum(p for p, a, b in zip(points, guess, secret, strict=True) if a == b)
                for secret in secrets
            )
            scored += [(guess, one)] * (one == other)
        puzzle = nm.Puzzle(scored, alphabet, points=points)
        found = listed(puzzle, backend="search", workers=1)
        assert set(secrets) <= set(found), seed
        assert found == listed(puzzle, backend="search", workers=1, presolve=False)


@pytest.mark.parametrize("seed", range(6))
def test_independent_sections_multiply(seed):
    puzzle = sections(3, family("uniform", 5, 3, 4 + seed % 3))(random.Random(seed))
    truth = listed(puzzle, backend="native")
    assert listed(puzzle) == truth
    assert len(nm.solve(puzzle).solutions) == len(truth[:2])
    assert len(set(nm.solve(puzzle, all=True, limit=5).solutions)) == len(truth[:5])


def tree_size(model, monkeypatch):
    """The nodes in the whole tree, with nothing but the bound and its branching rule."""
    monkeypatch.setattr(tree, "suits_meeting", lambda state: False)
    walker = new_tree(model, never)
    walker.walk(10**10, 10**9)
    assert walker.finished
    return walker.nodes


@only_compiled
@pytest.mark.parametrize(
    ("size", "most"),
    [
        (("euler", 16, 10, 30), {"newton": 1100, "sweeps": 2200}),
        (("uniform", 26, 4, 19), {"newton": 5900, "sweeps": 24_000}),
        (("binary", 44, 2, 16), {"newton": 1350, "sweeps": 15_500}),
    ],
)
def test_the_trees_stay_small(size, most, either_fit, monkeypatch):
    """The limits are about 1.4 times the present sizes."""
    models = [build_model(planted(*size, seed)[0], Budget()) for seed in range(3)]
    assert sum(tree_size(model, monkeypatch) for model in models) < most[either_fit]


@only_compiled
def test_large_coefficients_leave_the_tree_as_small(either_fit, monkeypatch):
    model = build_model(planted("uniform", 20, 4, 15, 0)[0], Budget())
    rows = map(model.row, range(model.rows))
    scaled = model.keeping(()).with_rows(
        Row(cells, low * times, high * times, [times] * len(cells))
        for (cells, low, high, _), times in zip(rows, [1, 700, 10**6] * 5, strict=True)
    )
    assert 10 < tree_size(scaled, monkeypatch) < 1.5 * tree_size(model, monkeypatch)


@only_compiled
@pytest.mark.parametrize(
    ("name", "size"),
    [
        ("exam", (100, 5, 200)),
        ("weighted", (50, 4, 30)),
        ("percent", (200, 4, 300)),
        ("dense", (100, 10, 220)),
        ("dense", (300, 2, 180)),
    ],
)
def test_the_first_fit_settles_puzzles_with_plenty_of_clues(name, size):
    for seed in range(2):
        model = build_model(contest_puzzle(name, size, seed), Budget())
        fit = RootFit(model, never)
        assert not fit.run() or fit.solution
        assert fit.work < 80 * len(model.row_cells)


@only_compiled
@pytest.mark.parametrize("wrong", [None, 0, 299])
@pytest.mark.parametrize("copied", [0, 100])
def test_a_sample_of_the_rows_leaves_none_unchecked(wrong, copied):
    """Where the first sheets are all copies of one, they settle nothing."""
    puzzle, key = planted("exam", 40, 4, 300, seed=0)
    clues = [(clue.guess, clue.matches) for clue in puzzle.clues]
    clues[1 : copied + 1] = [clues[1]] * copied
    if wrong is not None:
        clues[wrong] = (clues[wrong][0], clues[wrong][1] - 1)
    model = build_model(puzzle.with_clues(clues), Budget())
    fit = RootFit(model, never)
    assert fit.run() == (wrong is None)
    assert fit.solution == (Grid(puzzle).cells_of(puzzle.encode(key)) if wrong is None else None)
    assert len(fit.multipliers()) == model.rows
    if wrong is None:
        assert (fit.work < 2 * len(model.row_cells)) == (not copied)


@only_compiled
def test_plentiful_solutions_are_found_without_much_search():
    """The limit is about 1.4 times the present median."""
    nodes = []
    for seed in range(9):
        walker = new_tree(build_model(planted("loose", 100, 10, 40, seed)[0], Budget()), never)
        walker.walk(10**7, 2)
        nodes.append(walker.nodes)
    assert sorted(nodes)[4] < 80


def test_too_many_long_second_counts_are_refused():
    alphabet = "".join(map(chr, range(0x4E00, 0x4E00 + 250)))
    puzzle = nm.Puzzle([(alphabet, (1, 100))] * 2000, alphabet, feedback="mastermind")
    with pytest.raises(nm.InputError, match="limit of 100,000,000"):
        nm.solve(puzzle)


def test_second_counts_settle_the_repeats():
    rng = random.Random(0)
    secret, *guesses = ("".join(rng.choices("012345", k=20)) for _ in range(15))
    unscored = nm.Puzzle([(guess, (0, 0)) for guess in guesses], "012345", feedback="mastermind")
    lowering = Lowering(unscored.with_clues(zip(guesses, unscored.scores(secret), strict=True)))
    reduced = presolve(lowering.model(Budget()).with_rows(lowering.implied_rows()), Budget()).model
    assert reduced.groups and not reduced.auxiliary and reduced.coefficients is None


@only_compiled
@pytest.mark.parametrize("seed", range(2))
def test_a_row_with_much_room_does_not_mislead_the_fit(seed):
    puzzle, secret = planted("loose", 2000, 2, 20, seed)
    model = build_model(puzzle, Budget())
    blocked = model.with_rows([blocking_row(Grid(puzzle).cells_of(puzzle.encode(secret)))])
    walker = new_tree(blocked, never)
    assert walker.walk(10**9, 1) and walker.nodes < 5000


@only_compiled
def test_good_guesses_that_all_miss_in_places_are_solved_nearby(monkeypatch):
    found = []
    nearby = neighbourhood._nearby
    monkeypatch.setattr(
        neighbourhood, "_nearby", lambda *given: [found.append(a) or a for a in nearby(*given)]
    )
    puzzle = nearly_right(1500, 26, 100, 0.9, 150)(random.Random(0))
    assert nm.solve(puzzle, backend="search", workers=1, time_limit=20).status == "multiple"
    assert found


def test_solutions_found_nearby_are_not_given_twice(small_models, monkeypatch):
    monkeypatch.setattr("numbermind_cp.backends.LARGE", 0)
    monkeypatch.setattr(neighbourhood, "NEARLY_SURE", (0.51,))
    monkeypatch.setattr(neighbourhood, "WORK_PER_ENTRY", 10**6)
    for model, truth in small_models:
        assert searched(model, presolved=True) == truth, model
