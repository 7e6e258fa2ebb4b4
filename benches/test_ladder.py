"""The expert's ten levels, each against the one below, and whether its values come true."""

import math
import random
import time
from collections import defaultdict

import numpy as np
import pytest

import wingbeat as wb
from wingbeat import lab

pytestmark = [pytest.mark.all_cores, pytest.mark.timeout(1800)]

# By game and seats: the games of each step of the ladder, from level 2 against level 1.
GAMES = {
    ("ducks", 2): [4800, 4800, 2400, 2400, 1200, 1200, 600, 300, 200],
    ("ducks", 3): [2400, 2400, 2400, 2400, 1200, 1200, 1200, 480, 180],
    ("ducks", 4): [2400, 2400, 2400, 2400, 2400, 480, 240, 160, 160],
    ("seeds", 2): [24_000] * 9,
    ("seeds", 3): [24_000] * 9,
    ("seeds", 4): [4800] * 9,
    ("flockers", 2): [4800, 4800, 4800, 4800, 4800, 9600, 4800, 3200, 1200],
    ("flockers", 3): [4800, 4800, 4800, 4800, 4800, 4800, 3000, 1500, 900],
    ("flockers", 4): [4800, 4800, 4800, 4800, 4800, 4800, 2000, 1000, 600],
    ("flockers", 5): [4800, 4800, 4800, 4800, 4800, 3000, 1500, 750, 400],
}
# The last level that should score 60%. Past it, a step's added work buys less.
STEEP = {("ducks", 3): 6, ("ducks", 4): 5}
STEEP |= {("flockers", 2): 7, ("flockers", 3): 6, ("flockers", 4): 6, ("flockers", 5): 5}
TURNS = 300


def ladder(game):
    """For levels 2 to 10, a tournament's score against the level below, and its 95% margin."""
    steps = []
    for level, games in enumerate(GAMES[game.name, game.num_players()], 2):
        upper, lower = (f"expert:level={at}" for at in (level, level - 1))
        score = lab.tournament(game, [upper, lower], games).to_dict()["scores"][upper][lower]
        steps.append((score["value"], (score["interval"][1] - score["interval"][0]) / 2))
    return steps


def shown(steps):
    return " | ".join(f"{100 * mean:.0f} ± {100 * margin:.0f}" for mean, margin in steps)


def microseconds(game, levels):
    """Each level's CPU time a step, in games between equals: the best of five turns."""
    fewest = {"ducks": 4, "flockers": 16}[game.name]

    def once(level):
        began, games = time.process_time(), fewest * 2 ** (10 - level)
        results = wb.simulate(game, games, f"expert:level={level}", threads=1)
        return 1e6 * (time.process_time() - began) / results.steps

    return np.min([[once(level) for level in levels] for _ in range(5)], axis=0)


def test_two_seat_ducks_tells_all_levels_apart(figure):
    early, whole = ladder(wb.Ducks(max_turns=TURNS)), ladder(wb.Ducks())
    figure(f"Ducks, 2 seats: levels 2 to 10 against the one below, by turn {TURNS}", shown(early))
    figure("Ducks, 2 seats: the same, to the end", shown(whole))
    assert all(mean - margin <= 0.85 for mean, margin in early)
    assert all(mean >= 0.6 for mean, _ in whole[:-1])
    assert all(mean - margin > 0.5 for mean, margin in whole)


@pytest.mark.parametrize(("name", "players"), [table for table in GAMES if table != ("ducks", 2)])
def test_no_level_is_weaker_than_the_one_below(figure, name, players):
    options = {} if name == "seeds" else {"max_turns": TURNS}
    steps = ladder(wb.load_game(name, players=players, **options))
    figure(f"{name.title()}, {players} seats: levels 2 to 10 against the one below", shown(steps))
    # A hundred steps are tested, so each has a wider margin than 95%, but none of over 4 points.
    assert all(mean + min(1.7 * margin, 0.04) >= 0.5 and mean <= 0.85 for mean, margin in steps)
    assert all(mean + margin >= 0.6 for mean, margin in steps[: STEEP.get((name, players), 1) - 1])


@pytest.mark.parametrize(("name", "players"), [table for table in GAMES if table[0] != "seeds"])
def test_each_level_costs_at_most_five_times_the_one_below(figure, name, players):
    costs = microseconds(wb.load_game(name, players=players, max_turns=100), range(1, 11))
    each = " | ".join(f"{cost:,.{int(cost < 10)}f}" for cost in costs)
    figure(f"{name.title()}, {players} seats: µs a step at levels 1 to 10", each)
    assert max(np.divide(costs[1:], costs[:-1])) <= 5


def play(state, bot, steps):
    """The states before each of the bot's next decisions."""
    while not state.is_terminal() and (steps := steps - 1) >= 0:
        yield state.clone()
        state.apply_action(bot.step(state))


def check_values(figure, label, states, strong, steps):
    """Groups states by their value for the mover, and has strong players play them out."""
    groups = defaultdict(list)
    for state in states:
        seat = state.current_player()
        value = strong.analyze(state)["values"][seat]
        for _ in play(state, strong, steps):
            pass
        groups[round(2.5 * value)].append((value, state.returns()[seat]))
    means = [np.mean(group, axis=0) for _, group in sorted(groups.items()) if len(group) >= 50]
    each = ", ".join(f"{value:.2f} → {result:.2f}" for value, result in means)
    figure(f"{label}: mean value → mean return", each)
    assert max(abs(value - result) for value, result in means) <= 0.1


@pytest.mark.parametrize(
    ("name", "players", "level", "positions"),
    [("ducks", 2, 8, 500), ("ducks", 3, 6, 1000), ("ducks", 4, 6, 200), ("seeds", 3, 5, 3000)]
    + [("flockers", seats, 6, 6000) for seats in (2, 3, 4, 5)],
)
def test_values_come_true(figure, name, players, level, positions):
    """The positions are those of weak games."""
    game, rng = wb.load_game(name, players=players), random.Random(0)
    weak, strong = (wb.Bot("expert", level=each, seed=0) for each in (3, level))
    games = (list(play(game.new_initial_state(seed), weak, 150)) for seed in range(positions))
    label, steps = f"{name.title()}, {players} seats", 400 if name == "ducks" else math.inf
    check_values(figure, label, map(rng.choice, games), strong, steps)


@pytest.mark.parametrize(("players", "positions"), [(2, 12_000), (3, 3000), (4, 3000)])
def test_values_come_true_when_the_ducks_limit_names_a_winner(figure, players, positions):
    game = wb.Ducks(players=players, setup="random", max_turns=24, at_limit="largest")
    weak, strong = (wb.Bot("expert", level=each, seed=0) for each in (3, 8))
    games = (list(play(game.new_initial_state(seed), weak, 150)) for seed in range(positions))
    label, states = f"Ducks, {players} seats, `largest`", map(random.Random(0).choice, games)
    check_values(figure, label, states, strong, math.inf)


@pytest.mark.parametrize("players", [2, 3, 4, 5])
def test_values_come_true_near_the_flockers_turn_limit(figure, players):
    """The finish is in reach, and at most six rounds are left."""
    game, rng = wb.Flockers(players=players), random.Random(0)
    weak, strong = (wb.Bot("expert", level=each, seed=0) for each in (4, 6))

    def late():
        for seed in range(10_000, 14_000):
            states = play(game.new_initial_state(seed), weak, 150 * players)
            if near := [state for state in states if 7 <= max(state.scores()) < 10]:
                saved = rng.choice(near).to_dict()
                saved["position"]["turns"] = game.options["max_turns"] - rng.randint(1, 6 * players)
                yield wb.State.from_dict(saved)

    check_values(figure, f"Flockers, {players} seats, at the limit", late(), strong, math.inf)


@pytest.mark.parametrize(
    ("name", "players", "level", "games"),
    [("ducks", 2, 7, 5000), ("ducks", 3, 6, 1500)]
    + [("flockers", 2, level, 15_000) for level in (5, 6, 7)]
    + [("flockers", seats, level, 7500) for seats in (3, 4, 5) for level in (6, 7)],
)
def test_training_values_come_true(figure, name, players, level, games):
    """The same for the positions of strong play itself.

    A game's positions share its result, so a group must span 1,000 games to be known within 0.05.
    """
    chunks = wb.collect(wb.load_game(name, players=players), games, f"expert:level={level}")
    value, result, game = np.hstack([[c.value, c.returns[:, 0], c.game] for c in chunks])
    groups = [np.round(5 * value) == at for at in range(-5, 6)]
    means = [(value[at].mean(), result[at].mean()) for at in groups if len(set(game[at])) >= 1000]
    each = ", ".join(f"{value:.2f} → {result:.2f}" for value, result in means)
    figure(f"{name.title()}, {players} seats: `samples.value` → mean return", each)
    assert max(abs(value - result) for value, result in means) <= 0.1
