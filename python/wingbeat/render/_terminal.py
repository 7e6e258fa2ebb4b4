"""Colour for text. Nothing is said by colour alone."""

from collections.abc import Mapping
from dataclasses import dataclass

WIDTH = 80

# A style is a list of ANSI codes. To suit light and dark themes alike, a foreground is a mid-tone,
# and a background always comes with a foreground.
_STYLES = {
    "bold": "1",
    "faint": "38;5;244",
    "seat 0": "1;38;5;231;48;5;160",
    "seat 1": "1;38;5;231;48;5;26",
    "seat 2": "1;38;5;16;48;5;214",
    "seat 3": "1;38;5;231;48;5;91",
    "seat 4": "1;38;5;231;48;5;29",
}


@dataclass(frozen=True)
class Pen:
    """Writes a text in a style, padded with plain spaces to a width."""

    color: bool
    game_styles: Mapping[str, str]

    def __call__(self, text: str, style: str, width: int = 0) -> str:
        padding = " " * (width - len(text))
        if not (self.color and text):
            return text + padding
        return f"\x1b[{_STYLES.get(style) or self.game_styles[style]}m{text}\x1b[0m{padding}"
