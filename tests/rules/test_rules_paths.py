"""Whichever path serves some options, `simulate`, `Batch` and single steps play the same games."""

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from lockstep_options import DRAWN

import wingbeat as wb

SETTINGS = settings(
    max_examples=40,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
GAMES = 6


def ending(state):
    return state.scores(), state.winners(), state.is_truncated()


@pytest.mark.parametrize("name", DRAWN)
@SETTINGS
@given(data=st.data(), seed=st.integers(0, 2**64 - 1))
def test_every_path_plays_the_same_games(name, data, seed):
    game = wb.load_game(name, **data.draw(DRAWN[name]))
    results = wb.simulate(game, GAMES, seed=seed, threads=1, record=True)
    batch = wb.Batch(game, GAMES, seed=seed, threads=1, autoreset=False)
    # A row starts with the dice of the game that has its number.
    states, scripts = [batch[row] for row in range(GAMES)], []
    for number in range(GAMES):
        match, record = results.match(number), results.per_game
        winners = np.flatnonzero(record.winners[number]).tolist()
        recorded = record.scores[number].tolist(), winners, record.truncated[number]
        assert (ending(match.state), len(match.events())) == (recorded, record.steps[number])
        steps = zip(match.events(), match.to_dict()["steps"], strict=True)
        scripts.append([text for event, text in steps if event["player"] >= 0])
    while any(playing := [bool(script) for script in scripts]):
        actions = [
            state.string_to_action(script.pop(0)) if script else 0
            for state, script in zip(states, scripts, strict=True)
        ]
        step = batch.step(actions, where=playing)
        for row in np.flatnonzero(playing):
            states[row].apply_action(actions[row])
            assert batch[row] == states[row]
            if not states[row].is_terminal():
                assert step.mask[row].tolist() == states[row].legal_actions_mask().tolist()
    assert states == [results.match(number).state for number in range(GAMES)]


@pytest.mark.parametrize("name", DRAWN)
@SETTINGS
@given(data=st.data(), level=st.integers(1, 5))
def test_every_bot_plays_any_options_to_the_end(name, data, level):
    options = data.draw(DRAWN[name])
    if "max_turns" in options:
        options["max_turns"] = min(options["max_turns"], 40)
    game = wb.load_game(name, **options)
    for bot in ("greedy", "mcts:iterations=4", f"expert:level={level}"):
        results = wb.simulate(game, 1, bot, record=True)
        match = results.match(0)  # It checks each action.
        assert match.state.scores() == results.per_game.scores[0].tolist()
        assert wb.State.from_dict(match.state.to_dict()) == match.state
