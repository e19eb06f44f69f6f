"""Write a file whole or not at all."""

import os
import shutil
from collections.abc import Iterable
from pathlib import Path

from .errors import InputError


def require_writable(path: str | os.PathLike[str]) -> None:
    """Fail before long work, rather than after it."""
    target = Path(path)
    if target.is_dir():
        raise InputError(f"cannot write {target}: it is a folder")
    if not target.parent.is_dir():
        raise InputError(f"cannot write {target}: its folder does not exist")


def write_atomically(path: str | os.PathLike[str], data: bytes | Iterable[bytes]) -> None:
    """On any failure, also one that `data` raises, an existing file stays as it was."""
    require_writable(path)
    chunks = [data] if isinstance(data, bytes) else data
    try:
        if Path(path).exists() and not Path(path).is_file():
            # A device or a pipe must be written to, never replaced.
            with open(path, "wb") as stream:
                stream.writelines(chunks)
        else:
            _replace(Path(path).resolve(), chunks)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


def _replace(target: Path, chunks: Iterable[bytes]) -> None:
    draft = target.with_name(f".numbermind-{os.urandom(8).hex()}")
    try:
        with draft.open("xb") as stream:
            if target.exists():
                shutil.copymode(target, draft)
            stream.writelines(chunks)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
