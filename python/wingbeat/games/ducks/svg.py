"""The pond as a picture."""

import math
from collections.abc import Iterable
from functools import cache

from wingbeat.games.ducks.words import DUCKS, POND
from wingbeat.render import _frame, _words
from wingbeat.render._frame import HEADING, MARGIN, SEAT_SHAPES
from wingbeat.render._shapes import (
    GOLD,
    INK,
    MUTED,
    WHITE,
    Node,
    at,
    circle,
    element,
    group,
    label,
    line,
    number,
    path,
    rect,
    titled,
)
from wingbeat.render._words import Options
from wingbeat.views import DucksView

_WIDTH = 580
_BANK = 476  # the height of the grass round the pond
_PITCH = 54  # from one cell to the next
_CHIP = 44  # the height of a seat's panel
_CENTRES = {
    cell: ((n - (len(row) - 1) / 2) * _PITCH, (r - 4) * _PITCH * math.sqrt(3) / 2)
    for r, row in enumerate(POND)
    for n, cell in enumerate(row)
}
# Body, outline and the mark on the wing.
PLUMAGE = (
    ("#ffffff", "#4b5c6b", "#4b5c6b"),
    ("#2a2f38", "#0e1116", "#ffffff"),
    ("#dd4433", "#7c1d13", "#ffffff"),
    ("#2b56cf", "#142a6e", "#ffffff"),
)


def pictures(views: Iterable[DucksView], options: Options) -> Iterable[Node]:
    return (_picture(view, options) for view in views)


def _picture(view: DucksView, options: Options) -> Node:
    crumb = view["breadcrumb"]
    ducks = (
        _swimmer(seat, cell, _faces_left(cell, crumb), ringed=seat in view["finishers"])
        for seat, cells in enumerate(view["ducks"])
        for cell in cells
    )
    pond = at(
        _WIDTH / 2,
        HEADING + _BANK / 2,
        _scenery(),
        tuple(map(_barred, view["barred"])),
        _labels(),
        _breadcrumb(crumb) if crumb else "",
        *ducks,
    )
    players = len(view["ducks"])
    top = HEADING + _BANK + 10
    across = 3 if players == 3 else 2
    width = (_WIDTH - 2 * MARGIN + 8) / across
    chips = tuple(
        at(
            MARGIN + seat % across * width,
            top + seat // across * (_CHIP + 8),
            _chip(view, seat, width - 8),
        )
        for seat in range(players)
    )
    height = top + math.ceil(players / across) * (_CHIP + 8) - 8 + MARGIN
    return _frame.sheet(view, options, _WIDTH, height, pond, chips)


def _chip(view: DucksView, seat: int, width: float) -> Node:
    placed, standing = len(view["ducks"][seat]), _words.standing(view, seat)
    if view["phase"] == "setup":
        progress = f"{placed} of {24 // len(view['ducks'])} placed"
    else:
        progress = f"largest group {view['scores'][seat]} of {placed}"
    return (
        _frame.panel(width, _CHIP, standing),
        at(26, 24, _duck(seat), scale=0.85),
        label(52, 19, _words.seat_name(view, seat), 14, bold=True),
        label(52, 36, progress, 12, MUTED),
        at(width - 7, 15, _frame.badge(standing)),
    )


def _faces_left(cell: str, crumb: str | None) -> bool:
    """Ducks look at the breadcrumb, or at the middle of the pond until there is one."""
    return _CENTRES[cell][0] > _CENTRES[crumb or "e5"][0]


@cache
def _swimmer(seat: int, cell: str, left: bool, ringed: bool) -> Node:
    duck = group(_duck(seat), transform="scale(-1 1)") if left else _duck(seat)
    ring = path(_hexagon(28), "#fbe7a6", stroke=GOLD, stroke_width=2.5) if ringed else ""
    name = label(0, 20.5, cell, 10, "#6d5410", anchor="middle") if ringed else ""
    ripple = line("M-20 9q5 3 10 2.5M20 9q-5 3-10 2.5", WHITE, 1.4, opacity=0.8)
    body = at(0, -1.5, ripple, duck, scale=0.95)
    return titled(f"{DUCKS[seat]} duck on {cell}", at(*_CENTRES[cell], ring, name, body))


@cache
def _duck(seat: int) -> Node:
    body, outline, mark = PLUMAGE[seat]
    return (
        path("M13-14.5q4 2 8 1.5q-1 4.5-8.5 4Z", "#f59b23", stroke="#9a5a08", stroke_width=0.8),
        path(
            "M-19-7Q-14-3-9-4.5Q-3-6.5 2.5-4.5C-1.5-9-.5-19 7.5-19C15.5-19 16.5-10 12-5.5"
            "C18-1 17 11 6 11H-6C-15 11-19 3-19-7Z",
            body,
            stroke=outline,
            stroke_width=1.2,
        ),
        circle(9.5, -13.5, 1.4, INK if seat == 0 else WHITE),
        at(-2, 3.2, path(SEAT_SHAPES[seat], mark), scale=0.42),
    )


@cache
def _breadcrumb(cell: str) -> Node:
    slice_ = "M-9 10V-2C-15-5-12-12 0-12S15-5 9-2V10Z"
    return titled(
        f"breadcrumb on {cell}",
        at(
            *_CENTRES[cell],
            path(_hexagon(29.5), "#e9f7fa"),
            line("M-17-14q-5 9 0 18M17-14q5 9 0 18", "#8ccadd", 1.6),
            at(
                0,
                -5,
                path(slice_, "#fbe3ad", stroke="#b9772a", stroke_width=2.6),
                line("M-3-4h0M4 0h0M-2 4h0", "#d9ab5c", 2.2),
                turn=-12,
            ),
            label(0, 20.5, cell, 10, INK, anchor="middle", bold=True),
        ),
    )


@cache
def _barred(cell: str) -> Node:
    cross = line("M-4-8l8 8m0-8l-8 8", "#3f8aa8", 2)
    return titled(f"{cell} is barred", at(*_CENTRES[cell], path(_hexagon(29.5), "#6fb4cd"), cross))


@cache
def _labels() -> Node:
    names = (element("text", cell, x=x, y=y + 20.5) for cell, (x, y) in _CENTRES.items())
    return group(*names, font_size=10, fill="#17506a", text_anchor="middle")


@cache
def _hexagon(radius: float, turn: float = 30) -> str:
    angles = (math.radians(turn + 60 * corner) for corner in range(6))
    corners = (f"{number(radius * math.cos(a))} {number(radius * math.sin(a))}" for a in angles)
    return f"M{'L'.join(corners)}Z"


@cache
def _scenery() -> Node:
    width = _WIDTH - 2 * MARGIN
    shore = _hexagon(4 * _PITCH + 4, 0)
    cell = path(_hexagon(29.5), "#a9dcea")
    tufts = [(-250, -96), (-176, -214), (246, -118), (188, -206), (-186, 214), (252, 104)]
    flowers = [(-252, -214), (-200, -172), (214, -216), (254, -84), (-256, 110), (180, 216)]
    return (
        rect(-width / 2, -_BANK / 2, width, _BANK, "#b9d698", rx=10),
        path(shore, "none", stroke="#e9dfb4", stroke_width=84),
        path(shore, "#8ccadd", stroke="#8ccadd", stroke_width=70),
        *(at(x, y, cell) for x, y in _CENTRES.values()),
        *(at(x, y, line("M-5 0l-2-6M0 0v-9M5 0l2-6", "#86b066", 1.8)) for x, y in tufts),
        *(at(x, y, _flower()) for x, y in flowers),
        at(-236, -140, _reeds()),
        at(238, -150, _reeds(), scale=0.8),
        at(-234, 218, _reeds(), scale=0.9),
        at(234, 220, _reeds()),
    )


def _flower() -> Node:
    petals = line("M0-3.5h0M3.3-1h0M2 2.8h0M-2 2.8h0M-3.3-1h0", WHITE, 4)
    return (petals, circle(0, 0, 1.9, GOLD))


def _reeds() -> Node:
    return (
        path("M-4 0Q-8-24-24-36Q-12-18-9 0ZM4 0Q10-22 25-30Q14-16 9 0Z", "#6f9f52"),
        line("M-3 0Q-4-30-11-56M1 0V-68M4 0Q6-26 13-48", "#567f3e", 1.8),
        line("M-7.5-41L-10-52M1-50V-63M9.5-35L12-45", "#80522e", 6),
    )
