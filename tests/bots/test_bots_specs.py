"""Bots are named by specs, and keep their seeds."""

import math
import pickle

import pytest
from bot_games import DUCKS, NATIVE

import wingbeat as wb
from core.core_games import walk


@pytest.mark.parametrize(
    ("given", "options", "spec"),
    [
        ("random", {}, "random"),
        (" Greedy ", {}, "greedy"),
        ("perfect", {}, "perfect"),
        ("mcts", {}, "mcts:iterations=1000"),
        ("mcts", {"iterations": 7}, "mcts:iterations=7"),
        ("mcts: memory = 8, iterations = 7", {}, "mcts:iterations=7,memory=8"),
        ("mcts:memory=256", {"seconds": 2}, "mcts:seconds=2.0"),
        ("mcts:seconds=1e-3", {}, "mcts:seconds=0.001"),
    ],
)
def test_a_spec_reads_back(given, options, spec):
    bot = wb.Bot(given, **options)
    assert (bot.spec, wb.Bot(spec).spec, repr(bot)) == (spec, spec, f"Bot('{spec}')")


@pytest.mark.parametrize(
    ("spec", "options", "message"),
    [
        ("", {}, "bot"),
        ("gredy", {}, "gredy.*greedy"),
        ("greedy:depth=2", {}, "takes no options.*depth"),
        ("random", {"iterations": 5}, "takes no options.*iterations"),
        ("mcts:iteration=5", {}, "iteration'.*iterations"),
        ("mcts:2000", {}, "name=number, not '2000'"),
        ("mcts:iterations=many", {}, "name=number"),
        ("mcts:iterations=0", {}, "iterations.*not 0"),
        ("mcts:iterations=2.5", {}, "iterations.*2.5"),
        ("mcts:iterations=4294967296", {}, "iterations.*4294967296"),
        ("mcts:iterations=5", {"iterations": 5}, "given twice"),
        ("mcts:iterations=5,seconds=1", {}, "not both"),
        ("mcts:seconds=0", {}, "seconds must be above 0"),
        ("mcts", {"seconds": math.nan}, "seconds must be above 0"),
        ("mcts", {"seconds": math.inf}, "seconds must be above 0"),
        ("mcts:memory=0", {}, "memory.*not 0"),
    ],
)
def test_a_bad_spec_is_explained(spec, options, message):
    with pytest.raises(wb.OptionError, match=message):
        wb.Bot(spec, **options)


def test_wrong_types():
    for options in ({"iterations": "5"}, {"seconds": "1"}, {"seed": 0.5}):
        with pytest.raises(TypeError, match=next(iter(options))):
            wb.Bot("mcts", **options)
    with pytest.raises(TypeError, match="a spec, a Bot or a function"):
        wb.simulate(DUCKS, 1, bots=5)


@pytest.mark.parametrize("spec", [*NATIVE, "perfect"])
def test_a_bot_moves_only_for_a_seat(spec):
    states = walk(wb.Seeds(), explicit=True)
    with pytest.raises(wb.IllegalActionError, match="chance"):
        wb.Bot(spec).step(next(state for state in states if state.is_chance_node()))
    with pytest.raises(wb.IllegalActionError, match="over"):
        wb.Bot(spec).step(states[-1])


def test_a_bot_takes_a_new_seed_each_step_and_pickles_with_it():
    state = DUCKS.new_initial_state(0)

    def steps(bot):
        return [bot.step(state) for _ in range(12)]

    bot = wb.Bot("random", seed=1)
    first, copy = steps(bot), pickle.loads(pickle.dumps(bot))
    assert first == steps(wb.Bot("random", seed=1)) != steps(wb.Bot("random", seed=2))
    assert bot.step(state, seed=9) == wb.Bot("random").step(state, seed=9)
    assert steps(bot) == steps(copy) != first
