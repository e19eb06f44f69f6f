"""The best weights there are, by linear programming.

On a few long guesses, fitted weights can be too blunt to refute counts that are only just out of
reach. There most positions are interchangeable, so the program is small.
"""

from array import array
from collections import Counter

from ortools.linear_solver import pywraplp

from ..model.model import Model

SCALE = 2**24
MAX_MILLISECONDS = 200


def refuting_weights(model: Model, classes: Counter[tuple[bytes, ...]]) -> list[int] | None:
    """Weights with the least slack, if that seems negative. The caller checks them exactly.

    `classes` counts the positions that have the same live cells, each given by its rows.
    """
    lp = pywraplp.Solver.CreateSolver("GLOP")
    lp.SetTimeLimit(MAX_MILLISECONDS)
    slack = lp.Objective()
    parts = [(lp.NumVar(0, 1, ""), lp.NumVar(-1, 0, "")) for _ in range(model.rows)]
    for (positive, negative), low, high in zip(parts, model.low, model.high, strict=True):
        slack.SetCoefficient(positive, -low)
        slack.SetCoefficient(negative, -high)
    for columns, positions in classes.items():
        top = lp.NumVar(-lp.infinity(), lp.infinity(), "")
        slack.SetCoefficient(top, positions)
        for column in columns:
            below_top = lp.Constraint(-lp.infinity(), 0)
            below_top.SetCoefficient(top, -1)
            for row in array("i", column):
                for part in parts[row]:
                    below_top.SetCoefficient(part, 1)
    if lp.Solve() != lp.OPTIMAL or slack.Value() > -1e-6:
        return None
    return [round(SCALE * sum(part.solution_value() for part in pair)) for pair in parts]
