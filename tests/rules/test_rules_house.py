"""Each house rule, by example."""

import pytest
from both_back_ends import ids, legal, on_both, play, start
from flockers_table import Table

from wingbeat import OptionError

pytestmark = on_both
RING = "01" * 12


def sky(load, script, **options):
    return play(start(load, "seeds", **options), script)


def seeds(state, *keys):
    return [tuple(seed[key] for key in keys) for seed in state.view()["seeds"]]


@pytest.mark.parametrize(("goal", "winners"), [(6, [0]), (7, [])])
def test_a_group_of_the_goals_size_finishes(load, goal, winners):
    assert play(start(load, "ducks", setup=RING, goal=goal), "e5").winners() == winners


def test_the_largest_group_wins_at_the_limit(load):
    state = play(start(load, "ducks", setup=RING, max_turns=1, at_limit="largest"), "e5")
    assert (state.winners(), state.is_truncated(), state.view()["finishers"]) == ([0], False, [])


def test_equal_groups_share_the_win_at_the_limit(load):
    state = start(load, "ducks", players=4, setup="0123" * 6, max_turns=1, at_limit="largest")
    scores = play(state, "b2").scores()
    assert state.winners() == [seat for seat in range(4) if scores[seat] == max(scores)]
    assert len(state.winners()) > 1


def test_a_dies_outcomes_are_its_distinct_faces_by_weight(load):
    state = sky(load, "normal", players=1, die=[3, -2, 3, 0])
    assert ids(state) == {"roll -2": 0, "roll 0": 1, "roll 3": 2}
    assert state.chance_outcomes() == [(0, 0.25), (1, 0.25), (2, 0.5)]


@pytest.mark.parametrize(("text", "faces"), [("d3", [1, 2, 3]), (" 2D2", [2, 3, 3, 4])])
def test_dice_as_text_stand_for_their_faces(load, text, faces):
    assert load("seeds", die=text).options["die"] == faces


@pytest.mark.parametrize(
    ("roll", "squares"),
    [
        (4, [(1, 14), (0, 17), (2, 13)]),
        (0, [(1, 10), (1, 10), (2, 10)]),
        (-4, [(1, 6), (1, 3), (2, 7)]),
    ],
)
def test_seeds_travel_with_the_wind_and_only_one_from_the_tree_lifts(load, roll, squares):
    options = {"players": 3, "die": [-4, 0, 4], "catch": 3, "avoid": 1, "start": [10] * 3}
    state = sky(load, f"normal, catch, avoid, roll {roll}", **options)
    assert seeds(state, "row", "column") == squares


def test_the_tree_stops_a_seed(load):
    state = sky(load, "catch, roll -6", players=1, die=[-6], start=[3])
    assert seeds(state, "row", "column") == [(1, 0)]


@pytest.mark.parametrize(("roll", "columns"), [(4, [14, 13]), (-4, [8, 7])])
def test_a_shadow_falls_with_the_wind(load, roll, columns):
    options = {"die": [-4, 4], "start": [10, 11], "wind_shadow": True}
    state = sky(load, f"normal, normal, roll {roll}", **options)
    assert seeds(state, "column") == [(column,) for column in columns]


@pytest.mark.parametrize(
    ("choke", "together", "apart"), [("all", [], []), ("late", [], [0]), ("none", [0, 1], [0, 1])]
)
def test_kinds_of_choking(load, choke, together, apart):
    options = {"ground": "g" * 9, "height": 2, "choke": choke}
    assert sky(load, "normal, normal, roll 3", **options).winners() == together
    state = sky(load, "normal, catch, roll 1, avoid, roll 1", start=[2, 0], **options)
    assert (seeds(state, "column"), state.winners()) == ([(3,), (3,)], apart)


@pytest.mark.parametrize(
    ("hand", "plays", "count"),
    [(3, [0, 3, 6], 170), (6, [0, 3, 6, 9, 12, 170], 173), (7, [0, 3, 6, 9, 12, 170, 173], 176)],
)
def test_further_cards_in_a_hand_take_ids_after_the_others(load, hand, plays, count):
    state = start(load, "flockers", hand=hand)
    while state.is_chance_node():
        state.apply_action(state.legal_actions()[0])
    assert state.legal_actions() == plays
    assert load("flockers", hand=hand).num_distinct_actions() == count
    assert legal(state)[-1] == f"play {hand} lead"


def test_a_seat_is_bust_at_the_limit(load):
    table = Table(load, [""] * 4, bust_at=4).build("lead left left")
    assert not table.flock()["bust"]
    assert table.end_turn().build("right").flock()["bust"]


def under_an_eagle(load, first):
    table = Table(
        load, [f"{first} lake", "white fly"], path=["forest lake:eagle"], eagle="optional"
    )
    return table.build("lead left").play("main fly left 1")


@pytest.mark.parametrize(("choice", "v"), [("discard", (2, [], [])), ("keep", (1, [2], []))])
def test_an_optional_eagle_asks(load, choice, v):
    table = under_an_eagle(load, "grey")
    assert (table.phase, table.ids) == ("eagle", {"eagle discard": 176, "eagle keep": 177})
    assert (table.play(f"eagle {choice}").phase, table.v()) == ("take", v)


def test_an_optional_eagle_asks_nothing_of_adults(load):
    assert under_an_eagle(load, "blue").phase == "take"


@pytest.mark.parametrize(
    ("tests", "winners"),
    [
        ([], [0, 1]),
        (["most_birds"], [1]),
        (["fewest_birds", "most_birds"], [0]),
        (["not_bust"], [0, 1]),
        (["not_bust", "most_of_a_type"], [1]),
    ],
)
def test_tie_breaks_apply_in_order(load, tests, winners):
    table = Table(load, ["fly lake"], ["lake", "fly"], track=1, tie_break=tests)
    table.build("lead", seat=1).end_turn().build("lead").play("main fly left 1")
    table.play("play 12 left, main fly left 1")
    assert (table.state.scores(), table.state.winners()) == ([1, 1], winners)


@pytest.mark.parametrize(
    ("name", "options", "words"),
    [
        ("ducks", {"goal": 2}, "goal.*3.*12"),
        ("ducks", {"goal": 7, "players": 4}, "goal.*3.*6"),
        ("ducks", {"goal": 7, "players": 3, "advanced": True}, "goal or advanced"),
        ("ducks", {"at_limit": "draw"}, "at_limit.*truncate.*largest"),
        ("seeds", {"die": []}, "die.*1.*36"),
        ("seeds", {"die": [1] * 37}, "die.*1.*36"),
        ("seeds", {"die": [1, 13]}, "die.*-6.*12"),
        ("seeds", {"die": "d20"}, "die.*2d6.*12"),
        ("seeds", {"die": "3d4"}, "die.*36"),
        ("seeds", {"die": "six"}, "die.*2d6"),
        ("seeds", {"catch": 7}, "catch.*0.*6"),
        ("seeds", {"catch": 3, "double_catch": True}, "catch.*2.*double_catch"),
        ("seeds", {"avoid": -1}, "avoid.*0.*6"),
        ("seeds", {"start": [0]}, "start.*each of the 2"),
        ("seeds", {"start": [0, 30]}, "start.*0.*29"),
        ("seeds", {"choke": "some"}, "choke.*all.*late.*none"),
        ("flockers", {"hand": 8}, "hand.*3.*7"),
        ("flockers", {"hand": 7, "geese": [{"goose": "blue", "copies": 31}]}, "geese.*32"),
        ("flockers", {"bust_at": 3}, "bust_at.*4.*7"),
        ("flockers", {"eagle": "no"}, "eagle.*forced.*optional"),
        ("flockers", {"tie_break": ["age"]}, "tie_break.*most_birds.*not_bust"),
        ("flockers", {"tie_break": ["not_bust"] * 2}, "tie_break.*different"),
    ],
)
def test_a_bad_value_names_the_option_and_what_it_accepts(load, name, options, words):
    with pytest.raises(OptionError, match=words):
        load(name, **options)
