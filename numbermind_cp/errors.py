"""Everything that the library raises on purpose."""


class InputError(ValueError):
    """A file, puzzle or option cannot be used. The message is one line that names the cause."""


class InternalError(RuntimeError):
    """A solver failed, gave a secret that breaks a clue, or disagreed with another."""


class OutOfTime(Exception):
    """The deadline passed. Jobs turn this into a result, so their callers never see it."""


class Interrupted(KeyboardInterrupt):
    """Ctrl-C stopped a job; `result` holds what it had found by then."""

    def __init__(self, result: object) -> None:
        super().__init__()
        self.result = result
