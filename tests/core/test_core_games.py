"""What every game promises: options, equality, layouts, and the errors for bad options."""

import copy
import json
import math
import pickle

import pytest
from core_games import GAMES, every_game, goose, land, run_python

import wingbeat as wb

ERRORS = [wb.IllegalActionError, wb.OptionError, wb.FormatError]


@every_game
def test_options_are_json_and_make_the_same_game(game):
    options = json.loads(json.dumps(game.options, allow_nan=False))
    assert options == game.options
    for again in (wb.load_game(game.name, **options), type(game)(**options)):
        assert type(again) is type(game)
        assert (again, hash(again), again.options) == (game, hash(game), options)
    assert game.num_players() == options["players"]
    assert isinstance(game, wb.Game)


def test_the_default_decks_are_filled_in():
    options = wb.Flockers().options
    assert [sum(row["copies"] for row in options[d]) for d in ("geese", "terrain")] == [80, 36]


def test_games_with_different_options_differ():
    assert len(set(GAMES.values())) == len(GAMES)
    assert len({repr(game) for game in GAMES.values()}) == len(GAMES)
    assert wb.Ducks() != "ducks"


@pytest.mark.parametrize("name", ["ducks", "seeds", "flockers"])
def test_each_option_alone_makes_another_game(name):
    game = wb.load_game(name, players=3)
    others = {"setup": "random", "goal": 5, "at_limit": "largest", "start": [0, 1, 2]}
    others |= {"choke": "late", "eagle": "optional", "observation": "features"}
    for key, value in game.options.items():
        if key in others:
            other = others[key]
        elif isinstance(value, bool):
            other = not value
        elif isinstance(value, int):
            other = value - 1
        else:
            other = value[::-1]
        changed = wb.load_game(name, **{**game.options, key: other})
        assert changed != game
        assert changed.options[key] == other


def test_decks_are_normalised():
    tidy = wb.Flockers(geese=[goose("grey", "fly", copies=30)])
    rows = [
        {"goose": " Grey", "action": "FLY", "terrain": "", "copies": "29", "notes": object()},
        {"goose": "blue", "copies": 0},
        {"goose": "grey", "action": "fly", "spot": None},
    ]
    untidy = wb.Flockers(geese=rows)
    assert (untidy, hash(untidy), untidy.options) == (tidy, hash(tidy), tidy.options)
    assert wb.Flockers(geese=None, terrain=None) == wb.Flockers()


def test_a_game_cannot_be_changed():
    rows = [goose("grey", copies=30)]
    game = wb.Flockers(geese=rows)
    rows[0]["copies"] = game.options["geese"][0]["copies"] = 40
    game.observation_layout().clear()
    assert game.options["geese"] == [goose("grey", copies=30)]
    assert game.observation_layout()
    for name in ("name", "options", "anything"):
        with pytest.raises(AttributeError):
            setattr(game, name, 3)


@every_game
def test_a_game_pickles_and_copies(game):
    copies = [pickle.loads(pickle.dumps(game, protocol)) for protocol in (0, 2, 5)]
    for again in [*copies, copy.copy(game), copy.deepcopy(game)]:
        assert (type(again), again, hash(again)) == (type(game), game, hash(game))


@every_game
def test_every_object_knows_its_game(game):
    owners = [game.new_initial_state(), wb.Match(game), wb.Batch(game, 1), wb.simulate(game, 1)]
    assert all(type(owner.game) is type(game) and owner.game == game for owner in owners)


@every_game
def test_the_layout_tiles_the_tensor(game):
    end = 0
    for offset, shape, high in game.observation_layout().values():
        assert (offset, type(shape)) == (end, tuple)
        assert 1 <= high <= 255
        end += math.prod(shape)
    assert game.new_initial_state(0).observation_tensor().shape == (end,)


@pytest.mark.parametrize(
    ("name", "options", "words"),
    [
        ("duck", {}, ["'duck'", "did you mean 'ducks'", "seeds", "flockers"]),
        ("ducks", {"player": 3}, ["'player'", "did you mean 'players'", "max_turns"]),
        ("ducks", {"players": 5}, ["players", "2 to 4", "5"]),
        ("ducks", {"advanced": True}, ["advanced", "3 players"]),
        ("ducks", {"setup": "randm"}, ["'randm'", "did you mean 'random'"]),
        ("ducks", {"setup": "0" * 24}, ["24 ducks for seat 0", "12"]),
        ("ducks", {"setup": "012" * 8}, ["8 ducks", "0 to 1"]),
        ("ducks", {"setup": "é" * 12}, ["24 seat digits"]),
        ("ducks", {"max_turns": 0}, ["max_turns", "from 1", "not 0"]),
        ("seeds", {"max_turns": 5}, ["'max_turns'", "height"]),
        ("seeds", {"players": 0}, ["1 to 4", "not 0"]),
        ("seeds", {"height": 17}, ["height", "2 to 16", "17"]),
        ("seeds", {"ground": "ddd"}, ["'ddd'", "no good square"]),
        ("seeds", {"ground": "g"}, ["length 1", "2 to 64"]),
        ("seeds", {"ground": "g" * 65}, ["length 65"]),
        ("seeds", {"ground": "gx"}, ["'x'", "asphalt"]),
        ("flockers", {"players": 6}, ["2 to 5", "6"]),
        ("flockers", {"track": 21}, ["track", "1 to 20"]),
        ("flockers", {"display": 0}, ["display", "1 to 5"]),
        ("flockers", {"geese": []}, ["0 cards", "28"]),
        ("flockers", {"geese": [goose("blue", copies=27)]}, ["27 cards", "28"]),
        ("flockers", {"geese": [goose("blue", copies=65)] * 2}, ["row 2", "130", "128"]),
        ("flockers", {"geese": [goose("blue"), goose("blu")]}, ["row 2", "did you mean 'blue'"]),
        ("flockers", {"terrain": [land("x", copies=10)]}, ["two or more areas"]),
        ("flockers", {"terrain": [land("x", "x", copies=9)]}, ["9 cards", "track of 10"]),
    ],
)
def test_a_bad_option_says_what_is_allowed(name, options, words):
    with pytest.raises(wb.OptionError) as caught:
        wb.load_game(name, **options)
    assert [word for word in words if word not in str(caught.value)] == []


def test_a_deck_is_never_a_path(tmp_path):
    path = tmp_path / "geese.csv"
    path.write_text("goose,copies\nblue,40\n")
    for deck in (path, str(path)):
        with pytest.raises(TypeError, match="read_deck"):
            wb.Flockers(geese=deck)


def test_options_are_keywords():
    with pytest.raises(TypeError):
        wb.Ducks(3)


@pytest.mark.parametrize("kind", ERRORS)
def test_errors_share_a_base_and_are_value_errors(kind):
    assert issubclass(kind, wb.WingbeatError)
    assert issubclass(kind, ValueError)
    assert wb.WingbeatError.__bases__ == (Exception,)
    assert [other for other in ERRORS if issubclass(kind, other)] == [kind]


@pytest.mark.parametrize(
    ("kind", "call"),
    [
        (wb.IllegalActionError, lambda: wb.Seeds().new_initial_state().apply_action(9)),
        (wb.OptionError, lambda: wb.Seeds(players=9)),
        (wb.FormatError, lambda: wb.State.from_dict({})),
        (TypeError, lambda: wb.Seeds(players="two")),
    ],
)
def test_raised_errors_pickle(kind, call):
    with pytest.raises(kind) as caught:
        call()
    again = pickle.loads(pickle.dumps(caught.value))
    assert (type(again), str(again)) == (kind, str(caught.value))


def test_numpy_loads_only_when_an_array_is_asked_for():
    code = """
        import pickle, sys
        import wingbeat as wb

        for name in ("ducks", "seeds", "flockers"):
            game = wb.load_game(name)
            state = wb.simulate(game, 10).match(3).state
            pickle.loads(pickle.dumps(state)).view(0), state.render(), state.returns()
        print("numpy" in sys.modules, "tqdm" in sys.modules)
        state.legal_actions_mask()
        print("numpy" in sys.modules)
    """
    assert run_python(code).split() == ["False", "False", "True"]
