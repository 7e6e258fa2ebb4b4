"""Options as OpenSpiel's parameters, and back.

A parameter is a flag, a 32-bit integer or a text. To survive a game string, a text must not read as
a number, and must hold none of `,()=/|`.
"""

from collections.abc import Mapping
from functools import cache
from typing import Any, TypeAlias

from wingbeat import Game, OptionError, load_game

Parameters: TypeAlias = dict[str, bool | int | str]

_RING = "ring:"
_DEFAULT = "default"
_COLUMNS = {
    "geese": ("goose", "action", "terrain", "spot", "bonus", "copies"),
    "terrain": ("forest", "lake", "mountain", "field", "copies"),
}


def to_parameters(game: Game) -> Parameters:
    """All of a game's options."""
    parameters = game.options
    for option, value in parameters.items():
        if option in _COLUMNS:
            usual = value == _defaults(game.name)[option]
            parameters[option] = _DEFAULT if usual else _deck_text(option, value)
        elif option == "setup" and value.isdigit():
            parameters[option] = _RING + value
    return parameters


def from_parameters(name: str, parameters: Mapping[str, Any]) -> Game:
    """The game that some or all of its parameters describe."""
    options = dict(parameters)
    for option, value in parameters.items():
        if option in _COLUMNS:
            options[option] = None if value == _DEFAULT else _deck_rows(option, value)
        elif option == "setup":
            options[option] = value.removeprefix(_RING)
    return load_game(name, **options)


@cache
def _defaults(name: str) -> dict[str, Any]:
    return load_game(name).options


def _deck_text(deck: str, rows: list[dict[str, Any]]) -> str:
    lines = (":".join(str(row[column] or "") for column in _COLUMNS[deck]) for row in rows)
    return ";".join(lines).replace("/", "-")


def _deck_rows(deck: str, text: str) -> list[dict[str, str]]:
    columns, rows = _COLUMNS[deck], []
    for number, line in enumerate(text.split(";"), 1):
        cells = line.split(":")
        if len(cells) != len(columns):
            raise OptionError(
                f"{deck} row {number} is {line!r}: give {_DEFAULT!r}, or rows of the form "
                f"{':'.join(columns)} with ';' between them"
            )
        row = dict(zip(columns, cells, strict=True))
        if "bonus" in row:
            row["bonus"] = row["bonus"].replace("-", "/")
        rows.append(row)
    return rows
