"""Moves as data, effects, previews, revisions and error codes."""

import copy
import json
import math
import pickle
import random

import pytest
from core_effects import applied
from core_games import each_kind, finish, over, some, viewers, walk, wild

import wingbeat as wb


@over()
def test_effects_turn_each_view_into_the_next(game):
    for seed in range(2):
        match = wb.Match(game, seed)
        finish(match, seed)
        for seat in viewers(game)[:3]:
            state = game.new_initial_state(explicit_chance=True)
            view, events = state.view(seat), match.events(seat, effects=True)
            for event, text in zip(events, match.to_dict()["steps"], strict=True):
                state.apply_action(text)
                view = applied(view, event.pop("effects"))
                assert event.pop("words").endswith(event.pop("ending", "."))
                assert view | {"legal": []} == state.view(seat) | {"legal": []}
            assert events == match.events(seat)


def test_every_reason_for_a_goose_to_move_is_met_and_is_true_to_its_step():
    met = set()
    for seed in range(60):
        match = wb.Match(wild(blind_draw=True), seed)
        finish(match, seed)
        for event in match.events(0, effects=True):
            for effect in (effect for effect in event["effects"] if effect["type"] == "card"):
                met.add(why := effect["why"])
                if why in ("graze", "shed", "fox", "swap", "play", "take", "draw"):
                    assert why in event["text"].split()
                    assert str(effect["card"] or "?") in event["text"].split()
    said = "draw take play graze shed fox eagle decoy swap promote close_up reshuffle"
    assert met == set(said.split())


@over(named=["ducks", "ducks-3-random", "seeds-all", "flockers-wild-blind"])
def test_moves_and_previews_tell_what_play_does_and_nothing_secret(game):
    for state in some([state for state in walk(game) if not state.is_terminal()], 25):
        match, seat = wb.Match.from_state(state), state.current_player()
        blind, moves = wb.Match.from_state(state.determinize(seat, 5)), match.moves(seat)
        assert [move["id"] for move in moves] == state.legal_actions()
        assert [move["text"] for move in moves] == match.view(seat)["legal"]
        assert moves == blind.moves(seat)
        for move in some(moves, 6):
            parts = [move.get(key) for key in ("cell", "terrain", "orientation", "branch")]
            assert {str(part) for part in parts if part} <= set(move["text"].split())
            played = copy.copy(match)
            played.play(move["text"], seat)
            effects = played.events(seat, effects=True)[0]["effects"]
            assert match.preview(move["id"], seat) == blind.preview(move["text"], seat) == effects
        assert match.state == state


@each_kind
def test_effects_hide_what_events_hide(game):
    for state in some([state for state in walk(game) if not state.is_terminal()], 25):
        mover, heard = state.current_player(), []
        other = (mover + 1) % game.num_players()
        match = wb.Match.from_state(state.clone(explicit_chance=True))
        match.play(state.legal_actions()[-1])
        for action in match.state.legal_actions()[:3]:
            match.play(action)
            heard.append(match.events(other, 1, effects=True))
            match.undo()
        assert len({json.dumps(events) for events in heard if "?" in events[0]["text"]}) <= 1


def test_a_pick_may_be_listed_and_previewed_before_its_turn():
    match = wb.Match(wb.Seeds(players=3), 0)
    assert match.preview("catch", 2) == [{"type": "pick", "seat": 2, "orientation": "catch"}]
    assert match.moves(2)[1]["reach"] == [{"row": 0, "column": die + 2} for die in range(1, 7)]
    match.play("catch", 2)
    assert match.moves(2) == []


def test_components_have_the_geometry_and_the_cards():
    pond = wb.Ducks(players=3).components()
    cells = {cell["name"]: cell for cell in pond["cells"]}
    assert (pond["goal"], len(cells), cells["e5"]["q"], cells["b1"]["ring"]) == (7, 61, 0, 23)
    for cell in cells.values():
        here = cell["x"], cell["y"]
        near = [name for name, c in cells.items() if 0 < math.dist(here, (c["x"], c["y"])) < 1.01]
        assert near == cell["neighbours"]
        assert cell["x"] == cell["q"] + cell["r"] / 2
    ground = wb.Seeds(ground="dgag").components()["ground"]
    assert [(square["soil"], square["score"]) for square in ground[2:]] == [
        ("asphalt", 0),
        ("good", 2),
    ]
    geese, rows = wb.Flockers().components()["geese"], wb.Flockers().options["geese"]
    assert [goose["number"] for goose in geese] == list(range(1, 81))
    assert geese[0] | {"copies": rows[0]["copies"]} == rows[0] | {"number": 1}


@each_kind
@pytest.mark.parametrize("explicit", [False, True])
def test_revisions_rise_with_each_change_and_survive_saving(game, explicit):
    match = wb.Match(game, explicit_chance=True) if explicit else wb.Match(game, 1)
    rng, seats, undos = random.Random(0), range(game.num_players()), 0

    movers = []

    def standing(match):
        return [match.revision(seat) for seat in [*seats, None]]

    for _ in range(150):
        before, waiting = standing(match), match.waiting()
        if movers and (match.state.is_terminal() or rng.random() < 0.25):
            match.undo()
            seat, undos = movers.pop(), undos + 1
        else:
            seat = rng.choice(waiting or [None])
            movers.append(seat)
            actor = [seat] if waiting else []
            legal = match.view(seat)["legal"] if waiting else match.state.legal_actions()
            revision, action = match.revision(seat), rng.choice(legal)
            match.play(action, *actor, revision=revision)
            with pytest.raises(wb.IllegalActionError) as refused:
                match.play(action, *actor, revision=revision)
            assert refused.value.code == "stale"
        after = standing(match)
        assert (after[-1], match.undos()) == (before[-1] + 1, undos)
        for other in seats:
            if other == seat or (other in waiting) != (other in match.waiting()):
                assert after[other] > before[other]
            elif game.name == "seeds":
                assert after[other] == before[other]
        for again in (wb.Match.from_dict(match.to_dict()), pickle.loads(pickle.dumps(match))):
            assert (standing(again), again.undos()) == (after, undos)
        assert match.to_dict()["version"] == (
            3 if "early" in match.to_dict() else 2 if undos else 1
        )


@pytest.mark.parametrize(
    ("game", "text", "seat", "code"),
    [
        (wb.Ducks(setup="random"), "a1", 0, "illegal"),
        (wb.Ducks(setup="random"), "z9", 0, "unreadable"),
        (wb.Ducks(setup="random"), "e5", 1, "not_your_turn"),
        (wb.Seeds(), "roll 3", 0, "illegal"),
        (wb.Seeds(), "cach", 0, "unreadable"),
        (wb.Flockers(), "main fly left 2", 0, "illegal"),
        (wb.Flockers(), "main fly up", 0, "unreadable"),
        (wb.Flockers(), "done", 7, "bad_option"),
    ],
)
def test_a_refusal_has_a_code(game, text, seat, code):
    match = wb.Match(game, 0)
    for attempt in (match.play, match.preview):
        with pytest.raises(wb.WingbeatError) as refused:
            attempt(text, seat)
        assert refused.value.code == pickle.loads(pickle.dumps(refused.value)).code == code


@each_kind
def test_every_text_of_a_game_is_readable_and_none_is_played_after_its_end(game):
    match = wb.Match(game, 0)
    finish(match)
    for text in set(match.to_dict()["steps"]):
        try:
            wb.Match(game, 1).play(text)
        except wb.IllegalActionError as error:
            codes = [error.code]
        else:
            codes = []
        for actor in ([0], []):
            with pytest.raises(wb.IllegalActionError) as refused:
                match.play(text, *actor)
            codes.append(refused.value.code)
        assert codes in (["game_over"] * 2, ["illegal", "game_over", "game_over"])
