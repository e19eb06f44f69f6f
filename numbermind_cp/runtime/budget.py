"""One deadline over a whole job, and the channel on which it reports progress."""

import math
import warnings
from collections.abc import Callable
from time import perf_counter
from typing import NamedTuple

from .errors import InputError, OutOfTime, Remark


class Progress(NamedTuple):
    """What a job is doing and, where that can be estimated, the share of it that is done."""

    stage: str
    fraction: float | None = None


ProgressHook = Callable[[Progress], None]


class Budget:
    """Long loops call `check` every few milliseconds; Ctrl-C surfaces at the same points."""

    def __init__(
        self, time_limit: float | None = None, progress: ProgressHook | None = None
    ) -> None:
        if time_limit is not None and not time_limit >= 0:
            raise InputError(f"the time limit must be 0 or more seconds, not {time_limit}")
        # On Windows, `monotonic` ticks only every 16 ms.
        self._started = perf_counter()
        self._deadline = math.inf if time_limit is None else self._started + time_limit
        self._progress = progress

    def check(self) -> None:
        """Raise OutOfTime once the deadline has passed."""
        if perf_counter() >= self._deadline:
            raise OutOfTime

    def report(self, stage: str, fraction: float | None = None) -> None:
        if self._progress is not None:
            self._progress(Progress(stage, fraction))

    def remark(self, text: str) -> None:
        """Tell the user of trouble that the job has got round."""
        warnings.warn(text, Remark, stacklevel=2)

    def elapsed(self) -> float:
        return perf_counter() - self._started

    def remaining(self) -> float:
        """Seconds left; infinite without a time limit."""
        return max(0.0, self._deadline - perf_counter())

    def within(self, seconds: float) -> "Budget":
        """A budget for one step, which ends no later than this one."""
        return Budget(min(seconds, self.remaining()), self._progress)

    def cancel(self) -> None:
        """Bring the deadline forward to now, for the threads that share this budget."""
        self._deadline = -math.inf
