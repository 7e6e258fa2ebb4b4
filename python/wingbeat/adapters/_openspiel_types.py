"""What OpenSpiel is told of a game: its type and its bounds, for the options at hand."""

from typing import Any

import pyspiel

from wingbeat import Game, OptionError
from wingbeat.adapters._common import lowest_return
from wingbeat.adapters._openspiel_parameters import Parameters

_TITLES = {"ducks": "Feed the Ducks", "seeds": "Seeds", "flockers": "Flockers"}
_PLAYERS = {"ducks": (2, 4), "seeds": (1, 4), "flockers": (2, 5)}
# OpenSpiel doubles the length, to allow for chance steps, in a 32-bit integer.
_LONGEST = 2**30 - 1
# A turn of Flockers has at most four effects: two for each of two uses of `lead`. Its decisions are
# a play, 6 uses, 7 `done`, 7 discards with 7 promotions, and a take. Its chance steps are 7 for
# each effect, at a decoy, and a draw.
_FLOCKERS_TURN = 29


def game_type(game: Game, defaults: Parameters) -> Any:
    """The `pyspiel.GameType`. Sealed picks are moves in turn that the other seats do not see."""
    kind, solo = pyspiel.GameType, game.num_players() == 1
    secrets = game.name == "flockers" or (game.options.get("simultaneous", False) and not solo)
    chance, information = kind.ChanceMode, kind.Information
    fewest, most = _PLAYERS[game.name]
    return kind(
        short_name=f"wingbeat_{game.name}",
        long_name=f"Wingbeat {_TITLES[game.name]}",
        dynamics=kind.Dynamics.SEQUENTIAL,
        chance_mode=(
            chance.EXPLICIT_STOCHASTIC if game.max_chance_outcomes() else chance.DETERMINISTIC
        ),
        information=(
            information.IMPERFECT_INFORMATION if secrets else information.PERFECT_INFORMATION
        ),
        utility=kind.Utility.GENERAL_SUM if solo else kind.Utility.ZERO_SUM,
        reward_model=kind.RewardModel.TERMINAL,
        max_num_players=most,
        min_num_players=fewest,
        provides_information_state_string=True,
        provides_information_state_tensor=False,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification=defaults,
    )


def game_info(game: Game) -> Any:
    """The `pyspiel.GameInfo`."""
    return pyspiel.GameInfo(
        num_distinct_actions=game.num_distinct_actions(),
        max_chance_outcomes=game.max_chance_outcomes(),
        num_players=game.num_players(),
        min_utility=lowest_return(game),
        max_utility=1.0,
        utility_sum=None if game.num_players() == 1 else 0.0,
        max_game_length=_length(game),
    )


def _length(game: Game) -> int:
    """A bound on a game's decisions, and on its chance steps: OpenSpiel takes it for both."""
    options, players = game.options, game.num_players()
    if game.name == "seeds":
        # A seed falls a row or gains two columns. Only a doubled wind of 0, in a shadow, holds it
        # still, and then the seed that casts the shadow moves.
        rounds = options["height"] + len(options["ground"]) // 2
        stalls = options["wind_shadow"] and options["double_catch"]
        return int(players * rounds * (players if stalls else 1))
    if game.name == "ducks":
        # The ring, and the choice among finishers.
        once, per_turn = 1 + (0 if options["setup"].isdigit() else 24), 1
    else:
        # The deal, and a drift for each token onto each card.
        cards = sum(row["copies"] for row in options["terrain"])
        once, per_turn = 4 + 5 * players + options["display"] + players * cards, _FLOCKERS_TURN
    most = (_LONGEST - once) // per_turn
    if options["max_turns"] > most:
        raise OptionError(
            f"max_turns is {options['max_turns']}, but OpenSpiel counts a game's steps in 32 bits: "
            f"give at most {most}"
        )
    return int(once + per_turn * options["max_turns"])
