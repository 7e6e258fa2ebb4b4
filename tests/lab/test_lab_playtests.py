"""People's games in the lab. Bots stand in for the people."""

import csv
import json
import pickle
from pathlib import Path

import pytest

import wingbeat as wb
from wingbeat import lab
from wingbeat.cli import main

SEEDS = wb.Seeds(start=[0, 5])


def played(game, seed, players=("North", "greedy"), specs=("random", "greedy"), plays=10_000):
    match = wb.Match(game, seed, players=players)
    for play in range(plays):
        if not match.waiting():
            break
        match.play(wb.Bot(specs[match.waiting()[0]]).step(match.state, 1000 * seed + play))
    return match


@pytest.mark.parametrize(
    "game",
    [SEEDS, wb.Flockers(track=2), wb.Ducks(setup="random", max_turns=3, at_limit="largest")],
    ids=repr,
)
def test_the_bots_own_games_give_the_bots_figures(game):
    results = wb.simulate(game, 6, "greedy")
    matches = [results.match(k) for k in range(6)]
    [group] = lab.playtests(matches, "greedy", games=6).to_dict()["groups"]
    for row in (group["length"], *group["seats"], *group["endings"]):
        assert row["people"]["value"] == pytest.approx(row["bots"]["value"])
    assert [person["name"] for person in group["people"]] == [
        "unrecorded seat 0",
        "unrecorded seat 1",
    ]


def test_a_stronger_person_plays_like_a_higher_level_and_few_games_say_less():
    game, specs = wb.Seeds(players=1), {"Weak": "random", "Strong": "perfect"}
    matches = [played(game, n, [name], [spec]) for name, spec in specs.items() for n in range(40)]
    [many], [few] = (lab.playtests(m, games=50).to_dict()["groups"] for m in (matches, matches[:1]))
    weak, strong = many["people"]
    assert weak["level"]["interval"][1] < strong["level"]["value"]
    assert (strong["mistakes"], sum(row["count"] for row in many["mistakes"])) == (
        0,
        weak["mistakes"],
    )
    assert many["mistakes"][0]["kind"].startswith("Picking ")
    assert few["people"][0]["level"]["interval"] == [1, 8]
    for part in (lambda group: group["length"], lambda group: group["seats"][0]):
        (low, high), (lower, higher) = (part(group)["people"]["interval"] for group in (many, few))
        assert higher - lower > 3 * (high - low)


def test_options_are_kept_apart_repeats_count_once_and_bad_files_are_named(tmp_path):
    played(SEEDS, 1, plays=2).save(tmp_path / "early.json")
    for name in ("whole.json", "whole (1).json"):
        played(SEEDS, 1).save(tmp_path / name)
    played(SEEDS, 2, plays=2).save(tmp_path / "unfinished.json")
    played(wb.Seeds(), 1).save(tmp_path / "other.json")
    (tmp_path / "bad.json").write_text("{")
    old = Path(__file__).parents[1] / "core" / "version1" / "match-seeds-sealed.json"
    found = lab.playtests([tmp_path, tmp_path / "missing.json", old], games=20)
    data = found.to_dict()
    [group] = [group for group in data["groups"] if group["options"] == SEEDS.options]
    assert (data["games"], group["games"], group["finished"], len(data["duplicates"])) == (
        4,
        2,
        1,
        2,
    )
    assert [Path(one["file"]).name for one in data["unreadable"]] == ["bad.json", "missing.json"]
    assert all(
        name in text
        for name in ("bad.json", "early.json")
        for text in (str(found), found.to_html())
    )
    assert pickle.loads(pickle.dumps(found)) == found
    with pytest.raises(wb.OptionError, match=r"no match to study; .*bad\.json"):
        lab.playtests(tmp_path / "bad.json")


def test_the_command_keeps_names_as_text_and_replaces_no_save(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    match = played(SEEDS, 1, ["=1+1<script>\x1b[2J", "greedy"], plays=2)
    match.note_hint("catch", 0)
    match.undo()
    match.save("a.json")
    line = ["playtests", "a.json", "--games", "20"]
    assert main([*line, "--out", "a.html", "--csv", "a.csv"]) == 0
    assert "\x1b" not in capsys.readouterr().out
    assert "<script" not in Path("a.html").read_text(encoding="utf-8")
    [row] = csv.DictReader(Path("a.csv").read_text().splitlines())
    assert (row["name"][:5], row["hints"], row["undos"]) == ("'=1+1", "1", "1")
    assert main([*line, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["repeat"]["command"].startswith(
        "wingbeat playtests a.json"
    )
    assert main([*line, "--out", "a.json"]) == 2
    assert wb.Match.load("a.json").players == match.players


def test_a_game_won_at_the_limit_is_an_ending_only_under_that_rule():
    for at_limit, games in (("largest", [10]), ("truncate", [])):
        game = wb.Ducks(setup="random", max_turns=2, at_limit=at_limit)
        rows = lab.report(game, 10, "random", ladder=[], across=[]).to_dict()["endings"]["by_rule"]
        assert [row["games"] for row in rows if row["name"] == "largest"] == games
        assert sum(row["games"] for row in rows) == sum(games)
