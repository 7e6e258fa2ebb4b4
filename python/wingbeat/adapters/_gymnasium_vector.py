"""One seat of many games against bots, as a Gymnasium vector environment on one native batch."""

from copy import copy
from typing import Any, SupportsIndex, TypeAlias

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from wingbeat import Batch, Bot, Game, IllegalActionError, OptionError, Step
from wingbeat.adapters import _common
from wingbeat.adapters._common import OnIllegal, RenderMode
from wingbeat.adapters._opponents import Opponents, seat_bots
from wingbeat.adapters._spaces import observation_box

_Observations: TypeAlias = NDArray[np.uint8]
_Flags: TypeAlias = NDArray[np.bool_]
_Transition: TypeAlias = tuple[_Observations, NDArray[np.float32], _Flags, _Flags, dict[str, Any]]


class SeatVectorEnv(_common.Versioned, VectorEnv[_Observations, Any, NDArray[Any]]):
    """See `wingbeat.adapters.gymnasium.vector_env`."""

    metadata = _common.RENDER_METADATA | {"autoreset_mode": AutoresetMode.SAME_STEP}
    render_mode: RenderMode

    def __init__(
        self,
        game: Game | str,
        num_envs: SupportsIndex,
        opponents: Opponents = "random",
        seat: SupportsIndex = 0,
        *,
        on_illegal: OnIllegal = "end",
        render_mode: RenderMode = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.SAME_STEP,
        threads: SupportsIndex | None = None,
        **options: Any,
    ) -> None:
        self.game = _common.as_game(game, options)
        self.seat, self._bots = seat_bots(self.game, opponents, seat)
        self._on_illegal = _common.one_of("on_illegal", on_illegal, "end", "raise")
        self.render_mode = _common.one_of("render_mode", render_mode, None, "ansi", "human")
        name = autoreset_mode.value if isinstance(autoreset_mode, AutoresetMode) else autoreset_mode
        names = (mode.value for mode in AutoresetMode)
        self._mode = AutoresetMode(_common.one_of("autoreset_mode", name, *names))
        self.metadata = self.metadata | {"autoreset_mode": self._mode}
        try:
            self.num_envs = len(Batch(self.game, num_envs, threads=threads))
        except (OptionError, TypeError) as error:
            raise type(error)(str(error).replace("size must", "num_envs must")) from None
        self._threads = threads
        self._all_random = all(isinstance(bot, Bot) and bot.spec == "random" for bot in self._bots)

        self.single_observation_space = observation_box(self.game)
        self.single_action_space = gymnasium.spaces.Discrete(self.game.num_distinct_actions())
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

        self._batch: Batch | None = None
        self._mask = np.ones((self.num_envs, self.game.num_distinct_actions()), np.bool_)
        # The rows whose end has been reported, and that have yet to restart.
        self._ended = np.zeros(self.num_envs, np.bool_)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[_Observations, dict[str, Any]]:
        """Starts a game in every row, or in those where `options["reset_mask"]` is true."""
        rows = self._rows_to_reset((options or {}).get("reset_mask"))
        if rows.all():
            super().reset(seed=seed)
            dice = self.np_random.integers(2**63)
            batch = Batch(self.game, self.num_envs, dice, self._threads, autoreset=False)
        elif seed is not None:
            raise OptionError(f"seed {seed!r} is for all rows: give it without a reset_mask")
        else:
            batch = copy(self._require_batch())
        now = batch._advance(self.seat, self._bots, rows, restart=not rows.all())
        self._batch, self._ended = batch, self._ended & ~rows
        return now.observation, self._publish(now, np.zeros_like(rows))

    def step(self, actions: ArrayLike) -> _Transition:
        """Plays the learner's action in each row, and then the opponents' up to its next."""
        batch = self._require_batch()
        if actions is None:
            raise TypeError("actions must be a list or array of integers, not None")
        if self._mode == AutoresetMode.DISABLED and self._ended.any():
            raise gymnasium.error.ResetNeeded(
                f"the episode in row {self._ended.argmax()} is over, and autoreset is disabled: "
                'call reset(options={"reset_mask": terminated | truncated})'
            )
        if not self._all_random:
            batch = copy(batch)  # so that an opponent that fails after a restart changes nothing
        live, illegal = ~self._ended, np.zeros(self.num_envs, np.bool_)
        try:
            now = batch._advance(self.seat, self._bots, live, actions)
        except IllegalActionError:
            illegal = live & _illegal_rows(actions, self._mask)
            if self._on_illegal == "raise" or not illegal.any():
                raise
            now = batch._advance(self.seat, self._bots, live & ~illegal, actions)
        if self._all_random:
            # The batch was not copied, so an interrupt from here on must force a reset.
            self._batch = None

        # A game that was over before the learner's first move ends here too.
        rewards = np.where(live, now.rewards[:, self.seat], np.float32(0))
        rewards[illegal] = self.game._facts()["lowest_return"]
        terminated, truncated = (now.terminated & live) | illegal, now.truncated & live
        ended, restarting, finals = terminated | truncated, self._ended, {}
        if self._mode == AutoresetMode.SAME_STEP and ended.any():
            finals = _final_info(now.observation, ended, illegal)
            ended, restarting = restarting, ended
        if restarting.any():
            batch._advance(self.seat, self._bots, restarting, restart=True, out=now)
        self._batch, self._ended = batch, ended
        return (
            now.observation,
            rewards,
            terminated,
            truncated,
            self._publish(now, illegal) | finals,
        )

    def action_masks(self) -> _Flags:
        """By row and action, whether it is legal now. All are true where the game is over."""
        self._require_batch()
        return self._mask.copy()

    def render(self) -> Any:
        """The learner's view of each row as text."""
        batch = self._require_batch()
        rows = range(self.num_envs)
        texts = tuple(_common.show(batch[row], self.seat, self.render_mode) for row in rows)
        return texts if self.render_mode == "ansi" else None

    def _require_batch(self) -> Batch:
        if self._batch is None:
            raise gymnasium.error.ResetNeeded("there are no games yet: call reset() first")
        return self._batch

    def _rows_to_reset(self, reset_mask: ArrayLike | None) -> _Flags:
        if reset_mask is None:
            return np.ones(self.num_envs, np.bool_)
        rows = np.asarray(reset_mask)
        if rows.dtype != np.bool_:
            raise TypeError(f"reset_mask must be booleans, not {rows.dtype}")
        if rows.shape != (self.num_envs,):
            raise OptionError(f"reset_mask must have shape ({self.num_envs},), not {rows.shape}")
        return rows

    def _publish(self, now: Step, illegal: _Flags) -> dict[str, Any]:
        """Keeps the mask, prints the games for a human, and gives the info."""
        now.mask[self._ended] = True
        np.copyto(self._mask, now.mask)
        if self.render_mode == "human":
            self.render()
        return {
            "action_mask": now.mask.view(np.int8),
            "_action_mask": np.ones_like(illegal),
            "illegal_action": illegal,
            "_illegal_action": np.ones_like(illegal),
        }


def _illegal_rows(actions: ArrayLike, mask: _Flags) -> _Flags:
    """By row, whether the mask rules its action out."""
    given = np.asarray(actions)
    known = (given >= 0) & (given < mask.shape[1])
    ids = np.where(known, given, 0).astype(np.int64)
    refused: _Flags = ~(known & mask[np.arange(len(ids)), ids])
    return refused


def _final_info(observations: _Observations, ended: _Flags, illegal: _Flags) -> dict[str, Any]:
    """Copies of the last observations, as objects: wrappers replace them with other shapes."""
    last = observations[ended]
    final = np.empty(len(ended), object)
    final[ended] = np.fromiter(last, object, len(last))
    return {
        "final_obs": final,
        "_final_obs": ended.copy(),
        "final_info": {"illegal_action": illegal.copy(), "_illegal_action": ended.copy()},
        "_final_info": ended.copy(),
    }
