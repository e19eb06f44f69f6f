"""One slice of the search, on a tree in this process or on a cube sent from another."""

from collections.abc import Callable
from typing import Any

from ..model.model import Assignment, Model
from .fits import bound_kind
from .tree import Tree


def new_tree(model: Model, poll: Callable[[], None], cube: Any = None) -> Tree:
    tree = Tree(model, bound_kind(model), poll)
    if cube is not None:
        tree.restore(cube)
    return tree


def walk_cube(model: Model, cube: Any, work: int, wanted: int) -> tuple[list[Assignment], Any]:
    """The solutions in one slice, and the cube that is left, if any. Safe to run twice."""
    tree = new_tree(model, lambda: None, cube)
    found = tree.walk(work, wanted)
    return found, None if tree.finished else tree.save()
