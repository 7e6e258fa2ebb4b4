"""What every kind of workbook shares: choosing sheets, merged cells, and the limits on size.

Each format has its own reader. calamine reads all three, but it gives a blank for an error such as
#REF!, has no merged cells for ods, and may allocate gigabytes for a sheet with one far cell.
"""

import io
import warnings
import zipfile
from collections.abc import Iterator
from itertools import chain, islice

from wingbeat._decks import _ods, _xls, _xlsx
from wingbeat._decks._header import SEARCHED_ROWS, is_header
from wingbeat._decks._sheet import (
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
_MAX_UNPACKED = 16 << 20
_MAX_CHARACTERS = 64_000_000  # A small file can repeat one long text in many cells.
_OTHER_FORMATS = {
    "xl/workbook.bin": "a binary (.xlsb) workbook",
    "index/document.iwa": "a Numbers file",
}
# Formatting holds no value, and is where openpyxl most often trips over other programs' files.
_FORMATTING = "xl/styles.xml"


def read_workbook(data: bytes, name: str | None) -> list[Sheet]:
    """Every sheet of a workbook, or just the one of this name."""
    try:
        with warnings.catch_warnings(action="ignore"):  # They concern features that hold no value.
            return [_read(tab) for tab in _named(_tabs(data), name)]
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
    with zipfile.ZipFile(io.BytesIO(data)) as package:
        infos = {info.filename.replace("\\", "/").lower(): info for info in package.infolist()}
        for name in infos.keys() & _OTHER_FORMATS:
            raise FormatError(f"it is {_OTHER_FORMATS[name]}; save it as xlsx or CSV")
        names = [name for name in infos if name.endswith((".xml", ".rels")) and name != _FORMATTING]
        if sum(infos[name].file_size for name in names) > _MAX_UNPACKED:
            too_large(f"{_MAX_UNPACKED >> 20} MiB when unpacked")
        parts = {name: package.read(infos[name]) for name in names}
    return _ods.tabs(parts["content.xml"]) if "content.xml" in parts else _xlsx.tabs(parts)


def _named(tabs: list[Tab], name: str | None) -> list[Tab]:
    chosen = [tab for tab in tabs if name is None or tab.name.lower() == name.lower()]
    if name is not None and not chosen:
        titles = [tab.name for tab in tabs]
        raise OptionError(
            f"it has no sheet {quote(name)}{suggestion(name, titles)}; "
            f"use {listing(map(quote, titles))}"
        )
    return chosen


def _read(tab: Tab) -> Sheet:
    """A sheet with a deck's header in full, and of any other only the top."""
    grid = tab.load()
    rows = _filled(grid)
    top = dict(islice(rows, SEARCHED_ROWS))
    if not _has_header(top, grid):
        return Sheet(tab.name, tab.hidden, rows=[Row(*row) for row in top.items()])
    check_extent(grid.height, grid.width)
    table = [[""] * grid.width for _ in range(grid.height)]
    for number, cells in chain(top.items(), rows):
        table[number - 1][: len(cells)] = cells
    for down, across in grid.merged:
        covered = table[down.start - 1 : down.stop - 1]
        width = len(range(grid.width)[across.start : across.stop])
        for cells in covered if width else []:
            cells[across.start : across.stop] = [covered[0][across.start]] * width
    sheet = Sheet(tab.name, tab.hidden)
    for number, cells in enumerate(table, 1):
        sheet.add(number, cells)
    return sheet


def _filled(grid: Grid) -> Iterator[tuple[int, list[str]]]:
    characters = 0
    for number, cells in grid.rows:
        if (characters := characters + sum(map(len, cells))) > _MAX_CHARACTERS:
            too_large(f"{_MAX_CHARACTERS:,} characters in a sheet")
        if any(tidied := [cell and tidy(cell) for cell in cells]):
            yield number, tidied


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
