"""The arguments that commands share: a game with its options, and who plays how many games."""

import argparse
import os
from collections.abc import Iterable
from functools import cache, partial
from typing import Any

from wingbeat import Game, OptionError, load_game, read_deck
from wingbeat._bots.files import read_bot
from wingbeat._decks._path import split_sheet
from wingbeat._native import GAMES
from wingbeat._text.options import is_deck, read_value, spell_value
from wingbeat._text.wording import listing, quote, suggestion
from wingbeat.cli._parser import Parser, output_file, whole_number
from wingbeat.cli._scheduler import add_scheduler_argument
from wingbeat.games import load_part

# Flags come from the games' options. Help for the other options is in each game's `cli` module.
_COMMON_HELP = {
    "players": "how many seats there are",
    "max_turns": "the turns after which a game is truncated",
}
_SWITCHES = {"on": True, "true": True, "yes": True, "off": False, "false": False, "no": False}
_PREFIX = "option_"  # Keeps a game's options apart from a command's own arguments.


@cache
def _defaults() -> dict[str, dict[str, Any]]:
    """Each option's default, by the games that have it."""
    defaults: dict[str, dict[str, Any]] = {}
    for game in GAMES:
        for option, default in load_game(game).options.items():
            defaults.setdefault(option, {})[game] = default
    return defaults


def flag(option: str) -> str:
    """The flag that sets an option."""
    return f"--{option.replace('_', '-')}"


def add_game_arguments(parser: Parser, *, required: bool = True) -> None:
    """Add GAME, as `args.game`, and a flag for each option of each game."""
    parser.add_argument(
        "game", metavar="GAME", type=_game, nargs=None if required else "?", help=listing(GAMES)
    )
    groups: dict[str, Any] = {}
    for option, defaults in sorted(_defaults().items(), key=lambda item: -len(item[1])):
        title = f"options of {listing(defaults, 'and')}"
        if title not in groups:
            groups[title] = parser.add_argument_group(title)
        game, default = next(iter(defaults.items()))
        kind: dict[str, Any]
        if isinstance(default, bool):
            kind = {"action": _Switch}
        elif isinstance(default, int):
            kind = {"type": whole_number, "metavar": "N"}
        elif is_deck(default):
            kind = {"metavar": "FILE"}
        elif default is None or isinstance(default, list):
            kind = {"type": partial(read_value, default=default), "metavar": option.upper()}
        else:
            kind = {"type": type(default), "metavar": option.upper()}
        shown = dict.fromkeys(map(_show, defaults.values()))
        about = _COMMON_HELP.get(option) or load_part(game, "cli").OPTION_HELP[option]
        text = f"{about} (default: {listing(shown)})"
        parser.add_argument(
            flag(option), group=groups[title], dest=_PREFIX + option, help=text, **kind
        )


def _game(name: str) -> str:
    if name.lower() not in GAMES:
        raise argparse.ArgumentTypeError(
            f"unknown game {quote(name)}{suggestion(name, GAMES)}; use {listing(GAMES)}"
        )
    return name.lower()


def _show(default: object) -> str:
    if isinstance(default, bool):
        return "on" if default else "off"
    return "built in" if is_deck(default) else spell_value(default).strip("[]")


def given_options(args: argparse.Namespace) -> dict[str, Any]:
    """The game options that were given as flags, with decks still as paths."""
    given = {option: getattr(args, _PREFIX + option) for option in _defaults()}
    return {option: value for option, value in given.items() if value is not None}


def make_game(name: str, options: dict[str, Any]) -> Game:
    """The game with these options, where a deck is a path."""
    own = [option for option, defaults in _defaults().items() if name in defaults]
    read = dict(options)
    for option, value in options.items():
        if option in own and is_deck(_defaults()[option][name]):
            file, sheet = split_sheet(str(value))
            read[option] = read_deck(file, option, sheet=sheet)
        elif option not in own and option in _defaults():
            raise OptionError(
                f"{flag(option)} is an option of {listing(_defaults()[option], 'and')}; "
                f"{name} has {listing(map(flag, own), 'and')}"
            )
    return load_game(name, **read)


def deck_paths(game: Game, given: dict[str, Any]) -> dict[str, str]:
    """Those of the given options that are decks."""
    return {name: path for name, path in given.items() if is_deck(game.options[name])}


def add_run_arguments(
    parser: argparse.ArgumentParser,
    *,
    default_games: str,
    default_bots: str = "random",
    games: str = "how many games to play",
    bots: str = "one bot for all seats, or one a seat",
) -> None:
    """Add `--games`, `--bots`, `--seed`, `--threads`, `--scheduler` and `--checkpoint`.

    `args.games` is None unless given; `default_games` says in words what the command does then.
    `args.bots` is one bot for all seats or a list with one a seat, as `simulate` takes them.
    """
    parser.add_argument(
        "--games",
        type=_positive,
        metavar="N",
        help=f"{games} (default: {default_games})",
    )
    parser.add_argument(
        "--bots",
        action=_Bots,
        nargs="+",
        default=default_bots.split() if " " in default_bots else default_bots,
        metavar="BOT",
        help=f"{bots}: random, greedy, expert:level=5, mcts:iterations=2000, perfect, "
        "a network as net.safetensors:simulations=64, "
        f"or your own as file.py:name (default: {default_bots})",
    )
    parser.add_argument(
        "--seed",
        type=whole_number,
        default=0,
        metavar="N",
        help="the same seed gives the same games (default: 0)",
    )
    parser.add_argument(
        "--threads", type=whole_number, metavar="N", help="how many threads (default: one a core)"
    )
    add_scheduler_argument(parser)
    parser.add_argument(
        "--checkpoint",
        type=output_file,
        metavar="FILE",
        help="keep the progress in this file, and go on from it if it is there",
    )


def _positive(text: str) -> int:
    number = whole_number(text)
    if number < 1:
        raise argparse.ArgumentTypeError(f"must be at least 1, not {number}")
    return number


def split_bots(words: Iterable[str]) -> list[str]:
    """Split bot specs at commas, except within a file's name or one bot's settings."""
    specs: list[str] = []
    for word in words:
        # Unlike Path's, this test raises nothing for a word too long to be a file's name.
        file = next(filter(os.path.isfile, (word, word.rpartition(":")[0])), "")
        pieces = word.removeprefix(file).split(",")
        if file:
            specs.append(file + pieces.pop(0).strip())
        for piece in map(str.strip, pieces):
            if specs and "=" in piece and ":" not in piece:
                specs[-1] += f"{',' if ':' in specs[-1] else ':'}{piece}"
            elif piece:
                specs.append(piece)
    return specs


def read_bots(words: Iterable[str]) -> list[Any]:
    """The bots that these words name, with those in users' files loaded."""
    return [read_bot(spec) for spec in split_bots(words)]


def option_name(game: str, text: str) -> str:
    """The option, or "bots", that stands before the "=" of NAME=VALUE."""
    name, known = text.lower().replace("-", "_"), [*load_game(game).options, "bots"]
    if name not in known:
        hint = suggestion(name, known)
        raise OptionError(f"{game} has no option {quote(name)}{hint}; use {listing(known)}")
    return name


def option_value(game: str, name: str, text: str) -> Any:
    """What stands after it. A deck is still a path."""
    if name == "bots":
        return read_bots([text])
    default = _defaults()[name][game]
    if isinstance(default, bool):
        if text.lower() not in _SWITCHES:
            raise OptionError(f"{name} is on or off, not {quote(text)}")
        return _SWITCHES[text.lower()]
    if isinstance(default, int):
        return whole_number(text)
    if is_deck(default):
        # Not every shell expands the tilde in geese=~/mine.csv.
        return os.path.expanduser(text)  # noqa: PTH111
    return text if isinstance(default, str) else read_value(text, default)


class _Switch(argparse.Action):
    """A flag and its opposite. The one in argparse would take `--no-repeat` to mean False."""

    def __init__(self, option_strings: list[str], dest: str, **settings: Any) -> None:
        [on] = option_strings
        off = f"--{on.removeprefix('--no-')}" if on.startswith("--no-") else f"--no-{on[2:]}"
        super().__init__([on, off], dest, nargs=0, **settings)

    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
        setattr(namespace, self.dest, option_string == self.option_strings[0])


class _Bots(argparse.Action):
    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
        specs = vars(namespace).setdefault("_given_bots", [])  # A repeated flag adds seats.
        specs += read_bots(values)
        setattr(namespace, self.dest, specs[0] if len(specs) == 1 else specs)
