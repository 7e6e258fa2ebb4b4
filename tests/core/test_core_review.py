"""Reviews, and what is said with a hint."""

import pytest

import wingbeat as wb
from wingbeat.cli import main


def finished(game, seed=1):
    return wb.simulate(game, 1, "random", seed).match(0)


@pytest.mark.parametrize(
    "game", [wb.Ducks(players=3, max_turns=4), wb.Seeds(players=3), wb.Flockers(track=2)], ids=repr
)
def test_each_decision_is_judged(game):
    match = finished(game)
    review, decisions = match.review(), [e for e in match.events() if e["player"] >= 0]
    assert [(one["index"], one["seat"]) for one in review] == [
        (e["index"], e["player"]) for e in decisions
    ]
    for one in review:
        assert one["text"] == match.to_dict()["steps"][one["index"]]
        assert one["loss"] >= 0
        assert (one["loss"] == 0) == (one["best"] == one["text"])
        assert sum(one["chances"]) == pytest.approx(1, abs=0.05)
    assert match.review(seat=1) == [one for one in review if one["seat"] == 1]


def test_a_loss_is_the_solvers():
    match, solver = wb.Match(wb.Seeds(players=1), 1), wb.Bot("perfect")
    values = {one["text"]: one["value"] for one in solver.analyze(match.state)["actions"]}
    match.play("avoid")
    [one] = match.review(solver)
    assert one["best"] == max(values, key=values.get)
    assert one["loss"] == pytest.approx(values[one["best"]] - values["avoid"])
    assert one["chances"] == pytest.approx([values[one["best"]]])


def test_a_missed_win_is_a_blunder():
    match = wb.simulate(wb.Ducks(setup="random"), 1, ["greedy", "random"], 3).match(0)
    assert match.state.winners() == [0]
    match.undo()
    assert match.waiting() == [0]
    won = wb.Match.from_state(match.state)
    for move in won.moves(0):
        missed = wb.Match.from_state(match.state)
        missed.play(move["id"])
        if missed.review()[0]["verdict"] == "blunder":
            won.play(missed.review()[0]["best"])
            break
    assert won.state.winners() == [0]


def test_a_move_is_judged_on_what_its_seat_knew():
    reviews = []
    for pick in ("normal", "catch", "avoid"):
        match = wb.Match(wb.Seeds(start=[0, 3]), 1)
        match.play(pick)
        match.play("avoid")
        reviews.append(match.review(seat=1))
    assert reviews[0] == reviews[1] == reviews[2]

    state, reviews = wb.Flockers().new_initial_state(1), []
    for seed in (1, 2):
        match = wb.Match.from_state(state.determinize(0, seed))
        match.play(state.legal_actions()[0])
        reviews.append(match.review())
    assert reviews[0] == reviews[1]


def test_any_analyst_reviews_and_others_are_refused():
    class Mine:
        analyze = staticmethod(wb.Bot("mcts:iterations=50").analyze)

    match = finished(wb.Seeds())
    assert match.review(Mine()) == match.review("mcts:iterations=50")
    with pytest.raises(wb.OptionError, match="makes no analysis"):
        match.review("greedy")
    with pytest.raises(TypeError, match="has analyze"):
        match.review(len)


@pytest.mark.parametrize(
    ("game", "is_drawn"),
    [
        (wb.Seeds(), True),
        (wb.Seeds(start=[0, 5]), False),
        (wb.Seeds(players=1), False),
        (wb.Ducks(), False),
    ],
    ids=repr,
)
def test_a_hint_says_when_it_only_holds_a_draw(game, is_drawn):
    match = wb.Match(game, 1)
    for seat in match.waiting():
        hint = wb.Bot("expert:level=8").step(match.determinize(seat, 0), 0)
        assert ("only holds a draw" in match.note_hint(hint, seat)) == is_drawn
        match.play(hint, seat)


def test_replay_prints_the_review_but_no_secret(tmp_path, capsys):
    match, path = finished(wb.Flockers(track=2)), str(tmp_path / "game.json")
    match.save(path)
    assert main(["replay", path, "--review"]) == 0
    out, marked = capsys.readouterr().out, [one for one in match.review() if one["verdict"]]
    assert out.count("Better is ") == len(marked) > 0
    assert all(
        f"Step {one['index'] + 1}, Seat {one['seat']}: {one['text']} is" in out for one in marked
    )
    match.undo()
    match.save(path)
    assert main(["replay", path, "--review"]) == 2
    assert main(["replay", path, "--review", "--seat", "0"]) == 0
    assert ", Seat 1: " not in capsys.readouterr().out
