import copy

import gymnasium
import numpy as np
import pytest
from adapter_games import COPIERS, DEFAULTS, GAMES, RING, first_legal, masked
from gymnasium.utils.env_checker import check_env, data_equivalence

import wingbeat as wb
from wingbeat.adapters.gymnasium import env, vector_env

pytestmark = pytest.mark.filterwarnings("error", "ignore:before Gymnasium 1.4")


def play(environment, info, rng):
    """The transitions up to the end of the episode."""
    transitions = []
    while not (transitions and any(transitions[-1][2:4])):
        transitions.append(environment.step(masked(rng, info["action_mask"])))
        info = transitions[-1][4]
    return transitions


@pytest.mark.parametrize("game", GAMES, ids=repr)
def test_check_env_passes_without_a_warning(game):
    seat = game.num_players() - 1
    made = gymnasium.make(f"wingbeat/{game.name.title()}-v0", seat=seat, **game.options)
    assert (made.unwrapped.game, made.unwrapped.seat) == (game, seat)
    check_env(made.unwrapped)


@pytest.mark.parametrize("game", GAMES, ids=repr)
def test_an_episode_shows_the_seat_its_game_and_pays_its_return(game):
    rng = np.random.default_rng(0)
    for seat in range(game.num_players()):
        single = env(game, seat=seat)
        observation, info = single.reset(seed=seat)
        reward, terminated, truncated = 0, False, False
        while not (terminated or truncated):
            state = single.game_state
            assert (state.current_player(), reward) == (seat, 0)
            assert observation in single.observation_space
            assert np.array_equal(observation, state.observation_tensor(seat))
            assert np.array_equal(info["action_mask"], state.legal_actions_mask())
            assert data_equivalence(single.action_masks(), state.legal_actions_mask())
            step = single.step(masked(rng, info["action_mask"]))
            observation, reward, terminated, truncated, info = step
        state = single.game_state
        assert np.array_equal(observation, state.observation_tensor(seat))
        assert state.is_terminal()
        assert reward == state.returns()[seat]
        assert (terminated, truncated) == (not state.is_truncated(), state.is_truncated())


def test_the_mask_suits_the_action_space():
    single = env("ducks", setup=RING)
    _, info = single.reset(seed=0)
    assert single.action_space.sample(info["action_mask"]) in single.game_state.legal_actions()


@pytest.mark.parametrize("opponent", ["greedy", "mcts:iterations=8", wb.Bot("random"), first_legal])
@pytest.mark.parametrize("game", [wb.Ducks(setup=RING, max_turns=6), *DEFAULTS[1:]], ids=repr)
def test_any_bot_can_be_the_opponent(game, opponent):
    single = env(game, opponent, seat=1)
    play(single, single.reset(seed=0)[1], np.random.default_rng(0))
    assert single.game_state.is_terminal()


def test_a_list_seats_the_opponents_in_order():
    bots = [lambda state, seed: "catch", lambda state, seed: "avoid"]
    single = env("seeds", bots, seat=1, players=3)
    single.reset(seed=0)
    single.step(0)
    seeds = single.game_state.view()["seeds"]
    assert [seed["orientation"] for seed in seeds] == ["catch", "normal", "avoid"]


def test_a_game_that_ends_before_the_first_move_is_reported_by_the_first_step():
    single = env(wb.Ducks(setup=RING, max_turns=1), seat=1, on_illegal="raise")
    first, info = single.reset(seed=0)
    assert info["action_mask"].all()
    last, *outcome, info = single.step(0)
    assert outcome == [0, False, True]
    assert np.array_equal(first, last)
    assert not info["illegal_action"]


def test_a_game_won_before_the_first_move_is_paid():
    game = wb.Ducks(players=3, setup="0" * 8 + "1" * 8 + "2" * 8)

    def gift(state, seed):
        return "h5"  # gathers black's ducks

    single = env(game, gift, seat=1)
    single.reset(seed=0)
    assert single.step(0)[1:4] == (1, True, False)
    for mode, expected in ("SameStep", [1, 1, 1, 1]), ("NextStep", [1, 0, 1, 0]):
        many = vector_env(game, 2, gift, seat=1, autoreset_mode=mode)
        many.reset(seed=0)
        assert [many.step([0, 0])[1].tolist() for _ in expected] == [[n, n] for n in expected]


@pytest.mark.parametrize("action", [0, -1, 10**30])
@pytest.mark.parametrize(("players", "lowest"), [(2, -1), (4, -1 / 3)])
def test_an_illegal_action_ends_the_episode_at_the_lowest_reward(action, players, lowest):
    single = env("ducks", players=players, setup="random")
    first, _ = single.reset(seed=0)
    last, *outcome, info = single.step(action)
    assert outcome == [lowest, True, False]
    assert info["illegal_action"] is True
    assert np.array_equal(first, last)
    with pytest.raises(gymnasium.error.ResetNeeded, match="episode is over"):
        single.step(30)


def test_a_step_that_raises_changes_nothing():
    failures = [ZeroDivisionError()]

    def flaky(state, seed):
        if failures:
            raise failures.pop()
        return state.legal_actions()[seed % len(state.legal_actions())]

    single, twin = (env("ducks", flaky, setup=RING, on_illegal="raise") for _ in range(2))
    single.reset(seed=0)
    twin.reset(seed=0)
    with pytest.raises(wb.IllegalActionError, match=r"^(?!row).*a1"):
        single.step(0)
    with pytest.raises(TypeError, match="float"):
        single.step(30.0)
    with pytest.raises(ZeroDivisionError):
        single.step(30)
    assert data_equivalence(single.step(30), twin.step(30), exact=True)


@pytest.mark.parametrize("copier", COPIERS)
@pytest.mark.parametrize("name", ["Ducks", "Seeds", "Flockers"])
def test_a_copy_goes_on_identically(name, copier):
    made = gymnasium.make(f"wingbeat/{name}-v0", opponents="greedy")
    _, info = made.reset(seed=3)
    info = made.step(info["action_mask"].argmax())[4]
    twin = COPIERS[copier](made)
    ours, theirs = (play(each, info, np.random.default_rng(0)) for each in (made, twin))
    assert data_equivalence(ours, theirs, exact=True)
    assert data_equivalence(made.reset(), twin.reset(), exact=True)


def test_arrays_belong_to_the_caller():
    single, rng = env("flockers"), np.random.default_rng(0)
    first = single.reset(seed=0)
    kept = copy.deepcopy(first)
    single.action_masks()[:] = False
    assert np.array_equal(single.action_masks(), kept[1]["action_mask"])
    play(single, first[1], rng)
    single.reset()
    assert data_equivalence(first, kept, exact=True)


def test_rendering_shows_the_learner_its_own_view(capsys):
    single = env("flockers", seat=1, render_mode="ansi")
    single.reset(seed=0)
    text = single.game_state.render(1, color=False)
    assert single.render() == text != single.game_state.render(0, color=False)
    assert capsys.readouterr().out == ""
    env("flockers", seat=1, render_mode="human").reset(seed=0)
    assert capsys.readouterr().out.strip() == text.strip()


@pytest.mark.parametrize("make", [env, lambda game, **rest: vector_env(game, 2, **rest)])
@pytest.mark.parametrize(
    ("game", "keywords", "error", "message"),
    [
        (3, {}, TypeError, "game must be"),
        ("chess", {}, wb.OptionError, "chess"),
        ("ducks", {"player": 3}, wb.OptionError, "player"),
        (wb.Ducks(), {"players": 3}, TypeError, "players"),
        ("ducks", {"seat": 2}, wb.OptionError, "seat"),
        ("ducks", {"seat": -1}, wb.OptionError, "seat"),
        ("ducks", {"seat": None}, TypeError, "seat"),
        ("ducks", {"opponents": "clever"}, wb.OptionError, "clever"),
        ("ducks", {"opponents": "perfect"}, wb.OptionError, "perfect"),
        ("ducks", {"opponents": 3}, TypeError, "opponent"),
        ("ducks", {"opponents": ["random"] * 2}, wb.OptionError, "a list of 1"),
        ("ducks", {"on_illegal": "ignore"}, wb.OptionError, "'end', 'raise', not 'ignore'"),
        ("ducks", {"render_mode": "svg"}, wb.OptionError, "rgb_array"),
    ],
)
def test_bad_arguments_are_refused_at_once(make, game, keywords, error, message):
    with pytest.raises(error, match=message):
        make(game, **keywords)


@pytest.mark.parametrize("fresh", [env("seeds"), vector_env("seeds", 1)])
def test_a_reset_comes_first(fresh):
    for call in lambda: fresh.step([0]), fresh.action_masks, fresh.render:
        with pytest.raises(gymnasium.error.ResetNeeded):
            call()
