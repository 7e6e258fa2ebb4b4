"""The rules and calls that all three games share."""

import copy
import pickle

import numpy as np
import pytest
from both_back_ends import legal, on_both, play, start

from wingbeat import IllegalActionError, OptionError

pytestmark = on_both
every_game = pytest.mark.parametrize("name", ["ducks", "seeds", "flockers"])


def finished(load):
    return play(start(load, "seeds", players=1, height=2), "normal, roll 1")


@pytest.mark.parametrize(
    ("name", "options", "sizes"),
    [
        ("ducks", {}, (2, 111, 0)),
        ("ducks", {"players": 4}, (4, 161, 0)),
        ("ducks", {"players": 3, "setup": "random"}, (3, 64, 3)),
        ("ducks", {"setup": "01" * 12}, (2, 63, 0)),
        ("seeds", {"players": 1}, (1, 3, 6)),
        ("flockers", {"players": 5}, (5, 170, 80)),
        (
            "flockers",
            {
                "geese": [{"goose": "blue", "copies": 30}],
                "terrain": [{"lake": "x", "field": "x", "copies": 40}],
            },
            (2, 170, 40),
        ),
    ],
)
def test_a_game_states_its_sizes(load, name, options, sizes):
    game = load(name, **options)
    assert game.name == name
    assert (game.num_players(), game.num_distinct_actions(), game.max_chance_outcomes()) == sizes


@every_game
def test_nobody_has_won_or_scored_at_the_start(load, name):
    state = start(load, name, players=3)
    assert (state.winners(), state.returns(), state.scores()) == ([], [0, 0, 0], [0, 0, 0])
    assert not state.is_terminal()
    assert not state.is_truncated()


def test_a_seat_has_actions_and_a_mask_but_no_chance_outcomes(load):
    state = play(start(load, "seeds", players=1, no_repeat=True), "catch, roll 1")
    assert not state.is_chance_node()
    assert state.chance_outcomes() == []
    assert state.legal_actions() == [0, 2]
    assert state.legal_actions_mask().dtype == np.bool_
    assert state.legal_actions_mask().tolist() == [True, False, True]


def test_a_chance_step_has_outcomes_and_an_empty_mask(load):
    state = play(start(load, "seeds", players=1), "catch")
    assert state.current_player() == -1
    assert state.is_chance_node()
    assert state.legal_actions() == [0, 1, 2, 3, 4, 5]
    assert state.legal_actions_mask().tolist() == [False] * 3
    assert state.view(0)["legal"] == []


def test_a_finished_game_offers_nothing(load):
    state = finished(load)
    assert state.current_player() == -4
    assert not state.is_chance_node()
    assert (state.legal_actions(), state.chance_outcomes()) == ([], [])
    assert state.legal_actions_mask().tolist() == [False] * 3
    for action in (0, "normal"):
        with pytest.raises(IllegalActionError, match="over"):
            state.apply_action(action)


def test_a_view_lists_actions_only_for_the_seat_to_move(load):
    state = play(start(load, "seeds"), "catch")
    views = [state.view(seat) for seat in (0, 1, None)]
    assert [view["legal"] for view in views] == [[], ["normal", "catch", "avoid"], []]
    assert [view["seat"] for view in views] == [0, 1, None]
    assert [view["player"] for view in views] == [1, 1, 1]


def test_parsing_ignores_letter_case_and_extra_spaces(load):
    state = start(load, "ducks")
    assert state.action_to_string(state.string_to_action("  Black   A3 ")) == "black a3"


def test_an_id_is_anything_with_an_index(load):
    state = start(load, "seeds")
    state.apply_action(np.uint8(2))
    assert state.view(0)["seeds"][0]["pick"] == "avoid"


@every_game
@pytest.mark.parametrize("action", [-1, 170, 256 + 1, 2**16 + 1, 2**32 + 1, 2**64 + 1, -(2**70)])
def test_an_id_out_of_range_is_illegal(load, name, action):
    state = start(load, name)
    for call in (state.apply_action, state.action_to_string):
        with pytest.raises(IllegalActionError, match=str(action)):
            call(action)
    assert state.view() == start(load, name).view()


@every_game
@pytest.mark.parametrize("text", ["", " ", "quack", "1", "é5", "white a1 a2", "catch catch"])
def test_an_unreadable_text_is_illegal(load, name, text):
    state = start(load, name)
    for call in (state.apply_action, state.string_to_action):
        with pytest.raises(IllegalActionError):
            call(text)
    assert state.view() == start(load, name).view()


@pytest.mark.parametrize("action", [None, 1.0, b"catch", [1]])
def test_an_action_of_the_wrong_type_is_a_type_error(load, action):
    state = start(load, "seeds")
    for call in (state.apply_action, state.action_to_string, state.string_to_action):
        with pytest.raises(TypeError):
            call(action)


@pytest.mark.parametrize("seat", [-1, 2, 256, 2**64])
def test_a_view_needs_a_seat_at_the_table(load, seat):
    with pytest.raises(OptionError, match="seat"):
        start(load, "seeds").view(seat)


@pytest.mark.parametrize("depth", [-1, 256, 2**64])
def test_a_perft_depth_is_from_0_to_255(load, depth):
    with pytest.raises(OptionError, match="depth"):
        finished(load).perft(depth)


def test_perft_counts_only_sequences_of_the_full_depth(load):
    assert [finished(load).perft(depth) for depth in (0, 1, 2, 255)] == [1, 0, 0, 0]


@every_game
@pytest.mark.parametrize(
    "duplicate",
    [lambda s: s.clone(), copy.copy, copy.deepcopy, lambda s: pickle.loads(pickle.dumps(s))],
    ids=["clone", "copy", "deepcopy", "pickle"],
)
def test_a_copy_is_independent(load, name, duplicate):
    state = start(load, name)
    state.apply_action(legal(state)[0])
    before, twin = state.view(1), duplicate(state)
    assert twin.view(1) == before
    twin.apply_action(legal(twin)[0])
    assert twin.view(1) != before
    assert state.view(1) == before
