"""The cards of Flockers, and reading them from rows."""

import csv
import math
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from importlib import resources
from itertools import groupby
from typing import TypeAlias, TypeVar

from wingbeat._errors import OptionError
from wingbeat.reference._options import unknown

GOOSE_TYPES = ("white", "blue", "grey", "yellow")
JUVENILES = ("grey", "yellow")
ACTIONS = ("fly", "navigate", "graze", "swap", "lead")
TERRAINS = ("forest", "lake", "mountain", "field")
AREAS = ("x", "fox", "eagle", "wind", "decoy")

Row: TypeAlias = Mapping[object, object]


@dataclass(frozen=True)
class Goose:
    type: str
    action: str | None
    terrain: str | None
    spot: int | None
    bonus_actions: tuple[str, ...]
    bonus_terrains: tuple[str, ...]

    def row(self) -> dict[str, object]:
        return {
            "goose": self.type,
            "action": self.action,
            "terrain": self.terrain,
            "spot": self.spot,
            "bonus": "/".join(self.bonus_actions) or "+".join(self.bonus_terrains) or None,
        }


@dataclass(frozen=True)
class Terrain:
    areas: dict[str, str]  # "x" or an encounter, for each terrain that the card has

    def row(self) -> dict[str, object]:
        return {terrain: self.areas.get(terrain) for terrain in TERRAINS}


COLUMNS = {"geese": ("goose", "action", "terrain", "spot", "bonus"), "terrain": TERRAINS}
Card = TypeVar("Card", Goose, Terrain)


def read_geese(rows: object) -> dict[int, Goose]:
    return read_deck("geese", rows, read_goose, most=128)


def read_terrain(rows: object) -> dict[int, Terrain]:
    return read_deck("terrain", rows, read_terrain_card, most=64)


def to_rows(deck: Mapping[int, Card]) -> list[dict[str, object]]:
    """A deck as rows, with each run of identical cards as one."""
    return [{**card.row(), "copies": len(list(run))} for card, run in groupby(deck.values())]


def read_deck(name: str, rows: object, read: Callable[[Row], Card], most: int) -> dict[int, Card]:
    """The cards by number, from 1. With `rows=None`, those of the default deck."""
    if rows is None:
        file = resources.files("wingbeat") / "decks" / f"{name}.csv"
        rows = list(csv.DictReader(file.read_text(encoding="utf-8").splitlines()))
    if not isinstance(rows, list | tuple):
        raise TypeError(f"{name} must be a list of row dicts, not {rows!r}")
    cards: list[Card] = []
    for index, row in enumerate(rows, start=1):
        if not isinstance(row, Mapping):
            raise TypeError(f"{name} row {index} must be a dict, not {row!r}")
        try:
            row = own_columns(row, [*COLUMNS[name], "copies"])
            card: Card = read(row)
            copies = number(row, "copies", 0, most)
        except OptionError as error:
            raise OptionError(f"{name} row {index}: {error}") from None
        cards += [card] * (1 if copies is None else copies)
    if len(cards) > most:
        raise OptionError(f"{name} may have at most {most} cards, not {len(cards)}")
    return dict(enumerate(cards, start=1))


def own_columns(row: Row, columns: Sequence[str]) -> Row:
    """The cells under these columns, which the row may name in any letter case.

    Other columns are ignored, but not one that was probably meant as a column that the row lacks.
    """
    names = {key: str(key).strip().lower() for key in row}
    if "copies" not in names.values():
        names |= {key: "copies" for key in row if names[key] in ("count", "qty", "quantity")}
    for column in columns:
        keys = [key for key in row if names[key] == column]
        if len(keys) > 1:
            raise OptionError(f"columns {keys[0]!r} and {keys[1]!r} each stand for {column!r}")
        for key in () if keys else row:
            is_like = column == "copies" and names[key] in ("amount", "copy", "how many")
            if is_like or is_slip(names[key], column):
                raise OptionError(f"unknown column {key!r}; did you mean {column!r}?")
    return {names[key]: row[key] for key in row if names[key] in columns}


def is_slip(typed: str, meant: str) -> bool:
    """Whether at most one letter was added, dropped, changed, or swapped with its neighbour."""
    for end, rest in ((0, slice(1, None)), (-1, slice(-1))):
        while typed and meant and typed[end] == meant[end]:
            typed, meant = typed[rest], meant[rest]
    return max(len(typed), len(meant)) <= 1 or (len(typed) == 2 and typed == meant[::-1])


def read_goose(row: Row) -> Goose:
    goose = "grey" if cell(row, "goose") == "gray" else word(row, "goose", GOOSE_TYPES)
    if goose is None:
        raise OptionError(f"goose is blank; expected one of {', '.join(GOOSE_TYPES)}")
    spot, bonus = number(row, "spot", 1, 7), cell(row, "bonus")
    if (spot is None) != (bonus == ""):
        raise OptionError("spot and bonus must be given together, or both be blank")

    actions = tuple(part.strip() for part in bonus.split("/"))
    terrains = tuple(part.strip() for part in bonus.split("+"))
    if bonus == "":
        actions = terrains = ()
    elif all_in(actions, ACTIONS) and len(set(actions)) == len(actions) <= 2:
        terrains = ()
    elif all_in(terrains, TERRAINS) and len(terrains) <= 3:
        actions = ()
    else:
        raise OptionError(
            f"bonus {bonus!r} must be an action, two different actions (fly/navigate), "
            "or one to three terrains (lake+field)"
        )
    action, terrain = word(row, "action", ACTIONS), word(row, "terrain", TERRAINS)
    return Goose(goose, action, terrain, spot, actions, terrains)


def read_terrain_card(row: Row) -> Terrain:
    areas = {terrain: area for terrain in TERRAINS if (area := word(row, terrain, AREAS))}
    if not areas:
        raise OptionError(f"a card needs an area in at least one of {', '.join(TERRAINS)}")
    return Terrain(areas)


def all_in(words: Sequence[str], allowed: Collection[str]) -> bool:
    return all(word in allowed for word in words)


def cell(row: Row, column: str) -> str:
    """A cell as trimmed lower-case text, which is empty for None and for a data frame's NaN."""
    value = row.get(column)
    blank = value is None or (isinstance(value, float) and math.isnan(value))
    return "" if blank else str(value).strip().lower()


def word(row: Row, column: str, allowed: Collection[str]) -> str | None:
    text = cell(row, column)
    if text and text not in allowed:
        raise OptionError(unknown(column, text, allowed))
    return text or None


def number(row: Row, column: str, low: int, high: int) -> int | None:
    """A whole number, which a spreadsheet may have written as 2.0."""
    text = cell(row, column)
    if not text:
        return None
    decimal = re.fullmatch(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)(e[+-]?[0-9]+)?", text)
    if not decimal or float(text) not in range(low, high + 1):
        raise OptionError(f"{column} must be a whole number from {low} to {high}, not {text!r}")
    return int(float(text))
