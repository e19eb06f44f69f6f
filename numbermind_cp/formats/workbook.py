"""xlsx workbooks. Each sheet is written out as tab-separated text, a row to a line."""

import io
import re
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterator
from typing import Any

from ..puzzle.limits import MAX_FILE_BYTES, MAX_LINES, MAX_UNPACKED_BYTES, check_size
from ..puzzle.wording import harmless
from ..runtime.errors import InputError
from .columns import role
from .damage import SPREADSHEET_DIGITS
from .draft import SAMPLE, Draft, NoClues, has_digit
from .table import UNSAVED_FORMULA
from .text import read_text
from .tokens import is_capitalised


def read_workbook(data: bytes, options: Draft) -> list[Draft]:
    """A puzzle for each visible sheet that has clues."""
    sheets = _sheets(data)
    drafts = []
    for title in [title for title, text in sheets.items() if not _is_notes(text)] or sheets:
        try:
            drafts += read_text(sheets[title], options)
        except NoClues:
            continue
        except InputError as error:
            raise InputError(f"sheet '{harmless(title)}', {error}") from None
    if not drafts:
        raise NoClues("no sheet has clues; give each row a guess and its count")
    return drafts


def _is_notes(text: str) -> bool:
    """Whether a sheet lacks both the heading of a guess and two cells that could be guesses."""
    rows = [line.split("\t") for line in text.split("\n", SAMPLE)[:SAMPLE]]
    if any(role(cell) == "guess" and len(row) > 1 for row in rows for cell in row):
        return False
    sizes: Counter[int] = Counter()
    for row in rows:
        codes = [word for cell in row for word in cell.split()[:1] if not is_capitalised(word)]
        if has_digit("".join(row)):
            sizes.update({len(code) for code in codes if len(code) > 2})
            sizes[1] += sum(len(code) == 1 for code in codes) > 2
    return max(sizes.values(), default=0) < 2


def _sheets(data: bytes) -> dict[str, str]:
    try:
        has_formulas = _inspect(data)
        with warnings.catch_warnings(action="ignore"):
            values = _worksheets(data, saved_values=True)
            formulas = (
                _worksheets(data, saved_values=False) if has_formulas else [None] * len(values)
            )
            return {
                sheet.title: _text(sheet, twin)
                for sheet, twin in zip(values, formulas, strict=True)
            }
    except InputError:
        raise
    except Exception as error:
        # A damaged archive fails in zipfile, zlib, the XML parser or openpyxl, each in its own way.
        raise InputError(
            f"the file is no readable xlsx workbook ({harmless(str(error))})"
        ) from None


def _inspect(data: bytes) -> bool:
    """Applies the limits before any XML is parsed, and tells whether a formula lacks its value."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise InputError(
                f"the workbook unpacks to more than the limit of {MAX_UNPACKED_BYTES // 10**6} MB"
            )
        sheets = [name for name in archive.namelist() if re.search(r"worksheets/[^/]*xml$", name)]
        if not sheets:
            raise InputError("the file is an archive but no xlsx workbook; save it as xlsx or CSV")
        has_formulas = False
        for name in sheets:
            xml = archive.read(name)
            check_size(xml.count(b"</v></c></row>") + xml.count(b"</is></c></row>") - 1, 0)
            has_formulas = has_formulas or bool(
                re.search(rb"</(?:\w+:)?f>(?!<(?:\w+:)?v>[^<])", xml)
            )
    return has_formulas


def _worksheets(data: bytes, saved_values: bool) -> list[Any]:
    from openpyxl import load_workbook

    book = load_workbook(io.BytesIO(data), read_only=True, data_only=saved_values, keep_links=False)
    sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    for sheet in sheets:
        # Some programs state too small a range, which would cut off rows.
        sheet.reset_dimensions()
    return sheets


def _text(sheet: Any, with_formulas: Any) -> str:
    rows: list[str] = []
    size = 0
    for cells in _rows(sheet, with_formulas):
        rows.append("\t".join(cells).rstrip("\t"))
        size += len(cells) + len(rows[-1])
        if size > 2 * MAX_FILE_BYTES or len(rows) > MAX_LINES:
            raise InputError(f"the sheet '{harmless(sheet.title)}' is larger than the limits allow")
    return "\n".join(rows)


def _rows(sheet: Any, with_formulas: Any) -> Iterator[list[str]]:
    twins = with_formulas.iter_rows() if with_formulas else None
    for row in sheet.iter_rows():
        cells = [_shown(cell) for cell in row]
        for at, twin in enumerate(next(twins) if twins else ()):
            if twin.data_type == "f" and row[at].value is None and row[at].data_type == "n":
                cells[at] = UNSAVED_FORMULA
        yield cells


def _shown(cell: Any) -> str:
    """A cell's value; a number too long to be exact is written with an exponent."""
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, bool) or not isinstance(value, int | float):
        text = " ".join(str(value).replace("\t", " ").splitlines())
        return '"' + text.replace('"', '""') + '"' if text.startswith('"') else text
    if abs(value) >= 10**SPREADSHEET_DIGITS:
        return f"{value:.5E}"
    style = cell.number_format
    if "%" in style:
        return f"{value * 100:.0f}%"
    if value != int(value):
        return str(value)
    return str(int(value)).zfill(0 if style.strip("0") else len(style))
