"""From a path or a stream to plain text."""

import os
import re
from typing import Any

from ..puzzle.alphabet import characters_outside
from ..puzzle.limits import MAX_FILE_BYTES
from ..puzzle.wording import brief, harmless
from ..runtime.errors import InputError

# With GB 18030, in which almost any bytes are valid, Japanese files are taken for Chinese.
_ENCODINGS = (
    ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32"]
    + [f"cp{page}" for page in (1252, 1250, 1251, 1253, 1254, 1255, 1256, 1257, 874, 932, 949, 950)]
    + ["gb2312"]
)
_CONTROL_BYTES = bytes([*range(1, 8), *range(14, 26), *range(28, 32)])
_OTHER_FILES = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file; save it as xlsx or CSV",
    b"%PDF-": "a PDF; copy its clues into a text file",
    b"{\\rtf": "rich text (RTF); save it as plain text",
}
_SPELLINGS = {"\ufe0f": "", "…": "..."} | dict.fromkeys("‐‑‒–—−", "-")
# In ASCII, these would cut a table's cell in two.
_SPELLINGS |= {mark: mark for mark in "，；｜＂"}


def read_bytes(source: Any) -> bytes:
    is_path = isinstance(source, str | os.PathLike)
    if not is_path and not hasattr(source, "read"):
        raise InputError(
            f"a puzzle is read from a path, a file or a DataFrame, not {type(source).__name__}"
        )
    try:
        content: bytes | str
        if is_path:
            with open(source, "rb") as file:
                content = file.read(MAX_FILE_BYTES + 1)
        else:
            content = source.read(MAX_FILE_BYTES + 1)
        data = content.encode() if isinstance(content, str) else content
    except (OSError, ValueError) as error:
        name = harmless(str(source if is_path else getattr(source, "name", "")), 300)
        raise InputError(f"cannot read {name}: {getattr(error, 'strerror', error)}") from None
    check_file_size(len(data))
    return data


def check_file_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise InputError(f"the file is larger than the limit of {MAX_FILE_BYTES // 10**6} MB")


def decode(data: bytes, charset: str | None = None) -> tuple[str, str | None]:
    """The text, and its code page if that had to be guessed."""
    if charset is not None:
        try:
            return data.decode(charset), None
        except (LookupError, TypeError, ValueError):
            raise InputError(f"the file cannot be read in the charset {brief(charset)}") from None
    _refuse_binary(data[:4096])
    # Importing the detector would double the time of a small run, so UTF-8 does without it.
    if data.count(0, 0, 4096) < 3:
        try:
            return data.decode(), None
        except UnicodeDecodeError:
            pass
    from charset_normalizer import from_bytes

    match = from_bytes(data, cp_isolation=_ENCODINGS, threshold=1.0).best()
    if match is None:
        raise InputError("the file is not text in a known encoding; name it with --charset")
    return str(match), None if match.encoding.startswith("utf") else match.encoding


def _refuse_binary(start: bytes) -> None:
    for signature, kind in _OTHER_FILES.items():
        if start.startswith(signature):
            raise InputError(f"the file is {kind}")
    controls = len(start) - len(start.translate(None, _CONTROL_BYTES))
    is_wide_text = start.startswith((b"\xff\xfe", b"\xfe\xff"))
    if (controls * 50 > len(start) and not is_wide_text) or b"\0" * 16 in start:
        raise InputError("the file is binary; puzzles are read from text, JSON, CSV or xlsx")


def without_controls(text: str) -> str:
    """Drops a byte-order mark, a terminal's colour codes, and the padding of old exports."""
    if "\x1b" in text:
        text = re.sub(r"\x1b\[[0-9;]{0,20}m", "", text)
    return text.removeprefix("\ufeff").replace("\0", "").replace("\x1a", "")


def normalised(text: str, keep: str = "") -> str:
    """Full-width forms, odd spaces and dashes as ASCII. The characters in `keep` stay."""
    if text.isascii():
        return text
    import unicodedata

    if unicodedata.is_normalized("NFC", keep) and not any(map(unicodedata.combining, keep)):
        text = unicodedata.normalize("NFC", text)
    for character in characters_outside(text, keep):
        category = unicodedata.category(character)
        plain = {"Zs": " ", "Cf": ""}.get(category, character)
        if category == "Nd":
            plain = str(int(character))
        elif "\uff01" <= character <= "\uff5e":
            plain = unicodedata.normalize("NFKC", character)
        if (plain := _SPELLINGS.get(character, plain)) != character:
            text = text.replace(character, plain)
    return text
