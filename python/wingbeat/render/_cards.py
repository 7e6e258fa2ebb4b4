"""Cards laid out on paper, and on the image sheets of Tabletop Simulator."""

from collections.abc import Iterator, Sequence
from io import BytesIO
from itertools import product
from typing import Any, NamedTuple

from wingbeat._errors import OptionError
from wingbeat._extras import require

_DPI = 300
_CARD = (750, 1050)  # Poker size, 2.5 by 3.5 inches.
PAPERS = {"a4": (2480, 3508), "letter": (2550, 3300)}
_ACROSS = 3  # And as many down.
_PAGE = _ACROSS**2
# Tabletop Simulator takes up to 10 by 7 cards in 4096 pixels, of which the last hides a hand.
_SHEET_CARD, _SHEET_ACROSS, _SHEET = (400, 560), 10, 69


class Deck(NamedTuple):
    """Its cards' faces and its back, as PNG files."""

    faces: list[bytes]
    back: bytes


class Sheet(NamedTuple):
    """An image, with what Tabletop Simulator asks about it."""

    png: bytes
    width: int
    height: int
    number: int


def rasterize(svg: str) -> bytes:
    return bytes(require("resvg_py", "rgb").svg_to_bytes(svg_string=svg, width=_CARD[0]))


def check_fonts(named: str, renamed: str) -> None:
    """Refuse a system on which two cards that differ only in their names look the same."""
    if rasterize(named) == rasterize(renamed):
        raise OptionError(
            "no font was found to print the cards' words in; install Liberation Sans or DejaVu Sans"
        )


def _open(png: bytes) -> Any:
    return require("PIL.Image", "rgb").open(BytesIO(png)).convert("RGB")


def _blank(size: tuple[int, int]) -> Any:
    return require("PIL.Image", "rgb").new("RGB", size, "white")


def pdf(decks: Sequence[Deck], paper: str) -> bytes:
    """Each deck's faces, nine to a page, and then a page of each deck's backs."""
    pages = [deck.faces[n : n + _PAGE] for deck in decks for n in range(0, len(deck.faces), _PAGE)]
    file = BytesIO()
    for number, cards in enumerate(pages + [[deck.back] * _PAGE for deck in decks]):
        page = _page(cards, PAPERS[paper])
        page.save(file, "PDF", resolution=_DPI, quality=90, subsampling=0, append=number > 0)
    return file.getvalue()


def _page(cards: Sequence[bytes], size: tuple[int, int]) -> Any:
    """The cards touch, so that one cut parts two. They are centred, so that backs line up."""
    page = _blank(size)
    xs, ys = (
        [(side - _ACROSS * card) // 2 + n * card for n in range(_ACROSS + 1)]
        for side, card in zip(size, _CARD, strict=True)
    )
    for card, (y, x) in zip(cards, product(ys[:-1], xs[:-1]), strict=False):
        page.paste(_open(card), (x, y))
    pen = require("PIL.ImageDraw", "rgb").Draw(page)
    # A cross marks each corner, and the outer ones run on to the edge of the paper.
    for x, y in product(xs, ys):
        left, right = 0 if x == xs[0] else x - 18, size[0] if x == xs[-1] else x + 18
        top, bottom = 0 if y == ys[0] else y - 18, size[1] if y == ys[-1] else y + 18
        pen.line([(left, y), (right, y)], "black", 2)
        pen.line([(x, top), (x, bottom)], "black", 2)
    return page


def sheets(deck: Deck) -> Iterator[Sheet]:
    """A deck's faces, with its back in each sheet's last place."""
    width, height = _SHEET_CARD
    for first in range(0, len(deck.faces), _SHEET):
        faces = deck.faces[first : first + _SHEET]
        rows = max(2, len(faces) // _SHEET_ACROSS + 1)
        image = _blank((_SHEET_ACROSS * width, rows * height))
        for place, card in [*enumerate(faces), (_SHEET_ACROSS * rows - 1, deck.back)]:
            row, column = divmod(place, _SHEET_ACROSS)
            image.paste(_open(card).resize(_SHEET_CARD), (column * width, row * height))
        image.save(file := BytesIO(), "PNG")
        yield Sheet(file.getvalue(), _SHEET_ACROSS, rows, len(faces))
