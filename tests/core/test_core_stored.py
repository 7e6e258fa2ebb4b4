"""Saves and pickles as each release wrote them, which must open for ever.

Never edit version1/ or version2/. Running this file with a release's own build writes the fixtures
that are missing from its folder.
"""

import json
import pickle

import numpy as np
import pytest
from core_games import GAMES, HERE, Policy, finish, walk

import wingbeat as wb
from wingbeat import lab
from wingbeat.adapters import gymnasium, pettingzoo

FOLDERS = {"0.1.0": HERE / "version1", "0.2.0": HERE / "version2"}
BOTH_NORMAL = {"player_0": 0, "player_1": 0}


def first(label, phase, seed=0, explicit=True, **entries):
    wanted = {"phase": phase, **entries}.items()
    states = (s for n in range(seed, seed + 50) for s in walk(GAMES[label], n, explicit))
    return next(state for state in states if wanted <= state.view().items())


def played(match, plays):
    policy = Policy(1)
    for _ in range(plays):
        match.play(policy(match.state))
    return match


def half_sealed():
    match = played(wb.Match(GAMES["seeds-4"], seed=1), 5)
    match.play("avoid", seat=3)
    return match


def undone():
    match = half_sealed()
    match.undo()
    return match


def stepped_batch():
    batch = wb.Batch(GAMES["seeds"], 3, seed=1, autoreset=False)
    for _ in range(3):
        batch.step([0, 1, 2])
    return batch


def stepped(env, action):
    env.reset(seed=1)
    env.step(action)
    return env


# Each is made again, so that what opens is compared with the game and not only with its own file.
FIXTURES = {
    "state-ducks-placing.json": lambda: walk(GAMES["ducks-3"])[10],
    "state-ducks-dealing.json": lambda: walk(GAMES["ducks-4-random"], explicit=True)[10],
    "state-ducks-tied.json": lambda: first("ducks-joined", "winner", seed=37),
    "state-ducks-won.json": lambda: first("ducks-joined", "over", seed=37),
    "state-seeds.json": lambda: walk(GAMES["seeds-all"])[7],
    "state-flockers-decoy.json": lambda: first("flockers-wild", "decoy", triggered_by=0),
    "state-flockers-promote.json": lambda: first("flockers-wild", "promote", explicit=False),
    "match-ducks.json": lambda: finish(wb.Match(GAMES["ducks-3-random"], seed=0)),
    "match-seeds-sealed.json": half_sealed,
    "match-seeds-explicit.json": lambda: played(wb.Match(wb.Seeds(), explicit_chance=True), 5),
    "match-flockers.json": lambda: played(wb.Match(GAMES["flockers-wild-blind"], seed=1), 30),
    "match-from-state.json": lambda: played(wb.Match.from_state(walk(GAMES["seeds"])[3]), 4),
    "game.pickle": lambda: GAMES["flockers-wild"],
    "state.pickle": lambda: walk(GAMES["flockers-wild"])[20],
    "match.pickle": half_sealed,
    "batch.pickle": stepped_batch,
    "env-single.pickle": lambda: stepped(gymnasium.env(wb.Seeds(players=1)), 0),
    "env-vector.pickle": lambda: stepped(
        gymnasium.vector_env(wb.Seeds(players=1), 2, autoreset_mode="SameStep"), [0, 1]
    ),
    "env-turns.pickle": lambda: stepped(pettingzoo.env(wb.Seeds()), 0),
    "env-rounds.pickle": lambda: stepped(pettingzoo.parallel_env(wb.Seeds()), BOTH_NORMAL),
}
SINCE_VERSION_2 = {
    "match-undone.json": undone,
    "env-random-seat.pickle": lambda: stepped(
        gymnasium.vector_env(
            wb.Seeds(), 2, seat="random", reward="score", autoreset_mode="NextStep"
        ),
        [0, 1],
    ),
}
# What bots choose may change, so these are checked against what was noted when they were made.
NOTED = {
    "bot.pickle": lambda: wb.Bot("mcts", iterations=50, seed=3),
    "results.pickle": lambda: wb.simulate(wb.Seeds(), 4, seed=9, record=True),
    "report.pickle": lambda: lab.report(wb.Seeds(), 20, "random", ladder=[]),
    "comparison.pickle": lambda: lab.compare([wb.Seeds(), wb.Seeds(height=4)], 20, "random"),
}


@pytest.fixture(params=FOLDERS.values(), ids=FOLDERS)
def folder(request):
    return request.param


def load(folder, name):
    path = folder / name
    if path.suffix == ".pickle":
        return pickle.loads(path.read_bytes())
    if name.startswith("match"):
        return wb.Match.load(path)
    return wb.State.from_dict(json.loads(path.read_text(encoding="utf-8")))


def behaviour(thing):
    """The thing now, and the way it goes on."""
    if isinstance(thing, wb.State):
        return thing, finish(wb.Match.from_state(thing)).to_dict()
    if isinstance(thing, wb.Match):
        now = thing.to_dict()
        ended = finish(wb.Match.from_dict(now)).to_dict()
        thing.undo()
        return now, ended, thing.to_dict()
    if isinstance(thing, wb.Batch):
        for _ in range(20):
            thing.step(thing.random_actions())
        return [state.to_dict() for state in thing]
    if hasattr(thing, "last"):
        return [repr((thing.step(0), thing.last())) for _ in range(4)]
    if hasattr(thing, "step"):
        action = BOTH_NORMAL if hasattr(thing, "agents") else thing.action_space.sample() * 0
        return [repr(thing.step(action)) for _ in range(3)]
    return thing


@pytest.mark.parametrize("name", FIXTURES)
def test_it_opens_and_continues(folder, name):
    if name.startswith("env-") and np.__version__.startswith("1."):
        pytest.skip("it holds a generator of NumPy 2, which NumPy 1 cannot open")
    assert behaviour(load(folder, name)) == behaviour(FIXTURES[name]())


@pytest.mark.parametrize("name", SINCE_VERSION_2)
def test_what_version_2_added_opens_and_continues(name):
    if name.startswith("env-") and np.__version__.startswith("1."):
        pytest.skip("it holds a generator of NumPy 2, which NumPy 1 cannot open")
    assert behaviour(load(FOLDERS["0.2.0"], name)) == behaviour(SINCE_VERSION_2[name]())


def test_a_pickled_vector_environment_keeps_its_mode(folder):
    if np.__version__.startswith("1."):
        pytest.skip("it holds a generator of NumPy 2, which NumPy 1 cannot open")
    again = pickle.loads(pickle.dumps(load(folder, "env-vector.pickle")))
    assert again.autoreset_mode.value == again.metadata["autoreset_mode"].value == "SameStep"


def test_a_pickled_bot_opens(folder):
    bot, fresh = load(folder, "bot.pickle"), NOTED["bot.pickle"]()
    state = wb.Ducks().new_initial_state()
    assert [bot.step(state) for _ in range(5)] == [fresh.step(state) for _ in range(5)]
    assert "iterations=50" in bot.spec


@pytest.mark.filterwarnings("ignore:these games were played by")
def test_pickled_results_open(folder):
    results = load(folder, "results.pickle")
    assert (results.game, results.games, results.seed) == (wb.Seeds(), 4, 9)
    assert (results.wins, results.per_game.steps.tolist()) == ([1.0, 0.0], [13, 11, 19, 16])
    assert results.match(3).state.is_terminal()


@pytest.mark.filterwarnings("ignore:these games were played by")
def test_a_pickled_report_and_comparison_open(folder):
    report, comparison = load(folder, "report.pickle"), load(folder, "comparison.pickle")
    assert (report.to_dict()["games"], comparison.to_dict()["games"]) == (20, 20)
    assert "wingbeat report seeds" in str(report)
    assert "wingbeat compare seeds" in str(comparison)
    assert report.match(3).state.is_terminal()


@pytest.mark.parametrize("name", ["results.pickle", "report.pickle"])
def test_replaying_a_game_of_another_release_warns(name):
    other = "9" * len(wb.__version__)
    old = pickle.loads(pickle.dumps(NOTED[name]()).replace(wb.__version__.encode(), other.encode()))
    with pytest.warns(UserWarning, match=f"played by wingbeat {other}"):
        old.match(0)


def test_every_fixture_is_opened(folder):
    later = SINCE_VERSION_2 if folder.name != "version1" else {}
    assert {path.name for path in folder.glob("*.*")} == {*FIXTURES, *NOTED, *later}


@pytest.mark.parametrize("name", [name for name in FIXTURES | NOTED if name.endswith(".pickle")])
def test_a_pickle_from_a_newer_release_is_refused(folder, name):
    data = (folder / name).read_bytes()
    newer = data.replace(b'"version":1', b'"version":7').replace(
        b"version\x94K\x01", b"version\x94K\x07"
    )
    with pytest.raises(wb.FormatError, match=r"7.* newer"):
        pickle.loads(newer)


if __name__ == "__main__":
    for name, make in (FIXTURES | NOTED | SINCE_VERSION_2).items():
        if (path := FOLDERS[wb.__version__] / name).exists():
            continue
        if path.suffix == ".pickle":
            path.write_bytes(pickle.dumps(make(), protocol=4))
        else:
            path.write_text(json.dumps(make().to_dict()) + "\n", encoding="utf-8")
