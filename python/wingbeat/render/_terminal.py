"""Colour for text. Nothing is said by colour alone."""

from dataclasses import dataclass

WIDTH = 80

# Foregrounds are mid-tones, and backgrounds come with a foreground, to suit light and dark themes.
_STYLES = {
    "bold": "1",
    "faint": "38;5;244",
    "water": "38;5;195;48;5;31",
    "barred": "38;5;74;48;5;24",
    "breadcrumb": "1;38;5;16;48;5;220",
    "white duck": "1;38;5;16;48;5;231",
    "black duck": "1;38;5;231;48;5;16",
    "red duck": "1;38;5;231;48;5;160",
    "blue duck": "1;38;5;231;48;5;21",
    "seat 0": "1;38;5;231;48;5;160",
    "seat 1": "1;38;5;231;48;5;26",
    "seat 2": "1;38;5;16;48;5;214",
    "seat 3": "1;38;5;231;48;5;91",
    "seat 4": "1;38;5;231;48;5;29",
    "leaves": "38;5;166",
    "trunk": "38;5;94",
    "dry": "38;5;94;48;5;180",
    "gravel": "38;5;238;48;5;248",
    "asphalt": "38;5;246;48;5;238",
    "good": "38;5;22;48;5;113",
    "forest": "38;5;34",
    "lake": "38;5;33",
    "mountain": "38;5;103",
    "field": "38;5;172",
    "encounter": "1;38;5;167",
    "white": "38;5;16;48;5;255",
    "blue": "38;5;16;48;5;111",
    "grey": "38;5;16;48;5;247",
    "yellow": "38;5;16;48;5;221",
}


@dataclass(frozen=True)
class Pen:
    """Writes a text in a style, padded with plain spaces to a width."""

    color: bool

    def __call__(self, text: str, style: str, width: int = 0) -> str:
        padding = " " * (width - len(text))
        if not (self.color and text):
            return text + padding
        return f"\x1b[{_STYLES[style]}m{text}\x1b[0m{padding}"
