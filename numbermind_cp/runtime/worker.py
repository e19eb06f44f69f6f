"""Run an outside solver in the background, in a way that can always be stopped at once.

A thread is the quick way to start. A child process can be killed even while the solver is deaf,
as it is while it loads or simplifies a large model.
"""

import os
import pickle
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from queue import Empty, Full, Queue
from threading import Lock, Thread
from time import sleep
from typing import Any

from .budget import Budget
from .errors import InputError, InternalError, OutOfTime
from .interrupts import ctrl_c_deferred

PATIENCE = 0.02
BACKLOG = 1000
HEARTBEAT = ...
HEARTBEAT_SECONDS = 0.1


class Outlet:
    """The task's end of a worker: it sends results, and learns when to stop."""

    def __init__(self, send: Callable[[Any], None]) -> None:
        self.send = send
        self.stopped = False
        self._interrupt: Callable[[], None] | None = None
        self._lock = Lock()

    def check(self) -> None:
        if self.stopped:
            raise OutOfTime

    @contextmanager
    def stopping_by(self, interrupt: Callable[[], None]) -> Iterator[None]:
        """Wrap a call that cannot `check`. The lock keeps interrupts from a freed solver."""
        self._interrupt = interrupt
        try:
            yield
        finally:
            with self._lock:
                self._interrupt = None

    def stop(self) -> None:
        self.stopped = True
        with self._lock:
            if self._interrupt is not None:
                self._interrupt()


class Worker:
    """Calls `task(outlet, *arguments)`, where `task` is written "module:function".

    Naming the task spares this process the solver's imports when a child runs it.
    """

    def __init__(self, task: str, *arguments: Any, isolated: bool) -> None:
        self._task = task
        self._inbox: Queue[Any] = Queue(BACKLOG)
        self._outlet = Outlet(self._deliver)
        self._thread = Thread(target=self._run, args=(isolated, arguments), daemon=True)

    def __enter__(self) -> "Worker":
        try:
            with ctrl_c_deferred():
                self._thread.start()
        except KeyboardInterrupt:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        try:
            self._stop()
        except KeyboardInterrupt:
            # It may have come just before it could be deferred.
            self._stop()
            raise

    def _stop(self) -> None:
        with ctrl_c_deferred():
            # A solver forgets a stop that comes before it starts, so keep asking.
            while self._thread.is_alive():
                self._outlet.stop()
                self._thread.join(0.002)

    def receive(self, budget: Budget) -> Any:
        """Wait for the next thing that the task sends."""
        while True:
            budget.check()
            if (item := self.poll(PATIENCE)) is not None:
                return item

    def poll(self, seconds: float = 0) -> Any:
        """The next thing that the task sent, or None. What the task raised is raised here."""
        try:
            with ctrl_c_deferred():
                item = self._inbox.get(timeout=seconds)
        except Empty:
            return None
        if isinstance(item, InputError | InternalError):
            raise item
        if isinstance(item, Exception):
            raise InternalError(f"{self._task} failed: {item!r}") from item
        return item

    def _deliver(self, item: Any) -> None:
        while not self._outlet.stopped:
            with suppress(Full):
                return self._inbox.put(item, timeout=PATIENCE)
        return None

    def _run(self, isolated: bool, arguments: tuple[Any, ...]) -> None:
        try:
            if isolated:
                self._supervise(arguments)
            else:
                _find(self._task)(self._outlet, *arguments)
        except Exception as error:
            self._deliver(error)

    def _supervise(self, arguments: tuple[Any, ...]) -> None:
        import subprocess
        from subprocess import DEVNULL, PIPE, Popen

        # Its own session or group keeps the terminal's Ctrl-C away from the solver.
        child = Popen(
            [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],
            stdin=PIPE,
            stdout=PIPE,
            stderr=DEVNULL,
            env={**os.environ, "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        assert child.stdin and child.stdout
        with suppress(OSError), child, self._outlet.stopping_by(child.kill):
            try:
                self._outlet.check()
                pickle.dump((self._task, arguments), child.stdin)
                child.stdin.flush()
                while (item := pickle.load(child.stdout)) is not None:
                    self._outlet.check()
                    if item is not HEARTBEAT:
                        self._deliver(item)
            except (EOFError, OSError, pickle.UnpicklingError):
                # Raised, it would be lost to the error from closing a pipe that is broken.
                self._deliver(InternalError(f"the solver's process ended with code {child.wait()}"))
            finally:
                child.kill()


def serve() -> None:
    """The child's side. It ends with its parent, when its next heartbeat finds no reader.

    Waiting for standard input to close would be simpler, but on Windows NumPy cannot be
    imported while a thread does that.
    """
    channel = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    sending = Lock()

    def send(item: Any) -> None:
        message = pickle.dumps(item)
        with sending:
            try:
                channel.write(message)
                channel.flush()
            except OSError:
                os._exit(1)

    def beat() -> None:
        while True:
            sleep(HEARTBEAT_SECONDS)
            send(HEARTBEAT)

    task, arguments = pickle.load(sys.stdin.buffer)
    Thread(target=beat, daemon=True).start()
    try:
        _find(task)(Outlet(send), *arguments)
    except Exception as error:
        send(error)
    send(None)
    os._exit(0)


def _find(task: str) -> Any:
    module, function = task.split(":")
    return getattr(import_module(module), function)
