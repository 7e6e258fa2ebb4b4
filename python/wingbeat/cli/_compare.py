"""`wingbeat compare`."""

import argparse
from functools import partial
from typing import Any

from wingbeat import OptionError, load_game
from wingbeat._text.wording import quote
from wingbeat.cli import _lab
from wingbeat.cli._options import deck_paths, given_options, make_game, option_name, option_value
from wingbeat.cli._parser import Parser
from wingbeat.lab import compare


def configure(parser: Parser) -> None:
    parser.usage = "%(prog)s GAME [flags] --vs NAME=VALUE ... [--vs NAME=VALUE ...]"
    parser.epilog = (
        "The flags give the first setting, and each --vs another, as changes to it. For example: "
        "wingbeat compare flockers --players 3 --vs geese=mine.csv --vs track=8 bust_loses=on"
    )
    _lab.add_arguments(parser, "each figure of each setting")
    parser.add_argument(
        "--vs",
        action="append",
        nargs="+",
        required=True,
        metavar="NAME=VALUE",
        help="a setting to compare with the first: any of the game's options, or bots=BOT,BOT; "
        "NAME= puts an option back to its default",
    )
    text = "other bots to check the verdicts with (default: a weaker and a stronger expert)"
    _lab.add_stage_arguments(parser, "across", text, "setting with each")


def run(args: argparse.Namespace) -> None:
    base = {**given_options(args), "bots": args.bots}
    settings, decks = [], []
    all_changes: list[list[str]] = [[], *args.vs]
    for changes in all_changes:
        try:
            options = _changed(args.game, base, changes)
            bots = options.pop("bots", None)
            game = make_game(args.game, options)
        except (OptionError, argparse.ArgumentTypeError) as error:
            place = f"--vs {quote(' '.join(changes))}: " if changes else ""
            raise OptionError(f"{place}{error}") from None
        settings.append((game, bots))
        decks.append(deck_paths(game, options))
    files = [path for paths in decks for path in paths.values()]
    _lab.run(args, partial(compare, settings, **_lab.stage(args, "across")), decks, files)


def _changed(game: str, base: dict[str, Any], changes: list[str]) -> dict[str, Any]:
    """The first setting's options and bots, with these changes."""
    options, defaults = dict(base), {**load_game(game).options, "bots": ""}
    seen = set()
    for change in changes:
        name, equals, text = change.partition("=")
        name = option_name(game, name)
        if name in seen:
            raise OptionError(f"{name} is given twice; give each setting a --vs of its own")
        seen.add(name)
        if not equals and not isinstance(defaults[name], bool):
            raise OptionError(f"{name} needs a value, as in {name}=VALUE")
        if equals and not text:
            options.pop(name, None)
        else:
            options[name] = option_value(game, name, text or "on")
    return options
