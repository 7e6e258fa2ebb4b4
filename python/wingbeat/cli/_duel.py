"""`wingbeat duel`."""

import argparse
from functools import partial

from wingbeat import OptionError
from wingbeat.cli import _lab
from wingbeat.cli._parser import Parser
from wingbeat.lab import duel


def configure(parser: Parser) -> None:
    parser.usage = "%(prog)s GAME --bots NEW OLD [--elo N] [flags]"
    _lab.add_arguments(
        parser,
        "the duel",
        default_bots="none",
        games="the most games that it may play",
        bots="the new bot and then the old",
    )
    text = "the gain that should not be missed (default: 10)"
    parser.add_argument("--elo", type=float, default=10, metavar="N", help=text)


def run(args: argparse.Namespace) -> None:
    if not isinstance(args.bots, list) or len(args.bots) != 2:
        raise OptionError("a duel needs two bots, as in --bots NEW OLD")
    game, decks = _lab.game_and_decks(args)
    _lab.run(args, partial(duel, game, *args.bots, elo=args.elo), decks, decks.values())
