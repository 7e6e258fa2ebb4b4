"""`wingbeat report`."""

import argparse
from pathlib import Path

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
from wingbeat.lab import report


def configure(parser: Parser) -> None:
    parser.usage = "%(prog)s GAME [flags]"
    add_game_arguments(parser)
    add_run_arguments(parser, default_games=_lab.DEFAULT_GAMES, default_bots="greedy")
    ladder = parser.add_mutually_exclusive_group()
    parser.add_argument(
        "--ladder",
        group=ladder,
        nargs="+",
        metavar="BOT",
        help="the bots to rank, weakest first (default: random, greedy and a short search)",
    )
    parser.add_argument(
        "--no-ladder", group=ladder, action="store_true", help="leave the ladder out"
    )
    parser.add_argument(
        "--ladder-games",
        type=whole_number,
        metavar="N",
        help="the games of each pairing on the ladder (default: some seconds' worth)",
    )
    parser.add_argument(
        "--out",
        "-o",
        type=output_file,
        metavar="FILE",
        help="where to write the page (default: GAME-report.html, or no page with --json or --csv)",
    )
    parser.add_argument("--json", action="store_true", help="print every figure as JSON")
    parser.add_argument("--csv", type=output_file, metavar="FILE", help="write a row for each game")


def run(args: argparse.Namespace) -> None:
    options = given_options(args)
    game = make_game(args.game, options)
    page = args.out or (None if args.json or args.csv else Path(f"{game.name}-report.html"))
    decks = deck_paths(game, options)
    _lab.check_distinct([page, args.csv], list(decks.values()))
    _lab.check_page(page)
    with _lab.stage_bars() as progress:
        result = report(
            game,
            args.games,
            args.bots,
            args.seed,
            args.threads,
            ladder=[] if args.no_ladder else args.ladder and split_bots(args.ladder),
            ladder_games=args.ladder_games,
            csv=args.csv,
            progress=progress,
        )
    result._set_command(decks)
    _lab.deliver(result, args, page)
