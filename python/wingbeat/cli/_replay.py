"""`wingbeat replay`."""

import argparse
from pathlib import Path

from wingbeat import CHANCE, Match
from wingbeat._text.wording import count
from wingbeat.cli._parser import output_file, whole_number
from wingbeat.render._words import revealed, seat_names
from wingbeat.views import Event


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", type=Path, help="a match, as Match.save writes it")
    parser.add_argument(
        "--seat",
        type=whole_number,
        metavar="N",
        help="show what this seat saw, counting from 0 (default: what a spectator saw)",
    )
    parser.add_argument(
        "--html", type=output_file, metavar="PATH", help="write a page that steps through the match"
    )


def run(args: argparse.Namespace) -> None:
    match = Match.load(args.file)
    events, names = match.events(args.seat), seat_names(match.view())
    if args.html is not None:
        match.to_html(args.html, args.seat)
    print(f"{match.game!r}: {count(len(events), 'step')}, all legal\n")
    for event in events:
        print(_line(event, names, len(str(len(events)))))
    print(f"\n{match.state.render(args.seat)}")
    if args.html is not None:
        print(f"\nWrote {args.html}")


def _line(event: Event, names: list[str], width: int) -> str:
    who = "chance" if event["player"] == CHANCE else names[event["player"]].lower()
    return f"{event['index'] + 1:>{width}}  {who:<6}  {event['text']}{revealed(event, names)}"
