"""What the tests of bots share."""

import wingbeat as wb
from core.core_games import walk

SEARCH = "mcts:iterations=60"
EXPERTS = [f"expert:level={level}" for level in (1, 3, 6)]
NATIVE = ["random", "greedy", SEARCH, *EXPERTS]
DUCKS = wb.Ducks(setup="random")


def decisions(game, seeds=range(3)):
    """The states of a few games in which a seat has a choice."""
    states = [state for seed in seeds for state in walk(game, seed)]
    return [state for state in states if len(state.legal_actions()) > 1]


def after(state, *actions):
    state = state.clone()
    for action in actions:
        state.apply_action(action)
    return state


def transcript(results, number):
    return results.match(number).to_dict()["steps"]
