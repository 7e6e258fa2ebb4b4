"""Options as OpenSpiel's parameters, and back.

A parameter is a flag, a 32-bit integer or a text. To survive a game string, a text must not read as
a number, and must hold none of `,()=/|`.
"""

from collections.abc import Mapping
from functools import cache, partial
from typing import Any, TypeAlias

from wingbeat import Game, load_game
from wingbeat._text.options import read_value, spell_value
from wingbeat.adapters._openspiel_hooks import Codec, hooks_of

Parameters: TypeAlias = dict[str, bool | int | str]


@cache
def _codecs(name: str) -> Mapping[str, Codec]:
    """The game's own codecs, and one for each other option that may be a list or `None`."""
    codecs: dict[str, Codec] = {
        option: (partial(spell_value, separator=";"), partial(read_value, default=default))
        for option, default in load_game(name).options.items()
        if default is None or isinstance(default, list)
    }
    return {**codecs, **hooks_of(name).codecs}


def to_parameters(game: Game) -> Parameters:
    """All of a game's options."""
    options, codecs = game.options, _codecs(game.name)
    return options | {option: encode(options[option]) for option, (encode, _) in codecs.items()}


def from_parameters(name: str, parameters: Mapping[str, Any]) -> Game:
    """The game that some or all of its parameters describe."""
    options = dict(parameters)
    for option, (_, decode) in _codecs(name).items():
        if option in options:
            options[option] = decode(options[option])
    return load_game(name, **options)
