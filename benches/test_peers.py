"""Speed beside the peers, and beside ourselves. Steps a second on one core, unless a row says."""

import random
from concurrent.futures import ThreadPoolExecutor

import pyspiel
import pytest

import jobs
import wingbeat as wb
import wingbeat.reference
from jobs import HAVANNAH, RING

DUCKS = wb.Ducks(setup=RING)
HAVANNAH_ROW = f"OpenSpiel `{HAVANNAH}`"


def test_ducks(race):
    ours, theirs = jobs.simulation(DUCKS, 100_000), jobs.openspiel_rollouts(HAVANNAH, 5000)
    race("`simulate`, Ducks from a fixed ring", ours, HAVANNAH_ROW, theirs, floor=7)


@pytest.mark.skipif(wb.kernel() != "bmi2+avx512", reason="the row above is already without it")
def test_ducks_without_avx512(race):
    ours = jobs.simulation_in_child(DUCKS, 70_000, "bmi2", WINGBEAT_NO_AVX512="1")
    race("the same without AVX-512", ours, "the same", jobs.openspiel_rollouts(HAVANNAH, 5000), 7)


def test_ducks_portable(race):
    ours = jobs.simulation_in_child(DUCKS, 25_000, "portable", WINGBEAT_PORTABLE="1")
    theirs = jobs.openspiel_rollouts(HAVANNAH, 5000)
    race("the same on the portable kernel", ours, "the same", theirs, floor=3)


def test_seeds(race):
    ours, theirs = jobs.simulation(wb.Seeds(), 500_000), jobs.openspiel_rollouts("pig", 4000)
    race("`simulate`, Seeds", ours, "OpenSpiel `pig`", theirs, floor=8)


def test_flockers(race):
    ours = jobs.simulation(wb.Flockers(), 20_000)
    theirs = jobs.openspiel_rollouts("crazy_eights", 2000)
    race("`simulate`, Flockers", ours, "OpenSpiel `crazy_eights`", theirs, floor=6)


def test_python_loop(race):
    ours = jobs.python_loop(lambda: DUCKS.new_initial_state(0), 2000)
    theirs = jobs.python_loop(pyspiel.load_game(HAVANNAH).new_initial_state, 800)
    race("a Python loop on Ducks", ours, "the same loop on `havannah`", theirs, floor=2)


@pytest.mark.parametrize(
    ("game", "floor"),
    [(wb.Ducks(), 5), (wb.Seeds(), 10), (wb.Flockers(), 2)],
    ids=["ducks", "seeds", "flockers"],
)
def test_batch(race, game, floor):
    ours, theirs = jobs.batch_steps(game, 4096, 40 * floor), jobs.pgx_steps(4096, 40)
    race(f"`Batch` of 4,096, {game.name.title()}", ours, "Pgx `connect_four`", theirs, floor)


@pytest.mark.all_cores
def test_two_threads(race):
    ours, theirs = (jobs.simulation(DUCKS, 300_000, threads) for threads in (2, 1))
    race("`simulate` on two threads, Ducks", ours, "one thread", theirs, floor=1.8, rounds=30)


@pytest.mark.all_cores
def test_two_threads_beside_the_machine(race):
    """What two cores can give at all: a host may put both on one physical core."""
    ours, half = jobs.simulation(DUCKS, 300_000, 2), jobs.simulation(DUCKS, 150_000)
    with ThreadPoolExecutor(2) as pool:

        def theirs():
            return sum(future.result() for future in [pool.submit(half), pool.submit(half)])

        race("the same", ours, "two separate runs at once", theirs, floor=0.9, rounds=30)


def test_random_ring(race):
    ours = jobs.simulation(wb.Ducks(setup="random"), 100_000, count="games")
    theirs = jobs.simulation(DUCKS, 100_000, count="games")
    race('Ducks games, `setup="random"`', ours, "a fixed ring", theirs, floor=0.85, rounds=30)


def test_clone(race):
    ours = jobs.cloning(DUCKS.new_initial_state(0))
    theirs = jobs.cloning(pyspiel.load_game(HAVANNAH).new_initial_state())
    race("`clone()` from Python", ours, "OpenSpiel's on `havannah`", theirs, floor=4)


def test_mcts(race):
    state, simulations = DUCKS.new_initial_state(0), 10_000

    def ours():
        analysis = wb.Bot("mcts", iterations=simulations, seed=0).analyze(state)
        assert sum(action["visits"] for action in analysis["actions"]) == simulations
        return simulations

    def theirs():
        jobs.openspiel_search(HAVANNAH, 1, simulations)
        return simulations

    race("MCTS simulations, Ducks", ours, "OpenSpiel's C++ MCTS on `havannah`", theirs, floor=6)


@pytest.mark.parametrize(("name", "games"), [("ducks", 30), ("seeds", 500), ("flockers", 30)])
def test_reference(race, name, games):
    slow = wingbeat.reference.load_game(name)

    def theirs():
        rng = random.Random(0)
        return sum(jobs.random_game(slow.new_initial_state(), rng) for _ in range(games))

    ours = jobs.simulation(wb.load_game(name), 1000 * games)
    race(f"`simulate`, default {name.title()}", ours, "`wingbeat.reference`", theirs, rounds=5)
