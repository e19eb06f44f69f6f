"""The one way in which files are written: whole or not at all, and never over other data."""

import os
import re
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress

from .errors import InputError

Path = str | os.PathLike[str]


def require_writable(path: Path) -> None:
    """Fail before long work, rather than after it."""
    if not isinstance(path, str | os.PathLike) or not os.fspath(path):
        raise InputError(f"an output needs a file name, not {path!r}")
    if os.path.isdir(path):
        raise InputError(f"cannot write {path}: it is a folder")
    if not os.path.isdir(os.path.dirname(path) or "."):
        raise InputError(f"cannot write {path}: its folder does not exist")
    if os.path.isfile(path) and not os.access(path, os.W_OK):
        raise InputError(f"cannot write {path}: it is read-only")


def require_apart(outputs: Sequence[Path], inputs: Iterable[Path | int]) -> None:
    """Refuse an output that is, under any name, one of the inputs or another output."""
    for source in inputs:
        for output in outputs:
            if os.path.isfile(output) and _same_file(output, source):
                raise InputError(f"cannot write {output}: it is an input of this command")
    replaced = [os.path.realpath(output) for output in outputs if descriptor_of(output) is None]
    for output in replaced:
        if replaced.count(output) > 1 and not _is_stream(output):
            raise InputError(f"cannot write {output}: two outputs would both go there")


def descriptor_of(path: Path) -> int | None:
    """The open descriptor that a path like /dev/stdout stands for, or that is redirected to it."""
    if named := re.fullmatch(r"/(?:dev|proc/self)/fd/([0-9]{1,9})", os.path.abspath(path)):
        return int(named[1])
    return next((number for number in (1, 2) if _same_file(path, number)), None)


def write_atomically(path: Path, data: bytes | Iterable[bytes]) -> None:
    """On any failure, also one that `data` raises, an existing file stays as it was.

    What is already open, a device and a pipe are written to, and never replaced.
    """
    require_writable(path)
    chunks = [data] if isinstance(data, bytes) else data
    descriptor = descriptor_of(path)
    try:
        if descriptor is None and not _is_stream(path):
            return _replace(os.path.realpath(path), chunks)
        if descriptor == 1:
            sys.stdout.flush()
        target = path if descriptor is None else os.dup(descriptor)
        with open(target, "wb") as stream:
            stream.writelines(chunks)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


def _same_file(path: Path, other: Path | int) -> bool:
    try:
        status = os.stat(path)
        # Windows gives every device and pipe the number 0.
        return bool(status.st_ino) and os.path.samestat(status, os.stat(other))
    except (OSError, ValueError):
        return False


def _is_stream(path: Path) -> bool:
    return os.path.exists(path) and not os.path.isfile(path)


def _replace(target: str, chunks: Iterable[bytes]) -> None:
    draft = os.path.join(os.path.dirname(target), f".numbermind-{os.urandom(8).hex()}")
    try:
        with open(draft, "xb") as stream:
            if os.path.exists(target):
                os.chmod(draft, os.stat(target).st_mode & 0o7777)
            stream.writelines(chunks)
        os.replace(draft, target)
    finally:
        with suppress(FileNotFoundError):
            os.unlink(draft)
