"""The games in plain Python, written to be read rather than to be fast.

The reference shares no rule with the native core. It has the same action ids, texts, views and
error classes, and the tests play the two against each other move for move. Each game's rules
are in `wingbeat/games/NAME/reference.py`.
"""

from wingbeat import games as _games
from wingbeat._errors import OptionError as _OptionError
from wingbeat.reference._base import Game as _Game
from wingbeat.reference._options import unknown as _unknown

__all__ = ["load_game"]


def load_game(name: str, **options: object) -> _Game:
    """The game of that name. Its states always stop at chance steps."""
    if not isinstance(name, str):
        raise TypeError(f"a game's name must be a str, not {name!r}")
    if name not in _games.NAMES:
        raise _OptionError(_unknown("game", name, _games.NAMES))
    game: _Game = _games.load_part(name, "reference").GAME(options)
    return game
