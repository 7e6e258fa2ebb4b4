"""The command line.

A command is a line in `_COMMANDS` and a module `_NAME.py`, imported only when it is used, with
`configure(parser)`, which adds its arguments, and `run(args)`, which may give an exit status.
It refuses bad input by raising a `WingbeatError` or an `OSError`.
"""

import io
import os
import sys
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from importlib import import_module

from wingbeat import OptionError, WingbeatError, __version__
from wingbeat._text.wording import listing, quote, suggestion
from wingbeat.cli._parser import Parser
from wingbeat.cli._signals import Signalled, on_ending_signals

__all__ = ["main"]

_COMMANDS = {
    "simulate": "play many games between bots, and count who wins",
    "play": "play in the terminal or a browser, against bots or one another",
    "replay": "check a saved match, print it, and review its moves",
    "report": "write a page on a game's balance, length, luck and cards",
    "playtests": "set people's saved games beside the bots' figures",
    "compare": "play settings on matched seeds, and say how they differ",
    "sweep": "try every combination of some options, and rank them by your targets",
    "tune": "search many options, or a deck, for the least change that meets your targets",
    "tournament": "rate bots, your own among them, by strength and cost",
    "duel": "test whether a new bot is stronger than an old one",
    "decks": "write out the default decks of Flockers, to edit",
    "cards": "draw Flockers decks to print, and for Tabletop Simulator",
}

_BAD_INPUT = 2
# As a shell reports the death of a program by SIGINT and by SIGPIPE.
_INTERRUPTED = 130
_PIPE_CLOSED = 141


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line, by default on `sys.argv`, and give the exit status."""
    try:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")
        if sys.platform == "win32":  # The classic console prints ANSI codes until told not to.
            import colorama

            colorama.just_fix_windows_console()
        status = _run(list(sys.argv[1:] if argv is None else argv))
        if sys.stdout is not None:
            sys.stdout.flush()
        return status
    except KeyboardInterrupt:
        return _fail("interrupted", _INTERRUPTED)
    except Signalled as signalled:
        return _fail("told to end", signalled.status)
    except BrokenPipeError:
        _flush_or_drop_output()
        return _PIPE_CLOSED
    except OSError as error:
        place = "" if error.filename is None else f"{error.filename}: "
        return _fail(f"error: {place}{error.strerror or error}", _BAD_INPUT)
    except (WingbeatError, ModuleNotFoundError) as error:
        return _fail(" ".join([f"error: {error}", *getattr(error, "__notes__", ())]), _BAD_INPUT)


def _run(words: list[str]) -> int:
    name, *rest = words or ["--help"]
    if name == "help" and rest:
        name, rest = rest[0], ["--help"]
    if name in ("-h", "--help", "help"):
        print(_overview())
        return 0
    if name == "--version":
        print(f"wingbeat {__version__}")
        return 0
    if name not in _COMMANDS:
        hint = suggestion(name, [*_COMMANDS, "--help", "--version"])
        raise OptionError(f"unknown command {quote(name)}{hint}; use {listing(_COMMANDS)}")
    command, summary = import_module(f"{__name__}._{name}"), _COMMANDS[name]
    parser = Parser(prog=f"wingbeat {name}", description=f"{summary[0].upper()}{summary[1:]}.")
    command.configure(parser)
    try:
        args = parser.parse_args(rest)
    except SystemExit:  # It has printed its help.
        return 0
    with nullcontext() if name == "play" else on_ending_signals():  # `play` has its own handler.
        return command.run(args) or 0


def _overview() -> str:
    return "\n".join(
        [
            "usage: wingbeat COMMAND ...",
            "",
            "Fast simulation of Feed the Ducks, Seeds and Flockers.",
            "",
            "commands:",
            *(f"  {name:<12}{summary}" for name, summary in _COMMANDS.items()),
            "",
            "`wingbeat COMMAND --help` lists a command's flags. `--version` gives the version.",
        ]
    )


def _fail(message: str, status: int) -> int:
    _flush_or_drop_output()
    if sys.stderr is not None:
        with suppress(OSError):
            print(f"wingbeat: {message}", file=sys.stderr)
    return status


def _flush_or_drop_output() -> None:
    """Output that cannot be written would make Python complain again as it exits."""
    try:
        if sys.stdout is not None:
            sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
