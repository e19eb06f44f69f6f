"""Each counting method on its own, against brute force and against the others."""

import random
import weakref
from collections import Counter
from fractions import Fraction
from math import factorial, log10, perm
from string import ascii_uppercase

import pytest

import numbermind_cp as nm
from benchmarks.families import planted
from numbermind_cp.counting import tables
from numbermind_cp.counting.backbone import Backbone
from numbermind_cp.counting.counter import Census
from numbermind_cp.counting.listing import Listing
from numbermind_cp.counting.lower_bound import lower_bounds
from numbermind_cp.counting.multinomials import Multinomials
from numbermind_cp.counting.portfolio import Portfolio
from numbermind_cp.counting.rooks import Rooks
from numbermind_cp.counting.system import system_of
from numbermind_cp.counting.tables import Tables
from numbermind_cp.model.grid import Grid
from numbermind_cp.model.lowering import build_model
from numbermind_cp.model.presolve import presolve
from numbermind_cp.runtime.budget import Budget
from numbermind_cp.runtime.settings import Settings

from .truth import brute_force, random_puzzle, score

BUDGET = Budget()
SEARCH = Settings("search", workers=1)
METHODS = {
    "tables": lambda system, goal: Tables(system, BUDGET, goal).tally(),
    "listing": lambda system, goal: Listing(system, BUDGET).tally(SEARCH, BUDGET, goal),
    "multinomials": lambda system, goal: (
        method.tally(goal)
        if (method := Multinomials(system, BUDGET)).seconds < 0.05
        else Tables(system, BUDGET, goal).tally()
    ),
}


def census(puzzle, goal, guess=""):
    counted = Census(SEARCH, BUDGET, goal, Grid(puzzle).cells_of(puzzle.encode(guess)))
    counted.start(build_model(puzzle, BUDGET), puzzle.distinct)
    return counted


def assert_census_is_right(puzzle, secrets, guess):
    assert census(puzzle, "total").floor == len(secrets)
    assert census(puzzle, "spread", guess).replies() == Counter(score(guess, s) for s in secrets)
    if secrets:
        assert census(puzzle, "shares").chances() == [
            [Fraction(column.count(symbol), len(secrets)) for symbol in puzzle.alphabet]
            for column in zip(*secrets, strict=True)
        ]


def without_repeats(length, symbols, clues, seed):
    rng, alphabet = random.Random(seed), ascii_uppercase[:symbols]
    secret = rng.sample(alphabet, length)
    guesses = ["".join(rng.choices(alphabet + ".", k=length)) for _ in range(clues)]
    scored = [(guess, score(guess, secret)) for guess in guesses]
    return nm.Puzzle(scored, alphabet, length=length, distinct=True)


@pytest.mark.parametrize("method", METHODS)
def test_each_method_matches_brute_force(method, monkeypatch):
    def start(race):
        race._settle(METHODS[method](race.system, race._goal), method)

    monkeypatch.setattr(Portfolio, "start", start)
    for seed in range(200):
        puzzle = random_puzzle(seed, 600)
        guess = "".join(random.Random(seed).choices(puzzle.alphabet, k=puzzle.length))
        if puzzle.candidates is None:
            assert_census_is_right(puzzle, brute_force(puzzle), guess)


def test_rooks_match_brute_force(monkeypatch):
    def rooks(self, reduction, system):
        return Rooks(reduction, system, BUDGET, self._goal, self._guess)

    monkeypatch.setattr("numbermind_cp.counting.counter.FEW_SYMBOLS", 0)
    monkeypatch.setattr(Census, "_smaller_tables", rooks)
    monkeypatch.setattr(Portfolio, "start", lambda race: race._grow(60))
    for seed in range(60):
        length = 2 + seed % 3
        puzzle = without_repeats(length, length + seed // 3 % 3, seed % 5, seed)
        assert_census_is_right(puzzle, brute_force(puzzle), puzzle.alphabet[::-1][:length])


def test_permutations_of_the_alphabet():
    def fixed_points(matches):
        return nm.Puzzle([(ascii_uppercase, matches)], "A-Z", distinct=True)

    deranged = sum((-1) ** k * perm(26, 26 - k) for k in range(27))
    assert nm.count(fixed_points(0)).count == deranged
    assert nm.count(fixed_points(25)).count == 0
    assert nm.odds(fixed_points(3)).odds[0]["A"] == Fraction(3, 26)
    assert nm.count(nm.Puzzle([], "A-Z", length=26, distinct=True)).count == factorial(26)


def test_wide_keys_and_forgotten_tables(monkeypatch):
    puzzle, _ = planted("uniform", 150, 3, 1, 0)
    guess = puzzle.clues[0].guess
    # Overlapping windows chain many rows together, more than one word of a key holds.
    windows = ["." * at + guess[at : at + 9] + "." * (141 - at) for at in range(0, 141, 5)]
    chain = nm.Puzzle([(window, 4) for window in windows], "012")
    system = system_of(presolve(build_model(chain, BUDGET), BUDGET), BUDGET)
    assert Tables(system, BUDGET, "shares").fields.words > 1
    whole = Tables(system, BUDGET, "shares").tally()

    ways = Counter({(): 1})
    for at in range(150):
        before, ways = ways, Counter()
        for recent, number in before.items():
            for hit in (0, 1):
                last = (*recent, hit)[-9:]
                if at % 5 != 3 or not 8 <= at < 149 or sum(last) == 4:
                    ways[last] += number * (2 - hit)
    assert whole.total == ways.total()

    monkeypatch.setattr(tables, "MEMORY", 40_000)
    assert Tables(system, BUDGET, "shares").tally() == whole


def test_tables_give_way_when_memory_is_short(monkeypatch, euler):
    monkeypatch.setattr(tables, "MEMORY", 10_000)
    result = nm.count(nm.Puzzle(euler.clues[:18], euler.alphabet))
    assert (result.count, result.exact, result.method) == (6952, True, "listing")


def test_dropped_tables_are_freed_at_once(sample):
    puzzle = nm.Puzzle(sample.clues[:3], sample.alphabet)
    counted = Tables(
        system_of(presolve(build_model(puzzle, BUDGET), BUDGET), BUDGET), BUDGET, "total"
    )
    watched = weakref.ref(counted)
    del counted
    assert watched() is None


def test_block_bounds_are_lower_bounds():
    puzzle, _ = planted("uniform", 24, 3, 3, 1)
    system = system_of(presolve(build_model(puzzle, BUDGET), BUDGET), BUDGET)
    listing = Listing(system, BUDGET)
    total = listing.tally(SEARCH, BUDGET, "total").total
    assert total**0.5 < max(lower_bounds(system, listing.example, BUDGET)) <= total


def test_certain_positions_by_solving_match_brute_force():
    for seed in range(250):
        puzzle = random_puzzle(seed, 600)
        reduction = presolve(build_model(puzzle, BUDGET), BUDGET)
        if puzzle.candidates is None and reduction and reduction.model.groups:
            certainty = Backbone(reduction, sorted(sum(reduction.members(), [])))
            certainty.decide(SEARCH, BUDGET)
            secrets = [
                set(Grid(puzzle).cells_of(puzzle.encode(secret))) for secret in brute_force(puzzle)
            ]
            assert (certainty.solvable, certainty.undecided) == (bool(secrets), [])
            assert not secrets or set(certainty.proved) == set.intersection(*secrets)


def test_odds_without_counting_claim_only_what_is_true(monkeypatch):
    monkeypatch.setattr(Portfolio, "start", lambda race: None)
    monkeypatch.setattr(Portfolio, "finish", lambda race, horizon: None)
    for seed in range(250):
        puzzle = random_puzzle(seed, 600)
        secrets, result = brute_force(puzzle), nm.odds(puzzle)
        assert min(1, len(secrets)) <= result.count <= len(secrets)
        assert result.count == len(secrets) or not result.exact
        columns = zip(*secrets, strict=True)
        for column, forced, chances in zip(columns, result.forced, result.odds, strict=False):
            assert forced == (column[0] if len(set(column)) == 1 else ".")
            assert all(chances[symbol] for symbol in column)


@pytest.mark.parametrize("size", [("exam", 60, 4, 3), ("binary", 26, 2, 5), ("euler", 14, 10, 6)])
def test_estimates_are_near_the_truth(size, monkeypatch):
    puzzle, _ = planted(*size, 0)
    exact = nm.odds(puzzle)
    monkeypatch.setattr(Portfolio, "start", lambda race: None)
    monkeypatch.setattr(Portfolio, "finish", lambda race, horizon: None)
    rough = nm.odds(puzzle)
    assert exact.exact and not rough.exact and not rough.undecided
    assert rough.forced == exact.forced
    assert 1 <= rough.count <= exact.count
    assert rough.log10_estimate == pytest.approx(log10(exact.count), abs=0.4)
    for estimated, true in zip(rough.odds, exact.odds, strict=True):
        assert sum(estimated.values()) == 1
        assert all(abs(estimated[symbol] - true[symbol]) < 0.04 for symbol in true)
