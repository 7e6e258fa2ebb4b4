"""Running one test on the native core and on the reference."""

import pytest

import wingbeat
from wingbeat import reference

on_both = pytest.mark.parametrize(
    "load", [wingbeat.load_game, reference.load_game], ids=["native", "reference"]
)


def start(load, name, **options):
    """A new game that stops at chance steps."""
    game = load(name, **options)
    if load is reference.load_game:
        return game.new_initial_state()
    return game.new_initial_state(explicit_chance=True)


def play(state, script):
    """Apply the texts in a comma-separated script."""
    for text in script.split(","):
        state.apply_action(text)
    return state


def legal(state):
    return [state.action_to_string(action) for action in state.legal_actions()]


def ids(state):
    return dict(zip(legal(state), state.legal_actions(), strict=True))
