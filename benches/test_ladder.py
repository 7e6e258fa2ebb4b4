"""The expert's ten levels, each against the one below, and whether its values come true."""

import math
import random
import time
from collections import defaultdict

import numpy as np
import pytest

import wingbeat as wb

pytestmark = [pytest.mark.all_cores, pytest.mark.timeout(1800)]

# The games of each step of the ladder, from level 2 against level 1.
GAMES = {
    "ducks": [1200, 1200, 1200, 1200, 360, 120, 48, 24, 12],
    "seeds": [4800] * 4 + [240] * 5,
    "flockers": [2400, 2400, 2400, 1200, 1200, 360, 120, 60, 20],
}
SEATS = {"ducks": [2, 3, 4], "seeds": [2, 3, 4], "flockers": [2, 3, 4, 5]}


def duel(game, level, games):
    """One seat of a level among those of the level below, in each seat in turn.

    It gives the mean return from 0 to 1, where an even game is a half, and the 95% margin.
    """
    players, returns = game.num_players(), []
    for seat in range(players):
        bots = [f"expert:level={level - (other != seat)}" for other in range(players)]
        won = wb.simulate(game, games // players, bots, record=True).per_game.winners
        winners = won.sum(axis=1)
        share = np.where(winners > 0, won[:, seat] / np.maximum(winners, 1), 1 / players)
        returns.append((players * share - 1) / (players - 1))
    # The seats share their seeds, so a seed is one sample.
    scores = (1 + np.mean(returns, axis=0)) / 2
    return scores.mean(), 1.96 * scores.std(ddof=1) / math.sqrt(len(scores))


def microseconds(game, level):
    """The CPU time of a step, in games between equals."""
    began, steps, seed = time.process_time(), 0, 0
    while (seconds := time.process_time() - began) < 0.3:
        games = max(1, 4 ** (6 - level))
        results = wb.simulate(game, games, f"expert:level={level}", seed=seed, threads=1)
        steps, seed = steps + results.steps, seed + 1
    return 1e6 * seconds / steps


@pytest.mark.parametrize(("name", "players"), [(name, n) for name in SEATS for n in SEATS[name]])
def test_no_level_is_weaker_than_the_one_below(figure, name, players):
    options = {} if name == "seeds" else {"max_turns": 200}
    game = wb.load_game(name, players=players, **options)
    steps = [duel(game, level, games) for level, games in enumerate(GAMES[name], 2)]
    shown = " | ".join(f"{100 * score:.0f} ± {100 * margin:.0f}" for score, margin in steps)
    figure(f"{name.title()}, {players} seats: levels 2 to 10 against the one below", shown)
    # A hundred steps are tested, so each has a wider margin than 95%.
    assert all(score + 1.7 * margin >= 0.5 for score, margin in steps)


@pytest.mark.parametrize("name", ["ducks", "flockers"])
def test_each_level_costs_at_most_five_times_the_one_below(figure, name):
    costs = [microseconds(wb.load_game(name, max_turns=100), level) for level in range(1, 11)]
    shown = " | ".join(f"{cost:,.{int(cost < 10)}f}" for cost in costs)
    figure(f"{name.title()}: µs a step at levels 1 to 10", shown)
    assert max(np.divide(costs[1:], costs[:-1])) <= 5


def play(state, bot, steps):
    """The states before each of the bot's next decisions."""
    while not state.is_terminal() and (steps := steps - 1) >= 0:
        yield state.clone()
        state.apply_action(bot.step(state))


@pytest.mark.parametrize(
    ("name", "players", "level", "positions"),
    [("ducks", 2, 7, 500), ("ducks", 4, 6, 200), ("seeds", 3, 5, 3000), ("flockers", 2, 6, 2000)],
)
def test_values_come_true(figure, name, players, level, positions):
    """Positions of weak games are grouped by their value, and strong players play them out."""
    game, rng, groups = wb.load_game(name, players=players), random.Random(0), defaultdict(list)
    weak, strong = (wb.Bot("expert", level=each, seed=0) for each in (3, level))
    for seed in range(positions):
        state = rng.choice(list(play(game.new_initial_state(seed), weak, 150)))
        seat = state.current_player()
        value = strong.analyze(state)["values"][seat]
        for _ in play(state, strong, 400):
            pass
        groups[round(2.5 * value)].append((value, state.returns()[seat]))
    means = [np.mean(group, axis=0) for _, group in sorted(groups.items()) if len(group) >= 50]
    shown = ", ".join(f"{value:.2f} → {result:.2f}" for value, result in means)
    figure(f"{name.title()}, {players} seats: mean value → mean return", shown)
    assert max(abs(value - result) for value, result in means) <= 0.1
