"""`Policy`: one call for many games, and the same games as one call for each."""

import gc
import pickle
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from network_games import Hashed, seeded

import wingbeat as wb
from core.core_games import each_kind
from wingbeat import lab
from wingbeat.adapters.gymnasium import env, vector_env


@each_kind
def test_games_replay_alone_in_any_mix_of_bots(game):
    bots = [wb.Policy(seeded), "expert:level=2", wb.Search(Hashed(game), 3)][: game.num_players()]
    results = wb.simulate(game, 40, bots, seed=3, record=True)
    for number in (0, 17, 39):
        match = results.match(number)
        assert match.state.scores() == results.per_game.scores[number].tolist()
        assert len(match.events()) == results.per_game.steps[number]


def test_a_game_does_not_depend_on_the_games_beside_it():
    many, few = (wb.simulate(wb.Seeds(), n, wb.Policy(seeded), record=True) for n in (3000, 1500))
    assert (many.per_game.scores[:1500] == few.per_game.scores).all()
    assert (many.per_game.steps[:1500] == few.per_game.steps).all()


def test_calls_stay_large_and_their_arrays_are_never_reused():
    seen = []

    def keep(observation, mask, seeds):
        seen.append([(array, array.copy()) for array in (observation, mask, seeds)])
        return seeded(observation, mask, seeds)

    wb.simulate(wb.Seeds(), 10_000, wb.Policy(keep))
    assert np.median([len(call[0][0]) for call in seen]) == 1024
    assert all((array == copy).all() for call in seen for array, copy in call)
    assert [array.dtype for array, _ in seen[0]] == [np.uint8, np.bool_, np.uint64]


def test_it_plays_in_the_lab_on_executors_and_from_a_pickle():
    game, policy = wb.Seeds(), pickle.loads(pickle.dumps(wb.Policy(seeded)))
    results = wb.simulate(game, 300, [policy, "greedy"])
    with ThreadPoolExecutor(2) as pool:
        assert wb.simulate(game, 300, [policy, "greedy"], executor=pool).wins == results.wins
    assert pickle.loads(pickle.dumps(results)).match(5).to_dict() == results.match(5).to_dict()
    ratings = lab.tournament(game, {"net": policy, "best": "perfect"}, 200).to_dict()["ratings"]
    assert [rating["bot"] for rating in ratings] == ["best", "net"]


@each_kind
def test_as_an_opponent_it_plays_in_a_vector_env_as_in_single_ones(game):
    calls = []
    policy = wb.Policy(lambda *arrays: calls.append(len(arrays[0])) or seeded(*arrays))
    many = vector_env(game, 6, policy, seat=1, autoreset_mode="SameStep")
    singles = [env(game, policy, 1) for _ in range(6)]
    observations, _ = many.reset(seed=list(range(6)))
    assert calls[0] == 6
    expected = [single.reset(seed=seed)[0] for seed, single in enumerate(singles)]
    for _ in range(30):
        assert (observations == expected).all()
        actions = many.action_masks().argmax(axis=1)
        observations = many.step(actions)[0]
        for row, single in enumerate(singles):
            expected[row], _, terminated, truncated, _ = single.step(actions[row])
            if terminated or truncated:
                expected[row] = single.reset()[0]


def spoil(value):
    def fn(observation, mask, seeds):
        actions = mask.argmax(axis=1).astype(type(value))
        actions[2] = value
        return actions

    return fn


@pytest.mark.parametrize(
    ("fn", "error", "message"),
    [
        (spoil(0), wb.IllegalActionError, "row 2: the policy chose a masked action: action 0"),
        (spoil(-1), wb.IllegalActionError, "row 2: .*action -1"),
        (spoil(float("nan")), wb.IllegalActionError, "row 2: the policy gave nan"),
        (spoil(6.5), wb.IllegalActionError, "row 2: the policy gave 6.5"),
        (lambda _, mask, __: mask * 1, wb.OptionError, r"shape \(4,\), a row a game, not \(4, "),
        (lambda *_: None, TypeError, "an array of numbers, not NoneType"),
        (lambda *_: 1 / 0, ZeroDivisionError, "division"),
    ],
)
def test_a_bad_answer_is_named_and_changes_nothing(fn, error, message):
    game, policy = wb.Ducks(setup="random"), wb.Policy(fn)
    with pytest.raises(error, match=message):
        wb.simulate(game, 4, policy)
    many = vector_env(game, 4, policy)
    many.reset(seed=0)
    before = many.get_attr("game_state")
    with pytest.raises(error, match=message):
        many.step(many.action_masks().argmax(axis=1))
    assert many.get_attr("game_state") == before


@pytest.mark.parametrize(
    "keep",
    [
        lambda agent: wb.simulate(wb.Seeds(), 2, agent.act),
        lambda agent: wb.simulate(wb.Seeds(), 2, wb.Policy(agent.many)),
        lambda agent: wb.collect(wb.Seeds(), 2, agent.act),
        lambda agent: wb.Step(*[agent] * 6),
    ],
)
def test_a_cycle_through_a_native_object_is_collected(keep):
    class Agent:
        def act(self, state, seed):
            return 0

        def many(self, *arrays):
            return seeded(*arrays)

    agent = Agent()
    agent.kept, alive = keep(agent), weakref.ref(agent)
    del agent
    gc.collect()
    assert alive() is None
