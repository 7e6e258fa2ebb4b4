"""How well the bots play. Every run plays the same games, on any machine."""

import pytest

import wingbeat as wb
from duels import runs
from wingbeat._text.intervals import wilson

pytestmark = pytest.mark.all_cores

SEARCH = "mcts:iterations=2000"


def share(count, games):
    """A count as a share of the games, with its 95% Wilson interval."""
    low, high = wilson(count, games)
    return f"{count:,g} of {games:,}: {count / games:.2%} ({low:.2%} to {high:.2%})"


@pytest.mark.parametrize(
    ("name", "bot", "rival", "games", "floor"),
    [
        ("ducks", "greedy", "random", 10_000, 0.98),
        ("ducks", SEARCH, "random", 400, 0.98),
        ("ducks", SEARCH, "greedy", 400, 0.90),
        ("flockers", "greedy", "random", 10_000, 0.95),
        ("flockers", SEARCH, "greedy", 800, 0.60),
    ],
)
def test_duel(figure, name, bot, rival, games, floor):
    played = runs(wb.load_game(name), bot, rival, games)
    won = sum(results.wins[seat] for seat, results in enumerate(played))
    figure(f"{name.title()}: `{bot}` beats `{rival}`", share(won, games))
    assert won >= floor * games


def test_greedy_finishes_the_race(figure):
    game, games = wb.Flockers(), 5000
    scores = wb.simulate(game, games, bots="greedy", seed=0, record=True).per_game.scores
    finished = (scores.max(axis=1) >= game.options["track"]).sum()
    figure("Flockers: two `greedy` bots finish the race", share(finished, games))
    assert finished >= 0.9 * games


@pytest.mark.parametrize(("players", "floor"), [(2, 0.99), (3, 0.99), (4, 0.94)])
def test_greedy_ducks_come_to_an_end(figure, players, floor):
    games = 3000
    ended = games - wb.simulate(wb.Ducks(players=players), games, bots="greedy", seed=0).truncated
    figure(f"Ducks: {players} `greedy` bots end within the turn limit", share(ended, games))
    assert ended >= floor * games
