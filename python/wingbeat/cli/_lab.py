"""What the lab's commands share: their outputs, and the run itself."""

import argparse
import json
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from wingbeat import Game
from wingbeat._extras import require
from wingbeat.cli._long_run import check_distinct, showing_what_is_known
from wingbeat.cli._options import (
    add_game_arguments,
    add_run_arguments,
    deck_paths,
    given_options,
    make_game,
    read_bots,
)
from wingbeat.cli._parser import Parser, output_file, whole_number
from wingbeat.cli._progress import stage_bars
from wingbeat.cli._scheduler import connect
from wingbeat.lab._csv import check_writable, write_table

DEFAULT_GAMES = "as many as a pilot finds to fit in half a minute on two cores"
_DEFAULT_BOTS = "a competent expert"


def add_arguments(
    parser: Parser, rows: str, page: str = "also write an HTML page", **run: str
) -> None:
    """Add the game, the run and the outputs. `run` rewords the help of the run's flags."""
    add_game_arguments(parser)
    add_run_arguments(
        parser, **{"default_games": DEFAULT_GAMES, "default_bots": _DEFAULT_BOTS} | run
    )
    if "default_bots" not in run:
        parser.set_defaults(bots=None)
    parser.add_argument("--out", "-o", type=output_file, metavar="FILE", help=page)
    parser.add_argument("--json", action="store_true", help="print every figure as JSON")
    parser.add_argument("--csv", type=output_file, metavar="FILE", help=f"write a row for {rows}")


def add_stage_arguments(parser: Parser, name: str, bots: str, unit: str) -> None:
    """Add the flags of `across` or the ladder: its bots, its games, and leaving it out."""
    either = parser.add_mutually_exclusive_group()
    parser.add_argument(f"--{name}", group=either, nargs="+", metavar="BOT", help=bots)
    parser.add_argument(f"--no-{name}", group=either, action="store_true", help="leave that out")
    text = f"the games of each {unit} (default: some seconds' worth)"
    parser.add_argument(f"--{name}-games", type=whole_number, metavar="N", help=text)


def stage(args: argparse.Namespace, name: str) -> dict[str, Any]:
    """Those flags as keywords."""
    given = vars(args)
    bots = [] if given[f"no_{name}"] else given[name] and read_bots(given[name])
    return {name: bots, f"{name}_games": given[f"{name}_games"]}


def game_and_decks(args: argparse.Namespace) -> tuple[Game, dict[str, str]]:
    """The game that the flags give, and the paths of its decks."""
    options = given_options(args)
    game = make_game(args.game, options)
    return game, deck_paths(game, options)


def run(
    args: argparse.Namespace,
    play: Callable[..., Any],
    paths: Any,
    decks: Iterable[str],
    tables: dict[str, Path | None] | None = None,
) -> None:
    """Check the outputs, call `play`, print its result, and write the files.

    `paths` names the decks for the command that repeats the run, and `decks` lists every deck file.
    `tables` gives the file for each of the result's lists of rows: by default `--csv` for `rows`.
    """
    tables = {"rows": args.csv} if tables is None else tables
    files = list(
        filter(None, [args.out, args.csv, *(p for p in tables.values() if p is not args.csv)])
    )
    check_distinct([*files, args.checkpoint], decks)
    if args.out:
        require("matplotlib", "plot")
    for path in files:
        check_writable(path)

    def show(result: Any) -> None:
        result._set_command(paths)
        print(json.dumps(result.to_dict(), indent=2) if args.json else result)

    common = {name: getattr(args, name) for name in ("games", "seed", "threads", "checkpoint")}
    with connect(args.scheduler) as client, showing_what_is_known(args, show), stage_bars() as bars:
        result = play(**common, executor=client, progress=bars)
    result._set_command(paths)
    failures = []
    try:  # Neither a file that fails nor a closed pipe may cost the other outputs.
        for name, file in {**tables, "page": args.out}.items():
            try:
                if file and name == "page":
                    result.to_html(file)
                elif file:
                    write_table(getattr(result, name), file)
            except OSError as error:
                failures.append(error)
                files.remove(file)
    finally:
        show(result)
    for path in files:
        print(f"Wrote {path}", file=sys.stderr if args.json else sys.stdout)
    if failures:
        raise failures[0]
