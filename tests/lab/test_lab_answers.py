"""With no option set, the lab's answer is the true one."""

import pickle
import time
from pathlib import Path

import pytest

import wingbeat as wb
from wingbeat import lab
from wingbeat.lab._pilot import Pilot, _counted
from wingbeat.lab._study import study_of

ALONE = {"ladder": [], "across": []}


def said(result):
    return " ".join(str(result).split())


def fixed(salt):
    """A bot with no dice of its own."""
    return lambda state, _: wb.Bot("greedy").step(state, salt)


def test_a_sweep_does_not_crown_a_game_that_good_players_never_win():
    game = wb.Seeds(ground="g" * 30, height=4, no_repeat=True)
    vary = {"simultaneous": [True, False], "height": [4, 8]}
    best = lab.sweep(game, vary, {"no_winner": 0}, 2000).rows[0]
    crowned = wb.Seeds(**game.options | {name: best[name] for name in vary})
    truth = wb.simulate(crowned, 2000, "perfect").no_winner / 2000
    assert best["no_winner"] == pytest.approx(truth, abs=0.1)


def test_a_sweep_does_not_crown_a_setting_whose_games_were_cut_off():
    vary = {"max_turns": [20, 50, 1000]}
    rows = lab.sweep(wb.Ducks(setup="random"), vary, {"length": 35}, 60, "greedy").rows
    assert rows[0]["truncated"] < 0.1
    assert min(rows, key=lambda row: row["miss"])["truncated"] > 0.5


def test_a_game_is_not_the_fairest_because_nobody_wins_it():
    rows = lab.sweep(
        wb.Seeds(), {"simultaneous": [False, True]}, {"unfairness": 0}, 2000, "perfect"
    )
    best, other = rows.rows
    assert best["no_winner"] < 1 == other["no_winner"]
    assert other["miss"] == 0


def test_a_sweep_takes_a_limit():
    rows = lab.sweep(wb.Flockers(), {"bust_loses": [False, True]}, {"busts": "<0.25"}, 60).rows
    assert (rows[0]["bust_loses"], rows[0]["miss"]) == (True, 0)


@pytest.mark.parametrize("salt", [2, 4, 6])
def test_two_games_played_again_and_again_are_not_many_games(salt):
    data = lab.tournament(wb.Ducks(), {"a": fixed(salt), "b": fixed(salt + 1)}, 60).to_dict()
    score = data["scores"]["a"]["b"]
    assert (data["varied"], score["distinct_games"]) == (True, 60)
    assert score["interval"][0] - 0.1 < 0.5 < score["interval"][1] + 0.1


def test_paired_games_share_their_opening():
    data = lab.tournament(wb.Ducks(), {"a": fixed(1), "b": fixed(1)}, 20).to_dict()
    assert (data["varied"], data["scores"]["a"]["b"]["value"]) == (True, 0.5)


def test_intervals_count_distinct_games():
    # One breadcrumb makes at most 37 games.
    game = wb.Ducks(players=4, setup="0" * 6 + "123" * 6, max_turns=1)
    few, many = (lab.report(game, n, "greedy", **ALONE).to_dict() for n in (400, 4000))
    assert few["distinct_games"] == many["distinct_games"] == 37
    low, high = many["figures"]["truncated"]["interval"]
    assert high - low > 0.1
    scores = lab.tournament(game, ["greedy", "greedy"], 4000).to_dict()["scores"]
    low, high = scores["greedy"]["greedy #2"]["interval"]
    assert high - low > 0.2


def test_a_report_varies_games_that_would_repeat_and_can_replay_them():
    result = lab.report(wb.Ducks(), 30, fixed(1), **ALONE)
    data = result.to_dict()
    assert (data["varied"], data["distinct_games"]) == (True, 30)
    assert "Chance made the first few moves" in said(result)
    for end in (data["length"]["longest"], data["length"]["shortest"]):
        assert result.match(end["game"]).view()["turns"] == end["length"]
    assert not lab.report(wb.Ducks(setup="random"), 2, fixed(1), **ALONE).to_dict()["varied"]


def test_a_hopeless_bot_does_not_blur_the_other_ratings():
    def width(bots):
        data = lab.tournament(wb.Ducks(setup="random"), bots, 100).to_dict()
        assert data["anchor"] == ["a", "b"]
        ends = (row["elo"]["interval"] for row in data["ratings"] if row["bot"] != "random")
        return max(high - low for low, high in ends)

    field = {"a": "greedy", "b": fixed(1)}
    assert width(field | {"random": "random"}) < 1.2 * width(field)


def default_games(game, bots, **more):
    class Total(Exception):
        pass

    def stop(stage, finished, total):
        raise Total(total)

    with pytest.raises(Total) as stopped:
        lab.report(game, bots=bots, progress=stop, **ALONE, **more)
    return stopped.value.args[0]


def test_default_games_allow_for_what_a_bot_costs():
    crowd = wb.Seeds(players=4)
    dear = default_games(crowd, "expert:level=8")
    assert dear < 20_000 < default_games(crowd, "greedy") <= default_games(crowd, "random")
    assert default_games(wb.Seeds(), "mcts:iterations=2000") < 5000
    assert default_games(wb.Seeds(), "mcts:seconds=100") == 2


def test_a_built_in_bots_work_is_counted_afresh():
    game, bot = wb.Seeds(players=3, height=3), study_of("seeds").player
    first = Pilot(None).seconds(game, [bot])
    wb.simulate(game, 200, bot)  # The game now remembers what the bot worked out.
    _counted.cache_clear()
    assert Pilot(None).seconds(game, [bot]) == first


def test_a_users_bot_is_timed_and_a_resumed_run_keeps_that_size(tmp_path):
    pause = [0.002]

    def bot(state, seed):
        time.sleep(pause[0])
        return "avoid"

    first = default_games(wb.Seeds(), bot, checkpoint=tmp_path / "run")
    pause[0] = 0
    assert default_games(wb.Seeds(), bot, checkpoint=tmp_path / "run") == first < 400


def test_good_players_play_unless_others_are_named():
    player, game = study_of("seeds").player, wb.Seeds()
    assert player.startswith("expert")
    assert lab.report(game, 2).to_dict()["bots"] == [player] * 2
    assert lab.sweep(game, {"height": [4]}, games=2).to_dict()["bots"] == [player] * 2
    data = lab.compare([game, wb.Seeds(height=4)], 2).to_dict()
    assert data["settings"][1]["bots"] == [player] * 2
    assert data["across"]["bots"] == study_of("seeds").panel()[::2]


def test_a_finding_that_other_players_overturn_says_so_first():
    result = lab.report(wb.Seeds(), 500, "perfect", across=["random", "perfect"], ladder=[])
    data = result.to_dict()
    random, _ = data["across"]["figures"]["no_winner"]["by_bot"]
    figures = f"{random['value']:.1%} with random and 100.0% with perfect."
    assert f"Winners Depends on skill. Games with no winner: {figures}" in said(result)
    assert "Choices A decision offers 3.00" in said(result)
    assert "not checked with weaker and stronger" in said(lab.report(wb.Seeds(), 50, **ALONE))


def test_a_comparison_says_when_a_difference_depends_on_skill():
    games = [wb.Seeds(), wb.Seeds(simultaneous=False)]  # A random bot does not look at the picks.
    result = lab.compare(games, 1000, "perfect", across=["random"])
    [found] = result.to_dict()["differences"]
    assert found["no_winner"]["verdict"] == "depends"
    assert "B: simultaneous=off Depends on skill" in said(result)
    [found] = lab.compare([games[0], wb.Seeds(height=3)], 1000).to_dict()["differences"]
    assert found["length"]["verdict"] == "lower"


def test_a_cut_off_game_makes_the_length_a_lower_bound():
    result = lab.report(wb.Ducks(setup="random", max_turns=20), 50, "random", **ALONE)
    assert "A game lasts at least" in said(result)


@pytest.mark.parametrize("players", [1, 2, 3])
def test_a_habit_plays_as_a_bot_with_that_habit_would(players):
    game = wb.Seeds(players=players)
    found = lab.report(game, 1, "greedy", ladder=["random"] * 2, ladder_games=300, across=[])
    habits, wins = found.to_dict()["habits"], 0
    for seat in range(players):
        bots = [(lambda *_: "catch") if at == seat else "greedy" for at in range(players)]
        wins += wb.simulate(game, habits["seeds"], bots).wins[seat]
    share = habits["kinds"]["catch"]["share"]["value"]
    assert share == pytest.approx(wins / players / habits["seeds"])
    assert habits["kinds"]["catch"]["verdict"] == "lower"


def test_a_few_games_do_not_show_that_a_habit_does_as_well():
    def verdict(games):
        found = lab.report(
            wb.Seeds(), 1, "random", ladder=["random"] * 2, ladder_games=games, across=[]
        )
        return found.to_dict()["habits"]["verdict"]

    assert verdict(4).startswith("There are too few games")
    assert verdict(4000).startswith("No one kind of action does as well")


def test_a_pickle_holds_the_documented_data():
    game = wb.Seeds()
    for result in (
        lab.compare([game, game], 2),
        lab.sweep(game, {"height": [4]}, {"length": "<5"}, 2),
        lab.tune(game, {"height": [4]}, {"length": "<5"}, trials=1, games=2),
        lab.tournament(game, ["random", "greedy"], 2),
        lab.duel(game, "greedy", "random", games=2),
    ):
        assert result.__getstate__() == {"data": result.to_dict()}
        again = pickle.loads(pickle.dumps(result))
        assert (again, str(again)) == (result, str(result))


@pytest.mark.parametrize("verb", ["sweep", "tournament"])
def test_a_pickle_of_0_2_0_opens(verb):
    result = pickle.loads((Path(__file__).parent / "version2" / f"{verb}.pickle").read_bytes())
    assert (len(result.rows), result.to_dict()["games"]) == (2, 40)
    assert f"wingbeat {verb} seeds" in str(result)
    assert "<svg" in result.to_html()
