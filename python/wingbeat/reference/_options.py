"""Checking a game's options."""

import operator
from collections.abc import Collection, Mapping
from typing import SupportsIndex

from wingbeat._errors import OptionError
from wingbeat._text.wording import suggestion


def unknown(kind: str, word: str, allowed: Collection[str]) -> str:
    """A message for a word that is not among those allowed, with the nearest as a suggestion."""
    return (
        f"unknown {kind} {word!r}{suggestion(word, allowed)}; expected one of {', '.join(allowed)}"
    )


def with_defaults(given: Mapping[str, object], **defaults: object) -> dict[str, object]:
    for name in given:
        if name not in defaults:
            raise OptionError(unknown("option", name, defaults))
    return {**defaults, **given}


def integer(name: str, value: object, low: int, high: int) -> int:
    if isinstance(value, bool) or not isinstance(value, SupportsIndex):
        raise TypeError(f"{name} must be an int, not {value!r}")
    number = operator.index(value)
    if not low <= number <= high:
        raise OptionError(f"{name} must be from {low} to {high}, not {number}")
    return number


def flag(name: str, value: object) -> bool:
    if type(value).__name__ not in ("bool", "bool_"):  # Python's or NumPy's
        raise TypeError(f"{name} must be True or False, not {value!r}")
    return bool(value)


def text(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{name} must be a str, not {value!r}")
    return value


def word(name: str, value: object, *allowed: str) -> str:
    given = text(name, value)
    if given not in allowed:
        raise OptionError(unknown(name, given, allowed))
    return given


def items(name: str, value: object) -> list[object]:
    if not isinstance(value, list | tuple):
        raise TypeError(f"{name} must be a list, not {value!r}")
    return list(value)


def turn_limit(value: object) -> int:
    return integer("max_turns", value, 1, 2**32 - 1)
