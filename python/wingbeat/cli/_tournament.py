"""`wingbeat tournament`."""

import argparse
from functools import partial

from wingbeat.cli import _lab
from wingbeat.cli._options import (
    add_game_arguments,
    add_run_arguments,
    deck_paths,
    given_options,
    make_game,
)
from wingbeat.cli._parser import Parser
from wingbeat.lab import tournament


def configure(parser: Parser) -> None:
    parser.usage = "%(prog)s GAME --bots BOT BOT ... [flags]"
    add_game_arguments(parser)
    add_run_arguments(
        parser,
        default_games=_lab.DEFAULT_GAMES,
        default_bots="random greedy expert:level=1 expert:level=3 expert:level=5",
        games="the games of each pairing",
        bots="the bots to rate",
    )
    _lab.add_output_arguments(parser, "each bot")


def run(args: argparse.Namespace) -> None:
    options = given_options(args)
    game = make_game(args.game, options)
    bots, decks = (
        args.bots if isinstance(args.bots, list) else [args.bots],
        deck_paths(game, options),
    )
    _lab.run(args, partial(tournament, game, bots), decks, decks.values())
