"""Each rule of Feed the Ducks, by example."""

from itertools import product

import pytest
from both_back_ends import ids, legal, on_both, play, start

from wingbeat import IllegalActionError

pytestmark = on_both

COLOURS = ["white", "black", "red", "blue"]
ROWS = dict(zip("abcdefghi", [5, 6, 7, 8, 9, 8, 7, 6, 5], strict=True))
CELLS = [f"{row}{number + 1}" for row, length in ROWS.items() for number in range(length)]
ALTERNATING = "01" * 12
HALVES = "000000000000111111111111"
THIRDS = "000000001111111122222222"
QUARTERS = "000000111111222222333333"


def cells(text):
    return text.split()


RING = cells("a1 a2 a3 a4 a5 b6 c7 d8 e9 f8 g7 h6 i5 i4 i3 i2 i1 h1 g1 f1 e1 d1 c1 b1")


def pond(load, ring, **options):
    return start(load, "ducks", players=len(set(ring)), setup=ring, **options)


def fill(state, digits):
    """Give the first ring cells to those seats."""
    for cell, digit in zip(RING, digits, strict=False):
        state.apply_action(f"{COLOURS[int(digit)]} {cell}")
    return state


def owners(state):
    return {cell: seat for seat, ducks in enumerate(state.view()["ducks"]) for cell in ducks}


def test_a_ring_of_digits_runs_clockwise_from_a1(load):
    ring = "012301233210001122330213"
    assert owners(pond(load, ring)) == dict(zip(RING, map(int, ring), strict=True))


def test_cells_are_numbered_in_reading_order(load):
    inner = {cell: index for index, cell in enumerate(CELLS) if cell not in RING}
    assert ids(pond(load, ALTERNATING)) == inner


@pytest.mark.parametrize("players", [2, 3, 4])
def test_any_colour_may_be_placed_on_any_ring_cell(load, players):
    assert ids(start(load, "ducks", players=players)) == {
        f"{COLOURS[colour]} {cell}": 61 + players + 24 * colour + index
        for colour in range(players)
        for index, cell in enumerate(RING)
    }


def test_seats_take_turns_placing_and_white_drops_the_first_breadcrumb(load):
    state, movers = start(load, "ducks", players=3), []
    for cell, digit in zip(RING, THIRDS, strict=True):
        assert state.view()["phase"] == "setup"
        movers.append(state.current_player())
        state.apply_action(f"{COLOURS[int(digit)]} {cell}")
    assert movers == [0, 1, 2] * 8
    assert state.current_player() == 0
    assert state.view(0) == pond(load, THIRDS).view(0)


@pytest.mark.parametrize("text", ["black a1", "black e5", "red a2", "e5", "winner white"])
def test_a_duck_needs_a_free_ring_cell_and_a_colour_in_the_game(load, text):
    state = play(start(load, "ducks"), "white a1")
    with pytest.raises(IllegalActionError):
        state.apply_action(text)


@pytest.mark.parametrize(("players", "ducks"), [(2, 12), (3, 8), (4, 6)])
def test_a_colour_runs_out_of_ducks(load, players, ducks):
    assert "white b1" in legal(fill(start(load, "ducks", players=players), "0" * (ducks - 1)))
    assert "white b1" not in legal(fill(start(load, "ducks", players=players), "0" * ducks))


def test_the_last_duck_is_asked_for_though_there_is_no_choice(load):
    assert legal(fill(start(load, "ducks"), HALVES[:-1])) == ["black b1"]


def test_a_random_setup_fills_the_ring_in_order(load):
    state = start(load, "ducks", players=3, setup="random")
    assert ids(state) == {"white a1": 0, "black a1": 1, "red a1": 2}
    assert state.chance_outcomes() == [(0, 1 / 3), (1, 1 / 3), (2, 1 / 3)]
    assert fill(state, "012" * 8).view(0) == pond(load, "012" * 8).view(0)


def test_a_random_ring_never_has_three_of_a_colour_together(load):
    state = fill(start(load, "ducks", setup="random"), "00")
    assert state.chance_outcomes() == [(1, 1.0)]


def test_three_of_a_colour_may_not_meet_across_b1_and_a1(load):
    # One white and one black are left, and white on b1 would join a1 and a2.
    state = fill(start(load, "ducks", setup="random"), "0011" + "01" * 9)
    assert legal(state) == ["white c1"]


@pytest.mark.parametrize(
    "prefix", ["001011010110", "011010010011", "00120121021201122", "012301230123012330"]
)
def test_every_random_ring_is_equally_likely(load, prefix):
    digits = sorted(set(prefix))
    rings = [prefix + "".join(rest) for rest in product(digits, repeat=24 - len(prefix))]
    rings = [
        ring
        for ring in rings
        if all(ring.count(d) * len(digits) == 24 and d * 3 not in ring + ring for d in digits)
    ]
    assert len(rings) > 10
    for ring in rings[:: len(rings) // 10]:
        state = fill(start(load, "ducks", players=len(digits), setup="random"), prefix)
        probability = 1
        for colour in map(int, ring[len(prefix) :]):
            probability *= dict(state.chance_outcomes())[colour]
            state.apply_action(colour)
        assert probability == pytest.approx(1 / len(rings))


def test_the_goal_is_not_checked_after_setup(load):
    for state in (pond(load, HALVES), fill(start(load, "ducks"), HALVES)):
        assert state.scores() == [12, 12]
        assert (state.view()["phase"], state.view()["finishers"]) == ("breadcrumb", [])


def test_play_goes_upward_and_wraps_round(load):
    state, movers = pond(load, "012" * 8), []
    for cell in ("e5", "c4", "g3", "d7"):
        movers.append(state.current_player())
        state.apply_action(cell)
    assert movers == [0, 1, 2, 0]
    assert (state.view()["turns"], state.view()["breadcrumb"]) == (4, "d7")


def test_a_breadcrumb_may_not_land_on_a_duck(load):
    with pytest.raises(IllegalActionError, match=r"a3.*duck"):
        pond(load, ALTERNATING).apply_action("a3")


def test_the_last_cell_and_its_six_lines_are_barred_whatever_ducks_are_on_them(load):
    state = play(pond(load, ALTERNATING), "e5")
    barred = cells("a1 a5 b2 b5 c3 c5 d4 d5 e1 e2 e3 e4 e5 e6 e7 e8 e9 f4 f5 g3 g5 h2 h5 i1 i5")
    assert state.view()["barred"] == barred
    assert legal(state) == [c for c in CELLS if c not in barred and c not in owners(state)]
    with pytest.raises(IllegalActionError, match=r"c3.*line.*e5"):
        state.apply_action("c3")
    with pytest.raises(IllegalActionError, match="e5"):
        state.apply_action("e5")


def test_only_the_last_breadcrumb_bars_cells(load):
    state = play(pond(load, ALTERNATING), "e5, c4")
    assert {"e5", "a1"} <= set(legal(state))


def test_ducks_on_the_six_lines_swim_to_the_breadcrumb_and_the_rest_stay(load):
    state = pond(load, "0123" * 6)
    swims = {"a2": "b3", "a4": "b4", "c1": "c3", "c7": "c5", "h1": "d4", "h6": "d5"}
    expected = {swims.get(cell, cell): seat for cell, seat in owners(state).items()}
    assert owners(play(state, "c4")) == expected


def test_ducks_pack_up_in_the_order_they_were_in(load):
    line = cells("d5 e6 f6 g6 h6")
    state = play(pond(load, "012" * 8), "e5")
    assert [owners(state).get(cell) for cell in line] == [1, 2, None, None, 2]
    state.apply_action("c4")
    assert [owners(state).get(cell) for cell in line] == [1, 2, 2, None, None]


def test_a_score_is_the_size_of_the_largest_group(load):
    assert pond(load, ALTERNATING).scores() == [1, 1]
    assert pond(load, "000110000111110101001011").scores() == [4, 5]
    assert pond(load, "000111011011011010101000").scores() == [6, 3]  # across b1 and a1


def test_two_players_need_all_twelve(load):
    state = play(pond(load, HALVES), "d5, e7, b3")
    assert (max(state.scores()), state.is_terminal()) == (11, False)
    state = play(pond(load, HALVES), "e2, h4, g3")
    assert (state.scores(), state.winners(), state.returns()) == ([3, 12], [1], [-1, 1])


def test_a_lone_finisher_wins_whoever_moved(load):
    state = play(pond(load, QUARTERS), "e8")
    assert state.scores() == [3, 6, 4, 3]
    assert state.winners() == state.view()["finishers"] == [1]
    assert state.returns() == pytest.approx([-1 / 3, 1, -1 / 3, -1 / 3])
    assert state.view()["phase"] == "over"


def test_with_three_players_seven_of_the_eight_are_enough(load):
    state = play(pond(load, THIRDS), "b2, c5")
    assert (state.scores(), state.winners()) == ([7, 3, 3], [0])


def test_the_advanced_game_needs_all_eight(load):
    assert not play(pond(load, THIRDS, advanced=True), "b2, c5").is_terminal()
    state = play(pond(load, THIRDS, advanced=True), "b5")
    assert (state.scores(), state.winners()) == ([8, 6, 6], [0])


@pytest.mark.parametrize("winner", [2, 3])
def test_the_mover_picks_among_several_finishers_without_being_one(load, winner):
    state = play(pond(load, QUARTERS), "h5")
    assert state.scores() == [5, 5, 6, 6]
    assert (state.view()["phase"], state.current_player(), state.winners()) == ("winner", 0, [])
    assert ids(state) == {"winner red": 63, "winner blue": 64}
    state.apply_action(f"winner {COLOURS[winner]}")
    assert state.winners() == [winner]
    assert (state.view()["finishers"], state.view()["turns"]) == ([2, 3], 1)


def test_the_pick_belongs_to_the_seat_that_dropped_the_breadcrumb(load):
    state = play(pond(load, QUARTERS), "d6, e5, h4")
    assert (state.current_player(), legal(state)) == (2, ["winner black", "winner red"])


def test_a_mover_who_finishes_with_another_may_pick_either(load):
    assert legal(play(pond(load, QUARTERS), "b2")) == ["winner white", "winner black"]


def test_the_game_is_truncated_after_max_turns_breadcrumbs(load):
    state = play(fill(start(load, "ducks", max_turns=2), ALTERNATING), "e5")
    assert not state.is_terminal()
    state.apply_action("c4")
    assert state.is_terminal()
    assert state.is_truncated()
    assert (state.winners(), state.returns()) == ([], [0, 0])


def test_a_finish_on_the_last_turn_is_a_win(load):
    state = play(pond(load, QUARTERS, max_turns=1), "e8")
    assert (state.winners(), state.is_truncated()) == ([1], False)


def test_the_winner_is_picked_even_on_the_last_turn(load):
    state = play(pond(load, QUARTERS, max_turns=1), "h5")
    assert not state.is_truncated()
    state.apply_action("winner red")
    assert (state.winners(), state.is_truncated()) == ([2], False)
