"""Reading decks as people save them."""

from __future__ import annotations

TYPE_CHECKING = False  # Importing typing would double the time that `import wingbeat` takes.
if TYPE_CHECKING:
    from os import PathLike
    from typing import Any


def read_deck(
    path: str | PathLike[str], deck: str | None = None, *, sheet: str | None = None
) -> list[dict[str, Any]]:
    """Read a deck of Flockers from CSV, TSV or a workbook, as rows for `geese=` or `terrain=`.

    Args:
        path: The file. Its content tells its format, whatever its name.
        deck: "geese" or "terrain", to refuse the other, or to choose in a workbook that has both.
            By default the header tells.
        sheet: The sheet's name, for a workbook with several versions of a deck.

    Raises:
        OptionError: The header or a row is wrong. The message says where.
        FormatError: The file is not a table that can be read, or is far too large for a deck.
    """
    from wingbeat._decks._file import read

    return read(path, deck, sheet)[0]
