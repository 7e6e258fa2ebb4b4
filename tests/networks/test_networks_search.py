"""`Search`: what it finds, what it may not see, and what it refuses."""

import signal

import numpy as np
import pytest
from network_games import Hashed, batch_of, uniform

import wingbeat as wb
from bots.bot_games import after, decisions
from core.core_games import over, some, walk

each_method = pytest.mark.parametrize("method", ["gumbel", "puct"])


def same(first, second):
    return all((array == vars(second)[name]).all() for name, array in vars(first).items())


@over(named=["ducks-4", "ducks-random", "seeds", "seeds-all", "flockers", "flockers-wild-5"])
@each_method
def test_the_result_is_well_formed_and_blind_to_secrets_and_dice(game, method):
    states, calls, network = some(decisions(game), 24), [], Hashed(game)
    search = wb.Search(lambda *arrays: calls.append(arrays) or network(*arrays), 24, method=method)
    batch = batch_of(states)
    out, mask = search.run(batch, seed=1), batch.observe().mask
    assert list(batch) == states
    assert len(calls) <= 25
    assert {arrays[1].shape for arrays in calls} == {mask.shape}
    assert mask[np.arange(len(states)), out.action].all()
    assert not out.policy[~mask].any()
    assert np.allclose(out.policy.sum(axis=1), 1)
    assert (out.visits.sum(axis=1) == 24).all()
    assert (abs(out.value) <= 1.0001).all()

    others = [state.determinize(state.current_player(), 99) for state in states]
    seen = calls[:]
    assert same(search.run(batch_of(others), seed=1), out)
    assert all((a[0] == b[0]).all() for a, b in zip(seen, calls[len(seen) :], strict=True))
    assert not same(search.run(batch, seed=2), out)
    assert wb.Search(network, 24, method=method, explore=True).step(states[0], 1) == out.action[0]


def wins_now(state):
    seat = state.current_player()
    return [a for a in state.legal_actions() if after(state, a).winners() == [seat]]


def forces(state, action):
    """Whether the action wins by the mover's next turn, whatever the reply."""
    seat, child = state.current_player(), after(state, action)
    replies = (after(child, reply) for reply in child.legal_actions())
    return child.current_player() == 1 - seat and all(
        reply.winners() == [seat] or (reply.current_player() == seat and wins_now(reply))
        for reply in replies
    )


@each_method
def test_it_finds_forced_wins_in_ducks(method):
    game, puzzles = wb.Ducks(setup="random"), []
    for state in (state for seed in range(200) for state in list(walk(game, seed))[-8:-1]):
        if not wins_now(state) and forces(state, wb.Bot("expert").step(state, 0)):
            puzzles.append(state)
    assert len(puzzles) >= 5
    out = wb.Search(uniform, 3000, method=method, explore=False).run(batch_of(puzzles), seed=0)
    assert out.value == pytest.approx(1)
    assert np.mean([forces(*pair) for pair in zip(puzzles, out.action, strict=True)]) > 0.7


@each_method
@pytest.mark.parametrize("options", [{}, {"no_repeat": True, "double_catch": True}])
def test_it_finds_the_solved_values_of_solo_seeds(method, options):
    states = decisions(wb.Seeds(players=1, **options), range(2))
    out = wb.Search(uniform, 3000, method=method).run(batch_of(states))
    for state, value, action in zip(states, out.value, out.action, strict=True):
        solved = wb.Bot("perfect").analyze(state)
        by_action = {option["action"]: option["value"] for option in solved["actions"]}
        assert value == pytest.approx(solved["values"][0], abs=1e-4)
        assert by_action[action] == pytest.approx(solved["values"][0], abs=1e-4)


@each_method
def test_values_are_counted_from_the_observer(method):
    game = wb.Ducks(players=3, setup="random")
    offset = game.observation_layout()["seat"][0]

    def seat_zero_wins(observation, mask):
        seats = observation[:, offset : offset + 3].argmax(axis=1)
        return np.zeros(mask.shape), np.where((seats[:, None] + range(3)) % 3 == 0, 0.8, -0.4)

    states = list(walk(game))[:3]
    out = wb.Search(seat_zero_wins, 40, method=method).run(batch_of(states))
    assert out.value == pytest.approx([0.8, -0.4, -0.4], abs=1e-4)


@each_method
def test_it_follows_good_values_against_a_misleading_prior(method):
    game = wb.Ducks(setup="01" * 12)
    state = game.new_initial_state(0)
    good, offset = state.legal_actions()[7], game.observation_layout()["breadcrumb"][0]

    def evaluate(observation, mask):
        logits = np.zeros(mask.shape)
        logits[:, good] = 0.5
        logits[:, state.legal_actions()[0]] = 1
        return logits, -1.0 * observation[:, offset + good]

    out = wb.Search(evaluate, 16, method=method, explore=False).run(batch_of([state]))
    assert out.action == out.policy.argmax() == good


@each_method
def test_noise_in_the_values_does_not_overrule_a_prior_unless_they_are_scaled_up(method):
    game = wb.Ducks(setup="random")
    states, noise = [game.new_initial_state(seed) for seed in range(40)], Hashed(game)

    def evaluate(observation, mask):
        first = np.arange(mask.shape[1]) == mask.argmax(axis=1)[:, None]
        return first * 2.0, noise(observation, mask)[1] / 10

    def follows(**settings):
        search = wb.Search(evaluate, 64, method=method, explore=False, **settings)
        actions = search.run(batch_of(states), seed=0).action
        return np.mean(actions == [state.legal_actions()[0] for state in states])

    assert follows(value_scale=500) < 0.7 < 0.95 < follows()


@pytest.mark.parametrize("simulations", [5, 16, 33, 50])
def test_it_plays_one_of_the_most_visited(simulations):
    game = wb.Ducks()
    out = wb.Search(Hashed(game), simulations).run(wb.Batch(game, 100), seed=0)
    assert (out.visits[np.arange(100), out.action] == out.visits.max(axis=1)).all()


def test_a_forced_move_costs_one_evaluation():
    game, calls = wb.Flockers(display=1), []
    state = next(s for s in walk(game) if s.view()["phase"] == "take")
    search = wb.Search(lambda *arrays: calls.append(0) or uniform(*arrays), 50)
    assert ([search.step(state)], len(calls)) == (state.legal_actions(), 1)


@over(named=["ducks-random", "seeds-3", "flockers"])
def test_an_analysis_is_the_search_of_one_row(game):
    search = wb.Search(Hashed(game), 20, explore=False)
    for state in some(decisions(game), 5):
        analysis, out = search.analyze(state, 3), search.run(batch_of([state]), 3)
        assert [own["action"] for own in analysis["actions"]] == state.legal_actions()
        for own in analysis["actions"]:
            assert own["probability"] == out.policy[0, own["action"]]
            assert own["action"] == out.action[0] or own["visits"] == out.visits[0, own["action"]]
        assert analysis["values"][state.current_player()] == out.value[0]
        assert sum(analysis["values"]) == pytest.approx(0, abs=1e-5)


def test_a_fixed_network_in_every_seat_still_ends_its_games():
    game = wb.Ducks(setup="random", max_turns=150)
    assert wb.simulate(game, 8, wb.Search(uniform, 8, explore=False)).games == 8


def test_finished_rows_are_zeros():
    states = list(walk(wb.Seeds()))
    out = wb.Search(uniform, 8).run(batch_of([states[-1], states[0]]))
    assert [array[0].any() for array in vars(out).values()] == [False] * 4
    assert out.visits[1].sum() == 8


def spoil(which, value):
    def evaluate(observation, mask):
        answer = uniform(observation, mask)
        answer[which][2] = value
        return answer

    return evaluate


@pytest.mark.parametrize(
    ("evaluate", "error", "message"),
    [
        (spoil(0, np.nan), wb.OptionError, "row 2: the evaluator's logits hold NaN"),
        (spoil(0, np.inf), wb.OptionError, "row 2: the evaluator's logits hold inf"),
        (spoil(0, -np.inf), wb.OptionError, "row 2: .*-inf for every legal action"),
        (spoil(1, np.nan), wb.OptionError, "row 2: the evaluator's values hold NaN"),
        (lambda _, mask: (mask.T, mask[:, 0]), wb.OptionError, r"logits must have shape \(4, 3\)"),
        (lambda _, mask: (mask, mask), wb.OptionError, r"values must have shape \(4, 2\) or \(4,"),
        (lambda _, mask: mask, TypeError, r"must return \(logits, values\)"),
        (lambda *_: 1 / 0, ZeroDivisionError, "division"),
    ],
)
def test_a_bad_evaluation_is_named(evaluate, error, message):
    batch = wb.Batch(wb.Seeds(), 4)
    before = list(batch)
    with pytest.raises(error, match=message):
        wb.Search(evaluate, 4).run(batch)
    assert list(batch) == before


@each_method
def test_extreme_numbers_still_give_a_policy(method):
    def evaluate(observation, mask):
        return np.where(mask, [3e38, -3e38, -np.inf], 0), np.full(len(mask), 3e38)

    out = wb.Search(evaluate, 16, method=method).run(wb.Batch(wb.Seeds(), 4))
    assert np.allclose(out.policy.sum(axis=1), 1)
    assert np.isfinite(out.value).all()


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"simulations": 0}, wb.OptionError, "simulations must be"),
        ({"simulations": 10**7}, wb.OptionError, "simulations must be"),
        ({"method": "gumble"}, wb.OptionError, "did you mean 'gumbel'"),
        ({"explore": "no"}, TypeError, "explore must be True or False"),
        ({"value_scale": -1}, wb.OptionError, "value_scale must be from 0 to 1000, not -1"),
        ({"exploration": np.nan}, wb.OptionError, "exploration must be from 0 to 1000, not NaN"),
        ({"exploration": "much"}, TypeError, "exploration must be a number"),
        ({"evaluate": 3}, TypeError, "evaluate must be a function"),
    ],
)
def test_bad_settings_are_refused_at_once(arguments, error, message):
    with pytest.raises(error, match=message):
        wb.Search(**{"evaluate": uniform} | arguments)


def test_ctrl_c_stops_it():
    def evaluate(*arrays):
        signal.raise_signal(signal.SIGINT)
        return uniform(*arrays)

    with pytest.raises(KeyboardInterrupt):
        wb.Search(evaluate, 100_000).run(wb.Batch(wb.Ducks(), 2))
