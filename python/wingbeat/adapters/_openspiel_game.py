"""OpenSpiel's game, state and observer, as wrappers of wingbeat's."""

import json
import math
from collections.abc import Mapping
from functools import cached_property
from typing import Any, Self

import numpy as np
import pyspiel
from numpy.typing import NDArray

from wingbeat import Game, IllegalActionError, OptionError, State, load_game
from wingbeat._native import GAMES
from wingbeat.adapters._openspiel_history import information_state, recalled_ids, resample
from wingbeat.adapters._openspiel_hooks import Sampler
from wingbeat.adapters._openspiel_parameters import from_parameters, to_parameters
from wingbeat.adapters._openspiel_types import (
    game_info,
    game_type,
    history_shape,
    why_no_history_tensor,
)


class SpielGame(pyspiel.Game):  # type: ignore[misc]
    """One of the games, with its options as parameters."""

    def __init__(self, game: Game) -> None:
        defaults = to_parameters(load_game(game.name))
        super().__init__(game_type(game, defaults), game_info(game), to_parameters(game))

    @cached_property
    def game(self) -> Game:
        """The wingbeat game. It comes from the parameters, which are all that unpickling keeps."""
        name = self.get_type().short_name.removeprefix("wingbeat_")
        return from_parameters(name, self.get_parameters())

    def new_initial_state(self) -> "SpielState":
        return SpielState(self)

    def max_chance_nodes_in_history(self) -> Any:
        """Older OpenSpiel has no default for a game in Python."""
        return self.max_game_length()

    def information_state_tensor_shape(self) -> Any:
        _check_history_tensor(self.game)
        return super().information_state_tensor_shape()

    def information_state_tensor_size(self) -> Any:
        _check_history_tensor(self.game)
        return super().information_state_tensor_size()

    def make_py_observer(
        self, iig_obs_type: Any = None, params: Mapping[str, Any] | None = None
    ) -> "_Observer | None":
        """An observer of the public information, of one seat's own, or of both."""
        # Asked for its default observer, OpenSpiel passes the parameters alone.
        if isinstance(iig_obs_type, Mapping):
            iig_obs_type, params = None, iig_obs_type
        if params:
            raise OptionError(f"an observer takes no parameters, but was given {dict(params)}")
        kind = iig_obs_type or pyspiel.IIGObservationType(perfect_recall=False)
        if kind.private_info == pyspiel.PrivateInfoType.ALL_PLAYERS:
            return None
        return _Observer(self.game, kind)


class SpielState(pyspiel.State):  # type: ignore[misc]
    """A state with explicit chance. OpenSpiel keeps its history, and copies its `__dict__`."""

    def __init__(self, game: SpielGame) -> None:
        super().__init__(game)
        self._state = game.game.new_initial_state(explicit_chance=True)

    @property
    def game_state(self) -> State:
        """A copy of the wingbeat state, secrets included."""
        return self._state.clone()

    def current_player(self) -> int:
        return self._state.current_player()

    def is_terminal(self) -> bool:
        return self._state.is_terminal()

    def returns(self) -> list[float]:
        return self._state.returns()

    def chance_outcomes(self) -> list[tuple[int, float]]:
        return self._state.chance_outcomes()

    def information_state_tensor(self, *seat: int, **named: int) -> Any:
        _check_history_tensor(self._state.game)
        return super().information_state_tensor(*seat, **named)

    def resample_from_infostate(self, player_id: int, probability_sampler: Sampler) -> Any:
        """A state whose history is drawn uniformly from the player's information set."""
        other = self.get_game().new_initial_state()
        for action in resample(self._state.game, self.history(), player_id, probability_sampler):
            other.apply_action(action)
        return other

    def _legal_actions(self, player: int) -> list[int]:
        return self._state.legal_actions()

    def _apply_action(self, action: int) -> None:
        self._state.apply_action(action)

    def _action_to_string(self, player: int, action: int) -> str:
        """The action's text if it is legal now. OpenSpiel's tools also ask about others."""
        try:
            if player == self._state.current_player():
                return self._state.action_to_string(action)
        except IllegalActionError:
            pass
        return f"action {action}"

    def __str__(self) -> str:
        """The picture, then the whole position: OpenSpiel tells states apart by this text."""
        return f"{self._state}\n{_compact(self._state.to_dict()['position'])}"

    def __deepcopy__(self, memo: object) -> Self:
        clone: Self = self.clone()
        return clone


class _Observer:
    """A seat's or a spectator's view or memory, as text.

    Only what a seat knows in all has a tensor: its observation, and for its memory the history too.
    Each step of that is in binary digits: 0 if yet to come, 1 if sealed, and else its id plus 2.
    """

    def __init__(self, game: Game, kind: Any) -> None:
        self._recalls, self._public = kind.perfect_recall, kind.public_info
        self._seated = kind.private_info == pyspiel.PrivateInfoType.SINGLE_PLAYER
        self.tensor: NDArray[np.float32] | None = None
        self.dict: dict[str, NDArray[np.float32]] = {}
        if self._seated and self._public and not (self._recalls and why_no_history_tensor(game)):
            shapes = {name: shape for name, (_, shape, _) in game.observation_layout().items()}
            if self._recalls:
                shapes["history"] = history_shape(game)
            ends = np.cumsum([math.prod(shape) for shape in shapes.values()])
            self.tensor = np.zeros(ends[-1], np.float32)
            for (name, shape), part in zip(
                shapes.items(), np.split(self.tensor, ends[:-1]), strict=True
            ):
                self.dict[name] = part.reshape(shape)

    def set_from(self, state: SpielState, player: int) -> None:
        if self.tensor is None:
            return
        observation = state._state.observation_tensor(player)
        self.tensor[: len(observation)] = observation
        if self._recalls:
            codes = np.array(recalled_ids(state._state.game, state.history(), player), np.int64) + 2
            history = self.dict["history"]
            history[: len(codes)] = (codes[:, None] >> np.arange(history.shape[1])) & 1
            history[len(codes) :] = 0

    def string_from(self, state: SpielState, player: int) -> str:
        seat = player if self._seated else None
        known = self._known(state, seat)
        if not self._public:
            known = _private_part(known, self._known(state, None))
        return "\n".join(known) if self._recalls else _compact(known)

    def _known(self, state: SpielState, seat: int | None) -> Any:
        if self._recalls:
            return information_state(state._state.game, state.history(), seat)
        return state._state.view(seat)


def _check_history_tensor(game: Game) -> None:
    if reason := why_no_history_tensor(game):
        raise OptionError(
            f"{game!r} has no information-state tensor: {reason}. "
            "Use observation_tensor or information_state_string"
        )


def _private_part(known: Any, public: Any) -> Any:
    """The parts of a seat's view or memory that differ from a spectator's."""
    if isinstance(known, dict):
        return {
            key: _private_part(part, public[key])
            for key, part in known.items()
            if part != public[key]
        }
    if isinstance(known, list) and len(known) == len(public):
        pairs = zip(known, public, strict=True)
        return [_private_part(part, other) for part, other in pairs if part != other]
    return known


class _Factory:
    """Makes a game from its parameters."""

    def __init__(self, name: str) -> None:
        self._name = name
        # OpenSpiel lets go of a factory after Python has shut down, and freeing it then would
        # abort the process.
        self._never_freed = self

    def __call__(self, parameters: Mapping[str, Any]) -> SpielGame:
        return SpielGame(from_parameters(self._name, parameters))


def _register(name: str) -> None:
    """Makes a game known to `pyspiel.load_game`."""
    default = load_game(name)
    kind = game_type(default, to_parameters(default))
    pyspiel.register_game(kind, _Factory(name))


def _compact(data: object) -> str:
    return json.dumps(data, separators=(",", ":"))


# Unpickling a game or a state imports only this module, and OpenSpiel then loads the game by name.
for _name in GAMES:
    _register(_name)
