"""`wingbeat report`."""

import argparse
from functools import partial
from pathlib import Path

from wingbeat import OptionError
from wingbeat.cli import _lab
from wingbeat.cli._options import (
    add_game_arguments,
    add_run_arguments,
    deck_paths,
    given_options,
    make_game,
    read_bots,
)
from wingbeat.cli._parser import Parser, output_file, whole_number
from wingbeat.lab import report

# For each stage: what its bots are, their default, and what its games are counted by.
_STAGES = {
    "across": ("the bots to repeat the main figures with", "three levels of expert", "bot"),
    "ladder": ("the bots to rank", "those of --across", "pairing"),
}


def configure(parser: Parser) -> None:
    parser.usage = "%(prog)s GAME [flags]"
    add_game_arguments(parser)
    add_run_arguments(parser, default_games=_lab.DEFAULT_GAMES, default_bots="greedy")
    for name, (bots, default, unit) in _STAGES.items():
        either = parser.add_mutually_exclusive_group()
        text = f"{bots}, weakest first (default: {default})"
        parser.add_argument(f"--{name}", group=either, nargs="+", metavar="BOT", help=text)
        parser.add_argument(
            f"--no-{name}", group=either, action="store_true", help="leave that out"
        )
        text = f"the games of each {unit} (default: some seconds' worth)"
        parser.add_argument(f"--{name}-games", type=whole_number, metavar="N", help=text)
    text = "who plays the paired games that rate the cards (default: --bots, or expert for greedy)"
    parser.add_argument("--card-bots", nargs="+", metavar="BOT", help=text)
    text = "how many of those to play; 0 rates the cards from the main games' deals"
    parser.add_argument("--card-games", type=whole_number, metavar="N", help=text)
    page = "where to write the page (default: GAME-report.html, or no page with --json or a CSV)"
    _lab.add_output_arguments(parser, "each game", page)
    for flag, deck in (("--cards-csv", "goose"), ("--terrain-csv", "terrain")):
        text = f"write a row for each distinct {deck} card, with its figures"
        parser.add_argument(flag, type=output_file, metavar="FILE", help=text)


def run(args: argparse.Namespace) -> None:
    options = given_options(args)
    game = make_game(args.game, options)
    tables = {"cards": args.cards_csv, "terrain": args.terrain_csv}
    if any(tables.values()) and "geese" not in game.options:
        raise OptionError(f"{game.name} has no cards to write")
    if args.terrain_csv and args.card_games == 0:
        raise OptionError("--terrain-csv needs the paired games; leave out --card-games 0")
    if not (args.out or args.json or args.csv or any(tables.values())):
        args.out = Path(f"{game.name}-report.html")
    decks = deck_paths(game, options)
    play = partial(
        report,
        game,
        bots=args.bots,
        ladder=[] if args.no_ladder else args.ladder and read_bots(args.ladder),
        ladder_games=args.ladder_games,
        across=[] if args.no_across else args.across and read_bots(args.across),
        across_games=args.across_games,
        card_bots=args.card_bots and read_bots(args.card_bots),
        card_games=args.card_games,
        names=decks,
        csv=args.csv,
    )
    _lab.run(args, play, decks, decks.values(), tables)
