"""From the rows under a header to cards. The core alone knows what a cell may hold."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import dropwhile, product
from typing import Any
from unicodedata import normalize

from wingbeat._decks._header import COLUMNS, COPIES, Header, is_header, names_deck
from wingbeat._decks._sheet import DELIMITERS, MAX_COLUMNS, UNCALCULATED, Row, column_letters
from wingbeat._errors import OptionError
from wingbeat._native import check_deck_row
from wingbeat._text.wording import quote

_DECIMAL_COMMA = re.compile(r"\A(\d+),(\d\d?)\Z")  # With three digits it may mark thousands.
_COUNT = re.compile(r"[x×~]? ?(\d\d?)(?:[.,]0+)? ?[x×?*]?", re.IGNORECASE)
_MOST_COUNTS = 16  # More different counts than this would add up to more than any deck holds.
_NUMBER = re.compile(r"[\d.,]+")
_NAME = re.compile("(card )?name", re.IGNORECASE)
_NOTES = re.compile("note|comment|remark", re.IGNORECASE)
_TOTAL = re.compile(r"(grand )?(totals?|sum)( cards)?:?", re.IGNORECASE)


def read_cards(header: Header, place: str) -> tuple[list[dict[str, Any]], list[str]]:
    """A table's cards, normalised, and their names. Messages begin with `place` and the row."""

    @contextmanager
    def at(row: Row) -> Iterator[None]:
        try:
            yield
        except OptionError as error:
            raise OptionError(f"{place}, row {row.number}: {error}") from None

    for row in header.sheet.rows:
        if any(names_deck(row, deck) for deck in COLUMNS if deck != header.deck):
            with at(row):
                raise _second_table(header)
    with at(header.row):
        table = _Table(header)
        table.refuse_other_counts()
    for row in header.sheet.rows:
        with at(row):
            table.read(row)
    if not table.total:
        raise OptionError(
            f"{place}: there are no cards under the header in row {header.row.number}"
        )
    return table.cards, table.names


class _Table:
    """Gathers cards, and refuses whatever might be misread."""

    def __init__(self, header: Header) -> None:
        self.header = header
        self.columns = header.columns()
        self.cards: list[dict[str, Any]] = []
        self.names: list[str] = []
        self.total = 0
        self._name_columns = [i for i, cell in enumerate(header.row.cells) if _NAME.fullmatch(cell)]
        below = (row for row in header.sheet.rows if row.number > header.row.number)
        self.card_rows = [row for row in below if self._is_card(row.cells)]

    def read(self, row: Row) -> None:
        self._refuse_swallowed_rows(row)
        top = self.header.row
        if row.number < top.number and self._is_card(row.cells):
            raise OptionError(f"this card is above the header in row {top.number}; move it below")
        if row.number <= top.number:
            return
        cells = self._by_column(row.cells)
        names = self._by_column(top.cells)
        if all(cells.get(column, "").lower() == names[column].lower() for column in names):
            return  # The header again, as where two tables were pasted together.
        if _is_total(row.cells, cells.values()):
            return
        if is_header(cells.values()) and not self._is_card(row.cells):
            raise _second_table(self.header)
        self._refuse_stray_cells(row)
        for column, cell in cells.items():
            if cell == UNCALCULATED:
                raise OptionError(
                    f"column {column!r} has a formula with no saved value; "
                    "open the file in a spreadsheet, recalculate it and save it as xlsx"
                )
        if not any(cells.values()):
            self._refuse_card_as_note(row)
            return
        card = check_deck_row(self.header.deck, cells)
        if COPIES in self.columns and not cells.get(COPIES):
            self._refuse_shifted_copies(row)
            self._refuse_heading(row)
        self._add(card)
        name = _cell(row, self._name_columns[0]) if self._name_columns else ""
        self.names.append("" if name == UNCALCULATED else name)

    def refuse_other_counts(self) -> None:
        """Without `copies`, a column of counts under another name would be ignored."""
        if COPIES in self.columns:
            return
        for index, name in enumerate(self.header.row.cells):
            if index not in self.columns.values() and _are_counts(self.card_rows, index):
                raise OptionError(
                    f"column {quote(name) if name else column_letters(index)} seems to count "
                    f"cards; name it {COPIES!r}, or if it does not, add an empty column {COPIES!r}"
                )

    def _by_column(self, cells: list[str]) -> dict[str, str]:
        return {
            column: _DECIMAL_COMMA.sub(r"\1.\2", normalize("NFKC", cells[index]))
            for column, index in self.columns.items()
            if index < len(cells)
        }

    def _is_card(self, cells: list[str]) -> bool:
        return _accepts(self.header.deck, self._by_column(cells))

    def _add(self, card: dict[str, Any]) -> None:
        def too_many(copies: int) -> bool:  # One row may have as many copies as a deck has cards.
            return not _accepts(self.header.deck, {**card, COPIES: copies})

        self.cards.append(card)
        self.total += card[COPIES]
        if too_many(self.total):
            most = bisect_left(range(self.total), True, key=too_many) - 1
            raise OptionError(f"that makes {self.total} cards, and the most is {most}")

    def _refuse_stray_cells(self, row: Row) -> None:
        """Columns before the first name are let be: that is where programs number the rows."""
        names = self.header.row.cells
        first = next(index for index, name in enumerate(names) if name)
        for index, cell in enumerate(row.cells[first:], first):
            if cell and (index >= len(names) or not names[index]):
                raise OptionError(
                    f"{'a formula' if cell == UNCALCULATED else quote(cell)} is in column "
                    f"{column_letters(index)}, which has no name; check that the row's cells "
                    "have not shifted, or name that column in the header"
                )

    def _is_like_heading(self, row: Row) -> bool:
        """Whether it has just a word in the deck's first column, as "White" or "Fox"."""
        filled = {column: cell for column, cell in self._by_column(row.cells).items() if cell}
        first = COLUMNS[self.header.deck][0]
        return list(filled) == [first] and len(filled[first]) > 1

    @cached_property
    def _counted(self) -> list[Row]:
        """The cards that fill `copies`."""
        return [row for row in self.card_rows if _cell(row, self.columns[COPIES])]

    @cached_property
    def _mostly_counted(self) -> bool:
        others = sum(not self._is_like_heading(row) for row in self.card_rows)
        return 2 * len(self._counted) >= max(others, 1)

    def _refuse_heading(self, row: Row) -> None:
        if self._is_like_heading(row) and self._mostly_counted:
            raise OptionError(
                f"this may be a heading, since other rows fill {COPIES!r}; if it is a card, "
                f"put 1 in {COPIES!r}, and if not, put 0 there or delete the row"
            )

    @cached_property
    def _notes(self) -> dict[int, str]:
        """The other columns, from the deck's first on, that are not meant for numbers."""

        def numbers(rows: list[Row], index: int) -> int:
            return sum(bool(_NUMBER.fullmatch(_cell(row, index))) for row in rows)

        def is_numeric(index: int) -> bool:
            most = 2 * numbers(self.card_rows, index) > len(self.card_rows)
            return most or numbers(self._counted, index) > 0

        own = self.columns.values()
        return {
            index: name
            for index, name in enumerate(self.header.row.cells)
            if index > min(own) and index not in own
            if _NOTES.search(name) or not is_numeric(index)
        }

    def _refuse_shifted_copies(self, row: Row) -> None:
        """A number among notes, in a row with no `copies`, has probably slipped from there."""
        for index, name in self._notes.items():
            if _COUNT.fullmatch(cell := _cell(row, index)):
                raise OptionError(
                    f"{quote(cell)} is in column {quote(name)} and {COPIES!r} is empty; check "
                    f"that the row's cells have not shifted, and fill in {COPIES!r}"
                )

    def _refuse_card_as_note(self, row: Row) -> None:
        """A row with nothing in the deck's columns is a note, unless it spells out a card."""
        margin = [""] * min(self.columns.values())
        filled = list(dropwhile(lambda cell: not cell, row.cells))
        moved = self._by_column(margin + filled)
        if sum(map(bool, moved.values())) > 1 and _accepts(self.header.deck, moved):
            raise OptionError("this card is outside the deck's columns; move its cells there")
        for (index, cell), delimiter in product(enumerate(row.cells), DELIMITERS):
            pieces = [piece.strip(' "') for piece in cell.split(delimiter, MAX_COLUMNS)]
            prose = " " in cell and all(piece.isalpha() for piece in pieces)
            if len(pieces) > 3 and not prose and any(map(self._is_card, (pieces, margin + pieces))):
                raise OptionError(
                    f"{quote(cell)} is a whole card in column {column_letters(index)}; "
                    "split it into the deck's columns"
                )

    def _refuse_swallowed_rows(self, row: Row) -> None:
        """Two stray quotes make all the rows between them into one cell."""
        delimiter = self.header.sheet.delimiter
        for index, cell in enumerate(row.cells):
            if delimiter is None or "\n" not in cell:
                continue
            for line in (delimiter * index + cell).split("\n"):
                if line.count(delimiter) >= 3 and self._is_card(line.split(delimiter)):
                    raise OptionError(
                        f'a stray quote (") in column {column_letters(index)} runs on over '
                        "other cards; remove it"
                    )


def _cell(row: Row, index: int) -> str:
    return row.cells[index] if index < len(row.cells) else ""


def _are_counts(rows: list[Row], index: int) -> bool:
    """Whether a column holds mostly small numbers, which do not just number the rows."""
    cells = [cell for row in rows if (cell := _cell(row, index))]
    numbers = [int(match[1]) for match in map(_COUNT.fullmatch, cells) if match]
    if 2 * len(numbers) < len(cells) or numbers.count(1) == len(cells):
        return False
    runs = [list(range(first, first + len(rows))) for first in (0, 1)]
    if len(rows) > 1:
        runs.append([row.number for row in rows])
    return numbers not in runs and not len(set(numbers)) == len(numbers) > _MOST_COUNTS


def _second_table(header: Header) -> OptionError:
    unit = "file" if header.sheet.name is None else "sheet"
    return OptionError(f"a second table begins in this row; keep one table in a {unit}")


def _is_total(cells: list[str], known: Iterable[str]) -> bool:
    """Whether a row says "Total", and has only numbers besides in the deck's own columns."""
    return any(map(_TOTAL.fullmatch, cells)) and all(
        cell == UNCALCULATED or _TOTAL.fullmatch(cell) or re.fullmatch(r"[\d.,]*", cell)
        for cell in known
    )


def _accepts(deck: str, row: dict[str, Any]) -> bool:
    try:
        check_deck_row(deck, row)
    except OptionError:
        return False
    return True
