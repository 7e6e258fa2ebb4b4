"""The Flockers expert plays any deck and variant, by what the cards do."""

import hashlib
import json
import random
from collections import Counter

import numpy as np
import pytest
from bot_games import ODD_GEESE, after, decisions, transcript

import wingbeat as wb
from core.core_games import GAMES, goose, land, over, some, wild


def expert(level):
    return f"expert:level={level}"


def replays(game, level, games):
    """Simulates games, which follows plans unchecked, and then checks each step of each."""
    results = wb.simulate(game, games, bots=expert(level), seed=1, threads=1, record=True)
    for number in range(games):
        state = after(game.new_initial_state(explicit_chance=True), *transcript(results, number))
        assert state.is_terminal()
        assert state.scores() == results.per_game.scores[number].tolist()


def share_against_greedy(game, level, games):
    """The share of the wins that one expert takes, from each seat in turn."""
    seats, won = range(game.num_players()), 0
    for seat in seats:
        bots = [expert(level) if other == seat else "greedy" for other in seats]
        won += wb.simulate(game, games // len(seats), bots=bots, threads=1).wins[seat]
    return won / games


@over("flockers")
@pytest.mark.parametrize(
    ("level", "games"), [(1, 3), (2, 3), (3, 5), (4, 5), (5, 10), (6, 5), (7, 1)]
)
def test_every_variant_is_played_legally_to_its_end(game, level, games):
    replays(game, level, games)


@pytest.mark.parametrize("geese", ODD_GEESE.values(), ids=ODD_GEESE)
@pytest.mark.parametrize("area", ["x", "fox", "eagle", "wind", "decoy"])
def test_plans_stay_legal_on_odd_decks(geese, area):
    terrain = [land(lake=area, field=area, copies=12), land(lake=area, copies=8)]
    for options in ({"players": 5, "track": 20}, {"bust_loses": True, "blind_draw": True}):
        game = wb.Flockers(geese=geese, terrain=terrain, max_turns=40, **options)
        for level in range(1, 8):
            replays(game, level, 1)


def test_the_longest_flight_is_seen():
    geese = [goose("white", "fly", "lake", 1, "lake+lake+lake", 20)]
    geese += [goose("white", "navigate", None, 1, "navigate/graze", 20)]
    geese += [goose("white", "graze", None, 1, "navigate", 20)]
    game = wb.Flockers(geese=geese, terrain=[land("x", "x", copies=30)], track=20)
    rng = random.Random(0)

    def rank(state, action):
        """Lays the whole path, and keeps the fliers on the left, without ever flying."""
        words = state.action_to_string(action).split()
        flier = words[-1].isdigit() and int(words[-1]) <= 20
        if words[0] == "play":
            return (int(words[1]) <= 20) == (words[2] != "right"), rng.random()
        tastes = {"navigate": 2, "graze": 3 - 4 * flier, "shed": 3 - 4 * flier, "fly": -2}
        return sum(tastes.get(word, 0) for word in words), rng.random()

    for seed in range(200):
        state = game.new_initial_state(seed)
        while not state.is_terminal():
            actions = state.legal_actions()
            if "main fly left 16" in map(state.action_to_string, actions):
                for level in range(1, 7):
                    assert wb.Bot(expert(level)).step(state, 0) in actions
                return
            state.apply_action(max(actions, key=lambda action: rank(state, action)))
    pytest.fail("no game came to a flight of 16 cards")


TWO_LANDS = wb.Flockers(
    geese=[
        goose(kind, action, terrain, spot, bonus, 2)
        for kind in ("white", "grey")
        for terrain in ("lake", "field")
        for action, spot, bonus in [
            ("fly", None, None),
            ("fly", 4, "lake+field"),
            ("navigate", 3, "swap"),
            ("graze", 2, "navigate"),
            ("lead", None, None),
        ]
    ],
    terrain=[land(lake="x", copies=8), land(field="x", copies=8), land(None, "eagle", None, "fox")],
)


@pytest.mark.parametrize("game", [TWO_LANDS, wild(track=8)], ids=["two lands", "wild"])
def test_it_beats_greedy_on_decks_that_training_never_saw(game):
    assert share_against_greedy(game, 5, 200) > 0.6


@pytest.mark.parametrize("players", [2, 3, 4, 5])
def test_it_wins_more_than_its_share_against_greedy(players):
    assert share_against_greedy(wb.Flockers(players=players), 5, 60) > 1.4 / players


def test_a_seat_left_alone_flies_on_to_the_finish():
    bots = [expert(5), "random"]
    results = wb.simulate(wb.Flockers(bust_loses=True), 50, bots=bots, threads=1)
    assert results.wins[0] >= 45
    assert results.truncated == 0


@over(named=["flockers-4", "flockers-5", "flockers-wild", "flockers-wild-3"])
@pytest.mark.parametrize("level", range(1, 6))
def test_lower_levels_do_not_wait_for_one_another_for_ever(game, level):
    assert wb.simulate(game, 20, bots=expert(level), threads=1).truncated == 0


@pytest.mark.parametrize("level", [6, 7])
def test_five_strong_seats_finish(level):
    """Seats that never lapsed would wait to the turn limit in some of these games."""
    assert wb.simulate(wb.Flockers(players=5), 40, bots=expert(level), seed=3).truncated == 0


@pytest.mark.parametrize("level", [3, 4, 5, 6])
def test_it_plays_alike_early_and_late(level):
    bot = wb.Bot(expert(level))
    for seed, state in enumerate(some(decisions(wb.Flockers()), 20)):
        saved = state.to_dict()
        saved["position"]["turns"] += 600
        assert bot.step(wb.State.from_dict(saved), seed) == bot.step(state, seed)


@pytest.mark.parametrize("level", range(1, 7))
def test_a_cards_number_does_not_sway_it(level):
    state = wb.Flockers(geese=[goose("blue", "swap", copies=40)]).new_initial_state(0)
    counts = Counter(wb.Bot(expert(level)).step(state, seed) for seed in range(200))
    assert len(counts) == 5
    assert min(counts.values()) > 20


def choices(level):
    """A digest of a level's choices, and of whole games if it is quick enough."""
    bot, seen = wb.Bot(expert(level)), []
    for label in ("flockers", "flockers-3", "flockers-5", "flockers-wild-blind"):
        states = some(decisions(GAMES[label], [0]), 40 if level <= 7 else 12)
        seen.append([bot.step(state, seed) for seed, state in enumerate(states)])
        if level <= 6:
            results = wb.simulate(GAMES[label], 4, bots=expert(level), threads=1, record=True)
            seen.append(results.per_game.steps.tolist())
    return hashlib.sha256(json.dumps(seen).encode()).hexdigest()[:12]


# Only new weights, or a change that is meant to alter a level's play, should change these.
DIGESTS = {
    1: "b160c6346bfe",
    2: "c13de441fd4a",
    3: "cf04541ad8b2",
    4: "9e5027f54ae1",
    5: "1947a79ff6b6",
    6: "553b3b77ba24",
    7: "8e59e50c563e",
    8: "3dac09d4c615",
    9: "ed5845cfc642",
    10: "4e691e6bb022",
}


@pytest.mark.parametrize("level", range(1, 11))
def test_each_level_chooses_as_recorded(level):
    assert choices(level) == DIGESTS[level]


def last_turns(games):
    """The state before the last card is played, in each of some games between experts."""
    game = wb.Flockers()
    results = wb.simulate(game, games, expert(5), threads=1, record=True)
    for number in range(games):
        steps = transcript(results, number)
        last = max(at for at, step in enumerate(steps) if step.startswith("play"))
        yield after(game.new_initial_state(explicit_chance=True), *steps[:last])


def wins(state, seat):
    """Whether the seat wins by some line, with no chance step on the way."""
    if state.is_terminal() or state.is_chance_node():
        return state.winners() == [seat]
    return any(wins(after(state, action), seat) for action in state.legal_actions())


def test_from_level_six_it_misses_no_win_in_the_last_turn():
    def finds(level, state):
        bot, seat = wb.Bot(expert(level), seed=0), state.current_player()
        while not state.is_terminal():
            chance = state.is_chance_node()
            state = after(state, state.chance_outcomes()[0][0] if chance else bot.step(state))
        return state.winners() == [seat]

    states = [s for s in last_turns(600) if wins(s, s.current_player())]
    assert not all(finds(5, state) for state in states)
    assert all(finds(level, state) for state in states for level in range(6, 11))


def test_a_card_with_very_many_lines_hides_no_win_by_another():
    game = wb.Flockers(geese=ODD_GEESE["four navigations"], track=4)
    steps = [9, 48, 79, 165, 6, 79, 143, 164, 1, 78, 143, 142, 113, 143, 164, 1, 78, 95, 161, 143]
    steps += [142, 49, 143, 164, 4, 80, 166, 8, 143, 164, 10, 143, 166, 10, 143, 165, 8, 143, 166]
    steps += [11, 143, 164, 11, 143, 164, 14, 143, 164, 2, 78, 143, 142, 79, 47]
    state = after(game.new_initial_state(110), *steps)
    seat = state.current_player()
    while not state.is_terminal():
        state.apply_action(wb.Bot(expert(6)).step(state, 0))
    assert state.winners() == [seat]


def test_level_six_is_seldom_caught_after_it_finishes_first():
    def caught(level):
        results, count = wb.simulate(wb.Flockers(), 100, expert(level), record=True), 0
        for number in range(100):
            state = wb.Flockers().new_initial_state(explicit_chance=True)
            for step in transcript(results, number):
                if max(state.scores()) < 10:
                    state.apply_action(step)
            count += not results.per_game.winners[number, np.argmax(state.scores())]
        return count

    assert caught(6) < caught(5) / 2
