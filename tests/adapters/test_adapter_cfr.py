"""OpenSpiel's CFR and best response against our solver: each is an outside check of the other."""

import pytest
from open_spiel.python import policy
from open_spiel.python.algorithms import cfr, expected_game_score, exploitability

import wingbeat as wb
from wingbeat.adapters.openspiel import load_game

PERFECT = wb.Bot("perfect")
# No pick is safe here, so the first round is a guessing game.
MIXED = wb.Seeds(ground="gdggdgdg", height=2)
OPEN = wb.Seeds(ground="gdgdggdg", height=2, simultaneous=False)
SOLO = wb.Seeds(ground="dddgdgg", height=3, players=1)


def from_position(game, *texts):
    """The game that starts after these steps."""

    class Subgame(type(load_game(game))):
        def new_initial_state(self):
            state = super().new_initial_state()
            for text in texts:
                state.apply_action(state.string_to_action(text))
            return state

    return Subgame(game)


def solve(spiel, iterations):
    solver = cfr.CFRPlusSolver(spiel)
    for _ in range(iterations):
        solver.evaluate_and_update_policy()
    return solver.average_policy()


def values(spiel, strategy):
    everyone = [strategy] * spiel.num_players()
    return list(expected_game_score.policy_value(spiel.new_initial_state(), everyone))


@pytest.mark.parametrize(
    "spiel",
    [
        load_game(OPEN),
        load_game(SOLO),
        from_position(wb.Seeds(ground="ddgdggdgdg", height=3), "normal", "catch", "roll 3"),
    ],
    ids=["open picks", "solo", "sealed picks from unequal squares"],
)
def test_cfr_converges_to_the_solvers_value(spiel):
    ours = PERFECT.analyze(spiel.new_initial_state().game_state)["values"]
    assert abs(ours[0]) > 0.05
    assert values(spiel, policy.UniformRandomPolicy(spiel)) != pytest.approx(ours, abs=0.02)
    assert values(spiel, solve(spiel, 40)) == pytest.approx(ours, abs=0.003)


def test_cfr_converges_to_the_solvers_mixed_strategy():
    spiel = load_game(MIXED)
    start = spiel.new_initial_state()
    ours = [action["probability"] for action in PERFECT.analyze(start.game_state)["actions"]]
    assert ours == pytest.approx([0.3, 0.6, 0.1])
    theirs = solve(spiel, 60).action_probabilities(start)
    assert list(theirs.values()) == pytest.approx(ours, abs=0.02)


@pytest.mark.parametrize(
    "game",
    [MIXED, OPEN, wb.Seeds(ground="ddgdgg", height=3, wind_shadow=True, no_repeat=True)],
    ids=repr,
)
def test_openspiel_cannot_exploit_the_solver(game):
    spiel = load_game(game)
    strategy = policy.TabularPolicy(spiel)
    assert exploitability.exploitability(spiel, strategy) > 0.02
    for state, row in zip(strategy.states, strategy.action_probability_array, strict=True):
        for action in PERFECT.analyze(state.game_state)["actions"]:
            row[action["action"]] = action["probability"]
    assert exploitability.exploitability(spiel, strategy) == pytest.approx(0, abs=1e-9)
    ours = PERFECT.analyze(spiel.new_initial_state().game_state)["values"]
    assert values(spiel, strategy) == pytest.approx(ours, abs=1e-9)
