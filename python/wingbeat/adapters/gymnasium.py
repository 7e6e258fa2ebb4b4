"""One seat against bots, in Gymnasium.

Importing this registers `wingbeat/Ducks-v0`, `wingbeat/Seeds-v0` and `wingbeat/Flockers-v0`, for
`gymnasium.make` and `gymnasium.make_vec`. Their keywords are those of `env` and `vector_env`.
"""

from typing import TYPE_CHECKING, Any, SupportsIndex

from wingbeat import Game
from wingbeat._extras import require
from wingbeat._native import GAMES
from wingbeat.adapters._common import OnIllegal, RenderMode, Reward
from wingbeat.adapters._opponents import Opponents, Seat

if TYPE_CHECKING:
    from gymnasium.vector import AutoresetMode

_gymnasium = require("gymnasium", "gymnasium")

from wingbeat.adapters._gymnasium_single import SeatEnv  # noqa: E402
from wingbeat.adapters._gymnasium_vector import SeatVectorEnv  # noqa: E402

__all__ = ["env", "vector_env"]


def env(
    game: Game | str,
    opponents: Opponents = "random",
    seat: Seat = 0,
    *,
    reward: Reward = "return",
    on_illegal: OnIllegal = "end",
    render_mode: RenderMode = None,
    **options: Any,
) -> SeatEnv:
    """An environment in which the learner plays `seat` of a game, or of a name with `options`.

    `opponents` is one bot, or a list with one for each other seat. The reward is the seat's return,
    paid at the end. The legal actions are in `info["action_mask"]` and `action_masks()`.

    `seat="random"` draws a seat for each episode, and gives it in `info["seat"]`. `reward="score"`
    also pays each change in the seat's score.

    An illegal action ends the episode at the lowest reward, with `info["illegal_action"]` set. With
    `on_illegal="raise"` it raises `IllegalActionError` and changes nothing.

    If a game ends before the learner's first move, the first step ignores its action and says so.
    """
    return SeatEnv(
        game,
        opponents,
        seat,
        reward=reward,
        on_illegal=on_illegal,
        render_mode=render_mode,
        **options,
    )


def vector_env(
    game: Game | str,
    num_envs: SupportsIndex,
    opponents: Opponents = "random",
    seat: Seat = 0,
    *,
    reward: Reward = "return",
    on_illegal: OnIllegal = "end",
    render_mode: RenderMode = None,
    autoreset_mode: "AutoresetMode | str" = "NextStep",
    threads: SupportsIndex | None = None,
    **options: Any,
) -> SeatVectorEnv:
    """`num_envs` of `env` on one native batch, which plays the opponents too.

    By default a finished row restarts in the next step, as in Gymnasium's own vector environments.
    Its other two autoreset modes work as well.
    """
    return SeatVectorEnv(
        game,
        num_envs,
        opponents,
        seat,
        reward=reward,
        on_illegal=on_illegal,
        render_mode=render_mode,
        autoreset_mode=autoreset_mode,
        threads=threads,
        **options,
    )


for _name in GAMES:
    _gymnasium.register(
        f"wingbeat/{_name.title()}-v0",
        entry_point=f"{__name__}:SeatEnv",
        vector_entry_point=f"{__name__}:SeatVectorEnv",
        kwargs={"game": _name},
    )
