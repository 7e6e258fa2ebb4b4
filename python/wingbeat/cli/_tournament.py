"""`wingbeat tournament`."""

import argparse
from functools import partial

from wingbeat.cli import _lab
from wingbeat.cli._parser import Parser
from wingbeat.lab import tournament


def configure(parser: Parser) -> None:
    parser.usage = "%(prog)s GAME --bots BOT BOT ... [flags]"
    _lab.add_arguments(
        parser,
        "each bot",
        default_bots="random greedy expert:level=1 expert:level=3 expert:level=5",
        games="the games of each pairing",
        bots="the bots to rate",
    )


def run(args: argparse.Namespace) -> None:
    game, decks = _lab.game_and_decks(args)
    bots = args.bots if isinstance(args.bots, list) else [args.bots]
    _lab.run(args, partial(tournament, game, bots), decks, decks.values())
