"""Opening a deck file, and choosing its table."""

import errno
import os
import stat
from pathlib import Path
from typing import Any

from wingbeat._decks import _text, _workbook
from wingbeat._decks._cards import read_cards
from wingbeat._decks._header import (
    COLUMNS,
    SEARCHED_ROWS,
    Header,
    describe,
    find_header,
    is_header,
    names_deck,
)
from wingbeat._decks._sheet import DELIMITERS, Sheet, too_large
from wingbeat._errors import FormatError, OptionError
from wingbeat._inputs import note_input
from wingbeat._text.wording import listing, quote, suggestion


def read(
    path: str | os.PathLike[str], deck: str | None, sheet: str | None
) -> tuple[list[dict[str, Any]], list[str]]:
    """What `read_deck` gives, and each row's cell in the column `Name`."""
    for name, value in (("deck", deck), ("sheet", sheet)):
        if not isinstance(value, str | None):
            raise TypeError(f"{name} must be text or None, not {type(value).__name__}")
    if deck is not None and deck not in COLUMNS:
        hint = suggestion(deck, COLUMNS)
        raise OptionError(f"unknown deck {quote(deck)}{hint}; use {listing(COLUMNS)}")
    if not os.fspath(path):
        raise OptionError("the deck's path is empty")
    file = Path(path)
    try:
        header = _choose(_sheets(file, sheet), deck)
    except (FormatError, OptionError) as error:
        raise type(error)(f"{file}: {error}") from None
    note_input(file, "deck")
    title = header.sheet.name
    return read_cards(header, str(file) if title is None else f"{file}, sheet {quote(title)}")


def _sheets(file: Path, sheet: str | None) -> list[Sheet]:
    mode = file.stat().st_mode
    if stat.S_ISDIR(mode):
        raise IsADirectoryError(errno.EISDIR, "this is a folder, not a deck file", str(file))
    if not stat.S_ISREG(mode):  # Even opening a pipe may wait for ever.
        raise FormatError("it is a device or a pipe, not a file")
    with file.open("rb") as stream:
        start = stream.read(4)
        is_workbook = start in _workbook.SIGNATURES
        most = _workbook.MAX_BYTES if is_workbook else _text.MAX_BYTES
        data = start + stream.read(most)
    if len(data) > most:
        too_large(f"{most >> 20} MiB of {'xlsx, ods or xls' if is_workbook else 'text'}")
    if is_workbook:
        return _workbook.read_workbook(data, sheet)
    if sheet is not None:
        raise OptionError(f"it is a text file, so it has no sheet {quote(sheet)}")
    return [_text.read_text(data)]


def _choose(sheets: list[Sheet], deck: str | None) -> Header:
    headers = [header for header in map(find_header, sheets) if header]
    if not headers:
        _refuse_unsplit_header(sheets)
        fault = "no row is a header" if any(sheet.rows for sheet in sheets) else "it is empty"
        raise OptionError(f"{fault}; {'; '.join(map(describe, [deck] if deck else COLUMNS))}")
    fitting = [header for header in headers if deck in (None, header.deck)]
    if deck is not None and not fitting:
        for header in headers:
            if any(names_deck(row, deck) for row in header.sheet.rows):
                return header  # It is a sheet's second table, which is refused by its row.
        raise OptionError(f"it holds {headers[0].deck}, not {deck}; {describe(deck)}")
    fitting = [header for header in fitting if not header.sheet.hidden] or fitting
    if len(fitting) == 1:
        return fitting[0]
    names = [header.sheet.name or "" for header in fitting]
    found = f"the sheets {listing(map(quote, names), 'and')} each hold"
    if len({header.deck for header in fitting}) == len(fitting):
        raise OptionError(f"{found} a deck; choose with {listing(f'deck={d!r}' for d in COLUMNS)}")
    raise OptionError(
        f"{found} {deck or 'a deck'}; choose one with sheet={quote(names[0])}, "
        f"or on the command line with {quote(f'FILE#{names[0]}')}"
    )


def _refuse_unsplit_header(sheets: list[Sheet]) -> None:
    for row in (row for sheet in sheets for row in sheet.rows[:SEARCHED_ROWS]):
        if any(is_header(cell.split(one)) for cell in row.cells for one in DELIMITERS):
            raise OptionError(
                f"the header in row {row.number} is all in one cell; remove the quotes round "
                "each line, or split the cells with a spreadsheet's Text to Columns"
            )
