"""Time a call, and print a measurement beside its target."""

import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import TypeVar

Result = TypeVar("Result")
MODELS = Path(__file__).parent.parent / "models"


def timed(call: Callable[[], Result], repeats: int = 1) -> tuple[float, Result]:
    """The median seconds over the repeats, and the last result."""
    seconds = []
    for _ in range(repeats):
        started = perf_counter()
        result = call()
        seconds.append(perf_counter() - started)
    return median(seconds), result


def command(*arguments: object) -> subprocess.CompletedProcess[str]:
    """Run `numbermind` as a whole process."""
    line = [sys.executable, "-m", "numbermind_cp", *map(str, arguments)]
    return subprocess.run(line, capture_output=True, text=True, check=False)


def cases() -> Path | None:
    """The folder of other people's puzzles, if NUMBERMIND_CASES names one."""
    folder = os.environ.get("NUMBERMIND_CASES")
    return Path(folder) if folder else None


def report(
    what: str,
    value: float,
    unit: str,
    *,
    at_most: float | None = None,
    at_least: float | None = None,
) -> None:
    target = ""
    if at_most is not None:
        target = f"at most {at_most:g}: {'met' if value <= at_most else 'MISSED'}"
    if at_least is not None:
        target = f"at least {at_least:g}: {'met' if value >= at_least else 'MISSED'}"
    print(f"{what:<72}{value:>10.4g} {unit:<8}{target}".rstrip(), flush=True)


def run_parts(*parts: Callable[[], None]) -> None:
    """Run the parts that the command line names, or else all of them."""
    by_name = {part.__name__: part for part in parts}
    for name in sys.argv[1:] or by_name:
        by_name[name]()
