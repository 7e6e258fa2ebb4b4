"""One seat of one game against bots, as a Gymnasium environment."""

from copy import copy
from typing import Any, SupportsIndex, TypeAlias

import gymnasium
import numpy as np
from numpy.typing import NDArray

from wingbeat import TERMINAL, Batch, Game, IllegalActionError, State, Step
from wingbeat.adapters import _common
from wingbeat.adapters._common import OnIllegal, RenderMode, Reward
from wingbeat.adapters._opponents import (
    PROGRESS,
    Opponents,
    Seat,
    arguments_of,
    is_random,
    moved,
    seat_bots,
)
from wingbeat.adapters._spaces import observation_box

_Observation: TypeAlias = NDArray[np.uint8]


class SeatEnv(_common.Versioned, gymnasium.Env[_Observation, Any]):
    """See `wingbeat.adapters.gymnasium.env`.

    The game is a batch of one row, so that bots play here exactly as in the vector environment.
    """

    metadata = _common.RENDER_METADATA
    render_mode: RenderMode
    _PROGRESS = PROGRESS
    _arguments = arguments_of

    def __init__(
        self,
        game: Game | str,
        opponents: Opponents = "random",
        seat: Seat = 0,
        *,
        reward: Reward = "return",
        on_illegal: OnIllegal = "end",
        render_mode: RenderMode = None,
        **options: Any,
    ) -> None:
        self.game = _common.as_game(game, options)
        self._random_seat = is_random(seat)
        self._reward = _common.one_of("reward", reward, "return", "score")
        self.seat, self._bots = seat_bots(self.game, opponents, seat)
        self._on_illegal = _common.one_of("on_illegal", on_illegal, "end", "raise")
        self.render_mode = _common.render_mode(render_mode)
        self.metadata = dict(self.metadata)
        self.observation_space = observation_box(self.game)
        self.action_space = gymnasium.spaces.Discrete(self.game.num_distinct_actions())
        self._batch: Batch | None = None
        self._mask = np.ones(self.game.num_distinct_actions(), np.bool_)
        self._ended = False

    @property
    def game_state(self) -> State:
        """A copy of the whole state, secrets included."""
        return self._require_batch()[0]

    def reset(
        self, *, seed: SupportsIndex | None = None, options: dict[str, Any] | None = None
    ) -> tuple[_Observation, dict[str, Any]]:
        """Starts a game, or goes on from `options["state"]`, up to the learner's first move."""
        start = _common.start_of(self.game, options)
        super().reset(seed=_common.as_seed(seed))
        batch = Batch(self.game, 1, self.np_random.integers(2**63), threads=1, autoreset=False)
        if start is not None:
            batch[0] = start
        seat = self.seat
        if self._random_seat:
            seat = int(self.np_random.integers(self.game.num_players()))
        now = self._advance(batch, seat)
        self.seat = seat
        self._batch, self._mask, self._ended = batch, now.mask[0], False
        return now.observation[0], self._publish(illegal=False)

    def step(self, action: Any) -> tuple[_Observation, float, bool, bool, dict[str, Any]]:
        """Plays the learner's action, and then the opponents' up to its next."""
        # On a copy, so that an opponent that fails changes nothing.
        batch = copy(self._require_batch())
        if self._ended:
            raise gymnasium.error.ResetNeeded("the episode is over: call reset() before step()")
        try:
            batch.step([action])
        except (IllegalActionError, TypeError) as error:
            if isinstance(error, TypeError) or self._on_illegal == "raise":
                raise type(error)(str(error).removeprefix("row 0: ")) from None
            self._mask, self._ended = np.ones_like(self._mask), True
            observation = self.game_state.observation_tensor(self.seat)
            lowest = self.game._facts()["lowest_return"]
            return observation, lowest, True, False, self._publish(illegal=True)
        now = self._advance(batch, self.seat)
        reward = batch[0].returns()[self.seat] if now.player.item() == TERMINAL else 0.0
        if self._reward == "score":
            reward += int((batch.scores() - self._require_batch().scores())[0, self.seat])
        self._batch, self._mask, self._ended = batch, now.mask[0], now.player.item() == TERMINAL
        terminated, truncated = now.terminated.item(), now.truncated.item()
        return now.observation[0], reward, terminated, truncated, self._publish(illegal=False)

    def action_masks(self) -> NDArray[np.bool_]:
        """By action, whether it is legal now. All are true once the game is over."""
        self._require_batch()
        return self._mask.copy()

    def render(self) -> Any:
        """The learner's view, as text or as pixels."""
        return _common.show(self.game_state, self.seat, self.render_mode)

    def _advance(self, batch: Batch, seat: int) -> Step:
        return batch._advance(seat, moved(self._bots, seat) if self._random_seat else self._bots)

    def _require_batch(self) -> Batch:
        if self._batch is None:
            raise gymnasium.error.ResetNeeded("there is no game yet: call reset() first")
        return self._batch

    def _publish(self, *, illegal: bool) -> dict[str, Any]:
        """Prints the game for a human, and gives the info."""
        if self.render_mode == "human":
            self.render()
        info = {"action_mask": self._mask.astype(np.int8), "illegal_action": illegal}
        return info | {"seat": self.seat} if self._random_seat else info
