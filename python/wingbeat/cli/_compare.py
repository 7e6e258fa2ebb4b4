"""`wingbeat compare`."""

import argparse
import os
from typing import Any

from wingbeat import OptionError, load_game
from wingbeat._wording import listing, quote, suggestion
from wingbeat.cli import _lab
from wingbeat.cli._options import (
    add_game_arguments,
    add_run_arguments,
    deck_paths,
    given_options,
    make_game,
    split_bots,
)
from wingbeat.cli._parser import Parser, output_file, whole_number
from wingbeat.lab import compare

_DEFAULT_BOTS = "greedy"
_SWITCHES = {"on": True, "true": True, "yes": True, "off": False, "false": False, "no": False}


def configure(parser: Parser) -> None:
    parser.usage = "%(prog)s GAME [flags] --vs NAME=VALUE ... [--vs NAME=VALUE ...]"
    parser.epilog = (
        "The flags give the first setting, and each --vs another, as changes to it. For example: "
        "wingbeat compare flockers --players 3 --vs geese=mine.csv --vs track=8 bust_loses=on"
    )
    add_game_arguments(parser)
    parser.add_argument(
        "--vs",
        action="append",
        nargs="+",
        required=True,
        metavar="NAME=VALUE",
        help="a setting to compare with the first: any of the game's options, or bots=BOT,BOT; "
        "NAME= puts an option back to its default",
    )
    add_run_arguments(parser, default_games=_lab.DEFAULT_GAMES, default_bots=_DEFAULT_BOTS)
    parser.add_argument(
        "--out", "-o", type=output_file, metavar="FILE", help="also write an HTML page"
    )
    parser.add_argument("--json", action="store_true", help="print JSON instead of tables")


def run(args: argparse.Namespace) -> None:
    base = {**given_options(args), "bots": args.bots}
    settings, decks = [], []
    all_changes: list[list[str]] = [[], *args.vs]
    for changes in all_changes:
        try:
            options = _changed(args.game, base, changes)
            bots = options.pop("bots", _DEFAULT_BOTS)
            game = make_game(args.game, options)
        except (OptionError, argparse.ArgumentTypeError) as error:
            place = f"--vs {quote(' '.join(changes))}: " if changes else ""
            raise OptionError(f"{place}{error}") from None
        settings.append((game, bots))
        decks.append(deck_paths(game, options))
    _lab.check_distinct([args.out], [path for paths in decks for path in paths.values()])
    _lab.check_page(args.out)
    with _lab.stage_bars() as progress:
        result = compare(
            settings, args.games, seed=args.seed, threads=args.threads, progress=progress
        )
    result._set_command(decks)
    _lab.deliver(result, args, args.out)


def _changed(game: str, base: dict[str, Any], changes: list[str]) -> dict[str, Any]:
    """The first setting's options and bots, with these changes."""
    options, defaults = dict(base), {**load_game(game).options, "bots": ""}
    seen = set()
    for change in changes:
        name, equals, text = change.partition("=")
        name = name.lower().replace("-", "_")
        if name not in defaults:
            hint = suggestion(name, defaults)
            raise OptionError(f"{game} has no option {quote(name)}{hint}; use {listing(defaults)}")
        if name in seen:
            raise OptionError(f"{name} is given twice; give each setting a --vs of its own")
        seen.add(name)
        if not equals and not isinstance(defaults[name], bool):
            raise OptionError(f"{name} needs a value, as in {name}=VALUE")
        if equals and not text:
            options.pop(name, None)
        else:
            options[name] = _value(name, text or "on", defaults[name])
    return options


def _value(name: str, text: str, default: object) -> object:
    if name == "bots":
        return split_bots([text])
    if isinstance(default, bool):
        if text.lower() not in _SWITCHES:
            raise OptionError(f"{name} is on or off, not {quote(text)}")
        return _SWITCHES[text.lower()]
    if isinstance(default, int):
        return whole_number(text)
    # Not every shell expands the tilde in geese=~/mine.csv.
    return os.path.expanduser(text) if isinstance(default, list) else text  # noqa: PTH111
