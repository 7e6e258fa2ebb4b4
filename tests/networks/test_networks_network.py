"""`Network`: its sums, its file, and the places where it plays."""

import json
import os
import pickle
import struct
import subprocess
import sys
import threading
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
import pytest
from network_games import batch_of, random_layers, random_network
from safetensors.numpy import load_file, save, save_file

import wingbeat as wb
from bots.bot_games import decisions
from core.core_games import each_kind, some
from wingbeat import lab
from wingbeat.adapters.gymnasium import vector_env
from wingbeat.cli import main

SEEDS = wb.Seeds()


def state_dict(layers):
    return {
        f"{2 * index}.{name}": part
        for index, layer in enumerate(layers)
        for name, part in zip(["weight", "bias"], layer, strict=True)
    }


@pytest.fixture
def file(tmp_path):
    random_network(SEEDS).save(tmp_path / "Net.safetensors")
    return tmp_path / "Net.safetensors"


@each_kind
@pytest.mark.parametrize("hidden", [(), (128, 128), (33, 200, 7)])
def test_outputs_are_close_to_the_floats(game, hidden):
    layers, step = random_layers(game, hidden), batch_of(some(decisions(game), 50)).observe()
    exact, network = step.observation, wb.Network(layers)
    for weight, bias in layers:
        exact = np.maximum(exact, 0) @ weight.T + bias
    logits, values = network(step.observation, step.mask)
    actions = step.mask.shape[1]
    assert abs(logits - exact[:, :actions])[step.mask].max() < (0.005 if hidden else 0.02)
    assert abs(values - np.tanh(exact[:, actions:])).max() < (0.005 if hidden else 0.02)
    assert (logits[~step.mask] == -1e9).all()
    one = network(step.observation[3].tolist(), step.mask[3].astype("i1"))
    assert [one[0].tolist(), one[1].tolist()] == [logits[3].tolist(), values[3].tolist()]
    assert network(step.observation[:0], step.mask[:0])[1].shape == (0, game.num_players())
    chosen = batch_of(some(decisions(game), 50)).bot_actions(wb.Policy(network))
    assert (logits[np.arange(len(chosen)), chosen] == logits.max(axis=1)).all()


def test_the_portable_kernel_gives_the_same_bits(file):
    code = (
        "import sys, wingbeat as wb; bot = wb.Search(wb.Network.load(sys.argv[1]));"
        "print(bot.analyze(wb.Seeds().new_initial_state(0), 0))"
    )
    environment = os.environ | {"WINGBEAT_PORTABLE": "1"}
    printed = subprocess.check_output([sys.executable, "-c", code, file], env=environment)
    own = wb.Search(wb.Network.load(file)).analyze(SEEDS.new_initial_state(0), 0)
    assert printed.decode().strip() == str(own)


@each_kind
@pytest.mark.parametrize("method", ["gumbel", "puct"])
def test_a_native_search_is_the_one_that_a_callback_gets(game, method):
    network, states = random_network(game), some(decisions(game), 20)
    native, called = (
        wb.Search(evaluate, 30, method=method)
        for evaluate in (network, lambda *arrays: network(*arrays))
    )
    one, other = (vars(search.run(batch_of(states), 1)) for search in (native, called))
    assert all((one[name] == other[name]).all() for name in one)
    assert native.analyze(states[5], 2) == called.analyze(states[5], 2)
    thinking = native.think(states[5], 2)
    assert thinking.best() in states[5].legal_actions()
    while not thinking.run(0):
        pass
    assert thinking.best() == native.step(states[5], 2) == called.step(states[5], 2)
    assert wb.simulate(game, 4, native, threads=3) == wb.simulate(game, 4, called)


def test_it_calls_no_python_and_plays_in_other_processes(file, monkeypatch):
    bots = [wb.Search(wb.Network.load(file), 8), f"{file}:simulations=0"]
    for kind in (wb.Search, wb.Policy):
        monkeypatch.delattr(kind, "_callback")
    results = wb.simulate(SEEDS, 500, bots, threads=1)
    assert wb.simulate(SEEDS, 500, bots, threads=3) == results
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        assert wb.simulate(SEEDS, 500, bots, executor=pool) == results
    assert pickle.loads(pickle.dumps(results)).match(7).to_dict() == results.match(7).to_dict()
    assert lab.duel(SEEDS, *bots, games=200).to_dict()["games"] <= 200
    seen = [vector_env(SEEDS, 9, bots[1], seat=1, threads=n).reset(seed=0)[0] for n in (1, 3)]
    assert (seen[0] == seen[1]).all()


def test_a_long_search_lets_other_threads_run_and_stops_on_ctrl_c():
    game = wb.Ducks()
    search = wb.Search(wb.Network(random_layers(game, (1024, 1024))), 1_000_000)
    threading.Timer(0.1, os.kill, (os.getpid(), 2)).start()
    with pytest.raises(KeyboardInterrupt):
        wb.simulate(game, 100, search, threads=1)


def test_a_checkpoint_refuses_other_weights(file, tmp_path):
    wb.simulate(SEEDS, 300, str(file), checkpoint=tmp_path / "run.json")
    random_network(SEEDS, seed=1).save(file)
    with pytest.raises(wb.OptionError, match=r"Net.safetensors now plays game \d+ differently"):
        wb.simulate(SEEDS, 300, str(file), checkpoint=tmp_path / "run.json")


def test_commands_take_it(file, capsys):
    spec = f"{file}:simulations=8,method=puct"
    assert main(["simulate", "seeds", "--games", "99", "--bots", spec, "greedy", "--json"]) == 0
    printed, bot = json.loads(capsys.readouterr().out), wb.Network.load(file)
    results = wb.simulate(SEEDS, 99, [wb.Search(bot, 8, method="puct"), "greedy"])
    assert (printed["bots"], printed["wins"]) == ([spec, "greedy"], results.wins)
    assert main(["play", "seeds", "--seats", spec, "greedy", "--seed", "1"]) == 0
    assert f"Seat 0: {file.name}:simulations=8,method=puct" in capsys.readouterr().out
    for command, words in [
        (["play", "ducks", "--seats", "human", str(file)], "but this game of ducks needs"),
        (["simulate", "ducks", "--bots", str(file)], "but this game of ducks needs"),
        (["simulate", "seeds", "--bots", f"{file}:simulation=3"], "did you mean 'simulations'"),
        (["simulate", "seeds", "--bots", f"{file}:64"], "like simulations=200"),
        (["simulate", "seeds", "--bots", f"{file}:simulations=1.5"], "a whole number"),
        (["simulate", "seeds", "--bots", f"{file}:simulations=-1"], "must be from 1 to"),
        (["simulate", "seeds", "--bots", f"{file}:simulations=0,method=puct"], "no other setting"),
        (["simulate", "seeds", "--bots", "none.safetensors"], "there is no file"),
        (["report", "seeds", "--bots", str(file), "--out", str(file)], "read as a network"),
    ]:
        assert main(command) != 0
        assert words in capsys.readouterr().err


@pytest.mark.parametrize("name", ["lr=0.1.safetensors", "lr=0.1,wide.safetensors"])
@pytest.mark.parametrize("settings", ["", ":simulations=8,method=puct"])
def test_a_files_name_may_look_like_settings(file, capsys, name, settings):
    bots = ["greedy", f"{file.rename(file.with_name(name))}{settings}"]
    assert main(["simulate", "seeds", "--games", "9", "--bots", *bots, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["bots"] == bots


def test_a_comma_parts_a_files_bot_from_the_next(file, capsys):
    script = file.with_name("first_legal.py")
    script.write_text("def bot(state, seed):\n    return state.legal_actions()[0]\n")
    for spec in (f"{file}:simulations=8,method=puct", f"{script}:bot"):
        assert main(["simulate", "seeds", "--games", "9", f"--bots={spec},greedy", "--json"]) == 0
        assert json.loads(capsys.readouterr().out)["bots"] == [spec, "greedy"]


def test_its_files_name_reviews_a_match(file):
    match = wb.Match(SEEDS, seed=0)
    while not match.state.is_terminal():
        match.play(match.state.legal_actions()[0])
    assert match.review(str(file)) == match.review(wb.Search(wb.Network.load(file))) != []
    with pytest.raises(wb.OptionError, match="open it as a Network"):
        wb.Bot(str(file))


def test_its_file_is_the_librarys(file):
    layers = random_layers(SEEDS, [3] * 6)  # Layer 10 sorts before layer 2.
    save_file(state_dict(layers), file, {"format": "pt"})
    network = wb.Network.load(file)
    assert network == wb.Network(layers) == pickle.loads(pickle.dumps(network))
    assert network != random_network(SEEDS)
    network.save(file)
    for tensors in (load_file(file), state_dict(network.layers)):
        assert tensors.keys() == state_dict(layers).keys()
        assert all((tensors[name] == part).all() for name, part in state_dict(layers).items())


@pytest.mark.parametrize(
    ("kind", "name"),
    [
        ("F64", "float64"),
        ("F16", "float16"),
        ("BF16", "bfloat16"),
        ("F8_E4M3", "float8_e4m3fn"),
        ("F8_E5M2", "float8_e5m2"),
    ],
)
def test_any_type_of_float_is_read(file, kind, name):
    import ml_dtypes

    def load(numbers):
        data = np.array([*numbers, 1]).astype(getattr(ml_dtypes, name, name))
        cut = data.nbytes - data.itemsize
        header = {
            "0.weight": {"dtype": kind, "shape": [1, len(numbers)], "data_offsets": [0, cut]},
            "0.bias": {"dtype": kind, "shape": [1], "data_offsets": [cut, data.nbytes]},
        }
        text = json.dumps(header).encode()
        file.write_bytes(struct.pack("<Q", len(text)) + text + data.tobytes())
        return wb.Network.load(file).layers[0][0][0], data[:-1].astype("f4")

    assert np.array_equal(*load([0, -0.3, 1.7, 448, -0.003, 3e-5, 1e-7]))
    with pytest.raises(wb.FormatError, match="not finite"):
        load([np.inf])


GOOD = state_dict(random_layers(SEEDS))


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "not a safetensors file"),
        (b"PK\3\4" + bytes(99), "safetensors.torch.save_file"),
        (save(GOOD)[:-1], "damaged"),
        (save({}), "from 1 to 32 layers, not 0"),
        (save({f"net.{name}": part for name, part in GOOD.items()}), "has 'net.0.bias'"),
        (save({name: GOOD[name] for name in GOOD if name != "2.bias"}), "no '2.bias'"),
        (save(GOOD | {"0.bias": GOOD["0.bias"].astype("i4")}), "0.bias is of the type I32"),
        (save(GOOD | {"0.bias": GOOD["0.bias"][1:]}), r"not \[70, \d+\] and \[69\]"),
        (save(GOOD | {"2.weight": GOOD["2.weight"][:, 1:].copy()}), "layer before gives 70"),
        (save(GOOD | {"4.bias": GOOD["4.bias"] * np.nan}), "layer 2: it holds NaN"),
        (save(GOOD | {"4.bias": GOOD["4.bias"] * 1e30}), "too large"),
        (save(state_dict([(np.zeros((1, 20_000)), np.zeros(1))])), "too large: 1 by 20000"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_the_reason(file, content, words):
    file.write_bytes(content)
    with pytest.raises(wb.FormatError, match=f"Net.safetensors: .*{words}"):
        wb.Network.load(file)


def test_no_damage_gets_past_an_error(file):
    rng, refused = np.random.default_rng(0), 0
    whole = save(state_dict(random_layers(SEEDS, [2])))
    for _ in range(300):
        content = bytearray(whole)
        content[rng.integers(len(content))] = rng.integers(256)
        file.write_bytes(content)
        try:
            assert wb.simulate(SEEDS, 1, f"{file}:simulations=2", threads=1).games == 1
        except wb.FormatError:
            refused += 1
    assert 0 < refused < 300


def test_bad_calls_are_refused(file):
    network, step = random_network(SEEDS), wb.Batch(SEEDS, 2).observe()
    os.truncate(file, 1 << 30)
    for call, error, words in [
        (lambda: wb.Network.load(file), wb.FormatError, "too large"),
        (lambda: wb.Network([(np.zeros((3000, 3000)), np.zeros(3000))]), wb.OptionError, "large"),
        (lambda: wb.Network("net.safetensors"), TypeError, "Network.load"),
        (lambda: wb.Network([np.zeros(3)]), TypeError, "item 0"),
        (lambda: wb.Network([(np.zeros((2, 3)), np.zeros(3))]), wb.OptionError, "outputs, inputs"),
        (lambda: network(step.observation[:, 1:], step.mask), wb.OptionError, "inputs a row"),
        (lambda: network(step.observation / 2, step.mask), wb.OptionError, "whole numbers"),
        (lambda: wb.simulate(SEEDS, 1, network), TypeError, r"Search\(network\)"),
        (lambda: wb.Search(network).run(wb.Batch(wb.Ducks(), 1)), wb.OptionError, "of ducks needs"),
        (lambda: wb.simulate(wb.Flockers(), 1, wb.Policy(network)), wb.OptionError, "is 'cards'"),
        (lambda: wb.Search(print).think(SEEDS.new_initial_state()), wb.OptionError, "in slices"),
    ]:
        with pytest.raises(error, match=words):
            call()
