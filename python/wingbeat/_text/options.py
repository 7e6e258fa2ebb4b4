"""Games' options as text, where a list or `None` must fit into a flag or a parameter."""

import re
from collections.abc import Mapping
from typing import Any


def is_deck(value: object) -> bool:
    """Whether an option's value is rows of cards."""
    return isinstance(value, list) and any(isinstance(row, Mapping) for row in value)


def spell_value(value: object, separator: str = ",") -> str:
    """The text that `read_value` reads back."""
    if isinstance(value, list):
        return f"[{separator.join(map(str, value))}]"
    return "none" if value is None else str(value)


def read_value(text: str, default: list[Any] | None) -> Any:
    """The value of an option whose default is a list or `None`. The game then checks it.

    Items are parted by commas, semicolons, slashes or spaces, and may stand in brackets.
    """
    words = re.findall(r"[^\s,;/\[\]'\"]+", text.replace("−", "-"))
    items = [int(word) if re.fullmatch(r"[+-]?[0-9]{1,18}", word) else word for word in words]
    if text.strip().lower() == "none":
        return None if default is None else []
    if words != [text.strip()]:
        return items
    # One word is a list of one where it is of the default's kind, unlike "2d6" for a die.
    return items if default and type(items[0]) is type(default[0]) else items[0]
