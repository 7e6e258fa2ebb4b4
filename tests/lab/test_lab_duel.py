"""A duel stops once it knows, and is wrong one time in twenty."""

import numpy as np
import pytest

import wingbeat as wb
from wingbeat.lab import duel
from wingbeat.lab._duel import log_likelihood_ratio, looks, verdict_of


def simulated(dice, truth, elo, draws):
    """The verdict on pairs of games between bots that are `truth` Elo apart."""
    score = 1 / (1 + 10 ** (-truth / 400))
    game = [1 - score - draws / 2, draws, score - draws / 2]
    odds, leads = np.convolve(game, game), np.linspace(-0.5, 0.5, 5)
    counts, seeds = np.zeros(5), 0
    for look in looks(10**7):
        counts, seeds = counts + dice.multinomial(look - seeds, odds), look
        ratio = log_likelihood_ratio(seeds, counts @ leads, counts @ leads**2, elo)
        if verdict_of(ratio) != "undecided":
            break
    return verdict_of(ratio)


@pytest.mark.parametrize(("elo", "draws"), [(10, 0), (10, 0.9), (50, 0.3)])
def test_the_errors_are_one_in_twenty_each_way(elo, draws):
    dice = np.random.default_rng(0)
    for truth, wrong in ((0, "stronger"), (elo, "not_stronger")):
        verdicts = [simulated(dice, truth, elo, draws) for _ in range(1000)]
        assert 15 < verdicts.count(wrong) <= 60


@pytest.mark.parametrize("players", [1, 2, 3])
def test_a_clear_case_stops_early(players):
    game = wb.Seeds(players=players)
    for new, old, verdict in [
        ("greedy", "random", "stronger"),
        ("random", "greedy", "not_stronger"),
        ("greedy", "greedy", "not_stronger"),
    ]:
        data = duel(game, new, old, games=10**6).to_dict()
        assert data["verdict"] == verdict
        assert data["games"] < 3000
        assert (data["score"]["value"] > 0.5) == (verdict == "stronger")


def test_too_few_games_leave_it_undecided():
    result = duel(wb.Seeds(), "greedy", "random", games=6)
    assert (result.rows[0]["verdict"], result.rows[0]["games"]) == ("undecided", 6)
    assert "Undecided" in str(result)


def test_a_repeated_game_is_no_evidence():
    game = wb.Ducks(setup="01" * 12, max_turns=1)
    data = duel(game, "greedy", "greedy", games=2000).to_dict()
    assert (data["verdict"], data["score"]["distinct_games"]) == ("undecided", 74)
