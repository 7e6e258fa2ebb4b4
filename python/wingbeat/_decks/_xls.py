"""Excel's older xls, which xlrd reads."""

import io
from collections.abc import Iterator
from functools import partial
from graphlib import TopologicalSorter
from typing import Any

from wingbeat._decks._sheet import MAX_ROWS, UNCALCULATED, Grid, Tab
from wingbeat._extras import require


def tabs(data: bytes) -> list[Tab]:
    """The sheets of a workbook."""
    xlrd, log = require("xlrd", "xlsx"), io.StringIO()
    # xlrd would follow a circular chain of short sectors for ever, so this raises on one.
    chains = xlrd.compdoc.CompDoc(data, log).SSAT
    TopologicalSorter({sector: [after] for sector, after in enumerate(chains)}).prepare()
    book = xlrd.open_workbook(
        file_contents=data, logfile=log, formatting_info=True, on_demand=True, ragged_rows=True
    )
    return [
        Tab(name, bool(book._sheet_visibility[index]), partial(_grid, xlrd, book, index))
        for index, name in enumerate(book.sheet_names())
    ]


def _grid(xlrd: Any, book: Any, index: int) -> Grid:
    sheet = book.sheet_by_index(index)
    book.unload_sheet(index)
    blanks = bytes([xlrd.XL_CELL_EMPTY, xlrd.XL_CELL_BLANK])
    widths = [len(bytes(sheet.row_types(row)).rstrip(blanks)) for row in range(sheet.nrows)]
    filled = [row for row, width in enumerate(widths, 1) if width]

    def text(kind: int, value: Any) -> str:
        if kind == xlrd.XL_CELL_TEXT:
            return str(value) or UNCALCULATED  # Scripts save formulas with an empty text.
        if kind == xlrd.XL_CELL_ERROR:
            return str(xlrd.error_text_from_code[value])
        return str(bool(value) if kind == xlrd.XL_CELL_BOOLEAN else value).removesuffix(".0")

    def rows() -> Iterator[tuple[int, list[str]]]:
        for row in filled:
            if row <= MAX_ROWS:
                yield row, list(map(text, sheet.row_types(row - 1), sheet.row_values(row - 1)))

    merged = [(range(top + 1, end + 1), range(*across)) for top, end, *across in sheet.merged_cells]
    return Grid(max(filled, default=0), max(widths, default=0), rows(), merged)
