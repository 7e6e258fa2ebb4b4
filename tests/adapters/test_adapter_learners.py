"""Seats, seeds, starts and rewards that learners choose, and what critics are shown."""

import copy
import pickle
import subprocess
import sys

import gymnasium
import numpy as np
import pytest
from gymnasium.vector import SyncVectorEnv

import wingbeat as wb
from core.core_games import over, walk
from wingbeat.adapters import _gymnasium_vector, openspiel, pettingzoo
from wingbeat.adapters.gymnasium import env, vector_env


def assert_same(ours, theirs):
    if isinstance(theirs, dict):
        assert ours.keys() == theirs.keys()
        for key in theirs:
            assert_same(ours[key], theirs[key])
    elif theirs is None or theirs.dtype != object:
        assert np.shape(ours) == np.shape(theirs)
        assert ours is theirs or np.allclose(ours, theirs, atol=1e-6)
    else:
        for own, other in zip(ours, theirs, strict=True):
            assert_same(own, other)


@over(named=["seeds-3", "flockers-wild-blind", "ducks-4"])
@pytest.mark.parametrize("mode", ["SameStep", "NextStep"])
@pytest.mark.parametrize("keywords", [{"seat": 1}, {"seat": "random", "reward": "score"}])
def test_rows_with_their_own_seeds_equal_gymnasiums_own_vector_env(game, mode, keywords):
    keywords = keywords | {"opponents": ["greedy"] + ["random"] * (game.num_players() - 2)}
    ours = vector_env(game, 4, autoreset_mode=mode, **keywords)
    theirs = SyncVectorEnv([lambda: env(game, **keywords)] * 4, autoreset_mode=mode)
    own, other = ours.reset(seed=np.array([5, 6, 5, 7])), theirs.reset(seed=[5, 6, 5, 7])
    for turn in range(60):
        if "final_info" in other[-1]:
            # Ours also flags the offence beside the next episode's mask, as the manual says.
            other[-1]["illegal_action"] = other[-1]["final_info"]["illegal_action"]
        for part, expected in zip(own, other, strict=True):
            assert_same(part, expected)
        assert ours.get_attr("seat") == theirs.get_attr("seat")
        assert ours.call("game_state") == theirs.call("game_state")
        actions = np.array(ours.call("action_masks")).argmax(axis=1)
        actions[3] = 10**6 if turn % 9 == 8 else actions[3]
        own, other = ours.step(actions), theirs.step(actions)


def test_random_seats_are_even_and_change_with_the_episode():
    many = vector_env(wb.Seeds(players=3), 900, seat="random")
    first = many.reset(seed=np.int64(0))[1]["seat"]
    for _ in range(20):
        observations, *_, info = many.step(np.zeros(900, int))
    assert (observations[:, :3].argmax(axis=1) == info["seat"]).all()
    assert np.bincount(info["seat"]) == pytest.approx([300] * 3, abs=50)
    assert (first != info["seat"]).mean() == pytest.approx(2 / 3, abs=0.1)


def test_score_rewards_add_up_to_the_score_and_the_return():
    single, bot = env(wb.Flockers(), "greedy", reward="score"), wb.Bot("greedy", seed=0)
    single.reset(seed=np.int64(3))
    rewards = []
    while not single.game_state.is_terminal():
        rewards.append(single.step(bot.step(single.game_state))[1])
    assert sum(rewards) == single.game_state.scores()[0] + single.game_state.returns()[0]
    assert np.count_nonzero(rewards) > 2


def test_every_environment_starts_from_a_given_state_with_new_dice():
    game = wb.Flockers()
    start = next(state for state in list(walk(game))[8:] if state.current_player() == 0)
    single, many, table = env(game), vector_env(game, 2), pettingzoo.env(game)
    for environment in (single, many, table):
        environment.reset(seed=0, options={"state": start})
    states = [single.game_state, *many.get_attr("game_state"), table.game_state]
    assert states == [start] * 4
    assert states[1].to_dict() != states[2].to_dict() != start.to_dict()
    many.reset(options={"state": [None, start]})
    assert [state == start for state in many.get_attr("game_state")] == [False, True]
    for state, message in [(wb.Seeds().new_initial_state(), "is of"), ([*walk(game)][-1], "over")]:
        with pytest.raises(wb.OptionError, match=message):
            single.reset(options={"state": state})
    assert single.game_state == start


def test_pettingzoos_state_shows_every_hand():
    table = pettingzoo.env(wb.Flockers())
    table.reset(seed=0)
    assert table.state_space.contains(table.state())
    assert table.state().sum() > table.observe("player_0")["observation"].sum()


@pytest.mark.parametrize("make", [pettingzoo.env, env, lambda game: vector_env(game, 1)])
def test_unseeded_copies_roll_their_own_dice(make):
    first = make(wb.Flockers())
    copies = [copy.deepcopy(first) for _ in range(3)]
    for other in copies:
        other.reset()
    states = [getattr(one, "game_state", None) or one.call("game_state")[0] for one in copies]
    assert len({state.key() for state in states}) == 3


def test_an_old_gymnasium_that_would_miscount_is_warned_of(monkeypatch):
    monkeypatch.setattr(_gymnasium_vector, "_GYMNASIUM", (1, 3))
    with pytest.warns(UserWarning, match="RecordEpisodeStatistics"):
        gymnasium.make_vec("wingbeat/Seeds-v0", 2, autoreset_mode="SameStep")


@over(named=["seeds", "seeds-all", "ducks-4", "ducks-random"])
def test_information_state_tensors_differ_exactly_as_the_strings_do(game):
    spiel, rng, pairs = openspiel.load_game(game), np.random.default_rng(0), set()
    for _ in range(20 if game.name == "seeds" else 2):
        state = spiel.new_initial_state()
        while not state.is_terminal():
            state.apply_action(int(rng.choice(state.legal_actions())))
            tensor = np.array(state.information_state_tensor(0))
            assert tensor.size == spiel.information_state_tensor_size()
            pairs.add((state.information_state_string(0), tensor.tobytes()))
    assert len(pairs) == len(dict(pairs)) == len({tensor for _, tensor in pairs})


@pytest.mark.parametrize(
    ("game", "reason"), [(wb.Flockers(), "hidden hands"), (wb.Ducks(max_turns=10**6), "max_turns")]
)
def test_a_game_without_that_tensor_says_why(game, reason):
    spiel = openspiel.load_game(game)
    assert not spiel.get_type().provides_information_state_tensor
    with pytest.raises(wb.OptionError, match=reason):
        spiel.new_initial_state().information_state_tensor(0)


@pytest.mark.parametrize("use", ["new_initial_state()", "legal_actions()"])
def test_openspiel_pickles_open_in_a_fresh_process(use):
    spiel = openspiel.load_game(wb.Seeds())
    saved = pickle.dumps(spiel if "new" in use else spiel.new_initial_state())
    code = f"import pickle, sys; print(bool(pickle.load(sys.stdin.buffer).{use}))"
    assert subprocess.check_output([sys.executable, "-c", code], input=saved).strip() == b"True"
