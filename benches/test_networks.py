"""Users' networks: callbacks that cost next to nothing, so the rest is timed, and `Network`."""

import os
from functools import cache, partial
from itertools import pairwise

import numpy as np
import pytest
from threadpoolctl import threadpool_limits

import jobs
import wingbeat as wb
from test_tools import ENVIRONMENTS, GAMES, environment_steps
from wingbeat.adapters.gymnasium import vector_env

ROWS, SIMULATIONS = 512, 32


def first_legal(observation, mask, seeds):
    return mask.argmax(axis=1)


def midgame(name, rows):
    batch = wb.Batch(wb.load_game(name), rows, threads=1)
    for _ in range(200):  # so that the rows are at every stage of a game
        batch.step(batch.random_actions())
    return batch


def searches(method, name="ducks", rows=ROWS, simulations=SIMULATIONS, seeds=5):
    batch = midgame(name, rows)
    answer = np.zeros(batch.observe().mask.shape, "f4"), np.zeros(rows, "f4")
    search = wb.Search(lambda observation, mask: answer, simulations, method=method)
    return lambda: sum(int(search.run(batch, seed).visits.sum()) for seed in range(seeds))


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
    race(work, searches(method), "mctx over Pgx `connect_four`", mctx_searches(), floor=4)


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
    batch = wb.Batch(game, ENVIRONMENTS, threads=1)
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


@pytest.mark.parametrize("name", GAMES)
@pytest.mark.parametrize(("rows", "simulations"), [(5120, 32), (512, 320)])
def test_search_scales(race, name, rows, simulations):
    """Ten times the work may take 15 times as long, which is two thirds of the rate."""
    work = f"`Search` on {name.title()}, {rows} rows of {simulations}"
    ours, theirs = searches("gumbel", name, rows, simulations, 1), searches("gumbel", name)
    race(work, ours, f"{ROWS} rows of {SIMULATIONS}", theirs, floor=0.67, rounds=7)


@cache
def native(name):
    """A game, and the layers of a 128-128 network for it."""
    game, rng = wb.load_game(name), np.random.default_rng(0)
    inputs = len(game.new_initial_state(0).observation_tensor())
    sizes = [inputs, 128, 128, game.num_distinct_actions() + game.num_players()]
    return game, [
        (rng.normal(0, spread, (after, before)).astype("f4"), np.zeros(after, "f4"))
        for (before, after), spread in zip(pairwise(sizes), [0.02, 0.125, 0.05], strict=True)
    ]


def onnx_session(layers):
    import onnxruntime
    from onnx import TensorProto, helper, numpy_helper

    nodes, tensors = [helper.make_node("Cast", ["seen"], ["x0"], to=TensorProto.FLOAT)], []
    for n, layer in enumerate(layers):
        tensors += map(numpy_helper.from_array, layer, [f"w{n}", f"b{n}"])
        nodes.append(helper.make_node("Gemm", [f"x{n}", f"w{n}", f"b{n}"], [f"y{n}"], transB=1))
        nodes.append(helper.make_node("Relu", [f"y{n}"], [f"x{n + 1}"]))
    seen = helper.make_tensor_value_info("seen", TensorProto.UINT8, [None, None])
    last = helper.make_tensor_value_info(f"y{len(layers) - 1}", TensorProto.FLOAT, [None, None])
    graph = helper.make_graph(nodes[:-1], "network", [seen], [last], tensors)
    model = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)])
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(model.SerializeToString(), options)


@pytest.mark.parametrize(("name", "floor"), [("ducks", 1.5), ("flockers", 3)])
def test_evaluations(race, name, floor):
    game, layers = native(name)
    step, network, session = midgame(name, 1024).observe(), wb.Network(layers), onnx_session(layers)
    [exact] = session.run(None, {"seen": step.observation})
    assert abs(network(step.observation, step.mask)[0] - exact[:, :-2])[step.mask].max() < 0.02

    def ours():
        return sum(len(network(step.observation, step.mask)[0]) for _ in range(10))

    def theirs():
        return sum(len(session.run(None, {"seen": step.observation})[0]) for _ in range(10))

    race(f"`Network` on {game.name.title()}, 1,024 rows", ours, "onnxruntime", theirs, floor)


def self_play(name, evaluate, threads=1):
    """Short games, so that all 256 are under way together and a callback's calls stay large."""
    game = wb.load_game(name, max_turns=6)
    search = wb.Search(evaluate, 64)
    return lambda: sum(map(len, wb.collect(game, 256, search, threads=threads)))


@pytest.mark.parametrize(("name", "floor"), [("ducks", 2.5), ("flockers", 4)])
def test_native_self_play(race, name, floor):
    """In decisions a second."""
    _, layers = native(name)
    turned = [(weight.T.copy(), bias) for weight, bias in layers]

    def in_numpy(observation, mask):
        x = observation.astype("f4")
        for weight, bias in turned[:-1]:
            x = np.maximum(x @ weight + bias, 0)
        x = x @ turned[-1][0] + turned[-1][1]
        return x[:, :-2], np.tanh(x[:, -2:])

    ours, theirs = self_play(name, wb.Network(layers)), self_play(name, in_numpy)
    work = f"self-play on {name.title()}, 64 simulations"
    with threadpool_limits(1):
        race(work, ours, "the same weights in NumPy", theirs, floor, rounds=5)


@pytest.mark.all_cores
@pytest.mark.skipif(os.cpu_count() < 2, reason="it needs two cores")
@pytest.mark.parametrize("name", ["ducks", "flockers"])
def test_native_self_play_on_two_threads(race, name):
    network = wb.Network(native(name)[1])
    ours, theirs = self_play(name, network, 2), self_play(name, network)
    work, control = f"self-play on {name.title()}, two threads", jobs.at_once(theirs, theirs)
    race(work, ours, "one", theirs, floor=1.7, rounds=9, control=control)
