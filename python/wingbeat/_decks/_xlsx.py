"""Excel's xlsx. openpyxl reads the values, and each sheet's XML tells what it reads as blanks."""

import io
import re
import zipfile
from collections.abc import Iterator
from functools import partial
from typing import Any
from xml.etree import ElementTree

from wingbeat._decks._sheet import MAX_COLUMNS, MAX_ROWS, UNCALCULATED, Grid, Tab
from wingbeat._extras import require

# Strict Open XML differs from the usual kind in its namespaces, which are all that openpyxl minds.
_STRICT = re.compile(rb"purl\.oclc\.org/ooxml/(spreadsheetml|officeDocument)/")
_NEVER_CALCULATED = re.compile(rb"""fullCalcOnLoad\s*=\s*["'](1|true)""")
_ESCAPED_SPACE = re.compile("_x000[9AD]_", re.IGNORECASE)


class _Names(list[str]):
    def __contains__(self, name: object) -> bool:
        return super().__contains__(str(name).lower())


class _Package(zipfile.ZipFile):
    """Parts with names in lower case, which are found in any case, as the format asks."""

    def getinfo(self, name: str) -> zipfile.ZipInfo:
        return super().getinfo(name.lower())

    def namelist(self) -> list[str]:
        return _Names(super().namelist())


def tabs(parts: dict[str, bytes]) -> list[Tab]:
    """The sheets of an unpacked workbook."""
    openpyxl, copy = require("openpyxl", "xlsx"), io.BytesIO()
    with zipfile.ZipFile(copy, "w") as target:
        for name, xml in parts.items():
            target.writestr(name, _STRICT.sub(rb"schemas.openxmlformats.org/\1/2006/", xml))
    reader = openpyxl.reader.excel.ExcelReader(copy, True, data_only=True, keep_links=False)
    reader.archive = _Package(copy)
    reader.valid_files = reader.archive.namelist()
    reader.read()
    if len(reader.wb.sheetnames) < len(reader.parser.sheets):
        raise ValueError("a sheet is missing")
    stale = bool(_NEVER_CALCULATED.search(parts[reader.parser.workbook_part_name.lower()]))
    return [
        Tab(sheet.title, sheet.sheet_state != "visible", partial(_grid, sheet, parts, stale))
        for sheet in reader.wb.worksheets
    ]


def _grid(sheet: Any, parts: dict[str, bytes], stale: bool) -> Grid:
    bounds = require("openpyxl.utils", "xlsx").range_boundaries
    root = ElementTree.fromstring(parts[sheet._worksheet_path.lower()])
    formulas: dict[int, dict[int, bool]] = {}  # By row and column, whether it gives text.
    height = width = row = 0  # The size that a sheet declares is often wrong.
    for line in root.iterfind("{*}sheetData/{*}row"):
        above, row, column = row, int(line.get("r", row + 1)), 0
        if row <= above:
            raise ValueError("its rows are out of order")
        for cell in line:
            column = bounds(cell.attrib["r"])[0] if "r" in cell.attrib else column + 1
            contents = {child.tag.rpartition("}")[2] for child in cell}
            if contents & {"v", "is", "f"}:
                height, width = row, max(width, column)
            if "f" in contents and column <= MAX_COLUMNS:
                formulas.setdefault(row, {})[column - 1] = cell.get("t") == "str"

    def rows() -> Iterator[tuple[int, list[str]]]:
        last_row, last_column = min(height, MAX_ROWS) or 1, min(width, MAX_COLUMNS) or 1
        found = sheet.iter_rows(max_row=last_row, max_col=last_column, values_only=True)
        for number, values in enumerate(found, 1):
            if values.count(None) == len(values) and number not in formulas:
                continue
            cells = ["" if value is None else str(value) for value in values]
            for index, is_text in formulas.get(number, {}).items():
                # Programs that write formulas without calculating them leave no value, or a 0.
                if (not cells[index] and not is_text) or (stale and cells[index] == "0"):
                    cells[index] = UNCALCULATED
            yield number, [cell and _ESCAPED_SPACE.sub(" ", cell) for cell in cells]

    corners = (bounds(merge.attrib["ref"]) for merge in root.iterfind("{*}mergeCells/{*}mergeCell"))
    merged = [
        (range(top, bottom + 1), range(left - 1, right)) for left, top, right, bottom in corners
    ]
    return Grid(height, width, rows(), merged)
