"""Planted effects are found, and absent ones are not."""

import random
from itertools import combinations
from math import hypot
from statistics import NormalDist, fmean, stdev

import pytest

import wingbeat as wb
from wingbeat._text.intervals import wilson
from wingbeat.lab import compare, report

KINDS, LANDS = ("white", "blue", "grey", "yellow"), ("forest", "lake", "mountain", "field")
# Every area is plain and on every card, so no goose or icon is better than another.
TERRAIN = [{**dict.fromkeys(LANDS, "x"), "copies": 12}]


def equal_deck(action, copies):
    faces = ({"goose": kind, "action": action, "terrain": land} for kind in KINDS for land in LANDS)
    return [{**face, "copies": copies} for face in faces]


def figures(game, games, bots="random", seed=0, **more):
    return report(game, games, bots, seed, 1, ladder=[], across=[], **more).to_dict()


@pytest.mark.parametrize(("bots", "games"), [("random", 2000), ("greedy", 600)])
def test_a_planted_strong_card_is_found_and_an_ordinary_one_is_not(bots, games):
    strong = {"goose": "white", "action": "fly", "terrain": "lake"}
    ordinary = {"goose": "white", "terrain": "lake", "spot": 7, "bonus": "lake"}
    geese = [strong, ordinary, *equal_deck(None, 7)]
    geese[2]["copies"] -= 2  # So that white is no commoner, which would help in the tie-break.
    own = figures(wb.Flockers(geese=geese, terrain=TERRAIN, track=1), games, bots)["flockers"]
    found, unfound = own["cards"][:2]
    assert (found["numbers"], found["verdict"]) == ([1], "higher")
    assert all(card["edge"]["value"] < found["edge"]["interval"][0] for card in own["cards"][1:])
    if bots == "random":  # A thinking bot prefers adults, which makes them truly better.
        assert {card["verdict"] for card in own["cards"][1:]} == {"noise"}
    assert (own["traits"][0]["action"], own["traits"][0]["verdict"]) == ("fly", "higher")
    assert (unfound["numbers"], unfound["verdict"]) == ([2], "noise")
    assert unfound["edge"]["interval"][1] < found["edge"]["value"]


def test_a_card_that_only_winners_play_is_not_flattered():
    trophy = {"goose": "white", "terrain": "lake", "spot": 7, "bonus": "lake"}
    game = wb.Flockers(geese=[trophy, *equal_deck(None, 2)], terrain=TERRAIN)

    def vain(state, seed):
        """Plays card 1 only with a clear lead in the tie-break, which decides these games."""
        view = state.view(state.current_player())
        birds = [[f["lead"], *f["left"], *f["right"]] for f in view["flocks"]]
        most = [
            max(sum((b or 0) > 1 and (b - 2) // 8 == k for b in v) for k in range(4)) for v in birds
        ]
        ahead = most[view["seat"]] >= most[1 - view["seat"]] + 2
        trophies = [text for text in view["legal"] if text.startswith("play 1 ")]
        others = [text for text in view["legal"] if text not in trophies]
        return random.Random(seed).choice(trophies if trophies and ahead else others)

    results, played = wb.simulate(game, 600, vain), []
    for k in range(results.games):
        match = results.match(k)
        seats = (e["player"] for e in match.events() if e["text"].startswith("play 1 "))
        played += [seat in match.state.winners() for seat in seats]
    assert len(played) > 10
    assert fmean(played) > 0.85
    assert figures(game, 600, vain)["flockers"]["cards"][0]["verdict"] == "noise"


@pytest.mark.parametrize(("players", "copies"), [(2, 2), (5, 8)])
def test_card_intervals_are_as_wide_as_their_noise(players, copies):
    geese = equal_deck("fly", copies)
    game = wb.Flockers(players=players, geese=geese, terrain=TERRAIN, track=1)
    runs = [figures(game, 200, seed=seed, card_games=0)["flockers"] for seed in range(60)]
    assert sum(any(g["verdict"] != "noise" for g in r["cards"] + r["traits"]) for r in runs) <= 7
    # Many geese of one colour are dealt in each game, so this fails if seats count as independent.
    for name in ("cards", "traits"):
        edges = [group["edge"] for run in runs for group in run[name] if group.get("goose")]
        reach = fmean(edge["interval"][1] - edge["interval"][0] for edge in edges) / 2
        z = 3.038  # For 16 faces, 1 action and 4 colours.
        assert reach / z == pytest.approx(stdev(edge["value"] for edge in edges), rel=0.15)


def test_equal_cards_raise_no_alarm_in_paired_games():
    # No land or colour is better than another, but which ones a hand holds decides many games.
    terrain = [{a: "x", b: "x", "copies": 3} for a, b in combinations(LANDS, 2)]
    game = wb.Flockers(geese=equal_deck("fly", 3), terrain=terrain, track=1)
    runs = [figures(game, 1, "greedy", seed, card_games=300)["flockers"] for seed in range(40)]
    assert sum(any(g["verdict"] != "noise" for g in r["cards"] + r["traits"]) for r in runs) <= 5
    edges = [card["edge"] for run in runs for card in run["cards"]]
    reach = fmean(edge["interval"][1] - edge["interval"][0] for edge in edges) / 2
    assert reach / 3.038 == pytest.approx(stdev(edge["value"] for edge in edges), rel=0.15)


def test_a_fair_game_is_seldom_called_unfair():
    seats = [figures(wb.Seeds(players=4), 2000, seed=seed)["seats"] for seed in range(200)]
    alarms = [found for found in seats if found["advantaged"] or found["disadvantaged"]]
    assert 1 <= len(alarms) <= 18  # Four plain 95% intervals would give about 35.
    assert all(s["verdict"].startswith("No seat advantage") != (s in alarms) for s in seats)


def test_a_favoured_seat_is_named():
    seats = figures(wb.Ducks(setup="01" * 12, max_turns=1), 10)["seats"]
    assert seats["verdict"].startswith("No game had a winner")
    seats = figures(wb.Seeds(players=3), 2000, ["random", "greedy", "random"])["seats"]
    assert (seats["advantaged"], seats["disadvantaged"]) == ([1], [0, 2])
    assert seats["verdict"].startswith("Seat 1 has an advantage")
    assert "Seats 0 and 2 have a disadvantage" in seats["verdict"]
    assert "different bots" in seats["verdict"]


def test_every_first_breadcrumb_is_tried_whatever_the_bot_prefers():
    game = wb.Ducks(setup="01" * 12, max_turns=2)
    data = figures(game, 740, lambda state, seed: state.legal_actions()[0])
    assert all(5 < cell["games"] < 40 for cell in data["ducks"]["first_breadcrumbs"])


def test_a_winning_first_breadcrumb_stands_out():
    game = wb.Ducks(players=4, setup="0" * 6 + "123" * 6, max_turns=1)
    winning = set()
    for action in game.new_initial_state().legal_actions():
        state = game.new_initial_state()
        text = state.action_to_string(action)
        state.apply_action(action)
        if state.view()["finishers"] == [0]:
            winning.add(text)
    cells = figures(game, 5000)["ducks"]["first_breadcrumbs"]
    assert 0 < len(winning) < 37
    assert winning == {cell["cell"] for cell in cells if cell["wins"] == cell["games"]}
    assert all(cell["verdict"] == "higher" for cell in cells if cell["cell"] in winning)


@pytest.mark.parametrize("players", [1, 2, 3])
def test_the_ladder_rotates_its_bots_on_matched_seeds(players):
    game, bots = wb.Seeds(players=players), ["random", "random", "greedy"]
    ladder = report(game, 1, seed=3, ladder=bots, ladder_games=600).to_dict()["ladder"]
    same, better, _ = ladder["rungs"]
    assert (same["lead"]["value"], same["verdict"]) == (0, "noise")
    assert better["verdict"] == "higher"
    assert ladder["verdict"].startswith("Skill counts")
    wins = 0
    for seat in range(players):
        seated = ["greedy" if other == seat else "random" for other in range(players)]
        wins += wb.simulate(game, ladder["seeds"], seated, 3).wins[seat]
    assert better["share"]["value"] == pytest.approx(wins / players / ladder["seeds"])
    lead = better["share"]["value"] - better["rival_share"]["value"]
    assert better["lead"]["value"] == pytest.approx(lead)


def test_a_ladder_the_wrong_way_up_says_so():
    ladder = report(wb.Seeds(), 400, ladder=["greedy", "random"], across=[]).to_dict()["ladder"]
    assert ladder["verdict"].startswith("The ladder is upside down")


def differences(settings, games, **arguments):
    return compare(settings, games, **{"bots": "random", **arguments}).to_dict()["differences"]


@pytest.mark.parametrize("game", [wb.Ducks(max_turns=30), wb.Seeds(), wb.Flockers()], ids=repr)
def test_a_setting_against_itself_shows_exactly_no_difference(game):
    result = compare([game, game], 500, "random", seed=None)
    [found] = result.to_dict()["differences"]
    assert len(found) >= 11
    for row in found.values():
        assert (row["difference"], row["verdict"]) == ({"value": 0, "interval": [0, 0]}, "none")
    assert "B equals A: it has the same options and bots" in str(result)


def test_a_difference_that_was_not_sampled_is_not_ruled_out():
    games = [wb.Ducks(max_turns=10_000), wb.Ducks(max_turns=9_999)]
    result = compare(games, 40, "greedy")
    [found] = result.to_dict()["differences"]
    assert {row["verdict"] for row in found.values()} == {"unseen"}
    low, high = found["truncated"]["difference"]["interval"]
    assert -low == high > 3 / 40
    assert found["length"]["difference"] == {"value": 0, "interval": None}
    assert "No difference between B and A was seen in 40 games" in str(result)
    assert "There are too few games to tell B from A." in str(compare(games, 1, "greedy"))


def test_a_difference_seen_in_every_game_is_not_exact_either():
    [found] = differences([wb.Ducks(max_turns=10_000), wb.Ducks(max_turns=1)], 40, bots="greedy")
    low, high = found["truncated"]["difference"]["interval"]
    assert 0.5 < low < 1 - 3 / 40
    assert (high, found["truncated"]["verdict"]) == (1, "higher")


def test_differences_are_paired_by_game(monkeypatch):
    monkeypatch.setattr("wingbeat.lab._survey.CHUNK", 700)
    games = [wb.Seeds(), wb.Seeds(wind_shadow=True)]
    [found] = differences(games, 2000, seed=4)
    a, b = (wb.simulate(game, 2000, seed=4, record=True).per_game.winners[:, 0] for game in games)
    gaps, row = b.astype(int) - a, found["win_share_0"]
    z = NormalDist().inv_cdf(1 - 0.025 / 17)
    margin = z * gaps.std(ddof=1) / 2000**0.5
    assert (row["base"], row["value"]) == (a.mean(), b.mean())
    low, high = row["difference"]["interval"]
    assert len(found) == 17
    assert (high - low) / 2 == pytest.approx(hypot(margin, wilson(0, 2000, z)[1]), rel=1e-4)
    assert margin < 0.7 * z * ((a.var() + b.var()) / 2000) ** 0.5


def test_a_comparison_agrees_with_the_reports():
    games = [wb.Flockers(track=2, max_turns=16), wb.Flockers(players=3, track=1, max_turns=20)]
    [found] = differences(games, 1000)
    assert "win_share_2" not in found
    for key, data in zip(("base", "value"), (figures(game, 1000) for game in games), strict=True):
        expected = {
            "last_seat_edge": data["seats"]["by_seat"][-1]["edge"]["value"],
            "length": data["length"]["mean"]["value"],
            "choices": data["choices"]["mean"],
            "ending_track": data["endings"]["by_rule"][0]["share"]["value"],
            **{n: data["endings"][n]["share"]["value"] for n in ("truncated", "shared_win")},
            **{n: data["flockers"][n]["value"] for n in ("busts", "distance", "furthest", "level")},
        }
        assert {name: found[name][key] for name in expected} == pytest.approx(expected)


def test_a_real_change_is_clear_and_a_harmless_one_is_noise():
    # Turning the deck over changes every game, but no chance of anything.
    base = wb.Flockers(track=2)
    turned = wb.Flockers(track=2, geese=base.options["geese"][::-1])
    runs = [differences([base, turned], 300, seed=seed)[0] for seed in range(40)]
    assert all(found["length"]["verdict"] != "none" for found in runs)
    assert sum(any(r["verdict"] in ("higher", "lower") for r in f.values()) for f in runs) <= 5
    # The interval of a ratio of sums is as wide as its noise.
    gaps = [found["choices"]["difference"] for found in runs]
    reach = fmean(gap["interval"][1] - gap["value"] for gap in gaps)
    assert reach / 3.02 == pytest.approx(stdev(gap["value"] for gap in gaps), rel=0.3)
    seeds = wb.Seeds()
    far, skilled = differences([seeds, wb.Seeds(height=9), (seeds, ["greedy", "random"])], 1000)
    assert far["lost"]["verdict"] == far["length"]["verdict"] == "higher"
    assert skilled["first_seat_edge"]["verdict"] == "higher"


@pytest.mark.parametrize(
    ("players", "kept", "dropped"),
    [
        ((2, 2), {"first_seat_edge", "no_winner"}, {"last_seat_edge", "ending_no_seedling"}),
        ((2, 3), {"first_seat_edge", "last_seat_edge"}, {"ending_no_seedling"}),
        ((1, 1), {"win_share_0"}, {"ending_only_seedling", "seedlings"}),
        ((1, 2), {"ending_only_seedling", "seedlings"}, {"ending_no_seedling"}),
    ],
)
def test_no_figure_is_counted_twice(players, kept, dropped):
    [found] = differences([wb.Seeds(players=n) for n in players], 10)
    assert found.keys() & (kept | dropped) == kept


def test_too_few_games_give_no_verdict():
    [found] = differences([wb.Ducks(), wb.Ducks(max_turns=1)], 5)
    assert found["truncated"]["verdict"] == found["length"]["verdict"] == "unknown"


@pytest.mark.parametrize(
    ("settings", "error", "message"),
    [
        (wb.Seeds(), TypeError, "list or a dict"),
        ([wb.Seeds()], wb.OptionError, "2 to 26 settings, not 1"),
        ([wb.Seeds(), wb.Ducks()], wb.OptionError, "one game, not of seeds and ducks"),
        ([wb.Seeds(), "seeds"], TypeError, "must be a Game"),
        ([wb.Seeds(), (wb.Seeds(),)], TypeError, "pair"),
        ([wb.Seeds(), (wb.Seeds(), ["random"] * 3)], wb.OptionError, "setting B: bots must be"),
    ],
)
def test_bad_settings_are_refused(settings, error, message):
    with pytest.raises(error, match=message):
        compare(settings, 10**12)


def test_a_step_down_the_ladder_is_named():
    ladder = report(wb.Seeds(), 2000, ladder=["random", "perfect", "greedy"]).to_dict()["ladder"]
    assert "But greedy is clearly worse than perfect" in ladder["verdict"]


def test_more_players_is_not_called_a_loss_for_seat_0_and_a_last_seat_behind_is_named():
    weak_last = (wb.Seeds(players=3), ["greedy", "greedy", "random"])
    result = compare([wb.Seeds(), weak_last], 3000)
    data = result.to_dict()
    assert data["differences"][0]["win_share_0"]["verdict"] == "incomparable"
    assert [seats["disadvantaged"] for seats in data["seats"]] == [[], [2]]
    assert "Seat 2 has a disadvantage" in " ".join(str(result).split())


def test_the_summary_tells_of_tie_breaks():
    result = report(wb.Flockers(track=1), 200, "random", ladder=[], across=[])
    share = result.to_dict()["flockers"]["tie_breaks"]["value"]
    assert share > 0.2
    assert f"{share:.1%} of games go to a tie-break" in " ".join(str(result).split())


def test_figures_that_move_with_skill_are_told_from_those_that_hold():
    game, bots = wb.Seeds(), ["random", "greedy"]
    data = report(game, 10, across=bots, across_games=3000).to_dict()
    found, (moved, held) = data["across"], data["across"]["verdict"].split("These hold")
    assert data["ladder"]["bots"] == bots
    assert "seeds that choke" in moved
    assert "the first seat's edge" in held
    for bot, estimate in zip(bots, found["figures"]["length"]["by_bot"], strict=True):
        alone = figures(game, 3000, bot)["length"]["mean"]
        assert estimate["interval"] == pytest.approx(alone["interval"])


def test_equal_players_seldom_seem_to_move_a_figure():
    def chooser(salt):
        return lambda state, seed: state.legal_actions()[(seed >> salt) % 3]

    runs = [
        report(wb.Seeds(height=3), 1, seed=seed, ladder=[], across=bots, across_games=150)
        for seed in range(40)
        for bots in [[chooser(0), chooser(8), chooser(16)]]
    ]
    verdicts = [run.to_dict()["across"]["verdict"] for run in runs]
    assert sum("no figure clearly depends" not in verdict for verdict in verdicts) <= 4
