"""Decks written out, with a column for the cards' names."""

import csv
import io
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any

from wingbeat._extras import require

Row = dict[str, Any]
NAME = "Name"


def with_names(rows: Sequence[Row], source: tuple[list[Row], list[str]]) -> list[Row]:
    """The rows, with each copy named as a copy of the same card is in the rows of `source`."""

    def face(row: Row) -> tuple[Any, ...]:
        return tuple((row | {"copies": 1}).values())

    known: dict[tuple[Any, ...], list[str]] = defaultdict(list)
    for row, name in zip(*source, strict=True):
        known[face(row)] += [name] * max(row["copies"], 1)
    named = []
    for row in rows:
        names = known[face(row)] or [""]
        # Further copies take the last name.
        own = [names.pop(0) if len(names) > 1 else names[0] for _ in range(row["copies"])]
        named += [row | {"copies": len(list(run)), NAME: name} for name, run in groupby(own)]
    return named


def _table(rows: Sequence[Row]) -> list[list[Any]]:
    columns = list(rows[0] | {NAME: None})
    return [columns, *([row.get(column) for column in columns] for row in rows)]


def deck_csv(rows: Sequence[Row]) -> str:
    """A deck as CSV. A space before a name keeps a spreadsheet from running it as a formula."""
    text, table = io.StringIO(), _table(rows)
    for row in table:
        row[-1] = f" {row[-1]}" if str(row[-1]).startswith(("=", "+", "-", "@")) else row[-1]
    csv.writer(text, lineterminator="\n").writerows(table)
    return text.getvalue() if text.getvalue().isascii() else f"\ufeff{text.getvalue()}"


def decks_xlsx(decks: Mapping[str, Sequence[Row]]) -> bytes:
    """A workbook with a sheet for each deck."""
    book, styles = require("openpyxl", "xlsx").Workbook(), require("openpyxl.styles", "xlsx")
    book.remove(book.active)
    for deck, rows in decks.items():
        sheet = book.create_sheet(deck)
        for row in _table(rows):
            sheet.append(row)
        sheet.freeze_panes = "A2"
        for cell in sheet[1]:
            cell.font = styles.Font(bold=True)
            sheet.column_dimensions[cell.column_letter].width = 28 if cell.value == NAME else 15
    book.save(file := io.BytesIO())
    return file.getvalue()
