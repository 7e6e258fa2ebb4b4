"""Workbooks. openpyxl reads them, once a pass over their XML has shown that it safely can.

That pass also notes what openpyxl's streaming mode would read as blanks: merged cells, and
formulas that were never calculated.
"""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NoReturn
from xml.parsers import expat

from wingbeat._decks._sheet import MAX_COLUMNS, MAX_ROWS, UNCALCULATED, Sheet, check_extent
from wingbeat._errors import FormatError, OptionError, WingbeatError
from wingbeat._extras import require
from wingbeat._wording import listing, quote, suggestion

MAX_BYTES = 32 << 20  # Pictures count here, but they are never unpacked.
_MAX_UNPACKED = 16 << 20
_MAX_PARTS = 5_000
_MAX_ELEMENTS = 500_000
_MAX_SHEETS = 100

_OTHER_FORMATS = {
    "content.xml": "an OpenDocument (.ods) file",
    "xl/workbook.bin": "a binary (.xlsb) workbook",
    "Index/Document.iwa": "a Numbers file",
}
# Formatting holds no value, and is where openpyxl most often trips over other programs' files.
_FORMATTING = "xl/styles.xml"


def read_workbook(data: bytes, name: str | None) -> list[Sheet]:
    """Every sheet of a workbook, or just the one of this name."""
    try:
        checked, surveys = _unpack(data)
        openpyxl = require("openpyxl", "xlsx")
        with warnings.catch_warnings(action="ignore"):  # About features that it would not save.
            book = openpyxl.load_workbook(checked, read_only=True, data_only=True, keep_links=False)
            if len(book.sheetnames) < max(survey.sheets for survey in surveys.values()):
                raise ValueError("a sheet is missing")
            stale = any(survey.never_calculated for survey in surveys.values())
            chosen = [(sheet, surveys[sheet._worksheet_path]) for sheet in _named(book, name)]
            _check_size([survey for _, survey in chosen])
            return [_read_sheet(sheet, survey, stale) for sheet, survey in chosen]
    except (WingbeatError, ModuleNotFoundError):
        raise
    except Exception as error:  # zipfile and openpyxl raise all kinds for a damaged file.
        raise FormatError(
            f"it is damaged, or is not an xlsx workbook ({quote(str(error))}); save it again"
        ) from None


def _named(book: Any, name: str | None) -> list[Any]:
    sheets = [
        sheet for sheet in book.worksheets if name is None or sheet.title.lower() == name.lower()
    ]
    if name is not None and not sheets:
        titles = [sheet.title for sheet in book.worksheets]
        raise OptionError(
            f"it has no sheet {quote(name)}{suggestion(name, titles)}; "
            f"use {listing(map(quote, titles))}"
        )
    return sheets


def _too_large(what: str) -> NoReturn:
    raise FormatError(f"it is far too large for a deck; the limit is {what}")


@dataclass
class _Survey:
    """What one XML part holds, noted as it streams by. Rows and columns count from 1."""

    budget: int  # How many more elements the workbook may have.
    sheets: int = 0
    rows: int = 0  # How far its values reach, whatever range the sheet declares.
    columns: int = 0
    merged: list[tuple[range, range]] = field(default_factory=list)
    formulas: dict[tuple[int, int], bool] = field(default_factory=dict)  # Whether it gives text.
    never_calculated: bool = False
    _in_cells: bool = False
    _row: int = 0
    _column: int = 0
    _is_text: bool = False

    def start(self, name: str, attributes: dict[str, str]) -> None:
        self.budget -= 1
        if self.budget < 0:
            _too_large(f"{_MAX_ELEMENTS:,} XML elements")
        tag = name.rpartition(":")[2]
        if tag == "sheet":
            self.sheets += 1
        elif tag == "sheetData":
            self._in_cells = True
        elif tag == "calcPr":
            self.never_calculated = attributes.get("fullCalcOnLoad") in ("1", "true")
        elif tag == "mergeCell":
            corners = [_position(corner) for corner in attributes["ref"].split(":")]
            (top, left), (bottom, right) = corners[0], corners[-1]
            self.merged.append((range(top, bottom + 1), range(left, right + 1)))
        elif self._in_cells:
            self._note_cell(tag, attributes)

    def end(self, name: str) -> None:
        if name.endswith("sheetData"):  # Later on, `f` and `row` mean other things.
            self._in_cells = False

    def _note_cell(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "row" and "r" in attributes:
            if int(attributes["r"]) <= self._row:
                raise ValueError("its rows are out of order")
            self._row, self._column = int(attributes["r"]), 0
        elif tag == "row":
            self._row, self._column = self._row + 1, 0
        elif tag == "c":
            self._column = _position(attributes["r"])[1] if "r" in attributes else self._column + 1
            self._is_text = attributes.get("t") == "str"
        elif tag in ("v", "is", "f") and self._column:
            self.rows, self.columns = self._row, max(self.columns, self._column)
            if tag == "f":
                self.formulas[self._row, self._column] = self._is_text

    def merged_within(self) -> Iterator[tuple[range, range]]:
        """The merged ranges, cut to where there are values."""
        for rows, columns in self.merged:
            yield (
                range(rows.start, min(rows.stop, self.rows + 1)),
                range(columns.start, min(columns.stop, self.columns + 1)),
            )


def _position(reference: str) -> tuple[int, int]:
    """(7, 2) for "B7"."""
    parts = re.fullmatch(r"([A-Z]{1,3})([1-9]\d*)", reference.replace("$", "").upper())
    if parts is None:
        raise ValueError(f"{reference} is not a cell")
    column = 0
    for letter in parts[1]:
        column = 26 * column + ord(letter) - ord("A") + 1
    return int(parts[2]), column


def _refuse_doctype(*_: object) -> None:
    raise ValueError("it defines XML entities")  # Which could swell without limit.


def _unpack(data: bytes) -> tuple[io.BytesIO, dict[str, _Survey]]:
    """A copy of the workbook with only the parts that have been surveyed, and their surveys."""
    if data.count(b"PK\x01\x02") > _MAX_PARTS:  # Counted before zipfile lists them all.
        _too_large(f"{_MAX_PARTS:,} parts in a workbook")
    copy, surveys, budget = io.BytesIO(), {}, _MAX_ELEMENTS
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(copy, "w") as target:
        names = dict.fromkeys(source.namelist())
        for part, kind in _OTHER_FORMATS.items():
            if part in names:
                raise FormatError(f"it is {kind}; save it as xlsx or CSV")
        wanted = [name for name in names if name.endswith((".xml", ".rels"))]
        parts = [source.getinfo(name) for name in wanted if name != _FORMATTING]
        if sum(part.file_size for part in parts) > _MAX_UNPACKED:
            _too_large(f"{_MAX_UNPACKED >> 20} MiB when unpacked")
        for info in parts:
            if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise ValueError("it is packed in an unknown way")
            with source.open(info) as stream:
                xml = stream.read(info.file_size)  # With no size, it would trust the stream to end.
            survey = surveys[info.filename] = _Survey(budget)
            parser = expat.ParserCreate()
            parser.StartElementHandler = survey.start
            parser.EndElementHandler = survey.end
            parser.StartDoctypeDeclHandler = _refuse_doctype
            parser.Parse(xml, True)
            if survey.sheets > _MAX_SHEETS:
                _too_large(f"{_MAX_SHEETS} sheets")
            budget = survey.budget
            target.writestr(info.filename, xml)
    return copy, surveys


def _check_size(surveys: list[_Survey]) -> None:
    cells = 0
    for survey in surveys:
        check_extent(survey.rows, survey.columns)
        cells += survey.rows * survey.columns
        cells += sum(len(rows) * max(1, len(columns)) for rows, columns in survey.merged_within())
    if cells > MAX_ROWS * MAX_COLUMNS:
        _too_large(f"{MAX_ROWS * MAX_COLUMNS:,} cells in all its sheets")


def _read_sheet(source: Any, survey: _Survey, stale: bool) -> Sheet:
    sheet = Sheet(source.title, hidden=source.sheet_state != "visible")
    if not survey.rows:
        return sheet
    values = source.iter_rows(max_row=survey.rows, max_col=survey.columns, values_only=True)
    grid = [["" if value is None else str(value) for value in row] for row in values]
    for (row, column), is_text in survey.formulas.items():
        # Programs that write formulas without calculating them leave no value, or a 0.
        cell = grid[row - 1][column - 1]
        if (not cell and not is_text) or (stale and cell == "0"):
            grid[row - 1][column - 1] = UNCALCULATED
    for rows, columns in survey.merged_within():
        for row in rows:
            for column in columns:
                grid[row - 1][column - 1] = grid[rows[0] - 1][columns[0] - 1]
    for number, cells in enumerate(grid, 1):
        sheet.add(number, cells)
    return sheet
