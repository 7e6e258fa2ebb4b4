"""`wingbeat sweep`."""

import argparse
from functools import partial
from pathlib import Path

from wingbeat.cli import _lab, _vary
from wingbeat.cli._parser import Parser
from wingbeat.lab import sweep


def configure(parser: Parser) -> None:
    parser.usage = "%(prog)s GAME --vary NAME=VALUES ... [--target FIGURE=VALUE ...] [flags]"
    parser.epilog = (
        "For example: wingbeat sweep flockers --vary track=6..12 players=2..5 --target length=25"
    )
    page = "where to write the page (default: GAME-sweep.html, or no page with --json or --csv)"
    _lab.add_arguments(parser, "each setting", page, games="the games of each close contender")
    _vary.add_arguments(parser, "an option, or bots, with its values", needs_target=False)


def run(args: argparse.Namespace) -> None:
    vary, target = _vary.read_vary(args.game, args.vary), _vary.read_target(args.target)
    game, decks = _lab.game_and_decks(args)
    if not (args.out or args.json or args.csv):
        args.out = Path(f"{game.name}-sweep.html")
    files = [*decks.values(), *_vary.deck_files(game, vary)]
    _lab.run(args, partial(sweep, game, vary, target, bots=args.bots), decks, files)
