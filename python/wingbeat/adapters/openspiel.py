"""The games in OpenSpiel.

Importing this registers `wingbeat_ducks`, `wingbeat_seeds` and `wingbeat_flockers`, whose
parameters are the games' options.
"""

from typing import Any

from wingbeat import Game
from wingbeat._extras import require
from wingbeat.adapters._common import as_game

require("pyspiel", "openspiel")

from wingbeat.adapters._openspiel_game import SpielGame  # noqa: E402

__all__ = ["load_game"]


def load_game(game: Game | str, **options: Any) -> SpielGame:
    """A game, or a name with `options`, as a `pyspiel.Game`. Its `str` is its game string.

    This saves writing decks and rings in the text forms that `pyspiel.load_game` takes.
    """
    return SpielGame(as_game(game, options))
