"""What is built on the core must not waste its speed: environments, reports and clusters."""

import time
from functools import partial

import numpy as np
import pytest
from gymnasium.vector import AutoresetMode, SyncVectorEnv

import jobs
import wingbeat as wb
from wingbeat import lab
from wingbeat.adapters.gymnasium import env, vector_env

GAMES = ["ducks", "seeds", "flockers"]
ENVIRONMENTS = 1024


def environment_steps(many, steps):
    """Random legal actions against random opponents. Only the steps are timed."""
    rng = np.random.default_rng(0)
    info = many.reset(seed=0)[1]

    def job():
        nonlocal info
        seconds = 0
        for _ in range(steps):
            mask = info["action_mask"]
            actions = (mask * (1 + rng.random(mask.shape, np.float32))).argmax(axis=1)
            began = time.perf_counter()
            *_, info = many.step(actions)
            seconds += time.perf_counter() - began
            assert not info.get("final_info", info)["illegal_action"].any()
        return many.num_envs * steps, seconds

    for _ in range(100 // steps + 1):  # so that the rows are at every stage of a game
        job()
    return job


@pytest.mark.parametrize("name", GAMES)
def test_vector_env(race, name):
    game = wb.load_game(name)
    ours = environment_steps(
        vector_env(game, ENVIRONMENTS, threads=1, autoreset_mode="SameStep"), 100
    )
    singles = [partial(env, game)] * ENVIRONMENTS
    theirs = environment_steps(SyncVectorEnv(singles, autoreset_mode=AutoresetMode.SAME_STEP), 4)
    race(f"`vector_env` of 1,024, {name.title()}", ours, "`SyncVectorEnv`", theirs, floor=20)


@pytest.mark.parametrize(
    ("name", "games"), [("ducks", 100_000), ("seeds", 1_000_000), ("flockers", 50_000)]
)
def test_report_pass(race, name, games):
    game = wb.load_game(name)
    ours, theirs = jobs.report_pass(game, games), jobs.simulation(game, games)
    race(f"a report's main pass, {name.title()}", ours, "`simulate`", theirs, floor=0.5)


@pytest.mark.all_cores
@pytest.mark.parametrize("name", GAMES)
def test_default_report(figure, name):
    began = time.perf_counter()
    report = lab.report(wb.load_game(name))
    assert f"{report.to_dict()['games']:,} games" in report.to_html()
    seconds = time.perf_counter() - began
    figure(f"the default report on {name.title()}, page included", f"{seconds:.0f} s")
    assert seconds < 60


@pytest.mark.all_cores
@pytest.mark.timeout(600)
def test_cluster_overhead(figure):
    """Two workers beside two threads, by turns, on a job of about 30 seconds."""
    from dask.distributed import Client, LocalCluster

    def timed(games, **how):
        began = time.perf_counter()
        results = wb.simulate(wb.Flockers(), games, **how)
        return time.perf_counter() - began, results

    games = round(30 * 10**6 / timed(10**6, threads=2)[0])
    local = {"host": "127.0.0.1", "dashboard_address": None}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **local) as cluster,
        Client(cluster) as client,
    ):
        runs = [timed(games, **how) for how in [{"threads": 2}, {"executor": client}] * 3]
    assert all(results == runs[0][1] for _, results in runs)
    here, there = (min(seconds for seconds, _ in runs[first::2]) for first in (0, 1))
    figure("two threads, and a Dask cluster of two workers", f"{here:.1f} and {there:.1f} s")
    assert there < 1.1 * here
