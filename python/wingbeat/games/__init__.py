"""Each game's own Python code, in a folder of its name. It is internal: use `wingbeat.load_game`.

Shared code never names a game. It asks `load_part` for one of these modules, which every game has:

| Part | What it defines |
| --- | --- |
| `reference` | `GAME`, the rules in plain Python |
| `words` | `VARIANTS`, `seat_name`, `progress`, `task` and `standing`: phrases about a view |
| `text` | `STYLES` and `lines`, which draw a view in a terminal |
| `lab` | `STUDY`, the game's own statistics, which `report.html` beside it lays out |
| `cli` | `GUIDE` and `OPTION_HELP`, the command line's help |
| `openspiel` | `HOOKS`, what OpenSpiel needs beyond the common interface |
"""

from functools import cache
from importlib import import_module
from types import ModuleType

__all__: list[str] = []

NAMES = ("ducks", "seeds", "flockers")


@cache
def load_part(game: str, part: str) -> ModuleType:
    """Import one of a game's modules."""
    if game not in NAMES:
        raise LookupError(f"the game {game!r} is not in wingbeat.games.NAMES")
    return import_module(f"{__name__}.{game}.{part}")
