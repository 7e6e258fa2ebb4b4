"""Tournaments, and bots from users' files."""

import json
from concurrent.futures import ProcessPoolExecutor
from math import log10
from multiprocessing import get_context
from pathlib import Path
from statistics import fmean, stdev
from time import thread_time

import numpy as np
import pytest

import wingbeat as wb
from wingbeat._bots.files import read_bot
from wingbeat.lab import _elo, tournament

FILE = "def first(state, seed):\n    return state.legal_actions()[0]\n"


@pytest.mark.parametrize("players", [1, 2, 3, 4])
def test_scores_are_those_of_every_seating_on_the_same_seeds(players):
    game = wb.Seeds(players=players)
    data = tournament(game, ["random", "greedy", "random"], 600, seed=3).to_dict()
    tables = {
        tuple(one if at == seat else other for at in range(players))
        for one, other in (("greedy", "random"), ("random", "greedy"))
        for seat in range(players)
    }
    lead = sum(
        wins if bot == "greedy" else -wins
        for table in tables
        for bot, wins in zip(table, wb.simulate(game, data["seeds"], table, 3).wins, strict=True)
    )
    assert data["games"] == len(tables) * data["seeds"] == 600
    contests = 600 if players > 1 else 300
    assert data["scores"]["greedy"]["random"]["value"] == pytest.approx(0.5 + lead / contests / 2)
    assert data["scores"]["random"]["random #2"]["value"] == 0.5
    best, *rest = data["ratings"]
    assert best["bot"] == "greedy"
    assert rest[0]["elo"]["value"] == rest[1]["elo"]["value"] < best["elo"]["interval"][0]


def test_two_ratings_differ_by_the_odds_of_the_score():
    data = tournament(wb.Seeds(), {"weak": "random", "strong": "greedy"}, 4000).to_dict()
    score, (high, low) = data["scores"]["strong"]["weak"]["value"], data["ratings"]
    assert high["elo"]["value"] == -low["elo"]["value"]
    assert 2 * high["elo"]["value"] == pytest.approx(400 * log10(score / (1 - score)), abs=0.5)


@pytest.mark.parametrize("players", [1, 3])
def test_rating_intervals_are_as_wide_as_their_noise(players):
    game, bots = wb.Seeds(players=players, height=4), ["random", "greedy", "expert:level=2"]
    runs = [tournament(game, bots, 600, seed, 1).rows for seed in range(40)]
    rows = [row for run in runs for row in run if row["bot"] == "greedy"]
    reach = fmean(row["elo_high"] - row["elo"] for row in rows)
    assert reach / 1.96 == pytest.approx(stdev(row["elo"] for row in rows), rel=0.25)


@pytest.mark.parametrize(("bots", "seeds"), [(2, 1), (2, 100), (64, 10**6)])
def test_clean_sweeps_get_finite_ratings_in_order(bots, seeds):
    leads = (bots - 1) / 2 - np.arange(bots)
    found = _elo.ratings(leads * seeds, np.outer(leads, leads) * seeds, seeds, 2)
    values = [rating["value"] for rating in found]
    assert values == sorted(set(values), reverse=True)
    assert all(r["interval"][0] + 10 < r["value"] < r["interval"][1] - 10 < 10**6 for r in found)


def test_a_game_that_nobody_wins_counts_as_half():
    data = tournament(wb.Ducks(setup="01" * 12, max_turns=1), ["random", "greedy"], 10).to_dict()
    score = data["scores"]["greedy"]["random"]
    assert (score["value"], score["truncated"]) == (0.5, 10)


def test_each_bot_is_charged_its_own_time():
    def slow(state, seed):
        end = thread_time() + 0.001
        while thread_time() < end:
            pass
        return state.legal_actions()[0]

    costs = {r["bot"]: r["microseconds"] for r in tournament(wb.Seeds(), [slow, "random"], 2).rows}
    assert costs["slow()"] >= 1000 > costs["random"] > 0


def test_a_bot_from_a_file_plays_in_every_command(run):
    Path("my bots.py").write_text(FILE)
    spec = "'my bots.py:first'"
    data = json.loads(run(f"wingbeat tournament seeds --bots {spec} greedy --games 20 --json"))
    again = json.loads(run(f"{data['repeat']['command']} --json"))
    assert data["scores"] == again["scores"]
    assert "my bots.py:first" in data["scores"]
    for line in (
        f"simulate seeds --bots {spec}",
        f"report seeds --bots {spec} --across {spec} random",
        f"compare seeds --vs bots={spec}",
        f"sweep seeds --vary bots=random,{spec}",
    ):
        assert "my bots.py:first" in run(f"wingbeat {line} --games 5 --json")
    assert "did you mean 'first'" in run("wingbeat simulate seeds --bots 'my bots.py:frist'", 2)
    assert "was read as a bot" in run(f"wingbeat report seeds --bots {spec} --csv 'my bots.py'", 2)
    Path("bad.py").write_text("1 / 0")
    assert "bad.py failed as it was loaded" in run("wingbeat simulate seeds --bots bad.py:x", 2)


def test_a_worker_needs_no_copy_of_a_bots_file(tmp_path):
    (file := tmp_path / "mine.py").write_text(FILE)
    bots = [read_bot(f"{file}:first"), "greedy"]
    file.unlink()
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        assert tournament(wb.Seeds(), bots, 40, executor=pool) == tournament(wb.Seeds(), bots, 40)


def test_a_policy_is_rated_as_the_same_function_is_and_keeps_its_calls_large():
    sizes = []

    def lowest(observation, mask, seeds):
        sizes.append(len(mask))
        return mask.argmax(axis=1)

    def first(state, seed):
        return state.legal_actions()[0]

    results = [tournament(wb.Seeds(), [bot, "greedy"], 400) for bot in (wb.Policy(lowest), first)]
    batched, plain = (result.to_dict()["scores"]["greedy"] for result in results)
    assert batched == {repr(wb.Policy(lowest)): plain["first()"]}
    assert (sizes[0], results[0].command) == (200, None)
