"""Sweeps find the best setting, and do not flatter it."""

import csv
import io
import itertools
import json
from statistics import fmean

import numpy as np
import pytest

import wingbeat as wb
from wingbeat.lab import compare, report, sweep, tournament

QUICK = {"bots": "random", "games": 800}


def said(result):
    return " ".join(str(result).split())


def test_the_closest_setting_wins_and_gets_the_games():
    vary = {"height": range(3, 10), "players": [2, 3]}
    aim = report(wb.Seeds(height=6, players=3), **QUICK, ladder=[], across=[]).to_dict()
    target = {"length": aim["length"]["mean"]["value"], "choked": 0.4}
    result = sweep(wb.Seeds(), vary, {"length": target["length"]}, **QUICK)
    best, *rest = rows = result.rows
    assert (best["height"], best["players"], best["games"], best["miss"]) == (6, 3, 800, 0)
    assert best["choked"] == pytest.approx(aim["seeds"]["fates"]["choked"]["share"]["value"])
    assert best["unfairness"] == max(abs(s["edge"]["value"]) for s in aim["seats"]["by_seat"])
    assert [row["miss"] for row in rows] == sorted(row["miss"] for row in rows)
    assert len(rows) == 14
    assert {row["games"] for row in rest if abs(row["height"] - 6) > 1} == {100}
    assert all(row.keys() == best.keys() for row in rest)
    both = sweep(wb.Seeds(), vary, target, **QUICK).rows[0]
    gaps = (both["length"] / target["length"] - 1, both["choked"] - 0.4)
    assert both["miss"] == pytest.approx(np.hypot(*gaps))


def test_the_check_is_on_fresh_seeds_and_is_not_flattered():
    # Turning the deck round changes every game, but no chance of anything.
    geese, game = wb.Flockers().options["geese"], wb.Flockers(track=2)
    vary = {"geese": [geese[cut:] + geese[:cut] for cut in range(0, 80, 10)]}
    runs = [sweep(game, vary, {"busts": 0}, 30, "random", seed, 1).to_dict() for seed in range(15)]
    truth = report(game, 20_000, "random", ladder=[], across=[], card_games=0).to_dict()
    truth = truth["flockers"]["busts"]["value"]
    picked = fmean(run["settings"][0]["miss"]["value"] for run in runs)
    checked = fmean(run["check"]["miss"]["value"] for run in runs)
    assert picked < truth - 0.05 < checked < truth + 0.05


def test_an_impossible_combination_is_skipped_and_told():
    result = sweep(wb.Seeds(), {"players": [2, 3], "bots": ["random", "perfect"]}, games=5)
    assert [(row["players"], row["bots"], row["games"]) for row in result.rows] == [
        (2, "random", 5),
        (2, "perfect", 5),
        (3, "random", 5),
    ]
    assert "1 setting cannot be played, as players=3 bots=perfect" in str(result)


def test_a_setting_whose_games_were_cut_off_comes_last_and_says_why():
    result = sweep(wb.Ducks(setup="01" * 12), {"max_turns": [1, 500]}, {"length": 1}, 40, "random")
    assert [(row["max_turns"], row["doubt"]) for row in result.rows] == [
        (500, None),
        (1, "100.0% of games were cut off"),
    ]
    assert result.rows[1]["miss"] == 0
    assert "No setting meets the targets. The closest, max_turns=500, misses length" in said(result)
    alone = sweep(wb.Ducks(), {"max_turns": [1]}, {"length": 1}, 2, "random")
    assert "No setting meets the targets soundly" in said(alone)


@pytest.mark.parametrize(
    ("target", "low", "high"),
    [("<5", 0, 5), (">=6.5", 6.5, 99), ("4.5..5.9", 4.5, 5.9), (" 450% .. 5.9", 4.5, 5.9)],
)
def test_a_limit_or_a_range_that_is_met_misses_by_nothing(target, low, high):
    vary, game = {"height": range(3, 9)}, wb.Seeds(ground="g" * 64)
    lengths = {row["height"]: row["length"] for row in sweep(game, vary, None, **QUICK).rows}
    rows = sweep(game, vary, {"length": target}, **QUICK).rows
    assert {row["miss"] == 0 for row in rows} == {True, False}
    assert all((row["miss"] == 0) == (low <= row["length"] <= high) for row in rows)
    assert low <= lengths[rows[0]["height"]] <= high


@pytest.mark.parametrize(
    "game", [wb.Ducks(max_turns=6), wb.Seeds(), wb.Flockers(max_turns=3)], ids=repr
)
def test_every_figure_of_a_report_is_a_target_of_the_same_name(game):
    figures = report(game, 30, across=[], ladder_games=4).to_dict()["figures"]
    assert {"skill", "unfairness", "length_median"} <= figures.keys()
    assert any(name.startswith("always_") for name in figures)
    [row] = sweep(game, {"players": [2]}, dict.fromkeys(figures, ">0"), 30).rows
    played_apart = ("skill", "always_")  # The report gave these fewer games.
    for name, figure in figures.items():
        assert name.startswith(played_apart) or row[name] == pytest.approx(figure["value"]), name
        assert row[name] is not None


def test_an_answer_that_another_player_overturns_says_so_first():
    result = sweep(wb.Seeds(), {"height": [6]}, {"no_winner": "<0.9"}, 400, "random")
    assert "Answer Depends on skill. With random: height=6 meets the target." in said(result)
    result = sweep(wb.Seeds(), {"height": [6]}, {"length": "<9"}, 400, "random")
    assert "Answer height=6 meets the target." in said(result)


def test_numpy_values_are_taken_as_pythons_are():
    game, number = wb.Seeds(), np.int64
    vary = {"height": np.arange(4, 6), "no_repeat": [np.True_], "bots": np.array(["random"])}
    found = sweep(game, vary, {"length": np.float32(5)}, number(40), seed=number(2))
    plain = {"height": [4, 5], "no_repeat": [True], "bots": ["random"]}
    assert found == sweep(game, plain, {"length": 5}, 40, seed=2)
    bots = np.array(["random", "greedy"])
    for result in (
        found,
        tournament(game, bots, number(4), number(1), number(2)),
        report(game, number(4), bots, across=bots, across_games=number(3), ladder_games=number(2)),
        compare(np.array([game, game]), number(4), bots, number(1), number(2)),
    ):
        assert json.loads(json.dumps(result.to_dict(), allow_nan=False)) == result.to_dict()


@pytest.mark.parametrize(
    ("vary", "target", "error", "message"),
    [
        ([], None, TypeError, "vary must be a dict"),
        ({}, None, wb.OptionError, "at least one option"),
        ({"height": 4}, None, TypeError, "must be a list"),
        ({"height": []}, None, wb.OptionError, "no values"),
        ({"height": itertools.count()}, None, wb.OptionError, "up to 1,000"),
        ({"height": range(10**30)}, None, wb.OptionError, "up to 1,000"),
        ({"height": [4]}, {"length": None}, TypeError, "must be a number"),
        ({"height": [4]}, {"length": float("nan")}, wb.OptionError, "must be from"),
        ({"height": [4]}, {"length": 10**400}, wb.OptionError, "must be from"),
    ],
)
def test_bad_arguments_are_refused_before_the_games(vary, target, error, message):
    with pytest.raises(error, match=message):
        sweep(wb.Seeds(), vary, target, 10**12)


def test_a_name_is_never_a_formula_in_a_spreadsheet():
    name, game = "=1+1", wb.Seeds()
    for result in (
        sweep(game, {"height": {name: 4}}, games=3),
        compare({"old": game, name: wb.Seeds(height=4)}, 3),
        tournament(game, {name: "random", "other": "random"}, 2),
    ):
        table = list(csv.reader(io.StringIO(result.to_csv())))
        assert (table[0][:5], len(table)) == (list(result.rows[0])[:5], len(result.rows) + 1)
        assert table[1][0] == "'=1+1"
