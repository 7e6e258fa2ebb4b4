"""`wingbeat tune`."""

import argparse
import sys
from pathlib import Path
from typing import Any

from wingbeat._text.options import is_deck
from wingbeat.cli import _lab, _vary
from wingbeat.cli._long_run import check_distinct
from wingbeat.cli._parser import Parser, whole_number
from wingbeat.lab import Tuning, tune
from wingbeat.lab._csv import check_writable
from wingbeat.lab._tune import deck_file


def configure(parser: Parser) -> None:
    parser.usage = "%(prog)s GAME --vary NAME=VALUES ... --target FIGURE=VALUE ... [flags]"
    parser.epilog = (
        "geese.copies=0..2 frees the copies of each card, geese.copies.action=0..2 those of all "
        "the cards with one action together, and ground.letters=dg each letter. For example: "
        "wingbeat tune flockers --vary track=6..12 geese.copies.action=0..2 --target 'busts<20%%'"
    )
    _lab.add_arguments(
        parser,
        "each setting that was tried",
        games="the games of each close contender",
        default_games="as many as a pilot finds to fit in two minutes on two cores",
    )
    _vary.add_arguments(parser, "an option, or a part of one, with its values", needs_target=True)
    text = "the most settings to try (default: 200)"
    parser.add_argument("--trials", type=whole_number, metavar="N", help=text)
    text = "where to write the tuned game's decks, as tuned-NAME.csv (default: here)"
    parser.add_argument("--decks", type=Path, default=Path(), metavar="FOLDER", help=text)


def run(args: argparse.Namespace) -> None:
    vary, target = _vary.read_vary(args.game, args.vary), _vary.read_target(args.target)
    game, decks = _lab.game_and_decks(args)
    inputs = [*decks.values(), *_vary.deck_files(game, vary)]
    options = {*decks, *(name.partition(".")[0] for name in vary)}
    outputs = [deck_file(args.decks, name) for name in options if is_deck(game.options.get(name))]
    check_distinct([*outputs, args.out, args.csv, args.checkpoint], inputs)
    for path in outputs:
        check_writable(path)

    commands = []

    def play(**common: Any) -> Tuning:
        result = tune(game, vary, target, args.bots, args.trials, **common)
        commands.append(result.save(args.decks, decks))  # Before any other output can fail.
        return result

    _lab.run(args, play, decks, inputs)
    print(f"To play it: {commands[0]}", file=sys.stderr if args.json else sys.stdout)
