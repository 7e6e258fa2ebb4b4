"""Options as OpenSpiel's parameters, and back.

A parameter is a flag, a 32-bit integer or a text. To survive a game string, a text must not read as
a number, and must hold none of `,()=/|`.
"""

from collections.abc import Mapping
from typing import Any, TypeAlias

from wingbeat import Game, load_game
from wingbeat.adapters._openspiel_hooks import hooks_of

Parameters: TypeAlias = dict[str, bool | int | str]


def to_parameters(game: Game) -> Parameters:
    """All of a game's options."""
    options, codecs = game.options, hooks_of(game.name).codecs
    return options | {option: encode(options[option]) for option, (encode, _) in codecs.items()}


def from_parameters(name: str, parameters: Mapping[str, Any]) -> Game:
    """The game that some or all of its parameters describe."""
    options = dict(parameters)
    for option, (_, decode) in hooks_of(name).codecs.items():
        if option in options:
            options[option] = decode(options[option])
    return load_game(name, **options)
