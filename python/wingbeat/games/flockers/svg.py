"""The table of Flockers as a picture."""

import math
from collections.abc import Iterable
from functools import cache, lru_cache

from wingbeat.games.flockers import icons, svg_cards, words
from wingbeat.games.flockers.cards import Decks
from wingbeat.games.flockers.svg_cards import GOOSE, TERRAIN, slot
from wingbeat.render import _frame, _words
from wingbeat.render._frame import HEADING, MARGIN
from wingbeat.render._shapes import (
    GOLD,
    MUTED,
    RUST,
    WHITE,
    Node,
    at,
    label,
    line,
    path,
    rect,
    titled,
)
from wingbeat.render._words import Options
from wingbeat.views import FlockersView, FlockView

_TABLE = 1008  # the width inside the margins
_ACROSS = 10  # path cards to a row
_START = 82  # the room for tokens before the first of them
_STEP = 92  # from one terrain card to the next
_PATH_ROW = 148
_SUPPLY = 132
_PANEL = (498, 270)
_BIRD = (69, 22)  # from one bird of a branch to the next
_GAP = 12


def pictures(views: Iterable[FlockersView], options: Options) -> Iterable[Node]:
    decks = Decks.of(options)
    return (_picture(view, options, decks) for view in views)


def _picture(view: FlockersView, options: Options, decks: Decks) -> Node:
    places = max(options["track"], len(view["path"]))
    supply = HEADING + math.ceil(places / _ACROSS) * _PATH_ROW + 4
    top = supply + _SUPPLY
    players = len(view["flocks"])
    flocks = []
    for seat in range(players):
        column = 0.5 if seat == players - 1 and players % 2 else seat % 2
        x, y = column * (_PANEL[0] + _GAP), seat // 2 * (_PANEL[1] + _GAP)
        flocks.append(at(MARGIN + x, top + y, _flock(view, seat, decks)))
    key = top + math.ceil(players / 2) * (_PANEL[1] + _GAP) + 9
    notes = " ".join(words.activations(view, decks))
    ending = words.last_round(view)
    return _frame.sheet(
        view,
        options,
        _TABLE + 2 * MARGIN,
        key + 22,
        label(MARGIN + 130, 32, ending, 13, RUST, bold=True) if ending else "",
        label(MARGIN + _TABLE - 2, 54, notes, 12, RUST, anchor="end") if notes else "",
        at(MARGIN, HEADING, _path(view, options["track"], places, decks)),
        at(MARGIN, supply, *_supply(view, options["display"], decks)),
        *flocks,
        at(MARGIN, key, _key()),
    )


def _corner(place: int) -> tuple[int, int]:
    """The top left corner of a card of the path."""
    row, column = divmod(place - 1, _ACROSS)
    return _START + column * _STEP, 32 + row * _PATH_ROW


def _path(view: FlockersView, track: int, places: int, decks: Decks) -> Node:
    cards = tuple(
        at(*_corner(place), svg_cards.terrain(decks.terrain[card]))
        for place, card in enumerate(view["path"], 1)
    )
    sharing: dict[int, list[int]] = {}
    for seat, flock in enumerate(view["flocks"]):
        sharing.setdefault(flock["token"], []).append(seat)
    tokens = []
    for place, seats in sharing.items():
        x, y = _corner(place) if place else (-2, 32)
        step, scale = (25, 1.15) if len(seats) < 4 else (15.5, 0.85)
        for n, seat in enumerate(seats):
            dx = TERRAIN[0] / 2 + (n - (len(seats) - 1) / 2) * step
            title = f"Seat {seat}: {words.token_place(view['flocks'][seat])}"
            tokens.append(titled(title, at(x + dx, y - 15, _frame.token(seat), scale=scale)))
    return (_route(track, places), cards, tuple(tokens))


@lru_cache(maxsize=32)
def _route(track: int, places: int) -> Node:
    """What lies under the path: the sky, the line of flight, and a numbered slot for each card."""
    rows = math.ceil(places / _ACROSS)
    parts = [rect(0, 0, _TABLE, rows * _PATH_ROW, "#e3eff1", rx=10)]
    for first in range(1, places + 1, _ACROSS):
        x, y = _corner(min(first + _ACROSS - 1, places))
        parts.append(line(f"M41 {y - 15}H{x + 43}", "#86abb8", 2, stroke_dasharray="0.1 7"))
    parts += [
        at(39, 78, icons.goose(WHITE, WHITE, "#6d93a1"), scale=1.05),
        label(41, 142, "start", 11, MUTED, anchor="middle"),
    ]
    for place in range(1, places + 1):
        last = place == track
        name = f"{place}: the end" if last else place
        caption = label(43, 110, name, 11, RUST if last else MUTED, anchor="middle", bold=last)
        flag = (line("M34 66V30", RUST, 2), path("M34 30l22 8l-22 8Z", RUST)) if last else ""
        parts.append(at(*_corner(place), slot(TERRAIN), flag, caption))
    return tuple(parts)


def _supply(view: FlockersView, display: int, decks: Decks) -> tuple[Node, ...]:
    geese = [svg_cards.goose(decks.geese[card]) for card in view["display"]]
    terrain = [svg_cards.terrain(decks.terrain[card]) for card in view["terrain_display"]]
    right = _START + (_ACROSS - 4) * _STEP
    return (
        _pile(6, "Geese", view["deck"], svg_cards.goose_back(), GOOSE),
        _row(_START, geese, display, GOOSE),
        _discard(_START + display * (GOOSE[0] + 6) + 14, tuple(view["discard"])),
        _pile(right, "Terrain", view["terrain_deck"], svg_cards.terrain_back(), TERRAIN),
        _row(right + _STEP, terrain, 3, TERRAIN),
    )


@cache
def _caption(text: str) -> Node:
    return label(1, -7, text, 11.5, MUTED)


def _pile(x: int, name: str, cards: int, back: Node, size: tuple[int, int]) -> Node:
    ink = WHITE if cards else MUTED
    count = label(size[0] / 2, 83, cards, 15, ink, anchor="middle", bold=True)
    return at(x, 22, _caption(name), back if cards else slot(size), count)


def _row(x: int, cards: list[Node], slots: int, size: tuple[int, int]) -> Node:
    filled = cards + [slot(size)] * (slots - len(cards))
    row = (at(n * (size[0] + 6), 0, card) for n, card in enumerate(filled))
    return at(x, 22, _caption("Face up"), *row)


@lru_cache(maxsize=8)
def _discard(x: int, cards: tuple[int, ...]) -> Node:
    """The pile has no order, so it shows a count, and its cards in a tooltip."""
    pile = rect(0, 0, *GOOSE, "#efe8d4", rx=6, stroke="#cdc3a8") if cards else slot(GOOSE)
    count = label(GOOSE[0] / 2, 54, len(cards), 15, MUTED, anchor="middle", bold=True)
    title = f"Discarded: {' '.join(map(str, cards)) or 'none'}"
    return at(x, 22, _caption("Discarded"), titled(title, pile, count))


def _flock(view: FlockersView, seat: int, decks: Decks) -> Node:
    flock, standing = view["flocks"][seat], _words.standing(view, seat)
    active = {activation["card"] for activation in view["activations"]}
    right = _PANEL[0] - 12
    if view["unplaced"] and seat == view["active"]:
        about = f"to place: {' '.join(map(str, view['unplaced']))}"
    else:
        about = words.tally(flock, decks)
    return (
        _frame.panel(*_PANEL, standing),
        (
            at(26, 26, _frame.token(seat), scale=1.35),
            label(48, 24, f"Seat {seat}", 15, bold=True),
            label(48, 40, words.token_place(flock), 12, MUTED),
        ),
        label(right, 22, about, 11.5, MUTED, anchor="end"),
        at(right, _PANEL[1] - 21, _frame.badge(standing)),
        _vee(flock, active, decks),
        _hand(flock, decks),
    )


def _vee(flock: FlockView, active: set[int], decks: Decks) -> Node:
    """The lead at the top, as if the V flew up the page. Places left of it are negative."""
    birds = {0: flock["lead"]}
    birds |= {-n: bird for n, bird in enumerate(flock["left"], 1)}
    birds |= dict(enumerate(flock["right"], 1))
    drawn = []
    for place in range(-3, 4):
        bird = birds.get(place)
        if bird is None:
            card = _vacancy(place, shuffled=place != 0 and place in birds)
        else:
            card = (_glow() if bird in active else "", svg_cards.goose(decks.geese[bird]))
        x = (_PANEL[0] - GOOSE[0]) / 2 + place * _BIRD[0]
        drawn.append(at(x, 12 + abs(place) * _BIRD[1], card))
    return tuple(drawn)


@cache
def _vacancy(place: int, shuffled: bool) -> Node:
    name = "?" if shuffled else "lead" if place == 0 else "left" if place < 0 else "right"
    return (slot(GOOSE), label(33, 52, name, 11, "#b3a98e", anchor="middle"))


@cache
def _glow() -> Node:
    return titled("Being activated", rect(-4, -4, 74, 104, GOLD, rx=9))


def _hand(flock: FlockView, decks: Decks) -> Node:
    cards = [
        (svg_cards.goose(decks.geese[card]), _eye() if card in flock["public"] else "")
        for card in flock["hand"]
    ]
    cards += [(svg_cards.goose_back(), "")] * (flock["hand_size"] - len(cards))
    row = (at(92 + n * 63.5, 170, card, scale=0.91) for n, card in enumerate(cards))
    return (_tray(), *row)


@cache
def _tray() -> Node:
    return (
        rect(85, 162, 328, 102, "#ece4cf", rx=8),
        label(77, 253, "hand", 11.5, MUTED, anchor="end"),
    )


@cache
def _eye() -> Node:
    return titled("Taken face up", at(33, 0, icons.EYE))


@cache
def _key() -> Node:
    families = (
        icons.ACTIONS,
        {name: icons.terrain(name) for name in icons.TERRAINS},
        icons.ENCOUNTERS,
        {"public": icons.EYE},
    )
    parts, x = [], 18.0
    for family in families:
        for name, icon in family.items():
            parts += [at(x, 0, icon, scale=0.8), label(x + 13, 4, name, 12, MUTED)]
            x += 43 + 4.8 * len(name)
        x += 22
    return tuple(parts)
