"""Figures as people read them."""

import textwrap
from collections.abc import Callable, Iterable
from typing import TypeAlias

from wingbeat._text.wording import columns, listing, printable
from wingbeat.lab._stats import Json

Format: TypeAlias = Callable[[float], str]
NOTHING = "–"
VARIED = "Chance made the first few moves of each game, since these bots would repeat themselves."


def _fixed(value: float, digits: int, sign: str = "") -> str:
    """More digits where fewer would make something look like nothing."""
    while value and digits < 4 and abs(value) < 10**-digits:
        digits += 1
    return f"{value:{sign if value else ''},.{digits}f}".replace("-", "−")


def percent(value: float) -> str:
    return f"{_fixed(100 * value, 1)}%"


def rate(value: float | None) -> str:
    return NOTHING if value is None else percent(value)


def points(value: float) -> str:
    """A difference of shares, in percentage points."""
    return _fixed(100 * value, 1, "+")


def whole(value: int) -> str:
    return f"{value:,}"


def elo(value: float) -> str:
    return f"{value:+z,.0f}".replace("-", "−")


def number(value: float) -> str:
    return _fixed(value, 2)


def signed(value: float) -> str:
    return _fixed(value, 2, "+")


# By a figure's kind: how to show it, and how to show a difference of it.
FORMATS = {"share": (percent, points), "edge": (points, points), "number": (number, signed)}


def uncapitalized(label: str) -> str:
    return label[0].lower() + label[1:]


def paragraph(text: str, title: str = "", margin: int = 10) -> list[str]:
    """Text wrapped for a terminal, with any title in the margin."""
    start = f"{title:<{margin}}" if title else ""
    indent = " " * len(start)
    return textwrap.wrap(printable(text), 96, initial_indent=start, subsequent_indent=indent)


def paragraphs(findings: Iterable[tuple[str, str]]) -> list[str]:
    return [line for title, text in findings for line in paragraph(text, title)]


def table(rows: list[list[str]], words: int) -> list[str]:
    """Rows for a terminal: so many columns of words, then numbers, and then a note."""
    rows = [list(map(printable, row)) for row in rows]
    return columns(rows, ("<" * words).ljust(len(rows[0]) - 1, ">") + "<")


def by_player(bots: Iterable[str], estimates: Iterable[Json], show: Format) -> str:
    """As in "51% with greedy and 39% with perfect"."""
    pairs = zip(bots, estimates, strict=True)
    return listing((f"{value(estimate, show)} with {bot}" for bot, estimate in pairs), "and")


def value(estimate: Json, show: Format = percent) -> str:
    return NOTHING if estimate["value"] is None else show(estimate["value"])


def interval(estimate: Json, show: Format = percent) -> str:
    ends = estimate["interval"]
    return NOTHING if ends is None else f"{show(ends[0])} to {show(ends[1])}"


def both(estimate: Json, show: Format = percent, unit: str = "") -> str:
    """As in "+2.0 points (+1.1 to +2.9)"."""
    text = f"{value(estimate, show)} {unit}".rstrip()
    return f"{text} ({interval(estimate, show)})" if estimate["interval"] else text
