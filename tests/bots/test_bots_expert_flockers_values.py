"""The Flockers expert's values agree with what the rules have already settled."""

import numpy as np
import pytest
from bot_games import after

import wingbeat as wb


def beginners_states(game, games):
    """The states of some games at level 1, in which seats often go bust."""
    bot = wb.Bot("expert", level=1, seed=0)
    for seed in range(games):
        state = game.new_initial_state(seed)
        while not state.is_terminal():
            yield state
            state = after(state, bot.step(state))


def bust(state):
    return [flock["bust"] for flock in state.to_dict()["position"]["flocks"]]


@pytest.mark.parametrize("level", [6, 8])
def test_a_bust_seat_behind_another_has_lost(level):
    bot, found = wb.Bot("expert", level=level, seed=0), 0
    for state in list(beginners_states(wb.Flockers(players=3, bust_at=5), 12))[::4]:
        out = [(state.scores()[seat], seat) for seat in range(3) if bust(state)[seat]]
        if len(out) == 2 and min(out)[0] < max(out)[0]:
            assert bot.analyze(state)["values"][min(out)[1]] == pytest.approx(-0.5, abs=1e-6)
            found += 1
    assert found > 5


@pytest.mark.parametrize("players", [2, 3])
def test_the_last_seat_cannot_lose_if_bust_loses(players):
    game = wb.Flockers(players=players, bust_loses=True, bust_at=5)
    alone = [state for state in beginners_states(game, 12) if sum(bust(state)) == players - 1]
    bot = wb.Bot("expert", seed=0)
    values = [bot.analyze(state)["values"][state.current_player()] for state in alone[::4]]
    assert min(values) == pytest.approx(0, abs=1e-5)
    assert max(values) > 0


@pytest.mark.parametrize("players", [2, 5])
def test_a_race_that_the_turn_limit_will_cut_off_is_worth_nothing(players):
    state = wb.Flockers(players=players, max_turns=players).new_initial_state(1)
    analysis = wb.Bot("expert", seed=0).analyze(state)
    values = analysis["values"] + [action["value"] for action in analysis["actions"]]
    assert values == pytest.approx([0] * len(values), abs=1e-5)


@pytest.mark.parametrize(("players", "most"), [(2, 0.701), (5, 0.501)])
def test_near_the_turn_limit_only_a_safe_finish_in_this_turn_is_sure(players, most):
    game, bot, sure = wb.Flockers(players=players), wb.Bot("expert", seed=0), 0
    near = [state for state in beginners_states(game, 12) if max(state.scores()) == 9]
    for state in near[::5]:
        saved, seat = state.to_dict(), state.current_player()
        saved["position"]["turns"] = 990
        state = wb.State.from_dict(saved)
        if (value := bot.analyze(state)["values"][seat]) > most:
            assert value == pytest.approx(1, abs=0.01)
            sure += 1
            while state.current_player() == seat and not state.is_terminal():
                best = max(bot.analyze(state)["actions"], key=lambda action: action["value"])
                state.apply_action(best["action"])
            assert state.scores()[seat] >= 10
    assert sure > 0


def test_the_values_of_its_training_rows_are_not_biased():
    [samples] = wb.collect(wb.Flockers(), 200, "expert:level=5")
    known = ~np.isnan(samples.value)
    assert abs(np.mean(samples.value[known] - samples.returns[known, 0])) < 0.05
