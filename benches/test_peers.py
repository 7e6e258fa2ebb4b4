"""Speed beside the peers, and beside ourselves: by default, steps a second on one core."""

import random
import textwrap

import pyspiel
import pytest

import jobs
import wingbeat as wb
import wingbeat.reference
from jobs import HAVANNAH, RING

DUCKS = wb.Ducks(setup=RING)
KERNELS = {
    "AVX-512": ("bmi2+avx512", {}),
    "AVX2": ("bmi2", {"WINGBEAT_NO_AVX512": "1"}),
    "portable": ("portable", {"WINGBEAT_PORTABLE": "1"}),
}
PEERS = {"Ducks": (HAVANNAH, 5000), "Seeds": ("pig", 4000)}


@pytest.mark.parametrize(
    ("name", "games", "kernel", "floor"),
    [
        ("Ducks", 100_000, "AVX-512", 24),
        ("Ducks", 100_000, "AVX2", 15),
        ("Ducks", 50_000, "portable", 7),
        ("Seeds", 2_000_000, "AVX-512", 40),
        ("Seeds", 2_000_000, "AVX2", 16),
        ("Seeds", 1_000_000, "portable", None),
    ],
)
def test_lanes(race, figure, name, games, kernel, floor):
    work, (expected, environment) = f"`simulate`, {name}, {kernel}", KERNELS[kernel]
    if (
        jobs.in_child("import wingbeat; print(f'\"{wingbeat.kernel()}\"')", **environment)
        != expected
    ):
        figure(work, "not measured: this CPU lacks it")
        pytest.skip(f"needs {kernel}")
    theirs = jobs.openspiel_rollouts(*PEERS[name])
    with jobs.job_in_child(f"simulation(wb.{name}(), {games})", **environment) as ours:
        assert ours()[0] == wb.simulate(getattr(wb, name)(), games).steps
        race(work, ours, f"OpenSpiel `{PEERS[name][0]}`", theirs, floor)


def test_flockers(race):
    ours = jobs.simulation(wb.Flockers(), 20_000)
    theirs = jobs.openspiel_rollouts("crazy_eights", 2000)
    race("`simulate`, Flockers", ours, "OpenSpiel `crazy_eights`", theirs, floor=12)


def test_python_loop(race):
    ours = jobs.python_loop(lambda: DUCKS.new_initial_state(0), 2000)
    theirs = jobs.python_loop(pyspiel.load_game(HAVANNAH).new_initial_state, 800)
    race("a Python loop on Ducks", ours, "the same loop on `havannah`", theirs, floor=2.3)


@pytest.mark.parametrize(
    ("name", "steps", "floor"), [("ducks", 200, 12), ("seeds", 400, 15), ("flockers", 80, 4.5)]
)
def test_batch(race, name, steps, floor):
    ours, theirs = jobs.batch_steps(wb.load_game(name), 4096, steps), jobs.pgx_steps(4096, 40)
    race(f"`Batch` of 4,096, {name.title()}", ours, "Pgx `connect_four`", theirs, floor)


# These may run at less than half their default's speed. Four seats of Ducks move and count twice
# as many colours. With three or four there are too many rings to list, so a random one is a walk
# through a graph that outgrows the nearer caches. Seeds on the smallest board is over in a round.
SLOW = {
    "ducks": [{"players": 3, "setup": "random"}, {"players": 4}, {"players": 4, "setup": "random"}],
    "seeds": [{"height": 2, "ground": "dg"}],
}
# By game: how many games to play, and its variants.
VARIANTS = {
    "ducks": (
        20_000,
        [
            {"setup": RING},
            {"setup": "random"},
            {"players": 3},
            {"players": 3, "advanced": True},
            *SLOW["ducks"],
        ],
    ),
    "seeds": (
        500_000,
        [
            *({"players": players} for players in (1, 3, 4)),
            {"simultaneous": False},
            *({variant: True} for variant in ("wind_shadow", "no_repeat", "double_catch")),
            *SLOW["seeds"],
            {"height": 16, "ground": "dg" * 32},
        ],
    ),
    "flockers": (
        8000,
        [
            *({"players": players} for players in (3, 4, 5)),
            *({variant: True} for variant in ("blind_draw", "bust_loses")),
            *({"track": track} for track in (1, 20)),
        ],
    ),
}


@pytest.mark.parametrize(
    ("name", "options"),
    [(name, options) for name, (_, variants) in VARIANTS.items() for options in variants],
    ids=str,
)
def test_variant(race, name, options):
    games = VARIANTS[name][0]
    ours, theirs = (jobs.simulation(wb.load_game(name, **own), games) for own in (options, {}))
    shown = ", ".join(
        f"{key}={textwrap.shorten(str(value), 12, placeholder='…')}"
        for key, value in options.items()
    )
    floor = None if options in SLOW.get(name, []) else 0.5
    race(f"{name.title()}, `{shown}`", ours, "its default", theirs, floor, rounds=7)


HOUSE_RULES = {
    "ducks": [{"goal": 10}, {"at_limit": "largest", "max_turns": 30}],
    "seeds": [
        {"die": [1, 1, 2, 6], "catch": 1, "avoid": 3, "start": [0, 2]},
        {"choke": "late"},
        {"die": [-1, 0, 2, 6]},
    ],
    "flockers": [{"hand": 7, "bust_at": 5}, {"eagle": "optional", "tie_break": ["not_bust"]}],
}


@pytest.mark.parametrize(
    ("name", "options"), [(name, own) for name in HOUSE_RULES for own in HOUSE_RULES[name]], ids=str
)
def test_house_rules(race, name, options):
    """The floor is a tenth of the default's speed, and the goal a half."""
    games = VARIANTS[name][0]
    ours, theirs = (jobs.simulation(wb.load_game(name, **own), games) for own in (options, {}))
    race(f"{name.title()}, `{options}`", ours, "its default", theirs, floor=0.1, rounds=7)


@pytest.mark.parametrize("bot", ["expert", "perfect"])
def test_seeds_bots(race, bot):
    game = wb.Seeds()
    ours, theirs = jobs.simulation(game, 200_000, bots=bot), jobs.simulation(game, 500_000)
    race(f"`simulate`, Seeds with `{bot}`", ours, "with `random`", theirs, rounds=7)


@pytest.mark.all_cores
@pytest.mark.parametrize(
    ("game", "bots", "games"), [(DUCKS, "random", 300_000), (wb.Flockers(), "expert", 400)]
)
def test_two_threads(race, game, bots, games):
    two, one = (jobs.simulation(game, games, threads, bots=bots) for threads in (2, 1))
    work = f"`simulate` with `{bots}` on two threads, {game.name.title()}"
    race(work, two, "one thread", one, floor=1.8, control=jobs.at_once(one, one))


def test_random_ring(race):
    ours = jobs.simulation(wb.Ducks(setup="random"), 100_000, count="games")
    theirs = jobs.simulation(DUCKS, 100_000, count="games")
    race('Ducks games, `setup="random"`', ours, "a fixed ring", theirs, floor=0.85, rounds=30)


def test_clone(race):
    ours = jobs.cloning(DUCKS.new_initial_state(0))
    theirs = jobs.cloning(pyspiel.load_game(HAVANNAH).new_initial_state())
    race("`clone()` from Python", ours, "OpenSpiel's on `havannah`", theirs, floor=4)


def test_mcts(race):
    simulations = 10_000
    ours = jobs.mcts(DUCKS.new_initial_state(0), simulations)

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
