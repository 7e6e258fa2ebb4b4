"""`wingbeat sweep`."""

import argparse
import re
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from wingbeat import OptionError, load_game
from wingbeat._text.wording import quote
from wingbeat.cli import _lab
from wingbeat.cli._options import (
    add_game_arguments,
    add_run_arguments,
    deck_paths,
    given_options,
    make_game,
    option_name,
    option_value,
)
from wingbeat.cli._parser import Parser, whole_number
from wingbeat.lab import sweep
from wingbeat.lab._grid import BUILT_IN, MAX_SETTINGS


def configure(parser: Parser) -> None:
    parser.usage = "%(prog)s GAME --vary NAME=VALUES ... [--target FIGURE=VALUE ...] [flags]"
    parser.epilog = (
        "For example: wingbeat sweep flockers --vary track=6..12 players=2..5 --target length=25"
    )
    add_game_arguments(parser)
    parser.add_argument(
        "--vary",
        action="extend",
        nargs="+",
        required=True,
        metavar="NAME=VALUES",
        help="an option, or bots, with its values: 6..12, 10..50:10, 2,4 or built-in,mine.csv",
    )
    parser.add_argument(
        "--target",
        action="extend",
        nargs="+",
        default=[],
        metavar="FIGURE=VALUE",
        help="what a figure should be, such as length=25, unfairness=0 or busts=10%%",
    )
    add_run_arguments(
        parser,
        default_games=_lab.DEFAULT_GAMES,
        default_bots="greedy",
        games="the games of each close contender",
    )
    page = "where to write the page (default: GAME-sweep.html, or no page with --json or --csv)"
    _lab.add_output_arguments(parser, "each setting", page)


def run(args: argparse.Namespace) -> None:
    options, vary = given_options(args), read_vary(args.game, args.vary)
    game = make_game(args.game, options)
    if not (args.out or args.json or args.csv):
        args.out = Path(f"{game.name}-sweep.html")
    decks = deck_paths(game, options)
    varied = [vary[name] for name in vary if isinstance(game.options.get(name), list)]
    files = [*decks.values(), *(path for paths in varied for path in paths if path)]
    play = partial(sweep, game, vary, read_target(args.target), bots=args.bots)
    _lab.run(args, play, decks, files)


def read_vary(game: str, words: list[str]) -> dict[str, list[Any]]:
    """Each option's values, from words such as track=6..12."""
    vary = {}
    for word in words:
        try:
            name, _, text = word.partition("=")
            name = option_name(game, name)
            if name in vary:
                raise OptionError(f"{name} is given twice")
            vary[name] = _values(game, name, text)
        except (OptionError, argparse.ArgumentTypeError) as error:
            raise OptionError(f"--vary {quote(word)}: {error}") from None
    return vary


def _values(game: str, name: str, text: str) -> list[Any]:
    if name == "bots":
        return list(option_value(game, name, text))
    default = load_game(game).options[name]
    if not text and isinstance(default, bool):
        return [False, True]
    values: list[Any] = []
    for piece in text.split(",", MAX_SETTINGS):
        if not piece:
            raise OptionError(f"a value is missing; write {name}=ONE,OTHER")
        if type(default) is int and ".." in piece:
            values += islice(_range(piece), MAX_SETTINGS + 1)
        elif isinstance(default, list) and piece == BUILT_IN:
            values.append(None)
        else:
            values.append(option_value(game, name, piece))
        if len(values) > MAX_SETTINGS:
            raise OptionError(f"a sweep may have up to {MAX_SETTINGS:,} settings; vary less")
    return values


def _range(text: str) -> range:
    first, _, rest = text.partition("..")
    last, colon, step = rest.partition(":")
    low, high, stride = map(whole_number, (first, last, step if colon else "1"))
    if low > high or stride < 1:
        raise OptionError("a range is LOW..HIGH or LOW..HIGH:STEP, and must go upwards")
    return range(low, high + 1, stride)


def read_target(words: list[str]) -> dict[str, float]:
    """Each figure's target, from words such as length=25 and busts=10%."""
    target = {}
    for word in words:
        name, _, text = word.partition("=")
        name = name.lower().replace("-", "_")
        if len(text) > 70 or not re.fullmatch(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?%?", text):
            raise OptionError(f"--target {quote(word)}: write FIGURE=NUMBER, as in length=25")
        if name in target:
            raise OptionError(f"--target {quote(word)}: that figure is given twice")
        target[name] = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    return target
