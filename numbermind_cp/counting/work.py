"""Counting plans in the kernels' units of work, so that no choice depends on the clock."""

from math import floor, log2

from ..runtime.kernel import WORK_PER_MS

# Without a time limit, a method that needs longer than this is still out of reach.
LONGEST_SECONDS = 86_400.0


def work_in(seconds: float) -> float:
    """The work that a typical core does in this time."""
    return seconds * 1000 * WORK_PER_MS


def allowance(time_limit: float | None) -> float:
    """The work that a time limit allows.

    It is rounded down to one of four steps per doubling, because a command passes on what is
    left of its limit after reading the file, and that varies from run to run.
    """
    seconds = LONGEST_SECONDS if time_limit is None else min(time_limit, LONGEST_SECONDS)
    return work_in(2 ** (floor(4 * log2(seconds)) / 4)) if seconds > 0 else 0.0
