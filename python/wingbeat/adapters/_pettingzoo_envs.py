"""PettingZoo's two kinds of environment."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any, ClassVar, TypeAlias

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv, ParallelEnv

from wingbeat import Batch, Game, IllegalActionError, OptionError, State
from wingbeat.adapters import _common
from wingbeat.adapters._common import OnIllegal, RenderMode
from wingbeat.adapters._spaces import observation_box

_Observation: TypeAlias = dict[str, NDArray[Any]]
_Observations: TypeAlias = dict[str, _Observation]
_Infos: TypeAlias = dict[str, dict[str, Any]]
_Flags: TypeAlias = dict[str, bool]


class _BaseEnv(_common.Versioned):
    """The agents, their spaces and the game between them."""

    metadata: dict[str, Any] = _common.RENDER_METADATA
    _PROGRESS: ClassVar = {
        "state": "_state",
        "generator": "_seeds",
        "agents": "agents",
        "action_spaces": "action_spaces",
    }

    def __init__(self, game: Game, render_mode: RenderMode) -> None:
        self.game = game
        self.render_mode = _common.render_mode(render_mode)
        self.metadata = self.metadata | {"name": f"wingbeat_{game.name}_v0"}
        self.possible_agents = [f"player_{seat}" for seat in range(game.num_players())]
        actions = game.num_distinct_actions()
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=observation_box(game), action_mask=spaces.Box(0, 1, (actions,), np.int8)
            )
            for agent in self.possible_agents
        }
        # Until it is seeded, each game's dice come from the system, so that copies part ways.
        self._seeds: np.random.Generator | None = None
        self._new_game(None, None)

    def _arguments(self) -> dict[str, Any]:
        return {"game": self.game, "render_mode": self.render_mode}

    @cached_property
    def state_space(self) -> "spaces.Box[np.uint8]":
        return observation_box(self.game)

    def state(self) -> NDArray[np.uint8]:
        """Seat 0's observation with every secret shown, for a critic."""
        return self._state.observation_tensor(0, privileged=True)

    @property
    def game_state(self) -> State:
        """A copy of the whole state, secrets included."""
        return self._state.clone()

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[self._known(agent)]

    def action_space(self, agent: str) -> "spaces.Discrete[np.int64]":
        return self.action_spaces[self._known(agent)]

    def render(self) -> Any:
        """A spectator's view, as text or as pixels."""
        return _common.show(self._state, None, self.render_mode)

    def close(self) -> None:
        """There is nothing to release."""

    def _new_game(self, seed: int | None, options: dict[str, Any] | None) -> None:
        """Starts the game that `new_initial_state(seed)` gives. Later games follow from it too."""
        start = _common.start_of(self.game, options)
        dice = self._seeds.integers(2**63) if seed is None and self._seeds else seed
        if start is None:
            self._state = self.game.new_initial_state(dice)
        else:
            batch = Batch(self.game, 1, dice, threads=1)
            batch[0] = start
            self._state = batch[0]
        if seed is not None:
            self._seeds = np.random.default_rng(seed)
        self.agents = list(self.possible_agents)

    def _known(self, agent: str) -> str:
        return _common.one_of("agent", agent, *self.possible_agents)

    def _check_playing(self) -> None:
        if not self.agents:
            raise IllegalActionError("the episode is over: call reset() before step()")

    def _observation(self, seat: int, mask: NDArray[np.bool_]) -> _Observation:
        observation = self._state.observation_tensor(seat)
        return {"observation": observation, "action_mask": mask.astype(np.int8)}

    def _results(self) -> tuple[dict[str, float], _Flags, _Flags]:
        """By agent: rewards, terminations and truncations."""
        agents, truncated = self.possible_agents, self._state.is_truncated()
        return (
            dict(zip(agents, self._state.returns(), strict=True)),
            dict.fromkeys(agents, self._state.is_terminal() and not truncated),
            dict.fromkeys(agents, truncated),
        )

    def _print_for_human(self) -> None:
        if self.render_mode == "human":
            self.render()


class TurnEnv(_BaseEnv, AECEnv):  # type: ignore[misc]
    """See `wingbeat.adapters.pettingzoo.env`."""

    metadata = _BaseEnv.metadata | {"is_parallelizable": False}
    _PROGRESS = _BaseEnv._PROGRESS | {
        **{name: name for name in ("agent_selection", "rewards", "terminations", "truncations")},
        "infos": "infos",
        "cumulative_rewards": "_cumulative_rewards",
        "skipped_agent": "_skip_agent_selection",
    }

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Starts a game, or goes on from `options["state"]` with new dice."""
        self._new_game(seed, options)
        self._print_for_human()

    def observe(self, agent: str) -> _Observation:
        """The agent's view, with a mask that is all zeros unless it is to move."""
        seat = self.possible_agents.index(self._known(agent))
        mask = self._state.legal_actions_mask() & (seat == self._state.current_player())
        return self._observation(seat, mask)

    def step(self, action: Any) -> None:
        """Plays the selected agent's action, or with `None` retires it once the game is over."""
        self._check_playing()
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        self._state.apply_action(action)
        self._update_agents()
        self._print_for_human()

    def _new_game(self, seed: int | None, options: dict[str, Any] | None) -> None:
        super()._new_game(seed, options)
        self._skip_agent_selection = None
        self._update_agents()

    def _update_agents(self) -> None:
        self.rewards, self.terminations, self.truncations = self._results()
        # Only the last step pays, so there is never an earlier reward to add to.
        self._cumulative_rewards = dict(self.rewards)
        self.infos: _Infos = {agent: {} for agent in self.agents}
        self.agent_selection = self.agents[max(self._state.current_player(), 0)]


class RoundEnv(_BaseEnv, ParallelEnv):  # type: ignore[misc]
    """See `wingbeat.adapters.pettingzoo.parallel_env`."""

    def __init__(self, game: Game, render_mode: RenderMode, on_illegal: OnIllegal) -> None:
        if not game.options.get("simultaneous"):
            raise OptionError(
                f"in {game!r} the seats move in turn: parallel_env takes Seeds with "
                "simultaneous=True, and env takes any game"
            )
        self._on_illegal = _common.one_of("on_illegal", on_illegal, "end", "raise")
        super().__init__(game, render_mode)

    def _arguments(self) -> dict[str, Any]:
        return super()._arguments() | {"on_illegal": self._on_illegal}

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[_Observations, _Infos]:
        """Starts a game, or goes on from `options["state"]` with new dice."""
        self._new_game(seed, options)
        return self._publish(offenders=[])

    def step(
        self, actions: Mapping[str, Any]
    ) -> tuple[_Observations, dict[str, float], _Flags, _Flags, _Infos]:
        """Plays a round: every active agent's pick, and the roll."""
        self._check_playing()
        if not isinstance(actions, Mapping):
            raise TypeError(f"actions must be a dict by agent, not {type(actions).__name__}")
        for agent in actions:
            self._known(agent)
        state, offenders = self._state.clone(), []
        for agent in self._masks():
            if agent not in actions:
                raise IllegalActionError(
                    f"{agent} is still in the air, but actions has none for it"
                )
            try:
                state.apply_action(actions[agent])
            except IllegalActionError as error:
                if self._on_illegal == "raise":
                    raise IllegalActionError(f"{agent}: {error}") from None
                offenders.append(agent)
                state.apply_action(state.legal_actions()[0])
        if not offenders:
            self._state = state
        rewards, terminations, truncations = self._results()
        if offenders:
            rewards |= dict.fromkeys(offenders, self.game._facts()["lowest_return"])
            terminations = dict.fromkeys(terminations, True)
        if offenders or state.is_terminal():
            self.agents = []
        observations, infos = self._publish(offenders)
        return observations, rewards, terminations, truncations, infos

    def _masks(self) -> dict[str, NDArray[np.bool_]]:
        """The masks of the agents that pick this round. Sealed picks cannot affect one another."""
        masks, state = {}, self._state.clone(explicit_chance=True)
        while self.agents and (seat := state.current_player()) >= 0:
            masks[self.possible_agents[seat]] = state.legal_actions_mask()
            state.apply_action(state.legal_actions()[0])
        return masks

    def _publish(self, offenders: list[str]) -> tuple[_Observations, _Infos]:
        """Prints the game for a human, and gives the observations and infos."""
        self._print_for_human()
        masks, anything = self._masks(), np.ones(self.game.num_distinct_actions(), np.bool_)
        observations, infos = {}, {}
        for seat, agent in enumerate(self.possible_agents):
            observations[agent] = self._observation(seat, masks.get(agent, anything))
            infos[agent] = {"active": agent in masks, "illegal_action": agent in offenders}
        return observations, infos
