"""Estimate the secret of a puzzle in which many counts may be wrong."""

import numpy as np

from ..model.grid import Grid
from ..model.lowering import build_model
from ..puzzle import Puzzle
from ..runtime.budget import Budget


def robust_fit(puzzle: Puzzle, budget: Budget) -> str:
    """Start from a vote, and change one symbol at a time while that lowers the total error.

    The error of a clue is the square root of its miss, so a wrong count has little pull.
    The rules are ignored.
    """
    model = build_model(puzzle, budget).keeping(range(len(puzzle.clues)))
    cells = np.asarray(model.row_cells)
    sizes = np.diff(model.row_start)
    rows = np.repeat(np.arange(model.rows, dtype=np.int32), sizes)
    stated = np.asarray(model.low)
    symbols = len(puzzle.alphabet)
    starts = np.arange(0, model.cells, symbols)

    def by_cell(per_row: "np.typing.NDArray[np.float64]") -> "np.typing.NDArray[np.intp]":
        budget.check()
        return np.bincount(cells, per_row[rows], model.cells).reshape(-1, symbols)

    chosen = by_cell(stated - sizes / symbols).argmax(axis=1)
    while True:
        true = np.zeros(model.cells, bool)
        true[starts + chosen] = True
        miss = np.bincount(rows[true[cells]], minlength=model.rows) - stated
        error = np.sqrt(abs(miss))
        losing = by_cell(np.sqrt(abs(miss - 1)) - error).ravel()[starts + chosen]
        change = (by_cell(np.sqrt(abs(miss + 1)) - error) + losing[:, None]).ravel()
        change[true] = 0
        if change.min() > -1e-6:
            return Grid(puzzle).spell(tuple((starts + chosen).tolist()))
        position, symbol = divmod(int(change.argmin()), symbols)
        chosen[position] = symbol
