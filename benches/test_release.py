"""Speed beside the last release, which `make bench` builds and names in the environment."""

import os

import pytest

from jobs import in_child, job_in_child

RELEASED = os.environ.get("WINGBEAT_RELEASED_PACKAGE", "")
pytestmark = pytest.mark.skipif(not RELEASED, reason="WINGBEAT_RELEASED_PACKAGE is not set")

START = "wb.Ducks(setup=RING).new_initial_state"
# By row: its job, and its floor.
ROWS = {
    "`Batch`, Ducks": ("batch_steps(wb.Ducks(), 4096, 200)", 1.25),
    "`Batch`, Seeds": ("batch_steps(wb.Seeds(), 4096, 200)", 1.25),
    "`Batch`, Flockers": ("batch_steps(wb.Flockers(), 4096, 60)", 1.25),
    "`simulate`, Ducks from a fixed ring": ("simulation(wb.Ducks(setup=RING), 40_000)", 0.9),
    "`simulate`, Ducks from a random ring": ("simulation(wb.Ducks(setup='random'), 40_000)", 0.9),
    "a Python loop on Ducks": (
        "python_loop(lambda game=wb.Ducks(setup=RING): game.new_initial_state(0), 1000)",
        0.9,
    ),
    "`clone()` from Python": (f"cloning({START}(0), 200_000)", 0.9),
    "MCTS simulations, Ducks": (f"mcts({START}(0), 10_000)", 0.9),
}
for name, games in [("Ducks", 40_000), ("Seeds", 500_000), ("Flockers", 15_000)]:
    ROWS[f"`simulate`, {name}"] = f"simulation(wb.{name}(), {games})", 0.9
    ROWS[f"a report's main pass, {name}"] = f"report_pass(wb.{name}(), {games})", 0.9
    ROWS[f"`vector_env`, {name}"] = f"vector_steps(wb.{name}())", 0.9


def test_the_child_runs_the_release():
    code = "import json, wingbeat; print(json.dumps(wingbeat.__file__))"
    assert in_child(code, PYTHONPATH=RELEASED).startswith(RELEASED)


@pytest.mark.parametrize("work", ROWS)
def test_beside_the_release(race, work):
    job, floor = ROWS[work]
    with job_in_child(job) as ours, job_in_child(job, PYTHONPATH=RELEASED) as theirs:
        race(work, ours, "the release", theirs, floor, rounds=11)


def test_portable_beside_the_release(race):
    job, portable = "simulation(wb.Ducks(setup=RING), 15_000)", {"WINGBEAT_PORTABLE": "1"}
    with (
        job_in_child(job, **portable) as ours,
        job_in_child(job, PYTHONPATH=RELEASED, **portable) as theirs,
    ):
        race("`simulate`, Ducks, portable", ours, "the release", theirs, 0.9, rounds=11)
