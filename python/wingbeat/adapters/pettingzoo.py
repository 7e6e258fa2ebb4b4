"""The games in PettingZoo. The agents are `player_0`, `player_1` and so on, by seat."""

from typing import Any

from wingbeat import Game
from wingbeat._extras import require
from wingbeat.adapters._common import OnIllegal, RenderMode, as_game

require("pettingzoo", "pettingzoo")

from wingbeat.adapters._pettingzoo_envs import RoundEnv, TurnEnv  # noqa: E402

__all__ = ["env", "parallel_env"]


def env(game: Game | str, *, render_mode: RenderMode = None, **options: Any) -> TurnEnv:
    """An AEC environment for a game, or for a name with `options`.

    An observation is `{"observation", "action_mask"}`, and a waiting agent's mask is all zeros.
    Every agent stays until the game is over, and is then paid its return. An illegal action
    raises `IllegalActionError` and changes nothing.
    """
    return TurnEnv(as_game(game, options), render_mode)


def parallel_env(
    game: Game | str,
    *,
    on_illegal: OnIllegal = "raise",
    render_mode: RenderMode = None,
    **options: Any,
) -> RoundEnv:
    """A parallel environment for simultaneous Seeds, in which a step is a whole round.

    An agent whose seed is down stays until the game is over, since a later arrival can choke it.
    Its `info["active"]` is false, its mask is all ones, and its action, if any, is ignored.

    An illegal action raises `IllegalActionError` and changes nothing. With `on_illegal="end"` it
    ends the episode instead: offenders get the lowest reward and `info["illegal_action"]`.
    """
    return RoundEnv(as_game(game, options), render_mode, on_illegal)
