"""What OpenSpiel is told of a game: its type and its bounds, for the options at hand."""

from typing import Any

import pyspiel

from wingbeat import Game, OptionError
from wingbeat.adapters._openspiel_parameters import Parameters

# OpenSpiel doubles the length, to allow for chance steps, in a 32-bit integer.
_LONGEST = 2**30 - 1
_LONGEST_HISTORY = 10_000


def game_type(game: Game, defaults: Parameters) -> Any:
    """The `pyspiel.GameType`. Sealed picks are moves in turn that the other seats do not see."""
    kind, facts, solo = pyspiel.GameType, game._facts(), game.num_players() == 1
    chance, information = kind.ChanceMode, kind.Information
    fewest, most = facts["players"]
    return kind(
        short_name=f"wingbeat_{game.name}",
        long_name=f"Wingbeat {facts['title']}",
        dynamics=kind.Dynamics.SEQUENTIAL,
        chance_mode=(
            chance.EXPLICIT_STOCHASTIC if game.max_chance_outcomes() else chance.DETERMINISTIC
        ),
        information=(
            information.IMPERFECT_INFORMATION
            if facts["has_secrets"]
            else information.PERFECT_INFORMATION
        ),
        utility=kind.Utility.GENERAL_SUM if solo else kind.Utility.ZERO_SUM,
        reward_model=kind.RewardModel.TERMINAL,
        max_num_players=most,
        min_num_players=fewest,
        provides_information_state_string=True,
        provides_information_state_tensor=why_no_history_tensor(game) is None,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification=defaults,
    )


def history_shape(game: Game) -> tuple[int, int]:
    """For the history in an information-state tensor: the most steps, and the digits of each."""
    ids = max(game.num_distinct_actions(), game.max_chance_outcomes())
    return _length(game) * (2 if game.max_chance_outcomes() else 1), (ids + 1).bit_length()


def why_no_history_tensor(game: Game) -> str | None:
    """The reason that a game has no information-state tensor, if it has none."""
    if not game._facts()["ids_are_public"]:
        return "its actions name places in hidden hands, so their history would give secrets away"
    if history_shape(game)[0] > _LONGEST_HISTORY:
        return f"its games can have more than {_LONGEST_HISTORY:,} steps; lower max_turns"
    return None


def game_info(game: Game) -> Any:
    """The `pyspiel.GameInfo`."""
    return pyspiel.GameInfo(
        num_distinct_actions=game.num_distinct_actions(),
        max_chance_outcomes=game.max_chance_outcomes(),
        num_players=game.num_players(),
        min_utility=game._facts()["lowest_return"],
        max_utility=1.0,
        utility_sum=None if game.num_players() == 1 else 0.0,
        max_game_length=_length(game),
    )


def _length(game: Game) -> int:
    """A bound on a game's decisions, and on its chance steps: OpenSpiel takes it for both."""
    options, (once, per_turn) = game.options, game._facts()["steps"]
    if not per_turn:
        return int(once)
    most = (_LONGEST - once) // per_turn
    if options["max_turns"] > most:
        raise OptionError(
            f"max_turns is {options['max_turns']}, but OpenSpiel counts a game's steps in 32 bits: "
            f"give at most {most}"
        )
    return int(once + per_turn * options["max_turns"])
