"""One seat of many games against bots, as a Gymnasium vector environment on one native batch."""

import warnings
from collections.abc import Sequence
from copy import copy
from typing import Any, SupportsIndex, TypeAlias

import gymnasium
import numpy as np
from gymnasium.utils.seeding import np_random
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from wingbeat import Batch, Bot, Game, IllegalActionError, OptionError, Step
from wingbeat.adapters import _common
from wingbeat.adapters._common import OnIllegal, RenderMode, Reward
from wingbeat.adapters._gymnasium_single import SeatEnv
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

_Observations: TypeAlias = NDArray[np.uint8]
_Flags: TypeAlias = NDArray[np.bool_]
_Seats: TypeAlias = NDArray[np.int64] | None
_Generators: TypeAlias = dict[int, np.random.Generator]
_Transition: TypeAlias = tuple[_Observations, NDArray[np.float32], _Flags, _Flags, dict[str, Any]]

_GYMNASIUM = tuple(map(int, gymnasium.__version__.split(".")[:2]))


class SeatVectorEnv(_common.Versioned, VectorEnv[_Observations, Any, NDArray[Any]]):
    """See `wingbeat.adapters.gymnasium.vector_env`."""

    metadata = _common.RENDER_METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}
    render_mode: RenderMode
    _PROGRESS = PROGRESS | {"seats": "_seats", "generators": "_generators"}

    def __init__(
        self,
        game: Game | str,
        num_envs: SupportsIndex,
        opponents: Opponents = "random",
        seat: Seat = 0,
        *,
        reward: Reward = "return",
        on_illegal: OnIllegal = "end",
        render_mode: RenderMode = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        threads: SupportsIndex | None = None,
        **options: Any,
    ) -> None:
        self.game = _common.as_game(game, options)
        self._random_seat = is_random(seat)
        self._reward = _common.one_of("reward", reward, "return", "score")
        self.seat, self._bots = seat_bots(self.game, opponents, seat)
        self._on_illegal = _common.one_of("on_illegal", on_illegal, "end", "raise")
        self.render_mode = _common.render_mode(render_mode)
        name = autoreset_mode.value if isinstance(autoreset_mode, AutoresetMode) else autoreset_mode
        names = (mode.value for mode in AutoresetMode)
        self._mode = AutoresetMode(_common.one_of("autoreset_mode", name, *names))
        self.metadata = self.metadata | {"autoreset_mode": self._mode}
        if self._mode == AutoresetMode.SAME_STEP and _GYMNASIUM < (1, 4):
            warnings.warn(
                "before Gymnasium 1.4, the vector RecordEpisodeStatistics drops the first step of "
                "each later episode in same-step mode: upgrade, or give autoreset_mode='NextStep'",
                stacklevel=3,
            )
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
        # By row: the learner's seat if that is random, and any generator of the row's own.
        self._seats: _Seats = None
        self._generators: _Generators = {}

    @property
    def autoreset_mode(self) -> AutoresetMode:
        """When a finished row restarts."""
        return self._mode

    def _arguments(self) -> dict[str, Any]:
        own = {"num_envs": self.num_envs, "autoreset_mode": self._mode.value}
        return arguments_of(self) | own | {"threads": self._threads}

    def reset(
        self,
        *,
        seed: SupportsIndex | Sequence[SupportsIndex | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[_Observations, dict[str, Any]]:
        """Starts a game in every row, or in those where `options["reset_mask"]` is true.

        With a list of seeds, each row plays what `env` would with its seed. `options["state"]` is a
        state to go on from, or a list with one a row. Autoreset starts new games.
        """
        rows = self._rows_to_reset((options or {}).get("reset_mask"))
        given = (options or {}).get("state")
        states = given if isinstance(given, list | tuple) else [given] * self.num_envs
        starts = [
            _common.start_of(self.game, {"state": one}) for one in self._by_row("state", states)
        ]
        generators = self._generators if seed is None else {}
        if np.ndim(seed):  # type: ignore[arg-type]
            seeds = enumerate(map(_common.as_seed, self._by_row("seed", seed)))
            generators = self._generators | {
                row: np_random(one)[0] for row, one in seeds if rows[row] and one is not None
            }
        elif seed is not None and not rows.all():
            raise OptionError(
                f"seed {seed!r} is for all rows: give it without a reset_mask, or give a list"
            )
        else:
            super().reset(seed=_common.as_seed(seed))  # type: ignore[arg-type]
        if rows.all():
            dice = self.np_random.integers(2**63)
            batch = Batch(self.game, self.num_envs, dice, self._threads, autoreset=False)
        else:
            batch = copy(self._require_batch())
            batch.reset(rows)
        seats = self._begin(batch, rows, generators)
        for row, start in enumerate(starts):
            if start is not None and rows[row]:
                batch[row] = start
        now = self._advance(batch, seats, rows)
        self._batch, self._ended = batch, self._ended & ~rows
        self._seats, self._generators = seats, generators
        return now.observation, self._publish(now, np.zeros_like(rows))

    def step(self, actions: ArrayLike) -> _Transition:
        """Plays the learner's action in each row, and then the opponents' up to its next."""
        batch, seats = self._require_batch(), self._seats
        if actions is None:
            raise TypeError("actions must be a list or array of integers, not None")
        if self._mode == AutoresetMode.DISABLED and self._ended.any():
            raise gymnasium.error.ResetNeeded(
                f"the episode in row {self._ended.argmax()} is over, and autoreset is disabled: "
                'call reset(options={"reset_mask": terminated | truncated})'
            )
        before = batch.scores() if self._reward == "score" else None
        if not self._all_random or self._random_seat:
            # So that a failure after the first of several calls changes nothing.
            batch = copy(batch)
        live, illegal = ~self._ended, np.zeros(self.num_envs, np.bool_)
        try:
            now = self._advance(batch, seats, live, actions)
        except IllegalActionError:
            illegal = live & _illegal_rows(actions, self._mask)
            if self._on_illegal == "raise" or not illegal.any():
                raise
            batch = copy(self._require_batch())
            now = self._advance(batch, seats, live & ~illegal, actions)
        if batch is self._batch:
            # The batch was not copied, so an interrupt from here on must force a reset.
            self._batch = None

        # A game that was over before the learner's first move ends here too.
        paid = (
            now.rewards if before is None else now.rewards + (batch.scores() - before).astype("f4")
        )
        own = paid[:, self.seat] if seats is None else paid[np.arange(self.num_envs), seats]
        rewards = np.where(live, own, np.float32(0))
        if np.count_nonzero(illegal):
            rewards[illegal] = self.game._facts()["lowest_return"]
        terminated, truncated = (now.terminated & live) | illegal, now.truncated & live
        ended, restarting, finals = terminated | truncated, self._ended, {}
        if self._mode == AutoresetMode.SAME_STEP and np.count_nonzero(ended):
            finals = _final_info(now, ended, illegal, seats)
            ended, restarting = restarting, ended
        if np.count_nonzero(restarting):
            if self._generators or self._random_seat:
                batch.reset(restarting)
                seats = self._begin(batch, restarting, self._generators)
                self._advance(batch, seats, restarting, out=now)
            else:
                batch._advance(self.seat, self._bots, restarting, restart=True, out=now)
        self._batch, self._ended, self._seats = batch, ended, seats
        return (
            now.observation,
            rewards,
            terminated,
            truncated,
            self._publish(now, illegal) | finals,
        )

    def call(self, name: str, *args: Any, **kwargs: Any) -> tuple[Any, ...]:
        """By row, an attribute of the `env` that the row plays, called if it is a method."""
        if name in ("reset", "step", "close"):
            raise OptionError(f"call cannot {name} single rows: use this environment's own {name}")
        values = (getattr(self._row(row), name) for row in range(self.num_envs))
        return tuple(value(*args, **kwargs) if callable(value) else value for value in values)

    def get_attr(self, name: str) -> tuple[Any, ...]:
        """By row, an attribute of the `env` that the row plays, as `call` gives it."""
        return self.call(name)

    def action_masks(self) -> _Flags:
        """By row and action, whether it is legal now. All are true where the game is over."""
        self._require_batch()
        return self._mask.copy()

    def render(self) -> Any:
        """The learner's view of each row, as text or as pixels."""
        frames = self.call("render")
        return frames if self.render_mode in ("ansi", "rgb_array") else None

    def _row(self, row: int) -> SeatEnv:
        """A copy of one row, as an environment of its own."""
        single = SeatEnv.__new__(SeatEnv)
        vars(single).update(
            vars(self),
            observation_space=self.single_observation_space,
            action_space=self.single_action_space,
            seat=self.seat if self._seats is None else int(self._seats[row]),
            _mask=self._mask[row],
        )
        if self._batch is not None:
            single._batch = Batch(self.game, 1, threads=1, autoreset=False)
            single._batch[0] = self._batch[row]
        return single

    def _begin(self, batch: Batch, rows: _Flags, generators: _Generators) -> _Seats:
        """Deals new games again in the rows that have their own generator, and gives the seats."""
        players, seats = self.game.num_players(), self._seats
        if self._random_seat:
            drawn = self.np_random.integers(players, size=self.num_envs)
            seats = drawn if seats is None else np.where(rows, drawn, seats)
        for row in np.flatnonzero(rows).tolist() if generators else ():
            if row in generators:
                batch._reseed(row, generators[row].integers(2**63))
                if seats is not None:
                    seats[row] = generators[row].integers(players)
        return seats

    def _advance(
        self,
        batch: Batch,
        seats: _Seats,
        rows: _Flags,
        actions: Any = None,
        out: Step | None = None,
    ) -> Step:
        """Plays these rows up to the learner's move, and describes all, or in `out` only these."""
        if seats is None:
            return batch._advance(self.seat, self._bots, rows, actions, out=out)
        shown = rows if out else np.ones_like(rows)
        for seat in range(self.game.num_players()):
            bots, own = moved(self._bots, seat), seats == seat
            out = batch._advance(seat, bots, rows & own, actions, out=out)
            if (idle := shown & own & ~rows).any():
                batch._advance(seat, bots, idle, out=out)
        assert out is not None
        return out

    def _by_row(self, name: str, values: Any) -> Any:
        if len(values) != self.num_envs:
            raise OptionError(
                f"{name} must have an entry for each of {self.num_envs} rows, not {len(values)}"
            )
        return values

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
        now.mask[self._ended.nonzero()] = True
        np.copyto(self._mask, now.mask)
        if self.render_mode == "human":
            self.render()
        return _info(now.mask.view(np.int8), illegal, self._seats, illegal | True)


def _info(mask: NDArray[np.int8], illegal: _Flags, seats: _Seats, rows: _Flags) -> dict[str, Any]:
    """An info as Gymnasium lays it out: beside each entry, the rows that have it."""
    info: dict[str, Any] = {"action_mask": mask, "illegal_action": illegal}
    if seats is not None:
        info["seat"] = seats * rows
    return info | {f"_{name}": rows.copy() for name in info}


def _illegal_rows(actions: ArrayLike, mask: _Flags) -> _Flags:
    """By row, whether the mask rules its action out."""
    given = np.asarray(actions)
    known = (given >= 0) & (given < mask.shape[1])
    ids = np.where(known, given, 0).astype(np.int64)
    refused: _Flags = ~(known & mask[np.arange(len(ids)), ids])
    return refused


def _final_info(now: Step, ended: _Flags, illegal: _Flags, seats: _Seats) -> dict[str, Any]:
    """Copies of the last observations, as objects: wrappers replace them with other shapes."""
    (rows,) = ended.nonzero()
    mask, final = np.zeros(now.mask.shape, np.int8), np.empty(len(ended), object)
    mask[rows] = 1
    final[rows] = np.fromiter(now.observation.take(rows, 0), object, len(rows))
    return {
        "final_obs": final,
        "_final_obs": ended.copy(),
        "final_info": _info(mask, illegal.copy(), seats, ended),
        "_final_info": ended.copy(),
    }
