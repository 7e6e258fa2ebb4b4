"""SVG elements.

A picture is a tree of tuples whose leaves, joined, are its markup. Equal parts are equal tuples,
which lets the replay page store each part once. Only presentation attributes are used: with no
ids and no style sheet, pictures on one page cannot disturb each other.
"""

from functools import lru_cache
from html import escape
from typing import TypeAlias

Node: TypeAlias = "str | tuple[Node, ...]"
Value: TypeAlias = str | float

INK = "#27323f"
MUTED = "#6b6a66"
PAPER = "#fbf7ec"
RULE = "#ddd3ba"
WHITE = "#ffffff"
GOLD = "#f2b632"
RUST = "#b4472b"


def flatten(node: Node) -> str:
    return node if isinstance(node, str) else "".join(map(flatten, node))


def number(value: float) -> str:
    return f"{round(value, 2) + 0:g}"


@lru_cache(maxsize=4096)
def _attribute(name: str, value: Value) -> str:
    written = escape(value) if isinstance(value, str) else number(value)
    return f' {name.replace("_", "-")}="{written}"'


def _open(name: str, attributes: dict[str, Value]) -> str:
    return f"<{name}{''.join(map(_attribute, attributes, attributes.values()))}"


def element(name: str, *children: Node, **attributes: Value) -> Node:
    """An element. Underscores in attribute names stand for hyphens."""
    start = _open(name, attributes)
    return (f"{start}>", *children, f"</{name}>") if children else f"{start}/>"


def group(*children: Node, **attributes: Value) -> Node:
    return element("g", *children, **attributes)


def at(x: float, y: float, *children: Node, scale: float = 1, turn: float = 0) -> Node:
    """The children with their origin moved to `x`, `y`, and scaled and turned about it."""
    return (_placement(x, y, scale, turn), *children, "</g>")


@lru_cache(maxsize=4096)
def _placement(x: float, y: float, scale: float, turn: float) -> str:
    transform = f"translate({number(x)} {number(y)})"
    transform += f" scale({number(scale)})" if scale != 1 else ""
    transform += f" rotate({number(turn)})" if turn else ""
    return f'<g transform="{transform}">'


def titled(title: str, *children: Node) -> Node:
    """The children with a tooltip."""
    return (f"<g><title>{escape(title)}</title>", *children, "</g>")


def rect(x: float, y: float, width: float, height: float, fill: str, **more: Value) -> Node:
    return element("rect", x=x, y=y, width=width, height=height, fill=fill, **more)


def circle(x: float, y: float, radius: float, fill: str, **more: Value) -> Node:
    return element("circle", cx=x, cy=y, r=radius, fill=fill, **more)


def path(outline: str, fill: str, **more: Value) -> Node:
    return element("path", d=outline, fill=fill, **more)


def line(outline: str, stroke: str, width: float, **more: Value) -> Node:
    return path(outline, "none", stroke=stroke, stroke_width=width, **more)


def label(
    x: float,
    y: float,
    text: object,
    size: float,
    fill: str = INK,
    *,
    anchor: str = "start",
    bold: bool = False,
    **more: Value,
) -> Node:
    """Text with its baseline at `y`."""
    attributes: dict[str, Value] = {"x": x, "y": y, "font_size": size, "fill": fill, **more}
    if anchor != "start":
        attributes["text_anchor"] = anchor
    if bold:
        attributes["font_weight"] = "bold"
    return (_open("text", attributes) + ">", f"{escape(str(text))}</text>")
