"""What `wingbeat play` reads from the terminal, and the words that it writes there."""

import io
import sys
import textwrap
from collections.abc import Sequence
from contextlib import suppress
from itertools import groupby

from wingbeat import CHANCE
from wingbeat.games import load_part
from wingbeat.render._words import revealed
from wingbeat.views import Analysis, Event

_WIDTH = 80
_NO_BREAK = "\N{NO-BREAK SPACE}"
_LONGEST_LINE = 10_000

COMMANDS = {
    "hint": "ask a bot that sees only what you see",
    "undo": "go back to your previous decision",
    "save": "write the game to a file: save, or save FILE",
    "board": "show the position and your moves again",
    "help": "show this",
    "quit": "leave, with the chance to save",
}


def ask(prompt: str) -> str:
    """A line of input. It avoids `input`, whose history would show a secret to the next person."""
    print(prompt, end="", flush=True)
    if sys.stdin is None:
        raise EOFError
    line = sys.stdin.readline(_LONGEST_LINE)
    if not line:
        raise EOFError
    if not sys.stdin.isatty():
        print()
    return line.strip()


def confirm(question: str) -> bool:
    while (answer := ask(f"{question} (yes or no) ").lower()) not in ("y", "yes", "n", "no"):
        pass
    return answer.startswith("y")


def accept_any_bytes() -> None:
    if isinstance(sys.stdin, io.TextIOWrapper):
        with suppress(io.UnsupportedOperation):  # It has been read from already.
            sys.stdin.reconfigure(errors="replace")


def clear() -> None:
    """Wipe the screen and its scrollback, and drop keys typed ahead, such as a second Enter."""
    print("\x1b[H\x1b[2J\x1b[3J", end="", flush=True)
    if sys.platform != "win32" and sys.stdin is not None and sys.stdin.isatty():
        import termios

        termios.tcflush(sys.stdin, termios.TCIFLUSH)


def say(text: str, first: str = "", rest: str = "") -> None:
    """Print wrapped text, which is never broken at a `_NO_BREAK`."""
    wrapper = textwrap.TextWrapper(_WIDTH, first, rest, break_on_hyphens=False)
    print(wrapper.fill(text).replace(_NO_BREAK, " "))


def show_help(game: str) -> None:
    say(load_part(game, "cli").GUIDE)
    print("\nType a move, or its number in the list. Or:")
    for command, effect in COMMANDS.items():
        print(f"  {command:<7}{effect}")


def show_moves(legal: Sequence[str]) -> None:
    cells = [f"{number:>3}) {text}" for number, text in enumerate(legal, 1)]
    width = max(map(len, cells)) + 1
    across = max(1, _WIDTH // width)
    for first in range(0, len(cells), across):
        print("".join(cell.ljust(width) for cell in cells[first : first + across]).rstrip())


def show_events(events: Sequence[Event], names: Sequence[str]) -> None:
    """A line for each run of steps by one seat, or by chance. A roll tells of its sealed picks."""
    opened = max((event["index"] for event in events if "revealed" in event), default=-1)
    told = (event for event in events if event["text"] != "?" or event["index"] > opened)
    for player, run in groupby(told, lambda event: event["player"]):
        who = "Chance" if player == CHANCE else names[player]
        say(", ".join(_step(event, names) for event in run), f"  {who}: ", "    ")


def _step(event: Event, names: Sequence[str]) -> str:
    text = "a sealed pick" if event["text"] == "?" else event["text"].replace(" ", _NO_BREAK)
    return text + revealed(event, names)


def show_hint(choice: str, analysis: Analysis) -> None:
    """The bot's choice, and its figures for the leading moves."""
    actions = analysis["actions"]
    share = "of the search" if any(entry["visits"] for entry in actions) else "of the time"
    ranked = sorted(actions, key=lambda entry: (entry["text"] != choice, -entry["probability"]))[:3]
    width = max(len(entry["text"]) for entry in ranked)
    print(f"Hint: {choice}")
    for entry in ranked:
        if (value := entry["value"]) is not None:
            print(
                f"  {entry['text']:<{width}}  {entry['probability']:>4.0%} {share}, "
                f"expected return {value:+z.3f}"
            )
