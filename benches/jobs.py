"""The work that is timed, ours and the peers'. Each job checks its answer and returns its size."""

import json
import os
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import pyspiel

import wingbeat as wb

RING = "01" * 12
HAVANNAH = "havannah(board_size=5)"


def simulation(game, games, threads=1, count="steps", bots="random"):
    """Games that must come out as they do on another number of threads."""
    expected = wb.simulate(game, games, bots, threads=3)
    assert round(sum(expected.wins)) + expected.no_winner + expected.truncated == games

    def job():
        results = wb.simulate(game, games, bots, threads=threads)
        assert results == expected
        return getattr(results, count)

    return job


def at_once(*jobs):
    """Separate jobs, each on a thread. A host may put two of its virtual cores on one real one."""

    def job():
        with ThreadPoolExecutor(len(jobs)) as pool:
            return sum(pool.map(lambda one: one(), jobs))

    return job


def in_child(code, **environment):
    """What a fresh interpreter prints, as JSON."""
    command = [sys.executable, "-c", code]
    output = subprocess.check_output(command, env={**os.environ, **environment}, text=True)
    return json.loads(output)


@contextmanager
def job_in_child(expression, **environment):
    """The job that an expression gives in another interpreter, which times each of its runs."""
    code = f"""
import sys, time
sys.path.append({str(Path(__file__).parent)!r})
from jobs import *
job = {expression}
for _ in sys.stdin:
    began = time.perf_counter()
    done = job()
    print(json.dumps(done if isinstance(done, tuple) else (done, time.perf_counter() - began)))
"""
    command, pipe = [sys.executable, "-u", "-c", code], subprocess.PIPE
    with subprocess.Popen(
        command, 0, stdin=pipe, stdout=pipe, env=os.environ | environment
    ) as child:

        def job():
            child.stdin.write(b"\n")
            return tuple(json.loads(child.stdout.readline()))

        yield job


def random_step(state, rng):
    if state.is_chance_node():
        outcomes, weights = zip(*state.chance_outcomes(), strict=True)
        state.apply_action(rng.choices(outcomes, weights)[0])
    else:
        state.apply_action(rng.choice(state.legal_actions()))


def random_game(state, rng):
    steps = 0
    while not state.is_terminal():
        random_step(state, rng)
        steps += 1
    return steps


@cache
def openspiel_start(name):
    """The game, its first decision, and the mean steps of a random game from there."""
    game, rng = pyspiel.load_game(name), random.Random(0)
    state = game.new_initial_state()
    while state.is_chance_node():
        random_step(state, rng)
    return game, state, sum(random_game(state.clone(), rng) for _ in range(2000)) / 2000


def openspiel_search(name, rollouts, simulations):
    game, state, _ = openspiel_start(name)
    evaluator = pyspiel.RandomRolloutEvaluator(rollouts, 0)
    root = pyspiel.MCTSBot(game, evaluator, 2.0, simulations, 1000, False, 0, False).mcts_search(
        state
    )
    assert root.explore_count == simulations


def openspiel_rollouts(name, games):
    """Its C++ rollouts, which are its fastest path from Python: one simulation of many games."""
    length = openspiel_start(name)[2]

    def job():
        openspiel_search(name, games, 1)
        return games * length

    return job


def python_loop(new_state, games):
    def job():
        choice, steps = random.Random(0).choice, 0
        for _ in range(games):
            state = new_state()
            while not state.is_terminal():
                state.apply_action(choice(state.legal_actions()))
                steps += 1
            assert sum(state.returns()) == 0
        return steps

    return job


def cloning(state, times=50_000):
    """Clones of a state twenty random moves in."""
    rng = random.Random(0)
    for _ in range(20):
        random_step(state, rng)

    def job():
        for _ in range(times):
            copy = state.clone()
        assert copy.legal_actions() == state.legal_actions() != []
        return times

    return job


def mcts(state, simulations):
    def job():
        analysis = wb.Bot("mcts", iterations=simulations, seed=0).analyze(state)
        assert sum(action["visits"] for action in analysis["actions"]) == simulations
        return simulations

    return job


def report_pass(game, games):
    """The pass over the games that gives a report its counts."""
    work, steps = wb._native.Job(game, "random", 0, 0, games, 1), wb.simulate(game, games).steps

    def job():
        assert sum(part["tables"]["steps"][0] for part in wb._native.survey(work)["parts"]) == steps
        return steps

    return job


def batch_steps(game, size, steps):
    """Fresh arrays at every step, with random actions."""
    batch = wb.Batch(game, size, threads=1)
    for _ in range(200):  # so that the rows are at every stage of a game
        batch.step(batch.random_actions())

    def job():
        for _ in range(steps):
            step = batch.step(batch.random_actions())
        assert (step.observation[-1] == batch[-1].observation_tensor()).all()
        assert (step.mask[-1] == batch[-1].legal_actions_mask()).all()
        return size * steps

    return job


def vector_steps(game):
    from test_tools import ENVIRONMENTS, environment_steps, vector_env  # which load Gymnasium

    return environment_steps(
        vector_env(game, ENVIRONMENTS, threads=1, autoreset_mode="SameStep"), 30
    )


@cache
def pgx_steps(size, steps):
    """A jitted vmap of its auto-resetting step. Its actions and keys are chosen off the clock."""
    import jax  # here, so that its threads start on the pinned core
    import pgx
    from pgx.experimental import act_randomly, auto_reset

    env = pgx.make("connect_four")
    step = jax.jit(jax.vmap(auto_reset(env.step, env.init)))
    state = start = jax.jit(jax.vmap(env.init))(jax.random.split(jax.random.PRNGKey(0), size))
    script = []
    for key in jax.random.split(jax.random.PRNGKey(1), steps):
        script.append((act_randomly(key, state.legal_action_mask), jax.random.split(key, size)))
        state = step(state, *script[-1])
    expected = jax.device_get(state.legal_action_mask)

    def job():
        state = start
        for actions, keys in script:
            state = step(state, actions, keys)
        assert (jax.device_get(jax.block_until_ready(state).legal_action_mask) == expected).all()
        return size * steps

    return job
