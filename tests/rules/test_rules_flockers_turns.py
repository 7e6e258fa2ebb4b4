"""Flockers by example: the setup, a turn, the end, and what a seat sees."""

import pytest
from both_back_ends import ids, legal, on_both, play, start
from flockers_table import SEVEN, Table, goose, terrain

pytestmark = on_both

FLIER = "fly lake"


def small_game(load, land=("lake", "lake field", "field", "forest lake field", "lake"), **options):
    """The fewest geese that two seats and one face-up goose allow, each of which can graze."""
    options = {"geese": [{**goose("graze"), "copies": 26}], "display": 1, "track": 1, **options}
    return start(load, "flockers", terrain=[terrain(card) for card in land], **options)


def dealt(state):
    """Resolve each chance step with its lowest card."""
    while state.is_chance_node():
        state.apply_action(state.legal_actions()[0])
    return state


def hands(state, seat):
    return [flock["hand"] for flock in state.view(seat)["flocks"]]


def test_the_path_starts_with_a_card_of_two_or_more_areas(load):
    state = small_game(load)
    assert (state.view()["phase"], state.view()["active"]) == ("start", None)
    assert ids(state) == {"terrain 2": 1, "terrain 4": 3}
    assert state.chance_outcomes() == [(1, 0.5), (3, 0.5)]
    assert play(state, "terrain 4").view()["path"] == [4]


def test_three_terrain_cards_of_any_kind_are_turned_up(load):
    state = play(small_game(load), "terrain 4")
    assert legal(state) == ["terrain 1", "terrain 2", "terrain 3", "terrain 5"]
    view = play(state, "terrain 5, terrain 1, terrain 3").view()
    assert (view["phase"], view["terrain_display"], view["terrain_deck"]) == ("deal", [1, 3, 5], 1)


@pytest.mark.parametrize("others", [0, 1, 2])
def test_fewer_terrain_cards_are_turned_up_if_no_more_are_left(load, others):
    state = dealt(small_game(load, land=["lake field"] + ["lake"] * others))
    assert state.view()["terrain_display"] == [2, 3][:others]


def test_each_seat_is_dealt_five_in_turn_and_then_the_display_is_filled(load):
    state = play(start(load, "flockers", players=3), "terrain 13, terrain 1, terrain 2, terrain 3")
    assert ids(state) == {f"draw {card}": card - 1 for card in range(1, 81)}
    phases = []
    for card in range(18, 0, -1):
        phases.append((state.view()["phase"], state.view()["active"]))
        state.apply_action(f"draw {card}")
    assert phases == [("deal", None)] * 15 + [("display", None)] * 3
    assert [hands(state, seat)[seat][0] for seat in range(3)] == [14, 9, 4]
    view = state.view()
    assert (view["display"], view["deck"], view["scores"]) == ([1, 2, 3], 62, [0, 0, 0])
    assert (view["phase"], view["player"], view["active"], view["turns"]) == ("play", 0, 0, 0)


@pytest.mark.parametrize("display", [1, 5])
def test_the_display_option_is_the_number_of_face_up_geese(load, display):
    table = Table(load, display=display, blind_draw=False).build("lead")
    assert len(table.view["display"]) == display
    assert table.ids == {f"take {c}": 164 + slot for slot, c in enumerate(table.view["display"])}


def test_the_first_card_leads_and_later_ones_join_a_branch(load):
    table = Table(load)
    assert table.ids == {f"play {c} lead": 3 * slot for slot, c in enumerate([1, 2, 3, 4, 128])}
    table.build("lead").end_turn().skip_to(0)
    assert table.ids == {
        f"play {card} {side}": 3 * slot + offset
        for slot, card in enumerate([2, 3, 4, 5, 128])
        for offset, side in [(1, "left"), (2, "right")]
    }
    assert table.build("right left right").v() == (1, [3], [2, 4])


@pytest.mark.parametrize(("full", "other"), [("left", "right"), ("right", "left")])
def test_a_branch_holds_three_birds(load, full, other):
    table = Table(load).build(f"lead {full} {full} {full}").end_turn().skip_to(0)
    assert {text.split()[-1] for text in table.legal} == {other}


def test_a_face_up_goose_is_taken_and_replaced_before_the_turn_is_complete(load):
    state = play(dealt(small_game(load)), "play 1 lead, done")
    assert legal(state) == ["take 11"]  # and not the deck
    view = play(state, "take 11").view()
    assert (view["phase"], view["display"], view["active"], view["turns"]) == ("display", [], 0, 0)
    assert state.chance_outcomes() == [(card - 1, 1 / 15) for card in range(12, 27)]
    view = play(state, "draw 20").view()
    assert (view["display"], view["deck"], view["player"], view["turns"]) == ([20], 14, 1, 1)
    assert hands(state, 0)[0] == [2, 3, 4, 5, 11]


def test_a_blind_draw_goes_into_the_hand_and_leaves_the_display(load):
    state = play(dealt(small_game(load, blind_draw=True)), "play 1 lead, done")
    assert ids(state) == {"take 11": 164, "take deck": 169}
    view = play(state, "take deck").view()
    assert (view["phase"], view["active"], view["turns"]) == ("deal", 0, 0)
    view = play(state, "draw 20").view()
    assert (view["display"], view["player"], view["turns"]) == ([11], 1, 1)
    assert hands(state, 0)[0] == [2, 3, 4, 5, 20]


@pytest.mark.parametrize("take", ["take 26", "take deck"])
def test_the_discard_pile_becomes_the_deck_when_a_card_must_be_drawn(load, take):
    state, grazed = dealt(small_game(load, blind_draw=True)), []
    for turn in range(16):
        grazed.append(hands(state, turn % 2)[turn % 2][0])
        play(state, f"play {grazed[-1]} lead, main graze {grazed[-1]}")
        if turn < 15:
            dealt(play(state, legal(state)[0]))
    assert (state.view()["deck"], state.view()["discard"]) == (0, sorted(grazed))
    state.apply_action(take)
    assert (state.view()["deck"], state.view()["discard"]) == (16, [])
    assert legal(state) == [f"draw {card}" for card in sorted(grazed)]


def test_play_goes_upward_and_wraps_round(load):
    table = Table(load, players=5)
    assert [table.idle().player for _ in range(6)] == [1, 2, 3, 4, 0, 1]


def test_seven_birds_are_bust_and_everything_stays_as_it_is(load):
    table = Table(load, [FLIER]).build("lead").play("main fly left 1")
    table.build(SEVEN.removeprefix("lead"))
    assert table.flock() == {
        "token": 1,
        "bust": True,
        "lead": 1,
        "left": [2, 3, 4],
        "right": [5, 6, 7],
        "hand": [8, 9, 10, 128],
        "hand_size": 4,
        "public": [],
    }
    assert (table.phase, table.player, table.view["turns"]) == ("play", 1, 13)


def test_the_seventh_bird_is_activated_and_may_save_the_seat(load):
    table = Table(load, [""] * 6 + ["graze"]).build(SEVEN)
    assert (table.phase, table.flock()["bust"]) == ("activate", False)
    table.play("main graze 7")
    assert (table.phase, table.flock()["bust"]) == ("take", False)


def test_a_bust_seat_is_skipped(load):
    table = Table(load, players=3).build(SEVEN, seat=1)
    assert [table.idle().player for _ in range(4)] == [0, 2, 0, 2]


def test_a_lone_survivor_plays_on(load):
    table = Table(load).build(SEVEN)
    assert [table.idle().player for _ in range(3)] == [1, 1, 1]


def test_the_game_is_over_when_every_seat_is_bust(load):
    table = Table(load).build(SEVEN).build(SEVEN, seat=1)
    assert (table.phase, table.view["active"], table.state.is_truncated()) == ("over", None, False)
    assert (table.state.winners(), table.state.returns()) == ([0, 1], [0, 0])


def test_with_bust_loses_nobody_wins_if_all_are_bust(load):
    table = Table(load, bust_loses=True).build(SEVEN).build(SEVEN, seat=1)
    assert (table.phase, table.state.winners(), table.state.returns()) == ("over", [], [0, 0])


def test_the_end_is_triggered_the_moment_a_token_reaches_the_track(load):
    table = Table(load, ["fly lake 1:lake"], path=["lake field", "lake:fox"], track=2).build("lead")
    short = table.state.clone()
    assert play(short, "main fly left 1").view()["triggered_by"] is None
    table.play("main fly left 2")
    assert (table.phase, table.view["triggered_by"]) == ("fox", 0)


def test_wind_can_trigger_the_end(load):
    table = Table(load, [FLIER], path=["lake:wind field", "forest"], track=2).build("lead")
    assert table.play("main fly left 1").view["triggered_by"] is None
    assert table.play("drift forest").view["triggered_by"] == 0


def test_after_the_trigger_every_other_seat_has_one_turn_and_nobody_refills(load):
    table = Table(load, [], [FLIER], players=4, track=1).build("lead", seat=1)
    table.play("main fly left 1")
    for seat in (2, 3, 0):
        assert (table.phase, table.player, table.state.winners()) == ("play", seat, [])
        table.build("lead", seat)
    assert [flock["hand_size"] for flock in table.view["flocks"]] == [4] * 4
    assert (table.state.scores(), table.state.winners()) == ([0, 1, 0, 0], [1])


def test_a_bust_seat_has_no_last_turn(load):
    table = Table(load, [FLIER], players=3, track=1).build(SEVEN, seat=1)
    table.build("lead").play("main fly left 1")
    assert table.player == 2
    assert table.idle().phase == "over"


def test_a_lone_survivor_ends_the_game_by_triggering_it(load):
    table = Table(load, [FLIER], track=1).build(SEVEN, seat=1)
    assert table.build("lead").play("main fly left 1").state.winners() == [0]


def test_a_seat_that_goes_bust_as_it_triggers_the_end_still_gives_a_last_round(load):
    table = Table(load, ["lake"] + [""] * 5 + ["fly"], track=1).build(SEVEN)
    table.play("main fly left 1")
    assert (table.flock()["bust"], table.player) == (True, 1)
    assert table.idle().state.winners() == [0]


def test_a_token_may_overshoot_in_the_last_round_and_win(load):
    table = Table(load, ["fly lake 1:navigate"], ["fly lake 1:field"], track=1)
    table.build("lead").play("main fly left 1, bonus navigate 2, terrain 5")
    table.build("lead", seat=1).play("main fly left 2")
    assert (table.state.scores(), table.state.winners()) == ([1, 2], [1])
    assert table.view["triggered_by"] == 0


def race_to_a_tie(load, first, second, **options):
    """Seats 0 and 1 build Vs of those geese, and both finish on card 1."""
    hands = [[f"{kind} {FLIER}" for kind in kinds.split()] for kinds in (first, second)]
    table = Table(load, *hands, track=1, **options)
    sides = [SEVEN.split()[: len(hand)] for hand in hands]
    for seat in (0, 1):
        table.build(" ".join(sides[seat][:-1]), seat)
    for seat in (0, 1):
        table.build(sides[seat][-1], seat).play("main fly left 1")
    return table


@pytest.mark.parametrize(
    ("first", "second", "winners"),
    [
        ("white white", "white blue grey", [1]),
        ("white blue grey", "yellow yellow", [0]),
        ("white blue grey", "blue yellow yellow", [1]),
        ("grey grey grey blue", "white white blue blue", [0]),
        ("white white blue blue", "grey grey blue yellow", [0, 1]),
    ],
)
def test_ties_go_to_the_most_birds_and_then_the_most_of_a_type(load, first, second, winners):
    state = race_to_a_tie(load, first, second).state
    assert (state.scores(), state.winners()) == ([1, 1], winners)


def test_a_shared_win_shares_the_return(load):
    table = race_to_a_tie(load, "white", "blue", players=4).idle().idle()
    assert table.state.returns() == pytest.approx([1 / 3, 1 / 3, -1 / 3, -1 / 3])


def test_the_furthest_token_beats_a_larger_v(load):
    table = Table(load, [FLIER], track=1).build("lead left left", seat=1)
    assert table.build("lead").play("main fly left 1").idle().state.winners() == [0]


@pytest.mark.parametrize(("bust_loses", "winners"), [(False, [0]), (True, [1])])
def test_a_bust_seat_is_ranked_with_its_seven_birds_unless_bust_loses(load, bust_loses, winners):
    table = race_to_a_tie(load, "white " * 7, "blue " * 6, bust_loses=bust_loses)
    assert (table.flock()["bust"], table.state.winners()) == (True, winners)


def test_the_game_is_truncated_when_max_turns_are_complete(load):
    table = Table(load, [FLIER], max_turns=2).build("lead").play("main fly left 1")
    table.build("lead", seat=1).play("take deck")
    assert not table.state.is_terminal()
    state = table.play("draw 20").state
    assert (state.is_terminal(), state.is_truncated(), state.scores()) == (True, True, [1, 0])
    assert (state.winners(), state.returns()) == ([], [0, 0])


@pytest.mark.parametrize(("max_turns", "winners"), [(2, []), (3, [0])])
def test_max_turns_can_cut_the_last_round_short(load, max_turns, winners):
    table = Table(load, [FLIER], players=3, track=1, max_turns=max_turns)
    table.build("lead").play("main fly left 1")
    while table.phase != "over":
        table.idle()
    assert table.view["turns"] == max_turns
    assert (table.state.winners(), table.state.is_truncated()) == (winners, not winners)


def test_hands_are_hidden_but_their_sizes_are_not(load):
    state = dealt(small_game(load))
    assert hands(state, 0) == [[1, 2, 3, 4, 5], []]
    assert hands(state, 1) == [[], [6, 7, 8, 9, 10]]
    assert hands(state, None) == [[], []]
    assert [flock["hand_size"] for flock in state.view()["flocks"]] == [5, 5]


def test_a_card_taken_face_up_is_public_while_it_is_in_the_hand(load):
    state = play(dealt(small_game(load)), "play 1 lead, done, take 11, draw 12")
    assert hands(state, 1)[0] == hands(state, None)[0] == [11]
    assert state.view(0)["flocks"][0]["public"] == [11]
    play(state, "play 6 lead, done, take 12, draw 13, play 11 left")
    assert hands(state, None) == [[], [12]]
    assert state.view(0)["flocks"][0]["public"] == []


def test_a_blind_draw_is_seen_by_its_owner_alone(load):
    one = play(dealt(small_game(load, blind_draw=True)), "play 1 lead, done, take deck")
    other = play(one.clone(), "draw 21")
    one.apply_action("draw 20")
    assert [one.view(seat) == other.view(seat) for seat in (0, 1, None)] == [False, True, True]
