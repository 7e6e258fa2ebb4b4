"""`wingbeat playtests`."""

import argparse
import json
import sys
from pathlib import Path

from wingbeat.cli._long_run import check_distinct
from wingbeat.cli._options import read_bots
from wingbeat.cli._parser import Parser, output_file, whole_number
from wingbeat.cli._progress import stage_bars
from wingbeat.lab import playtests
from wingbeat.lab._csv import check_writable
from wingbeat.lab._playtests import files_of


def configure(parser: Parser) -> None:
    text = "saved matches, or folders of them"
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help=text)
    text = "who plays the games to set beside people's (default: a competent expert)"
    parser.add_argument("--bots", nargs="+", metavar="BOT", help=text)
    text = "how many of those for each set of options (default: some seconds' worth)"
    parser.add_argument("--games", type=whole_number, metavar="N", help=text)
    text = "the same seed gives the same figures (default: 0)"
    parser.add_argument("--seed", type=whole_number, default=0, metavar="N", help=text)
    parser.add_argument("--threads", type=whole_number, metavar="N", help="(default: one a core)")
    parser.add_argument("--out", "-o", type=output_file, metavar="FILE", help="also write a page")
    parser.add_argument("--json", action="store_true", help="print every figure as JSON")
    parser.add_argument(
        "--csv", type=output_file, metavar="FILE", help="write a row for each person"
    )


def run(args: argparse.Namespace) -> None:
    outputs = list(filter(None, [args.out, args.csv]))
    check_distinct(outputs, [str(file) for path in args.files for file in files_of(path)])
    for path in outputs:
        check_writable(path)
    bots = args.bots and read_bots(args.bots)
    with stage_bars() as bars:
        result = playtests(
            args.files, bots, games=args.games, seed=args.seed, threads=args.threads, progress=bars
        )
    print(json.dumps(result.to_dict(), indent=2) if args.json else result)
    for path, write in ((args.out, result.to_html), (args.csv, result.to_csv)):
        if path:
            write(path)
            print(f"Wrote {path}", file=sys.stderr if args.json else sys.stdout)
