"""What the tests of bots share."""

import wingbeat as wb
from core.core_games import goose, walk

SEARCH = "mcts:iterations=60"
EXPERTS = [f"expert:level={level}" for level in (1, 3, 6)]
NATIVE = ["random", "greedy", SEARCH, *EXPERTS]
DUCKS = wb.Ducks(setup="random")
ODD_GEESE = {
    "blank": [goose("white", copies=70)],
    "long flights": [
        goose("white", "fly", "lake", 1, "lake+lake+lake", 20),
        goose("white", "navigate", "lake", 1, "lake+lake+lake", 20),
        goose("white", "navigate", "lake", 1, "navigate/graze", 88),
    ],
    "long turns": [
        goose("grey", "lead", "lake", 1, "lead", 35),
        goose("blue", "swap", "field", 1, "swap/graze", 35),
    ],
    "four navigations": [
        goose("grey", "lead", "lake", 1, "lead", 35),
        goose("blue", "navigate", "field", 1, "navigate/fly", 35),
    ],
    "grazers": [goose("yellow", "graze", "lake", 1, "fly/navigate", 70)],
}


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
