"""Connect to the Dask cluster that `--scheduler` names."""

import logging
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager, suppress
from threading import Event, Thread
from typing import Any

from ..runtime.errors import InputError
from .output import remark

CONNECT_SECONDS = 5
WORKER_SECONDS = 5


@contextmanager
def executor_at(address: str) -> Iterator[Executor]:
    try:
        from distributed import Client
    except ImportError:
        raise InputError('--scheduler needs the cluster extra: pip install ".[cluster]"') from None
    # A lost connection is reported in one line, without Dask's log of tracebacks.
    logging.disable()
    try:
        try:
            client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from None
        with client:
            try:
                client.wait_for_workers(1, timeout=WORKER_SECONDS)
            except TimeoutError:
                raise InputError(f"the cluster at {address} has no workers") from None
            done = Event()
            Thread(target=_watch, args=(client, address, done), daemon=True).start()
            try:
                yield client.get_executor(pure=False)
            finally:
                done.set()
    finally:
        logging.disable(logging.NOTSET)


def _watch(client: Any, address: str, done: Event) -> None:
    """Workers may come back, so their loss is only remarked on. A lost scheduler fails the job."""
    had_workers = True
    with suppress(Exception):
        while not done.wait(WORKER_SECONDS):
            has_workers = bool(client.nthreads())
            if had_workers and not has_workers:
                remark(f"The cluster at {address} has no workers left; waiting for one.")
            had_workers = has_workers
