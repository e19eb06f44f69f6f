"""Fronts and backs miss no affordable set, not even one that spends the budget to the last unit."""

import random
import runpy
from itertools import groupby, product
from pathlib import Path

from numbermind_cp import search
from numbermind_cp.runtime.kernel import zeros


class Buffers:
    """Stands in for a Kernel, whose methods are out of Python's reach once compiled."""

    def ints(self, size):
        return zeros("i", size)

    def uints(self, size):
        return zeros("I", size)

    def floats(self, size):
        return zeros("f", size)

    def spend(self, work):
        pass


def test_every_set_is_found_against_brute_force():
    # The source, for the same reason. It also checks every index.
    path = Path(search.__file__).with_name("subset_sums.py")
    source = runpy.run_path(str(path), run_name=f"{search.__name__}.source")
    to_the_last_unit = 0
    for seed in range(300):
        rng = random.Random(seed)
        lanes = sorted(rng.choices(range(9), k=rng.randint(0, 12)))
        costs = [rng.randint(0, 9) for _ in lanes]
        # Few different hashes, so that several sets match.
        hashes = [rng.randrange(1, 32) * 0x9E3779B1 % 2**32 for _ in lanes]
        options = [[None, *items] for _, items in groupby(range(len(lanes)), lanes.__getitem__)]
        every = [frozenset(choice) - {None} for choice in product(*options)]
        planted = rng.choice(every)
        budget = max([sum(costs[item] for item in planted), *costs])
        target = sum(hashes[item] for item in planted) % 2**32
        truth = {
            items
            for items in every
            if sum(costs[item] for item in items) <= budget
            and sum(hashes[item] for item in items) % 2**32 == target
        }

        sets = source["SubsetSums"](Buffers(), 12, 108)
        sets.items, sets.budget, sets.target = len(lanes), budget, target
        sets.lane, sets.cost, sets.hash = lanes, costs, hashes
        sets.plan()
        assert sets.match(), seed
        sizes = map(sets.unpack, range(sets.matches))
        assert {frozenset(sets.chosen[:size]) for size in sizes if size >= 0} == truth, seed
        to_the_last_unit += sum(costs[item] for item in planted) == budget
    assert to_the_last_unit > 200
