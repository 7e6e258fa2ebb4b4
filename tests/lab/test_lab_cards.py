"""Flockers' cards: their paired games, their use and their names."""

import csv
import random
from collections import Counter
from pathlib import Path

import pytest

import wingbeat as wb
from wingbeat.lab import report

ALONE = {"ladder": [], "across": []}
DECK = """Name,goose,action,terrain,spot,bonus,copies
=Swift <b>,white,fly,lake,,,10
Cut,grey,fly,field,,,0
Żuraw,blue,navigate,,2,fly,20
Twin,white,fly,lake,,,5
,grey,graze,forest,1,lake,5
"""


@pytest.mark.parametrize("players", [2, 3])
def test_the_figures_are_those_of_the_games_that_the_bot_saw(players):
    game, seen = wb.Flockers(players=players, track=4, blind_draw=True), []

    def bot(state, seed):
        view = state.view(state.current_player())
        seen.append((view, text := random.Random(seed).choice(view["legal"])))
        return text

    result = report(game, 1, "random", card_bots=bot, card_games=30, **ALONE)
    times = Counter()
    for view, text in seen:
        flock, words = view["flocks"][view["seat"]], text.split()
        if words[0] == "play":
            times.update([("played", int(words[1])), *(("held", card) for card in flock["hand"])])
            if view["turns"] < players:
                times.update(("dealt", card) for card in flock["hand"])
                times.update(("dealt", card, view["seat"]) for card in flock["hand"])
        elif words[0] == "take":
            times.update([("taken", words[1]), *(("offered", card) for card in view["display"])])
        elif "navigate" in words:
            times.update([("laid", int(words[-1])), *(("up", c) for c in view["terrain_display"])])
        elif "fly" in words:
            times["stops", view["path"][flock["token"] + int(words[-1]) - 1]] += 1
        elif words[0] == "drift":
            times["stops", view["path"][flock["token"]]] += 1

    def total(name, cards):
        return sum(times[name, card] for card in cards)

    def rate(part, whole):
        return part / whole if whole else None

    for row in result.cards:
        [card] = row["cards"]
        assert {players * times["dealt", card, seat] for seat in range(players)} == {row["dealt"]}
        assert row["play_rate"] == rate(times["played", card], times["held", card])
        assert row["take_rate"] == rate(times["taken", str(card)], times["offered", card])
    for row in result.terrain:
        assert row["lay_rate"] == rate(total("laid", row["cards"]), total("up", row["cards"]))
        stops = total("stops", row["cards"]) / 30 / row["copies"]
        assert row["stops_per_game"] == pytest.approx(stops)
    for key in ("lands", "encounters"):
        rows = result.to_dict()["flockers"][key]
        stops = total("stops", range(1, 65)) / 30
        assert sum(row["stops_per_game"] for row in rows) == pytest.approx(stops)
        assert sum(row["share_of_areas"] for row in rows) == pytest.approx(1)


def test_a_bonus_is_live_as_its_spot_allows():
    geese = [{"goose": "white", "spot": spot, "bonus": "lake", "copies": 10} for spot in (1, 3, 7)]
    geese.append({"goose": "blue", "copies": 30})
    cards = report(wb.Flockers(geese=geese), 200, "random", **ALONE).cards
    live = {row["spot"]: row["live_rate"] for row in cards}
    assert live[1] == 1 > live[3] > 0.2 > live[7]
    assert live[None] is None


def test_a_plainly_better_card_is_ranked_in_the_top_three():
    best = {"goose": "white", "action": "graze", "terrain": "forest", "spot": 1}
    plain = [row | {"spot": None, "bonus": None} for row in wb.Flockers().options["geese"][1:]]
    geese = [best | {"bonus": "fly/navigate"}, *plain]
    cards = report(wb.Flockers(geese=geese, track=4), 1, card_games=12_000, **ALONE).cards
    assert [1] in [row["cards"] for row in cards[:3]]
    assert [row["edge"] for row in cards] == sorted((row["edge"] for row in cards), reverse=True)


def test_names_reach_the_report_and_the_spreadsheet_reads_as_the_deck(run):
    Path("deck.csv").write_text(DECK, encoding="utf-8")
    flags = "--geese deck.csv --bots random --games 40 --no-across --no-ladder"
    run(f"wingbeat report flockers {flags} --cards-csv c.csv --terrain-csv t.csv -o page.html")
    with Path("c.csv").open(encoding="utf-8-sig") as file:
        names = {row["goose"]: row["name"] for row in csv.DictReader(file)}
    assert names == {
        "white": "'=Swift <b> / Twin",
        "blue": "Żuraw",
        "grey": "grey graze forest, 1: lake",
    }
    assert "=Swift &lt;b&gt; / Twin" in Path("page.html").read_text(encoding="utf-8")

    def cards(rows):
        return Counter(str({**row, "copies": 1}) for row in rows for _ in range(row["copies"]))

    deck = wb.read_deck("deck.csv")
    assert cards(wb.read_deck("c.csv")) == cards(deck)
    assert cards(wb.read_deck("t.csv")) == cards(wb.Flockers().options["terrain"])
    assert deck[0].keys() == wb.Flockers().options["geese"][0].keys()
    named = report(wb.Flockers(geese=deck), 2, "random", names="deck.csv", **ALONE)
    assert "Żuraw" in [row["name"] for row in named.cards]
    with pytest.raises(wb.OptionError, match="does not hold this game's geese"):
        report(wb.Flockers(), 10**12, names="deck.csv")
