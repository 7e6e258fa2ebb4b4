"""Default numbers of games. They come from fixed estimates of cost, and never from the clock."""

import re
from collections.abc import Sequence
from functools import lru_cache
from statistics import fmean
from typing import Any

from wingbeat import Game, load_game, simulate
from wingbeat.lab._study import Costs, study_of
from wingbeat.lab._survey import Run

RANDOM_GAMES = 1_000_000
SEARCHED_GAMES = 100
_RANDOM_MICROSECONDS = 0.05
_PYTHON_MICROSECONDS = 200.0  # Nothing is known of a user's own bot.
_ROW_SECONDS = 2e-6  # What it takes to count a game.


def default_games(run: Run, seconds: float = 8) -> int:
    """A report's games, and a comparison's."""
    if all(bot == "random" for bot in run.bots):
        return RANDOM_GAMES
    if all(bot in ("random", "greedy", "perfect") for bot in run.bots):
        return _fewer_if_long(study_of(run.game.name).greedy_games, run.game)
    if all(isinstance(bot, str) and not bot.startswith("mcts") for bot in run.bots):
        return affordable(seconds, game_seconds(run.game, run.bots), SEARCHED_GAMES, RANDOM_GAMES)
    return SEARCHED_GAMES


def affordable(seconds: float, each: float, least: int, most: int) -> int:
    """How many things that take `each` fit in `seconds`, cut to two leading digits."""
    digits = str(int(min(seconds / each, most)))
    return min(most, max(least, int(digits[:2].ljust(len(digits), "0"))))


def game_seconds(game: Game, bots: Sequence[Any]) -> float:
    """Roughly the CPU time of one game between these bots."""
    costs = study_of(game.name).costs
    each = (_microseconds(bot, costs) * _steps(game, _stand_in(bot)) for bot in bots)
    return fmean(each) / 1e6 + _ROW_SECONDS


def _stand_in(bot: Any) -> str:
    """A quick bot whose games are about as long as this one's."""
    level = re.match(r"expert:level=(\d+)", bot) if isinstance(bot, str) else None
    return f"expert:level={min(int(level[1]), 4)}" if level else "greedy"


def _microseconds(bot: Any, costs: Costs) -> float:
    if not isinstance(bot, str):
        return _PYTHON_MICROSECONDS
    name, _, rest = bot.partition(":")
    settings = dict(setting.split("=") for setting in rest.split(",") if setting)
    if "seconds" in settings:
        return 1e6 * float(settings["seconds"])
    if name == "mcts":
        return costs.mcts_iteration * int(settings.get("iterations", 1000))
    if name == "expert":
        return costs.expert[int(settings.get("level", 5)) - 1]
    return _RANDOM_MICROSECONDS if name == "random" else costs.greedy


def _fewer_if_long(games: int, game: Game) -> int:
    """A default, cut to a round number if the options make games longer than usual."""
    usual, here = (_steps(g) * max(g.num_players(), 2) for g in (load_game(game.name), game))
    if here <= usual:
        return games
    digits = str(max(10, int(games * usual / here)))
    return int(digits[0].ljust(len(digits), "0"))


@lru_cache(maxsize=1024)
def _steps(game: Game, bot: str = "greedy") -> float:
    """A game's length, from a few games that are always the same."""
    return simulate(game, 8, bot, 0, 1).steps / 8
