import copy
import sys

import gymnasium
import numpy as np
import pytest
from adapter_games import COPIERS, DEFAULTS, GAMES, RING, first_legal, masked
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import AutoresetMode, SyncVectorEnv
from gymnasium.wrappers import vector as wrappers

import wingbeat as wb
from wingbeat.adapters._gymnasium_vector import _GYMNASIUM
from wingbeat.adapters.gymnasium import env, vector_env

pytestmark = pytest.mark.filterwarnings("error", "ignore:before Gymnasium 1.4")
sound_wrappers = pytest.mark.skipif(_GYMNASIUM < (1, 4), reason="its vector wrappers have faults")


def run(many, steps, rng, slips=0.0):
    """Transitions under legal actions, but for a share of any actions at all."""
    for _ in range(steps):
        mask = many.unwrapped.action_masks() | (rng.random((many.num_envs, 1)) < slips)
        yield many.step(masked(rng, mask))


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize(
    ("game", "seat"),
    [
        (wb.Ducks(setup=RING, max_turns=7), 0),
        (wb.Ducks(setup=RING, max_turns=1), 1),
        (wb.Ducks(setup="0" * 11 + "10" + "1" * 11, max_turns=12), 1),
        (wb.Ducks(players=3, setup="0" * 8 + "1" * 8 + "2" * 8), 1),
    ],
    ids=repr,
)
def test_it_matches_gymnasiums_own_vector_of_single_environments(game, seat, mode):
    """Without chance, and against a fixed opponent, the two must agree to the last entry."""
    ours = vector_env(game, 6, first_legal, seat, autoreset_mode=mode)
    theirs = SyncVectorEnv([lambda: env(game, first_legal, seat)] * 6, autoreset_mode=mode)
    assert ours.metadata["autoreset_mode"] is mode
    assert ours.observation_space == theirs.observation_space
    assert ours.action_space == theirs.action_space
    assert data_equivalence(ours.reset(seed=0), theirs.reset(seed=0), exact=True)
    rng, ends = np.random.default_rng(0), 0
    for _ in range(60):
        assert np.array_equal(ours.action_masks(), theirs.call("action_masks"))
        actions = masked(rng, ours.action_masks() | (rng.random((6, 1)) < 0.2))
        (*got, info), (*wanted, their_info) = ours.step(actions), theirs.step(actions)
        assert all(map(np.array_equal, got, wanted))
        if "final_info" in their_info:
            their_info["illegal_action"] = their_info["final_info"]["illegal_action"]
        assert data_equivalence(info, their_info, exact=True)
        over = got[2] | got[3]
        ends += over.sum()
        if mode == AutoresetMode.DISABLED and over.any():
            again = [each.reset(options={"reset_mask": over})[0] for each in (ours, theirs)]
            assert np.array_equal(*again)
    assert ends > 20


@pytest.mark.parametrize("game", GAMES, ids=repr)
def test_the_first_row_plays_the_single_environments_game(game):
    seat, rng = game.num_players() // 2, np.random.default_rng(0)
    single, many = env(game, seat=seat), vector_env(game, 5, seat=seat, autoreset_mode="SameStep")
    assert np.array_equal(single.reset(seed=4)[0], many.reset(seed=4)[0][0])
    while True:
        actions = masked(rng, many.action_masks())
        observation, *outcome, _ = single.step(actions[0])
        observations, *outcomes, info = many.step(actions)
        assert observations in many.observation_space
        assert [column[0] for column in outcomes] == pytest.approx(outcome)
        if any(outcome[1:]):
            break
        assert np.array_equal(observations[0], observation)
    assert np.array_equal(info["final_obs"][0], observation)


def test_random_play_wins_as_often_as_in_simulation():
    game = wb.Seeds(players=3, ground="ddddddddddgggggg")
    many = vector_env(game, 500, seat=2)
    many.reset(seed=0)
    steps = list(run(many, 100, np.random.default_rng(0)))
    wins, games = sum((step[1] == 1).sum() for step in steps), sum(s[2].sum() for s in steps)
    assert wins / games == pytest.approx(wb.simulate(game, games=50_000).wins[2] / 50_000, abs=0.02)


def test_make_vec_gives_the_native_one():
    many = gymnasium.make_vec("wingbeat/Ducks-v0", 3, players=3, seat=2, opponents="greedy")
    assert type(many) is type(vector_env("ducks", 1))
    assert (many.game, many.seat, many.num_envs) == (wb.Ducks(players=3), 2, 3)
    assert many.autoreset_mode is many.metadata["autoreset_mode"] is AutoresetMode.NEXT_STEP
    _, info = many.reset(seed=0)
    assert not many.step(many.action_space.sample(tuple(info["action_mask"])))[2].any()
    assert gymnasium.make_vec(many.spec).game == many.game
    many.close()


def test_truncation_is_not_termination():
    many = vector_env("ducks", 4, setup=RING, max_turns=2)
    many.reset(seed=0)
    _, rewards, terminated, truncated, _ = many.step([30] * 4)
    assert truncated.all()
    assert not terminated.any()
    assert not rewards.any()


@sound_wrappers
@pytest.mark.parametrize("mode", ["SameStep", "NextStep"])
def test_gymnasiums_wrappers_count_and_split_episodes(mode):
    many = vector_env("ducks", 3, setup=RING, max_turns=4, autoreset_mode=mode)
    wrapped = wrappers.DictInfoToList(wrappers.RecordEpisodeStatistics(many))
    wrapped.reset(seed=0)
    infos = [info for step in run(wrapped, 6, np.random.default_rng(0)) for info in step[4]]
    ends = [info for info in infos if "episode" in info]
    assert [info["episode"]["l"] for info in ends] == [2] * (9 if mode == "SameStep" else 6)
    if mode == "SameStep":
        assert all(info["final_obs"] in many.single_observation_space for info in ends)


@sound_wrappers
def test_gymnasiums_observation_wrappers_work_by_default():
    many = vector_env("seeds", 8)
    wrapped = wrappers.NormalizeObservation(wrappers.DtypeObservation(many, np.float32))
    wrapped.reset(seed=0)
    for step in run(wrapped, 20, np.random.default_rng(0)):
        assert step[0] in wrapped.observation_space


def test_illegal_actions_end_only_their_own_rows():
    many = vector_env("ducks", 4, setup="random", players=3, autoreset_mode="SameStep")
    first, _ = many.reset(seed=0)
    _, rewards, terminated, truncated, info = many.step([30, 0, -1, 10**30])
    assert rewards.tolist() == [0, -0.5, -0.5, -0.5]
    assert terminated.tolist() == info["illegal_action"].tolist() == [False, True, True, True]
    assert not truncated.any()
    assert np.array_equal(np.stack(info["final_obs"][1:]), first[1:])


def test_a_row_ended_by_an_illegal_action_stays_as_it_stood():
    many = vector_env("ducks", 2, setup=RING, autoreset_mode="Disabled", render_mode="ansi")
    many.reset(seed=0)
    before = many.render()
    many.step([30, 0])
    assert [now == then for now, then in zip(many.render(), before, strict=True)] == [False, True]
    with pytest.raises(gymnasium.error.ResetNeeded, match="row 1"):
        many.step([30, 30])


def test_a_call_that_raises_changes_nothing():
    failures = [ZeroDivisionError()]

    def flaky(state, seed):
        if failures:
            raise failures.pop()
        return state.legal_actions()[seed % len(state.legal_actions())]

    many, twin = (vector_env("ducks", 2, flaky, setup=RING, on_illegal="raise") for _ in range(2))
    many.reset(seed=0)
    twin.reset(seed=0)
    with pytest.raises(wb.IllegalActionError, match="row 1"):
        many.step([30, 0])
    with pytest.raises(TypeError, match="integers"):
        many.step(np.array([30.0, 30.0]))
    with pytest.raises(wb.OptionError, match="2 rows"):
        many.step([30])
    with pytest.raises(wb.OptionError, match="reset_mask"):
        many.reset(options={"reset_mask": [True]})
    with pytest.raises(TypeError, match="booleans"):
        many.reset(options={"reset_mask": [0, 1]})
    with pytest.raises(wb.OptionError, match="all rows"):
        many.reset(seed=1, options={"reset_mask": [True, False]})
    with pytest.raises(ZeroDivisionError):
        many.step([30, 30])
    assert data_equivalence(many.step([30, 30]), twin.step([30, 30]), exact=True)


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"num_envs": 0}, "num_envs"),
        ({"num_envs": 2, "threads": 0}, "threads"),
        ({"num_envs": 2, "autoreset_mode": "never"}, "'SameStep'.*'never'"),
    ],
)
def test_bad_arguments_are_named(keywords, message):
    with pytest.raises(wb.OptionError, match=message):
        vector_env("seeds", **keywords)


@pytest.mark.parametrize("mode", ["SameStep", "NextStep"])
@pytest.mark.parametrize("copier", COPIERS)
@pytest.mark.parametrize("game", DEFAULTS, ids=repr)
def test_a_copy_goes_on_identically(game, copier, mode):
    many = vector_env(game, 8, seat=1, autoreset_mode=mode)
    many.reset(seed=0)
    list(run(many, 6, np.random.default_rng(0), slips=0.1))
    twin = COPIERS[copier](many)
    ours, theirs = (list(run(each, 40, np.random.default_rng(1), 0.1)) for each in (many, twin))
    assert data_equivalence(ours, theirs, exact=True)
    assert data_equivalence(many.reset(), twin.reset(), exact=True)


@pytest.mark.parametrize("mode", ["SameStep", "NextStep"])
@pytest.mark.parametrize("seat", [0, 1])
def test_arrays_belong_to_the_caller(seat, mode):
    def scribble(thing):
        if isinstance(thing, np.ndarray) and thing.dtype != object:
            thing[...] = thing == 0
        elif thing is not None:
            for part in thing.values() if isinstance(thing, dict) else thing:
                scribble(part)

    kept, spoilt = (
        vector_env("seeds", 8, seat=seat, no_repeat=True, autoreset_mode=mode) for _ in range(2)
    )
    handed = [kept.reset(seed=0)]
    copies = copy.deepcopy(handed)
    scribble(spoilt.reset(seed=0))
    runs = (run(each, 30, np.random.default_rng(0), 0.2) for each in (kept, spoilt))
    for ours, theirs in zip(*runs, strict=True):
        assert data_equivalence(ours, theirs, exact=True)
        handed.append(ours)
        copies.append(copy.deepcopy(ours))
        scribble((theirs, spoilt.action_masks()))
    assert data_equivalence(handed, copies, exact=True)


@pytest.mark.parametrize("mode", ["SameStep", "NextStep"])
def test_a_step_runs_no_python_for_each_row(mode):
    def lines_run(rows):
        many, lines = vector_env("seeds", rows, seat=1, autoreset_mode=mode), []
        many.reset(seed=0)

        def trace(frame, event, argument):
            lines.append(event)
            return trace

        outer = sys.gettrace()
        sys.settrace(trace)
        try:
            list(run(many, 12, np.random.default_rng(0)))
        finally:
            sys.settrace(outer)
        return len(lines)

    assert lines_run(4000) < 1.2 * lines_run(200)


def test_threads_do_not_change_the_games():
    results = []
    for threads in 1, 2:
        many = vector_env("flockers", 8, "greedy", threads=threads)
        many.reset(seed=0)
        results.append(list(run(many, 30, np.random.default_rng(0))))
    assert data_equivalence(*results, exact=True)


def test_no_actions_are_an_error_and_not_an_idle_step():
    many = vector_env("seeds", 2)
    many.reset(seed=0)
    with pytest.raises(TypeError, match="not None"):
        many.step(None)


@pytest.mark.parametrize(
    ("keyword", "words"), [("oponents", "mean 'opponents'"), ("max_episode_steps", "max_turns")]
)
def test_a_keyword_that_is_not_a_games_option_is_explained(keyword, words):
    with pytest.raises(TypeError, match=words):
        gymnasium.make_vec("wingbeat/Ducks-v0", 2, **{keyword: 5})
