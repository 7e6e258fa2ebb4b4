"""OpenDocument spreadsheets, in which one element may stand for a run of equal rows or cells."""

from collections.abc import Iterator
from functools import partial
from xml.etree.ElementTree import Element, fromstring

from wingbeat._decks._sheet import MAX_COLUMNS, MAX_ROWS, UNCALCULATED, Grid, Tab, tidy

_OFFICE, _STYLE, _TABLE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("office", "style", "table", "text")
)


def tabs(content: bytes) -> list[Tab]:
    """The sheets in a workbook's content.xml."""
    root = fromstring(content)
    tables = root.findall("{*}body/{*}spreadsheet/{*}table")
    if not tables:
        raise ValueError("this OpenDocument file has no sheets")
    for element in root.iter():
        if element.tag in (f"{_TEXT}s", f"{_TEXT}tab", f"{_TEXT}line-break"):
            element.text = " "
    styles = root.iterfind(f"{{*}}automatic-styles/*/*[@{_TABLE}display='false']/..")
    hiding = {style.get(f"{_STYLE}name") for style in styles}
    return [
        Tab(
            one.get(f"{_TABLE}name", ""),
            one.get(f"{_TABLE}style-name") in hiding,
            partial(_grid, one),
        )
        for one in tables
    ]


def _grid(table: Element) -> Grid:
    runs, merged = [], []
    height = width = 0
    rows = range(1, 1)
    for row in _rows(table):
        rows, columns, filled = _span(row, "rows-repeated", rows.stop), range(0), []
        for cell in row:
            columns = _span(cell, "columns-repeated", columns.stop)
            if text := tidy(_text(cell)):
                height, width = rows.stop - 1, max(width, columns.stop)
                filled.append((columns, text))
            down = _span(cell, "rows-spanned", rows.start)
            across = _span(cell, "columns-spanned", columns.start)
            if down[1:] or across[1:]:
                merged.append((down, across))
        if filled:
            runs.append((rows, filled))

    def expanded() -> Iterator[tuple[int, list[str]]]:
        for numbers, filled in runs:
            cells = [""] * min(width, MAX_COLUMNS)
            for columns, text in filled:
                cells[columns.start : columns.stop] = [text] * len(
                    cells[columns.start : columns.stop]
                )
            for number in range(numbers.start, min(numbers.stop, MAX_ROWS + 1)):
                yield number, cells

    return Grid(height, width, expanded(), merged)


def _rows(parent: Element) -> Iterator[Element]:
    """The rows of a table, including those in groups."""
    for child in parent:
        if child.tag == f"{_TABLE}table-row":
            yield child
        elif "row" in child.tag:
            yield from _rows(child)


def _span(element: Element, kind: str, start: int) -> range:
    return range(start, start + max(1, int(element.get(f"{_TABLE}number-{kind}", 1))))


def _text(cell: Element) -> str:
    """A number as it is stored, and anything else, errors included, as it is shown."""
    lines = ["".join(line.itertext()) for line in cell.findall(f"{_TEXT}p")]
    is_text = cell.get(f"{_OFFICE}value-type") == "string"
    shown = "\n".join(lines) or cell.get(f"{_OFFICE}string-value", "")
    text = (
        shown if is_text or shown.startswith(("#", "Err:")) else cell.get(f"{_OFFICE}value", shown)
    )
    return (
        UNCALCULATED
        if f"{_TABLE}formula" in cell.attrib and not (text or lines or is_text)
        else text
    )
