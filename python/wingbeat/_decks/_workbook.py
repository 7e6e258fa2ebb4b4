"""What every kind of workbook shares: choosing sheets, merged cells, and the limits on size.

Each format has its own reader. calamine reads all three, but it gives a blank for an error such as
#REF!, has no merged cells for ods, and may allocate gigabytes for a sheet with one far cell.
"""

import warnings
from collections.abc import Iterator
from itertools import chain, islice

from wingbeat._decks import _ods, _xls, _xlsx
from wingbeat._decks._header import SEARCHED_ROWS, is_header
from wingbeat._decks._package import ODS_CONTENT, unpack
from wingbeat._decks._sheet import (
    MAX_COLUMNS,
    MAX_ROWS,
    Grid,
    Row,
    Sheet,
    Tab,
    check_extent,
    tidy,
    too_large,
)
from wingbeat._errors import FormatError, OptionError, WingbeatError
from wingbeat._text.wording import listing, quote, suggestion

SIGNATURES = _ZIP, _XLS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
MAX_BYTES = 32 << 20  # Pictures count here, but they are never unpacked.
_MAX_SHEETS = 100
# A small file can repeat one long text in many cells, so characters are counted too.
_MOST = {"cells": MAX_ROWS * MAX_COLUMNS, "characters": 64_000_000}


def read_workbook(data: bytes, name: str | None) -> list[Sheet]:
    """Every sheet of a workbook, or just the one of this name."""
    try:
        with warnings.catch_warnings(action="ignore"):  # They concern features that hold no value.
            reader = _Reader()
            return [reader.read(tab) for tab in _named(_tabs(data), name)]
    except (WingbeatError, ModuleNotFoundError):
        raise
    except Exception as error:  # The libraries raise all kinds for a damaged file.
        raise FormatError(
            f"it is damaged, has a password, or is not a workbook ({quote(str(error))}); "
            "save it again as xlsx with no password, or as CSV"
        ) from None


def _tabs(data: bytes) -> list[Tab]:
    if data.startswith(_XLS):
        return _xls.tabs(data)
    parts = unpack(data)
    return _ods.tabs(parts[ODS_CONTENT]) if ODS_CONTENT in parts else _xlsx.tabs(parts)


def _named(tabs: list[Tab], name: str | None) -> list[Tab]:
    if len(tabs) > _MAX_SHEETS:
        too_large(f"{_MAX_SHEETS} sheets")
    chosen = [tab for tab in tabs if name is None or tab.name.lower() == name.lower()]
    if name is not None and not chosen:
        titles = [tab.name for tab in tabs]
        raise OptionError(
            f"it has no sheet {quote(name)}{suggestion(name, titles)}; "
            f"use {listing(map(quote, titles))}"
        )
    return chosen


class _Reader:
    """Reads sheets, and counts their cells and characters towards the workbook's limits."""

    def __init__(self) -> None:
        self._left = dict(_MOST)

    def read(self, tab: Tab) -> Sheet:
        """A sheet with a deck's header in full, and of any other only the top."""
        grid = tab.load()
        rows = self._filled(grid)
        top = dict(islice(rows, SEARCHED_ROWS))
        if not _has_header(top, grid):
            return Sheet(tab.name, tab.hidden, rows=[Row(*row) for row in top.items()])
        check_extent(grid.height, grid.width)
        self._spend("cells", grid.height * grid.width)
        table = [[""] * grid.width for _ in range(grid.height)]
        for number, cells in chain(top.items(), rows):
            table[number - 1][: len(cells)] = cells
        for down, across in grid.merged:
            covered = table[down.start - 1 : down.stop - 1]
            width = len(range(grid.width)[across.start : across.stop])
            self._spend("cells", len(covered) * max(1, width))
            for cells in covered if width else []:
                corner = covered[0][across.start]
                self._spend("characters", len(corner) * width)
                cells[across.start : across.stop] = [corner] * width
        sheet = Sheet(tab.name, tab.hidden)
        for number, cells in enumerate(table, 1):
            sheet.add(number, cells)
        return sheet

    def _filled(self, grid: Grid) -> Iterator[tuple[int, list[str]]]:
        for number, cells in grid.rows:
            self._spend("characters", sum(map(len, cells)))
            if any(tidied := [cell and tidy(cell) for cell in cells]):
                yield number, tidied

    def _spend(self, unit: str, amount: int) -> None:
        self._left[unit] -= amount
        if self._left[unit] < 0:
            too_large(f"{_MOST[unit]:,} {unit} in all")


def _has_header(top: dict[int, list[str]], grid: Grid) -> bool:
    """Whether one of these rows is a header, counting the names that are merged into it."""
    tall = {
        (down, text)
        for down, across in grid.merged
        for text in top.get(down.start, [])[across.start : across.start + 1]
        if down[1:] and len(text) < 70
    }
    return any(
        is_header(cells + [text for down, text in tall if number in down])
        for number, cells in top.items()
    )
