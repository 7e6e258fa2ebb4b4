"""The words of `--vary`, `--vs` and `--target`."""

import argparse
import re
from itertools import islice, product
from typing import Any

from wingbeat import Game, OptionError, load_game
from wingbeat._text.options import is_deck
from wingbeat._text.wording import quote
from wingbeat.cli._options import option_name, option_value
from wingbeat.cli._parser import Parser, whole_number
from wingbeat.lab._grid import BUILT_IN, MAX_SETTINGS


def add_arguments(parser: Parser, vary: str, needs_target: bool) -> None:
    many: dict[str, Any] = {"action": "extend", "nargs": "+", "default": []}
    text = f"{vary}: 6..12, 10..50:10, 2,4, built-in,mine.csv, or lists such as 0/0..5"
    parser.add_argument("--vary", **many, required=True, metavar="NAME=VALUES", help=text)
    text = "what a figure should be, such as length=25, choices=4..8 or, in quotes, 'busts<10%%'"
    parser.add_argument(
        "--target", **many, required=needs_target, metavar="FIGURE=VALUE", help=text
    )


def read_vary(game: str, words: list[str]) -> dict[str, list[Any]]:
    """Each option's values, from words such as track=6..12 and geese.copies=0..2."""
    vary = {}
    for word in words:
        try:
            name, _, text = word.partition("=")
            option, dot, part = name.partition(".")
            name = option_name(game, option) + dot + part.lower()
            if name in vary:
                raise OptionError(f"{name} is given twice")
            vary[name] = _values(game, name, text)
        except (OptionError, argparse.ArgumentTypeError) as error:
            raise OptionError(f"--vary {quote(word)}: {error}") from None
    return vary


def _values(game: str, name: str, text: str) -> list[Any]:
    if name == "bots":
        return list(option_value(game, name, text))
    if name.endswith(".letters"):
        return list(dict.fromkeys(text.replace(",", "")))
    default = load_game(game).options.get(name)
    if not text and isinstance(default, bool):
        return [False, True]
    values: list[Any] = []
    for piece in text.split(",", MAX_SETTINGS):
        if not piece:
            raise OptionError(f"a value is missing; write {name}=ONE,OTHER")
        if is_deck(default):
            values.append(None if piece == BUILT_IN else option_value(game, name, piece))
        else:
            texts = islice(product(*map(_range, piece.split("/", 64))), MAX_SETTINGS + 1)
            for own in map("/".join, texts):
                values.append(whole_number(own) if "." in name else option_value(game, name, own))
        if len(values) > MAX_SETTINGS:
            raise OptionError(f"an option may have up to {MAX_SETTINGS:,} values; vary less")
    return values


def _range(text: str) -> list[str]:
    """The numbers of LOW..HIGH or LOW..HIGH:STEP. Any other text stands for itself."""
    first, dots, rest = text.partition("..")
    if not dots:
        return [text]
    last, colon, step = rest.partition(":")
    low, high, stride = map(whole_number, (first, last, step if colon else "1"))
    if low > high or stride < 1:
        raise OptionError("a range is LOW..HIGH or LOW..HIGH:STEP, and must go upwards")
    return list(map(str, islice(range(low, high + 1, stride), MAX_SETTINGS + 1)))


def deck_files(game: Game, vary: dict[str, list[Any]]) -> list[str]:
    """The files among the values."""
    return [path for name in vary if is_deck(game.options.get(name)) for path in vary[name] if path]


def read_target(words: list[str]) -> dict[str, str]:
    """Each figure's target, from words such as length=25, busts<10% and busts=<10%."""
    target = {}
    for word in words:
        if not (found := re.fullmatch(r"\s*([\w-]+)\s*(?:=|(?=[<>]))(.+)", word)):
            raise OptionError(f"--target {quote(word)}: write FIGURE=VALUE, as in length=25")
        name = found[1].lower().replace("-", "_")
        if name in target:
            raise OptionError(
                f"--target {quote(word)}: {name} is given twice; a range is LOW..HIGH"
            )
        target[name] = found[2]
    return target
