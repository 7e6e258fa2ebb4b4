"""What every game's picture has: the sheet, its heading, and the seats' marks."""

from functools import cache

from wingbeat._wording import game_title
from wingbeat.render import _words
from wingbeat.render._shapes import (
    GOLD,
    INK,
    MUTED,
    PAPER,
    RULE,
    RUST,
    WHITE,
    Node,
    element,
    label,
    number,
    path,
    rect,
)
from wingbeat.render._words import Options
from wingbeat.views import View

MARGIN = 16
HEADING = 66

SEAT_COLOURS = ("#d23f31", "#2563c9", "#f0a020", "#8445b5", "#0f8570")
# A circle, a square, a triangle, a diamond and a pentagon, each of radius about 10.
SEAT_SHAPES = (
    "M-9 0a9 9 0 1 0 18 0a9 9 0 1 0-18 0Z",
    "M-8-8H8V8H-8Z",
    "M0-12L10.5 7.5H-10.5Z",
    "M0-11L10.5 0L0 11L-10.5 0Z",
    "M0-10.5L10-3L6.2 8.5H-6.2L-10-3Z",
)
_STANDINGS = {
    "to move": (INK, WHITE),
    "winner": (GOLD, INK),
    "finished": ("#cfe6bd", INK),
    "bust": (RUST, WHITE),
}


def sheet(view: View, options: Options, width: float, height: float, *body: Node) -> Node:
    """A whole image. It brings its own paper, so it reads alike on light and dark pages."""
    title, status = game_title(view["game"]), _words.status(view)
    serif = "Georgia, 'Times New Roman', serif"
    facts = _words.facts(view, options)
    return element(
        "svg",
        (
            rect(0.5, 0.5, width - 1, height - 1, PAPER, rx=14, stroke=RULE),
            label(MARGIN + 2, 33, title, 23, bold=True, font_family=serif),
        ),
        label(width - MARGIN - 2, 31, facts, 12, MUTED, anchor="end"),
        label(MARGIN + 2, 54, status, 14),
        *body,
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {number(width)} {number(height)}",
        width=width,
        height=height,
        role="img",
        aria_label=f"{title}. {status}",
        font_family="Helvetica, Arial, sans-serif",
        stroke_linecap="round",
        stroke_linejoin="round",
        style="max-width:100%;height:auto",
    )


@cache
def token(seat: int) -> Node:
    """A seat's colour, shape and number."""
    shape = path(SEAT_SHAPES[seat], SEAT_COLOURS[seat], stroke=WHITE, stroke_width=1.5)
    return (
        shape,
        label(0, 4.1, seat, 11.5, INK if seat == 2 else WHITE, anchor="middle", bold=True),
    )


@cache
def badge(standing: str) -> Node:
    """A seat's standing in a pill that ends at the origin."""
    if not standing:
        return ""
    fill, ink = _STANDINGS[standing]
    return (
        rect(-58, -9, 58, 18, fill, rx=9),
        label(-29, 3.8, standing, 11, ink, anchor="middle", bold=True),
    )


@cache
def panel(width: float, height: float, standing: str) -> Node:
    """The ground for one seat's things, outlined if it is to move or has won."""
    stroke, weight = {"to move": (INK, 1.5), "winner": (GOLD, 2.5)}.get(standing, (RULE, 1))
    return rect(0, 0, width, height, "#fffdf7", rx=10, stroke=stroke, stroke_width=weight)
