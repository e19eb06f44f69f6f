"""The lattice holds every integer solution of the equations, and nothing else."""

import random
from itertools import product

import numpy as np
import pytest

from numbermind_cp.model.lattice import integer_solutions


def solved(matrix, totals):
    equations = zip(matrix.tolist(), totals.tolist(), strict=True)
    return integer_solutions(matrix.shape[1], equations, lambda: None)


def spans(lattice, vector):
    basis = np.array(lattice.basis).reshape(-1, len(vector)).T
    offset = np.array(vector) - lattice.point
    times = np.linalg.lstsq(basis, offset, rcond=None)[0].round()
    return (basis @ times == offset).all()


def test_against_brute_force():
    box = np.array(list(product(range(-2, 3), repeat=4)))
    refuted = 0
    for seed in range(150):
        rng = np.random.default_rng(seed)
        matrix = rng.integers(-3, 4, (1 + seed % 5, 4))
        totals = matrix @ rng.integers(-1, 2, 4) + (seed % 3 == 0)
        truth = box[(box @ matrix.T == totals).all(axis=1)]
        if (lattice := solved(matrix, totals)) is None:
            refuted += 1
            assert not len(truth), seed
            continue
        assert (matrix @ lattice.point == totals).all(), seed
        assert not any((matrix @ vector).any() for vector in lattice.basis), seed
        assert all(spans(lattice, vector) for vector in truth), seed
    assert refuted > 10


def test_the_basis_is_short():
    rng = np.random.default_rng(0)
    matrix, secret = rng.choice([-1, 1], (14, 40)), rng.integers(0, 2, 40)
    lattice = solved(matrix, matrix @ secret)
    assert len(lattice.basis) == 26
    assert spans(lattice, secret)
    assert np.abs([lattice.point, *lattice.basis]).max() <= 3


def test_large_entries_are_refused():
    rng = random.Random(0)
    equations = [([rng.randrange(10**9) for _ in range(4)], 0) for _ in range(3)]
    with pytest.raises(OverflowError):
        integer_solutions(4, equations, lambda: None)
