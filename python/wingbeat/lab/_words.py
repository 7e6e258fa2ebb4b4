"""Figures as people read them."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

from wingbeat.lab._stats import Json

Format: TypeAlias = Callable[[float], str]
NOTHING = "–"


def _fixed(value: float, digits: int, sign: str = "") -> str:
    """More digits where fewer would make something look like nothing."""
    while value and digits < 4 and abs(value) < 10**-digits:
        digits += 1
    return f"{value:{sign if value else ''},.{digits}f}".replace("-", "−")


def percent(value: float) -> str:
    return f"{_fixed(100 * value, 1)}%"


def points(value: float) -> str:
    """A difference of shares, in percentage points."""
    return _fixed(100 * value, 1, "+")


def number(value: float) -> str:
    return _fixed(value, 2)


def signed(value: float) -> str:
    return _fixed(value, 2, "+")


def count(how_many: int, noun: str) -> str:
    return f"{how_many:,} {noun}{'s' * (how_many != 1)}"


def value(estimate: Json, show: Format = percent) -> str:
    return NOTHING if estimate["value"] is None else show(estimate["value"])


def interval(estimate: Json, show: Format = percent) -> str:
    ends = estimate["interval"]
    return NOTHING if ends is None else f"{show(ends[0])} to {show(ends[1])}"


def both(estimate: Json, show: Format = percent, unit: str = "") -> str:
    """As in "+2.0 points (+1.1 to +2.9)"."""
    text = f"{value(estimate, show)} {unit}".rstrip()
    return f"{text} ({interval(estimate, show)})" if estimate["interval"] else text


def printable(text: str) -> str:
    """A user's text, with whatever a terminal or a page cannot show spelt out."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def columns(rows: Sequence[Sequence[str]], sides: str) -> list[str]:
    """A table for a terminal. `sides` has "<" or ">" for each column."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    cells = (zip(row, sides, widths, strict=True) for row in rows)
    return ["  ".join(f"{c:{side}{width}}" for c, side, width in row).rstrip() for row in cells]
