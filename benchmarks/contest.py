"""Time one solver on one puzzle, warm, in a process of its own."""

import os
import signal
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

import numbermind_cp as nm
from numbermind_cp.runtime.budget import Budget
from numbermind_cp.runtime.errors import OutOfTime
from numbermind_cp.runtime.worker import Outlet, Worker

from .families import planted
from .peers import PEERS, VERDICTS, prepare
from .targets import timed

MAX_MEGABYTES = 4000
# Quick runs are repeated for about this long, and the median is kept.
REPEAT_SECONDS = 0.2
MAX_REPEATS = 25


class Timing(NamedTuple):
    """Without a verdict, `seconds` is the limit that the solver was given."""

    verdict: str | None
    seconds: float
    megabytes: float


def contest(solver: str, puzzle: nm.Puzzle, limit: float, **options: object) -> Timing:
    """`solver` is a peer or a back end. Passing the memory limit counts as a time-out."""
    timing, megabytes = None, 0.0
    with Worker(f"{__name__}:_compete", solver, puzzle, options, isolated=True) as child:
        pid = child.receive(Budget())
        budget = Budget(limit)
        try:
            while timing is None and megabytes < MAX_MEGABYTES:
                budget.check()
                megabytes = max(megabytes, _peak_megabytes(pid))
                timing = child.poll(min(0.05, budget.remaining()))
            if timing is not None:
                timing = child.receive(Budget(limit + 10 * REPEAT_SECONDS))
        except (OutOfTime, nm.InputError):
            pass
        finally:
            # An outside program that the child has started goes with it.
            with suppress(ProcessLookupError):
                os.killpg(pid, signal.SIGKILL)
    return timing if timing and timing.verdict in VERDICTS else Timing(None, limit, megabytes)


def _compete(outlet: Outlet, solver: str, puzzle: nm.Puzzle, options: dict) -> None:
    def ours(puzzle: nm.Puzzle) -> str:
        return nm.solve(puzzle, backend=solver, **options).status

    run: Callable[[nm.Puzzle], str] = PEERS.get(solver, ours)
    run(planted("uniform", 6, 4, 5, seed=0)[0])
    prepare(solver, puzzle)
    outlet.send(os.getpid())
    seconds, verdict = timed(lambda: run(puzzle))
    outlet.send(Timing(verdict, seconds, _peak_megabytes(os.getpid())))
    # Back to back, since reporting each one would cool the caches.
    if repeats := min(MAX_REPEATS, int(REPEAT_SECONDS / seconds)):
        seconds, _ = timed(lambda: run(puzzle), repeats)
    outlet.send(Timing(verdict, seconds, _peak_megabytes(os.getpid())))


def _peak_megabytes(pid: int) -> float:
    """The high-water mark of resident memory, on Linux."""
    with open(f"/proc/{pid}/status") as status:
        return next((int(line.split()[1]) for line in status if line[:5] == "VmHWM"), 0) / 1000
