"""Every argument takes NumPy integers, and refuses what is negative, huge or of another type."""

import numpy as np
import pytest
from core_games import run_python

import wingbeat as wb

GAME = wb.Seeds()


def state():
    return GAME.new_initial_state(0)


def match():
    return wb.Match(GAME, 0)


def after(thing, method, *arguments):
    getattr(thing, method)(*arguments)
    return thing.to_dict()


def observed(batch, seat=None):
    return batch.observe(seat).observation.tobytes(), batch[0].to_dict()


# By the name that an error gives: a good value, and calls that take it.
NUMBERS = {
    "seed": (
        5,
        lambda n: GAME.new_initial_state(n).to_dict(),
        lambda n: state().determinize(0, n).to_dict(),
        lambda n: wb.Match(GAME, n).to_dict(),
        lambda n: observed(wb.Batch(GAME, 2, n)),
        lambda n: wb.simulate(GAME, 50, seed=n),
        lambda n: wb.Bot("random", seed=n).step(state()),
        lambda n: wb.Bot("random").step(state(), n),
    ),
    "seat": (
        1,
        lambda n: state().view(n),
        lambda n: state().observation_tensor(n).tobytes(),
        lambda n: state().determinize(n, 0).to_dict(),
        lambda n: state().render(n),
        lambda n: state().to_svg(n),
        lambda n: after(match(), "play", 0, n),
        lambda n: match().view(n),
        lambda n: match().events(n),
        lambda n: match().to_html(seat=n),
        lambda n: observed(wb.Batch(GAME, 2), n),
    ),
    "since": (1, lambda n: match().events(since=n)),
    "depth": (3, lambda n: state().perft(n)),
    "size": (3, lambda n: len(wb.Batch(GAME, n))),
    "games": (3, lambda n: wb.simulate(GAME, n)),
    "number": (3, lambda n: wb.simulate(GAME, 5).match(n).to_dict()),
    "threads": (
        3,
        lambda n: wb.simulate(GAME, 5, threads=n),
        lambda n: observed(wb.Batch(GAME, 2, threads=n)),
    ),
    "players": (3, *(lambda n, g=g: g(players=n) for g in (wb.Ducks, wb.Seeds, wb.Flockers))),
    "max_turns": (3, lambda n: wb.Ducks(max_turns=n), lambda n: wb.Flockers(max_turns=n)),
    "height": (3, lambda n: wb.load_game("seeds", height=n)),
    "track": (3, lambda n: wb.Flockers(track=n)),
    "display": (3, lambda n: wb.Flockers(display=n)),
    "iterations": (3, lambda n: wb.Bot("mcts", iterations=n).spec),
}
every_number = pytest.mark.parametrize(
    ("name", "good", "call"),
    [
        pytest.param(name, good, call, id=f"{name}-{index}")
        for name, (good, *calls) in NUMBERS.items()
        for index, call in enumerate(calls)
    ],
)
every_action = pytest.mark.parametrize(
    "call",
    [
        lambda action: after(state(), "apply_action", action),
        lambda action: after(match(), "play", action),
        lambda action: after(match(), "play", action, 1),
        lambda action: state().action_to_string(action),
        lambda action: wb.Batch(GAME, 1).step([action]).observation.tobytes(),
        lambda action: wb.simulate(GAME, 2, lambda state, seed: action).steps,
    ],
)


class Index:
    def __init__(self, value):
        self.value = value

    def __index__(self):
        return self.value


INTEGERS = [np.int8, np.uint8, np.int32, np.int64, np.uint64, np.array, Index]
HUGE = [-1, np.int8(-1), -(2**63), 2**64, 2**64 + 1, 2**128, 10**5000, -(10**5000), Index(2**200)]
OTHER_TYPES = [1.0, 1.5, np.float32(1), b"1", [1], np.ones(2, int), 1j, object(), {}]


@every_number
def test_numbers_may_be_any_integer(name, good, call):
    assert [call(kind(good)) for kind in INTEGERS] == [call(good)] * len(INTEGERS)


@every_number
def test_numbers_out_of_range_are_refused(name, good, call):
    for value in HUGE:
        with pytest.raises(wb.OptionError, match=rf"{name} must be from \d+ to \d+, not") as caught:
            call(value)
        assert len(str(caught.value)) < 200


@every_number
def test_numbers_of_another_type_are_refused(name, good, call):
    # Older NumPy offers its booleans as whole numbers.
    booleans = [True] if hasattr(np.True_, "__index__") else [True, np.True_]
    for value in [*OTHER_TYPES, "1", *booleans, float("inf")]:
        with pytest.raises(TypeError, match=f"{name} must be a whole number, not"):
            call(value)


@every_action
def test_actions_may_be_any_integer(call):
    assert [call(kind(2)) for kind in INTEGERS] == [call(2)] * len(INTEGERS)


@every_action
def test_bad_actions_are_refused(call):
    for value in [*HUGE, 3, 256, 2**16, 2**32]:
        with pytest.raises(wb.IllegalActionError, match="normal, catch or avoid"):
            call(value)
    for value in [*OTHER_TYPES, None]:
        with pytest.raises(TypeError, match="action must be an id"):
            call(value)


def test_the_ends_of_each_range():
    assert GAME.new_initial_state(np.uint64(2**64 - 1)).to_dict() != state().to_dict()
    assert wb.simulate(GAME, 2000, threads=1024) == wb.simulate(GAME, 2000, threads=1)
    assert wb.simulate(wb.Ducks(max_turns=2**32 - 1), 5).truncated == 0
    for call in (
        lambda: state().view(2),
        lambda: state().perft(256),
        lambda: wb.Batch(GAME, 0),
        lambda: wb.Batch(GAME, 1, threads=1025),
        lambda: wb.simulate(GAME, 1, threads=0),
        lambda: wb.simulate(GAME, 10**15 + 1),
        lambda: wb.Ducks(max_turns=2**32),
    ):
        with pytest.raises(wb.OptionError, match="must be from"):
            call()


@pytest.mark.parametrize(
    "call",
    [
        lambda x: wb.load_game(x),
        lambda x: wb.Ducks(setup=x),
        lambda x: wb.Ducks(advanced=x),
        lambda x: wb.Seeds(ground=x),
        lambda x: wb.Flockers(geese=x),
        lambda x: wb.Flockers(terrain=[x]),
        lambda x: GAME.new_initial_state(explicit_chance=x),
        lambda x: state().clone(explicit_chance=x),
        lambda x: state().string_to_action(x),
        lambda x: wb.State.from_dict(x),
        lambda x: wb.Match(x),
        lambda x: wb.Match.from_state(x),
        lambda x: wb.Match.from_dict(x),
        lambda x: wb.Match.load(x),
        lambda x: match().save(x),
        lambda x: wb.Batch(x, 1),
        lambda x: wb.Batch(GAME, 1, autoreset=x),
        lambda x: wb.Batch(GAME, 1).reset(out=x),
        lambda x: wb.Batch(GAME, 1).__setitem__(0, x),
        lambda x: wb.Bot(x),
        lambda x: wb.Bot("random").step(x),
        lambda x: wb.simulate(x, 1),
        lambda x: wb.simulate(GAME, 1, bots=x),
        lambda x: wb.simulate(GAME, 1, record=x),
        lambda x: wb.simulate(GAME, 1, progress=x),
    ],
)
def test_other_arguments_of_the_wrong_type(call):
    for value in (7, 1.5, object(), {1}):
        with pytest.raises(TypeError):
            call(value)


def test_an_exception_from_the_callers_own_code_comes_through():
    class Broken:
        def __index__(self):
            raise ZeroDivisionError

    for call in (state().apply_action, state().view, lambda n: wb.Seeds(players=n)):
        with pytest.raises(ZeroDivisionError):
            call(Broken())


CAPPED = """
    import copy, json, pathlib, pickle, resource, sys
    import numpy
    import wingbeat as wb

    def cap(mib):
        pages = int(pathlib.Path("/proc/self/statm").read_text().split()[0])
        limit = pages * resource.getpagesize() + (mib << 20)
        resource.setrlimit(resource.RLIMIT_AS, (limit, resource.RLIM_INFINITY))

    def refused(error, words, call, *arguments, **keywords):
        try:
            call(*arguments, **keywords)
        except error as caught:
            assert words in str(caught) and len(str(caught)) < 1000, str(caught)[:1000]
        else:
            raise AssertionError(f"not refused: {words}")
"""


def run_capped(code, *arguments):
    assert run_python(f"{CAPPED}{code}\n    print('alive')", *arguments) == "alive\n"


def test_work_too_large_for_any_machine_is_refused():
    with pytest.raises(wb.OptionError, match=r"a batch of 4294967295 rows needs .* GiB"):
        wb.Batch(wb.Flockers(), 2**32 - 1)
    with pytest.raises(wb.OptionError, match=r"a record of 100000000000000 games needs .* GiB"):
        wb.simulate(GAME, 10**14, record=True)


def test_work_too_large_for_a_memory_cap_is_refused():
    run_capped("""
    game, big = wb.Seeds(), wb.Batch(wb.Seeds(), 400_000)
    expected = wb.simulate(game, 5000, threads=1)
    cap(64)
    refused(wb.OptionError, "memory", wb.Batch, game, 10**6)
    refused(wb.OptionError, "memory", wb.simulate, game, 10**7, record=True)
    refused(wb.OptionError, "memory", copy.copy, big)
    refused(wb.OptionError, "memory", pickle.dumps, big)
    assert wb.simulate(game, 5000, threads=1024) == expected
    """)


def test_data_past_the_limits_is_refused_under_a_memory_cap():
    run_capped("""
    loop, deep, wide, text = [], [], [0] * 1000, "e5 " * 30_000_000
    loop.append(loop)
    for _ in range(5000):
        deep = [deep]
    cases = [
        (loop, "nested more than 16"),
        (deep, "nested more than 16"),
        ([[[wide] * 1000] * 1000] * 1000, "500000 values"),
        (text, "more than 16 MiB"),
        (["x" * 2**20] * 10**5, "more than 16 MiB"),
    ]
    match = wb.Match(wb.Ducks())
    cap(80)
    for value, words in cases:
        refused(wb.FormatError, words, wb.Match.from_dict, {**match.to_dict(), "steps": value})
        refused(wb.FormatError, words, wb.State.from_dict, {"position": value})
        refused(wb.OptionError, words, wb.Flockers, geese=value)
    for call in (match.play, match.state.apply_action, match.state.string_to_action):
        refused(wb.IllegalActionError, "'e5 e5", call, text)
    for call in (wb.load_game, wb.Bot, lambda spec: wb.simulate(match.game, 1, spec)):
        refused(wb.OptionError, "'e5 e5", call, text)
    """)


def test_files_past_the_limits_are_refused_under_a_memory_cap(tmp_path):
    run_capped(
        """
    path = pathlib.Path(sys.argv[1])
    cap(200)
    for text, words in [
        ("[" * 10**6, "recursion limit"),
        ("[" + "0," * 10**6 + "0]", "must be a mapping"),
        ("[" + '{"a":0},' * 249_000 + "0]", "must be a mapping"),
        (" " * (2**24 + 1), "more than 16 MiB"),
    ]:
        path.write_text(text)
        refused(wb.FormatError, words, wb.Match.load, path)
    with path.open("wb") as sparse:
        sparse.truncate(2**33)
    refused(wb.FormatError, "more than 16 MiB", wb.Match.load, path)
    path.unlink()
    """,
        tmp_path / "large.json",
    )
