"""xlsx workbooks. Each sheet is written out as tab-separated text, a row to a line.

calamine reads the values. It reports neither errors, formulas, formats, merged cells nor hidden
rows, so those are looked up in the sheet's XML.
"""

import csv
import io
import re
import zipfile
from collections.abc import Iterator
from typing import Any
from xml.etree import ElementTree

from python_calamine import CalamineWorkbook

from ..puzzle.limits import MAX_LINES, MAX_UNPACKED_BYTES, check_size
from ..puzzle.wording import harmless
from ..runtime.errors import InputError
from .draft import Draft, NoClues, quoted, some
from .grid import is_score
from .guesses import SPREADSHEET_DIGITS
from .headings import SCORE, kind_of
from .questions import question_or_not
from .sections import ERROR_CELLS, UNCALCULATED
from .table import MERGED
from .text import read_text

# calamine holds every cell from A1 to the last one that has a value.
_MAX_AREA = 30_000_000
_BUILT_IN_FORMATS = {"9": "0%", "10": "0.00%"}
_TRUE = r'="(?:1|true)"'


def read_workbook(data: bytes, options: dict[str, Any]) -> list[Draft]:
    """A puzzle for each visible sheet that has clues."""
    try:
        sheets, left_out = _sheets(data, options)
    except (InputError, KeyboardInterrupt):
        raise
    except BaseException as error:
        # Damage surfaces in zipfile, zlib or an XML parser, or as a panic in calamine.
        cause = harmless(str(error))
        raise InputError(f"the file is no readable xlsx workbook ({cause})") from None
    tables = [title for title, sheet in sheets.items() if _has_table(sheet.text)] or list(sheets)
    left_out += [quoted(title) for title in sheets if title not in tables]
    drafts, causes = [], []
    for title in tables:
        sheet = sheets[title]
        try:
            found = read_text(sheet.text, options)
            sheet.check_hidden(found[0], options)
        except InputError as error:
            causes.append(
                f"sheet {quoted(title)}, {error}" + "".join(map(" ({})".format, sheet.notes))
            )
            if not isinstance(error, NoClues):
                raise InputError(causes[-1]) from None
            left_out.append(quoted(title))
            continue
        for draft in found:
            draft.notes = (
                [f"Sheet {quoted(title)}."] * (len(sheets) > 1) + draft.notes + sheet.notes
            )
        drafts += found
    if not drafts:
        raise NoClues(causes[0] if causes else "no visible sheet has anything in it")
    for draft in drafts if left_out else ():
        draft.notes.append(f"Sheets left out: {some(left_out)}.")
    return drafts


def _has_table(text: str) -> bool:
    """Whether the sheet has a heading of scores, or three rows with a number beside something."""
    rows = [line.strip().split("\t") for line in text[:200_000].split("\n")[:40]]
    rows = [cells for cells in rows if len(cells) > 1]
    headed = any(kind_of(cell) == SCORE for cells in rows[:-1] for cell in cells)
    return headed or sum(any(map(is_score, cells)) for cells in rows) > 2


def _sheets(data: bytes, options: dict[str, Any]) -> tuple[dict[str, "_Sheet"], list[str]]:
    """Each visible sheet that is not empty, and the titles of the hidden ones."""
    sheets, hidden = {}, []
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        book = _workbook_xml(archive)
        formats = _number_formats(archive)
        values = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for title, is_visible, path in _sheet_parts(archive, book):
            if not is_visible:
                hidden.append(f"{quoted(title)} (hidden)")
                continue
            if b":sheetData" in (xml := archive.read(path)):
                xml = re.sub(rb"<(/?)\w+:", rb"<\1", xml)
            _check_area(xml, title)
            sheet = _Sheet(values.get_sheet_by_name(title).to_python(skip_empty_area=False), xml)
            sheet.apply_formats(formats)
            sheet.mark_damage(recalculates=bool(re.search("fullCalcOnLoad" + _TRUE, book)))
            sheet.unmerge()
            sheet.hide(options)
            if sheet.text.strip():
                sheets[title] = sheet
    return sheets, hidden


def _workbook_xml(archive: zipfile.ZipFile) -> str:
    if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise InputError(
            f"the workbook unpacks to more than the limit of {MAX_UNPACKED_BYTES // 10**6} MB"
        )
    if "xl/workbook.xml" not in archive.namelist():
        raise InputError("the file is an archive but no xlsx workbook; save it as xlsx or CSV")
    book = archive.read("xl/workbook.xml").decode()
    if "purl.oclc.org/ooxml" in book:
        raise InputError("the workbook is in Strict Open XML; save it as an Excel Workbook (xlsx)")
    return book


def _sheet_parts(archive: zipfile.ZipFile, book: str) -> Iterator[tuple[str, bool, str]]:
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    paths = {
        link.get("Id"): link.attrib["Target"]
        for link in links
        if link.attrib["Type"].endswith("/worksheet")
    }
    for sheet in ElementTree.fromstring(book).iterfind(".//{*}sheet"):
        for path in [paths[v] for k, v in sheet.items() if k.endswith("}id") and v in paths]:
            visible = sheet.get("state", "visible") == "visible"
            yield sheet.attrib["name"], visible, path[1:] if path[0] == "/" else f"xl/{path}"


def _number_formats(archive: zipfile.ZipFile) -> dict[int, str]:
    """The styles that show a number as a percentage, or with leading zeros."""
    if "xl/styles.xml" not in archive.namelist():
        return {}
    styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    own = {each.get("numFmtId"): each.get("formatCode") for each in styles.iterfind(".//{*}numFmt")}
    used = [each.get("numFmtId", "") for each in styles.iterfind("{*}cellXfs/{*}xf")]
    codes = [own.get(number) or _BUILT_IN_FORMATS.get(number, "") for number in used]
    return {at: code for at, code in enumerate(codes) if re.fullmatch(r"00+|[#0.]+\\? ?%", code)}


def _check_area(xml: bytes, title: str) -> None:
    check_size(xml.count(b"</v></c></row>") + xml.count(b"</is></c></row>") - 100, 0)
    last = xml.rfind(b"<row ", 0, max(xml.rfind(b"</v>"), xml.rfind(b"</is>"), 0))
    found = re.match(rb'<row [^>]*?\br="(\d+)"', xml[last : last + 500])
    rows = int(found[1]) if found else 0
    if rows * 702 > _MAX_AREA or re.search(rb' r="[A-Z]{3}', xml):
        letters = set(re.findall(rb'<c r="([A-Z]+)[^>/]*>', xml))
        columns = max((_place(each.decode() + "1")[1] + 1 for each in letters), default=0)
        if rows > MAX_LINES or rows * columns > _MAX_AREA:
            raise InputError(f"the sheet {quoted(title)} spans more than {_MAX_AREA:,} cells")


def _place(reference: str) -> tuple[int, int]:
    """The row and column, from 0, of a reference like `AB12`."""
    letters = reference.rstrip("0123456789")
    column = sum((ord(letter) - 64) * 26**power for power, letter in enumerate(letters[::-1]))
    return int(reference[len(letters) :]) - 1, column - 1


class _Sheet:
    def __init__(self, rows: list[list[Any]], xml: bytes) -> None:
        self._rows, self._xml = rows, xml

    def apply_formats(self, formats: dict[int, str]) -> None:
        for style, code in formats.items():
            for (row, column), _ in self._cells_with(b' s="%d"' % style):
                if type(value := self._get(row, column)) in (int, float):
                    places = len(code.partition(".")[2].rstrip("\\ %"))
                    shown = f"{value * 100:.{places}f}%" if "%" in code else _shown(value)
                    self._rows[row][column] = shown if "%" in code else shown.zfill(len(code))

    def mark_damage(self, recalculates: bool) -> None:
        """Programs that cannot calculate a formula store nothing for it, or 0 for every one."""
        for place, cell in self._cells_with(b' t="e"'):
            named = [error for error in ERROR_CELLS if error.encode() in cell]
            self._put(*place, named[0] if named else "#VALUE!")
        formulas = [
            (place, cell) for mark in (b"<f>", b"<f ") for place, cell in self._cells_with(mark)
        ]
        zeros = recalculates and all(b"<v>0</v>" in cell for _, cell in formulas)
        for place, cell in formulas:
            if zeros or not (re.search(rb"<v>[^<]", cell) or b' t="str"' in cell):
                self._put(*place, UNCALCULATED)

    def unmerge(self) -> None:
        """A value holds for the rows that it spans, but is not an answer to several questions."""
        tail = self._xml[self._xml.rfind(b"</sheetData>") :].decode()
        for ends in re.findall(r'<mergeCell ref="(\w+):(\w+)"', tail):
            (top, left), (bottom, right) = map(_place, ends)
            if (value := self._get(top, left)) == "":
                continue
            alone = sum(cell != "" for cell in self._rows[top]) == 1
            for cells in self._rows[top : bottom + 1] if not alone else ():
                spanned = len(cells[left + 1 : right + 1])
                cells[left : left + spanned + 1] = [value] + [MERGED] * spanned

    def hide(self, options: dict[str, Any]) -> None:
        """Sets the text of what is visible, and of the columns that the options choose."""
        rows: list[int] = []
        columns: list[int] = []
        if b"hidden=" in self._xml:
            for tag in re.findall(rb"<(?:row|col) [^>]*hidden%b[^>]*>" % _TRUE.encode(), self._xml):
                numbers = {key: int(n) for key, n in re.findall(rb'\b(r|min|max)="(\d+)"', tag)}
                rows += [numbers[b"r"]] if tag.startswith(b"<row") else []
                columns += range(numbers.get(b"min", 1), numbers.get(b"max", 0) + 1)
        width = len(self._rows[0]) if self._rows else 0
        rows = [n for n in rows if n <= len(self._rows) and set(self._rows[n - 1]) - {""}]
        columns = [n for n in columns if n <= width and any(r[n - 1] != "" for r in self._rows)]
        chosen = {str(options[key]) for key in ("score", "name", "split_by") if key in options}
        self._hidden = {
            n
            for n in columns * ("questions" not in options)
            if chosen.isdisjoint([str(n), *(_shown(cells[n - 1]) for cells in self._rows[:40])])
        }
        for number in rows:
            self._rows[number - 1] = []
        hidden = {"rows": rows, "columns": sorted(self._hidden)}
        self.notes = [f"Hidden {what} left out: {some(n)}." for what, n in hidden.items() if n]
        self.text = self._text_without(self._hidden)

    def check_hidden(self, visible: Draft, options: dict[str, Any]) -> None:
        """A question still counts in the score when it is hidden, and a version keeps its key."""
        questions, scores = visible.columns
        if self._hidden and scores:
            whole = read_text(self._text_without(set()), options | {"score": scores})[0]
            if doubtful := self._hidden.intersection(whole.columns[0]):
                raise question_or_not(f"the hidden column {min(doubtful)}", doubtful, questions)

    def _text_without(self, columns: set[int]) -> str:
        file = io.StringIO()
        writer = csv.writer(file, delimiter="\t", lineterminator="\n")
        shown = _Shown().__getitem__
        for row in self._rows:
            # True equals 1, so it must not come from the same table.
            cells = list(map(_shown if bool in set(map(type, row)) else shown, row))
            cells = [c * (n not in columns) for n, c in enumerate(cells, 1)] if columns else cells
            writer.writerow(cells if any(cells) else ())
        return file.getvalue()

    def _cells_with(self, mark: bytes) -> Iterator[tuple[tuple[int, int], bytes]]:
        """The place and the XML of each cell that has this text in it."""
        xml, at = self._xml, self._xml.find(b"<sheetData")
        while (at := xml.find(mark, at + 1)) >= 0:
            start = xml.rfind(b"<c ", 0, at + 3)
            found = re.match(rb'<c [^>]*?\br="(\w+)"[^>]*?(/?)>', xml[start : start + 200])
            if found and not found[2] and (end := xml.find(b"</c>", start)) > at:
                yield _place(found[1].decode()), xml[start:end]

    def _get(self, row: int, column: int) -> Any:
        return (self._rows[row][column : column + 1] or [""])[0] if row < len(self._rows) else ""

    def _put(self, row: int, column: int, text: str) -> None:
        self._rows += [[] for _ in range(row + 1 - len(self._rows))]
        self._rows[row] += [""] * (column + 1 - len(self._rows[row]))
        self._rows[row][column] = text


class _Shown(dict[Any, str]):
    def __missing__(self, value: Any) -> str:
        self[value] = _shown(value)
        return self[value]


def _shown(value: Any) -> str:
    """A cell on one line. A number too long to be exact is written with an exponent."""
    if isinstance(value, bool) or not isinstance(value, int | float):
        return " ".join(str(value).replace("\t", " ").splitlines())
    return f"{value:.5E}" if abs(value) >= 10**SPREADSHEET_DIGITS else f"{value:.15g}"
