"""The `search` back end: branching on the weighted bound."""

from ..budget import Budget
from ..compiler.model import Model
from ..kernels.base import WORK_PER_MS
from ..kernels.tree import Tree
from ..kernels.words import fitting_words
from ..settings import Settings
from .protocol import Answer, Answers


def answers(model: Model, settings: Settings, budget: Budget, wanted: int | None) -> Answers:
    if model.words is not None:
        for word in fitting_words(model, budget.check):
            yield Answer(model.word_cells(word), "search")
    else:
        tree = Tree(model, budget.check)
        while not tree.finished:
            budget.check()
            for assignment in tree.walk(10 * WORK_PER_MS, 1 if wanted else 1000):
                yield Answer(assignment, "search")
    yield Answer(None, "search")
