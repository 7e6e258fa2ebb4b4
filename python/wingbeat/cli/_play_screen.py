"""What `wingbeat play` reads from the terminal, and the words that it writes there."""

import io
import sys
import textwrap
from collections.abc import Sequence
from contextlib import suppress
from itertools import dropwhile

from wingbeat import CHANCE
from wingbeat._text.wording import count, printable
from wingbeat.games import load_part
from wingbeat.views import Analysis, Event, Judgement

_WIDTH = 80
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


def is_interactive() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


def accept_any_bytes() -> None:
    if isinstance(sys.stdin, io.TextIOWrapper):
        with suppress(io.UnsupportedOperation):  # It has been read from already.
            sys.stdin.reconfigure(errors="replace")


def clear() -> None:
    """Wipe the screen and its scrollback, and drop keys typed ahead, such as a second Enter."""
    print("\x1b[H\x1b[2J\x1b[3J", end="", flush=True)
    if sys.platform != "win32" and is_interactive():
        import termios

        termios.tcflush(sys.stdin, termios.TCIFLUSH)


def say(text: str, first: str = "", rest: str = "") -> None:
    """Print wrapped text."""
    wrapper = textwrap.TextWrapper(_WIDTH, first, rest, break_on_hyphens=False)
    print(wrapper.fill(text))


def show_goal(game: str) -> None:
    say(load_part(game, "cli").GUIDE)


def show_help(game: str) -> None:
    show_goal(game)
    print("\nType a move, or its number in the list. Or:")
    for command, effect in COMMANDS.items():
        print(f"  {command:<7}{effect}")


def show_moves(legal: Sequence[str]) -> None:
    cells = [f"{number:>3}) {text}" for number, text in enumerate(legal, 1)]
    width = max(map(len, cells)) + 1
    across = max(1, _WIDTH // width)
    for first in range(0, len(cells), across):
        print("".join(cell.ljust(width) for cell in cells[first : first + across]).rstrip())


def show_events(heading: str, events: Sequence[Event]) -> None:
    """The events' words, without the first deal, or the sealed picks that a roll has since told."""
    opened = max((event["index"] for event in events if "revealed" in event), default=-1)
    played = dropwhile(lambda event: event["player"] == CHANCE and not events[0]["index"], events)
    if told := [event for event in played if event["text"] != "?" or event["index"] > opened]:
        print(heading)
        for event in told:
            say(printable(event["words"]), "  ", "    ")
        print()


def show_review(review: Sequence[Judgement], events: Sequence[Event], names: Sequence[str]) -> None:
    """Each mistake with the better move, and each seat's total."""
    for one in review:
        if one["verdict"]:
            words, chance = events[one["index"]]["words"], one["chances"][one["seat"]]
            print(
                f"Step {one['index'] + 1}, {names[one['seat']]}: {one['text']} is "
                f"{'an' if one['verdict'] == 'inaccuracy' else 'a'} {one['verdict']}. It loses "
                f"{one['loss']:.2f} in returns, from a chance of {chance:.0%}."
            )
            if events[one["index"]]["text"] != "?":
                say(printable(words), "  ", "    ")
            say(printable(f"Better is {one['best']}: {one['best_words']}"), "  ", "    ")
    for seat in sorted({one["seat"] for one in review}):
        own = [one for one in review if one["seat"] == seat]
        marked, loss = sum(bool(one["verdict"]) for one in own), sum(one["loss"] for one in own)
        print(
            f"{names[seat]}: {marked} of {count(len(own), 'decision')} marked, "
            f"and a mean loss of {loss / len(own):.3f}"
        )


def show_hint(choice: str, caveat: str, analysis: Analysis) -> None:
    """The bot's choice, and its figures for the leading moves."""
    actions = analysis["actions"]
    share = "of the search" if any(entry["visits"] for entry in actions) else "of the time"
    ranked = sorted(actions, key=lambda entry: (entry["text"] != choice, -entry["probability"]))[:3]
    width = max(len(entry["text"]) for entry in ranked)
    print(f"Hint: {choice}")
    if caveat:
        say(caveat, "  ", "  ")
    for entry in ranked:
        if (value := entry["value"]) is not None:
            print(
                f"  {entry['text']:<{width}}  {entry['probability']:>4.0%} {share}, "
                f"expected return {value:+z.3f}"
            )
