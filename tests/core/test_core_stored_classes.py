"""A pickle of each class that test_core_stored.py leaves out, as each release wrote it.

Never edit the stored ones. Running this file with a release's own build adds any missing.
"""

import json
import pickle

import pytest
from core_games import GAMES, HERE, Policy, some, walk

import wingbeat as wb
from wingbeat import lab
from wingbeat.adapters import openspiel

FOLDERS = {"0.1.0": HERE / "version1" / "classes", "0.2.0": HERE / "version2" / "classes"}
KINDS = {"ducks": "ducks-3-advanced", "seeds": "seeds-all", "flockers": "flockers-wild"}
ERRORS = [wb.WingbeatError, wb.IllegalActionError, wb.OptionError, wb.FormatError]
STEP_FIELDS = ["observation", "mask", "player", "rewards", "terminated", "truncated"]


def to_the_end(state):
    """Play on by a fixed policy, and give the actions and the returns."""
    policy, actions = Policy(2), []
    while not state.is_terminal():
        legal = state.legal_actions()
        actions.append(legal[policy.below(len(legal))])
        state.apply_action(actions[-1])
    return actions, list(state.returns())


def along_a_game(other, game):
    """States of another implementation of `game`: a few along one game, and each phase's first."""
    policy, native = Policy(0), game.new_initial_state(explicit_chance=True)
    state, states, phases = other.new_initial_state(), [], {}
    while not native.is_terminal():
        states.append(state.clone())
        phases.setdefault(native.view()["phase"], states[-1])
        action = policy(native)
        native.apply_action(action)
        state.apply_action(action)
    return [*some([*states, state], 2), *phases.values()]


def cases(kind, game):
    """By name: how to make the thing, and what must be the same about it when it is opened."""
    return {
        f"game-{kind}": (lambda: game, lambda opened: opened),
        f"state-{kind}": (lambda: walk(game)[9], lambda state: (state.view(), to_the_end(state))),
        f"openspiel-game-{kind}": (
            lambda: openspiel.load_game(game),
            lambda opened: (str(opened), to_the_end(opened.new_initial_state())),
        ),
        f"openspiel-states-{kind}": (
            lambda: along_a_game(openspiel.load_game(game), game)[:2],
            lambda states: [(s.history(), s.game_state, to_the_end(s)) for s in states],
        ),
    }


CASES = {
    "step": (
        lambda: wb.Batch(wb.Seeds(), 2, seed=1).step([0, 1]),
        lambda step: [getattr(step, field).tolist() for field in STEP_FIELDS],
    ),
    "per-game": (
        lambda: wb.simulate(wb.Seeds(), 4, seed=9, record=True).per_game,
        lambda arrays: (type(arrays), {name: getattr(arrays, name).tolist() for name in arrays}),
    ),
    "results-of-bots": (
        lambda: wb.simulate(wb.Seeds(), 4, bots=["greedy", wb.Bot("random")], seed=9),
        lambda results: (results.game, results.games, results.wins, results.steps),
    ),
    "errors": (
        lambda: [error("the cause") for error in ERRORS],
        lambda errors: [(type(error), error.args) for error in errors],
    ),
}
for kind, label in KINDS.items():
    CASES |= cases(kind, GAMES[label])


def report(kind):
    return lab.report(wb.load_game(kind), 20, "random", ladder=["random", "greedy"], ladder_games=2)


@pytest.fixture(params=FOLDERS.values(), ids=FOLDERS)
def folder(request):
    return request.param


def load(folder, name):
    return pickle.loads((folder / f"{name}.pickle").read_bytes())


@pytest.mark.parametrize("name", CASES)
def test_it_opens_and_continues(folder, name):
    make, behaviour = CASES[name]
    assert behaviour(load(folder, name)) == behaviour(make())


@pytest.mark.filterwarnings("ignore:these games were played by")
@pytest.mark.parametrize("kind", KINDS)
def test_each_games_report_opens(folder, kind):
    opened, figures = load(folder, f"report-{kind}")
    assert json.loads(figures).items() <= json.loads(json.dumps(opened.to_dict())).items()
    assert f"wingbeat report {kind}" in str(opened)
    assert "<svg" in opened.to_html()
    assert opened.match(3).state.is_terminal()


def test_every_pickle_is_opened(folder):
    assert {path.stem for path in folder.iterdir()} == {*CASES, *(f"report-{k}" for k in KINDS)}


if __name__ == "__main__":
    things = {name: make() for name, (make, _) in CASES.items()}
    for kind in KINDS:
        made = report(kind)
        things[f"report-{kind}"] = made, json.dumps(made.to_dict())
    for name, thing in things.items():
        if not (path := FOLDERS[wb.__version__] / f"{name}.pickle").exists():
            path.write_bytes(pickle.dumps(thing, protocol=4))
