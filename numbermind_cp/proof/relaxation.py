"""The best multipliers there are, by linear programming.

On a few long guesses, fitted ones can be too blunt to refute counts that are only just out of
reach. There most positions are interchangeable, so the program is small.
"""

from collections.abc import Mapping, Sequence

from ortools.linear_solver import pywraplp

from ..model.model import Model

SCALE = 2**24
MAX_MILLISECONDS = 200


def refuting_multipliers(
    model: Model, classes: Sequence[tuple[int, Sequence[Mapping[int, int]]]]
) -> list[int] | None:
    """Those with the least slack, if that seems negative. The caller checks them exactly.

    A class is a number of groups, and the coefficients that their live cells have in each row.
    """
    lp = pywraplp.Solver.CreateSolver("GLOP")
    lp.SetTimeLimit(MAX_MILLISECONDS)
    slack = lp.Objective()
    parts = [(lp.NumVar(0, 1, ""), lp.NumVar(-1, 0, "")) for _ in range(model.rows)]
    for (positive, negative), low, high in zip(parts, model.low, model.high, strict=True):
        slack.SetCoefficient(positive, -low)
        slack.SetCoefficient(negative, -high)
    for groups, columns in classes:
        top = lp.NumVar(-lp.infinity(), lp.infinity(), "")
        slack.SetCoefficient(top, groups)
        for column in columns:
            below_top = lp.Constraint(-lp.infinity(), 0)
            below_top.SetCoefficient(top, -1)
            for row, coefficient in column.items():
                for part in parts[row]:
                    below_top.SetCoefficient(part, coefficient)
    if lp.Solve() != lp.OPTIMAL or slack.Value() > -1e-6:
        return None
    return [round(SCALE * sum(part.solution_value() for part in pair)) for pair in parts]
