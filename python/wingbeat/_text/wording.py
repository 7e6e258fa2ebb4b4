"""Phrases and layouts that messages, tables and pages share."""

import os
import shlex
from collections.abc import Iterable, Sequence
from functools import cache
from unicodedata import category

from wingbeat._native import closest, load_game


def quote(text: str) -> str:
    """A user's text as a message shows it: short, with control characters escaped."""
    return repr(text if len(text) <= 70 else f"{text[:70]}…")


def listing(items: Iterable[str], word: str = "or") -> str:
    """The items as "a, b or c"."""
    *rest, last = items
    return f"{', '.join(rest)} {word} {last}" if rest else last


def suggestion(given: str, known: Iterable[str]) -> str:
    """The words " (did you mean 'x'?)" if one of `known` is close to `given`, else nothing."""
    close = closest(given, list(known))
    return f" (did you mean {close!r}?)" if close else ""


def count(how_many: int, noun: str) -> str:
    """As in "1 game" and "2,000 games"."""
    return f"{how_many:,} {noun}{'s' * (how_many != 1)}"


@cache
def game_title(game: str) -> str:
    """A game's name in full."""
    return str(load_game(game)._facts()["title"])


def columns(rows: Sequence[Sequence[str]], sides: str) -> list[str]:
    """A table for a terminal. `sides` has "<" or ">" for each column."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    cells = (zip(row, sides, widths, strict=True) for row in rows)
    return ["  ".join(f"{c:{side}{width}}" for c, side, width in row).rstrip() for row in cells]


def _shows(char: str) -> bool:
    return char.isprintable() or category(char) == "Zs"


def printable(text: str) -> str:
    """A user's text, with whatever a terminal or a page cannot show spelt out."""
    return "".join(char if _shows(char) else ascii(char)[1:-1] for char in text)


def shell_line(words: Iterable[str]) -> str:
    """A command that can be shown, and that a shell reads back as these words."""
    return " ".join(map(_shell_word, words))


def _shell_word(word: str) -> str:
    if all(map(_shows, word)):
        return shlex.quote(word)
    spelt = (
        char
        if _shows(char) and char not in "\\'"
        else "".join(f"\\{byte:03o}" for byte in os.fsencode(char))
        for char in word
    )
    return f"$'{''.join(spelt)}'"


def deck_line(deck: str, path: str, cards: int) -> str:
    """How many cards a file gave, so that a misread one shows."""
    return f"{deck}: {count(cards, 'card')} in {printable(path)}"
