"""Finding a table's header, which tells the deck that it holds and where each column is."""

from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches

from wingbeat._decks._sheet import Row, Sheet, column_letters
from wingbeat._errors import OptionError
from wingbeat._native import FOR_COPIES, LIKE_COPIES, Flockers
from wingbeat._text.options import is_deck
from wingbeat._text.wording import listing, quote

# Each deck's columns, as the core names them.
COLUMNS = {deck: list(rows[0]) for deck, rows in Flockers().options.items() if is_deck(rows)}
COPIES = "copies"  # The one column that may be left out.
SEARCHED_ROWS = 100

_ENOUGH = 3  # Names that make a row a header. A goose's own cells may match two of terrain's.


def _matches(cells: Iterable[str]) -> dict[str, int]:
    names = {cell.strip().lower() for cell in cells}
    return {deck: len(names.intersection(columns)) for deck, columns in COLUMNS.items()}


def is_header(cells: Iterable[str]) -> bool:
    """Whether a row is meant as a header, even if it has mistakes."""
    return max(_matches(cells).values()) >= _ENOUGH


def names_deck(row: Row, deck: str) -> bool:
    """Whether a row has all the names that a deck's header must have."""
    return set(COLUMNS[deck]) <= {COPIES, *(cell.lower() for cell in row.cells)}


@dataclass(frozen=True)
class Header:
    """A sheet's header row."""

    sheet: Sheet
    row: Row
    deck: str

    def columns(self) -> dict[str, int]:
        """Where the deck's columns are. None may be doubled, misspelt or missing."""
        names, known = [cell.lower() for cell in self.row.cells], COLUMNS[self.deck]
        if COPIES not in names:
            names = [COPIES if name in FOR_COPIES else name for name in names]
        others = [name for name in names if name and name not in known]
        found = {}
        for column in known:
            places = [index for index, name in enumerate(names) if name == column]
            if len(places) > 1:
                letters = listing(map(column_letters, places), "and")
                same = all(self.row.cells[index].lower() == column for index in places)
                fault = "are each named" if same else "each stand for"
                raise OptionError(f"columns {letters} {fault} {column!r}; keep one")
            if places:
                found[column] = places[0]
            elif meant := _meant_as(column, others):
                raise OptionError(
                    f"unknown column {quote(self.row.cells[names.index(meant)])} "
                    f"(did you mean {column!r}?); if not, add a column {column!r}"
                )
            elif column != COPIES:
                raise OptionError(
                    f"the column {column!r} is missing; add it, even if it stays empty "
                    f"({describe(self.deck)})"
                )
        return found


def _meant_as(column: str, names: list[str]) -> str | None:
    """A match refuses the file, so this is stricter than a hint: "notes" is not "copies"."""
    likely = [
        name for name in names if column in name or (column == COPIES and name in LIKE_COPIES)
    ]
    close = get_close_matches(column, [name for name in names if len(name) < 70], 1, 0.65)
    return next(iter(close + likely), None)


def find_header(sheet: Sheet) -> Header | None:
    """The first header near the top of a sheet."""
    for row in sheet.rows[:SEARCHED_ROWS]:
        if is_header(row.cells):
            matches = _matches(row.cells)
            return Header(sheet, row, max(matches, key=matches.__getitem__))
    return None


def describe(deck: str) -> str:
    """A deck's columns, in words."""
    return f"the columns of {deck} are {listing(COLUMNS[deck], 'and')}"
