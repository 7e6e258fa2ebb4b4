"""A grid of text, which is what every file format is read into, and the limits on its size."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from wingbeat._errors import FormatError

MAX_ROWS = 10_000
MAX_COLUMNS = 256
DELIMITERS = ",;\t|"

UNCALCULATED = "\0"  # Stands for a formula with no saved value. No file's text can hold it.

_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200c\u200d\u200e\u200f\u2060\u00ad"))


class Row(NamedTuple):
    """A row that is not empty, without the blank cells at its end."""

    number: int  # As a spreadsheet shows it.
    cells: list[str]


@dataclass
class Sheet:
    """A text file, or one sheet of a workbook."""

    name: str | None = None  # In a workbook.
    hidden: bool = False
    delimiter: str | None = None  # In a text file.
    rows: list[Row] = field(default_factory=list)

    def add(self, number: int, cells: Iterable[str]) -> None:
        """Keep a row, unless it is empty."""
        tidy = [cell and cell.translate(_INVISIBLE).strip() for cell in cells]
        while tidy and not tidy[-1]:
            tidy.pop()
        if tidy:
            check_extent(number, len(tidy))
            self.rows.append(Row(number, tidy))


def check_extent(rows: int, columns: int) -> None:
    """Refuse a table with values so far down or across."""
    if rows > MAX_ROWS:
        raise FormatError(f"it has a value in row {rows}; the limit is {MAX_ROWS:,} rows")
    if columns > MAX_COLUMNS:
        raise FormatError(f"it has {columns:,} columns; the limit is {MAX_COLUMNS}")


def column_letters(index: int) -> str:
    """A spreadsheet's name for a column: A for 0, AA for 26."""
    before, last = divmod(index, 26)
    return (column_letters(before - 1) if before else "") + chr(ord("A") + last)
