"""Choose how the multipliers of the bound are fitted for a Model."""

from ..model.bound import Bound
from ..model.model import Model
from ..model.sweeps import SweptBound
from ..runtime.kernel import compiled

# Newton's dense matrices stay within about 130 MB.
MAX_DENSE_ROWS = 640
MAX_DENSE_ENTRIES = 6_000_000
# Its tree is so much smaller that a node may cost this many times a swept one.
NEWTON_ALLOWANCE = 4


def bound_kind(model: Model) -> type[Bound]:
    if suits_newton(model):
        from .newton import NewtonBound

        return NewtonBound
    return SweptBound


def suits_newton(model: Model) -> bool:
    """Compare the two fits' nanoseconds per node. Uncompiled, dense arithmetic never pays."""
    rows, cells = model.rows, model.cells
    if not compiled() or not 0 < rows <= MAX_DENSE_ROWS:
        return False
    # A group has at most 256 cells, so its lanes stay within this limit too.
    if cells * rows > MAX_DENSE_ENTRIES:
        return False
    newton = (cells / 2 + rows) * rows * rows / 40 + cells * rows * 0.6
    sweeps = 15 * (len(model.row_cells) + cells) + 150 * rows
    return newton <= NEWTON_ALLOWANCE * sweeps
