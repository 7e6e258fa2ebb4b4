"""A game server's loop on `Match`, speaking JSON lines on standard input and output.

    python examples/server.py table.json --game seeds

In:  {"seat": 1, "play": "catch"}
Out: {"to": 0, "view": {...}, "events": [...]} for each seat after each play, or
     {"to": 1, "error": "..."} for the sender alone.

The match is saved after each play, and resumed if the file exists. A real server takes "seat" from
the sender's session, and delivers each line only to the seat in "to".
"""

import argparse
import json
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import wingbeat as wb

Message = dict[str, Any]


class Table:
    """One match, its file, and how many events the seats have been sent."""

    def __init__(self, match: wb.Match, path: Path) -> None:
        match.save(path)
        self.match = match
        self.path = path
        self.seats = range(match.game.num_players())
        self.sent = 0

    def updates(self) -> list[Message]:
        """Each seat's view, and the events that are new to it."""
        since = self.sent
        self.sent += len(self.match.events(since=since))
        return [
            {"to": seat, "view": self.match.view(seat), "events": self.match.events(seat, since)}
            for seat in self.seats
        ]

    def play(self, seat: int, text: str) -> list[Message]:
        """Plays a move, and tells nobody of it until it is saved."""
        try:
            self.match.play(text, seat)
        except wb.IllegalActionError as error:
            return [{"to": seat, "error": str(error)}]
        self.match.save(self.path)
        return self.updates()

    def answer(self, line: str | bytes) -> list[Message]:
        """The messages that one request causes."""
        try:
            request = json.loads(line)
        except (ValueError, RecursionError):
            request = None
        # A seat of None would play for whoever is to move, so it must never reach `play`.
        match request:
            case {"seat": int(seat), "play": str(text)} if type(seat) is int and seat in self.seats:
                return self.play(seat, text)
        expected = f'{{"seat": 0 to {self.seats[-1]}, "play": "an action\'s text"}}'
        return [{"to": None, "error": f"a request is {expected}"}]


def serve(table: Table, lines: Iterable[str | bytes]) -> Iterator[Message]:
    """Brings the seats up to date, then answers requests until the game or the input ends."""
    yield from table.updates()
    requests = iter(lines)
    while table.match.waiting() and (line := next(requests, None)) is not None:
        yield from table.answer(line)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("save", type=Path, help="where the match is kept")
    parser.add_argument("--game", default="seeds", help="for a new match (default: seeds)")
    parser.add_argument("--players", type=int, default=2, help="for a new match (default: 2)")
    parser.add_argument("--seed", type=int, help="for a new match (default: from the system)")
    args = parser.parse_args()
    try:
        if args.save.exists():
            match = wb.Match.load(args.save)
        else:
            match = wb.Match(wb.load_game(args.game, players=args.players), args.seed)
        for message in serve(Table(match, args.save), sys.stdin.buffer):
            print(json.dumps(message), flush=True)
    except (wb.WingbeatError, OSError) as error:
        parser.exit(2, f"error: {error}\n")


if __name__ == "__main__":
    main()
