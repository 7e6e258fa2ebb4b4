"""Users' networks on the fast path. The callbacks cost next to nothing, so the rest is timed."""

from functools import cache, partial

import numpy as np
import pytest

import wingbeat as wb
from test_tools import ENVIRONMENTS, GAMES, environment_steps
from wingbeat.adapters.gymnasium import vector_env

ROWS, SIMULATIONS = 512, 32


def first_legal(observation, mask, seeds):
    return mask.argmax(axis=1)


def searches(method):
    batch = wb.Batch(wb.Ducks(), ROWS, threads=1)
    for _ in range(200):  # so that the rows are at every stage of a game
        batch.step(batch.random_actions())
    answer = np.zeros(batch.observe().mask.shape, "f4"), np.zeros(ROWS, "f4")
    search = wb.Search(lambda observation, mask: answer, SIMULATIONS, method=method)
    return lambda: sum(int(search.run(batch, seed).visits.sum()) for seed in range(5))


@cache
def mctx_searches():
    import jax  # here, so that its threads start on the pinned core
    import jax.numpy as jnp
    import mctx
    import pgx

    env = pgx.make("connect_four")

    def logits(state):
        return jnp.where(state.legal_action_mask, 0.0, -1e9)

    def step(_, key, action, state):
        mover, state = state.current_player, jax.vmap(env.step)(state, action)
        reward, discount = (
            state.rewards[jnp.arange(ROWS), mover],
            jnp.where(state.terminated, 0.0, -1.0),
        )
        output = mctx.RecurrentFnOutput(
            reward=reward, discount=discount, prior_logits=logits(state), value=jnp.zeros(ROWS)
        )
        return output, state

    @jax.jit
    def search(key, state):
        root = mctx.RootFnOutput(prior_logits=logits(state), value=jnp.zeros(ROWS), embedding=state)
        out = mctx.gumbel_muzero_policy(
            None, key, root, step, SIMULATIONS, invalid_actions=~state.legal_action_mask
        )
        return out.action, out.action_weights, out.search_tree.summary().visit_counts.sum()

    key = jax.random.PRNGKey(0)
    start = jax.vmap(env.init)(jax.random.split(key, ROWS))
    assert search(key, start)[2] == ROWS * SIMULATIONS
    return lambda: sum(int(jax.block_until_ready(search(key, start))[2]) for _ in range(2))


@pytest.mark.parametrize("method", ["gumbel", "puct"])
def test_search(race, method):
    work = f"`Search` on Ducks, {ROWS} rows of {SIMULATIONS}, {method}"
    race(work, searches(method), "mctx over Pgx `connect_four`", mctx_searches(), floor=2)


@pytest.mark.parametrize(
    ("name", "games"), [("ducks", 2048), ("seeds", 100_000), ("flockers", 20_000)]
)
def test_simulate_with_a_policy(race, name, games):
    """In decisions a second."""
    game, decisions = wb.load_game(name), []
    expected = wb.simulate(
        game,
        games,
        wb.Policy(lambda *arrays: decisions.append(len(arrays[0])) or first_legal(*arrays)),
    )
    batch = wb.Batch(game, ENVIRONMENTS, threads=1, autoreset_mode="SameStep")
    seeds = np.random.default_rng(0).integers(2**63, size=(200, ENVIRONMENTS), dtype="u8")

    def ours():
        assert wb.simulate(game, games, wb.Policy(first_legal)).wins == expected.wins
        return sum(decisions)

    def theirs():
        step = batch.observe()
        for row in seeds:
            step = batch.step(first_legal(step.observation, step.mask, row))
        return seeds.size

    work = f"`simulate` with a `Policy`, {name.title()}"
    race(work, ours, "the same callback on a `Batch`", theirs, floor=0.7, rounds=7)


@pytest.mark.parametrize("name", GAMES)
def test_vector_env_with_a_policy(race, name):
    make = partial(vector_env, wb.load_game(name), ENVIRONMENTS, threads=1)
    ours = environment_steps(make(wb.Policy(first_legal)), 50)
    work = f"`vector_env` with a `Policy`, {name.title()}"
    race(work, ours, "with `random`", environment_steps(make("random"), 50), floor=0.5, rounds=11)


@pytest.mark.parametrize(("name", "games"), [("ducks", 20), ("flockers", 300), ("seeds", 100_000)])
def test_collect(race, name, games):
    """In games a second. Seeds' expert is a table look-up, far cheaper than writing its row."""
    game = wb.load_game(name)

    def ours():
        *_, last = (samples.game[-1] for samples in wb.collect(game, games, "expert", threads=1))
        return last + 1

    def theirs():
        return wb.simulate(game, games, "expert", threads=1).games

    floor = None if name == "seeds" else 0.7
    race(f"`collect` with `expert`, {name.title()}", ours, "`simulate`", theirs, floor, rounds=7)
