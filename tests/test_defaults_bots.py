"""With no option set, a bot is known by what it plays, has its own imports, and is named."""

import json
import pickle
import random
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import wingbeat as wb
from wingbeat import lab
from wingbeat.cli import main


class Net:
    def __init__(self, *weights):
        self.weights = np.array(weights)

    def __call__(self, observation, mask, seeds):
        return (mask * self.weights).argmax(axis=1)


class Picker:
    def __init__(self, pick):
        self.pick = pick

    def __call__(self, state, seed):
        return self.pick


def steady(state, seed):
    return state.legal_actions()[seed % len(state.legal_actions())]


def flat(observation, mask):
    return np.zeros(mask.shape), np.zeros(len(mask))


def changing(kind):
    """A bot, its name, and what changes it in a way that its code does not show."""
    if kind == "function":
        picker = Picker(0)
        return picker, r"Picker\(\)", lambda: setattr(picker, "pick", 2)
    net = Net(3, 2, 1)
    return wb.Policy(net), r"Policy\(Net\)", lambda: setattr(net, "weights", np.array([1, 2, 3]))


@pytest.mark.parametrize("kind", ["function", "network"])
@pytest.mark.parametrize("pooled", [False, True])
def test_a_checkpoint_is_refused_once_its_bot_has_changed(tmp_path, kind, pooled):
    (bot, name, change), path = changing(kind), tmp_path / "run"
    with ThreadPoolExecutor(2) as pool:
        more = {"checkpoint": path, "executor": pool if pooled else None}
        first = wb.simulate(wb.Seeds(), 300, [steady, bot], **more)
        assert wb.simulate(wb.Seeds(), 300, [steady, bot], **more) == first
        before = path.read_bytes()
        change()
        with pytest.raises(wb.OptionError, match=f"^{name} now plays .* weights") as caught:
            wb.simulate(wb.Seeds(), 300, [steady, bot], **more)
    assert path.read_bytes() == before
    assert not hasattr(caught.value, "result")


def test_the_labs_checkpoints_know_their_bots_too(tmp_path):
    bot, name, change = changing("function")
    lab.tournament(wb.Seeds(), [bot, "random"], 20, checkpoint=tmp_path / "run")
    change()
    with pytest.raises(wb.OptionError, match=f"^{name} now plays"):
        lab.tournament(wb.Seeds(), [bot, "random"], 20, checkpoint=tmp_path / "run")


@pytest.mark.parametrize("kind", ["function", "network"])
def test_a_replay_is_refused_once_its_bot_has_changed(kind):
    bot, name, change = changing(kind)
    results = wb.simulate(wb.Seeds(), 2000, [steady, bot])
    assert pickle.loads(pickle.dumps(results)).match(1999).state.is_terminal()
    change()
    with pytest.raises(wb.OptionError, match=f"^{name} now plays"):
        results.match(1999)


def test_a_replay_is_refused_if_a_bot_has_randomness_of_its_own():
    dice = random.Random(0)

    def loose(state, seed):
        return dice.choice(state.legal_actions())

    game = wb.Ducks(setup="random")
    for counted in (
        wb.simulate(game, 20, loose),
        lab.report(game, 20, loose, ladder=[], across=[]),
    ):
        with pytest.raises(wb.OptionError, match=r"loose\(\) .* randomness of its own"):
            counted.match(19)


def test_a_recorded_game_is_checked_beyond_the_digest():
    results = wb.simulate(wb.Seeds(), 200, steady, record=True)
    results.per_game.steps[199] += 1
    with pytest.raises(wb.OptionError, match="game 199 now ends differently"):
        results.match(199)


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    def run(line, files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)
        return main(line.split()), *capsys.readouterr()

    monkeypatch.chdir(tmp_path)
    return run


@pytest.mark.parametrize(
    "bot",
    [
        "import brain\ndef play(state, seed): return brain.PICK",
        "def play(state, seed):\n from brain import PICK\n return PICK",
        "import parts.inner\ndef play(state, seed): return parts.inner.PICK",
        "import pickle\nPICK = pickle.loads(b'cbrain\\nPICK\\n.')\nplay = lambda *_: PICK",
    ],
)
def test_each_bot_file_imports_from_its_own_folder(command, bot):
    files = {}
    for folder, pick in (("old", 0), ("new", 2)):
        files[f"{folder}/bot.py"], files[f"{folder}/brain.py"] = bot, f"PICK = {pick}"
        files[f"{folder}/parts/inner.py"] = "from brain import PICK"
    line = "simulate seeds --bots old/bot.py:play new/bot.py:play --games 50 --json"
    played = json.loads(command(line, files)[1])
    meant = wb.simulate(wb.Seeds(), 50, [Picker(0), Picker(2)])
    assert (played["wins"], played["steps"]) == (meant.wins, meant.steps)
    assert "brain" not in sys.modules


def test_a_file_beside_a_bot_comes_before_a_library_for_that_bot_alone(command):
    files = {"bot.py": "import random\nplay = lambda *_: random.PICK", "random.py": "PICK = 1"}
    assert command("simulate seeds --bots bot.py:play --games 5", files)[0] == 0
    assert sys.modules["random"] is random


@pytest.mark.parametrize("name", ["simulate", "tournament"])
def test_what_a_bot_prints_stays_out_of_json(command, name):
    files = {"bot.py": "print('loaded')\ndef play(state, seed): return print('thinking') or 0"}
    _, out, err = command(f"{name} seeds --bots bot.py:play random --games 10 --json", files)
    assert json.loads(out)["game"] == "seeds"
    assert "loaded\nthinking" in err


def test_a_bot_that_fails_is_named(command):
    files = {"bots.py": "good = lambda *_: 0\nsloppy = lambda *_: 99\nbroken = lambda *_: 1 / 0"}
    status, _, err = command("tournament seeds --bots bots.py:good bots.py:sloppy --games 9", files)
    assert (status, "bots.py:sloppy" in err.splitlines()[-1]) == (2, True)
    with pytest.raises(ZeroDivisionError) as caught:
        command("simulate seeds --bots bots.py:good bots.py:broken --games 9", {})
    assert caught.value.__notes__ == ["The bot that failed is bots.py:broken."]


def test_a_bot_that_plays_with_itself_gets_a_recursion_error():
    def bot(state, seed):
        wb.simulate(state.game, 1, bot)

    with ThreadPoolExecutor(1) as pool, pytest.raises(RecursionError, match="nested 16 deep"):
        pool.submit(wb.simulate, wb.Ducks(), 1, bot).result()


@pytest.mark.parametrize(
    "choose", [lambda b: wb.Search(flat, 8).run(b).action, lambda b: b.bot_actions("random")]
)
def test_with_no_seed_choices_vary_and_repeat_from_the_batchs_seed(choose):
    def choices(batch):
        return [tuple(choose(batch)) for _ in range(5)]

    batch = wb.Batch(wb.Ducks(setup="random"), 8, seed=3)
    first = choices(batch)
    assert len(set(first)) == 5
    assert choices(wb.Batch(batch.game, 8, seed=3)) == first
    assert choices(pickle.loads(pickle.dumps(batch))) == choices(batch) != first


@pytest.mark.parametrize("method", ["gumbel", "puct"])
def test_exact_ties_in_a_search_go_by_the_seed(method):
    batch, search = wb.Batch(wb.Ducks(), 400), wb.Search(flat, 8, method=method, explore=False)
    actions = search.run(batch, seed=1).action
    assert set(actions) == set(batch[0].legal_actions())
    assert (search.run(batch, seed=1).action == actions).all()


def test_a_search_in_groups_shows_every_row_in_every_call():
    class Enough(Exception):
        pass

    def first_call(observation, mask):
        raise Enough(len(mask))

    with pytest.raises(Enough, match=r"^3000"):
        wb.Search(first_call, 20_000).run(wb.Batch(wb.Flockers(), 3000))


def test_a_callback_may_return_a_tensor_that_numpy_cannot_read():
    class Tensor:
        """As PyTorch's, which NumPy reads only once it is detached, on the CPU and of float32."""

        def __init__(self, array, done=()):
            self.array, self.done = array, {*done}

        def __getattr__(self, name):
            if name not in ("detach", "cpu", "float"):
                raise AttributeError(name)
            return lambda: Tensor(self.array, self.done | {name})

        def is_floating_point(self):
            return True

        def __array__(self, *_, **__):
            assert len(self.done) == 3
            return self.array

    batch, search = wb.Batch(wb.Seeds(), 4), wb.Search(lambda *a: [*map(Tensor, flat(*a))], 8)
    assert (search.run(batch, 0).policy == wb.Search(flat, 8).run(batch, 0).policy).all()
