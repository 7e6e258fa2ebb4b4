"""The three games in plain Python, written to be read rather than to be fast.

The reference shares no code with the native core. It has the same action ids, texts, views and
error classes, and the tests play the two against each other move for move.
"""

from wingbeat._errors import OptionError as _OptionError
from wingbeat.reference._base import Game as _Game
from wingbeat.reference._ducks import Ducks as _Ducks
from wingbeat.reference._flockers import Flockers as _Flockers
from wingbeat.reference._options import unknown as _unknown
from wingbeat.reference._seeds import Seeds as _Seeds

__all__ = ["load_game"]

_GAMES: dict[str, type[_Game]] = {game.name: game for game in (_Ducks, _Seeds, _Flockers)}


def load_game(name: str, **options: object) -> _Game:
    """The game of that name. Its states always stop at chance steps."""
    if not isinstance(name, str):
        raise TypeError(f"a game's name must be a str, not {name!r}")
    if name not in _GAMES:
        raise _OptionError(_unknown("game", name, _GAMES))
    return _GAMES[name](options)
