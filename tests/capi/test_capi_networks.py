"""A network, and a search with a callback, play in C as they do in Python."""

import json

import numpy as np
import pytest
from c_library import EVALUATE, CallError

import wingbeat as wb
from networks.network_games import random_network

pytestmark = pytest.mark.timeout(300, func_only=True)  # the first build may take longer


@pytest.mark.parametrize(
    "game", [wb.Ducks(), wb.Seeds(players=3), wb.Flockers(observation="features")], ids=repr
)
def test_choices_equal_pythons(c, game, tmp_path):
    network, state = random_network(game), game.new_initial_state(3)
    network.save(path := tmp_path / "net.safetensors")
    own = c.state_from_json(json.dumps(state.to_dict()))
    loaded, copied = (
        c.network_load(str(path)),
        c.network_new(path.read_bytes(), path.stat().st_size),
    )
    search, settings = wb.Search(network, 40, method="puct"), "simulations=40,method=puct"

    @EVALUATE
    def evaluate(context, observation, mask, logits, values):
        size, actions = len(state.observation_tensor()), game.num_distinct_actions()
        outputs = network(observation[:size], mask[:actions])
        for pointer, array in zip((logits, values), outputs, strict=True):
            np.ctypeslib.as_array(pointer, array.shape)[:] = array
        return context is None

    assert c.network_step(loaded, "", own, 1) == wb.Search(network).step(state, 1)
    assert c.network_step(copied, "simulations=0", own, 1) == wb.Policy(network).step(state, 1)
    assert json.loads(c.network_analyze(loaded, settings, own, 1)) == search.analyze(state, 1)
    assert json.loads(c.search_analyze(evaluate, None, settings, own, 1)) == search.analyze(
        state, 1
    )
    thinking = c.network_think(loaded, settings, own, 1)
    while not c.thinking_run(thinking, 0):
        pass
    assert c.thinking_best(thinking) == search.step(state, 1)
    assert c.search_step(evaluate, None, settings, own, 1) == search.step(state, 1)
    with pytest.raises(CallError, match="the evaluator returned false"):
        c.search_step(evaluate, 1, settings, own, 1)
