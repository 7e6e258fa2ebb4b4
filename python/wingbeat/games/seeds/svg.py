"""The sky as a picture."""

import math
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import NamedTuple

from wingbeat.games.seeds import words
from wingbeat.games.seeds.words import GROUNDS
from wingbeat.render import _frame, _words
from wingbeat.render._frame import HEADING, MARGIN, SEAT_COLOURS
from wingbeat.render._shapes import (
    GOLD,
    INK,
    MUTED,
    RUST,
    WHITE,
    Node,
    at,
    circle,
    label,
    line,
    number,
    path,
    rect,
    titled,
)
from wingbeat.render._words import Options
from wingbeat.views import SeedsView

_TREE = 92  # the room left of the first column
_ROAD = 52  # and right of the last
_CROWN = 22  # above the first row
_ROW = 52
_CHIP = 46  # the height of a seat's panel
# Each ground's colour, the colour of its texture, and that texture about the origin.
_SOILS = {
    "d": ("#e3c58e", "#bf9a5a", "M-7-14h7M2-5h5M-8 4h5M-1 13h7"),
    "r": ("#bdb9b1", "#8a867f", "M-7-12l2-2l2 2ZM4-6l2-2l2 3ZM-6 4l2-3l2 3ZM3 13l1-3l3 2Z"),
    "a": ("#5d636d", "#8b919b", "M-6-10h0M5-4h0M-3 5h0M6 12h0"),
    "g": ("#7a5536", "#9b7450", "M-6-6h4M2 2h5M-5 11h4"),
}
_AUTUMN = ("#f9c96b", "#f09a3a", "#df6f31", "#c54a2c")
# Where one to four seeds sit within a square, and their scale.
_HUDDLES = (
    (((0, 0),), 1.15),
    (((0, -12), (0, 12)), 1.0),
    (((-5, -16), (5, 0), (-5, 16)), 0.88),
    (((-6, -18), (6, -6), (-6, 6), (6, 18)), 0.82),
)
# Degrees clockwise from flying level: the steeper a seed's last move, the more it points down.
_TURNS = {None: 15, "catch": 0, "normal": 45, "avoid": 90}


class _Sky(NamedTuple):
    ground: str
    rows: int

    @property
    def pitch(self) -> int:
        """The width of a column."""
        return max(24 if len(self.ground) > 40 else 28, math.ceil(448 / len(self.ground)))

    @property
    def width(self) -> int:
        return _TREE + len(self.ground) * self.pitch + _ROAD

    @property
    def horizon(self) -> int:
        return _CROWN + (self.rows - 1) * _ROW

    def centre(self, row: int | None, column: int | None) -> tuple[float, float]:
        """The middle of a square, or of the highway."""
        if row is None or column is None:
            return self.width - _ROAD / 2, self.horizon + _ROW / 2
        return _TREE + (column + 0.5) * self.pitch, _CROWN + (row + 0.5) * _ROW


def pictures(views: Iterable[SeedsView], options: Options) -> Iterable[Node]:
    return (_picture(view, options) for view in views)


def _picture(view: SeedsView, options: Options) -> Node:
    sky = _Sky(options["ground"], options["height"])
    players = len(view["seeds"])
    top = HEADING + sky.horizon + _ROW + 50
    across = players if sky.width >= 290 * players else 2
    width = (sky.width + 8) / across
    chips = tuple(
        at(
            MARGIN + seat % across * width,
            top + seat // across * (_CHIP + 8),
            _chip(view, seat, sky, width - 8),
        )
        for seat in range(players)
    )
    height = top + math.ceil(players / across) * (_CHIP + 8) - 8 + MARGIN
    board = at(MARGIN, HEADING, _scenery(sky), _seeds(view, sky))
    return _frame.sheet(view, options, sky.width + 2 * MARGIN, height, board, chips)


def _chip(view: SeedsView, seat: int, sky: _Sky, width: float) -> Node:
    seed, standing = view["seeds"][seat], _words.standing(view, seat)
    return (
        _frame.panel(width, _CHIP, standing),
        at(24, 23, _frame.token(seat), scale=1.3),
        label(46, 19, words.seed_place(seed, sky.ground).capitalize(), 13, bold=True),
        label(46, 36, words.seed_notes(seed, view["scores"][seat]), 12, MUTED),
        at(width - 7, 32, _frame.badge(standing)),
    )


def _seeds(view: SeedsView, sky: _Sky) -> Node:
    under, nuts = [], []  # no wing may cover a number
    for square, seats in words.squares(view).items():
        x, y = sky.centre(*square)
        status = view["seeds"][seats[0]]["status"]
        if status == "seedling":
            under.append(at(x, sky.horizon, _sprout(seats[0] in view["winners"])))
        elif status in ("choked", "lost"):
            under.append(at(x, sky.horizon - 16, _cross()))
        offsets, scale = _HUDDLES[len(seats) - 1]
        for seat, (dx, dy) in zip(seats, offsets, strict=True):
            seed = view["seeds"][seat]
            if status == "air":
                turn = _TURNS[seed["orientation"]]
                under.append(at(x + dx, y + dy, _wing(seat), scale=scale, turn=turn))
            title = f"Seat {seat}: {words.seed_place(seed, sky.ground)}"
            nuts.append(titled(title, at(x + dx, y + dy, _frame.token(seat), scale=scale)))
    return (*under, *nuts)


@cache
def _wing(seat: int) -> Node:
    """A maple seed's wing, trailing to the left."""
    outline = "M-3-7C-14-10-30-11-38-7C-44-3-40 8-29 9C-20 10-13 3-4 6Z"
    veins = "M-8-4Q-24-7-36-3M-8-3Q-22-3-32 5M-8-1Q-17 0-23 6"
    colour = SEAT_COLOURS[seat]
    return (
        path(outline, "#fff8e6"),
        path(outline, colour, fill_opacity=0.35, stroke=colour, stroke_width=1.4),
        line(veins, colour, 0.9),
    )


@cache
def _sprout(winner: bool) -> Node:
    leaves = "M0-15C-2-26-11-27-15-25C-14-17-7-13 0-15ZM0-21C1-33 10-36 16-34C15-25 8-20 0-21Z"
    return (
        circle(0, -24, 21, "#fdeeb5", stroke=GOLD, stroke_width=2) if winner else "",
        line("M0 18V-21", "#4c9a3f", 3),
        path(leaves, "#67b84f", stroke="#387a2e"),
    )


def _cross() -> Node:
    return (circle(0, 0, 9, WHITE), line("M-4-4l8 8m0-8l-8 8", RUST, 2.4))


@lru_cache(maxsize=8)
def _scenery(sky: _Sky) -> Node:
    columns = len(sky.ground)
    right = sky.width - _ROAD
    grid = [f"M{_TREE + n * sky.pitch} {_CROWN}V{sky.horizon}" for n in range(columns + 1)]
    grid += [f"M{_TREE} {_CROWN + n * _ROW}H{right}" for n in range(sky.rows - 1)]
    below = sky.horizon + _ROW
    return (
        _air(sky),
        line("".join(grid), "#5d9bc0", 1, opacity=0.22),
        *(
            label(sky.width - 10, sky.centre(row, 0)[1] + 4, row, 11, "#47728f", anchor="end")
            for row in range(sky.rows - 1)
        ),
        at(0, sky.horizon, _verge(), at(right, 0, _highway())),
        _tree(sky.horizon),
        *(
            at(_TREE + n * sky.pitch, sky.horizon, _soil(letter, sky.pitch))
            for n, letter in enumerate(sky.ground)
        ),
        *(
            label(sky.centre(0, n)[0], below + 15, n, 11, MUTED, anchor="middle")
            for n in range(columns)
        ),
        label(sky.width - _ROAD / 2, below + 15, "highway", 11, MUTED, anchor="middle"),
        at(0, below + 34, _key(sky.ground)),
    )


def _air(sky: _Sky) -> Node:
    width, horizon = sky.width, sky.horizon
    # Thin washes of white, each starting lower, pale the sky toward the horizon.
    washes = (
        rect(0, horizon * n / 8, width, horizon * (8 - n) / 8, WHITE, opacity=0.12)
        for n in range(1, 8)
    )
    waves = max(2, round(width / 300))
    step, rise = width / waves, min(54, horizon / 3)
    hill = f"q{number(step / 4)} {number(-rise)} {number(step / 2)} 0t{number(step / 2)} 0"
    cloud = "M-30 9a9 9 0 0 1 1-18a14 14 0 0 1 25-8a12 12 0 0 1 20 7a9.5 9.5 0 0 1 4 19Z"
    clouds = (
        at(x, 36 + n * 0.62 % 1 * horizon * 0.35, path(cloud, WHITE, opacity=0.75))
        for n, x in enumerate(range(220, width - 70, 190))
    )
    gust = line("M-34 0H14a7 7 0 1 0-7-8M-20 7H28a6 6 0 1 1-6 7", WHITE, 2, opacity=0.8)
    gusts = (
        at(x, horizon * (0.36 + (n * 0.62 + 0.5) % 1 * 0.3), gust)
        for n, x in enumerate(range(140, width - 90, 368))
    )
    return (
        path(f"M0 {horizon}V10q0-10 10-10H{width - 10}q10 0 10 10V{horizon}Z", "#b5def2"),
        *washes,
        path(f"M0 {horizon}v{number(-rise * 0.6)}{hill * waves}V{horizon}Z", "#cfe6d2"),
        *clouds,
        *gusts,
    )


def _tree(horizon: int) -> Node:
    """A maple in autumn, with as many tiers of leaves as the sky has room for."""
    tiers = max(1, round(horizon * 0.55 / 30) - 1)
    fork = 30 * tiers + 10
    trunk = f"M29 {horizon + 3}q9-5 9-16L41 {fork}h10L54 {horizon - 13}q0 11 9 16Z"
    parts = [path(trunk, "#7a5236")]
    if horizon > fork + 70:
        parts.append(line(f"M45 {fork + 52}q-16-12-20-40M47 {fork + 40}q16-8 20-30", "#7a5236", 5))
    for tier in reversed(range(tiers)):
        # The crown widens from the top and darkens toward the bottom.
        spread = min(25, 13 + 8 * tier) if tiers > 1 else 22
        shade, light = _AUTUMN[tier * 3 // tiers + 1], _AUTUMN[tier * 3 // tiers]
        y = 28 + 30 * tier
        parts += [
            circle(46 - spread, y + 10, 17, shade),
            circle(46 + spread, y + 7, 17, shade),
            circle(46 + (4 if tier % 2 else -3), y + 3 * (tier > 0), 22, shade),
            *(
                at(46 + dx * spread, y + dy, path("M-4 2Q-3-4 4-3Q4 3-4 2Z", light), turn=turn)
                for dx, dy, turn in ((-1.1, 14, 0), (-0.3, 3, 70), (0.3, 15, -30), (1.1, 10, 50))
            ),
        ]
    return tuple(parts)


def _verge() -> Node:
    return (
        path(f"M0 0H{_TREE}V{_ROW}H10q-10 0-10-10Z", "#a98a62"),
        rect(0, 0, _TREE, 6, "#9dba72"),
    )


def _highway() -> Node:
    return (
        path(f"M0 0H{_ROAD}V{_ROW - 10}q0 10-10 10H0Z", "#2f343c"),
        line(f"M{_ROAD / 2} 5v9m0 8v9m0 8v9", GOLD, 2.5),
        line(f"M5 1V{_ROW - 1}", WHITE, 1.5),
    )


@lru_cache(maxsize=32)
def _soil(letter: str, width: int) -> Node:
    fill, ink, texture = _SOILS[letter]
    repeats = max(1, width // 24)
    middles = [(n + 0.5) * width / repeats for n in range(repeats)]
    marks = [at(x, _ROW / 2 + 3, line(texture, ink, 2)) for x in middles]
    if letter == "g":
        blades = line("M-7 2l-2-6M0 2v-8M7 2l2-6", "#5fae45", 2)
        marks += [rect(0, 0, width, 9, "#5fae45"), *(at(x, 0, blades) for x in middles)]
    edge = line(f"M0 .5V{_ROW - 0.5}", INK, 1, opacity=0.18)
    return titled(f"{GROUNDS[letter]} ground", rect(0, 0, width, _ROW, fill), *marks, edge)


def _key(ground: str) -> Node:
    soils = (
        at(n * 76, 0, at(2, -9, _soil(letter, 48), scale=0.34), label(24, 4, GROUNDS[letter], 12))
        for n, letter in enumerate(letter for letter in GROUNDS if letter in ground)
    )
    turns = (
        at(
            350 + n * 80,
            0,
            at(0, 2 * n, _wing(0), circle(0, 0, 8, SEAT_COLOURS[0]), scale=0.4, turn=_TURNS[name]),
            label(9, 4, name, 12),
        )
        for n, name in enumerate(("catch", "normal", "avoid"))
    )
    return (*soils, *turns)
