"""From a path or a stream to text."""

import os
from typing import BinaryIO

from ..puzzle.limits import MAX_FILE_BYTES, MAX_LINES
from ..puzzle.wording import harmless
from ..runtime.errors import InputError

Path = str | os.PathLike[str]
Source = Path | BinaryIO

_ENCODINGS = (
    ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32"]
    + [f"cp{page}" for page in (1252, 1250, 1251, 1253, 1254, 1255, 1256, 1257, 874, 932, 949, 950)]
    + ["gb18030"]
)
_CONTROL_BYTES = bytes([*range(1, 8), *range(14, 26), *range(28, 32)])
_OTHER_FILES = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file; save it as xlsx or CSV",
    b"%PDF-": "a PDF; copy its clues into a text file",
    b"{\\rtf": "rich text (RTF); save it as plain text",
}


def read_bytes(source: Source) -> bytes:
    try:
        if isinstance(source, str | os.PathLike):
            with open(source, "rb") as file:
                check_file_size(os.fstat(file.fileno()).st_size)
                data = file.read(MAX_FILE_BYTES + 1)
        elif hasattr(source, "read"):
            content: bytes | str = source.read(MAX_FILE_BYTES + 1)
            data = content.encode() if isinstance(content, str) else content
        else:
            raise InputError(f"a puzzle is read from a path or a file, not {type(source).__name__}")
    except InputError:
        raise
    except (OSError, ValueError) as error:
        name = harmless(
            str(getattr(source, "name", "") if hasattr(source, "read") else source), 300
        )
        raise InputError(f"cannot read {name}: {getattr(error, 'strerror', error)}") from None
    check_file_size(len(data))
    return data


def check_file_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise InputError(f"the file is larger than the limit of {MAX_FILE_BYTES // 10**6} MB")


def decode(data: bytes) -> str:
    """UTF-8 is read as it is, since importing the detector would double a small run."""
    _refuse_binary(data[:4096])
    if data.count(0, 0, 4096) < 3:
        try:
            return data.decode()
        except UnicodeDecodeError:
            pass
    from charset_normalizer import from_bytes

    match = from_bytes(data, cp_isolation=_ENCODINGS, threshold=1.0).best()
    if match is None:
        raise InputError("the file is not text in a known encoding; save it as UTF-8")
    return str(match)


def split_lines(text: str) -> list[str]:
    if max(text.count("\n"), text.count("\r")) > MAX_LINES:
        raise InputError(f"the file has more lines than the limit of {MAX_LINES:,}")
    return text.splitlines()


def _refuse_binary(start: bytes) -> None:
    for signature, kind in _OTHER_FILES.items():
        if start.startswith(signature):
            raise InputError(f"the file is {kind}")
    controls = len(start) - len(start.translate(None, _CONTROL_BYTES))
    is_wide_text = start.startswith((b"\xff\xfe", b"\xfe\xff"))
    if (controls * 50 > len(start) and not is_wide_text) or b"\0" * 16 in start:
        raise InputError("the file is binary; puzzles are read from text, JSON, CSV or xlsx")
