"""Make the standard streams behave alike on every system, however they were redirected."""

import errno
import io
import os
import sys
from contextlib import suppress
from typing import TextIO


def prepare_streams() -> None:
    """Files and pipes carry UTF-8, so that what one command writes the next can read."""
    # A closed descriptor must not pass to the next file that is opened.
    while (spare := os.open(os.devnull, os.O_RDWR)) <= 2:
        os.set_inheritable(spare, True)
    os.close(spare)
    if sys.stderr is None:
        sys.stderr = io.StringIO()
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A symbol that a terminal cannot show must not cost the result.
            encoding = None if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")


def reader_has_left(error: OSError) -> bool:
    """Windows reports a closed pipe as an invalid argument."""
    return error.errno == errno.EPIPE or (error.errno == errno.EINVAL and not error.filename)


def abandon(stream: TextIO) -> None:
    """Drop what a failed stream still holds, or Python would complain again as it exits."""
    with suppress(OSError, ValueError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
