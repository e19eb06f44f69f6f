"""Search the independent parts of a Model one by one.

In one tree their costs would multiply: a dead end in one part is met again under every
choice made in the others.
"""

from collections.abc import Generator
from contextlib import closing
from itertools import chain, product

from ..model.components import Part
from ..model.model import Assignment
from ..runtime.budget import Budget
from ..runtime.settings import Settings
from .protocol import Answer, Answers, Backend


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
