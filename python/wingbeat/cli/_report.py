"""`wingbeat report`."""

import argparse
from functools import partial
from pathlib import Path

from wingbeat import OptionError
from wingbeat.cli import _lab
from wingbeat.cli._options import read_bots
from wingbeat.cli._parser import Parser, output_file, whole_number
from wingbeat.lab import report


def configure(parser: Parser) -> None:
    parser.usage = "%(prog)s GAME [flags]"
    page = "where to write the page (default: GAME-report.html, or no page with --json or a CSV)"
    _lab.add_arguments(parser, "each game", page)
    text = "the bots to check the figures with, weakest first (default: three levels of expert)"
    _lab.add_stage_arguments(parser, "across", text, "bot")
    text = "the bots to rank, weakest first (default: those of --across)"
    _lab.add_stage_arguments(parser, "ladder", text, "pairing")
    text = "who plays the paired games that rate the cards (default: --bots, or a quick expert)"
    parser.add_argument("--card-bots", nargs="+", metavar="BOT", help=text)
    text = "how many of those to play; 0 rates the cards from the main games' deals"
    parser.add_argument("--card-games", type=whole_number, metavar="N", help=text)
    for flag, deck in (("--cards-csv", "goose"), ("--terrain-csv", "terrain")):
        text = f"write a row for each distinct {deck} card, with its figures"
        parser.add_argument(flag, type=output_file, metavar="FILE", help=text)


def run(args: argparse.Namespace) -> None:
    game, decks = _lab.game_and_decks(args)
    tables = {"cards": args.cards_csv, "terrain": args.terrain_csv}
    if any(tables.values()) and "geese" not in game.options:
        raise OptionError(f"{game.name} has no cards to write")
    if args.terrain_csv and args.card_games == 0:
        raise OptionError("--terrain-csv needs the paired games; leave out --card-games 0")
    if not (args.out or args.json or args.csv or any(tables.values())):
        args.out = Path(f"{game.name}-report.html")
    play = partial(
        report,
        game,
        bots=args.bots,
        **_lab.stage(args, "ladder"),
        **_lab.stage(args, "across"),
        card_bots=args.card_bots and read_bots(args.card_bots),
        card_games=args.card_games,
        names=decks,
        csv=args.csv,
    )
    _lab.run(args, play, decks, decks.values(), tables)
