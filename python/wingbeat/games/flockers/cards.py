"""The cards of Flockers, looked up by number."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

TERRAINS = ("forest", "lake", "mountain", "field")


class Goose(NamedTuple):
    """A goose card. Blank features are empty strings."""

    number: int
    kind: str
    action: str
    terrain: str
    spot: int
    bonus: str

    def bonus_text(self) -> str:
        return f"{self.spot}: {self.bonus}" if self.bonus else ""


class Terrain(NamedTuple):
    """A terrain card. Each area is a terrain and its encounter, which is empty if it is plain."""

    number: int
    areas: tuple[tuple[str, str], ...]

    def areas_text(self) -> str:
        return ", ".join(f"{area} ({met})" if met else area for area, met in self.areas)


class Decks(NamedTuple):
    """Both decks by card number."""

    geese: dict[int, Goose]
    terrain: dict[int, Terrain]

    @classmethod
    def of(cls, options: Mapping[str, Any]) -> "Decks":
        return cls(
            {n: _goose(n, row) for n, row in _numbered(options.get("geese", ()))},
            {n: _terrain(n, row) for n, row in _numbered(options.get("terrain", ()))},
        )


def _numbered(rows: Sequence[Mapping[str, Any]]) -> Iterator[tuple[int, Mapping[str, Any]]]:
    copies = (1 if row.get("copies") is None else row["copies"] for row in rows)
    return enumerate((row for row, n in zip(rows, copies, strict=True) for _ in range(n)), 1)


def _goose(number: int, row: Mapping[str, Any]) -> Goose:
    action, terrain, bonus = (row.get(column) or "" for column in ("action", "terrain", "bonus"))
    return Goose(number, row["goose"], action, terrain, row.get("spot") or 0, bonus)


def _terrain(number: int, row: Mapping[str, Any]) -> Terrain:
    areas = ((area, "" if row[area] == "x" else row[area]) for area in TERRAINS if row.get(area))
    return Terrain(number, tuple(areas))
