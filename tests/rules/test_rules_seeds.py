"""Each rule of Seeds, by example."""

import pytest
from both_back_ends import ids, legal, on_both, play, start

pytestmark = on_both


def sky(load, script, **options):
    return play(start(load, "seeds", **options), script)


def squares(state):
    return [(seed["row"], seed["column"]) for seed in state.view()["seeds"]]


def statuses(state):
    return [seed["status"] for seed in state.view()["seeds"]]


def picks(state, seat):
    return [seed["pick"] for seed in state.view(seat)["seeds"]]


def test_every_seed_starts_at_the_top_of_the_tree(load):
    seed = {"status": "air", "row": 0, "column": 0, "orientation": None, "pick": None}
    assert start(load, "seeds", players=4).view()["seeds"] == [seed] * 4


def test_seats_pick_in_order_and_then_one_die_is_rolled(load):
    state = start(load, "seeds", players=3)
    for seat in range(3):
        assert (state.current_player(), state.view()["phase"]) == (seat, "pick")
        assert ids(state) == {"normal": 0, "catch": 1, "avoid": 2}
        state.apply_action("normal")
    assert state.view()["phase"] == "roll"
    assert squares(state) == [(0, 0)] * 3
    assert ids(state) == {f"roll {die}": die - 1 for die in range(1, 7)}
    assert state.chance_outcomes() == [(outcome, 1 / 6) for outcome in range(6)]


@pytest.mark.parametrize("die", [2, 3, 4, 5, 6])
def test_each_orientation_has_its_own_move(load, die):
    state = sky(load, f"normal, catch, avoid, roll {die}", players=3)
    assert squares(state) == [(1, die), (0, die + 2), (2, die - 2)]


def test_avoiding_never_moves_a_seed_back(load):
    assert squares(sky(load, "normal, roll 4, avoid, roll 1", players=1)) == [(3, 4)]


@pytest.mark.parametrize("die", [1, 3, 6])
def test_double_catch_doubles_the_wind_for_catching_only(load, die):
    state = sky(load, f"normal, catch, roll {die}", double_catch=True)
    assert squares(state) == [(1, die), (0, 2 * die)]


def test_seeds_in_the_air_may_share_a_square(load):
    state = sky(load, "normal, normal, roll 3")
    assert (squares(state), statuses(state)) == ([(1, 3), (1, 3)], ["air", "air"])


def test_a_seed_lands_on_reaching_the_ground_row(load):
    state = sky(load, "normal, roll 2", players=1, height=3)
    assert statuses(state) == ["air"]
    play(state, "normal, roll 3")
    assert (squares(state), statuses(state)) == ([(2, 5)], ["barren"])


def test_a_seed_that_would_pass_the_ground_still_goes_its_full_distance(load):
    assert squares(sky(load, "avoid, roll 6", players=1, height=2)) == [(1, 4)]


def test_a_seed_past_the_last_column_is_lost_on_the_highway(load):
    assert statuses(sky(load, "catch, roll 2", players=1, ground="ggggg")) == ["air"]
    state = sky(load, "catch, roll 3", players=1, ground="ggggg")
    assert (statuses(state), squares(state)) == (["lost"], [(None, None)])
    assert state.is_terminal()


def test_the_highway_takes_a_seed_that_the_same_move_would_have_landed(load):
    assert statuses(sky(load, "normal, roll 4", players=1, ground="gggg", height=2)) == ["lost"]


def test_only_seeds_in_the_air_pick_and_move(load):
    state = sky(load, "avoid, normal, catch, roll 4", players=3, ground="gggggg", height=3)
    assert (statuses(state), state.current_player()) == (["seedling", "air", "lost"], 1)
    play(state, "normal, roll 1")
    assert squares(state) == [(2, 2), (2, 5), (None, None)]
    assert [seed["orientation"] for seed in state.view()["seeds"]] == ["avoid", "normal", "catch"]


# Both scripts leave seat 0 on row 2, column 2, and seat 1 next to it in column 3.
SIDE_BY_SIDE = "normal, catch, roll 1, normal, avoid, roll 1"
SIDE_BY_SIDE_WITH_DOUBLE_CATCH = "avoid, normal, roll 2, catch, normal, roll 1"


def test_without_wind_shadow_a_neighbour_changes_nothing(load):
    assert squares(sky(load, SIDE_BY_SIDE)) == [(2, 2), (2, 3)]
    assert squares(sky(load, f"{SIDE_BY_SIDE}, normal, normal, roll 5")) == [(3, 7), (3, 8)]


@pytest.mark.parametrize(("die", "half"), [(1, 0), (2, 1), (3, 1), (4, 2), (5, 2), (6, 3)])
def test_a_seed_just_downwind_gets_half_the_die_rounded_down(load, die, half):
    state = sky(load, f"{SIDE_BY_SIDE}, normal, normal, roll {die}", wind_shadow=True)
    assert squares(state) == [(3, 2 + die), (3, 3 + half)]


@pytest.mark.parametrize(("pick", "square"), [("catch", (2, 3 + 3 + 2)), ("avoid", (4, 3 + 3 - 2))])
def test_the_wind_is_halved_before_the_orientation_changes_it(load, pick, square):
    state = sky(load, f"{SIDE_BY_SIDE}, normal, {pick}, roll 6", wind_shadow=True)
    assert squares(state)[1] == square


@pytest.mark.parametrize(("die", "column"), [(1, 3), (5, 3 + 4)])
def test_double_catch_doubles_the_halved_wind(load, die, column):
    script = f"{SIDE_BY_SIDE_WITH_DOUBLE_CATCH}, normal, catch, roll {die}"
    assert squares(sky(load, script, wind_shadow=True, double_catch=True))[1] == (2, column)


def test_a_later_seat_shades_an_earlier_one_too(load):
    script = "catch, normal, roll 1, avoid, normal, roll 1, normal, normal, roll 6"
    assert squares(sky(load, script, wind_shadow=True)) == [(3, 3 + 3), (3, 2 + 6)]


@pytest.mark.parametrize(
    ("script", "before"),
    [
        ("normal, normal, roll 1", [(1, 1), (1, 1)]),
        ("avoid, normal, roll 1", [(2, 0), (1, 1)]),
        (f"{SIDE_BY_SIDE}, catch, catch, roll 6", [(2, 10), (2, 8)]),
    ],
    ids=["same square", "another row", "two columns away"],
)
def test_no_other_neighbour_casts_a_shadow(load, script, before):
    state = sky(load, script, wind_shadow=True)
    assert squares(state) == before
    play(state, "normal, normal, roll 6")
    assert squares(state) == [(row + 1, column + 6) for row, column in before]


def test_no_repeat_bars_only_a_seeds_own_last_orientation(load):
    state = start(load, "seeds", no_repeat=True)
    assert legal(state) == ["normal", "catch", "avoid"]
    assert legal(play(state, "normal, catch, roll 1")) == ["catch", "avoid"]
    assert legal(play(state, "avoid")) == ["normal", "avoid"]
    assert legal(play(state, "normal, roll 1")) == ["normal", "catch"]


def test_without_no_repeat_an_orientation_may_be_kept(load):
    assert "catch" in legal(sky(load, "catch, catch, roll 1"))


def test_the_seedling_furthest_from_the_tree_wins(load):
    state = sky(load, "avoid, normal, roll 5", ground="gdggrgg", height=2)
    assert statuses(state) == ["seedling", "seedling"]
    assert state.scores() == [3, 4]  # ranks among the good squares, not columns
    assert (state.winners(), state.returns()) == ([1], [-1, 1])
    assert (state.view()["phase"], state.is_truncated()) == ("over", False)


@pytest.mark.parametrize("soil", "dra")
def test_nothing_grows_on_other_ground(load, soil):
    state = sky(load, "avoid, normal, roll 2", ground=f"gg{soil}", height=2)
    assert statuses(state) == ["seedling", "barren"]
    assert (state.scores(), state.winners()) == ([1, 0], [0])


def test_seeds_that_land_together_choke_each_other(load):
    state = sky(load, "normal, normal, avoid, roll 3", players=3, ground="gggg", height=2)
    assert statuses(state) == ["choked", "choked", "seedling"]
    assert (state.scores(), state.returns()) == ([0, 0, 2], [-0.5, -0.5, 1])


def test_a_later_seed_chokes_a_seedling(load):
    state = start(load, "seeds", ground="ddddddg", height=5)
    for pair in ("catch, normal", "catch, normal", "avoid, normal", "avoid, catch"):
        play(state, f"{pair}, roll 1")
    assert (statuses(state), state.scores()) == (["seedling", "air"], [1, 0])
    play(state, "avoid, roll 2")
    assert (statuses(state), state.scores(), state.winners()) == (["choked"] * 2, [0, 0], [])


def test_seeds_choke_on_bad_ground_too(load):
    assert statuses(sky(load, "normal, normal, roll 1", ground="gd", height=2)) == ["choked"] * 2


def test_a_seedling_scores_at_once_but_wins_only_at_the_end(load):
    state = sky(load, "normal, catch, roll 1", ground="gggggg", height=2)
    assert (state.scores(), state.winners(), state.returns()) == ([2, 0], [], [0, 0])


def test_with_no_seedling_nobody_wins(load):
    state = sky(load, "normal, catch, roll 2", ground="ggd", height=2)
    assert state.is_terminal()
    assert (state.winners(), state.returns(), state.is_truncated()) == ([], [0, 0], False)


@pytest.mark.parametrize(("die", "share"), [(1, 1 / 4), (2, 0), (3, 2 / 4), (5, 1), (6, 0)])
def test_a_solo_return_is_the_score_over_the_number_of_good_squares(load, die, share):
    state = sky(load, f"normal, roll {die}", players=1, ground="dgdggg", height=2)
    assert state.returns() == [share]
    assert state.winners() == ([0] if share else [])


def test_the_default_ground_has_its_good_squares_at_the_far_right(load):
    script = "catch, roll 6, catch, roll 6, avoid, roll 6, avoid, roll 2, normal, roll {}"
    scores = [sky(load, script.format(die), players=1).scores() for die in (3, 4, 6)]
    assert scores == [[0], [1], [3]]  # columns 23, 24 and 26


def test_the_widest_and_tallest_sky(load):
    state = sky(load, ", ".join(["avoid, roll 6"] * 7), players=1, ground="g" * 64, height=16)
    play(state, "catch, roll 6, catch, roll 6, catch, roll 6, catch, roll 6, normal, roll 3")
    assert (squares(state), state.scores(), state.returns()) == ([(15, 63)], [64], [1])


def test_a_pick_is_sealed_until_the_roll(load):
    state = sky(load, "catch, avoid", players=3)
    assert picks(state, 0) == ["catch", "?", None]
    assert picks(state, 1) == ["?", "avoid", None]
    assert picks(state, 2) == picks(state, None) == ["?", "?", None]
    assert picks(play(state, "normal"), None) == ["?", "?", "?"]
    play(state, "roll 1")
    assert picks(state, 0) == [None] * 3
    assert [seed["orientation"] for seed in state.view()["seeds"]] == ["catch", "avoid", "normal"]


def test_without_simultaneous_a_pick_is_public_at_once(load):
    state = sky(load, "catch", simultaneous=False)
    assert picks(state, 1) == picks(state, None) == ["catch", None]
