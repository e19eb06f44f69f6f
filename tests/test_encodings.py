"""The `cpsat` and `sat` back ends on bare Models, against brute force."""

import random
from array import array
from itertools import accumulate, combinations_with_replacement, product

import pytest

from numbermind_cp.backends import Solutions
from numbermind_cp.model.grid import Grid
from numbermind_cp.model.lowering import build_model
from numbermind_cp.model.model import Row, bare_model
from numbermind_cp.runtime.budget import Budget
from numbermind_cp.runtime.settings import CLAUSE_ENCODINGS, Settings

from .ruled_puzzles import KINDS, ruled_puzzle
from .truth import brute_force

CHOICES = [
    {"backend": "cpsat", "workers": 1},
    {"backend": "sat"},
    {"backend": "sat", "sat_solver": "minicard"},
    *({"backend": "sat", "encoding": encoding} for encoding in CLAUSE_ENCODINGS),
]


def named(choice):
    return "-".join(map(str, choice.values()))


def random_model(seed):
    """Ragged and merged groups, ranges, and coefficients from 1 to a million; and its solutions."""
    rng = random.Random(seed)
    sizes = [rng.randint(1, 4) for _ in range(rng.randint(2, 5))]
    copies = [rng.choice([1, 1, 1, 2, 3]) if size < 4 else 1 for size in sizes]
    model = bare_model(array("i", accumulate(sizes, initial=0)), array("i", copies))
    deals = [combinations_with_replacement(model.group(g), n) for g, n in enumerate(copies)]
    fitting = [sum(deal, ()) for deal in product(*deals)]
    rows = []
    for _ in range(rng.randint(1, 3)):
        largest = rng.choice([1, 3, 20, 300, 10**6])
        cells = sorted(rng.sample(range(model.cells), rng.randint(1, model.cells)))
        values = {cell: rng.randint(-largest // 2, largest) for cell in cells}
        sums = {each: sum(values.get(cell, 0) for cell in each) for each in fitting}
        aim = rng.choice([*sums.values(), 1])
        low, high = aim - rng.choice([0, largest, 9 * largest]), aim + rng.choice([0, largest])
        rows.append(Row(cells, low, high, list(values.values())))
        fitting = [each for each in fitting if low <= sums[each] <= high]
    return model.with_rows(rows), sorted(fitting)


def solutions(model, **choice):
    return list(Solutions(model, Settings(presolve=False, **choice), Budget()).stream())


@pytest.mark.parametrize("choice", CHOICES, ids=named)
def test_weighted_rows_keep_exactly_their_solutions(choice):
    for seed in range(12 if "encoding" in choice else 50):
        model, truth = random_model(f"{seed} {named(choice)}")
        assert sorted(solutions(model, **choice)) == truth, seed


@pytest.mark.parametrize("choice", CHOICES[:4], ids=named)
def test_every_rule_gives_each_secret_once(choice):
    for kind in KINDS:
        puzzle = ruled_puzzle(named(choice), kind, space=100)
        found = solutions(build_model(puzzle, Budget()), **choice)
        assert sorted(map(Grid(puzzle).spell, found)) == brute_force(puzzle), kind
