"""Each C call gives what Python's does."""

import json
import random

import pytest
from c_library import CONSTANTS, CallError

import wingbeat as wb

NO_SEAT = CONSTANTS["WB_NO_SEAT"]
GAMES = [
    wb.Ducks(players=3, setup="random", max_turns=5),
    wb.Seeds(players=3),
    wb.Flockers(track=3, blind_draw=True),
]

pytestmark = pytest.mark.timeout(300, func_only=True)  # the first build may take longer


@pytest.fixture(params=GAMES, ids=lambda game: game.name)
def games(request, c):
    return c.game_new(request.param.name, json.dumps(request.param.options)), request.param


def test_constants(c):
    assert (CONSTANTS["WB_CHANCE"], CONSTANTS["WB_TERMINAL"]) == (wb.CHANCE, wb.TERMINAL)
    assert c.raw.wb_version().decode() == wb.__version__


def test_games(c, games):
    handle, game = games
    handle = c.state_game(c.state_new(handle, 0, False))
    assert c.game_name(handle) == game.name
    assert json.loads(c.game_options(handle)) == game.options
    for name in ("num_players", "num_distinct_actions", "max_chance_outcomes"):
        assert getattr(c, f"game_{name}")(handle) == getattr(game, name)()
    assert c.game_observation_size(handle) == game.new_initial_state(0).observation_tensor().size
    assert json.loads(c.game_observation_layout(handle)) == [
        {"name": name, "offset": offset, "shape": list(shape), "high": high}
        for name, (offset, shape, high) in game.observation_layout().items()
    ]


def compare(c, handle, state, seat):
    same = "current_player legal_actions is_truncated winners returns scores key"
    for name in same.split():
        assert getattr(c, f"state_{name}")(handle) == getattr(state, name)(), name
    assert c.state_legal_actions_mask(handle) == state.legal_actions_mask().tolist()
    assert c.state_chance_probabilities(handle) == [p for _, p in state.chance_outcomes()]
    assert c.state_observation(handle, seat) == state.observation_tensor(seat).tolist()
    assert json.loads(c.state_view(handle, seat)) == state.view(seat)
    assert json.loads(c.state_view(handle, NO_SEAT)) == state.view()
    assert json.loads(c.state_to_json(handle)) == state.to_dict()


@pytest.mark.parametrize("explicit", [False, True])
def test_states(c, games, explicit):
    (handle, game), rng, seed = games, random.Random(1), 2**64 - 1
    handle = c.state_new(handle, seed, explicit)
    state = game.new_initial_state(None if explicit else seed, explicit_chance=explicit)
    while not state.is_terminal():
        seat, drop = rng.randrange(game.num_players()), rng.random() < 0.5
        compare(c, handle, state, seat)
        copy = c.state_clone(handle, drop)
        compare(c, copy, state.clone(explicit_chance=drop), seat)
        drawn = state.determinize(seat, 3, explicit_chance=drop)
        compare(c, c.state_determinize(handle, seat, 3, drop), drawn, seat)
        assert c.state_equal(handle, copy)

        action = rng.choice(state.legal_actions())
        text = state.action_to_string(action)
        assert c.state_action_to_string(handle, action) == text
        assert c.state_string_to_action(handle, text.upper()) == action
        if drop:
            c.state_apply_action(handle, action)
        else:
            handle = c.state_from_json(json.dumps(state.to_dict()))
            c.state_apply_text(handle, text)
        state.apply_action(action)
        assert not c.state_equal(handle, copy)
    compare(c, handle, state, 0)


@pytest.mark.parametrize("explicit", [False, True])
def test_matches(c, games, explicit, tmp_path):
    (handle, game), rng = games, random.Random(2)
    handle = c.match_new(handle, 7, explicit)
    match = wb.Match(game, None if explicit else 7, explicit_chance=explicit)
    while not match.state.is_terminal():
        assert c.match_waiting(handle) == match.waiting()
        saved = c.match_to_json(handle)
        assert json.loads(saved) == match.to_dict()
        untouched = c.match_clone(handle)
        if match.waiting():
            seat = rng.choice(match.waiting())
            action = rng.choice(match.view(seat)["legal"])
            sampled = c.state_to_json(c.match_determinize(handle, seat, 3))
            assert json.loads(sampled) == match.determinize(seat, 3).to_dict()
            c.match_play(handle, action, seat)
            match.play(action, seat)
        else:
            seat, action = None, rng.choice(match.state.legal_actions())
            c.match_play_id(handle, action, NO_SEAT)
            match.play(action)
        viewer = NO_SEAT if seat is None else seat
        assert json.loads(c.match_view(handle, viewer)) == match.view(seat)
        assert json.loads(c.match_events(handle, viewer, 2)) == match.events(seat, 2)
        undone = c.match_from_json(c.match_to_json(handle))
        c.match_undo(undone)
        assert c.match_to_json(untouched) == saved
        after = json.loads(c.match_to_json(undone))
        assert after == json.loads(saved) | {name: after[name] for name in ("version", "undone")}

    path = tmp_path / "étang.json"
    c.match_save(handle, str(path))
    assert wb.Match.load(path).to_dict() == match.to_dict()
    state = c.match_state(c.match_load(str(path)))
    compare(c, state, match.state, 0)
    fresh = json.loads(c.match_to_json(c.match_from_state(state)))
    assert fresh == wb.Match.from_state(match.state).to_dict()


@pytest.mark.parametrize("spec", ["random", "greedy", "perfect", "mcts:iterations=20"])
def test_bots(c, spec):
    game = wb.Seeds(ground="ddrraagggg", height=3)
    handle = c.state_new(c.game_new("seeds", json.dumps(game.options)), 1, False)
    state, bot = game.new_initial_state(1), wb.Bot(spec)
    for seed in range(20):
        assert c.bot_step(spec, handle, seed) == bot.step(state, seed)


def test_players_hints_reviews_and_pictures_of_a_match(c):
    match = wb.Match(wb.Seeds(), 3, players=["Nørth", "greedy"])
    table = c.match_new(c.game_new("seeds", "{}"), 3, False)
    c.match_set_players(table, json.dumps(match.players))
    assert c.match_note_hint(table, "catch", 0) == match.note_hint("catch", 0)
    c.match_play_id_at(table, 2, 1, c.match_revision(table, 1))
    with pytest.raises(CallError, match="is at revision"):
        c.match_play_id_at(table, 1, 0, 9)
    c.match_play_id(table, 1, 0)
    match.play(2, 1)
    match.play(1, 0)
    assert (json.loads(c.match_players(table)), c.match_hints(table)) == (match.players, [1, 0])
    assert json.loads(c.match_to_json(table)) == match.to_dict()
    assert json.loads(c.match_review(table, "", NO_SEAT)) == match.review()
    assert json.loads(c.match_review(table, "perfect", 1)) == match.review("perfect", 1)
    assert c.match_svg(table, 0, True) == match.to_svg(0, narrow=True) != match.to_svg(0)


def test_simulate(c):
    found = json.loads(c.simulate(c.game_new("flockers", "{}"), 200, "greedy random", 5, 0))
    results = wb.simulate(wb.Flockers(), 200, ["greedy", "random"], seed=5)
    assert (found["steps"], found["wins"]) == (results.steps, list(results.wins))
