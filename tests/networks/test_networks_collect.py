"""`collect`: the decisions of the games that `simulate` plays, with their results."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from network_games import Hashed, random_network, seeded, states_of

import wingbeat as wb
from core.core_games import each_kind


def joined(chunks):
    chunks = [vars(samples) for samples in chunks]
    return {name: np.concatenate([chunk[name] for chunk in chunks]) for name in chunks[0]}


@each_kind
@pytest.mark.parametrize("kind", ["native", "policy", "search", "network"])
def test_rows_are_the_decisions_of_the_simulated_games(game, kind):
    first = {"native": "greedy", "policy": wb.Policy(seeded)} | {
        "search": wb.Search(Hashed(game), 4, explore=True),
        "network": wb.Search(random_network(game), 4, explore=True),
    }
    bots = [first[kind]] + ["expert:level=2"] * (game.num_players() - 1)
    chunks = list(wb.collect(game, 12, bots, seed=4, rows=50))
    assert {len(samples) for samples in chunks[:-1]} == {50}
    rows, results = joined(chunks), wb.simulate(game, 12, bots, seed=4)
    assert set(rows["game"]) == set(range(12))
    assert np.allclose(rows["policy"].sum(axis=1), 1)
    assert not rows["policy"][~rows["mask"]].any()
    one_hot = rows["policy"][np.arange(len(rows["action"])), rows["action"]] == 1
    assert one_hot[rows["player"] > 0].all()
    assert one_hot.all() == (kind in ("native", "policy"))
    for number in (0, 11):
        match = results.match(number)
        own, end = np.flatnonzero(rows["game"] == number), match.state
        for row, (state, action) in zip(own, states_of(match), strict=True):
            seat = state.current_player()
            assert (rows["observation"][row] == state.observation_tensor()).all()
            assert (rows["mask"][row] == state.legal_actions_mask()).all()
            assert (rows["action"][row], rows["player"][row]) == (action, seat)
            assert rows["returns"][row] == pytest.approx(np.roll(end.returns(), -seat))
            assert rows["truncated"][row] == end.is_truncated()


@each_kind
def test_values_are_the_movers_own_estimates(game):
    network, others = random_network(game), game.num_players() - 2
    bots = [wb.Policy(network), "random", *["mcts:iterations=20"] * others]
    rows = joined(wb.collect(game, 3, bots))
    own = rows["player"] == 0
    assert (rows["value"][own] == network(rows["observation"], rows["mask"])[1][own, 0]).all()
    assert np.isnan(rows["value"][rows["player"] == 1]).all()
    searched = (rows["player"] > 1) & (rows["mask"].sum(axis=1) > 1)
    assert (abs(rows["value"][searched]) <= 1).all()


def test_an_experts_values_foretell_the_result():
    rows = joined(wb.collect(wb.Flockers(), 150, "expert:level=5"))
    assert np.corrcoef(rows["value"], rows["returns"][:, 0])[0, 1] > 0.15


@pytest.mark.parametrize("native", [True, False])
def test_a_search_explores_for_training_data_and_not_at_a_table(native):
    game = wb.Ducks(setup="01" * 12, max_turns=4)
    network = random_network(game)
    evaluate = network if native else lambda *arrays: network(*arrays)

    def openings(**settings):
        search, batch = wb.Search(evaluate, 4, **settings), wb.Batch(game, 20)
        rows, results = joined(wb.collect(game, 20, search)), wb.simulate(game, 20, search)
        collected = rows["action"][np.diff(rows["game"], prepend=-1) != 0]
        played = [results.match(k).events()[0]["text"] for k in range(20)]
        ways = collected, search.run(batch).action, played, batch.bot_actions(search)
        return [len(set(actions)) > 1 for actions in ways]

    assert openings() == [True, True, False, False]
    assert openings(explore=True) == [True] * 4
    assert openings(explore=False) == openings(exploration=0) == [False] * 4


def test_a_network_beside_a_function_keeps_its_targets():
    game = wb.Seeds()
    network = random_network(game)
    alone = joined(wb.collect(game, 30, wb.Search(network, 8), threads=3, rows=77))
    mixed = [wb.Search(network, 8), wb.Search(lambda *arrays: network(*arrays), 8)]
    rows = joined(wb.collect(game, 30, mixed))
    order = rows["game"].argsort(kind="stable")
    assert all((rows[name][order] == alone[name]).all() for name in alone)


def test_threads_and_chunk_sizes_change_no_row():
    game = wb.Ducks(max_turns=20)
    one, other = (joined(wb.collect(game, 200, "random", 0, n, rows=999 * n)) for n in (1, 3))
    assert all(np.array_equal(one[name], other[name], equal_nan=True) for name in one)
    assert 0 < one["truncated"].mean() < 1


@pytest.mark.parametrize("bots", ["random", wb.Policy(seeded)])
def test_it_plays_only_as_far_as_it_is_read(bots):
    assert len(next(wb.collect(wb.Seeds(), 10**15, bots, rows=10))) == 10


def test_a_bot_that_runs_out_does_not_pass_for_the_end_of_the_games():
    with pytest.raises(RuntimeError, match="StopIteration"):
        list(wb.collect(wb.Seeds(), 3, wb.Policy(lambda *_: next(iter([])))))


def test_bad_arguments_are_refused_before_the_first_chunk():
    assert list(wb.collect(wb.Seeds(), 0, "random")) == []
    with pytest.raises(wb.OptionError, match="rows must be"):
        wb.collect(wb.Seeds(), 1, "random", rows=0)
    with pytest.raises(wb.OptionError, match="a chunk of 4000000000 rows needs"):
        wb.collect(wb.Flockers(), 1, "random", rows=4 * 10**9)


def test_the_alphazero_example_learns_and_goes_on_from_its_checkpoint(tmp_path):
    script = Path(__file__).parents[2] / "examples" / "alphazero.py"
    path = tmp_path / "net.safetensors"
    command = [sys.executable, script, "seeds", "--games", "4", "--seed", "0", "--checkpoint", path]
    lines = subprocess.check_output([*command, "--updates", "2"], text=True).splitlines()
    lines += subprocess.check_output([*command, "--updates", "1"], text=True).splitlines()
    updates = [line.replace(",", "").split() for line in lines if line.startswith("update")]
    assert [words[1] for words in updates] == ["1", "2", "1"]
    assert f"going on from {path}" in lines
    assert lines[-1].startswith("against greedy:")
    assert wb.simulate(wb.Seeds(), 1000, [f"{path}:simulations=0", "random"]).wins[0] > 500
