"""The observation `features` of Flockers."""

import pickle

import numpy as np
import pytest
from network_games import batch_of, random_network

import wingbeat as wb
from bots.bot_games import after
from core.core_games import GAMES, walk
from wingbeat.adapters import gymnasium, openspiel, pettingzoo

LABELS = [label for label in GAMES if label.startswith("flockers")]
each_game = pytest.mark.parametrize(
    "game",
    [wb.Flockers(**GAMES[label].options | {"observation": "features"}) for label in LABELS],
    ids=LABELS,
)


def parts(state, seat=None, **keywords):
    flat, layout = state.observation_tensor(seat, **keywords), state.game.observation_layout()
    assert len(flat) == sum(np.prod(shape) for _, shape, _ in layout.values())
    return {name: flat[at : at + np.prod(shape)] for name, (at, shape, _) in layout.items()}


@each_game
def test_it_keeps_to_its_layout_and_holds_no_secret(game):
    layout = game.observation_layout().values()
    highs = np.concatenate([np.full(np.prod(shape), high) for _, shape, high in layout])
    for state in (state for seed in range(4) for state in walk(game, seed)):
        for seat in range(game.num_players()):
            seen = state.observation_tensor(seat)
            assert (seen <= highs).all()
            assert (state.observation_tensor(seat, privileged=True) <= highs).all()
            other = state.determinize(seat, 1, explicit_chance=True)
            assert (seen == other.observation_tensor(seat)).all()


@each_game
def test_it_tells_what_each_legal_action_does(game):
    states = [state for state in walk(game, 1) if state.current_player() >= 0]
    assert (
        batch_of(states).observe().observation == [s.observation_tensor() for s in states]
    ).all()
    for state in states:
        seat, seen, mask = state.current_player(), parts(state), state.legal_actions_mask()
        others = parts(state, (seat + 1) % game.num_players())
        for name in (name for name in seen if name.startswith("action_")):
            assert not seen[name][~mask].any()
            assert not others[name].any()
        for action in state.legal_actions():
            child = state.clone(explicit_chance=True)
            child.apply_action(action)
            assert seen["action_distance"][action] == child.scores()[seat] - state.scores()[seat]
            assert seen["action_bust"][action] == child.view()["flocks"][seat]["bust"]
            if child.current_player() == seat and state.view()["phase"] != "take":
                assert seen["action_reach"][action] == parts(child)["reach"].max()


def test_the_path_is_shown_from_the_token_and_reach_is_the_longest_flight():
    game, flights = wb.Flockers(observation="features"), 0
    state, bot = game.new_initial_state(0), wb.Bot("expert", seed=0)
    while not state.is_terminal():
        save = state.to_dict()
        save["options"]["observation"] = "cards"
        path, seen = parts(wb.State.from_dict(save))["path"], parts(state)
        token = state.scores()[state.current_player()]
        assert (seen["path"] == path[20 * token :][:80]).all()
        if any(" fly " in state.action_to_string(action) for action in state.legal_actions()):
            assert seen["reach"].max() == seen["action_distance"].max()
            flights += 1
        state = after(state, bot.step(state))
    assert flights > 3


def test_a_critic_sees_more():
    game = wb.Flockers(observation="features")
    states = [state for state in walk(game, 0) if state.current_player() >= 0]
    plain, whole = (batch_of(states).observe(privileged=flag).observation for flag in (False, True))
    assert (plain != whole).any()


def test_one_network_plays_any_deck_and_track():
    game = wb.Flockers(observation="features")
    decks = {name: game.options[name][:20] * 2 for name in ("geese", "terrain")}
    edited = wb.Flockers(observation="features", track=3, display=5, max_turns=30, **decks)
    assert edited.observation_layout() == game.observation_layout()
    assert wb.simulate(edited, 3, wb.Search(random_network(game), 4)).games == 3


def test_it_changes_no_rule_and_is_kept_wherever_options_are():
    game = wb.Flockers(observation="features")
    assert wb.simulate(game, 500).wins == wb.simulate(wb.Flockers(), 500).wins
    state = game.new_initial_state(3)
    assert wb.State.from_dict(state.to_dict()).game == pickle.loads(pickle.dumps(game)) == game
    size = state.observation_tensor().shape
    assert gymnasium.env(game).reset(seed=0)[0].shape == size
    assert pettingzoo.env(game).observation_space("player_0")["observation"].shape == size
    spiel = openspiel.load_game(game).new_initial_state()
    assert len(spiel.observation_tensor(0)) == size[0]
    with pytest.raises(wb.OptionError, match="observation must be 'cards' or 'features'"):
        wb.Flockers(observation="pixels")
