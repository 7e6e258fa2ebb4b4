"""What the `expert` promises in every game, and `think` for every bot."""

import pickle

import pytest
from bot_games import DUCKS, EXPERTS, SEARCH, decisions

import wingbeat as wb
from core.core_games import each_kind, over, some


@over()
@pytest.mark.parametrize("levels", [(1, 4), (2, 5)])
def test_it_plays_every_game_alike_on_any_number_of_threads(game, levels):
    bots = [f"expert:level={levels[seat % 2]}" for seat in range(game.num_players())]
    one, three = (wb.simulate(game, 4, bots, threads=threads) for threads in (1, 3))
    assert one == three
    assert one.match(3).state.is_terminal()  # A match checks that each move is legal.


@each_kind
@pytest.mark.parametrize("spec", ["random", "greedy", SEARCH, *EXPERTS, "expert:level=7"])
def test_slices_end_in_the_choice_of_one_go(game, spec):
    bot = wb.Bot(spec)
    for seed, state in enumerate(some(decisions(game), 5)):
        guess = state.determinize(state.current_player(), 9)
        thinking, blind = bot.think(state, seed), bot.think(guess, seed)
        while True:
            assert thinking.best() == blind.best() in state.legal_actions()
            if all([thinking.run(0), blind.run(0)]):
                break
        assert thinking.best() == bot.step(state, seed)


@each_kind
@pytest.mark.parametrize("spec", [*EXPERTS, "expert:seconds=0.01,threads=2"])
def test_an_analysis_covers_every_action(game, spec):
    for state in some(decisions(game), 5):
        analysis = wb.Bot(spec).analyze(state, 0)
        assert [option["action"] for option in analysis["actions"]] == state.legal_actions()
        assert sum(option["probability"] for option in analysis["actions"]) == pytest.approx(1)
        assert sum(analysis["values"]) == pytest.approx(0, abs=1e-6)
        assert wb.Bot(spec).step(state) in state.legal_actions()


def test_a_long_search_can_be_left_early():
    state = DUCKS.new_initial_state(0)
    thinking = wb.Bot("expert", seconds=3600).think(state)
    assert not thinking.run(0.001)
    assert thinking.best() in state.legal_actions()


@pytest.mark.parametrize("players", [3, 4])
def test_in_seeds_level_four_beats_level_two(players):
    bots = ["expert:level=4", *["expert:level=2"] * (players - 1)]
    wins = wb.simulate(wb.Seeds(players=players), 600, bots).wins
    assert wins[0] > sum(wins[1:]) / (players - 1)


def test_in_seeds_no_level_above_five_leaves_its_equilibrium():
    game = wb.Seeds(players=3)
    mixed = wb.simulate(game, 40, [f"expert:level={level}" for level in (10, 7, 5)])
    assert mixed.wins == wb.simulate(game, 40, "expert").wins


def test_from_level_five_it_plays_solved_seeds():
    for state in decisions(wb.Seeds(), range(6)):
        solved, bot = wb.Bot("perfect").analyze(state), wb.Bot("expert")
        played = {option["action"] for option in solved["actions"] if option["probability"]}
        assert {bot.step(state, seed) for seed in range(40)} <= played


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("expert:level=0", "level must be"),
        ("expert:level=11", "level must be"),
        ("expert:level=2.5", "level must be"),
        ("expert:level=3,seconds=1", "either level or seconds"),
        ("expert:levl=3", "did you mean 'level'"),
        ("expert:threads=0", "threads must be"),
    ],
)
def test_bad_settings_are_named(spec, message):
    with pytest.raises(wb.OptionError, match=message):
        wb.Bot(spec)


def test_its_spec_is_whole_and_survives_a_pickle():
    bots = [wb.Bot("expert"), wb.Bot("expert", seconds=0.5, threads=2)]
    specs = [pickle.loads(pickle.dumps(bot)).spec for bot in bots]
    assert specs == ["expert:level=5", "expert:seconds=0.5,threads=2"]
