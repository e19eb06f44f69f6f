"""The Model of each rule has exactly the puzzle's secrets, and so has the Puzzle's own check."""

from collections import Counter
from dataclasses import replace
from itertools import product

import pytest

from numbermind_cp.model.lowering import Lowering
from numbermind_cp.runtime.budget import Budget
from tests.ruled_puzzles import KINDS, ruled_puzzle
from tests.truth import brute_force, true_score


def solutions(model):
    """Every assignment of the Model, auxiliary groups included, by backtracking."""
    rows = [(dict(row.terms()), row.low, row.high) for row in map(model.row, range(model.rows))]

    def extend(cells, sums):
        if len(cells) == model.groups:
            if all(total >= low for total, (_, low, _) in zip(sums, rows, strict=True)):
                yield cells
            return
        for cell in model.group(len(cells)):
            more = [n + terms.get(cell, 0) for n, (terms, _, _) in zip(sums, rows, strict=True)]
            if all(total <= high for total, (_, _, high) in zip(more, rows, strict=True)):
                yield from extend((*cells, cell), more)

    found = list(extend((), [0] * model.rows))
    words = found if model.words is None else set(map(model.word_cells, model.words))
    return [cells for cells in found if cells in words]


@pytest.mark.parametrize("kind", KINDS)
def test_the_model_has_each_secret_once(kind):
    sizes = Counter()
    for seed in range(40):
        puzzle = ruled_puzzle(seed, kind, space=90)
        lowering = Lowering(puzzle)
        model = lowering.model(Budget())
        secrets = brute_force(puzzle)
        assert sorted(map(lowering.grid.spell, solutions(model))) == secrets, seed
        assert min(model.coefficients or [1]) > 0
        sizes[min(len(secrets), 2)] += 1
    assert sizes[1] and sizes[0] + sizes[2]


@pytest.mark.parametrize("kind", KINDS)
def test_the_puzzle_checks_and_scores_a_secret(kind):
    for seed in range(15):
        puzzle = ruled_puzzle(seed, kind, space=90)
        secrets = set(map(tuple, brute_force(puzzle)))
        for secret in product(puzzle.alphabet, repeat=puzzle.length):
            assert (not puzzle.violations(secret)) == (secret in secrets), seed
        assert puzzle.scores(secret) == [true_score(puzzle, c.guess, secret) for c in puzzle.clues]
        assert replace(puzzle) == puzzle
