"""A report's figures, against the same games stepped through one by one in Python."""

import csv
import io
import json
import pickle
from collections import Counter
from statistics import fmean, median_low, stdev

import pytest

import wingbeat as wb
from wingbeat import _native
from wingbeat.lab import _survey, report

GAMES = 120
SETTINGS = [
    wb.Ducks(max_turns=40),
    wb.Ducks(players=3, setup="random"),
    wb.Seeds(players=3, ground="ddgrggg", height=3, no_repeat=True),
    wb.Seeds(players=1),
    wb.Flockers(players=3, track=2, max_turns=24),
    wb.Flockers(track=3, bust_loses=True),
]


def main_games_only(game):
    return {"ladder": [], "across": [], "card_games": 0 if game.name == "flockers" else None}


def stepped(game, match):
    """Each decision's view and text, and the last state."""
    state, decisions = game.new_initial_state(explicit_chance=True), []
    for text in match.to_dict()["steps"]:
        if not state.is_chance_node():
            decisions.append((state.view(state.current_player()), text))
        state.apply_action(text)
    return decisions, state


@pytest.fixture(scope="module", params=SETTINGS, ids=repr)
def case(request):
    game, rows = request.param, io.StringIO()
    data = report(game, GAMES, "random", 5, csv=rows, **main_games_only(game)).to_dict()
    results = wb.simulate(game, GAMES, "random", 5)
    games = [stepped(game, results.match(k)) for k in range(GAMES)]
    return data, list(csv.DictReader(io.StringIO(rows.getvalue()))), games, results


def length(decisions, end):
    view = end.view()
    if "turns" in view:
        return view["turns"]
    return max(Counter(before["player"] for before, _ in decisions).values())


def win(end, seat):
    return (seat in end.winners()) / max(len(end.winners()), 1)


def test_totals_are_those_of_simulate(case):
    data, _, _, results = case
    assert [row["wins"] for row in data["seats"]["by_seat"]] == results.wins
    assert data["steps"] == results.steps
    endings = data["endings"]
    assert endings["truncated"]["games"] == results.truncated
    assert endings["no_winner"]["games"] == results.no_winner
    assert sum(row["games"] for row in endings["by_rule"]) == GAMES - results.truncated


def test_length_counts_truncated_games_as_far_as_they_went(case):
    data, _, games, _ = case
    lengths = {k: length(*game) for k, game in enumerate(games) if not game[1].is_truncated()}
    found, values = data["length"], [length(*game) for game in games]
    assert dict(found["histogram"]) == Counter(lengths.values())
    assert found["median"] == median_low(values)
    mean, margin = fmean(values), 1.959964 * stdev(values) / len(values) ** 0.5
    assert found["mean"]["interval"] == pytest.approx([mean - margin, mean + margin])
    for name, pick in (("shortest", min), ("longest", max)):
        k = pick(lengths, key=lengths.get)  # The first among equals.
        assert found[name] == {"game": k, "length": lengths[k]}
    truncated = [k for k in range(GAMES) if k not in lengths]
    assert data["endings"]["truncated"]["first_game"] == min(truncated, default=None)
    assert bool(truncated) == (data["options"].get("max_turns", 1000) < 1000)


def test_choices(case):
    data, _, games, _ = case
    counts = [len(view["legal"]) for decisions, _ in games for view, _ in decisions]
    assert dict(data["choices"]["histogram"]) == Counter(counts)
    assert data["choices"]["mean"] == pytest.approx(fmean(counts))


def kind_of(view, text):
    if view["game"] == "seeds":
        return text
    if view["game"] == "flockers":
        return text.split()[1] if text.startswith(("main", "bonus")) else None
    if view["phase"] == "breadcrumb":
        row, place = ord(text[0]) - ord("e"), int(text[1]) - 1
        column = place - 4 + max(-row, 0)
        return ["inner", "inner", "middle", "outer", "outer"][
            max(abs(row), abs(column), abs(row + column))
        ]
    return None


def test_kinds_of_action(case):
    data, _, games, _ = case
    kinds = Counter(filter(None, (kind_of(*step) for decisions, _ in games for step in decisions)))
    found = {n[7:]: row["value"] for n, row in data["figures"].items() if n.startswith("action_")}
    assert found == pytest.approx({kind: times / kinds.total() for kind, times in kinds.items()})


def ending(decisions, end):
    view, (before, last) = end.view(), decisions[-1]
    if end.is_truncated():
        return "truncated"
    if view["game"] == "ducks":
        if last.startswith("winner"):
            return "named"
        return "own_throw" if end.winners() == [before["player"]] else "other_throw"
    if view["game"] == "seeds":
        grown = sum(seed["status"] == "seedling" for seed in view["seeds"])
        return ["no_seedling", "only_seedling", "furthest_seedling"][min(grown, 2)]
    return "all_bust" if view["triggered_by"] is None else "track"


def test_rows(case):
    data, rows, games, _ = case
    assert [int(row["game"]) for row in rows] == list(range(GAMES))
    for row, (decisions, end) in zip(rows, games, strict=True):
        assert row["ending"] == ending(decisions, end)
        assert int(row["length"]) == length(decisions, end)
        assert int(row["decisions"]) == len(decisions)
        assert int(row["choices"]) == sum(len(view["legal"]) for view, _ in decisions)
        for seat, score in enumerate(end.scores()):
            assert int(row[f"score_{seat}"]) == score
            assert float(row[f"win_{seat}"]) == pytest.approx(win(end, seat), abs=1e-6)
    for row in data["endings"]["by_rule"]:
        assert row["games"] == sum(ending(*game) == row["name"] for game in games)


def check_ducks(own, rows, games):
    firsts = [next(text for v, text in ds if v["phase"] == "breadcrumb") for ds, _ in games]
    assert [row["first_breadcrumb"] for row in rows] == firsts
    won = Counter(first for first, (_, end) in zip(firsts, games, strict=True) if win(end, 0))
    cells = own["first_breadcrumbs"]
    assert len(cells) == 37
    assert Counter({cell["cell"]: cell["games"] for cell in cells}) == Counter(firsts)
    assert Counter({cell["cell"]: cell["wins"] for cell in cells}) == won


def check_seeds(own, rows, games):
    seeds = [seed for _, end in games for seed in end.view()["seeds"]]
    for name, fate in own["fates"].items():
        count = sum(seed["status"] == name.removesuffix("s") for seed in seeds)
        assert fate["seeds"] == count == sum(int(row[name]) for row in rows)
        assert fate["share"]["value"] == pytest.approx(count / len(seeds))
    for row in own["landings"]:
        here = [seed["status"] == "choked" for seed in seeds if seed["column"] == row["column"]]
        assert (row["alone"], row["choked"]) == (here.count(False), here.count(True))


def check_flockers(own, rows, games):
    flocks = [end.view()["flocks"] for _, end in games]
    bust_loses = games[0][1].game.options["bust_loses"]
    tokens = [[flock["token"] for flock in game] for game in flocks]
    assert [int(row["busts"]) for row in rows] == [sum(f["bust"] for f in fs) for fs in flocks]
    assert dict(own["distance_histogram"]) == Counter(token for game in tokens for token in game)
    assert own["distance"]["value"] == pytest.approx(fmean(map(fmean, tokens)))
    assert own["furthest"]["value"] == pytest.approx(fmean(map(max, tokens)))
    running = [[f["token"] for f in fs if not (bust_loses and f["bust"])] for fs in flocks]
    tied = [
        bool(end.winners()) and t.count(max(t)) > 1
        for t, (_, end) in zip(running, games, strict=True)
    ]
    assert own["tie_breaks"]["value"] == pytest.approx(fmean(tied))
    assert own["level"]["value"] == pytest.approx(fmean(t.count(max(t)) > 1 for t in tokens))
    for seat, row in enumerate(own["by_seat"]):
        assert row["busts"]["value"] == pytest.approx(fmean(fs[seat]["bust"] for fs in flocks))
    players, edges = len(flocks[0]), {}
    for k, (decisions, end) in enumerate(games):
        for seat in range(players):
            first = next(view for view, _ in decisions if view["player"] == seat)
            for card in first["flocks"][seat]["hand"]:
                edge = win(end, seat) - bool(end.winners()) / players
                edges.setdefault(card, []).append((k, edge))
    assert (len(own["cards"]), len(own["traits"])) == (80, 6 + 4)
    for group in own["cards"] + own["traits"]:
        dealt = [pair for card in group["numbers"] for pair in edges[card]]
        assert (group["dealt"], group["games"]) == (len(dealt), len(dict(dealt)))
        assert group["edge"]["value"] == pytest.approx(fmean(edge for _, edge in dealt))


def test_each_games_own_figures(case):
    data, rows, games, _ = case
    check = {"ducks": check_ducks, "seeds": check_seeds, "flockers": check_flockers}
    check[data["game"]](data[data["game"]], rows, games)


@pytest.mark.parametrize("game", SETTINGS[::2], ids=repr)
def test_threads_chunks_and_rows_change_nothing(game, monkeypatch):
    def run(threads, rows):
        ladder = ["random", "random"]
        return report(
            game,
            3000,
            "random",
            1,
            threads,
            ladder=ladder,
            ladder_games=900,
            across=ladder,
            csv=rows,
        )

    whole, pieces = io.StringIO(), io.StringIO()
    expected = run(1, None)
    assert run(5, None) == run(1, whole) == expected
    monkeypatch.setattr(_survey, "CHUNK", 257)
    assert run(3, pieces) == expected
    assert pieces.getvalue() == whole.getvalue()


def test_long_games_are_binned_but_their_mean_is_exact():
    game, rows = wb.Ducks(setup="01" * 12, max_turns=10**6), io.StringIO()

    def stall(state, seed):
        actions = state.legal_actions()
        for action in actions[seed % len(actions) :] + actions:
            after = state.clone()
            after.apply_action(action)
            if not after.view()["finishers"] or state.view()["turns"] > 1234:
                break
        return action

    found = report(game, 3, stall, ladder=[], across=[], csv=rows).to_dict()["length"]
    lengths = [int(row["length"]) for row in csv.DictReader(io.StringIO(rows.getvalue()))]
    assert min(lengths) > 1234
    assert dict(found["histogram"]) == Counter(length // 10 * 10 for length in lengths)
    assert found["mean"]["value"] == pytest.approx(fmean(lengths))
    assert found["longest"]["length"] == max(lengths)


def test_what_the_native_pass_keeps_does_not_grow_with_the_games():
    def size(games):
        [part] = _native.survey(_native.Job(wb.Seeds(), "random", 0, 0, games, 1))["parts"]
        return list(part), {name: len(table) for name, table in part["tables"].items()}

    assert size(10) == size(200_000)
    assert "rows" not in size(10)[0]


def test_a_report_is_json_pickles_and_replays_its_games():
    result = report(wb.Ducks(setup="random"), 200, "random", None, ladder=[], across_games=2)
    data = result.to_dict()
    assert json.loads(json.dumps(data, allow_nan=False)) == data
    assert (data["format"], data["version"]) == ("wingbeat-report", 3)
    again, longest = pickle.loads(pickle.dumps(result)), data["length"]["longest"]
    assert again == result
    assert again.match(longest["game"]).view()["turns"] == longest["length"]
    result._data["version"] = 4
    with pytest.raises(wb.FormatError, match="version 4"):
        pickle.loads(pickle.dumps(result))


def test_progress_counts_each_stage_to_its_end():
    seen = {}

    def progress(stage, finished, total):
        assert seen.get(stage, (0,))[0] <= finished <= total
        seen[stage] = finished, total

    game = wb.Ducks(players=3, max_turns=4)
    report(game, 20, "greedy", ladder=["random", "greedy"], ladder_games=10, progress=progress)
    assert seen == {
        "games": (20, 20),
        "first breadcrumbs": (20, 20),
        "across": (60, 60),
        "ladder": (12, 12),
        "habits": (36, 36),
    }


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"game": "ducks"}, TypeError, "must be a Game"),
        ({"games": 0}, wb.OptionError, "at least 1"),
        ({"games": 2.5}, TypeError, "whole number"),
        ({"bots": "gready"}, wb.OptionError, "greedy"),
        ({"ladder": "greedy"}, TypeError, "list of bots"),
        ({"ladder": ["greedy"]}, wb.OptionError, "two bots or more"),
        ({"ladder": ["random", "perfect"]}, wb.OptionError, "perfect"),
        ({"ladder_games": 0}, wb.OptionError, "ladder_games must be from 1"),
        ({"ladder_games": "9"}, TypeError, "ladder_games"),
        ({"across": ["gready"]}, wb.OptionError, "greedy"),
        ({"across_games": 0}, wb.OptionError, "across_games must be from 1"),
        ({"card_games": 5}, wb.OptionError, "no cards to rate"),
        ({"checkpoint": 3}, TypeError, "checkpoint must be a path"),
        ({"csv": 3}, TypeError, "csv must be"),
        ({"progress": 3}, TypeError, "progress must be"),
    ],
)
def test_bad_arguments_are_refused_before_the_games(arguments, error, message):
    with pytest.raises(error, match=message):
        report(**{"game": wb.Ducks(), "games": 10**12, "bots": "random", **arguments})


def test_a_failed_report_leaves_the_old_rows(tmp_path):
    def stop(stage, finished, total):
        if stage == "ladder":
            raise KeyboardInterrupt

    path = tmp_path / "games.csv"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt):
        report(wb.Seeds(), 50, "random", csv=path, progress=stop)
    assert [(file, file.read_text()) for file in tmp_path.iterdir()] == [(path, "old")]
