"""Bots play every game to its end, and better than chance."""

from collections import Counter

import pytest
from bot_games import NATIVE, ODD_GEESE, SEARCH, after, transcript

import wingbeat as wb
from core.core_games import every_game, goose, land, over


@every_game
@pytest.mark.parametrize(("spec", "games"), [("greedy", 20), ("mcts:iterations=20", 2)])
def test_bots_play_every_game_legally(game, spec, games):
    results = wb.simulate(game, games, bots=spec, seed=1, threads=1, record=True)
    state = after(game.new_initial_state(explicit_chance=True), *transcript(results, games - 1))
    assert state.is_terminal()
    assert state.scores() == results.per_game.scores[-1].tolist()


@pytest.mark.parametrize("geese", ODD_GEESE.values(), ids=ODD_GEESE)
@pytest.mark.parametrize("area", ["x", "fox", "eagle", "wind", "decoy"])
def test_bots_play_odd_decks(geese, area):
    terrain = [land(lake=area, field=area, copies=64)]
    for options in ({"players": 5, "track": 20}, {"bust_loses": True, "blind_draw": True}):
        game = wb.Flockers(geese=geese, terrain=terrain, max_turns=60, **options)
        assert wb.simulate(game, 3, bots="greedy", threads=1).games == 3
        assert wb.simulate(game, 1, bots="mcts:iterations=8", threads=1).games == 1


@over(named=["ducks", "ducks-3", "seeds", "seeds-4", "flockers", "flockers-3"])
def test_greedy_beats_random_from_every_seat(game):
    players = game.num_players()
    for seat in range(players):
        bots = ["greedy" if other == seat else "random" for other in range(players)]
        won = wb.simulate(game, 100, bots=bots, threads=1).wins
        assert won.pop(seat) > 1.5 * max(won)


@pytest.mark.parametrize("players", [2, 3, 4])
def test_greedy_ducks_end_and_do_not_set_up_a_win_for_the_first_seat(players):
    results = wb.simulate(wb.Ducks(players=players), 150, bots="greedy", threads=1)
    assert results.truncated <= 15
    assert results.wins[0] / results.games < 1 / players + 0.15


@pytest.mark.parametrize("players", [2, 5])
def test_greedy_flocks_finish_the_race(players):
    results = wb.simulate(wb.Flockers(players=players), 60, bots="greedy", threads=1, record=True)
    assert (results.per_game.scores.max(axis=1) >= 10).mean() >= 0.9


@pytest.mark.parametrize("spec", NATIVE)
@pytest.mark.parametrize(("verb", "choices"), [("play", 5), ("take", 3)])
def test_a_cards_place_in_the_deck_does_not_sway_a_bot(spec, verb, choices):
    state = wb.Flockers(geese=[goose("blue", "swap", copies=40)]).new_initial_state(0)
    while not state.action_to_string(state.legal_actions()[0]).startswith(verb):
        state.apply_action(state.legal_actions()[0])
    picks = Counter(wb.Bot(spec).step(state, seed) for seed in range(100 * choices))
    assert len(picks) == choices
    assert min(picks.values()) > 65


@over(named=["ducks-3-random", "seeds-3", "flockers-wild-3"])
def test_a_bot_for_each_seat_on_any_thread_count(game):
    def run(bots, threads):
        return wb.simulate(game, 12, bots=bots, seed=3, threads=threads, record=True)

    three = ["random", SEARCH, "expert:level=4"]
    alone = run(three, 1)
    assert run(three, 2) == run(three, 7) == alone
    assert run([wb.Bot(spec) for spec in three], 1) == alone
    assert transcript(run(three[::-1], 1), 0) != transcript(alone, 0)
    with pytest.raises(wb.OptionError, match="each of the 3, not 2"):
        run(NATIVE[:2], 1)
