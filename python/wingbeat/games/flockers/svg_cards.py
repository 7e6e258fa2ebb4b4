"""The faces and backs of the cards of Flockers, each drawn from its top left corner."""

from functools import cache, lru_cache

from wingbeat.games.flockers import icons
from wingbeat.games.flockers.cards import Goose, Terrain
from wingbeat.render._shapes import (
    INK,
    MUTED,
    WHITE,
    Node,
    at,
    circle,
    label,
    line,
    path,
    rect,
    titled,
)

GOOSE = (66, 96)
TERRAIN = (86, 96)

# The sky behind each type of goose, then its body, wing and outline.
_PLUMAGE = {
    "white": ("#e9f1ea", "#ffffff", "#ffffff", "#59626d"),
    "blue": ("#c3dcf7", "#6b9be0", "#3f6fc0", "#223f75"),
    "grey": ("#d3d5d8", "#a0a5ac", "#757b84", "#3e434b"),
    "yellow": ("#fdeca6", "#f9d34a", "#eab424", "#80600c"),
}


@cache
def _blank(size: tuple[int, int]) -> Node:
    return (
        rect(0.5, 2, *size, INK, rx=6, opacity=0.16),
        rect(0, 0, *size, WHITE, rx=6, stroke="#a9a38f", stroke_width=0.8),
    )


@cache
def slot(size: tuple[int, int]) -> Node:
    """Where a card could lie."""
    return rect(0, 0, *size, "none", rx=6, stroke="#cdc3a8", stroke_dasharray="3 4")


@cache
def goose_back() -> Node:
    vee = line(
        "M14 50l5-4l5 4M28 38l5-4l5 4M42 50l5-4l5 4M8 63l5-4l5 4M48 63l5-4l5 4", "#dcebf0", 2
    )
    return (_blank(GOOSE), rect(3, 3, 60, 90, "#3d6b80", rx=4), at(0, -4, vee))


@cache
def terrain_back() -> Node:
    hills = line("M18 56l16-26l11 17l7-9l16 18ZM26 64h34", "#e3efd5", 2)
    return (_blank(TERRAIN), rect(3, 3, 80, 90, "#5b7f52", rx=4), at(0, -4, hills))


@lru_cache(maxsize=256)
def goose(card: Goose) -> Node:
    """Number and terrain at the top, then the type, the main action and the bonus."""
    return titled(
        card.describe(),
        _portrait(card.kind),
        label(6, 15, card.number, 13, bold=True),
        at(52.5, 13, icons.terrain(card.terrain), scale=0.9) if card.terrain else "",
        _action(card.action) if card.action else "",
        _bonus(card.spot, card.bonus) if card.bonus else "",
    )


@cache
def _portrait(kind: str) -> Node:
    sky, *plumage = _PLUMAGE[kind]
    return (
        _blank(GOOSE),
        rect(2.5, 2.5, 61, 54, sky, rx=4),
        at(31, 37.5, icons.goose(*plumage), scale=0.86),
        label(61, 53.5, kind, 9, anchor="end"),
    )


@cache
def _action(name: str) -> Node:
    left = 26 - 2.6 * len(name)  # roughly centres the icon and the word together
    return (
        at(left + 5, 66, icons.ACTIONS[name], scale=0.6),
        label(left + 13.5, 69.7, name, 10.5, bold=True),
    )


@lru_cache(maxsize=256)
def _bonus(spot: int, bonus: str) -> Node:
    names = bonus.replace("/", "+").split("+")
    step = 21 if "/" in bonus else 14.5
    symbols = (
        at(
            40.5 + (n - (len(names) - 1) / 2) * step,
            84.5,
            icons.ACTIONS[name] if name in icons.ACTIONS else icons.terrain(name),
            scale=0.66,
        )
        for n, name in enumerate(names)
    )
    return (
        rect(2.5, 75.5, 61, 18, "#f1e8d0", rx=4),
        circle(11, 84.5, 6.5, INK),
        label(11, 88, spot, 10, WHITE, anchor="middle", bold=True),
        line("M42 79.5l-3 10", MUTED, 1) if "/" in bonus else "",
        *symbols,
    )


@lru_cache(maxsize=128)
def terrain(card: Terrain) -> Node:
    """The number, then a band for each area."""
    height = 80 / len(card.areas)
    bands = (
        at(3, 14.5 + n * height, _area(*area, height - 1.5)) for n, area in enumerate(card.areas)
    )
    number = label(43, 11.5, f"#{card.number}", 10.5, anchor="middle", bold=True)
    return titled(card.describe(), _blank(TERRAIN), number, *bands)


@cache
def _area(name: str, encounter: str, height: float) -> Node:
    strong, pale, outline = icons.TERRAINS[name]
    middle, shape = height / 2, path(outline, strong)
    ground = rect(0, 0, 80, height, pale, rx=3.5)
    if height > 60:
        y = middle - (12 if encounter else 0)
        scenery = [(18.0, y + 14, 1.15), (62.0, y + 14, 1.15), (40.0, y - 8, 1.7)]
        sign = at(13, height - 15, _sign(encounter)) if encounter else ""
    else:
        scale = min(1.2, height / 23)
        spots = (12,) if encounter else (17, 40, 63)
        scenery = [(x, middle, min(scale, 1) if encounter else scale) for x in spots]
        sign = at(24, middle, _sign(encounter)) if encounter else ""
    return (ground, *(at(x, y, shape, scale=scale) for x, y, scale in scenery), sign)


@cache
def _sign(encounter: str) -> Node:
    return (
        rect(0, -8.5, 54, 17, WHITE, rx=8.5),
        at(11, 0, icons.ENCOUNTERS[encounter], scale=0.72),
        label(35, 3.5, encounter, 10, anchor="middle", bold=True),
    )
