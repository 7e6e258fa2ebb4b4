"""A game server's loop on `Match`, speaking JSON lines on standard input and output.

    python examples/server.py table.json --game seeds

In:  {"seat": 1, "play": "catch", "revision": 1}, or with --undo {"seat": 1, "undo": true}
Out: {"to": 0, "revision": 1, "view": {...}, "moves": [...], "since": 0, "events": [...]} for each
     seat after each change, or {"to": 1, "code": "stale", "error": "..."} for the sender alone.

A client sends back its last revision, so that a move which is sent twice is refused. It keeps the
first "since" of the events that it has, and adds the new ones: after an undo that is none.

The match is saved after each play, and resumed if the file exists. A real server takes "seat" from
the sender's session, and delivers each line only to the seat in "to".
"""

import argparse
import json
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import wingbeat as wb

Message = dict[str, Any]


class Table:
    """One match, its file, and how many events the seats have been sent."""

    def __init__(self, match: wb.Match, path: Path, *, allow_undo: bool = False) -> None:
        match.save(path)
        self.match, self.path, self.allow_undo = match, path, allow_undo
        self.seats = range(match.game.num_players())
        self.sent, self.undos = 0, match.undos()

    def updates(self) -> list[Message]:
        """What each seat may do and see, and the events that are new to it."""
        match = self.match
        since = self.sent if self.undos == match.undos() else 0
        self.sent, self.undos = since + len(match.events(since=since)), match.undos()
        return [
            {
                "to": seat,
                "revision": match.revision(seat),
                "view": match.view(seat),
                "moves": match.moves(seat),
                "since": since,
                "events": match.events(seat, since, effects=True),
            }
            for seat in self.seats
        ]

    def change(self, seat: int, act: Callable[[], None]) -> list[Message]:
        """Changes the match, and tells nobody until it is saved."""
        try:
            act()
        except wb.IllegalActionError as error:
            return [{"to": seat, "code": error.code, "error": str(error)}]
        self.match.save(self.path)
        return self.updates()

    def answer(self, line: str | bytes) -> list[Message]:
        """The messages that one request causes."""
        try:
            request = {"revision": None} | json.loads(line)
        except (ValueError, TypeError, RecursionError):
            request = {}
        # A seat of None would play for whoever is to move, so it must never reach `play`.
        seat, revision = request.get("seat"), request.get("revision")
        if type(seat) is int and seat in self.seats and type(revision) in (int, type(None)):
            match request:
                case {"play": str(text)}:
                    return self.change(seat, lambda: self.match.play(text, seat, revision=revision))
                case {"undo": True} if self.allow_undo:
                    return self.change(seat, self.match.undo)
        expected = f'{{"seat": 0 to {self.seats[-1]}, "play": "a move\'s text", "revision": 1}}'
        return [{"to": None, "code": "bad_request", "error": f"a request is {expected}"}]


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
    parser.add_argument("--undo", action="store_true", help="let any seat take the last play back")
    args = parser.parse_args()
    try:
        if args.save.exists():
            match = wb.Match.load(args.save)
        else:
            match = wb.Match(wb.load_game(args.game, players=args.players), args.seed)
        for message in serve(Table(match, args.save, allow_undo=args.undo), sys.stdin.buffer):
            print(json.dumps(message), flush=True)
    except (wb.WingbeatError, OSError) as error:
        parser.exit(2, f"error: {error}\n")


if __name__ == "__main__":
    main()
