"""Flockers by example: flying and the four encounters."""

import pytest
from both_back_ends import on_both
from flockers_table import SEVEN, Table

pytestmark = on_both


def flights(table, side):
    """The distances that the main action may fly."""
    return [int(text.split()[-1]) for text in table.legal if text.startswith(f"main fly {side}")]


# Flying


def test_a_flight_follows_the_lead_and_then_one_branch_and_may_stop_short(load):
    birds = ["lake", "forest", "mountain", "fly field"]
    table = Table(load, birds, path=["lake field", "forest field", "mountain"])
    table.build("lead left left right")
    assert table.ids == {
        **{f"main fly left {n}": 15 + n - 1 for n in (1, 2, 3)},
        **{f"main fly right {n}": 15 + 15 + n for n in (1, 2)},
        "done": 143,
    }
    assert table.play("main fly left 2").state.scores() == [2, 0]


def test_an_empty_branch_flies_by_the_lead_alone(load):
    table = Table(load, ["lake", "fly lake"], path=["lake field", "lake"]).build("lead left")
    assert (flights(table, "left"), flights(table, "right")) == ([1, 2], [1])


def test_a_flight_ends_at_the_first_card_that_does_not_match(load):
    table = Table(load, ["fly lake 1:lake+lake"], path=["lake field", "field", "lake"])
    assert flights(table.build("lead"), "left") == [1]


def test_a_flight_cannot_leave_the_path(load):
    assert flights(Table(load, ["fly lake 1:lake"]).build("lead"), "left") == [1]


def test_a_flight_starts_from_the_token(load):
    table = Table(load, ["fly lake", "fly field"], path=["lake forest", "lake", "field"])
    table.build("lead").play("main fly left 1").build("left")
    assert table.play("main fly left 2").state.scores() == [3, 0]


def test_tokens_may_share_a_card(load):
    table = Table(load, ["fly lake"], ["fly forest"]).build("lead").play("main fly left 1")
    assert table.build("lead", seat=1).play("main fly left 1").state.scores() == [1, 1]


def test_live_bonus_icons_follow_their_birds_own_icon_in_order(load):
    path = ["lake forest", "mountain", "field", "forest"]
    table = Table(load, ["lake 2:mountain+field", "fly forest"], path=path).build("lead left")
    assert (flights(table, "left"), flights(table, "right")) == ([1, 2, 3, 4], [1, 2, 3])


def test_bonus_icons_count_only_if_live_at_the_time_of_the_flight(load):
    birds = ["lake 2:lake", "", "blue fly 1:graze"]
    table = Table(load, birds, path=["lake field", "lake"]).build("lead left right")
    assert flights(table, "left") == [1, 2]
    assert flights(table.play("bonus graze 2, done"), "left") == [1]


def test_a_bird_with_no_icon_does_not_end_the_flight_path(load):
    table = Table(load, ["", "lake", "", "fly 1:field"], path=["lake forest", "field"])
    assert flights(table.build("lead left left left"), "left") == [1, 2]


@pytest.mark.parametrize(("side", "first_id"), [("left", 15), ("right", 31)])
def test_the_longest_flight_is_sixteen_cards(load, side, first_id):
    birds = ["fly lake 1:lake+lake+lake"] * 4
    table = Table(load, birds, path=["lake field"] * 20, track=20)
    table.build(f"lead {side} {side} {side}")
    assert flights(table, side) == list(range(1, 17))
    assert table.ids[f"main fly {side} 16"] == first_id + 15
    assert table.play(f"main fly {side} 16").state.scores() == [16, 0]


@pytest.mark.parametrize(
    ("flight", "phase"), [("left 1", "decoy"), ("left 2", "take"), ("right 2", "fox")]
)
def test_only_the_area_of_the_last_icon_has_its_encounter(load, flight, phase):
    path = ["lake:decoy field", "forest mountain:fox"]
    table = Table(load, ["lake", "forest", "fly mountain"], path=path).build("lead left right")
    assert table.play(f"main fly {flight}").phase == phase


# Encounters


def meet(load, encounter, birds, sides, then=()):
    """Build a V whose last bird flies onto that encounter."""
    birds = [f"{birds[0]} lake", *birds[1:]]
    birds[-1] += " fly"
    table = Table(load, birds, path=[f"lake:{encounter} field", *then])
    return table.build(sides).play("main fly left 1")


def test_a_fox_takes_one_bird_of_the_seats_choice_and_starts_no_shedding(load):
    table = meet(load, "fox", ["", "graze", ""], "lead left right")
    assert table.ids == {"fox 1": 151, "fox 2": 152, "fox 3": 155}
    table.play("fox 1")
    assert (table.phase, table.view["shedding"]) == ("promote", False)
    table.play("promote right")
    assert (table.phase, table.v(), table.discard) == ("take", (3, [2], []), [1])


def test_an_eagle_takes_every_juvenile_by_itself(load):
    birds = ["white", "grey", "blue", "yellow", "yellow", "grey", "white"]
    table = meet(load, "eagle", birds, SEVEN)
    assert (table.phase, table.v(), table.discard) == ("take", (1, [3], [7]), [2, 4, 5, 6])


def test_an_eagle_leaves_adults_alone(load):
    table = meet(load, "eagle", ["white", "blue"], "lead left")
    assert (table.phase, table.v(), table.discard) == ("take", (1, [2], []), [])


def test_after_an_eagle_gaps_close_before_the_one_promotion(load):
    birds = ["grey", "grey", "white", "yellow", "blue"]
    table = meet(load, "eagle", birds, "lead left left right right")
    assert (table.phase, table.v()) == ("promote", (None, [3], [5]))
    assert (table.play("promote right").phase, table.v()) == ("take", (5, [3], []))


def test_an_eagle_that_empties_a_branch_leaves_no_choice_of_lead(load):
    table = meet(load, "eagle", ["grey", "yellow", "white"], "lead left right")
    assert (table.phase, table.v()) == ("take", (3, [], []))


def test_an_eagle_may_take_the_whole_v(load):
    table = meet(load, "eagle", ["grey", "yellow", "grey"], "lead left right")
    assert (table.phase, table.v(), table.state.scores()) == ("take", (None, [], []), [1, 0])


@pytest.mark.parametrize(("area", "phase"), [("forest", "take"), ("mountain", "fox")])
def test_wind_moves_the_token_to_a_chosen_area_of_the_next_card(load, area, phase):
    table = meet(load, "wind", [""], "lead", then=["forest mountain:fox field"])
    assert table.ids == {"drift forest": 160, "drift mountain": 162, "drift field": 163}
    assert (table.phase, table.state.scores()) == ("drift", [1, 0])
    assert (table.play(f"drift {area}").phase, table.state.scores()) == (phase, [2, 0])


def test_winds_chain_and_each_drift_is_asked_for(load):
    table = meet(load, "wind", [""], "lead", then=["lake:wind", "field:wind", "forest"])
    assert table.ids == {"drift lake": 161}
    table.play("drift lake, drift field, drift forest")
    assert (table.phase, table.state.scores()) == ("take", [4, 0])


def test_wind_with_no_next_card_does_nothing(load):
    table = meet(load, "wind", [""], "lead")
    assert (table.phase, table.state.scores()) == ("take", [1, 0])


def test_a_decoy_deals_the_birds_back_into_the_same_shape(load):
    table = meet(load, "decoy", [""] * 4, "lead left left right")
    assert (table.v(), table.view["unplaced"]) == ((None, [None, None], [None]), [1, 2, 3, 4])
    assert table.state.chance_outcomes() == [(card, 1 / 4) for card in range(4)]
    table.play("place 3, place 4")
    assert (table.v(), table.view["unplaced"]) == ((3, [4, None], [None]), [1, 2])
    assert table.play("place 2").ids == {"place 1": 0}  # the last bird is a step too
    assert (table.play("place 1").phase, table.v()) == ("take", (3, [4, 2], [1]))


def test_a_decoy_shuffles_even_a_single_bird(load):
    assert meet(load, "decoy", [""], "lead").state.chance_outcomes() == [(0, 1.0)]
