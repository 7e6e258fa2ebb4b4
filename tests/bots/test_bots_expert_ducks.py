"""The Ducks expert's results belong to the game, and not to a habit of its own."""

import hashlib
from collections import Counter

import pytest
from bot_games import DUCKS, after

import wingbeat as wb
from core.core_games import walk


def expert(level):
    return f"expert:level={level}"


def pond(game, ducks, **position):
    saved = game.new_initial_state(0).to_dict()
    ducks = {colour: cells.split() for colour, cells in ducks.items()}
    saved["position"] |= position | {"ducks": ducks}
    return wb.State.from_dict(saved)


@pytest.mark.parametrize("level", [3, 5, 8])
def test_it_takes_the_shortest_win(level):
    bot, found = wb.Bot(expert(level)), 0
    for state in (state for seed in range(15) for state in list(walk(DUCKS, seed))[-4:-1]):
        seat = state.current_player()
        if any(after(state, action).winners() == [seat] for action in state.legal_actions()):
            assert after(state, bot.step(state, 0)).winners() == [seat]
            found += 1
    assert found > 5


@pytest.mark.parametrize("players", [3, 4])
def test_it_misses_no_forced_win_at_the_turn_limit(players):
    def wins(state, seat):
        if state.is_terminal():
            return state.winners() == [seat]
        return all(wins(after(state, action), seat) for action in state.legal_actions())

    game, found = wb.Ducks(players=players, setup="random", max_turns=2, at_limit="largest"), 0
    for seed in range(500):
        state = game.new_initial_state(seed)
        winning = [action for action in state.legal_actions() if wins(after(state, action), 0)]
        if winning:
            assert wb.Bot(expert(6)).step(state, 0) in winning
            found += 1
    assert found > 5


@pytest.mark.parametrize("level", [8, 10])
def test_it_finds_a_forced_win_four_throws_before_the_limit(level):
    """The network slights a5, but it wins whatever the rivals reply."""
    game = wb.Ducks(players=3, setup="random", max_turns=20, at_limit="largest")
    ducks = {
        "white": "b2 c4 d2 d5 d6 f2 f5 g3",
        "black": "d3 d4 e6 e7 f3 f4 f6 h4",
        "red": "c5 e2 e3 e4 e5 f7 g2 g6",
    }
    state = pond(game, ducks, turns=16, breadcrumb="c6")
    assert state.action_to_string(wb.Bot(expert(level)).step(state, 0)) == "a5"


@pytest.mark.parametrize("max_turns", [20, 21])
def test_it_knows_what_the_last_throw_is_worth_if_the_limit_names_a_winner(max_turns):
    game = wb.Ducks(max_turns=max_turns, at_limit="largest")
    value = wb.Bot("expert").analyze(game.new_initial_state(0), 0)["values"][0]
    results = wb.simulate(game, 200, expert(8))
    assert abs(value) > 0.5
    assert value == pytest.approx((results.wins[0] - results.wins[1]) / 200, abs=0.2)


@pytest.mark.parametrize("level", [6, 7, 8])
def test_it_neither_crowns_a_rival_early_nor_counts_on_being_crowned(level):
    """After f3 red must lose: it can finish black's flock, or leave white to win."""
    ducks = {
        "white": "b4 c4 c5 d4 d5 e4 e7 f6",
        "black": "d3 d6 d7 e3 e5 e6 f5 g4",
        "red": "b3 c3 f4 g3 g5 h2 h3 h4",
    }
    state = pond(wb.Ducks(players=3, setup="random"), ducks, turns=133, breadcrumb="a3")
    bot = wb.Bot(expert(level))
    lost = after(state, "f3")
    assert any(after(lost, action).winners() == [1] for action in lost.legal_actions())
    assert not any(after(lost, bot.step(lost, seed)).is_terminal() for seed in range(20))
    assert all(state.action_to_string(bot.step(state, seed)) != "f3" for seed in range(20))
    assert bot.analyze(state, 0)["values"][1] < 0.1


@pytest.mark.parametrize("level", [2, 3, 4])
def test_one_seed_at_every_move_locks_no_cycle(level):
    bot = wb.Bot(expert(level))
    for seed in range(5):
        state = DUCKS.new_initial_state(seed)
        while not state.is_terminal():
            state.apply_action(bot.step(state, 7))
        assert state.winners()


@pytest.mark.parametrize("players", [2, 4])
def test_it_values_a_position_alike_early_and_late(players):
    game, bot = wb.Ducks(players=players, setup="random"), wb.Bot("expert")
    for seed in range(4):
        saved = list(walk(game, seed))[2].to_dict()
        early = bot.analyze(wb.State.from_dict(saved), 0)["values"]
        saved["position"]["turns"] += 600
        assert bot.analyze(wb.State.from_dict(saved), 0)["values"] == pytest.approx(early, abs=0.05)


def test_late_in_a_game_it_still_lets_nobody_win_at_once():
    def loses(state, action):
        rival, reached = 1 - state.current_player(), after(state, action)
        replies = [] if reached.is_terminal() else reached.legal_actions()
        ends = [reached, *(after(reached, reply) for reply in replies)]
        return any(end.winners() == [rival] for end in ends)

    bot, threats = wb.Bot(expert(6)), 0
    for seed in range(20):
        saved = list(walk(DUCKS, seed))[-3].to_dict()
        saved["position"]["turns"] += 600
        state = wb.State.from_dict(saved)
        if {loses(state, action) for action in state.legal_actions()} == {True, False}:
            threats += 1
            assert not any(loses(state, bot.step(state, lot)) for lot in range(5))
    assert threats > 5


def test_its_setup_gives_nobody_a_win_on_the_first_throws():
    assert wb.simulate(wb.Ducks(players=4, max_turns=2), 300, expert(5)).truncated > 285


def test_equals_do_not_keep_playing_one_line():
    games = wb.simulate(wb.Ducks(max_turns=60), 600, expert(4), record=True).per_game
    assert max(Counter(games.steps[~games.truncated].tolist()).values()) < 40


@pytest.mark.parametrize("level", [1, 2, 3, 4])
def test_equals_at_low_levels_finish(level):
    assert wb.simulate(wb.Ducks(max_turns=300), 400, expert(level)).truncated <= 20


def choices(level):
    """A digest of a level's first moves with each number of seats."""
    games = [wb.Ducks(players=players, max_turns=8) for players in (2, 3, 4)]
    matches = [wb.simulate(game, 1, expert(level)).match(0) for game in games]
    steps = [match.to_dict()["steps"] for match in matches]
    return hashlib.sha256(str(steps).encode()).hexdigest()[:12]


# Only new weights, or a change that is meant to alter a level's play, should change these.
DIGESTS = {
    1: "0e195867aadb",
    2: "0ceb770c3c9b",
    3: "07887c9c140c",
    4: "fb3198717adc",
    5: "ffab68027a09",
    6: "ca1058d46f61",
    7: "1c68f6d0b5ac",
    8: "29f00879d3cf",
    9: "6d84d794ec50",
    10: "9ad49a286739",
}


@pytest.mark.parametrize("level", DIGESTS)
def test_each_level_chooses_as_recorded(level):
    assert choices(level) == DIGESTS[level]
