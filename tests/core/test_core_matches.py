"""Matches: turns, undo, events and sealed picks."""

import copy
import pickle
from itertools import permutations

import pytest
from core_games import GAMES, Policy, each_kind, every_game, finish, over, some, viewers, walk

import wingbeat as wb


def reopened(match):
    return wb.Match.from_dict(match.to_dict())


def snapshot(match):
    """All but the record of undos, which only ever grows."""
    saved = {key: part for key, part in match.to_dict().items() if key not in ("version", "undone")}
    return saved, match.state.to_dict(), match.waiting()


def history(match, seed=0):
    """Play to the end, and give the match as it stood before each play."""
    policy, before = Policy(seed), []
    while not match.state.is_terminal():
        before.append(copy.copy(match))
        match.play(policy(before[-1].state))
    return before


@every_game
def test_a_match_plays_the_game_that_a_state_does(game):
    match, states = wb.Match(game, seed=3), walk(game, 3)
    matches = [*history(match, 3), match]
    assert [then.state for then in matches] == states
    assert match.state.to_dict() == states[-1].to_dict()
    assert match.waiting() == []
    for then, state in zip(matches, states[:-1], strict=False):
        assert then.waiting()[0] == state.current_player()
        assert len(then.waiting()) == 1 or game.options["simultaneous"]


@each_kind
def test_a_match_starts_from_a_copy_and_gives_copies(game):
    state = walk(game)[9]
    before = state.to_dict()
    match = wb.Match.from_state(state)
    for other in (state, match.state):
        other.apply_action(other.legal_actions()[0])
    assert (match.state.to_dict(), match.events()) == (before, [])
    finish(match)
    assert match.to_dict()["start"] == before["position"]
    again = reopened(match)
    assert snapshot(again) == snapshot(match)
    while again.events():
        again.undo()
    assert again.state.to_dict() == before


@every_game
@pytest.mark.parametrize("explicit", [False, True])
def test_undo_retraces_every_play_even_after_loading(game, explicit):
    match = wb.Match(game, None if explicit else 5, explicit_chance=explicit)
    before, end = history(match), snapshot(match)
    loaded = reopened(match)
    for index, then in reversed([*enumerate(before)]):
        for rewound in (match, loaded):
            rewound.undo()
            assert (rewound.state, rewound.waiting()) == (then.state, then.waiting())
            if index % 16 == 0:
                assert snapshot(rewound) == snapshot(then)
    for rewound in (match, loaded):
        with pytest.raises(wb.IllegalActionError, match="no play to undo"):
            rewound.undo()
        assert snapshot(finish(rewound)) == end


def test_undo_is_no_way_to_roll_again():
    match, rolls = wb.Match(wb.Seeds(players=1), seed=None), set()
    for pick in ["normal", "catch", "avoid"] * 4:
        match.play(pick)
        rolls.add(match.events()[-1]["text"])
        match.undo()
    assert len(rolls) == 1


@every_game
def test_events_tell_each_seat_what_it_may_know(game):
    match = finish(wb.Match(game, seed=2))
    state, expected = game.new_initial_state(explicit_chance=True), {v: [] for v in viewers(game)}
    sealed = game.options.get("simultaneous")
    for index, text in enumerate(match.to_dict()["steps"]):
        player, view = state.current_player(), state.view()
        event, owner, disguise = {"index": index, "player": player, "text": text}, None, text
        if sealed and player >= 0:
            owner, disguise = player, "?"
        elif sealed:
            event["revealed"] = [seed["pick"] for seed in state.to_dict()["position"]["seeds"]]
        state.apply_action(text)
        if view["phase"] == "deal":
            hands = [flock["hand_size"] for flock in state.view()["flocks"]]
            grown = [flock["hand_size"] < n for flock, n in zip(view["flocks"], hands, strict=True)]
            owner, disguise = grown.index(True), "draw ?"
        for viewer, events in expected.items():
            events.append(event if viewer == owner else {**event, "text": disguise})
    assert {viewer: match.events(viewer) for viewer in expected} == expected


@each_kind
def test_events_never_change_and_can_be_fetched_in_parts(game):
    match = wb.Match(game, seed=2)
    for then in history(match):
        for seat in (None, 1):
            known = then.events(seat)
            assert known + match.events(seat, since=len(known)) == match.events(seat)
    assert match.events(since=10**9) == []


@every_game
def test_a_move_out_of_turn_is_refused(game):
    match = wb.Match(game, explicit_chance=True)
    for then in some([*history(match), match], 12):
        before, legal = snapshot(then), then.state.legal_actions()
        for seat in set(range(game.num_players())) - set(then.waiting()):
            with pytest.raises(wb.IllegalActionError, match=f"seat {seat} may not act now: the"):
                then.play(legal[0] if legal else 0, seat)
            assert then.view(seat)["legal"] == []
        for seat in then.waiting():
            with pytest.raises(wb.IllegalActionError, match="'nonsense'"):
                then.play("nonsense", seat)
        assert snapshot(then) == before


@pytest.mark.parametrize(
    ("label", "seat", "text"),
    [("ducks-ring", 0, "e5"), ("seeds", 0, "catch"), ("seeds", 1, "catch"), ("seeds-open", 0, 1)],
)
def test_a_move_sent_twice_is_refused(label, seat, text):
    match = wb.Match(GAMES[label], seed=0)
    match.play(text, seat)
    before = snapshot(match)
    with pytest.raises(wb.IllegalActionError, match="may not act now"):
        match.play(text, seat)
    assert snapshot(match) == before
    match.undo()
    assert snapshot(match) == snapshot(wb.Match(GAMES[label], seed=0))


@over(named=["seeds", "seeds-4", "seeds-all", "seeds-narrow"])
def test_sealed_picks_give_one_result_in_any_order(game):
    match, policy = wb.Match(game, seed=1), Policy(1)
    while seats := match.waiting():
        start, picks = copy.copy(match), {}
        for seat in seats:
            picks[seat] = policy(match.state)
            match.play(picks[seat])
        for order in permutations(seats):
            table, before = copy.copy(start), []
            for count, seat in enumerate(order):
                assert table.waiting() == sorted(order[count:])
                assert [s for s in seats if table.view(s)["legal"]] == table.waiting()
                before.append(snapshot(table))
                loaded = reopened(table)
                for twin in (table, loaded):
                    twin.play(picks[seat], seat)
                assert snapshot(loaded) == snapshot(table)
            assert table.state.to_dict() == match.state.to_dict()
            assert table.events(0) == match.events(0)
            for then in reversed(before):
                table.undo()
                assert snapshot(table) == then


def test_an_early_pick_is_checked_at_once():
    match = wb.Match(wb.Seeds(no_repeat=True), seed=0)
    match.play("normal", 0)
    match.play("avoid", 1)
    assert match.view(1)["legal"] == ["normal", "catch"]
    with pytest.raises(wb.IllegalActionError, match="had avoid last round"):
        match.play("avoid", 1)
    assert match.waiting() == [0, 1]


def test_an_early_pick_is_saved_and_shown_to_nobody():
    tables = [wb.Match(wb.Seeds(players=3), seed=0) for _ in range(2)]
    for table, pick in zip(tables, ("catch", "avoid"), strict=True):
        table.play(pick, seat=2)
        assert table.to_dict()["sealed"] == [{"seat": 2, "text": pick}]
        assert snapshot(pickle.loads(pickle.dumps(table))) == snapshot(table)
    for viewer in (None, 0, 1):
        shown = [(t.view(viewer), t.events(viewer), t.to_html(seat=viewer)) for t in tables]
        assert shown[0] == shown[1]


def test_an_early_pick_is_shown_to_its_owner_and_sealed_for_the_rest():
    match = wb.Match(wb.Seeds(players=3), seed=0)
    match.play("catch", seat=2)
    views = [match.view(seat) for seat in (None, 0, 1, 2)]
    assert [view["seeds"][2]["pick"] for view in views] == ["?", "?", "?", "catch"]
    assert {view["player"] for view in views} == {0}


def test_with_explicit_chance_the_roll_waits_for_every_pick():
    match = wb.Match(wb.Seeds(), explicit_chance=True)
    match.play("catch", 1)
    with pytest.raises(wb.IllegalActionError, match="an orientation is due"):
        match.play("roll 6")
    match.play("avoid", 0)
    with pytest.raises(wb.IllegalActionError, match="waiting for a chance outcome"):
        match.play("roll 6", 0)
    match.play("roll 6")
    roll = {"index": 2, "player": wb.CHANCE, "text": "roll 6", "revealed": ["avoid", "catch"]}
    assert match.events(1, since=2) == [roll]


def test_a_game_from_a_real_table_can_be_typed_in():
    typed = {
        "format": "wingbeat-match",
        "version": 1,
        "game": "seeds",
        "options": {"ground": "ddgggg", "height": 3},
        "steps": ["Avoid", "normal", "ROLL  4", "avoid"],
    }
    match = wb.Match.from_dict(typed)
    assert match.state.is_chance_node()
    match.play("roll 3")
    assert (match.state.winners(), match.state.scores()) == ([1], [1, 4])


@each_kind
def test_a_save_without_its_generator_has_explicit_chance(game):
    match = finish(wb.Match(game, seed=1))
    loaded = wb.Match.from_dict({**match.to_dict(), "generator": None})
    assert loaded.state == match.state
    for _ in match.events():
        loaded.undo()
    assert loaded.state.to_dict() == game.new_initial_state(explicit_chance=True).to_dict()


def test_the_saved_outcomes_count_and_not_the_generator():
    match = wb.Match(wb.Seeds(players=1), seed=0)
    match.play("normal")
    for die in range(1, 7):
        edited = wb.Match.from_dict({**match.to_dict(), "steps": ["normal", f"roll {die}"]})
        assert edited.view()["seeds"][0]["column"] == die
