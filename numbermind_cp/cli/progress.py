"""Show progress on a terminal, once a run has gone on long enough to want it."""

import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from time import perf_counter
from typing import TYPE_CHECKING

from ..runtime.budget import Progress, ProgressHook

if TYPE_CHECKING:
    from rich.live import Live

QUIET_SECONDS = 0.7
REFRESH_SECONDS = 0.1


class Display:
    """One line on standard error, which steps aside whenever something else is written."""

    def __init__(self) -> None:
        self._progress = Progress("reading")
        self._lock: AbstractContextManager[object] = nullcontext()
        self._live: Live | None = None
        self._started = self._last_write = perf_counter()

    @contextmanager
    def showing(self) -> Iterator[ProgressHook | None]:
        if not sys.stderr.isatty():
            yield None
            return
        from threading import Event, Lock, Thread

        def refresh() -> None:
            while not done.wait(REFRESH_SECONDS):
                with self._lock:
                    if perf_counter() - self._last_write > QUIET_SECONDS:
                        self._draw()

        self._lock, done = Lock(), Event()
        painter = Thread(target=refresh, daemon=True)
        painter.start()
        try:
            yield self._update
        finally:
            done.set()
            painter.join()
            self._clear()

    @contextmanager
    def paused(self) -> Iterator[None]:
        with self._lock:
            self._clear()
            self._last_write = perf_counter()
            yield

    def restart_clock(self) -> None:
        """For a command that has been waiting for its user."""
        self._started = self._last_write = perf_counter()

    def _update(self, progress: Progress) -> None:
        self._progress = progress

    def _draw(self) -> None:
        from rich.console import Console
        from rich.live import Live
        from rich.text import Text

        if self._live is None:
            self._live = Live(
                console=Console(stderr=True),
                auto_refresh=False,
                transient=True,
                redirect_stdout=False,
                redirect_stderr=False,
            )
            self._live.start()
        stage, fraction = self._progress
        share = "" if fraction is None else f", about {fraction:.0%} done"
        line = f"{stage}{share} ({perf_counter() - self._started:.0f} s; Ctrl-C stops)"
        self._live.update(Text(line, style="dim"), refresh=True)

    def _clear(self) -> None:
        if self._live is not None:
            self._live.stop()
            self._live = None


DISPLAY = Display()
