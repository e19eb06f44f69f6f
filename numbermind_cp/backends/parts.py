"""Search the independent parts of a Model one by one.

In one tree their costs would multiply: a dead end in one part is met again under every
choice made in the others.
"""

from array import array
from collections.abc import Generator
from contextlib import closing
from itertools import accumulate, chain, product
from typing import NamedTuple

from ..model.model import Assignment, Model
from ..runtime.budget import Budget
from ..runtime.settings import Settings
from .protocol import Answer, Answers, Backend


class Part(NamedTuple):
    """`cells` gives, for each cell of `model`, the cell of the whole that it is."""

    model: Model
    cells: list[int]


def answers(
    backend: Backend, parts: list[Part], settings: Settings, budget: Budget, wanted: int | None
) -> Answers:
    """One solution of each part, and then each further one with all that came before it."""
    decider = "search"

    def solutions(part: Part, most: int | None) -> Generator[Assignment, None, None]:
        nonlocal decider
        with closing(backend(part.model, settings, budget, most)) as stream:
            for assignment, name in stream:
                decider = name if name != "search" else decider
                if assignment is None:
                    return
                yield tuple(map(part.cells.__getitem__, assignment))

    def joined(*pieces: Assignment) -> Answer:
        return Answer(tuple(sorted(chain(*pieces))), decider)

    known: list[list[Assignment]] = []
    for part in parts:
        with closing(solutions(part, 1)) as stream:
            first = next(stream, None)
        if first is None:
            yield Answer(None, decider)
            return
        known.append([first])
    yield joined(*chain(*known))
    for index, part in enumerate(parts):
        with closing(solutions(part, wanted)) as stream:
            for assignment in stream:
                if assignment == known[index][0]:
                    continue
                for others in product(*known[:index], *known[index + 1 :]):
                    yield joined(assignment, *others)
                if part is not parts[-1]:
                    known[index].append(assignment)
    yield Answer(None, decider)


def split(model: Model, linked: list[list[int]], budget: Budget) -> list[Part]:
    """The Model of each set of linked groups, smallest first. No row of the whole is empty."""
    cells = [[cell for group in groups for cell in model.group(group)] for groups in linked]
    part_of, local = [0] * model.cells, [0] * model.cells
    for number, members in enumerate(cells):
        budget.check()
        for index, cell in enumerate(members):
            part_of[cell], local[cell] = number, index
    models = [
        Model(
            array("i", accumulate((len(model.group(group)) for group in groups), initial=0)),
            array("i", [model.copies[group] for group in groups]),
            array("i", [0]),
            *(array("i"), array("i"), array("i")),
        )
        for groups in linked
    ]
    for row in map(model.row, range(model.rows)):
        budget.check()
        owner = models[part_of[row.cells[0]]]
        owner.row_cells.extend(map(local.__getitem__, row.cells))
        owner.row_start.append(len(owner.row_cells))
        owner.low.append(row.low)
        owner.high.append(row.high)
    return sorted(map(Part, models, cells), key=lambda part: len(part.cells))
