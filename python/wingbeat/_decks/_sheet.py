"""A grid of text, which is what every file format is read into, and the limits on its size."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, NoReturn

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
        kept = [cell and tidy(cell) for cell in cells]
        while kept and not kept[-1]:
            kept.pop()
        if kept:
            check_extent(number, len(kept))
            self.rows.append(Row(number, kept))


class Grid(NamedTuple):
    """A workbook's sheet as its format gives it. Rows count from 1, and columns from 0."""

    height: int  # How far its values reach.
    width: int
    rows: Iterator[tuple[int, list[str]]]  # They are numbered, and cut to a table's limits.
    merged: list[tuple[range, range]]  # The rows and the columns of each merged cell.


class Tab(NamedTuple):
    """A workbook's sheet that has not been read yet."""

    name: str
    hidden: bool
    load: Callable[[], Grid]


def tidy(cell: str) -> str:
    """A cell without invisible characters, or spaces round it. R writes NA for an empty one."""
    text = cell.translate(_INVISIBLE).strip()
    return "" if text == "NA" else text


def too_large(limit: str) -> NoReturn:
    """Refuse a file that is past this limit."""
    raise FormatError(f"it is far too large for a deck; the limit is {limit}")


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
