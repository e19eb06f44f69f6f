"""Connect to the Dask cluster that `--scheduler` names."""

import logging
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager

from ..runtime.errors import InputError

CONNECT_SECONDS = 5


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
            yield client.get_executor(pure=False)
    finally:
        logging.disable(logging.NOTSET)
