"""Each counting method on its own, against brute force and against the others."""

import random
import weakref
from collections import Counter
from fractions import Fraction
from itertools import compress, permutations
from math import factorial, inf, log10, perm, prod
from operator import eq
from string import ascii_uppercase

import pytest

import numbermind_cp as nm
from benchmarks.families import planted
from numbermind_cp.counting import best_sheet, matching, rooks, tables
from numbermind_cp.counting.backbone import Backbone
from numbermind_cp.counting.component import whole
from numbermind_cp.counting.counter import ModelCounter, count_replies
from numbermind_cp.counting.estimate import Estimate
from numbermind_cp.counting.layers import layers_of
from numbermind_cp.counting.listing import Listing
from numbermind_cp.counting.lower_bound import lower_bounds
from numbermind_cp.counting.portfolio import Portfolio
from numbermind_cp.counting.tables import Tables
from numbermind_cp.counting.work import work_in
from numbermind_cp.model.grid import Grid
from numbermind_cp.model.lowering import Lowering, build_model
from numbermind_cp.model.presolve import presolve
from numbermind_cp.runtime.budget import Budget
from numbermind_cp.runtime.settings import Settings

from .ruled_puzzles import ruled_puzzle
from .truth import brute_force, present, random_puzzle, score

BUDGET = Budget()
SEARCH = Settings("search", workers=1)


@pytest.fixture(scope="module")
def solved():
    """Puzzles under every rule, each with its secrets."""
    puzzles = [random_puzzle(seed, 300) for seed in range(50)]
    puzzles += [ruled_puzzle(seed, space=300) for seed in range(130)]
    return [(puzzle, brute_force(puzzle)) for puzzle in puzzles]


def component_of(puzzle):
    return whole(presolve(build_model(puzzle, BUDGET), BUDGET))


def tables_of(puzzle, goal):
    return Tables(*layers_of(component_of(puzzle), BUDGET), BUDGET, goal)


def without_exact_counts(monkeypatch):
    monkeypatch.setattr(Portfolio, "start", lambda *_: None)
    monkeypatch.setattr(Portfolio, "finish", lambda *_: None)


def assert_counts_are_right(puzzle, secrets, guess):
    """The total, the marginals, and the spread of a guess's two counts."""
    lowering = Lowering(puzzle)
    model, code = lowering.model(BUDGET), puzzle.encode(guess)
    total, marginals = ModelCounter(SEARCH, BUDGET), ModelCounter(SEARCH, BUDGET, "marginals")
    total.start(model)
    marginals.start(model)
    assert (total.lower_bound, total.exact) == (len(secrets), True)
    if secrets:
        assert marginals.chances()[: model.secret_cells] == [
            Fraction(column.count(puzzle.alphabet[symbol]), len(secrets))
            for at, column in enumerate(zip(*secrets, strict=True))
            for symbol in puzzle.allowed(at)
        ]
    weights = puzzle.scoring.weights or [1] * puzzle.length
    rows = [lowering.match_row(enumerate(map(ord, code)), 0, 0)]
    replies = [(sum(compress(weights, map(eq, guess, secret))),) for secret in secrets]
    if puzzle.scoring.tallies_present:
        rows.append(lowering.present_row(code, 0, 0))
        replies = [(score(guess, secret), present(guess, secret)) for secret in secrets]
    assert count_replies(model, rows, SEARCH, BUDGET, inf) == Counter(replies)


@pytest.mark.parametrize("method", ["tables", "walk", "run", "multinomials"])
def test_each_method_matches_brute_force(method, solved, monkeypatch):
    ran = Counter()

    def start(portfolio):
        if method == "walk":
            while not portfolio.counts:
                portfolio._walk(work_in(1e-4))
        elif method == "run":
            portfolio._run(inf)
        elif method == "multinomials" and portfolio._multinomials.work < work_in(0.003):
            portfolio._sum_multinomials()
        else:
            portfolio._grow(inf)
        ran[portfolio.method] += 1

    monkeypatch.setattr(Portfolio, "start", start)
    monkeypatch.setattr(matching, "FEWEST_TIES", 1)
    for seed, (puzzle, secrets) in enumerate(solved):
        guess = random.Random(seed).choices(puzzle.alphabet, k=puzzle.length)
        assert_counts_are_right(puzzle, secrets, guess)
    assert ran[method if method in ("tables", "multinomials") else "listing"] > 100


def test_rooks_match_brute_force(monkeypatch):
    boards = []

    def new_tables(portfolio):
        component, goal = portfolio.component, portfolio._goal
        layers, targets = layers_of(component, BUDGET)
        if symbols := rooks.symbol_rows(component):
            boards.append(symbols)
            return rooks.Rooks(component.model, layers, symbols, BUDGET, goal)
        return Tables(layers, targets, BUDGET, goal)

    monkeypatch.setattr(rooks, "FEW_SYMBOLS", 0)
    monkeypatch.setattr(Portfolio, "_new_tables", new_tables)
    monkeypatch.setattr(Portfolio, "start", lambda portfolio: portfolio._grow(inf))
    for seed in range(60):
        rng, length = random.Random(seed), 2 + seed % 3
        alphabet = ascii_uppercase[: length + seed // 3 % 2]
        secret = rng.sample(alphabet, length)
        guesses = ["".join(rng.choices(alphabet + ".", k=length)) for _ in range(seed % 4)]
        clues = [(guess, score(guess, secret)) for guess in guesses]
        rule = rng.choice([{}, {}, {"uses": "A=1"}, {"distinct_except": [0]}])
        puzzle = nm.Puzzle(clues, alphabet, length=length, distinct=True, **rule)
        assert_counts_are_right(puzzle, brute_force(puzzle), alphabet[::-1][:length])
    assert len(boards) > 50


def test_permutations_of_the_alphabet():
    def fixed_points(matches):
        return nm.Puzzle([(ascii_uppercase, matches)], "A-Z", distinct=True)

    deranged = sum((-1) ** k * perm(26, 26 - k) for k in range(27))
    assert nm.count(fixed_points(0)).count == deranged
    assert nm.count(fixed_points(25)).count == 0
    assert nm.odds(fixed_points(3)).odds[0]["A"] == Fraction(3, 26)
    # The shape is recognised in the rows, whichever rule made them.
    assert nm.count(nm.Puzzle([], "A-Z", length=26, uses=1)).count == factorial(26)
    too_long = nm.count(nm.Puzzle([], "A-Z", length=27, distinct=True))
    assert (too_long.count, too_long.exact) == (0, True)


def test_twenty_people_pair_up():
    people = list(ascii_uppercase[:20])
    result = nm.odds(nm.Puzzle([], positions=people, pairing=True))
    assert (result.count, result.exact) == (prod(range(1, 20, 2)), True)
    assert {chance for odds in result.odds for chance in odds.values()} == {Fraction(1, 19)}


def test_wide_keys_and_forgotten_tables(monkeypatch):
    puzzle, _ = planted("uniform", 150, 3, 1, 0)
    guess = puzzle.clues[0].guess
    # Overlapping windows chain many rows together, more than one word of a key holds.
    windows = ["." * at + guess[at : at + 9] + "." * (141 - at) for at in range(0, 141, 5)]
    chain = nm.Puzzle([(window, 4) for window in windows], "012")
    assert tables_of(chain, "marginals").fields.words > 1
    counts = tables_of(chain, "marginals").counts()

    ways = Counter({(): 1})
    for at in range(150):
        before, ways = ways, Counter()
        for recent, number in before.items():
            for hit in (0, 1):
                last = (*recent, hit)[-9:]
                if at % 5 != 3 or not 8 <= at < 149 or sum(last) == 4:
                    ways[last] += number * (2 - hit)
    assert counts.total == ways.total()

    monkeypatch.setattr(tables, "MEMORY", 40_000)
    assert tables_of(chain, "marginals").counts() == counts


def test_tables_give_way_when_memory_is_short(monkeypatch, euler):
    monkeypatch.setattr(tables, "MEMORY", 10_000)
    result = nm.count(nm.Puzzle(euler.clues[:18], euler.alphabet))
    assert (result.count, result.exact, result.method) == (6952, True, "listing")


def test_dropped_tables_are_freed_at_once(sample):
    counted = tables_of(nm.Puzzle(sample.clues[:3], sample.alphabet), "total")
    watched = weakref.ref(counted)
    del counted
    assert watched() is None


def test_the_clock_does_not_choose_the_method(euler, monkeypatch):
    def path():
        stages = []
        result = nm.count(nm.Puzzle(euler.clues[:12], euler.alphabet), progress=stages.append)
        return result.method, stages

    usual = path()
    monkeypatch.setattr(Budget, "elapsed", lambda _: 59.999)
    monkeypatch.setattr(Budget, "remaining", lambda _: 0.001)
    assert path() == usual and len(usual[1]) > 3


@pytest.mark.parametrize("by_beam", [False, True])
def test_block_bounds_are_lower_bounds(by_beam):
    component = component_of(planted("uniform", 24, 3, 3, 1)[0])
    listing = Listing(component, BUDGET, "total")
    total = listing.walk(inf).total
    multipliers = Estimate(*component[:2], BUDGET).multipliers if by_beam else None
    bounds = list(lower_bounds(component, listing.example, multipliers, inf, BUDGET))
    assert len(set(bounds)) > 2 and total**0.5 < max(bounds) <= total


def test_certain_positions_by_solving_match_brute_force(solved):
    for puzzle, secrets in solved:
        reduction = presolve(build_model(puzzle, BUDGET), BUDGET)
        if puzzle.candidates is None and reduction and reduction.model.groups:
            positions = [at for at in range(puzzle.length) if reduction.group_map[at] >= 0]
            backbone, grid = Backbone(reduction, positions), Grid(puzzle)
            backbone.decide(SEARCH, BUDGET)
            cells = [set(grid.cells_of(puzzle.encode(secret))) for secret in secrets]
            assert (backbone.solvable, backbone.undecided) == (bool(secrets), [])
            proved = {cell for cell in backbone.proved if cell < grid.cells}
            assert not secrets or proved == set.intersection(*cells)


@pytest.mark.parametrize("sampled", [False, True])
def test_odds_without_counting_claim_only_what_is_true(sampled, solved, monkeypatch):
    without_exact_counts(monkeypatch)
    monkeypatch.setattr("numbermind_cp.counting.monte_carlo.FEWEST_RUNS", 8)
    if not sampled:
        monkeypatch.setattr(Portfolio, "draw_sample", lambda *_: None)
    estimated = 0
    for puzzle, secrets in solved[::2]:
        result = nm.odds(puzzle, workers=1)
        assert min(1, len(secrets)) <= result.count <= len(secrets)
        assert result.count == len(secrets) or not result.exact
        assert (result.error == 0) == result.exact
        estimated += not result.exact and (result.error is not None) == sampled
        for at, column in enumerate(zip(*secrets, strict=True)):
            assert (result.forced[at] == column[0]) == (len(set(column)) == 1)
            assert all(result.odds[at][symbol] for symbol in column)
            if result.error:
                # A beam that is wider than these tables is never thinned.
                share = column.count(column[0]) / len(secrets)
                assert float(result.odds[at][column[0]]) == pytest.approx(share, abs=1e-4)
    assert estimated > 20


def rounded_exam():
    """Questions of 1 to 3 points, and scores that are known to within 2."""
    plain, secret = planted("uniform", 30, 3, 3, 0)
    points = [1 + at % 3 for at in range(30)]
    scored = nm.Puzzle([(clue.guess, 0) for clue in plain.clues], plain.alphabet, points=points)
    pairs = zip(plain.clues, scored.scores(secret), strict=True)
    return scored.with_clues([(clue.guess, f"{total}-{total + 2}") for clue, total in pairs])


@pytest.mark.parametrize("size", [("exam", 60, 4, 3, 0), ("binary", 26, 2, 5, 0), None])
def test_saddle_point_estimates_are_near_the_truth(size, monkeypatch):
    puzzle = planted(*size)[0] if size else rounded_exam()
    exact = nm.odds(puzzle)
    without_exact_counts(monkeypatch)
    monkeypatch.setattr(Portfolio, "draw_sample", lambda *_: None)
    rough = nm.odds(puzzle)
    assert exact.exact and not rough.exact and not rough.undecided and rough.error is None
    assert rough.forced == exact.forced
    assert 1 <= rough.count <= exact.count
    assert rough.log10_estimate == pytest.approx(log10(exact.count), abs=0.4)
    for estimated, true in zip(rough.odds, exact.odds, strict=True):
        assert sum(estimated.values()) == 1
        assert all(abs(estimated[symbol] - true[symbol]) < 0.04 for symbol in true)


@pytest.mark.parametrize("size", [("uniform", 20, 4, 7, 0), None])
def test_stated_errors_match_the_true_ones(size, monkeypatch):
    puzzle = planted(*size)[0] if size else rounded_exam()
    exact = nm.odds(puzzle)
    without_exact_counts(monkeypatch)
    monkeypatch.setattr("numbermind_cp.counting.monte_carlo.FIRST_WIDTH", 300)
    monkeypatch.setattr("numbermind_cp.counting.route.MOST_COMBINATIONS", 2000)
    monkeypatch.setattr(Portfolio, "raise_lower_bound", lambda *_: None)
    count_misses, chance_misses = [], []
    for seed in range(8):
        rough = nm.odds(puzzle, seed=seed, workers=1 + seed % 2)
        assert not rough.exact and 1e-4 < rough.error <= 0.01 and 1 < rough.count < exact.count
        count_misses.append((10**rough.log10_estimate / exact.count - 1) / rough.relative_error)
        pairs = zip(rough.odds, exact.odds, strict=True)
        worst = max(abs(one[symbol] - other[symbol]) for one, other in pairs for symbol in one)
        chance_misses.append(worst / rough.error)
    # In standard errors: no bias, and a scatter that is neither understated nor overstated.
    assert abs(sum(count_misses)) < 3 * 8**0.5
    assert 0.4 < (sum(miss**2 for miss in count_misses) / 8) ** 0.5 < 2
    assert 0.5 < sum(chance_misses) / 8 < 3
    assert nm.odds(puzzle, seed=7, workers=1).odds == rough.odds


@pytest.mark.parametrize("by_cpsat", [False, True])
def test_the_best_arrangement(by_cpsat, monkeypatch):
    monkeypatch.setattr(best_sheet, "MOST_MOVES", -1 if by_cpsat else inf)
    model = build_model(nm.Puzzle([], "A-F", length=5, distinct=True), BUDGET)
    gains = [random.Random(cell).getrandbits(90) for cell in range(model.cells)]
    sheets = [[6 * at + s for at, s in enumerate(sheet)] for sheet in permutations(range(6), 5)]
    best = max(sheets, key=lambda cells: sum(gains[cell] for cell in cells))
    assert best_sheet.best_assignment(model, gains, BUDGET) == tuple(best)
