"""The example server sends each seat only what it may know, and resumes from its save."""

import json
import random
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

import wingbeat as wb

SCRIPT = Path(__file__).parents[1] / "examples" / "server.py"
Table = runpy.run_path(str(SCRIPT))["Table"]


def request(seat, text, **more):
    return json.dumps({"seat": seat, "play": text, **more})


def run(path, lines, *flags):
    command = [sys.executable, SCRIPT, path, *flags]
    done = subprocess.run(command, input="\n".join(lines), capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return [json.loads(line) for line in done.stdout.splitlines()]


def addressed(messages, seat):
    return [message for message in messages if message["to"] == seat]


def events(messages, seat):
    return [event for message in addressed(messages, seat) for event in message["events"]]


@pytest.mark.parametrize("name", ["ducks", "seeds", "flockers"])
def test_clients_finish_a_game_from_their_views_across_a_restart(name, tmp_path):
    table = Table(wb.Match(wb.load_game(name, players=3), 5), tmp_path / "whole.json")
    rng, lines, sent = random.Random(0), [], table.updates()
    while views := [message["view"] for message in sent[-3:] if message["view"]["legal"]]:
        view = rng.choice(views)
        lines.append(request(view["seat"], rng.choice(view["legal"])))
        sent += table.answer(lines[-1])
    assert sent[-1]["view"]["player"] == wb.TERMINAL

    path = tmp_path / "table.json"
    before = run(path, lines[:4], "--game", name, "--players", "3", "--seed", "5")
    after = run(path, [*lines[4:], "never read"])
    assert before + after[3:] == sent
    for seat in range(3):
        assert events(after, seat) == events(sent, seat) == table.match.events(seat, effects=True)
    assert path.read_text() == table.path.read_text()


def test_sealed_picks_come_in_any_order_and_stay_sealed(tmp_path):
    def heard(pick, order):
        table = Table(wb.Match(wb.Seeds(players=3), 1), tmp_path / "table.json")
        picks = {0: pick, 1: "normal", 2: pick}
        return [table.answer(request(seat, picks[seat])) for seat in order]

    catch, avoid = heard("catch", [2, 0, 1]), heard("avoid", [2, 0, 1])
    assert addressed(catch[0] + catch[1], 1) == addressed(avoid[0] + avoid[1], 1)
    assert addressed(catch[1], 0) != addressed(avoid[1], 0)
    assert events(catch[2], 1)[-1]["revealed"] == ["catch", "normal", "catch"]
    assert catch[2][1]["view"] == heard("catch", [0, 1, 2])[2][1]["view"]


def test_other_hands_and_other_dice_change_nothing_that_a_seat_hears(tmp_path):
    state = wb.Flockers(players=3).new_initial_state(seed=2)
    probes = [f"play {card} lead" for card in range(1, 81) if card not in own_hand(state, 0)]

    def heard(state):
        table = Table(wb.Match.from_state(state), tmp_path / "table.json")
        lines = [request(0, text) for text in [*probes, state.view(0)["legal"][0]]]
        return table.updates() + [message for line in lines for message in table.answer(line)]

    real, other = heard(state), heard(state.determinize(0, seed=9))
    assert addressed(real, 0) == addressed(other, 0)
    assert addressed(real, 1) != addressed(other, 1)


def test_a_resent_move_is_stale_and_an_undo_resends_the_events(tmp_path):
    table = Table(wb.Match(wb.Seeds(), 1), tmp_path / "table.json", allow_undo=True)
    lines = [request(m["to"], "catch", revision=m["revision"]) for m in table.updates()]
    assert [table.answer(line)[0]["since"] for line in lines] == [0, 1]
    assert table.answer(lines[1])[0]["code"] == "stale"
    update = table.answer('{"seat": 0, "undo": true}')[0]
    assert (update["since"], [event["text"] for event in update["events"]]) == (0, ["catch"])
    table.allow_undo = False
    assert table.answer('{"seat": 0, "undo": true}')[0]["code"] == "bad_request"


def own_hand(state, seat):
    return state.view(seat)["flocks"][seat]["hand"]


def test_the_deal_shows_a_seat_its_own_cards_and_the_display(tmp_path):
    table = Table(wb.Match(wb.Flockers(players=3), 2), tmp_path / "table.json")
    for seat, message in enumerate(table.updates()):
        drawn = [event["text"][5:] for event in message["events"] if event["text"][:4] == "draw"]
        known = own_hand(table.match.state, seat) + message["view"]["display"]
        assert sorted(drawn) == sorted([*map(str, known), *"?" * 10])


@pytest.mark.parametrize(
    ("line", "to", "reason"),
    [
        (request(1, "black a3"), 1, "waiting for seat 0"),
        (request(0, "purple z9"), 0, "'purple z9' is illegal"),
        (request(0, "\ud800"), 0, "illegal"),
        (request(None, "black a3"), None, "a request is"),
        (request(False, "black a3"), None, "a request is"),
        (request(2, "black a3"), None, "a request is"),
        (request(0, 70), None, "a request is"),
        (b"\xff{", None, "a request is"),
        pytest.param("[" * 100_000, None, "a request is", id="deep"),
    ],
)
def test_a_refusal_goes_to_the_sender_alone_and_changes_nothing(line, to, reason, tmp_path):
    table = Table(wb.Match(wb.Ducks(), 1), tmp_path / "table.json")
    saved = table.match.to_dict()
    [answer] = table.answer(line)
    assert answer["to"] == to
    assert reason in answer["error"]
    assert table.match.to_dict() == wb.Match.load(table.path).to_dict() == saved


def test_a_damaged_save_is_reported_and_kept(tmp_path):
    path = tmp_path / "table.json"
    path.write_text('{"format":')
    done = subprocess.run([sys.executable, SCRIPT, path], input="", capture_output=True, text=True)
    assert done.returncode == 2
    assert "cut short" in done.stderr
    assert path.read_text() == '{"format":'
