"""Everything that the library raises on purpose."""

from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

Result = TypeVar("Result")


class InputError(ValueError):
    """A file, puzzle or option cannot be used. The message is one line that names the cause."""


class InternalError(RuntimeError):
    """A solver failed, gave a secret that breaks a clue, or disagreed with another."""


class Remark(RuntimeWarning):
    """Something went wrong that does not touch the result."""


class OutOfTime(Exception):
    """The deadline passed. Jobs turn this into a result, so their callers never see it."""


class Interrupted(KeyboardInterrupt):
    """Ctrl-C stopped a job; `result` holds what it had found by then."""

    def __init__(self, result: object) -> None:
        super().__init__()
        self.result = result

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.result,)


def until_stopped(work: Callable[[], object], so_far: Callable[[], Result]) -> Result:
    """Run a job's work, and give what it has found when it ends, for whatever reason.

    A time-out is an ordinary result. Ctrl-C goes on as Interrupted, which carries the result.
    """
    try:
        with suppress(OutOfTime):
            work()
        return so_far()
    except KeyboardInterrupt:
        raise Interrupted(so_far()) from None
