"""`collect`: the decisions of the games that `simulate` plays, with their results."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from network_games import Hashed, seeded, states_of

import wingbeat as wb
from core.core_games import each_kind


def joined(chunks):
    chunks = [vars(samples) for samples in chunks]
    return {name: np.concatenate([chunk[name] for chunk in chunks]) for name in chunks[0]}


@each_kind
@pytest.mark.parametrize("kind", ["native", "policy", "search"])
def test_rows_are_the_decisions_of_the_simulated_games(game, kind):
    first = {"native": "greedy", "policy": wb.Policy(seeded), "search": wb.Search(Hashed(game), 4)}
    bots = [first[kind]] + ["expert:level=2"] * (game.num_players() - 1)
    chunks = list(wb.collect(game, 12, bots, seed=4, rows=50))
    assert {len(samples) for samples in chunks[:-1]} == {50}
    rows, results = joined(chunks), wb.simulate(game, 12, bots, seed=4)
    assert set(rows["game"]) == set(range(12))
    assert np.allclose(rows["policy"].sum(axis=1), 1)
    assert not rows["policy"][~rows["mask"]].any()
    one_hot = rows["policy"][np.arange(len(rows["action"])), rows["action"]] == 1
    assert one_hot[rows["player"] > 0].all()
    assert one_hot.all() == (kind != "search")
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


def test_threads_and_chunk_sizes_change_no_row():
    game = wb.Ducks(max_turns=20)
    one, other = (joined(wb.collect(game, 200, "random", 0, n, rows=999 * n)) for n in (1, 3))
    assert all((one[name] == other[name]).all() for name in one)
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
    command = [sys.executable, script, "seeds", "--games", "4", "--checkpoint", tmp_path / "n.npz"]
    lines = subprocess.check_output([*command, "--updates", "2"], text=True).splitlines()
    lines += subprocess.check_output([*command, "--updates", "1"], text=True).splitlines()
    updates = [line.replace(",", "").split() for line in lines if line.startswith("update")]
    assert [words[1] for words in updates] == ["1", "2", "3"]
    assert float(updates[2][9]) < float(updates[0][9])
    assert lines[-1].startswith("against greedy:")
