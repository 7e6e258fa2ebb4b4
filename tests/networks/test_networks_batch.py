"""What learners ask of a batch and a game beyond steps."""

import copy
import pickle

import numpy as np
import pytest
from network_games import batch_of, seeded

import wingbeat as wb
from bots.bot_games import after, decisions
from core.core_games import each_kind, over, some


@each_kind
def test_the_ends_that_autoreset_replaces_can_be_read(game):
    batch, ends = wb.Batch(game, 200), 0
    for _ in range(60):
        held, actions = batch_of(list(batch)), batch.random_actions()
        step, last = batch.step(actions), held.step(actions)
        ended = step.terminated | step.truncated
        assert (batch.final_observation() == last.observation * ended[:, None]).all()
        assert (batch.final_observation(1) == held.observe(1).observation * ended[:, None]).all()
        assert batch.scores().tolist() == [state.scores() for state in batch]
        assert (batch.scores(final=True) == held.scores()).all()
        ends += ended.sum()
        if ended.any() and ends == ended.sum():
            for twin in (copy.copy(batch), pickle.loads(pickle.dumps(batch))):
                assert (twin.final_observation() == batch.final_observation()).all()
    assert ends > 0
    batch.reset()
    assert not batch.final_observation().any()


@each_kind
def test_only_the_chosen_rows_are_stepped(game):
    batch, rng = wb.Batch(game, 150), np.random.default_rng(0)
    for turn in range(30):
        chosen, actions = rng.random(150) < 0.5, batch.random_actions()
        before, every = list(batch), copy.copy(batch)
        expected = every.step(actions)
        where = chosen if turn % 2 else np.flatnonzero(chosen)
        step = batch.step(np.where(chosen, actions, -7), where=where)
        assert list(batch) == [every[row] if chosen[row] else before[row] for row in range(150)]
        assert (step.rewards == expected.rewards * chosen[:, None]).all()
        assert (step.mask == batch.observe().mask).all()


@each_kind
@pytest.mark.parametrize("bot", [wb.Bot("expert:level=4"), wb.Bot("greedy"), wb.Policy(seeded)])
def test_a_bot_acts_in_every_row(game, bot):
    states = some(decisions(game), 20)
    batch = batch_of(states)
    actions = batch.bot_actions(bot, seed=5)
    assert list(batch) == states
    assert actions[0] == bot.step(states[0], seed=5)
    assert batch.observe().mask[np.arange(len(states)), actions].all()


@over(named=["seeds", "flockers-3", "ducks"])
def test_a_privileged_observation_tells_apart_what_a_seat_cannot(game):
    states, differences = some(decisions(game), 30), 0
    plain, privileged = batch_of(states).observe(), batch_of(states).observe(privileged=True)
    assert (plain.mask == privileged.mask).all()
    for state, row in zip(states, privileged.observation, strict=True):
        assert (row == state.observation_tensor(privileged=True)).all()
        other = state.determinize(state.current_player(), 1)
        assert (other.observation_tensor(privileged=True) == row).all() == (other == state)
        differences += other != state
    assert (differences > 0) == (game.name != "ducks")


@over(named=["ducks", "ducks-3", "ducks-4"])
def test_a_mirrored_game_of_ducks_stays_mirrored(game):
    symmetries, bot = game.symmetries(), wb.Bot("random", seed=0)
    assert len({cells.tobytes() for cells, _ in symmetries}) == 12
    assert all((order == np.arange(len(order))).all() for order in symmetries[0])
    for cells, actions in symmetries:
        state = image = game.new_initial_state(0)
        while not state.is_terminal():
            assert (state.observation_tensor()[cells] == image.observation_tensor()).all()
            assert (state.legal_actions_mask()[actions] == image.legal_actions_mask()).all()
            action = bot.step(state)
            state, image = after(state, action), after(image, actions.tolist().index(action))
        assert image.winners() == state.winners()


def test_other_games_have_only_the_identity():
    assert [len(game.symmetries()) for game in (wb.Seeds(), wb.Flockers())] == [1, 1]
