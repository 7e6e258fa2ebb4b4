"""Bots from users' files: `file.py:name`, and a network as `net.safetensors:simulations=64`."""

import re
import sys
from contextlib import redirect_stdout
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any, TypeAlias

from wingbeat._bots.imports import run_file
from wingbeat._bots.networks import Policy, Search
from wingbeat._errors import OptionError
from wingbeat._inputs import note_input
from wingbeat._native import Bot, Network, search_settings
from wingbeat._text.wording import printable, quote, suggestion

# A file's path, the bot's name in it, and its content. A worker gets this, and needs no file.
Origin: TypeAlias = tuple[str, str, bytes]

_NETWORK = re.compile(r"(.*\.safetensors)(?::(.*))?", re.IGNORECASE | re.DOTALL)
_ORIGINS: dict[int, tuple[Any, Origin]] = {}  # By each bot's id, which holding the bot keeps valid.


def names_file(spec: str) -> bool:
    return spec.endswith(".py") or spec.rpartition(":")[0].endswith(".py")


def read_network(spec: str) -> Policy | Search | str:
    """The bot that `net.safetensors:settings` names. Any other spec is given back as it is."""
    found = _NETWORK.fullmatch(spec)
    if not found:
        return spec
    path, text = found[1], found[2] or ""
    if not (file := Path(path).expanduser()).is_file():
        raise OptionError(f"the bot {quote(spec)}: there is no file {quote(path)}")
    network = Network.load(file)
    try:
        settings = search_settings(text)
        bot = Policy(network) if settings == {"simulations": 0} else Search(network, **settings)
    except (OptionError, TypeError) as error:
        raise OptionError(f"the bot {quote(spec)}: {error}") from None
    bot.spec = spec
    return bot


def read_bot(spec: str) -> Any:
    """The bot in the file that a spec names. Any other spec is given back as it is."""
    if not names_file(spec):
        return read_network(spec)
    if spec.endswith(".py"):
        raise OptionError(f"name the bot in {quote(spec)}, as in {quote(f'{spec}:my_bot')}")
    path, _, name = spec.rpartition(":")
    file = Path(path).expanduser()
    if not file.is_file():
        raise OptionError(f"the bot {quote(spec)}: there is no file {quote(path)}")
    note_input(file, "bot")
    return load_bot((path, name, file.read_bytes()))


def load_bot(origin: Origin) -> Any:
    path, name, source = origin
    names = vars(_module(Path(path).expanduser().absolute(), path, source))
    if name not in names:
        raise OptionError(f"{printable(path)} has no {quote(name)}{suggestion(name, names)}")
    if not (callable(names[name]) or isinstance(names[name], str | Bot)):
        kind = type(names[name]).__name__
        raise OptionError(f"{quote(name)} in {printable(path)} must be a bot, not {kind}")
    _ORIGINS[id(names[name])] = names[name], origin
    return names[name]


def origin_of(bot: Any) -> Origin | None:
    return None if isinstance(bot, str) or id(bot) not in _ORIGINS else _ORIGINS[id(bot)][1]


def is_native(bot: Any) -> bool:
    """Whether a bot plays with no Python, and so on any thread."""
    is_network = isinstance(bot, Policy | Search) and isinstance(bot._asked(), Network)
    return is_network or isinstance(bot, str | Bot)


def is_batched(bot: Any) -> bool:
    """Whether a bot decides for many games in one call of a function."""
    return isinstance(bot, Policy | Search) and not is_native(bot)


def bot_name(bot: Any) -> str:
    """A spec, `file.py:name`, the repr of one of our classes, or a function's name and "()"."""
    if origin := origin_of(bot):
        return f"{origin[0]}:{origin[1]}"
    if isinstance(bot, Policy | Search) and bot.spec:
        return bot.spec
    if isinstance(bot, Bot | Policy | Search):
        return re.sub(r" at 0x\w+", "", repr(bot))
    return bot if isinstance(bot, str) else f"{getattr(bot, '__name__', type(bot).__name__)}()"


def can_be_typed(name: str) -> bool:
    """Whether the command line takes a name that `bot_name` gave."""
    return not name.endswith((")", ">"))


@cache
def _module(file: Path, path: str, source: bytes) -> ModuleType:
    """Run the file once. What it prints is no part of a command's output."""
    try:
        with redirect_stdout(sys.stderr):
            return run_file(file, compile(source, path, "exec"), source)
    except (Exception, SystemExit) as error:
        fault = f"{path} failed as it was loaded: {type(error).__name__}: {error}"
        raise OptionError(printable(fault)) from error
