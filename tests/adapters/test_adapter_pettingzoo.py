import copy
from functools import partial

import numpy as np
import pettingzoo.test as checks
import pytest
from adapter_games import COPIERS, DEFAULTS, GAMES, RING, masked
from gymnasium.utils.env_checker import data_equivalence
from pettingzoo.utils import TerminateIllegalWrapper

import wingbeat as wb
from wingbeat.adapters.pettingzoo import env, parallel_env

# As in PettingZoo's own board games, nothing is legal once the game is over.
pytestmark = pytest.mark.filterwarnings(
    "error",
    "ignore:Action mask numpy array is all zeros",
    "ignore:Observation space for each agent probably",
    "ignore:Observation is not a NumPy array",
)

SIMULTANEOUS = [game for game in GAMES if game.options.get("simultaneous")]


def turns(table, rng):
    """What each agent is told at each of its turns, up to the end."""
    for agent in table.agent_iter():
        told = table.last()
        yield agent, *told
        table.step(None if told[2] or told[3] else masked(rng, told[0]["action_mask"]))


def rounds(table, observations, rng):
    while table.agents:
        step = table.step({a: masked(rng, observations[a]["action_mask"]) for a in table.agents})
        observations = step[0]
        yield step


@pytest.mark.parametrize("game", GAMES, ids=repr)
def test_pettingzoos_checks_pass(game):
    table = env(game)
    for seat, agent in enumerate(table.possible_agents):
        table.action_space(agent).seed(seat)
    checks.api_test(table)
    checks.seed_test(partial(env, game))


@pytest.mark.parametrize("game", SIMULTANEOUS, ids=repr)
def test_pettingzoos_parallel_checks_pass(game):
    checks.parallel_api_test(parallel_env(game))
    # This check ignores masks, and only no_repeat makes a pick illegal.
    on_illegal = "end" if game.options["no_repeat"] else "raise"
    checks.parallel_seed_test(partial(parallel_env, game, on_illegal=on_illegal))


@pytest.mark.parametrize("game", DEFAULTS, ids=repr)
def test_rendering_needs_no_display(game, capsys):
    table = env(game, render_mode="ansi")
    table.reset(seed=0)
    text = game.new_initial_state(0).render(color=False)
    assert table.render() == text
    assert capsys.readouterr().out == ""
    env(game, render_mode="human").reset(seed=0)
    assert capsys.readouterr().out.strip() == text.strip()
    checks.render_test(partial(env, game))


@pytest.mark.parametrize("game", GAMES, ids=repr)
def test_it_is_the_game_of_the_same_seed(game):
    table, state, rng = env(game), game.new_initial_state(5), np.random.default_rng(0)
    table.reset(seed=5)
    while not state.is_terminal():
        assert table.agent_selection == f"player_{state.current_player()}"
        for seat, agent in enumerate(table.agents):
            seen = table.observe(agent)
            assert np.array_equal(seen["observation"], state.observation_tensor(seat))
            legal = state.legal_actions() if agent == table.agent_selection else []
            assert np.flatnonzero(seen["action_mask"]).tolist() == legal
        action = rng.choice(state.legal_actions())
        state.apply_action(action)
        table.step(action)
    cut = state.is_truncated()
    ends = [(agent, *told[1:4]) for agent, *told in turns(table, rng)]
    assert ends == [(f"player_{s}", paid, not cut, cut) for s, paid in enumerate(state.returns())]
    with pytest.raises(wb.IllegalActionError, match="call reset"):
        table.step(None)


def test_truncation_is_not_termination():
    table = env("ducks", setup=RING, max_turns=1)
    table.reset()
    table.step(30)
    assert all(table.truncations.values())
    assert not any(table.terminations.values())


@pytest.mark.parametrize("game", SIMULTANEOUS, ids=repr)
def test_a_parallel_step_is_a_round_of_the_same_game(game):
    table, rng, idle = parallel_env(game), np.random.default_rng(0), 0
    for seed in range(10):
        match = wb.Match(game, seed)
        observations, infos = table.reset(seed=seed)
        while table.agents:
            assert table.agents == table.possible_agents
            actions = {}
            for seat, agent in enumerate(table.agents):
                seen = observations[agent]
                assert seen in table.observation_space(agent)
                assert np.array_equal(seen["observation"], match.state.observation_tensor(seat))
                assert infos[agent]["active"] == (seat in match.waiting())
                assert seen["action_mask"].sum() == (len(match.view(seat)["legal"]) or 3)
                idle += not infos[agent]["active"]
                if infos[agent]["active"] or seed % 2:
                    actions[agent] = masked(rng, seen["action_mask"])
            for seat in match.waiting():
                match.play(actions[f"player_{seat}"], seat)
            observations, rewards, terminations, truncations, infos = table.step(actions)
            assert list(rewards.values()) == match.state.returns()
            assert set(terminations.values()) == {match.state.is_terminal()}
            assert not any(truncations.values())
    assert idle or game.num_players() == 1


def test_an_illegal_action_changes_nothing():
    table = env("ducks", setup=RING)
    table.reset(seed=0)
    before = table.game_state.to_dict(), table.agent_selection, table.last()
    for action, error in (0, wb.IllegalActionError), (None, TypeError), (1.5, TypeError):
        with pytest.raises(error):
            table.step(action)
    assert data_equivalence(
        (table.game_state.to_dict(), table.agent_selection, table.last()), before
    )


def test_pettingzoos_wrapper_can_end_the_game_instead():
    table = TerminateIllegalWrapper(env("ducks", setup=RING), illegal_reward=-1)
    table.reset(seed=0)
    table.last()
    table.step(0)
    assert {agent: told[1] for agent, *told in turns(table, None)} == {
        "player_0": -1,
        "player_1": 0,
    }


def test_a_bad_round_changes_nothing():
    table = parallel_env("seeds", no_repeat=True)
    table.reset(seed=0)
    table.step({"player_0": 0, "player_1": 0})
    before = table.game_state.to_dict()
    for actions, error, message in [
        ({"player_0": 1, "player_1": 0}, wb.IllegalActionError, "player_1"),
        ({"player_0": 1}, wb.IllegalActionError, "player_1"),
        ({"player_0": 1, "player_1": 1, "player_2": 1}, wb.OptionError, "player_2"),
        ({"player_0": 1, "player_1": 1.0}, TypeError, "float"),
        ([1, 1], TypeError, "dict"),
    ]:
        with pytest.raises(error, match=message):
            table.step(actions)
    assert table.game_state.to_dict() == before


def test_an_illegal_pick_can_end_the_episode():
    table = parallel_env("seeds", players=3, on_illegal="end")
    table.reset(seed=0)
    _, rewards, terminations, _, infos = table.step({"player_0": 0, "player_1": 7, "player_2": 0})
    assert list(rewards.values()) == [0, -0.5, 0]
    assert [info["illegal_action"] for info in infos.values()] == [False, True, False]
    assert all(terminations.values())
    assert table.agents == []


@pytest.mark.parametrize("game", [wb.Ducks(), wb.Flockers(), wb.Seeds(simultaneous=False)])
def test_only_simultaneous_seeds_is_parallel(game):
    with pytest.raises(wb.OptionError, match="simultaneous=True"):
        parallel_env(game)


@pytest.mark.parametrize("copier", COPIERS)
@pytest.mark.parametrize("game", DEFAULTS, ids=repr)
def test_a_copy_goes_on_identically(game, copier):
    table = env(game)
    table.reset(seed=1)
    for _ in range(3):
        table.step(table.last()[0]["action_mask"].argmax())
    twin = COPIERS[copier](table)
    for _ in range(2):
        ours, theirs = (list(turns(each, np.random.default_rng(0))) for each in (table, twin))
        assert data_equivalence(ours, theirs, exact=True)
        table.reset()
        twin.reset()


@pytest.mark.parametrize("copier", COPIERS)
def test_a_parallel_copy_goes_on_identically(copier):
    table = parallel_env("seeds")
    table.reset(seed=1)
    seen = table.step({"player_0": 0, "player_1": 1})[0]
    twin = COPIERS[copier](table)
    ours, theirs = (list(rounds(each, seen, np.random.default_rng(0))) for each in (table, twin))
    assert ours
    assert data_equivalence(ours, theirs, exact=True)


def test_nothing_handed_out_is_overwritten():
    rng, aec, parallel = np.random.default_rng(0), env("seeds"), parallel_env("seeds")
    aec.reset(seed=0)
    for steps in turns(aec, rng), rounds(parallel, parallel.reset(seed=0)[0], rng):
        pairs = [(step, copy.deepcopy(step)) for step in steps]
        assert all(data_equivalence(*pair, exact=True) for pair in pairs)


def test_a_pickle_from_the_future_is_refused():
    table = env("seeds")
    with pytest.raises(wb.FormatError, match="version 2"):
        table.__setstate__(table.__getstate__() | {"version": 2})
