"""CSV and TSV, in whatever encoding and dialect."""

import codecs
import csv
import io
import re
from collections.abc import Iterator
from itertools import chain, islice

from wingbeat._decks._header import SEARCHED_ROWS, is_header
from wingbeat._decks._sheet import DELIMITERS, Sheet
from wingbeat._errors import FormatError

MAX_BYTES = 2 << 20

# UTF-32 comes first, since one of its marks begins with one of UTF-16's.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "utf-8",
}
_SEP_LINE = re.compile(r' *"?sep=([^"\n])"?[,;\t ]*\n', re.IGNORECASE)
_END = "\0"  # A last line, which arrives as a row of its own unless a quote is left open.


def read_text(data: bytes) -> Sheet:
    """The table in a text file."""
    text = re.sub(r"\r{0,2}\n|\r", "\n", _decode(data).lstrip("\ufeff").rstrip("\x1a\0"))
    if "\0" in text:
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


def _decode(data: bytes) -> str:
    """Every name in a deck is ASCII, so a wrong guess or a bad byte can spoil only notes.

    A general detector lacks that knowledge, and mistakes short tables for other encodings.
    """
    for mark, encoding in _MARKS.items():
        if data.startswith(mark):
            return data.decode(encoding, "replace")
    start = data[:200]
    for encoding, high_bytes in (("utf-16-le", start[1::2]), ("utf-16-be", start[::2])):
        if 2 * high_bytes.count(0) > len(high_bytes):
            return data.decode(encoding, "replace")
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")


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
