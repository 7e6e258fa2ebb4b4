"""A batch is a loop over single states, however it is fed and however many threads it has."""

import array
import copy
import pickle

import numpy as np
import pytest
from core_games import GAMES, each_kind, every_game, over, walk

import wingbeat as wb

FIELDS = ("observation", "mask", "player", "rewards", "terminated", "truncated")


def arrays(step):
    return {name: getattr(step, name) for name in FIELDS}


def contents(step):
    return {name: (a.dtype, a.shape, a.tobytes()) for name, a in arrays(step).items()}


def saves(batch):
    return [state.to_dict() for state in batch]


def future(batch, steps=30):
    return [contents(batch.step(batch.random_actions())) for _ in range(steps)]


def assert_describes(step, row, state, seat=None):
    mover = state.current_player()
    assert step.player[row] == mover
    observer = max(mover, 0) if seat is None else seat
    assert step.observation[row].tobytes() == state.observation_tensor(observer).tobytes()
    assert step.mask[row].tobytes() == (state.legal_actions_mask() | state.is_terminal()).tobytes()


def child(word, index):
    """SplitMix64's word number `index`."""
    word = (word + (index + 1) * 0x9E3779B97F4A7C15) % 2**64
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        word = (word ^ word >> shift) * factor % 2**64
    return word ^ word >> 31


def restarted(state, row):
    """A row's next game, from the dice that this one ended with."""
    start = state.game.new_initial_state(explicit_chance=True).to_dict()
    dice = child(int(state.to_dict()["generator"][0], 16), row)
    return wb.State.from_dict({**start, "generator": [hex(dice)]})


def test_rows_that_were_given_one_state_restart_as_different_games():
    batch, state = wb.Batch(wb.Flockers(), 200), wb.Flockers().new_initial_state(3)
    for row in range(200):
        batch[row] = state
    batch.reset()
    assert len({state.key() for state in batch}) == 200


@every_game
@pytest.mark.parametrize("autoreset", [True, False])
def test_a_batch_is_a_loop_over_states(game, autoreset):
    batch, ended = wb.Batch(game, 3, seed=4, autoreset=autoreset), 0
    step, states = batch.reset(), list(batch)
    assert not any(array.any() for array in (step.rewards, step.terminated, step.truncated))
    while ended < 3:
        for row, state in enumerate(states):
            assert_describes(step, row, state)
        actions = batch.random_actions()
        step = batch.step(actions)
        for row, state in enumerate(states):
            paid = [0.0] * game.num_players()
            if not state.is_terminal():
                state.apply_action(actions[row])
                paid, ended = state.returns(), ended + state.is_terminal()
            assert step.rewards[row].tolist() == np.float32(paid).tolist()
            assert step.truncated[row] == state.is_truncated()
            assert step.terminated[row] == (state.is_terminal() and not state.is_truncated())
            if autoreset and state.is_terminal():
                states[row] = restarted(state, row)
    assert saves(batch) == [state.to_dict() for state in states]


@each_kind
def test_shapes_and_types(game):
    batch = wb.Batch(game, 5)
    size = game.new_initial_state().observation_tensor().size
    assert [(a.dtype, a.shape) for a in arrays(batch.reset()).values()] == [
        (np.uint8, (5, size)),
        (np.bool_, (5, game.num_distinct_actions())),
        (np.int32, (5,)),
        (np.float32, (5, game.num_players())),
        (np.bool_, (5,)),
        (np.bool_, (5,)),
    ]
    assert (len(batch), batch.random_actions().dtype) == (5, np.int64)


def unaligned(ids):
    return np.frombuffer(b"\0" + ids.tobytes(), np.int64, offset=1)


FORMS = {
    "list": np.ndarray.tolist,
    "tuple": lambda ids: tuple(ids.tolist()),
    "list of NumPy integers": lambda ids: [np.uint8(i) for i in ids],
    "array.array": lambda ids: array.array("h", ids.tolist()),
    "strided": lambda ids: np.repeat(ids, 3)[::3],
    "reversed": lambda ids: ids[::-1].copy()[::-1],
    "column": lambda ids: np.c_[ids * 0, ids].astype(np.int32)[:, 1],
    "read-only": lambda ids: np.frombuffer(ids.tobytes(), np.int64),
    "unaligned": unaligned,
    "record field": lambda ids: np.rec.fromarrays([ids.astype("u1"), ids]).f1,
    **{
        dtype: lambda ids, dtype=dtype: ids.astype(dtype)
        for dtype in ("i1", "u1", "i2", "u2", "i4", "u4", "u8", ">i8", ">u2")
    },
}


@pytest.mark.parametrize("form", FORMS)
def test_actions_come_in_any_form(form):
    plain, other = (wb.Batch(wb.Ducks(), 33) for _ in range(2))
    for _ in range(3):
        ids = plain.random_actions()
        assert contents(other.step(FORMS[form](ids))) == contents(plain.step(ids))


def test_one_action_can_be_broadcast():
    batch = wb.Batch(wb.Seeds(), 4)
    batch.step(np.broadcast_to(1, 4))
    assert [state.view(0)["seeds"][0]["pick"] for state in batch] == ["catch"] * 4


@pytest.mark.parametrize(
    ("actions", "error", "words"),
    [
        ([0, 0], wb.OptionError, "3 rows, not 2"),
        (np.zeros(4, int), wb.OptionError, "3 rows, not 4"),
        (np.zeros(0), wb.OptionError, "3 rows, not 0"),
        (np.zeros((3, 1), int), wb.OptionError, r"one dimension.*\[3, 1\]"),
        (np.zeros(3), TypeError, "integers, not float64"),
        (np.zeros(3, bool), TypeError, "integers, not bool"),
        ([0, 1.0, 0], TypeError, "row 1.*float"),
        ([0, 0, "catch"], TypeError, "row 2.*str"),
        (0, TypeError, "list or array"),
        (None, TypeError, "list or array"),
        ("000", TypeError, "list or array"),
        ([0, -1, 0], wb.IllegalActionError, "^row 1: action -1 "),
        ([0, 0, 256], wb.IllegalActionError, "^row 2: action 256 "),
        ([0, 2**32, 3], wb.IllegalActionError, "^row 1: action 4294967296 "),
        ([2**64, 0, 0], wb.IllegalActionError, "^row 0: an action of that size"),
        (np.array([0, 2**64 - 1, 0], np.uint64), wb.IllegalActionError, "^row 1"),
    ],
)
def test_bad_actions_change_nothing(actions, error, words):
    batch, untouched = wb.Batch(wb.Seeds(), 3), wb.Batch(wb.Seeds(), 3)
    with pytest.raises(error, match=words):
        batch.step(actions)
    assert future(batch) == future(untouched)


@each_kind
@pytest.mark.parametrize(("size", "row"), [(7, 0), (7, 6), (20_000, 19_999)])
def test_an_illegal_action_names_its_row_and_leaves_every_row(game, size, row):
    batch = wb.Batch(game, size, threads=2)
    step = batch.step(batch.random_actions())
    actions = batch.random_actions()
    actions[row] = np.append(step.mask[row], False).argmin()
    before, untouched = contents(step), copy.copy(batch)
    with pytest.raises(wb.IllegalActionError) as alone:
        batch[row].apply_action(actions[row])
    with pytest.raises(wb.IllegalActionError) as caught:
        batch.step(actions, out=step)
    assert str(caught.value) == f"row {row}: {alone.value}"
    assert contents(step) == before
    assert future(batch, 2) == future(untouched, 2)


@each_kind
def test_arrays_are_fresh_unless_passed_as_out(game):
    batch = wb.Batch(game, 6)
    kept = [(step := batch.reset(), contents(step))]
    for _ in range(5):
        kept += [(step := batch.step(batch.random_actions()), contents(step))]
        kept += [(step := batch.observe(0), contents(step))]
    lone = batch.observe().observation
    before = lone.copy()
    future(batch)
    assert all(contents(step) == then for step, then in kept)
    assert np.array_equal(lone, before)


@each_kind
def test_out_is_refilled_whatever_it_held(game):
    batch, plain = wb.Batch(game, 6), wb.Batch(game, 6)
    out = batch.observe()
    own = arrays(out)
    calls = [lambda b, **o: b.step(b.random_actions(), **o)] * 150
    for call in [wb.Batch.reset, *calls, wb.Batch.observe, lambda b, **o: b.reset([2], **o)]:
        for values in own.values():
            values[:] = 77
        assert call(batch, out=out) is out
        assert contents(out) == contents(call(plain))
    assert all(getattr(out, name) is values for name, values in own.items())


def test_out_can_be_a_slice_of_a_rollout_buffer():
    batch, plain = wb.Batch(wb.Seeds(), 4), wb.Batch(wb.Seeds(), 4)
    buffers = {name: np.stack([values] * 3) for name, values in arrays(batch.observe()).items()}
    for time in range(3):
        batch.step([1] * 4, out=wb.Step(**{name: b[time] for name, b in buffers.items()}))
    expected = [plain.step([1] * 4).observation for _ in range(3)]
    assert np.array_equal(buffers["observation"], expected)


def read_only(values):
    values.flags.writeable = False
    return values


@pytest.mark.parametrize("name", FIELDS)
@pytest.mark.parametrize(
    "spoil",
    [
        lambda a: a[1:],
        lambda a: a.astype(np.float64),
        lambda a: np.repeat(a, 2, axis=0)[::2],
        np.ndarray.tolist,
        read_only,
    ],
    ids=["short", "dtype", "strided", "list", "read-only"],
)
def test_an_unfit_out_is_refused(name, spoil):
    batch = wb.Batch(wb.Seeds(), 3)
    good, before = arrays(batch.observe()), saves(batch)
    with pytest.raises(wb.OptionError, match=rf"out\.{name} must be"):
        batch.step([0] * 3, out=wb.Step(**{**good, name: spoil(good[name])}))
    assert saves(batch) == before


def test_out_cannot_hold_one_array_twice():
    batch = wb.Batch(wb.Seeds(), 3)
    good = arrays(batch.observe())
    with pytest.raises(wb.OptionError, match="not in use elsewhere"):
        batch.observe(out=wb.Step(**{**good, "truncated": good["terminated"]}))


@over(named=["ducks-short", "seeds", "flockers-wild"])
def test_a_finished_row_waits_without_autoreset(game):
    batch, end = wb.Batch(game, 2, autoreset=False), walk(game)[-1]
    batch[0] = end
    for ignored in (0, -5, 10**6):
        step = batch.step([ignored, batch.random_actions()[1]])
        assert (step.player[0], batch[0]) == (wb.TERMINAL, end)
        assert step.mask[0].all()
        assert not step.rewards[0].any()
    assert batch.reset([0]).player[0] == 0


def test_a_finished_state_put_in_a_row_restarts_without_paying():
    batch = wb.Batch(wb.Ducks(setup="01" * 12), 1)
    batch[0] = walk(batch.game)[-1]
    step = batch.step(batch.random_actions())
    assert batch[0] == batch.game.new_initial_state()
    assert not step.rewards.any()
    assert not step.terminated.any()


@pytest.mark.parametrize(
    ("where", "rows"),
    [
        (None, [0, 1, 2, 3]),
        ([], []),
        ([3, 1, 1], [1, 3]),
        ([-1], [3]),
        (range(2), [0, 1]),
        (np.array([2], np.uint8), [2]),
        ([True, False, False, True], [0, 3]),
        (np.array([0, 0, 1, 1, 0, 0, 0, 0], bool)[::2], [1]),
    ],
)
def test_reset_restarts_the_chosen_rows(where, rows):
    batch = wb.Batch(wb.Seeds(), 4)
    batch.step([0] * 4)
    assert np.flatnonzero(batch.reset(where).player == 0).tolist() == rows


@pytest.mark.parametrize(
    ("where", "error"),
    [([0, 4], IndexError), ([-5], IndexError), ([True], wb.OptionError), ([0.5], TypeError)],
)
def test_a_bad_choice_of_rows_restarts_none(where, error):
    batch = wb.Batch(wb.Seeds(), 4)
    batch.step([0] * 4)
    with pytest.raises(error):
        batch.reset(where)
    assert batch.observe().player.tolist() == [1] * 4


@each_kind
def test_rows_are_got_and_set_as_copies(game):
    states = walk(game)
    batch = wb.Batch(game, len(states))
    for row, state in enumerate(states):
        batch[np.int16(row - len(states))] = state
    before = [state.to_dict() for state in states]
    for seat in (None, 0, game.num_players() - 1):
        step = batch.observe(seat)
        for row, state in enumerate(states):
            assert_describes(step, row, state, seat)
    for state in (states[0], batch[0]):
        state.apply_action(state.legal_actions()[0])
    assert saves(batch) == before
    batch.step(batch.random_actions())
    assert [state.to_dict() for state in states[1:]] == before[1:]


@each_kind
def test_a_state_with_explicit_chance_takes_the_rows_dice(game):
    batch = wb.Batch(game, 20)
    waiting = next(state for state in walk(game, explicit=True) if state.is_chance_node())
    for row in range(20):
        batch[row] = waiting
    assert (batch.observe().player >= 0).all()
    assert len({state.key() for state in batch}) > 3


def test_bad_rows_are_refused():
    batch = wb.Batch(wb.Seeds(), 3)
    for row in (3, -4, 2**200):
        with pytest.raises(IndexError, match="batch of 3"):
            batch[row]
        with pytest.raises(IndexError, match="batch of 3"):
            batch[row] = batch[0]
    for game in (wb.Ducks(), wb.Seeds(height=5)):
        with pytest.raises(wb.OptionError, match="another game"):
            batch[0] = game.new_initial_state()
    assert saves(batch) == saves(wb.Batch(wb.Seeds(), 3))


@each_kind
@pytest.mark.parametrize("autoreset", [True, False])
def test_copies_and_pickles_continue_identically(game, autoreset):
    batch = wb.Batch(game, 8, seed=None, threads=3, autoreset=autoreset)
    future(batch, 40)
    copies = [pickle.loads(pickle.dumps(batch)), copy.copy(batch), copy.deepcopy(batch)]
    assert [future(other, 100) for other in copies] == [future(batch, 100)] * 3
    step = batch.observe()
    assert contents(pickle.loads(pickle.dumps(step))) == contents(step)


@pytest.mark.parametrize(
    ("label", "size"), [("ducks-short", 30_001), ("seeds-tiny", 50_001), ("flockers-short", 5_003)]
)
def test_threads_and_size_change_no_row(label, size):
    batches = [wb.Batch(GAMES[label], size, seed=2, threads=n) for n in (1, 2, 7)]
    small, restarts = wb.Batch(GAMES[label], 9, seed=2), 0
    for _ in range(12):
        first, *others = [arrays(batch.step(batch.random_actions())) for batch in batches]
        few = arrays(small.step(small.random_actions()))
        for name, values in first.items():
            assert all(np.array_equal(values, other[name]) for other in others)
            assert np.array_equal(values[:9], few[name])
        restarts += (first["terminated"] | first["truncated"]).sum()
    assert restarts > size // 2


def test_rows_seeds_and_restarts_have_dice_of_their_own():
    keys = []
    for seed in (0, 1, None, None):
        batch = wb.Batch(wb.Flockers(), 10, seed)
        keys += [state.key() for state in batch]
        batch.reset()
        keys += [state.key() for state in batch]
    assert len(set(keys)) == 80
    assert saves(wb.Batch(wb.Seeds(), 2)) == saves(wb.Batch(wb.Seeds(), 2, seed=0))


def test_random_actions_are_even():
    batch = wb.Batch(GAMES["ducks-ring"], 3700)
    counts = np.bincount(np.concatenate([batch.random_actions() for _ in range(10)]))
    assert np.flatnonzero(counts).tolist() == batch[0].legal_actions()
    assert np.abs(counts[counts > 0] - 1000).max() < 140


def test_actions_are_read_before_anything_else_can_change_them():
    batch, same = (wb.Batch(wb.Seeds(), 8) for _ in range(2))
    actions = np.ones(8, np.int64)

    class Meddler:
        def __array__(self, dtype=None, copy=None):
            actions.resize(10**6, refcheck=False)
            return np.ones(8, bool)

    out = batch.step(actions, where=Meddler())
    shared = out.rewards.reshape(-1).view(np.int64)
    shared[:] = 2
    batch.step(shared, out=out)
    same.step([1] * 8)
    assert (out.observation == same.step([2] * 8).observation).all()
