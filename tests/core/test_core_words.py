"""Events in words, warnings, and who sits at a match."""

import copy
import pickle
import random
import re
import tracemalloc

import pytest

import wingbeat as wb

GAMES = [
    wb.Ducks(max_turns=6),
    wb.Ducks(players=4, setup="random", goal=4),
    wb.Ducks(players=3, setup="random", max_turns=3, at_limit="largest"),
    wb.Seeds(players=1),
    wb.Seeds(players=4, wind_shadow=True, die=[-2, 0, 3, 5, 6], choke="late"),
    wb.Seeds(players=3, simultaneous=False, choke="none", start=[0, 9, 9]),
    wb.Flockers(players=3, track=3, hand=7, eagle="optional", blind_draw=True),
    wb.Flockers(players=3, track=2, bust_at=4, bust_loses=True, tie_break=["fewest_birds"]),
    wb.Flockers(players=4, track=4, tie_break=["not_bust", "most_of_a_type"]),
    wb.Flockers(max_turns=9, tie_break=[]),
]
NAMES = ["North", "East", "South", "West"]


def played(game, seed):
    match, rng = wb.Match(game, seed, players=NAMES[: game.num_players()]), random.Random(seed)
    while legal := match.state.legal_actions():
        match.play(rng.choice(legal))
    return match


def told(game, *steps, seat=None, players=None):
    match = wb.Match(game, explicit_chance=True, players=players)
    for step in steps:
        match.play(step)
    return [event["words"] for event in match.events(seat, effects=True)]


@pytest.mark.parametrize("game", GAMES, ids=repr)
def test_every_step_is_a_sentence_and_the_last_names_the_winners(game):
    for seed in range(25):
        match = played(game, seed)
        *earlier, last = events = match.events(0, effects=True)
        for event in events:
            assert re.fullmatch(r"[A-Z][^?{}\"]*[^ ]\.", event["words"]), event
            assert not re.search("  |null|None", event["words"])
            assert event["player"] < 0 or NAMES[event["player"]] in event["words"]
            went_bust = any(effect["type"] == "bust" for effect in event["effects"])
            assert ("and is bust" in event["words"]) == went_bust
        assert last["words"].endswith(last["ending"])
        assert not any("ending" in event for event in earlier)
        result = last["ending"].split(". ")[-1]
        assert [n for n, name in enumerate(NAMES) if name in result] == match.state.winners()
        assert ("nobody wins" in result.lower()) == (not match.state.winners())


def test_a_tie_break_is_named_when_it_decides():
    seen = set()
    game = wb.Flockers(track=2, bust_at=4, tie_break=["not_bust", "fewest_birds"])
    for match in map(wb.simulate(game, 300, "greedy").match, range(300)):
        flocks, ending = (
            match.view()["flocks"],
            match.events(None, len(match.events()) - 1, True)[0]["ending"],
        )
        tests = {
            "the furthest of all": lambda flock: flock["token"],
            "not being bust": lambda flock: flock["bust"],
            "the fewest birds": lambda f: len(f["left"] + f["right"]) + bool(f["lead"]),
        }
        why = next((why for why, test in tests.items() if len(set(map(test, flocks))) > 1), "share")
        assert why in ending
        seen.add(why)
    assert len(seen) == 4


def test_seeds_tells_of_the_wind_and_each_fate():
    game = wb.Seeds(die=[-2, 0, 4], ground="ddddgg", height=3, start=[0, 2])
    assert told(game, "normal", "catch", "roll -2", "normal", "catch", "roll 4", seat=1) == [
        "Seat 0 picks in secret.",
        "Seat 1 picks to catch the wind.",
        "The wind is 2, toward the tree. Seat 0 falls normally and stays over column 0. "
        "Seat 1 catches the wind and flies to column 0.",
        "Seat 0 picks in secret.",
        "Seat 1 picks to catch the wind.",
        "The wind is 4. Seat 0 falls normally and takes root in column 4. Seat 1 catches the wind "
        "and is lost on the highway. Seat 0 wins with the only seedling, in column 4.",
    ]


def test_a_goose_is_told_by_its_face_and_only_to_those_who_may_see_it():
    match = wb.Match(wb.Flockers(), 1)
    geese = match.game.components()["geese"]
    for own, other in zip(match.events(1, 0, True), match.events(0, 0, True), strict=True):
        if other["text"] == "draw ?":
            card = geese[int(own["text"].split()[1]) - 1]
            assert all(card[part] in own["words"] for part in ("goose", "action") if card[part])
            assert other["words"] == "Seat 1 draws a goose."


@pytest.mark.parametrize(
    ("game", "players", "start"),
    [
        (wb.Ducks(), ["North", "greedy"], "North (white) places"),
        (wb.Ducks(), ["human", "greedy"], "White places"),
        (wb.Seeds(), ["North", "North"], "North (seat 0) picks"),
        *(
            (wb.Seeds(), [bot, "North"], "Seat 0 picks")
            for bot in ("random", "greedy", "perfect", "mcts", "expert:level=2", "a.safetensors")
        ),
    ],
)
def test_people_go_by_name_and_bots_by_seat(game, players, start):
    first = game.new_initial_state().legal_actions()[0]
    assert told(game, first, players=players)[0].startswith(start)


def test_a_move_has_a_warning_if_it_goes_bust_and_only_if_it_must():
    warned = 0
    for seed in range(40):
        match, rng = wb.Match(wb.Flockers(bust_at=4, track=4), seed), random.Random(seed)
        warnings = ["", ""]
        while match.waiting():
            [seat] = match.waiting()
            move = rng.choice(match.moves(seat))
            warnings[seat] += move.get("warning", "")
            match.play(move["id"])
            if match.waiting() != [seat]:
                is_bust = match.view()["flocks"][seat]["bust"]
                assert "warning" in move if is_bust else "You will" not in warnings[seat]
                warned += is_bust
    assert warned > 20


def test_players_and_hints_are_saved_as_version_3():
    match = wb.Match(wb.Seeds(), 1)
    assert (match.players, match.hints(), match.to_dict()["version"]) == (None, [0, 0], 1)
    match.players = ["<é>", "greedy"]
    match.note_hint("catch", 1)
    match.play("catch", 1)
    match.undo()
    for again in (
        wb.Match.from_dict(match.to_dict()),
        pickle.loads(pickle.dumps(match)),
        copy.copy(match),
    ):
        assert (again.players, again.hints(), again.to_dict()["version"]) == (
            match.players,
            [0, 1],
            3,
        )


@pytest.mark.parametrize("players", [["North"], "ab", ["North", 1], ["North", "x" * 201]])
def test_bad_players_are_refused(players):
    with pytest.raises(wb.OptionError, match="players"):
        wb.Match(wb.Seeds(), players=players)
    with pytest.raises(wb.FormatError, match="players"):
        wb.Match.from_dict(wb.Match(wb.Seeds()).to_dict() | {"players": players})


def test_events_share_their_keys_and_cells():
    match = played(wb.Ducks(setup="random", max_turns=400), 1)
    tracemalloc.start()
    events = match.events(effects=True)
    size, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert size / len(events) < 2500
