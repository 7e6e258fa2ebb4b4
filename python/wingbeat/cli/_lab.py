"""What the lab's commands share: their outputs, and the run itself."""

import argparse
import json
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from wingbeat._extras import require
from wingbeat.cli._long_run import check_distinct, showing_what_is_known
from wingbeat.cli._parser import Parser, output_file
from wingbeat.cli._progress import stage_bars
from wingbeat.cli._scheduler import connect
from wingbeat.lab._csv import check_writable, write_table

DEFAULT_GAMES = "some seconds' worth for the game and the bots, and the same every time"


def add_output_arguments(parser: Parser, rows: str, page: str = "also write an HTML page") -> None:
    parser.add_argument("--out", "-o", type=output_file, metavar="FILE", help=page)
    parser.add_argument("--json", action="store_true", help="print every figure as JSON")
    parser.add_argument("--csv", type=output_file, metavar="FILE", help=f"write a row for {rows}")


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
