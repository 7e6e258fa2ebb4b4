"""Flockers by example: activations, and every action but flying."""

from itertools import combinations

import pytest
from both_back_ends import on_both
from flockers_table import SEVEN, Table

from wingbeat import IllegalActionError

pytestmark = on_both


def uses(table):
    """What is on offer, as in "main fly"."""
    return {" ".join(text.split()[:2]) for text in table.legal}


def activations(table):
    return [(each["card"], each["main"], each["bonus"]) for each in table.view["activations"]]


# Activating a card


@pytest.mark.parametrize("order", [1, -1])
def test_main_and_bonus_are_each_used_once_in_either_order(load, order):
    table = Table(load, ["lake", "swap lake 1:fly"]).build("lead left")
    assert activations(table) == [(2, True, True)]
    first, second = ["main swap 1 2", "bonus fly left 1"][::order]
    table.play(first)
    assert {text.split()[0] for text in table.legal} == {second.split()[0], "done"}
    assert activations(table) == [(2, order == -1, order == 1)]
    assert (table.play(second).phase, activations(table)) == ("take", [])


def test_both_uses_are_optional(load):
    table = Table(load, ["graze 1:navigate"]).build("lead")
    assert table.ids["done"] == 143
    assert (table.play("done").phase, table.v()) == ("take", (1, [], []))


def test_a_bonus_may_repeat_the_main_action(load):
    table = Table(load, ["fly lake 1:fly"], path=["lake field", "lake"]).build("lead")
    assert table.play("main fly left 1, bonus fly right 1").state.scores() == [2, 0]


@pytest.mark.parametrize("effect", ["fly left 1", "swap 1 2"])
def test_only_one_of_a_choice_of_bonuses_may_be_used(load, effect):
    table = Table(load, ["lake", "graze 1:fly/swap"]).build("lead left")
    assert uses(table) == {"main graze", "bonus fly", "bonus swap", "done"}
    assert uses(table.play(f"bonus {effect}")) == {"main graze", "done"}


@pytest.mark.parametrize(
    ("others", "live"),
    [
        (["grey", "grey", "white"], True),
        (["grey", "grey", "grey"], True),
        (["grey", "yellow", "yellow"], False),
        (["white", "white", "white"], False),
    ],
)
def test_a_bonus_needs_enough_geese_of_the_cards_own_type_itself_included(load, others, live):
    table = Table(load, [*others, "grey graze 3:swap"]).build("lead left right left")
    assert ("bonus swap" in uses(table)) == live
    assert activations(table) == [(4, True, live)]


def test_a_bonus_live_at_the_start_stays_on_offer(load):
    table = Table(load, ["", "graze 2:navigate"]).build("lead left").play("main graze 1, done")
    assert uses(table) == {"bonus navigate", "done"}


def test_an_activation_stays_with_its_card_when_the_v_is_emptied(load):
    table = Table(load, ["graze 1:navigate"]).build("lead").play("main graze 1")
    assert (table.v(), uses(table)) == ((None, [], []), {"bonus navigate", "done"})
    assert activations(table) == [(1, False, True)]


@pytest.mark.parametrize("bonus", ["fly", "graze", "swap", "lead"])
def test_an_empty_v_can_only_navigate(load, bonus):
    table = Table(load, [f"graze lake 1:{bonus}"]).build("lead")
    assert table.play("main graze 1").phase == "take"


@pytest.mark.parametrize("card", ["", "fly mountain", "fly", "swap", "2:graze", "1:lake"])
def test_an_activation_with_no_legal_effect_ends_by_itself(load, card):
    assert Table(load, [card]).build("lead").phase == "take"


def test_one_effect_can_make_the_other_legal(load):
    table = Table(load, ["mountain", "fly lake 1:swap"]).build("lead left")
    assert (uses(table), activations(table)) == ({"bonus swap", "done"}, [(2, True, True)])
    assert uses(table.play("bonus swap 1 2")) == {"main fly", "done"}


def test_an_encounter_is_resolved_before_the_activation_goes_on(load):
    table = Table(load, ["fly lake 1:navigate"], path=["lake:fox field"]).build("lead")
    assert table.play("main fly left 1").legal == ["fox 1"]
    assert uses(table.play("fox 1")) == {"bonus navigate", "done"}


# Navigate


def test_navigating_adds_a_face_up_card_to_the_path_and_chance_replaces_it(load):
    table = Table(load, ["navigate 1:navigate"], spare=9).build("lead")
    assert table.ids == {
        **{f"main navigate {card}": 15 + 32 + slot for slot, card in enumerate([2, 3, 4])},
        **{f"bonus navigate {card}": 79 + 32 + slot for slot, card in enumerate([2, 3, 4])},
        "done": 143,
    }
    table.play("main navigate 3")
    assert (table.phase, table.view["path"], table.view["active"]) == ("terrain", [1, 3], 0)
    assert table.state.chance_outcomes() == [(card - 1, 1 / 6) for card in range(5, 11)]
    table.play("terrain 9")
    assert (table.view["terrain_display"], table.view["terrain_deck"]) == ([2, 4, 9], 5)
    assert table.phase == "activate"


def test_an_empty_terrain_deck_replaces_nothing(load):
    table = Table(load, ["navigate"], spare=3, track=4).build("lead").play("main navigate 2")
    assert (table.phase, table.view["terrain_display"]) == ("take", [3, 4])


def test_with_no_face_up_terrain_there_is_no_navigating(load):
    table = Table(load, ["fly lake 1:navigate"], spare=0, track=1).build("lead")
    assert table.play("main fly left 1").player == 1


def test_a_full_path_cannot_be_extended(load):
    table = Table(load, ["navigate 1:navigate"], track=2).build("lead")
    assert table.play("main navigate 2, terrain 5").phase == "take"


def test_the_triggering_seat_may_extend_a_full_path_in_the_same_turn(load):
    table = Table(load, ["fly lake 1:navigate"], ["navigate"], track=1).build("lead")
    assert uses(table) == {"main fly", "done"}
    table.play("main fly left 1, bonus navigate 2, terrain 5")
    table.build("lead", seat=1).play("main navigate 3, terrain 6")
    assert (table.phase, table.view["path"]) == ("over", [1, 2, 3])


# Graze, and birds leaving the V


def test_any_bird_may_be_grazed(load):
    table = Table(load, [""] * 6 + ["graze"]).build(SEVEN)
    assert table.ids == {**{f"main graze {v + 1}": 15 + 35 + v for v in range(7)}, "done": 143}


@pytest.mark.parametrize(
    ("card", "v"),
    [(2, (1, [3, 4], [5, 6, 7])), (3, (1, [2, 4], [5, 6, 7])), (5, (1, [2, 3, 4], [6, 7]))],
)
def test_a_branch_closes_its_gap(load, card, v):
    table = Table(load, [""] * 6 + ["graze"]).build(SEVEN).play(f"main graze {card}")
    assert (table.v(), table.discard) == (v, [card])


@pytest.mark.parametrize(("side", "v"), [("left", (2, [3], [4, 5])), ("right", (4, [2, 3], [5]))])
def test_the_seat_picks_which_branch_replaces_the_lead(load, side, v):
    table = Table(load, [""] * 4 + ["graze"]).build("lead left left right right")
    table.play("main graze 1")
    assert table.ids == {"promote left": 158, "promote right": 159}
    assert (table.phase, table.v()) == ("promote", (None, [2, 3], [4, 5]))
    assert table.view["shedding"]
    assert (table.play(f"promote {side}").v(), table.phase) == (v, "shed")


@pytest.mark.parametrize(("side", "v"), [("left", (2, [3], [])), ("right", (2, [], [3]))])
def test_a_lone_branch_replaces_the_lead_by_itself(load, side, v):
    table = Table(load, ["", "", "graze"]).build(f"lead {side} {side}").play("main graze 1")
    assert (table.v(), table.phase) == (v, "shed")


def test_an_emptied_v_is_started_again_with_a_lead(load):
    table = Table(load, ["graze"]).build("lead").play("main graze 1").end_turn().skip_to(0)
    assert {text.split()[-1] for text in table.legal} == {"lead"}


def test_birds_that_show_a_graze_icon_may_be_shed_live_or_not(load):
    birds = ["fly 1:swap", "7:graze", "1:fly/graze", "", "7:graze/lead", "", "graze"]
    table = Table(load, birds).build(SEVEN).play("main graze 4")
    assert table.ids == {"done": 143, "shed 2": 145, "shed 3": 146, "shed 5": 148, "shed 7": 150}
    assert table.view["shedding"]


def test_each_shed_is_followed_by_any_promotion_and_shedding_stops_by_itself(load):
    table = Table(load, ["graze", "", "", "", "graze"]).build("lead left left right right")
    table.play("main graze 3, shed 1")
    assert (table.phase, table.view["shedding"]) == ("promote", True)
    assert table.play("promote right").legal == ["done", "shed 5"]
    table.play("shed 5")
    assert (table.phase, table.view["shedding"]) == ("take", False)
    assert (table.v(), table.discard) == ((4, [2], []), [1, 3, 5])


def test_done_ends_the_shedding_and_not_the_activation(load):
    table = Table(load, ["", "graze 1:navigate"]).build("lead left").play("main graze 1, done")
    assert (table.phase, table.view["shedding"], table.v()) == ("activate", False, (2, [], []))


# Swap


def test_every_pair_of_places_has_a_swap(load):
    table = Table(load, [""] * 6 + ["swap"]).build(SEVEN)
    pairs = enumerate(combinations(range(1, 8), 2))
    assert table.ids == {**{f"main swap {a} {b}": 15 + 42 + e for e, (a, b) in pairs}, "done": 143}


def test_two_birds_trade_places_and_the_lower_number_is_written_first(load):
    table = Table(load, ["", "", "swap 1:swap"]).build("lead left right").play("main swap 3 1")
    assert table.v() == (3, [2], [1])
    assert table.legal == ["bonus swap 2 3", "bonus swap 1 3", "bonus swap 1 2", "done"]
    with pytest.raises(IllegalActionError):
        table.play("bonus swap 2 2")
    assert table.play("bonus swap 1 2").v() == (3, [1], [2])


# Lead


def test_lead_gives_the_lead_bird_a_fresh_activation_and_then_returns(load):
    table = Table(load, ["fly lake 2:swap", "lead 1:navigate"]).build("lead left")
    assert table.ids["main lead"] == 15 + 63
    table.play("main lead")
    assert activations(table) == [(2, False, True), (1, True, True)]
    assert uses(table) == {"main fly", "bonus swap", "done"}
    table.play("bonus swap 1 2")  # card 1 no longer leads, but the activation is still its own
    assert uses(table) == {"main fly", "done"}
    table.play("main fly left 1")
    assert (uses(table), activations(table)) == ({"bonus navigate", "done"}, [(2, False, True)])


def test_done_ends_only_the_inner_activation(load):
    table = Table(load, ["graze", "lead 1:navigate"]).build("lead left").play("main lead, done")
    assert uses(table) == {"bonus navigate", "done"}


def test_done_ends_shedding_then_the_inner_activation_then_the_outer(load):
    table = Table(load, ["graze 1:navigate", "", "lead 1:navigate"]).build("lead left left")
    table.play("main lead, main graze 2")
    depths = [(table.play("done").phase, len(activations(table))) for _ in range(3)]
    assert depths == [("activate", 2), ("activate", 1), ("take", 0)]


def test_lead_activates_whichever_bird_leads_at_present(load):
    table = Table(load, ["", "swap 1:lead"]).build("lead left").play("main swap 1 2, bonus lead")
    assert activations(table) == [(2, False, False), (2, True, True)]


def test_the_played_card_may_lead_itself_but_not_from_inside(load):
    table = Table(load, ["lead 1:navigate"]).build("lead").play("main lead")
    assert uses(table) == {"bonus navigate", "done"}
    table.play("bonus navigate 2, terrain 5, bonus navigate 3, terrain 6")
    assert (table.phase, table.view["path"]) == ("take", [1, 2, 3])


def test_lead_is_legal_though_the_lead_bird_has_nothing_to_offer(load):
    table = Table(load, ["", "lead 1:lead"]).build("lead left")
    assert table.play("main lead").legal == ["bonus lead", "done"]
    assert table.play("bonus lead").phase == "take"


def test_an_inner_bonus_must_be_live_when_the_inner_activation_starts(load):
    table = Table(load, ["swap 2:navigate", "", "blue graze 1:lead"]).build("lead left right")
    table.play("main graze 2, done, bonus lead")
    assert uses(table) == {"main swap", "done"}
