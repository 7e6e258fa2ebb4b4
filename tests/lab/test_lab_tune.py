"""A tuning finds a small change that meets the targets, and hands it over."""

import json
import shlex
import sys
from pathlib import Path

import pytest

import wingbeat as wb
from wingbeat.lab import tune

QUICK = {"bots": "random", "games": 400}


def test_it_changes_what_matters_and_leaves_the_rest():
    game = wb.Seeds(ground="g" * 64)
    vary = {"height": range(2, 13), "simultaneous": [False, True], "wind_shadow": [False, True]}
    tuned = tune(game, vary, {"length": "<4.2"}, trials=40, **QUICK)
    data = tuned.to_dict()
    assert tuned.game == wb.Seeds(ground="g" * 64, height=4)
    assert data["changes"] == [{"name": "height", "before": "6", "after": "4"}]
    lengths = [data[key]["figures"]["length"]["value"] for key in ("check", "before")]
    assert lengths[0] < 4.2 < lengths[1]
    assert lengths[0] != tuned.rows[0]["length"]  # The check is on other seeds.
    assert (tuned.rows[0]["height"], tuned.rows[0]["games"]) == (4, 800)
    assert min(row["games"] for row in tuned.rows) == 50
    assert data["other_checks"][0]["bots"][0].startswith("expert")


def test_a_game_that_meets_its_targets_is_left_alone():
    tuned = tune(wb.Seeds(), {"height": range(3, 9)}, {"length": "<30"}, trials=8, **QUICK)
    assert (tuned.game, tuned.to_dict()["changes"]) == (wb.Seeds(), [])


def test_letters_are_freed_and_a_seed_repeats_the_search():
    game, vary = wb.Seeds(ground="dddddddg", height=2), {"ground.letters": "dg"}
    tuned, again = (tune(game, vary, {"seedlings": ">0.3"}, trials=25, **QUICK) for _ in "12")
    assert tuned == again
    assert tuned.to_dict()["check"]["figures"]["seedlings"]["value"] > 0.3
    assert tuned.game.options["ground"] in str(tuned)


@pytest.mark.parametrize("knob", ["geese.copies", "geese.copies.action"])
def test_the_deck_is_written_with_the_command_that_plays_it(run, knob):
    cards = "white,swap,,,,20,A\nblue,lead,,,,10,B\ngrey,lead,,,,10,C\n"
    Path("d.csv").write_text(f"goose,action,terrain,spot,bonus,copies,Name\n{cards}")
    flags = "--geese d.csv --track 2 --bots random --games 60 --trials 12"
    line = f"wingbeat tune flockers {flags} --vary {knob}=0,20 --target action_swap=0"
    words = shlex.split(run(line).partition("To play it: ")[2])
    data = json.loads(run(f"{line} --json"))
    assert {row["action"] for row in wb.read_deck("tuned-geese.csv") if row["copies"]} == {"lead"}
    assert wb.Flockers(geese=wb.read_deck("tuned-geese.csv"), track=2).options == data["tuned"]
    assert [row[-2:] for row in Path("tuned-geese.csv").read_text().split()[1:]] == [",B", ",C"]
    assert words[:3] == ["wingbeat", "play", "flockers"]
    assert sorted(words[3:]) == ["--geese", "--track", "2", "tuned-geese.csv"]
    assert "already a deck" in run(line.replace("d.csv", "tuned-geese.csv"), 2)


def test_options_that_are_lists_or_nothing_can_be_typed(run):
    vary = "start=none,0/2..3 die=2d6,-1/4,3/ choke=late"
    line = f"wingbeat sweep seeds --die 1,2 --vary {vary} --games 2 --bots random --json"
    data = json.loads(run(line))
    assert data["vary"]["start"] == [None, [0, 2], [0, 3]]
    assert data["vary"]["die"] == ["2d6", [-1, 4], [3]]
    assert json.loads(run(f"{data['repeat']['command']} --json")) == data
    flags = "--tie-break not_bust --games 2 --bots random --json -o page.html"
    for line in (
        "compare flockers --vs tie_break=none --vs tie_break=fewest_birds/not_bust",
        "tune flockers --vary tie_break=none,most_birds hand=3..4 --target length=9 --trials 3",
    ):
        data = json.loads(run(f"wingbeat {line} {flags}"))
        assert json.loads(run(f"{data['repeat']['command']} --json")) == data


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "optuna", None)
    with pytest.raises(ModuleNotFoundError, match=r"\.\[tune\]"):
        tune(wb.Seeds(), {"height": [4]}, {"length": 5})
