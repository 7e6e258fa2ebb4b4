"""Options and decks: their defaults, their standard form, and what is refused."""

import csv
import json
from importlib import resources

import numpy as np
import pytest
from both_back_ends import legal, on_both, start

from wingbeat import OptionError

pytestmark = on_both

PLAIN_GEESE = {"goose": "blue", "copies": 70}
WIDE_TERRAIN = {"forest": "x", "lake": "x", "copies": 20}
BLANK_GOOSE = dict.fromkeys(["goose", "action", "terrain", "spot", "bonus"])


def with_goose(load, **row):
    return load("flockers", geese=[PLAIN_GEESE, {"goose": "white", **row}])


def with_terrain(load, **row):
    return load("flockers", terrain=[WIDE_TERRAIN, row])


def test_the_defaults_of_ducks(load):
    defaults = {"players": 2, "setup": "place", "advanced": False, "max_turns": 1000}
    assert load("ducks").options == {**defaults, "goal": None, "at_limit": "truncate"}


def test_the_defaults_of_seeds(load):
    assert load("seeds").options == {
        "players": 2,
        "ground": "d" * 6 + "r" * 6 + "d" * 6 + "a" * 6 + "g" * 6,
        "height": 6,
        "simultaneous": True,
        "wind_shadow": False,
        "no_repeat": False,
        "double_catch": False,
        "die": [1, 2, 3, 4, 5, 6],
        "catch": 2,
        "avoid": 2,
        "start": None,
        "choke": "all",
    }


def test_the_defaults_of_flockers(load):
    options = load("flockers").options
    del options["geese"], options["terrain"]
    assert options == {
        "players": 2,
        "track": 10,
        "display": 3,
        "blind_draw": False,
        "bust_loses": False,
        "max_turns": 1000,
        "hand": 5,
        "bust_at": 7,
        "eagle": "forced",
        "tie_break": ["most_birds", "most_of_a_type"],
        "observation": "cards",
    }


@pytest.mark.parametrize("deck", ["geese", "terrain"])
def test_the_default_decks_are_the_packaged_files(load, deck):
    text = (resources.files("wingbeat") / "decks" / f"{deck}.csv").read_text()
    rows = load("flockers", **{deck: None}).options[deck]
    as_text = [["" if cell is None else str(cell) for cell in row.values()] for row in rows]
    assert [list(rows[0]), *as_text] == list(csv.reader(text.splitlines()))


@pytest.mark.parametrize("name", ["ducks", "seeds", "flockers"])
def test_options_are_a_json_ready_copy_that_gives_an_equal_game(load, name):
    game = load(name, players=3)
    again = load(name, **json.loads(json.dumps(game.options)))
    assert (again, hash(again)) == (game, hash(game))
    assert game != load(name)
    game.options["players"] = 4
    assert game.options["players"] == 3


@pytest.mark.parametrize(
    ("name", "option", "low", "high"),
    [
        ("ducks", "players", 2, 4),
        ("ducks", "max_turns", 1, 2**32 - 1),
        ("seeds", "players", 1, 4),
        ("seeds", "height", 2, 16),
        ("flockers", "players", 2, 5),
        ("flockers", "track", 1, 20),
        ("flockers", "display", 1, 5),
        ("flockers", "max_turns", 1, 2**32 - 1),
    ],
)
def test_a_number_must_be_an_int_in_its_range(load, name, option, low, high):
    for value in (low, high):
        assert load(name, **{option: value}).options[option] == value
    for value in (low - 1, high + 1, -1, 2**32 + low, 2**64 + low):
        with pytest.raises(OptionError, match=option):
            load(name, **{option: value})
    for value in (True, float(low), str(low), None, [low]):
        with pytest.raises(TypeError, match=option):
            load(name, **{option: value})


@pytest.mark.parametrize(
    ("name", "option"),
    [
        ("ducks", "advanced"),
        ("seeds", "simultaneous"),
        ("seeds", "wind_shadow"),
        ("seeds", "no_repeat"),
        ("seeds", "double_catch"),
        ("flockers", "blind_draw"),
        ("flockers", "bust_loses"),
    ],
)
def test_a_flag_must_be_a_bool(load, name, option):
    for value in (False, True):
        assert load(name, players=3, **{option: value}).options[option] is value
    for value in (1, "true", None):
        with pytest.raises(TypeError, match=option):
            load(name, players=3, **{option: value})


@pytest.mark.parametrize(
    ("name", "option", "value"),
    [
        ("ducks", "setup", 1),
        ("ducks", "setup", [0, 1] * 12),
        ("seeds", "ground", None),
        ("seeds", "ground", ["d", "g"]),
        ("flockers", "geese", "geese.csv"),
        ("flockers", "geese", PLAIN_GEESE),
        ("flockers", "geese", [["white", "fly"]]),
        ("flockers", "terrain", 32),
        ("flockers", "terrain", [WIDE_TERRAIN, None]),
    ],
)
def test_texts_and_decks_of_the_wrong_type(load, name, option, value):
    with pytest.raises(TypeError, match=option):
        load(name, **{option: value})


@pytest.mark.parametrize(
    ("name", "options", "suggestion"),
    [
        ("duck", {}, "ducks"),
        ("Seeds", {}, "seeds"),
        ("ducks", {"player": 3}, "players"),
        ("ducks", {"setup": "randon"}, "random"),
        ("seeds", {"windshadow": True}, "wind_shadow"),
        ("flockers", {"tracks": 3}, "track"),
    ],
)
def test_a_misspelt_name_gets_a_suggestion(load, name, options, suggestion):
    with pytest.raises(OptionError, match=rf"(?i)did you mean \W?{suggestion}\b"):
        load(name, **options)


def test_seeds_has_no_turn_limit(load):
    with pytest.raises(OptionError, match="max_turns"):
        load("seeds", max_turns=10)


@pytest.mark.parametrize("players", [2, 4])
def test_advanced_needs_three_players(load, players):
    with pytest.raises(OptionError, match="advanced"):
        load("ducks", players=players, advanced=True)


@pytest.mark.parametrize(
    "setup",
    [
        "",
        "Random",
        " place",
        "01" * 11,
        "01" * 13,
        "01" * 11 + "00",
        "012" * 8,
        "02" * 12,
        "0é" * 8,
    ],
)
def test_bad_setups(load, setup):
    with pytest.raises(OptionError, match="setup"):
        load("ducks", setup=setup)


@pytest.mark.parametrize("ground", ["", "g", "g" * 65, "dra", "ddG", "dxg", "d g", "ég"])
def test_bad_grounds(load, ground):
    with pytest.raises(OptionError, match="ground"):
        load("seeds", ground=ground)


@pytest.mark.parametrize(
    ("row", "standard"),
    [
        ({}, {}),
        ({"action": "", "terrain": None, "spot": " ", "bonus": "", "copies": ""}, {}),
        ({"note": "too strong?", "cost": 3}, {}),
        ({"goose": " Gray "}, {"goose": "grey"}),
        ({"action": "FLY", "terrain": " lake"}, {"action": "fly", "terrain": "lake"}),
        ({"spot": 7, "bonus": "Swap / fly"}, {"spot": 7, "bonus": "swap/fly"}),
        ({"spot": 1, "bonus": "field + LAKE+lake"}, {"spot": 1, "bonus": "field+lake+lake"}),
        *[
            (
                {"spot": two, "bonus": "lead", "copies": two},
                {"spot": 2, "bonus": "lead", "copies": 2},
            )
            for two in (2, 2.0, "2", "2.0", " 2 ")
        ],
    ],
)
def test_a_goose_row_is_put_in_standard_form(load, row, standard):
    expected = {**BLANK_GOOSE, "goose": "white", "copies": 1, **standard}
    assert json.dumps(with_goose(load, **row).options["geese"][1]) == json.dumps(expected)


def test_a_terrain_row_is_put_in_standard_form(load):
    game = with_terrain(load, field=" Fox", forest="X", lake="", note="swamp")
    expected = {"forest": "x", "lake": None, "mountain": None, "field": "fox", "copies": 1}
    assert json.dumps(game.options["terrain"][1]) == json.dumps(expected)


def test_empty_rows_are_dropped_and_identical_neighbours_merged(load):
    counts = [("white", 10), ("blue", 0), ("WHITE", 5), ("grey", None), ("white", 20)]
    game = load("flockers", geese=[{"goose": kind, "copies": n} for kind, n in counts])
    rows = [(row["goose"], row["copies"]) for row in game.options["geese"]]
    assert rows == [("white", 15), ("grey", 1), ("white", 20)]


def test_cards_are_numbered_in_row_order_with_a_number_for_each_copy(load):
    narrow, wide = {"lake": "x"}, {"lake": "x", "field": "x"}
    rows = [{**narrow, "copies": 2}, {**wide, "copies": 0}, narrow, {**wide, "copies": 2}, narrow]
    assert legal(start(load, "flockers", terrain=rows, track=1)) == ["terrain 4", "terrain 5"]


@pytest.mark.parametrize(
    ("row", "column"),
    [
        *[({"goose": kind}, "goose") for kind in (None, "", "green", 3)],
        *[({"action": action}, "action") for action in ("swim", "lake", "fly/graze")],
        *[({"terrain": icon}, "terrain") for icon in ("sea", "fly", "lake+field")],
        *[({"spot": n, "bonus": "fly"}, "spot") for n in (None, 0, 8, 258, -1, 2.5, "two", True)],
        *[
            ({"spot": 2, "bonus": bonus}, "bonus")
            for bonus in (
                *(None, "swim", "fly/", "lake+", "fly/fly", "fly/graze/swap", "fly+graze"),
                *("lake/field", "fly+lake", "lake+lake+lake+lake"),
            )
        ],
        *[({"copies": n}, "copies") for n in (-1, 1.5, "many", "nan", "inf", True)],
    ],
)
def test_a_bad_goose_cell_is_named(load, row, column):
    with pytest.raises(OptionError, match=column) as error:
        with_goose(load, **row)
    assert "row 2" in str(error.value)


@pytest.mark.parametrize(
    "row", [{}, {"lake": ""}, {"lake": "wolf"}, {"field": 1}, {"lake": "x", "copies": -1}]
)
def test_a_bad_terrain_row_is_named(load, row):
    with pytest.raises(OptionError, match="row 2"):
        with_terrain(load, **row)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("acton", "action"), ("Actio ", "action"), ("spots", "spot"), ("cpoies", "copies")],
)
def test_a_misspelt_column_is_not_ignored_like_a_note(load, typed, meant):
    with pytest.raises(OptionError, match=f"row 2: .*'{typed}'; did you mean '{meant}'"):
        with_goose(load, **{typed: ""})
    assert with_goose(load, **{typed: "a note", meant: "", "notes": ""}) == with_goose(load)


@pytest.mark.parametrize(("players", "display"), [(2, 1), (2, 3), (5, 5)])
def test_the_goose_deck_has_a_least_and_a_greatest_size(load, players, display):
    def game(copies):
        geese = [{"goose": "grey"}, {"goose": "white", "copies": copies - 1}]
        return load("flockers", players=players, display=display, geese=geese)

    least = 12 * players + display + 1
    for size in (least, 128):
        assert sum(row["copies"] for row in game(size).options["geese"]) == size
    for size in (least - 1, 129, 256 + least, 10**12):
        with pytest.raises(OptionError, match="geese"):
            game(size)


def test_the_terrain_deck_has_a_least_and_a_greatest_size(load):
    def game(copies):
        return load("flockers", track=7, terrain=[{**WIDE_TERRAIN, "copies": copies}])

    for size in (7, 64):
        assert game(size).options["terrain"][0]["copies"] == size
    for size in (0, 6, 65):
        with pytest.raises(OptionError, match="terrain"):
            game(size)


@pytest.mark.parametrize("deck", ["geese", "terrain"])
def test_an_empty_deck_is_not_the_default_one(load, deck):
    with pytest.raises(OptionError, match=deck):
        load("flockers", **{deck: []})


def test_some_terrain_card_must_have_two_areas(load):
    rows = [{"lake": "x", "copies": 20}, {**WIDE_TERRAIN, "copies": 0}]
    with pytest.raises(OptionError, match="areas"):
        load("flockers", terrain=rows)


def test_options_and_cells_as_numpy_and_data_frames_give_them(load):
    rows = ({"goose": "blue", "action": float("nan"), "copies": "+4e1"},)
    options = load("flockers", geese=rows, blind_draw=np.True_).options
    assert options["geese"] == [{**BLANK_GOOSE, "goose": "blue", "copies": 40}]
    assert options["blind_draw"] is True


def test_a_cell_may_be_any_kind_of_float(load):
    floats = with_goose(load, copies=np.float32(2))
    assert floats == with_goose(load, copies=2)


def test_any_kind_of_space_separates_words(load):
    assert start(load, "ducks").string_to_action("\x1cwhite\x1f\u00a0a1\t") == 63
