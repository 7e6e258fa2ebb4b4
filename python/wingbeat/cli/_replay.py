"""`wingbeat replay`."""

import argparse
from pathlib import Path

from wingbeat import CHANCE, Match, OptionError
from wingbeat._text.wording import count, printable
from wingbeat.cli._parser import output_file, whole_number
from wingbeat.cli._play_screen import show_review
from wingbeat.render._words import seat_names


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", type=Path, help="a match, as Match.save writes it")
    parser.add_argument(
        "--seat",
        type=whole_number,
        metavar="N",
        help="show what this seat saw, counting from 0 (default: what a spectator saw)",
    )
    parser.add_argument(
        "--review",
        action="store_true",
        help="give each seat's chances at each decision, and its mistakes with the better moves",
    )
    parser.add_argument(
        "--html", type=output_file, metavar="PATH", help="write a page that steps through the match"
    )


def run(args: argparse.Namespace) -> None:
    match = Match.load(args.file)
    events, names = match.events(args.seat, effects=True), seat_names(match.view())
    is_secret = match.game._facts()["has_secrets"] and not match.state.is_terminal()
    if args.review and args.seat is None and is_secret:
        raise OptionError("a review would show secrets of a game that is not over; give --seat")
    review = match.review(seat=args.seat) if args.review else []
    if args.html is not None:
        match.to_html(args.html, args.seat)
    print(f"{match.game!r}: {count(len(events), 'step')}, all legal")
    if match.players:
        print(printable(", ".join(map(": ".join, zip(names, match.players, strict=True)))))
    print()
    chances = {one["index"]: " ".join(f"{p:4.0%}" for p in one["chances"]) for one in review}
    digits, width = len(str(len(events))), max((len(event["text"]) for event in events), default=0)
    for event in events:
        who = "chance" if event["player"] == CHANCE else names[event["player"]].lower()
        odds = f"{chances.get(event['index'], ''):{5 * len(names)}} " if review else ""
        step = f"{event['index'] + 1:>{digits}}  {who:<6}  {event['text']:<{width}}"
        print(f"{step}  {odds}{printable(event['words'])}")
    print(f"\n{match.state.render(args.seat)}")
    if review:
        print("\nThe percentages are each seat's chances before a move, as its mover could tell.")
        show_review(review, events, names)
    if args.html is not None:
        print(f"\nWrote {args.html}")
