"""CSV and TSV, in whatever encoding and dialect."""

import csv
import io
import math
import re
from collections.abc import Iterator
from itertools import chain, islice

from charset_normalizer import from_bytes

from wingbeat._decks._header import SEARCHED_ROWS, is_header
from wingbeat._decks._sheet import DELIMITERS, Sheet
from wingbeat._errors import FormatError

MAX_BYTES = 2 << 20

# A deck's own words are ASCII, so Latin-1 serves for any other code page, and spoils only notes.
_NARROW = ["utf_8", "cp1252", "latin_1"]
_WIDE = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32"]
_SEP_LINE = re.compile(r' *"?sep=([^"\n])"?[,;\t ]*\n', re.IGNORECASE)
_END = "\0"  # A last line, which arrives as a row of its own unless a quote is left open.


def read_text(data: bytes) -> Sheet:
    """The table in a text file."""
    encodings = _WIDE if b"\0" in data else _NARROW
    decoded = from_bytes(data, cp_isolation=encodings, threshold=math.inf).best()
    text = re.sub(r"\r{0,2}\n|\r", "\n", str(decoded).lstrip("\ufeff").rstrip("\x1a\0"))
    if decoded is None or "\0" in text:
        raise FormatError("it is not text or an xlsx workbook; save the deck as CSV, TSV or xlsx")
    delimiters = DELIMITERS
    if declared := _SEP_LINE.match(text):
        # A spreadsheet neither shows this line nor counts it.
        text, delimiters = text[declared.end() :], declared[1] + delimiters
    delimiter = next((one for one in delimiters if _has_header(text, one)), delimiters[0])
    sheet = Sheet(delimiter=delimiter)
    for number, cells in _rows(text, delimiter):
        sheet.add(number, cells)
    return sheet


def _has_header(text: str, delimiter: str) -> bool:
    try:
        return any(is_header(cells) for _, cells in islice(_rows(text, delimiter), SEARCHED_ROWS))
    except FormatError:
        return False


def _rows(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Numbered rows with something in them. A quoted cell may hold line breaks."""
    lines = chain(io.StringIO(text), [_END])
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=delimiter != " ")
    number = 0
    try:
        for number, cells in enumerate(reader, 1):
            if cells == [_END]:
                return
            if cells and cells[-1].endswith(_END):
                raise FormatError(f'row {number} opens a quote (") that is never closed')
            if any(cells):
                yield number, cells
    except csv.Error as error:
        raise FormatError(f"row {number + 1} cannot be read: {error}") from None
