"""Look for a solution next to the likeliest cells, before the search of a large Model.

When good guesses leave only a few positions in doubt, the bound may still allow any one of
thousands of others to differ. The search would settle those one by one, and each node of a large
Model is dear. So first fix every cell that the fit is nearly sure of, and search the rest for a
short while, as in relaxation enforced neighbourhood search (RENS).
"""

from collections.abc import Iterator
from contextlib import closing

from ..model.lbfgs import RootFit
from ..model.model import Assignment, Model, Row
from ..runtime.budget import Budget
from ..search.cubes import new_tree
from .protocol import Answer, Answers

# Each is tried in turn as the least chance of a cell that is fixed.
NEARLY_SURE = (0.98, 0.8)
WORK_PER_ENTRY = 150


def answers(model: Model, everywhere: Answers, budget: Budget) -> Answers:
    """The solutions nearby, and then the others from `everywhere`."""
    given = set()
    with closing(everywhere):
        for assignment in _nearby(model, budget):
            given.add(assignment)
            yield Answer(assignment, "search")
        for answer in everywhere:
            if answer.assignment not in given:
                yield answer


def _nearby(model: Model, budget: Budget) -> Iterator[Assignment]:
    fit = RootFit(model, budget.check)
    fit.run()
    fixed = 0
    for chance in NEARLY_SURE:
        cells = fit.likely(chance)
        if len(cells) <= max(fixed, model.groups // 2):
            continue
        fixed = len(cells)
        copies = model.cell_copies()
        total = sum(copies[cell] for cell in cells)
        tree = new_tree(model.with_rows([Row(cells, total, total)]), budget.check)
        if found := tree.walk(WORK_PER_ENTRY * len(model.row_cells), 2):
            yield from found
            return
